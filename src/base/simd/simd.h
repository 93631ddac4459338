/* The vector vocabulary of *_kernels.c files, which are compiled once per instruction set with HW_LANES set.
 * Apart from v_fma, v_sum and v_estimate_inverse_root, every operation gives the same bits on all of them. */
#ifndef HW_BASE_SIMD_SIMD_H
#define HW_BASE_SIMD_SIMD_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if HW_LANES == 1
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#elif defined(__x86_64__) && HW_LANES == 4
#include <emmintrin.h> /* SSE2 alone, since parsing all of immintrin.h takes longer than compiling most kernels */
#elif defined(__x86_64__)
#include <immintrin.h>
#else
#include <arm_neon.h>
#endif

#define HW_INLINE static inline __attribute__((always_inline))

/* For arrays that vectors are stored in. Reading lanes back from a store that spans two cache lines stalls.
 */
#define HW_ALIGNED _Alignas(64)

typedef float vfloat __attribute__((vector_size(4 * HW_LANES)));
typedef int32_t vint __attribute__((vector_size(4 * HW_LANES))); /* also a mask: -1 or 0 in each lane */
typedef uint32_t vuint __attribute__((vector_size(4 * HW_LANES)));

HW_INLINE vfloat v_load(const void *from) {
    vfloat value;
    memcpy(&value, from, sizeof value);
    return value;
}

HW_INLINE vuint v_load_bits(const void *from) {
    return (vuint)v_load(from);
}

HW_INLINE void v_store(void *to, vfloat value) {
    memcpy(to, &value, sizeof value);
}

HW_INLINE void v_store_bits(void *to, vuint value) {
    v_store(to, (vfloat)value);
}

HW_INLINE vfloat v_all(float value) {
    return value - (vfloat){0};
}

HW_INLINE vint v_all_ints(int32_t value) {
    return value - (vint){0};
}

HW_INLINE vint v_lanes(void) {
    static const int32_t lanes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return (vint)v_load(lanes);
}

/* Which lanes of the vector that starts at `first` lie below `count`. */
HW_INLINE vint v_within(size_t first, size_t count) {
    return v_lanes() < (int32_t)(count - first);
}

HW_INLINE vfloat v_float(vint value) {
    return __builtin_convertvector(value, vfloat);
}

HW_INLINE vint v_select_ints(vint mask, vint yes, vint no) {
    return (yes & mask) | (no & ~mask);
}

HW_INLINE vfloat v_select(vint mask, vfloat yes, vfloat no) {
    return (vfloat)v_select_ints(mask, (vint)yes, (vint)no);
}

HW_INLINE vfloat v_keep(vint mask, vfloat value) {
    return (vfloat)((vint)value & mask);
}

/* What each instruction set calls the few operations that vector extensions lack.
 * The least and greatest give their second argument when the first is NaN. */
#if HW_LANES == 1
#define V_SQRT(a)                                                                                            \
    (vfloat) {                                                                                               \
        sqrtf((a)[0])                                                                                        \
    }
#define V_ROUND(a)                                                                                           \
    (vint) {                                                                                                 \
        (int32_t) llrintf((a)[0])                                                                            \
    }
#define V_ANY(a) (a)[0]
#elif defined(__wasm_simd128__)
#define V_SQRT(a) wasm_f32x4_sqrt((v128_t)(a))
#define V_ROUND(a) wasm_i32x4_trunc_sat_f32x4(wasm_f32x4_nearest((v128_t)(a)))
#define V_MIN(a, b) (vfloat) wasm_f32x4_pmin((v128_t)(b), (v128_t)(a))
#define V_MAX(a, b) (vfloat) wasm_f32x4_pmax((v128_t)(b), (v128_t)(a))
#define V_ANY(a) wasm_v128_any_true((v128_t)(a))
#elif HW_LANES == 16
#define V_SQRT _mm512_sqrt_ps
#define V_MIN _mm512_min_ps
#define V_MAX _mm512_max_ps
#define V_ROUND _mm512_cvtps_epi32
#define V_ANY(a) _mm512_movepi32_mask((__m512i)(a))
#elif HW_LANES == 8
#define V_SQRT _mm256_sqrt_ps
#define V_MIN _mm256_min_ps
#define V_MAX _mm256_max_ps
#define V_ROUND _mm256_cvtps_epi32
#define V_ANY(a) _mm256_movemask_ps((__m256)(a))
#elif defined(__x86_64__)
#define V_SQRT _mm_sqrt_ps
#define V_MIN _mm_min_ps
#define V_MAX _mm_max_ps
#define V_ROUND _mm_cvtps_epi32
#define V_ANY(a) _mm_movemask_ps((__m128)(a))
#else
#define V_SQRT vsqrtq_f32
#define V_ROUND vcvtnq_s32_f32
#define V_ANY(a) vminvq_s32(a)
#endif
#ifndef V_MIN
#define V_MIN(a, b) v_select((a) < (b), a, b)
#define V_MAX(a, b) v_select((a) > (b), a, b)
#endif

HW_INLINE vfloat v_sqrt(vfloat value) {
    return (vfloat)V_SQRT(value);
}

HW_INLINE vfloat v_min(vfloat a, vfloat b) {
    return V_MIN(a, b);
}

HW_INLINE vfloat v_max(vfloat a, vfloat b) {
    return V_MAX(a, b);
}

/* To the nearest integer, ties to even. */
HW_INLINE vint v_round(vfloat value) {
    return (vint)V_ROUND(value);
}

/* The same for values from -2^22 to 2^22. Adding this leaves the nearest integer in the low bits, which in
 * WebAssembly is much faster than rounding. */
HW_INLINE vint v_round_small(vfloat value) {
    const vfloat rounder = v_all(0x1.8p23F);
    return (vint)(value + rounder) - (vint)rounder;
}

HW_INLINE bool v_any(vint mask) {
    return V_ANY(mask) != 0;
}

HW_INLINE bool v_alike(vint value) {
    return !v_any(value != value[0]);
}

HW_INLINE float v_greatest(vfloat value) {
#if HW_LANES == 16
    return _mm512_reduce_max_ps(value);
#elif HW_LANES == 8
    value = v_max(value, __builtin_shufflevector(value, value, 4, 5, 6, 7, 0, 1, 2, 3));
    value = v_max(value, __builtin_shufflevector(value, value, 2, 3, 0, 1, 6, 7, 4, 5));
    return v_max(value, __builtin_shufflevector(value, value, 1, 0, 3, 2, 5, 4, 7, 6))[0];
#elif HW_LANES == 4
    value = v_max(value, __builtin_shufflevector(value, value, 2, 3, 0, 1));
    return v_max(value, __builtin_shufflevector(value, value, 1, 0, 3, 2))[0];
#else
    return value[0];
#endif
}

HW_INLINE float v_sum(vfloat value) {
#if HW_LANES == 16
    return _mm512_reduce_add_ps(value);
#else
    HW_ALIGNED float lanes[HW_LANES];
    v_store(lanes, value);
    for (int half = HW_LANES / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; lane++) lanes[lane] += lanes[lane + half];
    return lanes[0];
#endif
}

/* a * b + c, fused where the instruction set can. */
HW_INLINE vfloat v_fma(vfloat a, vfloat b, vfloat c) {
#if HW_LANES == 16
    return _mm512_fmadd_ps(a, b, c);
#elif HW_LANES == 8
    return _mm256_fmadd_ps(a, b, c);
#elif HW_LANES == 4 && defined(__aarch64__)
    return vfmaq_f32(c, a, b);
#else
    return a * b + c;
#endif
}

/* value^-0.5, to 11 bits or more, on the instruction sets where that is quicker than dividing. */
#if HW_LANES == 16
#define v_estimate_inverse_root _mm512_rsqrt14_ps
#elif HW_LANES == 8
#define v_estimate_inverse_root _mm256_rsqrt_ps
#endif

HW_INLINE vfloat v_abs(vfloat value) {
    return (vfloat)((vint)value & INT32_MAX);
}

/* AVX-512 has masks of its own, which compilers do not find from the general forms of the next two. */
HW_INLINE vfloat v_where_below(vfloat a, vfloat b, vfloat yes, vfloat no) {
#if HW_LANES == 16
    return _mm512_mask_mov_ps(no, _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ), yes);
#else
    return v_select(a < b, yes, no);
#endif
}

HW_INLINE vfloat v_keep_where_positive(vfloat test, vfloat value) {
#if HW_LANES == 16
    return _mm512_maskz_mov_ps(_mm512_cmp_ps_mask(test, v_all(0), _CMP_GT_OQ), value);
#else
    return v_keep(test > 0, value);
#endif
}

/* From b to a on a periodic axis, to the nearest image, in units of `step` per lattice point. */
HW_INLINE vfloat v_separation(vuint a, vuint b, float step) {
    return v_float((vint)(a - b)) * step;
}

/* The cell, among `cells` across the axis, that each position is in, and how far across it. */
HW_INLINE vint v_cell_of(vuint position, int cells, vfloat *across) {
    *across = v_float((vint)((position * (uint32_t)cells) >> 8)) * 0x1p-24F;
    return v_round_small(v_float((vint)(position >> 8)) * ((float)cells * 0x1p-24F) - *across);
}

#endif
