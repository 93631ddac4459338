/* The linker sends the library's parallel loops through here, so the library itself carries no timers. */
#include "critical_path.h"

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#include "base/maths.h"
#include "base/workers.h"

enum { MOST_KINDS = 512 };

typedef struct loop_kind {
    hw_task *task;
    size_t runs, tasks;
    double work, longest, serial_before;
} loop_kind;

static loop_kind kinds[MOST_KINDS];
static size_t kind_count;
static bool measuring;
static double serial_since;

void real_loop(hw_workers *workers, int limit, size_t count, hw_task *task,
               void *context) __asm__("__real_hw_parallel_for_some");
void timed_loop(hw_workers *workers, int limit, size_t count, hw_task *task,
                void *context) __asm__("__wrap_hw_parallel_for_some");

/* Processor time leaves out the moments when another program has the core. */
static double processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Kinds past the table's end share its last row. */
static loop_kind *kind_of(hw_task *task) {
    for (size_t i = 0; i < kind_count; i++)
        if (kinds[i].task == task) return &kinds[i];
    if (kind_count < MOST_KINDS) kinds[kind_count++] = (loop_kind){.task = task};
    return &kinds[kind_count - 1];
}

void timed_loop(hw_workers *workers, int limit, size_t count, hw_task *task, void *context) {
    size_t team = HW_MIN((size_t)limit, count);
    if (!measuring || team <= 1) {
        real_loop(workers, limit, count, task, context);
        return;
    }
    double start = processor_seconds(), last = start, longest = 0;
    for (size_t i = 0; i < count; i++) {
        task(context, i, (int)(i * team / count));
        double now = processor_seconds();
        longest = HW_MAX(longest, now - last);
        last = now;
    }
    /* A loop that refuses some of the workers is no quicker than those that it takes. */
    if (limit < hw_workers_count(workers)) longest = HW_MAX(longest, (last - start) / limit);
    loop_kind *kind = kind_of(task);
    kind->runs++;
    kind->tasks += count;
    kind->work += last - start;
    kind->longest += longest;
    kind->serial_before += start - serial_since;
    serial_since = processor_seconds();
}

void critical_path_start(void) {
    kind_count = 0;
    measuring = true;
    serial_since = processor_seconds();
}

double critical_path_stop(FILE *profile) {
    kind_of(NULL)->serial_before += processor_seconds() - serial_since;
    measuring = false;
    double seconds = 0;
    for (const loop_kind *kind = kinds; kind < kinds + kind_count; kind++) {
        seconds += kind->serial_before + kind->longest;
        fprintf(profile, "%#jx %zu %zu %g %g %g\n", (uintmax_t)(uintptr_t)kind->task, kind->runs, kind->tasks,
                kind->work, kind->longest, kind->serial_before);
    }
    return seconds;
}
