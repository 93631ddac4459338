/* The trees command, and the layout of trees.hdf5. */
#include "files/hdf5_files.h"
#include "halowell/jobs.h"
#include "support/rng.h"

/* ---- The layout ---- */

enum {
    DESCENDANT,
    MAIN,
    FIRST,
    NEXT,
    CENTRAL,
    NEXT_IN_HALO,
    FIRST_DESCENDANT,
    TREE,
    INDEX,
    SNAP,
    TRACK,
    GROUP,
    COLUMNS
};
static const char *const NAMES[COLUMNS] = {"TreeDescendant",
                                           "TreeMainProgenitor",
                                           "TreeFirstProgenitor",
                                           "TreeNextProgenitor",
                                           "TreeFirstHaloInFOFgroup",
                                           "TreeNextHaloInFOFgroup",
                                           "TreeFirstDescendant",
                                           "TreeID",
                                           "TreeIndex",
                                           "SnapNum",
                                           "TrackID",
                                           "GroupNr"};

typedef struct tree {
    double *columns[COLUMNS];
    size_t first, count;
} tree;

static int at(const tree *self, int column, int node) {
    assert_in_range(node, 0, self->count - 1);
    return (int)self->columns[column][self->first + (size_t)node];
}

/* How many times a node is in the chain that starts at `first`. */
static int count_in_chain(const tree *self, int first, int next_column, int node) {
    int found = 0;
    for (int link = first, length = 0; link >= 0; link = at(self, next_column, link)) {
        assert_true((size_t)++length <= self->count);
        found += link == node;
    }
    return found;
}

/* Returns whether the node merges into another track. */
static bool check_node(const tree *self, int node) {
    int descendant = at(self, DESCENDANT, node), main = at(self, MAIN, node),
        central = at(self, CENTRAL, node);
    assert_int_equal(at(self, INDEX, node), node);
    assert_true(node == 0 || at(self, SNAP, node) <= at(self, SNAP, node - 1));
    assert_int_equal(at(self, FIRST, node), main);
    if (main >= 0) assert_int_equal(at(self, DESCENDANT, main), node);
    assert_int_equal(at(self, SNAP, central), at(self, SNAP, node));
    assert_int_equal(at(self, GROUP, central), at(self, GROUP, node));
    assert_int_equal(count_in_chain(self, central, NEXT_IN_HALO, node), 1);
    if (descendant < 0) return false;
    assert_int_equal(at(self, SNAP, descendant), at(self, SNAP, node) + 1);
    assert_int_equal(count_in_chain(self, at(self, FIRST, descendant), NEXT, node), 1);
    bool is_main = at(self, MAIN, descendant) == node;
    assert_int_equal(at(self, FIRST_DESCENDANT, node), is_main ? descendant : -1);
    assert_true(is_main || at(self, TRACK, descendant) != at(self, TRACK, node));
    return !is_main;
}

/* Returns the count of mergers. */
static int check_layout(const char *path) {
    size_t trees = (size_t)read_number(path, "Header", "Ntrees_Total"),
           nodes = (size_t)read_number(path, "Header", "Nhalos_Total");
    double *offsets = read_dataset(path, "TreeTable/StartOffset", trees),
           *lengths = read_dataset(path, "TreeTable/Length", trees);
    assert_exactly(read_number(path, "Header", "LastSnapShotNr") + 1,
                   (double)count_rows(path, "TreeTimes/Redshift"));
    tree self = {0};
    for (int column = 0; column < COLUMNS; column++) {
        char name[64];
        snprintf(name, sizeof name, "TreeHalos/%s", NAMES[column]);
        self.columns[column] = read_dataset(path, name, nodes);
    }
    int mergers = 0;
    for (size_t number = 0; number < trees; number++, self.first += self.count) {
        assert_exactly(offsets[number], (double)self.first);
        self.count = (size_t)lengths[number];
        for (int node = 0; node < (int)self.count; node++) {
            assert_int_equal(at(&self, TREE, node), number);
            mergers += check_node(&self, node);
        }
    }
    assert_int_equal(self.first, nodes);
    for (int column = 0; column < COLUMNS; column++) free(self.columns[column]);
    free(offsets);
    free(lengths);
    return mergers;
}

TEST(a_runs_snapshots_give_the_trees_that_the_run_found) {
    /* Each time 0.1^(k/9) is at a step, since those are at 0.1^(n/63). */
    char times[256] = "";
    for (int k = 9; k >= 0; k--)
        snprintf(times + strlen(times), sizeof times - strlen(times), "%s%.17g", k < 9 ? "," : "",
                 pow(0.1, k / 9.0));
    expect(0,
           "halowell run --preset lcdm --particles 16 --box 8 --z-start 11 --moments 10 --snapshots %s --out "
           "run",
           times);
    assert_true(check_layout("run/trees.hdf5") > 0);
    expect(0, "halowell trees $(ls -r run/snapshot_*) run/snapshot_003.hdf5 --threads 3 --out again --json");
    assert_exactly(reported("trees", "moments"), 10);
    expect(0, "cd again && for name in *; do cmp $name ../run/$name || exit; done; test $(ls | wc -l) = 23");

    expect_refusal(1, "halowell trees run/snapshot_* run/final.hdf5 --out twice", "are both at a = 1");
    expect_refusal(1, "halowell trees run/snapshot_* --overwrite --out run", "holds a run's results");
    expect_refusal(1, "halowell trees run/snapshot_009.hdf5 --out again", "or --overwrite");
    expect(0, "halowell trees run/snapshot_009.hdf5 --overwrite --out again && test $(ls again | wc -l) = 5");
}

/* ---- Another code's snapshots ---- */

enum { CLUMP = 100, FIELD = 500, COUNT = CLUMP + FIELD, PARTS = 2 };
typedef enum numbering { LASTING, AFRESH, REPEATED, OTHERS, NONE } numbering;

/* A cold clump among scattered particles, in a box of 16 kpc/h, split over two files. All drift along x. */
static void write_snapshot(const char *name, double a, numbering ids) {
    double positions[COUNT][3], numbers[COUNT], velocities[COUNT][3] = {{0}};
    rng random = {5};
    for (int i = 0; i < COUNT; i++) {
        for (int axis = 0; axis < 3; axis++)
            positions[i][axis] = i < CLUMP ? rng_uniform(&random, 4, 4.2) : rng_uniform(&random, 0, 16);
        positions[i][0] = fmod(positions[i][0] + a, 16);
        numbers[i] = ids == AFRESH     ? (i * 7 + 250) % COUNT
                     : ids == REPEATED ? i % CLUMP
                     : ids == OTHERS   ? i + COUNT
                                       : i;
    }
    for (int part = 0; part < PARTS; part++) {
        char path[64];
        snprintf(path, sizeof path, "%s.%d.hdf5", name, part);
        hid_t file = foreign_header(path, 0.3);
        size_t rows = COUNT / PARTS, first = (size_t)part * rows;
        put_number(file, "Header", "Time", a);
        put_number(file, "Header", "Redshift", 1 / a - 1);
        put_number(file, "Header", "NumFilesPerSnapshot", PARTS);
        put_numbers(file, "Header", "MassTable", (double[6]){0, 1e-3}, 6);
        put_rows(file, "PartType1/Coordinates", positions[first], rows, 3);
        put_rows(file, "PartType1/Velocities", velocities[first], rows, 3);
        if (ids != NONE)
            put_typed_rows(file, "PartType1/ParticleIDs", H5T_NATIVE_UINT32, numbers + first, rows, 1);
        H5Fclose(file);
    }
}

#define TREES "halowell trees --units kpc/h,1e10Msun/h,km/s "

TEST(snapshots_in_parts_are_ordered_by_time_and_written_in_ytrees_units) {
    const double times[] = {0.25, 0.5, 1};
    write_snapshot("c", times[0], LASTING);
    write_snapshot("a", times[1], LASTING);
    write_snapshot("b", times[2], LASTING);
    expect(0, TREES "*.hdf5 --out t");
    assert_int_equal(check_layout("t/trees.hdf5"), 0);
    assert_relative(read_number("t/trees.hdf5", "Parameters", "BoxSize"), 0.016, 1e-6);

    hw_stored_trees *stored;
    assert_ok(hw_trees_read("t/trees.hdf5", &stored, &last_error));
    assert_int_equal(stored->trees.node_count, 3);
    assert_int_equal(stored->info.tracks, 1);
    for (int i = 0; i < 3; i++) {
        const hw_merger_node *node = &stored->trees.nodes[2 - i];
        assert_exactly(stored->info.moments[i].a, times[i]);
        assert_int_equal(node->moment, i);
        assert_within(node->position[0], (4.1 + times[i]) / 1000, 1e-4);
        assert_in_range(node->members, CLUMP, CLUMP + 2);
        assert_relative(node->mass, 1e-3 * node->members, 1e-6);
    }
    assert_string_equal(hw_trees_units(&stored->info).names[0], "Mpc/h");
    hw_trees_destroy(stored);

    hid_t file = H5Fopen("t/trees.hdf5", H5F_ACC_RDWR, H5P_DEFAULT);
    H5Ldelete(file, "TreeHalos/TreeMainProgenitor", H5P_DEFAULT);
    put_typed_rows(file, "TreeHalos/TreeMainProgenitor", H5T_NATIVE_INT32, (double[]){1, 2, 0}, 3, 1);
    H5Fclose(file);
    assert_fails_with(HW_BAD_INPUT, hw_trees_read("t/trees.hdf5", &stored, &last_error));
    assert_contains(last_error.message, "impossible link");
    assert_fails_with(HW_BAD_INPUT, hw_trees_read("a.0.hdf5", &stored, &last_error));
}

static void set_box(const char *name, double side) {
    for (int part = 0; part < PARTS; part++) {
        char path[64];
        snprintf(path, sizeof path, "%s.%d.hdf5", name, part);
        hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT);
        put_number(file, "Header", "BoxSize", side);
        H5Fclose(file);
    }
}

TEST(a_cut_outs_halos_are_those_that_its_subhalos_are_in) {
    write_snapshot("a", 1, LASTING);
    set_box("a", 200);
    expect(0, TREES "a --out t");
    expect(0, "halowell subhalos a --units kpc/h,1e10Msun/h,km/s --halos h.csv && cmp h.csv t/halos.csv");
}

TEST(snapshots_that_cannot_be_followed_are_refused_and_leave_nothing) {
    const struct {
        numbering ids;
        const char *cause;
    } cases[] = {{AFRESH, "numbered afresh"},
                 {REPEATED, "repeat another's"},
                 {OTHERS, "not those of the snapshot before"},
                 {NONE, "lacks ParticleIDs"}};
    write_snapshot("a", 0.5, LASTING);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_snapshot("b", 1, cases[i].ids);
        expect_refusal(1, TREES "a.0.hdf5 b --out t", cases[i].cause);
    }
    write_snapshot("b", 1, LASTING);
    set_box("b", 20);
    expect_refusal(1, TREES "*.hdf5 --out t", "their box is 16 and 20");
    write_text("table.csv", EVERY_KIND);
    expect_refusal(1, TREES "a table.csv --out t", "table.csv is not a snapshot");
    expect_refusal(1, TREES "a missing.hdf5 --out t", "missing.hdf5: cannot read");
    expect_refusal(2, TREES "--out t", "give the snapshots");
    expect_refusal(2, TREES "a", "give --out DIR");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_runs_snapshots_give_the_trees_that_the_run_found),
        IN_FOLDER(snapshots_in_parts_are_ordered_by_time_and_written_in_ytrees_units),
        IN_FOLDER(a_cut_outs_halos_are_those_that_its_subhalos_are_in),
        IN_FOLDER(snapshots_that_cannot_be_followed_are_refused_and_leave_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
