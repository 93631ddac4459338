/* A copy of some particles in full Morton (Z-curve) order, with near-cubic cells however the sides differ.
 * The order depends on the particles alone, so sums that follow it are the same whatever order they came in.
 */
#ifndef HW_PARTICLES_TREE_SORTED_H
#define HW_PARTICLES_TREE_SORTED_H

#include "base/maths.h"
#include "base/scratch.h"
#include "particles/domains/domains.h"

/* Where precise positions lie on a 32-bit lattice. What is left over, the fine position, is a second 32-bit
 * fraction, of the lattice's step. */
typedef struct hw_lattice_frame {
    double step[3], per_step[3];
    uint32_t shift[3];
    /* In a box the lattice positions are kept, since they decide which rank has a particle. They are rounded
     * to the nearest point, so every particle then counts as half a step further on. */
    bool on_lattice;
} hw_lattice_frame;

/* Floats carry this many of a fine position's bits, so the others are left 0. */
enum { HW_FINE_BITS = 24 };

static inline hw_point hw_frame_locate(const hw_lattice_frame *frame, const hw_particle_arrays *arrays,
                                       size_t slot, hw_point *fine) {
    hw_point point = *fine = (hw_point){{0}};
    for (int axis = 0; axis < 3 && arrays->precise[axis]; axis++) {
        double steps = arrays->precise[axis][slot] * frame->per_step[axis];
        int64_t part;
        if (frame->on_lattice) {
            int64_t all = (int64_t)(steps * (1 << HW_FINE_BITS)) + (1 << (HW_FINE_BITS - 1));
            point.at[axis] = arrays->position[axis][slot];
            part = (int32_t)((uint32_t)all - (point.at[axis] << HW_FINE_BITS));
        } else {
            int64_t whole = (int64_t)steps;
            whole -= steps < (double)whole;
            point.at[axis] = (uint32_t)whole + frame->shift[axis];
            part = (int64_t)((steps - (double)whole) * (1 << HW_FINE_BITS));
        }
        fine->at[axis] = (uint32_t)HW_MIN(HW_MAX(part, 0), (1 << HW_FINE_BITS) - 1) << (32 - HW_FINE_BITS);
    }
    return point;
}

/* Which particles to copy, and how. */
typedef struct hw_sorted_def {
    const hw_space *space;
    const hw_particle_set *particles;
    int tile_level;
    double per_mass, per_softening;           /* what the copies' are multiplied by */
    double default_softenings[HW_KIND_COUNT]; /* for particles that state none */
    const hw_lattice_frame *frame; /* to take the precise positions in; NULL: take the lattice ones */
    const hw_domains *domains; /* if set, they give the tiles, and all the particles are in this rank's own */
} hw_sorted_def;

/* All zero is empty. Arrays have room for whole vectors. */
typedef struct hw_sorted {
    size_t count;
    uint32_t *axes[3]; /* a sheet's z is 0 */
    uint32_t *fine[3]; /* NULL without a frame */
    double step[3];    /* of the lattice */
    hw_place *places;  /* in the set that they came from */
    float *mass;
    float *softening;

    hw_aspect aspect;
    hw_tile_keys keys;
    hw_tile_range own;         /* the tiles that the particles are in; each holds a run of them */
    const uint32_t *tile_ends; /* for those */
    size_t room;               /* in each array */
    size_t ghost_room;         /* that was last needed past the count */
    hw_buffer arrays, tiles;
} hw_sorted;

/* The tile level where no mesh sets one, and tiles only share the sorting among threads. */
static inline int hw_sorting_tile_level(size_t count, int dimensions) {
    enum { PARTICLES_PER_TILE = 512, MOST_TILE_BITS = 15 };
    return HW_MIN(hw_bit_length(count / PARTICLES_PER_TILE), MOST_TILE_BITS) / dimensions;
}

hw_status hw_sorted_gather(hw_sorted *sorted, const hw_sorted_def *def, hw_compute compute, hw_error *error);

/* Makes room past the count for that many copies of other ranks' particles. The arrays may move. */
hw_status hw_sorted_reserve_ghosts(hw_sorted *sorted, size_t ghosts, hw_error *error);

/* Moves the particles of a run whose softening is below the limit to its front, and returns where the rest
 * start. Each part stays in Morton order, but tiles then mean nothing. `spare` has room for twice the run. */
size_t hw_sorted_partition(const hw_sorted *sorted, size_t first, size_t count, float limit, uint32_t *spare);

/* For a change in the unit of length. */
void hw_sorted_scale_softenings(const hw_sorted *sorted, float factor, hw_workers *workers);

void hw_sorted_free(hw_sorted *sorted);

/* Where an own tile's run starts, or for the end of those, the count. */
static inline size_t hw_sorted_tile_start(const hw_sorted *sorted, uint32_t tile) {
    return tile > sorted->own.first ? sorted->tile_ends[tile - sorted->own.first - 1] : 0;
}

static inline hw_point hw_sorted_point(const hw_sorted *sorted, size_t i) {
    return (hw_point){{sorted->axes[0][i], sorted->axes[1][i], sorted->axes[2][i]}};
}

/* Where a particle's acceleration goes, in the set that it came from. */
static inline float *hw_sorted_acceleration(const hw_sorted *sorted, const hw_particle_set *from, size_t i,
                                            int axis) {
    return hw_set_arrays(from, sorted->places[i])->acceleration[axis] + hw_place_slot(sorted->places[i]);
}

/* Where a run of at least two particles is split: between the halves of the smallest cell that holds it. */
size_t hw_sorted_divide(const hw_sorted *sorted, size_t first, size_t count);

#endif
