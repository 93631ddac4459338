#include "particles/edit/batches.h"

#include <string.h>

#include "base/maths.h"
#include "halowell/index.h"
#include "particles/edit/batch_kernels.h"
#include "particles/edit/edits.h"

enum { BLOCK = 128 };

/* A smaller batch is added on one thread, since it is probably in this core's cache already. */
enum { FEWEST_TO_SHARE = 1 << 17 };

hw_particle hw_packed_particle(const hw_packed *packed, size_t number) {
    const hw_batch *batch = &packed->batch;
    hw_particle particle = batch->model;
    particle.id = batch->ids ? batch->ids[number] : particle.id + number;
    if (batch->kinds) particle.kind = (hw_kind)batch->kinds[number];
    for (size_t axis = 0, at = number * packed->width; axis < packed->width; axis++, at++) {
        if (batch->positions) particle.position[axis] = batch->positions[at];
        if (batch->velocities) particle.velocity[axis] = batch->velocities[at];
        if (packed->velocities) particle.velocity[axis] = packed->velocities[at] * packed->to_peculiar;
    }
    if (batch->masses) particle.mass = batch->masses[number];
    if (batch->softenings) particle.softening = batch->softenings[number];
    if (batch->feedings) particle.feeding = batch->feedings[number];
    if (batch->pinned) particle.pinned = batch->pinned[number];
    if (batch->user_data) particle.user_data = batch->user_data[number];
    if (batch->exempt) particle.exempt = batch->exempt[number];
    if (batch->kinematic) particle.kinematic = batch->kinematic[number];
    return particle;
}

typedef struct filling {
    const hw_packed *packed;
    const hw_space *space;
    const hw_batch_kernels *kernels;
    hw_table *table;
    uint32_t first_row;
    atomic_bool unsound;
    _Atomic uint64_t highest_id;
} filling;

/* A field's values, `stride` apart: the batch's, or the model's for all. */
typedef struct source {
    const double *values;
    size_t stride;
} source;

static source source_of(const double *values, size_t stride, size_t first, const double *model) {
    return values ? (source){values + first * stride, stride} : (source){model, 0};
}

static bool fill_positions(const filling *self, int axis, size_t first, size_t count) {
    const hw_batch *batch = &self->packed->batch;
    const hw_space space = *self->space;
    source from = source_of(batch->positions, self->packed->width, first, batch->model.position);
    const hw_table table = *self->table;
    for (size_t i = 0; i < count; i++) {
        double position = from.values[i * from.stride + (size_t)axis];
        if (!isfinite(position)) return false;
        hw_table_put_coordinate(&table, &space, axis, table.count + first + i, position);
    }
    return true;
}

static bool fill_velocities(const filling *self, int axis, size_t first, size_t count) {
    const hw_packed packed = *self->packed;
    source from = source_of(packed.batch.velocities, packed.width, first, packed.batch.model.velocity);
    float *velocities = HW_AT(float, self->table, HW_VX + axis, self->table->count + first);
    if (!packed.velocities && !packed.batch.velocities && packed.batch.model.velocity[axis] == 0) {
        memset(velocities, 0, count * sizeof *velocities);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        double velocity = packed.velocities ? packed.velocities[(first + i) * packed.width + (size_t)axis] *
                                                  packed.to_peculiar
                                            : from.values[i * from.stride + (size_t)axis];
        if (!hw_velocity_is_sound(velocity)) return false;
        velocities[i] = (float)(velocity * packed.a);
    }
    return true;
}

/* Returns false if the kernels cannot take these positions. */
static bool place_quickly(const filling *self, size_t first, size_t count) {
    const hw_packed *packed = self->packed;
    if (!packed->batch.positions) return false;
    const double *from = packed->batch.positions + first * packed->width;
    size_t slot = self->table->count + first;
    if (hw_table_is_precise(self->table)) {
        double *precise[3] = {0};
        for (int axis = 0; axis < self->space->dimensions; axis++)
            precise[axis] = HW_AT(double, self->table, HW_PRECISE_X + axis, slot);
        if (!self->kernels->copy(self->space, from, packed->width, count, precise)) return false;
    }
    if (self->space->open) return true;
    uint32_t *lattice[3];
    for (int axis = 0; axis < 3; axis++) lattice[axis] = HW_AT(uint32_t, self->table, HW_X + axis, slot);
    return self->kernels->place(self->space, from, packed->width, count, lattice);
}

static bool fill_motion(const filling *self, size_t first, size_t count) {
    const hw_packed *packed = self->packed;
    float *velocities[3];
    for (int axis = 0; axis < 3; axis++)
        velocities[axis] = HW_AT(float, self->table, HW_VX + axis, self->table->count + first);
    int dimensions = self->space->dimensions;
    bool placed = place_quickly(self, first, count),
         scaled =
             packed->velocities && self->kernels->scale(dimensions, packed->velocities + 3 * first, count,
                                                        packed->to_peculiar, packed->a, velocities),
         sound = true;
    for (int axis = 0; axis < dimensions && sound; axis++)
        sound = (placed || fill_positions(self, axis, first, count)) &&
                (scaled || fill_velocities(self, axis, first, count));
    return sound;
}

static bool fill_flags(const filling *self, size_t first, size_t count) {
    const hw_batch *batch = &self->packed->batch;
    const hw_table *table = self->table;
    bool sound = true, either_varies = hw_table_stores(table, HW_FLAGS) || hw_table_stores(table, HW_PINNED);
    for (size_t i = first; either_varies && i < first + count; i++) {
        hw_rule_set exempt = batch->exempt ? batch->exempt[i] : batch->model.exempt;
        bool kinematic = batch->kinematic ? batch->kinematic[i] : batch->model.kinematic;
        bool pinned = batch->pinned ? batch->pinned[i] : batch->model.pinned;
        sound &= !(exempt & ~HW_ALL_RULES) && !(pinned && kinematic);
        if (hw_table_stores(table, HW_PINNED)) *HW_AT(uint32_t, table, HW_PINNED, table->count + i) = pinned;
        if (hw_table_stores(table, HW_FLAGS))
            *HW_AT(uint32_t, table, HW_FLAGS, table->count + i) = hw_flags_of(exempt, kinematic);
    }
    return sound;
}

/* Fills the columns that can be shared. One that is shared holds the first particle's checked value already.
 */
static bool fill_the_rest(const filling *self, size_t first, size_t count) {
    const hw_batch *batch = &self->packed->batch;
    const hw_table table = *self->table;
    size_t slot = table.count + first;
    source masses = source_of(batch->masses, 1, first, &batch->model.mass),
           softenings = source_of(batch->softenings, 1, first, &batch->model.softening),
           feedings = source_of(batch->feedings, 1, first, &batch->model.feeding);
    bool sound = fill_flags(self, first, count);
    for (size_t i = 0; hw_table_stores(&table, HW_MASS) && i < count; i++) {
        double mass = masses.values[i * masses.stride];
        sound &= hw_mass_is_sound(mass);
        HW_AT(double, &table, HW_MASS, slot)[i] = mass + 0.0;
    }
    for (size_t i = 0; hw_table_stores(&table, HW_SOFTENING) && i < count; i++) {
        double softening = softenings.values[i * softenings.stride];
        sound &= hw_softening_is_sound(softening);
        HW_AT(float, &table, HW_SOFTENING, slot)[i] = (float)softening;
    }
    for (size_t i = 0; hw_table_stores(&table, HW_FEEDING) && i < count; i++) {
        double feeding = feedings.values[i * feedings.stride];
        sound &= hw_feeding_is_sound(feeding);
        HW_AT(float, &table, HW_FEEDING, slot)[i] = (float)feeding;
    }
    for (size_t i = 0; hw_table_stores(&table, HW_USER_DATA) && i < count; i++)
        HW_AT(uint64_t, &table, HW_USER_DATA, slot)
    [i] = batch->user_data ? batch->user_data[first + i] : batch->model.user_data;
    for (size_t i = 0; hw_table_stores(&table, HW_COMPONENT) && i < count; i++)
        *HW_AT(uint32_t, &table, HW_COMPONENT, slot + i) = self->packed->component;
    for (size_t i = 0; hw_table_stores(&table, HW_OWNER) && i < count; i++)
        HW_AT(int32_t, &table, HW_OWNER, slot)[i] = HW_NOBODY;
    return sound;
}

static void fill_chunk(void *context, size_t number, int worker) {
    (void)worker;
    filling *self = context;
    const hw_table table = *self->table;
    size_t first = number * HW_CHUNK, count = HW_MIN(self->packed->batch.count - first, HW_CHUNK),
           slot = table.count + first;
    bool sound = fill_the_rest(self, first, count);
    if (!sound || !fill_motion(self, first, count)) self->unsound = true;

    const uint64_t *ids = self->packed->batch.ids, first_id = self->packed->batch.model.id + first;
    uint32_t first_row = self->first_row + (uint32_t)first;
    for (size_t i = 0; i < count; i++) HW_AT(uint32_t, &table, HW_ROW, slot)[i] = first_row + (uint32_t)i;
    for (size_t i = 0; hw_table_stores(&table, HW_ID_SHIFT) && i < count; i++)
        *HW_AT(uint64_t, &table, HW_ID_SHIFT, slot + i) =
            (ids ? ids[first + i] : first_id + i) - (first_row + i);
    uint64_t highest = ids ? ids[first + count - 1] : first_id + count - 1;
    /* Of consecutive ids the last is the highest, unless they wrap round past zero. */
    bool unordered = ids && (hw_table_stores(&table, HW_ID_SHIFT) || highest < ids[first]);
    for (size_t i = 0; unordered && i < count; i++) highest = HW_MAX(highest, ids[first + i]);
    hw_raise_integer_to(&self->highest_id, highest);
}

/* Whether any value differs from the next. */
static bool varies(const void *values, size_t count, size_t size) {
    return values && memcmp(values, (const char *)values + size, (count - 1) * size) != 0;
}

static hw_status unshare_varying(hw_table *table, const hw_batch *batch, hw_error *error) {
    uint64_t skips = 0;
    for (size_t i = 1; batch->ids && !hw_table_stores(table, HW_ID_SHIFT) && i < batch->count; i++)
        skips |= batch->ids[i] - batch->ids[i - 1] - 1;
    if (skips) HW_TRY(hw_table_unshare(table, HW_ID_SHIFT, error));
    if (varies(batch->masses, batch->count, sizeof(double))) HW_TRY(hw_table_unshare(table, HW_MASS, error));
    if (varies(batch->softenings, batch->count, sizeof(double)))
        HW_TRY(hw_table_unshare(table, HW_SOFTENING, error));
    if (varies(batch->feedings, batch->count, sizeof(double)))
        HW_TRY(hw_table_unshare(table, HW_FEEDING, error));
    if (varies(batch->user_data, batch->count, sizeof(uint64_t)))
        HW_TRY(hw_table_unshare(table, HW_USER_DATA, error));
    if (varies(batch->exempt, batch->count, sizeof(hw_rule_set)) ||
        varies(batch->kinematic, batch->count, sizeof(bool)))
        HW_TRY(hw_table_unshare(table, HW_FLAGS, error));
    return varies(batch->pinned, batch->count, sizeof(bool)) ? hw_table_unshare(table, HW_PINNED, error)
                                                             : HW_OK;
}

static hw_status check(const hw_packed *packed, size_t first, size_t count, int dimensions,
                       hw_particle *particles, size_t *refused, hw_error *error) {
    for (size_t i = first; i < first + count; i++) {
        hw_particle *particle = &particles[(i - first) % BLOCK];
        *particle = hw_packed_particle(packed, i);
        hw_status status = hw_particle_check(particle, dimensions, error);
        if (status == HW_OK) continue;
        *refused = i;
        return status;
    }
    return HW_OK;
}

hw_status hw_store_append_batch(hw_store *store, const hw_packed *packed, size_t *refused, hw_error *error) {
    const hw_batch *batch = &packed->batch;
    if (batch->count == 0) return HW_OK;
    hw_particle particles[BLOCK];
    HW_TRY(check(packed, 0, 1, store->space.dimensions, particles, refused, error));
    HW_TRY(hw_store_ready_for(store, particles, batch->count, error));
    hw_table *table = &store->tables[particles->kind];
    HW_TRY(unshare_varying(table, batch, error));
    HW_TRY(hw_table_admit(table, HW_COMPONENT, &(uint32_t){packed->component}, error));
    filling self = {packed,
                    &store->space,
                    hw_batch_kernels_for(store->isa),
                    table,
                    (uint32_t)store->next_row,
                    .highest_id = store->highest_id};
    int team = batch->count < FEWEST_TO_SHARE ? 1 : hw_workers_count(store->workers);
    hw_parallel_for_some(store->workers, team, hw_divide_up(batch->count, HW_CHUNK), fill_chunk, &self);
    if (self.unsound)
        return check(packed, 0, batch->count, store->space.dimensions, particles, refused, error);
    table->count += batch->count;
    table->unsorted += batch->count;
    store->next_row += batch->count;
    store->highest_id = self.highest_id;
    store->ids.bits = 0;
    return HW_OK;
}

static hw_status add_by_blocks(hw_store *store, const hw_packed *packed, size_t *refused, hw_error *error) {
    const hw_batch *batch = &packed->batch;
    hw_particle particles[BLOCK];
    for (size_t first = 0; first < batch->count; first += BLOCK) {
        size_t count = HW_MIN(batch->count - first, BLOCK), repeat = count;
        HW_TRY(check(packed, first, count, store->space.dimensions, particles, refused, error));
        hw_status status = hw_store_add(store, particles, count, packed->a, &repeat, error);
        if (repeat < count) *refused = first + repeat;
        HW_TRY(status);
    }
    return HW_OK;
}

hw_status hw_store_add_batch(hw_store *store, const hw_batch *batch, double a, size_t *refused,
                             hw_error *error) {
    if (batch->count == 0) return HW_OK;
    const hw_packed packed = {*batch, (size_t)store->space.dimensions, .a = a};
    /* Ids that rise from above the highest so far cannot be in use, so they need no look-up. But where the
     * map of ids is in use, the batch takes the slower way, which keeps the map up to date. */
    bool rising = !batch->ids || store->next_row == 0 || batch->ids[0] > store->highest_id;
    for (size_t i = 1; batch->ids && rising && i < batch->count; i++)
        rising = batch->ids[i] > batch->ids[i - 1];
    if (rising && !store->ids.bits && !varies(batch->kinds, batch->count, 1))
        return hw_store_append_batch(store, &packed, refused, error);

    size_t counts[HW_KIND_COUNT];
    uint64_t highest_id = store->highest_id;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) counts[kind] = store->tables[kind].count;
    hw_status status = add_by_blocks(store, &packed, refused, error);
    if (status == HW_OK) return status;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        store->next_row -= store->tables[kind].count - counts[kind];
        store->tables[kind].count = counts[kind];
    }
    store->highest_id = highest_id;
    store->ids.bits = 0;
    return status;
}
