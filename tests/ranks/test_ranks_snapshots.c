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

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(whatever_its_kinds_and_however_few_its_particles),
                                       IN_FOLDER(between_two_steps_and_with_potentials)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
