#include "analysis/subhalos/phase_space/kd_tree.h"

#include "base/maths.h"
#include "base/sort.h"

enum { SAMPLED_FOR_AXIS = 48 };

typedef struct item {
    float at[HW_PHASE_AXES];
    uint32_t origin, unused;
} item;

typedef struct building {
    hw_kd_tree *tree;
    const hw_sample *sample;
    item *items;
    int depth;  /* of the nodes that are the tasks */
    bool whole; /* each task builds all that is below its node */
} building;

static int widest_axis(const item *items, size_t count) {
    float sums[HW_PHASE_AXES] = {0}, squares[HW_PHASE_AXES] = {0}, taken = 0;
    for (size_t i = 0, stride = 1 + count / SAMPLED_FOR_AXIS; i < count; i += stride) {
        taken++;
        for (int axis = 0; axis < HW_PHASE_AXES; axis++) {
            float offset = items[i].at[axis] - items[0].at[axis];
            sums[axis] += offset;
            squares[axis] += offset * offset;
        }
    }
    int widest = 0;
    for (int axis = 0; axis < HW_PHASE_AXES; axis++) {
        squares[axis] -= sums[axis] / taken * sums[axis];
        if (squares[axis] > squares[widest]) widest = axis;
    }
    return widest;
}

/* No two are equal, so that repeated coordinates cannot slow the selection down. */
static uint64_t key_of(const item *of, int axis) {
    return (uint64_t)hw_float_key(of->at[axis]) << 32 | of->origin;
}

static void swap(item *a, item *b) {
    item kept = *a;
    *a = *b;
    *b = kept;
}

/* Quickselect, with a partition that has no branch to mispredict. */
static void move_lowest_first(item *items, size_t count, size_t lowest, int axis) {
    while (lowest > 0 && lowest < count) {
        swap(&items[(hw_scramble(count) >> 32) * count >> 32], &items[count - 1]);
        uint64_t pivot = key_of(&items[count - 1], axis);
        size_t below = 0;
        for (size_t i = 0; i < count - 1; i++) {
            bool is_below = key_of(&items[i], axis) < pivot;
            swap(&items[i], &items[below]);
            below += is_below;
        }
        swap(&items[below], &items[count - 1]);
        if (lowest <= below) {
            count = below;
        } else {
            items += below + 1;
            count -= below + 1;
            lowest -= below + 1;
        }
    }
}

static void split(const building *job, hw_kd_node node) {
    item *items = job->items + node.first * HW_KD_LEAF;
    size_t count = hw_kd_points_end(job->tree, node) - node.first * HW_KD_LEAF;
    move_lowest_first(items, count, (hw_kd_child(node, false).end - node.first) * HW_KD_LEAF,
                      widest_axis(items, count));
}

static void fill_leaf(const building *job, hw_kd_node leaf) {
    hw_kd_tree *tree = job->tree;
    hw_kd_box box;
    memcpy(box.low, job->items[leaf.first * HW_KD_LEAF].at, sizeof box.low);
    memcpy(box.high, box.low, sizeof box.low);
    for (size_t i = leaf.first * HW_KD_LEAF; i < hw_kd_points_end(tree, leaf); i++) {
        item point = job->items[i];
        for (int axis = 0; axis < HW_PHASE_AXES; axis++) {
            tree->points.fields[axis][i] = point.at[axis];
            box.low[axis] = HW_MIN(box.low[axis], point.at[axis]);
            box.high[axis] = HW_MAX(box.high[axis], point.at[axis]);
        }
        for (int field = HW_PHASE_AXES; field < HW_SAMPLE_FIELDS; field++)
            tree->points.fields[field][i] = job->sample->fields[field][point.origin];
        ((uint32_t *)tree->origins.data)[i] = point.origin;
    }
    ((hw_kd_box *)tree->boxes.data)[leaf.number] = box;
}

static void join_boxes(const hw_kd_tree *tree, hw_kd_node node) {
    const hw_kd_box *a = hw_kd_box_of(tree, hw_kd_child(node, false)),
                    *b = hw_kd_box_of(tree, hw_kd_child(node, true));
    hw_kd_box *box = (hw_kd_box *)tree->boxes.data + node.number;
    for (int axis = 0; axis < HW_PHASE_AXES; axis++) {
        box->low[axis] = HW_MIN(a->low[axis], b->low[axis]);
        box->high[axis] = HW_MAX(a->high[axis], b->high[axis]);
    }
}

static void build_below(const building *job, hw_kd_node node) {
    if (hw_kd_is_leaf(node)) {
        fill_leaf(job, node);
        return;
    }
    split(job, node);
    build_below(job, hw_kd_child(node, false));
    build_below(job, hw_kd_child(node, true));
    join_boxes(job->tree, node);
}

static void build_node(void *context, size_t task, int worker) {
    (void)worker;
    const building *job = context;
    (job->whole ? build_below : split)(job, hw_kd_node_at(job->tree, job->depth, task));
}

static void fill_items(void *context, size_t first, size_t end) {
    const building *job = context;
    for (size_t i = first; i < end; i++) {
        job->items[i] = (item){.origin = (uint32_t)i};
        for (int axis = 0; axis < HW_PHASE_AXES; axis++)
            job->items[i].at[axis] = job->sample->fields[axis][i] * (axis < 3 ? 1 : job->tree->time);
    }
}

hw_status hw_kd_tree_build(hw_kd_tree *tree, const hw_sample *sample, float time, hw_compute compute,
                           hw_error *error) {
    void *items;
    HW_TRY(hw_sample_reserve(&tree->points, sample->count, error));
    size_t leaves = hw_kd_root(tree).end;
    HW_TRY(hw_buffer_reserve(&tree->origins, sample->count, sizeof(uint32_t), error));
    HW_TRY(hw_buffer_reserve(&tree->boxes, 2 * leaves, sizeof(hw_kd_box), error));
    HW_TRY(hw_scratch_borrow(compute.scratch, (uint64_t)sample->count * sizeof(item), &items, error));
    tree->time = time;
    building job = {tree, sample, .items = items};
    hw_parallel_ranges(compute.workers, sample->count, fill_items, &job);
    for (;; job.depth++) {
        job.whole = job.depth == hw_kd_task_depth(tree);
        hw_parallel_for(compute.workers, (size_t)1 << job.depth, build_node, &job);
        if (job.whole) break;
    }
    for (int depth = job.depth - 1; depth >= 0; depth--)
        for (size_t across = 0; across < (size_t)1 << depth; across++)
            join_boxes(tree, hw_kd_node_at(tree, depth, across));
    return HW_OK;
}

void hw_kd_tree_free(hw_kd_tree *tree) {
    hw_buffer_free(&tree->points.buffer);
    hw_buffer_free(&tree->origins);
    hw_buffer_free(&tree->boxes);
}
