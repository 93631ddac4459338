/* A world whose particles are shared among ranks. Counts in its description are of all the ranks' particles,
 * while arrays in the order of adding hold this rank's alone. */
#ifndef HW_API_INTERNAL_SHARING_H
#define HW_API_INTERNAL_SHARING_H

#include "base/ranks/ranks.h"
#include "halowell/world.h"

/* Collective: joins worlds that were made alike and filled alone. See hw_store_join. */
hw_status hw_world_join(hw_world *world, hw_ranks *ranks, bool has_rows, hw_error *error);

/* Collective: each rank has made the same whole world. It keeps its own block of the rows, and joins. */
hw_status hw_world_divide(hw_world *world, hw_ranks *ranks, hw_error *error);

/* Collective: moves the particles to the ranks that find their forces. They stay there until the next step.
 */
hw_status hw_world_distribute(hw_world *world, hw_error *error);

/* NULL for a world that is alone. */
hw_ranks *hw_world_ranks(const hw_world *world);

/* The particles on this rank. */
size_t hw_world_own_count(const hw_world *world);

#endif
