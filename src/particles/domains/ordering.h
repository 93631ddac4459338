/* Putting particles in an order of adding that a file gives, after each rank has read a part of that file. */
#ifndef HW_PARTICLES_DOMAINS_ORDERING_H
#define HW_PARTICLES_DOMAINS_ORDERING_H

#include "particles/store.h"

/* Collective. Replaces each key with its place in the order of all the ranks' keys. Those that are
 * UINT64_MAX, or repeat an earlier one, come last. */
hw_status hw_keys_to_rows(uint64_t *keys, size_t count, hw_ranks *ranks, hw_error *error);

/* Gives the particles these rows, which are listed in their present order. For a store that is about to join
 * other ranks they are global rows. */
hw_status hw_store_set_rows(hw_store *store, const uint64_t *rows, bool are_global, hw_error *error);

#endif
