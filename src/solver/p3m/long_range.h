/* The long-range part of the force, by the particle-mesh (PM) method: spline assignment, an FFT convolution
 * with the optimal influence function, and finite differences. ESPResSo's influence_function.hpp states
 * Hockney and Eastwood's function for exact derivatives. Among ranks every call is collective. */
#ifndef HW_SOLVER_P3M_LONG_RANGE_H
#define HW_SOLVER_P3M_LONG_RANGE_H

#include "mesh/reference_force.h"
#include "mesh/spline/spline_mesh.h"

typedef struct hw_long_range_def {
    hw_spline_order order;
    double sides[3];                      /* in the units of the force and its results */
    double difference[HW_STENCIL_RADIUS]; /* the weights of a gradient's differences, in any proportion */
    hw_reference_force force;
} hw_long_range_def;

/* All that follows from a definition. */
typedef struct hw_influence {
    hw_spline_order order;
    hw_differences differences;
    double finest_spacing;
    hw_buffer waves;  /* what depends on one axis alone */
    hw_buffer values; /* for the octant's lines, with the last axis fastest */
} hw_influence;

typedef struct hw_long_range {
    hw_spline_mesh spline;
    hw_influence influence, spare;
    hw_line_range lines;        /* of the spectrum, that this rank filters */
    hw_line_range octant_lines; /* that those mirror */
    hw_buffer energies;         /* one for each of the spectrum's */
} hw_long_range;

/* It has no force until one is defined. Free it whether or not this succeeds. */
hw_status hw_long_range_init(hw_long_range *pm, const hw_space *space, const int size[3], hw_compute compute,
                             hw_error *error);
void hw_long_range_free(hw_long_range *pm);

void hw_long_range_define(hw_long_range *pm, const hw_long_range_def *def);

/* Sets the present force aside, and takes up the one that was last set aside. */
void hw_long_range_swap(hw_long_range *pm);

/* Leaves the sources' potential on the mesh. Unless it is NULL, `energy` gets their potential energy, each
 * one's with itself included. */
hw_status hw_long_range_solve(hw_long_range *pm, const hw_sorted *sources, double *energy, hw_error *error);

/* What is added to a particle's potential, to take out its own term and that of the mean density. */
typedef struct hw_potential_offsets {
    double per_own_mass, per_total_mass;
} hw_potential_offsets;

/* Sets the sources' potentials, in the set that they came from. It leaves the mesh unfit for accelerations.
 */
hw_status hw_long_range_potentials(hw_long_range *pm, const hw_sorted *sources,
                                   const hw_particle_set *results, hw_potential_offsets offsets,
                                   hw_error *error);

/* Sets the targets' accelerations, unless `results` is NULL. The survey's `steepest` is the squared angular
 * frequency of the quickest orbit near them. */
hw_status hw_long_range_accelerate(hw_long_range *pm, const hw_sorted *targets,
                                   const hw_particle_set *results, hw_gradient_survey *survey,
                                   hw_error *error);

#endif
