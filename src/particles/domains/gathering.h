/* Lists that every rank holds whole, with a record for each particle of a few kinds, such as the wells. They
 * are in the order of adding. Each rank fills in its own particles' records, and then the ranks pool them. */
#ifndef HW_PARTICLES_DOMAINS_GATHERING_H
#define HW_PARTICLES_DOMAINS_GATHERING_H

#include "base/sort.h"
#include "particles/store.h"

/* Collective. Lists this rank's particles of those kinds: each key is a position in the whole list, and each
 * value is a place. `own` needs room for twice their count. */
hw_status hw_gathering_order(const hw_store *store, hw_kinds kinds, hw_keyed *own, hw_error *error);

/* Readies a list to be filled in. */
static inline void hw_gathering_begin(const hw_store *store, void *records, size_t bytes) {
    if (store->ranks && bytes > 0) memset(records, 0, bytes);
}

/* Collective. Each record is zero on all ranks but one, so their sum is that rank's. The list must be a whole
 * number of 64-bit words. */
static inline void hw_gathering_end(const hw_store *store, void *records, size_t bytes) {
    HW_ASSERT(bytes % sizeof(uint64_t) == 0);
    hw_ranks_reduce(store->ranks, records, bytes / sizeof(uint64_t), HW_SUM);
}

#endif
