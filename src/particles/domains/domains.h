/* The domain decomposition: each rank owns one run of the tiles along the Morton curve. Domains decide only
 * where work is done, and never change a result. Every call that makes them is collective. */
#ifndef HW_PARTICLES_DOMAINS_DOMAINS_H
#define HW_PARTICLES_DOMAINS_DOMAINS_H

#include "base/ranks/ranks.h"
#include "particles/arrays.h"
#include "particles/domains/tiling.h"

/* All zero is empty. */
typedef struct hw_domains {
    hw_tile_keys keys;
    int count;
    uint64_t *starts;  /* for each rank its first tile, and then the count of tiles */
    hw_tile_range own; /* may be empty */
    hw_buffer buffer;
} hw_domains;

/* Gives the ranks nearly equal counts of the set's particles, wherever those are now. */
hw_status hw_domains_by_count(hw_domains *domains, const hw_particle_set *particles, hw_tiling tiling,
                              hw_error *error);

typedef struct hw_tile_load {
    uint64_t work, particles;
} hw_tile_load;

/* Moves the boundaries, given the load of each of this rank's own tiles, so that the work is even. Particles
 * count for enough that no rank gets over 2.25 times the mean, give or take a tile. */
hw_status hw_domains_balance(hw_domains *domains, hw_ranks *ranks, const hw_tile_load *loads,
                             hw_error *error);

hw_status hw_domains_copy(hw_domains *to, const hw_domains *from, hw_error *error);

int hw_tile_owner(const hw_domains *domains, uint32_t tile);

static inline int hw_point_owner(const hw_domains *domains, hw_point point) {
    return hw_tile_owner(domains, hw_tile_of(&domains->keys, point));
}

#endif
