#include "io/snapshot/own/datasets.h"

#include <inttypes.h>

#include "base/maths.h"
#include "io/snapshot/own/header.h"
#include "io/snapshot/own/records.h"

hw_status hw_batch_space_reserve(hw_batch_space *space, size_t count, hw_field_batch *batch,
                                 hw_error *error) {
    batch->count = count;
    for (hw_field field = 0; field < HW_FIELD_COUNT; field++) {
        hw_field_layout layout = hw_field_layout_of(field, false);
        if (layout.dataset)
            HW_TRY(hw_buffer_reserve(&space->fields[field], count + HW_H5_SPARE_ROWS,
                                     layout.width * hw_number_size(layout.type), error));
        batch->values[field] = space->fields[field].data;
    }
    return HW_OK;
}

void hw_batch_space_free(hw_batch_space *space) {
    for (hw_field field = 0; field < HW_FIELD_COUNT; field++) hw_buffer_free(&space->fields[field]);
}

static hw_status at_dataset(const hw_own_type *self, hw_field field, hw_status status, hw_error *error) {
    return hw_error_at(error, status, "%s/%s", HW_GADGET_GROUPS[self->type],
                       hw_field_layout_of(field, false).dataset);
}

static void set_constant(hw_own_type *self, hw_field field, const void *value, size_t size) {
    self->is_constant[field] = true;
    memcpy(&self->constants[field], value, size);
}

static hw_status take_if_constant(hw_own_type *self, hw_field field, hw_dataset dataset, hw_error *error) {
    hw_number_type type = hw_field_layout_of(field, false).type;
    size_t size = hw_number_size(type);
    hw_buffer buffer = {0};
    HW_TRY(hw_buffer_reserve(&buffer, dataset.rows, size, error));
    const char *values = buffer.data;
    hw_status status = hw_own_read_rows(self->h5, dataset, 0, (size_t)dataset.rows, type, &buffer, error);
    if (status == HW_OK && memcmp(values, values + size, (size_t)(dataset.rows - 1) * size) == 0)
        set_constant(self, field, values, size);
    hw_buffer_free(&buffer);
    return status;
}

/* Whoever adds or removes rows may overlook a dataset. That does no harm if it only gives their order, or if
 * it has one value for all. */
static hw_status open_field(hw_own_type *self, hw_field field, hw_error *error) {
    hw_field_layout layout = hw_field_layout_of(field, false);
    hw_dataset dataset = hw_h5_dataset(self->h5, HW_GADGET_GROUPS[self->type], layout.dataset);
    if (dataset.id < 0) return HW_FAIL(error, HW_BAD_INPUT, "it is damaged, or is no dataset");
    if (field == HW_FIELD_POSITION) self->count = dataset.rows;
    bool fits = dataset.rows == self->count && dataset.width == layout.width;
    if (dataset.id == 0 || (self->count == 0 && (dataset.rows == 0 || field >= HW_FIELD_ROW)) ||
        (field == HW_FIELD_ROW && !fits))
        return HW_OK;
    if (dataset.rows > 0) HW_TRY(hw_h5_check_stored(self->h5, dataset, error));
    if (fits) self->datasets[field] = dataset;
    if (!fits && field >= HW_FIELD_MASS && dataset.width == 1 && dataset.rows > 0)
        HW_TRY(take_if_constant(self, field, dataset, error));
    if (hw_own_type_has(self, field)) return HW_OK;
    return HW_FAIL(error, HW_BAD_INPUT,
                   "it is %" PRIu64 " x %" PRIu64 ", and should be %" PRIu64
                   " x %zu, with a row for each of the "
                   "Coordinates",
                   dataset.rows, dataset.width, self->count, layout.width);
}

static double table_mass(const hw_h5 *h5, const char *group, int type) {
    double masses[HW_MOST_GADGET_TYPES] = {0};
    hw_h5_get(h5, group, "MassTable", HW_FLOAT64, masses, HW_MOST_GADGET_TYPES);
    return masses[type];
}

/* GADGET reads the MassTable and SWIFT the Masses, so both are written, and an edit of either counts. */
static hw_status settle_masses(hw_own_type *self, hw_error *error) {
    double stated = table_mass(self->h5, "Header", self->type);
    self->written_mass = table_mass(self->h5, HW_OWN_GROUP, self->type);
    if (hw_own_type_has(self, HW_FIELD_MASS)) {
        if (stated != self->written_mass && hw_h5_has(self->h5, "", HW_OWN_GROUP)) self->edited_mass = stated;
        return HW_OK;
    }
    if (stated == 0)
        return HW_FAIL(error, HW_BAD_INPUT, "%s has no Masses, and no entry in the MassTable",
                       HW_GADGET_GROUPS[self->type]);
    set_constant(self, HW_FIELD_MASS, &stated, sizeof stated);
    return HW_OK;
}

hw_status hw_own_type_open(hw_own_type *self, hw_h5 *h5, int type, bool expanding, hw_error *error) {
    *self = (hw_own_type){h5, .type = type};
    for (hw_field field = 0; field < HW_FIELD_COUNT; field++)
        if (hw_field_layout_of(field, false).dataset)
            HW_TRY(at_dataset(self, field, open_field(self, field, error), error));
    if (self->count == 0) return HW_OK;
    size_t chunk_rows = self->datasets[HW_FIELD_POSITION].chunk_rows;
    self->batch_rows = chunk_rows ? HW_H5_MOST_CHUNK_ROWS / chunk_rows * chunk_rows : HW_H5_MOST_CHUNK_ROWS;
    self->single_velocities = self->datasets[HW_FIELD_VELOCITY].type == HW_FLOAT32;
    if (!hw_own_type_has(self, HW_FIELD_KIND))
        set_constant(self, HW_FIELD_KIND, &(uint8_t){(uint8_t)hw_gadget_kind(type, expanding)}, 1);
    return settle_masses(self, error);
}

static void fill(void *values, size_t count, const void *value, size_t size) {
    memcpy(values, value, size);
    for (size_t done = 1; done < count; done *= 2)
        memcpy((char *)values + done * size, values, HW_MIN(done, count - done) * size);
}

static hw_status apply_edited_mass(const hw_own_type *self, double *masses, size_t count, hw_error *error) {
    for (size_t i = 0; i < count && self->edited_mass != 0; i++) {
        if (self->written_mass != 0 && masses[i] != self->written_mass && masses[i] != self->edited_mass)
            return HW_FAIL(
                error, HW_BAD_INPUT,
                "it was edited to %g, but the MassTable to %g; make them agree, or set the MassTable to 0",
                masses[i], self->edited_mass);
        masses[i] = self->edited_mass;
    }
    return HW_OK;
}

static hw_status check_kinds(const hw_own_type *self, const uint8_t *kinds, size_t count, hw_error *error) {
    for (size_t i = 0; i < count && self->datasets[HW_FIELD_KIND].id > 0; i++)
        if ((i == 0 || kinds[i] != kinds[i - 1]) &&
            (kinds[i] >= HW_KIND_COUNT || !hw_kinds_have(hw_kinds_of_type(self->type), (hw_kind)kinds[i])))
            return HW_FAIL(error, HW_BAD_INPUT,
                           "%d is not a kind of this type; it is damaged, or was not filled in", kinds[i]);
    return HW_OK;
}

static hw_status read_field(const hw_own_type *self, hw_field field, uint64_t first,
                            const hw_batch_space *space, const hw_field_batch *batch, hw_error *error) {
    hw_number_type type = hw_field_layout_of(field, self->single_velocities).type;
    void *values = batch->values[field];
    if (self->is_constant[field])
        fill(values, batch->count, &self->constants[field], hw_number_size(type));
    else
        HW_TRY(hw_own_read_rows(self->h5, self->datasets[field], first, batch->count, type,
                                &space->fields[field], error));
    if (field == HW_FIELD_KIND) return check_kinds(self, values, batch->count, error);
    return field == HW_FIELD_MASS ? apply_edited_mass(self, values, batch->count, error) : HW_OK;
}

hw_status hw_own_type_read(const hw_own_type *self, uint64_t first, uint64_t end, hw_batch_space *space,
                           hw_field_batch *batch, hw_error *error) {
    HW_TRY(hw_batch_space_reserve(
        space, (size_t)HW_MIN(end - first, self->batch_rows - first % self->batch_rows), batch, error));
    batch->single_velocities = self->single_velocities;
    batch->component = hw_gadget_component(self->type);
    for (hw_field field = 0; field < HW_FIELD_COUNT; field++) {
        if (hw_own_type_has(self, field))
            HW_TRY(at_dataset(self, field, read_field(self, field, first, space, batch, error), error));
        else
            batch->values[field] = NULL;
    }
    return HW_OK;
}

hw_status hw_own_type_first_row(const hw_own_type *self, hw_batch_space *space, uint64_t *row,
                                hw_error *error) {
    *row = UINT64_MAX;
    if (self->count == 0 || !hw_own_type_has(self, HW_FIELD_ROW)) return HW_OK;
    hw_field_batch batch;
    HW_TRY(hw_batch_space_reserve(space, (size_t)HW_MIN(self->count, self->batch_rows), &batch, error));
    HW_TRY(at_dataset(self, HW_FIELD_ROW, read_field(self, HW_FIELD_ROW, 0, space, &batch, error), error));
    *row = *(const uint64_t *)batch.values[HW_FIELD_ROW];
    return HW_OK;
}
