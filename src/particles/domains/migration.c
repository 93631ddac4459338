#include "particles/domains/migration.h"

#include "base/maths.h"
#include "base/ranks/route.h"
#include "particles/rows.h"

/* Particles leave in rounds, so that the messages never take much memory beside the store. */
enum { FEWEST_IN_ROUND = 1 << 14, MOST_ROUNDS = 16 };

/* Without a solver's tiles, there are enough for the ranks to get nearly equal counts. */
enum { TILE_BITS_PER_RANK = 11, MOST_TILE_BITS = 18 };

hw_status hw_store_join(hw_store *store, hw_ranks *ranks, bool has_rows, hw_error *error) {
    if (!ranks) return HW_OK;
    HW_TRY(hw_rows_close_gaps(store, error));
    store->ranks = ranks;
    uint64_t first = hw_ranks_total_before(ranks, hw_store_count(store, HW_ALL_KINDS));
    HW_FOR_KINDS(kind, has_rows ? 0 : HW_ALL_KINDS) {
        store->tables[kind].columns[HW_ROW_SHIFT].mask = 0;
        hw_table_share(&store->tables[kind], HW_ROW_SHIFT, &first);
    }
    store->rows_out_of_order = has_rows;
    hw_ranks_reduce(ranks, &store->highest_id, 1, HW_MAXIMUM);
    hw_store_take_census(store);
    store->edits++;
    store->moves++;
    return hw_ranks_status(ranks, error);
}

/* A column stays shared only if all of a kind's particles, on every rank, have one value in it. */
static hw_status agree_on_columns(hw_store *store, hw_error *error) {
    enum { STORED, VALUE, INVERSE, WORDS };
    uint64_t words[HW_KIND_COUNT][HW_COLUMN_COUNT][WORDS] = {0};
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table *table = &store->tables[kind];
        for (hw_column_name name = 0; name < HW_COLUMN_COUNT && table->count > 0; name++) {
            uint64_t *own = words[kind][name];
            own[STORED] = hw_table_stores(table, name) || name == HW_ID_SHIFT || name == HW_ROW_SHIFT;
            memcpy(&own[VALUE], table->columns[name].values.data, HW_COLUMNS[name].size);
            own[INVERSE] = ~own[VALUE];
        }
    }
    hw_ranks_reduce(store->ranks, &words[0][0][0], sizeof words / sizeof(uint64_t), HW_MAXIMUM);
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        hw_table *table = &store->tables[kind];
        for (hw_column_name name = 0; name < HW_COLUMN_COUNT && store->census.counts[kind] > 0; name++) {
            const uint64_t *all = words[kind][name];
            if (all[STORED] || all[VALUE] != ~all[INVERSE]) {
                HW_TRY(hw_table_unshare(table, name, error));
            } else if (table->count == 0) {
                table->columns[name].mask = 0;
                hw_table_share(table, name, &all[VALUE]);
            }
        }
    }
    return hw_ranks_status(store->ranks, error);
}

typedef struct migration {
    hw_store *store;
    hw_table *table;
    size_t unseen; /* the slots below this have not been looked at */
    hw_column_name columns[HW_COLUMN_COUNT];
    size_t column_count, record_size;
    hw_buffer records, destinations;
    hw_route route;
} migration;

static bool is_own(const hw_domains *domains, uint32_t tile) {
    return tile - domains->own.first < domains->own.end - domains->own.first;
}

static void copy_record(const migration *self, size_t slot, char *record, bool into_table) {
    for (size_t i = 0; i < self->column_count; i++) {
        size_t size = HW_COLUMNS[self->columns[i]].size;
        void *stored = hw_table_at(self->table, self->columns[i], slot, size);
        void *to = into_table ? stored : record, *from = into_table ? record : stored;
        size == sizeof(uint32_t) ? memcpy(to, from, sizeof(uint32_t)) : memcpy(to, from, sizeof(uint64_t));
        record += size;
    }
}

static size_t take_out_leavers(migration *self, size_t most) {
    const hw_domains *domains = &self->store->domains;
    size_t count = 0;
    while (self->unseen > 0 && count < most) {
        uint32_t tile = hw_tile_of(&domains->keys, hw_table_point(self->table, --self->unseen));
        if (is_own(domains, tile)) continue;
        copy_record(self, self->unseen, (char *)self->records.data + count * self->record_size, false);
        ((int32_t *)self->destinations.data)[count++] = hw_tile_owner(domains, tile);
        hw_table_remove(self->table, self->unseen);
    }
    return count;
}

static hw_status put_in_arrivals(migration *self, hw_error *error) {
    hw_table *table = self->table;
    const hw_received *arrivals = &self->route.received;
    size_t count = table->count + arrivals->count;
    if (count > table->capacity) {
        HW_TRY(hw_store_check_room(hw_store_count(self->store, HW_ALL_KINDS) + arrivals->count, error));
        HW_TRY(hw_table_reserve(table, count + count / 16, error));
    }
    for (size_t i = 0; i < arrivals->count; i++) {
        copy_record(self, table->count, (char *)arrivals->items + i * self->record_size, true);
        hw_table_set_row(table, table->count++, (uint32_t)self->store->next_row++);
    }
    table->unsorted += arrivals->count;
    return HW_OK;
}

static hw_status migrate_kind(migration *self, hw_kind kind, hw_error *error) {
    hw_ranks *ranks = self->store->ranks;
    hw_table *table = self->table = &self->store->tables[kind];
    self->column_count = self->record_size = 0;
    for (hw_column_name name = 0; name < HW_COLUMN_COUNT; name++) {
        if (!hw_table_stores(table, name) || HW_COLUMNS[name].role == HW_DERIVED) continue;
        self->columns[self->column_count++] = name;
        self->record_size += HW_COLUMNS[name].size;
    }
    size_t most = HW_MIN(table->count, HW_MAX(table->count / MOST_ROUNDS, (size_t)FEWEST_IN_ROUND));
    HW_TRY(hw_buffer_reserve(&self->records, most, self->record_size, error));
    HW_TRY(hw_buffer_reserve(&self->destinations, most, sizeof(int32_t), error));
    self->unseen = table->count;
    do {
        size_t leaving = take_out_leavers(self, most);
        HW_TRY(hw_route_send(&self->route, ranks, self->records.data, self->destinations.data, leaving,
                             self->record_size, error));
        HW_TRY(put_in_arrivals(self, error));
    } while (hw_ranks_any(ranks, self->unseen > 0));
    return hw_ranks_status(ranks, error);
}

static bool has_strays(const hw_store *store) {
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table *table = &store->tables[kind];
        for (size_t slot = 0; slot < table->count; slot++)
            if (!is_own(&store->domains, hw_tile_of(&store->domains.keys, hw_table_point(table, slot))))
                return true;
    }
    return false;
}

static hw_status set_domains(hw_store *store, const hw_domains *domains, hw_error *error) {
    if (domains) return hw_domains_copy(&store->domains, domains, error);
    if (store->domains.count == hw_rank_count(store->ranks)) return HW_OK;
    int bits =
        HW_MIN(hw_bit_length((uint64_t)hw_rank_count(store->ranks)) + TILE_BITS_PER_RANK, MOST_TILE_BITS);
    hw_particle_set particles = hw_store_arrays(store, HW_ALL_KINDS);
    hw_tiling tiling =
        hw_tiling_at(hw_aspect_of(&store->space), store->ranks ? bits / store->space.dimensions : 0);
    return hw_domains_by_count(&store->domains, &particles, tiling, error);
}

hw_status hw_store_distribute(hw_store *store, const hw_domains *domains, hw_error *error) {
    HW_TRY(set_domains(store, domains, error));
    if (!store->ranks || !hw_ranks_any(store->ranks, has_strays(store)))
        return hw_ranks_status(store->ranks, error);
    /* Arrivals get new rows, which would in the end run past 32 bits. */
    if (store->next_row > UINT32_MAX / 2) HW_TRY(hw_rows_close_gaps(store, error));
    HW_TRY(agree_on_columns(store, error));
    store->moves++;
    store->ids.bits = 0;
    store->scratch_holds_places = false;
    store->rows_out_of_order = true;
    migration self = {.store = store};
    hw_status status = HW_OK;
    HW_FOR_KINDS(kind, HW_ALL_KINDS)
    if (status == HW_OK && store->census.counts[kind] > 0) status = migrate_kind(&self, kind, error);
    hw_buffer_free(&self.records);
    hw_buffer_free(&self.destinations);
    hw_route_free(&self.route);
    return status;
}
