#include "analysis/galaxy_index/owners/attraction.h"

typedef struct contest {
    const hw_candidates *candidates;
    const hw_space *space;
    hw_point body;
    int32_t owner;
    double strongest;
} contest;

/* Negative out of reach. */
static double attraction_of(const hw_candidates *candidates, double mass, double distance2) {
    return distance2 > candidates->reach2 ? -1 : mass / (distance2 + candidates->cell2);
}

static void enter(contest *self, uint32_t row, double attraction) {
    const hw_galaxy *rows = self->candidates->rows;
    if (attraction < self->strongest) return;
    if (self->owner == HW_NOBODY || attraction > self->strongest || rows[row].id < rows[self->owner].id) {
        self->owner = (int32_t)row;
        self->strongest = attraction;
    }
}

int32_t hw_owner_among(const hw_candidates *candidates, const hw_space *space, hw_point body,
                       const uint32_t *rows, size_t count) {
    contest self = {candidates, space, body, HW_NOBODY, 0};
    for (size_t i = 0; i < count; i++) {
        double distance2 = hw_space_distance2(space, candidates->points[rows[i]], body);
        enter(&self, rows[i], attraction_of(candidates, hw_candidate_mass(candidates, rows[i]), distance2));
    }
    return self.owner;
}

/* It rounds as a candidate's own does, so it is exact in a leaf, and elsewhere none below is greater. */
static double most_attraction(const contest *self, const hw_candidate_node *node, size_t entry,
                              bool is_leaf) {
    if (node->mass[entry] == HW_NEVER_OWNS) return -1;
    int32_t gaps[3];
    for (int axis = 0; axis < 3; axis++) {
        int64_t offset = (int32_t)(node->centre[axis][entry] - self->body.at[axis]),
                gap = HW_MAX(offset, -offset) - (is_leaf ? 0 : (int64_t)node->half[axis][entry]);
        gaps[axis] = (int32_t)-HW_MAX(gap, 0); /* half a side fits only as a negative number */
    }
    return attraction_of(self->candidates, node->mass[entry],
                         hw_space_length2(self->space, gaps[0], gaps[1], gaps[2]));
}

static void descend(contest *self, int level, size_t number) {
    const hw_candidate_node *node = &self->candidates->tree.levels[level][number];
    double most[HW_NODE_ENTRIES];
    for (size_t entry = 0; entry < HW_NODE_ENTRIES; entry++)
        most[entry] = most_attraction(self, node, entry, level == 0);
    while (true) {
        size_t best = 0;
        for (size_t entry = 1; entry < HW_NODE_ENTRIES; entry++)
            best = most[entry] > most[best] ? entry : best;
        if (most[best] < self->strongest) return;
        if (level == 0)
            enter(self, node->rows[best], most[best]);
        else
            descend(self, level - 1, number * HW_NODE_ENTRIES + best);
        most[best] = -1;
    }
}

int32_t hw_owner_at(const hw_candidates *candidates, const hw_space *space, hw_point body) {
    contest self = {candidates, space, body, HW_NOBODY, 0};
    descend(&self, candidates->tree.top, 0);
    return self.owner;
}
