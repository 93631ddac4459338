#include "particles/domains/borders.h"

#include "base/maths.h"

typedef struct listing {
    hw_border *border;
    const hw_domains *domains;
    const hw_particle_set *set;
    int64_t reach[3]; /* in steps of the lattice */
} listing;

/* `first` is where this particle's entries start. */
static hw_status add_once(hw_border *border, size_t first, hw_place place, int32_t rank, hw_error *error) {
    size_t count = border->sent_count;
    for (size_t i = first; i < count; i++)
        if (((const int32_t *)border->destinations.data)[i] == rank) return HW_OK;
    HW_TRY(hw_buffer_grow(&border->places, count + 1, count, sizeof place, error));
    HW_TRY(hw_buffer_grow(&border->destinations, count + 1, count, sizeof rank, error));
    ((hw_place *)border->places.data)[count] = place;
    ((int32_t *)border->destinations.data)[border->sent_count++] = rank;
    return HW_OK;
}

/* To the owner of each tile that the cube round the particle meets. */
static hw_status list_particle(const listing *self, hw_place place, hw_error *error) {
    const hw_domains *domains = self->domains;
    hw_point point = hw_arrays_point(hw_set_arrays(self->set, place), hw_place_slot(place));
    int low[3], high[3], at[3];
    for (int axis = 0; axis < 3; axis++) {
        int bits = domains->keys.tiling.bits[axis];
        /* A whole side is added, so that nothing negative is shifted. */
        int64_t middle = (int64_t)point.at[axis] + ((int64_t)1 << 32);
        low[axis] = (int)((middle - self->reach[axis]) >> (32 - bits));
        high[axis] = HW_MIN((int)((middle + self->reach[axis]) >> (32 - bits)), low[axis] + (1 << bits) - 1);
    }
    size_t first = self->border->sent_count;
    for (at[0] = low[0]; at[0] <= high[0]; at[0]++) {
        for (at[1] = low[1]; at[1] <= high[1]; at[1]++) {
            for (at[2] = low[2]; at[2] <= high[2]; at[2]++) {
                uint32_t tile = hw_tile_at(&domains->keys, at);
                if (tile < domains->own.first || tile >= domains->own.end)
                    HW_TRY(add_once(self->border, first, place, hw_tile_owner(domains, tile), error));
            }
        }
    }
    return HW_OK;
}

static hw_status list_border(hw_border *border, const hw_store *store, const hw_particle_set *set,
                             double reach, hw_error *error) {
    listing self = {border, &store->domains, .set = set};
    for (int axis = 0; axis < store->space.dimensions; axis++)
        self.reach[axis] = (int64_t)fmin(1.0001 * reach / store->space.step[axis] + 2, 0x1p31);
    for (size_t i = 0; set->subset && i < set->subset_count; i++)
        HW_TRY(list_particle(&self, set->subset[i], error));
    HW_FOR_KINDS(kind, set->subset ? 0 : HW_ALL_KINDS) {
        for (size_t slot = 0; slot < set->of[kind].count; slot++)
            HW_TRY(list_particle(&self, hw_place_of(kind, slot), error));
    }
    return HW_OK;
}

hw_status hw_border_fetch(hw_border *border, const hw_store *store, const hw_particle_set *set, double reach,
                          hw_error *error) {
    border->ranks = store->ranks;
    border->sent_count = 0;
    if (store->ranks) HW_TRY(list_border(border, store, set, reach, error));
    border->sent = border->places.data;
    HW_TRY(hw_buffer_reserve(&border->points, border->sent_count, sizeof(hw_point), error));
    for (size_t i = 0; i < border->sent_count; i++)
        ((hw_point *)border->points.data)[i] =
            hw_arrays_point(hw_set_arrays(set, border->sent[i]), hw_place_slot(border->sent[i]));
    const void *received;
    HW_TRY(hw_border_pass(border, border->points.data, sizeof(hw_point), &received, error));

    size_t count = border->route.received.count, room = hw_round_up(count + 1, HW_MOST_LANES);
    HW_TRY(hw_buffer_reserve(&border->points, room, sizeof(hw_point), error));
    border->ghosts = hw_test_particles(count);
    for (size_t axis = 0; axis < 3; axis++) {
        uint32_t *along = (uint32_t *)border->points.data + axis * room;
        for (size_t i = 0; i < count; i++) along[i] = ((const hw_point *)received)[i].at[axis];
        border->ghosts.position[axis] = along;
    }
    return HW_OK;
}

hw_status hw_border_pass(hw_border *border, const void *values, size_t size, const void **of_ghosts,
                         hw_error *error) {
    HW_TRY(hw_route_send(&border->route, border->ranks, values, border->destinations.data, border->sent_count,
                         size, error));
    *of_ghosts = border->route.received.items;
    return HW_OK;
}

void hw_border_free(hw_border *border) {
    hw_buffer *buffers[] = {&border->places, &border->destinations, &border->points};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
    hw_route_free(&border->route);
}
