#include "analysis/tracking/cores.h"

#include "analysis/tracking/id_index.h"
#include "halowell/index.h"

static const double MOST_SPREADS_APART = 2;

/* Gas serves only where there is nothing else. */
static size_t select_core(hw_members members, hw_place core[HW_CORE_SIZE]) {
    size_t count = 0;
    for (size_t i = 0; i < members.count && count < HW_CORE_SIZE; i++)
        if (!hw_is_gas(members.places[i])) core[count++] = members.places[i];
    if (count > 0) return count;
    for (; count < members.count && count < HW_CORE_SIZE; count++) core[count] = members.places[count];
    return count;
}

double hw_peculiar_velocity(const hw_binding *binding, hw_place place, int axis) {
    return *HW_AT(float, &binding->store->tables[hw_place_kind(place)], HW_VX + axis, hw_place_slot(place)) /
           binding->a;
}

/* Finds the values' mean, and returns their root-mean-square distance from it. */
static double spread_about(double (*values)[3], size_t count, double mean[3]) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        mean[axis] = 0;
        for (size_t i = 0; i < count; i++) mean[axis] += values[i][axis] / (double)count;
        for (size_t i = 0; i < count; i++)
            sum += (values[i][axis] - mean[axis]) * (values[i][axis] - mean[axis]);
    }
    return sqrt(sum / (double)count);
}

/* The particles count equally, so that one heavy black hole cannot make the spreads vanish. */
hw_core hw_core_of(const hw_binding *binding, hw_members members) {
    hw_place places[HW_CORE_SIZE] = {0};
    size_t count = select_core(members, places);
    double positions[HW_CORE_SIZE][3], velocities[HW_CORE_SIZE][3];
    hw_core core = {.origin = places[0]};
    for (size_t i = 0; i < count; i++) {
        hw_set_separation(&binding->particles, &binding->store->space, core.origin, places[i], positions[i]);
        for (int axis = 0; axis < 3; axis++)
            velocities[i][axis] = hw_peculiar_velocity(binding, places[i], axis);
    }
    core.radius = spread_about(positions, count, core.offset);
    core.velocity_spread = spread_about(velocities, count, core.velocity);
    return core;
}

int32_t hw_weighted_vote(const int32_t *choices, size_t count, bool needs_somebody) {
    int32_t winner = HW_NOBODY;
    double scores[HW_CORE_SIZE] = {0}, best = 0;
    for (size_t i = 0; i < count; i++) {
        if (needs_somebody && choices[i] == HW_NOBODY) continue;
        size_t first = 0;
        while (choices[first] != choices[i]) first++;
        scores[first] += 1 / (1 + sqrt((double)i));
        if (scores[first] <= best) continue;
        best = scores[first];
        winner = choices[i];
    }
    return winner;
}

int32_t hw_core_vote(const hw_store *store, hw_members members, const int32_t *labels, bool needs_somebody) {
    hw_place places[HW_CORE_SIZE];
    int32_t choices[HW_CORE_SIZE];
    size_t count = select_core(members, places);
    for (size_t i = 0; i < count; i++) choices[i] = labels[hw_row_at(store, places[i])];
    return hw_weighted_vote(choices, count, needs_somebody);
}

bool hw_cores_overlap(const hw_binding *binding, const hw_core *one, const hw_core *other) {
    double apart[3], distance2 = 0, speed2 = 0;
    hw_set_separation(&binding->particles, &binding->store->space, one->origin, other->origin, apart);
    for (int axis = 0; axis < 3; axis++) {
        double along = apart[axis] + other->offset[axis] - one->offset[axis];
        double speed = other->velocity[axis] - one->velocity[axis];
        distance2 += along * along;
        speed2 += speed * speed;
    }
    double distance = sqrt(distance2), speed = sqrt(speed2);
    return distance / one->radius + speed / one->velocity_spread <= MOST_SPREADS_APART ||
           distance / other->radius + speed / other->velocity_spread <= MOST_SPREADS_APART;
}
