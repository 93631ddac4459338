/* The tables that jobs write. docs/tables.md lists their columns. */
#ifndef HW_IO_RESULTS_TABLE_WRITER_H
#define HW_IO_RESULTS_TABLE_WRITER_H

#include "halowell/halowell.h"
#include "io/output.h"

/* In the order of adding. */
typedef struct hw_force_columns {
    const double *accelerations;
    const double *potentials; /* NULL: the table has no such column */
} hw_force_columns;

/* Each does nothing for an unwanted output. */
hw_status hw_write_particles(hw_output *output, hw_world *world, hw_progress progress, hw_error *error);
hw_status hw_write_accelerations(hw_output *output, hw_world *world, hw_force_columns columns,
                                 hw_progress progress, hw_error *error);
hw_status hw_write_catalogue(hw_output *output, hw_world *world, hw_progress progress, hw_error *error);
hw_status hw_write_events(hw_output *output, hw_world *world, hw_error *error);
hw_status hw_write_owners(hw_output *output, hw_world *world, hw_progress progress, hw_error *error);
hw_status hw_write_power(hw_output *output, hw_world *world, const hw_power *power, hw_error *error);
hw_status hw_write_mass_function(hw_output *output, hw_world *world, const hw_mass_function *function,
                                 hw_error *error);

#endif
