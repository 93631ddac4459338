/* The linking stage of friends-of-friends: a union-find forest in which each tree is one group. */
#ifndef HW_ANALYSIS_FOF_LINKING_H
#define HW_ANALYSIS_FOF_LINKING_H

#include "particles/store.h"
#include "particles/tree/tree.h"

/* All zero is empty. */
typedef struct hw_fof_forest {
    hw_tree tree;
    hw_buffer parents; /* uint32: for each sorted particle, an earlier one of its group, or itself if it is
                          the root */
    hw_buffer connected;
} hw_fof_forest;

/* A tree for searches over about that length, which is its unit unless floats could not then hold its
 * distances. */
hw_status hw_neighbour_tree_build(hw_tree *tree, hw_store *store, const hw_particle_set *particles,
                                  double *length, hw_error *error);

/* The groups are those of a brute force in doubles on the stored positions, with links up to `length`. */
hw_status hw_fof_link(hw_fof_forest *forest, hw_store *store, const hw_particle_set *particles, double length,
                      hw_error *error);
void hw_fof_forest_free(hw_fof_forest *forest);

#endif
