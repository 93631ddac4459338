/* Stable radix and counting sorts. Unlike qsort, they allocate nothing behind the caller's back. */
#ifndef HW_BASE_SORT_H
#define HW_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"
#include "base/workers.h"

typedef struct hw_keyed {
    uint64_t key;
    uint32_t value;
} hw_keyed;

/* Sorts by rising key. `items` needs room for twice `count`: the second half is working space. */
void hw_sort_keyed(hw_keyed *items, size_t count);

/* The same on many threads, where the items are enough to repay that. */
void hw_parallel_sort_keyed(hw_workers *workers, hw_keyed *items, size_t count);

/* The same on one, with the working space elsewhere. */
void hw_sort_keyed_with(hw_keyed *items, hw_keyed *spare, size_t count);

/* Sorts as above, then packs the keys alone at the start of `items`. */
const uint64_t *hw_sort_to_keys(hw_keyed *items, size_t count);

/* The prefix sum of a parallel counting sort. counts[part * keys + key] becomes where that part's first item
 * of that key goes, with the items ordered by key and then by part. Returns their total. */
size_t hw_counts_to_starts(uint32_t *counts, size_t parts, size_t keys);

/* The same on many threads, where the counts are enough to repay that. */
size_t hw_parallel_counts_to_starts(hw_workers *workers, uint32_t *counts, size_t parts, size_t keys);

typedef struct hw_labelled {
    size_t count;
    const int32_t *labels;  /* each is below label_count; an item with a negative one is left out */
    const uint32_t *values; /* NULL: the items' own indices */
    size_t label_count;
} hw_labelled;

/* Lists the values by label, and in their own order within a label. Both buffers get uint32s: `ends` has
 * where each label's run of `sorted` ends. */
hw_status hw_sort_by_label(hw_workers *workers, hw_labelled items, hw_buffer *sorted, hw_buffer *ends,
                           hw_error *error);

/* A sort key: doubles that are not negative have the same order as their bit patterns. */
static inline uint64_t hw_key_of(double value) {
    uint64_t key;
    value += 0.0; /* turns -0 into 0 */
    memcpy(&key, &value, sizeof key);
    return key;
}

/* A sort key for a float of either sign. */
static inline uint32_t hw_float_key(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

static inline double hw_double_of(uint64_t key) {
    double value;
    memcpy(&value, &key, sizeof value);
    return value;
}

#endif
