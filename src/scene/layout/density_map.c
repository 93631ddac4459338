#include "scene/layout/density_map.h"

#include <math.h>

#include "base/maths.h"

/* The map has about this many bodies to a node, within these bounds along the longer side. */
enum { BODIES_PER_NODE = 4, COARSEST = 32, FINEST = 512 };

static void choose_size(const double sides[2], uint64_t bodies, int size[2]) {
    double longer = exp2(round(log2(((double)bodies + 1) / BODIES_PER_NODE) / 2));
    for (int axis = 0; axis < 2; axis++)
        size[axis] = (int)ceil(fmin(fmax(longer, COARSEST), FINEST) * sides[axis] / fmax(sides[0], sides[1]));
}

double hw_density_map_bytes(const hw_store *store) {
    uint64_t bodies = hw_store_total(store, HW_ALL_KINDS);
    int size[2];
    choose_size(store->space.size, bodies, size);
    return hw_deposit_bytes(size, bodies, store->workers);
}

/* In several running sums, so that no addition waits for the last. */
static double sum_of(const float *values, size_t count) {
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        for (size_t k = 0; k < 4; k++) sums[k] += values[i + k];
    for (; i < count; i++) sums[0] += values[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

hw_status hw_density_map_build(hw_density_map *map, hw_store *store, hw_kinds bodies, hw_error *error) {
    const double *sides = memcpy(map->sides, store->space.size, sizeof map->sides);
    hw_particle_set particles = hw_store_arrays(store, bodies);
    hw_mass_bounds masses = hw_set_mass_bounds(&particles, bodies);
    int size[2];
    choose_size(sides, masses.count, size);
    if (memcmp(size, map->size, sizeof size) != 0) hw_deposit_free(&map->deposit);
    memcpy(map->size, size, sizeof size);
    size_t count = (size_t)size[0] * (size_t)size[1];
    HW_TRY(hw_buffer_reserve(&map->nodes, count, sizeof(float), error));
    HW_TRY(hw_deposit_begin(&map->deposit, hw_store_compute(store), size, masses, error));
    hw_deposit_all(&map->deposit, &particles, bodies);
    HW_TRY(hw_deposit_add_ranks(&map->deposit, error));
    float *nodes = map->nodes.data;
    double unit = masses.heaviest > 0 ? masses.heaviest : 1;
    hw_deposit_end(&map->deposit, nodes, unit);
    double total = sum_of(nodes, count);
    float per_mean = total > 0 ? (float)((double)count / total) : 0;
    for (size_t i = 0; i < count; i++) nodes[i] *= per_mean;
    map->mean_mass = masses.count ? total * unit / (double)masses.count : 0;
    map->mean_spacing = (float)sqrt(sides[0] * sides[1] / fmax((double)masses.count, 1));
    map->mean_density = total * unit / (sides[0] * sides[1]);
    return HW_OK;
}

void hw_density_map_free(hw_density_map *map) {
    hw_buffer_free(&map->nodes);
    hw_deposit_free(&map->deposit);
}

float hw_density_map_at(const hw_density_map *map, double x, double y) {
    const float *nodes = map->nodes.data;
    const int *size = map->size;
    double at[2] = {x / map->sides[0] * size[0], y / map->sides[1] * size[1]}, across[2], density = 0;
    int before[2], after[2];
    for (int axis = 0; axis < 2; axis++) {
        across[axis] = at[axis] - floor(at[axis]);
        before[axis] = hw_wrap_cell((int)floor(at[axis]), size[axis]);
        after[axis] = before[axis] + 1 < size[axis] ? before[axis] + 1 : 0;
    }
    for (int above = 0; above < 2; above++) {
        const float *row = nodes + (above ? after[1] : before[1]) * size[0];
        density += (row[before[0]] * (1 - across[0]) + row[after[0]] * across[0]) *
                   (above ? across[1] : 1 - across[1]);
    }
    return (float)density;
}
