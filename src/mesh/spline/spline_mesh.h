/* Mass assignment and gradient interpolation by B-splines, between sorted particles and a real mesh.
 * Among ranks every call is collective, and all of a tile's particles must be on one rank. */
#ifndef HW_MESH_SPLINE_SPLINE_MESH_H
#define HW_MESH_SPLINE_SPLINE_MESH_H

#include "mesh/spline/spline_kernels.h"

typedef struct hw_spline_mesh {
    hw_real_mesh mesh;
    hw_spline_order order; /* quintic unless it is changed */
    int tile_level;        /* that the particles must be sorted with */
    hw_isa isa;
    hw_buffer work;
    size_t work_per_worker;
    hw_buffer visits; /* to the tiles of one pass */
    hw_remote_nodes remote;
} hw_spline_mesh;

/* `size` is as in hw_real_mesh. Free it whether or not this succeeds. */
hw_status hw_spline_mesh_init(hw_spline_mesh *self, const hw_space *space, const int size[3],
                              hw_compute compute, hw_error *error);
void hw_spline_mesh_free(hw_spline_mesh *self);

/* Fills the mesh with the sources' mass. */
hw_status hw_spline_mesh_deposit(hw_spline_mesh *self, const hw_sorted *sources, hw_error *error);

/* Sets the targets' accelerations, in the set that they came from, to the mesh's gradient, unless that is
 * NULL. The survey is of the targets on all the ranks, and has means in place of sums. */
hw_status hw_spline_mesh_gradient(hw_spline_mesh *self, const hw_differences *differences,
                                  const hw_sorted *targets, const hw_particle_set *results,
                                  hw_gradient_survey *survey, hw_error *error);

/* Sets the targets' potentials, likewise, to the mesh's values. */
hw_status hw_spline_mesh_values(hw_spline_mesh *self, const hw_sorted *targets,
                                const hw_particle_set *results, hw_error *error);

/* The splines' squared window function, summed over a mode and its aliases. The mode's phase changes by twice
 * `half_phase`, which is not 0, from node to node. */
double hw_spline_aliased_window(hw_spline_order order, double half_phase);

#endif
