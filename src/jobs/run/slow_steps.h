/* Progress, and stopping, inside a slow step of a game's field. A run can go on only from a whole step, so
 * such a step starts with a copy of the world to go back to. */
#ifndef HW_JOBS_RUN_SLOW_STEPS_H
#define HW_JOBS_RUN_SLOW_STEPS_H

#include "jobs/run/results.h"

/* Takes the step. If it returns HW_CANCELLED, the run's world is as it was before. */
hw_status hw_run_take_step(hw_run_state *self, hw_run_step step, bool with_energy, hw_error *error);

#endif
