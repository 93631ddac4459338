/* Joining the members of a tree that lie within a linking length of each other. */
#ifndef HW_ANALYSIS_FOF_LINKING_KERNELS_H
#define HW_ANALYSIS_FOF_LINKING_KERNELS_H

#include "analysis/fof/union_find.h"
#include "particles/tree/tree.h"

typedef struct hw_linking {
    const hw_tree *tree; /* with the linking length as its cut-off */
    const hw_space *space;
    double length2;
    _Atomic uint32_t *parents; /* for each member, an earlier one of its group, or itself */
    bool *connected;           /* for each node, whether its members are known to be one group */
} hw_linking;

typedef struct hw_linking_kernels {
    /* Links a node's members among themselves, and touches no others. */
    void (*link_within)(const hw_linking *linking, uint32_t node);
    /* Once every branch has had that, links a branch's members to all that come after them. Any number of
     * threads may do this at once. */
    void (*link_onward)(const hw_linking *linking, uint32_t branch);
} hw_linking_kernels;

HW_DECLARE_KERNELS(hw_linking_kernels)

#endif
