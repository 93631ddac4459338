/* For each cell of a grid, a list of the pulling wells in or round it. */
#ifndef HW_SOLVER_CLASSIC_BINS_H
#define HW_SOLVER_CLASSIC_BINS_H

#include "base/memory.h"
#include "base/workers.h"
#include "particles/space.h"

/* A pulling well, as the kernels load it. */
typedef struct hw_source {
    uint32_t position[2];
    float mass;
    float softening2;
} hw_source;

/* The cells that list a well: those up to `spread` from its own, and, unless it is 0, within `radius` of it.
 */
typedef struct hw_bin_span {
    int spread[2];
    double radius;
} hw_bin_span;

typedef struct hw_bins {
    int size[2];
    hw_buffer starts; /* cell c lists items[starts[c] .. starts[c + 1] - 1] */
    hw_buffer items;  /* places among the sources, rising within a list */
    size_t longest;   /* of the lists */
} hw_bins;

hw_status hw_bins_build(hw_bins *bins, const hw_space *space, const int size[2], hw_bin_span cover,
                        const hw_source *sources, size_t count, hw_workers *workers, hw_error *error);
void hw_bins_free(hw_bins *bins);

#endif
