#include "analysis/subhalos/unbinding.h"

#include "analysis/subhalos/potential/potential.h"
#include "base/maths.h"
#include "base/sort.h"

/* A round removes at most a quarter of the particles, since the frame may still be far off. Until a round
 * removes under a tenth, the frame is that of the deepest particles, so that a stream cannot drag it away
 * from a core. A round that removes under a thousandth is the last. */
enum { MOST_REMOVED_ONE_IN = 4, SETTLED_ONE_IN = 10, CONVERGED_ONE_IN = 1000, FRAME_REFINEMENTS = 2 };

typedef struct unbinder {
    hw_sample sample;
    hw_buffer phis, keys;
} unbinder;

static void free_unbinder(void *state) {
    unbinder *self = state;
    hw_buffer_free(&self->sample.buffer);
    hw_buffer_free(&self->phis);
    hw_buffer_free(&self->keys);
}

static const hw_workspace_state UNBINDER = {sizeof(unbinder), free_unbinder};

/* Whose mean velocity the energies are measured from. */
typedef enum frame_kind { OF_ALL, OF_CORE, OF_BOUND_CORE } frame_kind;

typedef struct unbinding {
    const hw_sample *sample;
    hw_place *places;
    size_t count; /* of those that are left, which come first */
    float *phi, *energy;
    hw_keyed *keys;
    double most_deepening;
    hw_workers *workers;
    /* What the passes of find_energies hand on. */
    frame_kind kind;
    float deepest, frame[3], unseen_phi;
} unbinding;

static hw_totals find_deepest(void *context, size_t first, size_t end) {
    const unbinding *self = context;
    return (hw_totals){.greatest = {hw_greatest_size(self->phi + first, NULL, end - first)}};
}

/* The weighted velocities, and then the weights. */
static hw_totals sum_frame(void *context, size_t first, size_t end) {
    const unbinding *self = context;
    float *const *fields = self->sample->fields;
    hw_totals totals = {0};
    for (size_t i = first; i < end; i++) {
        if (self->kind == OF_BOUND_CORE && self->energy[i] >= 0) continue;
        float depth = self->deepest > 0 ? self->phi[i] / self->deepest : 1;
        double weight = fields[HW_SAMPLE_MASS][i] * depth * depth * depth * depth;
        for (int axis = 0; axis < 3; axis++)
            totals.sums[axis] += weight * fields[HW_SAMPLE_VELOCITY + axis][i];
        totals.sums[3] += weight;
    }
    return totals;
}

/* Sums them and the potentials, if unseen mass is allowed. */
static hw_totals find_kinetic_energies(void *context, size_t first, size_t end) {
    const unbinding *self = context;
    float *const *velocities = self->sample->fields + HW_SAMPLE_VELOCITY, frame[3];
    memcpy(frame, self->frame, sizeof frame);
    for (size_t i = first; i < end; i++) {
        float x = velocities[0][i] - frame[0], y = velocities[1][i] - frame[1],
              z = velocities[2][i] - frame[2];
        self->energy[i] = (x * x + y * y + z * z) / 2;
    }
    hw_totals totals = {0};
    for (size_t i = first; self->most_deepening > 1 && i < end; i++) {
        totals.sums[0] += self->energy[i];
        totals.sums[1] += self->phi[i];
    }
    return totals;
}

/* Counts the unbound. */
static hw_totals subtract_potentials(void *context, size_t first, size_t end) {
    const unbinding *self = context;
    float unseen = self->unseen_phi;
    size_t unbound = 0;
    for (size_t i = first; i < end; i++) {
        self->energy[i] -= self->phi[i] + unseen;
        unbound += self->energy[i] >= 0;
    }
    return (hw_totals){.sums = {(double)unbound}};
}

static hw_totals reduce_left(unbinding *self, hw_totals_task *task) {
    return hw_parallel_reduce(self->workers, self->count, task, self);
}

/* Returns how many are unbound. */
static size_t find_energies(unbinding *self, frame_kind kind) {
    self->kind = kind;
    self->deepest = kind != OF_ALL ? (float)reduce_left(self, find_deepest).greatest[0] : 0;
    hw_totals motion = reduce_left(self, sum_frame);
    for (int axis = 0; axis < 3; axis++)
        self->frame[axis] = motion.sums[3] > 0 ? (float)(motion.sums[axis] / motion.sums[3]) : 0;
    hw_totals energies = reduce_left(self, find_kinetic_energies);
    self->unseen_phi =
        (float)(hw_unseen_escape2(2 * energies.sums[0], 2 * energies.sums[1], self->most_deepening) /
                (2 * (double)self->count));
    return (size_t)reduce_left(self, subtract_potentials).sums[0];
}

static void swap_floats(float *values, size_t i, size_t j) {
    float value = values[i];
    values[i] = values[j];
    values[j] = value;
}

/* Moves the particles with at least that energy to the end of those that are left. */
static void remove_from(unbinding *self, float energy) {
    for (size_t i = self->count; i-- > 0;) {
        if (self->energy[i] < energy) continue;
        size_t last = --self->count;
        for (int field = 0; field < HW_SAMPLE_FIELDS; field++)
            swap_floats(self->sample->fields[field], i, last);
        swap_floats(self->phi, i, last);
        swap_floats(self->energy, i, last);
        hw_place place = self->places[i];
        self->places[i] = self->places[last];
        self->places[last] = place;
    }
}

/* An energy that about a quarter of the particles exceed. */
static float upper_quartile(const unbinding *self) {
    enum { MOST_SAMPLED = 31 };
    size_t count = HW_MIN(self->count, (size_t)MOST_SAMPLED);
    for (size_t i = 0; i < count; i++) {
        uint32_t index = (uint32_t)hw_part_start(self->count, i, count);
        self->keys[i] = (hw_keyed){hw_float_key(self->energy[index]), index};
    }
    hw_sort_keyed(self->keys, count);
    return self->energy[self->keys[count - 1 - count / MOST_REMOVED_ONE_IN].value];
}

/* Also finds the deepest particle. */
static hw_totals key_by_energy(void *context, size_t first, size_t end) {
    const unbinding *self = context;
    size_t deepest = first;
    for (size_t i = first; i < end; i++) {
        if (self->phi[i] > self->phi[deepest]) deepest = i;
        self->keys[i] = (hw_keyed){hw_float_key(self->energy[i]), self->places[i]};
    }
    return (hw_totals){.greatest = {self->phi[deepest]}, .where = deepest};
}

static void take_sorted_places(void *context, size_t first, size_t end) {
    const unbinding *self = context;
    for (size_t i = first; i < end; i++) self->places[i] = self->keys[i].value;
}

static hw_bound order_by_energy(unbinding *self) {
    hw_bound bound = {self->count, self->places[reduce_left(self, key_by_energy).where]};
    hw_parallel_sort_keyed(self->workers, self->keys, self->count);
    hw_parallel_ranges(self->workers, self->count, take_sorted_places, self);
    return bound;
}

hw_status hw_unbind(hw_workspace *workspace, const hw_binding *binding, hw_members members, hw_bound *bound,
                    hw_error *error) {
    size_t fewest = HW_MAX(binding->min_bound, 1), room = hw_round_up(members.count, HW_MOST_LANES);
    *bound = (hw_bound){0};
    if (members.count < fewest) return HW_OK;
    unbinder *kept = hw_workspace_get(workspace, &UNBINDER, error);
    if (!kept) return HW_NO_MEMORY;
    hw_workers *workers = hw_workspace_compute(workspace).workers;
    HW_TRY(hw_sample_gather(&kept->sample, binding, members, workers, error));
    HW_TRY(hw_buffer_reserve(&kept->phis, room, 2 * sizeof(float), error));
    HW_TRY(hw_buffer_reserve(&kept->keys, members.count, 2 * sizeof(hw_keyed), error));
    float *phi = kept->phis.data;
    unbinding self = {&kept->sample, members.places,  members.count,           phi,
                      phi + room,    kept->keys.data, binding->most_deepening, .workers = workers};
    bool settled = false;
    for (size_t before = 0; self.count >= fewest;) {
        HW_TRY(hw_sample_phi(workspace, self.sample, self.count, before, phi, error));
        before = self.count;
        size_t unbound = find_energies(&self, settled ? OF_ALL : OF_CORE);
        /* What is removed never returns, so fast intruders are first left out of the frame. */
        for (int i = 0; i < FRAME_REFINEMENTS && unbound > before / SETTLED_ONE_IN && unbound < before; i++)
            unbound = find_energies(&self, OF_BOUND_CORE);
        bool in_own_frame = settled || unbound == 0;
        if (!settled && unbound == 0) unbound = find_energies(&self, OF_ALL);
        settled = unbound <= before / SETTLED_ONE_IN;
        remove_from(&self, unbound > before / MOST_REMOVED_ONE_IN ? fmaxf(upper_quartile(&self), 0) : 0);
        if (in_own_frame && unbound <= before / CONVERGED_ONE_IN) break;
    }
    if (self.count >= fewest) *bound = order_by_energy(&self);
    return HW_OK;
}
