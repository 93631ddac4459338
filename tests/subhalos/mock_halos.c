#include "subhalos/mock_halos.h"

/* The part of the whole sphere's mass that is within ten scale radii. */
static const double KEPT_MASS = 100.0 / 121;

enum { SPEED_STEPS = 64 };

/* Hernquist (1990), equation 17, without its constant. `depth` is the binding energy over the central one. */
static double distribution(double depth) {
    double q = sqrt(depth), rest = 1 - depth;
    return (3 * asin(q) + q * sqrt(rest) * (1 - 2 * depth) * (8 * depth * depth - 8 * depth - 3)) /
           pow(rest, 2.5);
}

/* As a part of the escape speed. */
static double draw_speed(rng *random, double depth) {
    double below[SPEED_STEPS], total = 0;
    for (int i = 0; i < SPEED_STEPS; i++) {
        double speed = (i + 0.5) / SPEED_STEPS;
        below[i] = total += speed * speed * fmax(distribution(depth * (1 - speed * speed)), 0);
    }
    double wanted = rng_uniform(random, 0, total);
    int step = 0;
    while (step + 1 < SPEED_STEPS && below[step] < wanted) step++;
    return (step + rng_uniform(random, 0, 1)) / SPEED_STEPS;
}

static void point_anywhere(rng *random, const double from[3], double length, double to[3]) {
    double direction[3] = {rng_normal(random), rng_normal(random), rng_normal(random)};
    length /= hypot(hypot(direction[0], direction[1]), direction[2]);
    for (int axis = 0; axis < 3; axis++) to[axis] = from[axis] + length * direction[axis];
}

void add_mock_halo(sample *target, rng *random, mock_halo halo) {
    double central = (double)halo.count / KEPT_MASS / halo.scale;
    for (size_t i = 0; i < halo.count; i++) {
        double root = sqrt(rng_uniform(random, 0, KEPT_MASS)), depth = 1 - root,
               speed = draw_speed(random, depth);
        bool is_star = depth * (1 - speed * speed) > 1 - 1.3 * sqrt(halo.star_share);
        hw_particle *added = sample_add(target, is_star ? HW_STAR : HW_DARK, 0, 0, 1);
        point_anywhere(random, halo.position, halo.scale * root / depth, added->position);
        point_anywhere(random, halo.velocity, speed * sqrt(2 * central * depth), added->velocity);
    }
}

double mock_vmax(mock_halo halo) {
    return sqrt((double)halo.count / KEPT_MASS / (4 * halo.scale));
}

hw_subhalos subhalos_of(hw_world *world, hw_subhalos_def def) {
    hw_subhalos subhalos;
    assert_ok(hw_subhalos_find(world, &def, &subhalos, &last_error));
    return subhalos;
}

int32_t subhalo_holding(const hw_subhalos *subhalos, size_t first, size_t count) {
    for (int32_t row = 0; row < (int32_t)subhalos->count; row++) {
        size_t held = 0;
        for (size_t i = first; i < first + count; i++) held += subhalos->subhalo_of[i] == row;
        if (2 * held > count) return row;
    }
    return HW_NOBODY;
}
