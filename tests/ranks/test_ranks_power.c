/* The power spectrum, and the choice of whether it has shot noise, are the same on any count of ranks. */
#include "ranks/ranks.h"
#include "support/rng.h"

enum { ACROSS = 12 };

/* A shaken lattice in a box of side ACROSS, of which every `step`th point is kept. Stars lie among it. */
static void write_lattice(const char *path, int step) {
    rng random = {2};
    FILE *file = fopen(path, "w");
    fputs("id,kind,x,y,z,mass\n", file);
    int count = ACROSS * ACROSS * ACROSS;
    for (int point = 0; point < count; point += step) {
        fprintf(file, "%d,dark", point + 1);
        for (int axis = 0, rest = point; axis < 3; axis++, rest /= ACROSS)
            fprintf(file, ",%.6f", rest % ACROSS + rng_uniform(&random, 0.2, 0.8));
        fputs(",1\n", file);
    }
    fprintf(file, "%d,star,1,2,3,0.25\n%d,star,1,2,3,0.5\n", count + 1, count + 2);
    fclose(file);
}

TEST(for_a_whole_load_a_subsample_and_fewer_particles_than_ranks) {
    const struct {
        int step, ranks;
        const char *options;
    } cases[] = {{1, 3, "--mesh 64"}, {7, 2, ""}, {7, 5, "--kinds star"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_lattice("in.csv", cases[i].step);
        expect(0, "halowell power in.csv --box %d %s --out alone.csv", ACROSS, cases[i].options);
        expect(0, ON_RANKS("%d") " power in.csv --box %d %s --out shared.csv", cases[i].ranks, ACROSS,
               cases[i].options);
        expect(0, "cmp alone.csv shared.csv");
        /* Only a whole load's power is its raw power. */
        expect(cases[i].step == 1 ? 0 : 1, "awk -F, 'NR > 1 && $2 != $3 { exit 1 }' shared.csv");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(for_a_whole_load_a_subsample_and_fewer_particles_than_ranks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
