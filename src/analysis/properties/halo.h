/* The properties of friends-of-friends halos, from the particles of every kind in spheres about their
 * centres. The concentration is that of the NFW profile whose particles have the same mean radius (Wang et
 * al. 2024), and the spin is Bullock et al.'s (2001); both are as SOAP (SWIFTSIM/SOAP) describes them. */
#ifndef HW_ANALYSIS_PROPERTIES_HALO_H
#define HW_ANALYSIS_PROPERTIES_HALO_H

#include "analysis/fof/fof.h"
#include "integrate/clock.h"

/* As hw_fof_find, but it also fills the rest of each row. */
hw_status hw_halos_find_and_measure(hw_fof *fof, hw_store *store, hw_halos_def def, const hw_clock *clock,
                                    hw_error *error);

#endif
