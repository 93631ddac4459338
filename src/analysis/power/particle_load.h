/* Whether particles are a simulation's whole load of matter, or tracers of it.
 *
 * A load starts as a lattice or a glass, which has no shot noise on the scales that it resolves, and gravity
 * adds none to them. Tracers, such as halos, stars or a random subsample, have Poisson's. In a cosmological
 * volume the answer comes from the particles' kinds, count, ids and masses, so it stays the same through a
 * run. Elsewhere, as in a table, a load is known by ids that still follow where the particles started. */
#ifndef HW_ANALYSIS_POWER_PARTICLE_LOAD_H
#define HW_ANALYSIS_POWER_PARTICLE_LOAD_H

#include "particles/store.h"

/* What is known of the volume that the particles came from. */
typedef struct hw_load_hints {
    bool cosmological;
    double matter_fraction; /* the density of all the particles over the cosmology's; 0: not known */
} hw_load_hints;

typedef struct hw_particle_load {
    bool whole;     /* false for tracers */
    double nyquist; /* pi over the mean spacing */
} hw_particle_load;

/* Collective. The kinds must have some mass. */
hw_particle_load hw_particle_load_of(hw_store *store, hw_kinds kinds, hw_load_hints hints);

#endif
