/* A snapshot has the same bytes on any count of ranks. */
#include "ranks/mixture.h"
#include "ranks/ranks.h"

TEST(whatever_its_kinds_and_however_few_its_particles) {
    /* The dark matter of the first fills more than one chunk. */
    const struct { int particles, ranks; } cases[] = {{60000, 3}, {2, 5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_mixture("in.csv", cases[i].particles);
        expect(0, "halowell convert in.csv --box 10 --out alone.hdf5");
        expect(0, ON_RANKS("%d") " convert in.csv --box 10 --out shared.hdf5 --json", cases[i].ranks);
        assert_exactly(reported("ranks", NULL), cases[i].ranks);
        expect(0, "cmp alone.hdf5 shared.hdf5");
    }
}

TEST(between_two_steps_and_with_potentials) {
#define RUN " run --from in.csv --box 10 --softening 0.2 --dt 0.01 --steps 2 --snapshots 0.015 --potential"
    write_mixture("in.csv", 300);
    expect(0, "halowell" RUN " --out alone");
    expect(0, ON_RANKS("3") RUN " --out shared && diff -r alone shared");
}

/* Seven chunks, of which those of the velocities are all zero. */
TEST(in_several_rounds_unless_a_rank_cannot_write_its_share) {
    expect(0, "awk 'BEGIN { print \"x,y,z\"; for (i = 0; i < 200000; i++) "
              "print i %% 70, int(i / 70) %% 70, int(i / 4900) }' >in.csv");
    expect(0, "halowell convert in.csv --box 70 --out alone.hdf5");
#define COPY " convert alone.hdf5 --out shared.hdf5"
    /* In blocks of 512 bytes: enough for MPI's shared memory, and half of the snapshot. */
    write_text("limited.sh", "ulimit -f 10000 && exec halowell-mpi \"$@\"");
    expect_refusal(1, ON_RANKS("1") COPY " : -n 1 sh limited.sh" COPY,
                   "shared.hdf5: cannot write: File too large");
    expect(0, ON_RANKS("2") COPY " && cmp alone.hdf5 shared.hdf5");
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(whatever_its_kinds_and_however_few_its_particles),
                                       IN_FOLDER(between_two_steps_and_with_potentials),
                                       IN_FOLDER(in_several_rounds_unless_a_rank_cannot_write_its_share)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
