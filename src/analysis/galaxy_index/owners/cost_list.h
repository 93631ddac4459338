/* For kernels: a shortlist's costs in floats, at a vector of points at a time.
 *
 * A cost is measured from the least that the list's heaviest candidate can have, and in units of that one's
 * inverse mass, so it is d^2 * inverse_mass + bias. Multiplied out about the box's centre, that takes one
 * multiplication and addition for each dimension, and one more. The expanded form loses digits, so it is used
 * only where its error is small beside the costs. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_OWNERS_COST_LIST_H
#define HW_ANALYSIS_GALAXY_INDEX_OWNERS_COST_LIST_H

#include "analysis/galaxy_index/owners/shortlist.h"
#include "base/simd/gather.h"

/* A cost's low bits hold its candidate's number in the list, so costs that are this close are a near tie. */
#define HW_NEAR_TIE 1.0002F

typedef enum hw_cost_form {
    HW_EXPANDED_IN_REACH, /* no candidate out of reach can come under the limit, so none is checked */
    HW_EXPANDED,
    HW_DIRECT,
    HW_BEYOND_FLOATS
} hw_cost_form;

/* Each array has room for a last whole vector. */
typedef struct hw_cost_list {
    size_t length;
    double masses[HW_LONGEST_SHORTLIST], heaviest;
    float limit;
    float error;        /* the most that a cost is out by, apart from a small share of itself */
    uint32_t cost_bits; /* a constant, which WebAssembly would otherwise build again for each candidate */
    hw_point centre;
    float step[3];
    uint32_t rows[HW_LONGEST_SHORTLIST], numbers[HW_LONGEST_SHORTLIST], at[3][HW_LONGEST_SHORTLIST];
    float inverse_mass[HW_LONGEST_SHORTLIST], bias[HW_LONGEST_SHORTLIST];
    float at_centre[HW_LONGEST_SHORTLIST], slope[3][HW_LONGEST_SHORTLIST]; /* of the expanded form */
    float at_reach[HW_LONGEST_SHORTLIST]; /* a higher cost is surely out of reach */
} hw_cost_list;

/* Fills the last vector with copies of the first candidate. Returns the lightest mass. */
HW_INLINE double hw_copy_candidates(hw_cost_list *list, const hw_candidate_node *leaves,
                                    const uint32_t *places, int dimensions) {
    double heaviest = 0, lightest = INFINITY;
    for (size_t i = 0; i < hw_round_up(list->length, HW_LANES); i++) {
        uint32_t place = places[i & -(size_t)(i < list->length)], entry = place % HW_NODE_ENTRIES;
        const hw_candidate_node *leaf = &leaves[place / HW_NODE_ENTRIES];
        for (int axis = 0; axis < dimensions; axis++) list->at[axis][i] = leaf->centre[axis][entry];
        list->rows[i] = leaf->rows[entry];
        list->masses[i] = leaf->mass[entry];
        heaviest = HW_MAX(heaviest, list->masses[i]);
        lightest = HW_MIN(lightest, list->masses[i]);
    }
    list->heaviest = heaviest;
    return lightest;
}

/* Returns a bound on the expanded form's error: infinite if a candidate's nearest image changes in the box.
 */
HW_INLINE float hw_expand_costs(hw_cost_list *list, const hw_shortlist_query *query, int dimensions) {
    vfloat largest = {0};
    for (size_t i = 0; i < list->length; i += HW_LANES) {
        vdouble mass;
        memcpy(&mass, list->masses + i, sizeof mass);
        vdouble ratio = list->heaviest / mass;
        vfloat inverse_mass = __builtin_convertvector(ratio, vfloat), distance2 = {0}, furthest2 = {0};
        vint wraps = {0};
        for (int axis = 0; axis < dimensions; axis++) {
            vfloat offset = v_float((vint)(v_load_bits(list->at[axis] + i) - list->centre.at[axis])),
                   furthest = v_abs(offset) + query->box.half[axis];
            wraps |= furthest >= 0x1p31F / HW_HALF_SLACK;
            offset *= list->step[axis];
            furthest *= list->step[axis];
            distance2 += offset * offset;
            furthest2 += furthest * furthest;
            v_store(list->slope[axis] + i, -2 * inverse_mass * offset);
        }
        v_store_bits(list->numbers + i, (vuint)v_lanes() + (uint32_t)i);
        v_store(list->inverse_mass + i, inverse_mass);
        v_store(list->bias + i,
                __builtin_convertvector((ratio - 1) * query->candidates->metric.cell2, vfloat));
        v_store(list->at_centre + i, distance2 * inverse_mass);
        largest = v_max(largest, v_select(wraps, v_all(INFINITY), furthest2 * inverse_mass));
    }
    return 8 * FLT_EPSILON * v_greatest(largest);
}

/* Returns the quickest form that is good enough. */
HW_INLINE hw_cost_form hw_cost_list_load(hw_cost_list *list, const hw_shortlist_query *query,
                                         const uint32_t *places, size_t length, int dimensions) {
    const float most_error = 1e-3F; /* of the limit */
    const hw_metric metric = query->candidates->metric;
    list->length = length;
    list->cost_bits = ~(uint32_t)(HW_LONGEST_SHORTLIST - 1);
    list->centre = query->box.centre;
    memcpy(list->step, query->candidates->tree.step, sizeof list->step);
    double lightest = hw_copy_candidates(list, query->candidates->tree.levels[0], places, dimensions);
    if (!(list->heaviest / lightest * HW_MAX(metric.cell2, 1) < HW_WIDEST_RATIO)) return HW_BEYOND_FLOATS;
    list->limit = (float)(query->limit * list->heaviest - metric.cell2);

    float error = hw_expand_costs(list, query, dimensions);
    bool is_expanded = error < most_error * HW_MIN(list->limit, metric.maybe_in2);
    list->error = metric.tie + (is_expanded ? error : 0);
    /* Adding the error keeps every cost positive, and makes it an upper bound. */
    for (size_t i = 0; i < length; i += HW_LANES) {
        vfloat bias = v_load(list->bias + i) + list->error,
               at_reach = v_load(list->inverse_mass + i) * metric.maybe_in2 + bias;
        v_store(list->bias + i, bias);
        v_store(list->at_centre + i, v_load(list->at_centre + i) + bias);
        v_store(list->at_reach + i, at_reach * HW_DISTANCE_SLACK + list->error);
    }
    if (!is_expanded) return HW_DIRECT;
    return list->limit * HW_NEAR_TIE * HW_NEAR_TIE + 8 * list->error < metric.surely_in2
               ? HW_EXPANDED_IN_REACH
               : HW_EXPANDED;
}

/* Lists the rows whose cost at one point may be at most that much, and returns their count. */
HW_INLINE size_t hw_list_cheaper(const hw_cost_list *list, hw_point point, float most, int dimensions,
                                 uint32_t *rows) {
    size_t count = 0;
    for (size_t i = 0; i < list->length; i += HW_LANES) {
        vfloat distance2 = {0};
        for (int axis = 0; axis < dimensions; axis++) {
            vfloat apart =
                v_float((vint)(v_load_bits(list->at[axis] + i) - point.at[axis])) * list->step[axis];
            distance2 += apart * apart;
        }
        vfloat cost = distance2 * v_load(list->inverse_mass + i) + v_load(list->bias + i);
        vchoice choice = v_choose_below(cost, v_all(most), list->length - i);
        v_store_chosen(rows + count, v_load_bits(list->rows + i), choice);
        count += v_chosen_count(choice);
    }
    return count;
}

/* The bits of each point's two least costs. All are set where there is none. */
typedef struct hw_best_two {
    vuint best, second;
} hw_best_two;

/* Vectors that are tested together share the loads of each candidate. */
enum { HW_VECTORS_TOGETHER = 2 };

/* Of a vector of points from the box's centre. */
typedef struct hw_offsets {
    vuint at[3];
    vfloat along[3], distance2;
} hw_offsets;

HW_INLINE vfloat v_cost(const hw_cost_list *list, size_t i, const hw_offsets *points, hw_cost_form form,
                        int dimensions) {
    if (form != HW_DIRECT) {
        vfloat cost = v_fma(points->distance2, v_all(list->inverse_mass[i]), v_all(list->at_centre[i]));
        for (int axis = 0; axis < dimensions; axis++)
            cost = v_fma(points->along[axis], v_all(list->slope[axis][i]), cost);
        return cost;
    }
    vfloat distance2 = {0};
    for (int axis = 0; axis < dimensions; axis++) {
        vfloat apart =
            v_separation(points->at[axis], (vuint)v_all_ints((int32_t)list->at[axis][i]), list->step[axis]);
        distance2 = axis == 0 ? apart * apart : v_fma(apart, apart, distance2);
    }
    return v_fma(distance2, v_all(list->inverse_mass[i]), v_all(list->bias[i]));
}

/* Positive floats have the same order as their bits, and processors compare those on more of their pipes. */
HW_INLINE void hw_test_vectors(const hw_cost_list *list, const uint32_t *const axes[3], size_t first,
                               hw_cost_form form, int dimensions, hw_best_two *found) {
    hw_offsets points[HW_VECTORS_TOGETHER];
    hw_best_two own[HW_VECTORS_TOGETHER];
    for (size_t k = 0; k < HW_VECTORS_TOGETHER; k++) {
        own[k].best = own[k].second = (vuint)v_all_ints(-1);
        points[k].distance2 = v_all(0);
        for (int axis = 0; axis < dimensions; axis++) {
            points[k].at[axis] = v_load_bits(axes[axis] + first + k * HW_LANES);
            points[k].along[axis] =
                v_float((vint)(points[k].at[axis] - list->centre.at[axis])) * list->step[axis];
            points[k].distance2 += points[k].along[axis] * points[k].along[axis];
        }
    }
    for (size_t i = 0; i < list->length; i++) {
        for (size_t k = 0; k < HW_VECTORS_TOGETHER; k++) {
            vfloat cost = v_cost(list, i, &points[k], form, dimensions);
            vuint bits = ((vuint)cost & list->cost_bits) | list->numbers[i];
            if (form != HW_EXPANDED_IN_REACH) bits |= (vuint)(cost > list->at_reach[i]);
            own[k].second = v_min_bits(own[k].second, v_max_bits(bits, own[k].best));
            own[k].best = v_min_bits(bits, own[k].best);
        }
    }
    for (size_t k = 0; k < HW_VECTORS_TOGETHER; k++) found[k] = own[k];
}

/* Each case is a small function that is called through a table. Inlined, its loop would have no registers
 * left in WebAssembly. */
#define HW_DEFINE_TEST(name, form, dimensions)                                                               \
    static void name(const hw_cost_list *list, const uint32_t *const axes[3], size_t count,                  \
                     hw_best_two *restrict found) {                                                          \
        for (size_t i = 0; i < count; i += HW_VECTORS_TOGETHER * HW_LANES)                                   \
            hw_test_vectors(list, axes, i, form, dimensions, found + i / HW_LANES);                          \
    }
HW_DEFINE_TEST(test_in_reach_2d, HW_EXPANDED_IN_REACH, 2)
HW_DEFINE_TEST(test_in_reach_3d, HW_EXPANDED_IN_REACH, 3)
HW_DEFINE_TEST(test_expanded_2d, HW_EXPANDED, 2)
HW_DEFINE_TEST(test_expanded_3d, HW_EXPANDED, 3)
HW_DEFINE_TEST(test_direct_2d, HW_DIRECT, 2)
HW_DEFINE_TEST(test_direct_3d, HW_DIRECT, 3)

/* Fills in one of `found` for each vector of the points, and for any that are tested together with those. */
HW_INLINE void hw_test_costs(const hw_cost_list *list, const uint32_t *const axes[3], size_t count,
                             hw_cost_form form, int dimensions, hw_best_two *found) {
    static void (*const tests[][2])(const hw_cost_list *, const uint32_t *const *, size_t, hw_best_two *) = {
        [HW_EXPANDED_IN_REACH] = {test_in_reach_2d, test_in_reach_3d},
        [HW_EXPANDED] = {test_expanded_2d, test_expanded_3d},
        [HW_DIRECT] = {test_direct_2d, test_direct_3d}};
    tests[form][dimensions - 2](list, axes, count, found);
}

#endif
