#include "io/snapshot/own/particles.h"

#include <inttypes.h>

#include "api/archive/state.h"
#include "base/sort.h"
#include "io/notes.h"
#include "io/progress.h"

typedef struct reader {
    hw_loading *loading;
    hw_unit_scales scales;
    hw_row_block block;   /* that this rank reads, of all the rows in the order of reading */
    uint64_t passed;      /* the rows of earlier types */
    uint64_t count, done; /* of the block */
    hw_batch_space space;
    hw_buffer rows; /* each particle's HalowellRow; empty for as long as they come in that order */
} reader;

/* For the particles so far, which came in order. */
static hw_status begin_rows(reader *self, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&self->rows, self->count + 1, sizeof(uint64_t), error));
    for (uint64_t row = 0; row < self->done; row++)
        ((uint64_t *)self->rows.data)[row] = self->block.first + row;
    return HW_OK;
}

static hw_status keep_rows(reader *self, const uint64_t *rows, size_t count, hw_error *error) {
    if (!self->rows.data) {
        uint64_t out_of_order = !rows;
        for (size_t i = 0; rows && i < count; i++)
            out_of_order |= rows[i] ^ (self->block.first + self->done + i);
        if (!out_of_order) return HW_OK;
        HW_TRY(begin_rows(self, error));
    }
    uint64_t *kept = (uint64_t *)self->rows.data + self->done;
    for (size_t i = 0; i < count; i++) kept[i] = rows ? rows[i] : UINT64_MAX;
    return HW_OK;
}

static hw_status check_flat(const hw_field_batch *batch, size_t *refused, hw_error *error) {
    const double(*positions)[3] = batch->values[HW_FIELD_POSITION];
    const void *velocities = batch->values[HW_FIELD_VELOCITY];
    for (size_t i = 0; i < batch->count; i++) {
        double z = positions[i][2], vz = 0;
        if (velocities)
            vz = batch->single_velocities ? ((const float *)velocities)[3 * i + 2]
                                          : ((const double *)velocities)[3 * i + 2];
        if (z == 0 && vz == 0) continue;
        *refused = i;
        return HW_FAIL(
            error, HW_BAD_INPUT,
            "%s is %g in a sheet; it is damaged, or needs a BoxSize of three sides to become a volume",
            z != 0 ? "z" : "vz", z != 0 ? z : vz);
    }
    return HW_OK;
}

static hw_status read_type(reader *self, const hw_own_type *type, hw_error *error) {
    hw_loading *loading = self->loading;
    bool is_sheet = hw_world_state(loading->world).def.size[2] == 0;
    hw_row_block own = hw_block_within(self->block, self->passed, type->count);
    self->passed += type->count;
    hw_field_batch batch = {.scales = self->scales};
    if (type->is_constant[HW_FIELD_KIND] && type->constants[HW_FIELD_KIND] < HW_KIND_COUNT)
        HW_TRY(hw_world_reserve(loading->world, (hw_kind)type->constants[HW_FIELD_KIND],
                                (size_t)(own.end - own.first), error));
    for (uint64_t first = own.first; first < own.end; first += batch.count) {
        HW_TRY(hw_own_type_read(type, first, own.end, &self->space, &batch, error));
        HW_TRY(keep_rows(self, batch.values[HW_FIELD_ROW], batch.count, error));
        size_t refused = batch.count;
        hw_status status = is_sheet ? check_flat(&batch, &refused, error) : HW_OK;
        if (status == HW_OK) status = hw_world_import(loading->world, &batch, &refused, error);
        if (refused < batch.count)
            return hw_error_at(error, status, "%s, row %" PRIu64, HW_GADGET_GROUPS[type->type],
                               first + refused + 1);
        HW_TRY(status);
        hw_input_bounds_add(&loading->bounds, batch.values[HW_FIELD_POSITION], batch.count, 3);
        self->done += batch.count;
        HW_TRY(hw_progress_tell(loading->job->progress, "reading", (double)self->done / (double)self->count,
                                error));
    }
    return HW_OK;
}

static hw_status check_velocities(const hw_loading *loading, const hw_own_type *type, hw_error *error) {
    if (hw_own_type_has(type, HW_FIELD_VELOCITY)) return HW_OK;
    if (loading->intent == HW_TO_RUN && hw_world_state(loading->world).clock.expanding)
        return HW_FAIL(error, HW_BAD_INPUT, "%s lacks Velocities, without which its expansion cannot go on",
                       HW_GADGET_GROUPS[type->type]);
    hw_note(loading->report, "%s: particles that have no Velocities are at rest", loading->job->input);
    return HW_OK;
}

/* Each rank skips the ids that the lower ranks hand out. */
static void make_way_for_new_ids(const reader *self, const hw_own_type *type) {
    hw_loading *loading = self->loading;
    uint64_t next = hw_world_next_id(loading->world);
    hw_ranks_reduce(loading->ranks, &next, 1, HW_MAXIMUM);
    hw_note(loading->report, "%s: %s has no ParticleIDs, so its particles get new ones from %" PRIu64 " up",
            loading->job->input, HW_GADGET_GROUPS[type->type], next);
    next += hw_block_within(self->block, self->passed, type->count).first;
    if (next > 0)
        hw_world_retire_ids(loading->world, &(hw_state){.has_used_ids = true, .highest_id = next - 1});
}

/* A file's types usually hold one run of rows each. Taken in the order of their first rows, they then need no
 * reordering. */
static hw_status order_types(reader *self, const hw_own_type *types, hw_keyed order[2 * HW_MOST_GADGET_TYPES],
                             hw_error *error) {
    for (uint32_t type = 0; type < HW_MOST_GADGET_TYPES; type++) {
        order[type] = (hw_keyed){UINT64_MAX, type};
        if (hw_own_type_has(&types[type], HW_FIELD_ID))
            HW_TRY(hw_own_type_first_row(&types[type], &self->space, &order[type].key, error));
    }
    hw_sort_keyed(order, HW_MOST_GADGET_TYPES);
    return HW_OK;
}

static hw_status read_types(reader *self, const hw_own_type *types, hw_error *error) {
    hw_loading *loading = self->loading;
    hw_keyed order[2 * HW_MOST_GADGET_TYPES];
    HW_TRY(order_types(self, types, order, error));
    /* Particles without ids come last, so that their new ones are above all the others. */
    for (int lack_ids = 0; lack_ids <= 1; lack_ids++) {
        for (int turn = 0; turn < HW_MOST_GADGET_TYPES; turn++) {
            const hw_own_type *type = &types[order[turn].value];
            if (type->count == 0 || hw_own_type_has(type, HW_FIELD_ID) == lack_ids) continue;
            HW_TRY(check_velocities(loading, type, error));
            if (lack_ids) make_way_for_new_ids(self, type);
            HW_TRY(read_type(self, type, error));
        }
    }
    if (hw_ranks_any(loading->ranks, self->rows.data != NULL) && !self->rows.data)
        HW_TRY(begin_rows(self, error));
    HW_TRY(hw_loading_join(loading, self->rows.data, error));
    hw_world_share_constants(loading->world);
    return HW_OK;
}

hw_status hw_own_read_particles(hw_loading *loading, const hw_own_type types[HW_MOST_GADGET_TYPES],
                                hw_unit_scales scales, hw_error *error) {
    reader self = {loading, .scales = scales};
    uint64_t total = 0;
    for (int type = 0; type < HW_MOST_GADGET_TYPES; type++) {
        HW_TRY(hw_loading_check_count(loading, types[type].count, error));
        total += types[type].count;
    }
    HW_TRY(hw_loading_check_count(loading, total, error));
    self.block = hw_loading_block(loading, total);
    self.count = self.block.end - self.block.first;
    hw_status status = read_types(&self, types, error);
    hw_batch_space_free(&self.space);
    hw_buffer_free(&self.rows);
    return status;
}
