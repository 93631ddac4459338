#include "analysis/galaxy_index/candidates.h"

#include <float.h>
#include <math.h>

#include "analysis/galaxy_index/activity.h"
#include "base/maths.h"
#include "particles/domains/gathering.h"

/* Products of two factors this small still have a float's full precision. */
static const double SMALLEST_FACTOR = 1e-18;

static hw_status reserve(hw_candidates *candidates, hw_store *store, hw_error *error) {
    if (hw_store_total(store, HW_CANDIDATES) > HW_MAX_PARTICLES)
        return HW_FAIL(error, HW_UNSUPPORTED,
                       "every rank holds the whole catalogue, so there can be at most %llu sites and wells",
                       (unsigned long long)HW_MAX_PARTICLES);
    size_t count = candidates->count = (size_t)hw_store_total(store, HW_CANDIDATES);
    HW_TRY(hw_buffer_reserve(&candidates->rows, count, sizeof(hw_galaxy), error));
    HW_TRY(hw_buffer_reserve(&candidates->attractors, count, sizeof(hw_attractor), error));
    HW_TRY(hw_buffer_reserve(&candidates->holders, count, sizeof(int32_t), error));
    HW_TRY(hw_buffer_reserve(&candidates->max_speeds, count, sizeof(float), error));
    HW_TRY(hw_buffer_reserve(&candidates->order, count, 2 * sizeof(hw_keyed), error));
    HW_TRY(hw_buffer_reserve(&candidates->morton_rows, count, 4 * sizeof(uint32_t), error));
    HW_FOR_KINDS(kind, HW_CANDIDATES) HW_TRY(hw_table_unshare(&store->tables[kind], HW_OWNER, error));
    return HW_OK;
}

static hw_status start_rows(hw_candidates *candidates, hw_store *store, hw_error *error) {
    hw_keyed *order = candidates->order.data;
    hw_galaxy *rows = candidates->rows.data;
    hw_attractor *attractors = candidates->attractors.data;
    HW_TRY(hw_gathering_order(store, HW_CANDIDATES, order, error));
    hw_gathering_begin(store, rows, candidates->count * sizeof *rows);
    hw_gathering_begin(store, attractors, candidates->count * sizeof *attractors);
    for (size_t i = 0, own = hw_store_count(store, HW_CANDIDATES); i < own; i++) {
        hw_kind kind = hw_place_kind(order[i].value);
        size_t slot = hw_place_slot(order[i].value), row = (size_t)order[i].key;
        const hw_table *table = &store->tables[kind];
        *HW_AT(int32_t, table, HW_OWNER, slot) = (int32_t)row;
        attractors[row].point = hw_table_point(table, slot);
        rows[row] = (hw_galaxy){.id = hw_table_id(table, slot),
                                .kind = kind,
                                .well_mass = hw_table_mass(table, slot),
                                .host = HW_NOBODY,
                                .activity = hw_activity_of(kind, *HW_AT(float, table, HW_FEEDING, slot))};
        for (int axis = 0; axis < 3; axis++)
            rows[row].position[axis] = hw_table_coordinate(table, &store->space, axis, slot);
    }
    hw_gathering_end(store, rows, candidates->count * sizeof *rows);
    hw_gathering_end(store, attractors, candidates->count * sizeof *attractors);
    return hw_ranks_status(store->ranks, error);
}

static void set_costs(hw_candidates *candidates, const hw_space *space) {
    const hw_galaxy *rows = candidates->rows.data;
    double lightest = INFINITY, heaviest = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        if (rows[i].well_mass > 0) lightest = HW_MIN(lightest, rows[i].well_mass);
        heaviest = HW_MAX(heaviest, rows[i].well_mass);
    }
    candidates->floor = space->physical && heaviest > 0 ? lightest : 1;

    double unit = hw_space_longest_side(space);
    double cell2 = candidates->cell2 / (unit * unit), reach2 = fmin(candidates->reach2 / (unit * unit), 1);
    /* If floats cannot hold the costs, all are set to 0. Every comparison is then a tie, and is decided in
     * doubles. */
    bool in_range = cell2 >= SMALLEST_FACTOR && cell2 <= 1 / SMALLEST_FACTOR &&
                    candidates->floor >= SMALLEST_FACTOR * heaviest;
    candidates->metric = (hw_metric){.dimensions = space->dimensions,
                                     .cell2 = in_range ? (float)cell2 : 0,
                                     .surely_in2 = (float)(reach2 / HW_COST_SLACK) - FLT_MIN,
                                     .maybe_in2 = (float)(reach2 * HW_COST_SLACK) + FLT_MIN};
    for (int axis = 0; axis < 3; axis++) candidates->metric.step[axis] = (float)(space->step[axis] / unit);
    hw_attractor *attractors = candidates->attractors.data;
    for (size_t i = 0; i < candidates->count; i++)
        attractors[i].inverse_mass =
            in_range ? (float)(candidates->floor / HW_MAX(candidates->floor, rows[i].well_mass)) : 0;
}

static hw_status build_search_tree(hw_candidates *candidates, const hw_space *space, hw_error *error) {
    size_t count = candidates->count;
    const hw_attractor *attractors = candidates->attractors.data;
    hw_keyed *order = candidates->order.data;
    for (size_t i = 0; i < count; i++)
        order[i] = (hw_keyed){hw_morton_key(attractors[i].point, space->dimensions), (uint32_t)i};
    hw_sort_keyed(order, count);
    uint32_t *morton_rows = candidates->morton_rows.data;
    uint32_t *const axes[3] = {morton_rows + count, morton_rows + 2 * count, morton_rows + 3 * count};
    for (size_t i = 0; i < count; i++) {
        morton_rows[i] = order[i].value;
        for (int axis = 0; axis < 3; axis++) axes[axis][i] = attractors[morton_rows[i]].point.at[axis];
    }
    return hw_search_tree_build(&candidates->tree, space, (const uint32_t *const *)axes, count, error);
}

hw_status hw_candidates_collect(hw_candidates *candidates, hw_store *store, hw_index_def def,
                                hw_error *error) {
    HW_TRY(reserve(candidates, store, error));
    candidates->reach2 = def.reach * def.reach;
    candidates->cell2 = def.cell * def.cell;
    HW_TRY(start_rows(candidates, store, error));
    set_costs(candidates, &store->space);
    return build_search_tree(candidates, &store->space, error);
}

void hw_candidates_free(hw_candidates *candidates) {
    hw_buffer *buffers[] = {&candidates->rows,       &candidates->attractors, &candidates->holders,
                            &candidates->max_speeds, &candidates->order,      &candidates->morton_rows};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
    hw_search_tree_free(&candidates->tree);
}

int32_t hw_candidates_decide(const hw_candidates *candidates, const hw_space *space, hw_point body,
                             const uint32_t *listed, size_t count) {
    const hw_galaxy *rows = candidates->rows.data;
    const hw_attractor *attractors = candidates->attractors.data;
    int32_t owner = HW_NOBODY;
    double strongest = 0;
    for (size_t i = 0; i < count; i++) {
        const hw_galaxy *row = &rows[listed[i]];
        double distance2 = hw_space_distance2(space, attractors[listed[i]].point, body);
        if (distance2 > candidates->reach2) continue;
        double attraction = HW_MAX(candidates->floor, row->well_mass) / (distance2 + candidates->cell2);
        if (owner == HW_NOBODY || attraction > strongest ||
            (attraction == strongest && row->id < rows[owner].id)) {
            owner = (int32_t)listed[i];
            strongest = attraction;
        }
    }
    return owner;
}
