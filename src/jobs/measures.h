/* Measuring a job's world into open outputs, any of which may be unwanted. */
#ifndef HW_JOBS_MEASURES_H
#define HW_JOBS_MEASURES_H

#include "jobs/context.h"

/* Refuses linking options that do not go together. `mass_function` is that output, or NULL. */
hw_status hw_check_linking(const hw_halos_def *def, const char *mass_function, hw_error *error);

/* hw_world_check_gravity, for an input that may have left its units unsaid. */
hw_status hw_context_check_gravity(const hw_context *context, const hw_halos_def *def, hw_error *error);

hw_status hw_context_halos(hw_context *context, const hw_halos_def *def, hw_output *output, hw_error *error);

/* Puts a catalogue's totals in the report. */
void hw_context_report_subhalos(hw_context *context, hw_subhalos subhalos);

hw_status hw_context_power(hw_context *context, const hw_power_def *def, hw_output *output, hw_error *error);

/* Of the halos or galaxies that were just found among those bodies. It also reports the part of the box that
 * they fill. */
hw_status hw_context_mass_function(hw_context *context, hw_mass_function_def def, hw_kinds bodies,
                                   hw_output *output, hw_error *error);

/* The refusal for a world that has none of the kinds that `option` chose. */
hw_status hw_context_refuse_empty(const hw_context *context, const char *option, hw_error *error);

#endif
