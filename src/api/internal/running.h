/* What a run needs of a world, beyond the public API, to step it along a schedule. */
#ifndef HW_API_INTERNAL_RUNNING_H
#define HW_API_INTERNAL_RUNNING_H

#include "halowell/halowell.h"

/* A cosmology's steps are even in log a. At the default accuracy this many lead from this scale factor to
 * a = 1. */
#define HW_LATE_STEPS 63
#define HW_LATE_EPOCH 0.1

/* Works out the forces for the first step, and the energy if the law has one. */
hw_status hw_world_prepare_step(hw_world *world, hw_error *error);

/* Moments that differ by a billionth are the same. */
bool hw_moment_is_before(double moment, double other);

typedef struct hw_time_step {
    double dt, to; /* its length, and the clock's reading after it */
} hw_time_step;

/* The next step toward `end`, where space does not expand. It is `dt` long or, for 0, the longest that
 * follows the motion well; the last one is cut short. */
hw_status hw_world_plan_step(hw_world *world, double dt, double end, hw_time_step *step, hw_error *error);

/* The longest time step that is allowed. */
double hw_world_longest_step(const hw_world *world);

/* Where space expands: the first scale factor on the world's timeline that is past `a`. */
double hw_world_next_scale_factor(const hw_world *world, double a);

/* Whether steps also work out the energy, which then costs little more than the forces. */
void hw_world_track_energy(hw_world *world, bool wanted);

/* `watch` is called between sub-steps, with the time since the step began, or the scale factor. If it fails,
 * so does the step, and the world is fit only to be destroyed. NULL ends the watch. */
void hw_world_watch_steps(hw_world *world, hw_status (*watch)(void *context, double moment, hw_error *error),
                          void *context);

/* The energy that a universe's events have added, while it was tracked, since the last such call. */
double hw_world_take_event_energy(hw_world *world);

/* Sets the clock's reading and its count of steps. No particle moves. */
void hw_world_set_time(hw_world *world, double now, uint64_t steps);

/* Drifts every particle to another reading of the clock. Shifting back restores every bit, so it is not for a
 * world with precise positions. */
void hw_world_shift(hw_world *world, double moment);

/* A copy that goes on bit for bit as the world would. To make room, the world frees its solver's caches. */
hw_status hw_world_copy(hw_world *world, hw_world **copy, hw_error *error);

#endif
