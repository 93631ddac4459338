#include "particles/edit/morton_order.h"

#include <string.h>

#include "base/maths.h"
#include "base/sort.h"

enum {
    FEWEST_TO_SORT = 8192, /* smaller tables stay in cache in any order */
    MOST_KEY_BITS = 16,    /* one counting pass, whose counters stay in cache */
    SAMPLES = 512,
    NEIGHBOUR = 8 /* slots between the two particles of a sample */
};

/* The cost of a sort, in units of the time that one step loses to cache misses when the order is random. */
static const double SORT_COST = 3;

static int key_bits(const hw_table *table) {
    return HW_MIN(hw_bit_length(table->count) - 2, MOST_KEY_BITS);
}

static inline uint32_t key_of(const hw_table *table, size_t slot, int dimensions, int bits) {
    return hw_morton_key(hw_table_point(table, slot), dimensions) >> (HW_MORTON_BITS - bits);
}

/* From 0, when nearby slots share a cell, to 1, when they are anywhere: the mean length of their keys'
 * difference. */
static double disorder(const hw_table *table) {
    int bits = key_bits(table);
    size_t stride = (table->count - NEIGHBOUR) / SAMPLES;
    int sum = 0;
    for (size_t i = 0; i < SAMPLES; i++)
        sum += hw_bit_length(key_of(table, i * stride, table->dimensions, bits) ^
                             key_of(table, i * stride + NEIGHBOUR, table->dimensions, bits));
    return (double)sum / (SAMPLES * bits);
}

/* Each part is a run of slots with its own counters. */
typedef struct sort_job {
    hw_table *table;
    int bits;
    size_t parts;
    uint32_t *counters;
    uint32_t *targets; /* each slot's key, then the slot that it goes to */
    void *spare;
    hw_column_name column;
} sort_job;

static size_t part_start(const sort_job *job, size_t part) {
    return hw_part_start(job->table->count, part, job->parts);
}

static void count_keys(void *context, size_t part, int worker) {
    (void)worker;
    const sort_job *job = context;
    const uint32_t *x = HW_AT(uint32_t, job->table, HW_X, 0);
    const uint32_t *y = HW_AT(uint32_t, job->table, HW_Y, 0);
    const uint32_t *z = HW_AT(uint32_t, job->table, HW_Z, 0);
    uint32_t *restrict keys = job->targets;
    size_t first = part_start(job, part), end = part_start(job, part + 1);
    int shift = HW_MORTON_BITS - job->bits;
    /* The dimensions are constants in each loop, so that the compiler vectorises it. */
    if (job->table->dimensions == 2)
        for (size_t i = first; i < end; i++) keys[i] = hw_morton_key((hw_point){{x[i], y[i], 0}}, 2) >> shift;
    else
        for (size_t i = first; i < end; i++)
            keys[i] = hw_morton_key((hw_point){{x[i], y[i], z[i]}}, 3) >> shift;
    uint32_t *counters = memset(job->counters + (part << job->bits), 0, sizeof *counters << job->bits);
    for (size_t i = first; i < end; i++) counters[keys[i]]++;
}

static void assign_slots(void *context, size_t part, int worker) {
    (void)worker;
    const sort_job *job = context;
    uint32_t *counters = job->counters + (part << job->bits);
    uint32_t *targets = job->targets;
    for (size_t i = part_start(job, part), end = part_start(job, part + 1); i < end; i++)
        targets[i] = counters[targets[i]]++;
}

static void scatter_column(void *context, size_t first, size_t end) {
    const sort_job *job = context;
    const void *values = job->table->columns[job->column].values.data;
    const uint32_t *targets = job->targets;
    void *spare = job->spare;
    if (HW_COLUMNS[job->column].size == sizeof(uint32_t))
        for (size_t i = first; i < end; i++) ((uint32_t *)spare)[targets[i]] = ((const uint32_t *)values)[i];
    else
        for (size_t i = first; i < end; i++) ((uint64_t *)spare)[targets[i]] = ((const uint64_t *)values)[i];
}

static void sort_table(hw_store *store, hw_table *table) {
    sort_job job = {.table = table, .bits = key_bits(table)};
    size_t keys = (size_t)1 << job.bits;
    job.parts = HW_MIN((size_t)hw_workers_count(store->workers), table->count / keys);
    size_t padded = hw_round_up(table->count, HW_MOST_LANES);
    void *scratch;
    if (hw_store_scratch(store, (job.parts * keys + 3 * (uint64_t)padded) * sizeof(uint32_t), &scratch,
                         NULL) != HW_OK)
        return;
    job.counters = scratch;
    job.targets = job.counters + job.parts * keys;
    job.spare = job.targets + padded;

    hw_parallel_for(store->workers, job.parts, count_keys, &job);
    hw_parallel_counts_to_starts(store->workers, job.counters, job.parts, keys);
    hw_parallel_for(store->workers, job.parts, assign_slots, &job);
    for (job.column = 0; job.column < HW_COLUMN_COUNT; job.column++) {
        if (!hw_table_stores(table, job.column) || HW_COLUMNS[job.column].role == HW_DERIVED) continue;
        hw_parallel_ranges(store->workers, table->count, scatter_column, &job);
        hw_parallel_copy(store->workers, table->columns[job.column].values.data, job.spare,
                         table->count * HW_COLUMNS[job.column].size);
    }
    table->unsorted = 0;
    table->disorder_debt = 0;
    table->sorted_disorder = disorder(table);
    store->ids.bits = 0;
    store->view.moves = ++store->moves; /* the lattice view was sorted along */
}

void hw_morton_order_refresh(hw_store *store, hw_kinds kinds) {
    if (store->space.open && store->view.moves != store->moves) return;
    HW_FOR_KINDS(kind, kinds & HW_BODIES) {
        hw_table *table = &store->tables[kind];
        if (table->count < FEWEST_TO_SORT) continue;
        double lost = disorder(table) - table->sorted_disorder;
        table->disorder_debt += HW_MAX(lost, 0);
        if (table->disorder_debt > SORT_COST || table->unsorted > table->count / 2) sort_table(store, table);
    }
}
