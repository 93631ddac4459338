/* `run` under the exact law: its options, its units and its log. */
#include "files/hdf5_files.h"
#include "files/numbers.h"

#define VOLUME_LOG "step,time,kinetic,potential,energy,energy_error,px,py,pz"

enum { STEP, MOMENT, KINETIC, POTENTIAL, ENERGY, ENERGY_ERROR, MOMENTUM };

static double ewald_energy(const sample *set) {
    ewald_sum *sum = ewald_sum_create(set, 1);
    double energy = ewald_sum_energy(sum);
    ewald_sum_destroy(sum);
    return energy;
}

/* The potential is judged at the accuracy that was asked for. */
static void assert_row_describes(const double *row, const sample *set, double accuracy) {
    double kinetic = 0, momentum[3] = {0}, motion = 0;
    for (size_t at = 0; at < set->count; at++) {
        const hw_particle *particle = &set->particles[at];
        kinetic += particle->mass * pow(length_3(particle->velocity), 2) / 2;
        motion += particle->mass * length_3(particle->velocity);
        for (int axis = 0; axis < 3; axis++) momentum[axis] += particle->mass * particle->velocity[axis];
    }
    assert_relative(row[KINETIC], kinetic, 1e-6);
    assert_relative(row[POTENTIAL], ewald_energy(set), accuracy);
    for (int axis = 0; axis < dimensions_of(set); axis++)
        assert_within(row[MOMENTUM + axis], momentum[axis], 1e-6 * motion);
}

TEST(the_log_of_a_volume_has_the_energy_and_momentum_of_every_step) {
    sample start = sample_box(50, 50, 50), end = {.def = start.def};
    add_plummer_sphere(&start, &(rng){1}, 400, (double[]){0, 10, 20}, HW_AUTO_SOFTENING);
    for (size_t row = 0; row < start.count; row++)
        start.particles[row].velocity[row % 3] += 0.1 * (double)(row % 3 + 1);
    write_sample("in.csv", &start);
    expect(0, "halowell run --from in.csv --box 50 --accuracy 0.0001 --softening 0.25 --dt 0.03125 --steps "
              "64 --out r --json");
    assert_exactly(reported("accuracy", NULL), 0.0001);
    assert_exactly(reported("softening", NULL), 0.25);
    numbers log = read_numbers("r/log.csv", VOLUME_LOG);
    assert_int_equal(log.rows, 65);
    const double *first = row_of(&log, 0), *last = row_of(&log, 64);
    assert_exactly(reported("energy_error", NULL), last[ENERGY_ERROR]);
    for (size_t step = 0; step < log.rows; step++) {
        const double *row = row_of(&log, step);
        double error = (row[ENERGY] - first[ENERGY]) / fabs(first[ENERGY]);
        assert_exactly(row[STEP], (double)step);
        assert_exactly(row[MOMENT], (double)step / 32);
        assert_relative(row[ENERGY], row[KINETIC] + row[POTENTIAL], 1e-12);
        assert_within(row[ENERGY_ERROR], error, 1e-12);
        assert_within(error, 0, 1e-3);
        assert_within(distance_3(row + MOMENTUM, first + MOMENTUM), 0, 1e-4 * length_3(first + MOMENTUM));
    }
    read_volume("r/final.hdf5", &end);
    for (size_t row = 0; row < start.count; row++)
        start.particles[row].softening = end.particles[row].softening = 0.25;
    assert_row_describes(first, &start, 0.0001);
    assert_row_describes(last, &end, 0.0001);
    free(log.cells);
    sample_free(&start);
    sample_free(&end);
}

TEST(a_field_under_the_exact_law_has_a_log_of_two_axes) {
    sample field = sample_exact_field(64, 32);
    add_clustered(&field, &(rng){2}, 300);
    field.particles[0].velocity[1] = 3;
    write_sample("in.csv", &field);
    expect(0, "halowell run --from in.csv --field 64x32 --law exact --time 0.5 --out r");
    numbers log = read_numbers("r/log.csv", "step,time,kinetic,potential,energy,energy_error,px,py");
    assert_row_describes(row_of(&log, 0), &field, HW_DEFAULT_ACCURACY);
    assert_exactly(row_of(&log, log.rows - 1)[MOMENT], 0.5);
    assert_within(row_of(&log, log.rows - 1)[ENERGY_ERROR], 0, 0.01);
    free(log.cells);
    sample_free(&field);
}

/* After whole orbits and a half, in steps that the engine picks, the two are at their closest. */
static void assert_binary_runs(const char *options, binary pair) {
    sample start = sample_box(1000, 1000, 1000), end = {.def = start.def};
    add_binary(&start, pair, (double[]){0, 300, 700});
    write_sample("in.csv", &start);
    expect(0, "halowell run --from in.csv --box 1000 %s --time %.17g --overwrite --out r", options,
           5.5 * period_of(pair));
    read_volume("r/final.hdf5", &end);
    hw_world *world = sample_world(&end);
    orbit found = orbit_now(world, pair);
    print_message("after 5.5 orbits: energy error %.2g\n", found.energy_error);
    assert_within(found.energy_error, 0, 0.01);
    assert_within(found.eccentricity, pair.eccentricity, 0.01);
    assert_within(fabs(found.angle), PI, 0.01 * 2 * PI * 5.5);
    hw_world_destroy(world);
    sample_free(&start);
    sample_free(&end);
}

TEST(g_is_one_unless_there_are_units) {
    binary pair = {.masses = {1e10, 4e9}, .axis = 2, .eccentricity = 0.3, .gravity = 1};
    assert_binary_runs("", pair);
    pair.gravity = 4.30091727e-6;
    assert_binary_runs("--units kpc,Msun,km/s", pair);
}

TEST(a_run_whose_energy_is_far_off_keeps_its_results_and_fails) {
    binary pair = {.masses = {1, 1}, .axis = 2, .eccentricity = 0.9, .gravity = 1};
    sample start = sample_box(1000, 1000, 1000);
    add_binary(&start, pair, (double[]){500, 500, 500});
    write_sample("in.csv", &start);
    sample_free(&start);
    const char *run = "halowell run --from in.csv --box 1000 --softening 0 --overwrite --out r --json";
    expect(1, "%s --time %g --dt 0.25 --max-substeps 1", run, period_of(pair));
    assert_contains(complained, "the energy is off by");
    assert_contains(complained, "a shorter --dt");
    numbers log = read_numbers("r/log.csv", VOLUME_LOG);
    double change = 1 - row_of(&log, log.rows - 1)[ENERGY] / row_of(&log, 0)[ENERGY];
    assert_true(change > 1);
    assert_relative(reported("energy_error", NULL), change, 1e-12);
    free(log.cells);
    expect(0, "halowell info r/final.hdf5 && test -s r/final.png");
    expect(0, "%s --time %g", run, period_of(pair));
}

/* Two unit masses, 16 apart, with just the speed to escape. They pass 1 apart. */
TEST(a_parabolic_passage_with_no_energy_has_a_small_error) {
    char table[256];
    double across = 0.0625, along = sqrt(1 / 16.0 - across * across);
    snprintf(table, sizeof table, "x,y,z,vx,vy,vz\n4992,5000,5000,%.9g,%g,0\n5008,5000,5000,%.9g,%g,0\n",
             along, across, -along, -across);
    write_text("in.csv", table);
    expect(0, "halowell run --from in.csv --box 10000 --softening 0 --time 47 --out r --json");
    assert_within(reported("energy_error", NULL), 0, 0.05);
}

/* The cloud collapses, so its end alone would get a smaller softening. */
TEST(forces_and_convert_keep_the_softening_that_a_run_settled) {
    sample cloud = sample_box(100, 100, 100);
    rng random = {3};
    for (int row = 0; row < 300; row++)
        sample_add_around(&cloud, &random, HW_DARK, 1.0 / 300, (double[]){50, 50, 50}, 1)->softening =
            HW_AUTO_SOFTENING;
    write_sample("in.csv", &cloud);
    sample_free(&cloud);
    expect(0, "halowell run --from in.csv --open --time 2 --out r --json");
    double settled = reported("softening", NULL);
    expect(0, "halowell forces r/final.hdf5 --out kept.csv --json");
    assert_exactly(reported("softening", NULL), settled);
    expect(0, "halowell forces r/final.hdf5 --softening %.17g --out given.csv && cmp given.csv kept.csv",
           settled);
    expect(0,
           "halowell convert r/final.hdf5 --out copy.hdf5 && halowell forces copy.hdf5 --out copied.csv && "
           "cmp kept.csv copied.csv");
    expect(0, "halowell forces r/final.hdf5 --box 100 --wrap --out boxed.csv --json");
    assert_true(reported("softening", NULL) < 0.8 * settled);
}

TEST(a_universe_obeys_the_equation_of_layzer_and_irvine) {
    expect(0, "halowell run --preset phone --stars 6000 --law exact --out r --json");
    assert_contains(printed, "\"exact\"");
    numbers log = read_numbers("r/log.csv", "step,a,kinetic,potential,energy,energy_error,px,py");
    assert_exactly((double)log.rows, reported("steps", NULL) + 1);
    const double *first = row_of(&log, 0), *last = row_of(&log, log.rows - 1);
    assert_exactly(first[MOMENT], 0.05);
    assert_exactly(last[MOMENT], 1);
    /* d(a (K + W)) = -K da. Most of W is the pinned scaffold's, so the error is measured against K. */
    double error = 0;
    size_t eventless = 0;
    for (size_t step = 1; step < log.rows; step++) {
        const double *before = row_of(&log, step - 1), *row = row_of(&log, step);
        double scale = row[MOMENT] * fmax(row[KINETIC], fabs(row[POTENTIAL]));
        double expected = error + row[MOMENT] * (row[KINETIC] + row[POTENTIAL]) -
                          before[MOMENT] * before[ENERGY] +
                          (before[KINETIC] + row[KINETIC]) / 2 * (row[MOMENT] - before[MOMENT]);
        error = row[ENERGY_ERROR] * scale;
        /* The life's events, at each fortieth of the final size, add energy that the log does not list. */
        if (floor(40 * row[MOMENT] + 1e-9) == floor(40 * before[MOMENT] + 1e-9)) {
            assert_within(error, expected, 1e-9 * scale);
            eventless++;
        }
        assert_within(row[ENERGY_ERROR], 0, HW_DEFAULT_ACCURACY);
    }
    assert_true(2 * eventless > log.rows);
    print_message("at a = 1: energy error %.2g, or %.2g of the kinetic energy\n", last[ENERGY_ERROR],
                  error / last[KINETIC]);
    assert_within(error / last[KINETIC], 0, 0.01);
    free(log.cells);
}

/* One particle at a = 1/4, whose peculiar velocity is (1, 2, 3), with GADGET-4's parameters. */
static void write_cosmological_snapshot(void) {
    const char *names[] = {"ComovingIntegrationOn",     "OmegaLambda",
                           "SofteningClassOfPartType1", "SofteningComovingClass0",
                           "SofteningComovingClass1",   "SofteningMaxPhysClass1"};
    const double values[] = {1, 0.7, 1, 0.5, 0.125, 0.125};
    hid_t file = foreign_snapshot("PartType1", 0.3, 1e-9);
    for (size_t at = 0; at < COUNT_OF(names); at++) put_number(file, "Parameters", names[at], values[at]);
    H5Fclose(file);
}

TEST(a_snapshot_with_a_cosmology_runs_without_expansion_for_a_time_or_by_dt) {
    const char *plans[] = {"--time 2", "--dt 0.5 --steps 4"};
    write_cosmological_snapshot();
    for (size_t at = 0; at < COUNT_OF(plans); at++) {
        expect(0, "halowell run --from in.hdf5 %s --overwrite --out r --json", plans[at]);
        assert_exactly(reported("a", NULL), 1);
        assert_exactly(reported("time", NULL), 2);
        assert_exactly(reported("softening", NULL), 0.125);
        free(read_numbers("r/log.csv", VOLUME_LOG).cells);
        sample end = sample_box(16, 16, 16);
        read_volume("r/final.hdf5", &end);
        assert_within(distance_3(end.particles[0].position, (double[]){3, 6, 3}), 0, 1e-5);
        assert_within(distance_3(end.particles[0].velocity, (double[]){1, 2, 3}), 0, 1e-5);
        sample_free(&end);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(the_log_of_a_volume_has_the_energy_and_momentum_of_every_step),
        IN_FOLDER(a_field_under_the_exact_law_has_a_log_of_two_axes),
        IN_FOLDER(g_is_one_unless_there_are_units),
        IN_FOLDER(a_run_whose_energy_is_far_off_keeps_its_results_and_fails),
        IN_FOLDER(a_parabolic_passage_with_no_energy_has_a_small_error),
        IN_FOLDER(forces_and_convert_keep_the_softening_that_a_run_settled),
        IN_FOLDER(a_universe_obeys_the_equation_of_layzer_and_irvine),
        IN_FOLDER(a_snapshot_with_a_cosmology_runs_without_expansion_for_a_time_or_by_dt),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
