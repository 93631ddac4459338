/* The spacing of particles where they are densest, from the nearest neighbours within a sample. */
#ifndef HW_SOLVER_DENSE_SPACING_H
#define HW_SOLVER_DENSE_SPACING_H

#include "particles/arrays.h"

/* The local spacing that a twentieth of the particles with mass, of which there are `massive`, are under, or
 * 0 if they are all on a few points. The sample is drawn by id, so neither the box, the particles' order nor
 * a few strays change the result. It is collective. */
double hw_dense_spacing(const hw_space *space, const hw_particle_set *particles, uint64_t massive);

#endif
