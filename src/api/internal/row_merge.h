/* Brings the values of a shared world's particles together in batches, in the order of their global rows.
 * Each batch of a round goes to a rank of its own. Every call is collective. For a world that is alone they
 * do nothing, since its own order is that one. */
#ifndef HW_API_INTERNAL_ROW_MERGE_H
#define HW_API_INTERNAL_ROW_MERGE_H

#include "base/ranks/ranks.h"
#include "halowell/world.h"
#include "particles/table.h"

/* All zero is empty. */
typedef struct hw_row_merge {
    int batches;  /* in the round */
    size_t count; /* of the round's particles */
    size_t own;   /* how many of those this rank has */
    hw_ranks *ranks;
    hw_buffer rows;    /* their global rows */
    hw_buffer to_each; /* how many of them go to each rank */
    hw_buffer order;   /* each global row of this rank's batch, with its place among those received */
    hw_received received;
} hw_row_merge;

typedef struct hw_row_selection {
    hw_kinds kinds;
    const hw_component *component; /* NULL: any */
} hw_row_selection;

/* The ranks take the batches in turn, starting with the root. */
static inline int hw_rank_in_turn(const hw_ranks *ranks, uint64_t batch) {
    return (int)(batch % (uint64_t)hw_rank_count(ranks));
}

typedef struct hw_row_batches {
    uint64_t total, done; /* of the selected particles */
    size_t size;          /* of every batch but the last */
} hw_row_batches;

/* Plans the next round, from each rank's own `next_row` on. It has at least one batch, and ends at the last
 * rank, or when a rank has much to send. */
hw_status hw_row_merge_plan(hw_row_merge *merge, hw_world *world, hw_row_selection selection, size_t next_row,
                            hw_row_batches batches, hw_error *error);

/* Takes a value for each of this rank's own, with room for a batch too, and leaves this rank's batch there.
 */
hw_status hw_row_merge_values(hw_row_merge *merge, void *values, size_t item_size, hw_error *error);

/* The same for the particles' own rows, which become global ones. */
void hw_row_merge_rows(const hw_row_merge *merge, uint64_t *rows);

void hw_row_merge_free(hw_row_merge *merge);

#endif
