#include "integrate/kick_drift.h"

#include <math.h>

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

enum { BATCH = 64 };

/* The particles are copied side by side for the vector kernel, so that they round as they do in a chunk. */
static void drift_batch(const hw_store *store, hw_phase_arrays all, const hw_place *places, size_t count,
                        double factor) {
    uint32_t position[3][BATCH] = {{0}};
    float velocity[3][BATCH] = {{0}};
    for (size_t i = 0; i < count; i++) {
        size_t slot = hw_place_slot(places[i]);
        for (int axis = 0; axis < all.dimensions; axis++) {
            position[axis][i] = all.position[axis][slot];
            velocity[axis][i] = all.pinned && all.pinned[slot] ? 0 : all.velocity[axis][slot];
        }
    }
    hw_phase_arrays batch = {all.dimensions,
                             {position[0], position[1], position[2]},
                             {velocity[0], velocity[1], velocity[2]},
                             .count = count};
    hw_phase_drift(store, batch, factor, INFINITY);
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < all.dimensions; axis++)
            all.position[axis][hw_place_slot(places[i])] = position[axis][i];
}

void hw_store_kick_drift_places(hw_store *store, const hw_place *places, size_t count, float kick,
                                double drift) {
    const hw_space space = store->space;
    for (size_t first = 0, end; first < count; first = end) {
        hw_kind kind = hw_place_kind(places[first]);
        for (end = first; end < HW_MIN(count, first + BATCH) && hw_place_kind(places[end]) == kind;) end++;
        hw_phase_arrays all =
            hw_chunk_phase(hw_store_chunk_at(store, (hw_slots){kind, .count = store->tables[kind].count}));
        if (all.count == 0) continue;
        for (size_t i = first; kick != 0 && i < end; i++) kick_one(&all, hw_place_slot(places[i]), kick);
        if (drift == 0) continue;
        if (!all.precise[0]) drift_batch(store, all, places + first, end - first, drift);
        for (size_t i = first; all.precise[0] && i < end; i++) {
            size_t slot = hw_place_slot(places[i]);
            if (!all.pinned || !all.pinned[slot]) drift_precisely(&space, &all, slot, drift);
        }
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
