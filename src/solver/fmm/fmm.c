#include "solver/fmm/fmm.h"

#include <math.h>

#include "base/ranks/exact_sum.h"
#include "solver/fmm/neighbour_tiles.h"

/* The tolerances, over the accuracy. docs/exact-law.md has the sets that they were fitted on. */
static const float EXPANSION_RELATIVE = 4, PSEUDO_RELATIVE = 10, ABSOLUTE = 1;

/* Softenings count as even while they differ by under this times the root of the accuracy. */
static const double SOFTENING_WIDTH = 7;

/* With a cut-off, a cell with a longer half diagonal than this could stand in for nothing. */
static const float LARGEST_MULTIPOLE = 0.5F;

/* Outside a crowd, only a cell under this size gains by it. It is quicker to cull the particles of a larger
 * one. */
static const float LARGEST_LONE_MULTIPOLE = 0.15F;

/* Rounding a group's positions to floats may cost this part of the accuracy, for its closest pair. */
static const double ROUNDING_SHARE = 0.05;

/* So few particles are summed directly, which keeps their momentum to rounding; and fewer still each from its
 * own origin, since any two of them may be a tight binary. */
enum { FEW_SOURCES = 256, VERY_FEW_SOURCES = 16 };

enum { CELLS_PER_TASK = 64 };

static void free_tree(hw_cell_tree *tree) {
    hw_tree_free(&tree->tree);
    hw_buffer_free(&tree->cells);
    hw_buffer_free(&tree->multipoles);
    hw_buffer_free(&tree->multipole_places);
    hw_buffer_free(&tree->ghost_roots);
}

void hw_fmm_free(hw_fmm *fmm) {
    free_tree(&fmm->sources);
    free_tree(&fmm->targets);
    hw_buffer_free(&fmm->spaces);
    hw_buffer_free(&fmm->sums);
    hw_ghost_exchange_free(&fmm->ghosts);
}

void hw_fmm_discard(const hw_fmm *fmm) {
    const hw_cell_tree *tree = &fmm->sources;
    const hw_buffer *buffers[] = {&tree->tree.sorted.arrays, &tree->tree.nodes, &tree->cells,
                                  &tree->multipoles};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_discard(buffers[i]);
}

static hw_status reserve_cells(hw_fmm *fmm, hw_cell_tree *tree, size_t count, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&tree->cells, count, sizeof(hw_cell), error));
    HW_TRY(hw_buffer_reserve(&tree->multipole_places, count, sizeof(uint32_t), error));
    HW_TRY(hw_buffer_reserve(&tree->multipoles, count, sizeof(hw_multipole), error));
    return hw_buffer_reserve(&fmm->sums, count, sizeof(hw_walk_sums), error);
}

hw_status hw_fmm_reserve(hw_fmm *fmm, size_t count, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&fmm->spaces, (uint64_t)hw_workers_count(fmm->compute.workers),
                             sizeof(hw_walk_space), error));
    return reserve_cells(fmm, &fmm->sources, hw_tree_usual_nodes(count), error);
}

typedef struct cell_job {
    const hw_cell_tree *tree;
    hw_cell_def def;
    float largest; /* half diagonal that gets a multipole */
    hw_isa isa;
    atomic_uint multipole_count;
} cell_job;

static bool gets_multipole(const cell_job *job, const hw_tree_node *node) {
    return node->count > 0 && !hw_is_wide_leaf(node) &&
           hw_bounds_size2(node->bounds) < job->largest * job->largest;
}

static void make_cells(void *context, size_t task, int worker) {
    (void)worker;
    cell_job *job = context;
    const hw_cell_tree *tree = job->tree;
    const hw_tree_node *nodes = tree->tree.nodes.data;
    size_t first = task * CELLS_PER_TASK, end = HW_MIN(tree->tree.node_count, first + CELLS_PER_TASK);
    uint32_t multipoles = 0;
    for (size_t node = first; node < end; node++) multipoles += gets_multipole(job, nodes + node);
    uint32_t place = atomic_fetch_add(&job->multipole_count, multipoles);
    for (size_t node = first; node < end; node++) {
        bool has_multipole = gets_multipole(job, nodes + node);
        if (has_multipole) ((uint32_t *)tree->multipole_places.data)[node] = place++;
        if (nodes[node].count == 0)
            ((hw_cell *)tree->cells.data)[node] = (hw_cell){0};
        else
            hw_expansion_kernels_for(job->isa)->p2m(tree, &job->def, node,
                                                    has_multipole ? hw_multipole_of(tree, node) : NULL);
    }
}

hw_status hw_fmm_build(hw_fmm *fmm, hw_cell_tree *tree, hw_error *error) {
    bool is_sources = tree == &fmm->sources;
    cell_job job = {tree,
                    {(float)(SOFTENING_WIDTH * sqrt(fmm->accuracy)), is_sources ? fmm->softening : -1},
                    fmm->polynomial ? LARGEST_MULTIPOLE : INFINITY,
                    .isa = fmm->compute.isa};
    if (fmm->total <= FEW_SOURCES) job.largest = 0;
    hw_tree_def def = {fmm->unit, is_sources && fmm->softening < 0 ? job.def.softening_width : 0,
                       .forest = fmm->domains, fmm->total};
    if (fmm->polynomial) def.wide = (hw_wide_leaves){LARGEST_LONE_MULTIPOLE, LARGEST_MULTIPOLE};
    HW_TRY(hw_tree_build(&tree->tree, def, fmm->compute, error));
    HW_TRY(reserve_cells(fmm, tree, tree->tree.node_count, error));
    hw_parallel_for(fmm->compute.workers, hw_divide_up(tree->tree.node_count, CELLS_PER_TASK), make_cells,
                    &job);
    tree->multipole_count = job.multipole_count;
    return is_sources ? hw_ghosts_fetch(&fmm->ghosts, tree, fmm->domains, fmm->compute, error) : HW_OK;
}

double hw_mesh_self_phi(const double *polynomial) {
    double phi = 1;
    for (int power = 0; power <= HW_SPLIT_DEGREE; power++) phi += polynomial[power] / (2 * (power + 1));
    return phi;
}

/* With w = 1 - r^2, d / r dr is -2 d / dw. */
static hw_mesh_derivatives differentiate(const double *polynomial) {
    hw_mesh_derivatives mesh = {{{1}}};
    for (int power = 0; power <= HW_SPLIT_DEGREE; power++)
        mesh.of[0][power + 1] = (float)(polynomial[power] / (2 * (power + 1)));
    for (int k = 1; k <= HW_ORDER; k++)
        for (int power = 0; power <= HW_SPLIT_DEGREE; power++)
            mesh.of[k][power] = -2 * (float)(power + 1) * mesh.of[k - 1][power + 1];
    return mesh;
}

static hw_pair_split split_for_pairs(const double *polynomial) {
    /* The mesh's force over r, and its negative potential, in powers of r^2. */
    double force[HW_SPLIT_DEGREE + 2] = {0}, phi = hw_mesh_self_phi(polynomial);
    for (int term = HW_SPLIT_DEGREE; term >= 0; term--) {
        for (int power = HW_SPLIT_DEGREE; power > 0; power--) force[power] -= force[power - 1];
        force[0] += polynomial[term];
    }
    hw_pair_split split = {.phi = {(float)-phi}};
    for (int power = 0; power <= HW_SPLIT_DEGREE; power++) {
        split.force[power] = (float)-force[power];
        split.phi[power + 1] = (float)(force[power] * (1 + 0.5 / (power + 1)));
    }
    return split;
}

typedef struct walk_job {
    const hw_fmm *fmm;
    hw_tree_walk walk;
} walk_job;

static const hw_tree_node *branch_at(const hw_tree *tree, size_t branch) {
    return (const hw_tree_node *)tree->nodes.data + ((const uint32_t *)tree->branches.data)[branch];
}

static uint32_t tile_of_branch(const hw_tree *tree, size_t branch) {
    return hw_tile_of(&tree->sorted.keys, hw_sorted_point(&tree->sorted, branch_at(tree, branch)->first));
}

/* Returns false for a tile that has no sources. */
static bool find_root(const hw_cell_tree *sources, uint32_t tile, uint32_t *root) {
    hw_tile_range own = sources->tree.sorted.own;
    if (tile >= own.first && tile < own.end)
        return ((const hw_tree_node *)sources->tree.nodes.data)[*root = tile - own.first].count > 0;
    const hw_ghost_root *ghost = sources->ghost_roots.data;
    if (sources->ghost_root_count == 0) return false;
    for (size_t count = sources->ghost_root_count; count > 1; count -= count / 2)
        ghost += ghost[count / 2].tile <= tile ? count / 2 : 0;
    *root = ghost->cell;
    return ghost->tile == tile;
}

static size_t list_roots(const walk_job *job, size_t branch, uint32_t *roots) {
    const hw_cell_tree *sources = job->walk.sources;
    roots[0] = 0;
    if (!job->fmm->domains) return sources->tree.sorted.count > 0;
    size_t count = 0, tiles = hw_neighbour_tiles(&sources->tree,
                                                 tile_of_branch(&job->walk.targets->tree, branch), roots);
    for (size_t i = 0; i < tiles; i++) count += find_root(sources, roots[i], &roots[count]);
    return count;
}

static void walk_branch(void *context, size_t task, int worker) {
    const walk_job *job = context;
    hw_walk_space *space = (hw_walk_space *)job->fmm->spaces.data + worker;
    uint32_t node = ((const uint32_t *)job->walk.targets->tree.branches.data)[task];
    ((hw_walk_sums *)job->fmm->sums.data)[task] =
        hw_tree_walk_kernels_for(job->walk.isa)
            ->walk_branch(&job->walk, node, list_roots(job, task, space->candidates), space);
}

static hw_walk_sums add_up_branches(const hw_fmm *fmm, size_t branches, hw_detail detail) {
    hw_ranks *ranks = fmm->compute.ranks;
    const hw_walk_sums *sums = fmm->sums.data;
    hw_walk_sums total = {0};
    for (size_t i = 0; i < branches; i++) total.max_omega2 = HW_MAX(total.max_omega2, sums[i].max_omega2);
    total.max_omega2 = (float)hw_ranks_maximum(ranks, total.max_omega2);
    if (detail != HW_WITH_ENERGY) return total;
    hw_exact_sum energy = {0}, mass = {0}, mass_squares = {0};
    for (size_t i = 0; i < branches; i++) {
        hw_exact_sum_add(&energy, sums[i].energy);
        hw_exact_sum_add(&mass, sums[i].mass);
        hw_exact_sum_add(&mass_squares, sums[i].mass_squares);
    }
    total.energy = hw_exact_sum_total(&energy, ranks);
    total.mass = hw_exact_sum_total(&mass, ranks);
    total.mass_squares = hw_exact_sum_total(&mass_squares, ranks);
    return total;
}

hw_walk_sums hw_fmm_walk(const hw_fmm *fmm, const hw_force_request *request, bool omega2_from_acceleration,
                         bool adding, hw_tile_load *loads) {
    float accuracy = (float)fmm->accuracy;
    bool very_few = fmm->total <= VERY_FEW_SOURCES;
    walk_job job = {fmm,
                    {.sources = &fmm->sources,
                     .targets = request->targets ? &fmm->targets : &fmm->sources,
                     .results = request->targets ? request->targets : request->sources,
                     .isa = fmm->compute.isa,
                     .expansions = {EXPANSION_RELATIVE * accuracy, ABSOLUTE * accuracy},
                     .pseudo_particles = {PSEUDO_RELATIVE * accuracy, ABSOLUTE * accuracy},
                     /* A subset's force is only a part of the whole, so that it cancels means nothing. */
                     .accuracy = request->sources->subset ? INFINITY : accuracy,
                     .widest_group = INFINITY,
                     .per_separation = very_few ? 0 : (float)(ROUNDING_SHARE * accuracy * 0x1p24),
                     .max_softening = fmm->max_softening,
                     .detail = request->detail,
                     .omega2_from_acceleration = omega2_from_acceleration,
                     .adding = adding}};
    hw_mesh_derivatives mesh;
    hw_pair_split split;
    if (fmm->polynomial) {
        split = split_for_pairs(fmm->polynomial);
        mesh = differentiate(fmm->polynomial);
        job.walk.split = &split;
        job.walk.mesh = &mesh;
        job.walk.mesh_self_phi = hw_mesh_self_phi(fmm->polynomial);
        job.walk.widest_group = (float)fmax(fmm->half_shortest_side / fmm->unit - 1, 0);
    }
    const hw_tree *targets = &job.walk.targets->tree;
    hw_parallel_for(fmm->compute.workers, targets->branch_count, walk_branch, &job);
    for (size_t i = 0; loads && i < targets->branch_count; i++)
        loads[tile_of_branch(targets, i) - targets->sorted.own.first].work +=
            ((const hw_walk_sums *)fmm->sums.data)[i].work;
    return request->sources->subset ? (hw_walk_sums){0}
                                    : add_up_branches(fmm, targets->branch_count, request->detail);
}
