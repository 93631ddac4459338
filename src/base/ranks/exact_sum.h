/* A sum of doubles without rounding, so that it is the same in any order and however it is split among
 * threads or ranks. It is a long fixed-point accumulator that spans the whole range of doubles. */
#ifndef HW_BASE_RANKS_EXACT_SUM_H
#define HW_BASE_RANKS_EXACT_SUM_H

#include "base/ranks/ranks.h"

enum { HW_SUM_DIGITS = 68 };

/* All zero is 0. It can take 2^30 terms. */
typedef struct hw_exact_sum {
    int64_t digits[HW_SUM_DIGITS]; /* in base 2^32, lowest first, with their carries not yet passed on */
    int64_t non_finite;
} hw_exact_sum;

void hw_exact_sum_add(hw_exact_sum *sum, double term);
void hw_exact_sum_merge(hw_exact_sum *sum, const hw_exact_sum *other);

/* Over all the ranks, rounded to a double. NaN if any term was not finite. */
double hw_exact_sum_total(const hw_exact_sum *sum, hw_ranks *ranks);

#endif
