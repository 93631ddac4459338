#include "analysis/galaxy_index/owners/tile_kernels.h"

#include "base/simd/gather.h"

enum { RUN = 512 };

/* A level at a time for the whole run, so that no load waits for another. Every shift is by a constant, since
 * WebAssembly would do any other a lane at a time. */
HW_INLINE void find_tiles(hw_body_tiles tiles, const uint32_t *const *axes, size_t count, int32_t *links,
                          int dimensions) {
    vint deeper = {0};
    for (size_t i = 0; i < count; i += HW_LANES) {
        vuint cell = {0};
        for (int axis = dimensions - 1; axis >= 0; axis--)
            cell = cell * tiles.top_across + ((v_load_bits(axes[axis] + i) >> 16) * tiles.top_across >> 16);
        vint link = v_gather(tiles.top, (vint)cell);
        v_store_bits(links + i, (vuint)link);
        deeper |= link;
    }
    for (uint32_t bit = (1U << 31) / tiles.top_across; v_any(deeper < 0); bit /= 2) {
        deeper = (vint){0};
        for (size_t i = 0; i < count; i += HW_LANES) {
            vint link = (vint)v_load(links + i), is_split = link < 0;
            if (!v_any(is_split)) continue;
            vint child = {0};
            for (int axis = 0; axis < dimensions; axis++)
                child |= ((v_load_bits(axes[axis] + i) & bit) != 0) & (1 << axis);
            link = v_select_ints(is_split, v_gather(tiles.links, (~link + child) & is_split), link);
            v_store_bits(links + i, (vuint)link);
            deeper |= link;
        }
    }
}

/* Whether most bodies are in the tile of the one before, and few tiles are visited. */
static bool are_compact(const int32_t *tiles, size_t count) {
    enum { MOST_TILES = 20, SHORTEST_MEAN_RUN = 3 };
    uint32_t changes = 0;
    for (size_t i = 1; i < count; i++) changes += tiles[i] != tiles[i - 1];
    if (changes > count / SHORTEST_MEAN_RUN) return false;
    uint64_t visited = 0;
    for (size_t i = 0; i < count; i++) visited |= (uint64_t)1 << (tiles[i] & 63);
    return __builtin_popcountll(visited) <= MOST_TILES;
}

static bool count_bodies(hw_chunk chunk, const hw_body_tiles *tiles, uint32_t *restrict counts) {
    int32_t *links = HW_AT(int32_t, chunk.table, HW_OWNER, chunk.first);
    for (size_t first = 0; first < chunk.count; first += RUN) {
        size_t count = HW_MIN(chunk.count - first, RUN);
        const uint32_t *axes[3];
        for (int axis = 0; axis < 3; axis++)
            axes[axis] = HW_AT(uint32_t, chunk.table, HW_X + axis, chunk.first + first);
        if (chunk.table->dimensions == 2)
            find_tiles(*tiles, axes, count, links + first, 2);
        else
            find_tiles(*tiles, axes, count, links + first, 3);
    }
    if (are_compact(links, chunk.count)) return false;
    for (size_t i = 0; i < chunk.count; i++) counts[links[i]]++;
    return true;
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
