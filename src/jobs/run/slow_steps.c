#include "jobs/run/slow_steps.h"

#include <math.h>

#include "base/seconds.h"
#include "io/progress.h"

/* Beside a step of this many seconds the copy costs little. No step of fewer particles takes so long. */
static const double SLOW_SECONDS = 1;
enum { FEWEST_PARTICLES = 2048 };

/* A step is judged by the one before it. The first is slow if it is longer than the engine would pick. */
static bool may_be_slow(const hw_run_state *self, hw_run_step step) {
    hw_world *world = hw_run_world(self);
    if (hw_world_law(world) != HW_CLASSIC_LAW || !self->context.job->progress.tell) return false;
    if (hw_world_steps(world) > self->schedule.first_step) return self->last_step_seconds >= SLOW_SECONDS;
    hw_world_info info = hw_world_describe(world);
    hw_time_step picked;
    return info.count >= FEWEST_PARTICLES && info.def.max_substeps > 1 && !hw_world_expands(world) &&
           hw_world_plan_step(world, 0, INFINITY, &picked, NULL) == HW_OK && step.dt > picked.dt;
}

typedef struct watcher {
    const hw_run_state *run;
    double from, to; /* the moments that the step's watch is told at its start and its end */
    double done[2];  /* the run's progress then */
} watcher;

static hw_status tell_progress(void *context, double moment, hw_error *error) {
    const watcher *self = context;
    double part = fmin((moment - self->from) / (self->to - self->from), 1);
    return hw_progress_tell(self->run->context.job->progress, "running",
                            fmin(self->done[0] + part * (self->done[1] - self->done[0]), self->done[1]),
                            error);
}

static hw_status take_watched_step(hw_run_state *self, hw_run_step step, hw_error *error) {
    hw_world *world = hw_run_world(self), *before;
    /* Without room for the copy, the run can still stop once the step has ended. */
    if (hw_world_copy(world, &before, NULL) != HW_OK) return hw_schedule_take(world, step, error);
    const double now = hw_world_now(world);
    const uint64_t steps = hw_world_steps(world);
    bool expands = hw_world_expands(world);
    watcher watch = {self,
                     expands ? now : 0,
                     expands ? step.to : step.dt,
                     {hw_schedule_progress(&self->schedule, steps, now),
                      hw_schedule_progress(&self->schedule, steps + 1, step.to)}};
    hw_world_watch_steps(world, tell_progress, &watch);
    hw_status status = hw_schedule_take(world, step, error);
    hw_world_watch_steps(world, NULL, NULL);
    if (status == HW_CANCELLED) self->context.loading.world = before;
    hw_world_destroy(status == HW_CANCELLED ? world : before);
    return status;
}

hw_status hw_run_take_step(hw_run_state *self, hw_run_step step, hw_error *error) {
    double started = hw_seconds();
    hw_status status = may_be_slow(self, step) ? take_watched_step(self, step, error)
                                               : hw_schedule_take(hw_run_world(self), step, error);
    self->last_step_seconds = hw_seconds() - started;
    return status;
}
