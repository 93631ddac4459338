/* The tiles that can hold a source within the cut-off of a tile's targets. */
#ifndef HW_SOLVER_FMM_NEIGHBOUR_TILES_H
#define HW_SOLVER_FMM_NEIGHBOUR_TILES_H

#include "base/maths.h"
#include "particles/tree/tree.h"

/* The mesh keeps a tile wider than half the cut-off, so this leaves room to spare. */
enum { HW_MOST_TILES_ACROSS = 7, HW_MOST_NEIGHBOUR_TILES = 7 * 7 * 7 };

/* The cut-off, with a margin for the rounding of the walk's own tests. */
#define HW_WIDE_CUTOFF 1.001F

/* Lists each of them once, the tile itself included, in an order that follows from the tile alone. */
static inline size_t hw_neighbour_tiles(const hw_tree *tree, uint32_t tile, uint32_t *neighbours) {
    const hw_tile_keys *keys = &tree->sorted.keys;
    int first[3], span[3];
    hw_tile_coordinates(keys->tiling, tile, first);
    for (int axis = 0; axis < 3; axis++) {
        int across = 1 << keys->tiling.bits[axis];
        int reach =
            across > 1 ? (int)ceilf(HW_WIDE_CUTOFF * (float)across / (tree->step[axis] * 0x1p32F)) : 0;
        span[axis] = HW_MIN(2 * reach + 1, across);
        HW_ASSERT(span[axis] <= HW_MOST_TILES_ACROSS);
        first[axis] -= reach;
    }
    size_t count = 0;
    for (int z = 0; z < span[2]; z++)
        for (int y = 0; y < span[1]; y++)
            for (int x = 0; x < span[0]; x++)
                neighbours[count++] = hw_tile_at(keys, (int[]){first[0] + x, first[1] + y, first[2] + z});
    return count;
}

#endif
