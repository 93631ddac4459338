/* B-spline assignment and interpolation for one run of sorted particles, through a tile buffer that stays in
 * cache. */
#ifndef HW_MESH_SPLINE_SPLINE_KERNELS_H
#define HW_MESH_SPLINE_SPLINE_KERNELS_H

#include "mesh/spline/remote_nodes.h"
#include "particles/tree/sorted.h"

/* The nodes that a particle touches on each axis. */
typedef enum hw_spline_order { HW_CUBIC = 4, HW_QUINTIC = 6 } hw_spline_order;

enum {
    HW_STENCIL_RADIUS = 4, /* nodes each way that a gradient takes */
    HW_SPLINE_RUN = 8192   /* few enough that float sums stay accurate */
};

typedef struct hw_spline_run {
    const hw_real_mesh *mesh;
    hw_spline_order order;
    const hw_sorted *sorted;
    size_t first, count; /* within one tile */
    float *work;
    const hw_particle_set *results; /* that the sorted particles came from; may be NULL */
    const hw_block_piece *pieces;   /* of its block, that lie in other ranks' pencils */
    size_t piece_count;
    float *remote_values; /* that the pieces' offsets are into */
} hw_spline_run;

/* Sets one axis of a block to the nodes that particles between two positions touch, and a margin round those.
 */
static inline void hw_spline_reach(hw_node_block *block, const hw_spline_run *run, int axis, uint32_t least,
                                   uint32_t greatest, int margin) {
    int first = hw_cell_of(least, run->mesh->size[axis]), last = hw_cell_of(greatest, run->mesh->size[axis]);
    block->corner[axis] = first - ((int)run->order / 2 - 1) - margin;
    block->size[axis] = last - first + (int)run->order + 2 * margin;
}

/* Nodes across a tile buffer. They are constants so that a particle's rows lie at fixed offsets. */
static inline size_t hw_tile_buffer_width(int dimensions) {
    return dimensions == 2 ? 112 : 32;
}

/* The most cells that a tile may reach into, on each axis. */
static inline int hw_widest_tile(int dimensions) {
    return (int)hw_tile_buffer_width(dimensions) - (HW_QUINTIC - 1);
}

/* Floats of work: a tile buffer with four to a node, and a wider one for the mesh. */
static inline size_t hw_spline_work(int dimensions) {
    size_t width = hw_tile_buffer_width(dimensions) + HW_MOST_LANES;
    return 5 * width * width * (dimensions == 3 ? width : 1);
}

/* For each axis, what the differences over 1 to 4 nodes each way are multiplied by. */
typedef struct hw_differences {
    float weight[3][HW_STENCIL_RADIUS];
    float per_spacing; /* of the nodes, on the axis where they are furthest apart */
} hw_differences;

/* What reading the gradient finds beside it. */
typedef struct hw_gradient_survey {
    float steepest; /* the greatest change in the gradient from node to node */
    /* The mesh's error comes from mass that it does not resolve. These are sums over the particles of the
     * square of that mass's force, over that of the whole force: for the shot noise of single particles, and,
     * weighted by mass, for clumps. */
    float shot_noise, clumping;
    float mass;
} hw_gradient_survey;

typedef struct hw_spline_kernels {
    hw_node_block (*block_of)(hw_spline_run run, int margin);
    void (*deposit)(hw_spline_run run);
    /* Sets the particles' accelerations to the mesh's gradient. */
    hw_gradient_survey (*read_gradient)(hw_spline_run run, const hw_differences *differences);
    void (*read_values)(hw_spline_run run); /* into their potentials */
} hw_spline_kernels;

HW_DECLARE_KERNELS(hw_spline_kernels)

#endif
