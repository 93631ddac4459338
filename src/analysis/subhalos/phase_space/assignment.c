#include "analysis/subhalos/phase_space/assignment.h"

#include "analysis/subhalos/phase_space/bidding_kernels.h"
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

/* A candidate is fitted on all the threads if it has this many members, and this part of the halo's. */
enum { FEWEST_TO_SHARE = 8192, SHARED_ONE_IN = 32 };

typedef struct auction {
    hw_assignment *result;
    const hw_peaks *peaks;
    size_t fewest;
    double most_deepening;
    hw_compute compute;
    hw_bidding bidding;
} auction;

static hw_status list_members(const auction *self, hw_error *error) {
    hw_assignment *result = self->result;
    hw_labelled points = {self->bidding.tree->points.count, (const int32_t *)self->bidding.winners,
                          .label_count = self->peaks->count};
    HW_TRY(hw_sort_by_label(self->compute.workers, points, &result->points, &result->ends, error));
    result->members = result->points.data;
    const uint32_t *ends = result->ends.data;
    for (size_t i = 0, first = 0; i < self->peaks->count; first = ends[i++]) {
        result->candidates[i].first = first;
        result->candidates[i].count = ends[i] - first;
    }
    return HW_OK;
}

static hw_model_members members_of(const auction *self, size_t number) {
    hw_candidate candidate = self->result->candidates[number];
    return (hw_model_members){self->bidding.tree, self->result->members + candidate.first, candidate.count,
                              self->most_deepening};
}

static bool is_large(hw_model_members members) {
    return members.count >= HW_MAX(members.tree->points.count / SHARED_ONE_IN, FEWEST_TO_SHARE);
}

static void fit_small_model(void *context, size_t number, int worker) {
    (void)worker;
    const auction *self = context;
    hw_model_members members = members_of(self, number);
    hw_bidder *own = &self->bidding.bidders[number];
    if (own->active && members.count > 0 && !is_large(members)) hw_spherical_model_fit(&own->model, members);
}

/* Also lists the satellites that still have enough members to bid. The host takes those of the others. */
static hw_status fit_models(auction *self, hw_error *error) {
    uint32_t *satellites = self->result->satellites.data;
    self->bidding.satellite_count = 0;
    for (size_t number = 0; number < self->peaks->count; number++) {
        hw_model_members members = members_of(self, number);
        hw_bidder *own = &self->bidding.bidders[number];
        own->active &= number == 0 || members.count >= self->fewest;
        self->bidding.peak_at[self->peaks->of[number].densest] = own->active ? (uint32_t)number : 0;
        for (size_t i = 0; !own->active && i < members.count; i++)
            self->bidding.winners[members.points[i]] = 0;
        if (own->active && number > 0) satellites[self->bidding.satellite_count++] = (uint32_t)number;
        if (own->active && is_large(members))
            HW_TRY(hw_spherical_model_fit_in_parts(&own->model, members, self->compute.workers,
                                                   &self->result->parts, error));
    }
    hw_parallel_for(self->compute.workers, self->peaks->count, fit_small_model, self);
    return HW_OK;
}

static void bid_in_node(void *context, size_t task, int worker) {
    (void)worker;
    const auction *self = context;
    const hw_kd_tree *tree = self->bidding.tree;
    hw_bidding_kernels_for(self->compute.isa)
        ->run(&self->bidding, hw_kd_node_at(tree, hw_kd_task_depth(tree), task));
}

static hw_phase_offset centres_apart(const hw_spherical_model *one, const hw_spherical_model *other) {
    float squares[2] = {0};
    for (int axis = 0; axis < HW_PHASE_AXES; axis++) {
        float apart = one->centre[axis] - other->centre[axis];
        squares[axis / 3] += apart * apart;
    }
    return (hw_phase_offset){squares[0], squares[1]};
}

static bool is_apart(hw_phase_offset gap, hw_phase_offset width, double least) {
    return (double)gap.radius2 * width.speed2 + (double)gap.speed2 * width.radius2 >=
           least * width.radius2 * width.speed2;
}

static bool is_distinct(const hw_spherical_model *model, const hw_spherical_model *parent, int round) {
    hw_phase_offset gap = centres_apart(model, parent);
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

static void pass_to_active_ancestors(void *context, size_t first, size_t end) {
    const auction *self = context;
    for (uint32_t *winner = self->bidding.winners + first; winner < self->bidding.winners + end; winner++)
        while (!self->bidding.bidders[*winner].active) *winner = self->result->candidates[*winner].parent;
}

static void award(auction *self, int round) {
    hw_bidder *bidders = self->bidding.bidders;
    for (size_t i = 1; i < self->peaks->count; i++) {
        uint32_t parent = self->result->candidates[i].parent =
            bidders[i].active ? bidders[i].parent.bidder : 0;
        bidders[i].active =
            bidders[i].active && is_distinct(&bidders[i].model, &bidders[parent].model, round);
    }
    hw_parallel_ranges(self->compute.workers, self->bidding.tree->points.count, pass_to_active_ancestors,
                       self);
}

static hw_status prepare(auction *self, const hw_kd_tree *tree, hw_error *error) {
    const hw_peaks *peaks = self->peaks;
    hw_assignment *result = self->result;
    size_t room = hw_kd_root(tree).end * HW_KD_LEAF, nodes = 2 * hw_kd_root(tree).end;
    void *scratch;
    HW_TRY(hw_buffer_reserve(&result->runs, peaks->count, sizeof(hw_candidate), error));
    HW_TRY(hw_buffer_reserve(&result->bidders, peaks->count, sizeof(hw_bidder), error));
    HW_TRY(hw_buffer_reserve(&result->satellites, peaks->count + HW_MOST_LANES, sizeof(uint32_t), error));
    HW_TRY(hw_scratch_borrow(self->compute.scratch, (3 * (uint64_t)room + nodes) * sizeof(float), &scratch,
                             error));
    result->candidates = memset(result->runs.data, 0, peaks->count * sizeof(hw_candidate));
    uint32_t *peak_at = scratch;
    float *floats = (float *)(peak_at + room);
    self->bidding = (hw_bidding){
        tree,   result->bidders.data, result->satellites.data, .peak_at = peak_at, peaks->peak_of,
        floats, floats + room,        floats + 2 * room};
    hw_parallel_fill(self->compute.workers, peak_at, 0, room * sizeof *peak_at);
    hw_parallel_fill(self->compute.workers, result->bidders.data, 0, peaks->count * sizeof(hw_bidder));
    for (size_t i = 0; i < peaks->count; i++) {
        self->bidding.bidders[i].active = true;
        memcpy(self->bidding.bidders[i].model.centre, peaks->of[i].centre, sizeof peaks->of[i].centre);
    }
    return HW_OK;
}

hw_status hw_assign_members(hw_assignment *assignment, const hw_kd_tree *tree, const hw_peaks *peaks,
                            size_t fewest, double most_deepening, hw_compute compute, hw_error *error) {
    auction self = {assignment, peaks, fewest, most_deepening, .compute = compute};
    HW_TRY(prepare(&self, tree, error));
    HW_TRY(list_members(&self, error));
    for (int round = 0; round < ROUNDS && assignment->candidates[0].count < tree->points.count; round++) {
        HW_TRY(fit_models(&self, error));
        hw_parallel_for(compute.workers, (size_t)1 << hw_kd_task_depth(tree), bid_in_node, &self);
        award(&self, round);
        HW_TRY(list_members(&self, error));
    }
    return HW_OK;
}

void hw_assignment_free(hw_assignment *assignment) {
    hw_buffer *buffers[] = {&assignment->runs,    &assignment->points,     &assignment->ends,
                            &assignment->bidders, &assignment->satellites, &assignment->parts};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
}
