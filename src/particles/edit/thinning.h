/* Thinning by stratified random sampling. A stratum is the bodies of one kind whose masses lie in one octave,
 * so a zoom's fine and coarse particles each keep their own total mass. Within a stratum the sample is drawn
 * in one pass, by selection sampling: each body is taken with the chance (still wanted) / (still to come). */
#ifndef HW_PARTICLES_EDIT_THINNING_H
#define HW_PARTICLES_EDIT_THINNING_H

#include "particles/store.h"

/* As hw_world_thin. */
hw_status hw_store_thin(hw_store *store, uint64_t count, uint64_t seed, hw_error *error);

#endif
