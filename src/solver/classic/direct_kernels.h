/* The direct pull of wells: near * M / (d^2 + softening^2), with near = max(0, 1 - d * fade). */
#ifndef HW_SOLVER_CLASSIC_DIRECT_KERNELS_H
#define HW_SOLVER_CLASSIC_DIRECT_KERNELS_H

#include "mesh/cic/acceleration_grid.h"
#include "solver/classic/bins.h"

typedef struct hw_direct_sum {
    const hw_source *sources;
    size_t count;
    const hw_bins *bins;         /* NULL: every source pulls every target */
    const uint32_t *position[2]; /* of the sources again, for a search through them all */
    float step[2];               /* of the lattice */
    float fade;
} hw_direct_sum;

typedef struct hw_rectangle {
    uint32_t centre[2];
    float half[2]; /* of its width and height, as lengths */
} hw_rectangle;

/* A batch has at most HW_CHUNK targets, in groups of this many. A set of groups has a bit for each. */
enum { HW_TARGET_GROUP = HW_CHUNK / 64 };
typedef uint64_t hw_target_groups;

typedef struct hw_direct_kernels {
    /* Adds to the targets' accelerations, and sets their omega2. None may be -0, or its bits would depend on
     * whether a sum of 0 is added or skipped. Only a sum with bins can leave groups out. */
    void (*add)(hw_direct_sum sum, hw_targets targets, hw_target_groups left_out);
} hw_direct_kernels;

HW_DECLARE_KERNELS(hw_direct_kernels)

#endif
