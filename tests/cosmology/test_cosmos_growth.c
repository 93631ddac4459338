/* Expanding volumes against analytic answers. */
#include <stdio.h>

#include "cosmology/cosmoses.h"

static const hw_cosmology COSMOLOGIES[] = {
    {0.3, 0.7, .hubble = 0.7},
    {1, 0, .hubble = 0.5},
    {0.3, 0, .hubble = 0.7},
    {1, 0, .hubble = 0.7, .omega_radiation = 2e-3},
    {0.3, 0.7, .hubble = 0.7, .one_plus_w0 = 0.3},
    {0.3, 0.75, .hubble = 0.7, .one_plus_w0 = -0.2, .wa = 0.9},
    {0.3, 0.68, .hubble = 0.7, .omega_radiation = 5e-5, .omega_neutrinos = 0.02, .neutrino_mass = 0.01},
    {0.3, 0.69, .hubble = 0.7, .omega_radiation = 8e-5, .omega_neutrinos = 0.01, .one_plus_w0 = 0.25,
     .wa = -0.8}};

/* In 1e10 Msun/h over (Mpc/h)^3. */
static const double CRITICAL_DENSITY = 27.7537;

enum { PLANES = 32, ACROSS = 8 };
static const double LENGTH = 64, WIDTH = 2, LAST_STEEPNESS = 0.7;

/* Its planes would meet when the steepness reaches 1. */
static double pancake_shift(growth then, uint64_t id) {
    double k = 2 * PI / LENGTH;
    return -LAST_STEEPNESS * then.factor * sin(k * LENGTH * (double)(id % PLANES) / PLANES) / k;
}

static sample pancake(hw_cosmology cosmology, double a) {
    sample set = sample_box(LENGTH, WIDTH, WIDTH);
    set.def.units = (hw_units){MEGAPARSEC_CM, 1.98841e43, 1e5, cosmology.hubble};
    growth then = growth_at(cosmology, a);
    double speed = then.speed, shifts[PLANES];
    for (size_t plane = 0; plane < PLANES; plane++) shifts[plane] = pancake_shift(then, plane);
    for (size_t i = 0; i < PLANES * ACROSS * ACROSS; i++) {
        size_t plane = i % PLANES, y = i / PLANES % ACROSS, z = i / PLANES / ACROSS;
        hw_particle *particle = sample_add(
            &set, HW_DARK, LENGTH * (double)plane / PLANES + shifts[plane], WIDTH * (double)y / ACROSS,
            cosmology.omega_matter * CRITICAL_DENSITY * LENGTH * WIDTH * WIDTH / (PLANES * ACROSS * ACROSS));
        particle->position[2] = WIDTH * (double)z / ACROSS;
        particle->velocity[0] = speed * shifts[plane];
    }
    return set;
}

TEST(a_pancake_follows_zeldovich) {
    const double start = 0.02, amplitude = LAST_STEEPNESS * LENGTH / (2 * PI);
    for (const hw_cosmology *cosmology = COSMOLOGIES; cosmology < COSMOLOGIES + COUNT_OF(COSMOLOGIES);
         cosmology++) {
        sample set = pancake(*cosmology, start);
        hw_world *world = sample_world(&set);
        assert_ok(hw_cosmos_begin(world, *cosmology, start, &last_error));
        expand_until(world, 1);
        growth today = growth_at(*cosmology, 1);
        double speed = today.speed, worst[2] = {0};
        for (uint64_t id = 0; id < PLANES; id++) {
            hw_particle end = particle_of(world, id * (PLANES + 1));
            double shift = pancake_shift(today, id);
            worst[0] =
                fmax(worst[0],
                     fabs(nearest_offset(LENGTH * (double)id / PLANES + shift, end.position[0], LENGTH)) /
                         amplitude);
            worst[1] = fmax(worst[1], fabs(end.velocity[0] / speed - shift) / amplitude);
        }
        printf("Pancake, Omega_m %g and Omega_Lambda %g: positions within %.2g of the amplitude, velocities "
               "%.2g\n",
               cosmology->omega_matter, cosmology->omega_lambda, worst[0], worst[1]);
        assert_within(worst[0], 0, 0.0002);
        assert_within(worst[1], 0, 0.0002);
        hw_world_destroy(world);
        sample_free(&set);
    }
}

/* Without a growing mode to follow, the long early steps are only of second order. In an Einstein-de Sitter
 * universe a wave that starts at rest is 3/5 growing mode, and the rest decays as a^-3/2. */
TEST(a_pancake_that_starts_at_rest_has_both_modes) {
    const hw_cosmology cosmology = COSMOLOGIES[1];
    const double start = 0.005, gain = 0.6 / start + 0.4 * pow(start, 1.5);
    sample set = pancake(cosmology, start);
    for (size_t i = 0; i < set.count; i++) set.particles[i].velocity[0] = 0;
    hw_world *world = sample_world(&set);
    assert_ok(hw_cosmos_begin(world, cosmology, start, &last_error));
    expand_until(world, 1);
    const uint64_t crest = PLANES / 4;
    assert_relative(particle_of(world, crest).position[0] - LENGTH / 4,
                    gain * pancake_shift(growth_at(cosmology, start), crest), 0.002);
    hw_world_destroy(world);
    sample_free(&set);
}

enum { STARS = 300, COARSE_ACROSS = 4 };
static const double BOX = 10, WELL_MASS = 1, GRAVITY = 43.009;

/* A black hole, its stars on circular orbits of those physical radii, and coarse matter to fill the box. It
 * is an Einstein-de Sitter universe at the scale factor `a`. */
static sample black_hole_with_stars(double a, double radii[STARS]) {
    const double star_mass = 1e-7, softening = 0.002, hubble_rate = 100 * pow(a, -1.5);
    const int coarse_count = COARSE_ACROSS * COARSE_ACROSS * COARSE_ACROSS;
    sample set = sample_box(BOX, BOX, BOX);
    set.def.units = (hw_units){MEGAPARSEC_CM, 1.98841e43, 1e5, COSMOLOGIES[1].hubble};
    rng random = {5};
    for (int i = 0; i < STARS; i++) {
        double radius = radii[i] = rng_log_uniform(&random, 0.006, 0.012),
               angle = rng_uniform(&random, 0, 2 * PI);
        double x = radius * cos(angle), y = radius * sin(angle),
               rate = sqrt(GRAVITY * WELL_MASS / pow(radius, 3));
        hw_particle *star = sample_add(&set, HW_STAR, x / a, y / a, star_mass);
        star->velocity[0] = -rate * y - hubble_rate * x;
        star->velocity[1] = rate * x - hubble_rate * y;
    }
    sample_add(&set, HW_WELL, 0, 0, WELL_MASS);
    for (int i = 0; i < coarse_count; i++) {
        hw_particle *coarse = sample_add(&set, HW_DARK, 0, 0, CRITICAL_DENSITY * pow(BOX, 3) / coarse_count);
        for (int axis = 0, rest = i; axis < 3; axis++, rest /= COARSE_ACROSS)
            coarse->position[axis] = (rest % COARSE_ACROSS + 0.5) * BOX / COARSE_ACROSS;
    }
    for (size_t i = 0; i < set.count; i++) set.particles[i].softening = softening;
    return set;
}

/* They make from 6 to 17 orbits, and the black hole itself is hardly pulled. */
TEST(stars_keep_their_orbits_round_a_black_hole_as_space_expands) {
    const double start = 0.5, end = 0.95;
    double radii[STARS];
    sample set = black_hole_with_stars(start, radii);
    hw_world *world = sample_world(&set);
    assert_ok(hw_cosmos_begin(world, COSMOLOGIES[1], start, &last_error));
    expand_until(world, end);
    hw_particle well = particle_of(world, STARS);
    double worst = 0;
    for (uint64_t id = 0; id < STARS; id++) {
        hw_particle star = particle_of(world, id);
        double radius = end * hypot(nearest_offset(well.position[0], star.position[0], BOX),
                                    nearest_offset(well.position[1], star.position[1], BOX));
        worst = fmax(worst, fabs(radius / radii[id] - 1));
    }
    printf("Stars round a black hole: radii within %.2g\n", worst);
    assert_within(worst, 0, 0.05);
    hw_world_destroy(world);
    sample_free(&set);
}

/* How many steps a nearly even box takes from z = 19 to z = 9, and from there to z = 0. */
static void assert_step_counts(double box, double accuracy, uint64_t early, uint64_t late) {
    hw_cosmos_def def = hw_cosmos_defaults();
    def.particles = 4;
    def.box = box;
    def.sigma8 = 0.001;
    def.start_redshift = 19;
    def.accuracy = accuracy;
    hw_world *world = cosmos_of(&def);
    expand_until(world, 0.1);
    assert_int_equal(hw_world_describe(world).steps, early);
    expand_until(world, 1);
    assert_int_equal(hw_world_describe(world).steps, early + late);
    hw_world_destroy(world);
}

/* A doubling of a is 63 log10(2) = 18.97 late steps. */
TEST(steps_are_long_only_until_halos_can_form) {
    assert_step_counts(100, 0, 5, 63);
    assert_step_counts(100, HW_COARSEST_ACCURACY, 5, 63);
    assert_step_counts(100, HW_DEFAULT_ACCURACY / 4, 10, 126);
    /* These particles weigh about 1,400 Msun/h. */
    assert_step_counts(0.01, 0, 19, 63);
}

TEST(the_linear_spectrum_grows_as_an_independent_integration_says) {
    const double k = 0.1, scale_factors[] = {1e-4, 1.0 / 128, 0.5};
    hw_cosmos_def def = hw_cosmos_defaults();
    for (size_t i = 0; i < COUNT_OF(COSMOLOGIES); i++) {
        double today, then;
        def.cosmology = COSMOLOGIES[i];
        assert_ok(hw_cosmos_linear_power(&def, 1, &k, 1, &today, &last_error));
        for (const double *a = scale_factors; a < scale_factors + COUNT_OF(scale_factors); a++) {
            assert_ok(hw_cosmos_linear_power(&def, *a, &k, 1, &then, &last_error));
            assert_relative(sqrt(then / today), growth_at(def.cosmology, *a).factor, 1e-4);
        }
    }
}

TEST(a_run_ends_with_the_linear_spectrum_that_was_asked_for) {
    hw_cosmos_def def = hw_cosmos_defaults();
    def.cosmology = COSMOLOGIES[COUNT_OF(COSMOLOGIES) - 1];
    def.particles = 24;
    def.sigma8 = 0.01;
    def.start_redshift = 127;
    const hw_spectrum_point white[] = {{1e-3, 1}, {1e2, 1}};
    def.spectrum = white;
    def.spectrum_count = COUNT_OF(white);
    def.fixed = true;
    hw_world *world = cosmos_of(&def);
    expand_until(world, 1);
    hw_power_bin longest = power_of(world, (hw_power_def){.mesh = 48}).rows[0];
    double asked;
    assert_ok(hw_cosmos_linear_power(&def, 1, &longest.k, 1, &asked, &last_error));
    assert_relative(sqrt(longest.power), sqrt(asked), 0.01);
    hw_world_destroy(world);
}

TEST(the_longest_waves_grow_as_linear_theory_says) {
    hw_cosmos_def def = hw_cosmos_defaults();
    def.particles = 32;
    def.sigma8 = 0.001;
    def.start_redshift = 49;
    hw_world *world = cosmos_of(&def);
    double before = power_of(world, (hw_power_def){.mesh = 64}).rows[0].power;
    expand_until(world, 1);
    double after = power_of(world, (hw_power_def){.mesh = 64}).rows[0].power;
    assert_relative(sqrt(before / after), growth_at(def.cosmology, 1 / (1 + def.start_redshift)).factor,
                    0.005);
    hw_world_destroy(world);
}

/* Half the sum of a pair's offsets and velocities, in which the first order cancels. */
static sample second_order(hw_cosmos_def def, double a) {
    sample halves[2];
    for (int i = 0; i < 2; i++) {
        def.paired = i == 1;
        hw_world *world = cosmos_of(&def);
        expand_until(world, a);
        halves[i] = sample_from_world(world);
        hw_world_destroy(world);
    }
    for (size_t i = 0; i < halves[0].count; i++) {
        hw_particle *sum = &halves[0].particles[i], *other = &halves[1].particles[i];
        double home = def.box * (double)(i % (size_t)def.particles) / def.particles;
        sum->position[0] = (nearest_offset(home, sum->position[0], def.box) +
                            nearest_offset(home, other->position[0], def.box)) /
                           2;
        sum->velocity[0] = (sum->velocity[0] + other->velocity[0]) / 2;
    }
    sample_free(&halves[1]);
    return halves[0];
}

static void assert_second_order_grows(hw_cosmology cosmology) {
    const hw_spectrum_point long_waves[] = {{0.05, 1e3}, {5, 1e-21}};
    hw_cosmos_def def = hw_cosmos_defaults();
    def.cosmology = cosmology;
    def.particles = 24;
    def.spectrum = long_waves;
    def.spectrum_count = COUNT_OF(long_waves);
    def.start_redshift = 9;
    sample grown = second_order(def, 0.5);
    def.start_redshift = 1;
    sample made = second_order(def, 0.5);
    double products[2] = {0}, squares[2] = {0};
    for (size_t i = 0; i < made.count; i++) {
        products[0] += made.particles[i].position[0] * grown.particles[i].position[0];
        products[1] += made.particles[i].velocity[0] * grown.particles[i].velocity[0];
        squares[0] += pow(made.particles[i].position[0], 2);
        squares[1] += pow(made.particles[i].velocity[0], 2);
    }
    /* The lattice's own graininess is a few percent at the second order's shorter waves. */
    for (int i = 0; i < 2; i++) assert_relative(products[i] / squares[i], 1, 0.05);
    sample_free(&grown);
    sample_free(&made);
}

TEST(the_second_order_is_what_gravity_makes_of_the_first) {
    assert_second_order_grows(hw_cosmos_defaults().cosmology);
    assert_second_order_grows(
        (hw_cosmology){0.3, 0.7, .hubble = 0.7, .omega_radiation = 1e-4, .one_plus_w0 = 0.5});
}

TEST(a_world_that_contradicts_its_cosmology_is_refused) {
    const struct {
        double length, mass, hubble;
        const char *cause;
    } cases[] = {{1e-3, 1, 0.7, "1,000 times too short"},
                 {1e3, 1, 0.7, "1,000 times too long"},
                 {1, 1, 0, "units are per h"},
                 {1, 0.9, 0.7, "particles are missing"},
                 {1, 0, 0.7, "all three of its units"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sample set = pancake(COSMOLOGIES[0], 0.1);
        set.def.units.length_cm *= cases[i].length;
        set.def.units.mass_g *= cases[i].mass;
        set.def.units.hubble = cases[i].hubble;
        hw_world *world = sample_world(&set);
        assert_refused(hw_cosmos_begin(world, COSMOLOGIES[0], 0.1, &last_error));
        assert_non_null(strstr(last_error.message, cases[i].cause));
        assert_fails_with(HW_BAD_USAGE, hw_cosmos_advance(world, 1, &last_error));
        hw_world_destroy(world);
        sample_free(&set);
    }
    sample set = pancake(COSMOLOGIES[0], 0.1);
    hw_world *world = sample_world(&set);
    assert_refused(hw_cosmos_begin(world, (hw_cosmology){0.32, 0.66, .hubble = 0.7, .omega_neutrinos = 0.02},
                                   0.1, &last_error));
    assert_non_null(strstr(last_error.message, "leave out the neutrinos"));
    hw_world_destroy(world);
    sample_free(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pancake_follows_zeldovich),
        cmocka_unit_test(a_pancake_that_starts_at_rest_has_both_modes),
        cmocka_unit_test(stars_keep_their_orbits_round_a_black_hole_as_space_expands),
        cmocka_unit_test(steps_are_long_only_until_halos_can_form),
        cmocka_unit_test(the_linear_spectrum_grows_as_an_independent_integration_says),
        cmocka_unit_test(a_run_ends_with_the_linear_spectrum_that_was_asked_for),
        cmocka_unit_test(the_longest_waves_grow_as_linear_theory_says),
        cmocka_unit_test(the_second_order_is_what_gravity_makes_of_the_first),
        cmocka_unit_test(a_world_that_contradicts_its_cosmology_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
