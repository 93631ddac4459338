/* The commands halos and subhalos. */
#include "api/internal/exporting.h"
#include "io/results/halo_writer.h"
#include "io/text/names.h"
#include "jobs/measures.h"

enum { CATALOGUE, MEMBERS, MASS_FUNCTION, HOSTS };

static hw_status choose_mass(const char *name, const char *mass_function, hw_mass_definition *mass,
                             hw_error *error) {
    if (!name) return HW_OK;
    if (!mass_function) return HW_FAIL(error, HW_BAD_USAGE, "--mass applies only to --mass-function FILE");
    const char *names[HW_MVIR + 1];
    for (int i = 0; i <= HW_MVIR; i++)
        names[i] = hw_mass_definition_name((hw_mass_definition)(HW_TOTAL_MASS + i));
    int chosen;
    HW_TRY(hw_choose("--mass", name, names, &chosen, error));
    *mass = (hw_mass_definition)(HW_TOTAL_MASS + chosen);
    return HW_OK;
}

static hw_status find_halos(hw_context *context, const hw_halos_job *halos, hw_error *error) {
    const hw_halos_def *def = &halos->def;
    hw_mass_function_def counted = {.of_halos = true, .volume = def->volume};
    HW_TRY(hw_check_linking(def, halos->mass_function, error));
    HW_TRY(choose_mass(halos->mass, halos->mass_function, &counted.mass, error));
    if (def->groups_only && counted.mass > HW_TOTAL_MASS)
        return HW_FAIL(error, HW_BAD_USAGE, "--groups-only leaves out %s", halos->mass);
    HW_TRY(hw_context_open(context, CATALOGUE, halos->output, error));
    HW_TRY(hw_context_open(context, MEMBERS, halos->members, error));
    HW_TRY(hw_context_open(context, MASS_FUNCTION, halos->mass_function, error));
    HW_TRY(hw_context_load(context, error));
    HW_TRY(hw_context_check_memory(context, (hw_footprint){.halos = true}, error));
    HW_TRY(hw_context_halos(context, def, &context->outputs[CATALOGUE], error));
    const hw_halos *found = &context->report->halos;
    if (found->bodies == 0) return hw_context_refuse_empty(context, "--bodies", error);
    hw_context_note(context, hw_halos_notes(context->loading.world, def));
    HW_TRY(hw_write_halo_members(&context->outputs[MEMBERS], context->loading.world, context->job->progress,
                                 error));
    return hw_context_mass_function(context, counted, found->def.bodies, &context->outputs[MASS_FUNCTION],
                                    error);
}

hw_status hw_job_halos(const hw_job *job, const hw_halos_job *halos, hw_report *report, hw_error *error) {
    hw_context context;
    hw_context_begin(&context, job, report);
    context.loading.only_analyses = true;
    return hw_context_end(&context, find_halos(&context, halos, error), error);
}

/* The search for subhalos skips the halos' spheres, so those are measured only if their table is wanted. */
static hw_status report_hosts(hw_context *context, hw_error *error) {
    hw_report *report = context->report;
    report->has_halos = true;
    report->halos = hw_world_halos(context->loading.world);
    report->halos.rows = NULL;
    report->halos.halo_of = NULL;
    if (report->halos.bodies == 0) return hw_context_refuse_empty(context, "--bodies", error);
    if (!context->outputs[HOSTS].file) return HW_OK;
    hw_halos_def def = report->halos.def;
    def.groups_only = false;
    return hw_context_halos(context, &def, &context->outputs[HOSTS], error);
}

static hw_status find_subhalos(hw_context *context, const hw_subhalos_job *subhalos, hw_error *error) {
    const hw_subhalos_def *def = &subhalos->def;
    hw_output *outputs = context->outputs;
    hw_mass_function_def counted = {.of_subhalos = true, .volume = def->halos.volume};
    HW_TRY(hw_check_linking(&def->halos, subhalos->mass_function, error));
    HW_TRY(choose_mass(subhalos->mass, subhalos->mass_function, &counted.mass, error));
    HW_TRY(hw_context_open(context, CATALOGUE, subhalos->output, error));
    HW_TRY(hw_context_open(context, MEMBERS, subhalos->members, error));
    HW_TRY(hw_context_open(context, MASS_FUNCTION, subhalos->mass_function, error));
    HW_TRY(hw_context_open(context, HOSTS, subhalos->halos, error));
    HW_TRY(hw_context_load(context, error));
    HW_TRY(hw_context_check_memory(context, (hw_footprint){.halos = true, .subhalos = true}, error));

    hw_world *world = context->loading.world;
    hw_subhalos found = {0};
    hw_context_compute(context);
    hw_status status = hw_context_check_gravity(context, &def->halos, error);
    if (status == HW_OK) status = hw_subhalos_find(world, def, &found, error);
    HW_TRY(hw_error_at(error, hw_context_pause(context, status), "%s", context->job->input));
    hw_context_report_subhalos(context, found);
    HW_TRY(report_hosts(context, error));
    hw_context_note(context, hw_subhalos_notes(world, def));
    HW_TRY(hw_write_subhalos(&outputs[CATALOGUE], world, &found, false, error));
    HW_TRY(hw_write_subhalo_members(&outputs[MEMBERS], world, &found, context->job->progress, error));
    return hw_context_mass_function(context, counted, found.def.halos.bodies, &outputs[MASS_FUNCTION], error);
}

hw_status hw_job_subhalos(const hw_job *job, const hw_subhalos_job *subhalos, hw_report *report,
                          hw_error *error) {
    hw_context context;
    hw_context_begin(&context, job, report);
    context.loading.only_analyses = true;
    context.loading.intent = HW_TO_BIND;
    return hw_context_end(&context, find_subhalos(&context, subhalos, error), error);
}
