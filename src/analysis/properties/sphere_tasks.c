#include "analysis/properties/sphere_tasks.h"

#include "base/maths.h"
#include "base/sort.h"
#include "particles/domains/copies.h"

/* A sphere is copied this much wider than was asked for, so that most need only one round. */
static const double MARGIN = 1.4;

/* Among ranks the tasks are dealt into batches, so that only some of the spheres' copies are held at once. */
enum { FEWEST_IN_BATCH = 16, MOST_BATCHES = 6 };

typedef struct pending {
    uint32_t task;
    int32_t home;
    double radius; /* to be copied; 0 once the task is done */
} pending;

typedef struct rounds {
    const hw_sphere_search *own; /* of this rank's particles */
    hw_sphere_tasks tasks;
    hw_ranks *ranks;
    pending *waiting; /* on every rank, in the order of their homes */
    size_t waiting_count;
    pending *mine; /* this rank's run of those */
    size_t mine_count;
    const hw_sphere_search *search; /* that has their particles */
    hw_copies copies;
    hw_sphere_search of_copies;
    hw_buffer list, orders, sent_to, outcomes;
    size_t order_count;
    hw_received received;
} rounds;

static hw_status list_tasks(rounds *self, size_t batch, size_t batches, hw_error *error) {
    const hw_store *store = self->own->store;
    size_t count = self->waiting_count = hw_divide_up(self->tasks.count - batch, batches);
    HW_TRY(hw_buffer_reserve(&self->list, count, sizeof(pending), error));
    HW_TRY(hw_buffer_reserve(&self->outcomes, count, 2 * sizeof(hw_keyed), error));
    hw_keyed *order = self->outcomes.data;
    for (size_t i = 0; i < count; i++) {
        size_t task = batch + i * batches;
        hw_point point;
        if (self->ranks)
            HW_TRY(hw_space_place(&store->space, self->tasks.start(self->tasks.context, task).centre, &point,
                                  error));
        order[i] =
            (hw_keyed){self->ranks ? (uint64_t)hw_point_owner(&store->domains, point) : 0, (uint32_t)task};
    }
    hw_sort_keyed(order, count);
    self->waiting = self->list.data;
    for (size_t i = 0; i < count; i++) {
        double radius = MARGIN * self->tasks.start(self->tasks.context, order[i].value).radius;
        self->waiting[i] = (pending){order[i].value, (int32_t)order[i].key, self->ranks ? radius : INFINITY};
    }
    return HW_OK;
}

/* The spheres of one home come together, so a particle need only remember the last rank that it was sent to.
 */
static hw_status order_copies(void *context, size_t group, hw_workspace *workspace, hw_error *error) {
    (void)group;
    rounds *self = context;
    const hw_store *store = self->own->store;
    size_t particles = hw_store_count(store, HW_ALL_KINDS);
    hw_sphere *sphere = hw_workspace_sphere(workspace, error);
    if (!sphere) return HW_NO_MEMORY;
    HW_TRY(hw_buffer_reserve(&self->sent_to, particles, sizeof(int32_t), error));
    int32_t *sent_to = self->sent_to.data;
    for (size_t row = 0; row < particles; row++) sent_to[row] = -1;
    for (const pending *own = self->waiting; own < self->waiting + self->waiting_count; own++) {
        const double *centre = self->tasks.start(self->tasks.context, own->task).centre;
        HW_TRY(hw_sphere_near(sphere, self->own, centre, own->radius, error));
        HW_TRY(hw_buffer_grow(&self->orders, self->order_count + sphere->members.count, self->order_count,
                              sizeof(hw_copy_order), error));
        for (size_t i = 0; i < sphere->members.count; i++) {
            hw_place place = sphere->members.places[i];
            int32_t *last =
                &sent_to[hw_table_row(&store->tables[hw_place_kind(place)], hw_place_slot(place))];
            if (*last != own->home)
                ((hw_copy_order *)self->orders.data)[self->order_count++] = (hw_copy_order){place, own->home};
            *last = own->home;
        }
    }
    return HW_OK;
}

static size_t whole_size(void *context, size_t group) {
    (void)group;
    return ((const rounds *)context)->waiting_count;
}

static hw_status copy_spheres(rounds *self, hw_error *error) {
    hw_store *store = self->own->store;
    self->order_count = 0;
    hw_sphere_search_free(&self->of_copies);
    self->of_copies = (hw_sphere_search){0};
    hw_copies_free(&self->copies);
    hw_store_free_scratch(store);
    HW_TRY(
        hw_for_groups(hw_store_compute(store), (hw_group_tasks){1, whole_size, order_copies, self}, error));
    HW_TRY(hw_copies_fetch(&self->copies, store, self->orders.data, self->order_count, error));
    hw_buffer_free(&self->orders);
    self->search = &self->of_copies;
    return hw_sphere_search_build(&self->of_copies, self->copies.store, self->own->widest, error);
}

static size_t task_size(void *context, size_t i) {
    const rounds *self = context;
    return self->tasks.start(self->tasks.context, self->mine[i].task).size;
}

static hw_status find_centre(hw_sphere *sphere, const hw_sphere_search *search, const double position[3],
                             hw_place *centre, hw_error *error) {
    HW_TRY(hw_sphere_near(sphere, search, position, 0, error));
    for (size_t i = 0; i < sphere->members.count; i++) {
        *centre = sphere->members.places[i];
        const hw_table *table = &search->store->tables[hw_place_kind(*centre)];
        bool is_there = true;
        for (int axis = 0; axis < 3; axis++)
            is_there &= hw_table_coordinate(table, &search->store->space, axis, hw_place_slot(*centre)) ==
                        position[axis];
        if (is_there) return HW_OK;
    }
    return HW_FAIL(error, HW_BAD_INPUT, "there is no particle at the centre of a sphere");
}

static hw_status run_task(void *context, size_t i, hw_workspace *workspace, hw_error *error) {
    const rounds *self = context;
    pending *own = &self->mine[i];
    hw_sphere *sphere = hw_workspace_sphere(workspace, error);
    if (!sphere) return HW_NO_MEMORY;
    hw_place centre;
    HW_TRY(find_centre(sphere, self->search, self->tasks.start(self->tasks.context, own->task).centre,
                       &centre, error));
    sphere->whole_within = own->radius;
    sphere->refused = 0;
    hw_status status =
        self->tasks.run(self->tasks.context, own->task, self->search, centre, workspace, error);
    own->radius = MARGIN * sphere->refused;
    return sphere->refused > 0 ? HW_OK : status;
}

/* Each outcome is a task's entry and then its result. The tasks that are not done stay waiting. */
static hw_status share_outcomes(rounds *self, hw_error *error) {
    size_t result_size = self->tasks.result_size, size = sizeof(pending) + result_size;
    char *results = self->tasks.results;
    HW_TRY(hw_buffer_reserve(&self->outcomes, self->mine_count, size, error));
    for (size_t i = 0; i < self->mine_count; i++) {
        char *outcome = memcpy((char *)self->outcomes.data + i * size, &self->mine[i], sizeof(pending));
        memcpy(outcome + sizeof(pending), results + self->mine[i].task * result_size, result_size);
    }
    HW_TRY(hw_ranks_gather(self->ranks, self->outcomes.data, self->mine_count, size, HW_EVERY_RANK,
                           &self->received, error));
    self->waiting_count = 0;
    for (size_t i = 0; i < self->received.count; i++) {
        const char *outcome = (const char *)self->received.items + i * size;
        pending *own = memcpy(&self->waiting[self->waiting_count], outcome, sizeof(pending));
        memcpy(results + own->task * result_size, outcome + sizeof(pending), result_size);
        self->waiting_count += own->radius > 0;
    }
    return HW_OK;
}

static hw_status run_rounds(rounds *self, hw_error *error) {
    while (self->waiting_count > 0) {
        if (self->ranks) HW_TRY(copy_spheres(self, error));
        self->mine = self->waiting;
        self->mine_count = 0;
        for (const pending *own = self->waiting; own < self->waiting + self->waiting_count; own++) {
            self->mine += own->home < hw_rank(self->ranks);
            self->mine_count += own->home == hw_rank(self->ranks);
        }
        HW_TRY(hw_for_groups(hw_store_compute(self->search->store),
                             (hw_group_tasks){self->mine_count, task_size, run_task, self}, error));
        HW_TRY(share_outcomes(self, error));
    }
    return HW_OK;
}

static hw_status run_batches(rounds *self, hw_error *error) {
    size_t batches = self->ranks ? HW_MIN(self->tasks.count / FEWEST_IN_BATCH + 1, (size_t)MOST_BATCHES) : 1;
    for (size_t batch = 0; batch < batches; batch++) {
        HW_TRY(list_tasks(self, batch, batches, error));
        HW_TRY(run_rounds(self, error));
    }
    return HW_OK;
}

hw_status hw_for_spheres(const hw_sphere_search *search, hw_sphere_tasks tasks, hw_error *error) {
    rounds self = {search, tasks, search->store->ranks, .search = search};
    hw_status status = run_batches(&self, error);
    hw_sphere_search_free(&self.of_copies);
    hw_copies_free(&self.copies);
    hw_received_free(&self.received);
    hw_buffer *buffers[] = {&self.list, &self.orders, &self.sent_to, &self.outcomes};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
    return status;
}
