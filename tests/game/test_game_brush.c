/* Painting particles, and moving them without a step. */
#include "game/play.h"

enum { SIDE = 64, COUNT = 4000 };

static hw_world *empty_field(void) {
    sample field = sample_field(SIDE, SIDE, 1);
    return world_from(&field);
}

static uint64_t paint(hw_world *world, hw_brush brush) {
    uint64_t first;
    assert_ok(hw_world_paint(world, &brush, &first, &last_error));
    return first;
}

static hw_brush dab_at(vector point, double radius, size_t count) {
    return (hw_brush){{point.x, point.y}, {point.x, point.y}, radius, count, .kind = HW_STAR};
}

static double distance_between(vector first, vector second) {
    return hypot(nearest_offset(first.x, second.x, SIDE), nearest_offset(first.y, second.y, SIDE));
}

/* Under a density of 1 - r^2 / R^2, the share within R / 2 is 1 - (3/4)^2. */
TEST(a_dab_thins_toward_its_edge_and_wraps) {
    hw_world *world = empty_field();
    const vector centre = {1, 63};
    uint64_t first = paint(world, dab_at(centre, 4, COUNT));
    double inner = 0;
    for (uint64_t id = first; id < first + COUNT; id++) {
        assert_within(distance_between(position_of(world, id), centre), 0, 4);
        inner += distance_between(position_of(world, id), centre) < 2;
    }
    assert_within(inner / COUNT, 7.0 / 16 - 0.03, 7.0 / 16 + 0.03);
    uint64_t second = paint(world, dab_at(centre, 4, 1));
    assert_int_equal(second, first + COUNT);
    assert_true(distance_between(position_of(world, first), position_of(world, second)) > 0);
    hw_world_destroy(world);
}

TEST(a_stroke_is_even_along_its_length) {
    hw_world *world = empty_field();
    uint64_t first = paint(world, (hw_brush){{10, 20}, {50, 20}, 0, COUNT, HW_GAS, .mass = 0.25});
    int quarters[4] = {0};
    for (uint64_t id = first; id < first + COUNT; id++) {
        hw_particle particle = particle_of(world, id);
        assert_true(particle.kind == HW_GAS && particle.mass == 0.25 && particle.position[1] == 20);
        assert_within(particle.position[0], 10, 50);
        quarters[(int)(particle.position[0] - 10) / 10]++;
    }
    for (int i = 0; i < 4; i++) assert_within(quarters[i], 0.9 * COUNT / 4, 1.1 * COUNT / 4);
    hw_world_destroy(world);
}

/* The heavy well is further from the dab than the light one, and moves, across the edge. */
TEST(painted_stars_circle_the_well_that_pulls_hardest) {
    hw_world *world = empty_field();
    add_particle(world, particle_at(0, HW_WELL, (vector){62, 30}, 1000));
    add_particle(world, particle_at(1, HW_SITE, (vector){4, 32}, 1e-3));
    throw_at(world, 0, (vector){3, 1});
    hw_brush brush = dab_at((vector){4, 30}, 1, 20);
    brush.orbit_within = 10;
    uint64_t first = paint(world, brush);
    double radii[20];
    for (size_t i = 0; i < COUNT_OF(radii); i++)
        radii[i] = distance_between(position_of(world, first + i), position_of(world, 0));
    brush.from[0] = brush.to[0] = 30;
    vector beyond = velocity_of(world, paint(world, brush));
    assert_true(beyond.x == 0 && beyond.y == 0);
    /* About one orbit. From rest they would reach the well in a fifth of that. */
    for (int step = 0; step < 180; step++) {
        assert_ok(hw_world_step(world, 1.0 / 60, &last_error));
        for (size_t i = 0; i < COUNT_OF(radii); i++)
            assert_within(distance_between(position_of(world, first + i), position_of(world, 0)) / radii[i],
                          0.85, 1.15);
    }
    hw_world_destroy(world);
}

/* A circle needs v^2 = G M / r in proper lengths, which are a times the comoving ones. */
TEST(in_a_universe_the_orbit_is_for_proper_lengths) {
    const double a = 0.25, mass = 1e7, radius = 5;
    hw_world *world = small_universe_at(a);
    add_particle(world, particle_at(PLAYER, HW_WELL, (vector){30, 30}, mass));
    hw_particle well = particle_of(world, PLAYER);
    hw_brush brush = dab_at((vector){30 + radius, 30}, 0, 1);
    brush.orbit_within = 10;
    hw_particle star = particle_of(world, paint(world, brush));
    assert_within((star.velocity[1] - well.velocity[1]) / sqrt(mass / (a * radius)), 0.9, 1.1);
    hw_world_destroy(world);
}

TEST(displaced_particles_keep_their_velocities_and_wrap) {
    hw_world *world = small_universe_at(0.1);
    const uint64_t ids[] = {0, 1000};
    hw_particle before[2] = {particle_of(world, ids[0]), particle_of(world, ids[1])};
    assert_ok(hw_world_displace(world, ids, 2, (double[]){SIDE + 3, -0.5}, &last_error));
    for (int i = 0; i < 2; i++) {
        hw_particle after = particle_of(world, ids[i]);
        vector expected = {before[i].position[0] + 3, before[i].position[1] - 0.5};
        assert_within(distance_between(position_of(world, ids[i]), expected), 0, 1e-7);
        assert_memory_equal(after.velocity, before[i].velocity, sizeof after.velocity);
    }
    hw_world_destroy(world);
}

TEST(a_bad_stroke_or_displacement_changes_nothing) {
    hw_world *world = empty_field();
    uint64_t first = paint(world, hw_brush_defaults()), digest = saved_digest(world);
    const hw_brush bad[] = {{.from = {NAN}, .count = 1},
                            {.radius = -1, .count = 1},
                            {.count = 1, .mass = -1},
                            {.count = 1, .kind = (hw_kind)99},
                            {.count = 1, .orbit_within = NAN}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_refused(hw_world_paint(world, &bad[i], &(uint64_t){0}, &last_error));
    assert_refused(hw_world_displace(world, (uint64_t[]){first, PLAYER}, 2, (double[]){1, 1}, &last_error));
    assert_refused(hw_world_displace(world, &first, 1, (double[]){INFINITY, 1}, &last_error));
    assert_int_equal(saved_digest(world), digest);
    hw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dab_thins_toward_its_edge_and_wraps),
        cmocka_unit_test(a_stroke_is_even_along_its_length),
        cmocka_unit_test(painted_stars_circle_the_well_that_pulls_hardest),
        cmocka_unit_test(in_a_universe_the_orbit_is_for_proper_lengths),
        cmocka_unit_test(displaced_particles_keep_their_velocities_and_wrap),
        cmocka_unit_test(a_bad_stroke_or_displacement_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
