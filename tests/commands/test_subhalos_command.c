/* The command subhalos, on a table of galaxies whose masses are known. */
#include "files/numbers.h"

enum { GALAXIES = 6, DARK_EACH = 300, GAS_EACH = 20, NEAR_STARS = 40, FAR_STARS = 10 };
static const double STAR_MASSES[GALAXIES] = {0.1, 0.05, 0.02, 0.01, 0.001, 0.0005}, BLACK_HOLE = 0.003;

/* In comoving kpc/h at a = 0.5 with h = 0.7, where 30 physical kpc is 42. */
static const double NEAR = 40, FAR = 44;
static const char META[] =
    "# %ECSV 1.0\n# ---\n# delimiter: ','\n# meta: {comoving: true, a: 0.5, hubble: 0.7, "
    "omega_matter: 0.3, omega_lambda: 0.7}\n";
#define READ "in.ecsv --box 20000 --units kpc/h,1e10Msun/h,km/s --link-length 40"

static void write_shell(FILE *file, rng *random, const char *kind, int count, double mass, double radius,
                        double centre) {
    for (int i = 0; i < count; i++) {
        double at[3] = {rng_normal(random), rng_normal(random), rng_normal(random)};
        double scale = radius / length_3(at);
        fprintf(file, "%s,%.17g,%.17g,%.17g", kind, centre + scale * at[0], centre + scale * at[1],
                centre + scale * at[2]);
        for (int axis = 0; axis < 3; axis++) fprintf(file, ",%g", 150 * rng_normal(random));
        fprintf(file, ",%g\n", mass);
    }
}

/* Each has a dense, heavy core, so that its centre is certain, and stars in two shells round that. */
static void write_galaxies(const char *path, const char *meta) {
    FILE *file = fopen(path, "w");
    rng random = {1};
    fprintf(file, "%skind,x,y,z,vx,vy,vz,mass\n", meta);
    for (int galaxy = 0; galaxy < GALAXIES; galaxy++) {
        double centre = 2000 + 3000 * galaxy;
        write_shell(file, &random, "well", 1, BLACK_HOLE, 0, centre);
        for (int i = 0; i < DARK_EACH; i++)
            write_shell(file, &random, "dark", 1, 3 - 0.1 * galaxy, 60 * pow((i + 1.0) / DARK_EACH, 1.5),
                        centre);
        write_shell(file, &random, "gas", GAS_EACH, 0.25, 20, centre);
        write_shell(file, &random, "star", NEAR_STARS, STAR_MASSES[galaxy], NEAR, centre);
        write_shell(file, &random, "star", FAR_STARS, STAR_MASSES[galaxy], FAR, centre);
    }
    assert_int_equal(fclose(file), 0);
}

TEST(each_galaxy_has_its_masses_and_the_knee_is_theirs) {
    const int stars = NEAR_STARS + FAR_STARS;
    write_galaxies("in.ecsv", META);
    expect(0, "halowell subhalos " READ
              " --softening 2 --out s.csv --members m.csv --mass-function f.csv --json");
    double sum = 0, squares = 0, counted = 0;
    for (int galaxy = 0; galaxy < GALAXIES; galaxy++) {
        sum += stars * STAR_MASSES[galaxy];
        squares += pow(stars * STAR_MASSES[galaxy], 2);
    }
    assert_relative(reported("knee", NULL), 1.25 * squares / sum, 1e-12);
    assert_exactly(reported("galaxies", NULL), GALAXIES);
    assert_exactly(reported("dwarfs", NULL), 2);
    assert_contains(printed, "\"counted_mass\": \"star_mass\"");

    numbers found = read_numbers("s.csv", SUBHALO_COLUMNS), members = read_numbers("m.csv", "id,subhalo");
    assert_int_equal(found.rows, GALAXIES);
    for (size_t row = 0; row < GALAXIES; row++) {
        assert_true(*cell_of(&found, row, "central") == 1 && *cell_of(&found, row, "parent") == -1);
        assert_relative(*cell_of(&found, row, "dark_mass"), DARK_EACH * (3 - 0.1 * (double)row), 1e-12);
        assert_relative(*cell_of(&found, row, "gas_mass"), GAS_EACH * 0.25, 1e-12);
        assert_relative(*cell_of(&found, row, "star_mass"), stars * STAR_MASSES[row], 1e-12);
        assert_relative(*cell_of(&found, row, "star_mass_30kpc"), NEAR_STARS * STAR_MASSES[row], 1e-12);
        assert_relative(*cell_of(&found, row, "black_hole_mass"), BLACK_HOLE, 1e-12);
        assert_within(*cell_of(&found, row, "star_half_mass_radius"), NEAR, 0.5);
        assert_exactly(*cell_of(&found, row, "dwarf"), row >= 4);
    }
    for (size_t row = 0; row < members.rows; row++)
        assert_int_equal(*cell_of(&members, row, "subhalo"), row * GALAXIES / members.rows);
    numbers bins = read_numbers("f.csv", MASS_FUNCTION_COLUMNS);
    for (size_t row = 0; row < bins.rows; row++) counted += *cell_of(&bins, row, "count");
    assert_exactly(counted, GALAXIES);
    assert_true(*cell_of(&bins, bins.rows - 1, "mass_high") < 2 * stars * STAR_MASSES[0]);
    void *const arrays[] = {found.cells, members.cells, bins.cells};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
}

TEST(its_tables_serve_as_wells_and_its_halos_are_those_of_halos) {
    write_galaxies("in.ecsv", META);
    expect(0, "halowell subhalos " READ " --out s.csv --halos ours.csv && halowell subhalos " READ
              " --out s.ecsv");
    expect(0, "halowell halos " READ " --out theirs.csv && cmp ours.csv theirs.csv");
    expect(
        0,
        "grep -q 'name: parent, datatype: int64}' s.ecsv && grep -q \"name: vmax, .* unit: 'km/s'\" s.ecsv");
    const char *tables[] = {"s.csv", "s.ecsv", "ours.csv"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        expect(0, "halowell index in.ecsv --box 20000 --units kpc/h,1e10Msun/h,km/s --wells %s --json",
               tables[i]);
        assert_exactly(reported("galaxies", NULL), GALAXIES);
        assert_string_equal(complained, "");
    }
}

TEST(a_cut_out_of_a_large_box_is_not_softened_away) {
    write_galaxies("in.ecsv", META);
    expect(0, "halowell subhalos in.ecsv --box 1000000 --units kpc/h,1e10Msun/h,km/s --json");
    assert_exactly(reported("galaxies", NULL), GALAXIES);
    assert_relative(reported("bound", NULL), GALAXIES * (1 + DARK_EACH + GAS_EACH + NEAR_STARS + FAR_STARS),
                    0.02);
}

TEST(an_aperture_needs_h_where_lengths_are_per_h) {
    write_galaxies("in.ecsv", "");
    expect(0, "halowell subhalos " READ " --out s.csv && cut -d, -f21 s.csv | sort -u");
    assert_contains(complained, "give --hubble");
    assert_contains(printed, "\nnan\nstar_mass_30kpc\n");
    expect_refusal(1, "halowell subhalos " READ " --mass-function f.csv --mass star_mass_30kpc",
                   "not known for any");
}

TEST(stars_alone_are_bound_only_with_the_mass_that_is_unseen) {
    write_galaxies("all.ecsv", META);
    expect(0, "sed -e '/^star/d' -e 's/^dark\\(.*\\),.*/star\\1,0.001/' all.ecsv | grep -v '^gas' >in.ecsv");
    expect(0, "halowell subhalos " READ " --json");
    assert_exactly(reported("galaxies", NULL), GALAXIES);
    expect(0, "halowell subhalos " READ " --unseen-mass none --json");
    assert_exactly(reported("galaxies", NULL), 0);
}

TEST(what_cannot_be_unbound_is_refused_with_the_cause) {
    write_galaxies("in.csv", "");
    expect(0, "cut -d, -f1-4,8 in.csv >still.csv && cut -d, -f1-3,5,6,8 in.csv >sheet.csv && "
              "sed '1s/.*/kind,x [kpc],y [kpc],z [kpc],vx,vy,vz,mass/' in.csv >partial.csv");
    expect_refusal(1, "halowell subhalos still.csv --box 20000 --units kpc,1e10Msun,km/s --out s.csv",
                   "without velocities");
    expect_refusal(1, "halowell subhalos sheet.csv --box 20000 --units none --out s.csv", "need a volume");
    expect_refusal(2, "halowell subhalos partial.csv --box 20000 --out s.csv", "G is not known");
    expect_refusal(2, "halowell subhalos in.csv --box 20000 --out s.csv", "its speeds suit a G");
    expect(0, "halowell subhalos in.csv --box 20000 --units none");
    expect_refusal(2, "halowell halos in.csv --box 20000 --mass m200c", "only to --mass-function");
    expect_refusal(2, "halowell halos in.csv --box 20000 --mass-function f.csv --mass m200",
                   "did you mean m200");
    expect_refusal(1, "halowell halos in.csv --box 20000 --mass-function f.csv --mass m200c",
                   "not known for any");
    expect_refusal(2, "halowell subhalos in.csv --box 20000 --units none --mass-function f.csv --mass mvir",
                   "have no mvir");
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(each_galaxy_has_its_masses_and_the_knee_is_theirs),
                                       IN_FOLDER(its_tables_serve_as_wells_and_its_halos_are_those_of_halos),
                                       IN_FOLDER(a_cut_out_of_a_large_box_is_not_softened_away),
                                       IN_FOLDER(an_aperture_needs_h_where_lengths_are_per_h),
                                       IN_FOLDER(stars_alone_are_bound_only_with_the_mass_that_is_unseen),
                                       IN_FOLDER(what_cannot_be_unbound_is_refused_with_the_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
