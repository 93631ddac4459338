#include "particles/tree/subset_search.h"

hw_status hw_subset_search_build(hw_subset_search *search, const hw_space *space, const hw_particle_set *set,
                                 hw_compute compute, hw_error *error) {
    hw_sorted *sorted = &search->sorted;
    size_t count = set->subset ? set->subset_count : hw_set_count(set, HW_ALL_KINDS);
    HW_TRY(hw_sorted_gather(
        sorted, &(hw_sorted_def){space, set, .tile_level = hw_sorting_tile_level(count, space->dimensions)},
        compute, error));
    return hw_search_tree_build(&search->tree, space, (const uint32_t *const *)sorted->axes, sorted->count,
                                error);
}

void hw_subset_search_free(hw_subset_search *search) {
    hw_sorted_free(&search->sorted);
    hw_search_tree_free(&search->tree);
}
