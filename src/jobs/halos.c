#include "io/results/halo_writer.h"
#include "jobs/measures.h"

enum { HALOS, MEMBERS, MASS_FUNCTION };

static hw_status find_halos(hw_context *context, const hw_halos_job *halos, hw_error *error) {
    const hw_halos_def *def = &halos->def;
    if (def->bodies & ~(hw_kinds)HW_BODIES)
        return HW_FAIL(error, HW_BAD_USAGE, "--bodies can name only star, gas, dark and diffuse");
    if (def->link != 0 && def->link_length != 0)
        return HW_FAIL(error, HW_BAD_USAGE, "give --link in mean spacings or --link-length, not both");
    if (def->volume != 0 && def->link_length != 0 && !halos->mass_function)
        return HW_FAIL(error, HW_BAD_USAGE, "with --link-length, --volume applies only to --mass-function");
    HW_TRY(hw_context_open(context, HALOS, halos->output, error));
    HW_TRY(hw_context_open(context, MEMBERS, halos->members, error));
    HW_TRY(hw_context_open(context, MASS_FUNCTION, halos->mass_function, error));
    HW_TRY(hw_context_load(context, error));
    HW_TRY(hw_context_check_memory(context, (hw_footprint){.halos = true}, error));
    HW_TRY(hw_context_halos(context, def, &context->outputs[HALOS], error));
    const hw_halos *found = &context->report->halos;
    if (found->bodies == 0) return hw_context_refuse_empty(context, "--bodies", error);
    hw_context_note(context, hw_halos_notes(context->loading.world, def));
    HW_TRY(hw_write_halo_members(&context->outputs[MEMBERS], context->loading.world, context->job->progress,
                                 error));
    return hw_context_mass_function(context, (hw_mass_function_def){true, .volume = def->volume},
                                    found->def.bodies, &context->outputs[MASS_FUNCTION], error);
}

hw_status hw_job_halos(const hw_job *job, const hw_halos_job *halos, hw_report *report, hw_error *error) {
    hw_context context;
    hw_context_begin(&context, job, report);
    context.loading.only_analyses = true;
    return hw_context_end(&context, find_halos(&context, halos, error), error);
}
