#include "api/archive/columns.h"

#include <float.h>

#include "base/maths.h"
#include "particles/edit/edits.h"

const hw_saved_column HW_SAVED_COLUMNS[HW_COLUMN_COUNT] = {
    [HW_X] = {"x", .type = HW_UINT32},
    [HW_Y] = {"y", .type = HW_UINT32},
    [HW_Z] = {"z", .type = HW_UINT32},
    [HW_PRECISE_X] = {"precise_x", .type = HW_FLOAT64},
    [HW_PRECISE_Y] = {"precise_y", .type = HW_FLOAT64},
    [HW_PRECISE_Z] = {"precise_z", .type = HW_FLOAT64},
    [HW_VX] = {"vx", .type = HW_FLOAT32},
    [HW_VY] = {"vy", .type = HW_FLOAT32},
    [HW_VZ] = {"vz", .type = HW_FLOAT32},
    [HW_MASS] = {"mass", .type = HW_FLOAT64},
    [HW_SOFTENING] =
        {"softening", HW_FLOAT32, {.single = HW_AUTO_SOFTENING}, "HalowellSoftening", HW_FLOAT32},
    [HW_PINNED] = {"pinned", HW_UINT32, {0}, "HalowellPinned", HW_UINT8},
    [HW_FEEDING] = {"feeding", HW_FLOAT32, {0}, "HalowellFeeding", HW_FLOAT32},
    [HW_FLAGS] = {"flags", HW_UINT32, {0}, "HalowellFlags", HW_UINT32},
    [HW_USER_DATA] = {"user_data", HW_UINT64, {0}, "HalowellUserData", HW_UINT64},
    [HW_COMPONENT] = {"component", .type = HW_UINT32},
    [HW_ID_SHIFT] = {"id_minus_row", .type = HW_UINT64},
    [HW_ROW] = {"row", .type = HW_UINT32},
};

bool hw_column_is_saved(const hw_table *table, hw_column_name name) {
    int dimensions = HW_COLUMNS[name].dimensions;
    if (HW_COLUMNS[name].optional && !hw_table_stores(table, name)) return false;
    if (name <= HW_Z && hw_table_is_precise(table)) return false; /* the lattice is derived */
    return table->count > 0 && HW_SAVED_COLUMNS[name].name &&
           (dimensions == 0 || dimensions == table->dimensions);
}

bool hw_column_is_constant(const hw_table *table, hw_column_name name) {
    size_t size = HW_COLUMNS[name].size;
    const char *values = table->columns[name].values.data;
    return HW_COLUMNS[name].shareable &&
           (!hw_table_stores(table, name) || memcmp(values, values + size, (table->count - 1) * size) == 0);
}

hw_column_survey hw_survey_column(const hw_store *store, hw_kinds kinds, hw_column_name name) {
    enum { SAVED, VARIES, HIGHEST, INVERSE_OF_LOWEST, WORDS };
    uint64_t words[WORDS] = {0};
    HW_FOR_KINDS(kind, kinds) {
        const hw_table *table = &store->tables[kind];
        if (table->count == 0) continue;
        uint64_t bits = hw_column_saved_bits(store, table, name, 0);
        words[SAVED] |= hw_column_is_saved(table, name);
        words[HIGHEST] = HW_MAX(words[HIGHEST], bits);
        words[INVERSE_OF_LOWEST] = HW_MAX(words[INVERSE_OF_LOWEST], ~bits);
        if (store->ranks && name == HW_ID_SHIFT)
            for (size_t slot = 1; slot < table->count; slot++)
                words[VARIES] |= hw_column_saved_bits(store, table, name, slot) != bits;
        else
            words[VARIES] |= !hw_column_is_constant(table, name);
    }
    hw_ranks_reduce(store->ranks, words, WORDS, HW_MAXIMUM);
    if (words[HIGHEST] < ~words[INVERSE_OF_LOWEST])
        return (hw_column_survey){.is_constant = true, .bits = HW_SAVED_COLUMNS[name].usual.bits};
    return (hw_column_survey){words[SAVED], !words[VARIES] && words[HIGHEST] == ~words[INVERSE_OF_LOWEST],
                              words[HIGHEST]};
}

static hw_status check_particle(const hw_store *store, hw_place place, hw_error *error) {
    hw_particle particle = hw_store_particle(store, place, 1);
    /* Steps can reach speeds that could not be added, so a velocity need only be finite. */
    for (int axis = 0; axis < 3; axis++) particle.velocity[axis] *= 0;
    if (*HW_AT(uint32_t, &store->tables[particle.kind], HW_PINNED, hw_place_slot(place)) > 1)
        return HW_FAIL(error, HW_BAD_INPUT, "pinned must be 0 or 1");
    uint32_t component = *HW_AT(uint32_t, &store->tables[particle.kind], HW_COMPONENT, hw_place_slot(place));
    if (component && !(hw_kinds_have(HW_BODIES, particle.kind) &&
                       (component == HW_DISC_COMPONENT || component == HW_BULGE_COMPONENT)))
        return HW_FAIL(error, HW_BAD_INPUT, "a component must be 0, or 2 or 3 for a body");
    return hw_particle_check(&particle, store->space.dimensions, error);
}

/* Whether a column's values in a range of slots all pass a test of `value`. A shared one is tested once. */
#define TEST_COLUMN(passes, type, name, test)                                                                \
    for (size_t i = 0, values = hw_table_stores(table, name) ? count : 1; i < values; i++) {                 \
        type value = HW_AT(type, table, name, first)[i];                                                     \
        (passes) &= (test);                                                                                  \
    }

/* A quick pass down the columns, so that whole particles are put together only where one may be refused. */
static bool are_plainly_sound(const hw_table *table, size_t first, size_t count) {
    int passes = true;
    for (int axis = 0; axis < table->dimensions; axis++) {
        TEST_COLUMN(passes, double, HW_PRECISE_X + axis, fabs(value) <= DBL_MAX)
        TEST_COLUMN(passes, float, HW_VX + axis, fabsf(value) <= FLT_MAX)
    }
    TEST_COLUMN(passes, double, HW_MASS, hw_mass_is_sound(value))
    TEST_COLUMN(passes, float, HW_SOFTENING, hw_softening_is_sound(value))
    TEST_COLUMN(passes, float, HW_FEEDING, hw_feeding_is_sound(value))
    TEST_COLUMN(passes, uint32_t, HW_PINNED, value <= 1)
    TEST_COLUMN(passes, uint32_t, HW_FLAGS, value == 0)
    return passes;
}

hw_status hw_stored_particles_check(const hw_store *store, hw_kind kind, size_t first, size_t count,
                                    size_t *refused, hw_error *error) {
    if (count == 0 || are_plainly_sound(&store->tables[kind], first, count)) return HW_OK;
    for (size_t i = 0; i < count; i++) {
        hw_status status = check_particle(store, hw_place_of(kind, first + i), error);
        if (status != HW_OK) *refused = i;
        HW_TRY(status);
    }
    return HW_OK;
}

hw_status hw_table_begin_restore(hw_table *table, uint64_t count, hw_error *error) {
    HW_TRY(hw_store_check_room(count, error));
    HW_TRY(hw_table_reserve(table, (size_t)count, error));
    table->count = table->unsorted = (size_t)count;
    for (hw_column_name name = 0; name < HW_COLUMN_COUNT; name++)
        if (HW_COLUMNS[name].shareable) hw_table_share(table, name, &HW_SAVED_COLUMNS[name].usual);
    hw_table_share(table, HW_OWNER, &(int32_t){HW_NOBODY});
    return HW_OK;
}

hw_status hw_store_end_restore(hw_store *store, hw_error *error) {
    store->next_row = hw_store_count(store, HW_ALL_KINDS);
    HW_TRY(hw_store_check_room(store->next_row, error));
    void *scratch;
    HW_TRY(hw_store_scratch(store, store->next_row + 1, &scratch, error));
    bool *seen = memset(scratch, 0, store->next_row);
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table *table = &store->tables[kind];
        hw_status status = hw_stored_particles_check(store, kind, 0, table->count, &(size_t){0}, error);
        if (status != HW_OK) return hw_error_at(error, status, "the saved world is damaged");
        for (size_t slot = 0; slot < table->count; slot++) {
            uint32_t row = hw_table_row(table, slot);
            if (row >= store->next_row || seen[row])
                return HW_FAIL(error, HW_BAD_INPUT,
                               "the saved world is damaged: its rows are not a sequence");
            seen[row] = true;
            store->highest_id = HW_MAX(store->highest_id, hw_table_id(table, slot));
        }
    }
    hw_store_derive_lattice(store);
    return HW_OK;
}
