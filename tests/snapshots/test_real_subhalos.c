/* The subhalos of real simulations, matched by their members to those of SUBFIND and Rockstar. */
#include <stdio.h>

#include "files/hdf5_files.h"
#include "files/numbers.h"

enum { PARTICLES = 64 * 64 * 64, FEWEST_COMPARED = 50 };

/* Another finder's catalogue, with the names of its members' dataset and of two columns. */
typedef struct peer {
    const char *file, *members, *count, *parent;
    int lowest_of_satellite; /* in the column `parent` */
} peer;

static const peer SUBFIND = {"subfind_subhalos", "subfind_sub", "npart", "rank", .lowest_of_satellite = 1},
                  ROCKSTAR = {"rockstar", "rockstar_halo", "nbound", "parent", .lowest_of_satellite = 0};

typedef struct agreement {
    double found[2], all[2]; /* of the centrals and the satellites */
    double median_vmax[2];   /* ours over theirs */
} agreement;

/* For each pair of rows, the shared members squared over the product of the two counts. */
static double *merits(const double *theirs, size_t their_rows, const int *ours, size_t our_rows) {
    double *merit = zeroed_array(their_rows * our_rows, sizeof *merit);
    double *their_counts = zeroed_array(their_rows + our_rows, sizeof *their_counts),
           *our_counts = their_counts + their_rows;
    for (size_t i = 0; i < PARTICLES; i++) {
        if (theirs[i] >= 0) their_counts[(size_t)theirs[i]]++;
        if (ours[i] >= 0) our_counts[ours[i]]++;
        if (theirs[i] >= 0 && ours[i] >= 0) merit[(size_t)theirs[i] * our_rows + (size_t)ours[i]]++;
    }
    for (size_t i = 0; i < their_rows * our_rows; i++)
        if (merit[i] > 0) merit[i] *= merit[i] / their_counts[i / our_rows] / our_counts[i % our_rows];
    free(their_counts);
    return merit;
}

/* Two rows match if each is the other's best, with a merit of at least 0.1. */
static size_t match_of(const double *merit, size_t their_rows, size_t our_rows, size_t row) {
    size_t best = 0;
    for (size_t i = 0; i < our_rows; i++)
        if (merit[row * our_rows + i] > merit[row * our_rows + best]) best = i;
    for (size_t other = 0; other < their_rows; other++)
        if (merit[other * our_rows + best] > merit[row * our_rows + best]) return SIZE_MAX;
    return merit[row * our_rows + best] >= 0.1 ? best : SIZE_MAX;
}

static agreement compare(const char *prefix, peer other, const numbers *ours, const int *our_rows) {
    expect(0,
           "awk -F, 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; print \"count,parent,vmax\"; next } "
           "{ print $at[\"%s\"] \",\" $at[\"%s\"] \",\" $at[\"vmax\"] }' data/finders/%s_%s.csv >theirs.csv",
           other.count, other.parent, prefix, other.file);
    numbers theirs = read_numbers("theirs.csv", "count,parent,vmax");
    double *their_rows = read_dataset("members.hdf5", other.members, PARTICLES);
    double *merit = merits(their_rows, theirs.rows, our_rows, ours->rows);
    double *ratios = zeroed_array(theirs.rows, sizeof *ratios);
    agreement result = {0};
    for (int satellites = 0; satellites < 2; satellites++) {
        size_t found = 0;
        for (size_t row = 0; row < theirs.rows; row++) {
            const double *cells = row_of(&theirs, row);
            if (cells[0] < FEWEST_COMPARED || (cells[1] >= other.lowest_of_satellite) != satellites) continue;
            size_t same = match_of(merit, theirs.rows, ours->rows, row);
            if (same != SIZE_MAX) ratios[found++] = *cell_of(ours, same, "vmax") / cells[2];
            result.all[satellites]++;
        }
        qsort(ratios, found, sizeof *ratios, compare_doubles);
        result.found[satellites] = (double)found;
        result.median_vmax[satellites] = ratios[found / 2];
        print_message("%s, %s: %zu of %.0f %s, with a median Vmax ratio of %.3f\n", prefix, other.file, found,
                      result.all[satellites], satellites ? "satellites" : "centrals", ratios[found / 2]);
    }
    void *const arrays[] = {ratios, merit, their_rows, theirs.cells};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
    return result;
}

static void check_box(const char *snapshot, const char *prefix, size_t first_id) {
    link_real_data();
    expect(0,
           "halowell subhalos data/%s --out s.csv --members m.csv && ln -s data/finders/%s_members.hdf5 "
           "members.hdf5",
           snapshot, prefix);
    numbers ours = read_numbers("s.csv", SUBHALO_COLUMNS), members = read_numbers("m.csv", "id,subhalo");
    int *our_rows = zeroed_array(PARTICLES, sizeof *our_rows);
    for (size_t i = 0; i < PARTICLES; i++) our_rows[i] = -1;
    for (size_t i = 0; i < members.rows; i++) {
        const double *cells = row_of(&members, i);
        if (cells[1] >= 0) our_rows[(size_t)cells[0] - first_id] = (int)cells[1];
    }
    agreement subfind = compare(prefix, SUBFIND, &ours, our_rows),
              rockstar = compare(prefix, ROCKSTAR, &ours, our_rows);
    assert_true(subfind.all[0] > 200 && subfind.found[0] >= 0.98 * subfind.all[0]);
    assert_true(subfind.all[1] > 10 && subfind.found[1] >= 0.9 * subfind.all[1]);
    assert_true(rockstar.all[1] > 10 && rockstar.found[1] >= 0.85 * rockstar.all[1]);
    for (int satellites = 0; satellites < 2; satellites++) {
        assert_within(subfind.median_vmax[satellites], 1, 0.02);
        assert_within(rockstar.median_vmax[satellites], 1, 0.02);
    }
    void *const arrays[] = {our_rows, ours.cells, members.cells};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) free(arrays[i]);
}

TEST(the_peers_subhalos_are_found_in_gadgets_box) {
    check_box("gadget4_box/z0.hdf5", "gadget4_box", 1);
}

TEST(the_peers_subhalos_are_found_in_a_box_of_our_own) {
    check_box("finders/hw32_z0.hdf5", "hw32", 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(the_peers_subhalos_are_found_in_gadgets_box),
                                       IN_FOLDER(the_peers_subhalos_are_found_in_a_box_of_our_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
