/* The one parallel-for, on the host's task system or on a pool of threads that starts when it is first
 * needed. */
#ifndef HW_BASE_WORKERS_H
#define HW_BASE_WORKERS_H

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

/* Padding against false sharing, in bytes. It is two cache lines, since processors fetch them in pairs. */
enum { HW_APART = 128 };

typedef struct hw_workers hw_workers;

/* `worker` is below hw_workers_count, and no two tasks run on one worker at once. */
typedef void hw_task(void *context, size_t task, int worker);

/* A count of 0 is as many as the host's task system has, or else a worker for each core. */
hw_status hw_workers_create(int count, hw_workers **workers, hw_error *error);
void hw_workers_destroy(hw_workers *workers);
int hw_workers_count(const hw_workers *workers);

/* Runs tasks 0 .. count - 1 in any order on the first `limit` workers, and returns when all are done. A
 * task must not start a loop on the same workers. */
void hw_parallel_for_some(hw_workers *workers, int limit, size_t count, hw_task *task, void *context);

static inline void hw_parallel_for(hw_workers *workers, size_t count, hw_task *task, void *context) {
    hw_parallel_for_some(workers, hw_workers_count(workers), count, task, context);
}

/* A pass over an array, in ranges that are long enough to be worth a task each. */
typedef void hw_range_task(void *context, size_t first, size_t end);
void hw_parallel_ranges(hw_workers *workers, size_t count, hw_range_task *task, void *context);

/* The same in shorter ranges, for a short array on which a long job waits. */
void hw_parallel_ranges_of(hw_workers *workers, size_t count, size_t length, hw_range_task *task,
                           void *context);

/* Sums and maxima over a range of an array. A task fills those that its caller will read. */
typedef struct hw_totals {
    double sums[4];
    double greatest[6];
    size_t where; /* the first place of greatest[0] */
} hw_totals;

typedef hw_totals hw_totals_task(void *context, size_t first, size_t end);

/* The ranges follow from the count alone and are joined in order, so the bits do not depend on the threads.
 * A short array is one range, even if it is empty. */
hw_totals hw_parallel_reduce(hw_workers *workers, size_t count, hw_totals_task *task, void *context);

/* Like memset and memcpy. Fresh memory is then also first touched by all the threads. */
void hw_parallel_fill(hw_workers *workers, void *memory, int byte, size_t bytes);
void hw_parallel_copy(hw_workers *workers, void *to, const void *from, size_t bytes);

void hw_parallel_scale(hw_workers *workers, float *values, float factor, size_t count);

/* Atomic maxima. The result is the same in any order of tasks. */
static inline void hw_raise_to(_Atomic float *greatest, float value) {
    float seen = atomic_load(greatest);
    while (value > seen && !atomic_compare_exchange_weak(greatest, &seen, value)) {
    }
}

static inline void hw_raise_integer_to(_Atomic uint64_t *greatest, uint64_t value) {
    uint64_t seen = atomic_load(greatest);
    while (value > seen && !atomic_compare_exchange_weak(greatest, &seen, value)) {
    }
}

#endif
