#include "solver/classic/classic.h"

#include <math.h>

#include "mesh/cic/deposit.h"
#include "solver/classic/crowds.h"
#include "solver/classic/fade.h"

/* Up to this many pulling wells feel each other directly at any distance. */
enum { P3M_SWITCH = 256 };

enum { WELLS_PER_BAND = 128 }; /* of the mesh, that are worth a task */

/* Above this, sums and products of masses could overflow a float. */
static const double HEAVIEST = 1e24;

typedef struct classic {
    hw_solver base;
    hw_blocks blocks;
    hw_wells wells;
    hw_crowds crowds;
    hw_poisson poisson;
    hw_deposit deposit;
    bool deposited; /* the caller has handed the matter over, since the grids were solved */
    hw_buffer mass;
    hw_acceleration_grid bodies_grid, wells_grid;
    hw_acceleration_grid halves[2]; /* that the bodies' grid is interlaced from */
    hw_mass_bounds matter_masses;
    uint64_t edits;         /* of the sources, when those were found */
    hw_kinds moving_matter; /* the other matter is pinned, and the deposit keeps its sums */
    uint64_t kept_edits;    /* of the sources, when those were made */
    uint64_t moves;         /* of the sources, when the grids were solved */
} classic;

static void destroy(hw_solver *solver) {
    classic *self = (classic *)solver;
    hw_wells_free(&self->wells);
    hw_crowds_free(&self->crowds);
    hw_poisson_free(&self->poisson);
    hw_deposit_free(&self->deposit);
    hw_buffer_free(&self->mass);
    hw_buffer_free(&self->bodies_grid.nodes);
    hw_buffer_free(&self->wells_grid.nodes);
    for (int half = 0; half < 2; half++) hw_buffer_free(&self->halves[half].nodes);
    hw_free(self);
}

static size_t node_count(const classic *self) {
    return (size_t)self->blocks.count[0] * (size_t)self->blocks.count[1];
}

static hw_status make_mesh(classic *self, hw_error *error) {
    hw_fade fade;
    hw_reference_force force = hw_fade_complement(&fade, self->base.info.cutoff);
    hw_poisson_free(&self->poisson);
    HW_TRY(hw_poisson_init(&self->poisson, self->base.space, self->blocks.count, force, self->base.compute,
                           error));
    return hw_buffer_reserve(&self->mass, node_count(self), sizeof(float), error);
}

static hw_status configure(hw_solver *solver, const hw_particle_set *sources, hw_error *error) {
    classic *self = (classic *)solver;
    if (self->edits == sources->edits) return HW_OK;
    self->matter_masses = hw_set_mass_bounds(sources, HW_NOT_PULLING);
    hw_mass_bounds well_masses = hw_set_mass_bounds(sources, HW_PULLING);
    solver->info.heaviest = fmax(self->matter_masses.heaviest, well_masses.heaviest);
    if (solver->info.heaviest > HEAVIEST)
        return HW_FAIL(error, HW_BAD_INPUT, "a mass of %g is past the classic law's limit of %g",
                       solver->info.heaviest, HEAVIEST);
    solver->info.short_range_kinds = well_masses.count > 0 ? HW_ALL_KINDS & ~HW_KIND_BIT(HW_SITE) : 0;
    if (!self->mass.data) HW_TRY(make_mesh(self, error));
    self->edits = sources->edits;
    return HW_OK;
}

static hw_status begin_deposit(hw_solver *solver, const hw_particle_set *sources, int *team,
                               hw_error *error) {
    classic *self = (classic *)solver;
    HW_TRY(configure(solver, sources, error));
    HW_TRY(hw_deposit_begin(&self->deposit, solver->compute, self->blocks.count, self->matter_masses, error));
    if (self->kept_edits != sources->edits) {
        self->moving_matter = 0;
        HW_FOR_KINDS(kind, HW_NOT_PULLING) {
            if (sources->of[kind].count > 0 && !hw_arrays_all_pinned(&sources->of[kind]))
                self->moving_matter |= HW_KIND_BIT(kind);
        }
        HW_TRY(hw_deposit_keep(&self->deposit, sources, HW_NOT_PULLING & ~self->moving_matter, error));
        self->kept_edits = sources->edits;
    }
    self->deposited = true;
    *team = self->deposit.team;
    return HW_OK;
}

/* The pulling wells are deposited later, since the wells' grid is solved without them. */
static void deposit(hw_solver *solver, const hw_particle_set *sources, hw_slots slots, int worker) {
    const classic *self = (classic *)solver;
    if (hw_kinds_have(self->moving_matter, slots.kind))
        hw_deposit_chunk(&self->deposit, sources, slots, worker);
}

static bool uses_wells_grid(const classic *self) {
    return self->wells.count > 0 && self->wells.count <= P3M_SWITCH;
}

hw_status hw_classic_update_wells(hw_solver *solver, const hw_particle_set *sources, hw_error *error) {
    classic *self = (classic *)solver;
    HW_TRY(hw_wells_update(&self->wells, sources, solver->compute.workers, error));
    return self->wells.count ? hw_wells_update_lists(&self->wells, solver->space, self->blocks,
                                                     solver->compute.workers, error)
                             : HW_OK;
}

static bool feels_every_well(const classic *self, hw_kind kind) {
    return hw_kinds_have(HW_PULLING, kind) && uses_wells_grid(self);
}

static hw_direct_sum unfaded_sum(const classic *self) {
    const double *step = self->base.space->step;
    return (hw_direct_sum){self->wells.sources.data, self->wells.count,
                           .step = {(float)step[0], (float)step[1]}};
}

static hw_direct_sum faded_sum(const classic *self) {
    hw_direct_sum sum = unfaded_sum(self);
    sum.bins = &self->wells.lists;
    for (int axis = 0; axis < 2; axis++) sum.position[axis] = self->wells.position[axis].data;
    sum.fade = (float)(1.0 / HW_FADE_BLOCKS / self->blocks.width);
    return sum;
}

bool hw_classic_begin_crowds(hw_solver *solver, size_t most_targets) {
    classic *self = (classic *)solver;
    return hw_crowds_begin(&self->crowds, faded_sum(self), self->wells.count ? most_targets : 0);
}

void hw_classic_count_targets(hw_solver *solver, hw_kind kind, hw_targets targets) {
    classic *self = (classic *)solver;
    if (!feels_every_well(self, kind))
        hw_crowds_count(&self->crowds, &self->wells.lists, targets.x, targets.y, targets.count);
}

/* It goes by each particle's own flag, since whether a kind shares one depends on past edits. */
void hw_classic_count_unpinned(hw_solver *solver, const hw_particle_set *particles, hw_slots slots) {
    const hw_particle_arrays *arrays = &particles->of[slots.kind];
    if (hw_arrays_all_pinned(arrays)) return;
    const size_t end = slots.first + slots.count;
    for (hw_slots run = slots; run.first < end; run.first += run.count + 1) {
        size_t pinned = arrays->pinned.mask ? run.first : end;
        while (pinned < end && !arrays->pinned.values[pinned]) pinned++;
        run.count = pinned - run.first;
        hw_classic_count_targets(solver, slots.kind, hw_targets_at(particles, run));
    }
}

void hw_classic_build_crowds(hw_solver *solver) {
    classic *self = (classic *)solver;
    hw_crowds_build(&self->crowds, faded_sum(self), solver->compute);
}

typedef struct count_job {
    hw_solver *solver;
    const hw_particle_set *particles;
} count_job;

static void count_chunk(void *context, hw_slots slots, int worker) {
    (void)worker;
    const count_job *job = context;
    hw_classic_count_unpinned(job->solver, job->particles, slots);
}

static void find_crowds(classic *self, const hw_particle_set *sources) {
    hw_solver *solver = &self->base;
    hw_kinds kinds = solver->info.short_range_kinds;
    if (hw_classic_begin_crowds(solver, hw_set_count(sources, kinds))) {
        hw_for_chunks(solver->compute.workers, 0, hw_set_counts(sources, kinds), count_chunk,
                      &(count_job){solver, sources});
        hw_classic_build_crowds(solver);
    }
    solver->info.steps_interpolate = self->crowds.has_trees;
}

typedef struct wells_job {
    const classic *self;
    size_t bands;
    bool interlaced;
} wells_job;

/* Each task has a band of rows, so every node still gets its wells in order. */
static void deposit_wells(void *context, size_t band, int worker) {
    (void)worker;
    const wells_job *job = context;
    const classic *self = job->self;
    const size_t columns = (size_t)self->blocks.count[0], rows = (size_t)self->blocks.count[1];
    const hw_mesh_band own = {self->mass.data,
                              {columns, rows},
                              hw_part_start(rows, band, job->bands),
                              hw_part_start(rows, band + 1, job->bands),
                              job->interlaced};
    if (own.interlaced)
        memset(own.nodes + own.first_row * columns, 0,
               (own.end_row - own.first_row) * columns * sizeof(float));
    const hw_source *wells = self->wells.sources.data;
    for (size_t i = 0; i < self->wells.count; i++) hw_deposit_one(&own, wells[i].position, wells[i].mass / 2);
}

/* The wells' share of the bodies' grid is the mean of two interlaced grids. On one grid a well's field would
 * pulse as it crosses the nodes, and shake its stars loose. The mesh holds the other matter to begin with. */
static hw_status solve_with_wells(classic *self, hw_error *error) {
    hw_workers *workers = self->base.compute.workers;
    size_t bands = HW_MIN((size_t)hw_workers_count(workers), 1 + self->wells.count / WELLS_PER_BAND);
    for (int half = 0; half < 2; half++) {
        hw_parallel_for(workers, bands, deposit_wells, &(wells_job){self, bands, half == 1});
        HW_TRY(hw_grid_solve(&self->halves[half], &self->poisson, self->mass.data, error));
    }
    return hw_grid_interlace(&self->bodies_grid, &self->halves[0], &self->halves[1], self->base.compute,
                             error);
}

static hw_status solve_grids(classic *self, const hw_particle_set *sources, hw_error *error) {
    if (!self->deposited) {
        HW_TRY(begin_deposit(&self->base, sources, &(int){0}, error));
        hw_deposit_all(&self->deposit, sources, self->moving_matter);
    }
    hw_deposit_end(&self->deposit, self->mass.data, 1);
    self->deposited = false;
    HW_TRY(hw_classic_update_wells(&self->base, sources, error));
    find_crowds(self, sources);
    if (uses_wells_grid(self))
        HW_TRY(hw_grid_solve(&self->wells_grid, &self->poisson, self->mass.data, error));
    HW_TRY(self->wells.count > 0 ? solve_with_wells(self, error)
                                 : hw_grid_solve(&self->bodies_grid, &self->poisson, self->mass.data, error));
    self->base.info.long_range_omega2 =
        fmaxf(self->bodies_grid.omega2, uses_wells_grid(self) ? self->wells_grid.omega2 : 0);
    self->moves = sources->moves;
    return HW_OK;
}

static void add_short_range(const classic *self, hw_kind kind, hw_targets targets, bool for_step) {
    hw_isa isa = self->base.compute.isa;
    if (!hw_kinds_have(self->base.info.short_range_kinds, kind)) return;
    if (feels_every_well(self, kind))
        hw_direct_kernels_for(isa)->add(unfaded_sum(self), targets, 0);
    else if (for_step)
        hw_crowds_add(&self->crowds, faded_sum(self), isa, targets);
    else
        hw_direct_kernels_for(isa)->add(faded_sum(self), targets, 0);
}

void hw_classic_short_range(const hw_solver *solver, hw_kind kind, hw_targets targets) {
    for (int axis = 0; axis < 2; axis++)
        memset(targets.acceleration[axis], 0, hw_round_up(targets.count, HW_MOST_LANES) * sizeof(float));
    add_short_range((const classic *)solver, kind, targets, true);
}

void hw_classic_long_range(const hw_solver *solver, hw_targets targets) {
    hw_grid_interpolate(&((const classic *)solver)->bodies_grid, solver->compute.isa, targets);
}

hw_targets hw_targets_at(const hw_particle_set *set, hw_slots slots) {
    const hw_particle_arrays *arrays = &set->of[slots.kind];
    return (hw_targets){arrays->position[0] + slots.first,
                        arrays->position[1] + slots.first,
                        {arrays->acceleration[0] + slots.first, arrays->acceleration[1] + slots.first},
                        arrays->omega2 ? arrays->omega2 + slots.first : NULL,
                        slots.count};
}

typedef struct accelerate_job {
    const classic *self;
    const hw_force_request *request;
    const hw_particle_set *targets;
} accelerate_job;

static void accelerate_chunk(void *context, hw_slots slots, int worker) {
    const accelerate_job *job = context;
    const classic *self = job->self;
    const hw_force_request *request = job->request;
    if (request->for_step && hw_arrays_all_pinned(&job->targets->of[slots.kind])) return;
    hw_targets targets = hw_targets_at(job->targets, slots);
    if (request->detail == HW_FORCES_ONLY) targets.omega2 = NULL;
    hw_grid_interpolate(feels_every_well(self, slots.kind) ? &self->wells_grid : &self->bodies_grid,
                        self->base.compute.isa, targets);
    add_short_range(self, slots.kind, targets, request->for_step);
    if (request->then) request->then(request->context, slots, worker);
}

static hw_status accelerate(hw_solver *solver, const hw_force_request *request, hw_error *error) {
    classic *self = (classic *)solver;
    HW_ASSERT(!request->sources->subset && request->detail != HW_WITH_ENERGY);
    if (self->moves != request->sources->moves) HW_TRY(solve_grids(self, request->sources, error));
    accelerate_job job = {self, request, request->targets ? request->targets : request->sources};
    hw_for_chunk_parts(solver->compute.workers, hw_set_counts(job.targets, HW_ALL_KINDS), accelerate_chunk,
                       &job);
    return HW_OK;
}

hw_status hw_classic_create(const hw_space *space, hw_compute compute, hw_blocks blocks, hw_solver **solver,
                            hw_error *error) {
    static const hw_solver_calls calls = {configure, accelerate, begin_deposit, deposit, .destroy = destroy};
    classic *self = hw_allocate_zeroed(sizeof *self);
    if (!self) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    self->base = (hw_solver){&calls, space, compute,
                             .info = {.mesh = {blocks.count[0], blocks.count[1]},
                                      .cutoff = HW_FADE_BLOCKS * (double)blocks.width,
                                      .mass_unit = 1,
                                      .length_unit = 1}};
    self->blocks = blocks;
    *solver = &self->base;
    return HW_OK;
}

hw_blocks hw_classic_blocks(const hw_solver *solver) {
    return ((const classic *)solver)->blocks;
}

hw_wells *hw_classic_wells(hw_solver *solver) {
    return &((classic *)solver)->wells;
}
