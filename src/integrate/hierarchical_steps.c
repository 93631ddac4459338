/* Hierarchical time steps by Hamiltonian splitting, for the exact law. See HIERARCHICAL_GRAVITY in the
 * GADGET-4 manual.
 *
 * The split is of the pairs, not of the particles. Pairs of two fast particles are taken out of a step's
 * kicks and given two steps of half the length, and so on down. A sub-step then costs only what its own
 * particles do, and a pair's kicks stay equal and opposite. */
#include "base/maths.h"
#include "integrate/kick_drift.h"
#include "integrate/substeps.h"

/* At the default accuracy. The leapfrog's error goes as their square, so they scale as the accuracy's root.
 */
static const double LONG_RANGE_ETA = 0.1, SHORT_RANGE_ETA = 0.05;

/* The same for smooth matter, whose omega2 is higher. The second is sqrt(2 x 0.025), for GADGET's usual
 * ErrTolIntAccuracy. */
static const double SMOOTH_LONG_RANGE_ETA = 0.2, SMOOTH_SHORT_RANGE_ETA = 0.22;

/* Fly-bys are stepped over where softening keeps every one from deflecting a particle by this many radians.
 */
static const double NEGLIGIBLE_DEFLECTION = 0.01;

/* Otherwise a step may close at most this part of the distance to a neighbour, or of the cut-off. */
static const double MOST_APPROACH = 0.2;

/* About how many times the typical mass makes a particle a heavy one. */
static const double JOINING_MASS_RATIO = 50;

/* Smaller worlds may spend on sub-steps what one of this size could. */
enum { SMALL_WORLD = 1 << 14 };

enum { BATCH = 256 };

static hw_step_criterion criterion(const hw_substeps *self) {
    const hw_solver_info *info = &self->solver->info;
    bool smooth = hw_solver_is_smooth(self->solver, self->collisionless);
    double scale = sqrt(self->accuracy / HW_DEFAULT_ACCURACY);
    hw_step_criterion result = {(smooth ? SMOOTH_LONG_RANGE_ETA : LONG_RANGE_ETA) * scale,
                                (smooth ? SMOOTH_SHORT_RANGE_ETA : SHORT_RANGE_ETA) * scale,
                                hw_substeps_acceleration_unit(self) / info->length_unit, .fly_by = INFINITY,
                                .longest_drift = INFINITY};
    if (smooth) return result;
    double closing_speed = 2 * hw_store_greatest_speed(self->store);
    double deflection = 2 * hw_space_gravity(&self->store->space) * info->heaviest /
                        (HW_SPLINE_RADIUS * info->min_softening * closing_speed * closing_speed);
    if (!(deflection > NEGLIGIBLE_DEFLECTION)) return result;
    result.longest_drift = MOST_APPROACH * info->cutoff / closing_speed;
    /* omega2 is about m / r^3, so it also tells how near the nearest neighbour can be. */
    result.fly_by =
        info->heaviest / info->mass_unit * pow(MOST_APPROACH * info->length_unit / closing_speed, 3);
    return result;
}

/* The first `count` of the active particles. The faster ones are kept in front. */
typedef struct active_set {
    hw_substeps *substeps;
    size_t count;
    uint64_t total; /* on all the ranks, which is what every choice goes by */
} active_set;

static hw_place *places_of(active_set all) {
    return all.substeps->active.data;
}

static float *omega2_at(const hw_store *store, hw_place place) {
    return HW_AT(float, &store->tables[hw_place_kind(place)], HW_OMEGA2, hw_place_slot(place));
}

/* In smooth matter a black hole's own acceleration is small, so it is never fast. Its pull on the fast
 * particles must still follow their steps, so a particle over this mass joins them. */
static double joining_mass(const hw_substeps *self) {
    if (self->collisionless || !hw_solver_is_smooth(self->solver, false)) return INFINITY;
    return JOINING_MASS_RATIO * self->solver->info.typical_mass;
}

static inline bool is_fast(const hw_store *store, hw_place place, float omega2_limit) {
    return *omega2_at(store, place) > omega2_limit;
}

static inline bool takes_substeps(const hw_store *store, hw_place place, float omega2_limit, double heavy) {
    return is_fast(store, place, omega2_limit) ||
           (heavy < INFINITY &&
            hw_table_mass(&store->tables[hw_place_kind(place)], hw_place_slot(place)) > heavy);
}

typedef struct kick_drift_job {
    active_set all;
    size_t first;
    float kick;
    double drift;
} kick_drift_job;

static void kick_drift_batch(void *context, size_t task, int worker) {
    (void)worker;
    const kick_drift_job *job = context;
    size_t first = job->first + task * BATCH;
    hw_store_kick_drift_places(job->all.substeps->store, places_of(job->all) + first,
                               HW_MIN(job->all.count - first, BATCH), job->kick, job->drift);
}

/* Kicks and then drifts the set, from its particle `first` on. */
static void kick_drift(active_set all, size_t first, double kick, double drift) {
    kick_drift_job job = {all, first, (float)(kick * hw_substeps_acceleration_unit(all.substeps)), drift};
    hw_parallel_for(all.substeps->store->workers, hw_divide_up(all.count - first, BATCH), kick_drift_batch,
                    &job);
}

static hw_status accelerate_among(active_set all, hw_error *error) {
    const hw_substeps *self = all.substeps;
    hw_particle_set subset = hw_store_arrays(self->store, HW_ALL_KINDS);
    subset.subset = places_of(all);
    subset.subset_count = all.count;
    hw_force_request request = {&subset, .detail = HW_WITH_OMEGA2, .collisionless = self->collisionless};
    return self->solver->calls->accelerate(self->solver, &request, error);
}

static active_set partition_fast(active_set all, float omega2_limit) {
    const hw_store *store = all.substeps->store;
    hw_place *places = places_of(all);
    active_set fast = {.substeps = all.substeps};
    bool any_moves = false;
    double heavy = joining_mass(all.substeps);
    for (size_t i = 0; i < all.count; i++) {
        hw_place place = places[i];
        if (!takes_substeps(store, place, omega2_limit, heavy)) continue;
        places[i] = places[fast.count];
        places[fast.count++] = place;
        any_moves =
            any_moves || (is_fast(store, place, omega2_limit) && !hw_place_is_pinned(store->tables, place));
    }
    uint64_t sums[2] = {fast.count, any_moves};
    hw_ranks_reduce(store->ranks, sums, 2, HW_SUM);
    fast.total = sums[0];
    return sums[1] ? fast : (active_set){.substeps = all.substeps};
}

static bool can_afford(active_set fast, int ticks) {
    double whole = (double)HW_MAX(hw_store_total(fast.substeps->store, HW_ALL_KINDS), SMALL_WORLD);
    return fast.substeps->max_substeps != 0 ||
           (double)fast.total * HW_MAX_EXACT_SUBSTEPS <= HW_MOST_EVALUATIONS * whole * ticks;
}

static hw_status evolve(active_set all, hw_span span, int ticks, hw_error *error);

static hw_status evolve_by_halves(active_set all, hw_span span, int ticks, hw_error *error) {
    HW_TRY(evolve(all, hw_span_part(span, 0, 1, 2), ticks / 2, error));
    return evolve(all, hw_span_part(span, 1, 2, 2), ticks / 2, error);
}

/* Undoes the fast pairs' share of the outer kicks, and integrates those pairs with two half steps. */
static hw_status evolve_within(active_set fast, hw_span span, int ticks, hw_error *error) {
    HW_TRY(accelerate_among(fast, error));
    kick_drift(fast, 0, -hw_span_kick(hw_span_part(span, 0, 1, 2)), 0);
    HW_TRY(evolve_by_halves(fast, span, ticks, error));
    kick_drift(fast, 0, -hw_span_kick(hw_span_part(span, 1, 2, 2)), 0);
    return HW_OK;
}

/* One step under the set's short-range force on itself. The accelerations must be of that force, and are
 * again afterwards. */
static hw_status evolve(active_set all, hw_span span, int ticks, hw_error *error) {
    active_set fast =
        partition_fast(all, ticks > 1 ? hw_omega2_limit(&all.substeps->criterion, span) : INFINITY);
    if (!can_afford(fast, ticks / 2)) fast.total = fast.count = 0;
    /* Setting the fast ones apart costs three evaluations of them, and halving for all costs one more of all.
     */
    if (3 * fast.total > all.total && can_afford(all, ticks / 2)) fast = all;
    HW_TRY(hw_ranks_status(all.substeps->store->ranks, error));
    if (fast.total == all.total) return evolve_by_halves(all, span, ticks, error);
    double opening_kick = hw_span_kick(hw_span_part(span, 0, 1, 2));
    kick_drift(all, fast.count, opening_kick, hw_span_drift(span));
    if (fast.total > 0) {
        kick_drift(fast, 0, opening_kick, 0);
        HW_TRY(evolve_within(fast, span, ticks, error));
    }
    HW_TRY(accelerate_among(all, error));
    kick_drift(all, 0, hw_span_kick(hw_span_part(span, 1, 2, 2)), 0);
    return HW_OK;
}

static hw_status reserve(hw_substeps *self, int ticks, hw_error *error) {
    (void)ticks;
    return hw_buffer_reserve(&self->active, hw_store_count(self->store, HW_ALL_KINDS), sizeof(hw_place),
                             error);
}

/* Pinned particles count too: they do not move, but their pull on a fast particle must follow its steps. */
static hw_status run(hw_substeps *self, hw_span span, int ticks, float omega2_limit, hw_error *error) {
    /* Particles may have come from other ranks since the step began. */
    HW_TRY(reserve(self, ticks, error));
    active_set fast = {.substeps = self};
    const hw_store *store = self->store;
    double heavy = joining_mass(self);
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        for (size_t slot = 0; slot < store->tables[kind].count; slot++)
            if (takes_substeps(store, hw_place_of(kind, slot), omega2_limit, heavy))
                places_of(fast)[fast.count++] = hw_place_of(kind, slot);
    }
    fast.total = hw_ranks_total(store->ranks, fast.count);
    if (can_afford(fast, ticks / 2))
        HW_TRY(evolve_within(fast, span, ticks, error));
    else
        kick_drift(fast, 0, 0, hw_span_drift(span));
    for (size_t i = 0; i < fast.count; i++) *omega2_at(store, places_of(fast)[i]) = INFINITY;
    return HW_OK;
}

const hw_substep_scheme HW_HIERARCHICAL_STEPS = {criterion, reserve, .run = run};
