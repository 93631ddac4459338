/* A world whose particles are shared among ranks. Counts in its description are of all the ranks' particles,
 * while arrays in the order of adding hold this rank's alone. */
#ifndef HW_API_INTERNAL_SHARING_H
#define HW_API_INTERNAL_SHARING_H

#include "base/ranks/ranks.h"
#include "halowell/tracks.h"
#include "particles/arrays.h"

/* Collective: joins worlds that were made alike and filled alone. See hw_store_join. */
hw_status hw_world_join(hw_world *world, hw_ranks *ranks, bool has_rows, hw_error *error);

/* The same, with the particles put in the order of their keys, which are given in their present order and are
 * overwritten. See hw_keys_to_rows. A world that is alone is put in order too. */
hw_status hw_world_join_in_order(hw_world *world, hw_ranks *ranks, uint64_t *keys, hw_error *error);

/* Collective: how many particles repeat another's id. */
hw_status hw_world_count_duplicates(const hw_world *world, uint64_t *count, hw_error *error);

/* Collective: each rank has made the same whole world. It keeps its own block of the rows, and joins. */
hw_status hw_world_divide(hw_world *world, hw_ranks *ranks, hw_error *error);

/* Collective: moves the particles to the ranks that find their forces. They stay there until the next step.
 */
hw_status hw_world_distribute(hw_world *world, hw_error *error);

/* Collective. Makes every rank's tracker a part of the root's, which is the only one that need be restored.
 */
hw_status hw_tracker_share(hw_tracker *tracker, hw_ranks *ranks, hw_error *error);

/* NULL for a world that is alone. */
hw_ranks *hw_world_ranks(const hw_world *world);

/* The particles on this rank. */
size_t hw_world_own_count(const hw_world *world);

/* As in particles/rows.h, with the places that hw_world_places gives. */
size_t hw_world_rows_before(const hw_world *world, const hw_place *places, uint64_t global_row);
uint64_t hw_world_global_row_at(const hw_world *world, hw_place place);

/* Collective: gives every rank `count` particles, from evenly spaced global rows. */
hw_status hw_world_sample(hw_world *world, size_t count, hw_particle *particles, hw_error *error);

#endif
