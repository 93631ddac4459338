#include "analysis/fof/linking.h"

#include "analysis/fof/linking_kernels.h"
#include "base/maths.h"

typedef struct link_job {
    hw_linking linking;
    void (*link)(const hw_linking *linking, uint32_t branch);
} link_job;

static void link_branch(void *context, size_t task, int worker) {
    (void)worker;
    const link_job *job = context;
    job->link(&job->linking, ((const uint32_t *)job->linking.tree->branches.data)[task]);
}

hw_status hw_neighbour_tree_build(hw_tree *tree, hw_store *store, const hw_particle_set *particles,
                                  double *length, hw_error *error) {
    const hw_space *space = &store->space;
    size_t count = particles->subset ? particles->subset_count : hw_set_count(particles, HW_ALL_KINDS);
    /* Past these bounds the same pairs are neighbours. */
    *length = fmin(fmax(*length, hw_space_shortest_side(space) * 0x1p-33), hw_space_longest_side(space));
    int tile_level = hw_sorting_tile_level(count, space->dimensions);
    HW_TRY(hw_sorted_gather(&tree->sorted, &(hw_sorted_def){space, particles, .tile_level = tile_level},
                            hw_store_compute(store), error));
    hw_scratch_discard(&store->scratch);
    return hw_tree_build(tree, (hw_tree_def){.unit = *length}, hw_store_compute(store), error);
}

hw_status hw_fof_link(hw_fof_forest *forest, hw_store *store, const hw_particle_set *particles, double length,
                      hw_error *error) {
    const hw_space *space = &store->space;
    size_t count = hw_set_count(particles, HW_ALL_KINDS);
    HW_TRY(hw_neighbour_tree_build(&forest->tree, store, particles, &length, error));
    HW_TRY(hw_buffer_reserve(&forest->parents, count, sizeof(uint32_t), error));
    HW_TRY(hw_buffer_reserve(&forest->connected, forest->tree.node_count, sizeof(bool), error));
    /* The nodes above the branches are never known to be one group. */
    memset(forest->connected.data, 0, forest->tree.node_count * sizeof(bool));
    hw_linking linking = {&forest->tree, space, length * length, forest->parents.data,
                          forest->connected.data};
    const hw_linking_kernels *kernels = hw_linking_kernels_for(store->isa);
    hw_parallel_for(store->workers, forest->tree.branch_count, link_branch,
                    &(link_job){linking, kernels->link_within});
    hw_parallel_for(store->workers, forest->tree.branch_count, link_branch,
                    &(link_job){linking, kernels->link_onward});
    return HW_OK;
}

void hw_fof_forest_free(hw_fof_forest *forest) {
    hw_tree_free(&forest->tree);
    hw_buffer_free(&forest->parents);
    hw_buffer_free(&forest->connected);
}
