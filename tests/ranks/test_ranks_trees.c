/* The trees command leaves the same bytes on any count of ranks. */
#include "ranks/ranks.h"

TEST(trees_from_snapshots_are_the_same_among_ranks) {
    expect(0, "halowell run --preset lcdm --particles 12 --box 5 --sigma8 2 --z-start 7 --accuracy 0.01 "
              "--until 0.3 "
              "--snapshots 0.2,0.23,0.26 --moments 0 --threads 1 --out run");
    expect(0, "halowell trees run/*.hdf5 --out alone --json");
    assert_true(reported("trees", "nodes") > 10);
    expect(0, ON_RANKS("3") " trees run/*.hdf5 --threads 1 --out shared && diff -r alone shared");
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(trees_from_snapshots_are_the_same_among_ranks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
