/* A binary tree over sorted particles, which the solver and friends-of-friends share. Each node halves a
 * Morton cell. Where softenings differ and reach across a node, it is split by softening instead. */
#ifndef HW_PARTICLES_TREE_TREE_H
#define HW_PARTICLES_TREE_TREE_H

#include "particles/tree/sorted.h"

enum {
    HW_LEAF_SIZE = 32,
    HW_WIDE_LEAF_SIZE = 96,
    /* A level for each bit of a position and of a softening, and then halvings of particles on one point. */
    HW_MAX_TREE_DEPTH = 256
};

/* Three axes and a 0, which even the narrowest vectors work on at once. */
typedef float hw_lengths __attribute__((vector_size(16)));
typedef int32_t hw_lanes __attribute__((vector_size(16)));
typedef uint32_t hw_position __attribute__((vector_size(16)));

/* A box round lattice points, with its half widths in the tree's unit of length. */
typedef struct hw_bounds {
    hw_position centre;
    hw_lengths half;
} hw_bounds;

typedef struct hw_tree_node {
    hw_bounds bounds;
    uint32_t first, count;
    uint32_t children : 31; /* the first of two; 0 in a leaf */
    uint32_t in_crowd : 1;  /* for the builder; see hw_wide_leaves */
    /* For the builder: at least the greatest softening, or 0 if the softenings are known to be even. */
    float uneven_softening;
} hw_tree_node;

/* All zero is empty. */
typedef struct hw_tree {
    hw_sorted sorted;
    hw_lengths step; /* of the lattice, in the tree's unit of length */
    hw_buffer nodes; /* the roots come first */
    size_t node_count;
    /* uint32: the largest nodes that are small enough to be one thread's task, in order. */
    hw_buffer branches;
    size_t branch_count;
} hw_tree;

/* A node whose half diagonal is over one of these is a leaf with up to HW_WIDE_LEAF_SIZE particles. The
 * second is for the parts of a crowd, which is a node with many particles within the unit of length. 0: no
 * node is. */
typedef struct hw_wide_leaves {
    float alone, in_crowd;
} hw_wide_leaves;

static inline bool hw_is_wide_leaf(const hw_tree_node *node) {
    return node->children == 0 && node->count > HW_LEAF_SIZE;
}

typedef struct hw_tree_def {
    double unit; /* of length, which the sorted softenings are in too */
    /* The widest range of softenings, over the least, that counts as even. 0: never split by
     * softening. */
    float softening_width;
    /* Gives each of the sorted particles' own tiles a root, even if it is empty, rather than one to them all.
     * A tile's tree then depends on its own particles alone. */
    bool forest;
    uint64_t total; /* of the particles on all the ranks, which sets the size of a forest's branches */
    hw_wide_leaves wide;
} hw_tree_def;

/* Room for the nodes of all but contrived trees over that many particles. */
static inline size_t hw_tree_usual_nodes(size_t count) {
    return count / 6 + 2 * HW_MAX_TREE_DEPTH;
}

/* Over the sorted particles as they stand, which it may reorder by softening. */
hw_status hw_tree_build(hw_tree *tree, hw_tree_def def, hw_compute compute, hw_error *error);
void hw_tree_free(hw_tree *tree);

typedef struct hw_softening_spread {
    float min, max;
    /* Whether their mean and variance describe them: they are equal, or spread smoothly over a narrow range.
     */
    bool even;
} hw_softening_spread;

hw_softening_spread hw_softening_spread_of(const float *softenings, size_t count, float width);

static inline hw_bounds hw_bounds_between(hw_point low, hw_point high, hw_lengths step) {
    hw_bounds bounds = {{0}, {0}};
    for (int axis = 0; axis < 3; axis++) {
        bounds.centre[axis] = low.at[axis] + (high.at[axis] - low.at[axis]) / 2;
        bounds.half[axis] = (float)(high.at[axis] - bounds.centre[axis]) * step[axis];
    }
    return bounds;
}

/* Of the axes that are positive. */
static inline float hw_length2_beyond(hw_lengths lengths) {
    lengths = (hw_lengths)((hw_lanes)lengths & (lengths > 0));
    lengths *= lengths;
    return lengths[0] + lengths[1] + lengths[2];
}

/* Between the nearest images of two boxes, each made `wider` times as wide. */
static inline float hw_bounds_gap2(hw_bounds a, hw_bounds b, hw_lengths step, float wider) {
    hw_lengths apart = __builtin_convertvector((hw_lanes)(a.centre - b.centre), hw_lengths) * step;
    return hw_length2_beyond((hw_lengths)((hw_lanes)apart & INT32_MAX) - wider * (a.half + b.half));
}

static inline float hw_bounds_size2(hw_bounds bounds) {
    return bounds.half[0] * bounds.half[0] + bounds.half[1] * bounds.half[1] +
           bounds.half[2] * bounds.half[2];
}

#endif
