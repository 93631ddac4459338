/* What the readers of files need of a world, beyond the public API. */
#ifndef HW_API_INTERNAL_IMPORTING_H
#define HW_API_INTERNAL_IMPORTING_H

#include "halowell/world.h"
#include "integrate/clock.h"
#include "particles/edit/batches.h"
#include "particles/edit/box_fit.h"
#include "particles/edit/duplicate_ids.h"

/* Refuses a count of particles that no world could hold. */
hw_status hw_world_check_count(uint64_t count, hw_error *error);

/* Makes room for that many bodies of each kind, so that the arrays are not copied as they grow. */
hw_status hw_world_reserve_bodies(hw_world *world, const size_t counts[HW_KIND_COUNT], hw_error *error);

/* As hw_store_append_batch: ids may repeat. */
hw_status hw_world_append_packed(hw_world *world, const hw_packed *packed, size_t *refused, hw_error *error);

/* As hw_world_add, for particles that hw_particle_check has passed. If an id is in use, *repeat is set to its
 * place in the batch. */
hw_status hw_world_add_checked(hw_world *world, const hw_particle *particles, size_t count, size_t *repeat,
                               hw_error *error);

/* Collective: copies every rank's sites and wells into a list of hw_particle, in the order of adding. */
hw_status hw_world_gather_candidates(hw_world *world, hw_buffer *candidates, size_t *count, hw_error *error);

/* Collective: puts these, which every rank gives alike, in place of every site and well. Their ids may
 * repeat, as may those of the bodies. */
hw_status hw_world_replace_candidates(hw_world *world, const hw_particle *candidates, size_t count,
                                      hw_error *error);

/* As the functions of box_fit.h and duplicate_ids.h. */
hw_status hw_world_check_box_fit(const hw_world *world, const hw_input_bounds *bounds, hw_error *error);
hw_status hw_world_check_wells_fit(const hw_world *world, const hw_input_bounds *bodies,
                                   const hw_input_bounds *wells, hw_error *error);
hw_status hw_world_resolve_duplicates(hw_world *world, hw_kinds kinds, hw_duplicates *found, hw_error *error);

/* Its mass density over the critical one. Its units must be known. */
double hw_world_omega_matter(const hw_world *world, hw_cosmology cosmology);

hw_clock hw_world_stated_clock(const hw_world *world);

/* For a world that is still empty. */
void hw_world_set_stated_clock(hw_world *world, hw_clock clock);

/* Says what the numbers are in, without changing any. For a world that has not stepped. */
void hw_world_relabel_units(hw_world *world, hw_units units);

#endif
