/* The tables of halos and subhalos, and of their members. docs/tables.md lists their columns. Each does
 * nothing for an unwanted output. */
#ifndef HW_IO_RESULTS_HALO_WRITER_H
#define HW_IO_RESULTS_HALO_WRITER_H

#include "halowell/subhalos.h"
#include "io/output.h"

hw_status hw_write_halos(hw_output *output, hw_world *world, hw_error *error);
hw_status hw_write_halo_members(hw_output *output, hw_world *world, hw_progress progress, hw_error *error);

/* `tracked` adds the columns of their tracks. */
hw_status hw_write_subhalos(hw_output *output, hw_world *world, const hw_subhalos *subhalos, bool tracked,
                            hw_error *error);
hw_status hw_write_subhalo_members(hw_output *output, hw_world *world, const hw_subhalos *subhalos,
                                   hw_progress progress, hw_error *error);

#endif
