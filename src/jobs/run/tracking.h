/* Following subhalos during a cosmological run.
 *
 * The moments are whole steps of the run, so they cost no force evaluation, and which steps they are follows
 * from the timeline alone. A saved run holds the tracks as they were before its own step, whether or not that
 * step is a moment. So a run that goes on from it makes the same updates as an unbroken one. */
#ifndef HW_JOBS_RUN_TRACKING_H
#define HW_JOBS_RUN_TRACKING_H

#include "jobs/context.h"

typedef struct hw_run_tracking {
    hw_tracker *tracker; /* NULL: the run follows no subhalos */
    hw_saved_run *saved;

    /* These are of the step that the world is at. */
    bool is_saved;    /* saved->tracks is up to date */
    bool is_visited;  /* it has been recorded, if it is a moment */
    bool is_recorded; /* if so, the next is its catalogue */
    hw_subhalos subhalos;
} hw_run_tracking;

/* Settles whether the context's world is tracked, and takes up the saved run's tracks. `moments` is the
 * option, or NULL. */
hw_status hw_tracking_begin(hw_run_tracking *tracking, hw_context *context, hw_saved_run *saved,
                            const uint64_t *moments, hw_error *error);

/* Frees the tracker and the saved run's tracks, whether or not tracking began. */
void hw_tracking_end(hw_run_tracking *tracking, hw_saved_run *saved);

/* Puts the tracks in the saved run, for a snapshot. */
hw_status hw_tracking_save(hw_run_tracking *tracking, hw_error *error);

/* Comes before every step, and records the world if it is at a moment. After a failure the run can be saved.
 */
hw_status hw_tracking_leave_step(hw_run_tracking *tracking, hw_world *world, hw_error *error);

/* The same for an output at this step or before the next, which then calls one of the two below. */
hw_status hw_tracking_visit_step(hw_run_tracking *tracking, hw_world *world, hw_error *error);

/* The catalogue of the world, or of a copy that is part of a step ahead. It changes no later result. */
hw_status hw_tracking_catalogue(hw_run_tracking *tracking, hw_world *shown, hw_subhalos *subhalos,
                                hw_error *error);

/* The same at the run's end, which also becomes the trees' last moment. The saved run is without it. */
hw_status hw_tracking_last_catalogue(hw_run_tracking *tracking, hw_world *shown, hw_subhalos *subhalos,
                                     hw_error *error);

#endif
