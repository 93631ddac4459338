/* For kernels: particles' positions as floats, measured from a point near them so that they stay precise. */
#ifndef HW_SOLVER_FMM_OFFSETS_H
#define HW_SOLVER_FMM_OFFSETS_H

#include "base/simd/runs.h"
#include "particles/tree/tree.h"

/* A lattice point, and a length beyond it on each axis. */
typedef struct origin {
    uint32_t point[3];
    float beyond[3];
} origin;

/* The length that a fine position stands for, in lattice steps. */
#define FINE_STEPS (1.0F / (1 << HW_FINE_BITS))

/* A point that lies within a lattice step of the box's centre, and exactly on the particle if that is all the
 * box holds. */
HW_INLINE origin origin_near(const hw_tree *tree, hw_bounds box, size_t particle) {
    origin near = {{box.centre[0], box.centre[1], box.centre[2]}, {0}};
    for (int axis = 0; axis < 3 && tree->sorted.fine[0]; axis++)
        near.beyond[axis] = (float)(int32_t)(tree->sorted.fine[axis][particle] >> (32 - HW_FINE_BITS)) *
                            (FINE_STEPS * tree->step[axis]);
    return near;
}

/* A copy of what a loop reads of a tree, which the loop's own stores cannot be thought to change. */
typedef struct position_arrays {
    const uint32_t *axes[3], *fine[3];
    float step[3];
} position_arrays;

HW_INLINE position_arrays positions_of(const hw_tree *tree) {
    const hw_sorted *sorted = &tree->sorted;
    return (position_arrays){{sorted->axes[0], sorted->axes[1], sorted->axes[2]},
                             {sorted->fine[0], sorted->fine[1], sorted->fine[2]},
                             {tree->step[0], tree->step[1], tree->step[2]}};
}

HW_INLINE vfloat v_offset(const position_arrays *arrays, size_t first, const origin *from, int axis,
                          bool fine) {
    vfloat step = v_all(arrays->step[axis]), beyond = v_all(-from->beyond[axis]);
    if (fine)
        beyond = v_fma(v_float((vint)(v_load_bits(arrays->fine[axis] + first) >> (32 - HW_FINE_BITS))),
                       FINE_STEPS * step, beyond);
    return v_fma(v_float((vint)(v_load_bits(arrays->axes[axis] + first) - from->point[axis])), step, beyond);
}

#endif
