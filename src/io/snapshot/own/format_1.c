#include "io/snapshot/own/format_1.h"

#include <inttypes.h>

#include "base/maths.h"
#include "io/snapshot/own/header.h"
#include "io/snapshot/own/records.h"

static hw_status need_attributes(const hw_h5 *h5, const char *group, const char *const *names,
                                 hw_error *error) {
    for (; *names; names++)
        if (!hw_h5_get(h5, group, *names, HW_FLOAT64, &(double){0}, 1))
            return HW_FAIL(error, HW_BAD_INPUT, "it is damaged: /%s has no %s", group, *names);
    return HW_OK;
}

hw_status hw_format_1_check_attributes(const hw_h5 *h5, hw_error *error) {
    HW_TRY(need_attributes(h5, "Header",
                           (const char *[]){"BoxSize", "Time", "Redshift", "Omega0", "OmegaLambda",
                                            "HubbleParam", "ComovingIntegrationOn", NULL},
                           error));
    return need_attributes(h5, HW_OWN_GROUP,
                           (const char *[]){"Size", "Physical", "Units", "Scales", "Hubble", NULL}, error);
}

hw_status hw_format_1_read_state(hw_h5 *h5, int threads, hw_world **world, hw_error *error) {
    hw_dataset state = hw_h5_dataset(h5, HW_OWN_GROUP, "State");
    hw_buffer bytes = {0};
    *world = NULL;
    if (state.id == 0) return HW_OK;
    hw_status status = state.width == 1 && state.rows > 0
                           ? hw_h5_check_stored(h5, state, error)
                           : HW_FAIL(error, HW_BAD_INPUT, "it is no list of bytes");
    if (status == HW_OK) status = hw_buffer_reserve(&bytes, state.rows, 1, error);
    if (status == HW_OK) status = hw_own_read_rows(h5, state, 0, (size_t)state.rows, HW_UINT8, &bytes, error);
    if (status == HW_OK) status = hw_world_restore(bytes.data, (size_t)state.rows, threads, world, error);
    hw_buffer_free(&bytes);
    return hw_error_at(error, status, status == HW_NO_MEMORY ? "%s/State" : "%s/State is damaged",
                       HW_OWN_GROUP);
}

/* One field of a batch, as the file has it and as it was written. */
typedef struct field_pair {
    const unsigned char *found, *written;
    size_t value_size, row_size, size;
} field_pair;

static bool differ_between(field_pair pair, size_t start, size_t end) {
    return memcmp(pair.found + start, pair.written + start, end - start) != 0;
}

/* Whether zeros have replaced the exponent of a floating-point number, and left its last digits as they were.
 */
static bool cuts_number(field_pair pair, size_t start, size_t end) {
    size_t next = hw_round_up(start, pair.value_size);
    return next <= end && differ_between(pair, start, next) &&
           !differ_between(pair, next - pair.value_size, start);
}

/* Of the zeros from `start` to `end`. A user may bring particles to rest or make them massless, but only in
 * whole rows, and has no reason to give several the same place or id. */
static bool is_damage(field_pair pair, hw_field field, size_t start, size_t end) {
    if (field <= HW_FIELD_MASS && field != HW_FIELD_ID && cuts_number(pair, start, end)) return true;
    size_t first_row = hw_round_up(start, pair.row_size), last_row = end / pair.row_size * pair.row_size;
    if (last_row < first_row + 2 * pair.row_size || !differ_between(pair, first_row, last_row)) return false;
    if (field == HW_FIELD_POSITION || field == HW_FIELD_ID || field == HW_FIELD_ROW) return true;
    bool cuts_row_before = differ_between(pair, start, first_row) &&
                           !differ_between(pair, first_row - pair.row_size, start),
         cuts_row_after =
             differ_between(pair, last_row, end) && !differ_between(pair, end, last_row + pair.row_size);
    return field <= HW_FIELD_MASS && (cuts_row_before || cuts_row_after);
}

/* Returns the first row of a run of zeros that is damage, or SIZE_MAX. */
static size_t find_damage(field_pair pair, hw_field field) {
    for (size_t start = 0, end; start < pair.size; start = end + 1) {
        for (end = start; end < pair.size && pair.found[end] == 0;) end++;
        if (end > start && is_damage(pair, field, start, end)) return start / pair.row_size;
    }
    return SIZE_MAX;
}

typedef struct comparison {
    hw_world *world;
    hw_unit_scales scales;
    hw_batch_space found_space, written_space;
    hw_differences differences;
} comparison;

static hw_status compare_batch(comparison *self, const hw_own_type *type, uint64_t first,
                               const hw_field_batch *found, const hw_field_batch *written, hw_error *error) {
    for (hw_field field = 0; field < HW_FIELD_COUNT; field++) {
        hw_field_layout layout = hw_field_layout_of(field, found->single_velocities);
        if (!found->values[field]) continue;
        size_t row_size = layout.width * hw_number_size(layout.type);
        field_pair pair = {found->values[field], written->values[field], hw_number_size(layout.type),
                           row_size, row_size * found->count};
        if (!differ_between(pair, 0, pair.size)) continue;
        *(field <= HW_FIELD_VELOCITY ? &self->differences.in_motion : &self->differences.in_others) = true;
        size_t row = find_damage(pair, field);
        if (row != SIZE_MAX)
            return HW_FAIL(error, HW_BAD_INPUT, "%s/%s: it is damaged: a run of zeros starts in row %" PRIu64,
                           HW_GADGET_GROUPS[type->type], layout.dataset, first + row + 1);
    }
    return HW_OK;
}

static hw_status compare_type(comparison *self, const hw_own_type *type, const uint64_t *counts,
                              hw_error *error) {
    hw_kinds kinds = hw_gadget_component(type->type) ? 0 : hw_kinds_of_type(type->type);
    uint64_t count = 0;
    for (hw_kind kind = 0; kind < HW_KIND_COUNT; kind++)
        count += kinds & HW_KIND_BIT(kind) ? counts[kind] : 0;
    self->differences.in_others |= count != type->count;
    if (count != type->count || count == 0) return HW_OK;
    for (hw_field field = 0; field < HW_FIELD_COUNT; field++)
        self->differences.in_others |= hw_field_layout_of(field, false).dataset &&
                                       !hw_own_type_has(type, field) &&
                                       !hw_world_field_is_usual(self->world, kinds, field);
    hw_field_batch found = {0},
                   written = {.scales = self->scales, .single_velocities = type->single_velocities};
    size_t next_row = 0;
    for (uint64_t first = 0; first < count; first += found.count) {
        HW_TRY(hw_own_type_read(type, first, count, &self->found_space, &found, error));
        HW_TRY(hw_batch_space_reserve(&self->written_space, found.count, &written, error));
        HW_TRY(hw_world_export(self->world, kinds, &next_row, &written, error));
        HW_TRY(compare_batch(self, type, first, &found, &written, error));
    }
    return HW_OK;
}

hw_status hw_format_1_compare(const hw_own_type types[HW_MOST_GADGET_TYPES], hw_world *world,
                              hw_unit_scales scales, hw_differences *found, hw_error *error) {
    comparison self = {world, .scales = scales};
    hw_world_info info = hw_world_describe(world);
    hw_status status = HW_OK;
    for (int type = 0; type < HW_MOST_GADGET_TYPES && status == HW_OK; type++)
        status = compare_type(&self, &types[type], info.counts, error);
    hw_batch_space_free(&self.found_space);
    hw_batch_space_free(&self.written_space);
    *found = self.differences;
    return status;
}
