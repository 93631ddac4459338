/* The kernels that make and read the quadtrees of crowds.h. */
#ifndef HW_SOLVER_CLASSIC_CROWD_KERNELS_H
#define HW_SOLVER_CLASSIC_CROWD_KERNELS_H

#include "solver/classic/direct_kernels.h"

enum { HW_CROWD_ORDER = 4 }; /* Chebyshev nodes on each axis of a cell */

/* ax, ay and omega2, and a float of padding. */
typedef float hw_pull __attribute__((vector_size(16)));

/* The pull of a cell's distant wells. terms[j][i] multiplies y^j x^i, and both run from -1 to 1 across it. */
typedef struct hw_local_expansion {
    hw_pull terms[HW_CROWD_ORDER][HW_CROWD_ORDER];
} hw_local_expansion;

/* Cell 0 is empty, and stands for every place that has no tree. */
typedef struct hw_crowd_cell {
    uint32_t first, count; /* its near wells, among the items */
    uint32_t children;     /* the first of four, with x changing faster; 0 in a leaf */
    uint32_t parent;
    uint32_t place[2]; /* among all the cells of its depth that the world has room for */
} hw_crowd_cell;

typedef struct hw_crowd_trees {
    const uint32_t *roots; /* for each cell of the Verlet lists */
    hw_crowd_cell *cells;
    hw_local_expansion *expansions; /* for each cell */
    uint32_t *items;                /* places among the sources */
    const hw_source *sources;       /* with the mass of coincident wells given to the first of them */
} hw_crowd_trees;

typedef struct hw_crowd_kernels {
    /* Fills in a cell from the wells that are near its parent. Those within `near` of it stay in its list,
     * which needs room for all of them and a vector more. The others join its parent's expansion. */
    void (*fill_cell)(hw_crowd_trees trees, hw_direct_sum sum, uint32_t cell, hw_rectangle bounds, float near,
                      const uint32_t *wells, size_t count);

    /* As in hw_direct_kernels, but only for the groups that have a target in a tree, which it returns. */
    hw_target_groups (*add)(hw_crowd_trees trees, hw_direct_sum sum, hw_targets targets);
} hw_crowd_kernels;

HW_DECLARE_KERNELS(hw_crowd_kernels)

#endif
