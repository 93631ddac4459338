/* An allocator that keeps large blocks for their next use, so that a repeated call is timed without the
 * system's clearing and unmapping of pages. In a virtual machine one page fault can outlast a whole critical
 * path. */
#ifndef BENCH_RECYCLED_MEMORY_H
#define BENCH_RECYCLED_MEMORY_H

#include "halowell/hooks.h"

/* It is for one thread only. */
extern const hw_allocator RECYCLED_MEMORY;

#endif
