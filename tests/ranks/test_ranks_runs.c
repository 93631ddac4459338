/* A cosmological run leaves the same bytes on any count of ranks, however it is stopped. */
#include "files/hdf5_files.h"
#include "ranks/ranks.h"
#include "support/rng.h"

#define BOX " run --preset lcdm --particles 10 --box 4 --sigma8 2 --z-start 7 --accuracy 0.01 --threads 1"
#define WHOLE_RUN BOX " --until 0.3 --snapshots 0.21"

static void assert_goes_on_to_the_whole(int ranks) {
    expect(0, ON_RANKS("%d") " run --from part/resume.hdf5 --out part", ranks);
    expect(0, "diff -r alone part && rm -r part");
}

/* Starts the run on three ranks, and sends one of them a signal once there is a checkpoint. */
static void signal_one_rank(int status, const char *signal) {
    expect(
        status,
        MPIRUN
        " -n 3 sh -c 'echo $$ >pid$OMPI_COMM_WORLD_RANK; exec halowell-mpi" WHOLE_RUN
        " --checkpoint 1e-9 --out part' & "
        "until [ -e part/resume.hdf5 ] || ! kill -0 $!; do sleep 0.002; done; kill -%s $(cat pid1); wait $!",
        signal);
}

TEST(a_lambda_cdm_run_is_the_same_on_any_count_and_across_stops) {
    expect(0, "halowell" WHOLE_RUN " --out alone --json");
    assert_true(reported("trees", "nodes") > 10);
    const int counts[] = {1, 2, 5, 8};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        expect(0, ON_RANKS("%d") WHOLE_RUN " --out shared --json", counts[i]);
        assert_exactly(reported("ranks", NULL), counts[i]);
        expect(0, "diff -r alone shared && rm -r shared");
    }
    signal_one_rank(128 + 15, "TERM");
    assert_contains(complained, "To go on: halowell-mpi run --from part/resume.hdf5");
    assert_goes_on_to_the_whole(2);
    signal_one_rank(128 + 9, "KILL");
    assert_goes_on_to_the_whole(1);
    expect(0, ON_RANKS("3") " run --from alone/snapshot_000.hdf5 --until 0.3 --out rest");
    expect(0, "for name in final.hdf5 subhalos.csv trees.hdf5; do cmp alone/$name rest/$name || exit; done");
}

/* At a = 0.25 in a box of 16 Mpc/h. The first `clumped` particles are in one halo. */
static void write_box(int count, int clumped) {
    const double critical_density = 27.7537;
    double(*positions)[3] = zeroed_array((size_t)count, sizeof *positions),
    (*velocities)[3] = zeroed_array((size_t)count, sizeof *velocities);
    rng random = {2};
    for (int i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) {
            positions[i][axis] = i < clumped ? 8 + 0.6 * rng_normal(&random) : rng_uniform(&random, 0, 16);
            velocities[i][axis] = 500 * rng_normal(&random);
        }
    hid_t file = foreign_header("in.hdf5", 0.3);
    put_numbers(file, "Header", "MassTable", (double[6]){0, 0.3 * critical_density * 16 * 16 * 16 / count},
                6);
    put_number(file, "Header", "OmegaLambda", 0.7);
    put_rows(file, "PartType1/Coordinates", *positions, (hsize_t)count, 3);
    put_rows(file, "PartType1/Velocities", *velocities, (hsize_t)count, 3);
    H5Fclose(file);
    free(positions);
    free(velocities);
}

TEST(so_is_one_giant_halo_and_a_box_of_fewer_particles_than_ranks) {
#define FROM_FILE " run --from in.hdf5 --units Mpc/h,1e10Msun/h,km/s --softening 0.3 --steps 1 --threads 1"
    /* The mesh of the first has eight tiles, which meet in the halo. So its sub-steps cross domains. */
    const struct { int count, clumped, halos; } boxes[] = {{6000, 5400, 1}, {3, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) {
        write_box(boxes[i].count, boxes[i].clumped);
        expect(0, "halowell" FROM_FILE " --out alone --json");
        assert_exactly(reported("halos", NULL), boxes[i].halos);
        expect(0, ON_RANKS("5") FROM_FILE " --out shared && diff -r alone shared && rm -r alone shared");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_lambda_cdm_run_is_the_same_on_any_count_and_across_stops),
        IN_FOLDER(so_is_one_giant_halo_and_a_box_of_fewer_particles_than_ranks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
