/* Among ranks, a source's ids and the particles that have them can be anywhere. Each id has a rank of its
 * own, chosen by a hash, where the two meet. */
#ifndef HW_ANALYSIS_TRACKING_RANKS_DIRECTORY_H
#define HW_ANALYSIS_TRACKING_RANKS_DIRECTORY_H

#include "analysis/tracking/history.h"
#include "particles/store.h"

/* In place of a row: the particle shares its id with another, which hw_id_index would pick instead. */
enum { HW_REPEAT = HW_NOBODY - 1 };

typedef struct hw_source_entry {
    int32_t row; /* of the last moment, or HW_NOBODY for a particle that is in no source */
    uint32_t position;
} hw_source_entry;

/* Collective: fills in an entry for each of the store's own rows. It refuses what hw_id_index_build does. */
hw_status hw_find_source_entries(const hw_history *history, hw_store *store, hw_kinds linked,
                                 hw_source_entry *entries, hw_error *error);

#endif
