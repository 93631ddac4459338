/* Kinematic particles, targets, impulses, and velocities in cells a second. */
#include "game/play.h"
#include "halowell/cosmos.h"

enum { SIDE = 64 };

static sample field_under(hw_law law) {
    return law == HW_EXACT_LAW ? sample_exact_field(SIDE, SIDE) : sample_field(SIDE, SIDE, 1);
}

#define FOR_EACH_LAW(law) for (hw_law law = HW_CLASSIC_LAW; (law) <= HW_EXACT_LAW; (law)++)

/* It passes so close to the well that it is sub-stepped. */
static void assert_keeps_its_course(hw_law law, hw_kind kind, bool is_alone) {
    sample field = field_under(law);
    sample_add(&field, HW_WELL, 30, 30.4, 2000)->pinned = true;
    hw_particle *mover = sample_add(&field, kind, 25, 30, 1);
    mover->kinematic = true;
    mover->velocity[0] = 10;
    if (!is_alone) sample_add(&field, kind, 25, 28, 0);
    hw_world *world = world_from(&field);
    step_frames(world, 60);
    assert_vector_within(position_of(world, 1), ((vector){35, 30}), 1e-4);
    assert_vector_within(velocity_of(world, 1), ((vector){10, 0}), 0);
    if (!is_alone) assert_true(length_of(velocity_of(world, 2)) > 0.1);
    hw_world_destroy(world);
}

TEST(a_kinematic_particle_of_any_kind_keeps_its_course_past_a_heavy_well) {
    FOR_EACH_LAW(law)
    for (hw_kind kind = HW_STAR; kind < HW_KIND_COUNT; kind++)
        for (int is_alone = 0; is_alone <= 1; is_alone++) assert_keeps_its_course(law, kind, is_alone);
}

/* A probe cannot disturb a free well, so that one coasts. */
TEST(a_kinematic_well_pulls_as_a_free_one_does) {
    FOR_EACH_LAW(law) {
        vector ends[2];
        for (int kinematic = 0; kinematic <= 1; kinematic++) {
            sample field = field_under(law);
            hw_particle *well = sample_add(&field, HW_WELL, 30, 30, 500);
            well->kinematic = kinematic;
            well->velocity[0] = 3;
            sample_add(&field, HW_STAR, 30, 36, 0)->velocity[0] = 11;
            hw_world *world = world_from(&field);
            step_frames(world, 90);
            ends[kinematic] = position_of(world, 1);
            hw_world_destroy(world);
        }
        assert_true(ends[1].y < 30);
        assert_vector_within(ends[1], ends[0], 0.02);
    }
}

static void assert_goes_to_its_target(hw_world *world) {
    add_particle(world, particle_at(PLAYER, HW_WELL, (vector){60, 10}, 50));
    steer_to(world, PLAYER, (vector){8, 16}, 2); /* across the edge */
    step_frames(world, 60);
    assert_vector_within(position_of(world, PLAYER), ((vector){2, 13}), 1e-4);
    assert_vector_within(velocity_of(world, PLAYER), ((vector){6, 3}), 1e-3);
    step_frames(world, 60);
    assert_vector_within(position_of(world, PLAYER), ((vector){8, 16}), 1e-4);
    step_frames(world, 30);
    assert_vector_within(position_of(world, PLAYER), ((vector){8, 16}), 1e-4);
    assert_vector_within(velocity_of(world, PLAYER), ((vector){0, 0}), 0);

    steer_to(world, PLAYER, (vector){20, 16}, 0);
    assert_ok(hw_world_step(world, 4, &last_error)); /* which a universe cuts at its ticks */
    assert_vector_within(position_of(world, PLAYER), ((vector){20, 16}), 1e-4);
    hw_particle released = particle_of(world, PLAYER);
    released.kinematic = false;
    assert_ok(hw_world_set(world, &released, 1, &last_error));
    assert_vector_within(velocity_of(world, PLAYER), ((vector){3, 0}), 1e-3);
    hw_world_destroy(world);
}

TEST(a_steered_particle_arrives_on_time_and_stops_and_is_thrown_when_it_is_let_go) {
    FOR_EACH_LAW(law) {
        sample field = field_under(law);
        sample_add(&field, HW_WELL, 4, 12, 300)->pinned = true;
        assert_goes_to_its_target(world_from(&field));
    }
    assert_goes_to_its_target(small_universe_at(0.1));
    hw_world *endless = small_universe_at(0.95);
    assert_ok(hw_universe_set_endless(endless, true, &last_error));
    assert_goes_to_its_target(endless);
}

TEST(batches_in_any_order_send_each_particle_to_its_last_target) {
    enum { COUNT = 200, BATCH = 150 };
    sample field = sample_field(64, 64, 1);
    rng random = {1};
    for (int i = 0; i < COUNT; i++) sample_add_anywhere(&field, &random, HW_STAR, 0);
    hw_world *world = world_from(&field);
    double last[COUNT] = {0};
    for (int round = 0; round < 3; round++) {
        hw_target targets[BATCH];
        for (hw_target *target = targets; target < targets + BATCH; target++) {
            *target = (hw_target){rng_below(&random, COUNT), .position = {rng_uniform(&random, 1, 60), 5}};
            last[target->id] = target->position[0];
        }
        assert_ok(hw_world_steer(world, targets, BATCH, &last_error));
    }
    step_frames(world, 2);
    for (uint64_t id = 0; id < COUNT; id++) {
        assert_int_equal(particle_of(world, id).kinematic, last[id] > 0);
        if (last[id] > 0) assert_vector_within(position_of(world, id), ((vector){last[id], 5}), 1e-3);
    }
    hw_world_destroy(world);
}

TEST(a_particle_is_steered_in_a_volume_too) {
    sample box = sample_box(10, 20, 30);
    add_point(&box, 1, 2, 3, 5, 0.1);
    add_point(&box, 2, 2, 3, 5, 0.1);
    hw_world *world = world_from(&box);
    assert_ok(hw_world_steer(world, &(hw_target){0, {3, 19, 10}, 0.5}, 1, &last_error));
    step_frames(world, 40);
    assert_within(
        distance_squared(particle_of(world, 0).position, (double[]){3, 19, 10}, (double[]){10, 20, 30}), 0,
        1e-8);
    hw_world_destroy(world);
}

TEST(in_a_universe_velocities_are_in_cells_a_second) {
    for (int tenths = 1; tenths < 10; tenths += 4) {
        hw_world *world = small_universe_at(tenths / 10.0);
        hw_particle cursor = particle_at(PLAYER + 1, HW_WELL, (vector){5, 40}, 1);
        cursor.kinematic = true;
        cursor.velocity[1] = 2 / hw_world_velocity_scale(world);
        add_particle(world, cursor);
        add_particle(world, particle_at(PLAYER, HW_STAR, (vector){5, 5}, 1));
        throw_at(world, PLAYER, (vector){20, 0});
        assert_relative(particle_of(world, PLAYER).velocity[0] * hw_world_velocity_scale(world), 20, 1e-6);
        step_frames(world, 3);
        assert_vector_within(position_of(world, PLAYER), ((vector){6, 5}), 0.02);
        step_frames(world, 177);
        assert_vector_within(position_of(world, PLAYER + 1), ((vector){5, 46}), 1e-3);
        assert_vector_within(velocity_of(world, PLAYER + 1), ((vector){0, 2}), 1e-3);
        hw_world_destroy(world);
    }
}

TEST(an_impulse_changes_momentum_unless_the_particle_is_pinned_or_kinematic) {
    sample field = field_under(HW_CLASSIC_LAW);
    hw_world *worlds[] = {world_from(&field), small_universe_at(0.3)};
    for (size_t at = 0; at < 2; at++) {
        hw_world *world = worlds[at];
        for (uint64_t i = 0; i < 3; i++) {
            hw_particle body = particle_at(PLAYER + i, HW_GAS, (vector){9, 9}, 4);
            body.pinned = i == 1;
            body.kinematic = i == 2;
            add_particle(world, body);
        }
        const uint64_t ids[] = {PLAYER, PLAYER + 1, PLAYER + 2, PLAYER};
        const double vectors[] = {8, 0, 1, 1, 1, 1, 4, -2};
        assert_ok(hw_world_apply_impulses(world, ids, 4, vectors, &last_error));
        assert_vector_within(velocity_of(world, PLAYER), ((vector){3, -0.5}), 1e-6);
        assert_ok(hw_world_add_velocities(world, ids, 3, vectors, &last_error));
        assert_vector_within(velocity_of(world, PLAYER), ((vector){11, -0.5}), 1e-5);
        assert_exactly(length_of(velocity_of(world, PLAYER + 1)) + length_of(velocity_of(world, PLAYER + 2)),
                       0);
        hw_world_destroy(world);
    }
}

TEST(a_refused_batch_changes_nothing) {
    sample field = field_under(HW_CLASSIC_LAW);
    sample_add(&field, HW_STAR, 1, 1, 1);
    sample_add(&field, HW_STAR, 2, 2, 0);
    sample_add(&field, HW_DARK, 3, 3, 1)->pinned = true;
    hw_world *world = world_from(&field);
    uint64_t before = saved_digest(world);
    const double ones[] = {1, 1, 1, 1};
    assert_fails_with(HW_NOT_FOUND, hw_world_set_velocities(world, (uint64_t[]){0, 7}, 2, ones, &last_error));
    assert_fails_with(HW_BAD_INPUT, hw_world_set_velocities(world, (uint64_t[]){0, 2}, 2, ones, &last_error));
    assert_fails_with(HW_BAD_INPUT, hw_world_apply_impulses(world, (uint64_t[]){0, 1}, 2, ones, &last_error));
    assert_refused(
        hw_world_add_velocities(world, (uint64_t[]){0, 1}, 2, (double[]){1, 1, NAN, 1}, &last_error));
    const hw_target bad[] = {{.id = 2}, {.id = 7}, {1, {INFINITY}, 0}, {1, {1, 1, 1}, 0}, {1, .seconds = -1}};
    for (size_t at = 0; at < COUNT_OF(bad); at++)
        assert_refused(hw_world_steer(world, (hw_target[]){{.id = 0}, bad[at]}, 2, &last_error));
    assert_fails_with(HW_NOT_FOUND, hw_world_carry(world, 0, (uint64_t[]){1, 7}, 2, &last_error));
    assert_refused(hw_world_add(world, &(hw_particle){9, .pinned = true, .kinematic = true}, 1, &last_error));
    const hw_batch batch = {2, .model.pinned = true, .kinematic = (bool[]){false, true}};
    assert_refused(hw_world_add_arrays(world, &batch, &(uint64_t){0}, &last_error));
    assert_refused(hw_universe_set_endless(world, true, &last_error));
    assert_int_equal(saved_digest(world), before);
    hw_world_destroy(world);
}

TEST(a_cosmology_has_no_seconds_of_play) {
    hw_cosmos_def def = hw_cosmos_defaults();
    def.particles = 4;
    hw_world *world;
    assert_ok(hw_cosmos_create(&def, &world, &last_error));
    assert_fails_with(HW_UNSUPPORTED, hw_world_steer(world, &(hw_target){.id = 1}, 1, &last_error));
    assert_fails_with(HW_UNSUPPORTED,
                      hw_world_apply_impulses(world, &(uint64_t){1}, 1, (double[3]){1}, &last_error));
    hw_world_destroy(world);
}

TEST(an_endless_universe_goes_on_at_the_pace_that_it_had_reached) {
    hw_world *world = small_universe_at(1), *ended = restored_copy(world, 1);
    assert_ok(hw_universe_set_endless(world, true, &last_error));
    add_particle(world, particle_at(PLAYER, HW_GAS, (vector){5, 5}, 0));
    throw_at(world, PLAYER, (vector){0, 20});
    size_t events = hw_universe_events(world).count;
    step_frames(world, 60);
    assert_vector_within(position_of(world, PLAYER), ((vector){5, 25}), 0.05);
    assert_ok(hw_world_step(world, 1, &last_error));
    for (int second = 2; second < 30; second++) assert_ok(hw_world_step(world, 1, &last_error));
    assert_exactly(scale_factor(world), 1);
    hw_events all = hw_universe_events(world);
    assert_true(all.count > events);
    assert_within(all.rows[all.count - 1].time, 15.5, 14.6);
    assert_int_equal(count_events(world, HW_RETURNED_TO_SOURCE), 1);

    uint64_t before = saved_digest(ended);
    step_frames(ended, 5);
    assert_int_equal(saved_digest(ended), before);
    hw_world_destroy(world);
    hw_world_destroy(ended);
}

/* A universe's orbits are far slower than any hand, so only carrying can move a galaxy. */
TEST(a_galaxy_is_carried_whole_across_a_universe) {
    hw_world *world = small_universe_at(0.7);
    hw_galaxy galaxy = fresh_catalogue(world).rows[0];
    hw_ids stars;
    assert_ok(hw_world_within(world, galaxy.position, 1.5, HW_KIND_BIT(HW_STAR), &stars, &last_error));
    size_t count = stars.count;
    assert_true(count > 30);
    assert_ok(hw_world_carry(world, galaxy.id, stars.ids, stars.count, &last_error));
    uint64_t *ids = memcpy(zeroed_array(count, sizeof *ids), stars.ids, count * sizeof *ids);
    for (int frame = 1; frame <= 70; frame++) {
        if (frame % 7 == 0 && frame < 60)
            steer_to(world, galaxy.id,
                     (vector){galaxy.position[0] + frame / 2.0, galaxy.position[1] + frame % 5}, 0);
        step_frames(world, 1);
    }
    hw_particle well = particle_of(world, galaxy.id);
    assert_within(fabs(nearest_offset(galaxy.position[0], well.position[0], SIDE)), 28, 1e-3);
    for (size_t i = 0; i < count; i++) {
        hw_particle star;
        if (hw_world_get(world, &ids[i], 1, &star, NULL) != HW_OK) continue; /* It was eaten. */
        assert_true(length_of(offset_between(&well, &star, (double[]){SIDE, SIDE, 0})) < 2.5);
    }
    free(ids);
    hw_world_destroy(world);
}

TEST(passengers_share_a_throw_even_if_they_are_picked_up_again_before_a_step) {
    sample field = field_under(HW_CLASSIC_LAW);
    hw_world *world = world_from(&field);
    const uint64_t well = 0, star = 1;
    add_particle(world, particle_at(well, HW_WELL, (vector){10, 10}, 0));
    add_particle(world, particle_at(star, HW_STAR, (vector){12, 10}, 0));
    assert_ok(hw_world_carry(world, well, &star, 1, &last_error));
    throw_at(world, well, (vector){5, 0});
    assert_ok(hw_world_carry(world, well, &star, 1, &last_error));
    throw_at(world, well, (vector){0, 2});
    step_frames(world, 1);
    assert_true(velocity_of(world, star).x == 0 && velocity_of(world, star).y == 2);
    hw_world_destroy(world);
}

TEST(user_data_is_saved_and_survives_a_change_of_kind_and_costs_nothing_unless_it_is_used) {
    enum { COUNT = 1000 };
    uint64_t words[COUNT];
    size_t sizes[2];
    for (size_t i = 0; i < COUNT; i++) words[i] = scramble_bits(i + 1);
    for (int used = 0; used <= 1; used++) {
        sample field = field_under(HW_CLASSIC_LAW);
        hw_world *world = world_from(&field);
        hw_batch batch = {COUNT, hw_particle_defaults(HW_STAR), .user_data = used ? words : NULL};
        assert_ok(hw_world_add_arrays(world, &batch, &(uint64_t){0}, &last_error));
        saved_world saved = save_world(world);
        sizes[used] = saved.size;
        free(saved.bytes);
        hw_particle changed = particle_of(world, 5);
        changed.kind = HW_WELL;
        assert_ok(hw_world_set(world, &changed, 1, &last_error));
        hw_world *copy = restored_copy(world, 1);
        for (uint64_t id = 0; id < COUNT; id++)
            assert_int_equal(particle_of(copy, id).user_data, used ? words[id] : 0);
        hw_world_destroy(world);
        hw_world_destroy(copy);
    }
    assert_in_range(sizes[1] - sizes[0], sizeof words, sizeof words + 64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kinematic_particle_of_any_kind_keeps_its_course_past_a_heavy_well),
        cmocka_unit_test(a_kinematic_well_pulls_as_a_free_one_does),
        cmocka_unit_test(a_steered_particle_arrives_on_time_and_stops_and_is_thrown_when_it_is_let_go),
        cmocka_unit_test(a_particle_is_steered_in_a_volume_too),
        cmocka_unit_test(batches_in_any_order_send_each_particle_to_its_last_target),
        cmocka_unit_test(in_a_universe_velocities_are_in_cells_a_second),
        cmocka_unit_test(an_impulse_changes_momentum_unless_the_particle_is_pinned_or_kinematic),
        cmocka_unit_test(a_refused_batch_changes_nothing),
        cmocka_unit_test(a_cosmology_has_no_seconds_of_play),
        cmocka_unit_test(an_endless_universe_goes_on_at_the_pace_that_it_had_reached),
        cmocka_unit_test(a_galaxy_is_carried_whole_across_a_universe),
        cmocka_unit_test(passengers_share_a_throw_even_if_they_are_picked_up_again_before_a_step),
        cmocka_unit_test(
            user_data_is_saved_and_survives_a_change_of_kind_and_costs_nothing_unless_it_is_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
