#include "analysis/subhalos/phase_space/neighbour_kernels.h"

#include <float.h>

#include "base/simd/simd.h"

/* The low bits of a squared distance are replaced by the candidate's number, so that a list of them is sorted
 * by minima and maxima alone. A search ends when it has run out of numbers, which bounds its cost. */
enum { MOST_VISITS = 256, MOST_CANDIDATES = MOST_VISITS * HW_KD_LEAF, VECTORS = HW_KD_LEAF / HW_LANES };

enum { MOST_DEPTH = 32 };

/* The search is approximate: it skips a node unless that could hold a point this many times nearer, in
 * squared distance, than the furthest so far. That more than halves its cost and finds the same subhalos. */
static const float SLACK2 = 3;

/* Keeps a distance of 0 from becoming a denormal number, which is slow. */
static const float LEAST_DISTANCE2 = 1e-30F;

typedef struct search {
    const hw_kd_tree *tree;
    vfloat at[VECTORS][HW_PHASE_AXES];
    vfloat best[VECTORS][HW_NEIGHBOURS];
    size_t visited[MOST_VISITS], visits;
} search;

HW_INLINE void scan_leaf(search *self, hw_kd_node leaf, int vector, bool is_own) {
    float *const *fields = self->tree->points.fields;
    size_t first = leaf.first * HW_KD_LEAF;
    int count = (int)(hw_kd_points_end(self->tree, leaf) - first), nearer = 0;
    vfloat keys[HW_KD_LEAF], *best = self->best[vector], worst = best[HW_NEIGHBOURS - 1];
    for (int i = 0; i < count; i++) {
        vfloat distance2 = v_all(LEAST_DISTANCE2);
#pragma GCC unroll 6
        for (int axis = 0; axis < HW_PHASE_AXES; axis++) {
            vfloat apart = self->at[vector][axis] - fields[axis][first + (size_t)i];
            distance2 += apart * apart;
        }
        if (is_own) distance2 = v_select(v_lanes() + vector * HW_LANES == i, v_all(FLT_MAX), distance2);
        keys[nearer] = (vfloat)(((vint)distance2 & -MOST_CANDIDATES) | ((int)self->visits * HW_KD_LEAF + i));
        nearer += v_any(keys[nearer] < worst);
    }
    for (int i = 0; i < nearer; i++) {
        vfloat key = keys[i];
#pragma GCC unroll 16
        for (int rank = 0; rank < HW_NEIGHBOURS; rank++) {
            vfloat held = best[rank];
            best[rank] = v_min(held, key);
            key = v_max(held, key);
        }
    }
}

/* A node, and each point's squared distance from its box times the slack. */
typedef struct approach {
    vfloat gaps2[VECTORS];
    hw_kd_node node;
} approach;

HW_INLINE void measure_gaps(const search *self, hw_kd_node node, approach *to) {
    const hw_kd_box *box = hw_kd_box_of(self->tree, node);
    to->node = node;
    for (int vector = 0; vector < VECTORS; vector++) {
        vfloat gap2 = {0};
#pragma GCC unroll 6
        for (int axis = 0; axis < HW_PHASE_AXES; axis++) {
            vfloat at = self->at[vector][axis];
            vfloat gap = at - v_min(v_max(at, v_all(box->low[axis])), v_all(box->high[axis]));
            gap2 = axis == 0 ? gap * gap : gap2 + gap * gap;
        }
        to->gaps2[vector] = gap2 * SLACK2;
    }
}

HW_INLINE vint reaching(const search *self, const approach *to, int vector) {
    return to->gaps2[vector] < (vfloat)((vint)self->best[vector][HW_NEIGHBOURS - 1] & -MOST_CANDIDATES);
}

HW_INLINE bool reaches(const search *self, const approach *to) {
    vint any = {0};
    for (int vector = 0; vector < VECTORS; vector++) any |= reaching(self, to, vector);
    return v_any(any);
}

static float centres_apart2(const hw_kd_box *a, const hw_kd_box *b) {
    float sum = 0;
    for (int axis = 0; axis < HW_PHASE_AXES; axis++) {
        float apart = a->low[axis] + a->high[axis] - b->low[axis] - b->high[axis];
        sum += apart * apart;
    }
    return sum;
}

/* Depth first, and the nearer child first. Both children are measured at once, and put on the stack without a
 * branch, since whether they are wanted is close to random. */
static void visit(search *self, hw_kd_node root, const hw_kd_box *home) {
    approach stack[MOST_DEPTH + 2];
    measure_gaps(self, root, stack);
    for (approach *top = stack + 1; top > stack && self->visits < MOST_VISITS;) {
        hw_kd_node node = (--top)->node;
        if (!reaches(self, top)) continue;
        if (hw_kd_is_leaf(node)) {
            for (int vector = 0; vector < VECTORS; vector++)
                if (v_any(reaching(self, top, vector))) scan_leaf(self, node, vector, false);
            self->visited[self->visits++] = node.first;
            continue;
        }
        const hw_kd_node children[] = {hw_kd_child(node, false), hw_kd_child(node, true)};
        approach both[2];
        for (int i = 0; i < 2; i++) measure_gaps(self, children[i], &both[i]);
        bool second_is_nearer = centres_apart2(hw_kd_box_of(self->tree, children[1]), home) <
                                centres_apart2(hw_kd_box_of(self->tree, children[0]), home);
        const bool wanted[] = {reaches(self, &both[0]), reaches(self, &both[1])};
        bool are_both = wanted[0] && wanted[1];
        /* One that is not wanted goes above the new top. */
        size_t place_of_first = are_both ? !second_is_nearer : wanted[1];
        top[place_of_first] = both[0];
        top[!place_of_first] = both[1];
        top += wanted[0] + wanted[1];
    }
}

/* Scans the leaf itself, and then the siblings of its ancestors on the way back up. Returns its box. */
static const hw_kd_box *search_outward(search *self, hw_kd_node node, size_t leaf) {
    if (hw_kd_is_leaf(node)) {
        for (int vector = 0; vector < VECTORS; vector++) scan_leaf(self, node, vector, true);
        self->visited[self->visits++] = leaf;
        return hw_kd_box_of(self->tree, node);
    }
    bool in_second = leaf >= hw_kd_child(node, true).first;
    const hw_kd_box *home = search_outward(self, hw_kd_child(node, in_second), leaf);
    visit(self, hw_kd_child(node, !in_second), home);
    return home;
}

static void find(const hw_kd_tree *tree, size_t leaf, hw_neighbours *all) {
    search self;
    self.tree = tree;
    self.visits = 0;
    size_t first = leaf * HW_KD_LEAF;
    for (size_t vector = 0; vector < VECTORS; vector++) {
        for (int axis = 0; axis < HW_PHASE_AXES; axis++)
            self.at[vector][axis] = v_load(tree->points.fields[axis] + first + vector * HW_LANES);
        /* Lanes past the last point want nothing. */
        vfloat unfilled = v_keep(v_within(first + vector * HW_LANES, tree->points.count), v_all(FLT_MAX));
        for (int rank = 0; rank < HW_NEIGHBOURS; rank++) self.best[vector][rank] = unfilled;
    }
    search_outward(&self, hw_kd_root(tree), leaf);
    for (size_t i = 0; i < HW_KD_LEAF && first + i < tree->points.count; i++) {
        all[first + i].spread = 0;
        for (int rank = 0; rank < HW_NEIGHBOURS; rank++) {
            vint key = (vint)self.best[i / HW_LANES][rank];
            size_t candidate = (size_t)(key[i % HW_LANES] & (MOST_CANDIDATES - 1));
            all[first + i].of[rank] =
                (uint32_t)(self.visited[candidate / HW_KD_LEAF] * HW_KD_LEAF + candidate % HW_KD_LEAF);
            all[first + i].spread += ((vfloat)(key & -MOST_CANDIDATES))[i % HW_LANES];
        }
    }
}

HW_DEFINE_KERNELS(hw_neighbour_kernels) = {find};
