/* Initial conditions by second-order Lagrangian perturbation theory (2LPT): a cubic lattice of particles,
 * displaced by a Gaussian random field. The method is Scoccimarro's (1998), as used by 2LPTic and cola_halo
 * (github.com/junkoda/cola_halo). */
#ifndef HW_COSMOLOGY_INITIAL_CONDITIONS_2LPT_H
#define HW_COSMOLOGY_INITIAL_CONDITIONS_2LPT_H

#include "cosmology/linear_spectrum.h"
#include "particles/store.h"

/* Fills an empty store, whose space is the definition's box in Mpc/h, as of the scale factor `a`. Velocities
 * are as the store keeps them where space expands. It is collective: each rank makes the particles of one
 * pencil of the lattice, with their global rows, and its store is then ready to be joined. */
hw_status hw_initial_conditions_2lpt(hw_store *store, const hw_spectrum *spectrum, double a, hw_ranks *ranks,
                                     hw_error *error);

#endif
