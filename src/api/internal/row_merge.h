/* Brings the values of a shared world's particles to the root, a batch at a time, in the order of their
 * global rows. Every call is collective. For a world that is alone they do nothing, since its own order is
 * that one. */
#ifndef HW_API_INTERNAL_ROW_MERGE_H
#define HW_API_INTERNAL_ROW_MERGE_H

#include "base/ranks/ranks.h"
#include "halowell/world.h"
#include "particles/table.h"

/* All zero is empty. */
typedef struct hw_row_merge {
    size_t own; /* how many of the batch's particles this rank has */
    hw_ranks *ranks;
    hw_buffer rows;  /* their global rows */
    hw_buffer order; /* on the root, each global row with its place among those received */
    hw_received received;
} hw_row_merge;

typedef struct hw_row_selection {
    hw_kinds kinds;
    const hw_component *component; /* NULL: any */
} hw_row_selection;

/* Plans a batch: the first `count` selected particles, of those from each rank's own `next_row` on. There
 * must be that many. */
hw_status hw_row_merge_plan(hw_row_merge *merge, hw_world *world, hw_row_selection selection, size_t next_row,
                            size_t count, hw_error *error);

/* Takes a value for each of this rank's own, with room for the whole batch, which is there on the root after.
 */
hw_status hw_row_merge_values(hw_row_merge *merge, void *values, size_t item_size, hw_error *error);

/* The same for the particles' own rows, which become global ones. */
void hw_row_merge_rows(const hw_row_merge *merge, uint64_t *rows);

void hw_row_merge_free(hw_row_merge *merge);

#endif
