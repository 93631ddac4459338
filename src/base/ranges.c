/* Passes over arrays, on the parallel-for. */
#include <string.h>

#include "base/maths.h"
#include "base/workers.h"

enum { RANGE = 4096, BYTES_PER_ITEM = 16 };

typedef struct ranges {
    size_t count, length;
    hw_range_task *task;
    void *context;
} ranges;

static void visit_range(void *context, size_t range, int worker) {
    (void)worker;
    const ranges *job = context;
    job->task(job->context, range * job->length, HW_MIN(job->count, (range + 1) * job->length));
}

void hw_parallel_ranges_of(hw_workers *workers, size_t count, size_t length, hw_range_task *task,
                           void *context) {
    hw_parallel_for_some(workers, count <= RANGE ? 1 : hw_workers_count(workers), hw_divide_up(count, length),
                         visit_range, &(ranges){count, length, task, context});
}

void hw_parallel_ranges(hw_workers *workers, size_t count, hw_range_task *task, void *context) {
    hw_parallel_ranges_of(workers, count, RANGE, task, context);
}

enum { MOST_REDUCED = 256 };

typedef struct reducing {
    size_t count, parts;
    hw_totals_task *task;
    void *context;
    hw_totals *of_part;
} reducing;

static void reduce_part(void *context, size_t part, int worker) {
    (void)worker;
    const reducing *job = context;
    job->of_part[part] = job->task(job->context, hw_part_start(job->count, part, job->parts),
                                   hw_part_start(job->count, part + 1, job->parts));
}

hw_totals hw_parallel_reduce(hw_workers *workers, size_t count, hw_totals_task *task, void *context) {
    size_t parts = HW_MIN(count / RANGE, MOST_REDUCED);
    if (parts < 2) return task(context, 0, count);
    hw_totals of_part[MOST_REDUCED];
    hw_parallel_for(workers, parts, reduce_part, &(reducing){count, parts, task, context, of_part});
    hw_totals all = of_part[0];
    for (const hw_totals *part = of_part + 1; part < of_part + parts; part++) {
        if (part->greatest[0] > all.greatest[0]) all.where = part->where;
        for (size_t i = 0; i < HW_COUNT_OF(all.sums); i++) all.sums[i] += part->sums[i];
        for (size_t i = 0; i < HW_COUNT_OF(all.greatest); i++)
            all.greatest[i] = HW_MAX(all.greatest[i], part->greatest[i]);
    }
    return all;
}

typedef struct writing {
    char *to;
    const char *from; /* NULL: write the byte */
    int byte;
    size_t bytes;
} writing;

static void write_range(void *context, size_t first, size_t end) {
    const writing *job = context;
    size_t start = first * BYTES_PER_ITEM, bytes = HW_MIN(end * BYTES_PER_ITEM, job->bytes) - start;
    if (job->from)
        memcpy(job->to + start, job->from + start, bytes);
    else
        memset(job->to + start, job->byte, bytes);
}

static void write_all(hw_workers *workers, writing job) {
    hw_parallel_ranges(workers, hw_divide_up(job.bytes, BYTES_PER_ITEM), write_range, &job);
}

void hw_parallel_fill(hw_workers *workers, void *memory, int byte, size_t bytes) {
    write_all(workers, (writing){memory, NULL, byte, bytes});
}

void hw_parallel_copy(hw_workers *workers, void *to, const void *from, size_t bytes) {
    write_all(workers, (writing){to, from, 0, bytes});
}

typedef struct scaling {
    float *values, factor;
} scaling;

static void scale_range(void *context, size_t first, size_t end) {
    const scaling job = *(const scaling *)context;
    for (size_t i = first; i < end; i++) job.values[i] *= job.factor;
}

void hw_parallel_scale(hw_workers *workers, float *values, float factor, size_t count) {
    hw_parallel_ranges(workers, count, scale_range, &(scaling){values, factor});
}
