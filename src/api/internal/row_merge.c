#include "api/internal/row_merge.h"

#include "api/world.h"
#include "base/maths.h"
#include "base/sort.h"
#include "particles/rows.h"

/* Bounds a round's memory where one rank has a long run of the rows. */
enum { MOST_BATCHES_TO_SEND = 4 };

/* Moves *row on to this rank's next selected particle, and gives its global row; UINT64_MAX if there is none.
 */
static uint64_t seek(const hw_store *store, const hw_place *places, hw_row_selection selection, size_t *row) {
    for (; *row < store->next_row; ++*row) {
        hw_kind kind = hw_place_kind(places[*row]);
        const hw_table *table = &store->tables[kind];
        size_t slot = hw_place_slot(places[*row]);
        if (hw_kinds_have(selection.kinds, kind) &&
            (!selection.component || *HW_AT(uint32_t, table, HW_COMPONENT, slot) == *selection.component))
            return hw_table_global_row(table, slot);
    }
    return UINT64_MAX;
}

/* Adds this rank's share of one batch. A window of as many rows as there are particles left to find cannot
 * hold too many. */
static hw_status find_own_rows(hw_row_merge *merge, hw_store *store, hw_row_selection selection, size_t *row,
                               size_t count, hw_error *error) {
    const hw_place *places;
    size_t before = merge->own;
    HW_TRY(hw_rows_places(store, &places, error));
    HW_TRY(hw_buffer_grow(&merge->rows, before + count, before, sizeof(uint64_t), error));
    uint64_t *rows = merge->rows.data, next = seek(store, places, selection, row);
    for (uint64_t found = 0; found < count;) {
        uint64_t inverse_of_first = ~next;
        hw_ranks_reduce(merge->ranks, &inverse_of_first, 1, HW_MAXIMUM);
        HW_TRY(hw_ranks_status(merge->ranks, error));
        if (inverse_of_first == 0) return HW_FAIL(error, HW_UNSUPPORTED, "the ranks have lost particles");
        for (uint64_t end = ~inverse_of_first + (count - found); next < end;) {
            rows[merge->own++] = next;
            ++*row;
            next = seek(store, places, selection, row);
        }
        found = hw_ranks_total(merge->ranks, merge->own - before);
    }
    return hw_ranks_status(merge->ranks, error);
}

static hw_status find_round(hw_row_merge *merge, hw_store *store, hw_row_selection selection, size_t row,
                            hw_row_batches batches, hw_error *error) {
    int rank_count = hw_rank_count(merge->ranks);
    HW_TRY(hw_buffer_reserve(&merge->to_each, (uint64_t)rank_count, sizeof(uint64_t), error));
    uint64_t *to_each = memset(merge->to_each.data, 0, (size_t)rank_count * sizeof *to_each);
    uint64_t left = batches.total - batches.done;
    merge->batches = 0;
    merge->count = merge->own = 0;
    for (int rank = hw_rank_in_turn(merge->ranks, batches.done / batches.size);
         rank < rank_count && merge->count < left; rank++) {
        size_t before = merge->own, count = (size_t)HW_MIN(left - merge->count, batches.size);
        if (merge->batches >= MOST_BATCHES_TO_SEND &&
            hw_ranks_any(merge->ranks, before + count > MOST_BATCHES_TO_SEND * batches.size))
            break;
        HW_TRY(find_own_rows(merge, store, selection, &row, count, error));
        to_each[rank] = merge->own - before;
        merge->count += count;
        merge->batches++;
    }
    return HW_OK;
}

hw_status hw_row_merge_plan(hw_row_merge *merge, hw_world *world, hw_row_selection selection, size_t next_row,
                            hw_row_batches batches, hw_error *error) {
    merge->ranks = world->store.ranks;
    merge->batches = 1;
    merge->count = merge->own = (size_t)HW_MIN(batches.total - batches.done, batches.size);
    if (!merge->ranks) return HW_OK;
    HW_TRY(find_round(merge, &world->store, selection, next_row, batches, error));
    hw_received *received = &merge->received;
    HW_TRY(hw_ranks_exchange(merge->ranks, merge->rows.data, merge->to_each.data, sizeof(uint64_t), received,
                             error));
    HW_TRY(hw_buffer_reserve(&merge->order, received->count, 2 * sizeof(hw_keyed), error));
    hw_keyed *order = merge->order.data;
    for (size_t i = 0; i < received->count; i++)
        order[i] = (hw_keyed){((const uint64_t *)received->items)[i], (uint32_t)i};
    hw_sort_keyed(order, received->count);
    return HW_OK;
}

hw_status hw_row_merge_values(hw_row_merge *merge, void *values, size_t item_size, hw_error *error) {
    if (!merge->ranks) return HW_OK;
    HW_TRY(hw_ranks_exchange(merge->ranks, values, merge->to_each.data, item_size, &merge->received, error));
    const hw_keyed *order = merge->order.data;
    for (size_t i = 0; i < merge->received.count; i++)
        memcpy((char *)values + i * item_size,
               (const char *)merge->received.items + order[i].value * item_size, item_size);
    return HW_OK;
}

void hw_row_merge_rows(const hw_row_merge *merge, uint64_t *rows) {
    const hw_keyed *order = merge->order.data;
    for (size_t i = 0; merge->ranks && i < merge->received.count; i++) rows[i] = order[i].key;
}

void hw_row_merge_free(hw_row_merge *merge) {
    hw_buffer_free(&merge->rows);
    hw_buffer_free(&merge->to_each);
    hw_buffer_free(&merge->order);
    hw_received_free(&merge->received);
}
