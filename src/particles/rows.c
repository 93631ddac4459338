#include "particles/rows.h"

#include <string.h>

#include "base/maths.h"
#include "base/sort.h"

enum { WORD = 64 };

typedef struct row_word {
    uint64_t in_use; /* a bit for each of 64 rows */
    uint32_t before; /* rows in use in earlier words */
} row_word;

static void renumber(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    const row_word *words = context;
    for (size_t slot = chunk.first; slot < chunk.first + chunk.count; slot++) {
        uint32_t row = hw_table_row(chunk.table, slot);
        row_word word = words[row / WORD];
        uint64_t earlier = word.in_use & (((uint64_t)1 << row % WORD) - 1);
        hw_table_set_row(chunk.table, slot, word.before + (uint32_t)__builtin_popcountll(earlier));
    }
}

static hw_status follow_global_rows(hw_store *store, size_t count, hw_error *error) {
    void *scratch;
    HW_TRY(hw_store_scratch(store, 2 * (uint64_t)count * sizeof(hw_keyed), &scratch, error));
    hw_keyed *order = scratch, *next = order;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        HW_TRY(hw_table_unshare(&store->tables[kind], HW_ROW_SHIFT, error));
        for (size_t slot = 0; slot < store->tables[kind].count; slot++)
            *next++ = (hw_keyed){hw_table_global_row(&store->tables[kind], slot), hw_place_of(kind, slot)};
    }
    hw_sort_keyed(order, count);
    for (size_t row = 0; row < count; row++)
        hw_table_set_row(&store->tables[hw_place_kind(order[row].value)], hw_place_slot(order[row].value),
                         (uint32_t)row);
    store->next_row = count;
    store->rows_out_of_order = false;
    return HW_OK;
}

hw_status hw_rows_close_gaps(hw_store *store, hw_error *error) {
    size_t count = hw_store_count(store, HW_ALL_KINDS);
    if (store->next_row == count && !store->rows_out_of_order) return HW_OK;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) HW_TRY(hw_table_unshare(&store->tables[kind], HW_ID_SHIFT, error));
    if (store->rows_out_of_order) return follow_global_rows(store, count, error);
    size_t word_count = hw_divide_up(store->next_row, WORD);
    void *scratch;
    HW_TRY(hw_store_scratch(store, word_count * sizeof(row_word), &scratch, error));
    row_word *words = memset(scratch, 0, word_count * sizeof *words);
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        for (size_t slot = 0; slot < store->tables[kind].count; slot++) {
            uint32_t row = hw_table_row(&store->tables[kind], slot);
            words[row / WORD].in_use |= (uint64_t)1 << row % WORD;
        }
    }
    for (size_t i = 1; i < word_count; i++)
        words[i].before = words[i - 1].before + (uint32_t)__builtin_popcountll(words[i - 1].in_use);
    hw_store_for_chunks(store, HW_ALL_KINDS, 0, renumber, words);
    store->next_row = count;
    return HW_OK;
}

static void note_places(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    hw_place *places = context;
    const uint32_t *rows = HW_AT(uint32_t, chunk.table, HW_ROW, chunk.first);
    for (size_t i = 0; i < chunk.count; i++) places[rows[i]] = hw_place_of(chunk.kind, chunk.first + i);
}

hw_status hw_rows_places(hw_store *store, const hw_place **places, hw_error *error) {
    if (!store->scratch_holds_places || store->places_loan != store->scratch.loans) {
        HW_TRY(hw_rows_close_gaps(store, error));
        void *scratch;
        HW_TRY(hw_store_scratch(store, (uint64_t)store->next_row * sizeof(hw_place), &scratch, error));
        hw_store_for_chunks(store, HW_ALL_KINDS, 0, note_places, scratch);
        store->scratch_holds_places = true;
        store->places_loan = store->scratch.loans;
    }
    *places = store->scratch.buffer.data;
    /* Checks that whatever removed or reordered particles also marked these places as out of date. */
    for (size_t row = 0; HW_DEBUG && row < store->next_row; row += HW_CHUNK)
        HW_ASSERT(hw_table_row(&store->tables[hw_place_kind((*places)[row])],
                               hw_place_slot((*places)[row])) == row);
    return HW_OK;
}

size_t hw_rows_before(const hw_store *store, const hw_place *places, uint64_t global_row) {
    size_t low = 0, high = store->next_row;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (hw_global_row_at(store, places[middle]) < global_row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool hw_rows_find(const hw_store *store, const hw_place *places, uint64_t global_row, hw_place *place) {
    size_t row = hw_rows_before(store, places, global_row);
    if (row == store->next_row) return false;
    *place = places[row];
    return hw_global_row_at(store, *place) == global_row;
}
