/* Fitting a lattice to precise positions, so that they can be sorted. */
#ifndef HW_PARTICLES_TREE_FRAME_H
#define HW_PARTICLES_TREE_FRAME_H

#include "particles/tree/sorted.h"

/* Whether the set has precise positions. */
bool hw_set_is_precise(const hw_particle_set *set);

/* In a box, the box's own lattice. In the open, one whose step is a power of two, and half of which holds
 * both sets. The second may be NULL. */
hw_lattice_frame hw_frame_round(const hw_space *space, const hw_particle_set *one,
                                const hw_particle_set *other, hw_workers *workers);

#endif
