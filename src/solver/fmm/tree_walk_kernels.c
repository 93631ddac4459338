#include "solver/fmm/tree_walk_kernels.h"

#include "particles/tree/run_bounds.h"
#include "solver/fmm/interaction_list.h"
#include "solver/fmm/opening_criterion.h"

/* A cell with a local expansion is a group once it has no more particles than this. */
static const uint32_t SMALL_GROUP = 48;

/* The most candidates that a cell hands on. Past that it opens no more, and leaves them to its children. */
enum { MOST_CANDIDATES = 2048 };

/* Estimates are of the worst target in a cell, and leave out constant factors. These turn them into rms
 * errors. */
static const float EXPANSION_ERROR_SCALE = 0.15F, PSEUDO_ERROR_SCALE = 0.02F;

/* On a second walk, no source's error may be over this part of what the whole may be; nor need it be under
 * the second part of what the first walk allowed for the source's own force. */
static const float SECOND_WALK_SHARE = 0.035F, FINEST_TIGHTENING = 0.003F;

/* As in the definition of the error, but of the group's own accelerations. */
static const float FLOOR_PER_RMS = 0.1F;

/* Many weak accelerations turn an orbit less than their sum suggests, since they come from all sides. */
static const float TIDE_WEIGHT = 0.5F;

/* A group no wider than this many softenings is precise enough for any pair; and the part of the greatest
 * acceleration under which another counts as dwarfed. */
static const float WIDEST_PER_SOFTENING = 100, DWARFED = 0.01F;

/* A group this many lattice steps wide has floats that are about as coarse as the lattice. */
static const float COARSE_STEPS = 0x1p23F;

/* In the time of one pair: judging a source cell, with its expansion if it is taken. */
enum { WORK_PER_CELL = 50 };

/* What the sources that a cell and its ancestors have accepted add up to. */
typedef struct far_field {
    hw_local local;
    bool any; /* whether the expansion holds anything */
    float centre[3], radius;
    uint32_t point[3]; /* that `centre` is measured from */
    float force;       /* the sum of m / r^2 */
    float tide;        /* the sum of m / r^3 */
    float error2;      /* the sum of the squared estimates, each times error_factor() */
} far_field;

typedef struct cell_list {
    uint32_t *cells;
    size_t count;
} cell_list;

typedef struct walker {
    const hw_tree_walk *walk;
    hw_walk_space *space;
    const hw_expansion_kernels *expansions;
    cell_list roots;
    hw_walk_sums sums;
    group group;
} walker;

HW_INLINE vchoice choice_of(vint mask) {
    return v_choose_below(v_float(mask), v_all(0), HW_LANES);
}

/* Running sums for a far_field. */
typedef struct far_sums {
    vfloat force, tide, error2;
} far_sums;

/* In the open, this keeps the square of a weak acceleration within a float's range. */
HW_INLINE float error_factor(const walker *self) {
    return self->walk->mesh ? 1 : 0x1p10F;
}

HW_INLINE void add_error(const walker *self, far_sums *sums, verdict judged, float scale) {
    vfloat error = v_keep(judged.passes, judged.error) * (scale * error_factor(self));
    sums->error2 = v_fma(error, error, sums->error2);
}

HW_INLINE vint take_expansions(walker *self, const target_cell *target, const source_cells *seen,
                               far_field *far, far_sums *sums) {
    verdict judged = judge_expansions(self->walk, target, seen);
    vchoice choice = choice_of(judged.passes);
    hw_far_list *list = &self->space->far;
    if (!choice) return judged.passes;
    v_store_chosen(list->cells + list->count, seen->number, choice);
    v_store_chosen(list->radius + list->count, (vuint)seen->radius, choice);
    for (int axis = 0; axis < 3; axis++)
        v_store_chosen(list->apart[axis] + list->count, (vuint)seen->apart[axis], choice);
    list->count += v_chosen_count(choice);
    if (list->count >= HW_FAR_LENGTH)
        self->expansions->m2l(list, self->walk->sources, self->walk->mesh, target->radius, &far->local);
    vfloat force = v_keep(judged.passes, seen->mass * seen->inverse * seen->inverse);
    sums->force += force;
    /* A mesh carries most of the force near the cut-off. */
    vfloat inward = self->walk->mesh ? v_max(1 - seen->distance, v_all(0)) : v_all(1);
    sums->tide += force * seen->inverse * inward;
    add_error(self, sums, judged, EXPANSION_ERROR_SCALE * target->coherence);
    far->any = true;
    return judged.passes;
}

/* Returns the sources that it has listed. */
HW_INLINE vint list_sources(walker *self, const target_cell *target, const source_cells *seen, vint left,
                            far_sums *sums) {
    verdict judged = {{0}, {0}};
    if (v_any(left & (seen->size < INFINITY))) judged = judge_pseudo_particles(self->walk, target, seen);
    judged.passes &= left;
    add_error(self, sums, judged, PSEUDO_ERROR_SCALE * target->coherence);
    vint whole = left & ~judged.passes & (seen->count != 0);
    self->space->targets.mixed |=
        self->group.lists_softenings &&
        v_any((judged.passes | whole) & (seen->max_softening > self->group.min_softening));
    HW_ALIGNED uint32_t numbers[HW_LANES], firsts[HW_LANES], counts[HW_LANES];
    v_spill(numbers, seen->number);
    v_spill(firsts, seen->link);
    v_spill(counts, seen->count);
    for (vchoice lanes = choice_of(judged.passes); lanes; lanes &= lanes - 1)
        list_pseudo_particles(&self->group, numbers[__builtin_ctz(lanes)]);
    /* A leaf that is mostly within the cut-off is not worth culling for the whole group. */
    vchoice in_reach =
        self->walk->mesh ? v_choose_below(v_sqrt(seen->box_distance2) + seen->radius / 2, v_all(1), HW_LANES)
                         : ~0U;
    for (vchoice lanes = choice_of(whole); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        list_particles(&self->group, firsts[lane], counts[lane], in_reach >> lane & 1);
    }
    return judged.passes | whole;
}

/* Judges the candidates and their descendants. With `kept`, sources that are no larger than the target go
 * there, for its children. Without, the target is the walker's group, and takes them all. */
HW_INLINE void meet_sources(walker *self, const target_cell *given, cell_list candidates, far_field *far,
                            cell_list *kept) {
    const target_cell target = *given;
    uint32_t *waiting = self->space->waiting;
    far_sums sums = {0};
    for (size_t count = 0; count + candidates.count > 0;) {
        /* With no candidates left, this still fills the spare lanes with the first cell's number. */
        if (count < HW_LANES) {
            size_t more = HW_MIN(candidates.count, HW_LANES);
            v_store_bits(waiting + count, v_load_bits(candidates.cells) & (vuint)v_within(0, more));
            candidates = (cell_list){candidates.cells + more, candidates.count - more};
            count += more;
        }
        size_t taken = HW_MIN(count, HW_LANES);
        count -= taken;
        self->group.work += taken * WORK_PER_CELL;
        const source_cells seen = look_at(self->walk, &target, waiting + count, taken);
        vint left = seen.in_range, opened;
        if (target.expands) left &= ~take_expansions(self, &target, &seen, far, &sums);
        if (kept) {
            bool has_room = kept->count + count + candidates.count + 2 * HW_LANES <= MOST_CANDIDATES;
            opened = left & (seen.count == 0) & (seen.radius > (has_room ? target.radius : INFINITY));
            vchoice choice = choice_of(left & ~opened);
            v_store_chosen(kept->cells + kept->count, seen.number, choice);
            kept->count += v_chosen_count(choice);
        } else {
            opened = left & ~list_sources(self, &target, &seen, left, &sums);
        }
        vchoice choice = choice_of(opened);
        for (uint32_t child = 0; child < 2; child++, count += v_chosen_count(choice))
            v_store_chosen(waiting + count, seen.link + child, choice);
    }
    self->expansions->m2l(&self->space->far, self->walk->sources, self->walk->mesh, target.radius,
                          &far->local);
    far->force += v_sum(sums.force);
    far->tide += v_sum(sums.tide);
    far->error2 += v_sum(sums.error2);
}

/* Moves the expansion to the target's centre. */
static void centre_on(const walker *self, far_field *far, const target_cell *target) {
    if (!target->expands) return;
    float shift[3];
    for (int axis = 0; axis < 3; axis++) {
        shift[axis] =
            (float)(int32_t)(target->centre[axis] - far->point[axis]) * self->walk->targets->tree.step[axis] +
            (target->offset[axis] - far->centre[axis]);
        far->point[axis] = target->centre[axis];
        far->centre[axis] = target->offset[axis];
    }
    if (far->any) self->expansions->l2l(&far->local, shift, far->radius, target->radius);
    far->radius = target->radius;
}

static void sum_group(walker *self, const target_cell *target, cell_list candidates, far_field *far) {
    group *all = &self->group;
    hw_pair_targets *targets = &self->space->targets;
    float *const sums[] = {targets->sums.acceleration[0],
                           targets->sums.acceleration[1],
                           targets->sums.acceleration[2],
                           targets->sums.strongest,
                           targets->sums.tide,
                           targets->sums.phi,
                           targets->sums.coincident};
    for (size_t array = 0; array < HW_COUNT_OF(sums); array++)
        for (size_t i = 0; i < all->count; i += HW_LANES) v_store(sums[array] + i, v_all(0));
    targets->mixed = false;
    meet_sources(self, target, candidates, far, NULL);
    use_list(all);
    if (!far->any) return;
    float centre[3];
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = (float)(int32_t)(far->point[axis] - all->from.point[axis]) *
                           self->walk->targets->tree.step[axis] +
                       (far->centre[axis] - all->from.beyond[axis]);
    self->expansions->l2p(&far->local, far->radius, centre,
                          (float *const[]){targets->position[0], targets->position[1], targets->position[2]},
                          all->count, sums, self->walk->detail == HW_WITH_ENERGY ? targets->sums.phi : NULL);
}

/* Sets each target's whole acceleration, squared, and returns their sum. */
static double square_accelerations(const walker *self, double *squares) {
    const hw_walk_space *space = self->space;
    double total = 0;
    for (size_t i = 0; i < self->group.count; i++) squares[i] = 0;
    for (int axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < self->group.count; i++) {
            double whole = space->targets.sums.acceleration[axis][i] + space->given[axis][i];
            squares[i] += whole * whole;
        }
    }
    for (size_t i = 0; i < self->group.count; i++) total += squares[i];
    return total;
}

/* The error that gives the group's accelerations an rms relative error of 1. */
static float typical_acceleration(const walker *self) {
    double squares[HW_GROUP_SIZE], count = (double)self->group.count, inverse = 0;
    double floor = FLOOR_PER_RMS * FLOOR_PER_RMS * square_accelerations(self, squares) / count;
    for (size_t i = 0; i < self->group.count; i++) inverse += 1 / HW_MAX(squares[i], floor);
    return (float)sqrt(count / inverse);
}

/* Fetches the accelerations that the group's are added to. Returns their rms. */
static float fetch_given(const walker *self) {
    const hw_tree_walk *walk = self->walk;
    const hw_sorted *sorted = &walk->targets->tree.sorted;
    const size_t first = self->group.first, count = self->group.count;
    const int dimensions = walk->adding ? sorted->aspect.dimensions : 0;
    float squares = 0;
    for (size_t i = 0; i < count; i++) {
        float given[3] = {0};
        for (int axis = 0; axis < HW_MIN(dimensions, 3); axis++)
            given[axis] = *hw_sorted_acceleration(sorted, walk->results, first + i, axis);
        for (int axis = 0; axis < 3; axis++) self->space->given[axis][i] = given[axis];
        squares += size2_of(given);
    }
    return sqrtf(squares / (float)count);
}

static void store_energy(walker *self, size_t i, const hw_particle_arrays *to, size_t slot) {
    const hw_pair_targets *targets = &self->space->targets;
    double mass = targets->mass[i], softening = targets->softening[i];
    double central_phi = softening > 0 ? HW_SPLINE_RADIUS / softening : 0;
    if (self->walk->mesh) central_phi -= self->walk->mesh_self_phi;
    double potential = -(targets->sums.phi[i] + (targets->sums.coincident[i] - mass) * central_phi);
    if (to->potential)
        to->potential[slot] = (float)((self->walk->adding ? to->potential[slot] : 0) + potential);
    self->sums.energy += mass * potential / 2;
    self->sums.mass += mass;
    self->sums.mass_squares += mass * mass;
}

static void store_results(walker *self, const far_field *far) {
    const hw_tree_walk *walk = self->walk;
    const hw_sorted *sorted = &walk->targets->tree.sorted;
    const hw_pair_sums *sums = &self->space->targets.sums;
    for (size_t i = 0, member = self->group.first; i < self->group.count; i++, member++) {
        const hw_particle_arrays *to = hw_set_arrays(walk->results, sorted->places[member]);
        size_t slot = hw_place_slot(sorted->places[member]);
        double acceleration2 = 0; /* of the short range, which is all that sub-steps follow */
        for (int axis = 0; axis < sorted->aspect.dimensions; axis++) {
            to->acceleration[axis][slot] = self->space->given[axis][i] + sums->acceleration[axis][i];
            acceleration2 += (double)sums->acceleration[axis][i] * sums->acceleration[axis][i];
        }
        if (walk->detail == HW_FORCES_ONLY) continue;
        float omega2 = to->omega2[slot] =
            walk->omega2_from_acceleration
                ? (float)(sqrt(acceleration2) * HW_SPLINE_RADIUS / sorted->softening[member])
                : sums->strongest[i] + TIDE_WEIGHT * (sums->tide[i] + far->tide);
        if (!HW_VALUE_AT(to->pinned, slot)) self->sums.max_omega2 = HW_MAX(self->sums.max_omega2, omega2);
        if (walk->detail == HW_WITH_ENERGY) store_energy(self, i, to, slot);
    }
}

/* Whether a few targets' accelerations dwarf the others', as those of a tight binary do. The group's floats
 * are then too coarse: its partner may be in another group, and a long step would magnify the difference in
 * their rounding. */
static bool holds_tight_pair(const walker *self) {
    const group *all = &self->group;
    if (sqrtf(size2_of(all->box.half)) <= WIDEST_PER_SOFTENING * all->min_softening) return false;
    double squares[HW_GROUP_SIZE], total = square_accelerations(self, squares);
    size_t dwarfed = 0;
    for (size_t i = 0; i < all->count; i++) dwarfed += squares[i] < DWARFED * DWARFED * total;
    return dwarfed > 0 && all->count - dwarfed <= 2;
}

/* Where forces nearly cancel, as along a filament, errors that are small beside each source's force are not
 * small beside their sum. The first walk shows where that is so. Returns false, with nothing stored, if the
 * group must be divided. */
static bool solve_group(walker *self, target_cell target, cell_list candidates, far_field far) {
    const hw_tree_walk *walk = self->walk;
    group *all = &self->group;
    all->part_count = 0;
    /* An error matters only beside the whole force, and the mesh's part of that is known. */
    float mesh_force = fetch_given(self);
    target.expansion_error += walk->expansions.absolute * mesh_force;
    target.pseudo_error += walk->pseudo_particles.absolute * mesh_force / target.coherence;
    if (walk->mesh) plan_parts(all, 0, all->count, 0, all->count);
    sum_group(self, &target, candidates, &far);
    if (holds_tight_pair(self)) return false;
    float allowed =
        far.error2 > 0 && walk->accuracy < INFINITY ? walk->accuracy * typical_acceleration(self) : INFINITY;
    if (sqrtf(far.error2) > allowed * error_factor(self)) {
        target.expansion_part *= FINEST_TIGHTENING;
        target.pseudo_part *= FINEST_TIGHTENING;
        target.expansion_error = SECOND_WALK_SHARE * allowed / (EXPANSION_ERROR_SCALE * target.coherence);
        target.pseudo_error = SECOND_WALK_SHARE * allowed / (PSEUDO_ERROR_SCALE * target.coherence);
        far = (far_field){0};
        centre_on(self, &far, &target);
        sum_group(self, &target, self->roots, &far);
    }
    store_results(self, &far);
    return true;
}

static float least_separation2(const hw_pair_targets *targets, size_t count) {
    vfloat negative_least = v_all(-INFINITY);
    for (size_t i = 0; i + 1 < count; i += HW_LANES) {
        vfloat distance2 = {0};
        for (int axis = 0; axis < 3; axis++) {
            vfloat apart = v_load(targets->position[axis] + i + 1) - v_load(targets->position[axis] + i);
            distance2 = v_fma(apart, apart, distance2);
        }
        negative_least = v_select(v_within(i, count - 1), v_max(-distance2, negative_least), negative_least);
    }
    return -v_greatest(negative_least);
}

/* Makes these particles the walker's group. Returns false if they are too widely spread to share an origin.
 */
static bool load_group(walker *self, size_t first, size_t count, hw_bounds bounds, float min_softening) {
    const hw_tree_walk *walk = self->walk;
    const hw_tree *tree = &walk->targets->tree;
    hw_pair_targets *targets = &self->space->targets;
    group *all = &self->group;
    all->first = first;
    all->count = count;
    all->from = origin_near(tree, bounds, first);
    float coarse = COARSE_STEPS * HW_MAX(HW_MAX(tree->step[0], tree->step[1]), tree->step[2]);
    all->fine = tree->sorted.fine[0] && !(walk->mesh && hw_bounds_size2(bounds) > coarse * coarse);
    const position_arrays arrays = positions_of(tree);
    for (int axis = 0; axis < 3; axis++)
        for (size_t i = 0; i < count; i += HW_LANES)
            v_store(targets->position[axis] + i, v_offset(&arrays, first + i, &all->from, axis, all->fine));
    targets->mass = tree->sorted.mass + first;
    targets->softening = tree->sorted.softening + first;
    all->min_softening = min_softening;
    all->lists_softenings = walk->max_softening > min_softening;
    all->box = box_of(targets, 0, count);
    float size = sqrtf(size2_of(all->box.half));
    return size <= walk->widest_group &&
           (size <= walk->per_separation * min_softening ||
            size <= walk->per_separation * sqrtf(least_separation2(targets, count)));
}

/* For the particles of a leaf that could not be one group. */
static void solve_by_halves(walker *self, target_cell target, size_t first, size_t count,
                            cell_list candidates, const far_field *far) {
    const hw_tree *tree = &self->walk->targets->tree;
    const size_t middle = hw_sorted_divide(&tree->sorted, first, count),
                 starts[] = {first, middle, first + count};
    target.expands = false;
    target.radius = INFINITY;
    for (int half = 0; half < 2; half++) {
        size_t size = starts[half + 1] - starts[half];
        hw_bounds bounds = hw_bounds_of_run(tree->sorted.axes, starts[half], size, tree->step);
        for (int axis = 0; axis < 3; axis++) {
            target.centre[axis] = bounds.centre[axis];
            target.half[axis] = bounds.half[axis] + (tree->sorted.fine[0] ? tree->step[axis] : 0);
        }
        bool fits = load_group(self, starts[half], size, bounds, target.min_softening) || size == 1;
        if (!fits || !solve_group(self, target, candidates, *far))
            solve_by_halves(self, target, starts[half], size, candidates, far);
    }
}

static target_cell target_at(const walker *self, uint32_t number, const far_field *far) {
    const hw_tree_walk *walk = self->walk;
    const hw_cell *cell = (const hw_cell *)walk->targets->cells.data + number;
    target_cell target = {.radius = cell->radius,
                          .expands = cell->size < INFINITY,
                          .coherence = 1,
                          .min_softening = cell->min_softening,
                          .max_softening = cell->max_softening,
                          .expansion_part = walk->expansions.relative,
                          .pseudo_part = walk->pseudo_particles.relative,
                          .expansion_error = walk->expansions.absolute * far->force,
                          .pseudo_error = walk->pseudo_particles.absolute * far->force};
    if (target.expands) {
        const hw_multipole *multipole = hw_multipole_of(walk->targets, number);
        target.min_softening = multipole->min_softening;
        target.size = cell->radius * multipole->stretch;
        target.coherence = multipole->stretch * multipole->stretch;
        target.pseudo_part /= target.coherence;
        target.pseudo_error /= target.coherence;
    }
    memcpy(target.centre, cell->centre, sizeof target.centre);
    memcpy(target.half, cell->half, sizeof target.half);
    memcpy(target.offset, cell->offset, sizeof target.offset);
    return target;
}

static void descend(walker *self, uint32_t number, cell_list candidates, const far_field *inherited) {
    const hw_tree_node *node = (const hw_tree_node *)self->walk->targets->tree.nodes.data + number;
    const target_cell target = target_at(self, number, inherited);
    far_field far = *inherited;
    centre_on(self, &far, &target);
    if (node->count <= (target.expands ? SMALL_GROUP : HW_GROUP_SIZE) &&
        load_group(self, node->first, node->count, node->bounds, target.min_softening) &&
        solve_group(self, target, candidates, far))
        return;
    cell_list kept = {candidates.cells + candidates.count, 0};
    if (kept.cells + MOST_CANDIDATES + HW_MOST_LANES <= self->space->candidates + HW_CANDIDATE_POOL)
        meet_sources(self, &target, candidates, &far, &kept);
    else
        kept = candidates;
    if (node->children == 0) solve_by_halves(self, target, node->first, node->count, kept, &far);
    for (uint32_t child = 0; node->children && child < 2; child++)
        descend(self, node->children + child, kept, &far);
}

static hw_walk_sums walk_branch(const hw_tree_walk *walk, uint32_t node, size_t roots, hw_walk_space *space) {
    walker self;
    self.walk = self.group.walk = walk;
    self.space = self.group.space = space;
    self.expansions = hw_expansion_kernels_for(walk->isa);
    self.sums = (hw_walk_sums){0};
    space->targets.dimensions = walk->mesh ? walk->targets->tree.sorted.aspect.dimensions : 3;
    space->targets.split = walk->split;
    /* An omega2 that comes from the acceleration needs nothing more of the pairs. */
    space->targets.tides = walk->detail != HW_FORCES_ONLY && !walk->omega2_from_acceleration;
    space->targets.potentials = walk->detail == HW_WITH_ENERGY;
    space->lists->count = space->lists[LAST_LIST].count = space->far.count = self.group.work = 0;
    self.roots = (cell_list){space->candidates, roots};
    descend(&self, node, self.roots, &(far_field){0});
    self.sums.work = self.group.work;
    return self.sums;
}

HW_DEFINE_KERNELS(hw_tree_walk_kernels) = {walk_branch};
