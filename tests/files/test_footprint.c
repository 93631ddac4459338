/* The memory that a job is said to need, against the peak that the program reaches. */
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "api/internal/gravity.h"
#include "api/internal/memory_need.h"
#include "base/platform/platform.h"
#include "files/shell.h"
#include "halowell/jobs.h"

enum { ACROSS = 96, PIXELS = 1024 * 1024 };

/* Memory comes in pages of up to 2 MB, and a tree's size depends on the clustering. */
static const double TOLERANCE = 0.2;

/* A child starts with its parent's peak, so the test itself loads no world until every command has run. */
static double peak_of(const char *command) {
    struct rusage usage;
    int status;
    pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0) {
        if (freopen("/dev/null", "w", stdout)) execlp("sh", "sh", "-c", command, NULL);
        _exit(127);
    }
    assert_int_equal(wait4(child, &status, 0, &usage), child);
    assert_int_equal(status, 0);
    return 1024 * (double)usage.ru_maxrss;
}

/* Each thread has a copy of the classic law's mesh. This test's worlds are too small to affect the next. */
TEST(more_threads_add_to_the_need_as_they_do_to_the_peak) {
    if (HW_DEBUG) skip();
    FILE *table = fopen("stars.csv", "w");
    assert_non_null(table);
    fputs("x,y\n", table);
    for (int row = 0; row < 160000; row++) fprintf(table, "%d,%d\n", row % 251, row % 241);
    assert_int_equal(fclose(table), 0);
    double added =
        peak_of("halowell forces stars.csv --field 256x256 --block 1 --threads 32 --out many.csv") -
        peak_of("halowell forces stars.csv --field 256x256 --block 1 --threads 1 --out one.csv");
    double needs[2];
    for (int i = 0; i < 2; i++) {
        hw_world *world;
        hw_job job = {"stars.csv", .sides = 1, .size = {256}, .threads = i ? 32 : 1};
        hw_footprint forces = {.forces = true};
        assert_ok(hw_job_load(&job, &world, &(hw_report){0}, &last_error));
        hw_world_def def = hw_world_describe(world).def;
        def.block = 1;
        assert_ok(hw_world_set_law(world, &def, &last_error));
        assert_ok(hw_world_footprint(world, &forces, &last_error));
        needs[i] = hw_footprint_bytes(forces);
        hw_world_destroy(world);
    }
    print_message("31 more threads need %.0f MB, and add %.0f MB\n", (needs[1] - needs[0]) / 1e6,
                  added / 1e6);
    /* The peak on one thread comes at another moment, and threads' stacks differ from system to system. */
    assert_relative(needs[1] - needs[0], 31 * 256 * 256 * (4 * sizeof(uint32_t) + sizeof(int64_t)), 1e-9);
    assert_true(added > 0.5 * (needs[1] - needs[0]));
}

TEST(each_jobs_need_is_near_its_measured_peak) {
    if (HW_DEBUG) skip(); /* the sanitizers add memory of their own */
    const double count = ACROSS * ACROSS * ACROSS, power_nodes = 27 * count;
    struct {
        const char *command;
        hw_footprint job;
        double peak;
    } cases[] = {
        {"halowell run --preset lcdm --particles 96 --box 400 --z-start 3 --steps 1 --threads 2 --out run",
         .job =
             {.forces = true, .halos = true, .tracking = true, .power_nodes = power_nodes, .pixels = PIXELS}},
        {"halowell convert run/final.hdf5 --threads 2 --out plain.hdf5", .job = {.particles = 0}},
        {"halowell run --from plain.hdf5 --time 1e-9 --snapshots 5e-10 --threads 2 --out copied",
         .job = {.forces = true, .stepped_copy = true, .pixels = PIXELS}},
        {"halowell info run/final.hdf5 --threads 2", .job = {.particles = 0}},
        {"halowell halos run/final.hdf5 --link 0.8 --threads 2 --out halos.csv", .job = {.halos = true}},
        {"halowell index run/final.hdf5 --wells halos.csv --bodies dark --threads 2 --out index.csv",
         .job = {.index = true}},
        {"halowell power run/final.hdf5 --threads 2 --out power.csv", .job = {.power_nodes = power_nodes}},
        {"halowell forces run/final.hdf5 --threads 2 --out /dev/null 2>&1",
         .job = {.result_bytes = 24 * count, .forces = true}},
        {"halowell render run/final.hdf5 --threads 2 --out picture.png", .job = {.pixels = PIXELS}}};
    const size_t case_count = sizeof cases / sizeof *cases;
    for (size_t i = 0; i < case_count; i++) cases[i].peak = peak_of(cases[i].command);

    hw_world *world;
    int misses = 0;
    assert_ok(hw_job_load(&(hw_job){.input = "run/final.hdf5"}, &world, &(hw_report){0}, &last_error));
    assert_relative(hw_world_power_nodes(world, (hw_power_def){0}), power_nodes, 1e-9);
    for (size_t i = 0; i < case_count; i++) {
        assert_ok(hw_world_footprint(world, &cases[i].job, &last_error));
        if (cases[i].job.stepped_copy) {
            /* Unlike this world, a run without expansion keeps three doubles for each position. */
            cases[i].job.precise = true;
            cases[i].job.stored_bytes += 24 * count;
        }
        double need = hw_footprint_bytes(cases[i].job);
        print_message("needs %4.0f MB, peaks at %4.0f MB: %s\n", need / 1e6, cases[i].peak / 1e6,
                      cases[i].command);
        misses += fabs(need / cases[i].peak - 1) > TOLERANCE;
    }
    hw_world_destroy(world);
    assert_int_equal(misses, 0);
}

TEST(a_job_that_cannot_fit_is_refused_with_its_need) {
    if (hw_memory_size() > 2.7e11) skip();
    write_text("two.csv", "x,y,z,mass\n1,2,3,1\n4,5,6,1\n");
    expect_refusal(1, "halowell power two.csv --box 10 --mesh 4096 --out power.csv",
                   "2 particles: that needs about 275 GB");
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_FOLDER(more_threads_add_to_the_need_as_they_do_to_the_peak),
                                       IN_FOLDER(each_jobs_need_is_near_its_measured_peak),
                                       IN_FOLDER(a_job_that_cannot_fit_is_refused_with_its_need)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
