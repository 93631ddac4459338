#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>

#include "base/maths.h"
#include "base/platform/platform.h"
#include "halowell/hooks.h"

enum { CACHE_LINE = 64, SMALLEST_BUFFER = 4096, CHEAP_SPARE = 1 << 16 };

/* Fresh pages cost time, which only a large saving of memory repays. */
enum { SMALLEST_DISCARDED = 12 << 20 };

static const double GIGABYTE = 1e9;

static hw_allocator host; /* all zero: the system's */
static atomic_size_t blocks_in_use;

hw_status hw_set_allocator(const hw_allocator *allocator, hw_error *error) {
    if (allocator && (!allocator->allocate || !allocator->release))
        return HW_FAIL(error, HW_BAD_USAGE, "an allocator needs both allocate and release");
    if (blocks_in_use > 0)
        return HW_FAIL(error, HW_BAD_USAGE,
                       "the allocator cannot change until every world has been destroyed");
    host = allocator ? *allocator : (hw_allocator){0};
    return HW_OK;
}

static void *allocate(size_t bytes) {
    bytes = hw_round_up(bytes, CACHE_LINE);
    void *block = host.allocate ? host.allocate(bytes, CACHE_LINE, host.context)
                                : hw_system_allocate(bytes, CACHE_LINE);
    if (block) blocks_in_use++;
    return block;
}

void *hw_allocate_zeroed(size_t bytes) {
    void *block = allocate(bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

void hw_free(void *block) {
    if (!block) return;
    if (host.release)
        host.release(block, host.context);
    else
        hw_system_free(block);
    blocks_in_use--;
}

hw_status hw_memory_check(double bytes, hw_error *error) {
    /* Asking is a system call, which small requests need not wait for. */
    if (bytes <= GIGABYTE / 64 || bytes <= hw_memory_size()) return HW_OK;
    return HW_FAIL(error, HW_NO_MEMORY,
                   "that needs about %.3g GB of memory, and this process may use %.3g GB", bytes / GIGABYTE,
                   hw_memory_size() / GIGABYTE);
}

/* In WebAssembly all that is reserved is spent, so a large buffer starts with little to spare. One that has
 * to grow does so by half at least, which keeps the cost of copying in proportion to its size. */
static size_t capacity_for(double needed, size_t held) {
    double spare = HW_MAX(HW_MIN(needed / 2, CHEAP_SPARE), needed / 16);
    double bytes = HW_MAX(needed + spare, 1.5 * (double)held);
    return HW_MAX((size_t)bytes, SMALLEST_BUFFER);
}

hw_status hw_buffer_grow(hw_buffer *buffer, uint64_t count, size_t kept, size_t item_size, hw_error *error) {
    double needed = (double)count * (double)item_size;
    if (buffer->data && needed <= (double)buffer->bytes) return HW_OK;
    HW_TRY(hw_memory_check(needed, error));

    size_t bytes = capacity_for(needed, buffer->bytes);
    void *data = allocate(bytes + (size_t)2 * CACHE_LINE);
    if (!data)
        return HW_FAIL(error, HW_NO_MEMORY, "out of memory: %.3g GB more were refused", needed / GIGABYTE);
    if (buffer->data) memcpy(data, buffer->data, kept * item_size);
    hw_free(buffer->data);
    *buffer = (hw_buffer){data, bytes};
    return HW_OK;
}

void hw_buffer_free(hw_buffer *buffer) {
    hw_free(buffer->data);
    *buffer = (hw_buffer){0};
}

void hw_buffer_discard(const hw_buffer *buffer) {
    /* A debug build overwrites a buffer of any size, so that a test fails if anything relies on it. */
    if (HW_DEBUG && buffer->data) memset(buffer->data, 0xA5, buffer->bytes);
    if (buffer->bytes >= SMALLEST_DISCARDED && !host.allocate) hw_system_discard(buffer->data);
}
