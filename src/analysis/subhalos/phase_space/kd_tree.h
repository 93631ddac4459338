/* A balanced k-d tree over a sample in six dimensions. A velocity counts as the distance that it covers in a
 * time that is of the order of the halo's crossing time. */
#ifndef HW_ANALYSIS_SUBHALOS_PHASE_SPACE_KD_TREE_H
#define HW_ANALYSIS_SUBHALOS_PHASE_SPACE_KD_TREE_H

#include "analysis/subhalos/sample.h"

/* Every leaf but the last is full. */
enum { HW_KD_LEAF = HW_MOST_LANES };

typedef struct hw_kd_box {
    float low[HW_PHASE_AXES], high[HW_PHASE_AXES];
} hw_kd_box;

/* All zero is empty. */
typedef struct hw_kd_tree {
    hw_sample points; /* in the tree's order, with the velocities multiplied by `time` */
    float time;
    hw_buffer origins; /* uint32: each point's index in the sample */
    hw_buffer boxes;   /* hw_kd_box: for each node, depth first */
} hw_kd_tree;

typedef struct hw_kd_node {
    size_t number;
    size_t first, end; /* of its leaves */
} hw_kd_node;

hw_status hw_kd_tree_build(hw_kd_tree *tree, const hw_sample *sample, float time, hw_compute compute,
                           hw_error *error);
void hw_kd_tree_free(hw_kd_tree *tree);

static inline hw_kd_node hw_kd_root(const hw_kd_tree *tree) {
    return (hw_kd_node){0, 0, (tree->points.count + HW_KD_LEAF - 1) / HW_KD_LEAF};
}

static inline bool hw_kd_is_leaf(hw_kd_node node) {
    return node.end - node.first == 1;
}

static inline hw_kd_node hw_kd_child(hw_kd_node node, bool second) {
    size_t middle = (node.first + node.end) / 2;
    return second ? (hw_kd_node){node.number + 2 * (middle - node.first), middle, node.end}
                  : (hw_kd_node){node.number + 1, node.first, middle};
}

/* One of the 2^depth nodes at that depth, which must be above every leaf's or equal to it. */
static inline hw_kd_node hw_kd_node_at(const hw_kd_tree *tree, int depth, size_t across) {
    hw_kd_node node = hw_kd_root(tree);
    while (depth-- > 0) node = hw_kd_child(node, across >> depth & 1);
    return node;
}

/* The depth whose nodes are each one thread's task. */
static inline int hw_kd_task_depth(const hw_kd_tree *tree) {
    enum { LEAVES_PER_TASK = 32, DEEPEST = 10 };
    int depth = 0;
    while (depth < DEEPEST && hw_kd_root(tree).end >> depth > LEAVES_PER_TASK) depth++;
    return depth;
}

static inline const hw_kd_box *hw_kd_box_of(const hw_kd_tree *tree, hw_kd_node node) {
    return (const hw_kd_box *)tree->boxes.data + node.number;
}

/* Where a node's points end. They start at its first leaf times HW_KD_LEAF. */
static inline size_t hw_kd_points_end(const hw_kd_tree *tree, hw_kd_node node) {
    return node.end * HW_KD_LEAF < tree->points.count ? node.end * HW_KD_LEAF : tree->points.count;
}

#endif
