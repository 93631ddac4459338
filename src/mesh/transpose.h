/* The transposes of a pencil FFT. The ranks that hold parts of the same lines deal those lines out, and in
 * each round every rank borrows a few of its share whole, and then gives them back. So the mesh never leaves
 * its pencils, and needs no second copy. */
#ifndef HW_MESH_TRANSPOSE_H
#define HW_MESH_TRANSPOSE_H

#include "base/fft/fft.h"
#include "base/workers.h"
#include "mesh/pencils.h"

/* Lines along one axis, numbered in the order of their first nodes among those that cross a rank's pencil. */
typedef struct hw_line_range {
    size_t first, count;
} hw_line_range;

typedef struct hw_transposer {
    hw_pencils pencils;
    hw_workers *workers;
    int axis;
    size_t lines, share; /* that cross this rank's pencil, and that each rank along them is dealt */
    size_t per_round, rounds;
    hw_buffer parts;    /* this rank's parts of the lines, for one borrower after another */
    hw_buffer borrowed; /* hw_complex, with the lines side by side: the first node of each, and so on */
    hw_buffer counts;
} hw_transposer;

/* An axis that is not divided has no rounds. Free it whether or not this succeeds. */
hw_status hw_transposer_init(hw_transposer *self, const hw_pencils *pencils, int axis, hw_workers *workers,
                             hw_error *error);
void hw_transposer_free(hw_transposer *self);

/* This rank's, over all the rounds. */
hw_line_range hw_transposer_share(const hw_transposer *self);

/* Both are collective. After a rank has failed, there are no lines. */
hw_line_range hw_transposer_borrow(const hw_transposer *self, hw_complex *mesh, size_t round);
void hw_transposer_give_back(const hw_transposer *self, hw_complex *mesh, size_t round);

#endif
