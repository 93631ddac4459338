#include "io/snapshot/own/writer.h"

#include "api/archive/digest.h"
#include "api/internal/row_merge.h"
#include "api/internal/running.h"
#include "api/internal/sharing.h"
#include "base/maths.h"
#include "io/progress.h"
#include "io/snapshot/own/datasets.h"
#include "io/snapshot/own/header.h"
#include "io/snapshot/own/records.h"
#include "io/snapshot/own/shared_file.h"

/* A type's datasets are its fields, and then this. */
enum { POTENTIAL = HW_FIELD_COUNT, DATASET_COUNT };

typedef struct writer {
    hw_shared_file file;
    hw_snapshot snapshot;
    hw_state state; /* at the datasets' moment */
    hw_world_info info;
    hw_unit_scales scales;
    hw_batch_space space;
    hw_buffer potentials; /* in the order of adding, if they are wanted */
    hw_buffer batch_potentials;
    hw_row_merge merge;
    uint64_t done;
} writer;

static uint64_t count_in_type(const writer *self, int type, hw_kinds kinds) {
    return hw_world_component_count(self->snapshot.shown, kinds & hw_kinds_of_type(type),
                                    hw_gadget_component(type));
}

/* Those that the type has any particle of. */
static hw_kinds kinds_in_type(const writer *self, int type) {
    hw_kinds kinds = 0;
    HW_FOR_KINDS(kind, HW_ALL_KINDS)
    kinds |= count_in_type(self, type, HW_KIND_BIT(kind)) ? HW_KIND_BIT(kind) : 0;
    return kinds;
}

static hw_type_totals totals_of(const writer *self) {
    hw_type_totals totals = {0};
    for (int type = 0; type < HW_GADGET_TYPES; type++) {
        totals.counts[type] = count_in_type(self, type, HW_ALL_KINDS);
        totals.masses[type] = hw_world_common_mass(self->snapshot.shown, kinds_in_type(self, type));
    }
    return totals;
}

static bool needs_dataset(const writer *self, int type, hw_kinds kinds, hw_field field) {
    if (field == HW_FIELD_KIND)
        return type == HW_GADGET_WELLS ||
               kinds != HW_KIND_BIT(hw_gadget_kind(type, self->state.clock.expanding));
    return hw_field_layout_of(field, false).dataset &&
           !hw_world_field_is_usual(self->snapshot.shown, kinds, field);
}

/* As in GADGET, they include G, and are in the unit of velocity squared. */
static hw_status collect_potentials(writer *self, const uint64_t *own_rows, size_t count, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&self->batch_potentials, count, sizeof(double), error));
    double *values = self->batch_potentials.data,
           factor = hw_space_gravity(&(hw_space){.units = self->info.def.units}) * self->scales.velocity *
                    self->scales.velocity;
    for (size_t i = 0; i < self->merge.own; i++)
        values[i] = factor * ((const double *)self->potentials.data)[own_rows[i]];
    return hw_row_merge_values(&self->merge, values, sizeof *values, error);
}

/* Every rank converts its own share of the round, and gets the chunk that it is to write. */
static hw_status collect_round(writer *self, hw_kinds kinds, size_t *next_row, hw_field_batch batch,
                               hw_error *error) {
    hw_world *world = self->snapshot.shown;
    size_t count = batch.count;
    batch.count = self->merge.own;
    HW_TRY(hw_world_export(world, kinds, next_row, &batch, error));
    if (self->snapshot.potential) HW_TRY(collect_potentials(self, batch.values[HW_FIELD_ROW], count, error));
    for (hw_field field = 0; field < HW_FIELD_COUNT; field++) {
        hw_field_layout layout = hw_field_layout_of(field, batch.single_velocities);
        if (field != HW_FIELD_ROW && batch.values[field])
            HW_TRY(hw_row_merge_values(&self->merge, batch.values[field],
                                       layout.width * hw_number_size(layout.type), error));
    }
    hw_row_merge_rows(&self->merge, batch.values[HW_FIELD_ROW]);
    return HW_OK;
}

static void add_datasets(writer *self, int type, hw_kinds kinds, uint64_t count, bool single_velocities,
                         hw_chunk_values *chunks) {
    hw_h5_add_group(&self->file.h5, HW_GADGET_GROUPS[type]);
    for (hw_field field = 0; field < HW_FIELD_COUNT; field++) {
        if (!needs_dataset(self, type, kinds, field)) continue;
        hw_field_layout layout = hw_field_layout_of(field, single_velocities);
        chunks[field].type = layout.type;
        chunks[field].dataset = hw_h5_add_dataset(&self->file.h5, HW_GADGET_GROUPS[type], layout.dataset,
                                                  layout.dataset_type, count, layout.width);
        hw_own_label_dataset(&self->file.h5, &self->state, self->scales, type, field);
    }
    if (!self->snapshot.potential) return;
    chunks[POTENTIAL].type = HW_FLOAT64;
    chunks[POTENTIAL].dataset =
        hw_h5_add_dataset(&self->file.h5, HW_GADGET_GROUPS[type], "Potential", HW_FLOAT64, count, 1);
}

static hw_status write_type(writer *self, int type, uint64_t count, hw_error *error) {
    /* A float that has been scaled comes back exactly only from a double. */
    hw_field_batch batch = {.component = hw_gadget_component(type),
                            .scales = self->scales,
                            .single_velocities = self->info.a == 1 && self->scales.velocity == 1};
    hw_kinds kinds = kinds_in_type(self, type);
    hw_chunk_values chunks[DATASET_COUNT] = {0};
    add_datasets(self, type, kinds, count, batch.single_velocities, chunks);
    size_t next_row = 0, chunk_rows = hw_h5_chunk_rows(count);
    for (uint64_t first = 0; first < count; first += self->merge.count) {
        HW_TRY(hw_row_merge_plan(&self->merge, self->snapshot.shown,
                                 (hw_row_selection){kinds, &batch.component}, next_row,
                                 (hw_row_batches){count, first, chunk_rows}, error));
        HW_TRY(hw_batch_space_reserve(&self->space, HW_MAX(self->merge.own, chunk_rows), &batch, error));
        for (hw_field field = HW_FIELD_FIRST_COLUMN; field < HW_FIELD_COUNT; field++)
            if (!chunks[field].dataset.id) batch.values[field] = NULL;
        HW_TRY(collect_round(self, kinds, &next_row, batch, error));
        for (hw_field field = 0; field < HW_FIELD_COUNT; field++) chunks[field].values = batch.values[field];
        chunks[POTENTIAL].values = self->batch_potentials.data;
        hw_chunk_round round = {first / chunk_rows, self->merge.batches};
        HW_TRY(hw_shared_file_write(&self->file, round, chunks, DATASET_COUNT, error));
        self->done += self->merge.count;
        HW_TRY(hw_progress_tell(self->snapshot.progress, "writing",
                                (double)self->done / (double)self->info.count, error));
    }
    return HW_OK;
}

/* *is_exact says whether the datasets give back every bit of the world that they show. */
static hw_status write_run(writer *self, const hw_archive *archive, bool *is_exact, hw_error *error) {
    hw_world *world = self->snapshot.shown;
    uint64_t as_read = 0, as_it_is = 0;
    bool is_scaled = self->scales.mass != 1 || self->scales.length != 1;
    HW_TRY(hw_particles_digest(world, self->scales, &as_read, error));
    if (is_scaled) HW_TRY(hw_particles_digest(world, HW_UNSCALED, &as_it_is, error));
    *is_exact = !is_scaled || as_read == as_it_is;
    hw_h5_put_whole(&self->file.h5, HW_OWN_GROUP, "Digest", as_read + hw_state_digest(&self->state));
    hw_saved_run_write(&self->file.h5, self->snapshot.run, world);
    return hw_archive_put_lists(archive, world, error);
}

static hw_status write_shown(writer *self, bool *is_exact, hw_error *error) {
    self->state = hw_world_state(self->snapshot.shown);
    self->info = hw_world_describe(self->snapshot.shown);
    if (self->snapshot.potential) {
        /* Finding the forces may move particles between ranks, so that comes before they are counted. */
        HW_TRY(hw_world_distribute(self->snapshot.shown, error));
        size_t own = hw_world_own_count(self->snapshot.shown);
        HW_TRY(hw_buffer_reserve(&self->potentials, own, sizeof(double), error));
        HW_TRY(hw_world_potentials(self->snapshot.shown, self->potentials.data, own, error));
    }
    hw_type_totals totals = totals_of(self);
    HW_TRY(hw_ranks_status(hw_world_ranks(self->snapshot.shown), error));
    hw_h5_add_group(&self->file.h5, HW_OWN_GROUP);
    self->scales = hw_own_header_write(&self->file.h5, &self->state, &totals);
    hw_h5_put_whole(&self->file.h5, HW_OWN_GROUP, "FormatVersion", HW_FORMAT_VERSION);
    hw_h5_put(&self->file.h5, HW_OWN_GROUP, "Scales", HW_FLOAT64, &self->scales,
              HW_DOUBLES_IN(hw_unit_scales));
    hw_archive archive =
        hw_group_archive(&(hw_record_group){&self->file.h5, HW_OWN_GROUP, .file = &self->file});
    hw_archive_put_state(&archive, &self->state, self->snapshot.run != NULL);
    if (self->snapshot.run) HW_TRY(write_run(self, &archive, is_exact, error));
    for (int type = 0; type < HW_GADGET_TYPES; type++)
        if (totals.counts[type] > 0) HW_TRY(write_type(self, type, totals.counts[type], error));
    return HW_OK;
}

static hw_status write_file(writer *self, hw_error *error) {
    hw_snapshot snapshot = self->snapshot;
    double before = hw_world_state(snapshot.shown).clock.now;
    bool is_exact = true;
    hw_world_shift(snapshot.shown, snapshot.moment);
    hw_status status = write_shown(self, &is_exact, error);
    hw_world_shift(snapshot.shown, before);
    if (status != HW_OK || !snapshot.run) return status;
    if (is_exact && snapshot.shown == snapshot.saved && snapshot.moment == before) return HW_OK;
    hw_h5_add_group(&self->file.h5, HW_WHOLE_STEP_GROUP);
    hw_archive archive =
        hw_group_archive(&(hw_record_group){&self->file.h5, HW_WHOLE_STEP_GROUP, .file = &self->file});
    return hw_archive_put_world(&archive, snapshot.saved, error);
}

hw_status hw_write_snapshot(hw_output *output, hw_snapshot snapshot, hw_error *error) {
    writer self = {.snapshot = snapshot};
    hw_status status = hw_shared_file_create(&self.file, output, hw_world_ranks(snapshot.shown), error);
    if (status == HW_OK) status = write_file(&self, error);
    status = hw_shared_file_close(&self.file, status, error);
    hw_row_merge_free(&self.merge);
    hw_batch_space_free(&self.space);
    hw_buffer_free(&self.potentials);
    hw_buffer_free(&self.batch_potentials);
    return status;
}
