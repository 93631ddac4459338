/* Saved worlds as files: `convert` writes them, and every command reads them. */
#include "files/numbers.h"

#define QUIETLY " >/dev/null 2>&1"

static void make_box(void) {
    expect(0, "halowell run --preset lcdm --particles 12 --box 10 --until 0.3 --out r" QUIETLY
              " && halowell convert r/final.hdf5 --out box.halowell");
}

TEST(a_table_comes_back_from_one_as_it_was) {
    write_text("in.csv", EVERY_KIND);
    expect(0, "halowell convert in.csv --field 64 --out w.halowell" QUIETLY
              " && mv w.halowell nameless && halowell convert nameless --out o.csv" QUIETLY " && cat o.csv");
    assert_string_equal(printed, EVERY_KIND);
}

TEST(every_command_gives_what_it_gives_for_the_snapshot) {
    make_box();
    const char *commands[] = {"convert", "halos --min-members 8", "power",
                              "forces",  "convert --open",        "halos --min-members 8 --hubble 0.7"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        expect(
            0,
            "halowell %s r/final.hdf5 --out a.csv && halowell %s box.halowell --out b.csv && cmp a.csv b.csv",
            commands[i], commands[i]);
    expect(0, "halowell render box.halowell --size 64 --out p.png && halowell info box.halowell");
    assert_contains(printed, "Halowell saved world");
    expect(0, "halowell convert r/final.hdf5 --out box.hdf5 && for from in hdf5 halowell; do "
              "halowell run --from box.$from --steps 2 --out $from && "
              "halowell convert $from/final.hdf5 --out $from.csv || exit 1; done; cmp hdf5.csv halowell.csv");
}

TEST(an_expanding_one_that_is_held_still_keeps_its_peculiar_velocities) {
    make_box();
    expect(0, "halowell run --from box.halowell --dt 1e-12 --steps 1 --out still");
    sample before = sample_box(10, 10, 10), after = sample_box(10, 10, 10);
    read_volume("r/final.hdf5", &before);
    read_volume("still/final.hdf5", &after);
    assert_int_equal(after.count, 12 * 12 * 12);
    for (size_t i = 0; i < after.count; i++)
        assert_within(after.particles[i].velocity[0], before.particles[i].velocity[0], 1e-3);
    sample_free(&before);
    sample_free(&after);
}

TEST(a_thinned_box_has_the_mass_that_its_cosmology_needs) {
    make_box();
    expect(
        0,
        "halowell convert box.halowell --thin 500 --out a.halowell && "
        "halowell convert r/final.hdf5 --thin 500 --seed 1 --out b.halowell && cmp a.halowell b.halowell &&"
        "halowell convert r/final.hdf5 --thin 500 --seed 2 --out c.halowell && ! cmp a.halowell c.halowell");
    expect(0, "halowell run --from a.halowell --steps 1 --out on" QUIETLY
              " && halowell convert on/final.hdf5 --out - 2>/dev/null | wc -l");
    assert_string_equal(printed, "501\n");
    expect_refusal(2, "halowell convert box.halowell --seed 2 --out d.halowell", "give --thin");
}

TEST(a_damaged_one_is_refused_with_the_cause) {
    make_box();
    expect(0, "head -c 9000 box.halowell >short.halowell && cp box.halowell hit.halowell && "
              "printf xyz | dd of=hit.halowell bs=1 seek=9000 conv=notrunc && echo x,y >text.halowell");
    expect_refusal(1, "halowell info short.halowell", "cut short");
    expect_refusal(1, "halowell halos hit.halowell --out h.csv", "checksum");
    expect_refusal(1, "halowell info text.halowell", "saved world");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_table_comes_back_from_one_as_it_was),
        IN_FOLDER(every_command_gives_what_it_gives_for_the_snapshot),
        IN_FOLDER(an_expanding_one_that_is_held_still_keeps_its_peculiar_velocities),
        IN_FOLDER(a_thinned_box_has_the_mass_that_its_cosmology_needs),
        IN_FOLDER(a_damaged_one_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
