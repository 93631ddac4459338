/* The catalogue of the subhalos in one snapshot: each halo is searched, and each subhalo measured. */
#ifndef HW_ANALYSIS_SUBHALOS_FINDER_H
#define HW_ANALYSIS_SUBHALOS_FINDER_H

#include "analysis/subhalos/binding.h"
#include "halowell/subhalos.h"

/* The subhalos that were last found. All zero is empty. */
typedef struct hw_subhalo_finder {
    hw_subhalos subhalos;
    hw_buffer rows, subhalo_of;
} hw_subhalo_finder;

/* Collective. Each halo is searched on one rank, and every rank gets all the rows. Fills in all of `subhalos`
 * but its definition. */
hw_status hw_subhalo_finder_run(hw_subhalo_finder *finder, hw_store *store, const hw_binding *binding,
                                const hw_halos *halos, hw_error *error);
void hw_subhalo_finder_free(hw_subhalo_finder *finder);

#endif
