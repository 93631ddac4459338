/* A run's progress, and stopping it, inside one slow step. */
#include "files/shell.h"
#include "halowell/jobs.h"

typedef struct watcher {
    double stop_at, last;
    int calls_within;
} watcher;

static bool watch(void *context, const char *stage, double done) {
    watcher *self = context;
    if (strcmp(stage, "running") != 0) return true;
    assert_true(done >= self->last && done <= 1);
    self->last = done;
    self->calls_within += done > 0 && done < 1;
    return done < self->stop_at;
}

static void write_pile(void) {
    rng random = {3};
    FILE *table = fopen("pile.csv", "w");
    assert_non_null(table);
    fputs("kind,x,y,mass\n", table);
    for (int row = 0; row < 2100; row++) {
        double x = rng_uniform(&random, 30, 32), y = rng_uniform(&random, 30, 32);
        fprintf(table, "%s,%g,%g,%d\n", row < 20 ? "well" : "star", x, y, row < 20 ? 1000 : 1);
    }
    assert_int_equal(fclose(table), 0);
}

static hw_status run_one_frame(watcher *watching, const char *law, const char *folder) {
    static hw_report report;
    hw_job job = {"pile.csv", .sides = 1, .size = {64}, .progress = {watch, watching}};
    hw_run_job run = {
        .folder = folder, .dt = FRAME_SECONDS, .steps = &(uint64_t){1}, .gravity = {law, .max_substeps = 32}};
    return hw_job_run(&job, &run, &report, &last_error);
}

static void assert_stops_inside_a_step(const char *law) {
    write_pile();
    watcher whole = {.stop_at = INFINITY}, stopped = {.stop_at = 0.5};
    assert_ok(run_one_frame(&whole, law, "whole"));
    assert_true(whole.calls_within >= 16);
    assert_fails_with(HW_CANCELLED, run_one_frame(&stopped, law, "stopped"));
    assert_true(stopped.last >= 0.5 && stopped.last < 0.6);
    assert_contains(last_error.message, "stopped and saved at time = 0");
    expect(0, "halowell run --from stopped/resume.hdf5 --out stopped");
    expect(0, "for f in whole stopped; do halowell convert $f/final.hdf5 --out $f.csv; done; cmp whole.csv "
              "stopped.csv");
}

TEST(a_run_that_is_stopped_inside_a_step_goes_on_from_its_start_to_the_same_bits) {
    assert_stops_inside_a_step("classic");
}

TEST(so_does_a_field_under_the_exact_law) {
    assert_stops_inside_a_step("exact");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_FOLDER(a_run_that_is_stopped_inside_a_step_goes_on_from_its_start_to_the_same_bits),
        IN_FOLDER(so_does_a_field_under_the_exact_law),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
