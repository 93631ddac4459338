/* When a run steps, saves and stops. */
#ifndef HW_JOBS_RUN_SCHEDULE_H
#define HW_JOBS_RUN_SCHEDULE_H

#include "api/internal/properties.h"
#include "api/internal/running.h"
#include "halowell/jobs.h"
#include "io/snapshot/own/saved_run.h"

typedef struct hw_schedule {
    hw_saved_run saved;
    /* Where this call starts and stops. Snapshots leave these out, so that a stop changes none of them. */
    double end; /* a reading of the clock; may be infinite */
    uint64_t last_step;
    double start;
    uint64_t first_step;
} hw_schedule;

typedef enum hw_run_origin { HW_NEW_RUN, HW_RESUMED_ELSEWHERE, HW_RESUMED_IN_PLACE } hw_run_origin;

/* Applies the run's options to schedule->saved, which is all zero or was read from a snapshot. */
hw_status hw_schedule_set(hw_schedule *schedule, const hw_world *world, const hw_run_job *run,
                          hw_run_origin origin, hw_error *error);

typedef struct hw_run_step {
    bool is_last; /* there is no step left to take, and `to` is the moment that the results show */
    double dt;    /* where space does not expand */
    double to;    /* the clock's reading after the step */
} hw_run_step;

/* Whether there is no step left to take. */
bool hw_schedule_is_over(const hw_schedule *schedule, const hw_world *world);

hw_status hw_schedule_next(const hw_schedule *schedule, hw_world *world, hw_run_step *step, hw_error *error);
hw_status hw_schedule_take(hw_world *world, hw_run_step step, hw_error *error);

/* Whether the next snapshot comes before that step ends. If so, sets the moment to draw it at. */
bool hw_schedule_snapshot_due(const hw_schedule *schedule, const hw_world *world, hw_run_step step,
                              double *moment);

/* The same for the next frame. */
bool hw_schedule_frame_due(const hw_schedule *schedule, const hw_world *world, hw_run_step step,
                           double *moment);

/* From 0 to 1, for a world that has taken that many steps and whose clock reads `now`. */
double hw_schedule_progress(const hw_schedule *schedule, uint64_t steps, double now);

#endif
