#include "mesh/parallel_rows.h"

#include "base/maths.h"

enum { NODES_PER_BAND = 8192, FEWEST_NODES_PER_BAND = 256, BANDS_PER_WORKER = 4 };

typedef struct band_job {
    size_t rows, rows_per_band;
    hw_row_task *task;
    void *context;
} band_job;

static void visit_band(void *context, size_t band, int worker) {
    (void)worker;
    const band_job *job = context;
    size_t end = HW_MIN(job->rows, (band + 1) * job->rows_per_band);
    for (size_t row = band * job->rows_per_band; row < end; row++) job->task(job->context, row);
}

void hw_for_rows(hw_workers *workers, const int size[2], hw_row_task *task, void *context) {
    /* Bands are narrower where that gives more workers something to do, unless the whole mesh is small. */
    size_t nodes = (size_t)size[0] * (size_t)size[1], per_band = NODES_PER_BAND;
    if (nodes > per_band)
        per_band = HW_MIN(per_band, HW_MAX(nodes / BANDS_PER_WORKER / (size_t)hw_workers_count(workers),
                                           FEWEST_NODES_PER_BAND));
    band_job job = {(size_t)size[1], hw_divide_up(per_band, (size_t)size[0]), task, context};
    hw_parallel_for(workers, hw_divide_up(job.rows, job.rows_per_band), visit_band, &job);
}
