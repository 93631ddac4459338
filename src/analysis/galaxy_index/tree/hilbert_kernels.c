/* It is plain C, compiled for each instruction set so that its loops become vectors. */
#include "analysis/galaxy_index/tree/hilbert_kernels.h"

#include "base/maths.h"
#include "base/simd/simd.h"

enum { RUN = 64 };

/* Turns and reflects the bits below each level as the curve does there. */
HW_INLINE void follow_curve(uint32_t axes[3][RUN], size_t count, int dimensions) {
    for (int level = 0; level < HW_HILBERT_BITS / dimensions; level++) {
        uint32_t below = (uint32_t)INT32_MAX >> level;
        for (size_t i = 0; i < count; i++) {
            for (int axis = 0; axis < dimensions; axis++) {
                uint32_t is_set = (uint32_t)((int32_t)(axes[axis][i] << level) >> 31),
                         swapped = (axes[0][i] ^ axes[axis][i]) & below & ~is_set;
                axes[0][i] ^= (below & is_set) | swapped;
                axes[axis][i] ^= swapped;
            }
        }
    }
}

/* Reads the interleaved bits as a Gray code. */
HW_INLINE uint64_t key_of(uint32_t axes[3][RUN], size_t i, int dimensions) {
    hw_point high = {{0}}, low = {{0}};
    for (int axis = 0; axis < dimensions; axis++) {
        high.at[axis] = axes[dimensions - 1 - axis][i];
        low.at[axis] = high.at[axis] << HW_MORTON_BITS / dimensions;
    }
    uint64_t key =
        (uint64_t)hw_morton_key(high, dimensions) << HW_MORTON_BITS | hw_morton_key(low, dimensions);
    for (int shift = 1; shift < HW_HILBERT_BITS; shift *= 2) key ^= key >> shift;
    return key;
}

HW_INLINE void set_run(hw_keyed *items, size_t count, const hw_point *points, int skipped, int dimensions) {
    HW_ALIGNED uint32_t axes[3][RUN];
    uint64_t keys[RUN] = {0};
    size_t padded = hw_round_up(count, HW_LANES);
    for (size_t i = 0; i < padded; i++)
        for (int axis = 0; axis < dimensions; axis++)
            axes[axis][i] = points[items[HW_MIN(i, count - 1)].value].at[axis] << skipped;
    follow_curve(axes, padded, dimensions);
    for (size_t i = 0; i < padded; i++) keys[i] = key_of(axes, i, dimensions);
    for (size_t i = 0; i < count; i++) items[i].key = keys[i];
}

static void set_keys(hw_keyed *items, size_t count, const hw_point *points, int dimensions, int skipped) {
    for (size_t first = 0; first < count; first += RUN) {
        if (dimensions == 2)
            set_run(items + first, HW_MIN(count - first, RUN), points, skipped, 2);
        else
            set_run(items + first, HW_MIN(count - first, RUN), points, skipped, 3);
    }
}

HW_DEFINE_KERNELS(hw_hilbert_kernels) = {set_keys};
