/* The galaxy index of docs/rules.md. Each body goes to the site or well that attracts it most, which is a
 * weighted Voronoi tessellation cut off at the reach. The bodies of one site or well are its basin; the
 * catalogue's halo_mass and halo_radius are the basin's. Hosts, the knee and types follow from the basins. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_INDEX_H
#define HW_ANALYSIS_GALAXY_INDEX_INDEX_H

#include "analysis/galaxy_index/candidates.h"

/* All zero is an index that has not been refreshed. */
typedef struct hw_index {
    hw_catalogue catalogue;
    hw_candidates candidates;
    hw_buffer work; /* for measuring basins, while their members have the scratch */
} hw_index;

/* Collective: every rank gets the whole catalogue, and the owners of its own bodies. A failure leaves the
 * index as if it had never been refreshed, unless `def` was at fault. */
hw_status hw_index_build(hw_index *index, hw_store *store, hw_index_def def, hw_error *error);
void hw_index_free(hw_index *index);

/* No rule looks further than from a host to the bodies of its satellites. */
static inline double hw_index_range(hw_index_def def) {
    return 2 * def.reach;
}

/* The row that holds a counted body after the hand-over, or HW_NOBODY. */
static inline int32_t hw_index_holder(const hw_index *index, const hw_table *table, hw_kind kind,
                                      size_t slot) {
    int32_t member_of =
        hw_kinds_have(index->catalogue.def.bodies, kind) ? *HW_AT(int32_t, table, HW_OWNER, slot) : HW_NOBODY;
    return member_of == HW_NOBODY ? HW_NOBODY : index->candidates.holders[member_of];
}

#endif
