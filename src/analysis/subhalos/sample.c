#include "analysis/subhalos/sample.h"

#include "base/maths.h"

enum { SURVEYED = 10 };

typedef struct gathering {
    hw_sample *sample;
    const hw_binding *binding;
    hw_members members;
    hw_place origin;
    double length, mass; /* the units; the length is comoving */
} gathering;

hw_status hw_sample_reserve(hw_sample *sample, size_t count, hw_error *error) {
    size_t room = hw_round_up(count, HW_MOST_LANES) + HW_MOST_LANES;
    HW_TRY(hw_buffer_reserve(&sample->buffer, room, HW_SAMPLE_FIELDS * sizeof(float), error));
    sample->count = count;
    for (size_t field = 0; field < HW_SAMPLE_FIELDS; field++) {
        sample->fields[field] = (float *)sample->buffer.data + field * room;
        memset(sample->fields[field] + count, 0, HW_MOST_LANES * sizeof(float));
    }
    return HW_OK;
}

static hw_totals find_heaviest(void *context, size_t first, size_t end) {
    const gathering *job = context;
    double heaviest = 0;
    for (size_t i = first; i < end; i++) {
        hw_place place = job->members.places[i];
        double mass = HW_VALUE_AT(hw_set_arrays(&job->binding->particles, place)->mass, hw_place_slot(place));
        heaviest = HW_MAX(heaviest, mass);
    }
    return (hw_totals){.greatest = {heaviest}};
}

/* The origin is the most central of a few members, so that a group which is wider than half the box is not
 * cut in two by its own images. */
static void choose_origin_and_units(gathering *job, hw_workers *workers) {
    const hw_binding *binding = job->binding;
    size_t count = HW_MIN(job->members.count, (size_t)SURVEYED);
    hw_place places[SURVEYED];
    double distances[SURVEYED] = {0};
    for (size_t i = 0; i < count; i++) {
        places[i] = job->members.places[hw_part_start(job->members.count, i, count)];
        for (size_t other = 0; other < i; other++) {
            double apart[3];
            hw_set_separation(&binding->particles, &binding->store->space, places[i], places[other], apart);
            double distance = fabs(apart[0]) + fabs(apart[1]) + fabs(apart[2]);
            distances[i] += distance;
            distances[other] += distance;
        }
    }
    job->length = INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (distances[i] >= job->length) continue;
        job->length = distances[i];
        job->origin = places[i];
    }
    job->length = isnormal(job->length) ? job->length / (double)count : 1;
    job->mass = hw_parallel_reduce(workers, job->members.count, find_heaviest, job).greatest[0];
    if (!isnormal(job->mass)) job->mass = 1;
}

static double stored_velocity(const hw_store *store, hw_place place, int axis) {
    return *HW_AT(float, &store->tables[hw_place_kind(place)], HW_VX + axis, hw_place_slot(place));
}

/* Far past any bound orbit, and small enough to square and sum in floats. */
static float bounded(double value) {
    const double most = 1e12;
    return (float)HW_MAX(HW_MIN(value, most), -most);
}

static hw_species species_of(hw_kind kind) {
    if (kind == HW_DARK) return HW_DARK_SPECIES;
    return kind == HW_GAS || kind == HW_DIFFUSE ? HW_GAS_SPECIES : HW_STELLAR_SPECIES;
}

static void gather_range(void *context, size_t first, size_t end) {
    const gathering *job = context;
    const hw_binding *binding = job->binding;
    const hw_store *store = binding->store;
    float *const *fields = job->sample->fields;
    double a = binding->a, per_length = 1 / job->length, per_mass = 1 / job->mass;
    double per_speed = sqrt(a * job->length / (binding->gravity * job->mass)), origin_velocity[3];
    for (int axis = 0; axis < 3; axis++) origin_velocity[axis] = stored_velocity(store, job->origin, axis);
    for (size_t i = first; i < end; i++) {
        if (i + HW_FETCHED_AHEAD < end) hw_prefetch_member(store, job->members.places[i + HW_FETCHED_AHEAD]);
        hw_place place = job->members.places[i];
        const hw_particle_arrays *arrays = hw_set_arrays(&binding->particles, place);
        double apart[3];
        hw_set_separation(&binding->particles, &store->space, job->origin, place, apart);
        for (int axis = 0; axis < 3; axis++) {
            fields[axis][i] = bounded(apart[axis] * per_length);
            fields[HW_SAMPLE_VELOCITY + axis][i] =
                bounded((stored_velocity(store, place, axis) - origin_velocity[axis]) * (per_speed / a) +
                        apart[axis] * (binding->hubble * a * per_speed));
        }
        double softening = binding->softening > 0 ? binding->softening
                                                  : HW_VALUE_AT(arrays->softening, hw_place_slot(place));
        if (softening < 0)
            softening = hw_default_softening_for(binding->default_softening, hw_place_kind(place));
        fields[HW_SAMPLE_MASS][i] = (float)(HW_VALUE_AT(arrays->mass, hw_place_slot(place)) * per_mass);
        fields[HW_SAMPLE_SPECIES][i] = (float)species_of(hw_place_kind(place));
        fields[HW_SAMPLE_SOFTENING][i] = bounded(softening * per_length);
    }
}

hw_status hw_sample_gather(hw_sample *sample, const hw_binding *binding, hw_members members,
                           hw_workers *workers, hw_error *error) {
    HW_TRY(hw_sample_reserve(sample, members.count, error));
    gathering job = {sample, binding, .members = members};
    choose_origin_and_units(&job, workers);
    hw_parallel_ranges(workers, members.count, gather_range, &job);
    return HW_OK;
}
