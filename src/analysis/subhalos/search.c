#include "analysis/subhalos/search.h"

#include "halowell/index.h"

static void free_nothing(void *state) {
    (void)state;
}

static const hw_workspace_state SEARCHER = {sizeof(hw_found_subhalo), free_nothing};

hw_status hw_halo_search(hw_workspace *workspace, const hw_binding *binding, hw_members members,
                         hw_found_subhalos *found, hw_error *error) {
    hw_found_subhalo *central = hw_workspace_get(workspace, &SEARCHER, error);
    if (!central) return HW_NO_MEMORY;
    hw_bound bound;
    HW_TRY(hw_unbind(workspace, binding, members, &bound, error));
    *central = (hw_found_subhalo){{members.places, bound.count}, bound.centre, HW_NOBODY};
    *found = (hw_found_subhalos){central, bound.count > 0};
    return HW_OK;
}
