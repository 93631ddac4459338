#include "api/internal/row_merge.h"

#include "api/world.h"
#include "base/sort.h"
#include "particles/rows.h"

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

/* A window of as many rows as there are particles left to find cannot hold too many. */
static hw_status find_own_rows(hw_row_merge *merge, hw_store *store, hw_row_selection selection, size_t row,
                               size_t count, hw_error *error) {
    const hw_place *places;
    HW_TRY(hw_rows_places(store, &places, error));
    HW_TRY(hw_buffer_reserve(&merge->rows, count, sizeof(uint64_t), error));
    uint64_t *rows = merge->rows.data, next = seek(store, places, selection, &row);
    merge->own = 0;
    for (uint64_t found = 0; found < count;) {
        uint64_t inverse_of_first = ~next;
        hw_ranks_reduce(merge->ranks, &inverse_of_first, 1, HW_MAXIMUM);
        HW_TRY(hw_ranks_status(merge->ranks, error));
        if (inverse_of_first == 0) return HW_FAIL(error, HW_UNSUPPORTED, "the ranks have lost particles");
        for (uint64_t end = ~inverse_of_first + (count - found); next < end;) {
            rows[merge->own++] = next;
            row++;
            next = seek(store, places, selection, &row);
        }
        found = hw_ranks_total(merge->ranks, merge->own);
    }
    return hw_ranks_status(merge->ranks, error);
}

hw_status hw_row_merge_plan(hw_row_merge *merge, hw_world *world, hw_row_selection selection, size_t next_row,
                            size_t count, hw_error *error) {
    merge->ranks = world->store.ranks;
    merge->own = count;
    if (!merge->ranks) return HW_OK;
    HW_TRY(find_own_rows(merge, &world->store, selection, next_row, count, error));
    hw_received *received = &merge->received;
    HW_TRY(hw_ranks_gather(merge->ranks, merge->rows.data, merge->own, sizeof(uint64_t), 0, received, error));
    HW_TRY(hw_buffer_reserve(&merge->order, received->count, 2 * sizeof(hw_keyed), error));
    hw_keyed *order = merge->order.data;
    for (size_t i = 0; i < received->count; i++)
        order[i] = (hw_keyed){((const uint64_t *)received->items)[i], (uint32_t)i};
    hw_sort_keyed(order, received->count);
    return HW_OK;
}

hw_status hw_row_merge_values(hw_row_merge *merge, void *values, size_t item_size, hw_error *error) {
    if (!merge->ranks) return HW_OK;
    HW_TRY(hw_ranks_gather(merge->ranks, values, merge->own, item_size, 0, &merge->received, error));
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
    hw_buffer_free(&merge->order);
    hw_received_free(&merge->received);
}
