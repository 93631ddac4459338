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
    /* The most that a potential may be deepened, where the dark matter is missing. Up to 1: not at all. */
    double most_deepening;
} hw_binding;

/* What unseen mass adds to a squared escape speed, given the mean squared speed and escape speed of some
 * particles. The first is about a quarter of the second in equilibrium, and exactly so in a Plummer sphere. A
 * dark halo reaches far beyond its galaxy, so it adds the same at every radius. */
static inline double hw_unseen_escape2(double speed2, double escape2, double most_deepening) {
    return escape2 > 0 ? fmax(0, fmin(4 * speed2, most_deepening * escape2) - escape2) : 0;
}

/* A run of particles, which its holder may reorder. */
typedef struct hw_members {
    hw_place *places;
    size_t count;
} hw_members;

enum { HW_FETCHED_AHEAD = 12 };

/* Members are scattered over the store, so waiting for memory would take most of the time. It is inlined by
 * force, since a compiler may drop a call that only prefetches. */
static inline __attribute__((always_inline)) void hw_prefetch_member(const hw_store *store, hw_place place) {
    const hw_table *table = &store->tables[hw_place_kind(place)];
    size_t slot = hw_place_slot(place);
    __builtin_prefetch(HW_AT(double, table, HW_MASS, slot));
    for (int axis = 0; axis < 3; axis++) {
        __builtin_prefetch(hw_table_is_precise(table)
                               ? (void *)HW_AT(double, table, HW_PRECISE_X + axis, slot)
                               : (void *)HW_AT(uint32_t, table, HW_X + axis, slot));
        __builtin_prefetch(HW_AT(float, table, HW_VX + axis, slot));
    }
}

#endif
