/* The properties of halos and subhalos in real simulations, against SUBFIND's and a published mass function.
 */
#include "files/numbers.h"
#include "halowell/cosmos.h"

#define SUBFIND_GROUPS                                                                                       \
    "group,npart,mass,x,y,z,vx,vy,vz,nsubs,first_sub,m200c,r200c,m200m,r200m,m500c,r500c,mvir,rvir"
#define SUBFIND_SUBHALOS                                                                                     \
    "sub,group,rank,parent_rank,npart,mass,x,y,z,vx,vy,vz,vmax,rmax,rhalf,veldisp,jx,jy,jz,most_bound_id"

static const struct {
    const char *snapshot, *prefix;
    double side;
} BOXES[] = {{"gadget4_box/z0.hdf5", "gadget4_box", 100}, {"finders/hw32_z0.hdf5", "hw32", 32}};

static double median_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_doubles);
    return values[count / 2];
}

/* Our nearest row that has as many members as theirs, if it is within that distance; or SIZE_MAX. */
static size_t match(const numbers *ours, const numbers *theirs, size_t row, double side, double within) {
    const double box[3] = {side, side, side}, *centre = cell_of(theirs, row, "x");
    const double *members = cell_of(ours, 0, "members"), *position = cell_of(ours, 0, "x");
    double wanted = *cell_of(theirs, row, "npart");
    for (size_t i = 0; i < ours->rows; i++)
        if (members[i * ours->columns] == wanted &&
            distance_squared(position + i * ours->columns, centre, box) <= within * within)
            return i;
    return SIZE_MAX;
}

/* A sphere about a satellite's core would miss a fifth of the mass or more. Large groups are told apart by
 * their counts alone, and the odd one differs from SUBFIND's by a link. */
static void assert_large_halos_agree(const numbers *ours, const numbers *theirs, double side) {
    size_t count = 0;
    for (size_t row = 0; *cell_of(theirs, row, "npart") >= 400; row++) {
        size_t same = match(ours, theirs, row, side, side / 10);
        if (same == SIZE_MAX) continue;
        assert_relative(*cell_of(ours, same, "m200c"), *cell_of(theirs, row, "m200c"), 0.1);
        count++;
    }
    assert_true(count >= 25);
}

TEST(overdensity_masses_are_subfinds) {
    const char *names[] = {"m200c", "m200m", "mvir"};
    link_real_data();
    for (size_t box = 0; box < COUNT_OF(BOXES); box++) {
        expect(0, "halowell halos data/%s --out h.csv && cp data/finders/%s_subfind_groups.csv g.csv",
               BOXES[box].snapshot, BOXES[box].prefix);
        numbers ours = read_numbers("h.csv", HALO_COLUMNS), theirs = read_numbers("g.csv", SUBFIND_GROUPS);
        assert_large_halos_agree(&ours, &theirs, BOXES[box].side);
        double *ratios = zeroed_array(theirs.rows, sizeof *ratios);
        for (size_t i = 0; i < COUNT_OF(names); i++) {
            size_t count = 0, close = 0;
            for (size_t row = 0; *cell_of(&theirs, row, "npart") >= 100; row++) {
                size_t same = match(&ours, &theirs, row, BOXES[box].side, BOXES[box].side / 50);
                ratios[count] =
                    same == SIZE_MAX ? 0 : *cell_of(&ours, same, names[i]) / *cell_of(&theirs, row, names[i]);
                close += fabs(ratios[count++] - 1) <= 0.03;
            }
            double median = median_of(ratios, count), share = (double)close / (double)count;
            print_message("%s, %s of %zu halos: median ratio %.4f, and %.0f%% within 3%%\n",
                          BOXES[box].prefix, names[i], count, median, 100 * share);
            assert_true(count > 100 && share >= 0.68);
            assert_within(median, 1, 0.01);
        }
        void *const arrays[] = {ratios, ours.cells, theirs.cells};
        for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
    }
}

/* Subhalos with one centre and one count mostly have the same members, and then only the definitions could
 * differ. */
TEST(subhalos_are_measured_as_subfind_measures_them) {
    const char *names[][2] = {
        {"vmax", "vmax"}, {"rmax", "rmax"}, {"half_mass_radius", "rhalf"}, {"velocity_dispersion", "veldisp"},
        {"vx", "vx"},     {"jy", "jy"}};
    link_real_data();
    expect(0,
           "halowell subhalos data/%s --softening 0.04 --out s.csv && cut -d, -f1-20 "
           "data/finders/%s_subfind_subhalos.csv >t.csv",
           BOXES[0].snapshot, BOXES[0].prefix);
    numbers ours = read_numbers("s.csv", SUBHALO_COLUMNS), theirs = read_numbers("t.csv", SUBFIND_SUBHALOS);
    double *misses = zeroed_array(theirs.rows, sizeof *misses);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        size_t count = 0;
        for (size_t row = 0; row < theirs.rows; row++) {
            size_t same = match(&ours, &theirs, row, BOXES[0].side, 1e-3);
            if (same != SIZE_MAX)
                misses[count++] =
                    fabs(*cell_of(&ours, same, names[i][0]) / *cell_of(&theirs, row, names[i][1]) - 1);
        }
        print_message("%s of %zu subhalos: median difference %.1g\n", names[i][0], count,
                      median_of(misses, count));
        assert_true(count > 100 && median_of(misses, count) < 1e-3);
    }
    void *const arrays[] = {misses, ours.cells, theirs.cells};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
}

enum { WAVES = 600 };

/* The rms linear density contrast in top-hat spheres, from a spectrum at even steps of log k. */
static double sigma_within(double radius, const double *k, const double *power) {
    double sum = 0;
    for (size_t i = 0; i < WAVES; i++) {
        double x = k[i] * radius, window = 3 * (sin(x) - x * cos(x)) / (x * x * x);
        sum += pow(k[i], 3) * power[i] * window * window;
    }
    return sqrt(sum * log(k[1] / k[0]) / (2 * M_PI * M_PI));
}

/* Tinker et al. (2008) at z = 0, for Planck's cosmology: the halos above a mass in 1 (Mpc/h)^3. 200 times the
 * critical density is 634 times the mean, so the fit is between their rows for 600 and 800. */
static double tinker_above(double least) {
    const double rows[2][4] = {{0.218, 1.61, 1.87, 1.45}, {0.248, 1.87, 1.59, 1.58}}, step = 1.05;
    hw_cosmos_def planck = hw_cosmos_defaults();
    double k[WAVES], power[WAVES], fit[4], omega = planck.cosmology.omega_matter, mean = 27.75 * omega,
                                           count = 0;
    for (size_t i = 0; i < WAVES; i++) k[i] = 1e-3 * pow(1e5, (double)i / WAVES);
    assert_ok(hw_cosmos_linear_power(&planck, 1, k, WAVES, power, &last_error));
    for (int i = 0; i < 4; i++)
        fit[i] = rows[0][i] + (rows[1][i] - rows[0][i]) * log(200 / omega / 600) / log(800.0 / 600);
    for (int bin = 0; least * pow(step, bin) < 1e6; bin++) {
        double mass = least * pow(step, bin);
        double radius = cbrt(3 * mass / (4 * M_PI * mean)), low = sigma_within(radius, k, power);
        double high = sigma_within(radius * cbrt(step), k, power), sigma = sqrt(low * high);
        count += fit[0] * (pow(fit[2] / sigma, fit[1]) + 1) * exp(-fit[3] / (sigma * sigma)) * mean /
                 (mass * sqrt(step)) * log(low / high);
    }
    return count;
}

TEST(the_m200c_function_of_our_own_run_is_tinkers) {
    const double particle_mass = 1.09352;
    link_real_data();
    expect(0, "halowell halos data/%s --mass-function f.csv --mass m200c", BOXES[1].snapshot);
    numbers bins = read_numbers("f.csv", MASS_FUNCTION_COLUMNS);
    double count = 0, least = INFINITY;
    for (size_t row = 0; row < bins.rows; row++) {
        if (*cell_of(&bins, row, "mass_low") < 90 * particle_mass) continue;
        least = fmin(least, *cell_of(&bins, row, "mass_low"));
        count += *cell_of(&bins, row, "count");
    }
    double expected = tinker_above(least) * pow(BOXES[1].side, 3);
    print_message("%.0f halos above %.1f particles, where Tinker et al. give %.1f\n", count,
                  least / particle_mass, expected);
    assert_relative(count, expected, 0.1);
    free(bins.cells);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(overdensity_masses_are_subfinds),
                                       IN_FOLDER(subhalos_are_measured_as_subfind_measures_them),
                                       IN_FOLDER(the_m200c_function_of_our_own_run_is_tinkers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
