/* The fast multipole method (FMM): the whole force in an open world, and the short range of a periodic one.
 */
#ifndef HW_SOLVER_FMM_FMM_H
#define HW_SOLVER_FMM_FMM_H

#include "solver/fmm/ghosts.h"
#include "solver/fmm/tree_walk_kernels.h"

/* With the fields above the trees set and the rest zero, it is ready. */
typedef struct hw_fmm {
    hw_compute compute;
    double accuracy;
    double unit;               /* of length: the cut-off, if there is one */
    const double *polynomial;  /* of the force split; NULL without a cut-off */
    double half_shortest_side; /* of the box, if there is a cut-off */
    float softening;           /* the spline's radius, if every source has the same; else negative */
    float max_softening;       /* likewise, of any source */
    const hw_domains *domains; /* with a cut-off: each of these tiles has a tree of its own */
    uint64_t total;            /* of the sources, on all the ranks */

    hw_cell_tree sources, targets; /* the second for targets that are not the sources */
    hw_buffer spaces, sums;
    hw_ghost_exchange ghosts;
} hw_fmm;

void hw_fmm_free(hw_fmm *fmm);

/* The sources must be sorted and built again after this. */
void hw_fmm_discard(const hw_fmm *fmm);

/* Makes room for the cells that this many sources usually have, so that steps seldom need more. */
hw_status hw_fmm_reserve(hw_fmm *fmm, size_t count, hw_error *error);

/* Builds one of the two trees over its sorted particles, which it may reorder. The sources' gets its ghosts.
 */
hw_status hw_fmm_build(hw_fmm *fmm, hw_cell_tree *tree, hw_error *error);

/* Fills in the request's results or, with `adding`, adds to its accelerations and potentials. The sums are
 * over all the ranks, and 0 for a subset. Unless `loads` is NULL, it adds the work to each own tile's. */
hw_walk_sums hw_fmm_walk(const hw_fmm *fmm, const hw_force_request *request, bool omega2_from_acceleration,
                         bool adding, hw_tile_load *loads);

/* The mesh's part of a unit mass's negative potential at its own place, in units of the cut-off. */
double hw_mesh_self_phi(const double *polynomial);

#endif
