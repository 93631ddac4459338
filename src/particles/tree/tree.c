#include "particles/tree/tree.h"

#include <math.h>
#include <string.h>

#include "base/sort.h"

/* About how many branches there are. A forest has more, since each starts from its neighbours and not from
 * one root. */
enum { BRANCHES = 512, FOREST_BRANCHES = 4096, SMALLEST_BRANCH = 512, LARGEST_FOREST_BRANCH = 4096 };

enum { FEWEST_BRANCHES_TO_SHARE = 32 };

/* A crowd has over this many particles, in a Morton cell of under this width. */
enum { CROWD = 2048 };
static const float CROWD_WIDTH = 3;

/* A node is split by softening once its Morton cell is narrower than this many times the greatest. */
static const float SOFTENINGS_ACROSS = 0.7F;

/* Two common softenings are not a smooth spread, however near each other. One is common if it has this part.
 */
enum { COMMON_ONE_IN = 8 };

hw_softening_spread hw_softening_spread_of(const float *softenings, size_t count, float width) {
    /* Floats that are not negative are in the order of their bits, and loops over integers are vectorised. */
    int32_t least = INT32_MAX, greatest = 0, bits;
    for (size_t i = 0; i < count; i++) {
        memcpy(&bits, softenings + i, sizeof bits);
        least = HW_MIN(least, bits & INT32_MAX);
        greatest = HW_MAX(greatest, bits & INT32_MAX);
    }
    hw_softening_spread spread = {.even = least == greatest};
    memcpy(&spread.min, &least, sizeof least);
    memcpy(&spread.max, &greatest, sizeof greatest);
    if (spread.even || spread.max > (1 + width) * spread.min) return spread;
    uint32_t at_ends = 0;
    for (size_t i = 0; i < count; i++) at_ends += softenings[i] == spread.min || softenings[i] == spread.max;
    spread.even = at_ends <= 2 + count / COMMON_ONE_IN;
    return spread;
}

typedef struct box {
    hw_point low, high;
} box;

typedef struct builder {
    hw_tree *tree;
    hw_tree_node *nodes;
    float softening_width;
    hw_wide_leaves wide;
    uint32_t *spare;
    box *branch_bounds;
    uint32_t *first_branches; /* of each root */
    size_t roots, branch_size;
    size_t room;            /* for nodes: the roots, and whole pairs */
    atomic_uint node_count; /* past the room if some nodes could not be divided */
} builder;

static box box_of_leaf(const hw_sorted *sorted, const hw_tree_node *node) {
    box found = {hw_sorted_point(sorted, node->first), hw_sorted_point(sorted, node->first)};
    for (size_t i = node->first; i < node->first + node->count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            found.low.at[axis] = HW_MIN(found.low.at[axis], sorted->axes[axis][i]);
            found.high.at[axis] = HW_MAX(found.high.at[axis], sorted->axes[axis][i]);
        }
    }
    return found;
}

static box joined(box one, box other) {
    for (int axis = 0; axis < 3; axis++) {
        one.low.at[axis] = HW_MIN(one.low.at[axis], other.low.at[axis]);
        one.high.at[axis] = HW_MAX(one.high.at[axis], other.high.at[axis]);
    }
    return one;
}

static box set_bounds(const builder *job, uint32_t node, box found) {
    job->nodes[node].bounds = hw_bounds_between(found.low, found.high, job->tree->step);
    return found;
}

static float cell_width(const hw_tree *tree, const hw_tree_node *node) {
    float widest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t *along = tree->sorted.axes[axis] + node->first;
        float width =
            (float)((uint64_t)1 << hw_bit_length(along[0] ^ along[node->count - 1])) * tree->step[axis];
        widest = HW_MAX(widest, width);
    }
    return widest;
}

/* Returns where the second child starts, or 0 if the softenings need no split. */
static size_t split_by_softening(const builder *job, hw_tree_node *node) {
    const hw_sorted *sorted = &job->tree->sorted;
    if (node->uneven_softening == 0) return 0;
    float width = cell_width(job->tree, node);
    if (width >= SOFTENINGS_ACROSS * node->uneven_softening) return 0;
    hw_softening_spread spread =
        hw_softening_spread_of(sorted->softening + node->first, node->count, job->softening_width);
    node->uneven_softening = spread.even ? 0 : spread.max;
    if (width >= SOFTENINGS_ACROSS * node->uneven_softening) return 0;
    /* The range is cut into the fewest equal ratios that are narrow enough, and half of those go each way.
     * Softenings that are far narrower than the cell need not be told apart yet. */
    double least = fmax(spread.min, spread.max / 16.0), ratio = log(spread.max / least);
    double parts = fmax(ceil(ratio / log1p((double)job->softening_width)), 2);
    float limit = (float)(least * exp(ratio * floor(parts / 2) / parts));
    limit = fminf(fmaxf(limit, nextafterf(spread.min, INFINITY)), spread.max);
    return hw_sorted_partition(sorted, node->first, node->count, limit, job->spare + 2 * (size_t)node->first);
}

/* Returns whether the node has children, which it lacks only if there was no room for them. */
static bool divide(builder *job, hw_tree_node *node) {
    if (node->children) return true;
    uint32_t children = atomic_fetch_add(&job->node_count, 2);
    if (children >= job->room) return false;
    uint32_t middle = (uint32_t)split_by_softening(job, node), end = node->first + node->count;
    if (middle == 0) middle = (uint32_t)hw_sorted_divide(&job->tree->sorted, node->first, node->count);
    node->children = children;
    hw_tree_node child = {.uneven_softening = node->uneven_softening,
                          .in_crowd = node->in_crowd ||
                                      (node->count > CROWD && cell_width(job->tree, node) < CROWD_WIDTH)};
    for (uint32_t which = 0; which < 2; which++) {
        child.first = which ? middle : node->first;
        child.count = (which ? end : middle) - child.first;
        job->nodes[children + which] = child;
    }
    return true;
}

static box grow(builder *job, uint32_t number) {
    hw_tree_node *node = &job->nodes[number];
    float wide = node->in_crowd ? job->wide.in_crowd : job->wide.alone;
    if (wide > 0 && node->count > HW_LEAF_SIZE && node->count <= HW_WIDE_LEAF_SIZE && !node->children) {
        box whole = set_bounds(job, number, box_of_leaf(&job->tree->sorted, node));
        if (hw_bounds_size2(node->bounds) > wide * wide) return whole;
    }
    if (node->count <= HW_LEAF_SIZE || !divide(job, node))
        return set_bounds(job, number, box_of_leaf(&job->tree->sorted, node));
    box first = grow(job, node->children);
    return set_bounds(job, number, joined(first, grow(job, node->children + 1)));
}

static void grow_branch(void *context, size_t task, int worker) {
    (void)worker;
    builder *job = context;
    job->branch_bounds[task] = grow(job, ((const uint32_t *)job->tree->branches.data)[task]);
}

/* The trunk is divided before the branches grow, and bounded after. Returns how many branches there are. */
static uint32_t divide_trunk(builder *job, uint32_t number) {
    hw_tree_node *node = &job->nodes[number];
    if (node->count <= job->branch_size) return node->count > 0;
    if (!divide(job, node)) return 0;
    return divide_trunk(job, node->children) + divide_trunk(job, node->children + 1);
}

static uint32_t *list_branches(const builder *job, uint32_t number, uint32_t *next) {
    const hw_tree_node *node = &job->nodes[number];
    if (node->children && node->count > job->branch_size)
        return list_branches(job, node->children + 1, list_branches(job, node->children, next));
    if (node->count > 0 && node->count <= job->branch_size) *next++ = number;
    return next;
}

static box bound_trunk(const builder *job, uint32_t node, const box **next) {
    if (job->nodes[node].count <= job->branch_size) return *(*next)++;
    box first = bound_trunk(job, job->nodes[node].children, next);
    return set_bounds(job, node, joined(first, bound_trunk(job, job->nodes[node].children + 1, next)));
}

static void divide_root(void *context, size_t root, int worker) {
    (void)worker;
    builder *job = context;
    job->first_branches[root] = divide_trunk(job, (uint32_t)root);
}

static void list_root(void *context, size_t root, int worker) {
    (void)worker;
    const builder *job = context;
    list_branches(job, (uint32_t)root, (uint32_t *)job->tree->branches.data + job->first_branches[root]);
}

static void bound_root(void *context, size_t root, int worker) {
    (void)worker;
    const builder *job = context;
    const box *next = job->branch_bounds + job->first_branches[root];
    if (job->nodes[root].count > 0) bound_trunk(job, (uint32_t)root, &next);
}

/* Trunks are shared among the threads only if there is enough of them to be worth waking those. */
static void for_roots(builder *job, hw_workers *workers, hw_task *task) {
    bool is_large = job->tree->sorted.count > FEWEST_BRANCHES_TO_SHARE * job->branch_size;
    hw_parallel_for_some(workers, is_large ? hw_workers_count(workers) : 1, job->roots, task, job);
}

/* The most lopsided tree has twenty times the nodes of a usual one, so room is made only when it runs out.
 * Each round goes on from the nodes that the last one left undivided, since dividing may reorder particles.
 */
static hw_status divide_all(builder *job, hw_workers *workers, hw_error *error) {
    hw_tree *tree = job->tree;
    for (;;) {
        job->nodes = tree->nodes.data;
        job->room = job->roots + (tree->nodes.bytes / sizeof *job->nodes - job->roots) / 2 * 2;
        for_roots(job, workers, divide_root);
        tree->branch_count = hw_counts_to_starts(job->first_branches, 1, job->roots);
        for_roots(job, workers, list_root);
        hw_parallel_for(workers, tree->branch_count, grow_branch, job);
        if (job->node_count <= job->room) return HW_OK;
        job->node_count = (unsigned)job->room;
        HW_TRY(hw_buffer_grow(&tree->nodes, 2 * (uint64_t)job->room, job->room, sizeof *job->nodes, error));
    }
}

static void plant_roots(const hw_tree *tree, hw_tree_def def, size_t roots) {
    const hw_sorted *sorted = &tree->sorted;
    for (size_t root = 0, first = 0; root < roots; root++) {
        size_t end = def.forest ? sorted->tile_ends[root] : sorted->count;
        ((hw_tree_node *)tree->nodes.data)[root] =
            (hw_tree_node){.first = (uint32_t)first,
                           .count = (uint32_t)(end - first),
                           .uneven_softening = def.softening_width > 0 ? INFINITY : 0};
        first = end;
    }
}

hw_status hw_tree_build(hw_tree *tree, hw_tree_def def, hw_compute compute, hw_error *error) {
    size_t count = tree->sorted.count, roots = def.forest ? tree->sorted.own.end - tree->sorted.own.first : 1;
    tree->node_count = tree->branch_count = 0;
    for (int axis = 0; axis < 3; axis++) tree->step[axis] = (float)(tree->sorted.step[axis] / def.unit);
    size_t share =
        def.forest ? (size_t)HW_MIN(def.total / FOREST_BRANCHES, LARGEST_FOREST_BRANCH) : count / BRANCHES;
    builder job = {
        tree,           .softening_width = def.softening_width,        .wide = def.wide,
        .roots = roots, .branch_size = HW_MAX(share, SMALLEST_BRANCH), .node_count = (unsigned)roots};
    size_t most_branches = HW_MIN(count, roots + HW_MAX_TREE_DEPTH * (count / job.branch_size)) + 1;
    size_t spare = roots + (def.softening_width > 0 ? 2 * count : 0);
    void *scratch;
    HW_TRY(hw_buffer_reserve(&tree->nodes, roots + hw_tree_usual_nodes(count), sizeof(hw_tree_node), error));
    HW_TRY(hw_buffer_reserve(&tree->branches, most_branches, sizeof(uint32_t), error));
    HW_TRY(hw_scratch_borrow(
        compute.scratch, (uint64_t)spare * sizeof(uint32_t) + most_branches * sizeof(box), &scratch, error));
    if (count == 0 && !def.forest) return HW_OK;
    job.first_branches = scratch;
    job.spare = job.first_branches + roots;
    job.branch_bounds = (box *)(job.first_branches + spare);
    plant_roots(tree, def, roots);
    HW_TRY(divide_all(&job, compute.workers, error));
    for_roots(&job, compute.workers, bound_root);
    tree->node_count = job.node_count;
    return HW_OK;
}

void hw_tree_free(hw_tree *tree) {
    hw_sorted_free(&tree->sorted);
    hw_buffer_free(&tree->nodes);
    hw_buffer_free(&tree->branches);
}
