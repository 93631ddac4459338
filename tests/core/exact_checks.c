#include "core/exact_checks.h"

const double accuracies[ACCURACY_COUNT] = {0.01, 0.003, 0.001, 0.0001};

void check_accurate(hw_force_error found, double accuracy, const char *file, int line) {
    if (meets_accuracy(found, accuracy)) return;
    print_error("at accuracy %g the rms error is %.3g and the 99th percentile %.3g\n", accuracy, found.rms,
                found.percentile_99);
    _fail(file, line);
}

void assert_meets_every_accuracy(sample *set, true_forces truth) {
    bool met = true;
    print_message("rms and 99th percentile, over the accuracy:");
    for (int at = 0; at < ACCURACY_COUNT; at++) {
        set->def.accuracy = accuracies[at];
        hw_world *world = sample_world(set);
        hw_force_error found = world_errors(world, &truth);
        print_message("  %g: %.2f, %.2f", accuracies[at], found.rms / accuracies[at],
                      found.percentile_99 / accuracies[at]);
        met &= meets_accuracy(found, accuracies[at]);
        hw_world_destroy(world);
    }
    print_message("\n");
    true_forces_free(&truth);
    sample_free(set);
    assert_true(met);
}

double length_3(const double value[3]) {
    return hypot(hypot(value[0], value[1]), value[2]);
}

double distance_3(const double one[3], const double other[3]) {
    return length_3((double[]){one[0] - other[0], one[1] - other[1], one[2] - other[2]});
}

hw_energy energy_of(hw_world *world) {
    hw_energy energy;
    assert_ok(hw_world_energy(world, &energy, &last_error));
    return energy;
}

hw_energy sample_energy(const sample *source) {
    hw_world *world = sample_world(source);
    hw_energy energy = energy_of(world);
    hw_world_destroy(world);
    return energy;
}

/* G times the mass that the separation falls toward. */
static double strength_of(binary pair) {
    return pair.gravity * (pair.masses[0] + (pair.pinned ? 0 : pair.masses[1]));
}

double period_of(binary pair) {
    return 2 * PI * sqrt(pow(pair.axis, 3) / strength_of(pair));
}

void add_binary(sample *target, binary pair, const double centre[3]) {
    double apart = pair.axis * (1 + pair.eccentricity);
    double speed = sqrt(strength_of(pair) * (1 - pair.eccentricity) / apart);
    double first_share = pair.pinned ? 0 : pair.masses[1] / (pair.masses[0] + pair.masses[1]);
    for (int at = 0; at < 2; at++) {
        double share = at - first_share;
        hw_particle *added =
            add_point(target, centre[0] + share * apart, centre[1], centre[2], pair.masses[at], 0);
        added->velocity[1] = share * speed;
        added->pinned = pair.pinned && at == 0;
    }
}

orbit orbit_now(hw_world *world, binary pair) {
    hw_world_def def = hw_world_describe(world).def;
    hw_particle first = particle_of(world, 0), second = particle_of(world, 1);
    double offset[3], velocity[3], outward = 0, strength = strength_of(pair), to_closest[3];
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = nearest_offset(first.position[axis], second.position[axis], def.size[axis]);
        velocity[axis] = second.velocity[axis] - first.velocity[axis];
        outward += offset[axis] * velocity[axis];
    }
    double speed_squared = pow(length_3(velocity), 2), depth = strength / length_3(offset);
    for (int axis = 0; axis < 3; axis++)
        to_closest[axis] = ((speed_squared - depth) * offset[axis] - outward * velocity[axis]) / strength;
    return (orbit){.energy_error = (2 * depth - speed_squared) * pair.axis / strength - 1,
                   .eccentricity = length_3(to_closest),
                   .angle = atan2(offset[1], offset[0])};
}
