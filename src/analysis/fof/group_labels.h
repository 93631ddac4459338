/* From a union-find forest to a number for each of its large trees. */
#ifndef HW_ANALYSIS_FOF_GROUP_LABELS_H
#define HW_ANALYSIS_FOF_GROUP_LABELS_H

#include "analysis/fof/union_find.h"
#include "base/workers.h"

/* Replaces each member's parent by its group's label as an int32, or by -1 if the group has fewer than
 * `fewest` members. Returns how many labels there are. They are given out in no fixed order. `spare` is as
 * long as `parents`. */
size_t hw_label_groups(hw_workers *workers, _Atomic uint32_t *parents, size_t count, uint32_t fewest,
                       _Atomic uint32_t *spare);

#endif
