/* Counting the repeats in a list of 64-bit numbers that is spread over the ranks. Each number goes to one
 * rank that depends only on its value, and is looked up there among those that came before. */
#ifndef HW_PARTICLES_DOMAINS_REPEATS_H
#define HW_PARTICLES_DOMAINS_REPEATS_H

#include "base/ranks/ranks.h"

/* This rank's part of the list. */
typedef struct hw_number_list {
    size_t count;
    uint64_t highest; /* none is greater */
    void (*get)(const void *context, size_t first, size_t count, uint64_t *numbers);
    const void *context;
} hw_number_list;

/* Collective. Sets how many numbers equal an earlier one, over all the ranks. */
hw_status hw_count_repeats(hw_number_list list, hw_ranks *ranks, uint64_t *repeats, hw_error *error);

#endif
