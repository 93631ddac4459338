#include "api/archive/archive.h"

#include <stdio.h>

#include "api/archive/columns.h"
#include "api/internal/row_merge.h"
#include "api/internal/sharing.h"
#include "api/world.h"
#include "base/maths.h"
#include "particles/rows.h"

static hw_record value_record(const hw_saved_value *value) {
    hw_record record = {.type = value->type, .count = value->count, .is_value = true};
    snprintf(record.name, sizeof record.name, "%s", value->name);
    return record;
}

static hw_record column_record(hw_kind kind, hw_column_name name, uint64_t count) {
    hw_record record = {.type = HW_SAVED_COLUMNS[name].type, .count = count};
    snprintf(record.name, sizeof record.name, "%s.%s", hw_kind_name(kind), HW_SAVED_COLUMNS[name].name);
    return record;
}

static uint64_t count_of(const hw_archive *archive, hw_record record) {
    return archive->count(archive->context, &record);
}

void hw_archive_put_state(const hw_archive *archive, const hw_state *state, bool for_run) {
    for (const hw_saved_value *value = HW_SAVED_VALUES; value->name; value++) {
        if (value->when & HW_SAVED_FOR_RUNS && !for_run) continue;
        if (value->when & HW_SAVED_UNLESS_ZERO && hw_saved_value_is_zero(value, state)) continue;
        hw_record record = value_record(value);
        archive->put(archive->context, &record, (const char *)state + value->offset);
    }
}

hw_status hw_archive_get_state(const hw_archive *archive, hw_state *state, hw_error *error) {
    *state = (hw_state){0};
    for (const hw_saved_value *value = HW_SAVED_VALUES; value->name; value++) {
        unsigned char *bytes = (unsigned char *)state + value->offset;
        if (count_of(archive, value_record(value)) == 0) continue;
        HW_TRY(hw_archive_get(archive, value_record(value), bytes, error));
        if (value->type == HW_UINT8) *bytes = *bytes != 0;
    }
    return HW_OK;
}

typedef struct column_writer {
    const hw_archive *archive;
    hw_world *world;
    hw_row_merge merge;
    hw_buffer values;
} column_writer;

/* Fills the values with this rank's part of the next round, in the order of adding, from its *next_row on. */
static hw_status gather(column_writer *self, hw_kind kind, hw_column_name name, const hw_record *record,
                        size_t *next_row, hw_error *error) {
    hw_store *store = &self->world->store;
    const hw_table *table = &store->tables[kind];
    const hw_place *places;
    size_t size = hw_number_size(record->type), row = *next_row;
    HW_TRY(hw_row_merge_plan(&self->merge, self->world, (hw_row_selection){.kinds = HW_KIND_BIT(kind)}, row,
                             (hw_row_batches){record->count, record->first, record->part}, error));
    HW_TRY(hw_buffer_reserve(&self->values, HW_MAX(self->merge.own, record->part), size, error));
    HW_TRY(hw_rows_places(store, &places, error));
    void *values = self->values.data;
    for (size_t i = 0, own = self->merge.own; i < own; row++) {
        if (hw_place_kind(places[row]) != kind) continue;
        uint64_t bits = hw_column_saved_bits(store, table, name, hw_place_slot(places[row]));
        if (size == sizeof(uint64_t))
            ((uint64_t *)values)[i++] = bits;
        else
            ((uint32_t *)values)[i++] = (uint32_t)bits;
    }
    *next_row = row;
    return hw_row_merge_values(&self->merge, values, size, error);
}

/* A column that is the same for every particle has one value, or none if that is the usual one. */
static hw_status put_column(column_writer *self, hw_kind kind, hw_column_name name, hw_error *error) {
    const hw_archive *archive = self->archive;
    const hw_store *store = &self->world->store;
    hw_column_survey survey = hw_survey_column(store, HW_KIND_BIT(kind), name);
    HW_TRY(hw_ranks_status(store->ranks, error));
    if (!survey.is_saved || (survey.is_constant && survey.bits == HW_SAVED_COLUMNS[name].usual.bits))
        return HW_OK;
    hw_record record =
        column_record(kind, name, survey.is_constant ? 1 : hw_store_total(store, HW_KIND_BIT(kind)));
    if (name == HW_ROW && hw_store_total(store, HW_ALL_KINDS) > UINT32_MAX) record.type = HW_UINT64;
    if (survey.is_constant || archive->only_measures) {
        archive->put(archive->context, &record, &survey.bits);
        return HW_OK;
    }
    record.part = archive->part_size ? archive->part_size(record.count) : (size_t)record.count;
    for (size_t next_row = 0; record.first < record.count; record.first += self->merge.count) {
        HW_TRY(gather(self, kind, name, &record, &next_row, error));
        if (archive->put_parts)
            HW_TRY(
                archive->put_parts(archive->context, &record, self->merge.batches, self->values.data, error));
        else
            archive->put(archive->context, &record, self->values.data);
    }
    return HW_OK;
}

static hw_status put_columns(column_writer *self, hw_error *error) {
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        if (hw_store_total(&self->world->store, HW_KIND_BIT(kind)) == 0) continue;
        for (hw_column_name name = 0; name < HW_COLUMN_COUNT; name++)
            if (HW_SAVED_COLUMNS[name].name) HW_TRY(put_column(self, kind, name, error));
    }
    return HW_OK;
}

static hw_status get_columns(const hw_archive *archive, hw_table *table, hw_kind kind, hw_error *error) {
    int rank = hw_rank(archive->ranks), rank_count = hw_rank_count(archive->ranks);
    uint64_t total = count_of(archive, column_record(kind, HW_ROW, 0)),
             first = hw_block_start(total, rank, rank_count);
    HW_TRY(hw_table_begin_restore(table, hw_block_start(total, rank + 1, rank_count) - first, error));
    for (hw_column_name name = 0; name < HW_COLUMN_COUNT; name++) {
        if (!hw_column_is_saved(table, name)) continue;
        uint64_t count = count_of(archive, column_record(kind, name, 0));
        bool is_shared = HW_COLUMNS[name].shareable && count <= 1;
        if (is_shared && count == 0) continue;
        hw_record record = column_record(kind, name, is_shared ? 1 : total);
        hw_column_name into = name == HW_ROW && archive->ranks ? HW_ROW_SHIFT : name;
        if (into != name) record.type = HW_UINT64;
        if (!is_shared) {
            record.first = first;
            record.part = table->count;
            HW_TRY(hw_table_unshare(table, into, error));
        }
        void *values = table->columns[into].values.data;
        HW_TRY(hw_archive_get(archive, record, values, error));
        if (is_shared) hw_table_share(table, name, values);
    }
    return HW_OK;
}

/* Among ranks the saved rows are global ones, which have been read into HW_ROW_SHIFT. */
static hw_status number_own_rows(hw_store *store, hw_error *error) {
    uint32_t row = 0;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        hw_table *table = &store->tables[kind];
        if (table->count > 0) HW_TRY(hw_table_unshare(table, HW_ID_SHIFT, error));
        for (size_t slot = 0; slot < table->count; slot++, row++) {
            *HW_AT(uint32_t, table, HW_ROW, slot) = row;
            *HW_AT(uint64_t, table, HW_ROW_SHIFT, slot) -= row;
            *HW_AT(uint64_t, table, HW_ID_SHIFT, slot) += *HW_AT(uint64_t, table, HW_ROW_SHIFT, slot);
        }
    }
    return HW_OK;
}

hw_status hw_archive_put_world(const hw_archive *archive, hw_world *world, hw_error *error) {
    HW_TRY(hw_rows_close_gaps(&world->store, error));
    hw_state state = hw_world_state(world);
    hw_archive_put_state(archive, &state, true);
    HW_TRY(hw_archive_put_lists(archive, world, error));
    column_writer writer = {archive, .world = world};
    hw_status status = put_columns(&writer, error);
    hw_row_merge_free(&writer.merge);
    hw_buffer_free(&writer.values);
    return status;
}

static hw_status get_contents(const hw_archive *archive, hw_world *world, hw_error *error) {
    HW_TRY(hw_archive_get_lists(archive, world, error));
    HW_FOR_KINDS(kind, HW_ALL_KINDS) HW_TRY(get_columns(archive, &world->store.tables[kind], kind, error));
    if (archive->ranks) HW_TRY(number_own_rows(&world->store, error));
    HW_TRY(hw_store_end_restore(&world->store, error));
    return hw_world_join(world, archive->ranks, true, error);
}

hw_status hw_archive_get_world(const hw_archive *archive, int threads, hw_world **world, hw_error *error) {
    hw_state state;
    *world = NULL;
    HW_TRY(hw_archive_get_state(archive, &state, error));
    HW_TRY(hw_world_from_state(&state, threads, world, error));
    return hw_world_keep_if(get_contents(archive, *world, error), world);
}
