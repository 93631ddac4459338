/* Which basins are satellites, and of which hosts. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_HOSTS_H
#define HW_ANALYSIS_GALAXY_INDEX_HOSTS_H

#include "analysis/galaxy_index/candidates.h"

/* Sets the candidates' holders to each row's host, or to HW_NOBODY. Leaves their order heaviest first, with
 * ties in order of id, and their ranks to match. */
hw_status hw_hosts_find(hw_candidates *candidates, hw_store *store, hw_error *error);

#endif
