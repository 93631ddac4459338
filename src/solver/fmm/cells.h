/* What the fast multipole method keeps for each node of the tree. Lengths are in the tree's unit, which is
 * the cut-off if there is one, and a softening is the radius of its spline. */
#ifndef HW_SOLVER_FMM_CELLS_H
#define HW_SOLVER_FMM_CELLS_H

#include "particles/tree/tree.h"

/* Cartesian Taylor expansions of the potential, to this total order in the source's and the target's offsets.
 */
enum {
    HW_ORDER = 5,
    HW_LOCAL_TERMS = (HW_ORDER + 1) * (HW_ORDER + 2) * (HW_ORDER + 3) / 6,
    /* Up to one order lower, which is all that a force needs, and without the dipole, which is 0. */
    HW_MULTIPOLE_TERMS = HW_ORDER * (HW_ORDER + 1) * (HW_ORDER + 2) / 6 - 3
};

/* The degree of the polynomial in 1 - r^2 that is taken off a pair's force over r, because a mesh carries it.
 */
enum { HW_SPLIT_DEGREE = 4 };

/* All that the walk reads of a source, in one cache line of four quads. */
typedef struct hw_cell {
    uint32_t centre[3]; /* of its box, on the lattice */
    uint32_t link;      /* its first particle if `count` is set, else its first child */
    float half[3];
    float max_softening;
    float offset[3]; /* from `centre` to the centre of mass, which the expansions are about */
    float radius;    /* from there to its furthest particle */
    float mass;
    float size; /* the fourth root of its mean r^4, times its stretch; infinite if it has no multipole */
    float min_softening; /* the same as the greatest if its pseudo-particles can stand for them all */
    uint32_t count;      /* of its particles, if the walk is to list them rather than open it; else 0 */
} hw_cell;

typedef struct hw_multipole {
    /* The mass, and then the sums of m (-x / radius)^n / n!, for each multi-index n. */
    float terms[HW_MULTIPOLE_TERMS];
    /* For pseudo-particles: the Cholesky factor of the covariance of x, y, z and the softening, row by row.
     */
    float factor[10];
    float mean_softening;
    float min_softening;
    float stretch; /* at least 1: how much larger its shape makes it count in the opening criterion */
} hw_multipole;

/* The negative potential at a cell's centre, and then its derivatives times the radius to one power less. */
typedef struct hw_local {
    float terms[HW_LOCAL_TERMS];
} hw_local;

typedef struct hw_ghost_root {
    uint32_t tile, cell;
} hw_ghost_root;

/* A tree with those for each node. All zero is empty. */
typedef struct hw_cell_tree {
    hw_tree tree;
    hw_buffer cells; /* the tree's own, and then the ghosts that other ranks have sent */
    /* With a cut-off, few cells are small enough to have a multipole. So those are packed, and each such cell
     * has the place of its own, as a uint32. */
    hw_buffer multipoles, multipole_places;
    size_t multipole_count; /* of the tree's own */
    hw_buffer ghost_roots;  /* hw_ghost_root, by rising tile */
    size_t ghost_root_count;
} hw_cell_tree;

static inline hw_multipole *hw_multipole_of(const hw_cell_tree *tree, size_t cell) {
    return (hw_multipole *)tree->multipoles.data + ((const uint32_t *)tree->multipole_places.data)[cell];
}

#endif
