#include "particles/tree/subset_search.h"

/* Tiles let the threads share the sort. */
enum { PARTICLES_PER_TILE = 512, MOST_TILE_BITS = 15 };

hw_status hw_subset_search_build(hw_subset_search *search, const hw_space *space, const hw_particle_set *set,
                                 hw_compute compute, hw_error *error) {
    int bits = HW_MIN(hw_bit_length(set->subset_count / PARTICLES_PER_TILE), MOST_TILE_BITS);
    hw_sorted *sorted = &search->sorted;
    HW_TRY(hw_sorted_gather(sorted, &(hw_sorted_def){space, set, .tile_level = bits / space->dimensions},
                            compute, error));
    return hw_search_tree_build(&search->tree, space, (const uint32_t *const *)sorted->axes, sorted->count,
                                error);
}

void hw_subset_search_free(hw_subset_search *search) {
    hw_sorted_free(&search->sorted);
    hw_search_tree_free(&search->tree);
}
