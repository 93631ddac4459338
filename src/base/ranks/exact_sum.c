#include "base/ranks/exact_sum.h"

#include "base/maths.h"

enum { DIGIT_BITS = 32, MANTISSA_BITS = 52, LOWEST_EXPONENT = -1074, NON_FINITE = 0x7FF };

void hw_exact_sum_add(hw_exact_sum *sum, double term) {
    uint64_t bits;
    memcpy(&bits, &term, sizeof bits);
    unsigned exponent = bits >> MANTISSA_BITS & NON_FINITE;
    if (exponent == NON_FINITE) {
        sum->non_finite++;
        return;
    }
    uint64_t mantissa = (bits & (((uint64_t)1 << MANTISSA_BITS) - 1)) | (uint64_t)(exponent > 0)
                                                                            << MANTISSA_BITS;
    unsigned lowest_bit = exponent - (exponent > 0), shift = lowest_bit % DIGIT_BITS;
    uint64_t upper = mantissa >> (DIGIT_BITS - shift);
    int64_t sign = bits >> 63 ? -1 : 1, *digits = sum->digits + lowest_bit / DIGIT_BITS;
    digits[0] += sign * (int64_t)(uint32_t)(mantissa << shift);
    digits[1] += sign * (int64_t)(uint32_t)upper;
    digits[2] += sign * (int64_t)(upper >> DIGIT_BITS);
}

void hw_exact_sum_merge(hw_exact_sum *sum, const hw_exact_sum *other) {
    for (int i = 0; i < HW_SUM_DIGITS; i++) sum->digits[i] += other->digits[i];
    sum->non_finite += other->non_finite;
}

/* Only the highest digit can then be negative. */
static void carry(int64_t *digits) {
    for (int i = 0; i + 1 < HW_SUM_DIGITS; i++) {
        digits[i + 1] += digits[i] >> DIGIT_BITS;
        digits[i] = (uint32_t)digits[i];
    }
}

double hw_exact_sum_total(const hw_exact_sum *sum, hw_ranks *ranks) {
    int64_t digits[HW_SUM_DIGITS + 1];
    memcpy(digits, sum->digits, sizeof sum->digits);
    digits[HW_SUM_DIGITS] = sum->non_finite;
    carry(digits);
    hw_ranks_reduce(ranks, (uint64_t *)digits, HW_COUNT_OF(digits), HW_SUM);
    if (digits[HW_SUM_DIGITS]) return NAN;
    carry(digits);
    int sign = digits[HW_SUM_DIGITS - 1] < 0 ? -1 : 1;
    for (int i = 0; i < HW_SUM_DIGITS; i++) digits[i] *= sign;
    carry(digits);
    double total = 0;
    for (int i = 0; i < HW_SUM_DIGITS; i++)
        if (digits[i]) total += ldexp((double)digits[i], LOWEST_EXPONENT + i * DIGIT_BITS);
    return sign * total;
}
