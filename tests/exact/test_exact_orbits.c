/* Under the exact law a binary keeps its orbit and a Plummer sphere its shape. */
#include "core/exact_checks.h"

enum { ORBITS = 10, STEPS_PER_ORBIT = 100 };

/* In kpc (km/s)^2 / Msun. */
static const double real_gravity = 4.30091727e-6;

/* It starts furthest apart, and must be there again after whole periods. */
static void assert_keeps_its_orbit(sample box, binary pair, double energy_margin) {
    const double *size = box.def.size;
    add_binary(&box, pair, (double[]){0, 0.37 * size[1], 0.81 * size[2]});
    hw_world *world = sample_world(&box);
    hw_particle first = particle_of(world, 0);
    hw_energy before = energy_of(world);
    double worst = 0;
    for (int step = 0; step < ORBITS * STEPS_PER_ORBIT; step++) {
        assert_ok(hw_world_step(world, period_of(pair) / STEPS_PER_ORBIT, &last_error));
        worst = fmax(worst, fabs(orbit_now(world, pair).energy_error));
    }
    orbit end = orbit_now(world, pair);
    print_message("after %d orbits: energy error %.2g (at worst %.2g), eccentricity %.4f, angle %.3f\n",
                  ORBITS, end.energy_error, worst, end.eccentricity, end.angle);
    assert_within(end.energy_error, 0, energy_margin);
    /* A leapfrog's energy swings within each orbit, most at pericentre, and comes back. */
    assert_within(worst, 0, 2 * energy_margin);
    assert_within(end.eccentricity, pair.eccentricity, 0.005);
    /* A plain leapfrog on a circle lags by a third of the square of a step's angle: 0.083 in all. */
    assert_within(end.angle, 0, 0.15);
    hw_energy after = energy_of(world);
    assert_relative(after.kinetic + after.potential, before.kinetic + before.potential, 2 * energy_margin);
    if (pair.pinned) assert_exactly(distance_3(particle_of(world, 0).position, first.position), 0);
    hw_world_destroy(world);
    sample_free(&box);
}

TEST(a_circular_binary) {
    binary pair = {.masses = {1, 1}, .axis = 0.002, .gravity = 1};
    assert_keeps_its_orbit(sample_box(1, 1, 1), pair, 1e-3);
    assert_keeps_its_orbit(sample_box(1, 1, 0), pair, 1e-3);
}

TEST(an_eccentric_binary) {
    binary pair = {.masses = {2, 1}, .axis = 0.002, .eccentricity = 0.5, .gravity = 1};
    assert_keeps_its_orbit(sample_box(1, 1, 1), pair, 1e-3);
}

TEST(a_very_eccentric_binary) {
    binary pair = {.masses = {2, 1}, .axis = 0.002, .eccentricity = 0.9, .gravity = 1};
    assert_keeps_its_orbit(sample_box(1, 1, 1), pair, 1e-2);
}

TEST(a_very_unequal_binary) {
    binary pair = {.masses = {1, 1e-6}, .axis = 0.002, .eccentricity = 0.3, .gravity = 1};
    assert_keeps_its_orbit(sample_box(1, 1, 1), pair, 1e-3);
}

TEST(a_binary_with_one_pinned) {
    binary pair = {.masses = {1, 3}, .axis = 0.5, .eccentricity = 0.3, .gravity = 1, .pinned = true};
    assert_keeps_its_orbit(sample_box(256, 256, 256), pair, 1e-3);
    assert_keeps_its_orbit(sample_exact_field(256, 256), pair, 1e-3);
}

TEST(a_binary_in_kiloparsecs_suns_and_kilometres_a_second) {
    sample box = sample_box(1000, 1000, 1000);
    box.def.units = (hw_units){.length_cm = MEGAPARSEC_CM / 1000, .mass_g = 1.98841e33, .velocity_cm_s = 1e5};
    binary pair = {.masses = {1e10, 4e9}, .axis = 2, .eccentricity = 0.3, .gravity = real_gravity};
    sample still = {.def = box.def};
    add_binary(&still, pair, (double[]){0, 0, 0});
    double images = 2.837297479 * pow(1.4e10, 2) / (2 * 1000);
    assert_relative(sample_energy(&still).potential, real_gravity * (images - 4e19 / 2.6),
                    HW_DEFAULT_ACCURACY);
    sample_free(&still);
    assert_keeps_its_orbit(box, pair, 1e-3);
}

/* Here the mesh and the images carry much of the force, so only the whole energy is kept. */
TEST(a_binary_a_fifth_as_wide_as_the_box_keeps_its_energy) {
    sample box = sample_box(1, 1, 1);
    binary pair = {.masses = {2, 1}, .axis = 0.2, .gravity = 1};
    add_binary(&box, pair, (double[]){0.1, 0.37, 0.81});
    hw_world *world = sample_world(&box);
    hw_energy before = energy_of(world);
    for (int step = 0; step < 5 * STEPS_PER_ORBIT; step++)
        assert_ok(hw_world_step(world, period_of(pair) / STEPS_PER_ORBIT, &last_error));
    hw_energy after = energy_of(world);
    double error = (after.kinetic + after.potential - before.kinetic - before.potential) / before.kinetic;
    print_message("after 5 orbits: energy error %.2g\n", error);
    assert_within(error, 0, HW_DEFAULT_ACCURACY);
    hw_world_destroy(world);
    sample_free(&box);
}

static const double mass_shares[] = {0.1, 0.25, 0.5, 0.75, 0.9};

static void add_lagrangian_radii(hw_world *world, const double centre[3], double weight, double *sums) {
    sample now = sample_from_world(world);
    double *squares = zeroed_array(now.count, sizeof *squares);
    for (size_t row = 0; row < now.count; row++)
        squares[row] = distance_squared(centre, now.particles[row].position, now.def.size);
    qsort(squares, now.count, sizeof *squares, compare_doubles);
    for (size_t at = 0; at < COUNT_OF(mass_shares); at++)
        sums[at] += weight * sqrt(squares[(size_t)(mass_shares[at] * (double)now.count)]);
    free(squares);
    sample_free(&now);
}

/* A free fall from the half-mass radius takes 2.3, and relaxation over 100. The margins on the radii and the
 * virial ratio are three or four times the noise of this many particles. */
TEST(a_plummer_sphere_stays_in_equilibrium) {
    enum { COUNT = 3000, SIDE = 200, LOOKS = 15, STEPS_PER_LOOK = 16, LAST_LOOKS = 5 };
    const double centre[3] = {1, 77, 199}, images = 2.837297479 / (2 * SIDE);
    sample box = sample_box(SIDE, SIDE, SIDE);
    add_plummer_sphere(&box, &(rng){1}, COUNT, centre, 0.04);
    hw_world *world = sample_world(&box);
    hw_energy start = energy_of(world);
    assert_relative(start.potential - images, -3 * PI / 32, 0.02);
    double radii[COUNT_OF(mass_shares)] = {0}, worst = 0, total = start.kinetic + start.potential;
    for (int look = 0; look < LOOKS; look++) {
        for (int step = 0; step < STEPS_PER_LOOK; step++)
            assert_ok(hw_world_step(world, 1.0 / STEPS_PER_LOOK, &last_error));
        hw_energy now = energy_of(world);
        assert_within(2 * now.kinetic / (images - now.potential), 1, 0.06);
        worst = fmax(worst, fabs((now.kinetic + now.potential) / total - 1));
        if (look >= LOOKS - LAST_LOOKS) add_lagrangian_radii(world, centre, 1.0 / LAST_LOOKS, radii);
    }
    print_message("to time %d: energy error at worst %.2g\n", LOOKS, worst);
    for (size_t at = 0; at < COUNT_OF(mass_shares); at++)
        assert_relative(radii[at], 1 / sqrt(pow(mass_shares[at], -2.0 / 3) - 1), 0.08);
    assert_within(worst, 0, HW_DEFAULT_ACCURACY);
    hw_world_destroy(world);
    sample_free(&box);
}

/* Steps that followed each passing neighbour would lose over a thousandth of the energy in this time. */
TEST(a_cluster_keeps_its_energy_with_default_steps_and_softening) {
    const hw_world_def defs[] = {hw_open_defaults(3), hw_box_defaults(2000, 2000, 2000)};
    for (size_t at = 0; at < COUNT_OF(defs); at++) {
        sample set = {.def = defs[at]};
        add_plummer_sphere(&set, &(rng){2}, 600, (double[]){0, 0, 0}, HW_AUTO_SOFTENING);
        hw_world *world = sample_world(&set);
        hw_energy start = energy_of(world);
        assert_ok(hw_world_run(world, 40, &last_error));
        hw_energy end = energy_of(world);
        double error = (end.kinetic + end.potential) / (start.kinetic + start.potential) - 1;
        print_message("energy error %.2g\n", error);
        assert_within(error, 0, 0.001);
        hw_world_destroy(world);
        sample_free(&set);
    }
}

TEST(stars_round_a_heavy_black_hole_keep_their_energy) {
    sample set = {.def = hw_open_defaults(3)};
    rng random = {3};
    add_point(&set, 0, 0, 0, 10, HW_AUTO_SOFTENING);
    for (int i = 0; i < 500; i++) {
        double radius = rng_log_uniform(&random, 0.2, 5), angle = rng_uniform(&random, 0, 2 * PI),
               tilt = rng_uniform(&random, 0, PI);
        double speed = sqrt(10 / radius), along = radius * sin(angle);
        hw_particle *star = add_point(&set, radius * cos(angle), along * cos(tilt), along * sin(tilt), 0.002,
                                      HW_AUTO_SOFTENING);
        memcpy(
            star->velocity,
            (double[]){-speed * sin(angle), speed * cos(angle) * cos(tilt), speed * cos(angle) * sin(tilt)},
            sizeof star->velocity);
    }
    hw_world *world = sample_world(&set);
    hw_energy start = energy_of(world);
    assert_ok(hw_world_run(world, 2, &last_error));
    hw_energy end = energy_of(world);
    assert_true(hw_world_describe(world).softening > 0);
    assert_relative(end.kinetic + end.potential, start.kinetic + start.potential, 0.002);
    hw_world_destroy(world);
    sample_free(&set);
}

TEST(a_planet_keeps_its_orbit_for_300_years) {
    const binary pair = {.masses = {1, 3e-6}, .axis = 1, .eccentricity = 0.0167, .gravity = 1};
    sample set = {.def = hw_open_defaults(3)};
    add_binary(&set, pair, (double[]){0, 0, 0});
    hw_world *world = sample_world(&set);
    hw_energy start = energy_of(world);
    assert_ok(hw_world_run(world, 300 * period_of(pair), &last_error));
    hw_energy end = energy_of(world);
    assert_relative(end.kinetic + end.potential, start.kinetic + start.potential, 0.001);
    hw_world_destroy(world);
    sample_free(&set);
}

/* Each of its kicks is a small part of its velocity's last bit. */
TEST(a_distant_companion_feels_the_sun) {
    const binary pair = {.masses = {1, 3e-6}, .axis = 1, .gravity = 1};
    const double distance = 5e4, time = 1000 * period_of(pair);
    const float speed = 0.003F;
    sample set = {.def = hw_open_defaults(3)};
    add_binary(&set, pair, (double[]){0, 0, 0});
    add_point(&set, distance, 0, 0, 1e-3, 0)->velocity[0] = speed;
    hw_world *world = sample_world(&set);
    assert_ok(hw_world_run(world, time, &last_error));
    sample end = sample_from_world(world);
    assert_relative(speed - end.particles[2].velocity[0], time / (distance * distance), 0.03);
    hw_world_destroy(world);
    sample_free(&end);
    sample_free(&set);
}

TEST(a_lone_particle_coasts_in_a_few_steps) {
    sample set = {.def = hw_open_defaults(3)};
    add_point(&set, 1, 2, 3, 1, HW_AUTO_SOFTENING)->velocity[0] = 0.5;
    hw_world *world = sample_world(&set);
    for (int step = 0; step < 3; step++) assert_ok(hw_world_advance(world, 10, &last_error));
    assert_relative(hw_world_describe(world).time, 10, 1e-12);
    hw_world_destroy(world);
    sample_free(&set);
}

/* A ring of test particles circles a sun in the y-z plane, a little ahead of it as all fly along x. In a
 * quarter of an orbit it falls back to the sun's plane, by sub-steps' kicks that are each far below a
 * velocity's last bit. */
TEST(tiny_kicks_add_up_in_substeps_too) {
    enum { RING = 200 };
    const double speed = 1024, ahead = 4e-4;
    sample set = {.def = hw_open_defaults(3)};
    set.def.max_substeps = 256;
    add_point(&set, 0, 0, 0, 1, 0)->velocity[0] = speed;
    for (int at = 0; at < RING; at++) {
        double y = cos(2 * PI * at / RING), z = sin(2 * PI * at / RING);
        memcpy(add_point(&set, ahead, y, z, 0, 0)->velocity, (double[]){speed, -z, y}, sizeof(double[3]));
    }
    hw_world *world = sample_world(&set);
    assert_ok(hw_world_step(world, PI / 2, &last_error));
    double mean_fall = 0;
    for (int at = 1; at <= RING; at++) mean_fall += (speed - particle_of(world, at).velocity[0]) / RING;
    assert_relative(mean_fall, ahead, 0.15);
    hw_world_destroy(world);
    sample_free(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cluster_keeps_its_energy_with_default_steps_and_softening),
        cmocka_unit_test(stars_round_a_heavy_black_hole_keep_their_energy),
        cmocka_unit_test(a_planet_keeps_its_orbit_for_300_years),
        cmocka_unit_test(a_lone_particle_coasts_in_a_few_steps),
        cmocka_unit_test(a_distant_companion_feels_the_sun),
        cmocka_unit_test(tiny_kicks_add_up_in_substeps_too),
        cmocka_unit_test(a_circular_binary),
        cmocka_unit_test(an_eccentric_binary),
        cmocka_unit_test(a_very_eccentric_binary),
        cmocka_unit_test(a_very_unequal_binary),
        cmocka_unit_test(a_binary_with_one_pinned),
        cmocka_unit_test(a_binary_in_kiloparsecs_suns_and_kilometres_a_second),
        cmocka_unit_test(a_binary_a_fifth_as_wide_as_the_box_keeps_its_energy),
        cmocka_unit_test(a_plummer_sphere_stays_in_equilibrium),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
