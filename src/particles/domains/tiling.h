/* Tiles: the cells at one level of the Morton (Z-order) curve, near-cubic however the box's sides differ. */
#ifndef HW_PARTICLES_DOMAINS_TILING_H
#define HW_PARTICLES_DOMAINS_TILING_H

#include "particles/space.h"

/* The box's shape. A shorter axis is halved only from a deeper level on, once the others are as short. */
typedef struct hw_aspect {
    int dimensions;
    int first_level[3];
} hw_aspect;

hw_aspect hw_aspect_of(const hw_space *space);

typedef struct hw_tiling {
    int bits[3];
    int level;
} hw_tiling;

hw_tiling hw_tiling_at(hw_aspect aspect, int level);

static inline uint32_t hw_tile_count(hw_tiling tiling) {
    return 1U << (tiling.bits[0] + tiling.bits[1] + tiling.bits[2]);
}

typedef struct hw_tile_range {
    uint32_t first, end;
} hw_tile_range;

/* A tile's number along the curve is the sum of its coordinates' entries. */
typedef struct hw_tile_keys {
    hw_tiling tiling;
    const uint32_t *of[3];
} hw_tile_keys;

static inline size_t hw_tile_key_count(hw_tiling tiling) {
    return ((size_t)1 << tiling.bits[0]) + ((size_t)1 << tiling.bits[1]) + ((size_t)1 << tiling.bits[2]);
}

/* Fills that many entries. */
hw_tile_keys hw_tile_keys_make(hw_tiling tiling, uint32_t *entries);

static inline uint32_t hw_tile_of(const hw_tile_keys *keys, hw_point point) {
    uint32_t tile = 0;
    for (int axis = 0; axis < 3; axis++)
        tile += keys->of[axis][(uint64_t)point.at[axis] << keys->tiling.bits[axis] >> 32];
    return tile;
}

/* The coordinates wrap. */
static inline uint32_t hw_tile_at(const hw_tile_keys *keys, const int coordinates[3]) {
    uint32_t tile = 0;
    for (int axis = 0; axis < 3; axis++)
        tile += keys->of[axis][(uint32_t)coordinates[axis] & ((1U << keys->tiling.bits[axis]) - 1)];
    return tile;
}

void hw_tile_coordinates(hw_tiling tiling, uint32_t tile, int coordinates[3]);

#endif
