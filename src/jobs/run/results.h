/* A run's state, and the files that it writes from it. */
#ifndef HW_JOBS_RUN_RESULTS_H
#define HW_JOBS_RUN_RESULTS_H

#include "jobs/context.h"
#include "jobs/run/energy_log.h"
#include "jobs/run/folder/folder.h"
#include "jobs/run/schedule.h"
#include "jobs/run/tracking.h"

typedef struct hw_run_state {
    hw_context context;
    const hw_run_job *run;
    hw_run_folder folder;
    hw_output output; /* the one file that is being written */
    hw_schedule schedule;
    hw_run_tracking tracking;
    hw_energy_log log; /* with no file under the classic law */
    hw_path log_path;
    bool resumed;
    double next_checkpoint; /* by hw_seconds */
    double last_step_seconds;
    hw_world *ahead; /* a copy of the world, stepped on to a moment between whole steps; or NULL */
} hw_run_state;

static inline hw_world *hw_run_world(const hw_run_state *self) {
    return self->context.loading.world;
}

/* Whether it has a site or a well, and so a catalogue. */
static inline bool hw_has_candidates(const hw_world *world) {
    return hw_world_count(world, HW_CANDIDATES) > 0;
}

/* Refuses the run if somebody else's file has the name of any that it would write. */
hw_status hw_run_check_names(hw_run_state *self, hw_error *error);

/* Refuses the run if its steps, or the results at its end, would not fit in memory. */
hw_status hw_run_check_memory(hw_run_state *self, hw_error *error);

/* Publishes the log up to this step. From then on it grows in place, so that it can be watched. */
hw_status hw_run_begin_log(hw_run_state *self, hw_error *error);

/* Whether the log has a row for that step. If so, the row is added straight after the step. */
bool hw_run_is_logged(const hw_run_state *self, uint64_t step, bool is_final);
hw_status hw_run_log_energy(hw_run_state *self, hw_error *error);

hw_status hw_run_save_snapshot(hw_run_state *self, const char *name, double moment, hw_error *error);

/* Those that come before the step ends. */
hw_status hw_run_save_due_snapshots(hw_run_state *self, hw_run_step step, hw_error *error);
hw_status hw_run_draw_due_frames(hw_run_state *self, hw_run_step step, hw_error *error);

/* Writes the results as of that moment. It fails after writing them if the energy is far off. */
hw_status hw_run_finish(hw_run_state *self, double moment, hw_error *error);

/* Saves a checkpoint, and fails with HW_CANCELLED. */
hw_status hw_run_stop_early(hw_run_state *self, hw_error *error);

/* Takes the status of tracking. If that failed, it saves a checkpoint, so that the steps so far are not lost.
 */
hw_status hw_run_check_tracking(hw_run_state *self, hw_status status, hw_error *error);

#endif
