#include "particles/extent.h"

#include "base/maths.h"
#include "particles/positions/bulk.h"

static const uint32_t HALF_SIDE = 1U << 31;
enum { SAMPLE = 251 };

typedef struct range {
    uint32_t low, high;
} range;

static range range_of(const hw_store *store, hw_kinds kinds, int axis, uint32_t origin) {
    range found = {UINT32_MAX, 0};
    HW_FOR_KINDS(kind, kinds) {
        const hw_table *table = &store->tables[kind];
        const uint32_t *at = HW_AT(uint32_t, table, HW_X + axis, 0);
        /* Once it is half the side there is nothing more to learn, and a sample usually shows that. */
        const size_t strides[] = {1 + table->count / SAMPLE, 1};
        for (size_t pass = 0; pass < HW_COUNT_OF(strides); pass++)
            for (size_t i = 0;
                 i < table->count && (found.high < found.low || found.high - found.low < HALF_SIDE);
                 i += strides[pass])
                found = (range){HW_MIN(found.low, at[i] - origin), HW_MAX(found.high, at[i] - origin)};
    }
    uint64_t extremes[2] = {~found.low, found.high};
    hw_ranks_reduce(store->ranks, extremes, 2, HW_MAXIMUM);
    return (range){~(uint32_t)extremes[0], (uint32_t)extremes[1]};
}

/* Particles in a plane count as a layer one spacing thick. */
static double least_thickness(double widest, uint64_t count) {
    return widest / sqrt((double)HW_MAX(count, 1));
}

static hw_extent open_extent(const hw_store *store, hw_bulk bulk) {
    hw_extent extent = {.volume = 1, .part = 1};
    for (int axis = 0; axis < store->space.dimensions; axis++) {
        extent.centre[axis] = (bulk.low[axis] + bulk.high[axis]) / 2;
        extent.size[axis] =
            fmax(bulk.high[axis] - bulk.low[axis], least_thickness(hw_bulk_scale(&bulk), bulk.count));
        extent.volume *= extent.size[axis];
    }
    return extent;
}

hw_extent hw_store_extent(const hw_store *store, hw_kinds kinds) {
    if (store->space.open) return open_extent(store, hw_store_bulk(store, kinds));
    const hw_space *space = &store->space;
    uint64_t count = hw_store_total(store, kinds);
    hw_extent extent = {.volume = 1, .part = 1};
    double widest = 0;
    for (int axis = 0; axis < space->dimensions; axis++) {
        extent.size[axis] = space->size[axis];
        extent.centre[axis] = space->size[axis] / 2;
        /* A gap of over half the side holds the box's edge or its middle. */
        for (uint32_t half = 0; half < 2 && count > 0; half++) {
            range filled = range_of(store, kinds, axis, half * HALF_SIDE);
            uint32_t width = filled.high - filled.low;
            if (width >= HALF_SIDE) continue;
            extent.size[axis] = (width + 1.0) * space->step[axis];
            uint32_t middle = half * HALF_SIDE + filled.low + width / 2;
            extent.centre[axis] = middle * space->step[axis];
        }
        widest = fmax(widest, extent.size[axis]);
    }
    for (int axis = 0; axis < space->dimensions; axis++) {
        extent.size[axis] = fmin(fmax(extent.size[axis], least_thickness(widest, count)), space->size[axis]);
        extent.volume *= extent.size[axis];
        extent.part *= extent.size[axis] / space->size[axis];
    }
    return extent;
}

/* The outskirts of a cluster are so thin that its bounds are far out and jump from step to step. So a crowd
 * is framed by all but its outermost particles. */
static hw_bulk framed_bulk(const hw_store *store, hw_kinds kinds, bool close_up) {
    const size_t smallest_crowd = 100;
    const double outskirts = 0.1;
    hw_bulk bulk = hw_store_bulk(store, kinds);
    if (close_up) return hw_bulk_trim(store, kinds, &bulk, bulk.count / 4);
    if (bulk.count < smallest_crowd) return bulk;
    hw_bulk inner = hw_bulk_trim(store, kinds, &bulk, hw_bulk_outermost(&bulk));
    for (int axis = 0; axis < 3; axis++) {
        bulk.low[axis] = fmax(bulk.low[axis], inner.low[axis] - outskirts * hw_bulk_width(&inner));
        bulk.high[axis] = fmin(bulk.high[axis], inner.high[axis] + outskirts * hw_bulk_width(&inner));
    }
    return bulk;
}

hw_extent hw_store_frame(const hw_store *store, hw_kinds kinds, bool close_up) {
    const double with_margin = 1.1;
    const hw_space *space = &store->space;
    hw_extent frame =
        space->open ? open_extent(store, framed_bulk(store, kinds, close_up)) : hw_store_extent(store, kinds);
    for (int axis = 0; axis < space->dimensions; axis++)
        if (space->open || frame.size[axis] < space->size[axis]) frame.size[axis] *= with_margin;
    return frame;
}

hw_mass_sums hw_store_masses(const hw_store *store, hw_kinds kinds) {
    const double resolution = 0x1p34; /* times HW_MAX_PARTICLES, it fits in 64 bits */
    hw_particle_set set = hw_store_arrays(store, kinds);
    double heaviest = hw_set_mass_bounds(&set, kinds).heaviest;
    uint64_t total = 0, squares = 0;
    HW_FOR_KINDS(kind, heaviest > 0 ? kinds : 0) {
        const hw_table *table = &store->tables[kind];
        uint64_t times = hw_table_stores(table, HW_MASS) ? 1 : table->count;
        for (size_t slot = 0; slot < hw_table_values(table, HW_MASS); slot++) {
            double part = hw_table_mass(table, slot) / heaviest;
            total += times * (uint64_t)llrint(part * resolution);
            squares += times * (uint64_t)llrint(part * part * resolution);
        }
    }
    hw_mass_sums sums = {.total = hw_ranks_wide_total(store->ranks, total) / resolution * heaviest};
    sums.squares = hw_ranks_wide_total(store->ranks, squares) / resolution * heaviest * heaviest;
    return sums;
}
