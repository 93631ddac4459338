#include "analysis/galaxy_index/tree/candidate_tree.h"

#include "analysis/galaxy_index/tree/hilbert_kernels.h"
#include "base/maths.h"

/* A mass that is lighter by this factor attracts less, however the division rounds. */
static const double SURELY_LIGHTER = 1 - 1e-12;

typedef struct builder {
    hw_candidate_tree *tree;
    hw_tree_source source;
    const hw_hilbert_kernels *curve;
    int level;
    size_t entries; /* of that level */
} builder;

static void set_keys(void *context, size_t first, size_t end) {
    const builder *job = context;
    for (size_t row = first; row < end; row++) job->source.order[row].value = (uint32_t)row;
    job->curve->set_keys(job->source.order + first, end - first, job->source.points, job->tree->dimensions,
                         0);
}

static double mass_of(const hw_tree_source *source, uint32_t row) {
    return HW_MAX(source->floor, source->rows[row].well_mass);
}

static void put_candidate(const builder *job, size_t place, uint32_t row, double mass) {
    hw_candidate_node *leaf = &job->tree->levels[0][place / HW_NODE_ENTRIES];
    size_t entry = place % HW_NODE_ENTRIES;
    for (int axis = 0; axis < 3; axis++) leaf->centre[axis][entry] = job->source.points[row].at[axis];
    leaf->mass[entry] = mass;
    leaf->rows[entry] = ((uint32_t *)job->tree->rows.data)[place] = row;
}

/* Of candidates on one point, only the heaviest with the lowest id can own, and any that nearly tie it. */
static void put_coincident(const builder *job, size_t first, const hw_keyed *run, size_t count) {
    const hw_tree_source *source = &job->source;
    uint32_t best = run[0].value;
    for (size_t i = 1; i < count; i++) {
        double lead = mass_of(source, run[i].value) - mass_of(source, best);
        if (lead > 0 || (lead == 0 && source->rows[run[i].value].id < source->rows[best].id))
            best = run[i].value;
    }
    for (size_t i = 0; i < count; i++) {
        double mass = mass_of(source, run[i].value), most = mass_of(source, best);
        bool can_own = run[i].value == best || (mass < most && mass >= SURELY_LIGHTER * most);
        put_candidate(job, first + i, run[i].value, can_own ? mass : HW_NEVER_OWNS);
    }
}

static size_t end_of_equal_keys(const hw_keyed *items, size_t first, size_t count) {
    size_t end = first + 1;
    while (end < count && items[end].key == items[first].key) end++;
    return end;
}

/* Candidates with equal keys are ordered by the bits that the keys left out. */
static void put_crowded(const builder *job, size_t first, size_t count) {
    const hw_tree_source *source = &job->source;
    int dimensions = source->space->dimensions;
    hw_keyed *run = memcpy(source->order + source->count + first, source->order + first, count * sizeof *run);
    job->curve->set_keys(run, count, source->points, dimensions, HW_HILBERT_BITS / dimensions);
    hw_sort_keyed_with(run, source->order + 2 * source->count + first, count);
    for (size_t i = 0, end; i < count; i = end) {
        end = end_of_equal_keys(run, i, count);
        put_coincident(job, first + i, run + i, end - i);
    }
}

/* Takes the runs of equal keys that start in the range. */
static void fill_leaves(void *context, size_t first, size_t end) {
    enum { AHEAD = 16 };
    const builder *job = context;
    const hw_keyed *order = job->source.order;
    while (first > 0 && first < end && order[first].key == order[first - 1].key) first++;
    for (size_t place = first, next; place < end; place = next) {
        uint32_t later = order[HW_MIN(place + AHEAD, end - 1)].value;
        __builtin_prefetch(&job->source.rows[later].well_mass);
        __builtin_prefetch(&job->source.points[later]);
        next = end_of_equal_keys(order, place, job->source.count);
        if (next == place + 1)
            put_candidate(job, place, order[place].value, mass_of(&job->source, order[place].value));
        else
            put_crowded(job, place, next - place);
    }
}

static void bound_child(hw_candidate_node *parent, size_t entry, const hw_candidate_node *child,
                        size_t filled, bool is_leaf) {
    for (int axis = 0; axis < 3; axis++) {
        int64_t low = UINT32_MAX, high = 0;
        for (size_t i = 0; i < filled; i++) {
            int64_t half = is_leaf ? 0 : (int64_t)child->half[axis][i];
            low = HW_MIN(low, child->centre[axis][i] - half);
            high = HW_MAX(high, child->centre[axis][i] + half);
        }
        int64_t half = (high - low + 1) / 2;
        parent->centre[axis][entry] = (uint32_t)(low + half);
        parent->half[axis][entry] = (float)half * HW_HALF_SLACK;
    }
    double heaviest = HW_NEVER_OWNS;
    for (size_t i = 0; i < filled; i++) heaviest = HW_MAX(heaviest, child->mass[i]);
    parent->mass[entry] = heaviest;
}

/* Bounds the nodes that start in a range of the level's entries. */
static void bound_level(void *context, size_t first, size_t end) {
    const builder *job = context;
    hw_candidate_node *const *levels = job->tree->levels + job->level;
    for (size_t node = hw_divide_up(first, HW_NODE_ENTRIES); node * HW_NODE_ENTRIES < end; node++)
        bound_child(&levels[1][node / HW_NODE_ENTRIES], node % HW_NODE_ENTRIES, &levels[0][node],
                    HW_MIN(job->entries - node * HW_NODE_ENTRIES, HW_NODE_ENTRIES), job->level == 0);
}

/* Makes all the entries of each level's last node spare, until they are filled. */
static hw_status lay_out(hw_candidate_tree *tree, hw_error *error) {
    size_t starts[HW_MOST_NODE_LEVELS + 1] = {0}, nodes = HW_MAX(tree->count, 1);
    for (tree->top = 0;; tree->top++) {
        nodes = hw_divide_up(nodes, HW_NODE_ENTRIES);
        starts[tree->top + 1] = starts[tree->top] + nodes;
        if (nodes == 1) break;
    }
    HW_TRY(hw_buffer_reserve(&tree->nodes, starts[tree->top + 1], sizeof(hw_candidate_node), error));
    hw_candidate_node spare = {0};
    for (size_t entry = 0; entry < HW_NODE_ENTRIES; entry++) {
        spare.half[0][entry] = -INFINITY;
        spare.mass[entry] = HW_NEVER_OWNS;
    }
    for (int level = 0; level <= tree->top; level++) {
        tree->levels[level] = (hw_candidate_node *)tree->nodes.data + starts[level];
        tree->levels[level][starts[level + 1] - starts[level] - 1] = spare;
    }
    return hw_buffer_reserve(&tree->rows, tree->count, sizeof(uint32_t), error);
}

hw_status hw_candidate_tree_build(hw_candidate_tree *tree, hw_tree_source source, hw_compute compute,
                                  hw_error *error) {
    tree->count = source.count;
    tree->dimensions = source.space->dimensions;
    tree->unit = hw_space_longest_side(source.space);
    for (int axis = 0; axis < 3; axis++) tree->step[axis] = (float)(source.space->step[axis] / tree->unit);
    HW_TRY(lay_out(tree, error));

    hw_workers *workers = compute.workers;
    builder job = {tree, source, hw_hilbert_kernels_for(compute.isa), .entries = source.count};
    hw_parallel_ranges_of(workers, source.count, HW_ROWS_PER_TASK, set_keys, &job);
    hw_parallel_sort_keyed(workers, source.order, source.count);
    hw_parallel_ranges_of(workers, source.count, HW_ROWS_PER_TASK, fill_leaves, &job);
    for (; job.level < tree->top; job.level++) {
        hw_parallel_ranges_of(workers, job.entries, HW_ROWS_PER_TASK, bound_level, &job);
        job.entries = hw_divide_up(job.entries, HW_NODE_ENTRIES);
    }
    return HW_OK;
}

void hw_candidate_tree_free(hw_candidate_tree *tree) {
    hw_buffer_free(&tree->nodes);
    hw_buffer_free(&tree->rows);
}
