#include "integrate/stepper.h"

#include "base/maths.h"
#include "integrate/kick_drift.h"
#include "particles/domains/migration.h"
#include "particles/edit/morton_order.h"

/* When the engine picks the step: the sub-steps that the quickest particle starts with. */
static const double MOST_STARTING_SUBSTEPS = 32;

void hw_stepper_free(hw_stepper *stepper) {
    hw_buffer_free(&stepper->substeps.active);
}

/* A pass over the particles, which does all that it can to each chunk while that is in cache. */
typedef struct pass {
    hw_stepper *stepper;
    double kick; /* 0: none */
    double drift;
    float omega2_limit; /* particles above it have been moved by their sub-steps */
    const hw_particle_set *sources;
} pass;

static bool has_omega2(const hw_stepper *stepper, hw_kind kind) {
    return hw_kinds_have(stepper->substeps.solver->info.short_range_kinds, kind);
}

static void kick_drift_and_deposit(void *context, hw_slots slots, int worker) {
    const pass *job = context;
    hw_store *store = job->stepper->substeps.store;
    hw_solver *solver = job->stepper->substeps.solver;
    hw_phase_arrays phase = hw_chunk_phase(hw_store_chunk_at(store, slots));
    if (job->kick != 0) hw_phase_kick(store, phase, (float)job->kick);
    bool sub_stepped =
        job->omega2_limit < INFINITY && hw_kinds_have(job->stepper->scheme->always_active, slots.kind);
    if (!sub_stepped)
        hw_phase_drift(store, phase, job->drift,
                       has_omega2(job->stepper, slots.kind) ? job->omega2_limit : INFINITY);
    if (solver->calls->deposit) solver->calls->deposit(solver, job->sources, slots, worker);
}

static void closing_kick(void *context, hw_slots slots, int worker) {
    (void)worker;
    const pass *job = context;
    hw_stepper *stepper = job->stepper;
    hw_store *store = stepper->substeps.store;
    hw_chunk chunk = hw_store_chunk_at(store, slots);
    /* The unit can have changed with these forces. */
    float kick = (float)(job->kick * hw_substeps_acceleration_unit(&stepper->substeps));
    if (kick != 0) hw_phase_kick(store, hw_chunk_phase(chunk), kick);
    if (stepper->scheme->finish_omega2 && stepper->detail != HW_FORCES_ONLY &&
        has_omega2(stepper, slots.kind))
        hw_raise_to(&stepper->max_omega2, stepper->scheme->finish_omega2(&stepper->substeps, chunk));
}

hw_status hw_stepper_distribute(hw_stepper *stepper, bool rebalance, hw_error *error) {
    hw_store *store = stepper->substeps.store;
    hw_solver *solver = stepper->substeps.solver;
    if (!store->ranks) return HW_OK;
    hw_particle_set sources = hw_store_arrays(store, HW_ALL_KINDS);
    const hw_domains *domains;
    HW_TRY(solver->calls->domains(solver, &sources, rebalance, &domains, error));
    return hw_store_distribute(store, domains, error);
}

/* A rank may have sorted its own particles when the others have not. */
static bool has_forces(const hw_stepper *stepper) {
    const hw_store *store = stepper->substeps.store;
    return !hw_ranks_any(store->ranks, stepper->moves != store->moves);
}

static hw_status accelerate_and_kick(hw_stepper *stepper, double kick, hw_detail detail, hw_error *error) {
    const hw_substeps *substeps = &stepper->substeps;
    /* This is the cheapest moment to move and sort particles, since there are no accelerations to carry
     * along. */
    HW_TRY(hw_stepper_distribute(stepper, kick != 0, error));
    hw_morton_order_refresh(substeps->store, HW_BODIES);
    hw_particle_set sources = hw_store_arrays(substeps->store, HW_ALL_KINDS);
    hw_force_request request = {
        &sources,         .detail = detail,     .collisionless = substeps->collisionless,
        .for_step = true, .then = closing_kick, .context = &(pass){stepper, .kick = kick}};
    stepper->moves = 0;
    stepper->detail = detail;
    stepper->has_pinned = false;
    stepper->stale_omega2 = 0;
    stepper->max_omega2 = 0;
    HW_TRY(substeps->solver->calls->accelerate(substeps->solver, &request, error));
    hw_raise_to(&stepper->max_omega2, substeps->solver->info.max_omega2);
    stepper->moves = sources.moves;
    return HW_OK;
}

/* The greatest power of two that a step may be cut into. */
static int tick_count(const hw_stepper *stepper) {
    int most = stepper->substeps.max_substeps;
    return most ? 1 << hw_bit_length((uint64_t)most / 2) : HW_MAX_EXACT_SUBSTEPS;
}

static hw_detail stepping_detail(const hw_stepper *stepper) {
    return tick_count(stepper) > 1 ? HW_WITH_OMEGA2 : HW_FORCES_ONLY;
}

void hw_stepper_velocities_changed(hw_stepper *stepper, hw_kinds kinds) {
    if (stepper->scheme->finish_omega2) stepper->stale_omega2 |= kinds;
}

/* An omega2 that has been raised for one speed cannot be lowered for another, so the solver finds those
 * kinds' again, from the field that it already has. The others are gone through only for the greatest. */
static hw_status refresh_omega2(hw_stepper *stepper, hw_error *error) {
    const hw_substeps *substeps = &stepper->substeps;
    hw_store *store = substeps->store;
    hw_particle_set sources = hw_store_arrays(store, HW_ALL_KINDS),
                    targets = hw_store_arrays(store, stepper->stale_omega2);
    pass job = {.stepper = stepper};
    hw_force_request request = {
        &sources, &targets, stepper->detail, .for_step = true, .then = closing_kick, .context = &job};
    stepper->max_omega2 = 0;
    HW_TRY(substeps->solver->calls->accelerate(substeps->solver, &request, error));
    hw_for_chunks(store->workers, 0, hw_set_counts(&sources, HW_ALL_KINDS & ~stepper->stale_omega2),
                  closing_kick, &job);
    stepper->stale_omega2 = 0;
    return HW_OK;
}

hw_status hw_stepper_prepare(hw_stepper *stepper, hw_detail detail, hw_error *error) {
    detail = HW_MAX(detail, stepping_detail(stepper));
    if (has_forces(stepper) && stepper->detail >= detail)
        return stepper->stale_omega2 ? refresh_omega2(stepper, error) : HW_OK;
    return accelerate_and_kick(stepper, 0, detail, error);
}

hw_status hw_stepper_accelerate_all(hw_stepper *stepper, hw_error *error) {
    hw_solver *solver = stepper->substeps.solver;
    bool current = has_forces(stepper);
    if (current && stepper->has_pinned) return HW_OK;
    stepper->moves = 0;
    if (!current) HW_TRY(hw_stepper_distribute(stepper, false, error));
    hw_particle_set sources = hw_store_arrays(stepper->substeps.store, HW_ALL_KINDS);
    HW_TRY(solver->calls->accelerate(solver, &(hw_force_request){.sources = &sources}, error));
    /* That wrote the accelerations alone, so an omega2 that was up to date still is. */
    if (!current) stepper->detail = HW_FORCES_ONLY;
    stepper->has_pinned = true;
    if (!solver->info.steps_interpolate) stepper->moves = sources.moves;
    return HW_OK;
}

/* From one evaluation of the long-range force to the next. */
static hw_status long_range_step(hw_stepper *stepper, hw_span span, int ticks, hw_detail detail,
                                 hw_error *error) {
    hw_substeps *substeps = &stepper->substeps;
    hw_store *store = substeps->store;
    hw_solver *solver = substeps->solver;
    HW_ASSERT(stepper->moves == store->moves && stepper->detail >= stepping_detail(stepper));
    hw_particle_set sources = hw_store_arrays(store, HW_ALL_KINDS);
    double unit = hw_substeps_acceleration_unit(substeps);
    substeps->kicks = substeps->collisionless ? hw_span_growing_mode_kicks(span) : hw_span_kicks(span);
    pass job = {stepper, substeps->kicks.opening * unit, hw_span_drift(span), INFINITY, &sources};
    store->moves++;
    float limit = hw_omega2_limit(&substeps->criterion, span);
    if (ticks > 1 && stepper->max_omega2 > limit) {
        hw_store_kick(store, HW_ALL_KINDS, job.kick);
        job.kick = 0;
        job.omega2_limit = limit;
        HW_TRY(stepper->scheme->run(substeps, span, ticks, limit, error));
    }
    int team = 0;
    if (solver->calls->begin_deposit) HW_TRY(solver->calls->begin_deposit(solver, &sources, &team, error));
    hw_for_chunks(store->workers, team, hw_set_counts(&sources, HW_ALL_KINDS), kick_drift_and_deposit, &job);
    return accelerate_and_kick(stepper, substeps->kicks.closing, detail, error);
}

hw_status hw_stepper_step(hw_stepper *stepper, hw_span span, hw_error *error) {
    hw_substeps *substeps = &stepper->substeps;
    const hw_solver_info *info = &substeps->solver->info;
    HW_TRY(hw_stepper_prepare(stepper, HW_FORCES_ONLY, error));
    hw_default_softening_settle(&substeps->solver->softening, &substeps->store->space);
    int all = tick_count(stepper), fewest = substeps->max_substeps ? 1 : all / HW_MOST_EVALUATIONS;
    /* With that and the forces in hand, a world that is alone cannot run out of memory below, so its step is
     * never left half done. Among ranks a failure there ends the job. */
    if (all > 1 && info->short_range_kinds) HW_TRY(stepper->scheme->reserve(substeps, all, error));
    for (int done = 0, ticks; done < all; done += ticks) {
        substeps->criterion = stepper->scheme->criterion(substeps);
        /* The longest power of two that ends on a multiple of itself, and is short enough. */
        ticks = done == 0 ? all : done & -done;
        while (ticks > fewest && !hw_suits_long_range(&substeps->criterion, info->long_range_omega2,
                                                      hw_span_part(span, done, done + ticks, all)))
            ticks /= 2;
        hw_detail detail =
            stepper->wants_energy && done + ticks == all ? HW_WITH_ENERGY : stepping_detail(stepper);
        HW_TRY(long_range_step(stepper, hw_span_part(span, done, done + ticks, all), ticks, detail, error));
        if (done + ticks < all)
            HW_TRY(hw_substeps_tell(substeps, hw_span_part(span, 0, done + ticks, all).to, error));
    }
    return HW_OK;
}

hw_status hw_stepper_suggest(hw_stepper *stepper, double *dt, hw_error *error) {
    const hw_solver_info *info = &stepper->substeps.solver->info;
    HW_TRY(hw_stepper_prepare(stepper, HW_WITH_OMEGA2, error));
    hw_step_criterion criterion = stepper->scheme->criterion(&stepper->substeps);
    /* A little under the limit, so that rounding does not halve the step. */
    double for_long_range = 0.99 * hw_longest_long_range_step(&criterion, info->long_range_omega2);
    /* Most of the sub-steps are kept for encounters that come closer during the step. */
    double for_short_range = fmin(fmax(tick_count(stepper) / 8.0, 1), MOST_STARTING_SUBSTEPS) *
                             hw_longest_substep(&criterion, stepper->max_omega2);
    /* A step that changed a little each time would not be reversible, and orbits would drift steadily. */
    if (isnormal(for_short_range)) for_short_range = ldexp(1, ilogb(for_short_range));
    /* Nothing may jump over another's short range. */
    *dt = fmin(fmin(for_long_range, for_short_range),
               info->cutoff / hw_store_greatest_speed(stepper->substeps.store));
    return HW_OK;
}
