#include "solver/classic/wells.h"

#include <math.h>

enum {
    FEW_WELLS = 8,    /* so few that looking at them all is quicker than looking them up */
    NEIGHBOURHOOD = 3 /* the radius that has lists of its own */
};

/* Copies out the lists of the cells up to `spread` from the point's. */
static size_t gather(const hw_wells *wells, const hw_bins *bins, hw_point point, const int spread[2],
                     hw_keyed *found) {
    const uint32_t *starts = bins->starts.data, *items = bins->items.data;
    const hw_keyed *order = wells->order.data;
    size_t count = 0;
    for (int dy = -spread[1]; dy <= spread[1]; dy++) {
        int row = hw_wrap_cell(hw_cell_of(point.at[1], bins->size[1]) + dy, bins->size[1]);
        for (int dx = -spread[0]; dx <= spread[0]; dx++) {
            int cell = row * bins->size[0] +
                       hw_wrap_cell(hw_cell_of(point.at[0], bins->size[0]) + dx, bins->size[0]);
            for (uint32_t item = starts[cell]; item < starts[cell + 1]; item++)
                found[count++] = order[items[item]];
        }
    }
    return count;
}

static hw_status refresh_bins(hw_wells *wells, const hw_space *space, const hw_particle_set *particles,
                              hw_workers *workers, hw_blocks blocks, hw_bin_span cover, hw_bins *bins,
                              uint64_t *moves, hw_error *error) {
    if (*moves == particles->moves) return HW_OK;
    HW_TRY(hw_wells_update(wells, particles, workers, error));
    HW_TRY(
        hw_bins_build(bins, space, blocks.count, cover, wells->sources.data, wells->count, workers, error));
    *moves = particles->moves;
    return HW_OK;
}

hw_status hw_wells_near(hw_wells *wells, const hw_space *space, const hw_particle_set *particles,
                        hw_workers *workers, hw_blocks blocks, hw_point point, int radius, hw_buffer *found,
                        hw_ids *ids, hw_error *error) {
    size_t count = hw_set_count(particles, HW_PULLING);
    HW_TRY(hw_buffer_reserve(found, 2 * (uint64_t)count, sizeof(hw_keyed), error));
    bool all = count <= FEW_WELLS;
    hw_bin_span round = {{0, 0}, 0};
    const hw_bin_span own_block = round;
    for (int axis = 0; axis < 2; axis++) {
        /* Where B does not divide the side, the mesh's blocks can be narrower than B. */
        double narrowness = (double)blocks.width * blocks.count[axis] / space->size[axis];
        round.spread[axis] = (int)fmin(ceil(radius * fmax(narrowness, 1)), blocks.count[axis]);
        all = all || 2 * round.spread[axis] + 1 >= blocks.count[axis];
    }
    if (all) {
        if (wells->edits != particles->edits) HW_TRY(hw_wells_update(wells, particles, workers, error));
        memcpy(found->data, wells->order.data, count * sizeof(hw_keyed));
    } else if (radius == NEIGHBOURHOOD) {
        HW_TRY(refresh_bins(wells, space, particles, workers, blocks, round, &wells->by_neighbourhood,
                            &wells->neighbourhood_moves, error));
        count = gather(wells, &wells->by_neighbourhood, point, own_block.spread, found->data);
    } else {
        HW_TRY(refresh_bins(wells, space, particles, workers, blocks, own_block, &wells->by_block,
                            &wells->block_moves, error));
        count = gather(wells, &wells->by_block, point, round.spread, found->data);
    }
    *ids = (hw_ids){hw_sort_to_keys(found->data, count), count};
    return HW_OK;
}
