/* Sends each item of an array to a rank of its own, and can bring an answer back for each. */
#ifndef HW_BASE_RANKS_ROUTE_H
#define HW_BASE_RANKS_ROUTE_H

#include "base/ranks/ranks.h"

/* All zero is empty. */
typedef struct hw_route {
    hw_received received; /* each sender's items keep their order */
    size_t sent;
    hw_buffer counts, positions, packed;
} hw_route;

hw_status hw_route_send(hw_route *route, hw_ranks *ranks, const void *items, const int32_t *destinations,
                        size_t count, size_t item_size, hw_error *error);

/* Takes a reply for each item that was received, and fills in an answer for each that was sent. */
hw_status hw_route_reply(hw_route *route, hw_ranks *ranks, const void *replies, size_t reply_size,
                         void *answers, hw_error *error);

void hw_route_free(hw_route *route);

#endif
