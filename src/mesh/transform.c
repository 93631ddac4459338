#include "mesh/transform.h"

#include <string.h>

#include "mesh/lines.h"

enum {
    BATCH = 16,               /* neighbouring lines, so that a strided read uses whole cache lines */
    FEWEST_TO_SHARE = 1 << 13 /* nodes */
};

hw_status hw_transform_init_pencils(hw_transform *transform, int dimensions, hw_pencils pencils,
                                    hw_workers *workers, hw_error *error) {
    const int *size = pencils.size;
    *transform =
        (hw_transform){dimensions, pencils, (size_t)size[0] * hw_pencil_rows(&pencils), .workers = workers};
    for (int axis = 0; axis < dimensions; axis++) {
        HW_TRY(hw_transposer_init(&transform->transposers[axis], &pencils, axis, workers, error));
        HW_TRY(hw_fft_create(size[axis], &transform->ffts[axis], error));
        size_t work = hw_fft_pitch(size[axis]) * 2 * BATCH + hw_fft_work_size(transform->ffts[axis]);
        transform->work_per_worker = HW_MAX(transform->work_per_worker, work);
    }
    return hw_buffer_reserve(&transform->work, transform->work_per_worker * (size_t)hw_workers_count(workers),
                             sizeof(hw_complex), error);
}

hw_status hw_transform_init(hw_transform *transform, int dimensions, const int *size, hw_workers *workers,
                            hw_error *error) {
    int whole[3] = {1, 1, 1};
    memcpy(whole, size, (size_t)dimensions * sizeof *size);
    return hw_transform_init_pencils(transform, dimensions, hw_pencils_of(whole, 1, NULL), workers, error);
}

void hw_transform_free(hw_transform *transform) {
    for (int axis = 0; axis < 3; axis++) {
        hw_fft_destroy(transform->ffts[axis]);
        hw_transposer_free(&transform->transposers[axis]);
    }
    hw_buffer_free(&transform->work);
    *transform = (hw_transform){0};
}

/* One pass transforms some whole lines along one axis. */
typedef struct pass {
    const hw_transform *transform;
    hw_complex *mesh;
    hw_line_filter filter; /* if set, the lines go forward, through it, and back */
    hw_direction direction;
    int axis;
    size_t length;
    size_t along;      /* between a line's nodes */
    size_t across;     /* between neighbouring lines */
    size_t neighbours; /* lines in a run of neighbours */
    size_t first_line; /* its number, for the filter */
} pass;

static void read_lines(const pass *job, const hw_complex *first, size_t count, hw_complex *restrict lines) {
    size_t pitch = hw_fft_pitch((int)job->length);
    if (job->along == 1)
        for (size_t line = 0; line < count; line++)
            memcpy(lines + line * pitch, first + line * job->across, job->length * sizeof *lines);
    else
        hw_transpose(first, job->along, job->length, count, lines, pitch);
}

static void write_lines(const pass *job, hw_complex *restrict first, size_t count, const hw_complex *lines) {
    size_t pitch = hw_fft_pitch((int)job->length);
    if (job->along == 1)
        for (size_t line = 0; line < count; line++)
            memcpy(first + line * job->across, lines + line * pitch, job->length * sizeof *lines);
    else
        hw_transpose(lines, pitch, count, job->length, first, job->along);
}

static void transform_batch(void *context, size_t task, int worker) {
    const pass *job = context;
    const hw_fft *fft = job->transform->ffts[job->axis];
    size_t pitch = hw_fft_pitch((int)job->length);
    hw_complex *in = hw_transform_work(job->transform, worker);
    hw_complex *out = in + BATCH * pitch;
    hw_complex *work = out + BATCH * pitch;

    size_t batches = hw_divide_up(job->neighbours, BATCH);
    size_t first_line = task % batches * BATCH;
    size_t count = HW_MIN(job->neighbours - first_line, BATCH);
    size_t first = task / batches * job->neighbours * job->length + first_line * job->across;
    read_lines(job, job->mesh + first, count, in);
    hw_fft_lines(fft, job->direction, count, in, out, work);
    if (job->filter.apply) {
        for (size_t line = 0; line < count; line++)
            job->filter.apply(job->filter.context,
                              job->first_line + task / batches * job->neighbours + first_line + line,
                              out + line * pitch);
        hw_fft_lines(fft, HW_BACKWARD, count, out, in, work);
    }
    write_lines(job, job->mesh + first, count, job->filter.apply ? in : out);
}

static void transform_lines(pass job, hw_complex *mesh, size_t lines, size_t along) {
    if (lines == 0) return;
    hw_workers *workers = job.transform->workers;
    job.mesh = mesh;
    job.along = along;
    job.across = along == 1 ? job.length : 1;
    job.neighbours = along == 1 ? lines : along;
    int team = lines * job.length < FEWEST_TO_SHARE ? 1 : hw_workers_count(workers);
    hw_parallel_for_some(workers, team, lines / job.neighbours * hw_divide_up(job.neighbours, BATCH),
                         transform_batch, &job);
}

/* Of the lines along the last axis, those before the first that crosses this rank's pencil. */
static size_t lines_before_pencil(const hw_transform *transform) {
    const hw_pencils *pencils = &transform->pencils;
    return transform->dimensions == 3 ? (size_t)pencils->first[1] * (size_t)pencils->size[0] : 0;
}

static void run_pass(const hw_transform *transform, hw_complex *mesh, int axis, hw_direction direction,
                     hw_line_filter filter) {
    const hw_transposer *transposer = &transform->transposers[axis];
    pass job = {transform,
                .filter = filter,
                .direction = direction,
                .axis = axis,
                .length = (size_t)transform->pencils.size[axis],
                .first_line = lines_before_pencil(transform)};
    size_t along = 1;
    for (int below = 0; below < axis; below++) along *= (size_t)transform->pencils.count[below];
    if (transposer->rounds == 0) transform_lines(job, mesh, transposer->lines, along);
    for (size_t round = 0; round < transposer->rounds; round++) {
        hw_line_range lines = hw_transposer_borrow(transposer, mesh, round);
        job.first_line = lines_before_pencil(transform) + lines.first;
        transform_lines(job, transposer->borrowed.data, lines.count, lines.count);
        hw_transposer_give_back(transposer, mesh, round);
    }
}

void hw_transform_axis(const hw_transform *transform, hw_complex *mesh, int axis, hw_direction direction) {
    run_pass(transform, mesh, axis, direction, (hw_line_filter){0});
}

void hw_transform_run(const hw_transform *transform, hw_complex *mesh, hw_direction direction) {
    for (int axis = 0; axis < transform->dimensions; axis++)
        hw_transform_axis(transform, mesh, axis, direction);
}

void hw_transform_through(const hw_transform *transform, hw_complex *mesh, hw_line_filter filter) {
    run_pass(transform, mesh, transform->dimensions - 1, HW_FORWARD, filter);
}

hw_line_range hw_transform_filtered_lines(const hw_transform *transform) {
    hw_line_range lines = hw_transposer_share(&transform->transposers[transform->dimensions - 1]);
    lines.first += lines_before_pencil(transform);
    return lines;
}
