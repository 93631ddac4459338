/* The force split of P3M: how the force is shared between pairs and the mesh, and everything else that
 * follows from the accuracy. With the cut-off as the unit of length, a pair's part is r (1 / r^3 - P) out to
 * r = 1, where P is a polynomial in 1 - r^2 that starts from 1. */
#ifndef HW_SOLVER_P3M_FORCE_SPLIT_H
#define HW_SOLVER_P3M_FORCE_SPLIT_H

#include "solver/fmm/fmm.h"
#include "solver/p3m/long_range.h"

typedef struct hw_mesh_needs {
    uint64_t count; /* of the particles, on all the ranks */
    int rank_count;
    double softening; /* the greatest */
    double accuracy;
    bool long_steps; /* the mesh's force sets the steps, so a short cut-off would save nothing */
} hw_mesh_needs;

/* What follows from those and the box, wherever the particles are. */
typedef struct hw_mesh_plan {
    hw_mesh_needs needs;
    int dimensions;
    int mesh[3];
    double spacing;                       /* of the nodes, on the axis where they are furthest apart */
    double least_spacings, most_spacings; /* in the cut-off */
} hw_mesh_plan;

typedef struct hw_split {
    double cutoff; /* in the world's units */
    hw_spline_order order;
    double error; /* the root of Hockney and Eastwood's Q, with the nodes' spacing as the unit */
    double polynomial[HW_SPLIT_DEGREE + 1];
    double difference[HW_STENCIL_RADIUS];
} hw_split;

hw_status hw_mesh_plan_make(hw_mesh_plan *plan, const hw_space *space, hw_mesh_needs needs, hw_error *error);

/* The cheapest split whose estimated error is within the accuracy, for particles of which this survey was
 * made. With a survey of zeros it is the one to try first, which is enough for a cosmic web. */
hw_split hw_split_choose(const hw_mesh_plan *plan, hw_gradient_survey survey);

/* Makes the mesh carry what the pairs leave. */
void hw_split_define_mesh(const hw_split *split, hw_long_range *pm, const hw_space *space);

hw_potential_offsets hw_split_offsets(const hw_split *split, const hw_space *space);

#endif
