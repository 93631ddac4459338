#include "analysis/tracking/id_index.h"

#include <inttypes.h>

#include "base/maths.h"
#include "particles/ids.h"

enum { ENTRIES_PER_PARTICLE = 2, MOST_REPEATS_ONE_IN = 10 };

typedef struct building {
    hw_id_index *index;
    hw_kinds linked;
    atomic_size_t repeats, linked_repeats;
} building;

static size_t first_entry(const hw_id_index *index, uint64_t id) {
    return (size_t)(index->dense ? id - index->lowest : (hw_scramble(id) >> 32) * index->size >> 32);
}

static size_t next_entry(const hw_id_index *index, size_t entry) {
    return entry + 1 < index->size ? entry + 1 : 0;
}

static bool is_linked(const building *job, hw_place place) {
    return hw_kinds_have(job->linked, hw_place_kind(place));
}

static bool comes_before(const building *job, hw_place one, hw_place other) {
    if (is_linked(job, one) != is_linked(job, other)) return is_linked(job, one);
    return hw_row_at(job->index->store, one) < hw_row_at(job->index->store, other);
}

static void insert(building *job, uint64_t id, hw_place place) {
    _Atomic hw_place *places = job->index->places.data;
    size_t entry = first_entry(job->index, id);
    for (hw_place held = HW_NOWHERE; !atomic_compare_exchange_strong(&places[entry], &held, place);) {
        if (hw_id_at(job->index->store, held) != id) {
            entry = next_entry(job->index, entry);
            held = HW_NOWHERE;
            continue;
        }
        while (comes_before(job, place, held) &&
               !atomic_compare_exchange_weak(&places[entry], &held, place)) {
        }
        job->repeats++;
        job->linked_repeats += is_linked(job, place) && is_linked(job, held);
        return;
    }
}

static void insert_chunk(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    for (size_t slot = chunk.first; slot < chunk.first + chunk.count; slot++)
        insert(context, hw_table_id(chunk.table, slot), hw_place_of(chunk.kind, slot));
}

hw_status hw_id_index_build(hw_id_index *index, hw_store *store, hw_kinds linked, hw_error *error) {
    building job = {index, .linked = linked};
    hw_id_range ids = hw_ids_range(store, HW_ALL_KINDS);
    size_t room = ENTRIES_PER_PARTICLE * hw_store_count(store, HW_ALL_KINDS) + 1;
    bool dense = ids.highest - ids.lowest < room;
    *index =
        (hw_id_index){store, index->places, .size = dense ? (size_t)(ids.highest - ids.lowest + 1) : room,
                      .dense = dense, .lowest = ids.lowest};
    HW_TRY(hw_buffer_reserve(&index->places, index->size, sizeof(hw_place), error));
    hw_parallel_fill(store->workers, index->places.data, 0xFF, index->size * sizeof(hw_place));
    hw_store_for_chunks(store, HW_ALL_KINDS, 0, insert_chunk, &job);
    index->has_repeats = job.repeats > 0;
    return hw_check_repeated_ids(job.linked_repeats, hw_store_count(store, linked), error);
}

hw_status hw_check_repeated_ids(uint64_t repeats, uint64_t linked, hw_error *error) {
    if (repeats <= linked / MOST_REPEATS_ONE_IN) return HW_OK;
    return HW_FAIL(error, HW_BAD_INPUT,
                   "subhalos are followed by their particles' ids, but %" PRIu64 " of %" PRIu64
                   " particles repeat another's",
                   repeats, linked);
}

hw_place hw_id_index_find(const hw_id_index *index, uint64_t id) {
    const hw_place *places = index->places.data;
    if (index->dense) return id - index->lowest < index->size ? places[first_entry(index, id)] : HW_NOWHERE;
    size_t entry = first_entry(index, id);
    while (places[entry] != HW_NOWHERE && hw_id_at(index->store, places[entry]) != id)
        entry = next_entry(index, entry);
    return places[entry];
}
