#include "analysis/subhalos/potential/potential.h"

#include "analysis/subhalos/potential/potential_kernels.h"
#include "base/maths.h"
#include "solver/exact.h"

/* The solver costs about as much for each target as this many direct sources. */
enum { MOST_DIRECT_SOURCES = 600, TARGETS_PER_TASK = 1024 };

/* Of the forces. The potentials are over ten times as accurate. */
static const double ACCURACY = 0.03;

typedef struct direct_sum {
    const hw_potential_kernels *kernels;
    const hw_sample *sample;
    hw_sample_run sources;
    size_t count;
    float sign, *phi;
} direct_sum;

static void sum_directly(void *context, size_t task, int worker) {
    (void)worker;
    const direct_sum *job = context;
    hw_sample_run targets = {task * TARGETS_PER_TASK, HW_MIN(job->count, (task + 1) * TARGETS_PER_TASK)};
    job->kernels->add(job->sample, job->sources, targets, job->sign, job->phi);
}

typedef struct open_solver {
    hw_space space;
    hw_solver *solver;
    hw_buffer doubles, accelerations;
    uint64_t calls;
} open_solver;

static void free_solver(void *state) {
    open_solver *self = state;
    hw_solver_destroy(self->solver);
    hw_buffer_free(&self->doubles);
    hw_buffer_free(&self->accelerations);
}

static const hw_workspace_state OPEN_SOLVER = {sizeof(open_solver), free_solver};

typedef struct widening {
    const hw_sample *sample;
    double *doubles;
    size_t room; /* of each column */
} widening;

static void widen_to_doubles(void *context, size_t first, size_t end) {
    const widening *job = context;
    for (size_t column = 0; column < 4; column++) {
        const float *from = job->sample->fields[column < 3 ? column : HW_SAMPLE_MASS];
        for (size_t i = first; i < end; i++) job->doubles[column * job->room + i] = from[i];
    }
}

static hw_status describe(open_solver *self, hw_workers *workers, const hw_sample *sample, size_t count,
                          hw_particle_arrays *arrays, hw_error *error) {
    size_t room = hw_round_up(count, HW_MOST_LANES);
    HW_TRY(hw_buffer_reserve(&self->doubles, room, 4 * sizeof(double), error));
    HW_TRY(hw_buffer_reserve(&self->accelerations, room, 4 * sizeof(float), error));
    double *doubles = self->doubles.data;
    float *results = self->accelerations.data;
    hw_parallel_ranges(workers, count, widen_to_doubles, &(widening){sample, doubles, room});
    *arrays = hw_test_particles(count);
    for (size_t axis = 0; axis < 3; axis++) {
        arrays->precise[axis] = doubles + axis * room;
        arrays->acceleration[axis] = results + axis * room;
    }
    arrays->omega2 = results + 3 * room;
    arrays->mass.values = doubles + 3 * room;
    arrays->softening.values = sample->fields[HW_SAMPLE_SOFTENING];
    arrays->mass.mask = arrays->softening.mask = SIZE_MAX;
    return HW_OK;
}

static hw_status solve(hw_workspace *workspace, const hw_sample *sample, size_t count, float *phi,
                       hw_error *error) {
    open_solver *self = hw_workspace_get(workspace, &OPEN_SOLVER, error);
    if (!self) return HW_NO_MEMORY;
    if (!self->solver) {
        HW_TRY(hw_space_init_open(&self->space, 3, (hw_units){0}, error));
        HW_TRY(
            hw_exact_create(&self->space, hw_workspace_compute(workspace), ACCURACY, &self->solver, error));
        self->solver->softening.settled = true;
    }
    self->calls++;
    hw_particle_set set = {.edits = self->calls, .moves = self->calls};
    HW_FOR_KINDS(kind, HW_ALL_KINDS) set.of[kind] = hw_test_particles(0);
    hw_workers *workers = hw_workspace_compute(workspace).workers;
    HW_TRY(describe(self, workers, sample, count, &set.of[HW_DARK], error));
    set.of[HW_DARK].potential = phi;
    HW_TRY(self->solver->calls->accelerate(
        self->solver, &(hw_force_request){&set, .detail = HW_WITH_ENERGY, .collisionless = true}, error));
    float unit = (float)(self->solver->info.mass_unit / self->solver->info.length_unit);
    hw_parallel_scale(workers, phi, -unit, count);
    return HW_OK;
}

hw_status hw_sample_phi(hw_workspace *workspace, const hw_sample *sample, size_t count, size_t before,
                        float *phi, hw_error *error) {
    hw_compute compute = hw_workspace_compute(workspace);
    direct_sum job = {hw_potential_kernels_for(compute.isa), sample, {count, before}, count, -1, phi};
    if (before == 0 || before - count > HW_MIN(count, (size_t)MOST_DIRECT_SOURCES)) {
        hw_parallel_fill(compute.workers, phi, 0, hw_round_up(count, HW_MOST_LANES) * sizeof *phi);
        if (count > MOST_DIRECT_SOURCES) return solve(workspace, sample, count, phi, error);
        job.sources = (hw_sample_run){0, count};
        job.sign = 1;
    }
    hw_parallel_for(compute.workers, hw_divide_up(count, TARGETS_PER_TASK), sum_directly, &job);
    return HW_OK;
}
