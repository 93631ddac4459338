#include "solver/fmm/fmm.h"

#include <math.h>

/* The tolerances, over the accuracy. docs/exact-law.md has the sets that they were fitted on. */
static const float EXPANSION_RELATIVE = 4, PSEUDO_RELATIVE = 10, ABSOLUTE = 1;

/* Softenings count as even while they differ by under this times the root of the accuracy. */
static const double SOFTENING_WIDTH = 7;

/* With a cut-off, a cell with a longer half diagonal than this could stand in for nothing. */
static const float LARGEST_MULTIPOLE = 0.3F;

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
}

void hw_fmm_free(hw_fmm *fmm) {
    free_tree(&fmm->sources);
    free_tree(&fmm->targets);
    hw_buffer_free(&fmm->spaces);
    hw_buffer_free(&fmm->sums);
}

static hw_status reserve_cells(hw_fmm *fmm, hw_cell_tree *tree, size_t count, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&tree->cells, count, sizeof(hw_cell), error));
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
    hw_isa isa;
} cell_job;

static void make_cells(void *context, size_t task, int worker) {
    (void)worker;
    const cell_job *job = context;
    size_t end = HW_MIN(job->tree->tree.node_count, (task + 1) * CELLS_PER_TASK);
    for (size_t node = task * CELLS_PER_TASK; node < end; node++)
        hw_expansion_kernels_for(job->isa)->p2m(job->tree, &job->def, node);
}

hw_status hw_fmm_build(hw_fmm *fmm, hw_cell_tree *tree, hw_error *error) {
    bool is_sources = tree == &fmm->sources;
    cell_job job = {tree,
                    {fmm->polynomial ? LARGEST_MULTIPOLE : INFINITY,
                     (float)(SOFTENING_WIDTH * sqrt(fmm->accuracy)), is_sources ? fmm->softening : -1},
                    fmm->compute.isa};
    if (fmm->sources.tree.sorted.count <= FEW_SOURCES) job.def.largest = 0;
    hw_tree_def def = {fmm->unit, is_sources && fmm->softening < 0 ? job.def.softening_width : 0};
    HW_TRY(hw_tree_build(&tree->tree, def, fmm->compute, error));
    HW_TRY(reserve_cells(fmm, tree, tree->tree.node_count, error));
    hw_parallel_for(fmm->compute.workers, hw_divide_up(tree->tree.node_count, CELLS_PER_TASK), make_cells,
                    &job);
    return HW_OK;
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

typedef struct walk_job {
    const hw_fmm *fmm;
    hw_tree_walk walk;
} walk_job;

static void walk_branch(void *context, size_t task, int worker) {
    const walk_job *job = context;
    uint32_t node = ((const uint32_t *)job->walk.targets->tree.branches.data)[task];
    ((hw_walk_sums *)job->fmm->sums.data)[task] =
        hw_tree_walk_kernels_for(job->walk.isa)
            ->walk_branch(&job->walk, node, (hw_walk_space *)job->fmm->spaces.data + worker);
}

hw_walk_sums hw_fmm_walk(const hw_fmm *fmm, const hw_force_request *request, bool omega2_from_acceleration,
                         bool adding) {
    float accuracy = (float)fmm->accuracy, polynomial[HW_SPLIT_DEGREE + 1];
    bool very_few = fmm->sources.tree.sorted.count <= VERY_FEW_SOURCES;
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
                     .detail = request->detail,
                     .omega2_from_acceleration = omega2_from_acceleration,
                     .adding = adding}};
    hw_mesh_derivatives mesh;
    if (fmm->polynomial) {
        for (int power = 0; power <= HW_SPLIT_DEGREE; power++)
            polynomial[power] = (float)fmm->polynomial[power];
        mesh = differentiate(fmm->polynomial);
        job.walk.polynomial = polynomial;
        job.walk.mesh = &mesh;
        job.walk.mesh_self_phi = hw_mesh_self_phi(fmm->polynomial);
        job.walk.widest_group = (float)fmax(fmm->half_shortest_side / fmm->unit - 1, 0);
    }
    size_t branches = job.walk.targets->tree.sorted.count > 0 ? job.walk.targets->tree.branch_count : 0;
    hw_parallel_for(fmm->compute.workers, branches, walk_branch, &job);
    hw_walk_sums total = {0};
    for (const hw_walk_sums *branch = fmm->sums.data, *end = branch + branches; branch < end; branch++)
        total = (hw_walk_sums){total.energy + branch->energy, total.mass + branch->mass,
                               total.mass_squares + branch->mass_squares,
                               HW_MAX(total.max_omega2, branch->max_omega2)};
    return total;
}
