/* Single facts about a world. Each takes constant time, whereas hw_world_describe visits the particles. */
#ifndef HW_API_INTERNAL_PROPERTIES_H
#define HW_API_INTERNAL_PROPERTIES_H

#include "base/workers.h"
#include "halowell/halowell.h"
#include "particles/kinds.h"

int hw_world_dimensions(const hw_world *world);
size_t hw_world_count(const hw_world *world, hw_kinds kinds); /* over all the ranks */
hw_law hw_world_law(const hw_world *world);

/* The clock's reading: the scale factor where space expands, else the time. */
double hw_world_now(const hw_world *world);
uint64_t hw_world_steps(const hw_world *world);
bool hw_world_expands(const hw_world *world);

/* 1 where space does not expand. */
double hw_world_scale_factor(const hw_world *world);

/* Whether a game's preset made it. */
bool hw_world_is_universe(const hw_world *world);

/* Whether it is a physical volume that steps under a cosmology. */
bool hw_world_is_cosmos(const hw_world *world);

/* Whether its positions are doubles, rather than points of a lattice. */
bool hw_world_is_precise(const hw_world *world);

/* Its threads, which a caller may use between calls on the world. */
hw_workers *hw_world_workers(const hw_world *world);

#endif
