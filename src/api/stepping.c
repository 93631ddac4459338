/* Choosing time steps, and taking them in a world of any kind. */

#include "api/internal/running.h"
#include "api/universe.h"
#include "game/start.h"

hw_status hw_world_prepare_step(hw_world *world, hw_error *error) {
    return hw_stepper_prepare(&world->stepper, world->law == HW_EXACT_LAW ? HW_WITH_ENERGY : HW_FORCES_ONLY,
                              error);
}

static const double ROUNDING = 1e-9;

bool hw_moment_is_before(double moment, double other) {
    return moment < other - ROUNDING * fabs(other) || (isinf(other) && isfinite(moment));
}

hw_status hw_world_plan_step(hw_world *world, double dt, double end, hw_time_step *step, hw_error *error) {
    double now = world->clock.now;
    if (dt == 0) {
        HW_TRY(hw_stepper_suggest(&world->stepper, &dt, error));
        dt = fmin(fmax(dt, isinf(end) ? 0 : ROUNDING * fmax(fabs(now), fabs(end))),
                  hw_world_longest_step(world));
    }
    *step = hw_moment_is_before(now + dt, end) ? (hw_time_step){dt, now + dt}
                                               : (hw_time_step){fmin(dt, end - now), end};
    return HW_OK;
}

/* Longer steps could take a velocity out of a float's range. Physical units of time can be any size. */
double hw_world_longest_step(const hw_world *world) {
    return world->store.space.physical ? 1e30 : 1e6;
}

void hw_world_track_energy(hw_world *world, bool wanted) {
    world->stepper.wants_energy = wanted;
}

void hw_world_watch_steps(hw_world *world, hw_status (*watch)(void *, double, hw_error *), void *context) {
    world->stepper.substeps.watch = watch;
    world->stepper.substeps.watch_context = context;
}

double hw_world_next_scale_factor(const hw_world *world, double a) {
    return hw_world_is_universe(world) ? hw_timeline_next(a) : hw_cosmos_next(world, a);
}

hw_status hw_world_step(hw_world *world, double dt, hw_error *error) {
    if (world->clock.expanding && !hw_world_is_universe(world))
        return HW_FAIL(error, HW_BAD_USAGE, "this world has a cosmology: step it with hw_cosmos_advance");
    if (!(dt >= 0 && dt <= hw_world_longest_step(world)))
        return HW_FAIL(error, HW_BAD_INPUT, "dt is %g; it must be from 0 to %g", dt,
                       hw_world_longest_step(world));
    hw_game *game = hw_world_find_game(world);
    if (game) return hw_game_step(world, game, dt, error);
    /* From 0, so that the step does not depend on how the clock's reading rounds. */
    return hw_world_step_over(world, (hw_span){&world->clock, 0, dt}, world->clock.now + dt, error);
}

hw_status hw_world_advance(hw_world *world, double until, hw_error *error) {
    if (world->clock.expanding)
        return HW_FAIL(error, HW_BAD_USAGE,
                       "this world expands, so it runs to a scale factor, not for a time");
    if (!isfinite(until)) return HW_FAIL(error, HW_BAD_INPUT, "the time is %g, not a finite number", until);
    if (until <= world->clock.now) return HW_OK;
    hw_time_step step;
    HW_TRY(hw_world_plan_step(world, 0, until, &step, error));
    HW_TRY(hw_world_step(world, step.dt, error));
    world->clock.now = step.to;
    return HW_OK;
}

hw_status hw_world_run(hw_world *world, double time, hw_error *error) {
    if (time < 0) return HW_FAIL(error, HW_BAD_INPUT, "the time is %g, and cannot be negative", time);
    double end = world->clock.now + time;
    do HW_TRY(hw_world_advance(world, end, error));
    while (world->clock.now < end);
    return HW_OK;
}
