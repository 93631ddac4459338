/* The order in which particles were added, which every output keeps. */
#ifndef HW_PARTICLES_ROWS_H
#define HW_PARTICLES_ROWS_H

#include "particles/store.h"

/* Closes the gaps that removals and migration leave, so that rows run from 0 to the count, in the order of
 * the global rows. It is not collective. */
hw_status hw_rows_close_gaps(hw_store *store, hw_error *error);

/* Each row's place. The array is in the store's scratch. */
hw_status hw_rows_places(hw_store *store, const hw_place **places, hw_error *error);

/* Given those places: how many of this rank's particles come before that global row. */
size_t hw_rows_before(const hw_store *store, const hw_place *places, uint64_t global_row);

/* Likewise. Returns false if that global row is on another rank. */
bool hw_rows_find(const hw_store *store, const hw_place *places, uint64_t global_row, hw_place *place);

static inline uint64_t hw_global_row_at(const hw_store *store, hw_place place) {
    return hw_table_global_row(&store->tables[hw_place_kind(place)], hw_place_slot(place));
}

#endif
