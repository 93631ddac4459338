/* Ghost points: the positions of other ranks' particles that lie within a short reach of this rank's domain.
 */
#ifndef HW_PARTICLES_DOMAINS_BORDERS_H
#define HW_PARTICLES_DOMAINS_BORDERS_H

#include "base/ranks/route.h"
#include "particles/store.h"

/* Sites are never linked or searched, so in a set of particles the ghosts take their place. */
#define HW_GHOST HW_SITE

/* All zero is empty. */
typedef struct hw_border {
    hw_ranks *ranks;
    const hw_place *sent; /* this rank's particles that are ghosts elsewhere, once for each such rank */
    size_t sent_count;
    hw_particle_arrays ghosts; /* massless */
    hw_buffer places, destinations, points;
    hw_route route;
} hw_border;

/* Collective. The set, or its subset, is of a store whose particles are in their domains. */
hw_status hw_border_fetch(hw_border *border, const hw_store *store, const hw_particle_set *set, double reach,
                          hw_error *error);

/* Collective. Takes a value for each that was sent, and gives one for each ghost, until the next call. */
hw_status hw_border_pass(hw_border *border, const void *values, size_t size, const void **of_ghosts,
                         hw_error *error);

void hw_border_free(hw_border *border);

#endif
