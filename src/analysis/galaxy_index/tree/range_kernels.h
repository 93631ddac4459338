/* The candidates round a point. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_TREE_RANGE_KERNELS_H
#define HW_ANALYSIS_GALAXY_INDEX_TREE_RANGE_KERNELS_H

#include "analysis/galaxy_index/tree/candidate_tree.h"

typedef void hw_range_visitor(void *context, const uint32_t *places, size_t count);

typedef struct hw_range_kernels {
    /* Visits every candidate within the radius, a batch at a time, and any that floats cannot tell from
     * those.
     */
    void (*visit)(const hw_candidate_tree *tree, hw_point centre, double radius, hw_range_visitor *visit,
                  void *context);
} hw_range_kernels;

HW_DECLARE_KERNELS(hw_range_kernels)

#endif
