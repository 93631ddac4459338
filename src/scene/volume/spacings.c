#include "scene/volume/spacings.h"

#include "particles/tree/tree.h"

enum { LANES = 4, MOST_NEIGHBOURS = 512, MOST_ITERATIONS = 8 };

/* The kernel is (1 - r^2 / h^2)^2, whose sum is within 5% of the number density times h^dimensions, in two or
 * three. A sum of 5 takes in about 20 neighbours. */
static const float WANTED_SUM = 5, MOST_SUM = 8;

/* A cell is searched to the radius at which a sphere would hold about as many, were the cell evenly filled.
 */
static const float SEARCHED_PER_CELL = 9;

/* In the search's radius: a node with a shorter half diagonal counts as one point. */
static const float POINT_LIKE = 0.25F;

static const float FINEST = 1e-8F;

typedef struct spacing_job {
    const hw_tree *tree;
    const hw_tree_node *nodes;
    const hw_table *table;
    float *spacings;
} spacing_job;

/* The particles near a leaf, measured from its centre. */
typedef struct neighbours {
    const hw_tree_node *leaf;
    float radius;
    size_t count; /* past the most, if they did not fit */
    hw_lengths axes[3][MOST_NEIGHBOURS / LANES], weights[MOST_NEIGHBOURS / LANES];
} neighbours;

static float root(const spacing_job *job, float value) {
    return job->table->dimensions == 3 ? cbrtf(value) : sqrtf(value);
}

static hw_position position_of(const hw_sorted *sorted, size_t i) {
    return (hw_position){sorted->axes[0][i], sorted->axes[1][i], sorted->axes[2][i]};
}

static hw_lengths offset_from(const spacing_job *job, const hw_tree_node *leaf, hw_position position) {
    return __builtin_convertvector((hw_lanes)(position - leaf->bounds.centre), hw_lengths) * job->tree->step;
}

static void put(neighbours *near, hw_lengths offset, float weight) {
    size_t at = near->count++;
    if (at >= MOST_NEIGHBOURS) return;
    for (int axis = 0; axis < 3; axis++) near->axes[axis][at / LANES][at % LANES] = offset[axis];
    near->weights[at / LANES][at % LANES] = weight;
}

static void gather(const spacing_job *job, const hw_tree_node *node, neighbours *near) {
    const hw_tree_node *leaf = near->leaf;
    float radius2 = near->radius * near->radius;
    if (near->count > MOST_NEIGHBOURS ||
        hw_bounds_gap2(node->bounds, leaf->bounds, job->tree->step, 1) > radius2)
        return;
    bool holds_leaf = leaf->first - node->first < node->count;
    if (!holds_leaf && hw_bounds_size2(node->bounds) < POINT_LIKE * POINT_LIKE * radius2) {
        put(near, offset_from(job, leaf, node->bounds.centre), (float)node->count);
    } else if (node->children) {
        gather(job, job->nodes + node->children, near);
        gather(job, job->nodes + node->children + 1, near);
    } else {
        for (size_t i = node->first; i < node->first + node->count; i++) {
            hw_bounds point = {position_of(&job->tree->sorted, i), {0}};
            if (hw_bounds_gap2(point, leaf->bounds, job->tree->step, 1) <= radius2)
                put(near, offset_from(job, leaf, point.centre), 1);
        }
    }
}

static float spacing_at(const spacing_job *job, const neighbours *near, hw_lengths own) {
    hw_lengths distances2[MOST_NEIGHBOURS / LANES];
    size_t vectors = near->count / LANES;
    for (size_t i = 0; i < vectors; i++) {
        hw_lengths x = near->axes[0][i] - own[0], y = near->axes[1][i] - own[1],
                   z = near->axes[2][i] - own[2];
        distances2[i] = x * x + y * y + z * z;
    }
    float length = near->radius;
    for (int iteration = 1;; iteration++) {
        hw_lengths sums = {0};
        float per_length2 = 1 / (length * length);
        for (size_t i = 0; i < vectors; i++) {
            hw_lengths left = 1 - distances2[i] * per_length2;
            left = (hw_lengths)((hw_lanes)left & (left > 0));
            sums += left * left * near->weights[i];
        }
        float sum = HW_MAX(sums[0] + sums[1] + sums[2] + sums[3], 1);
        if (sum <= MOST_SUM || iteration == MOST_ITERATIONS) return length / root(job, sum);
        length = HW_MAX(length * root(job, WANTED_SUM / sum), FINEST);
    }
}

static void measure_leaf(const spacing_job *job, const hw_tree_node *leaf, float radius) {
    const hw_sorted *sorted = &job->tree->sorted;
    neighbours near;
    near.leaf = leaf;
    near.radius = 2 * HW_MAX(radius, FINEST);
    do {
        near.radius /= 2;
        near.count = 0;
        gather(job, job->nodes, &near);
    } while (near.count > MOST_NEIGHBOURS && near.radius > FINEST);
    near.count = HW_MIN(near.count, MOST_NEIGHBOURS);
    while (near.count % LANES) put(&near, (hw_lengths){0}, 0);
    for (size_t i = leaf->first; i < leaf->first + leaf->count; i++)
        job->spacings[hw_table_row(job->table, hw_place_slot(sorted->places[i]))] =
            spacing_at(job, &near, offset_from(job, leaf, position_of(sorted, i)));
}

static float search_radius(const spacing_job *job, const hw_tree_node *node) {
    return sqrtf(hw_bounds_size2(node->bounds)) * root(job, SEARCHED_PER_CELL / (float)node->count);
}

/* A leaf may hold a single particle, so it takes its radius from its parent. */
static void measure_node(const spacing_job *job, const hw_tree_node *node, float parents_radius) {
    if (!node->children) {
        measure_leaf(job, node, parents_radius);
        return;
    }
    for (uint32_t child = 0; child < 2; child++)
        measure_node(job, job->nodes + node->children + child, search_radius(job, node));
}

static void measure_branch(void *context, size_t task, int worker) {
    (void)worker;
    const spacing_job *job = context;
    const hw_tree_node *branch = job->nodes + ((const uint32_t *)job->tree->branches.data)[task];
    measure_node(job, branch, search_radius(job, branch->count > 1 ? branch : job->nodes));
}

static hw_status measure(hw_tree *tree, hw_store *store, hw_kind kind, double unit, float *spacings,
                         hw_error *error) {
    const hw_table *table = &store->tables[kind];
    hw_particle_set particles = hw_store_arrays(store, HW_KIND_BIT(kind));
    int level = hw_sorting_tile_level(table->count, table->dimensions);
    HW_TRY(hw_sorted_gather(&tree->sorted, &(hw_sorted_def){&store->space, &particles, .tile_level = level},
                            hw_store_compute(store), error));
    HW_TRY(hw_tree_build(tree, (hw_tree_def){.unit = unit}, hw_store_compute(store), error));
    hw_parallel_for(store->workers, tree->branch_count, measure_branch,
                    &(spacing_job){tree, tree->nodes.data, table, spacings});
    return HW_OK;
}

hw_status hw_local_spacings(hw_store *store, hw_kind kind, double unit, float *spacings, hw_error *error) {
    hw_tree tree = {0};
    hw_status status =
        store->tables[kind].count > 0 ? measure(&tree, store, kind, unit, spacings, error) : HW_OK;
    hw_tree_free(&tree);
    return status;
}
