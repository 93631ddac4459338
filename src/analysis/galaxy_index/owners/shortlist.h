/* For kernels: the few candidates that could own a point in a box, by branch and bound on their tree. The
 * bounds allow for rounding, so a candidate is left out only if its cost is over the limit, or over the
 * rival's, at every point of the box. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_OWNERS_SHORTLIST_H
#define HW_ANALYSIS_GALAXY_INDEX_OWNERS_SHORTLIST_H

#include <float.h>

#include "analysis/galaxy_index/candidates.h"
#include "analysis/galaxy_index/tree/node_vectors.h"

enum { HW_LONGEST_SHORTLIST = 512 };

/* Masses stay in doubles until cell^2 has been taken from the cost. In a crowd that is far narrower than a
 * cell, floats would lose the distances beside it. */
typedef double vdouble __attribute__((vector_size(8 * HW_LANES)));

/* A candidate that reaches the whole box. */
typedef struct hw_rival {
    double mass;
    float offset[3]; /* from the box's centre */
    float furthest2; /* from any point of the box */
} hw_rival;

typedef struct hw_shortlist_query {
    const hw_candidates *candidates;
    hw_query_box box;
    double limit;   /* on the cost */
    hw_rival rival; /* only the search with a rival reads it */
    size_t longest; /* that the list may be */
} hw_shortlist_query;

/* Whether the rival beats the entries at every point of the box. With an entry's inverse mass capped at the
 * rival's, the difference of their costs is concave along each axis, so it is least at one end. */
HW_INLINE vint v_beaten(const hw_shortlist_query *query, const hw_candidate_node *node, size_t first,
                        bool is_leaf, vfloat gap2, int dimensions) {
    const hw_metric *metric = &query->candidates->metric;
    vdouble mass;
    memcpy(&mass, node->mass + first, sizeof mass);
    vdouble ratio = query->rival.mass / mass;
    vfloat inverse_mass = __builtin_convertvector(ratio, vfloat), capped = v_min(inverse_mass, v_all(1)),
           bias = __builtin_convertvector((ratio - 1) * metric->cell2, vfloat),
           lead = bias + (inverse_mass - capped) * gap2;
    vint wraps = {0}; /* another periodic image of it is nearer in part of the box */
    for (int axis = 0; axis < dimensions; axis++) {
        float step = query->candidates->tree.step[axis];
        vfloat offset = v_entry_offset(node, first, &query->box, axis), least = v_all(INFINITY),
               half = is_leaf ? v_all(0) : v_load(node->half[axis] + first);
        wraps |= v_abs(offset) + half + query->box.half[axis] >= 0x1p31F / HW_HALF_SLACK;
        for (int side = -1; side <= 1; side += 2) {
            float end = (float)side * query->box.half[axis],
                  to_rival = query->rival.offset[axis] - end * step;
            vfloat gap = v_max(v_abs(offset - end) - half, v_all(0)) * step;
            least = v_min(least, capped * gap * gap - to_rival * to_rival);
        }
        lead += least;
    }
    return ~wraps & (lead > (HW_DISTANCE_SLACK - 1) * (query->rival.furthest2 + v_abs(bias)) + metric->tie);
}

HW_INLINE size_t hw_open_nodes(const hw_shortlist_query *given, int level, const uint32_t *nodes,
                               size_t node_count, uint32_t *found, bool is_leaf, bool has_rival,
                               int dimensions) {
    const hw_query_box box = given->box;
    const hw_candidate_tree *tree = &given->candidates->tree;
    const hw_candidate_node *all = tree->levels[level];
    const float step[3] = {tree->step[0], tree->step[1], tree->step[2]},
                reach2 = given->candidates->metric.maybe_in2;
    const double limit = given->limit * HW_COST_SLACK * HW_DISTANCE_SLACK,
                 cell2 = given->candidates->metric.cell2 * HW_DISTANCE_SLACK - FLT_MIN;
    size_t count = 0;
    for (size_t i = 0; i < node_count && count <= given->longest; i++) {
        const hw_candidate_node *node = &all[nodes[i]];
        for (size_t first = 0; first < HW_NODE_ENTRIES; first += HW_LANES) {
            vdouble mass;
            memcpy(&mass, node->mass + first, sizeof mass);
            vfloat gap2 = v_entry_gap2(node, first, is_leaf, &box, step, dimensions),
                   most2 = v_min(__builtin_convertvector(mass * limit - cell2, vfloat), v_all(reach2));
            if (has_rival) most2 = v_keep(~v_beaten(given, node, first, is_leaf, gap2, dimensions), most2);
            count += v_list_entries(found + count, nodes[i], first, v_choose_below(gap2, most2, HW_LANES));
        }
    }
    return count;
}

/* A level at a time, so that no branch depends on a single node. Each level's numbers go in the list of its
 * parity, so the candidates' places end in the first. Returns how many they are, or over `longest`. */
HW_INLINE size_t hw_shortlist(const hw_shortlist_query *query,
                              uint32_t lists[2][HW_LONGEST_SHORTLIST + HW_NODE_ENTRIES], bool has_rival,
                              int dimensions) {
    int level = query->candidates->tree.top;
    size_t count = 1;
    lists[(level + 1) % 2][0] = 0;
    for (; level > 0; level--) {
        count = hw_open_nodes(query, level, lists[(level + 1) % 2], count, lists[level % 2], false, has_rival,
                              dimensions);
        if (count > query->longest) return count;
    }
    return hw_open_nodes(query, 0, lists[1], count, lists[0], true, has_rival, dimensions);
}

#endif
