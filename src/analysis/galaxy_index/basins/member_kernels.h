/* Passes over the bodies once each has its owner. Basins are numbered as in members.h. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_BASINS_MEMBER_KERNELS_H
#define HW_ANALYSIS_GALAXY_INDEX_BASINS_MEMBER_KERNELS_H

#include "analysis/galaxy_index/basins/members.h"
#include "analysis/galaxy_index/candidates.h"

typedef struct hw_tally {
    uint32_t *counts;
    uint32_t *speeds; /* the greatest |vx| + |vy| + |vz|, as a float's bits */
} hw_tally;

/* What a galaxy's bodies are measured from: its well, and the factor that scales their velocities
 * before they are rounded.
 */
typedef struct hw_frame {
    hw_point origin;
    float per_velocity;
} hw_frame;

/* The sums of a galaxy's rounded offsets and velocities, in groups of four. A sheet has only the first two.
 */
typedef enum hw_moment {
    HW_OFFSET_X,
    HW_OFFSET_Y,
    HW_OFFSET2,
    HW_ANGULAR_MOMENTUM_Z,
    HW_VELOCITY_X,
    HW_VELOCITY_Y,
    HW_VELOCITY2,
    HW_NO_MOMENT,
    HW_OFFSET_Z,
    HW_VELOCITY_Z,
    HW_ANGULAR_MOMENTUM_X,
    HW_ANGULAR_MOMENTUM_Y,
    HW_MOMENTS
} hw_moment;

static inline size_t hw_moment_count(int dimensions) {
    return dimensions == 2 ? HW_OFFSET_Z : HW_MOMENTS;
}

/* No rounded offset or velocity is longer than this, so the product of two fits in 32 bits. */
#define HW_MOMENT_RESOLUTION 46000.0F

typedef struct hw_summing {
    const hw_frame *frames;    /* for each galaxy */
    const uint32_t *galaxy_of; /* for each basin, the galaxy whose sums it adds to */
    float per_step[3];
} hw_summing;

typedef struct hw_member_kernels {
    void (*count)(hw_chunk chunk, hw_tally tally);
    /* Puts each body among the members at its basin's `next`, which it advances. */
    void (*gather)(hw_chunk chunk, const hw_space *space, const hw_point *wells, hw_members members,
                   uint32_t *next);
    void (*sum)(hw_chunk chunk, hw_summing summing, int64_t *sums);
} hw_member_kernels;

HW_DECLARE_KERNELS(hw_member_kernels)

#endif
