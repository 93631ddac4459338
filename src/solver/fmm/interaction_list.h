/* For the tree walk: a group of targets and its interaction list. With a cut-off, the list is culled for ever
 * smaller parts of the group, so that most of the pairs that are summed are within it. */
#ifndef HW_SOLVER_FMM_INTERACTION_LIST_H
#define HW_SOLVER_FMM_INTERACTION_LIST_H

#include "solver/fmm/offsets.h"
#include "solver/fmm/tree_walk_kernels.h"

enum { MOST_WAITING = 512 }; /* so that they stay in the nearest cache */
enum { SUBGROUP = 12, TIGHT_SUBGROUP = 32, CULL_SHRINKAGE = 3, LAST_LIST = HW_LIST_LEVELS - 1 };
static const float TIGHT_SIZE2 = 0.02F; /* so small that dividing it would shorten no list by much */

typedef struct float_box {
    float centre[3], half[3];
} float_box;

/* A run of the group, whose list is culled from list `from` into list `to`. Those in the last list are
 * summed. */
typedef struct group_part {
    float_box box;
    uint8_t first, count, from, to;
} group_part;

typedef struct group {
    const hw_tree_walk *walk;
    hw_walk_space *space;
    size_t first, count;
    origin from;
    float_box box;
    float min_softening;
    bool fine;             /* whether positions are taken more finely than the lattice */
    bool lists_softenings; /* whether any source at all could be softer than a target */
    size_t part_count;     /* 0: the whole group sums the first list */
    size_t work;           /* of all the walker's groups so far */
    group_part parts[2 * HW_GROUP_SIZE];
} group;

static float_box box_of(const hw_pair_targets *targets, size_t first, size_t count) {
    float_box box;
    for (int axis = 0; axis < 3; axis++) {
        const float *at = targets->position[axis] + first;
        vfloat high = v_all(at[0]), negative_low = -high;
        for (size_t i = 0; i < count; i += HW_LANES) {
            vfloat some = v_select(v_within(i, count), v_load(at + i), v_all(at[0]));
            high = v_max(some, high);
            negative_low = v_max(-some, negative_low);
        }
        float greatest = v_greatest(high), least = -v_greatest(negative_low);
        box.centre[axis] = (greatest + least) / 2;
        box.half[axis] = (greatest - least) / 2;
    }
    return box;
}

HW_INLINE float size2_of(const float half[3]) {
    return half[0] * half[0] + half[1] * half[1] + half[2] * half[2];
}

static void plan_parts(group *self, size_t first, size_t count, int list, size_t culled_for) {
    bool culls = count * CULL_SHRINKAGE <= culled_for && count > SUBGROUP && list + 1 < LAST_LIST;
    if (culls || count <= TIGHT_SUBGROUP) {
        group_part next = {box_of(&self->space->targets, first, count), (uint8_t)first, (uint8_t)count,
                           (uint8_t)list, LAST_LIST};
        if (count <= (size2_of(next.box.half) < TIGHT_SIZE2 ? TIGHT_SUBGROUP : SUBGROUP)) {
            if (count < self->count) self->parts[self->part_count++] = next;
            return;
        }
        if (culls) {
            next.to = (uint8_t)++list;
            self->parts[self->part_count++] = next;
            culled_for = count;
        }
    }
    size_t middle =
        hw_sorted_divide(&self->walk->targets->tree.sorted, self->first + first, count) - self->first;
    plan_parts(self, first, middle - first, list, culled_for);
    plan_parts(self, middle, first + count - middle, list, culled_for);
}

/* Appends those sources that are within the cut-off of the box. */
HW_INLINE void cull_in(const hw_source_list *from, float_box box, hw_source_list *to, bool softenings,
                       int dimensions) {
    size_t length = to->count;
    for (size_t i = 0, count = from->count; i < count; i += HW_LANES) {
        vfloat position[3], gap2 = {0};
        for (int axis = 0; axis < dimensions; axis++) {
            position[axis] = v_load(from->fields[axis] + i);
            vfloat gap = v_max(v_abs(position[axis] - box.centre[axis]) - box.half[axis], v_all(0));
            gap2 = v_fma(gap, gap, gap2);
        }
        vchoice choice = v_choose_below(gap2, v_all(1), HW_LANES);
        for (int axis = 0; axis < dimensions; axis++)
            v_store_chosen(to->fields[axis] + length, (vuint)position[axis], choice);
        for (int field = HW_LIST_MASS; field <= (softenings ? HW_LIST_SOFTENING : HW_LIST_MASS); field++)
            v_store_chosen(to->fields[field] + length, v_load_bits(from->fields[field] + i), choice);
        length += v_chosen_count(choice);
    }
    to->count = length;
}

static void cull(hw_source_list *from, const float_box *box, hw_source_list *to, bool softenings,
                 int dimensions) {
    if (dimensions == 2)
        cull_in(from, *box, to, softenings, 2);
    else if (softenings)
        cull_in(from, *box, to, true, 3);
    else
        cull_in(from, *box, to, false, 3);
}

/* Fills the last vector up with sources that no cull keeps. */
HW_INLINE void end_list(hw_source_list *list) {
    v_store(list->fields[0] + list->count, v_all(INFINITY));
}

/* Sources that may be out of the whole group's reach wait in the last list, since one long cull is much
 * quicker than many short ones. */
static void cull_waiting(group *self) {
    hw_source_list *lists = self->space->lists;
    if (lists[LAST_LIST].count == 0) return;
    end_list(&lists[LAST_LIST]);
    cull(&lists[LAST_LIST], &self->box, lists, self->lists_softenings, self->space->targets.dimensions);
    lists[LAST_LIST].count = 0;
}

/* Sums the first list for every target, and empties it. */
static void use_list(group *self) {
    hw_source_list *lists = self->space->lists;
    hw_pair_targets *targets = &self->space->targets;
    const hw_pair_kernels *pairs = hw_pair_kernels_for(self->walk->isa);
    cull_waiting(self);
    end_list(lists);
    if (self->part_count == 0) {
        pairs->add(lists, targets, 0, self->count);
        self->work += lists->count * self->count;
    }
    for (const group_part *part = self->parts; part < self->parts + self->part_count; part++) {
        lists[part->to].count = 0;
        cull(&lists[part->from], &part->box, &lists[part->to], targets->mixed, targets->dimensions);
        if (part->to != LAST_LIST) end_list(&lists[part->to]);
        if (part->to == LAST_LIST) pairs->add(&lists[LAST_LIST], targets, part->first, part->count);
        self->work +=
            lists[part->from].count + (part->to == LAST_LIST ? lists[LAST_LIST].count * part->count : 0);
    }
    lists->count = lists[LAST_LIST].count = 0;
}

HW_INLINE void make_room(group *self, size_t count) {
    hw_source_list *lists = self->space->lists;
    if (lists->count + lists[LAST_LIST].count + count <= HW_LIST_LENGTH &&
        lists[LAST_LIST].count < MOST_WAITING)
        return;
    cull_waiting(self);
    if (lists->count + count > HW_LIST_LENGTH) use_list(self);
}

HW_INLINE void list_particles_in(const group *self, hw_source_list *list, size_t first, size_t count,
                                 int dimensions, bool fine) {
    const hw_tree *tree = &self->walk->sources->tree;
    const position_arrays arrays = positions_of(tree);
    const origin from = self->from;
    const float *mass = tree->sorted.mass + first,
                *softening = self->lists_softenings ? tree->sorted.softening + first : NULL;
    const size_t length = list->count;
    for (size_t i = 0; i < count; i += HW_LANES) {
        for (int axis = 0; axis < dimensions; axis++)
            v_store(list->fields[axis] + length + i, v_offset(&arrays, first + i, &from, axis, fine));
        v_store(list->fields[HW_LIST_MASS] + length + i, v_load(mass + i));
        if (softening) v_store(list->fields[HW_LIST_SOFTENING] + length + i, v_load(softening + i));
    }
    list->count = length + count;
}

HW_INLINE void list_particles(group *self, size_t first, size_t count, bool in_reach) {
    make_room(self, count);
    hw_source_list *list = self->space->lists + (in_reach ? 0 : LAST_LIST);
    if (self->space->targets.dimensions == 2)
        list_particles_in(self, list, first, count, 2, self->fine);
    else if (self->fine)
        list_particles_in(self, list, first, count, 3, true);
    else
        list_particles_in(self, list, first, count, 3, false);
}

/* Pseudo-particles (Kawai and Makino 2001, ApJ 550, L143) have a cell's mass, centre and second moments, so
 * the pair kernel itself gives its field to quadrupole order, softening and cut-off included. They are the
 * corners of a cube, sheared by the Cholesky factor. Their softenings are evenly spaced, in an order that
 * follows no axis. */
static void list_pseudo_particles(group *self, uint32_t number) {
    typedef float eight __attribute__((vector_size(32), aligned(4), may_alias));
    const float spacing = 0.2182179F; /* 1 / sqrt(21), for a variance of 1 */
    const eight x = {-1, 1, -1, 1, -1, 1, -1, 1}, y = {-1, -1, 1, 1, -1, -1, 1, 1},
                z = {-1, -1, -1, -1, 1, 1, 1, 1};
    const eight corners[] = {x, y, z, (4 * x * y * z + 2 * x * y + x * z) * spacing}, none = {0};
    const hw_cell *cell = (const hw_cell *)self->walk->sources->cells.data + number;
    const hw_multipole *multipole = hw_multipole_of(self->walk->sources, number);
    hw_source_list *list = self->space->lists;
    make_room(self, 8);
    const float *factor = multipole->factor;
    for (int row = 0; row < 4; row++) {
        eight values = none + multipole->mean_softening;
        if (row < 3)
            values = none + ((float)(int32_t)(cell->centre[row] - self->from.point[row]) *
                                 self->walk->sources->tree.step[row] +
                             (cell->offset[row] - self->from.beyond[row]));
        for (int column = 0; column <= row; column++) values += corners[column] * *factor++;
        *(eight *)(list->fields[row < 3 ? row : HW_LIST_SOFTENING] + list->count) = values;
    }
    *(eight *)(list->fields[HW_LIST_MASS] + list->count) = none + cell->mass / 8;
    list->count += 8;
}

#endif
