#include "mesh/spline/spline_mesh.h"

#include <math.h>

enum { ALIASES = 8 }; /* each way, in the window's sum */

/* About the most nodes that a rank sends or fetches in one round, for each of its workers. */
enum { NODES_PER_ROUND = 1 << 19 };

/* A survey is added up in integers, so that the order does not matter. The whole mass is about 1. */
static const double PER_PARTICLE = 0x1p14, PER_MASS = 0x1p48, MOST_CLUMPING = 100;

enum { COLOURS = 8, EVERY_COLOUR = -1 };

/* With fewer tiles than this, a colour is an octant of every tile, so that there are tasks enough. */
enum { MANY_TILES = 4096 };

/* A tile is at least a quarter of the widest, so tiles of one colour are more than a spline apart. */
static int widest_tile(const int size[3], int dimensions, hw_tiling tiling) {
    int widest = 0;
    for (int axis = 0; axis < dimensions; axis++)
        widest = HW_MAX(widest, (size[axis] >> tiling.bits[axis]) + 2);
    return widest;
}

hw_status hw_spline_mesh_init(hw_spline_mesh *self, const hw_space *space, const int size[3],
                              hw_compute compute, hw_error *error) {
    int dimensions = space->dimensions;
    *self = (hw_spline_mesh){
        .order = HW_QUINTIC, .isa = compute.isa, .work_per_worker = hw_spline_work(dimensions)};
    hw_aspect aspect = hw_aspect_of(space);
    while (widest_tile(size, dimensions, hw_tiling_at(aspect, self->tile_level)) > hw_widest_tile(dimensions))
        self->tile_level++;
    HW_TRY(hw_real_mesh_init(&self->mesh, dimensions, size, compute, error));
    return hw_buffer_reserve(&self->work, self->work_per_worker * (uint64_t)hw_workers_count(compute.workers),
                             sizeof(float), error);
}

void hw_spline_mesh_free(hw_spline_mesh *self) {
    hw_real_mesh_free(&self->mesh);
    hw_buffer_free(&self->work);
    hw_buffer_free(&self->visits);
    hw_remote_nodes_free(&self->remote);
}

typedef struct tile_visit {
    size_t first, end;  /* of the particles */
    bool is_local;      /* all the nodes that it can touch are in this rank's pencil */
    size_t first_piece; /* among the remote nodes of its round */
} tile_visit;

/* A pass over the tiles. A round takes every `rounds`th of them, so that on every rank the rounds have much
 * the same work, and their messages are spread over the pencils. */
typedef struct tile_job {
    hw_spline_mesh *spline;
    const hw_sorted *sorted;
    const hw_differences *differences; /* NULL unless the gradient is wanted */
    const hw_particle_set *results;    /* with neither this nor those, it is a deposit */
    int octant;                        /* of each tile, to keep to; or EVERY_COLOUR */
    size_t visits, round, rounds;
    _Atomic float steepest;
    _Atomic uint64_t shot_noise, clumping, mass;
} tile_job;

static bool is_deposit(const tile_job *job) {
    return !job->results && !job->differences;
}

static int margin_of(const tile_job *job) {
    return job->differences ? HW_STENCIL_RADIUS : 0;
}

static hw_spline_run empty_run(const tile_job *job) {
    return (hw_spline_run){&job->spline->mesh, job->spline->order, job->sorted, .results = job->results};
}

static hw_node_block tile_block(const tile_job *job, const int coordinates[3]) {
    const hw_spline_run run = empty_run(job);
    hw_node_block block = {.size = {1, 1, 1}};
    for (int axis = 0; axis < HW_MIN(job->spline->mesh.dimensions, 3); axis++) {
        uint64_t width = (uint64_t)1 << (32 - job->sorted->keys.tiling.bits[axis]),
                 least = width * (uint64_t)coordinates[axis];
        hw_spline_reach(&block, &run, axis, (uint32_t)least, (uint32_t)(least + width - 1), margin_of(job));
    }
    return block;
}

/* Octants of one colour must be more than a spline apart too. */
static bool colours_octants(const tile_job *job) {
    const hw_sorted *sorted = job->sorted;
    hw_tiling tiling = sorted->keys.tiling;
    bool can = hw_tile_count(tiling) > 1 && hw_tile_count(tiling) < MANY_TILES;
    for (int axis = 0; axis < HW_MIN(sorted->aspect.dimensions, 3); axis++)
        can = can && sorted->aspect.first_level[axis] <= tiling.level &&
              job->spline->mesh.size[axis] >> tiling.bits[axis] >= 2 * HW_QUINTIC;
    return can;
}

/* Lists the tiles that have particles, and agrees on the rounds. A colour's bits are the lowest of a tile's
 * or an octant's coordinates. Runs that only read the mesh are each a visit of their own. */
static void plan_visits(tile_job *job, int colour) {
    const hw_sorted *sorted = job->sorted;
    const hw_real_mesh *mesh = &job->spline->mesh;
    job->octant = colours_octants(job) ? colour : EVERY_COLOUR;
    double remote_nodes = 0;
    for (uint32_t tile = sorted->own.first; tile < sorted->own.end; tile++) {
        size_t first = hw_sorted_tile_start(sorted, tile), end = hw_sorted_tile_start(sorted, tile + 1);
        if (first == end) continue;
        int at[3];
        hw_tile_coordinates(sorted->keys.tiling, tile, at);
        if (colour != job->octant && colour != at[0] % 2 + at[1] % 2 * 2 + at[2] % 2 * 4) continue;
        hw_node_block block = tile_block(job, at);
        bool is_local = hw_block_is_local(mesh, block);
        for (size_t most = is_deposit(job) ? end - first : HW_SPLINE_RUN; first < end; first += most)
            ((tile_visit *)job->spline->visits.data)[job->visits++] =
                (tile_visit){first, HW_MIN(first + most, end), .is_local = is_local};
        if (!is_local) remote_nodes += block.size[0] * block.size[1] * block.size[2];
    }
    /* With its margins, an octant has about a quarter of a tile's nodes. */
    if (job->octant != EVERY_COLOUR) remote_nodes /= 4;
    double rounds = remote_nodes / NODES_PER_ROUND / hw_workers_count(mesh->rows.workers);
    /* An odd stride does not keep step with the Morton curve. */
    job->rounds = (size_t)hw_ranks_maximum(hw_real_mesh_pencils(mesh)->ranks, ceil(rounds)) | 1;
}

static tile_visit *visit_of(const tile_job *job, size_t task) {
    return (tile_visit *)job->spline->visits.data + task * job->rounds + job->round;
}

/* The first of a tile's particles that is in this octant or a later one. */
static size_t octant_start(const hw_sorted *sorted, size_t first, size_t end, int octant) {
    while (first < end) {
        size_t middle = first + (end - first) / 2;
        int found = 0;
        for (int axis = 0; axis < 3; axis++)
            found |= (int)(sorted->axes[axis][middle] << sorted->keys.tiling.bits[axis] >> 31) << axis;
        if (found < octant)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

/* Returns an empty run at the start of the visit's particles, and sets where they end. */
static hw_spline_run begin_visit(const tile_job *job, const tile_visit *visit, size_t *end) {
    hw_spline_run run = empty_run(job);
    bool is_whole = job->octant == EVERY_COLOUR;
    run.first = is_whole ? visit->first : octant_start(job->sorted, visit->first, visit->end, job->octant);
    *end = is_whole ? visit->end : octant_start(job->sorted, run.first, visit->end, job->octant + 1);
    return run;
}

/* Returns false after the last. */
static bool next_run(hw_spline_run *run, size_t end) {
    run->first += run->count;
    run->count = HW_MIN(end - run->first, HW_SPLINE_RUN);
    return run->count > 0;
}

static hw_status request_remote_nodes(const tile_job *job, size_t tasks, hw_error *error) {
    hw_spline_mesh *self = job->spline;
    self->remote.count = 0;
    for (size_t task = 0; task < tasks; task++) {
        tile_visit *visit = visit_of(job, task);
        visit->first_piece = self->remote.count;
        if (visit->is_local) continue;
        size_t end;
        for (hw_spline_run run = begin_visit(job, visit, &end); next_run(&run, end);) {
            hw_node_block block = hw_spline_kernels_for(self->isa)->block_of(run, margin_of(job));
            HW_TRY(hw_remote_nodes_list(&self->remote, &self->mesh, block, run.first, error));
        }
    }
    return hw_remote_nodes_request(&self->remote, &self->mesh, error);
}

static void add_to_survey(tile_job *job, hw_gradient_survey part) {
    hw_raise_to(&job->steepest, part.steepest);
    job->shot_noise += (uint64_t)(fmax(part.shot_noise, 0) * PER_PARTICLE);
    job->clumping += (uint64_t)(fmin(fmax(part.clumping, 0), MOST_CLUMPING * part.mass) * PER_MASS);
    job->mass += (uint64_t)(part.mass * PER_MASS);
}

static void visit_tile(void *context, size_t task, int worker) {
    tile_job *job = context;
    const hw_spline_mesh *self = job->spline;
    const hw_spline_kernels *kernels = hw_spline_kernels_for(self->isa);
    const hw_block_piece *pieces = self->remote.pieces.data;
    const tile_visit *visit = visit_of(job, task);
    size_t end;
    hw_spline_run run = begin_visit(job, visit, &end);
    run.work = (float *)self->work.data + (size_t)worker * self->work_per_worker;
    run.remote_values = self->remote.values.data;
    for (size_t piece = visit->first_piece; next_run(&run, end);) {
        run.pieces = piece < self->remote.count ? pieces + piece : NULL;
        for (run.piece_count = 0; piece < self->remote.count && pieces[piece].tag == run.first; piece++)
            run.piece_count++;
        if (is_deposit(job))
            kernels->deposit(run);
        else if (!job->differences)
            kernels->read_values(run);
        else
            add_to_survey(job, kernels->read_gradient(run, job->differences));
    }
}

static hw_status visit_tiles(tile_job *job, int colour, hw_error *error) {
    hw_spline_mesh *self = job->spline;
    HW_ASSERT(job->sorted->keys.tiling.level == self->tile_level);
    HW_TRY(hw_buffer_reserve(
        &self->visits, job->sorted->own.end - job->sorted->own.first + job->sorted->count / HW_SPLINE_RUN,
        sizeof(tile_visit), error));
    plan_visits(job, colour);
    for (job->round = 0; job->round < job->rounds; job->round++) {
        size_t tasks = (job->visits + job->rounds - 1 - job->round) / job->rounds;
        HW_TRY(request_remote_nodes(job, tasks, error));
        if (!is_deposit(job)) HW_TRY(hw_remote_nodes_fetch(&self->remote, &self->mesh, error));
        hw_parallel_for(self->mesh.rows.workers, tasks, visit_tile, job);
        if (is_deposit(job)) HW_TRY(hw_remote_nodes_add(&self->remote, &self->mesh, error));
    }
    return HW_OK;
}

hw_status hw_spline_mesh_deposit(hw_spline_mesh *self, const hw_sorted *sources, hw_error *error) {
    hw_real_mesh_clear(&self->mesh);
    /* Tiles or octants of one colour share no node, and the colours take turns, so every sum has a fixed
     * order. */
    for (int colour = 0; colour < COLOURS; colour++)
        HW_TRY(visit_tiles(&(tile_job){self, .sorted = sources}, colour, error));
    return HW_OK;
}

hw_status hw_spline_mesh_gradient(hw_spline_mesh *self, const hw_differences *differences,
                                  const hw_sorted *targets, const hw_particle_set *results,
                                  hw_gradient_survey *survey, hw_error *error) {
    hw_ranks *ranks = hw_real_mesh_pencils(&self->mesh)->ranks;
    tile_job job = {self, targets, differences, .results = results};
    HW_TRY(visit_tiles(&job, EVERY_COLOUR, error));
    uint64_t sums[] = {job.shot_noise, targets->count, job.clumping, job.mass};
    hw_ranks_reduce(ranks, sums, HW_COUNT_OF(sums), HW_SUM);
    *survey = (hw_gradient_survey){(float)hw_ranks_maximum(ranks, job.steepest),
                                   (float)((double)sums[0] / PER_PARTICLE / (double)HW_MAX(sums[1], 1)),
                                   (float)((double)sums[2] / (double)HW_MAX(sums[3], 1)),
                                   (float)((double)sums[3] / PER_MASS)};
    return hw_ranks_status(ranks, error);
}

hw_status hw_spline_mesh_values(hw_spline_mesh *self, const hw_sorted *targets,
                                const hw_particle_set *results, hw_error *error) {
    return visit_tiles(&(tile_job){self, targets, .results = results}, EVERY_COLOUR, error);
}

double hw_spline_aliased_window(hw_spline_order order, double half_phase) {
    double sum = 0;
    for (int alias = -ALIASES; alias <= ALIASES; alias++)
        sum += pow(sin(half_phase) / (half_phase + alias * M_PI), 2 * order);
    return sum;
}
