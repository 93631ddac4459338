#include "particles/edit/edits.h"

#include <inttypes.h>
#include <math.h>

#include "base/maths.h"
#include "halowell/index.h"
#include "particles/ids.h"
#include "particles/rows.h"

hw_particle hw_particle_defaults(hw_kind kind) {
    return (hw_particle){.kind = kind, .mass = 1, .softening = HW_AUTO_SOFTENING};
}

const char *hw_rule_name(hw_rule rule) {
    static const char *const names[HW_RULE_COUNT] = {"star_formation", "birth",   "feeding",
                                                     "sinking",        "merging", "collapse"};
    return (unsigned)rule < HW_RULE_COUNT ? names[rule] : NULL;
}

static hw_status refuse(const char *name, double value, double limit, hw_error *error) {
    if (!isfinite(value)) return HW_FAIL(error, HW_BAD_INPUT, "%s is %g, not a finite number", name, value);
    if (fabs(value) <= limit)
        return HW_FAIL(error, HW_BAD_INPUT, "%s is %g, and cannot be negative", name, value);
    return HW_FAIL(error, HW_BAD_INPUT, "%s is %g, past the limit of %g", name, value, limit);
}

hw_status hw_particle_check(const hw_particle *particle, int dimensions, hw_error *error) {
    static const char *const names[3] = {"vx", "vy", "vz"};
    if ((unsigned)particle->kind >= HW_KIND_COUNT)
        return HW_FAIL(error, HW_BAD_INPUT, "%d is not a kind", (int)particle->kind);
    for (int axis = 0; axis < HW_MIN(dimensions, 3); axis++) {
        if (!isfinite(particle->position[axis]))
            return refuse(names[axis] + 1, particle->position[axis], 0, error);
        if (!hw_velocity_is_sound(particle->velocity[axis]))
            return refuse(names[axis], particle->velocity[axis], HW_LARGEST_FLOAT, error);
    }
    if (!hw_mass_is_sound(particle->mass)) return refuse("mass", particle->mass, HW_LARGEST_MASS, error);
    if (!hw_softening_is_sound(particle->softening))
        return refuse("softening", particle->softening, HW_LARGEST_FLOAT, error);
    if (!hw_feeding_is_sound(particle->feeding)) return refuse("feeding", particle->feeding, 1, error);
    if (particle->exempt & ~HW_ALL_RULES)
        return HW_FAIL(error, HW_BAD_INPUT, "exempt is %#x, which has a bit that is no rule's",
                       particle->exempt);
    if (particle->pinned && particle->kinematic)
        return HW_FAIL(error, HW_BAD_INPUT, "it is both pinned and kinematic, and can only be one");
    return HW_OK;
}

hw_particle hw_store_particle(const hw_store *store, hw_place place, double a) {
    const hw_table *table = &store->tables[hw_place_kind(place)];
    size_t slot = hw_place_slot(place);
    hw_particle particle = {.id = hw_table_id(table, slot),
                            .kind = hw_place_kind(place),
                            .pinned = *HW_AT(uint32_t, table, HW_PINNED, slot) != 0,
                            .mass = hw_table_mass(table, slot),
                            .softening = *HW_AT(float, table, HW_SOFTENING, slot),
                            .feeding = *HW_AT(float, table, HW_FEEDING, slot),
                            .user_data = *HW_AT(uint64_t, table, HW_USER_DATA, slot),
                            .exempt = *HW_AT(uint32_t, table, HW_FLAGS, slot) & ~(uint32_t)HW_KINEMATIC_FLAG,
                            .kinematic = hw_table_is_kinematic(table, slot)};
    for (int axis = 0; axis < table->dimensions; axis++) {
        particle.position[axis] = hw_table_coordinate(table, &store->space, axis, slot);
        particle.velocity[axis] = *HW_AT(float, table, HW_VX + axis, slot) / a;
    }
    return particle;
}

/* Readies the shareable columns, which is all that can fail in writing a particle. */
static inline hw_status admit(hw_table *table, const hw_particle *particle, uint32_t row, hw_error *error) {
    HW_TRY(hw_table_admit(table, HW_MASS, &(double){particle->mass + 0.0}, error));
    HW_TRY(hw_table_admit(table, HW_SOFTENING, &(float){(float)particle->softening}, error));
    HW_TRY(hw_table_admit(table, HW_FEEDING, &(float){(float)particle->feeding}, error));
    HW_TRY(hw_table_admit(table, HW_PINNED, &(uint32_t){particle->pinned}, error));
    HW_TRY(hw_table_admit(table, HW_FLAGS, &(uint32_t){hw_flags_of(particle->exempt, particle->kinematic)},
                          error));
    HW_TRY(hw_table_admit(table, HW_USER_DATA, &particle->user_data, error));
    HW_TRY(hw_table_admit(table, HW_COMPONENT, &(uint32_t){HW_NO_COMPONENT}, error));
    HW_TRY(hw_table_admit(table, HW_ID_SHIFT, &(uint64_t){particle->id - row}, error));
    return hw_table_admit(table, HW_OWNER, &(int32_t){HW_NOBODY}, error);
}

/* The same for any particle. No edit writes a row's shift, so that stays shared. */
static hw_status admit_anything(hw_table *table, hw_error *error) {
    for (hw_column_name name = 0; name < HW_COLUMN_COUNT; name++)
        if (HW_COLUMNS[name].shareable && name != HW_ROW_SHIFT) HW_TRY(hw_table_unshare(table, name, error));
    return HW_OK;
}

static void write_slot(hw_store *store, const hw_particle *particle, size_t slot, uint32_t row, double a) {
    hw_table *table = &store->tables[particle->kind];
    for (int axis = 0; axis < table->dimensions; axis++) {
        hw_table_put_coordinate(table, &store->space, axis, slot, particle->position[axis]);
        *HW_AT(float, table, HW_VX + axis, slot) = (float)(particle->velocity[axis] * a);
    }
    *HW_AT(double, table, HW_MASS, slot) = particle->mass + 0.0; /* -0 becomes 0 */
    *HW_AT(float, table, HW_SOFTENING, slot) = (float)particle->softening;
    *HW_AT(float, table, HW_FEEDING, slot) = (float)particle->feeding;
    *HW_AT(uint32_t, table, HW_PINNED, slot) = particle->pinned;
    *HW_AT(uint32_t, table, HW_FLAGS, slot) = hw_flags_of(particle->exempt, particle->kinematic);
    *HW_AT(uint64_t, table, HW_USER_DATA, slot) = particle->user_data;
    *HW_AT(uint64_t, table, HW_ID_SHIFT, slot) = particle->id - row;
    *HW_AT(uint32_t, table, HW_ROW, slot) = row;
}

/* Needs room in the table and admitted values. */
static void append_one(hw_store *store, const hw_particle *particle, uint32_t row, double a) {
    hw_table *table = &store->tables[particle->kind];
    write_slot(store, particle, table->count, row, a);
    *HW_AT(int32_t, table, HW_OWNER, table->count) = HW_NOBODY;
    *HW_AT(uint32_t, table, HW_COMPONENT, table->count) = HW_NO_COMPONENT;
    if (store->ids.bits) hw_ids_put(store, particle->id, hw_place_of(particle->kind, table->count));
    table->count++;
    table->unsorted++;
}

static void remove_at(hw_store *store, hw_place place) {
    hw_table *table = &store->tables[hw_place_kind(place)];
    size_t slot = hw_place_slot(place);
    if (store->ids.bits) {
        hw_ids_erase(store, hw_table_id(table, slot));
        if (slot != table->count - 1) hw_ids_put(store, hw_table_id(table, table->count - 1), place);
    }
    hw_table_remove(table, slot);
}

static void note_edit(hw_store *store) {
    store->edits++;
    store->moves++;
    store->scratch_holds_places = false;
}

static hw_status reserve_for(hw_store *store, const hw_particle *particles, size_t count, hw_error *error) {
    size_t extra[HW_KIND_COUNT] = {0};
    for (size_t i = 0; i < count; i++) extra[particles[i].kind]++;
    note_edit(store);
    HW_FOR_KINDS(kind, HW_ALL_KINDS)
    HW_TRY(hw_table_reserve(&store->tables[kind], store->tables[kind].count + extra[kind], error));
    return HW_OK;
}

/* Takes back the first `count` particles of a batch that was being added. */
static void take_back(hw_store *store, const hw_particle *particles, size_t count, uint64_t highest_id) {
    store->highest_id = highest_id;
    for (size_t i = 0; i < count; i++) store->tables[particles[i].kind].count--;
    store->next_row -= count;
    store->ids.bits = 0;
}

static hw_status need_rows(hw_store *store, size_t count, hw_error *error) {
    size_t present = hw_store_count(store, HW_ALL_KINDS);
    HW_TRY(hw_store_check_room((uint64_t)present + count, error));
    return store->next_row > 2 * present + HW_CHUNK ? hw_rows_close_gaps(store, error) : HW_OK;
}

hw_status hw_store_ready_for(hw_store *store, const hw_particle *first, size_t count, hw_error *error) {
    hw_table *table = &store->tables[first->kind];
    HW_TRY(need_rows(store, count, error));
    note_edit(store);
    HW_TRY(hw_table_reserve(table, table->count + count, error));
    return admit(table, first, (uint32_t)store->next_row, error);
}

/* With `repeat`, looks each id up first. */
static hw_status append_all(hw_store *store, const hw_particle *particles, size_t count, double a,
                            size_t *repeat, hw_error *error) {
    HW_TRY(need_rows(store, count, error));
    HW_TRY(reserve_for(store, particles, count, error));
    if (repeat || store->ids.bits) HW_TRY(hw_ids_prepare(store, count, error));
    uint64_t highest_id = store->highest_id;
    for (size_t i = 0; i < count; i++) {
        const hw_particle *particle = &particles[i];
        hw_status status = admit(&store->tables[particle->kind], particle, (uint32_t)store->next_row, error);
        if (repeat && hw_ids_find(store, particle->id) != HW_NOWHERE) {
            *repeat = i;
            status = HW_FAIL(error, HW_BAD_INPUT, "id %" PRIu64 " is already in use", particle->id);
        }
        if (status != HW_OK) {
            take_back(store, particles, i, highest_id);
            return status;
        }
        append_one(store, particle, (uint32_t)store->next_row++, a);
        store->highest_id = HW_MAX(store->highest_id, particle->id);
    }
    return HW_OK;
}

hw_status hw_store_append(hw_store *store, const hw_particle *particles, size_t count, double a,
                          hw_error *error) {
    return append_all(store, particles, count, a, NULL, error);
}

hw_status hw_store_add(hw_store *store, const hw_particle *particles, size_t count, double a, size_t *repeat,
                       hw_error *error) {
    bool rising = count == 0 || store->next_row == 0 || particles[0].id > store->highest_id;
    for (size_t i = 1; rising && i < count; i++) rising = particles[i].id > particles[i - 1].id;
    return append_all(store, particles, count, a, rising ? NULL : repeat, error);
}

static uint32_t row_at(const hw_store *store, hw_place place) {
    return hw_table_row(&store->tables[hw_place_kind(place)], hw_place_slot(place));
}

static hw_status prepare_to_set(hw_store *store, const hw_particle *particles, size_t count,
                                hw_error *error) {
    HW_TRY(reserve_for(store, particles, count, error));
    for (size_t i = 0; i < count; i++) {
        hw_place place;
        hw_table *table = &store->tables[particles[i].kind];
        HW_TRY(hw_ids_locate(store, particles[i].id, &place, error));
        if (hw_place_kind(place) != particles[i].kind) HW_TRY(hw_table_unshare(table, HW_OWNER, error));
        /* An empty table would adopt each value in turn, and forget the earlier ones. */
        if (table->count == 0) HW_TRY(admit_anything(table, error));
        HW_TRY(admit(table, &particles[i], row_at(store, place), error));
    }
    return HW_OK;
}

hw_status hw_store_set(hw_store *store, const hw_particle *particles, size_t count, double a,
                       hw_error *error) {
    HW_TRY(prepare_to_set(store, particles, count, error));
    for (size_t i = 0; i < count; i++) {
        hw_place place = hw_ids_find(store, particles[i].id);
        hw_kind was = hw_place_kind(place);
        hw_kind is = particles[i].kind;
        uint32_t row = row_at(store, place);
        if (was == is) {
            write_slot(store, &particles[i], hw_place_slot(place), row, a);
            continue;
        }
        int32_t owner = *HW_AT(int32_t, &store->tables[was], HW_OWNER, hw_place_slot(place));
        remove_at(store, place);
        append_one(store, &particles[i], row, a);
        /* A body stays a member, and a site that becomes a well keeps its row, until the next refresh. */
        hw_kinds both = HW_KIND_BIT(was) | HW_KIND_BIT(is);
        if ((both & HW_BODIES) == both || (both & HW_CANDIDATES) == both)
            *HW_AT(int32_t, &store->tables[is], HW_OWNER, store->tables[is].count - 1) = owner;
    }
    return HW_OK;
}

hw_status hw_store_remove(hw_store *store, const uint64_t *ids, size_t count, hw_error *error) {
    hw_place place;
    for (size_t i = 0; i < count; i++) HW_TRY(hw_ids_locate(store, ids[i], &place, error));
    for (size_t i = 0; i < count; i++) {
        place = hw_ids_find(store, ids[i]);
        if (place != HW_NOWHERE) remove_at(store, place);
    }
    store->has_retired_ids |= count > 0;
    note_edit(store);
    return HW_OK;
}

hw_status hw_store_make_room(hw_store *store, hw_kind kind, size_t count, hw_error *error) {
    note_edit(store);
    HW_TRY(hw_table_reserve(&store->tables[kind], count, error));
    return admit_anything(&store->tables[kind], error);
}

hw_status hw_store_make_room_like(hw_store *store, hw_kind kind, hw_kind like, size_t more, hw_error *error) {
    hw_table *table = &store->tables[kind];
    const hw_table *source = &store->tables[like];
    note_edit(store);
    HW_TRY(hw_table_reserve(table, table->count + more, error));
    for (hw_column_name name = 0; name < HW_COLUMN_COUNT; name++) {
        if (!HW_COLUMNS[name].shareable || name == HW_OWNER) continue;
        HW_TRY(hw_table_stores(source, name)
                   ? hw_table_unshare(table, name, error)
                   : hw_table_admit(table, name, source->columns[name].values.data, error));
    }
    return hw_table_admit(table, HW_OWNER, &(int32_t){HW_NOBODY}, error);
}

void hw_store_take_out(hw_store *store, hw_place place) {
    store->ids.bits = 0;
    hw_table_remove(&store->tables[hw_place_kind(place)], hw_place_slot(place));
    note_edit(store);
}

void hw_store_put_back(hw_store *store, const hw_particle *particle, uint32_t row, int32_t owner) {
    hw_table *table = &store->tables[particle->kind];
    store->ids.bits = 0;
    append_one(store, particle, row, 1);
    *HW_AT(int32_t, table, HW_OWNER, table->count - 1) = owner;
    note_edit(store);
}

void hw_store_remove_kinds(hw_store *store, hw_kinds kinds) {
    HW_FOR_KINDS(kind, kinds) store->tables[kind].count = 0;
    store->ids.bits = 0;
    note_edit(store);
}

hw_status hw_store_soften(hw_store *store, double softening, hw_error *error) {
    HW_TRY(hw_particle_check(&(hw_particle){.softening = softening}, store->space.dimensions, error));
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        store->tables[kind].columns[HW_SOFTENING].mask = 0;
        hw_table_share(&store->tables[kind], HW_SOFTENING, &(float){(float)softening});
    }
    hw_store_take_census(store);
    note_edit(store);
    return HW_OK;
}
