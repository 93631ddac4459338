/* The friends-of-friends (FoF) halo finder. Particles within a linking length of each other are joined by
 * union-find over a tree, and each group with enough members is a halo. The method, and the usual length of
 * 0.2 mean spacings, are as in SWIFT's manual ("Friends-Of-Friends Algorithm"). */
#ifndef HW_ANALYSIS_FOF_FOF_H
#define HW_ANALYSIS_FOF_FOF_H

#include "analysis/fof/defaults.h"
#include "particles/tree/tree.h"

/* The halos that were last found. All zero is empty. */
typedef struct hw_fof {
    hw_halos halos;
    hw_buffer rows, halo_of;
} hw_fof;

/* What a caller that goes on to search round the halos can take over, and must then free. With
 * `groups_only` it gets the tree alone, and the halos have no positions. */
typedef struct hw_fof_extras {
    hw_tree tree;    /* of the linked particles; empty among ranks */
    hw_buffer radii; /* double: from each halo's position to its farthest member */
} hw_fof_extras;

/* Collective, and it may move particles between ranks. Every rank gets all the rows, and `halo_of` for its
 * own particles. `a` is the scale factor, and `kept` may be NULL. */
hw_status hw_fof_find(hw_fof *fof, hw_store *store, hw_halos_def def, double a, hw_fof_extras *kept,
                      hw_error *error);

void hw_fof_free(hw_fof *fof);

#endif
