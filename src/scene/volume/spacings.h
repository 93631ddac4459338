/* The local spacing of particles, by an adaptive kernel estimate of their number density, as
 * smoothed-particle hydrodynamics finds its smoothing lengths. It is for drawing, so distant clumps count as
 * points and the iteration stops early. */
#ifndef HW_SCENE_VOLUME_SPACINGS_H
#define HW_SCENE_VOLUME_SPACINGS_H

#include "particles/store.h"

/* Fills in `spacings`, by row and over `unit`, for the particles of one kind among themselves. An open
 * store's lattice view must have been fitted. */
hw_status hw_local_spacings(hw_store *store, hw_kind kind, double unit, float *spacings, hw_error *error);

#endif
