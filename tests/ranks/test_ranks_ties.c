/* Runs in which only the particles' rows can tell them apart, or tell a rank that there are any. */
#include "ranks/ranks.h"
#include "support/rng.h"

/* Heavy dark particles elsewhere give the dark ones of the pairs a wider default softening than the stars. */
static void write_pairs(void) {
    enum { PAIRS = 110 };
    FILE *file = fopen("in.csv", "w");
    fputs("kind,x,y,z,mass\n", file);
    for (int pass = 0; pass < 3; pass++) {
        rng random = {3};
        double spread = pass < 2 ? 1 : 49;
        for (int i = 0; i < PAIRS; i++) {
            fputs(pass < 2 && (i + pass) % 2 ? "star" : "dark", file);
            for (int axis = 0; axis < 3; axis++)
                fprintf(file, ",%g", 50 + rng_uniform(&random, -spread, spread));
            fputs(pass < 2 ? ",1\n" : ",20\n", file);
        }
    }
    fclose(file);
}

TEST(a_star_and_a_dark_particle_on_each_point_take_the_same_sub_steps) {
#define PAIRS_RUN " run --from in.csv --box 100 --dt 0.02 --steps 1 --max-substeps 4 --threads 1"
    write_pairs();
    expect(0, "halowell" PAIRS_RUN " --out alone");
    expect(0, ON_RANKS("3") PAIRS_RUN " --out shared && diff -r alone shared");
}

TEST(one_particle_with_the_id_0_is_saved_alike) {
#define LONE_RUN " run --from in.csv --box 10 --dt 0.01 --steps 1 --snapshots 0.005 --threads 1"
    write_text("in.csv", "x,y,z\n5,5,5\n");
    expect(0, "halowell" LONE_RUN " --out alone");
    expect(0, ON_RANKS("2") LONE_RUN " --out shared && diff -r alone shared");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_star_and_a_dark_particle_on_each_point_take_the_same_sub_steps),
        IN_FOLDER(one_particle_with_the_id_0_is_saved_alike)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
