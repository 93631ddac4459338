#include "particles/edit/duplicate_ids.h"

#include <inttypes.h>

#include "base/maths.h"
#include "base/sort.h"
#include "particles/domains/repeats.h"

typedef struct id_list {
    const hw_store *store;
    hw_kinds kinds;
} id_list;

static void get_ids(const void *context, size_t first, size_t count, uint64_t *ids) {
    const id_list *list = context;
    HW_FOR_KINDS(kind, list->kinds) {
        const hw_table table = list->store->tables[kind];
        for (; first < table.count && count > 0; first++, count--) *ids++ = hw_table_id(&table, first);
        first -= HW_MIN(first, table.count);
    }
}

/* Whether every id is its global row plus one shared offset, so that no two are equal. */
static bool ids_follow_rows(const hw_store *store, hw_kinds kinds) {
    enum { STORED, OFFSET, INVERSE, WORDS };
    uint64_t maxima[WORDS] = {0};
    HW_FOR_KINDS(kind, kinds) {
        const hw_table *table = &store->tables[kind];
        if (table->count == 0) continue;
        uint64_t offset = hw_table_id(table, 0) - hw_table_global_row(table, 0);
        maxima[STORED] |= hw_table_stores(table, HW_ID_SHIFT) || hw_table_stores(table, HW_ROW_SHIFT);
        maxima[OFFSET] = HW_MAX(maxima[OFFSET], offset);
        maxima[INVERSE] = HW_MAX(maxima[INVERSE], ~offset);
    }
    hw_ranks_reduce(store->ranks, maxima, WORDS, HW_MAXIMUM);
    return !maxima[STORED] && maxima[OFFSET] <= ~maxima[INVERSE];
}

hw_status hw_store_count_duplicates(const hw_store *store, hw_kinds kinds, uint64_t *count, hw_error *error) {
    *count = 0;
    if (ids_follow_rows(store, kinds)) return hw_ranks_status(store->ranks, error);
    hw_number_list ids = {hw_store_count(store, kinds), store->highest_id, get_ids, &(id_list){store, kinds}};
    return hw_count_repeats(ids, store->ranks, count, error);
}

typedef struct well {
    uint64_t id, global_row;
    hw_place place;
    int32_t rank;
} well;

/* Like a catalogue, the sites and wells are few enough for every rank to list them all. */
static hw_status list_wells(hw_store *store, hw_kinds kinds, hw_received *all, hw_error *error) {
    void *scratch;
    HW_TRY(hw_store_scratch(store, (uint64_t)hw_store_count(store, kinds) * sizeof(well), &scratch, error));
    well *own = scratch;
    size_t count = 0;
    HW_FOR_KINDS(kind, kinds) {
        const hw_table *table = &store->tables[kind];
        for (size_t slot = 0; slot < table->count; slot++)
            own[count++] = (well){hw_table_id(table, slot), hw_table_global_row(table, slot),
                                  hw_place_of(kind, slot), hw_rank(store->ranks)};
    }
    return hw_ranks_gather(store->ranks, own, count, sizeof *own, HW_EVERY_RANK, all, error);
}

/* Of those that share an id, the first by kind and then by row keeps it. */
static hw_status renumber(hw_store *store, const well *wells, size_t count, uint64_t *duplicates,
                          hw_error *error) {
    void *scratch;
    HW_TRY(hw_store_scratch(store, 2 * (uint64_t)count * sizeof(hw_keyed), &scratch, error));
    hw_keyed *order = scratch;
    for (size_t i = 0; i < count; i++)
        order[i] =
            (hw_keyed){(uint64_t)hw_place_kind(wells[i].place) << 56 | wells[i].global_row, (uint32_t)i};
    hw_sort_keyed(order, count);
    for (size_t i = 0; i < count; i++) order[i].key = wells[order[i].value].id;
    hw_sort_keyed(order, count);
    for (size_t i = 1; i < count; i++) {
        if (order[i].key != order[i - 1].key) continue;
        if (store->highest_id == UINT64_MAX)
            return HW_FAIL(error, HW_BAD_INPUT,
                           "two sites or wells have the id %" PRIu64 ", and no higher one is free",
                           order[i].key);
        store->highest_id++;
        ++*duplicates;
        const well *later = &wells[order[i].value];
        if (later->rank != hw_rank(store->ranks)) continue;
        hw_table *table = &store->tables[hw_place_kind(later->place)];
        size_t slot = hw_place_slot(later->place);
        HW_TRY(hw_table_unshare(table, HW_ID_SHIFT, error));
        *HW_AT(uint64_t, table, HW_ID_SHIFT, slot) = store->highest_id - hw_table_row(table, slot);
        store->ids.bits = 0;
    }
    return HW_OK;
}

hw_status hw_store_resolve_duplicates(hw_store *store, hw_kinds kinds, hw_duplicates *found,
                                      hw_error *error) {
    *found = (hw_duplicates){.first_new_id = store->highest_id + 1};
    hw_kinds wells = kinds & ~(hw_kinds)HW_BODIES;
    uint64_t among_wells;
    HW_TRY(hw_store_count_duplicates(store, kinds & HW_BODIES, &found->bodies, error));
    HW_TRY(hw_store_count_duplicates(store, wells, &among_wells, error));
    if (among_wells == 0) return HW_OK;
    hw_received all = {0};
    hw_status status = list_wells(store, wells, &all, error);
    if (status == HW_OK) status = renumber(store, all.items, all.count, &found->wells, error);
    hw_received_free(&all);
    return status;
}
