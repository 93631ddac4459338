/* Plain loops, which the compiler vectorises because their widths are constants. */
#include "particles/edit/batch_kernels.h"

#include <float.h>

#include "base/simd/simd.h"
#include "particles/edit/edits.h"

/* Adding this to a double below 2^51 leaves the nearest integer in its low bits. */
static const double ROUNDER = 0x1.8p52;

HW_INLINE uint32_t lattice_point(double steps, uint64_t *outside) {
    double shifted = steps + ROUNDER;
    uint64_t bits, lowest;
    memcpy(&bits, &shifted, sizeof bits);
    memcpy(&lowest, &(double){ROUNDER - 0x1p32}, sizeof lowest);
    *outside |= (bits - lowest) >> 33;
    return (uint32_t)bits;
}

HW_INLINE bool place_as(const hw_space *space, const double *from, size_t width, size_t count,
                        uint32_t *restrict x, uint32_t *restrict y, uint32_t *restrict z, int dimensions) {
    const double step[3] = {space->step[0], space->step[1], space->step[2]};
    uint64_t outside = 0;
    for (size_t i = 0; i < count; i++) {
        x[i] = lattice_point(from[i * width] / step[0], &outside);
        y[i] = lattice_point(from[i * width + 1] / step[1], &outside);
        if (dimensions == 3) z[i] = lattice_point(from[i * width + 2] / step[2], &outside);
    }
    return outside == 0;
}

static bool place(const hw_space *space, const double *from, size_t width, size_t count,
                  uint32_t *const *axes) {
    if (space->dimensions == 3) return place_as(space, from, 3, count, axes[0], axes[1], axes[2], 3);
    return width == 2 ? place_as(space, from, 2, count, axes[0], axes[1], NULL, 2)
                      : place_as(space, from, 3, count, axes[0], axes[1], NULL, 2);
}

HW_INLINE bool copy_as(const hw_space *space, const double *from, size_t width, size_t count,
                       double *restrict x, double *restrict y, double *restrict z, int dimensions) {
    const double low = space->open ? -DBL_MAX : 0;
    double high[3];
    for (int axis = 0; axis < 3; axis++) high[axis] = space->open ? INFINITY : space->size[axis];
    int inside = 1;
    for (size_t i = 0; i < count; i++) {
        /* Adding 0 turns -0 into 0. */
        x[i] = from[i * width] + 0.0;
        y[i] = from[i * width + 1] + 0.0;
        inside &= (x[i] >= low) & (x[i] < high[0]) & (y[i] >= low) & (y[i] < high[1]);
        if (dimensions == 2) continue;
        z[i] = from[i * width + 2] + 0.0;
        inside &= (z[i] >= low) & (z[i] < high[2]);
    }
    return inside;
}

static bool copy(const hw_space *space, const double *from, size_t width, size_t count, double *const *axes) {
    if (space->dimensions == 3) return copy_as(space, from, 3, count, axes[0], axes[1], axes[2], 3);
    return copy_as(space, from, width, count, axes[0], axes[1], NULL, 2);
}

static bool scale(int dimensions, const float *from, size_t count, double to_peculiar, double a,
                  float *const *axes) {
    const float limit = (float)(HW_LARGEST_FLOAT / 2 / fmax(fabs(to_peculiar), 1));
    int unsound = 0;
    for (size_t i = 0; i < 3 * count; i++) unsound |= !(fabsf(from[i]) < limit);
    if (unsound) return false;
    float *restrict x = axes[0], *restrict y = axes[1], *restrict z = axes[2];
    for (size_t i = 0; dimensions == 3 && i < count; i++) {
        x[i] = (float)(from[3 * i] * to_peculiar * a);
        y[i] = (float)(from[3 * i + 1] * to_peculiar * a);
        z[i] = (float)(from[3 * i + 2] * to_peculiar * a);
    }
    for (size_t i = 0; dimensions == 2 && i < count; i++) {
        x[i] = (float)(from[3 * i] * to_peculiar * a);
        y[i] = (float)(from[3 * i + 1] * to_peculiar * a);
    }
    return true;
}

HW_DEFINE_KERNELS(hw_batch_kernels) = {place, copy, scale};
