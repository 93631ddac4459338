/* Ewald summation in doubles: the exact law the slow way, to measure the quick way against. In the open it is
 * direct summation. SWIFT checks its forces likewise; see "Exact forces for accuracy checks" in its theory
 * notes. */
#ifndef HW_SOLVER_EWALD_H
#define HW_SOLVER_EWALD_H

#include "solver/softening.h"

/* A particle to find the acceleration of. It may be another rank's. */
typedef struct hw_ewald_target {
    double precise[3];
    double softening; /* never automatic */
    hw_point point;
} hw_ewald_target;

hw_ewald_target hw_ewald_target_at(const hw_particle_set *particles, hw_default_softening default_softening,
                                   hw_place place);

/* Sets three values for each target, with G = 1. The work for each grows as the count of all particles. It is
 * collective, and every rank gives the same targets. */
hw_status hw_ewald_accelerations(const hw_space *space, hw_workers *workers, const hw_particle_set *particles,
                                 hw_default_softening default_softening, const hw_ewald_target *targets,
                                 size_t count, double (*accelerations)[3], hw_error *error);

#endif
