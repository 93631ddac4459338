#include "jobs/measures.h"

#include "io/results/halo_writer.h"
#include "io/results/table_writer.h"

hw_status hw_check_linking(const hw_halos_def *def, const char *mass_function, hw_error *error) {
    if (def->bodies & ~(hw_kinds)HW_BODIES)
        return HW_FAIL(error, HW_BAD_USAGE, "--bodies can name only star, gas, dark and diffuse");
    if (def->link != 0 && def->link_length != 0)
        return HW_FAIL(error, HW_BAD_USAGE, "give --link in mean spacings or --link-length, not both");
    if (def->volume != 0 && def->link_length != 0 && !mass_function)
        return HW_FAIL(error, HW_BAD_USAGE, "with --link-length, --volume applies only to --mass-function");
    return HW_OK;
}

/* Whether G could be 1 only because nobody said what the numbers are in. */
static bool may_lack_units(const hw_context *context) {
    const hw_loading *loading = &context->loading;
    return !context->job->units &&
           (loading->assumed_units || (loading->format && strcmp(loading->format, "table") == 0));
}

hw_status hw_context_check_gravity(const hw_context *context, const hw_halos_def *def, hw_error *error) {
    return may_lack_units(context) ? hw_world_check_gravity(context->loading.world, def, error) : HW_OK;
}

hw_status hw_context_halos(hw_context *context, const hw_halos_def *def, hw_output *output, hw_error *error) {
    hw_halos *halos = &context->report->halos;
    hw_context_compute(context);
    HW_TRY(hw_context_pause(context, hw_halos_find(context->loading.world, def, halos, error)));
    context->report->has_halos = true;
    halos->rows = NULL;
    halos->halo_of = NULL;
    return hw_write_halos(output, context->loading.world, error);
}

void hw_context_report_subhalos(hw_context *context, hw_subhalos subhalos) {
    subhalos.rows = NULL;
    subhalos.subhalo_of = NULL;
    context->report->has_subhalos = true;
    context->report->subhalos = subhalos;
}

hw_status hw_context_power(hw_context *context, const hw_power_def *def, hw_output *output, hw_error *error) {
    hw_power power;
    hw_context_compute(context);
    HW_TRY(hw_context_pause(context, hw_power_measure(context->loading.world, def, &power, error)));
    context->report->has_power = true;
    context->report->power = power;
    context->report->power.rows = NULL;
    return hw_write_power(output, context->loading.world, &power, error);
}

hw_status hw_context_mass_function(hw_context *context, hw_mass_function_def def, hw_kinds bodies,
                                   hw_output *output, hw_error *error) {
    hw_world *world = context->loading.world;
    hw_mass_function function;
    context->report->filled = hw_world_extent(world, bodies);
    if (!output->file) return HW_OK;
    HW_TRY(hw_mass_function_find(world, &def, &function, error));
    context->report->volume = function.volume;
    context->report->counted_mass = function.mass;
    hw_context_note(context, hw_mass_function_notes(world, &def));
    return hw_write_mass_function(output, world, &function, error);
}

hw_status hw_context_refuse_empty(const hw_context *context, const char *option, hw_error *error) {
    HW_FOR_KINDS(kind, HW_COUNTABLE) {
        size_t count = hw_world_count(context->loading.world, HW_KIND_BIT(kind));
        if (count > 0)
            return HW_FAIL(error, HW_BAD_INPUT,
                           "%s has no body of the counted kinds; count its %zu of kind %s with %s %s",
                           context->job->input, count, hw_kind_name(kind), option, hw_kind_name(kind));
    }
    return HW_FAIL(error, HW_BAD_INPUT,
                   "%s has no star, gas or dark for %s to count; give it as --wells, beside a file that has",
                   context->job->input, option);
}
