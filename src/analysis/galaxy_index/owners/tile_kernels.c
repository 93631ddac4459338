#include "analysis/galaxy_index/owners/tile_kernels.h"

#include "base/simd/gather.h"

enum { RUN = 512 };

/* A level at a time for the whole run, so that no load waits for another. */
HW_INLINE void find_tiles(hw_body_tiles tiles, const uint32_t *const *axes, size_t count, int32_t *links,
                          int dimensions) {
    int level = tiles.top_level;
    vint deeper = {0};
    for (size_t i = 0; i < count; i += HW_LANES) {
        vuint cell = {0};
        for (int axis = 0; axis < dimensions; axis++)
            cell |= v_load_bits(axes[axis] + i) >> (32 - level) << (axis * level);
        vint link = v_gather(tiles.top, (vint)cell);
        v_store_bits(links + i, (vuint)link);
        deeper |= link;
    }
    for (; v_any(deeper < 0); level++) {
        deeper = (vint){0};
        for (size_t i = 0; i < count; i += HW_LANES) {
            vint link = (vint)v_load(links + i), is_split = link < 0;
            if (!v_any(is_split)) continue;
            vuint child = {0};
            for (int axis = 0; axis < dimensions; axis++)
                child |= (v_load_bits(axes[axis] + i) >> (31 - level) & 1) << axis;
            link = v_select_ints(is_split, v_gather(tiles.links, (~link + (vint)child) & is_split), link);
            v_store_bits(links + i, (vuint)link);
            deeper |= link;
        }
    }
}

static void count_bodies(hw_chunk chunk, const hw_body_tiles *tiles, uint32_t *restrict counts) {
    for (size_t first = chunk.first; first < chunk.first + chunk.count; first += RUN) {
        size_t count = HW_MIN(chunk.first + chunk.count - first, RUN);
        const uint32_t *axes[3];
        for (int axis = 0; axis < 3; axis++) axes[axis] = HW_AT(uint32_t, chunk.table, HW_X + axis, first);
        int32_t *links = HW_AT(int32_t, chunk.table, HW_OWNER, first);
        if (chunk.table->dimensions == 2)
            find_tiles(*tiles, axes, count, links, 2);
        else
            find_tiles(*tiles, axes, count, links, 3);
        for (size_t i = 0; i < count; i++) counts[links[i]]++;
    }
}

HW_INLINE void move_in(hw_chunk chunk, uint32_t *restrict next, uint32_t *restrict positions,
                       size_t dimensions) {
    enum { AHEAD = 16 }; /* words of a tile's positions that are fetched before they are written */
    const uint32_t *axes[3];
    for (int axis = 0; axis < 3; axis++) axes[axis] = HW_AT(uint32_t, chunk.table, HW_X + axis, chunk.first);
    uint32_t *restrict places = HW_AT(uint32_t, chunk.table, HW_OWNER, chunk.first);
    for (size_t i = 0; i < chunk.count; i++) {
        places[i] = next[places[i]]++;
        uint32_t *position = positions + places[i] * dimensions;
        __builtin_prefetch(position + AHEAD, 1);
        for (size_t axis = 0; axis < dimensions; axis++) position[axis] = axes[axis][i];
    }
}

static void move_bodies(hw_chunk chunk, uint32_t *next, uint32_t *positions) {
    if (chunk.table->dimensions == 2)
        move_in(chunk, next, positions, 2);
    else
        move_in(chunk, next, positions, 3);
}

static void load_batch(hw_point_batch *batch, const uint32_t *positions, int dimensions, size_t first,
                       size_t count) {
    for (size_t i = 0; i < count; i += HW_LANES) {
        const uint32_t *records = positions + (first + i) * (size_t)dimensions;
        vquad body = dimensions == 2 ? v_load_records(records, sizeof(uint32_t[2]))
                                     : v_load_records(records, sizeof(uint32_t[3]));
        for (int axis = 0; axis < 3; axis++) v_store(batch->fields[axis] + i, body.field[axis]);
        v_store_bits(batch->fields[HW_DESTINATION] + i, (vuint)v_lanes() + (uint32_t)(first + i));
    }
}

HW_DEFINE_KERNELS(hw_tile_kernels) = {count_bodies, move_bodies, load_batch};
