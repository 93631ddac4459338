/* The pulling wells in order of id, which fixes the order of every sum over them. */
#ifndef HW_SOLVER_CLASSIC_WELLS_H
#define HW_SOLVER_CLASSIC_WELLS_H

#include "base/sort.h"
#include "particles/arrays.h"
#include "solver/classic/bins.h"
#include "solver/classic/blocks.h"

/* All zero is ready for hw_wells_update. */
typedef struct hw_wells {
    size_t count;    /* nPull */
    hw_buffer order; /* hw_keyed: each well's id and place */
    hw_buffer sources;
    hw_buffer position[2]; /* of the sources again, by axis */
    uint64_t edits;        /* of the particles, when the order was made */

    /* For the force: Verlet lists with a skin, which stay good until a well strays from its anchor. */
    hw_bins lists;
    hw_buffer anchors;
    bool anchored;

    /* For hw_wells_near, each made when it is first wanted after a move. */
    hw_bins by_block, by_neighbourhood;
    uint64_t block_moves, neighbourhood_moves;
} hw_wells;

/* Brings the sources up to date with the particles. */
hw_status hw_wells_update(hw_wells *wells, const hw_particle_set *particles, hw_workers *workers,
                          hw_error *error);

/* After hw_wells_update: makes `lists` list, for each cell, at least the wells whose fade touches it. */
hw_status hw_wells_update_lists(hw_wells *wells, const hw_space *space, hw_blocks blocks, hw_workers *workers,
                                hw_error *error);

/* The ids go into `found`. */
hw_status hw_wells_near(hw_wells *wells, const hw_space *space, const hw_particle_set *particles,
                        hw_workers *workers, hw_blocks blocks, hw_point point, int radius, hw_buffer *found,
                        hw_ids *ids, hw_error *error);

void hw_wells_free(hw_wells *wells);

#endif
