#include "integrate/kick_drift.h"

#include <math.h>
#include <string.h>

#include "base/maths.h"
#include "base/sort.h"

hw_phase_arrays hw_chunk_phase(hw_chunk chunk) {
    const hw_table *table = chunk.table;
    hw_phase_arrays phase = {.dimensions = table->dimensions,
                             .omega2 = HW_AT(float, table, HW_OMEGA2, chunk.first),
                             .count = hw_table_all_pinned(table) ? 0 : chunk.count};
    if (hw_table_stores(table, HW_PINNED)) phase.pinned = HW_AT(uint32_t, table, HW_PINNED, chunk.first);
    phase.flags_mask = table->columns[HW_FLAGS].mask;
    if (phase.flags_mask || hw_table_is_kinematic(table, 0))
        phase.flags = HW_AT(uint32_t, table, HW_FLAGS, chunk.first);
    for (int axis = 0; axis < table->dimensions; axis++) {
        phase.position[axis] = HW_AT(uint32_t, table, HW_X + axis, chunk.first);
        if (hw_table_is_precise(table))
            phase.precise[axis] = HW_AT(double, table, HW_PRECISE_X + axis, chunk.first);
        phase.velocity[axis] = HW_AT(float, table, HW_VX + axis, chunk.first);
        phase.acceleration[axis] = HW_AT(float, table, HW_AX + axis, chunk.first);
    }
    return phase;
}

/* A float would swallow every one of a distant body's tiny kicks. So those are rounded up or down at random,
 * in proportion, and add up rightly on average. The position's last bits are the source of chance, which
 * keeps a run repeatable. */
static float kicked(float velocity, float change, double position) {
    if (change == 0 || fabsf(change) > 0x1p-12F * fabsf(velocity)) return velocity + change;
    double exact = (double)velocity + change,
           chance =
               (double)(hw_scramble(hw_scramble(hw_key_of(position)) + hw_key_of(change)) >> 11) * 0x1p-53;
    float nearest = (float)exact, other = nextafterf(nearest, exact > nearest ? INFINITY : -INFINITY);
    return chance * fabs((double)other - nearest) < fabs(exact - nearest) ? other : nearest;
}

/* Where positions are not doubles, it rounds as the vector kernel does. */
static inline void kick_one(const hw_phase_arrays *phase, size_t i, float factor) {
    if ((phase->pinned && phase->pinned[i]) ||
        (phase->flags && phase->flags[i & phase->flags_mask] & HW_KINEMATIC_FLAG))
        return;
    for (int axis = 0; axis < phase->dimensions; axis++) {
        float *velocity = &phase->velocity[axis][i], change = phase->acceleration[axis][i] * factor;
        *velocity =
            phase->precise[0] ? kicked(*velocity, change, phase->precise[axis][i]) : *velocity + change;
    }
}

void hw_phase_kick(const hw_store *store, hw_phase_arrays phase, float factor) {
    if (phase.precise[0])
        for (size_t i = 0; i < phase.count; i++) kick_one(&phase, i, factor);
    else
        hw_kick_drift_kernels_for(store->isa)->kick(phase, factor);
}

static inline void drift_precisely(const hw_space *space, const hw_phase_arrays *phase, size_t i,
                                   double factor) {
    for (int axis = 0; axis < phase->dimensions; axis++) {
        double at = hw_space_wrap(space, axis, phase->precise[axis][i] + phase->velocity[axis][i] * factor);
        phase->precise[axis][i] = at;
        if (!space->open) phase->position[axis][i] = hw_space_coordinate(space, axis, at);
    }
}

void hw_phase_drift(const hw_store *store, hw_phase_arrays phase, double factor, float omega2_limit) {
    if (phase.precise[0]) {
        const hw_space space = store->space;
        for (size_t i = 0; i < phase.count; i++) {
            bool stays = (phase.pinned && phase.pinned[i]) ||
                         (omega2_limit < INFINITY && phase.omega2[i] > omega2_limit);
            if (!stays) drift_precisely(&space, &phase, i, factor);
        }
        return;
    }
    float sides[3] = {0};
    for (int axis = 0; axis < phase.dimensions; axis++)
        sides[axis] = (float)(factor / store->space.size[axis]);
    hw_kick_drift_kernels_for(store->isa)->drift(phase, sides, omega2_limit);
}

enum { BATCH = 256 };

/* Up to BATCH particles of one kind. */
typedef struct batch {
    hw_phase_arrays all;
    const hw_place *places;
    size_t count;
} batch;

static void kick_batch(const batch *some, float factor) {
    const hw_phase_arrays *all = &some->all;
    if (all->pinned || all->flags || all->precise[0]) {
        for (size_t i = 0; i < some->count; i++) kick_one(all, hw_place_slot(some->places[i]), factor);
        return;
    }
    for (int axis = 0; axis < all->dimensions; axis++) {
        float *restrict velocity = all->velocity[axis];
        const float *acceleration = all->acceleration[axis];
        for (const hw_place *at = some->places; at < some->places + some->count; at++)
            velocity[hw_place_slot(*at)] += acceleration[hw_place_slot(*at)] * factor;
    }
}

static void drift_batch_precisely(const hw_store *store, const batch *some, double factor) {
    const hw_space space = store->space;
    for (size_t i = 0; i < some->count; i++) {
        size_t slot = hw_place_slot(some->places[i]);
        if (!some->all.pinned || !some->all.pinned[slot]) drift_precisely(&space, &some->all, slot, factor);
    }
}

/* The velocities are copied side by side for the vector kernel, which drifts them from the origin. */
static void drift_batch(const hw_store *store, const batch *some, double factor) {
    const hw_phase_arrays *all = &some->all;
    const hw_place *places = some->places;
    size_t count = some->count, room = hw_round_up(count, HW_MOST_LANES);
    uint32_t moved[3][BATCH];
    float velocity[3][BATCH];
    for (int axis = 0; axis < all->dimensions; axis++) {
        memset(moved[axis], 0, room * sizeof **moved);
        for (size_t i = 0; i < count; i++) velocity[axis][i] = all->velocity[axis][hw_place_slot(places[i])];
        for (size_t i = count; i < room; i++) velocity[axis][i] = 0;
        for (size_t i = 0; all->pinned && i < count; i++)
            if (all->pinned[hw_place_slot(places[i])]) velocity[axis][i] = 0;
    }
    hw_phase_arrays copies = {all->dimensions,
                              {moved[0], moved[1], moved[2]},
                              {velocity[0], velocity[1], velocity[2]},
                              .count = count};
    hw_phase_drift(store, copies, factor, INFINITY);
    for (int axis = 0; axis < all->dimensions; axis++)
        for (size_t i = 0; i < count; i++) all->position[axis][hw_place_slot(places[i])] += moved[axis][i];
}

void hw_store_kick_drift_places(hw_store *store, const hw_place *places, size_t count, float kick,
                                double drift) {
    for (size_t first = 0, end; first < count; first = end) {
        hw_kind kind = hw_place_kind(places[first]);
        for (end = first; end < HW_MIN(count, first + BATCH) && hw_place_kind(places[end]) == kind;) end++;
        hw_slots whole = {kind, .count = store->tables[kind].count};
        batch some = {hw_chunk_phase(hw_store_chunk_at(store, whole)), places + first, end - first};
        if (some.all.count == 0) continue;
        if (kick != 0) kick_batch(&some, kick);
        if (drift != 0) (some.all.precise[0] ? drift_batch_precisely : drift_batch)(store, &some, drift);
    }
}

typedef struct job {
    const hw_store *store;
    double factor;
    _Atomic float greatest;
} job;

static void kick_chunk(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    const job *self = context;
    hw_phase_kick(self->store, hw_chunk_phase(chunk), (float)self->factor);
}

void hw_store_kick(hw_store *store, hw_kinds kinds, double factor) {
    hw_store_for_chunks(store, kinds, 0, kick_chunk, &(job){.store = store, .factor = factor});
}

static void drift_chunk(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    const job *self = context;
    hw_phase_drift(self->store, hw_chunk_phase(chunk), self->factor, INFINITY);
}

void hw_store_drift(hw_store *store, hw_kinds kinds, double factor) {
    hw_store_for_chunks(store, kinds, 0, drift_chunk, &(job){.store = store, .factor = factor});
    store->moves++;
}

static void measure_chunk(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    job *self = context;
    hw_raise_to(&self->greatest,
                hw_kick_drift_kernels_for(self->store->isa)->greatest_speed2(hw_chunk_phase(chunk)));
}

double hw_store_greatest_speed(hw_store *store) {
    job self = {.store = store};
    hw_store_for_chunks(store, HW_ALL_KINDS, 0, measure_chunk, &self);
    return sqrt(hw_ranks_maximum(store->ranks, self.greatest));
}
