/* Ids that other codes' files give to several particles. */
#ifndef HW_PARTICLES_EDIT_DUPLICATE_IDS_H
#define HW_PARTICLES_EDIT_DUPLICATE_IDS_H

#include "particles/store.h"

typedef struct hw_duplicates {
    uint64_t bodies, wells; /* that repeat an earlier one's id */
    uint64_t first_new_id;  /* of those wells */
} hw_duplicates;

/* Collective. How many particles of those kinds repeat another's id. */
hw_status hw_store_count_duplicates(const hw_store *store, hw_kinds kinds, uint64_t *count, hw_error *error);

/* Collective, among those kinds. Bodies keep their ids. Hosts and owners are named
 * by id, so a site or well that repeats an earlier one's gets a new one. */
hw_status hw_store_resolve_duplicates(hw_store *store, hw_kinds kinds, hw_duplicates *found, hw_error *error);

#endif
