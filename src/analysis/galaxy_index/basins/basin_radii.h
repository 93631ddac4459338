/* Each basin's mass, and the radius that holds nine tenths of it. The mass is a fixed-point sum and the
 * radius a weighted radix selection, so both have the same bits in whatever order the members come. Ranks
 * add up their sums and histograms, so that no member has to move, and so do threads that share a large
 * basin. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_BASINS_BASIN_RADII_H
#define HW_ANALYSIS_GALAXY_INDEX_BASINS_BASIN_RADII_H

#include "analysis/galaxy_index/basins/members.h"
#include "analysis/galaxy_index/candidates.h"

/* Masses that differ by no more than this part are taken as equal. */
#define HW_MASS_TOLERANCE 1e-9

/* Collective. Fills in the rows' own_mass, halo_mass, halo_radius and bodies, and overwrites the members'
 * arrays. Sets *unowned to the mass that is in no basin. */
hw_status hw_basins_measure(hw_candidates *candidates, hw_members members, const hw_store *store,
                            hw_buffer *work, double *unowned, hw_error *error);

#endif
