/* A subhalo's core is its most bound collisionless particles. They are the last to be stripped, so they tell
 * which halo it is in, how it moves, and where it ends. */
#ifndef HW_ANALYSIS_TRACKING_CORES_H
#define HW_ANALYSIS_TRACKING_CORES_H

#include "analysis/subhalos/binding.h"

enum { HW_CORE_SIZE = 20 };

typedef struct hw_core {
    hw_place origin;                /* its most bound particle */
    double offset[3], velocity[3];  /* its mean position from that particle, and its peculiar velocity */
    double radius, velocity_spread; /* root-mean-square distances from those means */
} hw_core;

static inline bool hw_is_gas(hw_place place) {
    return hw_place_kind(place) == HW_GAS || hw_place_kind(place) == HW_DIFFUSE;
}

static inline hw_point hw_core_point(const hw_binding *binding, const hw_core *core) {
    return hw_arrays_point(hw_set_arrays(&binding->particles, core->origin), hw_place_slot(core->origin));
}

double hw_peculiar_velocity(const hw_binding *binding, hw_place place, int axis);

/* The members come most bound first, here and below. There must be at least one. */
hw_core hw_core_of(const hw_binding *binding, hw_members members);

/* The winner among a core's choices, the more bound having the more weight. With `needs_somebody`, HW_NOBODY
 * wins only if there is no other. */
int32_t hw_weighted_vote(const int32_t *choices, size_t count, bool needs_somebody);

/* The same, where each particle chooses its label. Labels are in the order of adding. */
int32_t hw_core_vote(const hw_store *store, hw_members members, const int32_t *labels, bool needs_somebody);

/* Whether two cores are within two of either's spreads of each other in phase space, which is HBT-HERONS'
 * test for one having sunk into the other. */
bool hw_cores_overlap(const hw_binding *binding, const hw_core *one, const hw_core *other);

#endif
