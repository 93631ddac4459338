/* The force split of P3M: how the force is shared between pairs and the mesh, and everything else that
 * follows from the accuracy. With the cut-off as the unit of length, a pair's part is r (1 / r^3 - P) out to
 * r = 1, where P is a polynomial in 1 - r^2 that starts from 1. */
#ifndef HW_SOLVER_P3M_FORCE_SPLIT_H
#define HW_SOLVER_P3M_FORCE_SPLIT_H

#include "solver/fmm/fmm.h"
#include "solver/p3m/long_range.h"

typedef struct hw_split {
    double cutoff; /* in the world's units */
    int mesh[3];
    double polynomial[HW_SPLIT_DEGREE + 1];
    double difference[HW_STENCIL_RADIUS];
} hw_split;

/* For `count` particles on `rank_count` ranks, none softer than `softening`. */
hw_status hw_split_choose(hw_split *split, const hw_space *space, uint64_t count, int rank_count,
                          double softening, double accuracy, hw_error *error);

/* Makes the mesh that carries what the pairs leave. Free it whether or not this succeeds. */
hw_status hw_split_make_mesh(const hw_split *split, hw_long_range *pm, const hw_space *space,
                             hw_compute compute, hw_error *error);

hw_potential_offsets hw_split_offsets(const hw_split *split, const hw_space *space);

#endif
