/* A stable sort that allocates nothing, unlike qsort. */
#ifndef HW_BASE_SORT_H
#define HW_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct hw_keyed {
    uint64_t key;
    uint32_t value;
} hw_keyed;

/* Sorts by rising key. `items` needs room for twice `count`: the second half is working space. */
void hw_sort_keyed(hw_keyed *items, size_t count);

/* Sorts as above, then packs the keys alone at the start of `items`. */
const uint64_t *hw_sort_to_keys(hw_keyed *items, size_t count);

/* The prefix sum of a parallel counting sort. counts[part * keys + key] becomes where that part's first item
 * of that key goes, with the items ordered by key and then by part. Returns their total. */
size_t hw_counts_to_starts(uint32_t *counts, size_t parts, size_t keys);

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
