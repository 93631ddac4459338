/* The fast multipole method stays under the accuracy that is asked for on every shape, against direct sums.
 */
#include "core/exact_checks.h"
#include "core/isas.h"

enum { COUNT = 20000, SAMPLES = 400 };

static const double ORIGIN[3] = {0};

static sample open_volume(void) {
    return (sample){.def = hw_open_defaults(3)};
}

static void assert_every_accuracy(sample *set) {
    assert_meets_every_accuracy(set, true_forces_on(set, set, SAMPLES));
}

TEST(a_halo_with_the_default_softening_none_and_a_wide_one) {
    const double softenings[] = {HW_AUTO_SOFTENING, 0, 0.5};
    for (size_t at = 0; at < COUNT_OF(softenings); at++) {
        sample set = open_volume();
        add_hernquist_halo(&set, &(rng){1}, COUNT, ORIGIN, 1);
        for (size_t row = 0; row < set.count; row++) set.particles[row].softening = softenings[at];
        assert_every_accuracy(&set);
    }
}

TEST(a_thin_disc_and_a_flat_one) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        sample set = {.def = hw_open_defaults(dimensions)};
        rng random = {2};
        for (int i = 0; i < COUNT; i++) {
            double radius = -log(rng_uniform(&random, 1e-9, 1) * rng_uniform(&random, 1e-9, 1)),
                   angle = rng_uniform(&random, 0, 2 * PI);
            add_point(&set, radius * cos(angle), radius * sin(angle), 0.01 * rng_normal(&random), 1,
                      HW_AUTO_SOFTENING);
        }
        assert_every_accuracy(&set);
    }
}

/* One point gives all of the force, so no other source's error is smaller. */
TEST(a_star_with_a_swarm_of_test_particles) {
    sample set = open_volume();
    rng random = {7};
    add_point(&set, 0, 0, 0, 1, 0);
    for (int i = 0; i < COUNT; i++) {
        double x = rng_normal(&random), y = rng_normal(&random), z = rng_normal(&random);
        add_point(&set, x, y, z, 0, 0);
    }
    assert_every_accuracy(&set);
}

TEST(filaments_in_the_open_and_round_a_box) {
    for (int at = 0; at < 4; at++) {
        sample set = at < 3 ? open_volume() : sample_box(20, 20, 20);
        rng random = {3};
        double width = at == 1 ? 0.001 : 0.02, softening = at == 2 ? 0.05 : HW_AUTO_SOFTENING;
        for (int i = 0; i < COUNT / 2; i++)
            add_point(&set, rng_uniform(&random, 0, 20), 5 + width * rng_normal(&random),
                      7 + width * rng_normal(&random), 1, softening);
        assert_every_accuracy(&set);
    }
}

/* The forces within a shell almost cancel. */
TEST(a_shell_and_a_cube) {
    sample shell = open_volume(), cube = open_volume();
    rng random = {4};
    for (int i = 0; i < COUNT; i++) {
        double z = rng_uniform(&random, -1, 1), angle = rng_uniform(&random, 0, 2 * PI),
               radius = i % 10 ? 1 : rng_uniform(&random, 0, 1);
        add_point(&shell, radius * sqrt(1 - z * z) * cos(angle), radius * sqrt(1 - z * z) * sin(angle),
                  radius * z, i % 10 ? 1 : 0, HW_AUTO_SOFTENING);
    }
    add_random(&cube, &random, COUNT);
    assert_every_accuracy(&shell);
    assert_every_accuracy(&cube);
}

TEST(softenings_and_masses_that_all_differ) {
    sample set = open_volume();
    rng random = {5};
    add_hernquist_halo(&set, &random, COUNT, ORIGIN, 1);
    for (size_t row = 0; row < set.count; row++) {
        set.particles[row].softening = rng_log_uniform(&random, 0.01, 0.5);
        set.particles[row].mass = rng_log_uniform(&random, 0.1, 10);
    }
    assert_every_accuracy(&set);
}

TEST(a_small_halo_far_from_the_origin_with_a_few_strays) {
    sample set = open_volume();
    add_hernquist_halo(&set, &(rng){6}, COUNT, (double[]){1e6, -3e6, 5}, 1);
    add_point(&set, 1e12, 0, 0, 1, HW_AUTO_SOFTENING);
    add_point(&set, 0, -1e11, 1e9, 1, HW_AUTO_SOFTENING);
    assert_every_accuracy(&set);
}

TEST(points_near_and_far_on_every_isa) {
    sample set = open_volume(), points = open_volume();
    rng random = {7};
    add_hernquist_halo(&set, &random, 3001, ORIGIN, 1);
    for (int i = 0; i < SAMPLES; i++) {
        double scale = rng_log_uniform(&random, 0.1, 1000);
        add_point(&points, scale * rng_normal(&random), scale * rng_normal(&random),
                  scale * rng_normal(&random), 0, 0);
    }
    double positions[SAMPLES][3], found[SAMPLES][3];
    for (int i = 0; i < SAMPLES; i++) memcpy(positions[i], points.particles[i].position, sizeof positions[i]);
    true_forces at_points = true_forces_on(&points, &set, SAMPLES),
                within = true_forces_on(&set, &set, SAMPLES);
    for (int isa = 0; isa < ISA_COUNT; isa++) {
        hw_world *world = sample_world_on_isa(&set, isa);
        if (!world) continue;
        assert_accurate(world_errors(world, &within), HW_DEFAULT_ACCURACY);
        assert_ok(hw_world_acceleration_at(world, *positions, SAMPLES, *found, &last_error));
        assert_accurate(errors_of(*found, &at_points), HW_DEFAULT_ACCURACY);
        assert_accurate(world_errors(world, &within), HW_DEFAULT_ACCURACY);
        hw_world_destroy(world);
    }
    true_forces_free(&at_points);
    true_forces_free(&within);
    sample_free(&points);
    sample_free(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_halo_with_the_default_softening_none_and_a_wide_one),
        cmocka_unit_test(a_thin_disc_and_a_flat_one),
        cmocka_unit_test(a_star_with_a_swarm_of_test_particles),
        cmocka_unit_test(filaments_in_the_open_and_round_a_box),
        cmocka_unit_test(a_shell_and_a_cube),
        cmocka_unit_test(softenings_and_masses_that_all_differ),
        cmocka_unit_test(a_small_halo_far_from_the_origin_with_a_few_strays),
        cmocka_unit_test(points_near_and_far_on_every_isa),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
