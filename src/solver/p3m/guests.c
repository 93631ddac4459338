#include "solver/p3m/guests.h"

#include "base/maths.h"
#include "base/simd/isa.h"
#include "base/sort.h"
#include "particles/tree/frame.h"

/* The precise position comes last, and is sent only where there is one. */
typedef struct guest {
    hw_point point;
    float softening;
    double mass;
    uint64_t kind : 8, global_row : 56; /* the row orders particles that are on one point */
    double precise[3];
} guest;

/* Three accelerations, and omega2. */
enum { RESULTS = 4 };

static float *result_array(const hw_particle_arrays *arrays, int result) {
    return result < 3 ? arrays->acceleration[result] : arrays->omega2;
}

enum { STAYS, LEAVES, FATES };

/* The copies are those of the particles that stay, followed by those that have arrived. */
typedef struct guest_job {
    hw_guests *guests;
    const hw_particle_set *subset;
    const hw_domains *domains;
    size_t record_size;
    /* The copies' arrays. */
    uint64_t *row_shift;
    double *mass, *precise[3];
    uint32_t *places, *position[3];
    float *softening;
} guest_job;

static size_t count_staying(const hw_guests *guests) {
    return ((const uint32_t *)guests->ends.data)[STAYS];
}

static const hw_place *staying(const hw_guests *guests) {
    return guests->by_fate.data;
}

static const hw_place *leaving(const hw_guests *guests) {
    return staying(guests) + count_staying(guests);
}

static inline guest guest_at(const hw_particle_set *subset, hw_place place) {
    const hw_particle_arrays *from = hw_set_arrays(subset, place);
    size_t slot = hw_place_slot(place);
    guest one = {hw_arrays_point(from, slot), HW_VALUE_AT(from->softening, slot),
                 HW_VALUE_AT(from->mass, slot), .kind = hw_place_kind(place),
                 .global_row = HW_VALUE_AT(from->row_shift, slot) + from->row[slot]};
    for (int axis = 0; axis < 3 && from->precise[axis]; axis++) one.precise[axis] = from->precise[axis][slot];
    return one;
}

static void find_fates(void *context, size_t first, size_t end) {
    const guest_job *job = context;
    int32_t *fates = job->guests->destinations.data, rank = hw_rank(job->subset->ranks);
    for (size_t i = first; i < end; i++) {
        hw_place place = job->subset->subset[i];
        hw_point point = hw_arrays_point(hw_set_arrays(job->subset, place), hw_place_slot(place));
        fates[i] = hw_point_owner(job->domains, point) == rank ? STAYS : LEAVES;
    }
}

static void pack_leaving(void *context, size_t first, size_t end) {
    const guest_job *job = context;
    for (size_t i = first; i < end; i++) {
        guest one = guest_at(job->subset, leaving(job->guests)[i]);
        memcpy((char *)job->guests->records.data + i * job->record_size, &one, job->record_size);
        ((int32_t *)job->guests->destinations.data)[i] = hw_point_owner(job->domains, one.point);
    }
}

static void fill_copies(void *context, size_t first, size_t end) {
    const guest_job *job = context;
    const char *arrivals = job->guests->route.received.items;
    for (size_t i = first, stayed = count_staying(job->guests); i < end; i++) {
        guest one;
        if (i < stayed)
            one = guest_at(job->subset, staying(job->guests)[i]);
        else
            memcpy(&one, arrivals + (i - stayed) * job->record_size, job->record_size);
        job->places[i] = hw_place_of((hw_kind)one.kind, i);
        job->row_shift[i] = (uint64_t)one.global_row - job->places[i];
        job->mass[i] = one.mass;
        job->softening[i] = one.softening;
        for (int axis = 0; axis < 3; axis++) {
            job->position[axis][i] = one.point.at[axis];
            if (job->precise[axis]) job->precise[axis][i] = one.precise[axis];
        }
    }
}

/* Every kind shares one set of arrays, so that each copy can keep its kind. */
static hw_status lay_out(guest_job *job, size_t count, hw_error *error) {
    hw_guests *guests = job->guests;
    size_t room = hw_round_up(count, HW_MOST_LANES);
    bool is_precise = job->record_size == sizeof(guest);
    HW_TRY(hw_buffer_reserve(&guests->arrays, room,
                             (is_precise ? 5 : 2) * sizeof(double) + (5 + RESULTS) * sizeof(float), error));
    job->row_shift = guests->arrays.data;
    job->mass = (double *)(job->row_shift + room);
    job->places = (uint32_t *)(job->mass + (is_precise ? 4 : 1) * room);
    job->softening = (float *)(job->places + 4 * room);
    float *results = job->softening + room;
    hw_particle_arrays arrays = hw_test_particles(count);
    arrays.mass.values = job->mass;
    arrays.softening.values = job->softening;
    /* Only the sum of these two is read, so the places can stand in for rows. */
    arrays.row = job->places;
    arrays.row_shift.values = job->row_shift;
    arrays.mass.mask = arrays.softening.mask = arrays.row_shift.mask = SIZE_MAX;
    arrays.omega2 = results + 3 * room;
    for (size_t axis = 0; axis < 3; axis++) {
        arrays.position[axis] = job->position[axis] = job->places + (1 + axis) * room;
        arrays.precise[axis] = job->precise[axis] = is_precise ? job->mass + (1 + axis) * room : NULL;
        arrays.acceleration[axis] = results + axis * room;
    }
    guests->set = *job->subset;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) guests->set.of[kind] = arrays;
    guests->set.subset = job->places;
    guests->set.subset_count = count;
    return HW_OK;
}

hw_status hw_guests_send(hw_guests *guests, const hw_particle_set *subset, const hw_domains *domains,
                         hw_workers *workers, hw_error *error) {
    size_t count = subset->subset_count;
    guest_job job = {guests, subset, domains,
                     .record_size = hw_set_is_precise(subset) ? sizeof(guest) : offsetof(guest, precise)};
    HW_TRY(hw_buffer_reserve(&guests->destinations, count, sizeof(int32_t), error));
    hw_parallel_ranges(workers, count, find_fates, &job);
    HW_TRY(hw_sort_by_label(workers, (hw_labelled){count, guests->destinations.data, subset->subset, FATES},
                            &guests->by_fate, &guests->ends, error));
    size_t stayed = count_staying(guests);
    HW_TRY(hw_buffer_reserve(&guests->records, count - stayed, job.record_size, error));
    hw_parallel_ranges(workers, count - stayed, pack_leaving, &job);
    HW_TRY(hw_route_send(&guests->route, subset->ranks, guests->records.data, guests->destinations.data,
                         count - stayed, job.record_size, error));
    HW_TRY(lay_out(&job, stayed + guests->route.received.count, error));
    hw_parallel_ranges(workers, guests->set.subset_count, fill_copies, &job);
    return HW_OK;
}

static void copy_results_back(void *context, size_t first, size_t end) {
    const guest_job *job = context;
    const hw_place *places = staying(job->guests);
    for (int result = 0; result < RESULTS; result++) {
        const float *from = result_array(job->guests->set.of, result);
        for (size_t i = first; i < end; i++)
            result_array(hw_set_arrays(job->subset, places[i]), result)[hw_place_slot(places[i])] = from[i];
    }
}

hw_status hw_guests_return(hw_guests *guests, const hw_particle_set *subset, hw_workers *workers,
                           hw_error *error) {
    size_t stayed = count_staying(guests);
    hw_parallel_ranges(workers, stayed, copy_results_back, &(guest_job){guests, .subset = subset});
    /* The records that went each way are no longer needed, and are larger than the results. */
    float *replies = guests->route.received.items, *answers = guests->records.data;
    for (size_t i = stayed; i < guests->set.subset_count; i++)
        for (int result = 0; result < RESULTS; result++) *replies++ = result_array(guests->set.of, result)[i];
    HW_TRY(hw_route_reply(&guests->route, subset->ranks, guests->route.received.items,
                          RESULTS * sizeof(float), answers, error));
    for (const hw_place *at = leaving(guests), *end = at + guests->route.sent; at < end; at++)
        for (int result = 0; result < RESULTS; result++)
            result_array(hw_set_arrays(subset, *at), result)[hw_place_slot(*at)] = *answers++;
    return HW_OK;
}

void hw_guests_free(hw_guests *guests) {
    hw_route_free(&guests->route);
    hw_buffer *buffers[] = {&guests->by_fate, &guests->ends, &guests->records, &guests->destinations,
                            &guests->arrays};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
}
