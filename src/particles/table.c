#include "particles/table.h"

#include <string.h>

#include "base/maths.h"

const hw_column_type HW_COLUMNS[HW_COLUMN_COUNT] = {
    [HW_X] = {sizeof(uint32_t), HW_STATE, .dimensions = 0},
    [HW_Y] = {sizeof(uint32_t), HW_STATE, .dimensions = 0},
    [HW_Z] = {sizeof(uint32_t), HW_STATE, .dimensions = 3},
    [HW_PRECISE_X] = {sizeof(double), HW_STATE, .optional = true},
    [HW_PRECISE_Y] = {sizeof(double), HW_STATE, .optional = true},
    [HW_PRECISE_Z] = {sizeof(double), HW_STATE, 3, .optional = true},
    [HW_VX] = {sizeof(float), HW_STATE, .dimensions = 0},
    [HW_VY] = {sizeof(float), HW_STATE, .dimensions = 0},
    [HW_VZ] = {sizeof(float), HW_STATE, .dimensions = 3},
    [HW_MASS] = {sizeof(double), HW_STATE, .shareable = true},
    [HW_SOFTENING] = {sizeof(float), HW_STATE, .shareable = true},
    [HW_PINNED] = {sizeof(uint32_t), HW_STATE, .shareable = true},
    [HW_FEEDING] = {sizeof(float), HW_STATE, .shareable = true},
    [HW_FLAGS] = {sizeof(uint32_t), HW_STATE, .shareable = true},
    [HW_USER_DATA] = {sizeof(uint64_t), HW_STATE, .shareable = true},
    [HW_COMPONENT] = {sizeof(uint32_t), HW_STATE, .shareable = true},
    [HW_ID_SHIFT] = {sizeof(uint64_t), HW_STATE, .shareable = true},
    [HW_ROW] = {sizeof(uint32_t), HW_STATE, .dimensions = 0},
    [HW_ROW_SHIFT] = {sizeof(uint64_t), HW_LABEL, .shareable = true},
    [HW_OWNER] = {sizeof(int32_t), HW_LABEL, .shareable = true},
    [HW_AX] = {sizeof(float), HW_DERIVED, .dimensions = 0},
    [HW_AY] = {sizeof(float), HW_DERIVED, .dimensions = 0},
    [HW_AZ] = {sizeof(float), HW_DERIVED, .dimensions = 3},
    [HW_OMEGA2] = {sizeof(float), HW_DERIVED, .dimensions = 0},
};

static void fill(void *values, size_t count, const void *value, size_t size) {
    uint64_t bits = 0;
    memcpy(&bits, value, size);
    if (size == sizeof(uint64_t))
        for (size_t i = 0; i < count; i++) ((uint64_t *)values)[i] = bits;
    else
        for (size_t i = 0; i < count; i++) ((uint32_t *)values)[i] = (uint32_t)bits;
}

static hw_status init_column(hw_table *table, hw_column_name name, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&table->columns[name].values, HW_MOST_LANES, HW_COLUMNS[name].size, error));
    hw_table_share(table, name, &(uint64_t){0});
    return HW_OK;
}

hw_status hw_table_init(hw_table *table, int dimensions, hw_error *error) {
    *table = (hw_table){.dimensions = dimensions};
    for (hw_column_name name = 0; name < HW_COLUMN_COUNT; name++) {
        hw_column_type type = HW_COLUMNS[name];
        HW_TRY(init_column(table, name, error));
        if (!type.shareable && !type.optional && (type.dimensions == 0 || type.dimensions == dimensions))
            table->columns[name].mask = SIZE_MAX;
    }
    return HW_OK;
}

void hw_table_free(hw_table *table) {
    for (hw_column_name name = 0; name < HW_COLUMN_COUNT; name++)
        hw_buffer_free(&table->columns[name].values);
}

hw_status hw_table_reserve(hw_table *table, size_t capacity, hw_error *error) {
    if (capacity <= table->capacity) return HW_OK;
    for (hw_column_name name = 0; name < HW_COLUMN_COUNT; name++) {
        size_t kept = HW_COLUMNS[name].role == HW_DERIVED ? 0 : table->count;
        if (hw_table_stores(table, name))
            HW_TRY(
                hw_buffer_grow(&table->columns[name].values, capacity, kept, HW_COLUMNS[name].size, error));
    }
    table->capacity = capacity;
    return HW_OK;
}

hw_status hw_table_reserve_column(hw_table *table, hw_column_name name, hw_error *error) {
    if (hw_table_stores(table, name)) return HW_OK;
    return hw_buffer_grow(&table->columns[name].values, table->capacity, HW_MOST_LANES, HW_COLUMNS[name].size,
                          error);
}

hw_status hw_table_unshare(hw_table *table, hw_column_name name, hw_error *error) {
    if (hw_table_stores(table, name)) return HW_OK;
    hw_column *column = &table->columns[name];
    HW_TRY(hw_table_reserve_column(table, name, error));
    fill(column->values.data, table->count, column->values.data, HW_COLUMNS[name].size);
    column->mask = SIZE_MAX;
    return HW_OK;
}

hw_status hw_table_drop(hw_table *table, hw_column_name name, hw_error *error) {
    hw_column before = table->columns[name];
    if (!before.mask) return HW_OK;
    table->columns[name] = (hw_column){0};
    hw_status status = init_column(table, name, error);
    if (status == HW_OK)
        hw_buffer_free(&before.values);
    else
        table->columns[name] = before;
    return status;
}

void hw_table_share(hw_table *table, hw_column_name name, const void *value) {
    fill(table->columns[name].values.data, HW_MOST_LANES, value, HW_COLUMNS[name].size);
}

/* With a size that the compiler knows, since every particle that is added comes this way. */
static bool is_same(const void *one, const void *other, size_t size) {
    return (size == sizeof(uint64_t) ? memcmp(one, other, sizeof(uint64_t))
                                     : memcmp(one, other, sizeof(uint32_t))) == 0;
}

hw_status hw_table_admit(hw_table *table, hw_column_name name, const void *value, hw_error *error) {
    const void *shared = table->columns[name].values.data;
    if (hw_table_stores(table, name) || is_same(shared, value, HW_COLUMNS[name].size)) return HW_OK;
    if (table->count > 0) return hw_table_unshare(table, name, error);
    hw_table_share(table, name, value);
    return HW_OK;
}

void hw_table_remove(hw_table *table, size_t slot) {
    table->count--;
    table->unsorted++;
    for (hw_column_name name = 0; name < HW_COLUMN_COUNT; name++) {
        size_t size = HW_COLUMNS[name].size;
        if (HW_COLUMNS[name].role != HW_DERIVED && hw_table_stores(table, name))
            memmove(hw_table_at(table, name, slot, size), hw_table_at(table, name, table->count, size), size);
    }
}
