#include "api/internal/sharing.h"
#include "io/results/table_writer.h"
#include "jobs/context.h"

/* Enough for an rms that is good to about a tenth, and a 99th percentile. */
enum { CHECKED = 1000 };

static hw_status find_forces(hw_context *context, const hw_forces_job *forces, hw_buffer *results,
                             hw_error *error) {
    if (!forces->output && !forces->check) return HW_FAIL(error, HW_BAD_USAGE, "give --out FILE.csv");
    HW_TRY(hw_context_open(context, 0, forces->output, error));
    HW_TRY(hw_context_load(context, error));
    hw_world *world = context->loading.world;
    hw_world_info info = hw_world_describe(world);
    hw_context_compute(context);
    HW_TRY(hw_context_set_gravity(context, forces->gravity, error));
    if (forces->check && hw_world_law(world) != HW_EXACT_LAW)
        return HW_FAIL(error, HW_BAD_USAGE, "--check applies only under --law exact");
    double result_bytes = (double)hw_world_own_count(world) * info.dimensions * sizeof(double);
    HW_TRY(hw_context_check_memory(context, (hw_footprint){.result_bytes = result_bytes, .forces = true},
                                   error));
    HW_TRY(hw_error_at(error, hw_world_distribute(world, error), "%s", context->job->input));
    size_t count = hw_world_own_count(world);
    bool potential = context->job->potential;
    HW_TRY(hw_buffer_reserve(results, count, (size_t)(info.dimensions + potential) * sizeof(double), error));
    double *accelerations = results->data,
           *potentials = potential ? accelerations + count * (size_t)info.dimensions : NULL;
    hw_status status = potential ? hw_world_potentials(world, potentials, count, error) : HW_OK;
    if (status == HW_OK) status = hw_world_accelerations(world, accelerations, count, error);
    HW_TRY(hw_error_at(error, hw_context_pause(context, status), "%s", context->job->input));
    if (forces->check) HW_TRY(hw_world_check_forces(world, CHECKED, &context->report->check, error));
    return hw_write_accelerations(context->outputs, world, (hw_force_columns){accelerations, potentials},
                                  context->job->progress, error);
}

hw_status hw_job_forces(const hw_job *job, const hw_forces_job *forces, hw_report *report, hw_error *error) {
    hw_context context;
    hw_context_begin(&context, job, report);
    hw_buffer results = {0};
    hw_status status = find_forces(&context, forces, &results, error);
    hw_buffer_free(&results);
    return hw_context_end(&context, status, error);
}
