/* The rule for a body's owner, in doubles, for one point at a time. Both return a row, or HW_NOBODY. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_OWNERS_ATTRACTION_H
#define HW_ANALYSIS_GALAXY_INDEX_OWNERS_ATTRACTION_H

#include "analysis/galaxy_index/candidates.h"

int32_t hw_owner_among(const hw_candidates *candidates, const hw_space *space, hw_point body,
                       const uint32_t *rows, size_t count);

/* Among all the candidates, by a depth-first branch and bound on their tree. */
int32_t hw_owner_at(const hw_candidates *candidates, const hw_space *space, hw_point body);

#endif
