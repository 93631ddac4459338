#include "io/snapshot/reader.h"

#include <inttypes.h>
#include <stdlib.h>

#include "api/internal/importing.h"
#include "io/duplicate_ids.h"
#include "io/notes.h"
#include "io/progress.h"
#include "io/snapshot/assumed_units.h"
#include "io/snapshot/scan.h"
#include "io/snapshot/settings.h"

typedef struct reader {
    hw_loading *loading;
    hw_scan scan;
    hw_reading_rules rules;
    hw_snapshot_file *file;
    hw_row_block block; /* that this rank reads, of all the rows of all the files */
    uint64_t passed;    /* the rows of earlier files and types */
    hw_gadget_batch batch;
    double factors[HW_PROPERTY_COUNT]; /* from what this file stores of this type to the world's units */
    double softenings[HW_GADGET_BATCH];
} reader;

static bool has_property(const reader *self, int type, hw_property_name name) {
    return self->file->properties[type][name].present;
}

static void multiply(double *values, size_t count, double by) {
    for (size_t i = 0; by != 1 && i < count; i++) values[i] *= by;
}

/* A dataset may be in a unit of its own, physical where the rest is comoving, or free of h. */
static hw_status find_factors(reader *self, int type, hw_error *error) {
    const hw_clock *clock = &self->rules.clock;
    hw_dataset_units units = hw_dataset_units_wanted(self->scan.header.def.units);
    for (hw_property_name name = 0; name < HW_PROPERTY_COUNT; name++) {
        const hw_stored_property *property = &self->file->properties[type][name];
        bool is_velocity = name == HW_PROPERTY_VELOCITIES;
        hw_dataset_unit wanted = is_velocity                  ? units.velocity
                                 : name == HW_PROPERTY_MASSES ? units.mass
                                                              : units.length;
        /* A static file's powers of a are all 0, and say nothing if the job makes it expand. */
        hw_dataset_unit stored = property->unit;
        stored.has_a_power &= self->scan.header.clock.expanding;
        double factor =
            hw_dataset_unit_factor(stored, wanted, hw_clock_scale_factor(clock), clock->cosmology.hubble);
        if (isnan(factor))
            return HW_FAIL(error, HW_BAD_USAGE, "%s/%s has another power of h than the rest; give --hubble H",
                           HW_GADGET_GROUPS[type], HW_PROPERTIES[name].names[0]);
        if (is_velocity && !stored.has_a_power) factor *= self->rules.to_peculiar;
        self->factors[name] = property->scale * factor;
    }
    return HW_OK;
}

static hw_status read_batch(reader *self, int type, hw_error *error) {
    hw_gadget_batch *batch = &self->batch;
    for (hw_property_name name = 0; name < HW_PROPERTY_COUNT; name++)
        if (has_property(self, type, name))
            HW_TRY(self->scan.calls->read(self->file, type, name, batch, error));
    multiply(*batch->coordinates, 3 * batch->count, self->factors[HW_PROPERTY_COORDINATES]);
    hw_input_bounds_add(&self->loading->bounds, *batch->coordinates, batch->count, 3);
    if (has_property(self, type, HW_PROPERTY_MASSES))
        multiply(batch->masses, batch->count, self->factors[HW_PROPERTY_MASSES]);
    for (size_t i = 0; has_property(self, type, HW_PROPERTY_SOFTENING) && i < batch->count; i++)
        self->softenings[i] = batch->softenings[i] * self->factors[HW_PROPERTY_SOFTENING];
    return HW_OK;
}

/* TNG's wind is stored among its stars. */
static hw_kind kind_at(const reader *self, int type, size_t row) {
    bool is_wind = has_property(self, type, HW_PROPERTY_BIRTH) && self->batch.births[row] <= 0;
    return is_wind ? HW_GAS : self->rules.kinds[type];
}

/* The batch's rows from `first` on, for as long as they are of one kind. */
static hw_packed pack(const reader *self, int type, size_t first) {
    const hw_snapshot_header *header = &self->file->header;
    const hw_gadget_batch *from = &self->batch;
    hw_kind kind = kind_at(self, type, first);
    size_t end = has_property(self, type, HW_PROPERTY_BIRTH) ? first + 1 : from->count;
    while (end < from->count && kind_at(self, type, end) == kind) end++;
    hw_packed packed = {{end - first,
                         {.id = self->passed + from->first + first,
                          .kind = kind,
                          .mass = header->masses[type],
                          .softening = header->softenings[type]},
                         .positions = from->coordinates[first]},
                        .width = 3,
                        .to_peculiar = self->factors[HW_PROPERTY_VELOCITIES],
                        .a = hw_world_scale_factor(self->loading->world)};
    if (!self->rules.clock.expanding && !header->is_swift) packed.component = hw_gadget_component(type);
    if (has_property(self, type, HW_PROPERTY_VELOCITIES)) packed.velocities = from->velocities[first];
    if (has_property(self, type, HW_PROPERTY_IDS)) packed.batch.ids = from->ids + first;
    if (has_property(self, type, HW_PROPERTY_MASSES)) packed.batch.masses = from->masses + first;
    if (has_property(self, type, HW_PROPERTY_SOFTENING)) packed.batch.softenings = self->softenings + first;
    return packed;
}

static hw_status append_batch(reader *self, int type, hw_error *error) {
    for (size_t first = 0; first < self->batch.count;) {
        hw_packed packed = pack(self, type, first);
        size_t count = packed.batch.count, refused = count;
        hw_status status = hw_world_append_packed(self->loading->world, &packed, &refused, error);
        if (refused < count)
            return hw_error_at(error, status, "%s, row %" PRIu64, HW_GADGET_GROUPS[type],
                               self->batch.first + first + refused + 1);
        HW_TRY(status);
        first += count;
    }
    uint64_t done = self->passed + self->batch.first + self->batch.count - self->block.first;
    return hw_progress_tell(self->loading->job->progress, "reading",
                            (double)done / (double)(self->block.end - self->block.first), error);
}

static hw_status read_file(void *context, hw_snapshot_file *file, hw_error *error) {
    reader *self = context;
    hw_gadget_batch *batch = &self->batch;
    self->file = file;
    for (int type = 0; type < HW_MOST_GADGET_TYPES; type++) {
        HW_TRY(find_factors(self, type, error));
        hw_row_block own = hw_block_within(self->block, self->passed, file->counts[type]);
        for (batch->first = own.first; batch->first < own.end; batch->first += batch->count) {
            batch->count = (size_t)HW_MIN(own.end - batch->first, HW_GADGET_BATCH);
            HW_TRY(read_batch(self, type, error));
            HW_TRY(append_batch(self, type, error));
        }
        self->passed += file->counts[type];
    }
    return HW_OK;
}

/* So that the tables are not copied as they grow. */
static hw_status reserve(const reader *self, hw_error *error) {
    size_t counts[HW_KIND_COUNT] = {0};
    for (int type = 0; type < HW_MOST_GADGET_TYPES; type++) {
        size_t *count = &counts[self->rules.kinds[type]];
        *count = (size_t)HW_MIN(*count + self->scan.counts[type], self->block.end - self->block.first);
    }
    return hw_world_reserve_bodies(self->loading->world, counts, error);
}

static hw_status read_all(reader *self, hw_error *error) {
    hw_loading *loading = self->loading;
    const hw_scan *scan = &self->scan;
    HW_TRY(hw_snapshot_scan(&self->scan, loading, error));
    HW_TRY(hw_snapshot_begin(loading, scan->header, scan->counts, &self->rules, error));
    if (scan->lacks[HW_PROPERTY_VELOCITIES] && loading->intent == HW_TO_RUN && self->rules.clock.expanding)
        return HW_FAIL(error, HW_BAD_INPUT, "it lacks Velocities, without which its cosmology cannot go on");
    if (scan->lacks[HW_PROPERTY_VELOCITIES] && loading->intent == HW_TO_BIND)
        return HW_FAIL(error, HW_BAD_INPUT, "it lacks Velocities, without which nothing can be called bound");
    if (scan->lacks[HW_PROPERTY_VELOCITIES])
        hw_note(loading->report, "%s: particles that have no Velocities are at rest", loading->job->input);
    if (scan->lacks[HW_PROPERTY_IDS])
        hw_note(loading->report, "%s: particles that have no ParticleIDs take their row number, from 0",
                loading->job->input);
    self->block = hw_loading_block(loading, scan->count);
    HW_TRY(reserve(self, error));
    HW_TRY(hw_for_snapshot_files(scan->calls, &loading->series, read_file, self, error));
    HW_TRY(hw_loading_join(loading, NULL, error));
    HW_TRY(hw_snapshot_check_box(loading, &scan->header, error));
    if (loading->assumed_units) HW_TRY(hw_judge_assumed_units(loading, &self->rules.clock, error));
    return hw_resolve_duplicate_ids(loading->world, HW_ALL_KINDS, loading->job->input, loading->report,
                                    error);
}

hw_status hw_snapshot_read(hw_loading *loading, const hw_snapshot_file_calls *calls, hw_error *error) {
    reader *self = calloc(1, sizeof *self);
    if (!self) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    self->loading = loading;
    self->scan.calls = calls;
    self->scan.scratch = &self->batch;
    hw_status status = read_all(self, error);
    free(self);
    return status;
}
