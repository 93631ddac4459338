/* A failure on any rank ends them all, with one message and nothing left behind. */
#include "ranks/ranks.h"

TEST(what_cannot_be_shared_is_refused) {
    write_text("sheet.csv", EVERY_KIND);
    write_text("in.csv", "x,y,z\n1,2,3\n4,5,6\n");
    expect_refusal(1, ON_RANKS("2") " run --out r", "a game's universe is a sheet");
    expect_refusal(1, ON_RANKS("2") " forces sheet.csv --field 64 --out a.csv", "this is a sheet");
    expect_refusal(1, ON_RANKS("2") " run --from in.csv --open --time 1 --out r", "this is an open world");
    expect_refusal(1, ON_RANKS("2") " convert - --box 10 --out a.hdf5 <in.csv", "standard input");
    expect_refusal(2, ON_RANKS("2") " run --presets lcdm", "is not an option");
}

TEST(a_failure_of_one_rank_is_everybodys) {
    expect(0, "mkdir r elsewhere && echo mine >r/final.hdf5");
    write_text("in.csv", "x,y,z\n1,2,3\n4,5,6\n");
    /* Only the root looks at the folder, and only the last rank lacks the input. */
    expect_refusal(1, ON_RANKS("3") " run --from in.csv --box 10 --time 1 --out r", "is in the way");
    expect_refusal(1,
                   MPIRUN " -n 2 halowell-mpi convert in.csv --box 10 --out a.hdf5 : "
                          "-n 1 --wdir elsewhere halowell-mpi convert in.csv --box 10 --out a.hdf5",
                   "in.csv: cannot read");
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(what_cannot_be_shared_is_refused),
                                       IN_FOLDER(a_failure_of_one_rank_is_everybodys)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
