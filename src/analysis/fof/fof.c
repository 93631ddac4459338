#include "analysis/fof/fof.h"

#include "analysis/fof/centre.h"
#include "analysis/fof/group_labels.h"
#include "analysis/fof/linking.h"
#include "analysis/fof/whole_groups.h"
#include "analysis/subhalos/workspace.h"
#include "base/maths.h"
#include "base/sort.h"
#include "particles/positions/lattice_view.h"

/* A group that is large enough to be a halo, and its run of the points and places. */
typedef struct group {
    uint32_t first, count;
    hw_point first_point; /* in Morton order, by which groups of one mass are ranked */
    double position[3], velocity[3], mass;
    double radius; /* from the position to the farthest member */
} group;

typedef struct fof_job {
    hw_copies copies;
    hw_store *store; /* the copies', in which this rank's groups are whole */
    double a;
    hw_fof_forest forest;
    hw_lengths step; /* the tree's, which is freed before the groups are measured */
    hw_buffer groups, members, ends, coordinates, order, labels, rows_of_groups;
    size_t group_count, member_count;
    hw_received everyones; /* the groups of all the ranks */
    hw_points points, spare;
    hw_place *places;
    const int32_t *row_of_group;
    int32_t *halo_of;
    hw_fof_extras *extras; /* NULL unless they are wanted */
    bool wants_centres;
} fof_job;

static hw_status reserve_points(fof_job *self, size_t members, hw_error *error) {
    uint64_t own = members + HW_MOST_LANES, spare = (uint64_t)members * HW_SPARE_PER_MEMBER +
                                                    (uint64_t)(self->group_count + 1) * HW_MOST_LANES;
    HW_TRY(hw_buffer_reserve(&self->coordinates, 3 * (own + spare), sizeof(uint32_t), error));
    for (size_t axis = 0; axis < 3; axis++) {
        self->points.axes[axis] = (uint32_t *)self->coordinates.data + axis * (size_t)(own + spare);
        self->spare.axes[axis] = self->points.axes[axis] + own;
    }
    return HW_OK;
}

/* Lists the members of each group that is large enough side by side, by their indices among the sorted
 * particles. */
static hw_status collect_groups(fof_job *self, uint32_t fewest, hw_error *error) {
    size_t count = self->forest.tree.sorted.count;
    void *scratch, *parents = self->forest.parents.data;
    HW_TRY(hw_store_scratch(self->store, (uint64_t)count * sizeof(uint32_t), &scratch, error));
    self->group_count = hw_label_groups(self->store->workers, parents, count, fewest, scratch);
    HW_TRY(hw_sort_by_label(self->store->workers,
                            (hw_labelled){count, parents, .label_count = self->group_count}, &self->members,
                            &self->ends, error));
    self->places = self->members.data;
    HW_TRY(hw_buffer_reserve(&self->groups, self->group_count, sizeof(group), error));
    const uint32_t *ends = self->ends.data;
    self->member_count = self->group_count ? ends[self->group_count - 1] : 0;
    return reserve_points(self, self->member_count, error);
}

/* A pass of its own, since measuring a group reads whole vectors, which run on into the next group. */
static void fetch_members(void *context, size_t first, size_t end) {
    const fof_job *self = context;
    const hw_sorted *sorted = &self->forest.tree.sorted;
    for (size_t i = first; i < end; i++) {
        for (int axis = 0; axis < 3; axis++) self->points.axes[axis][i] = sorted->axes[axis][self->places[i]];
        self->places[i] = sorted->places[self->places[i]];
    }
}

static size_t group_start(const fof_job *self, size_t number) {
    return number > 0 ? ((const uint32_t *)self->ends.data)[number - 1] : 0;
}

static size_t group_size(void *context, size_t number) {
    return group_start(context, number + 1) - group_start(context, number);
}

typedef struct group_members {
    const hw_store *store;
    const hw_place *places;
    hw_place centre;
} group_members;

static hw_totals find_farthest(void *context, size_t first, size_t end) {
    const group_members *own = context;
    hw_particle_set particles = hw_store_arrays(own->store, HW_ALL_KINDS);
    double farthest = 0;
    for (size_t i = first; i < end; i++) {
        double distance = hw_set_distance(&particles, &own->store->space, own->centre, own->places[i]);
        farthest = HW_MAX(farthest, distance);
    }
    return (hw_totals){.greatest = {farthest}};
}

static hw_status centre_group(const fof_job *self, group *own, size_t number, hw_compute compute,
                              hw_error *error) {
    hw_group_points points = {
        hw_points_from(self->points, own->first, own->count),
        hw_points_from(self->spare, (size_t)own->first * HW_SPARE_PER_MEMBER + number * HW_MOST_LANES, 0),
        self->step, compute};
    size_t member;
    HW_TRY(hw_group_centre(&points, &member, error));
    hw_place centre = self->places[own->first + member];
    for (int axis = 0; axis < 3; axis++)
        own->position[axis] = hw_table_coordinate(&self->store->tables[hw_place_kind(centre)],
                                                  &self->store->space, axis, hw_place_slot(centre));
    group_members members = {self->store, self->places + own->first, centre};
    if (self->extras)
        own->radius = hw_parallel_reduce(compute.workers, own->count, find_farthest, &members).greatest[0];
    return HW_OK;
}

/* The momentum, and then the mass. */
static hw_totals sum_members(void *context, size_t first, size_t end) {
    const group_members *own = context;
    hw_totals totals = {0};
    for (size_t i = first; i < end; i++) {
        const hw_table *table = &own->store->tables[hw_place_kind(own->places[i])];
        size_t slot = hw_place_slot(own->places[i]);
        double mass = hw_table_mass(table, slot);
        for (int axis = 0; axis < 3; axis++)
            totals.sums[axis] += mass * *HW_AT(float, table, HW_VX + axis, slot);
        totals.sums[3] += mass;
    }
    return totals;
}

static hw_status measure_group(void *context, size_t number, hw_workspace *workspace, hw_error *error) {
    const fof_job *self = context;
    hw_compute compute = hw_workspace_compute(workspace);
    size_t first = group_start(self, number), count = group_size(context, number);
    hw_totals totals = hw_parallel_reduce(compute.workers, count, sum_members,
                                          &(group_members){self->store, .places = self->places + first});
    group *own = (group *)self->groups.data + number;
    *own = (group){(uint32_t)first, (uint32_t)count, .mass = totals.sums[3]};
    for (int axis = 0; axis < 3; axis++) {
        own->first_point.at[axis] = self->points.axes[axis][first];
        own->velocity[axis] = own->mass > 0 ? totals.sums[axis] / own->mass / self->a : 0;
    }
    return self->wants_centres ? centre_group(self, own, number, compute, error) : HW_OK;
}

static void mark_members(void *context, size_t first, size_t end) {
    const fof_job *self = context;
    size_t number = 0;
    for (size_t last = self->group_count - 1; number < last;) {
        size_t middle = (number + last) / 2;
        if (group_start(self, middle + 1) > first)
            last = middle;
        else
            number = middle + 1;
    }
    for (size_t i = first; i < end; i++) {
        hw_place place = self->places[i];
        number += i == group_start(self, number + 1);
        self->halo_of[hw_table_row(&self->store->tables[hw_place_kind(place)], hw_place_slot(place))] =
            self->row_of_group[number];
    }
}

/* Heaviest first, and then along the Morton curve, so that it does not matter which rank found which. */
static hw_status order_groups(fof_job *self, hw_keyed **order, hw_error *error) {
    const group *groups = self->everyones.items;
    size_t count = self->everyones.count, room = hw_round_up(count + 1, HW_MOST_LANES);
    HW_TRY(hw_buffer_reserve(&self->order, room, 2 * sizeof(hw_keyed), error));
    hw_particle_set firsts = {.of[HW_DARK] = hw_test_particles(count), .edits = 1, .moves = 1};
    for (size_t axis = 0; axis < 3; axis++) {
        uint32_t *along = (uint32_t *)self->order.data + axis * room;
        for (size_t i = 0; i < count; i++) along[i] = groups[i].first_point.at[axis];
        firsts.of[HW_DARK].position[axis] = along;
    }
    hw_sorted sorted = {0};
    hw_status status = hw_sorted_gather(&sorted, &(hw_sorted_def){&self->store->space, .particles = &firsts},
                                        hw_store_compute(self->store), error);
    *order = self->order.data;
    for (size_t i = 0; status == HW_OK && i < count; i++) {
        size_t number = hw_place_slot(sorted.places[i]);
        (*order)[i] = (hw_keyed){~hw_key_of(groups[number].mass), (uint32_t)number};
    }
    hw_sorted_free(&sorted);
    if (status == HW_OK) hw_sort_keyed(*order, count);
    return status;
}

static hw_status make_catalogue(fof_job *self, hw_fof *found, hw_ranks *ranks, hw_error *error) {
    hw_halos *halos = &found->halos;
    HW_TRY(hw_ranks_gather(ranks, self->groups.data, self->group_count, sizeof(group), HW_EVERY_RANK,
                           &self->everyones, error));
    halos->count = self->everyones.count;
    if (halos->count > HW_MAX_PARTICLES)
        return HW_FAIL(error, HW_NO_MEMORY, "there are %zu halos, and a catalogue holds at most %d",
                       halos->count, HW_MAX_PARTICLES);
    hw_keyed *order;
    HW_TRY(order_groups(self, &order, error));
    HW_TRY(hw_buffer_reserve(&found->rows, halos->count, sizeof(hw_halo), error));
    HW_TRY(hw_buffer_reserve(&self->rows_of_groups, halos->count + 1, sizeof(int32_t), error));
    if (self->extras) HW_TRY(hw_buffer_reserve(&self->extras->radii, halos->count, sizeof(double), error));
    hw_halo *rows = found->rows.data;
    int32_t *row_of_group = self->rows_of_groups.data;
    for (size_t row = 0; row < halos->count; row++) {
        const group *own = (const group *)self->everyones.items + order[row].value;
        row_of_group[order[row].value] = (int32_t)row;
        rows[row] = (hw_halo){.mass = own->mass, .members = own->count};
        memcpy(rows[row].position, own->position, sizeof own->position);
        memcpy(rows[row].velocity, own->velocity, sizeof own->velocity);
        if (self->extras) ((double *)self->extras->radii.data)[row] = own->radius;
        halos->members += own->count;
    }
    for (int rank = 0; rank < hw_rank(ranks); rank++) row_of_group += self->everyones.from_each[rank];
    self->row_of_group = row_of_group;
    halos->rows = rows;
    halos->heaviest = halos->count > 0 ? rows[0].mass : 0;
    return HW_OK;
}

static hw_status clear_labels(hw_buffer *labels, hw_store *store, hw_error *error) {
    size_t count = hw_store_count(store, HW_ALL_KINDS);
    HW_TRY(hw_buffer_reserve(labels, count + 1, sizeof(int32_t), error));
    _Static_assert(HW_NOBODY == -1, "every bit is set");
    hw_parallel_fill(store->workers, labels->data, UINT8_MAX, count * sizeof(int32_t));
    return HW_OK;
}

static hw_status label_members(fof_job *self, hw_fof *found, hw_store *originals, hw_error *error) {
    hw_buffer *labels = self->store == originals ? &found->halo_of : &self->labels;
    HW_TRY(clear_labels(&found->halo_of, originals, error));
    if (labels != &found->halo_of) HW_TRY(clear_labels(labels, self->store, error));
    self->halo_of = labels->data;
    hw_parallel_ranges(self->store->workers, self->member_count, mark_members, self);
    hw_buffer_free(&self->members);
    hw_buffer_free(&self->coordinates);
    found->halos.halo_of = found->halo_of.data;
    return hw_copies_answer(&self->copies, self->halo_of, found->halo_of.data, error);
}

/* A tree of the caller's own store is handed over, if it is wanted. */
static void release_forest(fof_job *self, const hw_store *originals) {
    self->step = self->forest.tree.step;
    if (self->store != originals) {
        hw_store_free_scratch(self->store);
    } else if (self->extras) {
        self->extras->tree = self->forest.tree;
        self->forest.tree = (hw_tree){0};
    }
    hw_fof_forest_free(&self->forest);
    self->forest = (hw_fof_forest){0};
}

static hw_status find(fof_job *self, hw_fof *fof, hw_store *store, hw_halos_def def, hw_error *error) {
    HW_TRY(hw_halos_def_settle(&def, store, error));
    fof->halos = (hw_halos){.def = def, .bodies = hw_store_total(store, def.bodies)};
    HW_TRY(hw_whole_groups_fetch(&self->copies, store, &def, error));
    self->store = self->copies.store;
    HW_TRY(hw_lattice_view_fit(self->store, def.link_length, error));
    hw_particle_set linked = hw_store_arrays(self->store, def.bodies);
    HW_TRY(hw_fof_link(&self->forest, self->store, &linked, def.link_length, error));
    HW_TRY(collect_groups(self, (uint32_t)def.min_members, error));
    hw_parallel_ranges(store->workers, self->member_count, fetch_members, self);
    release_forest(self, store);
    HW_TRY(hw_for_groups(hw_store_compute(store),
                         (hw_group_tasks){self->group_count, group_size, measure_group, self}, error));
    HW_TRY(make_catalogue(self, fof, store->ranks, error));
    return label_members(self, fof, store, error);
}

hw_status hw_fof_find(hw_fof *fof, hw_store *store, hw_halos_def def, double a, hw_fof_extras *kept,
                      hw_error *error) {
    /* A caller that searches round bare groups, as the tracker does, has centres of its own. */
    fof_job self = {.a = a, .extras = kept, .wants_centres = !(kept && def.groups_only)};
    hw_status status = find(&self, fof, store, def, error);
    hw_fof_forest_free(&self.forest);
    hw_copies_free(&self.copies);
    hw_received_free(&self.everyones);
    hw_buffer *buffers[] = {&self.groups, &self.members, &self.ends,          &self.coordinates,
                            &self.order,  &self.labels,  &self.rows_of_groups};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
    return status;
}

void hw_fof_free(hw_fof *fof) {
    hw_buffer_free(&fof->rows);
    hw_buffer_free(&fof->halo_of);
}
