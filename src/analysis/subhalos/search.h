/* Splits one halo into self-bound subhalos. */
#ifndef HW_ANALYSIS_SUBHALOS_SEARCH_H
#define HW_ANALYSIS_SUBHALOS_SEARCH_H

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

/* Reorders the members: each subhalo's in turn, and then those that are bound to none. The list lasts until
 * the workspace's next search. */
hw_status hw_halo_search(hw_workspace *workspace, const hw_binding *binding, hw_members members,
                         hw_found_subhalos *found, hw_error *error);

#endif
