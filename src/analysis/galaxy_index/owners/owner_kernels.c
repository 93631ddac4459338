/* A batch is halved, as in a k-d tree, into groups of points that lie close together. Each group guesses a
 * limit on its owners' costs from the group before, lists the candidates that could come under it, and tests
 * them all against a vector of points at a time. A point whose best cost is under the limit has its owner.
 * The few others are searched again, with their best cost so far as the limit. */
#include "analysis/galaxy_index/owners/owner_kernels.h"

#include "analysis/galaxy_index/owners/attraction.h"
#include "analysis/galaxy_index/owners/cost_list.h"
#include "base/maths.h"

/* A group is sized for about this many tests, which then take as long as making its list does. */
static const float TESTS_PER_GROUP = 1500 * HW_LANES;
enum { SMALLEST_GROUP_SIZE = 32, FEW_LISTED = 16, SHORTEST_REFUSED_LIST = 48, REFUSALS_BEFORE_RIVAL = 2 };

/* For the guess at a limit: the least share of a box's longest side that another counts as, and the most that
 * the guess is over the greatest and the mean cost. */
static const float THINNEST = 0.125F, OVER_GREATEST = 1.5F, OVER_MEAN = 4;

typedef struct searcher {
    const hw_candidates *candidates;
    const hw_space *space;
    hw_point_batch *batch;
    hw_search_hints *hints;
    int32_t *owners;
    uint32_t places[2][HW_LONGEST_SHORTLIST + HW_NODE_ENTRIES];
    hw_cost_list list;
    float spacing2; /* of the group that the list is for */
} searcher;

/* A run of the batch. Everything after it is free to be overwritten. */
typedef struct group {
    size_t first, count;
    double limit;    /* no owner's cost is higher; negative where that is not known yet */
    bool is_typical; /* so that the hints can be taken from it */
    int refusals;    /* of the groups that it is part of, for too long a list */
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
        uint32_t *values = self->batch->fields[field] + points.first;
        v_store_bits(values + points.count, (vuint)v_all_ints((int32_t)values[0]));
        if (field == HW_DESTINATION) break;
        vuint lowest = v_load_bits(values), highest = lowest;
        for (size_t i = HW_LANES; i < points.count; i += HW_LANES) {
            lowest = v_min_bits(lowest, v_load_bits(values + i));
            highest = v_max_bits(highest, v_load_bits(values + i));
        }
        uint32_t low = lowest[0], high = highest[0];
#pragma GCC unroll 16
        for (int lane = 1; lane < HW_LANES; lane++) {
            low = HW_MIN(low, lowest[lane]);
            high = HW_MAX(high, highest[lane]);
        }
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
    search_group(self, (group){low, end - low, points.limit, points.is_typical, points.refusals});
    search_group(self,
                 (group){points.first, low - points.first, points.limit, points.is_typical, points.refusals});
    return true;
}

/* Takes the owner of the box's centre as the rival, if it reaches the whole box. Its greatest cost there is
 * then a limit too. */
static bool find_rival(const searcher *self, hw_shortlist_query *query, double *limit) {
    const hw_candidates *candidates = self->candidates;
    int32_t row = hw_owner_at(candidates, self->space, query->box.centre);
    if (row == HW_NOBODY) return false;
    hw_point at = candidates->points[row];
    hw_rival rival = {.mass = hw_candidate_mass(candidates, (uint32_t)row)};
    for (int axis = 0; axis < 3; axis++) {
        float step = candidates->tree.step[axis];
        rival.offset[axis] = (float)(int32_t)(at.at[axis] - query->box.centre.at[axis]) * step;
        float furthest = fabsf(rival.offset[axis]) + query->box.half[axis] * step;
        rival.furthest2 += furthest * furthest;
    }
    if (rival.furthest2 > candidates->metric.surely_in2) return false;
    query->rival = rival;
    *limit =
        hw_cost_of(&candidates->metric, rival.furthest2 * HW_NEAR_TIE + candidates->metric.tie, rival.mass);
    return true;
}

/* Decides again in doubles: among the closest for a near tie, and over the whole tree for a point in doubt.
 */
static void decide_exactly(const searcher *self, size_t first, vfloat at_most, vint tied, vint in_doubt) {
    for (int lane = 0; lane < HW_LANES; lane++) {
        size_t i = first + (size_t)lane;
        hw_point point = point_at(self, i, self->space->dimensions);
        if (in_doubt[lane]) {
            set_owner(self, i, hw_owner_at(self->candidates, self->space, point));
        } else if (tied[lane]) {
            uint32_t rows[HW_LONGEST_SHORTLIST + HW_LANES];
            size_t count = hw_list_cheaper(&self->list, point, at_most[lane], self->space->dimensions, rows);
            set_owner(self, i, hw_owner_among(self->candidates, self->space, point, rows, count));
        }
    }
}

/* The costs that a group found, in the units of its list. */
typedef struct cost_range {
    vfloat least, greatest, sum, count;
    vfloat worst; /* the most that the owner of an unsettled point can have */
} cost_range;

/* The mean volume for each point of a group, as a squared length. */
static float spacing2_of(const searcher *self, const hw_query_box *box, size_t count) {
    const hw_candidate_tree *tree = &self->candidates->tree;
    float longest = FLT_MIN, share = 1 / (float)count;
    for (int axis = 0; axis < tree->dimensions; axis++)
        longest = HW_MAX(longest, box->half[axis] * tree->step[axis]);
    for (int axis = 0; axis < tree->dimensions; axis++)
        share *= HW_MAX(box->half[axis] * tree->step[axis] / longest, THINNEST);
    return longest * longest * (tree->dimensions == 2 ? share : cbrtf(share * share)) + FLT_MIN;
}

/* Candidates are dense where the points are, so the spread of costs is taken to go as the points' spacing. It
 * is a little over the group's own, unless only a few points had costs near the greatest. */
static void take_hints(const searcher *self, const cost_range *range, size_t count) {
    hw_search_hints *hints = self->hints;
    hints->group_size = 1 + (size_t)sqrtf(2 * TESTS_PER_GROUP * (float)count / (float)self->list.length);
    float owned = v_sum(range->count);
    /* A point that nobody owns is settled only without a limit, which costs little where lists are short. */
    if (owned < (float)count && self->list.length <= FEW_LISTED) {
        hints->least_cost = INFINITY;
        return;
    }
    if (owned == 0) return;
    float least = -v_greatest(-range->least), mean = v_sum(range->sum) / owned,
          spread = HW_MIN(OVER_GREATEST * (v_greatest(range->greatest) - least), OVER_MEAN * (mean - least));
    hints->least_cost = hw_cost_of(&self->candidates->metric, least, self->list.heaviest);
    hints->spread = HW_MAX(spread, 0) / self->list.heaviest / self->spacing2;
}

/* Gives a vector of points the best of the list. Returns those whose cost may not be under `most`. */
HW_INLINE vchoice award(const searcher *self, size_t first, size_t count, hw_best_two found, float most,
                        cost_range *range, bool checks_reach) {
    const hw_cost_list *list = &self->list;
    HW_ALIGNED uint32_t numbers[HW_LANES];
    v_spill(numbers, found.best % HW_LONGEST_SHORTLIST);
    vint is_owned = checks_reach ? (vint)found.best >= 0 : v_all_ints(-1), in_doubt = {0};
    int32_t *owners = self->owners;
    const uint32_t *destinations = self->batch->fields[HW_DESTINATION] + first;
#pragma GCC unroll 16
    for (size_t lane = 0; lane < HW_LANES; lane++)
        owners[destinations[lane]] = (int32_t)list->rows[numbers[lane]] | ~is_owned[lane];
    vfloat best = v_select(is_owned, (vfloat)found.best, v_all(INFINITY)),
           at_most = best * HW_NEAR_TIE + 2 * list->error;
    if (checks_reach)
        in_doubt = is_owned & (at_most * HW_NEAR_TIE + 2 * list->error >=
                               (vfloat)v_gather(list->at_reach, (vint)v_load(numbers) & is_owned));
    vint tied = (vfloat)found.second <= at_most;
    if (v_any(tied | in_doubt)) decide_exactly(self, first, at_most, tied, in_doubt);

    at_most = v_keep(~in_doubt, at_most);
    /* Without the check, a cost this high may be that of a candidate out of reach. */
    if (!checks_reach) is_owned = at_most < self->candidates->metric.surely_in2;
    range->least = v_min(range->least, best);
    range->greatest = v_max(range->greatest, v_keep(is_owned, best));
    range->sum += v_keep(is_owned, best);
    range->count += v_keep(is_owned, v_all(1));
    range->worst = v_max(range->worst, v_select(is_owned, at_most, v_all(INFINITY)));
    return v_choose_below(v_all(most), at_most, count);
}

/* Returns the points that are not settled, as a group. */
HW_INLINE group test_runs(searcher *self, group points, float most, hw_cost_form form, bool checks_reach) {
    enum { RUN = 128 };
    cost_range range = {.least = v_all(INFINITY)};
    size_t end = points.first + points.count, left = points.first;
    for (size_t start = points.first; start < end; start += RUN) {
        const uint32_t *axes[3] = {self->batch->fields[0] + start, self->batch->fields[1] + start,
                                   self->batch->fields[2] + start};
        size_t count = HW_MIN(end - start, RUN);
        hw_best_two found[RUN / HW_LANES];
        hw_test_costs(&self->list, axes, count, form, self->space->dimensions, found);
        for (size_t i = start; i < start + count; i += HW_LANES) {
            vchoice unsettled =
                award(self, i, end - i, found[(i - start) / HW_LANES], most, &range, checks_reach);
            if (unsettled) left += move_chosen(self->batch, i, left, unsettled, self->space->dimensions);
        }
    }
    if (points.is_typical) take_hints(self, &range, points.count);
    return (group){points.first, left - points.first,
                   hw_cost_of(&self->candidates->metric, v_greatest(range.worst), self->list.heaviest),
                   .is_typical = points.is_typical && 2 * (left - points.first) > points.count};
}

/* It is not inlined, so that the recursion does not stack up its working space. */
static __attribute__((noinline)) group test_group(searcher *self, group points, float most,
                                                  hw_cost_form form) {
    return form == HW_EXPANDED_IN_REACH ? test_runs(self, points, most, form, false)
                                        : test_runs(self, points, most, form, true);
}

/* Tests a group against its shortlist. Returns false if the masses range too widely for floats. */
HW_INLINE bool settle(searcher *self, group points, const hw_shortlist_query *query, size_t length,
                      int dimensions) {
    hw_cost_form form = hw_cost_list_load(&self->list, query, self->places[0], length, dimensions);
    if (form == HW_BEYOND_FLOATS) return false;
    float most = points.limit >= 0 || isinf(query->limit) ? INFINITY : HW_MIN(self->list.limit, FLT_MAX);
    group left = test_group(self, points, most, form);
    if (left.count > 0) search_group(self, left);
    return true;
}

/* Returns false if the group cannot be tested as one. Finding a rival takes long, so halving comes first. */
HW_INLINE bool search_together(searcher *self, group points, const hw_query_box *box, int dimensions) {
    size_t longest = (size_t)(4 * TESTS_PER_GROUP) / points.count;
    hw_shortlist_query query = {self->candidates, *box, points.limit,
                                .longest =
                                    HW_MIN(HW_MAX(longest, SHORTEST_REFUSED_LIST), HW_LONGEST_SHORTLIST)};
    if (points.is_typical) self->spacing2 = spacing2_of(self, box, points.count);
    if (points.limit < 0) query.limit = self->hints->least_cost + self->hints->spread * self->spacing2;
    size_t length = hw_shortlist(&query, self->places, false, dimensions);
    double limit;
    if (length > query.longest && (points.refusals >= REFUSALS_BEFORE_RIVAL || isinf(query.limit)) &&
        find_rival(self, &query, &limit)) {
        if (limit < query.limit) query.limit = points.limit = limit;
        length = hw_shortlist(&query, self->places, true, 3);
    }
    if (length > query.longest) return false;
    if (length > 0) return settle(self, points, &query, length, dimensions);
    if (points.limit < 0) {
        points.limit = INFINITY;
        search_group(self, points);
    } else {
        for (size_t i = 0; i < points.count; i++) set_owner(self, points.first + i, HW_NOBODY);
    }
    return true;
}

HW_INLINE void search_group_in(searcher *self, group points, int dimensions) {
    hw_query_box box = bound(self, points, dimensions);
    if (points.count <= HW_MAX(self->hints->group_size, SMALLEST_GROUP_SIZE)) {
        if (search_together(self, points, &box, dimensions)) return;
        points.refusals++;
    }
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
    _Static_assert(sizeof(searcher) <= sizeof batch->search, "the batch must have room for the search");
    searcher *self = (searcher *)batch->search;
    self->candidates = candidates;
    self->space = space;
    self->batch = batch;
    self->hints = hints;
    self->owners = owners;
    if (hints->group_size == 0) *hints = (hw_search_hints){INFINITY, .group_size = HW_LARGEST_BATCH};
    if (count > 0) search_group(self, (group){0, count, -1, .is_typical = true});
}

HW_DEFINE_KERNELS(hw_owner_kernels) = {search_batch};
