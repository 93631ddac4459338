#include "jobs/context.h"

#include "api/internal/gravity.h"
#include "base/ranks/ranks.h"
#include "base/seconds.h"
#include "io/text/names.h"
#include "io/text/units.h"

void hw_context_begin(hw_context *context, const hw_job *job, hw_report *report) {
    *report = (hw_report){0};
    *context = (hw_context){.job = job,
                            .report = report,
                            .loading = {job, report, .default_kind = HW_STAR},
                            .started = hw_seconds()};
    if (!job->world || job->input) return;
    context->named_job = *job;
    context->named_job.input = "the world";
    context->job = &context->named_job;
}

hw_status hw_context_end(hw_context *context, hw_status status, hw_error *error) {
    /* The root names the outputs only if every rank has done its part. */
    if (status == HW_OK) status = hw_ranks_wait(hw_all_ranks(), error);
    status = hw_outputs_close(context->outputs, HW_MOST_OUTPUTS, status, error);
    hw_report *report = context->report;
    if (context->loading.world) {
        report->format = context->loading.format;
        report->world = hw_world_describe(context->loading.world);
        report->expanding = hw_world_expands(context->loading.world);
        if (!context->loading.has_box || report->world.def.open)
            memset(report->world.def.size, 0, sizeof report->world.def.size);
        hw_units_name(&report->world.def, report->unit_names);
        report->files = HW_MAX(context->loading.series.count, 1);
    }
    if (context->loading.world != context->job->world) hw_world_destroy(context->loading.world);
    report->total_seconds = hw_seconds() - context->started;
    return status;
}

void hw_context_compute(hw_context *context) {
    context->computing_since = hw_seconds();
}

hw_status hw_context_pause(hw_context *context, hw_status status) {
    context->report->compute_seconds += hw_seconds() - context->computing_since;
    return status;
}

hw_status hw_context_open(hw_context *context, size_t output, const char *path, hw_error *error) {
    if (hw_same_file(path, context->job->input))
        return HW_FAIL(error, HW_BAD_INPUT,
                       "%s: that is the input, which is never replaced; write to another file", path);
    for (size_t earlier = 0; earlier < output; earlier++)
        if (context->outputs[earlier].file && hw_same_file(path, context->outputs[earlier].name))
            return HW_FAIL(error, HW_BAD_USAGE, "%s: two outputs cannot share one file", path);
    return hw_output_open(&context->outputs[output], path, error);
}

hw_status hw_context_guard(const hw_context *context, const hw_series *input, hw_error *error) {
    for (const hw_output *output = context->outputs; output < context->outputs + HW_MOST_OUTPUTS; output++)
        if (output->file && hw_series_has(input, output->name))
            return HW_FAIL(error, HW_BAD_INPUT,
                           "%s: that is an input, which is never replaced; write to another file",
                           output->name);
    return HW_OK;
}

static hw_status borrow_world(hw_context *context, hw_error *error) {
    const hw_job *job = context->loading.job;
    if (job->input || job->sides > 0 || job->open || job->units || job->columns || job->star_types ||
        hw_has_cosmology_options(job))
        return HW_FAIL(error, HW_BAD_USAGE, "a job on a world takes no file, and no option for reading one");
    context->loading.world = job->world;
    context->loading.has_box = true;
    return HW_OK;
}

hw_status hw_context_load(hw_context *context, hw_error *error) {
    if (context->job->world) return borrow_world(context, error);
    HW_TRY(hw_load_file(&context->loading, error));
    return hw_context_guard(context, &context->loading.series, error);
}

hw_status hw_context_set_gravity(hw_context *context, hw_gravity_options options, hw_error *error) {
    hw_world *world = context->loading.world;
    hw_world_def def = hw_world_describe(world).def;
    int law;
    HW_TRY(hw_choose("--law", options.law, (const char *[]){"classic", "exact", NULL}, &law, error));
    if (options.law && def.law != (hw_law)(HW_CLASSIC_LAW + law)) {
        def.law = (hw_law)(HW_CLASSIC_LAW + law);
        def.accuracy = def.block = def.max_substeps = 0;
    }
    if (options.accuracy != 0) def.accuracy = options.accuracy;
    if (options.block) def.block = options.block;
    if (options.max_substeps) def.max_substeps = options.max_substeps;
    HW_TRY(hw_blame_options(
        hw_law_check_options(&def, (hw_law_names){"--accuracy", "--block", "--max-substeps"}, error), error));
    HW_TRY(hw_error_at(error, hw_world_set_law(world, &def, error), "%s",
                       context->job->input ? context->job->input : "the universe"));
    if (context->job->potential && def.law != HW_EXACT_LAW)
        return HW_FAIL(error, HW_BAD_USAGE, "--potential applies only under --law exact");
    context->report->has_gravity = true;
    return options.softening ? hw_world_set_softening(world, *options.softening, error) : HW_OK;
}

hw_status hw_context_check_memory(hw_context *context, hw_footprint job, hw_error *error) {
    const char *input = context->job->input;
    hw_status status = hw_world_check_memory(context->loading.world, job, error);
    return input ? hw_error_at(error, status, "%s", input) : status;
}

hw_status hw_context_index(hw_context *context, const hw_index_def *def, hw_error *error) {
    hw_context_compute(context);
    HW_TRY(hw_context_pause(context, hw_index_refresh(context->loading.world, def, error)));
    context->report->has_index = true;
    context->report->index = hw_index_catalogue(context->loading.world);
    context->report->index.rows = NULL;
    return HW_OK;
}
