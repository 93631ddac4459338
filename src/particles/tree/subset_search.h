/* A search tree over a subset of some particles, for finding those that are near a point. */
#ifndef HW_PARTICLES_TREE_SUBSET_SEARCH_H
#define HW_PARTICLES_TREE_SUBSET_SEARCH_H

#include "particles/tree/search_tree.h"
#include "particles/tree/sorted.h"

/* All zero is empty. The tree's points are the sorted particles. */
typedef struct hw_subset_search {
    hw_sorted sorted;
    hw_search_tree tree;
} hw_subset_search;

/* The set, or its subset if it has one, must have at least one particle. */
hw_status hw_subset_search_build(hw_subset_search *search, const hw_space *space, const hw_particle_set *set,
                                 hw_compute compute, hw_error *error);
void hw_subset_search_free(hw_subset_search *search);

#endif
