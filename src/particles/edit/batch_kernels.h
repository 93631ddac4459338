/* The fast way to turn interleaved coordinates into the store's columns. Where it fails, the caller goes over
 * the values one by one. */
#ifndef HW_PARTICLES_EDIT_BATCH_KERNELS_H
#define HW_PARTICLES_EDIT_BATCH_KERNELS_H

#include "base/simd/isa.h"
#include "particles/space.h"

/* Each returns false if a value is out of the range that it handles. */
typedef struct hw_batch_kernels {
    /* Positions of `width` values, 2 or 3, within a side of 0. */
    bool (*place)(const hw_space *space, const double *from, size_t width, size_t count,
                  uint32_t *const *axes);
    /* The same as doubles, which must need no wrapping. */
    bool (*copy)(const hw_space *space, const double *from, size_t width, size_t count, double *const *axes);
    /* Velocities of 3 values. */
    bool (*scale)(int dimensions, const float *from, size_t count, double to_peculiar, double a,
                  float *const *axes);
} hw_batch_kernels;

HW_DECLARE_KERNELS(hw_batch_kernels)

#endif
