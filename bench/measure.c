/* Times calls of the library on a snapshot, in the order given.
 *   measure SNAPSHOT THREADS CALL:TIMES...
 * Prints a JSON list. For each call it has the mean seconds, and the peak bytes so far. With `span` for
 * THREADS the seconds are those of the critical path, and its profile goes to standard error. With `work`
 * they are one thread's. Both recycle their memory. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "api/internal/drawing.h"
#include "api/internal/gravity.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/seconds.h"
#include "critical_path.h"
#include "halowell/jobs.h"
#include "recycled_memory.h"

/* The same as plain.js's. */
static const double DT = 0.001;

/* Some loops have a task for each worker, so a critical path is measured with far more than any target needs.
 */
enum { SPAN_THREADS = 512 };

static bool wants_span;
static hw_error failure;
static hw_job job;
static hw_report report;
static hw_buffer positions, masses, kinds, results;

static void check(hw_status status) {
    if (status == HW_OK) return;
    fprintf(stderr, "%s\n", failure.message);
    exit(EXIT_FAILURE);
}

static int number(const char *text) {
    return (int)strtol(text, NULL, 10);
}

static double peak_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * (double)usage.ru_maxrss;
}

static hw_status load(hw_world *world) {
    hw_world *other;
    (void)world;
    HW_TRY(hw_job_load(&job, &other, &report, &failure));
    hw_world_destroy(other);
    return HW_OK;
}

static hw_status write_snapshot(hw_world *world) {
    return hw_job_convert(&(hw_job){.world = world}, "written.hdf5", &report, &failure);
}

static bool is_cosmological(const hw_world *world) {
    return hw_world_describe(world).cosmology.hubble > 0;
}

static hw_status step(hw_world *world) {
    if (is_cosmological(world)) return hw_cosmos_advance(world, 1, &failure);
    return hw_world_step(world, DT, &failure);
}

static hw_status refresh(hw_world *world) {
    return hw_index_refresh(world, NULL, &failure);
}

static hw_status build_scene(hw_world *world) {
    return hw_scene_build(world, HW_BY_DENSITY, &(hw_scene){0}, &failure);
}

static hw_status forces(hw_world *world) {
    return hw_world_accelerations(world, results.data, hw_world_describe(world).count, &failure);
}

static hw_status halos(hw_world *world) {
    return hw_halos_find(world, NULL, &(hw_halos){0}, &failure);
}

static hw_status subhalos(hw_world *world) {
    return hw_subhalos_find(world, NULL, &(hw_subhalos){0}, &failure);
}

static hw_status project(hw_world *world) {
    return hw_surface_density_find(world, &(hw_surface_def){.pixels = 1024}, &(hw_surface_density){0},
                                   &failure);
}

static hw_status picture(hw_world *world) {
    hw_layout *layout;
    hw_image image;
    HW_TRY(hw_world_lay_out_scene(world, 0, &layout, &failure));
    HW_TRY(hw_picture_draw(&image, layout, (hw_camera){.size = HW_DEFAULT_PICTURE_SIZE}, &failure));
    hw_buffer_free(&image.pixels);
    return HW_OK;
}

static hw_status power(hw_world *world) {
    return hw_power_measure(world, NULL, &(hw_power){0}, &failure);
}

static hw_status read_arrays(hw_world *world) {
    hw_arrays arrays = {hw_world_describe(world).count, .kinds = kinds.data, .masses = masses.data,
                        .exact_positions = positions.data};
    return hw_world_read(world, &arrays, &failure);
}

/* What Python's index() does, from the arrays that were last read. The sites and wells are the first rows. */
static hw_status index_arrays(hw_world *world) {
    hw_world_info info = hw_world_describe(world);
    size_t wells = info.count - info.counts[HW_STAR];
    const double *places = positions.data, *weights = masses.data;
    const hw_batch batches[] = {
        {wells, hw_particle_defaults(HW_SITE), .positions = places, .masses = weights},
        {info.count - wells, hw_particle_defaults(HW_STAR),
         .positions = places + wells * (size_t)info.dimensions, .masses = weights + wells}};
    hw_world *own;
    HW_TRY(hw_world_create(&info.def, &own, &failure));
    for (size_t i = 0; i < HW_COUNT_OF(batches); i++)
        check(hw_world_add_arrays(own, &batches[i], &(uint64_t){0}, &failure));
    check(refresh(own));
    check(hw_world_read(own, &(hw_arrays){info.count, .owners = results.data}, &failure));
    hw_world_destroy(own);
    return HW_OK;
}

/* A whole life, with as many stars as the world has. */
static hw_status live(hw_world *world) {
    hw_universe_def def = hw_universe_defaults(HW_PRESET_DESKTOP);
    def.stars = hw_world_describe(world).counts[HW_STAR];
    def.world.threads = job.threads;
    hw_world *own;
    HW_TRY(hw_universe_create(&def, &own, &failure));
    while (hw_world_describe(own).a < 1) check(hw_universe_advance(own, &failure));
    hw_world_destroy(own);
    return HW_OK;
}

/* The initial conditions for about as many particles as the world has. */
static hw_status begin_cosmos(hw_world *world) {
    hw_cosmos_def def = hw_cosmos_defaults();
    def.threads = job.threads;
    def.particles = (int)lround(cbrt((double)hw_world_describe(world).count));
    HW_TRY(hw_cosmos_create(&def, &world, &failure));
    hw_world_destroy(world);
    return HW_OK;
}

static hw_status track(hw_world *world) {
    static hw_tracker *tracker;
    if (!tracker) HW_TRY(hw_tracker_create(NULL, &tracker, &failure));
    return hw_tracker_update(tracker, world, NULL, &failure);
}

static const struct {
    const char *name;
    hw_status (*call)(hw_world *);
} CALLS[] = {{"load", load},         {"write", write_snapshot},
             {"step", step},         {"index", refresh},
             {"scene", build_scene}, {"forces", forces},
             {"halos", halos},       {"power", power},
             {"read", read_arrays},  {"index_arrays", index_arrays},
             {"life", live},         {"initial_conditions", begin_cosmos},
             {"track", track},       {"subhalos", subhalos},
             {"project", project},   {"picture", picture}};

static void measure(hw_world *world, char *word) {
    const char *name = strsep(&word, ":");
    size_t which = 0;
    while (which < HW_COUNT_OF(CALLS) && strcmp(name, CALLS[which].name) != 0) which++;
    if (which == HW_COUNT_OF(CALLS) || !word) {
        check(HW_FAIL(&failure, HW_BAD_USAGE, "%s is not CALL:TIMES", name));
        return;
    }
    int times = number(word);
    if (wants_span) critical_path_start();
    double start = hw_seconds();
    for (int i = 0; i < times; i++) check(CALLS[which].call(world));
    double seconds = wants_span ? critical_path_stop(stderr) : hw_seconds() - start;
    printf("{\"seconds\": %g, \"bytes\": %.0f}", seconds / times, peak_bytes());
}

int main(int argc, char **argv) {
    if (argc < 4) return fputs("The top of bench/measure.c says how to call this.\n", stderr), 2;
    wants_span = strcmp(argv[2], "span") == 0;
    bool wants_work = strcmp(argv[2], "work") == 0;
    if (wants_span || wants_work) check(hw_set_allocator(&RECYCLED_MEMORY, &failure));
    job = (hw_job){argv[1], .threads = wants_span ? SPAN_THREADS : wants_work ? 1 : number(argv[2])};
    hw_world *world;
    check(hw_job_load(&job, &world, &report, &failure));
    hw_world_def def = report.world.def;
    def.block = def.law == HW_CLASSIC_LAW;
    def.max_substeps = 1;
    if (is_cosmological(world))
        check(hw_cosmos_begin(world, report.world.cosmology, report.world.a, &failure));
    else
        check(hw_world_set_law(world, &def, &failure));
    hw_buffer *buffers[] = {&positions, &masses, &kinds, &results};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++)
        check(hw_buffer_reserve(buffers[i], report.world.count, sizeof(double[3]), &failure));
    for (int i = 3; i < argc; i++) {
        fputs(i == 3 ? "[" : ", ", stdout);
        measure(world, argv[i]);
    }
    puts("]");
    hw_world_destroy(world);
    return EXIT_SUCCESS;
}
