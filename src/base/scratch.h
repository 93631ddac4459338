/* Working space that one user at a time borrows, and the threads and instruction set that go with it. */
#ifndef HW_BASE_SCRATCH_H
#define HW_BASE_SCRATCH_H

#include <string.h>

#include "base/memory.h"
#include "base/ranks/ranks.h"
#include "base/simd/isa.h"
#include "base/workers.h"

/* All zero is empty. */
typedef struct hw_scratch {
    hw_buffer buffer;
    uint64_t loans; /* how often it has been borrowed, so that a user can tell whether it still has it */
} hw_scratch;

/* The memory lasts until the next loan. It cannot fail for a size that has been borrowed before. */
static inline hw_status hw_scratch_borrow(hw_scratch *scratch, uint64_t bytes, void **memory,
                                          hw_error *error) {
    scratch->loans++;
    HW_TRY(hw_buffer_reserve(&scratch->buffer, bytes, 1, error));
    *memory = scratch->buffer.data;
    /* A debug build overwrites what the last user left, so that a test fails if anything relies on it. */
    if (HW_DEBUG) memset(*memory, 0xA5, (size_t)bytes);
    return HW_OK;
}

/* Ends the loan. */
static inline void hw_scratch_discard(hw_scratch *scratch) {
    scratch->loans++;
    hw_buffer_discard(&scratch->buffer);
}

/* What a computation runs on. It owns none of these. */
typedef struct hw_compute {
    hw_workers *workers;
    hw_isa isa;
    hw_scratch *scratch;
    hw_ranks *ranks; /* that share the computation; NULL: this one does it alone */
} hw_compute;

#endif
