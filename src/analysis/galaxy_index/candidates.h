/* The sites and wells that compete for bodies, numbered by their row of the catalogue. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_CANDIDATES_H
#define HW_ANALYSIS_GALAXY_INDEX_CANDIDATES_H

#include "halowell/index.h"
#include "particles/store.h"
#include "particles/tree/search_tree.h"

/* A candidate as the kernels load it. A body goes to the one with the least cost, (d^2 + cell^2) *
 * inverse_mass, which is the inverse of its attraction. */
typedef struct hw_attractor {
    hw_point point;
    float inverse_mass; /* in units of the mass floor, so at most 1 */
} hw_attractor;

/* The constants of the single-precision search, with the longest side as the unit of length. */
typedef struct hw_metric {
    int dimensions;
    float step[3];
    float cell2;
    float surely_in2, maybe_in2; /* either side of the squared reach, by more than rounding */
} hw_metric;

/* Costs in floats that are within this factor of each other could be in either order. */
#define HW_COST_SLACK 1.00001F

typedef struct hw_candidates {
    size_t count;
    hw_buffer rows;       /* hw_galaxy */
    hw_buffer attractors; /* hw_attractor */
    hw_buffer holders;    /* int32: the row that each row's members end up with */
    hw_buffer max_speeds; /* float: the greatest |vx| + |vy| + |vz| among each row's members */
    hw_buffer order;      /* hw_keyed rows, in whatever order the current stage needs */

    hw_buffer morton_rows; /* uint32 rows in Morton order, then their x, y and z */
    hw_search_tree tree;   /* over those */

    double reach2, cell2, floor;
    hw_metric metric;
} hw_candidates;

/* Collective. Starts the catalogue's rows, for the sites and wells of every rank, and notes each site's and
 * well's row in its owner column. */
hw_status hw_candidates_collect(hw_candidates *candidates, hw_store *store, hw_index_def def,
                                hw_error *error);
void hw_candidates_free(hw_candidates *candidates);

/* The exact rule, in doubles: which of the listed rows owns a body there, or HW_NOBODY. */
int32_t hw_candidates_decide(const hw_candidates *candidates, const hw_space *space, hw_point body,
                             const uint32_t *listed, size_t count);

#endif
