/* The kernels of cloud-in-cell (CIC) mass assignment and interpolation. */
#ifndef HW_MESH_CIC_CIC_KERNELS_H
#define HW_MESH_CIC_CIC_KERNELS_H

#include "base/fft/fft.h"
#include "base/simd/isa.h"
#include "particles/arrays.h"

/* A particle that goes into `corners` has from 2^HW_LEAST_CORNER_BITS to 2^HW_CORNER_BITS of its units. */
enum { HW_CORNER_BITS = 22, HW_LEAST_CORNER_BITS = 16 };

/* The columns first .. end - 1 of a row of nodes. */
typedef struct hw_columns {
    uint16_t first, end;
} hw_columns;

/* One worker's sums of mass, which are whole numbers so that their order does not matter. Particles of about
 * the typical mass add to all four corners of their cell with one vector of 32-bit sums. The others, and
 * whatever would overflow there, go to 64-bit sums for the nodes. */
typedef struct hw_cic_sums {
    int size[2];
    double scale;     /* units of `nodes` to a unit of mass */
    int corner_shift; /* a unit of `corners` is 2 to this power of those */
    uint32_t (*corners)[4];
    int64_t *nodes;
    bool *used_rows; /* of `nodes`; the others are all 0 */
    hw_columns
        *used_columns; /* for each row, outside which all the sums are 0; NULL if that is not tracked */
} hw_cic_sums;

/* Points that feel a force. Every array has room for whole vectors. */
typedef struct hw_targets {
    const uint32_t *x, *y;
    float *acceleration[2];
    float *omega2; /* NULL if it is not wanted */
    size_t count;
} hw_targets;

/* In a grid of accelerations each node is ax + i ay, and the first row and column are repeated at the end. */
typedef struct hw_cic_kernels {
    void (*deposit)(hw_cic_sums sums, const hw_particle_arrays *particles, hw_slots chunk);
    /* Adds those columns of a row of nodes, with the corners that lie on them, to `totals`, and clears those
     * sums. */
    void (*collect_row)(hw_cic_sums sums, size_t row, hw_columns used, int64_t *totals);
    void (*scale_row)(const int64_t *totals, size_t count, double factor, float *masses);

    /* From one column of the mass's spectrum to those of ax and ay, by a column of hw_influence_fill. */
    void (*apply_influence)(const hw_complex *mass, const float *influence, size_t rows, hw_complex *ax,
                            hw_complex *ay);

    void (*interpolate)(const hw_complex *grid, const int size[2], hw_targets targets);
    /* The greatest difference between two runs of accelerations, in either component. */
    float (*greatest_difference)(const hw_complex *one, const hw_complex *other, size_t count);
    /* One row of the sum of two grids, at half their spacing. The second's nodes lie half a spacing before
     * the first's on both axes. */
    void (*interlace_row)(const hw_complex *first, const hw_complex *second, const int size[2], size_t row,
                          hw_complex *sum);
} hw_cic_kernels;

HW_DECLARE_KERNELS(hw_cic_kernels)

#endif
