/* The significant peaks of the phase-space density, and the basin of each. The density comes from each
 * point's nearest neighbours. Points join basins in order of falling density, and where two basins meet, one
 * that stands too little above the saddle is merged into the other. This is clustering by topological
 * persistence.
 */
#ifndef HW_ANALYSIS_SUBHALOS_PHASE_SPACE_PEAKS_H
#define HW_ANALYSIS_SUBHALOS_PHASE_SPACE_PEAKS_H

#include "analysis/subhalos/phase_space/kd_tree.h"

typedef struct hw_peak {
    float centre[HW_PHASE_AXES]; /* the mean of its densest points */
    uint32_t densest;
} hw_peak;

/* All zero is empty. */
typedef struct hw_peaks {
    hw_peak *of; /* the largest basin first; it also takes any points that are in no other */
    size_t count;
    uint32_t *peak_of; /* for each of the tree's points */
    hw_buffer peaks, labels, neighbours, spreads, basins, members, ends, contacts;
} hw_peaks;

/* What a peak needs above its saddle. The contrast is the cube root of the ratio of their densities. */
typedef struct hw_significance {
    size_t points;
    float contrast;
} hw_significance;

/* There is always at least one. */
hw_status hw_peaks_find(hw_peaks *peaks, const hw_kd_tree *tree, hw_significance least, hw_compute compute,
                        hw_error *error);
void hw_peaks_free(hw_peaks *peaks);

#endif
