/* The direct pull where wells and their targets are both crowded, at a cost that follows their counts and not
 * their pairs. Each such cell of the Verlet lists is the root of a quadtree. A cell of a tree holds the pull
 * of its distant wells as a polynomial through Chebyshev nodes, and hands that and its near wells down to its
 * children. This is the downward pass of the black-box fast multipole method (Fong and Darve 2009, as
 * the README of BBFMM2D describes it), which suits any smooth force.
 *
 * Which cells have trees follows from the positions alone, and never from the age of the lists. */
#ifndef HW_SOLVER_CLASSIC_CROWDS_H
#define HW_SOLVER_CLASSIC_CROWDS_H

#include "solver/classic/crowd_kernels.h"

/* All zero has no trees. */
typedef struct hw_crowds {
    bool has_trees;
    hw_buffer roots, cells, expansions, items, sources; /* as in hw_crowd_trees */

    hw_buffer target_counts; /* for each cell of the lists, and exact only as far as can matter */
    hw_buffer occupied;      /* the cells whose count is not 0 */
    atomic_size_t occupied_count;
} hw_crowds;

/* Drops the trees. If at most that many targets could call for new ones, it returns true, and the next two
 * calls make them. `sum` is the faded pull, with lists that are up to date. */
bool hw_crowds_begin(hw_crowds *crowds, hw_direct_sum sum, size_t most_targets);

/* Threads may count batches of targets at once. */
void hw_crowds_count(hw_crowds *crowds, const hw_bins *lists, const uint32_t *x, const uint32_t *y,
                     size_t count);

/* If memory runs out there are no trees, so that a step is slow instead of being left half done. */
void hw_crowds_build(hw_crowds *crowds, hw_direct_sum sum, hw_compute compute);

/* As in hw_direct_kernels. */
void hw_crowds_add(const hw_crowds *crowds, hw_direct_sum sum, hw_isa isa, hw_targets targets);

void hw_crowds_free(hw_crowds *crowds);

#endif
