#include "solver/p3m/guests.h"

#include "base/maths.h"
#include "base/simd/isa.h"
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

/* Every kind shares one set of arrays, so that each copy can keep its kind. */
static hw_status lay_out(hw_guests *guests, const hw_particle_set *subset, size_t size, hw_error *error) {
    size_t count = guests->route.received.count, room = hw_round_up(count, HW_MOST_LANES);
    bool is_precise = size == sizeof(guest);
    HW_TRY(hw_buffer_reserve(&guests->arrays, room,
                             (is_precise ? 5 : 2) * sizeof(double) + (5 + RESULTS) * sizeof(float), error));
    uint64_t *row_shift = guests->arrays.data;
    double *mass = (double *)(row_shift + room), *precise = mass + room;
    uint32_t *places = (uint32_t *)(precise + (is_precise ? 3 * room : 0)), *position = places + room;
    float *softening = (float *)(position + 3 * room), *results = softening + room;
    for (size_t i = 0; i < count; i++) {
        guest one;
        memcpy(&one, (const char *)guests->route.received.items + i * size, size);
        places[i] = hw_place_of((hw_kind)one.kind, i);
        row_shift[i] = (uint64_t)one.global_row - places[i];
        mass[i] = one.mass;
        softening[i] = one.softening;
        for (size_t axis = 0; axis < 3; axis++) position[axis * room + i] = one.point.at[axis];
        for (size_t axis = 0; axis < 3 && is_precise; axis++) precise[axis * room + i] = one.precise[axis];
    }
    hw_particle_arrays arrays = hw_test_particles(count);
    arrays.mass.values = mass;
    arrays.softening.values = softening;
    /* Only the sum of these two is read, so the places can stand in for rows. */
    arrays.row = places;
    arrays.row_shift.values = row_shift;
    arrays.mass.mask = arrays.softening.mask = arrays.row_shift.mask = SIZE_MAX;
    arrays.omega2 = results + 3 * room;
    for (size_t axis = 0; axis < 3; axis++) {
        arrays.position[axis] = position + axis * room;
        arrays.precise[axis] = is_precise ? precise + axis * room : NULL;
        arrays.acceleration[axis] = results + axis * room;
    }
    guests->set = *subset;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) guests->set.of[kind] = arrays;
    guests->set.subset = places;
    guests->set.subset_count = count;
    return HW_OK;
}

hw_status hw_guests_send(hw_guests *guests, const hw_particle_set *subset, const hw_domains *domains,
                         hw_error *error) {
    bool is_precise = hw_set_is_precise(subset);
    size_t size = is_precise ? sizeof(guest) : offsetof(guest, precise);
    HW_TRY(hw_buffer_reserve(&guests->records, subset->subset_count, size, error));
    HW_TRY(hw_buffer_reserve(&guests->destinations, subset->subset_count, sizeof(int32_t), error));
    for (size_t i = 0; i < subset->subset_count; i++) {
        const hw_particle_arrays *from = hw_set_arrays(subset, subset->subset[i]);
        size_t slot = hw_place_slot(subset->subset[i]);
        guest one = {hw_arrays_point(from, slot), HW_VALUE_AT(from->softening, slot),
                     HW_VALUE_AT(from->mass, slot), .kind = hw_place_kind(subset->subset[i]),
                     .global_row = HW_VALUE_AT(from->row_shift, slot) + from->row[slot]};
        for (int axis = 0; axis < 3 && is_precise; axis++) one.precise[axis] = from->precise[axis][slot];
        memcpy((char *)guests->records.data + i * size, &one, size);
        ((int32_t *)guests->destinations.data)[i] = hw_point_owner(domains, one.point);
    }
    HW_TRY(hw_route_send(&guests->route, subset->ranks, guests->records.data, guests->destinations.data,
                         subset->subset_count, size, error));
    return lay_out(guests, subset, size, error);
}

hw_status hw_guests_return(hw_guests *guests, const hw_particle_set *subset, hw_error *error) {
    /* The records that went each way are no longer needed, and are larger than the results. */
    float *replies = guests->route.received.items, *answers = guests->records.data;
    for (int result = 0; result < RESULTS; result++) {
        const float *from = result_array(guests->set.of, result);
        for (size_t i = 0; i < guests->set.subset_count; i++) replies[i * RESULTS + (size_t)result] = from[i];
    }
    HW_TRY(hw_route_reply(&guests->route, subset->ranks, replies, RESULTS * sizeof(float), answers, error));
    for (const hw_place *at = subset->subset; at < subset->subset + subset->subset_count; at++)
        for (int result = 0; result < RESULTS; result++)
            result_array(hw_set_arrays(subset, *at), result)[hw_place_slot(*at)] = *answers++;
    return HW_OK;
}

void hw_guests_free(hw_guests *guests) {
    hw_route_free(&guests->route);
    hw_buffer_free(&guests->records);
    hw_buffer_free(&guests->destinations);
    hw_buffer_free(&guests->arrays);
}
