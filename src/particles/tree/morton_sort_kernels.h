/* Sorting one tile of an hw_sorted. It is plain C, compiled for each instruction set so that its loops become
 * vectors. */
#ifndef HW_PARTICLES_TREE_MORTON_SORT_KERNELS_H
#define HW_PARTICLES_TREE_MORTON_SORT_KERNELS_H

#include "particles/tree/sorted.h"

typedef struct hw_member {
    hw_point point;
    hw_place place;
} hw_member;

enum { HW_MORTON_SORT_BUCKETS = 512 };

/* The threads for a tile that would hold the others up. */
typedef struct hw_sorting_team {
    hw_workers *workers;
    size_t most_alone; /* members, for one thread */
    size_t most_parts;
    uint32_t *counters; /* for each part and bucket */
} hw_sorting_team;

typedef struct hw_morton_sort_kernels {
    /* Particles on one lattice point go by their fine position, and then by softening and mass. `spare` is as
     * long as `members`. */
    void (*sort)(hw_member *members, hw_member *spare, size_t count, hw_aspect aspect,
                 const hw_sorted_def *def);
    /* Gives the same order. */
    void (*sort_crowd)(hw_member *members, hw_member *spare, size_t count, hw_aspect aspect,
                       const hw_sorted_def *def, const hw_sorting_team *team);
} hw_morton_sort_kernels;

HW_DECLARE_KERNELS(hw_morton_sort_kernels)

#endif
