/* A steady frame allocates nothing, and a call that cannot get memory says so and does no damage. */
#include "core/allocations.h"
#include "game/play.h"
#include "halowell/scene.h"
#include "halowell/subhalos.h"
#include "support/busy_world.h"

static hw_status ask_about_a_point(hw_world *world) {
    double point[2] = {20, 30}, acceleration[2];
    hw_ids found;
    hw_status status = hw_index_near(world, point, &found, &last_error);
    for (int blocks = 2; blocks <= 3 && status == HW_OK; blocks++)
        status = hw_world_wells_near(world, point, blocks, &found, &last_error);
    return status == HW_OK ? hw_world_acceleration_at(world, point, 1, acceleration, &last_error) : status;
}

static size_t allocations_in_frames(hw_world *world, const hw_arrays *arrays, int frames) {
    size_t before = allocation_count();
    for (int frame = 0; frame < frames; frame++) {
        step_frames(world, 1);
        assert_ok(hw_index_refresh(world, NULL, &last_error));
        assert_ok(hw_world_read(world, arrays, &last_error));
        assert_ok(ask_about_a_point(world));
        hw_scene scene;
        assert_ok(hw_scene_build(world, (hw_coloring)(frame % 3), &scene, &last_error));
        hw_scene_banner(world, hw_scene_pick(world, (double[]){20, 30}, 5));
        const hw_galaxy *row;
        assert_ok(hw_index_galaxy(world, hw_index_catalogue(world).rows[0].id, &row, &last_error));
    }
    return allocation_count() - before;
}

static void assert_steady_frames_allocate_nothing(hw_world *world) {
    size_t count = hw_world_describe(world).count;
    hw_arrays arrays = {.capacity = count,
                        .positions = zeroed_array(2 * count, sizeof(float)),
                        .owners = zeroed_array(count, sizeof(int32_t))};
    allocations_in_frames(world, &arrays, 20);
    assert_int_equal(allocations_in_frames(world, &arrays, 40), 0);
    free(arrays.positions);
    free(arrays.owners);
    hw_world_destroy(world);
}

TEST(a_steady_frame_of_a_field_allocates_nothing) {
    for (size_t pulling_wells = 20; pulling_wells <= 300; pulling_wells += 280) {
        sample field = busy_world((busy_recipe){128, 128, 2, 20000, pulling_wells}, 1);
        field.def.threads = 2;
        field.def.max_substeps = 8;
        size_t before = allocation_count();
        hw_world *world = sample_world(&field);
        assert_true(allocation_count() > before); /* so the library's allocations are seen */
        assert_steady_frames_allocate_nothing(world);
        sample_free(&field);
    }
}

TEST(a_steady_frame_of_a_universe_allocates_nothing) {
    hw_universe_def def = hw_universe_defaults(HW_PRESET_PHONE);
    hw_world *world = NULL;
    assert_ok(hw_universe_create(&def, &world, &last_error));
    assert_steady_frames_allocate_nothing(world);
}

static size_t allocations_in_play(hw_world *world, int frames) {
    size_t before = allocation_count();
    for (int frame = 0; frame < frames; frame++) {
        const double point[2] = {30, 30};
        double path[8][2];
        hw_ids found;
        hw_neighbour nearest;
        steer_to(world, PLAYER, (vector){30 + frame % 10 / 5.0, 30}, 0.1);
        assert_ok(
            hw_world_add_velocities(world, &(uint64_t){PLAYER + 1}, 1, (double[]){0.1, 0}, &last_error));
        assert_ok(hw_world_within(world, point, 3, HW_ALL_KINDS, &found, &last_error));
        assert_ok(hw_world_nearest(world, point, HW_ALL_KINDS, 1, &nearest, &(size_t){0}, &last_error));
        const hw_path_def aim = {.interval = 0.01, .from_particle = true, .id = PLAYER};
        assert_ok(hw_world_path(world, &aim, COUNT_OF(path), path[0], &last_error));
        assert_ok(hw_index_refresh(world, NULL, &last_error));
        hw_world_clear_events(world);
        step_frames(world, 1);
    }
    return allocation_count() - before;
}

TEST(a_steady_frame_of_play_allocates_nothing_even_with_ticks) {
    sample field = busy_world((busy_recipe){128, 128, 2, 12000, 20}, 1);
    field.def.max_substeps = 8;
    for (size_t row = 0; row < field.count; row++) field.particles[row].id = row;
    hw_world *world = world_from(&field);
    hw_particle bullet = particle_at(PLAYER + 1, HW_STAR, (vector){9, 9}, 1);
    bullet.exempt = HW_ALL_RULES;
    add_particle(world, bullet);
    add_particle(world, particle_at(PLAYER, HW_WELL, (vector){30, 30}, 100));
    hw_rules_def rules = hw_rules_defaults();
    rules.tick_seconds = 0.05;
    assert_ok(hw_world_set_rules(world, &rules, &last_error));
    allocations_in_play(world, 60);
    assert_int_equal(allocations_in_play(world, 30), 0);
    hw_world_destroy(world);
}

static size_t allocations_in_exact_frames(hw_world *world, int frames) {
    size_t before = allocation_count();
    for (int frame = 0; frame < frames; frame++) {
        hw_energy energy;
        double acceleration[3];
        step_frames(world, 1);
        assert_ok(hw_world_energy(world, &energy, &last_error));
        assert_ok(hw_world_acceleration_at(world, (double[]){1, 2, 3}, 1, acceleration, &last_error));
    }
    return allocation_count() - before;
}

TEST(a_steady_frame_under_the_exact_law_allocates_nothing) {
    sample sets[] = {sample_box(5, 3, 4), sample_exact_field(128, 128)};
    for (size_t at = 0; at < COUNT_OF(sets); at++) {
        add_busy_mixture(&sets[at], &(rng){at}, 3000);
        sets[at].def.threads = 2;
        sets[at].def.max_substeps = 8;
        hw_world *world = sample_world(&sets[at]);
        allocations_in_exact_frames(world, 20);
        assert_int_equal(allocations_in_exact_frames(world, 40), 0);
        hw_world_destroy(world);
        sample_free(&sets[at]);
    }
}

TEST(an_exact_step_that_lacks_memory_can_be_taken_again_with_the_same_result) {
    sample box = sample_box(5, 3, 4);
    add_busy_mixture(&box, &(rng){3}, 300);
    box.def.threads = 1;
    hw_world *world = sample_world(&box);
    size_t before = allocation_count();
    step_frames(world, 1);
    size_t allocations = allocation_count() - before;
    assert_true(allocations > 0);
    uint64_t untroubled = world_digest(world);
    hw_world_destroy(world);
    for (size_t successes = 0; successes < allocations; successes++) {
        world = sample_world(&box);
        fail_allocation_after(successes);
        hw_status status = hw_world_step(world, FRAME_SECONDS, &last_error);
        allow_all_allocations();
        if (status != HW_OK) {
            check_status(status, HW_NO_MEMORY, __FILE__, __LINE__);
            step_frames(world, 1);
        }
        if (world_digest(world) != untroubled)
            fail_msg("failing allocation %zu of %zu changed the result", successes, allocations);
        hw_world_destroy(world);
    }
    sample_free(&box);
}

/* A search that lacks memory is made again. Counts the first one's allocations. */
static uint64_t digest_of_troubled_subhalos(sample *box, size_t successes, size_t *allocations) {
    hw_world *world = sample_world(box);
    hw_subhalos found;
    size_t before = allocation_count();
    if (successes < SIZE_MAX) fail_allocation_after(successes);
    hw_status status = hw_subhalos_find(world, NULL, &found, &last_error);
    allow_all_allocations();
    *allocations = allocation_count() - before;
    if (status != HW_OK) {
        check_status(status, HW_NO_MEMORY, __FILE__, __LINE__);
        assert_ok(hw_subhalos_find(world, NULL, &found, &last_error));
    }
    assert_true(found.count >= 2);
    uint64_t digest = bytes_digest(found.subhalo_of, box->count * sizeof *found.subhalo_of);
    hw_world_destroy(world);
    return digest;
}

TEST(a_search_for_subhalos_that_lacks_memory_can_be_made_again_with_the_same_result) {
    sample box = sample_box(10, 10, 10);
    rng random = {4};
    for (int i = 0; i < 300; i++)
        sample_add_around(&box, &random, HW_DARK, 1, (double[]){i % 4 ? 2 : 7, 5, 5}, 0.1);
    box.def.threads = 2;
    size_t allocations;
    uint64_t untroubled = digest_of_troubled_subhalos(&box, SIZE_MAX, &allocations);
    assert_true(allocations > 0);
    for (size_t successes = 0; successes < allocations; successes++)
        assert_int_equal(digest_of_troubled_subhalos(&box, successes, &(size_t){0}), untroubled);
    sample_free(&box);
}

/* Each call that lacks memory is made again. Counts the allocations from the world's making on. */
static uint64_t digest_of_troubled_life(size_t successes, size_t *allocations) {
    hw_universe_def def = seeded(HW_PRESET_PHONE, 1);
    def.world.size[0] = def.world.size[1] = 16;
    def.world.threads = 1;
    def.stars = 400;
    hw_world *world = universe_from(def);
    size_t before = allocation_count();
    if (successes < SIZE_MAX) fail_allocation_after(successes);
    hw_status status = hw_world_step(world, def.lifetime, &last_error);
    if (status != HW_OK) {
        check_status(status, HW_NO_MEMORY, __FILE__, __LINE__);
        assert_ok(hw_world_step(world, def.lifetime, &last_error));
    }
    hw_scene scene;
    if (hw_scene_build(world, HW_BY_GALAXY, &scene, &last_error) != HW_OK)
        assert_ok(hw_scene_build(world, HW_BY_GALAXY, &scene, &last_error));
    *allocations = allocation_count() - before;
    allow_all_allocations();
    assert_true(count_events(world, HW_WELL_BORN) > 0);
    uint64_t digest = world_digest(world) + events_digest(world) +
                      bytes_digest(scene.sprites, scene.sprite_count * sizeof *scene.sprites);
    hw_world_destroy(world);
    return digest;
}

TEST(a_life_and_its_scene_are_the_same_after_any_one_allocation_fails) {
    size_t allocations, ignored;
    uint64_t untroubled = digest_of_troubled_life(SIZE_MAX, &allocations);
    assert_true(allocations > 0);
    for (size_t successes = 0; successes < allocations; successes++)
        if (digest_of_troubled_life(successes, &ignored) != untroubled)
            fail_msg("failing allocation %zu of %zu changed the result", successes, allocations);
}

TEST(a_universe_beyond_memory_is_refused) {
    hw_universe_def def = hw_universe_defaults(HW_PRESET_DESKTOP);
    def.stars = HW_MAX_PARTICLES / 2;
    hw_world *world = NULL;
    fail_allocations_larger_than(64 << 20);
    hw_status status = hw_universe_create(&def, &world, &last_error);
    allow_all_allocations();
    check_status(status, HW_NO_MEMORY, __FILE__, __LINE__);
    assert_null(world);
}

/* A short life of a world. Each stage is one call, or calls that change nothing, so it can be tried again. */
enum { CREATE, ADD, STEP, REFRESH, ASK, REMOVE, SET, ADD_MORE, STEP_AGAIN, RESTORE, CREATE_UNIVERSE, STAGES };

typedef struct life {
    sample field;
    saved_world saved;
    hw_world *world, *restored, *universe;
} life;

static hw_status run_stage(life *run, int stage) {
    const hw_particle *particles = run->field.particles;
    size_t first_batch = run->field.count / 4;
    hw_universe_def universe = hw_universe_defaults(HW_PRESET_PHONE);
    universe.world = run->field.def;
    universe.stars = 100;
    switch (stage) {
    case CREATE: return hw_world_create(&run->field.def, &run->world, &last_error);
    case ADD: return hw_world_add(run->world, particles, first_batch, &last_error);
    case REFRESH: return hw_index_refresh(run->world, NULL, &last_error);
    case ASK: return ask_about_a_point(run->world);
    case REMOVE:
        return hw_world_remove(run->world, (uint64_t[]){particles[50].id, particles[2].id}, 2, &last_error);
    case SET: return hw_world_set(run->world, particles + 5, 20, &last_error);
    case ADD_MORE: return hw_world_add(run->world, particles + first_batch, 3 * first_batch, &last_error);
    case RESTORE: return hw_world_restore(run->saved.bytes, run->saved.size, 1, &run->restored, &last_error);
    case CREATE_UNIVERSE: return hw_universe_create(&universe, &run->universe, &last_error);
    default: return hw_world_step(run->world, FRAME_SECONDS, &last_error);
    }
}

typedef struct outcome {
    uint64_t digest; /* of every world that was made */
    size_t allocations;
    int failed_stage;
} outcome;

/* A stage that fails for lack of memory is tried again. */
static outcome live(life run) {
    outcome result = {.failed_stage = STAGES};
    size_t before = allocation_count();
    for (int stage = 0; stage < STAGES; stage++) {
        hw_status status = run_stage(&run, stage);
        if (status == HW_OK) continue;
        check_status(status, HW_NO_MEMORY, __FILE__, __LINE__);
        result.failed_stage = stage;
        assert_ok(run_stage(&run, stage));
    }
    result.allocations = allocation_count() - before;
    allow_all_allocations();
    hw_world *made[] = {run.world, run.restored, run.universe};
    for (size_t at = 0; at < 3; at++) {
        result.digest += world_digest(made[at]) + index_digest(made[at]);
        hw_world_destroy(made[at]);
    }
    return result;
}

TEST(after_any_one_allocation_fails_the_call_can_be_made_again_with_the_same_result) {
    life run = {.field = busy_world((busy_recipe){32, 32, 1, 600, 12}, 2)};
    run.field.def.threads = 1;
    sample_scramble_ids(&run.field);
    hw_world *world = sample_world(&run.field);
    run.saved = save_world(world);
    hw_world_destroy(world);

    outcome untroubled = live(run);
    size_t changed = 0;
    for (size_t successes = 0; successes < untroubled.allocations; successes++) {
        fail_allocation_after(successes);
        outcome troubled = live(run);
        if (troubled.digest == untroubled.digest) continue;
        print_error("failing allocation %zu, in stage %d, changed the result\n", successes,
                    troubled.failed_stage);
        changed++;
    }
    assert_int_equal(changed, 0);
    free(run.saved.bytes);
    sample_free(&run.field);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_steady_frame_of_a_field_allocates_nothing),
        cmocka_unit_test(a_steady_frame_of_a_universe_allocates_nothing),
        cmocka_unit_test(a_steady_frame_of_play_allocates_nothing_even_with_ticks),
        cmocka_unit_test(a_steady_frame_under_the_exact_law_allocates_nothing),
        cmocka_unit_test(an_exact_step_that_lacks_memory_can_be_taken_again_with_the_same_result),
        cmocka_unit_test(a_search_for_subhalos_that_lacks_memory_can_be_made_again_with_the_same_result),
        cmocka_unit_test(a_life_and_its_scene_are_the_same_after_any_one_allocation_fails),
        cmocka_unit_test(a_universe_beyond_memory_is_refused),
        cmocka_unit_test(after_any_one_allocation_fails_the_call_can_be_made_again_with_the_same_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
