/* A store that is one rank's part of a larger one. Each call is collective, and does next to nothing for a
 * store that is alone.
 *
 * A particle's global row is its number in the order of adding over all the ranks. A rank's own rows still
 * run from 0 once hw_rows_close_gaps has been called, and are then in the order of the global ones. */
#ifndef HW_PARTICLES_DOMAINS_MIGRATION_H
#define HW_PARTICLES_DOMAINS_MIGRATION_H

#include "particles/store.h"

/* Joins stores that were filled alone. The global rows are rank 0's particles, then rank 1's and so on; or,
 * with `has_rows`, those that HW_ROW_SHIFT gives already. */
hw_status hw_store_join(hw_store *store, hw_ranks *ranks, bool has_rows, hw_error *error);

/* Moves each particle to the rank that owns its tile, and leaves the domains in `store->domains`. NULL keeps
 * those that are there, or makes the first. Accelerations are lost if any particle on any rank moves. */
hw_status hw_store_distribute(hw_store *store, const hw_domains *domains, hw_error *error);

#endif
