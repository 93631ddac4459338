/* A table from id to place, for one pass over many ids. Unlike the store's own, it is built on every thread,
 * it is a plain array where the ids are dense, and it always picks the same one of several particles that
 * share an id: one of the linked kinds before any other, and then the earliest added. */
#ifndef HW_ANALYSIS_TRACKING_ID_INDEX_H
#define HW_ANALYSIS_TRACKING_ID_INDEX_H

#include "particles/ids.h"

/* All zero is empty. */
typedef struct hw_id_index {
    const hw_store *store;
    hw_buffer places;
    size_t size;
    bool dense; /* an id's entry is its distance from the lowest; otherwise this is a hash table */
    uint64_t lowest;
    bool has_repeats;
} hw_id_index;

/* Refuses a store in which the ids do not tell most of the linked particles apart. */
hw_status hw_id_index_build(hw_id_index *index, hw_store *store, hw_kinds linked, hw_error *error);

/* That refusal, given how many of the linked particles repeat another's id. */
hw_status hw_check_repeated_ids(uint64_t repeats, uint64_t linked, hw_error *error);

/* HW_NOWHERE if no particle has the id. */
hw_place hw_id_index_find(const hw_id_index *index, uint64_t id);

static inline uint64_t hw_id_at(const hw_store *store, hw_place place) {
    return hw_table_id(&store->tables[hw_place_kind(place)], hw_place_slot(place));
}

static inline uint32_t hw_row_at(const hw_store *store, hw_place place) {
    return hw_table_row(&store->tables[hw_place_kind(place)], hw_place_slot(place));
}

#endif
