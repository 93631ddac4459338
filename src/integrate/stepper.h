/* The one stepper: a kick-drift-kick leapfrog, with sub-steps of the short-range force (the GADGET-4 manual
 * calls this subcycling). What it does depends
 * on the particles alone, never on their history. */
#ifndef HW_INTEGRATE_STEPPER_H
#define HW_INTEGRATE_STEPPER_H

#include "integrate/substeps.h"

/* With the first two set and the rest zero, it is ready. */
typedef struct hw_stepper {
    const hw_substep_scheme *scheme;
    hw_substeps substeps;
    bool wants_energy; /* at the end of each step, where the forces can give it for little more */

    /* What the store's derived columns hold. */
    uint64_t moves; /* of the store, when they were filled in */
    hw_detail detail;
    bool has_pinned;       /* whether pinned particles' are filled in too */
    hw_kinds stale_omega2; /* the kinds whose velocities have been changed since */
    _Atomic float max_omega2;
} hw_stepper;

/* Among ranks: moves the particles to where the solver needs them for a force evaluation. Only
 * steps rebalance, so between two steps the particles change ranks at most once. */
hw_status hw_stepper_distribute(hw_stepper *stepper, bool rebalance, hw_error *error);

void hw_stepper_free(hw_stepper *stepper);

/* Works out the forces that a step needs, in at least that detail, if they are not up to date. The last two
 * calls below do so themselves. */
hw_status hw_stepper_prepare(hw_stepper *stepper, hw_detail detail, hw_error *error);

/* Call after changing velocities of those kinds and nothing else. It costs far less than an edit, which would
 * have all the forces found again. */
void hw_stepper_velocities_changed(hw_stepper *stepper, hw_kinds kinds);

/* Brings every particle's acceleration up to date, pinned ones' included, and does no more. */
hw_status hw_stepper_accelerate_all(hw_stepper *stepper, hw_error *error);

hw_status hw_stepper_step(hw_stepper *stepper, hw_span span, hw_error *error);

/* The longest step that follows the motion well, where space does not expand. Infinite if nothing moves. */
hw_status hw_stepper_suggest(hw_stepper *stepper, double *dt, hw_error *error);

#endif
