/* Steps where wells and stars are piled up, and the direct pull is interpolated. */
#include "core/isas.h"

typedef struct pile {
    double side, block;
    size_t stars, wells;
    double star_spread, well_spread, softening;
} pile;

/* It lies across the field's corner. The stars are probes, so the direct pull is most of the force. The first
 * well, and every seventh after it, has no mass. */
static sample piled_world(pile recipe) {
    rng random = {7};
    sample field = sample_field(recipe.side, 0.75 * recipe.side, (int)recipe.block);
    const double centre[3] = {0.3, 0.1};
    for (size_t i = 0; i < recipe.wells; i++)
        sample_add_around(&field, &random, HW_WELL, (double)(i % 7), centre, recipe.well_spread)->softening =
            recipe.softening;
    for (size_t i = 0; i < recipe.stars; i++)
        sample_add_around(&field, &random, HW_STAR, 0, centre, recipe.star_spread);
    return field;
}

static vector direct_pull(const sample *field, size_t pulled, size_t wells) {
    vector pull = {0, 0};
    for (const hw_particle *well = field->particles; well < field->particles + wells; well++) {
        vector offset = offset_between(&field->particles[pulled], well, field->def.size);
        double distance = length_of(offset), near = 1 - distance / (2 * field->def.block);
        if (distance == 0 || near <= 0) continue;
        double scale =
            near * well->mass / (distance * distance + well->softening * well->softening) / distance;
        pull = (vector){pull.x + scale * offset.x, pull.y + scale * offset.y};
    }
    return pull;
}

/* What a site feels at each particle, which is the grid alone. */
static vector *grid_at_particles(const sample *field) {
    sample probed = sample_copy(field);
    for (size_t row = 0; row < field->count; row++)
        sample_add(&probed, HW_SITE, field->particles[row].position[0], field->particles[row].position[1], 0);
    vector *felt = sample_accelerations(&probed);
    memmove(felt, felt + field->count, field->count * sizeof *felt);
    sample_free(&probed);
    return felt;
}

/* The rms error against the rms direct pull, in a step too short to move anything and in a query. */
static void assert_errors(pile recipe, double least_in_step, double most_in_step) {
    const double dt = 1e-12;
    sample source = piled_world(recipe);
    hw_world *world = sample_world(&source);
    sample field = sample_from_world(world);
    vector *grid = grid_at_particles(&field), *asked = world_accelerations(world);
    assert_ok(hw_world_step(world, dt, &last_error));
    sample after = sample_from_world(world);
    double pulls = 0, step_errors = 0, query_errors = 0;
    for (size_t row = 0; row < field.count; row += 11) {
        vector pull = direct_pull(&field, row, recipe.wells),
               all = {grid[row].x + pull.x, grid[row].y + pull.y};
        const double *velocity = after.particles[row].velocity;
        pulls += pow(length_of(pull), 2);
        step_errors += pow(hypot(velocity[0] / dt - all.x, velocity[1] / dt - all.y), 2);
        query_errors += pow(hypot(asked[row].x - all.x, asked[row].y - all.y), 2);
    }
    assert_within(sqrt(query_errors / pulls), 0, 1e-5);
    assert_within(sqrt(step_errors / pulls), (least_in_step + most_in_step) / 2,
                  (most_in_step - least_in_step) / 2);
    free(grid);
    free(asked);
    hw_world_destroy(world);
    sample_free(&source);
    sample_free(&field);
    sample_free(&after);
}

/* An error above rounding shows that the pairs were not all summed. */
TEST(a_step_interpolates_a_crowds_pull_to_two_parts_in_a_thousand_and_a_query_sums_it) {
    assert_errors((pile){64, 2, 5000, 1500, 1, 1, 0.5}, 2e-5, 2e-3);
    assert_errors((pile){100, 3, 5000, 1500, 2, 1, 0.05}, 2e-5, 2e-3);
    assert_errors((pile){64, 1, 2000, 1500, 0.01, 0.01, 0.5}, 2e-5, 2e-3);
    assert_errors((pile){64, 2, 0, 3000, 1, 1, 0.5}, 2e-5, 2e-3);
    assert_errors((pile){64, 2, 3000, 1000, 1, 0, 0.5}, 2e-5, 2e-3);
    assert_errors((pile){64, 2, 1000, 1000, 0, 1, 0.5}, 2e-5, 2e-3);
}

TEST(a_step_sums_the_pairs_where_they_are_few_or_the_fade_reaches_round_the_field) {
    assert_errors((pile){64, 2, 3000, 300, 6, 6, 0.5}, 0, 1e-5);
    assert_errors((pile){8, 2, 2000, 500, 1, 1, 0.5}, 0, 1e-5);
}

static const pile SUB_STEPPED = {64, 2, 1500, 300, 0.4, 0.4, 0.5};

TEST(sub_steps_in_a_crowd_follow_the_orbits_that_summed_pairs_give) {
    enum { WATCHED = 20, SHORT_STEPS = 64 };
    sample crowd = piled_world(SUB_STEPPED), few = sample_copy(&crowd);
    few.count = SUB_STEPPED.wells + WATCHED;
    few.def.max_substeps = 1;
    hw_world *world = sample_world(&crowd), *reference = sample_world(&few);
    step_frames(world, 1);
    for (int step = 0; step < SHORT_STEPS; step++)
        assert_ok(hw_world_step(reference, FRAME_SECONDS / SHORT_STEPS, &last_error));
    double errors = 0, speeds = 0;
    for (uint64_t id = 0; id < few.count; id++) {
        hw_particle got = particle_of(world, id), expected = particle_of(reference, id);
        errors +=
            pow(hypot(got.velocity[0] - expected.velocity[0], got.velocity[1] - expected.velocity[1]), 2);
        speeds += pow(hypot(expected.velocity[0], expected.velocity[1]), 2);
    }
    assert_within(sqrt(errors / speeds), 0, 0.01);
    hw_world_destroy(world);
    hw_world_destroy(reference);
    sample_free(&crowd);
    sample_free(&few);
}

static void assert_same_motion(hw_world *world, const sample *expected) {
    for (size_t row = 0; row < expected->count; row++) {
        hw_particle got = particle_of(world, expected->particles[row].id);
        assert_memory_equal(got.position, expected->particles[row].position, sizeof got.position);
        assert_memory_equal(got.velocity, expected->particles[row].velocity, sizeof got.velocity);
    }
    hw_world_destroy(world);
}

TEST(a_crowd_steps_to_the_same_bits_whatever_the_threads_the_order_the_instructions_or_a_query) {
    sample crowd = piled_world(SUB_STEPPED);
    assert_fresh_worlds_keep_up(&crowd, 2);
    hw_world *world = world_on_threads(crowd, 1);
    step_frames(world, 1);
    sample expected = sample_from_world(world);
    hw_world_destroy(world);

    rng random = {1};
    sample_shuffle(&crowd, &random);
    crowd.def.threads = 5;
    for (int isa = 0; isa < ISA_COUNT; isa++) {
        world = sample_world_on_isa(&crowd, isa);
        if (!world) continue;
        free(world_accelerations(world));
        step_frames(world, 1);
        assert_same_motion(world, &expected);
    }
    sample_free(&expected);
    sample_free(&crowd);
}

/* Pinning wells one by one gives each its own flag, where a fresh world has one flag for them all. */
TEST(a_crowd_steps_to_the_same_bits_however_its_wells_came_to_be_pinned) {
    const pile recipe = {64, 2, 40, 1000, 0.4, 0.4, 0.5};
    sample crowd = piled_world(recipe);
    hw_world *edited = sample_world(&crowd);
    for (size_t row = 0; row < recipe.wells; row++) crowd.particles[row].pinned = true;
    assert_ok(hw_world_set(edited, crowd.particles, recipe.wells, &last_error));
    hw_world *fresh = sample_world(&crowd), *restored = restored_copy(edited, 1);
    step_frames(fresh, 1);
    step_frames(edited, 1);
    step_frames(restored, 1);
    sample expected = sample_from_world(fresh);
    assert_same_motion(edited, &expected);
    assert_same_motion(restored, &expected);
    hw_world_destroy(fresh);
    sample_free(&expected);
    sample_free(&crowd);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_interpolates_a_crowds_pull_to_two_parts_in_a_thousand_and_a_query_sums_it),
        cmocka_unit_test(a_step_sums_the_pairs_where_they_are_few_or_the_fade_reaches_round_the_field),
        cmocka_unit_test(sub_steps_in_a_crowd_follow_the_orbits_that_summed_pairs_give),
        cmocka_unit_test(
            a_crowd_steps_to_the_same_bits_whatever_the_threads_the_order_the_instructions_or_a_query),
        cmocka_unit_test(a_crowd_steps_to_the_same_bits_however_its_wells_came_to_be_pinned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
