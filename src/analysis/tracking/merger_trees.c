#include "analysis/tracking/merger_trees.h"

#include "base/sort.h"

typedef struct sorting {
    const hw_history *history;
    const hw_merger_node *nodes;
    const hw_moment *moments;
    uint32_t *roots;   /* union-find over the nodes */
    uint32_t *tree_of; /* each node's tree */
    uint32_t *indices; /* each node's place in its tree */
} sorting;

static uint32_t root_of(uint32_t *roots, uint32_t node) {
    while (roots[node] != node) node = roots[node] = roots[roots[node]];
    return node;
}

static void unite(uint32_t *roots, size_t one, size_t other) {
    uint32_t root = root_of(roots, (uint32_t)other);
    roots[root_of(roots, (uint32_t)one)] = root;
}

/* Only for a node that has one. */
static size_t descendant_of(const sorting *self, size_t i) {
    const hw_merger_node *node = &self->nodes[i];
    return i - (size_t)node->row + (size_t)self->moments[node->moment].subhalos + (size_t)node->descendant;
}

/* A halo's subhalos are in consecutive rows, from its central. */
static bool shares_halo_with_last(const hw_merger_node *node) {
    return node->row > 0 && node->halo != HW_NOBODY && node->halo == node[-1].halo;
}

static void join_nodes(const sorting *self) {
    size_t count = self->history->node_count;
    for (size_t i = 0; i < count; i++) self->roots[i] = (uint32_t)i;
    for (size_t i = 0; i < count; i++) {
        if (self->nodes[i].descendant != HW_NOBODY) unite(self->roots, i, descendant_of(self, i));
        if (shares_halo_with_last(&self->nodes[i])) unite(self->roots, i, i - 1);
    }
}

/* Numbers the trees and their nodes, from the latest moment back. Returns the number of trees. */
static size_t number_nodes(const sorting *self, hw_merger_tree *trees) {
    size_t tree_count = 0, end = self->history->node_count;
    memset(self->tree_of, 0xFF, end * sizeof *self->tree_of);
    for (size_t moment = self->history->moment_count; moment-- > 0;) {
        size_t first = end - (size_t)self->moments[moment].subhalos;
        for (size_t i = first; i < end; i++) {
            uint32_t *tree = &self->tree_of[root_of(self->roots, (uint32_t)i)];
            if (*tree == UINT32_MAX) {
                *tree = (uint32_t)tree_count;
                trees[tree_count++] = (hw_merger_tree){0};
            }
            self->tree_of[i] = *tree;
            self->indices[i] = (uint32_t)trees[*tree].count++;
        }
        end = first;
    }
    for (size_t tree = 1; tree < tree_count; tree++)
        trees[tree].first = trees[tree - 1].first + trees[tree - 1].count;
    return tree_count;
}

static void place_nodes(const sorting *self, const hw_merger_tree *trees, hw_merger_node *sorted) {
    for (size_t i = 0; i < self->history->node_count; i++) {
        hw_merger_node *node = &sorted[trees[self->tree_of[i]].first + self->indices[i]];
        *node = self->nodes[i];
        if (node->descendant != HW_NOBODY) node->descendant = (int32_t)self->indices[descendant_of(self, i)];
        node->main_progenitor = node->next_progenitor = node->next_in_halo = HW_NOBODY;
        node->central = (int32_t)self->indices[i];
        if (!shares_halo_with_last(&self->nodes[i])) continue;
        node[-1].next_in_halo = node->central;
        node->central = node[-1].central;
    }
}

/* Each progenitor goes to the head of its descendant's chain, so they are taken from the last to the first.
 */
static void chain_progenitors(hw_merger_node *nodes, size_t count, hw_keyed *order) {
    for (size_t i = 0; i < count; i++) {
        const hw_merger_node *node = &nodes[i];
        bool goes_on = node->descendant != HW_NOBODY && nodes[node->descendant].track == node->track;
        order[i] = (hw_keyed){goes_on ? 0 : ~hw_key_of(node->mass), (uint32_t)i};
    }
    hw_sort_keyed(order, count);
    for (size_t i = count; i-- > 0;) {
        hw_merger_node *node = &nodes[order[i].value];
        if (node->descendant == HW_NOBODY) continue;
        node->next_progenitor = nodes[node->descendant].main_progenitor;
        nodes[node->descendant].main_progenitor = (int32_t)order[i].value;
    }
}

static hw_status build(hw_forest *forest, const hw_history *history, hw_buffer *work, hw_error *error) {
    size_t count = history->node_count;
    HW_TRY(hw_buffer_reserve(&forest->nodes, count, sizeof(hw_merger_node), error));
    HW_TRY(hw_buffer_reserve(&forest->runs, count, sizeof(hw_merger_tree), error));
    HW_TRY(hw_buffer_reserve(work, count, 2 * sizeof(hw_keyed), error));
    uint32_t *numbers = work->data;
    sorting self = {history, history->nodes.data, history->moments.data,
                    numbers, numbers + count,     numbers + 2 * count};
    hw_merger_tree *trees = forest->runs.data;
    hw_merger_node *nodes = forest->nodes.data;
    join_nodes(&self);
    size_t tree_count = number_nodes(&self, trees);
    place_nodes(&self, trees, nodes);
    for (size_t tree = 0; tree < tree_count; tree++)
        chain_progenitors(nodes + trees[tree].first, (size_t)trees[tree].count, work->data);
    forest->trees = (hw_merger_trees){trees, tree_count, nodes, count};
    return HW_OK;
}

hw_status hw_forest_build(hw_forest *forest, const hw_history *history, hw_error *error) {
    hw_buffer work = {0};
    forest->trees = (hw_merger_trees){0};
    if (!hw_is_root(history->ranks)) return HW_OK;
    hw_status status = build(forest, history, &work, error);
    hw_buffer_free(&work);
    return status;
}

void hw_forest_free(hw_forest *forest) {
    hw_buffer_free(&forest->runs);
    hw_buffer_free(&forest->nodes);
}
