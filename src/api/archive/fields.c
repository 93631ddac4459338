#include "api/archive/fields.h"

#include "api/archive/columns.h"
#include "api/archive/state.h"
#include "api/world.h"
#include "base/maths.h"
#include "particles/edit/batches.h"
#include "particles/rows.h"

static hw_column_name column_of(hw_field field) {
    return (hw_column_name)(field - HW_FIELD_FIRST_COLUMN);
}

hw_field_layout hw_field_layout_of(hw_field field, bool single_velocities) {
    hw_number_type velocity = single_velocities ? HW_FLOAT32 : HW_FLOAT64;
    switch (field) {
    case HW_FIELD_POSITION: return (hw_field_layout){"Coordinates", 3, HW_FLOAT64, HW_FLOAT64};
    case HW_FIELD_VELOCITY: return (hw_field_layout){"Velocities", 3, velocity, velocity};
    case HW_FIELD_ID: return (hw_field_layout){"ParticleIDs", 1, HW_UINT64, HW_UINT64};
    case HW_FIELD_MASS: return (hw_field_layout){"Masses", 1, HW_FLOAT64, HW_FLOAT64};
    case HW_FIELD_ROW: return (hw_field_layout){"HalowellRow", 1, HW_UINT64, HW_UINT64};
    case HW_FIELD_KIND: return (hw_field_layout){"HalowellKind", 1, HW_UINT8, HW_UINT8};
    default: break;
    }
    const hw_saved_column *column = &HW_SAVED_COLUMNS[column_of(field)];
    return (hw_field_layout){column->dataset, 1, column->type, column->dataset_type};
}

bool hw_world_field_is_usual(const hw_world *world, hw_kinds kinds, hw_field field) {
    if (field < HW_FIELD_FIRST_COLUMN) return false;
    hw_column_survey survey = hw_survey_column(&world->store, kinds, column_of(field));
    return survey.is_constant && survey.bits == HW_SAVED_COLUMNS[column_of(field)].usual.bits;
}

double hw_world_common_mass(const hw_world *world, hw_kinds kinds) {
    hw_column_survey survey = hw_survey_column(&world->store, kinds, HW_MASS);
    double mass = 0;
    if (survey.is_saved && survey.is_constant) memcpy(&mass, &survey.bits, sizeof mass);
    return mass;
}

uint64_t hw_world_component_count(const hw_world *world, hw_kinds kinds, hw_component component) {
    size_t count = 0;
    HW_FOR_KINDS(kind, kinds) {
        const hw_table *table = &world->store.tables[kind];
        size_t each = hw_table_stores(table, HW_COMPONENT) ? 1 : table->count;
        for (size_t slot = 0; slot < hw_table_values(table, HW_COMPONENT); slot++)
            count += *HW_AT(uint32_t, table, HW_COMPONENT, slot) == component ? each : 0;
    }
    return hw_ranks_total(world->store.ranks, count);
}

typedef struct export_job {
    const hw_store *store;
    const hw_place *places;
    const hw_field_batch *batch;
    double per_stored; /* the store keeps a times the peculiar velocity */
} export_job;

static void export_column(const export_job *job, hw_field field, size_t first, size_t end) {
    const uint64_t *rows = job->batch->values[HW_FIELD_ROW];
    size_t size = HW_COLUMNS[column_of(field)].size;
    for (size_t i = first; i < end; i++) {
        hw_place place = job->places[rows[i]];
        memcpy((char *)job->batch->values[field] + i * size,
               hw_table_at(&job->store->tables[hw_place_kind(place)], column_of(field), hw_place_slot(place),
                           size),
               size);
    }
}

static void export_chunk(void *context, size_t number, int worker) {
    (void)worker;
    const export_job job = *(const export_job *)context;
    const hw_field_batch batch = *job.batch;
    const hw_space space = job.store->space;
    const uint64_t *rows = batch.values[HW_FIELD_ROW];
    double(*positions)[3] = batch.values[HW_FIELD_POSITION];
    size_t first = number * HW_CHUNK, end = HW_MIN(batch.count, first + HW_CHUNK);
    for (size_t i = first; i < end; i++) {
        hw_place place = job.places[rows[i]];
        const hw_table *table = &job.store->tables[hw_place_kind(place)];
        size_t slot = hw_place_slot(place);
        for (size_t axis = 0; axis < 3; axis++) {
            positions[i][axis] = hw_table_coordinate(table, &space, (int)axis, slot) * batch.scales.length;
            double velocity =
                *HW_AT(float, table, HW_VX + axis, slot) / job.per_stored * batch.scales.velocity;
            if (batch.single_velocities)
                ((float *)batch.values[HW_FIELD_VELOCITY])[3 * i + axis] = (float)velocity;
            else
                ((double *)batch.values[HW_FIELD_VELOCITY])[3 * i + axis] = velocity;
        }
        ((uint64_t *)batch.values[HW_FIELD_ID])[i] = *HW_AT(uint64_t, table, HW_ID_SHIFT, slot) + rows[i];
        ((double *)batch.values[HW_FIELD_MASS])[i] = hw_table_mass(table, slot) * batch.scales.mass;
        ((uint8_t *)batch.values[HW_FIELD_KIND])[i] = (uint8_t)hw_place_kind(place);
    }
    for (hw_field field = HW_FIELD_FIRST_COLUMN; field < HW_FIELD_COUNT; field++)
        if (batch.values[field]) export_column(&job, field, first, end);
}

hw_status hw_world_export(hw_world *world, hw_kinds kinds, size_t *next_row, const hw_field_batch *batch,
                          hw_error *error) {
    double a = hw_world_scale_factor(world);
    export_job job = {&world->store, .batch = batch, .per_stored = a * sqrt(a)};
    HW_TRY(hw_rows_places(&world->store, &job.places, error));
    uint64_t *rows = batch->values[HW_FIELD_ROW];
    size_t row = *next_row;
    for (size_t found = 0, count = batch->count; found < count; row++) {
        hw_kind kind = hw_place_kind(job.places[row]);
        if (hw_kinds_have(kinds, kind) && *HW_AT(uint32_t, &world->store.tables[kind], HW_COMPONENT,
                                                 hw_place_slot(job.places[row])) == batch->component)
            rows[found++] = row;
    }
    *next_row = row;
    hw_parallel_for(world->store.workers, hw_divide_up(batch->count, HW_CHUNK), export_chunk, &job);
    return HW_OK;
}

hw_status hw_world_reserve(hw_world *world, hw_kind kind, size_t count, hw_error *error) {
    return hw_table_reserve(&world->store.tables[kind], count, error);
}

/* Sets the optional columns of the last `count` particles of a kind, which are the batch's from `first` on.
 */
static hw_status import_columns(hw_store *store, hw_kind kind, const hw_field_batch *batch, size_t first,
                                size_t count, size_t *refused, hw_error *error) {
    hw_table *table = &store->tables[kind];
    size_t slot = table->count - count;
    bool has_any = false;
    for (hw_field field = HW_FIELD_FIRST_COLUMN; field < HW_FIELD_COUNT; field++) {
        if (!batch->values[field]) continue;
        hw_column_name name = column_of(field);
        size_t size = HW_COLUMNS[name].size;
        HW_TRY(hw_table_unshare(table, name, error));
        memcpy(hw_table_at(table, name, slot, size), (const char *)batch->values[field] + first * size,
               count * size);
        has_any = true;
    }
    if (!has_any) return HW_OK;
    size_t number = 0;
    hw_status status = hw_stored_particles_check(store, kind, slot, count, &number, error);
    if (status != HW_OK) *refused = first + number;
    return status;
}

static hw_status import_run(hw_world *world, const hw_field_batch *batch, size_t first, size_t count,
                            size_t *refused, hw_error *error) {
    hw_kind kind = (hw_kind)((const uint8_t *)batch->values[HW_FIELD_KIND])[first];
    const uint64_t *ids = batch->values[HW_FIELD_ID];
    const void *velocities = batch->values[HW_FIELD_VELOCITY];
    double a = hw_world_scale_factor(world);
    hw_packed packed = {{count, hw_particle_defaults(kind), .ids = ids ? ids + first : NULL,
                         .positions = (const double *)batch->values[HW_FIELD_POSITION] + 3 * first,
                         .masses = (const double *)batch->values[HW_FIELD_MASS] + first},
                        .width = 3,
                        .to_peculiar = sqrt(a) / batch->scales.velocity,
                        .a = a,
                        .component = batch->component};
    packed.batch.model.id = hw_world_next_id(world);
    if (velocities && batch->single_velocities) packed.velocities = (const float *)velocities + 3 * first;
    if (velocities && !batch->single_velocities)
        packed.batch.velocities = (const double *)velocities + 3 * first;
    size_t number = count;
    hw_status status = hw_store_append_batch(&world->store, &packed, &number, error);
    if (number < count) *refused = first + number;
    return status == HW_OK ? import_columns(&world->store, kind, batch, first, count, refused, error)
                           : status;
}

static void divide(double *values, size_t count, double by) {
    for (size_t i = 0; by != 1 && i < count; i++) values[i] /= by;
}

hw_status hw_world_import(hw_world *world, const hw_field_batch *batch, size_t *refused, hw_error *error) {
    divide(batch->values[HW_FIELD_POSITION], 3 * batch->count, batch->scales.length);
    divide(batch->values[HW_FIELD_MASS], batch->count, batch->scales.mass);
    if (batch->values[HW_FIELD_VELOCITY] && !batch->single_velocities) {
        double *velocities = batch->values[HW_FIELD_VELOCITY],
               to_peculiar = sqrt(hw_world_scale_factor(world)) / batch->scales.velocity;
        for (size_t i = 0, end = 3 * batch->count; i < end; i++) velocities[i] *= to_peculiar;
    }
    const uint8_t *kinds = batch->values[HW_FIELD_KIND];
    for (size_t first = 0, end; first < batch->count; first = end) {
        end = memcmp(kinds + first, kinds + first + 1, batch->count - first - 1) == 0 ? batch->count
                                                                                      : first + 1;
        while (end < batch->count && kinds[end] == kinds[first]) end++;
        HW_TRY(import_run(world, batch, first, end - first, refused, error));
    }
    return HW_OK;
}

void hw_world_share_constants(hw_world *world) {
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        hw_table *table = &world->store.tables[kind];
        for (hw_column_name name = 0; name < HW_COLUMN_COUNT; name++) {
            if (!hw_column_is_saved(table, name) || !hw_column_is_constant(table, name)) continue;
            table->columns[name].mask = 0;
            hw_table_share(table, name, table->columns[name].values.data);
        }
    }
}
