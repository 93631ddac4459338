/* The galaxy index and pictures have the same bytes on any count of ranks. */
#include "ranks/ranks.h"
#include "support/rng.h"

enum { CLUMPS = 12 };

/* Clumps of which some turn, with sites and wells among their rows. Only the gas has one mass. */
static void write_clumps(const char *path, int count, int rows_per_well) {
    static const char *const kinds[] = {"star", "star", "gas", "dark"};
    rng random = {1};
    FILE *file = fopen(path, "w");
    fputs("kind,x,y,z,vx,vy,vz,mass\n", file);
    for (int row = 0; row < count; row++) {
        const char *kind = row % rows_per_well ? kinds[rng_below(&random, COUNT_OF(kinds))]
                           : row % 3           ? "site"
                                               : "well";
        int clump = (int)rng_below(&random, CLUMPS);
        double offset[3], spin = clump % 2;
        for (int axis = 0; axis < 3; axis++) offset[axis] = rng_uniform(&random, -1, 1) * (1 + clump % 3);
        fprintf(file, "%s,%.5f,%.5f,%.5f,", kind, 3.3 * clump + offset[0], 17 * clump % 40 + offset[1],
                7 * clump % 40 + offset[2]);
        fprintf(file, "%.5f,%.5f,%.5f,%.5f\n", rng_uniform(&random, -1, 1) - spin * offset[1],
                rng_uniform(&random, -1, 1) + spin * offset[0], rng_uniform(&random, -1, 1),
                *kind == 'g' ? 1 : rng_uniform(&random, 0.1, 3));
    }
    fclose(file);
}

/* The command writes its files into the current folder, and finds its inputs in the one above. */
static void expect_the_same(int ranks, const char *command, const char *files) {
    expect(0, "rm -rf alone shared && mkdir alone shared");
    expect(0, "cd alone && halowell %s --box 40x40x40", command);
    expect(0, "cd shared && " ON_RANKS("%d") " %s --box 40x40x40 --threads 2", ranks, command);
    expect(0, "for file in %s; do cmp alone/$file shared/$file || exit 1; done", files);
}

#define TABLES " --out galaxies.csv --owners owners.csv --mass-function function.csv"
#define TABLE_NAMES "galaxies.csv owners.csv function.csv"

TEST(the_index_of_many_wells_or_of_fewer_particles_than_ranks) {
    write_clumps("in.csv", 9000, 29);
    expect_the_same(3, "index ../in.csv --bodies star,gas" TABLES, TABLE_NAMES);
    expect(
        0,
        "for word in disc elliptical dwarf satellite; do grep -q $word shared/galaxies.csv || exit 1; done");
    write_clumps("in.csv", 3, 29);
    expect_the_same(4, "index ../in.csv --bodies star,gas,dark --reach 20" TABLES, TABLE_NAMES);
}

TEST(the_index_with_wells_from_another_file) {
    write_clumps("in.csv", 4000, 29);
    write_clumps("wells.csv", 500, 7);
    expect_the_same(3, "index ../in.csv --wells ../wells.csv --bodies gas" TABLES, TABLE_NAMES);
}

TEST(pictures_in_each_colouring) {
    write_clumps("in.csv", 9000, 29);
    expect_the_same(3, "render ../in.csv --size 64 --color motion --axis x --out out.png", "out.png");
    expect_the_same(2, "render ../in.csv --size 256 --color galaxy --galaxy largest --slab 4 --out out.png",
                    "out.png");
}

TEST(a_run_with_wells) {
    write_clumps("in.csv", 600, 29);
    expect_the_same(2, "run --from ../in.csv --softening 1 --dt 0.01 --steps 2 --out run",
                    "run/final.png run/galaxies.csv");
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(the_index_of_many_wells_or_of_fewer_particles_than_ranks),
                                       IN_FOLDER(the_index_with_wells_from_another_file),
                                       IN_FOLDER(pictures_in_each_colouring), IN_FOLDER(a_run_with_wells)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
