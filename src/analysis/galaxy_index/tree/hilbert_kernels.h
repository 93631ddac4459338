/* Keys along the Hilbert curve, by John Skilling's transform. Unlike the Morton curve it never jumps, so
 * any run of points along it has a tight bounding box. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_TREE_HILBERT_KERNELS_H
#define HW_ANALYSIS_GALAXY_INDEX_TREE_HILBERT_KERNELS_H

#include "base/simd/isa.h"
#include "base/sort.h"
#include "particles/space.h"

/* A key has this many of a point's leading bits, shared among its axes. */
enum { HW_HILBERT_BITS = 2 * HW_MORTON_BITS };

typedef struct hw_hilbert_kernels {
    /* Each item's value numbers its point. The key leaves out `skipped` leading bits of each axis. */
    void (*set_keys)(hw_keyed *items, size_t count, const hw_point *points, int dimensions, int skipped);
} hw_hilbert_kernels;

HW_DECLARE_KERNELS(hw_hilbert_kernels)

#endif
