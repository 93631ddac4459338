#include "api/internal/running.h"
#include "base/ranks/ranks.h"
#include "io/results/table_writer.h"
#include "io/saved_world.h"
#include "io/snapshot/own/writer.h"
#include "jobs/context.h"

enum { DEFAULT_THINNING_SEED = 1 };

typedef enum output_format { TABLE, SNAPSHOT, SAVED_WORLD } output_format;

static hw_status choose_format(const char *path, output_format *format, hw_error *error) {
    if (!path) return HW_FAIL(error, HW_BAD_USAGE, "give --out FILE.csv, FILE.hdf5 or FILE.halowell");
    if (hw_path_ends_in(path, ".hdf5") || hw_path_ends_in(path, ".h5"))
        *format = SNAPSHOT;
    else if (hw_path_ends_in(path, HW_SAVED_WORLD_EXTENSION))
        *format = SAVED_WORLD;
    else if (hw_is_standard_output(path) || hw_path_ends_in(path, ".csv") || hw_path_ends_in(path, ".ecsv"))
        *format = TABLE;
    else
        return HW_FAIL(
            error, HW_BAD_USAGE,
            "%s: the name must end in .csv or .ecsv for a table, in .hdf5 or .h5 for a snapshot, or "
            "in .halowell for a saved world",
            path);
    return HW_OK;
}

/* A caller's world is left as it is, and a copy is thinned. */
static hw_status thin(hw_context *context, hw_error *error) {
    const hw_job *job = context->job;
    if (job->world) HW_TRY(hw_world_copy(job->world, &context->loading.world, error));
    uint64_t seed = job->thinning_seed ? *job->thinning_seed : DEFAULT_THINNING_SEED;
    return hw_error_at(error, hw_world_thin(context->loading.world, (uint64_t)job->thin, seed, error), "%s",
                       job->input);
}

static hw_status convert(hw_context *context, const char *path, hw_error *error) {
    const hw_job *job = context->job;
    output_format format = TABLE;
    HW_TRY(choose_format(path, &format, error));
    if (job->potential && format != SNAPSHOT)
        return HW_FAIL(error, HW_BAD_USAGE,
                       "--potential is for a snapshot; forces --potential writes a table");
    if (job->thin < 0) return HW_FAIL(error, HW_BAD_USAGE, "--thin is %d; it must be positive", job->thin);
    if (job->thinning_seed && job->thin == 0)
        return HW_FAIL(error, HW_BAD_USAGE,
                       "--seed chooses the particles that --thin keeps; give --thin N too");
    if (hw_all_ranks() && (job->thin > 0 || format == SAVED_WORLD))
        return HW_FAIL(error, HW_UNSUPPORTED,
                       "%s needs all the particles in one process, so run it without MPI ranks",
                       job->thin > 0 ? "--thin" : "a saved world");
    HW_TRY(hw_context_open(context, 0, path, error));
    HW_TRY(hw_context_load(context, error));
    if (job->thin > 0) HW_TRY(thin(context, error));
    hw_world *world = context->loading.world;
    if (format == TABLE) return hw_write_particles(context->outputs, world, job->progress, error);
    if (format == SAVED_WORLD) return hw_saved_world_write(context->outputs, world, error);
    return hw_write_snapshot(
        context->outputs,
        (hw_snapshot){world, hw_world_now(world), .progress = job->progress, .potential = job->potential},
        error);
}

hw_status hw_job_convert(const hw_job *job, const char *output, hw_report *report, hw_error *error) {
    hw_context context;
    hw_context_begin(&context, job, report);
    return hw_context_end(&context, convert(&context, output, error), error);
}
