#include "analysis/properties/moments.h"

#include "base/maths.h"

enum { MOST_PARTS = 128, FEWEST_PER_PART = 8192 };

/* Offsets and velocities are from the centre's, so that a fast or distant group loses no digits. */
typedef struct sums {
    double mass_of[HW_KIND_COUNT];
    double offset[3], velocity[3], turning[3]; /* of m x, m v and m x cross v */
    double speed2;                             /* of m v^2 */
} sums;

typedef struct moments_job {
    const hw_binding *binding;
    hw_members members;
    hw_place centre;
    hw_shell *shells;
    size_t parts;
    sums *of_part;
} moments_job;

static inline void peculiar_velocity(const hw_store *store, hw_place place, double per_a,
                                     double velocity[3]) {
    const hw_table *table = &store->tables[hw_place_kind(place)];
    for (int axis = 0; axis < 3; axis++)
        velocity[axis] = *HW_AT(float, table, HW_VX + axis, hw_place_slot(place)) * per_a;
}

static inline double cross(const double *a, const double *b, int axis) {
    return a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3];
}

static inline double length2(const double *v) {
    return v[0] * v[0] + v[1] * v[1] + v[2] * v[2];
}

static void sum_part(void *context, size_t part, int worker) {
    (void)worker;
    const moments_job *job = context;
    const hw_binding *binding = job->binding;
    double per_a = 1 / binding->a, flow = binding->a * binding->hubble, frame[3];
    peculiar_velocity(binding->store, job->centre, per_a, frame);
    sums sum = {0};
    size_t end = hw_part_start(job->members.count, part + 1, job->parts);
    for (size_t i = hw_part_start(job->members.count, part, job->parts); i < end; i++) {
        if (i + HW_FETCHED_AHEAD < end)
            hw_prefetch_member(binding->store, job->members.places[i + HW_FETCHED_AHEAD]);
        hw_place place = job->members.places[i];
        double mass = HW_VALUE_AT(hw_set_arrays(&binding->particles, place)->mass, hw_place_slot(place));
        double offset[3], velocity[3];
        hw_set_separation(&binding->particles, &binding->store->space, job->centre, place, offset);
        peculiar_velocity(binding->store, place, per_a, velocity);
        for (int axis = 0; axis < 3; axis++) velocity[axis] += flow * offset[axis] - frame[axis];
        sum.mass_of[hw_place_kind(place)] += mass;
        sum.speed2 += mass * length2(velocity);
        for (int axis = 0; axis < 3; axis++) {
            sum.offset[axis] += mass * offset[axis];
            sum.velocity[axis] += mass * velocity[axis];
            sum.turning[axis] += mass * cross(offset, velocity, axis);
        }
        if (job->shells) job->shells[i] = (hw_shell){sqrt(length2(offset)), mass};
    }
    job->of_part[part] = sum;
}

static void add_sums(sums *to, const sums *part) {
    HW_FOR_KINDS(kind, HW_ALL_KINDS) to->mass_of[kind] += part->mass_of[kind];
    to->speed2 += part->speed2;
    for (int axis = 0; axis < 3; axis++) {
        to->offset[axis] += part->offset[axis];
        to->velocity[axis] += part->velocity[axis];
        to->turning[axis] += part->turning[axis];
    }
}

static double mass_of_kinds(const sums *sum, hw_kinds kinds) {
    double mass = 0;
    HW_FOR_KINDS(kind, kinds) mass += sum->mass_of[kind];
    return mass;
}

static hw_moments moments_from(const hw_binding *binding, hw_place centre, const sums *sum) {
    hw_moments moments = {.mass = mass_of_kinds(sum, HW_ALL_KINDS),
                          .dark_mass = sum->mass_of[HW_DARK],
                          .gas_mass = sum->mass_of[HW_GAS] + sum->mass_of[HW_DIFFUSE],
                          .star_mass = sum->mass_of[HW_STAR],
                          .black_hole_mass = mass_of_kinds(sum, HW_PULLING)};
    peculiar_velocity(binding->store, centre, 1 / binding->a, moments.velocity);
    if (!(moments.mass > 0)) return moments;
    double offset[3], velocity[3];
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = sum->offset[axis] / moments.mass;
        velocity[axis] = sum->velocity[axis] / moments.mass;
    }
    for (int axis = 0; axis < 3; axis++) {
        moments.velocity[axis] += velocity[axis] - binding->a * binding->hubble * offset[axis];
        moments.angular_momentum[axis] =
            binding->a * (sum->turning[axis] / moments.mass - cross(offset, velocity, axis));
    }
    double variance = fmax(sum->speed2 / moments.mass - length2(velocity), 0);
    moments.velocity_dispersion = sqrt(variance / binding->store->space.dimensions);
    return moments;
}

hw_moments hw_moments_of(const hw_binding *binding, hw_members members, hw_place centre, hw_workers *workers,
                         hw_shell *shells) {
    sums of_part[MOST_PARTS];
    size_t parts = HW_MIN(members.count / FEWEST_PER_PART + 1, MOST_PARTS);
    moments_job job = {binding, members, centre, shells, parts, of_part};
    hw_parallel_for(workers, parts, sum_part, &job);
    for (size_t part = 1; part < parts; part++) add_sums(of_part, &of_part[part]);
    return moments_from(binding, centre, of_part);
}
