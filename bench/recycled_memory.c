#include "recycled_memory.h"

#include "base/platform/platform.h"

enum { SMALLEST_KEPT = 1 << 16, HEADER_BYTES = 64 };

typedef struct header {
    size_t bytes;
    struct header *next;
} header;

static header *unused;

static void *allocate(size_t bytes, size_t alignment, void *context) {
    (void)context;
    header *block = NULL;
    for (header **link = &unused; bytes >= SMALLEST_KEPT && *link; link = &(*link)->next) {
        if ((*link)->bytes != bytes) continue;
        block = *link;
        *link = block->next;
        break;
    }
    if (!block) block = hw_system_allocate(HEADER_BYTES + bytes, alignment);
    if (!block) return NULL;
    block->bytes = bytes;
    return (char *)block + HEADER_BYTES;
}

static void release(void *memory, void *context) {
    (void)context;
    header *block = (header *)((char *)memory - HEADER_BYTES);
    if (block->bytes < SMALLEST_KEPT) {
        hw_system_free(block);
        return;
    }
    block->next = unused;
    unused = block;
}

const hw_allocator RECYCLED_MEMORY = {.allocate = allocate, .release = release};
