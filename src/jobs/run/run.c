/* The run command: stepping a world along its schedule, and writing what falls due. */
#include <float.h>
#include <math.h>

#include "base/ranks/ranks.h"
#include "base/seconds.h"
#include "io/notes.h"
#include "io/progress.h"
#include "jobs/run/slow_steps.h"
#include "jobs/run/start.h"

/* By default there is a checkpoint every minute, or less often if they would take over a fiftieth of the
 * run's time. */
enum { CHECKPOINT_SECONDS = 60, STEPPING_PER_CHECKPOINTING = 50 };

/* ---- Checkpoints ---- */

static void set_next_checkpoint(hw_run_state *self, double last_cost) {
    const double *asked = self->run->checkpoint;
    double interval = asked ? *asked : fmax(CHECKPOINT_SECONDS, STEPPING_PER_CHECKPOINTING * last_cost);
    self->next_checkpoint = interval > 0 ? hw_seconds() + interval : INFINITY;
}

/* A checkpoint that fails, as on a disk that is full for a while, must not end the run. */
static void save_checkpoint_if_due(hw_run_state *self) {
    hw_error error;
    double started = hw_seconds();
    hw_ranks *ranks = hw_all_ranks();
    /* The ranks' clocks differ, so the root's decides. */
    if (!hw_ranks_any(ranks, hw_is_root(ranks) && started >= self->next_checkpoint) ||
        hw_ranks_status(ranks, NULL) != HW_OK)
        return;
    hw_status status = hw_run_save_snapshot(self, HW_CHECKPOINT, hw_world_now(hw_run_world(self)), &error);
    if (hw_ranks_agree(ranks, status, &error) != HW_OK && hw_ranks_status(ranks, NULL) == HW_OK)
        hw_note(self->context.report, "the run went on without a checkpoint: %s", error.message);
    set_next_checkpoint(self, hw_seconds() - started);
}

/* ---- Stepping ---- */

static hw_status take_step(hw_run_state *self, hw_run_step step, hw_error *error) {
    hw_world *world = hw_run_world(self);
    uint64_t number = hw_world_steps(world) + 1;
    bool logged =
        hw_run_is_logged(self, number, number == self->schedule.last_step || step.to == self->schedule.end);
    hw_context_compute(&self->context);
    hw_status tracked =
        hw_context_pause(&self->context, hw_tracking_leave_step(&self->tracking, world, error));
    HW_TRY(hw_run_check_tracking(self, tracked, error));
    hw_context_compute(&self->context);
    hw_status status = hw_context_pause(&self->context, hw_run_take_step(self, step, logged, error));
    if (status == HW_CANCELLED) return hw_run_stop_early(self, error);
    HW_TRY(status);
    return logged ? hw_run_log_energy(self, error) : HW_OK;
}

static hw_status follow_schedule(hw_run_state *self, hw_error *error) {
    hw_context *context = &self->context;
    hw_world *world = hw_run_world(self);
    set_next_checkpoint(self, 0);
    for (;;) {
        hw_run_step step;
        hw_context_compute(context);
        HW_TRY(hw_context_pause(context, hw_schedule_next(&self->schedule, world, &step, error)));
        HW_TRY(hw_run_draw_due_frames(self, step, error));
        HW_TRY(hw_run_save_due_snapshots(self, step, error));
        hw_status told = hw_progress_tell(
            context->job->progress, "running",
            step.is_last ? 1
                         : hw_schedule_progress(&self->schedule, hw_world_steps(world), hw_world_now(world)),
            NULL);
        if (step.is_last) return hw_run_finish(self, step.to, error);
        /* A signal may reach only some of the ranks. */
        bool is_stopped = hw_ranks_any(hw_all_ranks(), told != HW_OK);
        HW_TRY(hw_ranks_status(hw_all_ranks(), error));
        if (is_stopped) return hw_run_stop_early(self, error);
        save_checkpoint_if_due(self);
        HW_TRY(take_step(self, step, error));
    }
}

/* ---- Setting up ---- */

static hw_status set_coloring(hw_run_state *self, hw_error *error) {
    const hw_world *world = hw_run_world(self);
    hw_coloring coloring;
    HW_TRY(hw_coloring_parse(self->run->color, &coloring, error));
    if (coloring == HW_BY_GALAXY && !hw_world_is_universe(world) && !hw_has_candidates(world))
        return HW_FAIL(error, HW_BAD_USAGE, "--color galaxy does not apply: there is no site or well");
    if (self->run->color) self->schedule.saved.frames.coloring = coloring;
    return HW_OK;
}

/* A run that did not finish, and goes on in place, stops where it was asked to unless it is told otherwise.
 */
static hw_status set_schedule(hw_run_state *self, hw_error *error) {
    const hw_world *world = hw_run_world(self);
    hw_run_job run = *self->run;
    hw_run_end asked = self->folder.input.end;
    uint64_t steps_left = asked.step - hw_world_steps(world);
    if (asked.moment != 0 && run.time == 0 && run.dt == 0) {
        if (hw_world_expands(world) && run.until == 0) run.until = asked.moment;
        bool same_end = !hw_world_expands(world) || fabs(run.until - asked.moment) < FLT_EPSILON;
        if (!run.steps && same_end && asked.step != UINT64_MAX) run.steps = &steps_left;
    }
    hw_run_origin origin = self->folder.is_continued ? HW_RESUMED_IN_PLACE
                           : self->resumed           ? HW_RESUMED_ELSEWHERE
                                                     : HW_NEW_RUN;
    HW_TRY(hw_schedule_set(&self->schedule, world, &run, origin, error));
    self->folder.end = (hw_run_end){fmin(self->schedule.end, DBL_MAX), self->schedule.last_step};
    self->folder.steps = hw_world_steps(world);
    return HW_OK;
}

static hw_status find_first_forces(hw_run_state *self, hw_error *error) {
    hw_world *world = hw_run_world(self);
    const char *input = self->context.job->input;
    hw_context_compute(&self->context);
    hw_status status = hw_context_pause(&self->context, hw_world_prepare_step(world, error));
    return input ? hw_error_at(error, status, "%s", input) : status;
}

static hw_status run_all(hw_run_state *self, hw_error *error) {
    const hw_run_job *run = self->run;
    const hw_job *job = self->context.job;
    if (!run->folder || !*run->folder)
        return HW_FAIL(error, HW_BAD_USAGE, "give --out DIR, a folder for the results");
    if (run->checkpoint && !(*run->checkpoint >= 0))
        return HW_FAIL(error, HW_BAD_USAGE, "--checkpoint is %g; it must be from 0 seconds up",
                       *run->checkpoint);
    /* The lock comes first, so that no other run can replace the input after it has been read. */
    HW_TRY(hw_run_folder_open(&self->folder, run->folder, job->threads, self->context.report, error));
    HW_TRY(hw_run_start(&self->context, run, &self->schedule.saved, &self->resumed, error));
    HW_TRY(hw_context_set_gravity(&self->context, run->gravity, error));
    hw_context_note(&self->context, hw_motion_notes(self->context.loading.world));
    HW_TRY(set_coloring(self, error));
    HW_TRY(hw_run_folder_find_input(&self->folder, job->input, self->resumed, error));
    HW_TRY(set_schedule(self, error));
    HW_TRY(hw_tracking_begin(&self->tracking, &self->context, &self->schedule.saved, run->moments, error));
    HW_TRY(hw_run_check_names(self, error));
    HW_TRY(hw_run_folder_check_results(&self->folder, run->overwrite, error));
    hw_context_compute(&self->context);
    HW_TRY(hw_context_pause(&self->context, hw_run_check_memory(self, error)));
    /* The first forces come before anything is written, since they can still refuse the input. */
    HW_TRY(find_first_forces(self, error));
    HW_TRY(hw_run_folder_begin(&self->folder, job->input, error));
    if (hw_world_law(hw_run_world(self)) == HW_EXACT_LAW) HW_TRY(hw_run_begin_log(self, error));
    return follow_schedule(self, error);
}

hw_status hw_job_run(const hw_job *job, const hw_run_job *run, hw_report *report, hw_error *error) {
    hw_run_state self = {.run = run};
    hw_context_begin(&self.context, job, report);
    hw_status status = run_all(&self, error);
    if (self.log.file) fclose(self.log.file);
    hw_tracking_end(&self.tracking, &self.schedule.saved);
    hw_run_folder_close(&self.folder);
    hw_world_destroy(self.ahead);
    return hw_context_end(&self.context, status, error);
}
