#include "jobs/run/slow_steps.h"

#include <math.h>

#include "base/ranks/ranks.h"
#include "base/seconds.h"
#include "io/progress.h"

/* Beside a step of this many seconds the copy costs little. No step of fewer particles takes so long. */
static const double SLOW_SECONDS = 1;
enum { FEWEST_PARTICLES = 2048 };

/* The callback hears of each such part of a step, or after so many seconds. */
static const double LEAST_PART = 1.0 / 256, LONGEST_PAUSE = 0.1;

/* A step may be slow if it is longer than the engine would pick, unless the one before was quick. Physical
 * data is left out, since it often leaves no memory for a copy. */
static bool may_be_slow(const hw_run_state *self, hw_run_step step) {
    hw_world *world = hw_run_world(self);
    bool is_first = hw_world_steps(world) == self->schedule.first_step;
    if (!is_first && self->last_step_seconds < SLOW_SECONDS) return false;
    if (!self->context.job->progress.tell || hw_all_ranks() || hw_world_expands(world)) return false;
    hw_world_info info = hw_world_describe(world);
    hw_time_step picked;
    return !info.def.physical && info.count >= FEWEST_PARTICLES && info.def.max_substeps != 1 &&
           hw_world_plan_step(world, 0, INFINITY, &picked, NULL) == HW_OK && step.dt > picked.dt;
}

typedef struct watcher {
    hw_progress progress;
    double dt;
    double before, after; /* the run's progress */
    double next_part, next_seconds;
} watcher;

static hw_status tell_progress(void *context, double elapsed, hw_error *error) {
    watcher *self = context;
    double part = elapsed / self->dt, seconds = hw_seconds();
    if (part < self->next_part && seconds < self->next_seconds) return HW_OK;
    self->next_part = part + LEAST_PART;
    self->next_seconds = seconds + LONGEST_PAUSE;
    return hw_progress_tell(self->progress, "running",
                            fmin(self->before + part * (self->after - self->before), self->after), error);
}

hw_status hw_run_take_step(hw_run_state *self, hw_run_step step, bool with_energy, hw_error *error) {
    hw_world *world = hw_run_world(self), *copy = NULL;
    const uint64_t steps = hw_world_steps(world);
    watcher watch = {self->context.job->progress, step.dt,
                     hw_schedule_progress(&self->schedule, steps, hw_world_now(world)),
                     .after = hw_schedule_progress(&self->schedule, steps + 1, step.to)};
    /* Without room for the copy, the run can still stop once the step has ended. */
    if (may_be_slow(self, step) && hw_world_copy(world, &copy, NULL) == HW_OK)
        hw_world_watch_steps(world, tell_progress, &watch);
    hw_world_track_energy(world, with_energy);
    double started = hw_seconds();
    hw_status status = hw_schedule_take(world, step, error);
    self->last_step_seconds = hw_seconds() - started;
    hw_world_watch_steps(world, NULL, NULL);
    if (status == HW_CANCELLED) self->context.loading.world = copy;
    hw_world_destroy(status == HW_CANCELLED ? world : copy);
    return status;
}
