#include "solver/classic/crowds.h"

#include <math.h>
#include <string.h>

/* A cell of the lists has a tree if it has this many wells within reach, and this many pairs of them with its
 * targets. With fewer the direct sum is quicker. */
enum { FEWEST_WELLS = 128, FEWEST_PAIRS = 1 << 16, ENOUGH_TARGETS = FEWEST_PAIRS / FEWEST_WELLS };

/* A cell is split while it has more near wells than this, unless it is only so many lattice points across. */
enum { LEAF_WELLS = 12, FEWEST_POINTS = 512 };

/* A well is near a cell within this many of the cell's widths. */
static const double NEAR = 0.75;

/* The pull has a kink where the fade ends, so no cell that is wider than this part of it has an expansion. */
static const double WIDEST_EXPANSION = 0.26;

static const double LATTICE_POINTS = 0x1p32;

static size_t list_length(const hw_bins *lists, size_t cell) {
    const uint32_t *starts = lists->starts.data;
    return starts[cell + 1] - starts[cell];
}

static bool is_crowded(size_t wells, size_t targets) {
    return wells >= FEWEST_WELLS && (uint64_t)wells * targets >= FEWEST_PAIRS;
}

static hw_status make_counts(hw_crowds *crowds, const hw_bins *lists) {
    size_t cells = (size_t)lists->size[0] * (size_t)lists->size[1];
    HW_TRY(hw_buffer_reserve(&crowds->roots, cells, sizeof(uint32_t), NULL));
    HW_TRY(hw_buffer_reserve(&crowds->target_counts, cells, sizeof(atomic_uint), NULL));
    HW_TRY(hw_buffer_reserve(&crowds->occupied, cells, sizeof(uint32_t), NULL));
    memset(crowds->roots.data, 0, cells * sizeof(uint32_t));
    memset(crowds->target_counts.data, 0, cells * sizeof(atomic_uint));
    return HW_OK;
}

bool hw_crowds_begin(hw_crowds *crowds, hw_direct_sum sum, size_t most_targets) {
    const uint32_t *occupied = crowds->occupied.data;
    for (size_t i = 0; i < crowds->occupied_count; i++) {
        ((uint32_t *)crowds->roots.data)[occupied[i]] = 0;
        atomic_store_explicit((atomic_uint *)crowds->target_counts.data + occupied[i], 0,
                              memory_order_relaxed);
    }
    crowds->occupied_count = 0;
    crowds->has_trees = false;
    if (!is_crowded(sum.bins->longest, most_targets)) return false;
    /* Where the fade reaches half way round the field, the pull jumps from one image to the next. */
    if (fminf(sum.step[0], sum.step[1]) * sum.fade * LATTICE_POINTS < 1.999) return false;
    return occupied || make_counts(crowds, sum.bins) == HW_OK;
}

void hw_crowds_count(hw_crowds *crowds, const hw_bins *lists, const uint32_t *x, const uint32_t *y,
                     size_t count) {
    atomic_uint *counts = crowds->target_counts.data;
    const hw_bins own = *lists;
    for (size_t i = 0; i < count; i++) {
        size_t cell = (size_t)hw_cell_of(y[i], own.size[1]) * (size_t)own.size[0] +
                      (size_t)hw_cell_of(x[i], own.size[0]);
        if (list_length(&own, cell) < FEWEST_WELLS ||
            atomic_load_explicit(&counts[cell], memory_order_relaxed) >= ENOUGH_TARGETS)
            continue;
        if (atomic_fetch_add(&counts[cell], 1) == 0)
            ((uint32_t *)crowds->occupied.data)[atomic_fetch_add(&crowds->occupied_count, 1)] =
                (uint32_t)cell;
    }
}

static hw_crowd_trees trees_of(const hw_crowds *crowds) {
    return (hw_crowd_trees){crowds->roots.data, crowds->cells.data, crowds->expansions.data,
                            crowds->items.data, crowds->sources.data};
}

/* The trees grow a level at a time. */
typedef struct level {
    hw_crowds *crowds;
    hw_direct_sum sum;
    hw_isa isa;
    int depth;
    size_t first, end; /* its cells */
    size_t items;      /* that are given out to them and to all before */
} level;

static double points_across(const level *job, int axis) {
    return LATTICE_POINTS / job->sum.bins->size[axis] / (1 << job->depth);
}

static size_t list_cell_of_root(const level *job, const hw_crowd_cell *root) {
    return (size_t)root->place[1] * (size_t)job->sum.bins->size[0] + root->place[0];
}

static size_t targets_in(const level *job, size_t list_cell) {
    return HW_MIN(((atomic_uint *)job->crowds->target_counts.data)[list_cell], ENOUGH_TARGETS);
}

static void fill_cell(void *context, size_t task, int worker) {
    (void)worker;
    const level *job = context;
    const hw_crowd_kernels *kernels = hw_crowd_kernels_for(job->isa);
    hw_crowd_trees trees = trees_of(job->crowds);
    uint32_t number = (uint32_t)(job->first + task);
    hw_crowd_cell *cell = &trees.cells[number];
    hw_rectangle bounds;
    for (int axis = 0; axis < 2; axis++) {
        bounds.centre[axis] = (uint32_t)((cell->place[axis] + 0.5) * points_across(job, axis));
        bounds.half[axis] = (float)(points_across(job, axis) / 2 * job->sum.step[axis]);
    }
    if (job->depth > 0) {
        double width = 2 * HW_MAX(bounds.half[0], bounds.half[1]);
        const hw_crowd_cell *parent = &trees.cells[cell->parent];
        kernels->fill_cell(trees, job->sum, number, bounds,
                           width * job->sum.fade > WIDEST_EXPANSION ? INFINITY : (float)(NEAR * width),
                           trees.items + parent->first, parent->count);
        return;
    }
    /* A root counts coincident wells one by one, since that is what they would cost without it. */
    const hw_bins *lists = job->sum.bins;
    size_t list_cell = list_cell_of_root(job, cell);
    trees.sources = job->sum.sources;
    kernels->fill_cell(trees, job->sum, number, bounds, INFINITY,
                       (uint32_t *)lists->items.data + ((uint32_t *)lists->starts.data)[list_cell],
                       list_length(lists, list_cell));
    if (is_crowded(cell->count, targets_in(job, list_cell)))
        ((uint32_t *)job->crowds->roots.data)[list_cell] = number;
    else
        cell->count = 0;
}

/* `wells` is the most that it can have near it. */
static hw_status add_cell(level *job, hw_crowd_cell cell, size_t wells) {
    hw_buffer *cells = &job->crowds->cells;
    if (job->items + wells > INT32_MAX - HW_MOST_LANES) return HW_NO_MEMORY;
    HW_TRY(hw_buffer_grow(cells, job->end + 1, job->end, sizeof cell, NULL));
    cell.first = (uint32_t)job->items;
    ((hw_crowd_cell *)cells->data)[job->end++] = cell;
    job->items += wells + HW_MOST_LANES;
    return HW_OK;
}

static hw_status add_roots(level *job) {
    const hw_bins *lists = job->sum.bins;
    const uint32_t *occupied = job->crowds->occupied.data, columns = (uint32_t)lists->size[0];
    for (size_t i = 0; i < job->crowds->occupied_count; i++) {
        size_t wells = list_length(lists, occupied[i]);
        if (is_crowded(wells, targets_in(job, occupied[i])))
            HW_TRY(add_cell(job, (hw_crowd_cell){.place = {occupied[i] % columns, occupied[i] / columns}},
                            wells));
    }
    return HW_OK;
}

/* Moves on to the next level. */
static hw_status add_children(level *job) {
    size_t first = job->first, end = job->end;
    bool can_split = fmin(points_across(job, 0), points_across(job, 1)) > FEWEST_POINTS;
    job->first = end;
    job->depth++;
    for (size_t number = first; can_split && number < end; number++) {
        hw_crowd_cell *cell = (hw_crowd_cell *)job->crowds->cells.data + number;
        if (cell->count <= LEAF_WELLS) continue;
        cell->children = (uint32_t)job->end;
        const hw_crowd_cell parent = *cell; /* which may move */
        for (uint32_t i = 0; i < 4; i++)
            HW_TRY(
                add_cell(job,
                         (hw_crowd_cell){.parent = (uint32_t)number,
                                         .place = {2 * parent.place[0] + i % 2, 2 * parent.place[1] + i / 2}},
                         parent.count));
    }
    return HW_OK;
}

static bool pull_alike(const hw_source *one, const hw_source *other) {
    return one->position[0] == other->position[0] && one->position[1] == other->position[1] &&
           one->softening2 == other->softening2;
}

/* No splitting would part wells that were piled on one point, so each such run becomes one well. A massless
 * well starts no run, since the roots leave it out. */
static void merge_coincident(const hw_source *wells, size_t count, hw_source *merged) {
    for (size_t first = 0, end; first < count; first = end) {
        double mass = wells[first].mass;
        for (end = first + 1; end < count && mass > 0 && pull_alike(&wells[end], &wells[first]); end++) {
            mass += wells[end].mass;
            merged[end] = wells[end];
            merged[end].mass = 0;
        }
        merged[first] = wells[first];
        merged[first].mass = (float)mass;
    }
}

static hw_status build(hw_crowds *crowds, hw_direct_sum sum, hw_compute compute) {
    level job = {crowds, sum, compute.isa, .first = 1};
    HW_TRY(add_cell(&job, (hw_crowd_cell){0}, 0));
    HW_TRY(add_roots(&job));
    if (job.end == job.first) return HW_OK;
    HW_TRY(hw_buffer_reserve(&crowds->sources, sum.count, sizeof(hw_source), NULL));
    merge_coincident(sum.sources, sum.count, crowds->sources.data);
    for (size_t filled = 0, items = 0; job.first < job.end;) {
        HW_TRY(hw_buffer_grow(&crowds->expansions, job.end, filled, sizeof(hw_local_expansion), NULL));
        HW_TRY(hw_buffer_grow(&crowds->items, job.items, items, sizeof(uint32_t), NULL));
        /* An idle lane reads the first item. */
        memset(crowds->items.data, 0, sizeof(uint32_t));
        memset(crowds->expansions.data, 0, sizeof(hw_local_expansion));
        hw_parallel_for(compute.workers, job.end - job.first, fill_cell, &job);
        filled = job.end;
        items = job.items;
        HW_TRY(add_children(&job));
    }
    crowds->has_trees = true;
    return HW_OK;
}

void hw_crowds_build(hw_crowds *crowds, hw_direct_sum sum, hw_compute compute) {
    (void)build(crowds, sum, compute);
}

void hw_crowds_add(const hw_crowds *crowds, hw_direct_sum sum, hw_isa isa, hw_targets targets) {
    hw_target_groups done =
        crowds->has_trees ? hw_crowd_kernels_for(isa)->add(trees_of(crowds), sum, targets) : 0;
    hw_direct_kernels_for(isa)->add(sum, targets, done);
}

void hw_crowds_free(hw_crowds *crowds) {
    hw_buffer *buffers[] = {&crowds->roots,   &crowds->cells,         &crowds->expansions, &crowds->items,
                            &crowds->sources, &crowds->target_counts, &crowds->occupied};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
}
