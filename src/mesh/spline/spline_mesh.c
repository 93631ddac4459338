#include "mesh/spline/spline_mesh.h"

#include <math.h>

enum { ALIASES = 8 }; /* each way, in the window's sum */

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
    *self = (hw_spline_mesh){.isa = compute.isa, .work_per_worker = hw_spline_work(dimensions)};
    hw_aspect aspect = hw_aspect_of(space);
    while (widest_tile(size, dimensions, hw_tiling_at(aspect, self->tile_level)) > hw_widest_tile(dimensions))
        self->tile_level++;
    HW_TRY(hw_real_mesh_init(&self->mesh, dimensions, size, compute.workers, error));
    return hw_buffer_reserve(&self->work, self->work_per_worker * (uint64_t)hw_workers_count(compute.workers),
                             sizeof(float), error);
}

void hw_spline_mesh_free(hw_spline_mesh *self) {
    hw_real_mesh_free(&self->mesh);
    hw_buffer_free(&self->work);
}

/* Visits every `gap`th tile on each axis, from the corner that the colour's bits name. */
typedef struct tile_job {
    const hw_spline_mesh *spline;
    const hw_sorted *sorted;
    const hw_differences *differences; /* NULL unless the gradient is wanted */
    const hw_particle_set *results;    /* NULL: deposit */
    size_t gap, colour;
    size_t counts[3];
    _Atomic float steepest;
} tile_job;

static void visit_tile(void *context, size_t task, int worker) {
    tile_job *job = context;
    const hw_spline_mesh *self = job->spline;
    const hw_spline_kernels *kernels = hw_spline_kernels_for(self->isa);
    size_t tile = 0;
    for (int axis = 0; axis < 3; task /= job->counts[axis++])
        tile += job->sorted->keys.of[axis][task % job->counts[axis] * job->gap + (job->colour >> axis & 1)];
    size_t end = job->sorted->tile_ends[tile];
    hw_spline_run run = {&self->mesh, job->sorted, .results = job->results,
                         .work = (float *)self->work.data + (size_t)worker * self->work_per_worker};
    for (run.first = tile ? job->sorted->tile_ends[tile - 1] : 0; run.first < end; run.first += run.count) {
        run.count = HW_MIN(end - run.first, HW_SPLINE_RUN);
        if (!job->results)
            kernels->deposit(run);
        else if (!job->differences)
            kernels->read_values(run);
        else
            hw_raise_to(&job->steepest, kernels->read_gradient(run, job->differences));
    }
}

static void visit_tiles(tile_job *job) {
    HW_ASSERT(job->sorted->keys.tiling.level == job->spline->tile_level);
    for (int axis = 0; axis < 3; axis++)
        job->counts[axis] = hw_divide_up(
            ((size_t)1 << job->sorted->keys.tiling.bits[axis]) - (job->colour >> axis & 1), job->gap);
    hw_parallel_for(job->spline->mesh.rows.workers, job->counts[0] * job->counts[1] * job->counts[2],
                    visit_tile, job);
}

void hw_spline_mesh_deposit(const hw_spline_mesh *self, const hw_sorted *sources) {
    hw_real_mesh_clear(&self->mesh);
    /* Tiles of one colour share no node, and the colours take turns, so every sum has a fixed order. */
    for (size_t colour = 0; colour < 8; colour++)
        visit_tiles(&(tile_job){self, sources, .gap = 2, .colour = colour});
}

float hw_spline_mesh_gradient(const hw_spline_mesh *self, const hw_differences *differences,
                              const hw_sorted *targets, const hw_particle_set *results) {
    tile_job job = {self, targets, differences, results, .gap = 1};
    visit_tiles(&job);
    return job.steepest;
}

void hw_spline_mesh_values(const hw_spline_mesh *self, const hw_sorted *targets,
                           const hw_particle_set *results) {
    visit_tiles(&(tile_job){self, targets, .results = results, .gap = 1});
}

double hw_spline_aliased_window(double half_phase) {
    double sum = 0;
    for (int alias = -ALIASES; alias <= ALIASES; alias++)
        sum += pow(sin(half_phase) / (half_phase + alias * M_PI), 2 * HW_SPLINE_ORDER);
    return sum;
}
