/* Ranks that each read a part of a file have the particles, and make the choices, that one process does. */
#include "files/hdf5_files.h"
#include "ranks/mixture.h"
#include "ranks/ranks.h"

/* Of the table, the notes and the summary's gravity and errors. */
static void assert_same_on(int ranks, const char *arguments) {
    const char *kept = "2>&1 | grep -E 'note|gravity|error' | sort";
    expect(0, "halowell %s --out alone.csv %s >alone.txt", arguments, kept);
    expect(0, ON_RANKS("%d") " %s --out shared.csv %s >shared.txt", ranks, arguments, kept);
    expect(
        0,
        "cmp alone.csv shared.csv && diff alone.txt shared.txt && rm alone.csv shared.csv && cat shared.txt");
}

TEST(forces_from_a_table_with_their_potentials_and_their_check) {
    write_mixture("in.csv", 700);
    assert_same_on(3, "forces in.csv --box 10 --potential --check");
    assert_contains(printed, "rms");
}

TEST(an_id_that_two_ranks_have_is_refused) {
    write_mixture("in.csv", 700);
    expect(0, "sed -i '600s/^[0-9]*/0/' in.csv");
    expect(1, ON_RANKS("3") " convert in.csv --box 10 --out out.csv");
    assert_contains(complained, "already in use");
    expect(0, "test ! -e out.csv");
}

static void change_dataset(hid_t file, const char *name, double (*change)(double value, size_t row)) {
    size_t count = count_rows("in.hdf5", name);
    double *values = read_dataset("in.hdf5", name, count);
    for (size_t row = 0; row < count; row++) values[row] = change(values[row], row);
    H5Ldelete(file, name, H5P_DEFAULT);
    put_typed_rows(file, name, H5T_NATIVE_UINT64, values, count, 1);
    free(values);
}

static double with_repeats_and_gaps(double value, size_t row) {
    return row % 5 == 0 ? 7 : 1e9 * value;
}

/* Its 40,000 rows take more than one round to write. */
TEST(a_snapshot_of_ours_as_written_and_as_edited) {
    write_mixture("in.csv", 40000);
    expect(0, "halowell convert in.csv --box 10 --out in.hdf5 && cp in.hdf5 edited.hdf5");
    assert_same_on(2, "convert in.hdf5");
    hid_t file = H5Fopen("edited.hdf5", H5F_ACC_RDWR, H5P_DEFAULT);
    change_dataset(file, "PartType1/HalowellRow", with_repeats_and_gaps);
    change_dataset(file, "PartType1/ParticleIDs", with_repeats_and_gaps);
    H5Ldelete(file, "PartType0/ParticleIDs", H5P_DEFAULT);
    H5Fclose(file);
    assert_same_on(3, "convert edited.hdf5");
    assert_contains(printed, "bodies have duplicate ids");
}

/* Its bodies all have one id, so the sample that sets the softening cannot be drawn by id. */
TEST(another_codes_snapshot_with_duplicate_ids) {
    enum { BODIES = 3000, WELLS = 9 };
    static double positions[3 * BODIES], ids[BODIES];
    rng random = {2};
    for (size_t i = 0; i < COUNT_OF(positions); i++) positions[i] = rng_uniform(&random, 0, 16);
    hid_t file = foreign_header("in.hdf5", 0);
    put_numbers(file, "Header", "MassTable", (double[]){0, 1, 0, 0, 0, 2}, 6);
    put_rows(file, "PartType1/Coordinates", positions, BODIES, 3);
    put_typed_rows(file, "PartType1/ParticleIDs", H5T_NATIVE_UINT64, ids, BODIES, 1);
    put_rows(file, "PartType5/Coordinates", positions + 1, WELLS, 3);
    put_typed_rows(file, "PartType5/ParticleIDs", H5T_NATIVE_UINT64, ids, WELLS, 1);
    put_rows(file, "PartType5/BH_Mass", ids, WELLS, 1);
    H5Fclose(file);
    assert_same_on(2, "forces in.hdf5");
    assert_contains(printed, "2999 bodies have duplicate ids");
    assert_contains(printed, "8 sites or wells have duplicate ids");
    /* The 5th percentile of a Poisson set's local spacing is about 0.8 of its mean spacing. */
    expect(0, "halowell forces in.hdf5 --out alone.csv --json");
    assert_relative(reported("softening", NULL), 0.35 * 0.8 * 16 / cbrt(BODIES), 0.15);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(forces_from_a_table_with_their_potentials_and_their_check),
                                       IN_FOLDER(an_id_that_two_ranks_have_is_refused),
                                       IN_FOLDER(a_snapshot_of_ours_as_written_and_as_edited),
                                       IN_FOLDER(another_codes_snapshot_with_duplicate_ids)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
