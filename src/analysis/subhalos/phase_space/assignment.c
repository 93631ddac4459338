#include "analysis/subhalos/phase_space/assignment.h"

#include "analysis/subhalos/phase_space/spherical_model.h"
#include "base/maths.h"
#include "base/sort.h"

/* A basin can hold several times its subhalo's particles, and the excess falls by about half in each round.
 */
enum { ROUNDS = 5 };

/* A candidate is only a part of its parent if their centres are closer than this, in the squared widths of
 * its own core, summed over position and velocity. One whose core is mostly stars and gas must be further,
 * since the two sides of a rotating disc are. */
static const float LEAST_SEPARATION2 = 2, LEAST_GALAXY_SEPARATION2 = 18;

/* For this many rounds a galaxy's core is still widened by its host's particles, so it need not be as far. */
enum { EARLY_ROUNDS = 2 };
static const float EARLY_GALAXY_SEPARATION2 = 8;

/* A piece that is cut from one core in velocity is narrow only because of the cut. So for the first of those,
 * its width in velocity is at least this share of the two cores' together. */
static const float POOLED_SHARE = 2 / 3.F;

/* A patch of a cold disc would bind itself in isolation. So a candidate with under this share of dark matter
 * must be this many times denser than its parent is within its orbit, or the tide would shear it. That is
 * Jacobi's limit, with a margin. */
static const float LEAST_DARK_SHARE = 0.25F, TIDAL_DENSITY_RATIO = 8;

/* A bid for a particle: the density above bit 32, so that the greatest wins in any order of bidding, and the
 * bidder below. */
typedef _Atomic uint64_t bid;

typedef struct bidder {
    hw_spherical_model model;
    bid parent; /* for its densest point, from heavier candidates */
    bool active;
} bidder;

typedef struct auction {
    hw_assignment *result;
    const hw_kd_tree *tree;
    const hw_peaks *peaks;
    size_t fewest;
    double most_deepening;
    bidder *bidders;
    bid *bids;
    uint32_t *peak_at; /* for each point: the peak whose densest point it is, or 0 */
} auction;

static uint64_t bid_of(hw_shell shell, hw_phase_offset offset, size_t number) {
    return (uint64_t)hw_float_key(shell.log_density - shell.falloff * offset.speed2) << 32 | number;
}

static void raise_bid(bid *greatest, uint64_t value) {
    uint64_t seen = atomic_load_explicit(greatest, memory_order_relaxed);
    while (value > seen && !atomic_compare_exchange_weak(greatest, &seen, value)) {
    }
}

/* A counting sort of the points by their peaks. */
static void list_members(const auction *self) {
    hw_candidate *candidates = self->result->candidates;
    const uint32_t *peak_of = self->peaks->peak_of;
    for (size_t i = 0; i < self->peaks->count; i++) candidates[i].count = 0;
    for (size_t point = 0; point < self->tree->points.count; point++) candidates[peak_of[point]].count++;
    for (size_t i = 0, first = 0; i < self->peaks->count; i++) {
        candidates[i].first = first;
        first += candidates[i].count;
        candidates[i].count = 0;
    }
    for (size_t point = 0; point < self->tree->points.count; point++) {
        hw_candidate *own = &candidates[peak_of[point]];
        self->result->members[own->first + own->count++] = (uint32_t)point;
    }
}

static void fit_model(void *context, size_t number, int worker) {
    (void)worker;
    const auction *self = context;
    hw_candidate candidate = self->result->candidates[number];
    bidder *own = &self->bidders[number];
    own->active &= number == 0 || candidate.count >= self->fewest;
    atomic_store_explicit(&own->parent, 0, memory_order_relaxed);
    if (own->active && candidate.count > 0)
        hw_spherical_model_fit(&own->model, self->tree, self->result->members + candidate.first,
                               candidate.count, self->most_deepening);
}

static void bid_for_host(void *context, size_t chunk, int worker) {
    (void)worker;
    const auction *self = context;
    const hw_spherical_model *host = &self->bidders[0].model;
    for (size_t point = chunk * HW_CHUNK; point < HW_MIN(self->tree->points.count, (chunk + 1) * HW_CHUNK);
         point++) {
        hw_phase_offset offset = hw_offset_from(host, self->tree, point);
        uint64_t value =
            bid_of(hw_spherical_model_at(host, hw_sample_species(&self->tree->points, point), offset.radius2),
                   offset, 0);
        atomic_store_explicit(&self->bids[point], value, memory_order_relaxed);
        if (self->peak_at[point]) raise_bid(&self->bidders[self->peak_at[point]].parent, value);
    }
}

static hw_phase_offset gap_to(const hw_spherical_model *model, const hw_kd_box *box) {
    float squares[HW_PHASE_AXES];
    for (int axis = 0; axis < HW_PHASE_AXES; axis++) {
        float gap = HW_MAX(box->low[axis] - model->centre[axis], model->centre[axis] - box->high[axis]);
        squares[axis] = gap > 0 ? gap * gap : 0;
    }
    return (hw_phase_offset){squares[0] + squares[1] + squares[2], squares[3] + squares[4] + squares[5]};
}

static void bid_within(const auction *self, size_t number, hw_kd_node node) {
    const hw_spherical_model *model = &self->bidders[number].model;
    hw_phase_offset gap = gap_to(model, hw_kd_box_of(self->tree, node));
    if (gap.radius2 > model->reach2 ||
        gap.speed2 >= hw_spherical_model_at(model, HW_DARK_SPECIES, gap.radius2).escape2)
        return;
    if (!hw_kd_is_leaf(node)) {
        bid_within(self, number, hw_kd_child(node, false));
        bid_within(self, number, hw_kd_child(node, true));
        return;
    }
    for (size_t point = node.first * HW_KD_LEAF; point < hw_kd_points_end(self->tree, node); point++) {
        hw_phase_offset offset = hw_offset_from(model, self->tree, point);
        hw_shell shell =
            hw_spherical_model_at(model, hw_sample_species(&self->tree->points, point), offset.radius2);
        if (offset.radius2 > model->reach2 || offset.speed2 >= shell.escape2) continue;
        raise_bid(&self->bids[point], bid_of(shell, offset, number));
        bidder *inside = &self->bidders[self->peak_at[point]];
        if (self->peak_at[point] && inside->model.mass < model->mass)
            raise_bid(&inside->parent, bid_of(shell, offset, number));
    }
}

static void bid_for_satellite(void *context, size_t task, int worker) {
    (void)worker;
    const auction *self = context;
    if (self->bidders[task + 1].active) bid_within(self, task + 1, hw_kd_root(self->tree));
}

static bool is_apart(hw_phase_offset gap, hw_phase_offset width, double least) {
    return (double)gap.radius2 * width.speed2 + (double)gap.speed2 * width.radius2 >=
           least * width.radius2 * width.speed2;
}

static bool is_distinct(const hw_spherical_model *model, const hw_spherical_model *parent, int round) {
    hw_kd_box centre;
    memcpy(centre.low, parent->centre, sizeof centre.low);
    memcpy(centre.high, parent->centre, sizeof centre.high);
    hw_phase_offset gap = gap_to(model, &centre);
    /* Without dark matter, the peaks had to stand out more instead. */
    bool is_galaxy = parent->dark_share > 0 && model->core_dark_share < LEAST_DARK_SHARE;
    float tidal_density = hw_spherical_model_mean_density(parent, fmaxf(gap.radius2, model->core_radius2));
    if (is_galaxy && model->dark_share < LEAST_DARK_SHARE &&
        model->core_density < TIDAL_DENSITY_RATIO * tidal_density)
        return false;
    float pooled2 = fmaxf(POOLED_SHARE * (model->core_speed2 + parent->core_speed2), model->core_speed2);
    return is_apart(gap, (hw_phase_offset){model->core_radius2, pooled2}, LEAST_SEPARATION2) &&
           (!is_galaxy ||
            is_apart(gap, (hw_phase_offset){model->core_radius2, model->core_speed2},
                     round < EARLY_ROUNDS ? EARLY_GALAXY_SEPARATION2 : LEAST_GALAXY_SEPARATION2));
}

static void award(const auction *self, int round) {
    hw_candidate *candidates = self->result->candidates;
    for (size_t i = 1; i < self->peaks->count; i++) {
        bidder *own = &self->bidders[i];
        candidates[i].parent = (uint32_t)atomic_load(&own->parent);
        own->active =
            own->active && is_distinct(&own->model, &self->bidders[candidates[i].parent].model, round);
    }
    for (size_t point = 0; point < self->tree->points.count; point++) {
        uint32_t winner = (uint32_t)atomic_load_explicit(&self->bids[point], memory_order_relaxed);
        while (!self->bidders[winner].active) winner = candidates[winner].parent;
        self->peaks->peak_of[point] = winner;
    }
}

hw_status hw_assign_members(hw_assignment *assignment, const hw_kd_tree *tree, const hw_peaks *peaks,
                            size_t fewest, double most_deepening, hw_compute compute, hw_error *error) {
    size_t count = tree->points.count;
    void *scratch;
    HW_TRY(hw_buffer_reserve(&assignment->runs, peaks->count, sizeof(hw_candidate), error));
    HW_TRY(hw_buffer_reserve(&assignment->points, count, sizeof(uint32_t), error));
    HW_TRY(hw_buffer_reserve(&assignment->models, peaks->count, sizeof(bidder), error));
    HW_TRY(hw_scratch_borrow(compute.scratch, (uint64_t)count * (sizeof(bid) + sizeof(uint32_t)), &scratch,
                             error));
    assignment->candidates = memset(assignment->runs.data, 0, peaks->count * sizeof(hw_candidate));
    assignment->members = assignment->points.data;
    auction self = {assignment,     tree, peaks, fewest, most_deepening, assignment->models.data,
                    .bids = scratch};
    self.peak_at = memset(self.bids + count, 0, count * sizeof *self.peak_at);
    for (size_t i = 0; i < peaks->count; i++) {
        self.bidders[i] = (bidder){.active = true};
        memcpy(self.bidders[i].model.centre, peaks->of[i].centre, sizeof peaks->of[i].centre);
        self.peak_at[peaks->of[i].densest] = (uint32_t)i;
    }
    list_members(&self);
    for (int round = 0; round < ROUNDS && assignment->candidates[0].count < count; round++) {
        hw_parallel_for(compute.workers, peaks->count, fit_model, &self);
        hw_parallel_for(compute.workers, hw_divide_up(count, HW_CHUNK), bid_for_host, &self);
        hw_parallel_for(compute.workers, peaks->count - 1, bid_for_satellite, &self);
        award(&self, round);
        list_members(&self);
    }
    return HW_OK;
}

void hw_assignment_free(hw_assignment *assignment) {
    hw_buffer_free(&assignment->runs);
    hw_buffer_free(&assignment->points);
    hw_buffer_free(&assignment->models);
}
