#include "analysis/fof/linking.h"

#include "analysis/fof/linking_kernels.h"
#include "base/maths.h"

enum { SUBTREES = 64, SMALLEST_SUBTREE = 4096 };

typedef struct link_job {
    hw_linking linking;
    const hw_linking_kernels *kernels;
    uint32_t *subtrees;
    size_t subtree_count, subtree_members;
    size_t done; /* nodes with at most this many particles are already linked inside */
} link_job;

static void list_subtrees(link_job *job, uint32_t number) {
    const hw_tree_node *node = (const hw_tree_node *)job->linking.tree->nodes.data + number;
    if (node->count <= job->subtree_members)
        job->subtrees[job->subtree_count++] = number;
    else
        for (uint32_t child = 0; child < 2; child++) list_subtrees(job, node->children + child);
}

static void link_subtree(void *context, size_t task, int worker) {
    (void)worker;
    const link_job *job = context;
    job->kernels->link(&job->linking, job->subtrees[task], job->done);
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
    return hw_tree_build(tree, (hw_tree_def){.unit = *length}, hw_store_compute(store), error);
}

hw_status hw_fof_link(hw_fof_forest *forest, hw_store *store, const hw_particle_set *particles, double length,
                      hw_error *error) {
    const hw_space *space = &store->space;
    size_t count = hw_set_count(particles, HW_ALL_KINDS);
    HW_TRY(hw_neighbour_tree_build(&forest->tree, store, particles, &length, error));
    HW_TRY(hw_buffer_reserve(&forest->parents, count, sizeof(uint32_t), error));
    HW_TRY(hw_buffer_reserve(&forest->connected, 2 * (uint64_t)count, sizeof(bool), error));
    HW_TRY(hw_buffer_reserve(&forest->subtrees, 1 + HW_MAX_TREE_DEPTH * (SUBTREES + 1), sizeof(uint32_t),
                             error));
    if (count == 0) return HW_OK;
    link_job job = {{&forest->tree, space, length * length, forest->parents.data, forest->connected.data},
                    hw_linking_kernels_for(store->isa),
                    forest->subtrees.data,
                    .subtree_members = HW_MAX(count / SUBTREES, SMALLEST_SUBTREE)};
    /* Link inside subtrees in parallel, and double their size each round. A subtree touches only its own
     * particles, so no locks are needed. */
    for (; job.done < count; job.done = job.subtree_members, job.subtree_members *= 2) {
        job.subtree_count = 0;
        list_subtrees(&job, 0);
        hw_parallel_for(store->workers, job.subtree_count, link_subtree, &job);
    }
    return HW_OK;
}

void hw_fof_forest_free(hw_fof_forest *forest) {
    hw_tree_free(&forest->tree);
    hw_buffer *buffers[] = {&forest->parents, &forest->connected, &forest->subtrees};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
}
