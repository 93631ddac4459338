/* A run that stops and goes on ends with the same bytes as one that does not. */
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "files/numbers.h"

#define UNIVERSE "halowell run --preset phone --level 40 --stars 2000 --block 2"
#define TABLE "halowell run --from in.csv --field 64 --block 2"
#define VOLUME                                                                                               \
    "halowell run --from in.csv --box 5x3x4 --wrap --accuracy 0.001 --softening 0.002 --max-substeps 16"

static void assert_goes_on_to_the_whole(const char *from, const char *options) {
    expect(0, "halowell run --from %s %s --overwrite --out rest", from, options);
    expect(0, "for name in final.hdf5 final.png galaxies.csv; do cmp whole/$name rest/$name || exit; done");
    expect(0, "test ! -e whole/events.csv || cmp whole/events.csv rest/events.csv");
}

typedef struct held_run {
    pid_t child;
    int messages; /* the pipe that has its stderr */
} held_run;

/* Its progress goes to a pipe with room for three lines, so it is still part way when it is let go. */
static held_run hold(const char *command) {
    enum { ROOM = 200, THREE_LINES = 150 };
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    int filled = fcntl(ends[1], F_SETPIPE_SZ, 1) - ROOM, queued = 0, result = 0;
    assert_int_equal(dprintf(ends[1], "%*s", filled, ""), filled);
    char line[256];
    snprintf(line, sizeof line, "exec %s --progress --out part >&2", command);
    pid_t child = fork();
    if (child == 0) {
        for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
        dup2(ends[1], STDERR_FILENO);
        close(ends[0]);
        execl("/bin/sh", "sh", "-c", line, NULL);
        _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    while (ioctl(ends[0], FIONREAD, &queued) == 0 && queued < filled + THREE_LINES) {
        assert_int_equal(waitpid(child, &result, WNOHANG), 0);
        usleep(1000);
    }
    return (held_run){child, ends[0]};
}

/* Closes the pipe, and returns the status that a shell would give. */
static int wait_for(held_run run) {
    int result = 0;
    close(run.messages);
    waitpid(run.child, &result, 0);
    return WIFEXITED(result) ? WEXITSTATUS(result) : 128 + WTERMSIG(result);
}

/* The same after sending it that signal, unless that is 0, and leaving what it says in `printed`. */
static int let_go(held_run run, int number) {
    kill(run.child, number);
    expect(0, "cat /dev/fd/%d", run.messages);
    return wait_for(run);
}

static void interrupt(const char *command, int number) {
    assert_int_equal(let_go(hold(command), number), 128 + number);
    if (number != SIGKILL)
        assert_contains(printed, "To go on: halowell run --from part/resume.hdf5 --out part");
}

TEST(a_universe_goes_on_from_any_stop) {
    expect(0, UNIVERSE " --threads 1 --out whole --json");
    assert_exactly(reported("a", NULL), 1);
    expect(0, UNIVERSE " --until 0.8 --threads 2 --out on");
    assert_goes_on_to_the_whole("on/final.hdf5", "--threads 7");
    expect(0, UNIVERSE " --until 0.7123 --threads 7 --out between");
    expect(0, "halowell info between/final.hdf5 --json");
    assert_exactly(reported("a", NULL), 0.7123);
    assert_goes_on_to_the_whole("between/final.hdf5", "--threads 2");
    expect(0, UNIVERSE " --steps 17 --out counted --json");
    assert_exactly(reported("steps", NULL), 17);
    expect(0, "cp counted/final.hdf5 input && halowell run --from counted/final.hdf5 --out counted");
    expect(0, "cmp whole/final.hdf5 counted/final.hdf5 && cmp input counted/step_17.hdf5");
}

TEST(a_universe_goes_on_from_a_snapshot_or_a_signal) {
    expect(0, UNIVERSE " --snapshots 0.9,0.6123 --out whole");
    assert_goes_on_to_the_whole("whole/snapshot_000.hdf5", "");
    expect(0, "cmp whole/snapshot_001.hdf5 rest/snapshot_001.hdf5");
    interrupt(UNIVERSE " --snapshots 0.9,0.6123 --until 0.95", SIGINT);
    assert_contains(printed, "--until 0.95");
    assert_goes_on_to_the_whole("part/resume.hdf5", "");
}

TEST(a_run_that_is_killed_as_it_writes_goes_on_from_its_newest_snapshot) {
    enum { KILLS = 6, SNAPSHOTS = 30 };
    expect(0, UNIVERSE " --snapshots $(seq -s, 0.7 0.01 0.99) --out whole");
    rng random = {1};
    for (int kills = 0; kills < KILLS; kills++) {
        /* With a snapshot every few steps, most of its time goes on writing. */
        expect(0,
               "rm -rf part; " UNIVERSE " --snapshots $(seq -s, 0.7 0.01 0.99) --threads 1 --out part & "
               "until [ -e part/snapshot_%03d.hdf5 ] || ! kill -0 $!; do :; done; sleep 0.00%d; kill -9 $!; "
               "wait; "
               "cp $(ls part/snapshot_* | tail -n 1) newest",
               (int)rng_below(&random, SNAPSHOTS / 2), (int)rng_below(&random, 10));
        assert_goes_on_to_the_whole("newest", "");
    }
}

TEST(frames_go_on_after_a_signal_in_the_same_colours) {
    expect(0, UNIVERSE " --frames 3 --color galaxy --out whole");
    interrupt(UNIVERSE " --frames 3 --color galaxy", SIGINT);
    expect(0, "test -e part/frame_0000.png && test ! -e part/frame_0002.png");
    expect(0, "halowell run --from part/resume.hdf5 --out part");
    expect(0, "for name in frame_0000.png frame_0001.png frame_0002.png events.csv final.hdf5; do "
              "cmp whole/$name part/$name || exit; done");
}

TEST(a_run_by_dt_goes_on_to_the_same_end) {
    write_text("in.csv", EVERY_KIND);
    expect(0, TABLE " --dt 0.1 --steps 40 --threads 1 --out whole");
    expect(0, TABLE " --dt 0.1 --steps 15 --threads 7 --out first");
    assert_goes_on_to_the_whole("first/final.hdf5", "--steps 25 --threads 2");
    interrupt(TABLE " --dt 0.1 --steps 40", SIGTERM);
    assert_goes_on_to_the_whole("part/resume.hdf5", "");
}

TEST(a_run_by_time_goes_on_to_the_same_end) {
    write_text("in.csv", EVERY_KIND);
    expect(0, TABLE " --time 20 --threads 1 --out whole --json");
    assert_exactly(reported("time", NULL), 20);
    expect(0, TABLE " --time 20 --steps 3 --threads 2 --out first");
    assert_goes_on_to_the_whole("first/final.hdf5", "--threads 7");
    interrupt(TABLE " --time 20", SIGHUP);
    assert_goes_on_to_the_whole("part/resume.hdf5", "");
}

static void assert_goes_on_in_its_own_folder(const char *from, const char *options) {
    expect(0, "halowell run --from part/%s %s --out part", from, options);
    expect(0, "cmp whole/final.hdf5 part/final.hdf5 && diff whole/log.csv part/log.csv && rm -r part");
}

TEST(an_exact_run_goes_on_to_the_same_end_with_a_whole_log) {
    sample box = sample_box(5, 3, 4);
    add_busy_mixture(&box, &(rng){1}, 500);
    box.particles[0].softening = HW_AUTO_SOFTENING; /* so that no column of them is written */
    write_sample("in.csv", &box);
    sample_free(&box);
    expect(0, VOLUME " --dt 0.01 --steps 40 --threads 1 --out whole");
    expect(0, VOLUME " --dt 0.01 --steps 15 --threads 7 --out part");
    expect(
        0,
        "halowell run --from part/final.hdf5 --steps 25 --out rest && cmp whole/final.hdf5 rest/final.hdf5");
    assert_goes_on_in_its_own_folder("final.hdf5", "--steps 25 --threads 2");
    interrupt(VOLUME " --dt 0.01 --steps 40", SIGTERM);
    assert_goes_on_in_its_own_folder("resume.hdf5", "");

    expect(0, VOLUME " --time 0.3 --threads 1 --overwrite --out whole");
    expect(0, VOLUME " --time 0.3 --steps 3 --threads 2 --out part");
    assert_goes_on_in_its_own_folder("final.hdf5", "--threads 7");
}

TEST(an_exact_universe_goes_on_to_the_same_end_with_a_whole_log) {
    const char *universe = "halowell run --preset phone --level 40 --stars 500 --law exact --accuracy 0.01";
    expect(0, "%s --threads 1 --out whole", universe);
    expect(0, "%s --until 0.3123 --threads 2 --out part", universe);
    expect(0, "halowell run --from part/final.hdf5 --steps 17 --out part");
    assert_goes_on_in_its_own_folder("final.hdf5", "--threads 2");
}

/* ---- Checkpoints, kills and rivals ---- */

#define EVERY_STEP " --checkpoint 1e-9"
#define SHORT_UNIVERSE UNIVERSE " --until 0.2"
#define BOX                                                                                                  \
    "halowell run --preset lcdm --particles 6 --box 20 --z-start 9 --until 0.15 --snapshots 0.101,0.14"

/* Hidden files too: no lock, temporary file or checkpoint is left. */
static void assert_folder_goes_on_to_the_whole(void) {
    expect(0, "halowell run --from part/resume.hdf5 --out part && diff -r whole part && rm -r part");
}

TEST(every_stopping_signal_saves_the_run) {
    const int signals[] = {SIGINT, SIGQUIT, SIGHUP, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGALRM};
    write_text("in.csv", EVERY_KIND);
    expect(0, TABLE " --dt 0.1 --steps 40 --out whole");
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        interrupt(TABLE " --dt 0.1 --steps 40", signals[i]);
        assert_folder_goes_on_to_the_whole();
    }
}

TEST(a_run_outlives_a_closed_pipe_and_a_signal_that_was_ignored) {
    expect(0, SHORT_UNIVERSE " --out whole");
    assert_int_equal(wait_for(hold(SHORT_UNIVERSE)), 0);
    expect(0, "diff -r whole part && rm -r part");
    assert_int_equal(let_go(hold("nohup " SHORT_UNIVERSE), SIGHUP), 0);
    expect(0, "diff -r whole part");
}

TEST(a_killed_run_goes_on_from_its_checkpoint_to_the_end_that_it_was_given) {
    const char *runs[] = {SHORT_UNIVERSE, UNIVERSE " --steps 25", BOX,
                          VOLUME " --dt 0.001 --steps 45 --max-substeps 1"};
    write_text("in.csv", "x,y,z\n1,1,1\n2,2,2\n3,1,2\n");
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        char command[200];
        snprintf(command, sizeof command, "%s" EVERY_STEP, runs[i]);
        expect(0, "%s --checkpoint 0 --overwrite --out whole", runs[i]);
        interrupt(command, SIGKILL);
        expect(0, "test ! -e part/final.hdf5 && touch part/.halowell-run-1-0.tmp");
        assert_folder_goes_on_to_the_whole();
    }
}

TEST(a_killed_run_leaves_whole_rows_in_its_log) {
    expect(0, BOX " --out whole");
    interrupt(BOX " --checkpoint 0", SIGKILL);
    expect(0, "test ! -e part/resume.hdf5 && test $(wc -l <part/log.csv) -gt 4 && "
              "head -n $(wc -l <part/log.csv) whole/log.csv | cmp - part/log.csv");
    expect(0,
           "cp -r part again && halowell run --from part/snapshot_000.hdf5 --out part && diff -r whole part");
    /* A log alone is nothing to go on from, so it does not stand in a new run's way. */
    expect(0, "rm again/*.hdf5 again/*halos_*.csv && " BOX " --out again && diff -r whole again");
}

TEST(a_killed_overwrite_loses_neither_run) {
    expect(0, BOX " --out whole");
    expect(0, SHORT_UNIVERSE " --snapshots 0.1,0.11,0.12 --frames 1 --out part && cp -r part old");
    interrupt(BOX " --overwrite" EVERY_STEP, SIGKILL);
    expect(0, "for name in $(ls old); do cmp old/$name part/$name || exit; done");
    expect(1, "halowell run --from part/final.hdf5 --out part");
    assert_contains(complained, "go on with --from part/resume.hdf5");
    assert_folder_goes_on_to_the_whole();
}

TEST(an_overwrite_keeps_an_unfinished_runs_checkpoint_until_it_ends) {
    expect(0, BOX " --out whole");
    interrupt(SHORT_UNIVERSE, SIGTERM);
    expect(0, "cp part/resume.hdf5 old");
    interrupt(BOX " --overwrite", SIGTERM);
    expect(0, "cmp old part/halowell-run-1/resume.hdf5");
    assert_folder_goes_on_to_the_whole();
}

TEST(a_second_run_into_a_busy_folder_is_refused) {
    expect(0, SHORT_UNIVERSE " --out whole");
    held_run first = hold(SHORT_UNIVERSE);
    expect_refusal(1, SHORT_UNIVERSE " --seed 2 --overwrite --out part", "another run is writing there");
    assert_int_equal(let_go(first, 0), 0);
    expect(0, "diff -r whole part");
}

TEST(a_file_that_appears_during_a_run_is_left_alone) {
    expect(0, SHORT_UNIVERSE " --out whole");
    held_run run = hold(SHORT_UNIVERSE);
    write_text("part/galaxies.csv", "mine\n");
    assert_int_equal(let_go(run, 0), 0);
    assert_contains(printed, "the run's own is part/halowell-run-1/galaxies.csv");
    expect(0, "grep -qx mine part/galaxies.csv && cmp whole/galaxies.csv part/halowell-run-1/galaxies.csv");
}

TEST(a_stale_checkpoint_never_replaces_a_finished_run) {
    const char *stale = "halowell run --from part/resume.hdf5 --until 0.15 --overwrite --out part";
    interrupt(SHORT_UNIVERSE, SIGTERM);
    expect(0, "cp part/resume.hdf5 old && halowell run --from part/resume.hdf5 --out part && mv old "
              "part/resume.hdf5");
    expect_refusal(1, stale, "part/resume.hdf5 is in the way");
    expect(0, "rm part/.halowell-run-manifest");
    expect_refusal(1, stale, "older than the finished part/final.hdf5");
}

TEST(snapshots_that_a_pause_puts_off_are_announced) {
    write_text("in.csv", EVERY_KIND);
    expect(0, TABLE " --time 20 --steps 1 --snapshots 19 --out part");
    assert_contains(complained, "1 of the run's snapshots, from 19 on, come after this stop");
    expect(0, "halowell run --from part/final.hdf5 --out part && test -e part/snapshot_000.hdf5");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_universe_goes_on_from_any_stop),
        IN_FOLDER(a_universe_goes_on_from_a_snapshot_or_a_signal),
        IN_FOLDER(a_run_that_is_killed_as_it_writes_goes_on_from_its_newest_snapshot),
        IN_FOLDER(frames_go_on_after_a_signal_in_the_same_colours),
        IN_FOLDER(a_run_by_dt_goes_on_to_the_same_end),
        IN_FOLDER(a_run_by_time_goes_on_to_the_same_end),
        IN_FOLDER(an_exact_run_goes_on_to_the_same_end_with_a_whole_log),
        IN_FOLDER(an_exact_universe_goes_on_to_the_same_end_with_a_whole_log),
        IN_FOLDER(every_stopping_signal_saves_the_run),
        IN_FOLDER(a_run_outlives_a_closed_pipe_and_a_signal_that_was_ignored),
        IN_FOLDER(a_killed_run_goes_on_from_its_checkpoint_to_the_end_that_it_was_given),
        IN_FOLDER(a_killed_run_leaves_whole_rows_in_its_log),
        IN_FOLDER(a_killed_overwrite_loses_neither_run),
        IN_FOLDER(an_overwrite_keeps_an_unfinished_runs_checkpoint_until_it_ends),
        IN_FOLDER(a_second_run_into_a_busy_folder_is_refused),
        IN_FOLDER(a_file_that_appears_during_a_run_is_left_alone),
        IN_FOLDER(a_stale_checkpoint_never_replaces_a_finished_run),
        IN_FOLDER(snapshots_that_a_pause_puts_off_are_announced)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
