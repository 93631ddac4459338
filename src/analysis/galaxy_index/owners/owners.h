/* Gives each body its owner. The bodies' positions are sorted by tile, and each tile is searched as a batch.
 * A chunk whose bodies lie together already is a batch as it is.
 */
#ifndef HW_ANALYSIS_GALAXY_INDEX_OWNERS_OWNERS_H
#define HW_ANALYSIS_GALAXY_INDEX_OWNERS_OWNERS_H

#include "analysis/galaxy_index/candidates.h"

/* Sets the bodies' owner column to a row, or to HW_NOBODY. */
hw_status hw_owners_find(const hw_candidates *candidates, hw_store *store, hw_kinds bodies, hw_error *error);

#endif
