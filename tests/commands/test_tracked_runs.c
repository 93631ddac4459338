/* Following subhalos during a run changes nothing else, and nothing else changes it. */
#include "files/hdf5_files.h"

#define START "halowell run --preset lcdm --particles 12 --box 6 --z-start 9 --seed 3"
#define BOX START " --until 0.6"

/* The steps are 10^(1/63) apart in a. The first snapshot is between two, and the second is at a moment. */
#define AT_A_MOMENT "0.4641588833612779"
#define SNAPSHOTS " --snapshots 0.41," AT_A_MOMENT

static void assert_same_results(const char *folder, const char *names) {
    expect(0, "for name in %s; do cmp whole/$name %s/$name || exit; done", names, folder);
}

static double last_moment(const char *path) {
    size_t count = count_rows(path, "TreeTimes/Time");
    double *times = read_dataset(path, "TreeTimes/Time", count), last = times[count - 1];
    free(times);
    return last;
}

static void check_nothing_else_changes(void) {
    expect(0, BOX " --moments 0 --out plain && ls plain");
    assert_null(strstr(printed, "trees.hdf5"));
    expect(0, "for run in whole plain; do halowell convert $run/final.hdf5 --out $run/all.csv || exit; done");
    assert_same_results("plain", "all.csv log.csv halos.csv power.csv");
    expect(0, "rm whole/all.csv");
    expect(0, BOX " --threads 3 --out bare");
    assert_same_results("bare", "subhalos.csv trees.hdf5");
}

static void check_going_on(void) {
    /* A stop between two steps is the last moment of its own trees, and of no others. */
    expect(0, START " --until 0.41 --out part");
    assert_exactly(last_moment("part/trees.hdf5"), 0.41);
    expect(0, "cmp whole/halos_000.csv part/halos.csv");
    expect(0, "halowell run --from part/final.hdf5 --until " AT_A_MOMENT " --threads 2 --out part");
    expect(0, "cmp whole/subhalos_001.csv part/subhalos.csv");
    expect(
        0,
        "halowell run --from part/final.hdf5 --steps 0 --out again && cmp part/trees.hdf5 again/trees.hdf5");
    expect(0, "halowell run --from part/final.hdf5 --until 0.6 --out part");
    expect(0, "for name in final.hdf5 subhalos.csv trees.hdf5; do cmp bare/$name part/$name || exit; done");

    expect(0, "halowell run --from whole/snapshot_000.hdf5 --until 0.6 --out rest");
    assert_same_results("rest", "final.hdf5 snapshot_001.hdf5 subhalos_001.csv subhalos.csv trees.hdf5");
    const char *const signals[] = {"KILL", "TERM"};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        expect(0,
               "rm -rf part; " BOX SNAPSHOTS " --checkpoint 0.02 --out part & "
               "until [ -e part/subhalos_000.csv -a -e part/resume.hdf5 ] || ! kill -0 $!; do sleep 0.002; "
               "done; "
               "kill -%s $!; wait",
               signals[i]);
        expect(0, "test ! -e part/resume.hdf5 || halowell run --from part/resume.hdf5 --out part");
        expect(0, "diff -r whole part");
    }
}

TEST(results_are_the_same_whatever_the_threads_outputs_and_stops) {
    expect(0, BOX SNAPSHOTS " --threads 1 --out whole --json");
    /* Of 64 times from 0.1 to 1, even in log a, 50 are before 0.6. One more is taken at the stop. */
    assert_exactly(reported("trees", "moments"), 51);
    assert_true(reported("trees", "tracks") >= 4 && reported("trees", "nodes") > 50);
    assert_exactly(last_moment("whole/trees.hdf5"), 0.6);
    check_nothing_else_changes();
    check_going_on();

    expect(0, "halowell run --from rest/final.hdf5 --steps 1 --moments 0 --out rest");
    assert_contains(complained, "trees.hdf5 are from an earlier stop");
    hid_t file = H5Fopen("bare/final.hdf5", H5F_ACC_RDWR, H5P_DEFAULT);
    put_number(file, "Header", "Time", 0.3);
    H5Fclose(file);
    expect(0, "halowell run --from bare/final.hdf5 --steps 0 --out earlier --json");
    assert_contains(complained, "so the merger trees start here");
    assert_exactly(reported("trees", "moments"), 1);
}

TEST(a_small_box_is_followed_from_its_first_halo) {
    expect(0, "halowell run --preset lcdm --particles 12 --box 0.05 --sigma8 2 --until 0.09 --out early");
    size_t moments = count_rows("early/trees.hdf5", "TreeTimes/Time"),
           nodes = count_rows("early/trees.hdf5", "TreeHalos/SnapNum");
    assert_true(moments > 5);
    double *numbers = read_dataset("early/trees.hdf5", "TreeHalos/SnapNum", nodes),
           *members = read_dataset("early/trees.hdf5", "TreeHalos/SubhaloLen", nodes);
    size_t at_first = 0;
    for (size_t i = 0; i < nodes; i++) {
        at_first += numbers[i] == 0;
        assert_true(numbers[i] > 0 || members[i] < 100);
    }
    assert_true(at_first > 0);
    free(numbers);
    free(members);
}

TEST(a_run_of_the_released_version_is_followed_from_where_it_goes_on) {
    expect(0, "halowell run --from \"%s\"/format1/lcdm.hdf5 --out on --json", TEST_DATA_FOLDER);
    size_t count = count_rows("on/trees.hdf5", "TreeTimes/Time");
    double *times = read_dataset("on/trees.hdf5", "TreeTimes/Time", count);
    expect(0, "halowell info \"%s\"/format1/lcdm.hdf5 --json", TEST_DATA_FOLDER);
    assert_exactly(times[0], reported("a", NULL));
    assert_exactly(times[count - 1], 1);
    free(times);
}

TEST(a_run_without_halos_has_empty_trees) {
    expect(0, START " --steps 2 --moments 1000 --out r --json && test $(wc -l <r/subhalos.csv) = 1");
    assert_exactly(reported("trees", "moments"), 3);
    assert_exactly(read_number("r/trees.hdf5", "Header", "Ntrees_Total"), 0);
}

TEST(a_run_that_cannot_be_followed_goes_without_unless_that_was_asked_for) {
    expect(0, "halowell run --preset lcdm --particles 4 --steps 0 --moments 0 --out start && halowell "
              "convert start/final.hdf5 --out in.hdf5");
    hid_t file = H5Fopen("in.hdf5", H5F_ACC_RDWR, H5P_DEFAULT);
    H5Ldelete(file, "PartType1/ParticleIDs", H5P_DEFAULT);
    put_typed_rows(file, "PartType1/ParticleIDs", H5T_NATIVE_UINT64, (double[64]){1, 2, 3}, 64, 1);
    H5Fclose(file);
    expect_refusal(1, "halowell run --from in.hdf5 --steps 1 --moments 8 --out r", "many ids are duplicates");
    expect(0, "halowell run --from in.hdf5 --steps 1 --out r && test ! -e r/trees.hdf5");
    assert_contains(complained, "the run has no subhalos.csv or trees.hdf5");
    expect_refusal(2, "halowell run --preset phone --moments 8 --out sheet", "only under a cosmology");
    expect_refusal(2, START " --moments 1 --out one", "from 2 up, or 0");
}

TEST(somebody_elses_file_is_never_replaced) {
    const char *const names[] = {"subhalos.csv", "trees.hdf5", "subhalos_001.csv", "halos_000.csv"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        expect(0, "rm -rf r; mkdir r && echo mine >r/%s", names[i]);
        expect_refusal(1, BOX SNAPSHOTS " --overwrite --out r", "is in the way");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(results_are_the_same_whatever_the_threads_outputs_and_stops),
        IN_FOLDER(a_small_box_is_followed_from_its_first_halo),
        IN_FOLDER(a_run_of_the_released_version_is_followed_from_where_it_goes_on),
        IN_FOLDER(a_run_without_halos_has_empty_trees),
        IN_FOLDER(a_run_that_cannot_be_followed_goes_without_unless_that_was_asked_for),
        IN_FOLDER(somebody_elses_file_is_never_replaced)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
