/* Halos and subhalos have the same bytes on any count of ranks. */
#include "ranks/ranks.h"
#include "support/rng.h"

#define READ "in.ecsv --box 10 --units Mpc/h,1e10Msun/h,km/s --threads 1"

typedef struct clump {
    double centre, width; /* on every axis */
    int count;
} clump;

/* Every seventh is a star, and every fiftieth is on the same point as the one before it. */
static void write_clump(FILE *file, rng *random, clump made, double mass) {
    double at[3] = {0}, speed = 3 * sqrt(made.count * mass / made.width);
    for (int i = 0; i < made.count; i++) {
        double spread = made.width * rng_uniform(random, 0.2, 1);
        for (int axis = 0; axis < 3 && i % 50 != 49; axis++)
            at[axis] = fmod(made.centre + 1000 + spread * rng_normal(random), 10);
        fprintf(file, "%s,%.7f,%.7f,%.7f", i % 7 ? "dark" : "star", at[0], at[1], at[2]);
        for (int axis = 0; axis < 3; axis++) fprintf(file, ",%.4f", speed * rng_normal(random));
        fprintf(file, ",%g\n", i % 7 ? mass : mass * rng_uniform(random, 0.5, 1.5));
    }
}

/* The box has about the mean density of its cosmology. */
static void write_box(const clump *clumps, size_t count) {
    FILE *file = fopen("in.ecsv", "w");
    rng random = {1};
    int total = 0;
    fputs("# %ECSV 1.0\n# ---\n# delimiter: ','\n# meta: {comoving: true, a: 1, hubble: 0.7, omega_matter: "
          "0.3, "
          "omega_lambda: 0.7}\nkind,x,y,z,vx,vy,vz,mass\n",
          file);
    for (size_t i = 0; i < count; i++) total += clumps[i].count;
    for (size_t i = 0; i < count; i++) write_clump(file, &random, clumps[i], 8300.0 / total);
    assert_int_equal(fclose(file), 0);
}

#define OUTPUTS(prefix)                                                                                      \
    " --out " prefix "s.csv --halos " prefix "h.csv --members " prefix "m.csv --mass-function " prefix "f."  \
    "csv"

/* Returns how many halos there are. */
static double assert_same_on(int ranks, const char *options) {
    expect(0, "halowell subhalos " READ " %s" OUTPUTS("alone_"), options);
    expect(0, ON_RANKS("%d") " subhalos " READ " %s --json" OUTPUTS("shared_"), ranks, options);
    double halos = reported("halos", NULL);
    expect(0, "for f in s h m f; do cmp alone_$f.csv shared_$f.csv || exit 1; done");
    return halos;
}

/* The first clumps lie across the box's corner and its middle, where the domains meet. Those of one size tie
 * in mass, since the stars are not linked. */
TEST(halos_that_span_domains_are_whole) {
    const clump clumps[] = {{0, 0.25, 900},  {5, 0.2, 600},   {5.25, 0.04, 120}, {2.5, 0.03, 70},
                            {7.5, 0.03, 70}, {3.5, 0.03, 70}, {5, 30, 2500}};
    write_box(clumps, COUNT_OF(clumps));
    assert_true(assert_same_on(3, "") >= 5);
    /* So long a link joins the background into one web that winds through every domain. */
    assert_true(assert_same_on(5, "--link 0.95 --min-members 2") > 50);
}

TEST(whether_one_halo_has_nearly_all_or_ranks_have_none) {
    write_box((clump[]){{5, 0.15, 2700}, {5, 30, 300}}, 2);
    assert_true(assert_same_on(2, "") >= 1);
    write_box(&(clump){5, 0.01, 4}, 1);
    assert_exactly(assert_same_on(5, "--link-length 1 --min-members 2 --min-bound 2"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(halos_that_span_domains_are_whole),
                                       IN_FOLDER(whether_one_halo_has_nearly_all_or_ranks_have_none)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
