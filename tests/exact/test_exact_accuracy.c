/* The exact law stays under the accuracy that is asked for, and knows its own error. */
#include "core/exact_checks.h"
#include "core/isas.h"

enum { SAMPLES = 1000 };

static void assert_every_accuracy(sample *set) {
    assert_meets_every_accuracy(set, true_forces_within(set, SAMPLES));
}

static void assert_random(sample set, size_t count, uint64_t seed) {
    add_random(&set, &(rng){seed}, count);
    assert_every_accuracy(&set);
}

static void assert_clustered(sample set, size_t count, uint64_t seed) {
    add_clustered(&set, &(rng){seed}, count);
    assert_every_accuracy(&set);
}

TEST(a_dense_halo_in_a_background) {
    for (int depth = 100; depth >= 0; depth -= 100) {
        sample set = sample_box(100, 100, depth);
        rng random = {1};
        add_hernquist_halo(&set, &random, 24000, (double[]){41, 57, 33}, 0.5);
        add_random(&set, &random, 8000);
        assert_every_accuracy(&set);
    }
}

TEST(a_random_set) {
    assert_random(sample_box(1, 1, 1), 16000, 2);
}

TEST(a_physical_sheet) {
    assert_random(sample_box(50, 50, 0), 10000, 3);
    assert_clustered(sample_box(70, 30, 0), 10000, 4);
}

TEST(a_field_under_the_exact_law) {
    assert_clustered(sample_exact_field(256, 128), 10000, 5);
}

TEST(a_field_with_several_stars_to_a_softening_length) {
    assert_random(sample_exact_field(64, 64), 16384, 6);
}

TEST(a_box_of_4_to_1_to_1) {
    assert_clustered(sample_box(4, 1, 1), 6000, 7);
    assert_random(sample_box(1, 1, 4), 3000, 8);
}

TEST(sides_that_are_not_in_powers_of_two) {
    assert_clustered(sample_box(37.3, 91.7, 53.1), 6000, 9);
}

TEST(a_set_of_40) {
    for (uint64_t seed = 10; seed < 13; seed++) assert_random(sample_box(1, 1, 1), 40, seed);
    assert_random(sample_box(1, 1, 0), 40, 13);
}

TEST(unequal_masses_and_softenings_with_some_of_zero_and_some_on_one_point) {
    for (int depth = 10; depth >= 0; depth -= 10) {
        sample set = sample_box(10, 10, depth);
        rng random = {14};
        add_clustered(&set, &random, 6000);
        for (size_t row = 0; row < set.count; row++) {
            hw_particle *particle = &set.particles[row];
            particle->mass = row % 19 ? rng_log_uniform(&random, 0.01, 100) : 0;
            particle->softening = row % 5 ? rng_log_uniform(&random, 0.001, 0.1) : 0;
            if (row % 11 == 10) memcpy(particle->position, particle[-5].position, sizeof particle->position);
        }
        assert_every_accuracy(&set);
    }
}

TEST(a_few_softenings_far_wider_than_the_spacing) {
    sample set = sample_box(10, 10, 10);
    add_clustered(&set, &(rng){15}, 6000);
    for (size_t row = 0; row < set.count; row += 40) set.particles[row].softening = 1.2;
    assert_every_accuracy(&set);
}

TEST(a_halo_with_no_softening) {
    sample set = sample_box(1, 1, 1);
    add_hernquist_halo(&set, &(rng){16}, 8000, (double[]){0.7, 0.2, 0.9}, 0.0003);
    for (size_t row = 0; row < set.count; row++) set.particles[row].softening = 0;
    assert_every_accuracy(&set);
}

TEST(a_heavy_particle_among_light_ones) {
    for (int depth = 1; depth >= 0; depth--) {
        sample set = sample_box(1, 1, depth);
        add_clustered(&set, &(rng){17}, 4000);
        set.particles[100].mass = 1e6;
        assert_every_accuracy(&set);
    }
}

/* Few enough that the heavy one is in the sample: it must not feel itself through the mesh. */
TEST(a_heavy_particle_feels_the_light_ones) {
    sample set = sample_box(1, 1, 1);
    add_random(&set, &(rng){18}, SAMPLES);
    set.particles[100].mass = 1e4;
    assert_every_accuracy(&set);
}

TEST(clumps_across_a_corner) {
    for (int depth = 8; depth >= 0; depth -= 8) {
        sample set = sample_box(8, 8, depth);
        rng random = {19};
        add_hernquist_halo(&set, &random, 4000, (double[]){0, 0, 0}, 0.05);
        add_hernquist_halo(&set, &random, 2000, (double[]){7.9, 0.1, 7.8}, 0.02);
        assert_every_accuracy(&set);
    }
}

TEST(a_well_perturbed_lattice) {
    sample set = sample_box(1, 1, 1);
    add_lattice(&set, &(rng){20}, 20, 0.2);
    assert_every_accuracy(&set);
}

/* As at the start of a simulation. The forces almost cancel, and the lattice's own modes alias. */
TEST(a_barely_perturbed_lattice) {
    for (int across = 16; across <= 24; across += 4) {
        sample set = sample_box(1, 1, 1);
        add_lattice(&set, &(rng){21}, across, 0.05);
        assert_every_accuracy(&set);
    }
}

/* The shortest side limits the cut-off. */
TEST(a_barely_perturbed_lattice_in_a_thin_box) {
    enum { ACROSS = 20, LAYERS = 4 };
    sample set = sample_box(ACROSS, ACROSS, LAYERS);
    for (int i = 0; i < ACROSS * ACROSS * LAYERS; i++) {
        int x = i % ACROSS, y = i / ACROSS % ACROSS, z = i / ACROSS / ACROSS;
        add_point(&set, x + 0.5 + 0.02 * sin(2 * PI * y / ACROSS + 2 * PI * x / ACROSS),
                  y + 0.5 + 0.02 * cos(2 * PI * y / ACROSS), z + 0.5, 1, 0);
    }
    assert_every_accuracy(&set);
}

/* Forces cancel along a wall, and softening weakens what is left. */
TEST(a_wall_as_thick_as_the_meshs_spacing_and_a_softened_flat_one) {
    const struct { double width, softening; } walls[] = {{0.012, 0.001}, {0, 0.018}};
    for (size_t at = 0; at < COUNT_OF(walls); at++) {
        sample set = sample_box(1, 1, 1);
        rng random = {27};
        for (int i = 0; i < 16000; i++) {
            double x = rng_uniform(&random, 0, 1), y = rng_uniform(&random, 0, 1);
            add_point(&set, x, y, 0.313 + walls[at].width * rng_normal(&random), 1, walls[at].softening);
        }
        assert_every_accuracy(&set);
    }
}

/* Each nucleus is far smaller than the mesh's spacing, and the rest lie where the mesh errs most on its
 * force. */
TEST(nuclei_in_envelopes_as_wide_as_the_cutoff) {
    sample set = sample_box(25, 25, 25);
    rng random = {24};
    for (int clump = 0; clump < 8; clump++) {
        double centre[3];
        for (int axis = 0; axis < 3; axis++) centre[axis] = rng_log_uniform(&random, 2, 25);
        for (int row = 0; row < 500; row++)
            sample_add_around(&set, &random, HW_DARK, 1, centre, row < 150 ? 0.05 : 4)->softening = 0;
    }
    assert_every_accuracy(&set);
}

static double cutoff_of(hw_world *world) {
    free(all_accelerations(world));
    return hw_world_describe(world).cutoff;
}

/* Pairs cost the cube of the cut-off, so accuracy that was not asked for is dear. */
TEST(clustered_particles_get_a_shorter_cutoff_than_a_lattice_on_the_same_mesh) {
    sample sets[2] = {sample_box(1, 1, 1), sample_box(1, 1, 1)};
    add_lattice(&sets[0], &(rng){25}, 20, 0.05);
    add_clustered(&sets[1], &(rng){26}, sets[0].count);
    hw_world *lattice = sample_world(&sets[0]), *clustered = sample_world(&sets[1]);
    assert_true(cutoff_of(clustered) < 0.8 * cutoff_of(lattice));
    assert_int_equal(hw_world_describe(clustered).mesh[0], hw_world_describe(lattice).mesh[0]);
    hw_world_destroy(lattice);
    hw_world_destroy(clustered);
    for (int i = 0; i < 2; i++) sample_free(&sets[i]);
}

TEST(every_isa) {
    for (int depth = 5; depth >= 0; depth -= 5) {
        sample set = sample_box(7, 6, depth);
        rng random = {22};
        add_busy_mixture(&set, &random, 1501);
        add_hernquist_halo(&set, &random, 2000, (double[]){0, 3, 1}, 0.02);
        for (size_t row = 1501; row < set.count; row++) set.particles[row].mass = 0.002;
        true_forces truth = true_forces_within(&set, SAMPLES);
        for (int at = 0; at < ISA_COUNT * ACCURACY_COUNT; at++) {
            set.def.accuracy = accuracies[at % ACCURACY_COUNT];
            hw_world *world = sample_world_on_isa(&set, at / ACCURACY_COUNT);
            if (!world) continue;
            hw_force_error found = world_errors(world, &truth);
            if (!meets_accuracy(found, set.def.accuracy))
                print_error("on %s:\n", isa_names[at / ACCURACY_COUNT]);
            assert_accurate(found, set.def.accuracy);
            hw_world_destroy(world);
        }
        true_forces_free(&truth);
        sample_free(&set);
    }
}

/* With every particle in both samples, the two may differ only by how they pick a median and a percentile,
 * and by the sums' own errors. */
TEST(the_worlds_own_check_finds_the_same_error) {
    for (int depth = 2; depth >= 0; depth -= 2) {
        sample set = sample_box(3, 2, depth);
        add_busy_mixture(&set, &(rng){23}, 600);
        true_forces truth = true_forces_within(&set, set.count);
        for (int at = 0; at < ACCURACY_COUNT; at += ACCURACY_COUNT - 1) {
            set.def.accuracy = accuracies[at];
            hw_world *world = sample_world(&set);
            hw_force_error own, expected = world_errors(world, &truth);
            assert_ok(hw_world_check_forces(world, 2 * set.count, &own, &last_error));
            assert_int_equal(own.samples, set.count);
            assert_within(own.rms, expected.rms, 0.02 * expected.rms + 1e-6);
            assert_within(own.worst, expected.worst, 0.02 * expected.worst + 1e-6);
            assert_relative(own.percentile_99, expected.percentile_99, 0.25);
            assert_ok(hw_world_check_forces(world, 300, &own, &last_error));
            assert_int_equal(own.samples, 300);
            assert_within(log2(own.rms / expected.rms), 0, 1);
            hw_world_destroy(world);
        }
        true_forces_free(&truth);
        sample_free(&set);
    }
}

TEST(an_isolated_clump_within_one_or_two_softenings) {
    for (int softenings = 1; softenings <= 2; softenings++) {
        sample set = sample_box(1000, 1000, 1000);
        rng random = {22};
        for (int row = 0; row < 8000; row++)
            sample_add_around(&set, &random, HW_DARK, 1, (double[]){500, 2, 300}, 1)->softening =
                row % softenings ? 0.05 : 0.8;
        assert_every_accuracy(&set);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_isolated_clump_within_one_or_two_softenings),
        cmocka_unit_test(a_dense_halo_in_a_background),
        cmocka_unit_test(a_random_set),
        cmocka_unit_test(a_physical_sheet),
        cmocka_unit_test(a_field_under_the_exact_law),
        cmocka_unit_test(a_field_with_several_stars_to_a_softening_length),
        cmocka_unit_test(a_box_of_4_to_1_to_1),
        cmocka_unit_test(sides_that_are_not_in_powers_of_two),
        cmocka_unit_test(a_set_of_40),
        cmocka_unit_test(unequal_masses_and_softenings_with_some_of_zero_and_some_on_one_point),
        cmocka_unit_test(a_few_softenings_far_wider_than_the_spacing),
        cmocka_unit_test(a_halo_with_no_softening),
        cmocka_unit_test(a_heavy_particle_among_light_ones),
        cmocka_unit_test(a_heavy_particle_feels_the_light_ones),
        cmocka_unit_test(clumps_across_a_corner),
        cmocka_unit_test(a_well_perturbed_lattice),
        cmocka_unit_test(a_barely_perturbed_lattice),
        cmocka_unit_test(a_barely_perturbed_lattice_in_a_thin_box),
        cmocka_unit_test(a_wall_as_thick_as_the_meshs_spacing_and_a_softened_flat_one),
        cmocka_unit_test(nuclei_in_envelopes_as_wide_as_the_cutoff),
        cmocka_unit_test(clustered_particles_get_a_shorter_cutoff_than_a_lattice_on_the_same_mesh),
        cmocka_unit_test(every_isa),
        cmocka_unit_test(the_worlds_own_check_finds_the_same_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
