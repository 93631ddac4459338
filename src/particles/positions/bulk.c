#include "particles/positions/bulk.h"

#include "base/maths.h"

enum { BINS = 1024, PARTICLES_PER_STRAY = 100, FEWEST_STRAYS = 8, FEWEST_IN_PART = 8192 };

/* Among fewer particles than this the fence is further out, so that a planetary system keeps its planets. */
static const double CROWD = 4096;

/* Beyond this every particle is a stray, so that volumes stay finite. */
static const double FURTHEST = 1e100;

static inline bool read_if_within(const hw_table *table, size_t slot, const hw_bulk *block, double at[3]) {
    bool within = true;
    for (int axis = 0; axis < 3; axis++) {
        at[axis] = *HW_AT(double, table, HW_PRECISE_X + axis, slot);
        within &= (at[axis] >= block->low[axis]) & (at[axis] <= block->high[axis]);
    }
    return within;
}

typedef struct clipping {
    const hw_table *table;
    const hw_bulk *block;
    /* For a histogram of each axis. */
    size_t parts;
    double per_length[3];
    _Atomic uint32_t (*counts)[BINS + 1];
} clipping;

/* Their count; and their highest coordinates, and then their lowest negated. */
static hw_totals bound_within(void *context, size_t first, size_t end) {
    const clipping *job = context;
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    size_t count = 0;
    for (size_t slot = first; slot < end; slot++) {
        double at[3];
        if (!read_if_within(job->table, slot, job->block, at)) continue;
        count++;
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = HW_MIN(low[axis], at[axis]);
            high[axis] = HW_MAX(high[axis], at[axis]);
        }
    }
    return (hw_totals){{(double)count}, .greatest = {high[0], high[1], high[2], -low[0], -low[1], -low[2]}};
}

hw_bulk hw_store_bulk_within(const hw_store *store, hw_kinds kinds, hw_bulk block) {
    hw_bulk found = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}, 0};
    HW_FOR_KINDS(kind, kinds) {
        clipping job = {&store->tables[kind], .block = &block};
        hw_totals own = hw_parallel_reduce(store->workers, job.table->count, bound_within, &job);
        found.count += (size_t)own.sums[0];
        for (int axis = 0; axis < 3; axis++) {
            found.low[axis] = HW_MIN(found.low[axis], -own.greatest[3 + axis]);
            found.high[axis] = HW_MAX(found.high[axis], own.greatest[axis]);
        }
    }
    return found.count > 0 ? found : (hw_bulk){0};
}

size_t hw_bulk_outermost(const hw_bulk *bulk) {
    return HW_MAX(bulk->count / PARTICLES_PER_STRAY, HW_MIN((bulk->count - 1) / 4, FEWEST_STRAYS));
}

static void count_part(void *context, size_t part, int worker) {
    (void)worker;
    const clipping *job = context;
    uint32_t counts[3][BINS + 1] = {{0}};
    for (size_t slot = hw_part_start(job->table->count, part, job->parts),
                end = hw_part_start(job->table->count, part + 1, job->parts);
         slot < end; slot++) {
        double at[3];
        if (!read_if_within(job->table, slot, job->block, at)) continue;
        for (int axis = 0; axis < 3; axis++)
            counts[axis][(int)((at[axis] - job->block->low[axis]) * job->per_length[axis])]++;
    }
    for (int axis = 0; axis < 3; axis++)
        for (int bin = 0; bin <= BINS; bin++)
            if (counts[axis][bin] > 0) job->counts[axis][bin] += counts[axis][bin];
}

hw_bulk hw_bulk_trim(const hw_store *store, hw_kinds kinds, const hw_bulk *bulk, size_t outermost) {
    _Atomic uint32_t counts[3][BINS + 1] = {{0}};
    clipping job = {.block = bulk, .counts = counts};
    double bin[3], *per_length = job.per_length;
    for (int axis = 0; axis < 3; axis++) {
        bin[axis] = (bulk->high[axis] - bulk->low[axis]) / BINS;
        per_length[axis] = isnormal(bin[axis]) ? 1 / bin[axis] : 0;
    }
    HW_FOR_KINDS(kind, kinds) {
        job.table = &store->tables[kind];
        job.parts =
            HW_MIN(hw_divide_up(job.table->count, FEWEST_IN_PART), (size_t)hw_workers_count(store->workers));
        hw_parallel_for(store->workers, job.parts, count_part, &job);
    }
    hw_bulk trimmed = *bulk;
    for (int axis = 0; axis < 3; axis++) {
        int first = 0, last = BINS;
        if (per_length[axis] == 0) continue;
        for (size_t passed = counts[axis][first]; passed <= outermost;) passed += counts[axis][++first];
        for (size_t passed = counts[axis][last]; passed <= outermost;) passed += counts[axis][--last];
        trimmed.low[axis] = bulk->low[axis] + first * bin[axis];
        trimmed.high[axis] = bulk->high[axis] - (BINS - 1 - last) * bin[axis];
    }
    return trimmed;
}

hw_bulk hw_store_bulk(const hw_store *store, hw_kinds kinds) {
    hw_bulk bulk = hw_store_bulk_within(
        store, kinds, (hw_bulk){{-FURTHEST, -FURTHEST, -FURTHEST}, {FURTHEST, FURTHEST, FURTHEST}, 0});
    for (size_t before = 0; bulk.count != before;) {
        hw_bulk fence = hw_bulk_trim(store, kinds, &bulk, hw_bulk_outermost(&bulk));
        double margin = hw_bulk_width(&fence) * sqrt(fmax(CROWD / (double)bulk.count, 1));
        bool holds_all = true;
        for (int axis = 0; axis < 3; axis++) {
            fence.low[axis] = fmax(fence.low[axis] - margin, bulk.low[axis]);
            fence.high[axis] = fmin(fence.high[axis] + margin, bulk.high[axis]);
            holds_all &= fence.low[axis] == bulk.low[axis] && fence.high[axis] == bulk.high[axis];
        }
        before = bulk.count;
        if (!holds_all) bulk = hw_store_bulk_within(store, kinds, fence);
    }
    return bulk;
}
