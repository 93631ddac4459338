/* A counting sort of the bodies' positions by tile. A body's owner column holds its tile after the count, and
 * its place in the sorted order after the move. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_OWNERS_TILE_KERNELS_H
#define HW_ANALYSIS_GALAXY_INDEX_OWNERS_TILE_KERNELS_H

#include "analysis/galaxy_index/owners/owner_kernels.h"
#include "analysis/galaxy_index/owners/tiles.h"

/* `positions` has each body's coordinates together, one for each dimension. */
typedef struct hw_tile_kernels {
    /* Returns false, and counts nothing, if the bodies lie close enough together to need no sorting. */
    bool (*count)(hw_chunk chunk, const hw_body_tiles *tiles, uint32_t *counts);
    void (*move)(hw_chunk chunk, uint32_t *next, uint32_t *positions);
    /* Each point's destination is its place. It reads on for a vector of positions past the end. */
    void (*load)(hw_point_batch *batch, const uint32_t *positions, int dimensions, size_t first,
                 size_t count);
} hw_tile_kernels;

HW_DECLARE_KERNELS(hw_tile_kernels)

#endif
