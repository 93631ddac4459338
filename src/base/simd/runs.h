/* Runs of values that do not fill whole vectors: packing chosen lanes, and short loops. */
#ifndef HW_BASE_SIMD_RUNS_H
#define HW_BASE_SIMD_RUNS_H

#include "base/simd/simd.h"

/* Some lanes, as bits. */
typedef unsigned vchoice;

/* Those of the first `count` lanes in which a is below b. */
HW_INLINE vchoice v_choose_below(vfloat a, vfloat b, size_t count) {
    vchoice lanes = (1U << (count < HW_LANES ? count : HW_LANES)) - 1;
#if HW_LANES == 16
    return _mm512_mask_cmp_ps_mask((__mmask16)lanes, a, b, _CMP_LT_OQ);
#elif HW_LANES > 1 && defined(__wasm_simd128__)
    return (vchoice)wasm_i32x4_bitmask((v128_t)(a < b)) & lanes;
#elif HW_LANES > 1 && defined(__x86_64__)
    return (vchoice)V_ANY(a < b) & lanes;
#else
    vchoice choice = 0;
    for (int lane = 0; lane < HW_LANES; lane++) choice |= (vchoice)(a[lane] < b[lane]) << lane;
    return choice & lanes;
#endif
}

HW_INLINE size_t v_chosen_count(vchoice choice) {
#if HW_LANES > 4
    return (size_t)__builtin_popcount(choice);
#else
    return 0x4332322132212110U >> 4 * choice & 7;
#endif
}

/* Stores the chosen lanes side by side. It may write a whole vector. */
HW_INLINE void v_store_chosen(uint32_t *to, vuint values, vchoice choice) {
#if HW_LANES == 16
    v_store_bits(to, (vuint)_mm512_mask_compress_epi32((__m512i)values, (__mmask16)choice, (__m512i)values));
#elif HW_LANES == 8
    /* For each choice, the chosen lanes' numbers in four bits each. */
#define V_LANE(m, k) ((m) >> (k)&1 ? (unsigned)(k) << 4 * __builtin_popcount((m) & ((1 << (k)) - 1)) : 0)
#define V_1(m)                                                                                               \
    V_LANE(m, 1) | V_LANE(m, 2) | V_LANE(m, 3) | V_LANE(m, 4) | V_LANE(m, 5) | V_LANE(m, 6) | V_LANE(m, 7)
#define V_4(m) V_1(m), V_1((m) + 1), V_1((m) + 2), V_1((m) + 3)
#define V_16(m) V_4(m), V_4((m) + 4), V_4((m) + 8), V_4((m) + 12)
#define V_64(m) V_16(m), V_16((m) + 16), V_16((m) + 32), V_16((m) + 48)
    static const uint32_t orders[256] = {V_64(0), V_64(64), V_64(128), V_64(192)};
    vuint order = (vuint)v_all_ints((int32_t)orders[choice]) >> (vuint)(4 * v_lanes());
    v_store_bits(to, (vuint)_mm256_permutevar8x32_epi32((__m256i)values, (__m256i)order));
#elif HW_LANES == 4 && !defined(__x86_64__)
    /* For each choice, the chosen lanes' bytes. */
#define V_LANES(a, b, c, d)                                                                                  \
    { V_BYTES(a), V_BYTES(b), V_BYTES(c), V_BYTES(d) }
#define V_BYTES(lane) (0x03020100U + 0x04040404U * (lane))
    static const vuint orders[16] = {
        V_LANES(0, 0, 0, 0), V_LANES(0, 0, 0, 0), V_LANES(1, 0, 0, 0), V_LANES(0, 1, 0, 0),
        V_LANES(2, 0, 0, 0), V_LANES(0, 2, 0, 0), V_LANES(1, 2, 0, 0), V_LANES(0, 1, 2, 0),
        V_LANES(3, 0, 0, 0), V_LANES(0, 3, 0, 0), V_LANES(1, 3, 0, 0), V_LANES(0, 1, 3, 0),
        V_LANES(2, 3, 0, 0), V_LANES(0, 2, 3, 0), V_LANES(1, 2, 3, 0), V_LANES(0, 1, 2, 3)};
#ifdef __wasm_simd128__
    v_store_bits(to, (vuint)wasm_i8x16_swizzle((v128_t)values, (v128_t)orders[choice]));
#else
    v_store_bits(to, (vuint)vqtbl1q_u8((uint8x16_t)values, (uint8x16_t)orders[choice]));
#endif
#else
    for (int lane = 0; lane < HW_LANES; lane++)
        to[v_chosen_count(choice & ((1U << lane) - 1))] = values[lane];
#endif
}

/* Touches nothing of `to` past the count, where another thread may be at work. */
HW_INLINE void v_add_run(float *to, const float *from, size_t count) {
    size_t i = 0;
    for (; i + HW_LANES <= count; i += HW_LANES) v_store(to + i, v_load(to + i) + v_load(from + i));
#if HW_LANES == 16
    __mmask16 rest = (__mmask16)((1U << (count - i)) - 1);
    _mm512_mask_storeu_ps(to + i, rest, _mm512_maskz_loadu_ps(rest, to + i) + v_load(from + i));
#else
    for (; i < count; i++) to[i] += from[i];
#endif
}

/* Adds `count` runs of four 32-bit terms to four 64-bit sums. */
HW_INLINE void v_add_widened(int64_t *restrict sums, const int32_t *terms, size_t count) {
#if HW_LANES >= 8
    __m256i total = _mm256_loadu_si256((const __m256i *)sums);
    for (size_t i = 0; i < count; i++)
        total = _mm256_add_epi64(total, _mm256_cvtepi32_epi64(_mm_loadu_si128((const __m128i *)terms + i)));
    _mm256_storeu_si256((__m256i *)sums, total);
#elif HW_LANES == 4 && defined(__wasm_simd128__)
    for (size_t k = 0; k < 4; k += 2) {
        v128_t total = wasm_v128_load(sums + k);
        for (size_t i = 0; i < count; i++)
            total = wasm_i64x2_add(total, wasm_i64x2_load32x2(terms + 4 * i + k));
        wasm_v128_store(sums + k, total);
    }
#else
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < 4; k++) sums[k] += terms[4 * i + k];
#endif
}

/* Of unsigned integers. */
HW_INLINE vuint v_min_bits(vuint a, vuint b) {
#if HW_LANES == 8
    return (vuint)_mm256_min_epu32((__m256i)a, (__m256i)b);
#elif HW_LANES == 4 && defined(__wasm_simd128__)
    return (vuint)wasm_u32x4_min((v128_t)a, (v128_t)b);
#elif HW_LANES == 4 && defined(__aarch64__)
    return vminq_u32(a, b);
#else
    return (vuint)v_select_ints(a < b, (vint)a, (vint)b);
#endif
}

HW_INLINE vuint v_max_bits(vuint a, vuint b) {
#if HW_LANES == 8
    return (vuint)_mm256_max_epu32((__m256i)a, (__m256i)b);
#elif HW_LANES == 4 && defined(__wasm_simd128__)
    return (vuint)wasm_u32x4_max((v128_t)a, (v128_t)b);
#elif HW_LANES == 4 && defined(__aarch64__)
    return vmaxq_u32(a, b);
#else
    return (vuint)v_select_ints(a > b, (vint)a, (vint)b);
#endif
}

/* The least and greatest of at least one value. */
HW_INLINE void v_extremes(const uint32_t *values, size_t count, uint32_t *least, uint32_t *greatest) {
#if HW_LANES == 16
    __m512i low = _mm512_set1_epi32((int)values[0]), high = low;
    for (size_t i = 0; i < count; i += HW_LANES) {
        __mmask16 lanes = (__mmask16)v_choose_below(v_all(0), v_all(1), count - i);
        low = _mm512_mask_min_epu32(low, lanes, low, (__m512i)v_load(values + i));
        high = _mm512_mask_max_epu32(high, lanes, high, (__m512i)v_load(values + i));
    }
    *least = _mm512_reduce_min_epu32(low);
    *greatest = _mm512_reduce_max_epu32(high);
#else
    uint32_t low = values[0], high = low;
    for (size_t i = 1; i < count; i++) {
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }
    *least = low;
    *greatest = high;
#endif
}

#endif
