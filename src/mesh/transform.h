/* The Fourier transform of a mesh, in any number of dimensions. x runs fastest. Among ranks it is a pencil
 * FFT, in which every line goes whole through the same 1-D plan, so the bits do not depend on the count of
 * ranks. */
#ifndef HW_MESH_TRANSFORM_H
#define HW_MESH_TRANSFORM_H

#include "mesh/transpose.h"

typedef struct hw_transform {
    int dimensions;
    hw_pencils pencils;
    size_t nodes; /* on this rank */
    hw_workers *workers;
    hw_fft *ffts[3];
    hw_transposer transposers[3];
    hw_buffer work;
    size_t work_per_worker;
} hw_transform;

/* For a mesh that this rank holds whole. Free it whether or not this succeeds. */
hw_status hw_transform_init(hw_transform *transform, int dimensions, const int *size, hw_workers *workers,
                            hw_error *error);

/* For one in pencils. This and the transforms are then collective; hw_ranks_status tells of a failure. */
hw_status hw_transform_init_pencils(hw_transform *transform, int dimensions, hw_pencils pencils,
                                    hw_workers *workers, hw_error *error);
void hw_transform_free(hw_transform *transform);

/* In place, and without dividing by the number of nodes. */
void hw_transform_run(const hw_transform *transform, hw_complex *mesh, hw_direction direction);

/* The same along one axis. */
void hw_transform_axis(const hw_transform *transform, hw_complex *mesh, int axis, hw_direction direction);

/* Changes the spectrum of one line. Lines are numbered in the order of their first nodes. */
typedef struct hw_line_filter {
    void (*apply)(void *context, size_t line, hw_complex *values);
    void *context;
} hw_line_filter;

/* Along the last axis: forward, through the filter, and backward, while the lines are in cache. */
void hw_transform_through(const hw_transform *transform, hw_complex *mesh, hw_line_filter filter);

/* The lines that this rank's filter is given. */
hw_line_range hw_transform_filtered_lines(const hw_transform *transform);

/* A worker's own space, with room for two lines and what hw_fft_lines needs. */
static inline hw_complex *hw_transform_work(const hw_transform *transform, int worker) {
    return (hw_complex *)transform->work.data + (size_t)worker * transform->work_per_worker;
}

/* The signed wave number of an index in the spectrum, in fundamental modes, from -size / 2 up. */
static inline int hw_wave_number(int place, int size) {
    return 2 * place < size ? place : place - size;
}

#endif
