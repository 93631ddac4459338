/* Hierarchical time steps by Hamiltonian splitting, for the exact law. See HIERARCHICAL_GRAVITY in the
 * GADGET-4 manual.
 *
 * The split is of the pairs, not of the particles. Pairs of two fast particles are taken out of a step's
 * kicks and given two steps of half the length, and so on down. A sub-step then costs only what its own
 * particles do, and a pair's kicks stay equal and opposite. */
#include <string.h>

#include "base/maths.h"
#include "base/sort.h"
#include "integrate/kick_drift.h"
#include "integrate/substeps.h"

/* The radians that an orbit may turn in a step, at the default accuracy. The leapfrog's error goes as their
 * square, so they scale as the accuracy's root. */
typedef struct angles {
    double long_range, short_range;
} angles;

static const angles FOR_POINT_MASSES = {0.1, 0.05};

/* Smooth matter's omega2 is higher. The second is sqrt(2 x 0.025), for GADGET's usual ErrTolIntAccuracy. */
static const angles FOR_SMOOTH_MATTER = {0.2, 0.22};

/* Under a cosmology a halo lasts for only tens of orbits; docs/validation.md compares the halos with those of
 * shorter steps. Longer ones would harm them, so a coarser accuracy does not raise these. */
static const angles UNDER_A_COSMOLOGY = {0.3, 0.5};

/* Every halo's crossing time is about a tenth of the Hubble time, so under a cosmology no sub-step is longer
 * than this in ln a. Most members of a halo then keep one length of step, even where their accelerations
 * cancel, and it is the changes of length that heat or cool a halo. */
static const double LONGEST_COSMOLOGICAL_SUBSTEP = 0.005;

/* In a cosmology of so few particles, one encounter can hold much of the energy. */
enum { FEW_PARTICLES = 256 };

/* Fly-bys are stepped over where softening keeps every one from deflecting a particle by this many radians.
 */
static const double NEGLIGIBLE_DEFLECTION = 0.01;

/* Otherwise a step may close at most this part of the distance to a neighbour, or of the cut-off. */
static const double MOST_APPROACH = 0.2;

/* About how many times the typical mass makes a particle a heavy one. */
static const double JOINING_MASS_RATIO = 50;

/* Smaller worlds may spend on sub-steps what one of this size could. */
enum { SMALL_WORLD = 1 << 14 };

/* The particles in one task of a kick and drift, and of a partition. */
enum { BATCH = 512, PART = 1024 };

/* What the accuracy multiplies the lengths of steps by. */
static double step_scale(const hw_substeps *self) {
    double scale = sqrt(self->accuracy / HW_DEFAULT_ACCURACY);
    return self->collisionless ? fmin(scale, 1) : scale;
}

static angles default_angles(const hw_substeps *self, bool smooth) {
    if (!smooth) return FOR_POINT_MASSES;
    if (!self->collisionless) return FOR_SMOOTH_MATTER;
    return hw_store_total(self->store, HW_ALL_KINDS) <= FEW_PARTICLES ? FOR_POINT_MASSES : UNDER_A_COSMOLOGY;
}

static hw_step_criterion criterion(const hw_substeps *self) {
    const hw_solver_info *info = &self->solver->info;
    bool smooth = hw_solver_is_smooth(self->solver, self->collisionless);
    angles most = default_angles(self, smooth);
    double scale = step_scale(self);
    hw_step_criterion result = {most.long_range * scale, most.short_range * scale,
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
 * particles must still follow their steps, so a particle of these kinds that is over this mass joins them. */
typedef struct heavy_particles {
    hw_kinds kinds;
    double mass;
} heavy_particles;

static heavy_particles heavy_ones(const hw_substeps *self) {
    if (!hw_solver_is_smooth(self->solver, self->collisionless)) return (heavy_particles){0};
    /* Under a cosmology heavy bodies are a zoom's coarse matter, which is plentiful and far from halos. */
    return (heavy_particles){self->collisionless ? HW_ALL_KINDS & ~(hw_kinds)HW_BODIES : HW_ALL_KINDS,
                             JOINING_MASS_RATIO * self->solver->info.typical_mass};
}

static inline bool is_fast(const hw_store *store, hw_place place, float omega2_limit) {
    return *omega2_at(store, place) > omega2_limit;
}

static inline bool takes_substeps(const hw_store *store, hw_place place, float omega2_limit,
                                  heavy_particles heavy) {
    hw_kind kind = hw_place_kind(place);
    return is_fast(store, place, omega2_limit) ||
           (hw_kinds_have(heavy.kinds, kind) &&
            hw_table_mass(&store->tables[kind], hw_place_slot(place)) > heavy.mass);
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

/* A stable partition, in parallel: each part of the list is split in a copy, and then copied back. */
typedef struct partition_job {
    active_set all;
    float omega2_limit;
    heavy_particles heavy;
    size_t parts;
    /* Two for each part, for its fast particles and its others: first their count, then their start. */
    uint32_t *starts;
    hw_place *copy;
    atomic_bool any_moves;
} partition_job;

static void split_part(void *context, size_t part, int worker) {
    (void)worker;
    partition_job *job = context;
    const hw_store *store = job->all.substeps->store;
    const hw_place *places = places_of(job->all) + part * PART;
    const float limit = job->omega2_limit;
    const heavy_particles heavy = job->heavy;
    hw_place *copy = job->copy + part * PART;
    uint32_t count = (uint32_t)HW_MIN(job->all.count - part * PART, PART), fast = 0;
    /* The slow ones fill the copy from its end. Writing to both ends saves an unpredictable branch. */
    for (uint32_t i = 0; i < count; i++) {
        copy[fast] = copy[count - 1 - (i - fast)] = places[i];
        fast += takes_substeps(store, places[i], limit, heavy);
    }
    job->starts[2 * part] = fast;
    job->starts[2 * part + 1] = count - fast;
    for (uint32_t i = 0; i < fast && !job->any_moves; i++)
        if (is_fast(store, copy[i], limit) && !hw_place_is_pinned(store->tables, copy[i]))
            job->any_moves = true;
}

static void place_part(void *context, size_t part, int worker) {
    (void)worker;
    const partition_job *job = context;
    const uint32_t *starts = job->starts + 2 * part;
    const hw_place *copy = job->copy + part * PART;
    hw_place *places = places_of(job->all);
    size_t count = HW_MIN(job->all.count - part * PART, PART),
           fast = (part + 1 < job->parts ? starts[2] : job->starts[1]) - starts[0];
    memcpy(places + starts[0], copy, fast * sizeof *copy);
    for (size_t i = 0; i < count - fast; i++) places[starts[1] + i] = copy[count - 1 - i];
}

static hw_status borrow_for_partition(hw_store *store, size_t count, void **scratch, hw_error *error) {
    return hw_store_scratch(store, (count + 2 * (uint64_t)hw_divide_up(count, PART)) * sizeof(uint32_t),
                            scratch, error);
}

/* Moves the particles that take sub-steps to the front. None does, unless a fast one can move. */
static hw_status partition_fast(active_set all, float omega2_limit, active_set *fast, hw_error *error) {
    hw_store *store = all.substeps->store;
    partition_job job = {all, omega2_limit, heavy_ones(all.substeps), .parts = hw_divide_up(all.count, PART)};
    *fast = (active_set){.substeps = all.substeps};
    if (job.parts > 0) {
        void *scratch;
        HW_TRY(borrow_for_partition(store, all.count, &scratch, error));
        job.copy = scratch;
        job.starts = job.copy + all.count;
        hw_parallel_for(store->workers, job.parts, split_part, &job);
        hw_counts_to_starts(job.starts, job.parts, 2);
        if (job.starts[1] > 0 && job.starts[1] < all.count)
            hw_parallel_for(store->workers, job.parts, place_part, &job);
    }
    uint64_t count = job.parts > 0 ? job.starts[1] : 0, sums[2] = {count, job.any_moves};
    hw_ranks_reduce(store->ranks, sums, 2, HW_SUM);
    if (sums[1]) *fast = (active_set){all.substeps, (size_t)count, sums[0]};
    return HW_OK;
}

static bool can_afford(active_set fast, int ticks) {
    double whole = (double)HW_MAX(hw_store_total(fast.substeps->store, HW_ALL_KINDS), SMALL_WORLD);
    return fast.substeps->max_substeps != 0 ||
           (double)fast.total * HW_MAX_EXACT_SUBSTEPS <= HW_MOST_EVALUATIONS * whole * ticks;
}

static hw_status evolve(active_set all, hw_span span, int ticks, hw_error *error);

static hw_status evolve_by_halves(active_set all, hw_span span, int ticks, hw_error *error) {
    HW_TRY(evolve(all, hw_span_part(span, 0, 1, 2), ticks / 2, error));
    HW_TRY(hw_substeps_tell(all.substeps, hw_span_part(span, 0, 1, 2).to, error));
    return evolve(all, hw_span_part(span, 1, 2, 2), ticks / 2, error);
}

/* Undoes the fast pairs' share of the outer kicks, and integrates those pairs with two half steps. */
static hw_status evolve_within(active_set fast, hw_span span, hw_kicks outer, int ticks, hw_error *error) {
    HW_TRY(accelerate_among(fast, error));
    kick_drift(fast, 0, -outer.opening, 0);
    HW_TRY(evolve_by_halves(fast, span, ticks, error));
    kick_drift(fast, 0, -outer.closing, 0);
    return HW_OK;
}

static bool is_too_long_for_halos(const hw_substeps *self, hw_span span) {
    return self->collisionless && log(span.to / span.from) > LONGEST_COSMOLOGICAL_SUBSTEP * step_scale(self);
}

/* One step under the set's short-range force on itself. The accelerations must be of that force, and are
 * again afterwards. */
static hw_status evolve(active_set all, hw_span span, int ticks, hw_error *error) {
    if (ticks > 1 && is_too_long_for_halos(all.substeps, span) && can_afford(all, ticks / 2))
        return evolve_by_halves(all, span, ticks, error);
    active_set fast = {.substeps = all.substeps};
    if (ticks > 1) HW_TRY(partition_fast(all, hw_omega2_limit(&all.substeps->criterion, span), &fast, error));
    if (!can_afford(fast, ticks / 2)) fast.total = fast.count = 0;
    /* Sub-steps for the fast ones cost three evaluations of them; halving the step costs one of all. */
    if (3 * fast.total > all.total && can_afford(all, ticks / 2)) fast = all;
    HW_TRY(hw_ranks_status(all.substeps->store->ranks, error));
    if (fast.total == all.total) return evolve_by_halves(all, span, ticks, error);
    hw_kicks kicks = hw_span_kicks(span);
    kick_drift(all, fast.count, kicks.opening, hw_span_drift(span));
    if (fast.total > 0) {
        kick_drift(fast, 0, kicks.opening, 0);
        HW_TRY(evolve_within(fast, span, kicks, ticks, error));
    }
    HW_TRY(accelerate_among(all, error));
    kick_drift(all, 0, kicks.closing, 0);
    return HW_OK;
}

static hw_status reserve(hw_substeps *self, int ticks, hw_error *error) {
    (void)ticks;
    size_t count = hw_store_count(self->store, HW_ALL_KINDS);
    void *scratch;
    HW_TRY(borrow_for_partition(self->store, count, &scratch, error));
    return hw_buffer_reserve(&self->active, count, sizeof(hw_place), error);
}

static void list_chunk(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    const hw_substeps *self = context;
    hw_kind kind = (hw_kind)(chunk.table - self->store->tables);
    hw_place *places = (hw_place *)self->active.data + hw_store_count(self->store, HW_KIND_BIT(kind) - 1);
    for (size_t slot = chunk.first; slot < chunk.first + chunk.count; slot++)
        places[slot] = hw_place_of(kind, slot);
}

static void mark_as_moved(void *context, size_t first, size_t end) {
    const active_set *fast = context;
    for (size_t i = first; i < end; i++) *omega2_at(fast->substeps->store, places_of(*fast)[i]) = INFINITY;
}

/* Pinned particles count too: they do not move, but their pull on a fast particle must follow its steps. */
static hw_status run(hw_substeps *self, hw_span span, int ticks, float omega2_limit, hw_error *error) {
    /* Particles may have come from other ranks since the step began. */
    HW_TRY(reserve(self, ticks, error));
    hw_store *store = self->store;
    active_set all = {self, hw_store_count(store, HW_ALL_KINDS), hw_store_total(store, HW_ALL_KINDS)}, fast;
    hw_store_for_chunks(store, HW_ALL_KINDS, 0, list_chunk, self);
    HW_TRY(partition_fast(all, omega2_limit, &fast, error));
    if (can_afford(fast, ticks / 2))
        HW_TRY(evolve_within(fast, span, self->kicks, ticks, error));
    else
        kick_drift(fast, 0, 0, hw_span_drift(span));
    hw_parallel_ranges(store->workers, fast.count, mark_as_moved, &fast);
    return HW_OK;
}

const hw_substep_scheme HW_HIERARCHICAL_STEPS = {criterion, reserve, .run = run};
