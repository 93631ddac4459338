#include "base/ranks/route.h"

#include <string.h>

hw_status hw_route_send(hw_route *route, hw_ranks *ranks, const void *items, const int32_t *destinations,
                        size_t count, size_t item_size, hw_error *error) {
    size_t rank_count = (size_t)hw_rank_count(ranks);
    HW_TRY(hw_buffer_reserve(&route->counts, rank_count, 2 * sizeof(uint64_t), error));
    HW_TRY(hw_buffer_reserve(&route->positions, count, sizeof(uint32_t), error));
    HW_TRY(hw_buffer_reserve(&route->packed, count, item_size, error));
    uint64_t *to_each = memset(route->counts.data, 0, 2 * rank_count * sizeof *to_each),
             *next = to_each + rank_count;
    uint32_t *positions = route->positions.data;
    for (size_t i = 0; i < count; i++) to_each[destinations[i]]++;
    for (size_t rank = 1; rank < rank_count; rank++) next[rank] = next[rank - 1] + to_each[rank - 1];
    for (size_t i = 0; i < count; i++) {
        positions[i] = (uint32_t)next[destinations[i]]++;
        memcpy((char *)route->packed.data + positions[i] * item_size, (const char *)items + i * item_size,
               item_size);
    }
    route->sent = count;
    return hw_ranks_exchange(ranks, route->packed.data, to_each, item_size, &route->received, error);
}

hw_status hw_route_reply(hw_route *route, hw_ranks *ranks, const void *replies, size_t reply_size,
                         void *answers, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&route->packed, route->sent, reply_size, error));
    HW_TRY(hw_ranks_swap(ranks, replies, route->received.from_each, route->packed.data, route->counts.data,
                         reply_size, error));
    const uint32_t *positions = route->positions.data;
    for (size_t i = 0; i < route->sent; i++)
        memcpy((char *)answers + i * reply_size, (char *)route->packed.data + positions[i] * reply_size,
               reply_size);
    return HW_OK;
}

void hw_route_free(hw_route *route) {
    hw_received_free(&route->received);
    hw_buffer_free(&route->counts);
    hw_buffer_free(&route->positions);
    hw_buffer_free(&route->packed);
}
