#include "analysis/galaxy_index/candidates.h"

#include <math.h>

#include "analysis/galaxy_index/activity.h"
#include "particles/domains/gathering.h"

/* Ranks pool their points as 64-bit words, which an even count of them fills. */
static size_t even(size_t count) {
    return hw_round_up(count, 2);
}

static hw_status reserve(hw_candidates *candidates, hw_store *store, hw_error *error) {
    if (hw_store_total(store, HW_CANDIDATES) > HW_MAX_PARTICLES)
        return HW_FAIL(error, HW_UNSUPPORTED,
                       "every rank holds the whole catalogue, so there can be at most %llu sites and wells",
                       (unsigned long long)HW_MAX_PARTICLES);
    size_t count = candidates->count = (size_t)hw_store_total(store, HW_CANDIDATES);
    size_t room = hw_round_up(count + 1, HW_MOST_LANES),
           bytes_each = sizeof(hw_galaxy) + sizeof(hw_point) + 4 * sizeof(uint32_t) + 3 * sizeof(hw_keyed);
    HW_TRY(hw_buffer_reserve(&candidates->arrays, room, bytes_each, error));
    candidates->rows = candidates->arrays.data;
    candidates->points = (hw_point *)(candidates->rows + room);
    candidates->holders = (int32_t *)(candidates->points + room);
    candidates->max_speeds = (float *)(candidates->holders + room);
    candidates->mass_ranks = (uint32_t *)(candidates->max_speeds + room);
    candidates->galaxy_of = candidates->mass_ranks + room;
    candidates->order = (hw_keyed *)(candidates->galaxy_of + room);
    HW_FOR_KINDS(kind, HW_CANDIDATES) HW_TRY(hw_table_unshare(&store->tables[kind], HW_OWNER, error));
    return HW_OK;
}

typedef struct collection {
    hw_candidates *candidates;
    hw_store *store;
    _Atomic uint64_t lightest; /* the key of the least mass above 0 */
} collection;

static void start_some_rows(void *context, size_t first, size_t end) {
    const collection *job = context;
    const hw_keyed *order = job->candidates->order;
    hw_galaxy *rows = job->candidates->rows, blank;
    memset(&blank, 0, sizeof blank);
    blank.host = HW_NOBODY;
    for (size_t i = first; i < end; i++) {
        hw_kind kind = hw_place_kind(order[i].value);
        size_t slot = hw_place_slot(order[i].value), row = (size_t)order[i].key;
        const hw_table *table = &job->store->tables[kind];
        *HW_AT(int32_t, table, HW_OWNER, slot) = (int32_t)row;
        job->candidates->points[row] = hw_table_point(table, slot);
        rows[row] = blank;
        rows[row].id = hw_table_id(table, slot);
        rows[row].kind = kind;
        rows[row].well_mass = hw_table_mass(table, slot);
        rows[row].activity = hw_activity_of(kind, *HW_AT(float, table, HW_FEEDING, slot));
        for (int axis = 0; axis < 3; axis++)
            rows[row].position[axis] = hw_table_coordinate(table, &job->store->space, axis, slot);
    }
}

static hw_status start_rows(collection *job, hw_error *error) {
    hw_candidates *candidates = job->candidates;
    hw_store *store = job->store;
    size_t row_bytes = candidates->count * sizeof(hw_galaxy),
           point_bytes = even(candidates->count) * sizeof(hw_point);
    HW_TRY(hw_gathering_order(store, HW_CANDIDATES, candidates->order, error));
    hw_gathering_begin(store, candidates->rows, row_bytes);
    hw_gathering_begin(store, candidates->points, point_bytes);
    hw_parallel_ranges_of(store->workers, hw_store_count(store, HW_CANDIDATES), HW_ROWS_PER_TASK,
                          start_some_rows, job);
    hw_gathering_end(store, candidates->rows, row_bytes);
    hw_gathering_end(store, candidates->points, point_bytes);
    return hw_ranks_status(store->ranks, error);
}

static void find_lightest(void *context, size_t first, size_t end) {
    collection *job = context;
    const hw_galaxy *rows = job->candidates->rows;
    uint64_t lightest = UINT64_MAX, seen = job->lightest;
    for (size_t i = first; i < end; i++)
        if (rows[i].well_mass > 0) lightest = HW_MIN(lightest, hw_key_of(rows[i].well_mass));
    while (lightest < seen && !atomic_compare_exchange_weak(&job->lightest, &seen, lightest)) {
    }
}

static hw_metric metric_of(const hw_candidates *candidates) {
    double unit2 = candidates->tree.unit * candidates->tree.unit, cell2 = candidates->cell2 / unit2,
           reach2 = fmin(candidates->reach2 / unit2, 1), underflow = FLT_MIN * HW_WIDEST_RATIO;
    return (hw_metric){.cell2 = cell2,
                       .surely_in2 = (float)(reach2 / HW_DISTANCE_SLACK) - FLT_MIN,
                       .maybe_in2 = (float)(reach2 * HW_DISTANCE_SLACK) + FLT_MIN,
                       .tie = (float)fmin((HW_COST_SLACK - 1) * cell2 + underflow, HW_WIDEST_RATIO)};
}

hw_status hw_candidates_collect(hw_candidates *candidates, hw_store *store, hw_index_def def,
                                hw_error *error) {
    HW_TRY(reserve(candidates, store, error));
    collection job = {candidates, store, UINT64_MAX};
    HW_TRY(start_rows(&job, error));
    if (store->space.physical)
        hw_parallel_ranges_of(store->workers, candidates->count, HW_ROWS_PER_TASK, find_lightest, &job);
    candidates->floor = job.lightest == UINT64_MAX ? 1 : hw_double_of(job.lightest);
    candidates->reach2 = def.reach * def.reach;
    candidates->cell2 = def.cell * def.cell;
    hw_tree_source source = {&store->space,      candidates->count, candidates->rows,
                             candidates->points, candidates->floor, candidates->order};
    HW_TRY(hw_candidate_tree_build(&candidates->tree, source, hw_store_compute(store), error));
    candidates->metric = metric_of(candidates);
    return HW_OK;
}

void hw_candidates_free(hw_candidates *candidates) {
    hw_buffer_free(&candidates->arrays);
    hw_candidate_tree_free(&candidates->tree);
}
