/* For kernels: a node's entries as vectors. Include it before any other header of vectors. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_TREE_NODE_VECTORS_H
#define HW_ANALYSIS_GALAXY_INDEX_TREE_NODE_VECTORS_H

/* A node fills no more lanes than this. */
#if HW_LANES > 8
#undef HW_LANES
#define HW_LANES 8
#endif

#include "analysis/galaxy_index/tree/candidate_tree.h"
#include "base/simd/runs.h"

/* What is searched from. Its half-widths are in steps of the lattice, rounded up. */
typedef struct hw_query_box {
    hw_point centre;
    float half[3];
} hw_query_box;

/* In steps of the lattice, for the vector of entries that starts at `first`. */
HW_INLINE vfloat v_entry_offset(const hw_candidate_node *node, size_t first, const hw_query_box *box,
                                int axis) {
    return v_float((vint)(v_load_bits(node->centre[axis] + first) - box->centre.at[axis]));
}

/* The least squared distances from the box to those entries. */
HW_INLINE vfloat v_entry_gap2(const hw_candidate_node *node, size_t first, bool is_leaf,
                              const hw_query_box *box, const float step[3], int dimensions) {
    vfloat gap2 = {0};
    for (int axis = 0; axis < dimensions; axis++) {
        vfloat gap = v_abs(v_entry_offset(node, first, box, axis)) - box->half[axis];
        if (!is_leaf) gap -= v_load(node->half[axis] + first);
        gap = v_max(gap, v_all(0)) * step[axis];
        gap2 = axis == 0 ? gap * gap : v_fma(gap, gap, gap2);
    }
    return gap2;
}

/* Appends the chosen entries' numbers to a list, and returns how many they are. */
HW_INLINE size_t v_list_entries(uint32_t *to, uint32_t node, size_t first, vchoice choice) {
    v_store_chosen(to, (vuint)v_lanes() + (node * HW_NODE_ENTRIES + (uint32_t)first), choice);
    return v_chosen_count(choice);
}

#endif
