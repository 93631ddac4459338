/* What the writers of tables need of a world, beyond the public API. */
#ifndef HW_API_INTERNAL_EXPORTING_H
#define HW_API_INTERNAL_EXPORTING_H

#include "halowell/halowell.h"
#include "particles/arrays.h"

/* Each particle's place, in the order of adding. The array lasts until the next call that takes the world
 * without const. */
hw_status hw_world_places(hw_world *world, const hw_place **places, hw_error *error);

/* Any number of threads may call these three at once. */
uint64_t hw_world_id_at(const hw_world *world, hw_place place);
hw_particle hw_world_particle_at(const hw_world *world, hw_place place);

/* The catalogue row that holds a body, or HW_NOBODY. */
int32_t hw_index_owner_at(const hw_world *world, hw_place place);

/* What hw_halos_find last found. All zero before the first search. */
hw_halos hw_world_halos(const hw_world *world);

/* Likewise for hw_subhalos_find. */
hw_subhalos hw_world_subhalos(const hw_world *world);

#endif
