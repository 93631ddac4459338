/* Loading a different record into each lane. */
#ifndef HW_BASE_SIMD_GATHER_H
#define HW_BASE_SIMD_GATHER_H

#include "base/simd/simd.h"

/* Four 32-bit fields of one record for each lane. */
typedef struct vquad {
    vfloat field[4];
} vquad;

HW_INLINE vint v_gather(const void *base, vint index) {
    vint values;
#pragma GCC unroll 16
    for (int lane = 0; lane < HW_LANES; lane++) values[lane] = ((const int32_t *)base)[index[lane]];
    return values;
}

/* One 16-byte record in every lane. */
HW_INLINE vquad v_all_quads(const void *record) {
    /* Read one by one, the fields are each loaded straight into every lane. */
    typedef int32_t any_field __attribute__((may_alias));
    const any_field *fields = record;
    return (vquad){{(vfloat)v_all_ints(fields[0]), (vfloat)v_all_ints(fields[1]),
                    (vfloat)v_all_ints(fields[2]), (vfloat)v_all_ints(fields[3])}};
}

/* Transposes each 4 x 4 block of the four vectors. */
HW_INLINE vquad v_transpose(vquad rows) {
#if HW_LANES == 1
    return rows;
#else
#if HW_LANES == 4
#define V_EACH_GROUP(a, b, c, d) V_GROUP(0, a, b, c, d)
#elif HW_LANES == 8
#define V_EACH_GROUP(a, b, c, d) V_GROUP(0, a, b, c, d), V_GROUP(4, a, b, c, d)
#else
#define V_EACH_GROUP(a, b, c, d)                                                                             \
    V_GROUP(0, a, b, c, d), V_GROUP(4, a, b, c, d), V_GROUP(8, a, b, c, d), V_GROUP(12, a, b, c, d)
#endif
    /* Within each group of four lanes, 0 to 3 pick from the first vector and 4 to 7 from the second. */
#define V_PICK(first, k) ((first) + (k) % 4 + (k) / 4 * HW_LANES)
#define V_GROUP(first, a, b, c, d) V_PICK(first, a), V_PICK(first, b), V_PICK(first, c), V_PICK(first, d)
#define V_MIX(x, y, a, b, c, d) __builtin_shufflevector(x, y, V_EACH_GROUP(a, b, c, d))
    const vfloat *row = rows.field;
    vfloat low[2] = {V_MIX(row[0], row[1], 0, 4, 1, 5), V_MIX(row[2], row[3], 0, 4, 1, 5)};
    vfloat high[2] = {V_MIX(row[0], row[1], 2, 6, 3, 7), V_MIX(row[2], row[3], 2, 6, 3, 7)};
    return (vquad){{V_MIX(low[0], low[1], 0, 1, 4, 5), V_MIX(low[0], low[1], 2, 3, 6, 7),
                    V_MIX(high[0], high[1], 0, 1, 4, 5), V_MIX(high[0], high[1], 2, 3, 6, 7)}};
#endif
}

/* Each lane's 16 bytes at base + stride * index[lane]. Whole loads and a transpose beat gather instructions.
 */
HW_INLINE vquad v_gather_quads(const void *base, size_t stride, const uint32_t *index) {
#define V_RECORD(lane) ((const float *)((const char *)base + stride * index[lane]))
#if HW_LANES == 1
    return v_all_quads(V_RECORD(0));
#else
#if HW_LANES == 4
#define V_ROW(k) v_load(V_RECORD(k))
#elif HW_LANES == 8
#define V_ROW(k) _mm256_loadu2_m128(V_RECORD((k) + 4), V_RECORD(k))
#else
#define V_INSERT(row, k, group)                                                                              \
    _mm512_mask_broadcast_f32x4(row, 0xF << 4 * (group), _mm_loadu_ps(V_RECORD((k) + 4 * (group))))
#define V_ROW(k)                                                                                             \
    V_INSERT(V_INSERT(V_INSERT(_mm512_broadcast_f32x4(_mm_loadu_ps(V_RECORD(k))), k, 1), k, 2), k, 3)
#endif
    return v_transpose((vquad){{V_ROW(0), V_ROW(1), V_ROW(2), V_ROW(3)}});
#endif
}

/* Stores each lane's four fields as one record of 16 bytes. Wide vectors leave the records out of order:
 * where such stores follow each other, lane i of them all is record v_quad_place(i). */
HW_INLINE void v_store_quads(void *to, vquad lanes) {
    vquad records = v_transpose(lanes);
    for (int k = 0; k < 4; k++) v_store((vfloat *)to + k, records.field[k]);
}

HW_INLINE size_t v_quad_place(size_t i) {
    return HW_LANES <= 4 ? i : i - i % HW_LANES + i % 4 * (HW_LANES / 4) + i % HW_LANES / 4;
}

/* Adds the sum of each vector's lanes to its float. Transposing four at a time is quicker than v_sum on each.
 */
HW_INLINE void v_add_sums(float *to, const vfloat *vectors, int count) {
#pragma GCC unroll 16
    for (int first = 0; first < count; first += 4) {
        vquad four = {{{0}}};
        for (int k = 0; k < 4 && first + k < count; k++) four.field[k] = vectors[first + k];
        four = v_transpose(four);
#if HW_LANES == 1
        const float sums[] = {four.field[0][0], four.field[1][0], four.field[2][0], four.field[3][0]};
#else
        vfloat all = (four.field[0] + four.field[1]) + (four.field[2] + four.field[3]);
#define V_QUARTER(first) __builtin_shufflevector(all, all, first, (first) + 1, (first) + 2, (first) + 3)
        float sums __attribute__((vector_size(16))) = V_QUARTER(0);
#if HW_LANES >= 8
        sums += V_QUARTER(4);
#endif
#if HW_LANES == 16
        sums += V_QUARTER(8) + V_QUARTER(12);
#endif
#endif
        for (int k = 0; k < 4 && first + k < count; k++) to[first + k] += sums[k];
    }
}

/* As v_gather_quads, for records that follow each other. */
HW_INLINE vquad v_load_records(const void *first, size_t stride) {
    static const uint32_t in_turn[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return v_gather_quads(first, stride, in_turn);
}

/* Makes the compiler read lanes back from memory, which is quicker than the extracts that it would choose. */
HW_INLINE void v_spill(void *to, vuint value) {
    v_store_bits(to, value);
    __asm__("" : "+m"(*(uint32_t(*)[HW_LANES])to));
}

/* Each lane's own record: the one that items[at] numbers, among records of 16 bytes. */
HW_INLINE vquad v_gather_listed(const void *records, const uint32_t *items, vint at) {
    HW_ALIGNED uint32_t places[HW_LANES], numbers[HW_LANES];
    v_spill(places, (vuint)at);
#pragma GCC unroll 16
    for (int lane = 0; lane < HW_LANES; lane++) {
        uint32_t number = items[places[lane]];
        __asm__("" : "+r"(number)); /* or the compiler packs them into a vector, only to unpack it */
        numbers[lane] = number;
    }
    return v_gather_quads(records, sizeof(float[4]), numbers);
}

#endif
