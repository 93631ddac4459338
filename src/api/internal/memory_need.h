/* The memory that a job on a world needs. */
#ifndef HW_API_INTERNAL_MEMORY_NEED_H
#define HW_API_INTERNAL_MEMORY_NEED_H

#include "halowell/halowell.h"
#include "particles/footprint.h"

/* Adds what the world knows to what the job says that it does: the particles' count and size and, for forces,
 * the solver's parts. */
hw_status hw_world_footprint(hw_world *world, hw_footprint *job, hw_error *error);

/* Refuses the job if it would not fit. */
hw_status hw_world_check_memory(hw_world *world, hw_footprint job, hw_error *error);

/* For hw_footprint's power_nodes. */
double hw_world_power_nodes(const hw_world *world, hw_power_def def);

/* Frees the mesh and trees, to make room. No result changes. */
hw_status hw_world_free_solver_caches(hw_world *world, hw_error *error);

/* Gives back the pages of the solver's tree and mesh, between two steps. The forces stay known. */
void hw_world_discard_solver_caches(hw_world *world);

#endif
