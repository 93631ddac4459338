/* A batch is halved, as in a k-d tree, into groups of points that lie close together. Each group guesses a
 * limit on its owners' costs from the group before, lists the candidates that could come under it, and tests
 * them all against a vector of points at a time. A point whose best cost is under the limit has its owner.
 * The few others are searched again, with their best cost so far as the limit. */
#include "analysis/galaxy_index/owners/owner_kernels.h"

#include "analysis/galaxy_index/owners/attraction.h"
#include "analysis/galaxy_index/owners/shortlist.h"
#include "base/maths.h"
#include "base/simd/gather.h"

/* A group is sized for about this many tests, which then take as long as making its list does. */
static const float TESTS_PER_GROUP = 750 * HW_LANES;
enum { SMALLEST_GROUP_SIZE = 32, SHORTEST_REFUSED_LIST = 48 };

/* A cost's low bits hold its candidate's place in the list, so costs that are this close are a near tie. */
static const float NEAR_TIE = 1.0001F;

/* In place of the cost of a candidate that is out of reach. */
static const float NO_COST = 0x1p120F;

typedef struct searcher {
    const hw_candidates *candidates;
    const hw_space *space;
    hw_point_batch *batch;
    hw_search_hints *hints;
    int32_t *owners;
    uint32_t places[2][HW_LONGEST_SHORTLIST + HW_NODE_ENTRIES];

    /* A listed candidate's cost is measured from the least that the heaviest can have, and in units of that
     * one's inverse mass: it is d^2 * inverse_mass + bias. */
    struct listed {
        uint32_t at[3], number;
        float inverse_mass, bias;
    } list[HW_LONGEST_SHORTLIST];
    uint32_t rows[HW_LONGEST_SHORTLIST];
    size_t length;
    double heaviest;
} searcher;

/* A run of the batch. Everything after it is free to be overwritten. */
typedef struct group {
    size_t first, count;
    double limit;    /* no owner's cost is higher; negative where that is not known yet */
    bool is_typical; /* so that the hints can be taken from it */
} group;

static void search_group(searcher *self, group points);

static hw_point point_at(const searcher *self, size_t i, int dimensions) {
    return (hw_point){{self->batch->fields[0][i], self->batch->fields[1][i],
                       dimensions == 3 ? self->batch->fields[2][i] : 0}};
}

static void set_owner(const searcher *self, size_t i, int32_t owner) {
    self->owners[self->batch->fields[HW_DESTINATION][i]] = owner;
}

HW_INLINE bool has_field(int field, int dimensions) {
    return field != 2 || dimensions == 3;
}

/* Also fills the last vector with copies of the first point. */
HW_INLINE hw_query_box bound(const searcher *self, group points, int dimensions) {
    hw_query_box box = {0};
    for (int field = 0; field < 4; field++) {
        if (!has_field(field, dimensions)) continue;
        uint32_t *values = self->batch->fields[field] + points.first, low, high;
        v_store_bits(values + points.count, (vuint)v_all_ints((int32_t)values[0]));
        if (field == HW_DESTINATION) break;
        v_extremes(values, hw_round_up(points.count, HW_LANES), &low, &high);
        box.centre.at[field] = high - (high - low) / 2;
        box.half[field] = (float)(box.centre.at[field] - low) * HW_HALF_SLACK;
    }
    return box;
}

/* Copies the chosen points of the vector at `from` to `to` and after. */
HW_INLINE size_t move_chosen(hw_point_batch *batch, size_t from, size_t to, vchoice choice, int dimensions) {
    for (int field = 0; field < 4; field++)
        if (has_field(field, dimensions))
            v_store_chosen(batch->fields[field] + to, v_load_bits(batch->fields[field] + from), choice);
    return v_chosen_count(choice);
}

/* Cuts the box across its longest side. Returns false if the points all coincide. */
HW_INLINE bool search_halves(searcher *self, group points, const hw_query_box *box, int dimensions) {
    const float *step = self->candidates->tree.step;
    hw_point_batch *batch = self->batch;
    int axis = 0;
    for (int other = 1; other < dimensions; other++)
        if (box->half[axis] == 0 || box->half[other] * step[other] > box->half[axis] * step[axis])
            axis = other;
    if (box->half[axis] == 0) return false;
    const uint32_t middle = box->centre.at[axis];
    size_t end = points.first + points.count, spare = end + HW_LANES, low = points.first, high = spare;
    for (size_t i = points.first; i < end; i += HW_LANES) {
        vfloat beyond = v_float((vint)(v_load_bits(batch->fields[axis] + i) - middle));
        high += move_chosen(batch, i, high, v_choose_below(v_all(-1), beyond, end - i), dimensions);
        low += move_chosen(batch, i, low, v_choose_below(beyond, v_all(0), end - i), dimensions);
    }
    for (int field = 0; field < 4; field++)
        if (has_field(field, dimensions))
            memcpy(batch->fields[field] + low, batch->fields[field] + spare,
                   (high - spare) * sizeof(uint32_t));
    search_group(self, (group){low, end - low, points.limit, points.is_typical});
    search_group(self, (group){points.first, low - points.first, points.limit, points.is_typical});
    return true;
}

/* Takes the owner of the box's centre as the rival, if it reaches the whole box. Its greatest cost there is
 * then a limit too. */
static bool find_rival(const searcher *self, hw_shortlist_query *query, double *limit) {
    const hw_candidates *candidates = self->candidates;
    int32_t row = hw_owner_at(candidates, self->space, query->box.centre);
    if (row == HW_NOBODY) return false;
    hw_point at = ((const hw_point *)candidates->points.data)[row];
    hw_rival rival = {.mass = hw_candidate_mass(candidates, (uint32_t)row)};
    for (int axis = 0; axis < 3; axis++) {
        float step = candidates->tree.step[axis];
        rival.offset[axis] = (float)(int32_t)(at.at[axis] - query->box.centre.at[axis]) * step;
        float furthest = fabsf(rival.offset[axis]) + query->box.half[axis] * step;
        rival.furthest2 += furthest * furthest;
    }
    if (rival.furthest2 > candidates->metric.surely_in2) return false;
    query->rival = rival;
    *limit = hw_cost_of(&candidates->metric, rival.furthest2 * NEAR_TIE + candidates->metric.tie, rival.mass);
    return true;
}

/* Returns false if the masses range too widely for floats. */
static bool load_list(searcher *self) {
    const hw_metric *metric = &self->candidates->metric;
    const hw_candidate_node *leaves = self->candidates->tree.levels[0];
    double masses[HW_LONGEST_SHORTLIST], heaviest = 0, lightest = INFINITY;
    for (uint32_t i = 0; i < self->length; i++) {
        const hw_candidate_node *leaf = &leaves[self->places[0][i] / HW_NODE_ENTRIES];
        size_t entry = self->places[0][i] % HW_NODE_ENTRIES;
        for (int axis = 0; axis < 3; axis++) self->list[i].at[axis] = leaf->centre[axis][entry];
        self->list[i].number = i;
        self->rows[i] = leaf->rows[entry];
        masses[i] = leaf->mass[entry];
        heaviest = HW_MAX(heaviest, masses[i]);
        lightest = HW_MIN(lightest, masses[i]);
    }
    for (size_t i = 0; i < self->length; i++) {
        double ratio = heaviest / masses[i];
        self->list[i].inverse_mass = (float)ratio;
        self->list[i].bias = (float)((ratio - 1) * metric->cell2) + metric->tie;
    }
    self->heaviest = heaviest;
    return heaviest / lightest * HW_MAX(metric->cell2, 1) < HW_WIDEST_RATIO;
}

/* Of a vector of points. */
typedef struct contest {
    vfloat best, second;
    vint in_doubt; /* floats cannot tell whether some candidate reaches it */
} contest;

/* The plain test is for a lattice with equal steps, and a limit that no candidate out of reach can meet. */
HW_INLINE contest test_list(const searcher *self, size_t i, bool is_plain, int dimensions) {
    const hw_metric *metric = &self->candidates->metric;
    const float *step = self->candidates->tree.step;
    contest result = {v_all(NO_COST), v_all(NO_COST), {0}};
    vuint point[3];
    for (int axis = 0; axis < dimensions; axis++) point[axis] = v_load_bits(self->batch->fields[axis] + i);
    for (const struct listed *other = self->list; other < self->list + self->length; other++) {
        vfloat distance2 = {0};
        for (int axis = 0; axis < dimensions; axis++) {
            vfloat apart = v_float((vint)(point[axis] - other->at[axis]));
            if (!is_plain) apart *= step[axis];
            distance2 = axis == 0 ? apart * apart : v_fma(apart, apart, distance2);
        }
        vfloat cost = v_fma(distance2, v_all(other->inverse_mass), v_all(other->bias));
        cost = (vfloat)(((vuint)cost & ~(uint32_t)(HW_LONGEST_SHORTLIST - 1)) | other->number);
        if (!is_plain) {
            vint is_out = distance2 > metric->surely_in2;
            result.in_doubt |= is_out & (distance2 < metric->maybe_in2);
            cost = v_max(cost, v_keep(is_out, v_all(NO_COST)));
        }
        result.second = v_min(result.second, v_max(cost, result.best));
        result.best = v_min(cost, result.best);
    }
    return result;
}

/* Decides again in doubles: over the list for a near tie, and over the whole tree for a point in doubt. */
static void decide_exactly(const searcher *self, size_t first, vint tied, vint in_doubt) {
    for (int lane = 0; lane < HW_LANES; lane++) {
        size_t i = first + (size_t)lane;
        hw_point point = point_at(self, i, self->space->dimensions);
        if (in_doubt[lane])
            set_owner(self, i, hw_owner_at(self->candidates, self->space, point));
        else if (tied[lane])
            set_owner(self, i,
                      hw_owner_among(self->candidates, self->space, point, self->rows, self->length));
    }
}

/* The costs that a group found, in the units of its list. */
typedef struct cost_range {
    vfloat least, greatest, sum, count;
} cost_range;

HW_INLINE void note_costs(cost_range *range, vfloat best, vint counts) {
    range->least = v_min(range->least, best);
    range->greatest = v_max(range->greatest, v_keep(counts, best));
    range->sum += v_keep(counts, best);
    range->count += v_keep(counts, v_all(1));
}

/* The guess is a little over the greatest cost, unless only a few points had costs near that. */
static void take_hints(const searcher *self, const cost_range *range, size_t count) {
    float size = sqrtf(2 * TESTS_PER_GROUP * (float)count / (float)self->length), owned = v_sum(range->count);
    self->hints->group_size = (size_t)size;
    if (owned == 0) return;
    float least = -v_greatest(-range->least), mean = v_sum(range->sum) / owned,
          spread = HW_MIN(1.25F * (v_greatest(range->greatest) - least), 3 * (mean - least));
    self->hints->cost = hw_cost_of(&self->candidates->metric, least + HW_MAX(spread, 0), self->heaviest);
}

/* Gives each point the best of the list. Returns those whose cost is not under `most`, as a group. */
HW_INLINE group test_group(searcher *self, group points, float most, bool is_plain, int dimensions) {
    const hw_metric metric = self->candidates->metric;
    const float least_unowned = is_plain ? metric.surely_in2 / NEAR_TIE : NO_COST;
    cost_range range = {.least = v_all(NO_COST)};
    vfloat worst = {0};
    size_t end = points.first + points.count, left = points.first;
    for (size_t i = points.first; i < end; i += HW_LANES) {
        contest result = test_list(self, i, is_plain, dimensions);
        vint is_owned = result.best < least_unowned;
        HW_ALIGNED uint32_t numbers[HW_LANES];
        v_spill(numbers, (vuint)result.best % HW_LONGEST_SHORTLIST);
        for (size_t lane = 0; lane < HW_LANES; lane++)
            set_owner(self, i + lane, (int32_t)self->rows[numbers[lane]] | (is_plain ? 0 : ~is_owned[lane]));
        vfloat at_most = result.best * NEAR_TIE + metric.tie;
        vint tied = is_owned & (result.second <= at_most);
        if (v_any(tied | result.in_doubt)) decide_exactly(self, i, tied, result.in_doubt);
        note_costs(&range, result.best, is_owned);
        worst = v_max(worst, v_select(is_owned, at_most, v_all(INFINITY)));
        vchoice unsettled = v_choose_below(v_all(most), at_most, end - i);
        if (unsettled) left += move_chosen(self->batch, i, left, unsettled, dimensions);
    }
    if (points.is_typical) take_hints(self, &range, points.count);
    return (group){points.first, left - points.first, hw_cost_of(&metric, v_greatest(worst), self->heaviest),
                   points.is_typical && 2 * (left - points.first) > points.count};
}

/* For a list that has been loaded, with the limit that it was made for. */
HW_INLINE void settle(searcher *self, group points, double limit, int dimensions) {
    const hw_metric *metric = &self->candidates->metric;
    const float *step = self->candidates->tree.step;
    float most = (float)(limit * self->heaviest - metric->cell2);
    bool is_plain = most * NEAR_TIE * NEAR_TIE + 4 * metric->tie < metric->surely_in2 && step[1] == step[0] &&
                    step[dimensions - 1] == step[0];
    most = points.limit >= 0 || isinf(limit) ? INFINITY : HW_MIN(most, NO_COST / 2);
    for (size_t i = 0; is_plain && i < self->length; i++) self->list[i].inverse_mass *= step[0] * step[0];
    group left = is_plain ? test_group(self, points, most, true, dimensions)
                          : test_group(self, points, most, false, dimensions);
    if (left.count > 0) search_group(self, left);
}

/* Returns false if the group has too many candidates, or too wide a range of masses, to be tested as one. */
HW_INLINE bool search_together(searcher *self, group points, const hw_query_box *box, int dimensions) {
    size_t longest = (size_t)(4 * TESTS_PER_GROUP) / points.count;
    hw_shortlist_query query = {self->candidates, *box, points.limit >= 0 ? points.limit : self->hints->cost,
                                .longest =
                                    HW_MIN(HW_MAX(longest, SHORTEST_REFUSED_LIST), HW_LONGEST_SHORTLIST)};
    self->length = hw_shortlist(&query, self->places, false, dimensions);
    double limit;
    if (self->length > query.longest && find_rival(self, &query, &limit)) {
        if (limit < query.limit) query.limit = points.limit = limit;
        self->length = hw_shortlist(&query, self->places, true, 3);
    }
    if (self->length > query.longest) return false;
    if (self->length > 0) {
        if (!load_list(self)) return false;
        settle(self, points, query.limit, dimensions);
    } else if (points.limit < 0) {
        search_group(self, (group){points.first, points.count, INFINITY, points.is_typical});
    } else {
        for (size_t i = 0; i < points.count; i++) set_owner(self, points.first + i, HW_NOBODY);
    }
    return true;
}

HW_INLINE void search_group_in(searcher *self, group points, int dimensions) {
    hw_query_box box = bound(self, points, dimensions);
    if (points.count <= HW_MAX(self->hints->group_size, SMALLEST_GROUP_SIZE) &&
        search_together(self, points, &box, dimensions))
        return;
    if (search_halves(self, points, &box, dimensions)) return;
    int32_t owner = hw_owner_at(self->candidates, self->space, box.centre);
    for (size_t i = 0; i < points.count; i++) set_owner(self, points.first + i, owner);
}

static __attribute__((noinline)) void search_group(searcher *self, group points) {
    if (self->space->dimensions == 2)
        search_group_in(self, points, 2);
    else
        search_group_in(self, points, 3);
}

static void search_batch(const hw_candidates *candidates, const hw_space *space, hw_point_batch *batch,
                         size_t count, hw_search_hints *hints, int32_t *owners) {
    searcher self;
    self.candidates = candidates;
    self.space = space;
    self.batch = batch;
    self.hints = hints;
    self.owners = owners;
    if (hints->group_size == 0) *hints = (hw_search_hints){INFINITY, HW_LARGEST_BATCH};
    if (count > 0) search_group(&self, (group){0, count, -1, true});
}

HW_DEFINE_KERNELS(hw_owner_kernels) = {search_batch};
