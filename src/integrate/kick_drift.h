/* Kicks and drifts of a chunk of the store. */
#ifndef HW_INTEGRATE_KICK_DRIFT_H
#define HW_INTEGRATE_KICK_DRIFT_H

#include "integrate/kick_drift_kernels.h"
#include "particles/store.h"

/* Has no particles if the whole table is pinned. */
hw_phase_arrays hw_chunk_phase(hw_chunk chunk);

void hw_phase_kick(const hw_store *store, hw_phase_arrays phase, float factor);

/* Moves particles by their velocity times the factor, apart from those whose omega2 is above the limit. */
void hw_phase_drift(const hw_store *store, hw_phase_arrays phase, double factor, float omega2_limit);

/* Kicks and then drifts a list of particles. Threads may call it at once on places that differ. */
void hw_store_kick_drift_places(hw_store *store, const hw_place *places, size_t count, float kick,
                                double drift);

/* For every particle of those kinds. */
void hw_store_kick(hw_store *store, hw_kinds kinds, double factor);
void hw_store_drift(hw_store *store, hw_kinds kinds, double factor);
double hw_store_greatest_speed(hw_store *store);

#endif
