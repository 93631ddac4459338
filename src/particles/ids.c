/* Open addressing with linear probing. Entries are places alone: the ids stay in the tables. */
#include "particles/ids.h"

#include <inttypes.h>
#include <string.h>

#include "base/maths.h"

/* Building the map costs about this many scans of every table. */
enum { SCANS_PER_BUILD = 32 };

enum { RUN = 256 };

static uint64_t id_at(const hw_store *store, hw_place place) {
    return hw_table_id(&store->tables[hw_place_kind(place)], hw_place_slot(place));
}

static size_t home_of(const hw_id_map *map, uint64_t id) {
    return (size_t)(hw_scramble(id) >> (64 - map->bits));
}

static size_t wrapped(const hw_id_map *map, size_t entry) {
    return entry & (((size_t)1 << map->bits) - 1);
}

/* The entry that holds the id, or the free one where it would go. */
static size_t entry_for(const hw_store *store, uint64_t id) {
    const hw_place *places = store->ids.places.data;
    size_t entry = home_of(&store->ids, id);
    while (places[entry] != HW_NOWHERE && id_at(store, places[entry]) != id)
        entry = wrapped(&store->ids, entry + 1);
    return entry;
}

static int bits_for(size_t count) {
    return hw_bit_length(count + count / 2 + 1);
}

static hw_status reserve(hw_id_map *map, int bits, hw_error *error) {
    return hw_buffer_reserve(&map->places, (uint64_t)1 << bits, sizeof(hw_place), error);
}

hw_status hw_ids_prepare(hw_store *store, size_t extra, hw_error *error) {
    int bits = bits_for(hw_store_count(store, HW_ALL_KINDS) + extra);
    if (bits <= store->ids.bits) return HW_OK;
    store->ids.bits = 0;
    HW_TRY(reserve(&store->ids, bits, error));
    memset(store->ids.places.data, 0xFF, sizeof(hw_place) << bits);
    store->ids.bits = bits;
    store->ids.scanned = 0;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table *table = &store->tables[kind];
        for (size_t slot = 0; slot < table->count; slot++)
            hw_ids_put(store, hw_table_id(table, slot), hw_place_of(kind, slot));
    }
    return HW_OK;
}

/* Whether any of a run of slots has the id's low half. The compiler vectorises it for each constant mask. */
static inline bool may_hold(const hw_table *table, size_t first, size_t end, size_t mask, uint64_t id) {
    const uint32_t *rows = HW_AT(uint32_t, table, HW_ROW, 0);
    const uint64_t *shifts = HW_AT(uint64_t, table, HW_ID_SHIFT, 0);
    int any = 0;
    for (size_t slot = first; slot < end; slot++)
        any |= (uint32_t)shifts[slot & mask] + rows[slot] == (uint32_t)id;
    return any;
}

/* The wells come first, since they are few and are the most asked for. */
static hw_place scan(const hw_store *store, uint64_t id, uint64_t *scanned) {
    static const hw_kinds groups[] = {HW_PULLING, HW_KIND_BIT(HW_SITE), HW_BODIES};
    for (size_t group = 0; group < HW_COUNT_OF(groups); group++) {
        HW_FOR_KINDS(kind, groups[group]) {
            const hw_table *table = &store->tables[kind];
            for (size_t first = 0; first < table->count; first += RUN) {
                size_t end = HW_MIN(table->count, first + RUN);
                bool is_likely = hw_table_stores(table, HW_ID_SHIFT)
                                     ? may_hold(table, first, end, SIZE_MAX, id)
                                     : may_hold(table, first, end, 0, id);
                *scanned += RUN;
                for (size_t slot = first; is_likely && slot < end; slot++)
                    if (hw_table_id(table, slot) == id) return hw_place_of(kind, slot);
            }
        }
    }
    return HW_NOWHERE;
}

hw_place hw_ids_find(const hw_store *store, uint64_t id) {
    if (!store->ids.bits) return scan(store, id, &(uint64_t){0});
    return ((const hw_place *)store->ids.places.data)[entry_for(store, id)];
}

hw_place hw_ids_look_up(hw_store *store, uint64_t id) {
    hw_id_map *map = &store->ids;
    if (map->bits) return hw_ids_find(store, id);
    size_t count = hw_store_count(store, HW_ALL_KINDS);
    /* The memory is taken at the first look-up, so that a later frame need not. Without it, scans still work.
     */
    bool has_room = reserve(map, bits_for(count), NULL) == HW_OK;
    if (has_room && map->scanned > (uint64_t)SCANS_PER_BUILD * count &&
        hw_ids_prepare(store, 0, NULL) == HW_OK)
        return hw_ids_find(store, id);
    return scan(store, id, &map->scanned);
}

void hw_ids_put(hw_store *store, uint64_t id, hw_place place) {
    ((hw_place *)store->ids.places.data)[entry_for(store, id)] = place;
}

void hw_ids_erase(hw_store *store, uint64_t id) {
    const hw_id_map *map = &store->ids;
    hw_place *places = map->places.data;
    size_t hole = entry_for(store, id);
    /* Later entries that probed past the hole move back into it. */
    for (size_t entry = wrapped(map, hole + 1); places[entry] != HW_NOWHERE;
         entry = wrapped(map, entry + 1)) {
        if (wrapped(map, entry - home_of(map, id_at(store, places[entry]))) < wrapped(map, entry - hole))
            continue;
        places[hole] = places[entry];
        hole = entry;
    }
    places[hole] = HW_NOWHERE;
}

hw_status hw_ids_locate(hw_store *store, uint64_t id, hw_place *place, hw_error *error) {
    *place = hw_ids_look_up(store, id);
    return *place != HW_NOWHERE ? HW_OK : HW_FAIL(error, HW_NOT_FOUND, "no particle has id %" PRIu64, id);
}

/* The lowest id is inverted, so that both extremes are maxima. */
typedef struct id_extremes {
    _Atomic uint64_t inverted_lowest, highest;
} id_extremes;

static void widen_range(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    id_extremes *all = context;
    uint64_t lowest = UINT64_MAX, highest = 0;
    for (size_t slot = chunk.first; slot < chunk.first + chunk.count; slot++) {
        uint64_t id = hw_table_id(chunk.table, slot);
        lowest = HW_MIN(lowest, id);
        highest = HW_MAX(highest, id);
    }
    hw_raise_integer_to(&all->inverted_lowest, ~lowest);
    hw_raise_integer_to(&all->highest, highest);
}

hw_id_range hw_ids_range(hw_store *store, hw_kinds kinds) {
    id_extremes all = {0};
    hw_store_for_chunks(store, kinds, 0, widen_range, &all);
    return (hw_id_range){~all.inverted_lowest, all.highest};
}
