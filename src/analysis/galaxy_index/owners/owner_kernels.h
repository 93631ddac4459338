/* The search for the owners of a batch of points. It is quickest where they lie close together. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_OWNERS_OWNER_KERNELS_H
#define HW_ANALYSIS_GALAXY_INDEX_OWNERS_OWNER_KERNELS_H

#include "analysis/galaxy_index/candidates.h"

enum { HW_LARGEST_BATCH = 4096 };

/* The caller fills in the start of each array. The search reorders that, and works in the rest. */
typedef struct hw_point_batch {
    /* For each point, its three coordinates and then where its owner goes. */
    uint32_t fields[4][2 * HW_LARGEST_BATCH + 5 * HW_MOST_LANES];
    uint64_t search[4200]; /* the search's lists, which would not fit on a small stack */
} hw_point_batch;

enum { HW_DESTINATION = 3 };

/* What one search passes on to the next, which is likely to be like it. It changes the time that a search
 * takes, and never its answer. All zero is a start. */
typedef struct hw_search_hints {
    double least_cost, spread;
    size_t group_size;
} hw_search_hints;

typedef struct hw_owner_kernels {
    /* Sets each point's destination among the owners to a row, or to HW_NOBODY. */
    void (*search)(const hw_candidates *candidates, const hw_space *space, hw_point_batch *batch,
                   size_t count, hw_search_hints *hints, int32_t *owners);
} hw_owner_kernels;

HW_DECLARE_KERNELS(hw_owner_kernels)

#endif
