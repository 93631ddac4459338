/* Adding, changing, removing and reading particles, against a plain list. */
#include "core/checks.h"
#include "support/digest.h"

/* Every value is one that the world stores exactly, since the sides are powers of two. */
static hw_particle random_particle(rng *random, const hw_world_def *def, uint64_t id) {
    hw_particle particle = hw_particle_defaults((hw_kind)rng_below(random, HW_KIND_COUNT));
    particle.id = id;
    particle.pinned = rng_below(random, 4) == 0;
    particle.mass = rng_below(random, 8) ? rng_log_uniform(random, 1e-20, 1e20) : 0;
    if (rng_below(random, 2)) particle.softening = (float)rng_uniform(random, 0, 3);
    for (int axis = 0; axis < 3 && def->size[axis] > 0; axis++) {
        particle.position[axis] = ldexp((double)(rng_bits(random) >> 32), -32) * def->size[axis];
        particle.velocity[axis] = (float)rng_normal(random);
    }
    return particle;
}

static size_t row_of(const sample *model, uint64_t id) {
    size_t row = 0;
    while (row < model->count && model->particles[row].id != id) row++;
    return row;
}

/* Small ids and the very largest come round again after a removal; others share their low 32 bits. */
static uint64_t unused_id(rng *random, const sample *model) {
    for (;;) {
        uint64_t small = rng_below(random, 200),
                 choices[] = {small, UINT64_MAX - small, small << 32, rng_bits(random)};
        uint64_t id = choices[rng_below(random, COUNT_OF(choices))];
        if (row_of(model, id) == model->count) return id;
    }
}

enum { MOST_IN_A_BATCH = 40 };

static void add_batch(hw_world *world, sample *model, rng *random, size_t count) {
    for (size_t at = 0; at < count; at++)
        sample_append(model, random_particle(random, &model->def, unused_id(random, model)));
    assert_ok(hw_world_add(world, model->particles + model->count - count, count, &last_error));
}

static void set_batch(hw_world *world, sample *model, rng *random, size_t count) {
    hw_particle batch[MOST_IN_A_BATCH];
    size_t first = rng_below(random, model->count);
    for (size_t at = 0; at < count; at++) {
        hw_particle *changed = &model->particles[(first + count - at) % model->count];
        batch[at] = *changed = random_particle(random, &model->def, changed->id);
    }
    assert_ok(hw_world_set(world, batch, count, &last_error));
}

static void remove_batch(hw_world *world, sample *model, rng *random, size_t count) {
    uint64_t ids[MOST_IN_A_BATCH];
    for (size_t at = 0; at < count; at++) {
        size_t row = rng_below(random, model->count--);
        ids[at] = model->particles[row].id;
        memmove(&model->particles[row], &model->particles[row + 1],
                (model->count - row) * sizeof(hw_particle));
    }
    assert_ok(hw_world_remove(world, ids, count, &last_error));
    hw_particle gone;
    assert_fails_with(HW_NOT_FOUND, hw_world_get(world, ids, 1, &gone, &last_error));
}

static void assert_arrays_equal_model(hw_world *world, const sample *model) {
    size_t count = model->count, axes = model->def.size[2] > 0 ? 3 : 2;
    hw_arrays arrays = {.capacity = count,
                        .ids = zeroed_array(count, sizeof(uint64_t)),
                        .kinds = zeroed_array(count, 1),
                        .positions = zeroed_array(axes * count, sizeof(float)),
                        .velocities = zeroed_array(axes * count, sizeof(float)),
                        .masses = zeroed_array(count, sizeof(double))};
    assert_ok(hw_world_read(world, &arrays, &last_error));
    for (size_t row = 0; row < count; row++) {
        const hw_particle *expected = &model->particles[row];
        assert_int_equal(arrays.ids[row], expected->id);
        assert_int_equal(arrays.kinds[row], expected->kind);
        assert_exactly(arrays.masses[row], expected->mass);
        for (size_t axis = 0; axis < axes; axis++) {
            assert_within(arrays.positions[row * axes + axis], expected->position[axis],
                          2e-7 * model->def.size[axis]);
            assert_exactly(arrays.velocities[row * axes + axis], expected->velocity[axis]);
        }
    }
    void *blocks[] = {arrays.ids, arrays.kinds, arrays.positions, arrays.velocities, arrays.masses};
    for (size_t at = 0; at < COUNT_OF(blocks); at++) free(blocks[at]);
}

static void assert_equals_model(hw_world *world, const sample *model) {
    sample stored = sample_from_world(world);
    assert_int_equal(stored.count, model->count);
    uint64_t counts[HW_KIND_COUNT] = {0};
    for (size_t row = 0; row < model->count; row++) {
        const hw_particle *expected = &model->particles[row];
        hw_particle by_id = particle_of(world, expected->id), by_row;
        assert_ok(hw_world_list(world, row, 1, &by_row, &last_error));
        assert_int_equal(particle_digest(&stored.particles[row]), particle_digest(expected));
        assert_int_equal(particle_digest(&by_id), particle_digest(expected));
        assert_int_equal(by_row.id, expected->id);
        counts[expected->kind]++;
    }
    hw_world_info info = hw_world_describe(world);
    assert_memory_equal(info.counts, counts, sizeof counts);
    assert_arrays_equal_model(world, model);
    sample_free(&stored);
}

/* The world grows, then shrinks to nothing. Refreshing gives it cause to reorder its own storage. */
static void assert_random_edits_equal_model(sample model) {
    hw_world *world = sample_world(&model);
    rng random = {11};
    for (int round = 0; round < 200 || model.count; round++) {
        size_t count = 1 + rng_below(&random, MOST_IN_A_BATCH), choice = rng_below(&random, 5);
        if (count > model.count && round >= 200) count = model.count;
        if (count > model.count || (choice < 2 && round < 150))
            add_batch(world, &model, &random, count);
        else if (choice == 2)
            set_batch(world, &model, &random, count);
        else
            remove_batch(world, &model, &random, choice == 3 && round < 150 ? 1 : count);
        if (round % 3 == 0) assert_ok(hw_index_refresh(world, NULL, &last_error));
        if (round % 4) assert_equals_model(world, &model);
    }
    assert_equals_model(world, &model);
    hw_world_destroy(world);
    sample_free(&model);
}

TEST(random_edits_of_a_field_equal_a_plain_list) {
    assert_random_edits_equal_model(sample_field(64, 32, 1));
}

TEST(random_edits_of_a_volume_equal_a_plain_list) {
    assert_random_edits_equal_model(sample_box(8, 0.5, 1024));
}

TEST(ids_that_start_as_row_numbers_can_be_edited_too) {
    sample model = sample_field(64, 32, 1);
    rng random = {12};
    for (uint64_t id = 0; id < 150; id++) sample_append(&model, random_particle(&random, &model.def, id));
    sample_append(&model, random_particle(&random, &model.def, UINT64_MAX));
    assert_random_edits_equal_model(model);
}

TEST(steps_keep_the_order_of_adding) {
    sample model = sample_field(64, 64, 1);
    rng random = {13};
    for (int row = 0; row < 3000; row++) {
        hw_particle *added = sample_append(&model, random_particle(&random, &model.def, rng_bits(&random)));
        added->mass = 0;
        added->velocity[0] = 16;
        added->velocity[1] = -32;
    }
    hw_world *world = sample_world(&model);
    for (int step = 0; step < 8; step++) assert_ok(hw_world_step(world, 0.5, &last_error));
    assert_equals_model(world, &model); /* each has gone round the field and is back where it began */
    hw_world_destroy(world);
    sample_free(&model);
}

TEST(the_catalogue_keeps_the_order_of_adding_when_kinds_change_and_rows_close_up) {
    sample field = sample_field(64, 64, 1);
    for (int site = 0; site < 8; site++) sample_add(&field, HW_SITE, 8 * site, 0, 1);
    hw_world *world = sample_world(&field);
    hw_particle well = particle_of(world, 5);
    well.kind = HW_WELL;
    assert_ok(hw_world_set(world, &well, 1, &last_error));
    assert_ok(hw_world_remove(world, (uint64_t[]){0, 1, 2}, 3, &last_error));
    sample stored = sample_from_world(world); /* reading closes the gaps between rows */
    assert_ok(hw_index_refresh(world, NULL, &last_error));
    hw_catalogue catalogue = hw_index_catalogue(world);
    assert_int_equal(catalogue.count, 5);
    for (size_t row = 0; row < catalogue.count; row++) assert_int_equal(catalogue.rows[row].id, 3 + row);
    hw_world_destroy(world);
    sample_free(&stored);
    sample_free(&field);
}

TEST(positions_are_wrapped_and_rounded_to_a_32_bit_lattice) {
    static const double given[] = {-0.25, 100, 250.5, -1e-30, 100 - 1e-13, 1e9 + 7, -1e9 - 7, 33.3333333333};
    sample field = sample_field(100, 100, 2);
    for (size_t at = 0; at < COUNT_OF(given); at++) sample_add(&field, HW_STAR, given[at], 0, 1);
    hw_world *world = sample_world(&field);
    for (size_t at = 0; at < COUNT_OF(given); at++) {
        double stored = particle_of(world, at).position[0], lattice_step = ldexp(100, -32);
        assert_true(stored >= 0 && stored < 100);
        assert_within(nearest_offset(fmod(given[at], 100), stored, 100), 0, 0.501 * lattice_step);
        assert_within(stored / lattice_step, round(stored / lattice_step), 1e-5);
    }
    hw_world_destroy(world);
    sample_free(&field);
}

TEST(an_empty_world_takes_every_call) {
    sample field = sample_field(32, 32, 1);
    hw_world *world = sample_world(&field);
    assert_int_equal(hw_index_catalogue(world).count, 0);
    assert_exactly(hw_index_catalogue(world).def.reach, 0);
    assert_ok(hw_world_add(world, NULL, 0, &last_error));
    assert_ok(hw_world_set(world, NULL, 0, &last_error));
    assert_ok(hw_world_remove(world, NULL, 0, &last_error));
    step_frames(world, 2);
    free(world_accelerations(world));

    double point[2] = {3, 4}, acceleration[2] = {1, 1};
    assert_ok(hw_world_acceleration_at(world, point, 1, acceleration, &last_error));
    assert_exactly(hypot(acceleration[0], acceleration[1]), 0);
    hw_world *copy = restored_copy(world, 1);
    assert_int_equal(hw_world_describe(copy).steps, 2);
    assert_equals_model(copy, &field);
    hw_world_destroy(copy);
    hw_world_destroy(world);
}

TEST(defaults_and_names_are_as_documented) {
    static const char *const kinds[] = {"star", "gas",          "dark",      "site",
                                        "well", "stellar_well", "data_well", "diffuse"};
    static const char *const standings[] = {"galaxy", "dwarf", "satellite", "empty"};
    for (hw_kind kind = 0; kind < HW_KIND_COUNT; kind++) {
        hw_particle got = hw_particle_defaults(kind),
                    expected = {.kind = kind, .mass = 1, .softening = HW_AUTO_SOFTENING};
        assert_int_equal(particle_digest(&got), particle_digest(&expected));
        assert_string_equal(hw_kind_name(kind), kinds[kind]);
    }
    for (hw_standing standing = 0; standing <= HW_EMPTY; standing++)
        assert_string_equal(hw_standing_name(standing), standings[standing]);
    assert_null(hw_kind_name(HW_KIND_COUNT));
    assert_null(hw_kind_name((hw_kind)-1));
    assert_null(hw_standing_name((hw_standing)(HW_EMPTY + 1)));
}

/* Arrays go in a column at a time where they can, and must give what particles one by one do. */
TEST(arrays_add_what_particles_do_and_nothing_if_one_is_bad) {
    enum { COUNT = 9000 };
    static double positions[COUNT][3], velocities[COUNT][3], masses[COUNT], softenings[COUNT];
    static uint64_t ids[COUNT];
    static uint8_t kinds[COUNT];
    static bool pinned[COUNT];
    static hw_particle particles[COUNT];
    rng random = {5};
    for (int varied = 0; varied < 32; varied++) {
        hw_world_def def = hw_box_defaults(7, 5, 3);
        hw_world *worlds[2];
        for (int i = 0; i < 2; i++) assert_ok(hw_world_create(&def, &worlds[i], &last_error));
        for (size_t first = 0; first <= COUNT; first += COUNT) {
            unsigned own = first ? 31 - varied : varied;
            for (size_t i = 0; i < COUNT; i++) {
                hw_particle *particle = &particles[i];
                particle->id = ids[i] = first + (own & 1 ? i * 7919 % COUNT : i);
                particle->kind = kinds[i] = own & 2 ? (uint8_t)rng_below(&random, HW_KIND_COUNT) : HW_DARK;
                particle->mass = masses[i] = own & 4 ? rng_uniform(&random, 0, 1) : 2.0 + (double)first;
                particle->softening = softenings[i] =
                    own & 8 ? rng_uniform(&random, 0, 1) : HW_AUTO_SOFTENING;
                particle->pinned = pinned[i] = own & 16 && i % 3 == 2;
                for (int axis = 0; axis < 3; axis++) {
                    particle->position[axis] = positions[i][axis] = rng_uniform(&random, -20, 20);
                    particle->velocity[axis] = velocities[i][axis] = rng_uniform(&random, 0, 1);
                }
            }
            hw_batch batch = {COUNT,       .ids = own & 1 ? ids : NULL,
                              kinds,       *positions,
                              *velocities, masses,
                              softenings,  .pinned = pinned};
            uint64_t first_id;
            double *spoilt = (double *[]){positions[COUNT - 1], velocities[COUNT - 1],
                                          &masses[COUNT - 1]}[varied % 3],
                   kept = *spoilt;
            *spoilt = NAN;
            assert_fails_with(HW_BAD_INPUT, hw_world_add_arrays(worlds[0], &batch, &first_id, &last_error));
            assert_non_null(strstr(last_error.message, "particle 8999 "));
            *spoilt = kept;
            assert_ok(hw_world_add_arrays(worlds[0], &batch, &first_id, &last_error));
            assert_int_equal(first_id, first);
            assert_ok(hw_world_add(worlds[1], particles, COUNT, &last_error));
        }
        assert_int_equal(world_digest(worlds[0]), world_digest(worlds[1]));
        for (int i = 0; i < 2; i++) hw_world_destroy(worlds[i]);
    }
}

TEST(a_sheet_refuses_a_third_coordinate) {
    hw_world *world;
    hw_world_def def = hw_field_defaults(64, 64);
    assert_ok(hw_world_create(&def, &world, &last_error));
    hw_particle flat = hw_particle_defaults(HW_STAR), raised = flat, rising = flat;
    raised.position[2] = 3;
    rising.velocity[2] = NAN;
    assert_fails_with(HW_BAD_INPUT, hw_world_add(world, &raised, 1, &last_error));
    assert_non_null(strstr(last_error.message, "z is 3, but this world is a sheet"));
    assert_fails_with(HW_BAD_INPUT, hw_world_add_arrays(world, &(hw_batch){.count = 2, .model = raised},
                                                        &(uint64_t){0}, &last_error));
    assert_ok(hw_world_add(world, &flat, 1, &last_error));
    assert_fails_with(HW_BAD_INPUT, hw_world_set(world, &rising, 1, &last_error));
    assert_int_equal(hw_world_describe(world).count, 1);
    hw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_add_what_particles_do_and_nothing_if_one_is_bad),
        cmocka_unit_test(random_edits_of_a_field_equal_a_plain_list),
        cmocka_unit_test(random_edits_of_a_volume_equal_a_plain_list),
        cmocka_unit_test(ids_that_start_as_row_numbers_can_be_edited_too),
        cmocka_unit_test(steps_keep_the_order_of_adding),
        cmocka_unit_test(the_catalogue_keeps_the_order_of_adding_when_kinds_change_and_rows_close_up),
        cmocka_unit_test(positions_are_wrapped_and_rounded_to_a_32_bit_lattice),
        cmocka_unit_test(a_sheet_refuses_a_third_coordinate),
        cmocka_unit_test(an_empty_world_takes_every_call),
        cmocka_unit_test(defaults_and_names_are_as_documented),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
