/* The sites and wells that compete for bodies, numbered by their row of the catalogue. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_CANDIDATES_H
#define HW_ANALYSIS_GALAXY_INDEX_CANDIDATES_H

#include <float.h>

#include "analysis/galaxy_index/tree/candidate_tree.h"
#include "base/maths.h"
#include "particles/store.h"

/* The constants of the search, in the tree's unit of length. A body goes to the candidate in reach with the
 * least cost, (d^2 + cell^2) / mass, which is the inverse of its attraction. */
typedef struct hw_metric {
    double cell2;
    float surely_in2, maybe_in2; /* either side of the squared reach, by more than rounding */
    float tie;                   /* equal masses whose d^2 differ by less than this may tie in doubles */
} hw_metric;

/* Costs in doubles that are within this factor of each other could be in either order. */
#define HW_COST_SLACK (1 + 1e-14)

/* Floats can compare the costs of masses up to this many times each other. */
#define HW_WIDEST_RATIO 1e18

static inline double hw_cost_of(const hw_metric *metric, double distance2, double mass) {
    return (distance2 + metric->cell2) / mass + DBL_MIN;
}

typedef struct hw_candidates {
    size_t count;
    hw_buffer arrays; /* holds all of these */
    hw_galaxy *rows;
    hw_point *points;
    int32_t *holders;     /* the row that each row's members end up with */
    float *max_speeds;    /* the greatest |vx| + |vy| + |vz| among each row's members */
    uint32_t *mass_ranks; /* each row's place in the order of halo mass, heaviest first */
    uint32_t *galaxy_of;  /* for each basin, the galaxy that holds its members, or 0 */
    hw_keyed *order;      /* rows, in whatever order the current stage needs */
    size_t galaxies;      /* the rows that hold bodies, which are numbered from 1 */
    hw_candidate_tree tree;

    double reach2, cell2, floor;
    hw_metric metric;
} hw_candidates;

/* Collective. Starts the catalogue's rows, for the sites and wells of every rank, and notes each site's and
 * well's row in its owner column. */
hw_status hw_candidates_collect(hw_candidates *candidates, hw_store *store, hw_index_def def,
                                hw_error *error);
void hw_candidates_free(hw_candidates *candidates);

/* The mass that it attracts with. */
static inline double hw_candidate_mass(const hw_candidates *candidates, uint32_t row) {
    return HW_MAX(candidates->floor, candidates->rows[row].well_mass);
}

#endif
