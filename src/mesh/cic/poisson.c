/* The mass and both components of the acceleration are real, so only the waves with kx from 0 up are kept.
 * Two rows of mass share each forward transform along x, and a row's ax and ay share the backward one. */
#include "mesh/cic/poisson.h"

#include <string.h>

#include "mesh/cic/cic_kernels.h"
#include "mesh/lines.h"

enum {
    BATCH = 8, /* columns, which are a cache line wide together */
    BANDS_PER_WORKER = 4,
    FEWEST_TO_SHARE = 1 << 13 /* nodes */
};

static size_t half_of(const hw_poisson *poisson) {
    return (size_t)poisson->size[0] / 2 + 1;
}

hw_status hw_poisson_init(hw_poisson *poisson, const hw_space *space, const int size[2],
                          hw_reference_force force, hw_compute compute, hw_error *error) {
    *poisson = (hw_poisson){
        {size[0], size[1]}, {space->size[0] / size[0], space->size[1] / size[1]}, .compute = compute};
    for (int axis = 0; axis < 2; axis++) {
        HW_TRY(hw_fft_create(size[axis], &poisson->ffts[axis], error));
        size_t work = hw_fft_pitch(size[axis]) * 4 * BATCH + hw_fft_work_size(poisson->ffts[axis]);
        poisson->work_per_worker = HW_MAX(poisson->work_per_worker, work);
    }
    HW_TRY(hw_buffer_reserve(&poisson->work,
                             poisson->work_per_worker * (uint64_t)hw_workers_count(compute.workers),
                             sizeof(hw_complex), error));
    /* An odd count of rows has an empty one as the last's partner. */
    HW_TRY(hw_buffer_reserve(&poisson->spectra, half_of(poisson) * 2 * (uint64_t)(size[1] + 1),
                             sizeof(hw_complex), error));
    HW_TRY(hw_buffer_reserve(&poisson->influence, half_of(poisson) * 2 * (uint64_t)size[1], sizeof(float),
                             error));
    return hw_influence_fill(size, space, force, compute.workers, poisson->influence.data, error);
}

void hw_poisson_free(hw_poisson *poisson) {
    for (int axis = 0; axis < 2; axis++) hw_fft_destroy(poisson->ffts[axis]);
    hw_buffer_free(&poisson->influence);
    hw_buffer_free(&poisson->spectra);
    hw_buffer_free(&poisson->work);
    *poisson = (hw_poisson){0};
}

typedef struct solve_job {
    const hw_poisson *poisson;
    size_t columns, rows, half;
    const float *mass;
    hw_complex *accelerations;
    size_t pitch;
    size_t band; /* an even number of rows */
} solve_job;

/* A worker's two batches of lines along one axis, and the FFT's own space. */
typedef struct lines {
    const hw_fft *fft;
    size_t pitch;
    hw_complex *in, *out, *work;
} lines;

static lines lines_of(const hw_poisson *poisson, int axis, int worker) {
    size_t pitch = hw_fft_pitch(poisson->size[axis]), batch = pitch * 2 * BATCH;
    hw_complex *first = (hw_complex *)poisson->work.data + (size_t)worker * poisson->work_per_worker;
    return (lines){poisson->ffts[axis], pitch, first, first + batch, first + 2 * batch};
}

static void transform(lines own, hw_direction direction, size_t count) {
    hw_fft_lines(own.fft, direction, count, own.in, own.out, own.work);
}

static hw_complex *spectra_of(const solve_job *job, size_t row) {
    return (hw_complex *)job->poisson->spectra.data + row * 2 * job->half;
}

static bool is_empty(const float *mass, size_t count) {
    int any = 0;
    for (size_t i = 0; i < count; i++) any |= mass[i] != 0;
    return !any;
}

/* A mesh of wells alone is mostly empty rows. */
static void forward_rows(void *context, size_t task, int worker) {
    const solve_job *job = context;
    const lines own = lines_of(job->poisson, 0, worker);
    const size_t columns = job->columns, end = HW_MIN(job->rows, (task + 1) * job->band);
    for (size_t row = task * job->band; row < end; row += 2) {
        const float *mass = job->mass + row * columns;
        if (is_empty(mass, HW_MIN(end - row, 2) * columns)) {
            for (size_t i = 0; i < 2; i++)
                memset(spectra_of(job, row + i), 0, job->half * sizeof(hw_complex));
            continue;
        }
        hw_complex *restrict pair = own.in;
        if (row + 1 < end)
            for (size_t i = 0; i < columns; i++) pair[i] = (hw_complex){mass[i], mass[columns + i]};
        else
            for (size_t i = 0; i < columns; i++) pair[i] = (hw_complex){mass[i], 0};
        transform(own, HW_FORWARD, 1);
        hw_split_spectra(own.out, columns, spectra_of(job, row), spectra_of(job, row + 1));
    }
}

static void filter_columns(void *context, size_t task, int worker) {
    const solve_job *job = context;
    const hw_poisson *poisson = job->poisson;
    const lines own = lines_of(poisson, 1, worker);
    const size_t first = task * BATCH, count = HW_MIN(job->half - first, BATCH);
    hw_complex *columns = spectra_of(job, 0) + first;
    hw_transpose(columns, 2 * job->half, job->rows, count, own.in, own.pitch);
    transform(own, HW_FORWARD, count);
    for (size_t i = 0; i < count; i++)
        hw_cic_kernels_for(poisson->compute.isa)
            ->apply_influence(own.out + i * own.pitch,
                              (const float *)poisson->influence.data + (first + i) * 2 * job->rows, job->rows,
                              own.in + i * own.pitch, own.in + (count + i) * own.pitch);
    transform(own, HW_BACKWARD, 2 * count);
    for (size_t axis = 0; axis < 2; axis++)
        hw_transpose(own.out + axis * count * own.pitch, own.pitch, count, job->rows,
                     columns + axis * job->half, 2 * job->half);
}

static void backward_rows(void *context, size_t task, int worker) {
    const solve_job *job = context;
    const lines own = lines_of(job->poisson, 0, worker);
    for (size_t row = task * job->band; row < HW_MIN(job->rows, (task + 1) * job->band); row++) {
        hw_join_spectra(own.in, job->columns, spectra_of(job, row), spectra_of(job, row) + job->half);
        transform(own, HW_BACKWARD, 1);
        memcpy(job->accelerations + row * job->pitch, own.out, job->columns * sizeof *own.out);
    }
}

void hw_poisson_solve(const hw_poisson *poisson, const float *mass, hw_complex *accelerations, size_t pitch) {
    solve_job job = {poisson,
                     (size_t)poisson->size[0],
                     (size_t)poisson->size[1],
                     half_of(poisson),
                     mass,
                     accelerations,
                     .pitch = pitch};
    hw_workers *workers = poisson->compute.workers;
    int team = job.columns * job.rows < FEWEST_TO_SHARE ? 1 : hw_workers_count(workers);
    job.band = 2 * HW_MIN(hw_divide_up(job.rows, (size_t)2 * BANDS_PER_WORKER * (size_t)team), BATCH);
    size_t bands = hw_divide_up(job.rows, job.band);
    hw_parallel_for_some(workers, team, bands, forward_rows, &job);
    hw_parallel_for_some(workers, team, hw_divide_up(job.half, BATCH), filter_columns, &job);
    hw_parallel_for_some(workers, team, bands, backward_rows, &job);
}
