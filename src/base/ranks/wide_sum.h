/* A sum of 64-bit integers that may itself need more bits. Its two words can be reduced over the ranks with
 * HW_SUM. */
#ifndef HW_BASE_RANKS_WIDE_SUM_H
#define HW_BASE_RANKS_WIDE_SUM_H

#include <stdint.h>

typedef struct hw_wide_sum {
    int64_t high, low; /* the terms' halves, summed apart */
} hw_wide_sum;

enum { HW_WIDE_SUM_WORDS = 2 };

static inline hw_wide_sum hw_wide_sum_of(int64_t term) {
    return (hw_wide_sum){term >> 32, term & UINT32_MAX};
}

/* Rounded once, so it does not depend on how the sum was split into terms. */
static inline double hw_wide_sum_value(hw_wide_sum sum) {
    return (double)(sum.high + (sum.low >> 32)) * 0x1p32 + (double)(sum.low & UINT32_MAX);
}

#endif
