/* A snapshot has the same bytes on any count of ranks. */
#include "ranks/ranks.h"
#include "support/rng.h"

/* Kinds and ids in no order, and columns that vary in some kinds and not in others. */
static void write_mixture(const char *path, int count) {
    static const char *const kinds[] = {"dark", "star", "dark", "gas", "dark", "dark", "star"};
    rng random = {1};
    FILE *file = fopen(path, "w");
    fputs("id,kind,x,y,z,vx,vy,vz,mass,softening\n", file);
    for (int row = 0; row < count; row++) {
        const char *kind = row == count / 2 ? "well" : kinds[rng_below(&random, COUNT_OF(kinds))];
        fprintf(file, "%d,%s", row * 7919 % 100003, kind);
        for (int i = 0; i < 6; i++) fprintf(file, ",%.6f", rng_uniform(&random, 0, 10));
        fprintf(file, ",%d,%s\n", *kind == 's' ? 1 + row % 3 : 1, row == count - 1 ? "0.25" : "");
    }
    fclose(file);
}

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

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(whatever_its_kinds_and_however_few_its_particles)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
