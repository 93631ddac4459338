/* Two real rows go through one complex transform, as its real and imaginary parts. */
#include "mesh/real_mesh.h"

#include <string.h>

#include "mesh/lines.h"
#include "mesh/parallel_rows.h"

hw_status hw_real_mesh_init(hw_real_mesh *mesh, int dimensions, const int size[3], hw_compute compute,
                            hw_error *error) {
    *mesh = (hw_real_mesh){
        .dimensions = dimensions, .size = {size[0], size[1], size[2]}, .pitch = (size_t)size[0] + 2};
    hw_pencils pencils = hw_pencils_of((int[]){size[0] / 2 + 1, size[1], size[2]}, 2, compute.ranks);
    HW_TRY(hw_buffer_reserve(&mesh->values, (uint64_t)mesh->pitch * hw_pencil_rows(&pencils), sizeof(float),
                             error));
    HW_TRY(hw_transform_init(&mesh->rows, 1, size, compute.workers, error));
    return hw_transform_init_pencils(&mesh->spectrum, dimensions, pencils, compute.workers, error);
}

void hw_real_mesh_free(hw_real_mesh *mesh) {
    hw_buffer_free(&mesh->values);
    hw_transform_free(&mesh->rows);
    hw_transform_free(&mesh->spectrum);
}

static void clear_row(void *context, size_t row) {
    const hw_real_mesh *mesh = context;
    memset((float *)mesh->values.data + row * mesh->pitch, 0, mesh->pitch * sizeof(float));
}

void hw_real_mesh_clear(const hw_real_mesh *mesh) {
    hw_for_rows(mesh->rows.workers, (int[]){mesh->size[0], (int)hw_pencil_rows(hw_real_mesh_pencils(mesh))},
                clear_row, (void *)mesh);
}

typedef struct row_job {
    const hw_real_mesh *mesh;
    hw_direction direction;
    size_t pairs, pairs_per_task;
} row_job;

static void transform_rows(void *context, size_t task, int worker) {
    const row_job *job = context;
    const hw_real_mesh *mesh = job->mesh;
    size_t length = (size_t)mesh->size[0];
    hw_complex *restrict in = hw_transform_work(&mesh->rows, worker);
    hw_complex *out = in + hw_fft_pitch(mesh->size[0]), *work = out + hw_fft_pitch(mesh->size[0]);
    for (size_t pair = task * job->pairs_per_task;
         pair < HW_MIN(job->pairs, (task + 1) * job->pairs_per_task); pair++) {
        float *first = (float *)mesh->values.data + 2 * pair * mesh->pitch, *second = first + mesh->pitch;
        if (job->direction == HW_FORWARD) {
            for (size_t i = 0; i < length; i++) in[i] = (hw_complex){first[i], second[i]};
            hw_fft_lines(mesh->rows.ffts[0], HW_FORWARD, 1, in, out, work);
            hw_split_spectra(out, length, (hw_complex *)first, (hw_complex *)second);
        } else {
            hw_join_spectra(in, length, (hw_complex *)first, (hw_complex *)second);
            hw_fft_lines(mesh->rows.ffts[0], HW_BACKWARD, 1, in, out, work);
            for (size_t i = 0; i < length; i++) first[i] = out[i].re;
            for (size_t i = 0; i < length; i++) second[i] = out[i].im;
        }
    }
}

static void run_rows(const hw_real_mesh *mesh, hw_direction direction) {
    enum { NODES_PER_TASK = 8192 };
    row_job job = {mesh, direction, hw_pencil_rows(hw_real_mesh_pencils(mesh)) / 2,
                   hw_divide_up(NODES_PER_TASK, (size_t)mesh->size[0])};
    hw_parallel_for(mesh->rows.workers, hw_divide_up(job.pairs, job.pairs_per_task), transform_rows, &job);
}

static void run_forward(const hw_real_mesh *mesh, int axes) {
    run_rows(mesh, HW_FORWARD);
    for (int axis = 1; axis < axes; axis++)
        hw_transform_axis(&mesh->spectrum, mesh->values.data, axis, HW_FORWARD);
}

void hw_real_mesh_forward(const hw_real_mesh *mesh) {
    run_forward(mesh, mesh->dimensions);
}

void hw_real_mesh_convolve(const hw_real_mesh *mesh, hw_line_filter filter) {
    int last = mesh->dimensions - 1;
    run_forward(mesh, last);
    hw_transform_through(&mesh->spectrum, mesh->values.data, filter);
    for (int axis = 1; axis < last; axis++)
        hw_transform_axis(&mesh->spectrum, mesh->values.data, axis, HW_BACKWARD);
    run_rows(mesh, HW_BACKWARD);
}
