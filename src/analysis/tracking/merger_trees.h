/* Sorts a history's nodes into merger trees, and links them as GADGET-4 does (Springel et al. 2021). */
#ifndef HW_ANALYSIS_TRACKING_MERGER_TREES_H
#define HW_ANALYSIS_TRACKING_MERGER_TREES_H

#include "analysis/tracking/history.h"

/* All zero is empty. */
typedef struct hw_forest {
    hw_merger_trees trees;
    hw_buffer runs, nodes;
} hw_forest;

/* Among ranks only the root gets any trees. */
hw_status hw_forest_build(hw_forest *forest, const hw_history *history, hw_error *error);
void hw_forest_free(hw_forest *forest);

#endif
