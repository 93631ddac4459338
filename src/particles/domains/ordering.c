#include "particles/domains/ordering.h"

#include "base/maths.h"
#include "base/ranks/route.h"
#include "base/sort.h"
#include "particles/domains/repeats.h"

typedef struct ranking {
    hw_route route;
    hw_buffer owners, sorted;
} ranking;

static void copy_keys(const void *keys, size_t first, size_t count, uint64_t *numbers) {
    memcpy(numbers, (const uint64_t *)keys + first, count * sizeof *numbers);
}

/* Each rank sorts the keys of one range. They come in the order of the file, and the sort is stable. Returns
 * how many keys have a place, over all the ranks. */
static uint64_t rank_received(uint64_t *keys, size_t count, hw_keyed *sorted, hw_ranks *ranks) {
    for (size_t i = 0; i < count; i++) sorted[i] = (hw_keyed){keys[i], (uint32_t)i};
    hw_sort_keyed(sorted, count);
    uint64_t placed = 0;
    for (size_t i = 0; i < count; i++) {
        bool goes_last = sorted[i].key == UINT64_MAX || (i > 0 && sorted[i].key == sorted[i - 1].key);
        keys[sorted[i].value] = goes_last ? UINT64_MAX : placed++;
    }
    uint64_t before = hw_ranks_total_before(ranks, placed);
    for (size_t i = 0; i < count; i++) keys[i] += keys[i] == UINT64_MAX ? 0 : before;
    return hw_ranks_total(ranks, placed);
}

static hw_status rank_keys(ranking *self, uint64_t *keys, size_t count, hw_ranks *ranks, hw_error *error) {
    uint64_t highest = 0, unplaced = 0;
    for (size_t i = 0; i < count; i++)
        if (keys[i] != UINT64_MAX) highest = HW_MAX(highest, keys[i]);
    hw_ranks_reduce(ranks, &highest, 1, HW_MAXIMUM);
    HW_TRY(hw_buffer_reserve(&self->owners, count, sizeof(int32_t), error));
    int32_t *owners = self->owners.data;
    for (size_t i = 0; i < count; i++)
        owners[i] =
            keys[i] > highest ? hw_rank(ranks) : hw_block_owner(highest + 1, keys[i], hw_rank_count(ranks));
    HW_TRY(hw_route_send(&self->route, ranks, keys, owners, count, sizeof *keys, error));
    const hw_received *received = &self->route.received;
    HW_TRY(hw_buffer_reserve(&self->sorted, 2 * (uint64_t)received->count, sizeof(hw_keyed), error));
    uint64_t next = rank_received(received->items, received->count, self->sorted.data, ranks);
    HW_TRY(hw_route_reply(&self->route, ranks, received->items, sizeof *keys, keys, error));
    for (size_t i = 0; i < count; i++) unplaced += keys[i] == UINT64_MAX;
    next += hw_ranks_total_before(ranks, unplaced);
    for (size_t i = 0; i < count; i++)
        if (keys[i] == UINT64_MAX) keys[i] = next++;
    return hw_ranks_status(ranks, error);
}

hw_status hw_keys_to_rows(uint64_t *keys, size_t count, hw_ranks *ranks, hw_error *error) {
    uint64_t highest = 0, repeats = 0;
    for (size_t i = 0; i < count; i++) highest = HW_MAX(highest, keys[i]);
    hw_ranks_reduce(ranks, &highest, 1, HW_MAXIMUM);
    /* Unless the file was edited, they are the rows already. */
    if (highest < hw_ranks_total(ranks, count)) {
        HW_TRY(hw_count_repeats((hw_number_list){count, highest, copy_keys, keys}, ranks, &repeats, error));
        if (repeats == 0) return HW_OK;
    }
    ranking self = {0};
    hw_status status = rank_keys(&self, keys, count, ranks, error);
    hw_route_free(&self.route);
    hw_buffer_free(&self.owners);
    hw_buffer_free(&self.sorted);
    return status;
}

hw_status hw_store_set_rows(hw_store *store, const uint64_t *rows, bool are_global, hw_error *error) {
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        hw_table *table = &store->tables[kind];
        if (table->count > 0) HW_TRY(hw_table_unshare(table, are_global ? HW_ROW_SHIFT : HW_ID_SHIFT, error));
        for (size_t slot = 0; slot < table->count; slot++) {
            uint32_t row = hw_table_row(table, slot);
            if (are_global)
                *HW_AT(uint64_t, table, HW_ROW_SHIFT, slot) = rows[row] - row;
            else
                hw_table_set_row(table, slot, (uint32_t)rows[row]);
        }
    }
    store->scratch_holds_places = false;
    return HW_OK;
}
