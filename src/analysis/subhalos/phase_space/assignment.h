/* Shares a halo's particles among its peaks. Starting from the basins, each round fits a spherical model to
 * each peak's members, and gives every particle to the model with the greatest phase-space density among
 * those that it is bound to. The first peak is the host, which takes the rest. This separates the host's
 * particles before unbinding, which alone would keep those that happen to move with a subhalo. */
#ifndef HW_ANALYSIS_SUBHALOS_PHASE_SPACE_ASSIGNMENT_H
#define HW_ANALYSIS_SUBHALOS_PHASE_SPACE_ASSIGNMENT_H

#include "analysis/subhalos/phase_space/peaks.h"

typedef struct hw_candidate {
    size_t first, count; /* of its run of the members; a peak that has lost out has none */
    uint32_t parent;     /* a heavier candidate that it is inside; 0 for the host itself */
} hw_candidate;

/* All zero is empty. */
typedef struct hw_assignment {
    hw_candidate *candidates; /* for each peak */
    uint32_t *members;        /* all the tree's points, candidate by candidate */
    hw_buffer runs, points, ends, bidders, satellites, parts;
} hw_assignment;

/* Changes the peak of each point. A candidate needs `fewest` members. */
hw_status hw_assign_members(hw_assignment *assignment, const hw_kd_tree *tree, const hw_peaks *peaks,
                            size_t fewest, double most_deepening, hw_compute compute, hw_error *error);
void hw_assignment_free(hw_assignment *assignment);

#endif
