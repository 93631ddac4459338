/* Unbinds a halo's nested candidates from the inside out. What a candidate does not bind passes to its
 * parent, so no particle is in two subhalos. */
#ifndef HW_ANALYSIS_SUBHALOS_HIERARCHY_H
#define HW_ANALYSIS_SUBHALOS_HIERARCHY_H

#include "analysis/subhalos/phase_space/assignment.h"
#include "analysis/subhalos/unbinding.h"

typedef struct hw_found_subhalo {
    hw_members bound; /* a run of the halo's members, by rising energy */
    hw_place centre;
    int32_t parent; /* an earlier one of the halo's subhalos; HW_NOBODY for the central */
} hw_found_subhalo;

typedef struct hw_found_subhalos {
    const hw_found_subhalo *subhalos; /* the central, and then the satellites, heaviest first */
    size_t count;
} hw_found_subhalos;

/* All zero is empty. */
typedef struct hw_hierarchy {
    hw_buffer nodes, places, order, found;
} hw_hierarchy;

/* The candidates' runs are of the members, which are reordered: each subhalo's in turn, and then the rest. */
hw_status hw_hierarchy_unbind(hw_hierarchy *hierarchy, hw_workspace *workspace, const hw_binding *binding,
                              hw_members members, const hw_candidate *candidates, size_t count,
                              hw_found_subhalos *found, hw_error *error);
void hw_hierarchy_free(hw_hierarchy *hierarchy);

#endif
