/* Copies of chosen particles, brought together on one rank in a store that is alone, so that an analysis
 * which needs a whole halo can run there as it does without ranks. Each call that takes copies, but for
 * freeing them, is collective.
 *
 * A store that is alone has every particle already, and is not copied. So the copies' store may hold more
 * than was asked for. */
#ifndef HW_PARTICLES_DOMAINS_COPIES_H
#define HW_PARTICLES_DOMAINS_COPIES_H

#include "particles/store.h"

/* All zero is empty. It must not be moved once it is filled. */
typedef struct hw_copies {
    /* Its rows run from 0 in the order of the global rows. It has the particles' kinds, positions,
     * velocities, masses, softenings, ids and global rows. */
    hw_store *store;
    hw_store *originals;
    hw_store own;
} hw_copies;

typedef struct hw_copy_order {
    hw_place place;
    int32_t rank;
} hw_copy_order;

/* A particle may go to several ranks, but to each only once. The store's rows must have no gaps. */
hw_status hw_copies_fetch(hw_copies *copies, hw_store *store, const hw_copy_order *orders, size_t count,
                          hw_error *error);

/* The same, with a rank or HW_NOBODY for each of the store's rows. */
hw_status hw_copies_fetch_rows(hw_copies *copies, hw_store *store, const int32_t *rank_of, hw_error *error);

/* Gives each copy its original's value. Both arrays are by row, and alone they may be the same one. */
hw_status hw_copies_inherit(const hw_copies *copies, const void *of_originals, size_t size, void *of_copies,
                            hw_error *error);

/* The reverse. Originals that were not copied keep their values. */
hw_status hw_copies_answer(const hw_copies *copies, const int32_t *of_copies, int32_t *of_originals,
                           hw_error *error);

/* Gives back the store's scratch, which is as large as its particles' columns, to make room for copies. */
void hw_store_free_scratch(hw_store *store);

void hw_copies_free(hw_copies *copies);

/* Deals out groups of particles, so that the ranks get nearly equal totals if the largest come first. The
 * sizes are `stride` bytes apart. It communicates nothing. */
hw_status hw_deal_groups(const uint64_t *sizes, size_t stride, size_t count, int rank_count, int32_t *rank_of,
                         hw_error *error);

#endif
