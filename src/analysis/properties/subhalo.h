/* The properties of a subhalo and of its galaxy, from its bound particles. The definitions are SUBFIND's
 * (Springel et al. 2021), so that the two codes' catalogues can be compared. */
#ifndef HW_ANALYSIS_PROPERTIES_SUBHALO_H
#define HW_ANALYSIS_PROPERTIES_SUBHALO_H

#include "analysis/subhalos/binding.h"
#include "analysis/subhalos/workspace.h"
#include "halowell/subhalos.h"

/* Fills the row's measured fields, and leaves its place in the hierarchy as it is. `bound` is in order of
 * rising energy, and is not empty. The result depends on that order, but not on the slots or the threads. */
hw_status hw_subhalo_measure(hw_workspace *workspace, const hw_binding *binding, hw_members bound,
                             hw_place centre, hw_subhalo *row, hw_error *error);

/* Call once every row is measured; `rows` are the catalogue's own. It finds the knee of the stellar mass
 * function, marks and counts the dwarfs, and withdraws the aperture masses if they needed an h that is
 * unknown. */
void hw_subhalos_finish(hw_subhalos *subhalos, hw_subhalo *rows, const hw_space *space,
                        hw_cosmology cosmology);

#endif
