/* The one interface to gravity. A solver takes arrays of sources and of targets, and fills the targets'
 * arrays of accelerations. It knows nothing of the store, the stepper or files, and G is 1 throughout.
 *
 * Every solver splits the force into a long range, which changes slowly, and a short range, which the stepper
 * follows in sub-steps. */
#ifndef HW_SOLVER_SOLVER_H
#define HW_SOLVER_SOLVER_H

#include "base/scratch.h"
#include "particles/domains/domains.h"
#include "solver/softening.h"

/* The cubic spline softening is Newtonian beyond this many Plummer-equivalent lengths. */
#define HW_SPLINE_RADIUS 2.8

/* What is found beside the accelerations. It never changes their bits. */
typedef enum hw_detail { HW_FORCES_ONLY, HW_WITH_OMEGA2, HW_WITH_ENERGY } hw_detail;

typedef struct hw_force_request {
    /* Where these have a subset, the request is for the short range among that subset alone. */
    const hw_particle_set *sources;
    const hw_particle_set *targets; /* NULL: the sources themselves */
    hw_detail detail;
    bool collisionless; /* the particles sample smooth matter; see hw_solver_is_smooth */
    bool for_step;      /* it needs no results for pinned targets, and may be interpolated among crowds */
    /* If it is set, this is called on each chunk of targets once its results are in, while they are in cache.
     */
    hw_slots_task *then;
    void *context;
} hw_force_request;

/* What a solver has found. It changes only in the calls below. */
typedef struct hw_solver_info {
    /* These follow from the sources' count, masses and softenings. In the open, the unit of length follows
     * their extent too, as of the last request that was not for a subset. */
    int mesh[3];
    double cutoff;                 /* of the short range */
    double mass_unit, length_unit; /* that results are in, so that they fit in floats */
    double heaviest, typical_mass, min_softening;
    hw_kinds short_range_kinds; /* of target, that feel a short range and so get an omega2 */

    /* These are as of the last request for all the sources themselves. */
    double long_range_omega2; /* of the quickest orbit in the long-range force */
    float max_omega2;         /* of the targets that can move; 0 if the solver leaves that to the caller */
    double potential_energy;
    bool steps_interpolate; /* so a step must not use the results of a request that was not for one */
} hw_solver_info;

typedef struct hw_solver hw_solver;

typedef struct hw_solver_calls {
    /* Chooses the mesh and makes room for these sources, unless they have not been edited since the last
     * call. */
    hw_status (*configure)(hw_solver *solver, const hw_particle_set *sources, hw_error *error);

    /* It configures first. Once it has succeeded it allocates nothing more until the sources are edited. */
    hw_status (*accelerate)(hw_solver *solver, const hw_force_request *request, hw_error *error);

    /* These two may be NULL. They let a caller that is moving the sources hand each chunk over while it is in
     * cache. Every chunk must then be deposited, on a worker below *team, before the next request. */
    hw_status (*begin_deposit)(hw_solver *solver, const hw_particle_set *sources, int *team, hw_error *error);
    void (*deposit)(hw_solver *solver, const hw_particle_set *sources, hw_slots slots, int worker);

    /* NULL for a solver that cannot be shared among ranks. It configures, and gives the domains that the next
     * request for all the sources must find them in. With `rebalance` it first evens out the work that it has
     * counted. */
    hw_status (*domains)(hw_solver *solver, const hw_particle_set *sources, bool rebalance,
                         const hw_domains **domains, hw_error *error);

    /* It may be NULL. Gives back the memory of what the solver keeps from its last request, if that is large.
     */
    void (*discard)(hw_solver *solver);

    void (*destroy)(hw_solver *solver);
} hw_solver_calls;

/* The first member of each solver's own struct. */
struct hw_solver {
    const hw_solver_calls *calls;
    const hw_space *space;
    hw_compute compute;
    hw_solver_info info;
    hw_default_softening softening; /* whose length `configure` updates */
    bool collisionless;             /* the world is a cosmological run; a change counts as an edit */
};

static inline void hw_solver_destroy(hw_solver *solver) {
    if (solver) solver->calls->destroy(solver);
}

/* What a value in the arrays of accelerations is multiplied by. */
static inline double hw_solver_acceleration_unit(const hw_solver *solver) {
    return solver->info.mass_unit / solver->info.length_unit / solver->info.length_unit;
}

/* Whether omega2 is the acceleration over the softening, as in GADGET's time-step criterion, rather than that
 * of the orbit round each neighbour. Steps that followed each neighbour would shorten and lengthen too late,
 * which cools a halo or a cluster unless there are several times as many. Outside a cosmology it holds for a
 * crowd whose softening is not far below the default, so that no encounter needs following. */
static inline bool hw_solver_is_smooth(const hw_solver *solver, bool collisionless) {
    const double least_per_default = 0.05;
    double softening = solver->info.min_softening, usual = solver->softening.length;
    return softening > 0 && (collisionless || (solver->space->physical && usual > 0 &&
                                               softening >= least_per_default * usual));
}

#endif
