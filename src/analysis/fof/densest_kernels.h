/* A group's densest member, by the k-nearest-neighbour estimate: the one with the shortest distance to its
 * 32nd nearest neighbour in the group. In a group of under 64, k is half the members. */
#ifndef HW_ANALYSIS_FOF_DENSEST_KERNELS_H
#define HW_ANALYSIS_FOF_DENSEST_KERNELS_H

#include "particles/tree/tree.h"

/* Each array has room for whole vectors. */
typedef struct hw_points {
    uint32_t *axes[3];
    size_t count;
} hw_points;

static inline hw_points hw_points_from(hw_points all, size_t first, size_t count) {
    return (hw_points){{all.axes[0] + first, all.axes[1] + first, all.axes[2] + first}, count};
}

/* Spare points that a group needs: so many for each member, and a vector's worth. */
enum { HW_SPARE_PER_MEMBER = 2 };

/* It is quickest for members in Morton order. */
typedef struct hw_group_points {
    hw_points members, spare;
    hw_lengths step;    /* the length of one unit of an integer position */
    hw_compute compute; /* a large group is searched on all its threads */
} hw_group_points;

typedef struct hw_densest_kernels {
    /* Gives an index among the members. */
    hw_status (*find)(const hw_group_points *group, size_t *densest, hw_error *error);
} hw_densest_kernels;

HW_DECLARE_KERNELS(hw_densest_kernels)

#endif
