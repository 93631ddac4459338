/* Other codes' own outputs, from the folder that HALOWELL_TEST_DATA names. */
#include "files/hdf5_files.h"
#include "files/numbers.h"

enum { PARTICLES = 64 * 64 * 64, GROUPS = 595 };
#define GADGET "data/gadget4_box/"

TEST(every_snapshot_has_its_counts) {
    const struct {
        const char *path;
        int gas, dark, star, well;
    } cases[] = {{"gadget4_box/ic.hdf5", 0, PARTICLES, 0, 0},   {"arepo_box/ics", 0, 32768, 0, 0},
                 {"arepo_merger/*.dat", 8000, 12000, 12000, 2}, {"gadget2/gassphere_big*", 1472, 0, 0, 0},
                 {"gadget2/gassphere_little*", 1472, 0, 0, 0},  {"gadget2/lcdm_gas*", 32768, 32768, 0, 0},
                 {"lenstools/ic1.1", 0, 32768, 0, 0},           {"astroio/*.gadget2", 0, 0, 1000, 0},
                 {"simspin/*EAGLE*", 100, 0, 2000, 0},          {"simspin/*TNG*", 104, 0, 1996, 0},
                 {"simspin/*Colibre*", 62, 0, 935, 0}};
    link_real_data();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect(0, "halowell info data/%s --json", cases[i].path);
        assert_exactly(reported("counts", "gas"), cases[i].gas);
        assert_exactly(reported("counts", "dark"), cases[i].dark);
        assert_exactly(reported("counts", "star"), cases[i].star);
        assert_exactly(reported("counts", "well"), cases[i].well);
    }
    expect(0, "for end in big little; do halowell convert data/gadget2/gassphere_$end* --box 8 --out "
              "$end.csv; done; cmp big.csv little.csv");
}

/* The snapshot's rows are in the order of GADGET-4's groups. */
TEST(halos_are_gadget4s_groups_member_for_member) {
    link_real_data();
    expect(0, "halowell halos " GADGET "z0.hdf5 --out h.csv --members m.csv");
    numbers halos = read_numbers("h.csv", HALO_COLUMNS), members = read_numbers("m.csv", "id,halo");
    double *lengths = read_dataset(GADGET "z0_fof.hdf5", "Group/GroupLen", GROUPS);
    assert_int_equal(halos.rows, GROUPS);
    size_t row = 0;
    for (size_t group = 0; group < GROUPS; group++) {
        double halo = row_of(&members, row)[1];
        assert_true(halo >= 0 && halo < GROUPS);
        assert_exactly(row_of(&halos, (size_t)halo)[9], lengths[group]);
        for (size_t end = row + (size_t)lengths[group]; row < end; row++)
            assert_exactly(row_of(&members, row)[1], halo);
    }
    for (; row < PARTICLES; row++) assert_true(isnan(row_of(&members, row)[1]));
    free(halos.cells);
    free(members.cells);
    free(lengths);
}

/* Returns how many it wrote. */
static size_t write_inner_tenth(FILE *stars, const double *members, size_t count, const double *centre) {
    const double box[3] = {100, 100, 100};
    size_t written = 0;
    for (const double *at = members; at < members + 3 * count; at += 3) {
        size_t nearer = 0;
        double own = distance_squared(at, centre, box);
        for (size_t i = 0; i < count && nearer < count / 10; i++)
            nearer += distance_squared(members + 3 * i, centre, box) < own;
        if (nearer < count / 10) written += fprintf(stars, "%.9g,%.9g,%.9g\n", at[0], at[1], at[2]) > 0;
    }
    return written;
}

TEST(wells_do_not_take_the_stars_of_galaxies_that_have_none) {
    link_real_data();
    double *lengths = read_dataset(GADGET "z0_fof.hdf5", "Group/GroupLen", GROUPS),
           *centres = read_dataset(GADGET "z0_fof.hdf5", "Group/GroupPos", 3 * GROUPS),
           *positions = read_dataset(GADGET "z0.hdf5", "PartType1/Coordinates", 3 * PARTICLES),
           truths[GROUPS], worst = 0;
    FILE *stars = fopen("stars.csv", "w"), *wells = fopen("wells.csv", "w");
    fputs("x,y,z\n", stars);
    fputs("x,y,z,mass\n", wells);
    for (size_t group = 0, row = 0; group < GROUPS; row += (size_t)lengths[group++]) {
        const double *centre = centres + 3 * group;
        truths[group] = (double)write_inner_tenth(stars, positions + 3 * row, (size_t)lengths[group], centre);
        if (lengths[group] >= 100)
            fprintf(wells, "%.9g,%.9g,%.9g,%g\n", centre[0], centre[1], centre[2], lengths[group]);
    }
    fclose(stars);
    fclose(wells);
    expect(0, "halowell index stars.csv --box 100 --units Mpc/h,1e10Msun/h,km/s --wells wells.csv --out "
              "g.csv && cut -d, -f11 g.csv >m.csv");
    numbers masses = read_numbers("m.csv", "galaxy_mass");
    for (size_t row = 0; row < masses.rows; row++) worst = fmax(worst, masses.cells[row] / truths[row]);
    printf("The heaviest of %zu galaxies has %.3f times its own stars\n", masses.rows, worst);
    assert_true(masses.rows > 100 && worst >= 1 && worst < 1.2);
    void *const arrays[] = {lengths, centres, positions, masses.cells};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
}

TEST(cut_outs_go_from_halos_to_a_catalogue) {
    const char *names[] = {"EAGLE", "TNG", "Colibre"};
    link_real_data();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        expect(0, "halowell halos data/simspin/*%s* --out h.csv --json", names[i]);
        assert_contains(complained, "its mean spacing is taken over a volume of 1");
        assert_true(reported("members", NULL) > 0.9 * reported("counts", "star"));
        expect(0, "halowell index data/simspin/*%s* --wells h.csv --mass-function f.csv --volume 2",
               names[i]);
        assert_contains(printed, "galaxies   1,");
        assert_contains(printed, "the bodies fill only a small part of the box");
        numbers bins = read_numbers("f.csv", "mass,mass_low,mass_high,count,number_density,error");
        const double *bin = row_of(&bins, 0);
        assert_true(bins.rows == 1 && bin[3] == 1);
        assert_relative(bin[4], 1 / (2 * log10(bin[2] / bin[1])), 1e-12);
        free(bins.cells);
    }
}

TEST(real_catalogues_give_their_centres) {
    link_real_data();
    const char *first_row = "--bodies dark --out g.csv >/dev/null && awk -F, 'NR == 2 { printf \"%s %.6g "
                            "%.5g\", $1, $3, $6 }' g.csv";
    expect(0, "halowell index data/arepo_box/ics --wells data/catalogues/out_14.list %s", first_row);
    assert_string_equal(printed, "520 9936.15 1877.4");
    assert_contains(complained, "is at a = 0.309249");
    expect(0, "halowell index data/arepo_box/ics --wells data/catalogues/*.AHF_halos %s", first_row);
    assert_string_equal(printed, "0 18494.4 23.407");
    expect(0, "halowell index " GADGET "z0.hdf5 --wells " GADGET "z0_fof.hdf5 --bodies dark --json");
    assert_exactly(reported("counts", "site"), GROUPS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(every_snapshot_has_its_counts), IN_FOLDER(halos_are_gadget4s_groups_member_for_member),
        IN_FOLDER(wells_do_not_take_the_stars_of_galaxies_that_have_none),
        IN_FOLDER(cut_outs_go_from_halos_to_a_catalogue), IN_FOLDER(real_catalogues_give_their_centres)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
