/* Sub-steps of the short-range force, for the active particles: those whose orbits are too quick for the step
 * of the long-range force. Each law has the scheme that suits its short range. */
#ifndef HW_INTEGRATE_SUBSTEPS_H
#define HW_INTEGRATE_SUBSTEPS_H

#include "integrate/time_step_criterion.h"
#include "particles/store.h"
#include "solver/solver.h"

/* What a scheme works on. */
typedef struct hw_substeps {
    hw_store *store;
    hw_solver *solver;
    double accuracy;    /* under the exact law */
    bool collisionless; /* as in hw_force_request */
    /* The most that a step is cut into. 0 asks for HW_MAX_EXACT_SUBSTEPS for a few particles in a close
     * encounter, but for a crowd only as many as cost HW_MOST_EVALUATIONS evaluations of all the forces. So a
     * step that is far too long still ends. */
    int max_substeps;
    hw_step_criterion criterion; /* for the present long-range step */
    hw_kicks kicks;              /* likewise */
    hw_buffer active;            /* hw_place */
    /* May be NULL. It is told how far a span has come, and its failure leaves the step half done. */
    hw_status (*watch)(void *context, double moment, hw_error *error);
    void *watch_context;
} hw_substeps;

static inline hw_status hw_substeps_tell(const hw_substeps *self, double moment, hw_error *error) {
    return self->watch ? self->watch(self->watch_context, moment, error) : HW_OK;
}

enum { HW_MOST_EVALUATIONS = 256 };

/* What the solver's accelerations are multiplied by. */
static inline double hw_substeps_acceleration_unit(const hw_substeps *self) {
    return hw_space_gravity(&self->store->space) * hw_solver_acceleration_unit(self->solver);
}

typedef struct hw_substep_scheme {
    /* For the particles as they are, once their forces are known. */
    hw_step_criterion (*criterion)(const hw_substeps *self);

    /* Makes room, so that `run` allocates nothing. */
    hw_status (*reserve)(hw_substeps *self, int ticks, hw_error *error);

    /* Called after the opening kick, in place of the drift. It takes the particles whose omega2 is above the
     * limit to the end of the span, ready for the closing kick, and leaves their omega2 above it. The span is
     * cut into at most `ticks` parts, which is a power of two. */
    hw_status (*run)(hw_substeps *self, hw_span span, int ticks, float omega2_limit, hw_error *error);

    /* May be NULL. After the closing kick, raises a chunk's omega2 for its speeds, and returns the greatest.
     */
    float (*finish_omega2)(const hw_substeps *self, hw_chunk chunk);

    hw_kinds always_active; /* the kinds that `run` moves whatever their omega2 */
} hw_substep_scheme;

/* For the classic law's solver, and for any solver that can give the short range among a subset. */
extern const hw_substep_scheme HW_BLOCK_STEPS, HW_HIERARCHICAL_STEPS;

#endif
