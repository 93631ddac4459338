/* The velocities of kinematic particles and their passengers, which are chosen before each step. */
#ifndef HW_GAME_MOTION_STEERING_H
#define HW_GAME_MOTION_STEERING_H

#include "game/motion/controls.h"
#include "particles/store.h"

/* A frame may be cut into several steps. This puts off until its end every arrival that is due within it. */
void hw_steering_begin_frame(hw_controls *controls, double seconds);

/* The calls that change velocities return the kinds whose velocities they changed. */

/* Multiplies the velocity of every kinematic particle. */
hw_kinds hw_steering_rescale(hw_store *store, double factor);

/* Gives the passengers the changes in their carriers' velocities that they have not had yet. */
hw_kinds hw_steering_pass_on(hw_controls *controls, hw_store *store);

/* Aims particles at their targets for a step of that many seconds, with that drift factor, and then passes
 * the carriers' changes of velocity on. To call it twice is the same as to call it once. */
hw_kinds hw_steering_before_step(hw_controls *controls, hw_store *store, double seconds, double drift);

/* Counts the step's seconds off the targets. */
void hw_steering_after_step(hw_controls *controls, double seconds);

#endif
