#include "solver/exact.h"

#include <math.h>
#include <string.h>

#include "particles/footprint.h"
#include "particles/tree/frame.h"
#include "solver/fmm/fmm.h"
#include "solver/p3m/force_split.h"
#include "solver/p3m/guests.h"
#include "solver/softening.h"

/* In the time of one pair: what sorting and the mesh cost for each particle. */
enum { WORK_PER_PARTICLE = 600 };

/* In the open, this many lattice steps are the unit of length. Inverse cubes then fit in floats, from across
 * all the particles down to a 10^18th of that. */
static const double STEPS_PER_UNIT = 0x1p11;

/* The finest step of the sorted positions may be this part of the default softening. */
static const double COARSEST_RESOLUTION = 0.1;

/* The mesh is solved a third time only if the second survey asks for under this part of the second's error.
 */
static const double WORTH_SOLVING_AGAIN = 0.45;

typedef struct exact {
    hw_solver base;
    hw_fmm fmm;
    hw_softening_range softenings;
    hw_mesh_plan plan;
    hw_split split, spare_split; /* that the mesh has the influence functions of */
    hw_long_range long_range;
    hw_domains domains; /* of the mesh's tiles */
    hw_buffer loads;    /* hw_tile_load, for each of this rank's */
    hw_guests guests;
    uint64_t edits; /* of the sources, when those were chosen */
    hw_lattice_frame frame;
    uint64_t moves; /* of the sources, when the mesh and their tree were made; 0 after a subset */
} exact;

static void destroy(hw_solver *solver) {
    exact *self = (exact *)solver;
    hw_long_range_free(&self->long_range);
    hw_fmm_free(&self->fmm);
    hw_buffer_free(&self->domains.buffer);
    hw_buffer_free(&self->loads);
    hw_guests_free(&self->guests);
    hw_free(self);
}

static void discard(hw_solver *solver) {
    exact *self = (exact *)solver;
    self->moves = 0;
    hw_fmm_discard(&self->fmm);
    hw_buffer_discard(&self->long_range.spline.mesh.values);
}

static void forget_solution(exact *self) {
    /* The mesh and the next sort's scratch space are about equally large, and are never needed together. */
    if (self->moves != 0) hw_buffer_discard(&self->long_range.spline.mesh.values);
    self->moves = 0;
}

static bool same_split(const hw_split *a, const hw_split *b) {
    return a->cutoff == b->cutoff && a->order == b->order && a->polynomial[1] == b->polynomial[1];
}

static void set_length_unit(exact *self, double unit) {
    self->base.info.length_unit = self->fmm.unit = unit;
    self->fmm.max_softening = (float)(self->softenings.max * (HW_SPLINE_RADIUS / unit));
    self->fmm.softening = self->softenings.min == self->softenings.max ? self->fmm.max_softening : -1;
}

static hw_status clear_loads(exact *self, hw_error *error) {
    size_t tiles = self->domains.own.end - self->domains.own.first;
    HW_TRY(hw_buffer_reserve(&self->loads, tiles, sizeof(hw_tile_load), error));
    memset(self->loads.data, 0, tiles * sizeof(hw_tile_load));
    return HW_OK;
}

/* The last split is kept as a spare, since particles that need a finer one than the first use both at every
 * step. */
static void use_split(exact *self, hw_split split) {
    if (!same_split(&split, &self->split)) {
        bool is_spare = same_split(&split, &self->spare_split);
        self->spare_split = self->split;
        self->split = split;
        hw_long_range_swap(&self->long_range);
        if (!is_spare) hw_split_define_mesh(&split, &self->long_range, self->base.space);
    }
    self->base.info.cutoff = split.cutoff;
    set_length_unit(self, split.cutoff);
}

static hw_status configure_mesh(exact *self, const hw_particle_set *sources, hw_error *error) {
    const hw_space *space = self->base.space;
    hw_mesh_plan plan;
    hw_mesh_needs needs = {hw_set_total(sources, HW_ALL_KINDS), hw_rank_count(sources->ranks),
                           self->softenings.max, self->fmm.accuracy,
                           self->base.collisionless && self->softenings.min > 0};
    HW_TRY(hw_mesh_plan_make(&plan, space, needs, error));
    if (plan.spacing != self->plan.spacing || memcmp(plan.mesh, self->plan.mesh, sizeof plan.mesh) != 0) {
        self->plan.spacing = self->split.cutoff = self->spare_split.cutoff = 0;
        hw_long_range_free(&self->long_range);
        HW_TRY(hw_long_range_init(&self->long_range, space, plan.mesh, self->base.compute, error));
        hw_tiling tiling = hw_tiling_at(hw_aspect_of(space), self->long_range.spline.tile_level);
        HW_TRY(hw_domains_by_count(&self->domains, sources, tiling, error));
        HW_TRY(clear_loads(self, error));
    }
    self->plan = plan;
    self->fmm.domains = &self->domains;
    self->fmm.polynomial = self->split.polynomial;
    self->fmm.half_shortest_side = hw_space_shortest_side(space) / 2;
    memcpy(self->base.info.mesh, plan.mesh, (size_t)space->dimensions * sizeof *plan.mesh);
    use_split(self, hw_split_choose(&plan, (hw_gradient_survey){0}));
    return HW_OK;
}

static hw_status configure(hw_solver *solver, const hw_particle_set *sources, hw_error *error) {
    exact *self = (exact *)solver;
    if (self->edits == sources->edits) return HW_OK;
    forget_solution(self);
    hw_mass_bounds masses = hw_set_mass_bounds(sources, HW_ALL_KINDS);
    HW_TRY(hw_footprint_check(hw_set_count(sources, HW_ALL_KINDS), HW_FOR_EXACT_FORCES, error));
    hw_default_softening_update(&solver->softening, solver->space, sources);
    self->softenings = hw_softening_range_of(sources, solver->softening);
    solver->info = (hw_solver_info){.cutoff = INFINITY,
                                    .mass_unit = isnormal(masses.total) ? ldexp(1, ilogb(masses.total)) : 1,
                                    .length_unit = 1,
                                    .heaviest = masses.heaviest,
                                    .typical_mass = ldexp(1, masses.typical_exponent),
                                    .min_softening = self->softenings.min,
                                    .short_range_kinds = HW_ALL_KINDS};
    if (!solver->space->open) HW_TRY(configure_mesh(self, sources, error));
    HW_TRY(hw_fmm_reserve(&self->fmm, hw_set_count(sources, HW_ALL_KINDS), error));
    self->edits = sources->edits;
    return HW_OK;
}

static hw_status give_domains(hw_solver *solver, const hw_particle_set *sources, bool rebalance,
                              const hw_domains **domains, hw_error *error) {
    exact *self = (exact *)solver;
    HW_TRY(configure(solver, sources, error));
    *domains = &self->domains;
    if (!rebalance) return HW_OK;
    HW_TRY(hw_domains_balance(&self->domains, sources->ranks, self->loads.data, error));
    return clear_loads(self, error);
}

static void count_particles(const exact *self) {
    const hw_sorted *sorted = &self->fmm.sources.tree.sorted;
    for (uint32_t tile = sorted->own.first; tile < sorted->own.end; tile++) {
        hw_tile_load *load = (hw_tile_load *)self->loads.data + (tile - sorted->own.first);
        load->particles = hw_sorted_tile_start(sorted, tile + 1) - hw_sorted_tile_start(sorted, tile);
        load->work += WORK_PER_PARTICLE * load->particles;
    }
}

static bool has_mesh(const exact *self, const hw_force_request *request) {
    return !self->base.space->open && !request->sources->subset;
}

static hw_status sort(exact *self, hw_cell_tree *tree, const hw_particle_set *particles, hw_error *error) {
    const hw_space *space = self->base.space;
    hw_sorted_def def = {space,
                         particles,
                         .per_mass = 1 / self->base.info.mass_unit,
                         .per_softening = HW_SPLINE_RADIUS / self->fmm.unit,
                         .frame = hw_set_is_precise(particles) ? &self->frame : NULL,
                         .domains = self->fmm.domains};
    HW_FOR_KINDS(kind, HW_ALL_KINDS)
    def.default_softenings[kind] = hw_default_softening_for(self->base.softening, kind);
    size_t count = particles->subset ? particles->subset_count : hw_set_count(particles, HW_ALL_KINDS);
    def.tile_level = hw_sorting_tile_level(count, space->dimensions);
    return hw_sorted_gather(&tree->tree.sorted, &def, self->base.compute, error);
}

static hw_status sort_sources(exact *self, const hw_force_request *request, hw_error *error) {
    const hw_particle_set *sources = request->sources;
    forget_solution(self);
    self->fmm.total = sources->subset ? hw_ranks_total(sources->ranks, sources->subset_count)
                                      : hw_set_total(sources, HW_ALL_KINDS);
    self->frame =
        hw_frame_round(self->base.space, request->sources, request->targets, self->base.compute.workers);
    double resolution = ldexp(self->frame.step[0], -HW_FINE_BITS), softening = self->base.softening.length;
    bool sets_unit = self->base.space->open && !request->sources->subset;
    if (sets_unit && softening > 0 && resolution > COARSEST_RESOLUTION * softening)
        return HW_FAIL(error, HW_BAD_INPUT,
                       "the positions span about %.0e, which is too wide to resolve a crowd with a spacing "
                       "of about %.0e; remove the strays",
                       ldexp(self->frame.step[0], 30), 3 * softening);
    /* Results that the caller still holds would lose their meaning in another unit. */
    if (sets_unit) set_length_unit(self, STEPS_PER_UNIT * self->frame.step[0]);
    if (has_mesh(self, request)) use_split(self, hw_split_choose(&self->plan, (hw_gradient_survey){0}));
    return sort(self, &self->fmm.sources, request->sources, error);
}

/* Solves with the split that the sources were sorted for. The mesh's force on them then shows whether that
 * was accurate enough, and if not, which split is. So the choice depends on nothing but the sources. */
static hw_status solve_mesh(exact *self, const hw_particle_set *results, double *energy, hw_error *error) {
    const hw_sorted *sorted = &self->fmm.sources.tree.sorted;
    hw_gradient_survey survey;
    hw_scratch_discard(self->base.compute.scratch);
    for (bool is_first = true;; is_first = false) {
        HW_TRY(hw_long_range_solve(&self->long_range, sorted, energy, error));
        HW_TRY(hw_long_range_accelerate(&self->long_range, sorted, results, &survey, error));
        hw_split needed = hw_split_choose(&self->plan, survey);
        if (!(needed.error < self->split.error * (is_first ? 1 : WORTH_SOLVING_AGAIN))) break;
        hw_sorted_scale_softenings(sorted, (float)(self->split.cutoff / needed.cutoff),
                                   self->base.compute.workers);
        use_split(self, needed);
    }
    if (results) self->base.info.long_range_omega2 = survey.steepest;
    return HW_OK;
}

static bool wants_potentials(const hw_force_request *request) {
    HW_FOR_KINDS(kind, request->detail == HW_WITH_ENERGY ? HW_ALL_KINDS : 0) {
        if (request->sources->of[kind].potential) return true;
    }
    return false;
}

static hw_status accelerate_sources(exact *self, const hw_force_request *request, hw_error *error) {
    hw_solver_info *info = &self->base.info;
    const hw_sorted *sorted = &self->fmm.sources.tree.sorted;
    bool with_energy = request->detail == HW_WITH_ENERGY, mesh = has_mesh(self, request);
    double energy = 0;
    HW_TRY(sort_sources(self, request, error));
    if (mesh) count_particles(self);
    if (mesh) HW_TRY(solve_mesh(self, request->sources, with_energy ? &energy : NULL, error));
    bool spoils_mesh = mesh && wants_potentials(request);
    if (spoils_mesh)
        HW_TRY(hw_long_range_potentials(&self->long_range, sorted, request->sources,
                                        hw_split_offsets(&self->split, self->base.space), error));
    /* Only targets could use the mesh again, and ranks have none. They need the room for their ghosts. */
    if (mesh && request->sources->ranks) hw_buffer_discard(&self->long_range.spline.mesh.values);
    HW_TRY(hw_fmm_build(&self->fmm, &self->fmm.sources, error));
    hw_walk_sums sums =
        hw_fmm_walk(&self->fmm, request, hw_solver_is_smooth(&self->base, request->collisionless), mesh,
                    self->loads.data);
    if (request->sources->subset) return HW_OK;
    if (request->detail != HW_FORCES_ONLY) info->max_omega2 = sums.max_omega2;
    if (with_energy && mesh) {
        hw_potential_offsets offsets = hw_split_offsets(&self->split, self->base.space);
        energy +=
            (sums.mass_squares * offsets.per_own_mass + sums.mass * sums.mass * offsets.per_total_mass) / 2;
    }
    if (with_energy) info->potential_energy = energy + sums.energy;
    if (!spoils_mesh) self->moves = request->sources->moves;
    return hw_ranks_status(request->sources->ranks, error);
}

static hw_status accelerate_guests(exact *self, hw_force_request request, hw_error *error) {
    const hw_particle_set *subset = request.sources;
    HW_TRY(hw_guests_send(&self->guests, subset, &self->domains, self->base.compute.workers, error));
    request.sources = &self->guests.set;
    HW_TRY(accelerate_sources(self, &request, error));
    return hw_guests_return(&self->guests, subset, self->base.compute.workers, error);
}

static hw_status accelerate_targets(exact *self, const hw_force_request *request, hw_error *error) {
    bool mesh = has_mesh(self, request);
    /* In the open, the lattice must be fitted to the targets too. */
    if (!mesh || self->moves != request->sources->moves) {
        HW_TRY(sort_sources(self, request, error));
        if (mesh) HW_TRY(solve_mesh(self, NULL, NULL, error));
        HW_TRY(hw_fmm_build(&self->fmm, &self->fmm.sources, error));
        self->moves = request->sources->moves;
    }
    HW_TRY(sort(self, &self->fmm.targets, request->targets, error));
    if (mesh)
        HW_TRY(hw_long_range_accelerate(&self->long_range, &self->fmm.targets.tree.sorted, request->targets,
                                        &(hw_gradient_survey){0}, error));
    HW_TRY(hw_fmm_build(&self->fmm, &self->fmm.targets, error));
    hw_fmm_walk(&self->fmm, request, false, mesh, NULL);
    return HW_OK;
}

static hw_status accelerate(hw_solver *solver, const hw_force_request *request, hw_error *error) {
    exact *self = (exact *)solver;
    HW_TRY(configure(solver, request->sources, error));
    if (request->targets && request->sources->ranks)
        return HW_FAIL(error, HW_UNSUPPORTED, "the force at other points cannot be found among ranks");
    if (request->targets)
        HW_TRY(accelerate_targets(self, request, error));
    else if (request->sources->subset && request->sources->ranks)
        HW_TRY(accelerate_guests(self, *request, error));
    else
        HW_TRY(accelerate_sources(self, request, error));
    if (request->then)
        hw_for_chunks(solver->compute.workers, 0,
                      hw_set_counts(request->targets ? request->targets : request->sources, HW_ALL_KINDS),
                      request->then, request->context);
    return HW_OK;
}

hw_status hw_exact_create(const hw_space *space, hw_compute compute, double accuracy, hw_solver **solver,
                          hw_error *error) {
    static const hw_solver_calls calls = {configure, accelerate, .domains = give_domains, discard, destroy};
    exact *self = hw_allocate_zeroed(sizeof *self);
    if (!self) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    self->base = (hw_solver){&calls, space, .compute = compute};
    self->fmm = (hw_fmm){compute, .accuracy = accuracy};
    *solver = &self->base;
    return HW_OK;
}
