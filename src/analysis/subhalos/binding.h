/* What the energy of a store's particles depends on, beside the particles themselves. */
#ifndef HW_ANALYSIS_SUBHALOS_BINDING_H
#define HW_ANALYSIS_SUBHALOS_BINDING_H

#include "particles/store.h"
#include "solver/softening.h"

typedef struct hw_binding {
    const hw_store *store;
    hw_particle_set particles; /* of every kind */
    double a;                  /* the scale factor; 1 without expansion */
    double hubble;             /* (da/dt) / a, in the store's units; 0 without expansion */
    double gravity;            /* G */
    double softening;          /* of every particle; 0: each has its own, or else the default */
    hw_default_softening default_softening;
    size_t min_bound; /* the fewest particles of a subhalo */
} hw_binding;

/* A run of particles, which its holder may reorder. */
typedef struct hw_members {
    hw_place *places;
    size_t count;
} hw_members;

#endif
