/* The nearest neighbours in phase space of each point of a leaf. Every instruction set gives the same bits.
 */
#ifndef HW_ANALYSIS_SUBHALOS_PHASE_SPACE_NEIGHBOUR_KERNELS_H
#define HW_ANALYSIS_SUBHALOS_PHASE_SPACE_NEIGHBOUR_KERNELS_H

#include "analysis/subhalos/phase_space/kd_tree.h"

/* A tree must have more points than this. */
enum { HW_NEIGHBOURS = 9 };

typedef struct hw_neighbours {
    uint32_t of[HW_NEIGHBOURS]; /* nearest first */
    float spread;               /* the sum of their squared distances */
} hw_neighbours;

typedef struct hw_neighbour_kernels {
    /* `all` has an entry for each of the tree's points. */
    void (*find)(const hw_kd_tree *tree, size_t leaf, hw_neighbours *all);
} hw_neighbour_kernels;

HW_DECLARE_KERNELS(hw_neighbour_kernels)

#endif
