/* The FFT estimator of the power spectrum. Quintic B-splines assign the mass to a mesh, each mode's power is
 * divided by the squared window summed over its aliases, and the modes are averaged in shells of k. That
 * window is exact for shot noise (Jing 2005, ApJ 620, 559, as nbodykit's source gives it), and splines of
 * this order leave little of any other alias. */
#ifndef HW_ANALYSIS_POWER_POWER_SPECTRUM_H
#define HW_ANALYSIS_POWER_POWER_SPECTRUM_H

#include "analysis/power/particle_load.h"
#include "halowell/measures.h"

hw_status hw_power_check_mesh(int mesh, hw_error *error);

/* About how many nodes the mesh has, for that many particles and the `mesh` of an hw_power_def. */
double hw_power_mesh_nodes(const hw_space *space, uint64_t count, int mesh);

/* Fills a result that has only its definition. Its rows are kept in `bins`. Among ranks it is collective,
 * moves particles between them, and gives each the whole result. */
hw_status hw_power_fill(hw_power *power, hw_buffer *bins, hw_store *store, hw_load_hints hints,
                        hw_error *error);

#endif
