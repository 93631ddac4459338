/* The order in which particles were added, which every output keeps. */
#ifndef HW_PARTICLES_ROWS_H
#define HW_PARTICLES_ROWS_H

#include "particles/store.h"

/* Closes the gaps that removals and migration leave, so that rows run from 0 to the count, in the order of
 * the global rows. It is not collective. */
hw_status hw_rows_close_gaps(hw_store *store, hw_error *error);

/* Each row's place. The array is in the store's scratch. */
hw_status hw_rows_places(hw_store *store, const hw_place **places, hw_error *error);

#endif
