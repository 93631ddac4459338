/* The core's only way to memory, which a host's allocator can take over. Buffers only grow, so that a steady
 * frame allocates nothing. */
#ifndef HW_BASE_MEMORY_H
#define HW_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* All zero is an empty buffer. `data` is aligned to a cache line, and its last vector may be read whole. */
typedef struct hw_buffer {
    void *data;
    size_t bytes;
} hw_buffer;

/* Makes room for `count` items, keeping the first `kept` of them. */
hw_status hw_buffer_grow(hw_buffer *buffer, uint64_t count, size_t kept, size_t item_size, hw_error *error);

/* The same, with no promise about what the buffer then holds. */
static inline hw_status hw_buffer_reserve(hw_buffer *buffer, uint64_t count, size_t item_size,
                                          hw_error *error) {
    return hw_buffer_grow(buffer, count, 0, item_size, error);
}

void hw_buffer_free(hw_buffer *buffer);

/* Says that what a buffer holds is no longer needed. A large one then takes no memory until it is next
 * written to, and keeps its address and its room. */
void hw_buffer_discard(const hw_buffer *buffer);

/* For one object, on a cache line. NULL if there is no memory. */
void *hw_allocate_zeroed(size_t bytes);
void hw_free(void *block);

/* Refuses at once what could never fit, since the system would grant it and then kill the process. */
hw_status hw_memory_check(double bytes, hw_error *error);

#endif
