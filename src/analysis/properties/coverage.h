/* Where a store holds all the matter that there is. A box that was cut from a cosmological simulation lacks
 * what lay outside it, so a sphere that reaches there would be too light. */
#ifndef HW_ANALYSIS_PROPERTIES_COVERAGE_H
#define HW_ANALYSIS_PROPERTIES_COVERAGE_H

#include "halowell/measures.h"
#include "particles/store.h"

/* A cut-out is a block or a ball, so it is taken to be what lies inside both of these. */
typedef struct hw_coverage {
    bool is_cut_out;
    bool lacks_dark_matter; /* it has only the stars or gas of a simulation that had more */
    hw_extent block;
    double ball; /* the radius about the block's centre that holds every particle */
} hw_coverage;

/* Collective. `mean_density` is the universe's, or 0 for an isolated system, outside which there is nothing.
 */
hw_coverage hw_coverage_of(const hw_store *store, double mean_density);

bool hw_coverage_holds(const hw_coverage *coverage, const hw_space *space, const double centre[3],
                       double radius);

#endif
