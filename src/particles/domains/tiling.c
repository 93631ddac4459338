#include "particles/domains/tiling.h"

#include "base/maths.h"

hw_aspect hw_aspect_of(const hw_space *space) {
    hw_aspect aspect = {.dimensions = space->dimensions};
    for (int axis = 0; axis < space->dimensions && !space->open; axis++)
        aspect.first_level[axis] = (int)lround(log2(hw_space_longest_side(space) / space->size[axis]));
    return aspect;
}

hw_tiling hw_tiling_at(hw_aspect aspect, int level) {
    hw_tiling tiling = {.level = level};
    for (int axis = 0; axis < aspect.dimensions; axis++)
        tiling.bits[axis] = HW_MAX(level - aspect.first_level[axis], 0);
    return tiling;
}

hw_tile_keys hw_tile_keys_make(hw_tiling tiling, uint32_t *entries) {
    uint32_t *keys[3];
    for (int axis = 0; axis < 3; axis++) {
        keys[axis] = memset(entries, 0, sizeof *entries << tiling.bits[axis]);
        entries += (size_t)1 << tiling.bits[axis];
    }
    for (int bit = 0, place = 0; bit < tiling.level; bit++) {
        for (int axis = 0; axis < 3; axis++) {
            if (bit >= tiling.bits[axis]) continue;
            for (uint32_t at = 0; at < 1U << tiling.bits[axis]; at++)
                keys[axis][at] |= (at >> bit & 1) << place;
            place++;
        }
    }
    return (hw_tile_keys){tiling, {keys[0], keys[1], keys[2]}};
}

void hw_tile_coordinates(hw_tiling tiling, uint32_t tile, int coordinates[3]) {
    coordinates[0] = coordinates[1] = coordinates[2] = 0;
    for (int bit = 0; bit < tiling.level; bit++) {
        for (int axis = 0; axis < 3; axis++) {
            if (bit >= tiling.bits[axis]) continue;
            coordinates[axis] |= (int)(tile & 1) << bit;
            tile >>= 1;
        }
    }
}
