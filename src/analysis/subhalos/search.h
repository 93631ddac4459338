/* Splits one halo into self-bound subhalos. */
#ifndef HW_ANALYSIS_SUBHALOS_SEARCH_H
#define HW_ANALYSIS_SUBHALOS_SEARCH_H

#include "analysis/subhalos/hierarchy.h"

/* Reorders the members: each subhalo's in turn, and then those that are bound to none. The list lasts until
 * the workspace's next search. */
hw_status hw_halo_search(hw_workspace *workspace, const hw_binding *binding, hw_members members,
                         hw_found_subhalos *found, hw_error *error);

#endif
