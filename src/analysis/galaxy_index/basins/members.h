/* The bodies, sorted by basin. A basin is all the bodies that one site or well owns. Basin 0 holds the
 * unowned bodies, and basin r + 1 those of the catalogue's row r. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_BASINS_MEMBERS_H
#define HW_ANALYSIS_GALAXY_INDEX_BASINS_MEMBERS_H

#include "analysis/galaxy_index/candidates.h"

/* They are this rank's alone, and the arrays are in the store's scratch. */
typedef struct hw_members {
    const uint32_t *ends; /* basin b stops before ends[b], and the next starts there */
    uint64_t *distances;  /* the bits of each body's squared distance from its owner */
    double *masses;       /* NULL when all are `mass` */
    double mass;
} hw_members;

/* Collective, once the bodies have their owners. Also sets the candidates' `max_speeds`. */
hw_status hw_members_gather(hw_members *members, const hw_candidates *candidates, hw_store *store,
                            hw_kinds bodies, hw_error *error);

#endif
