/* The locally essential tree: each rank gets a copy of the parts of other ranks' tiles that lie within the
 * cut-off of its own. The walk then meets exactly the cells that it would meet on one rank, in the same
 * order. */
#ifndef HW_SOLVER_FMM_GHOSTS_H
#define HW_SOLVER_FMM_GHOSTS_H

#include "solver/fmm/cells.h"

/* All zero is empty. */
typedef struct hw_ghost_exchange {
    hw_buffer parcels, order, counts, sent;
    hw_received received;
} hw_ghost_exchange;

/* Collective. Appends the ghosts' cells and particles to a forest that has just been built. */
hw_status hw_ghosts_fetch(hw_ghost_exchange *exchange, hw_cell_tree *forest, const hw_domains *domains,
                          hw_compute compute, hw_error *error);
void hw_ghost_exchange_free(hw_ghost_exchange *exchange);

#endif
