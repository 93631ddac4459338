#include "particles/domains/gathering.h"

static size_t count_up_to(const uint64_t *sorted, size_t count, uint64_t value) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (sorted[middle] <= value)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Turns each key from a global row into the count of all the ranks' rows that come before it. */
static hw_status count_earlier_rows(hw_ranks *ranks, hw_keyed *own, size_t count, hw_error *error) {
    uint64_t *rows = (uint64_t *)(own + count);
    for (size_t i = 0; i < count; i++) {
        rows[i] = own[i].key;
        own[i].key = 0;
    }
    hw_received all = {0};
    hw_status status = hw_ranks_gather(ranks, rows, count, sizeof *rows, HW_EVERY_RANK, &all, error);
    for (size_t i = 0; status == HW_OK && i < all.count; i++) {
        size_t next = count_up_to(rows, count, ((const uint64_t *)all.items)[i]);
        if (next < count) own[next].key++;
    }
    for (size_t i = 1; i < count; i++) own[i].key += own[i - 1].key;
    hw_received_free(&all);
    return status;
}

enum { ROWS_PER_TASK = 1024 };

typedef struct listing {
    const hw_table *table;
    hw_kind kind;
    hw_keyed *own;
} listing;

static void list_rows(void *context, size_t first, size_t end) {
    const listing job = *(const listing *)context;
    for (size_t slot = first; slot < end; slot++)
        job.own[slot] = (hw_keyed){hw_table_global_row(job.table, slot), hw_place_of(job.kind, slot)};
}

static void number_in_turn(void *context, size_t first, size_t end) {
    hw_keyed *own = context;
    for (size_t i = first; i < end; i++) own[i].key = i;
}

hw_status hw_gathering_order(const hw_store *store, hw_kinds kinds, hw_keyed *own, hw_error *error) {
    size_t count = 0;
    HW_FOR_KINDS(kind, kinds) {
        const hw_table *table = &store->tables[kind];
        hw_parallel_ranges_of(store->workers, table->count, ROWS_PER_TASK, list_rows,
                              &(listing){table, kind, own + count});
        count += table->count;
    }
    hw_parallel_sort_keyed(store->workers, own, count);
    if (store->ranks) return count_earlier_rows(store->ranks, own, count, error);
    hw_parallel_ranges_of(store->workers, count, ROWS_PER_TASK, number_in_turn, own);
    return HW_OK;
}
