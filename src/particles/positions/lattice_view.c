#include "particles/positions/lattice_view.h"

#include "base/maths.h"
#include "base/sort.h"

/* The view of particles that are all at one point, or nearly, still needs a side whose square is a number. */
static const double NARROWEST_SPAN = 1e-60;

typedef struct run {
    double low, high; /* true coordinates */
    double start;     /* where `low` is in the view */
} run;

/* Keys that rise as the doubles do, whatever their signs. */
static uint64_t signed_key(double value) {
    return value < 0 ? ~hw_key_of(value) : hw_key_of(value) | UINT64_C(1) << 63;
}

static double signed_value(uint64_t key) {
    return hw_double_of(key >> 63 ? key & ~(UINT64_C(1) << 63) : ~key);
}

/* The coordinates that are outside the bulk's, and the bulk's lowest, which stands for all of it. */
static size_t list_outliers(const hw_store *store, const hw_bulk *bulk, int axis, hw_keyed *keys) {
    size_t count = 0;
    keys[count++].key = signed_key(bulk->low[axis]);
    HW_FOR_KINDS(kind, bulk->count < hw_store_count(store, HW_ALL_KINDS) ? HW_ALL_KINDS : 0) {
        const double *at = HW_AT(double, &store->tables[kind], HW_PRECISE_X + axis, 0);
        for (size_t slot = 0; slot < store->tables[kind].count; slot++)
            if (at[slot] < bulk->low[axis] || at[slot] > bulk->high[axis])
                keys[count++].key = signed_key(at[slot]);
    }
    return count;
}

/* *span is the length of the runs and of the shortened gaps between them. */
static hw_status find_runs(hw_store *store, const hw_bulk *bulk, int axis, double gap, double *span,
                           hw_error *error) {
    size_t most = hw_store_count(store, HW_ALL_KINDS) - bulk->count + 1, count = 0;
    void *scratch;
    HW_TRY(hw_buffer_reserve(&store->view.runs[axis], most, sizeof(run), error));
    HW_TRY(hw_store_scratch(store, 2 * (uint64_t)most * sizeof(hw_keyed), &scratch, error));
    size_t outliers = list_outliers(store, bulk, axis, scratch);
    const uint64_t *keys = hw_sort_to_keys(scratch, outliers);
    run *runs = store->view.runs[axis].data;
    for (size_t i = 0; i < outliers; i++) {
        double at = signed_value(keys[i]);
        if (count == 0 || at - runs[count - 1].high > gap) runs[count++].low = at;
        runs[count - 1].high = at == bulk->low[axis] ? bulk->high[axis] : at;
    }
    store->view.run_counts[axis] = count;
    *span = (double)(count - 1) * gap;
    for (size_t i = 0; i < count; i++) *span += runs[i].high - runs[i].low;
    return HW_OK;
}

/* Each run is moved by a whole number of steps, so that round coordinates stay on lattice points. */
static void lay_out_runs(hw_store *store, int axis, double gap) {
    run *runs = store->view.runs[axis].data;
    double step = store->space.step[axis], next = store->space.size[axis] / 4;
    for (run *one = runs; one < runs + store->view.run_counts[axis]; one++) {
        one->start = next + fmod(one->low, step);
        next = (ceil((one->start + (one->high - one->low) + gap) / step) + 1) * step;
    }
}

/* Of the run that holds the coordinate, or else the nearest. */
static uint32_t view_coordinate(const hw_store *store, int axis, double at) {
    const run *first = store->view.runs[axis].data;
    for (size_t count = store->view.run_counts[axis]; count > 1;) {
        size_t half = count / 2;
        bool later = at - first[half - 1].high > first[half].low - at;
        first += later ? half : 0;
        count = later ? count - half : half;
    }
    double along = HW_MAX(HW_MIN(at, first->high), first->low) - first->low;
    return (uint32_t)llrint((first->start + along) / store->space.step[axis]);
}

static void place_chunk(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    const hw_store *store = context;
    for (int axis = 0; axis < store->space.dimensions; axis++) {
        const double *at = HW_AT(double, chunk.table, HW_PRECISE_X + axis, chunk.first);
        uint32_t *lattice = HW_AT(uint32_t, chunk.table, HW_X + axis, chunk.first);
        for (size_t i = 0; i < chunk.count; i++) lattice[i] = view_coordinate(store, axis, at[i]);
    }
}

hw_status hw_lattice_view_fit_round(hw_store *store, const hw_bulk *bulk, double range, hw_error *error) {
    hw_space *space = &store->space;
    double widest = NARROWEST_SPAN, gap = 2 * range;
    store->view.moves = 0;
    store->view.fits++;
    for (int axis = 0; axis < space->dimensions; axis++) {
        double span = 0;
        HW_TRY(find_runs(store, bulk, axis, gap, &span, error));
        widest = fmax(widest, span);
    }
    const double room_for_rounding = 1.01;
    double side = ldexp(4, ilogb(room_for_rounding * widest));
    for (int axis = 0; axis < space->dimensions; axis++) {
        space->size[axis] = side;
        space->step[axis] = side * 0x1p-32;
        lay_out_runs(store, axis, gap);
    }
    hw_store_for_chunks(store, HW_ALL_KINDS, 0, place_chunk, store);
    store->view.moves = store->moves;
    store->view.range = range;
    return HW_OK;
}

hw_status hw_lattice_view_fit(hw_store *store, double range, hw_error *error) {
    if (!store->space.open || (store->view.moves == store->moves && store->view.range == range)) return HW_OK;
    hw_bulk bulk = hw_store_bulk(store, HW_ALL_KINDS);
    return hw_lattice_view_fit_round(store, &bulk, range, error);
}

hw_point hw_lattice_view_nearest(const hw_store *store, const double *point) {
    hw_point nearest = {{0}};
    for (int axis = 0; axis < store->space.dimensions; axis++)
        nearest.at[axis] = view_coordinate(store, axis, point[axis]);
    return nearest;
}
