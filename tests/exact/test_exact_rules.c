/* The exact law's rules one at a time: the periodic pull, softening, kinds and units. */
#include "core/exact_checks.h"
#include "halowell/cosmos.h"

TEST(a_unit_mass_in_a_unit_cube_pulls_by_the_known_values) {
    const double offsets[2][3] = {{0.25, 0, 0}, {0.1, 0.2, 0.3}};
    const double pulls[2][3] = {{-14.75354, 0, 0}, {-1.69611, -3.25357, -4.42895}};
    const double places[][3] = {{0, 0, 0}, {0.5, 0.5, 0.5}, {0.913, 0.377, 0.841}, {0.031, 0.66, 0.29}};
    for (size_t at = 0; at < ACCURACY_COUNT * COUNT_OF(places); at++) {
        const double *place = places[at / ACCURACY_COUNT];
        sample cube = sample_box(1, 1, 1);
        cube.def.accuracy = accuracies[at % ACCURACY_COUNT];
        double points[6], at_points[6];
        for (int i = 0; i < 6; i++) points[i] = place[i % 3] + offsets[i / 3][i % 3];
        add_point(&cube, points[0], points[1], points[2], 0, HW_AUTO_SOFTENING);
        add_point(&cube, points[3], points[4], points[5], 0, HW_AUTO_SOFTENING);
        add_point(&cube, place[0], place[1], place[2], 1, HW_AUTO_SOFTENING);
        hw_world *world = sample_world(&cube);
        double *on_probes = all_accelerations(world);
        assert_ok(hw_world_acceleration_at(world, points, 2, at_points, &last_error));
        for (int probe = 0; probe < 2; probe++) {
            double margin = cube.def.accuracy * length_3(pulls[probe]);
            assert_within(distance_3(&on_probes[3 * probe], pulls[probe]), 0, margin);
            assert_within(distance_3(&at_points[3 * probe], pulls[probe]), 0, margin);
        }
        free(on_probes);
        hw_world_destroy(world);
        sample_free(&cube);
    }
}

/* Anywhere, beside particles, and outside the box. */
static void assert_pull_at_points(sample set) {
    enum { POINTS = 400 };
    rng random = {1};
    add_clustered(&set, &random, 4000);
    sample probes = {.def = set.def};
    double points[3 * POINTS], felt[3 * POINTS];
    int dimensions = dimensions_of(&set);
    for (int at = 0; at < POINTS; at++) {
        double spread = at % 2 ? automatic_softening(&set) : set.def.size[0];
        hw_particle *probe =
            sample_add_around(&probes, &random, HW_STAR, 0, set.particles[9 * at].position, spread);
        memcpy(&points[dimensions * at], probe->position, dimensions * sizeof *points);
    }
    true_forces truth = true_forces_on(&probes, &set, POINTS);
    for (int at = 0; at < ACCURACY_COUNT; at++) {
        set.def.accuracy = accuracies[at];
        hw_world *world = sample_world(&set);
        assert_ok(hw_world_acceleration_at(world, points, POINTS, felt, &last_error));
        assert_accurate(errors_of(felt, &truth), accuracies[at]);
        hw_world_destroy(world);
    }
    true_forces_free(&truth);
    sample_free(&probes);
    sample_free(&set);
}

TEST(the_acceleration_at_points_is_what_a_body_would_feel) {
    assert_pull_at_points(sample_box(5, 4, 3));
    assert_pull_at_points(sample_box(5, 4, 0));
    assert_pull_at_points(sample_exact_field(128, 96));
}

/* The cubic spline's mass within that share of its radius, by summing its density in shells. */
static double mass_within(double share) {
    enum { SHELLS = 2000 };
    double mass = 0, width = fmin(share, 1) / SHELLS;
    for (int shell = 0; shell < SHELLS; shell++) {
        double u = (shell + 0.5) * width;
        mass += 32 * u * u * width * (u < 0.5 ? 1 - 6 * u * u * (1 - u) : 2 * pow(1 - u, 3));
    }
    return mass;
}

/* The box is so wide that the images count for nothing. */
TEST(a_pair_is_softened_by_the_spline_of_the_larger_length) {
    const double softenings[][2] = {{1, 1}, {1, 0.25}, {0, 1}, {0, 0}};
    const double distances[] = {0.125, 1, 1.375, 1.5, 2.25, 2.75, 2.875, 4};
    for (size_t at = 0; at < 2 * COUNT_OF(softenings) * COUNT_OF(distances); at++) {
        const double *softening = softenings[at / 2 % COUNT_OF(softenings)];
        double apart = distances[at / 2 / COUNT_OF(softenings)],
               radius = 2.8 * fmax(softening[0], softening[1]);
        sample box = sample_box(1024, 1024, at % 2 ? 1024 : 0);
        add_point(&box, 1023.5, 300, 700, 3, softening[0]);
        add_point(&box, 1023.5 + apart, 300, 700, 5, softening[1]);
        hw_world *world = sample_world(&box);
        double *felt = all_accelerations(world);
        double pull = (radius > 0 ? mass_within(apart / radius) : 1) / (apart * apart);
        assert_relative(felt[0], 5 * pull, HW_DEFAULT_ACCURACY);
        assert_relative(felt[dimensions_of(&box)], -3 * pull, HW_DEFAULT_ACCURACY);
        free(felt);
        hw_world_destroy(world);
        sample_free(&box);
    }
}

TEST(unsoftened_particles_on_one_point_feel_only_the_others) {
    sample cube = sample_box(1, 1, 1);
    add_point(&cube, 0.55, 0.4, 0.1, 0.5, 0);
    add_point(&cube, 0.55, 0.4, 0.1, 0.25, 0);
    add_point(&cube, 0.3, 0.4, 0.1, 1, 0);
    hw_world *world = sample_world(&cube);
    double *felt = all_accelerations(world);
    const double shares[] = {-1, -1, 0.75};
    for (int row = 0; row < 3; row++)
        assert_within(distance_3(&felt[3 * row], (double[]){14.75354 * shares[row], 0, 0}), 0,
                      14.75354 * fabs(shares[row]) * HW_DEFAULT_ACCURACY);
    free(felt);
    hw_world_destroy(world);
    sample_free(&cube);
}

static void assert_default_accuracy(const sample *set, const true_forces *truth) {
    hw_world *world = sample_world(set);
    assert_accurate(world_errors(world, truth), HW_DEFAULT_ACCURACY);
    hw_world_destroy(world);
}

TEST(every_kind_pulls_and_is_pulled_alike) {
    sample sets[] = {sample_box(64, 64, 64), sample_exact_field(64, 64)};
    for (sample *set = sets; set < sets + COUNT_OF(sets); set++) {
        add_clustered(set, &(rng){2}, 400);
        true_forces truth = true_forces_within(set, set->count);
        /* The last round has every kind at once. */
        for (size_t kind = 0; kind <= HW_KIND_COUNT; kind++) {
            for (size_t row = 0; row < set->count; row++)
                set->particles[row].kind = (hw_kind)(kind < HW_KIND_COUNT ? kind : row % HW_KIND_COUNT);
            assert_default_accuracy(set, &truth);
        }
        true_forces_free(&truth);
        sample_free(set);
    }
}

static void assert_softening(hw_world *world, double expected) {
    sample stored = sample_from_world(world);
    for (size_t row = 0; row < stored.count; row++) stored.particles[row].softening = expected;
    true_forces truth = true_forces_on(&stored, &stored, 300);
    assert_accurate(world_errors(world, &truth), HW_DEFAULT_ACCURACY);
    assert_relative(hw_world_describe(world).softening, expected, 1e-6);
    true_forces_free(&truth);
    sample_free(&stored);
}

TEST(the_automatic_softening_of_a_field_is_half_a_cell) {
    sample set = sample_exact_field(64, 32);
    add_hernquist_halo(&set, &(rng){3}, 400, (double[]){1, 2, 3}, 0.1);
    hw_world *world = sample_world(&set);
    assert_softening(world, 0.5);
    hw_world_destroy(world);
    sample_free(&set);
}

TEST(values_in_grams_and_centimetres_give_the_same_relative_forces) {
    const double scales[][2] = {{1e44, 1e24}, {1e44, 1e-3}, {1e-40, 1e24}, {1e-27, 1e-15}};
    for (int depth = 0; depth <= 1; depth++) {
        sample unit = sample_box(1, 1, depth);
        add_clustered(&unit, &(rng){4}, 3000);
        true_forces truth = true_forces_within(&unit, 500);
        double unit_energy = sample_energy(&unit).potential;
        for (size_t at = 0; at < COUNT_OF(scales); at++) {
            double mass = scales[at][0], length = scales[at][1];
            sample scaled = sample_box(length, length, depth * length);
            for (size_t row = 0; row < unit.count; row++) {
                const double *point = unit.particles[row].position;
                add_point(&scaled, length * point[0], length * point[1], length * point[2], mass,
                          HW_AUTO_SOFTENING);
            }
            hw_world *world = sample_world(&scaled);
            double *felt = all_accelerations(world);
            for (size_t i = 0; i < unit.count * dimensions_of(&unit); i++) felt[i] *= length * length / mass;
            assert_accurate(errors_of(felt, &truth), HW_DEFAULT_ACCURACY);
            assert_relative(energy_of(world).potential, unit_energy * mass * mass / length,
                            HW_DEFAULT_ACCURACY);
            free(felt);
            hw_world_destroy(world);
            sample_free(&scaled);
        }
        true_forces_free(&truth);
        sample_free(&unit);
    }
}

/* That makes the solver choose its force split again, though no particle has moved. */
TEST(the_acceleration_at_points_is_right_once_a_box_has_begun_to_expand) {
    enum { ACROSS = 16, POINTS = 50 };
    const double side = 50, critical_density = 27.7537;
    const hw_cosmology cosmology = {.omega_matter = 0.3, .omega_lambda = 0.7, .hubble = 0.7};
    sample set = sample_box(side, side, side), points = {.def = set.def};
    set.def.units = (hw_units){3.085678e24, 1.98841e43, 1e5, cosmology.hubble};
    set.def.lattice_only = true;
    rng random = {9};
    add_lattice(&set, &random, ACROSS, 0.1);
    for (size_t row = 0; row < set.count; row++) {
        set.particles[row].mass = cosmology.omega_matter * critical_density * pow(side / ACROSS, 3);
        set.particles[row].softening = 0.1;
    }
    double positions[POINTS][3], found[POINTS][3];
    for (int i = 0; i < POINTS; i++) {
        hw_particle *point = sample_add_anywhere(&points, &random, HW_STAR, 0);
        point->softening = 0;
        memcpy(positions[i], point->position, sizeof positions[i]);
    }
    true_forces truth = true_forces_on(&points, &set, POINTS);
    hw_world *world = sample_world(&set);
    free(all_accelerations(world));
    assert_ok(hw_cosmos_begin(world, cosmology, 0.1, &last_error));
    assert_ok(hw_world_acceleration_at(world, *positions, POINTS, *found, &last_error));
    assert_accurate(errors_of(*found, &truth), HW_DEFAULT_ACCURACY);
    hw_world_destroy(world);
    true_forces_free(&truth);
    sample_free(&points);
    sample_free(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_unit_mass_in_a_unit_cube_pulls_by_the_known_values),
        cmocka_unit_test(the_acceleration_at_points_is_what_a_body_would_feel),
        cmocka_unit_test(the_acceleration_at_points_is_right_once_a_box_has_begun_to_expand),
        cmocka_unit_test(a_pair_is_softened_by_the_spline_of_the_larger_length),
        cmocka_unit_test(unsoftened_particles_on_one_point_feel_only_the_others),
        cmocka_unit_test(every_kind_pulls_and_is_pulled_alike),
        cmocka_unit_test(the_automatic_softening_of_a_field_is_half_a_cell),
        cmocka_unit_test(values_in_grams_and_centimetres_give_the_same_relative_forces),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
