/* The operators of the fast multipole method, on Cartesian Taylor expansions as in Dehnen's falcON: particles
 * to multipole (P2M), multipole to local (M2L), local to local (L2L) and local to particles (L2P). They hold
 * for any radial force, so they serve with and without a cut-off. */
#ifndef HW_SOLVER_FMM_EXPANSION_KERNELS_H
#define HW_SOLVER_FMM_EXPANSION_KERNELS_H

#include "solver/fmm/cells.h"

/* Sources that wait for their M2L, with where each lies from the target. Arrays have room for whole vectors.
 */
enum { HW_FAR_LENGTH = 256 };
typedef struct hw_far_list {
    _Alignas(64) uint32_t cells[HW_FAR_LENGTH + 2 * HW_MOST_LANES];
    uint32_t apart[3][HW_FAR_LENGTH + 2 * HW_MOST_LANES],
        radius[HW_FAR_LENGTH + 2 * HW_MOST_LANES]; /* floats' bits */
    size_t count;
} hw_far_list;

/* Row k is (d / r dr)^k of the potential that a mesh carries, as a polynomial in 1 - r^2. */
typedef struct hw_mesh_derivatives {
    float of[HW_ORDER + 1][HW_SPLIT_DEGREE + 2];
} hw_mesh_derivatives;

/* How a tree's cells are made. */
typedef struct hw_cell_def {
    float softening_width; /* as in hw_tree_def */
    float softening;       /* of every particle; negative if they differ */
} hw_cell_def;

typedef struct hw_expansion_kernels {
    /* Fills one node's cell from its particles, and the multipole unless it is NULL. No node depends on
     * another. */
    void (*p2m)(const hw_cell_tree *tree, const hw_cell_def *def, size_t node, hw_multipole *multipole);

    /* Adds the list to the expansion of a cell of that radius, and empties it. `mesh` is NULL without a
     * cut-off. */
    void (*m2l)(hw_far_list *list, const hw_cell_tree *sources, const hw_mesh_derivatives *mesh, float radius,
                hw_local *local);

    /* Moves an expansion by `shift`, from a cell of one radius to one of another. */
    void (*l2l)(hw_local *local, const float shift[3], float from_radius, float to_radius);

    /* Adds to the accelerations, and unless it is NULL to the negative potentials, of particles at these
     * offsets from `centre`. */
    void (*l2p)(const hw_local *local, float radius, const float centre[3], float *const offsets[3],
                size_t count, float *const accelerations[3], float *phi);
} hw_expansion_kernels;

HW_DECLARE_KERNELS(hw_expansion_kernels)

/* A cell's radius is at least this, so that it can be divided by. */
#define HW_LEAST_RADIUS 1e-15F

#endif
