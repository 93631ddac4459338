#include "io/snapshot/own/records.h"

#include <inttypes.h>

static hw_status check_read(const hw_h5 *h5, hw_dataset dataset, uint64_t first, size_t rows,
                            hw_number_type type, hw_error *error) {
    if (!h5->failed) return HW_OK;
    if (h5->bad_checksum)
        return HW_FAIL(error, HW_BAD_INPUT,
                       "it is damaged: rows %" PRIu64 " to %" PRIu64 " fail their checksum", first + 1,
                       first + rows);
    HW_TRY(hw_h5_check_filters(dataset, error));
    bool needs_whole = type != dataset.type && type != HW_FLOAT32 && type != HW_FLOAT64;
    return HW_FAIL(error, HW_BAD_INPUT, "it cannot be read: %sit is damaged",
                   needs_whole ? "a value is not a whole number from 0 up, or " : "");
}

hw_status hw_own_read_rows(hw_h5 *h5, hw_dataset dataset, uint64_t first, size_t rows, hw_number_type type,
                           const hw_buffer *buffer, hw_error *error) {
    hw_h5_read_into(h5, dataset, first, rows, type, buffer);
    return check_read(h5, dataset, first, rows, type, error);
}

static void put_record(void *context, const hw_record *record, const void *values) {
    const hw_record_group *group = context;
    size_t count = (size_t)record->count;
    if (record->is_value) {
        hw_h5_put(group->h5, group->name, record->name, record->type, values, count > 1 ? count : 0);
        return;
    }
    hw_dataset dataset = hw_h5_add_dataset(group->h5, group->name, record->name, record->type, count, 1);
    hw_h5_write(group->h5, dataset, 0, count, record->type, values);
}

static hw_status put_parts(void *context, const hw_record *record, int parts, const void *values,
                           hw_error *error) {
    hw_record_group *group = context;
    if (record->first == 0)
        group->column =
            hw_h5_add_dataset(group->h5, group->name, record->name, record->type, record->count, 1);
    hw_chunk_round round = {record->first / group->column.chunk_rows, parts};
    return hw_shared_file_write(group->file, round, &(hw_chunk_values){group->column, record->type, values},
                                1, error);
}

static uint64_t count_record(void *context, const hw_record *record) {
    const hw_record_group *group = context;
    if (record->is_value)
        return hw_h5_get(group->h5, group->name, record->name, record->type, &(uint64_t){0}, 1);
    hw_dataset dataset = hw_h5_dataset(group->h5, group->name, record->name);
    return dataset.width == 1 ? dataset.rows : 0;
}

static hw_status get_record(void *context, const hw_record *record, void *values, hw_error *error) {
    const hw_record_group *group = context;
    size_t count = record->part ? record->part : (size_t)record->count;
    if (record->is_value) {
        hw_h5_get(group->h5, group->name, record->name, record->type, values, count);
        return HW_OK;
    }
    hw_dataset dataset = hw_h5_dataset(group->h5, group->name, record->name);
    hw_status status = hw_h5_check_stored(group->h5, dataset, error);
    if (status == HW_OK) {
        hw_h5_read(group->h5, dataset, record->first, count, record->type, values);
        status = check_read(group->h5, dataset, record->first, count, record->type, error);
    }
    return hw_error_at(error, status, "%s/%s", group->name, record->name);
}

hw_archive hw_group_archive(hw_record_group *group) {
    return (hw_archive){group,
                        put_record,
                        .count = count_record,
                        .get = get_record,
                        .part_size = hw_h5_chunk_rows,
                        .put_parts = put_parts};
}
