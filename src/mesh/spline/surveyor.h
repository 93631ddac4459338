/* For the spline kernels: fills a hw_gradient_survey, from which the mesh's error is estimated. */
#ifndef HW_MESH_SPLINE_SURVEYOR_H
#define HW_MESH_SPLINE_SURVEYOR_H

#include "base/simd/gather.h"
#include "mesh/spline/spline_kernels.h"

enum { BATCH = 256 }; /* of particles */

/* The most that a particle counts for in the shot noise, since the error's definition has a floor too. */
static const float MOST_SHOT_NOISE2 = 1e4F;

/* The square of the force that the mass in a cell fluctuates by, for a run that touches so many nodes. */
static float shot_noise2_of(hw_spline_run run, const int nodes[3], float per_spacing) {
    vfloat squares = {0};
    for (size_t i = 0; i < run.count; i += HW_LANES) {
        vfloat mass = v_keep(v_within(i, run.count), v_load(run.sorted->mass + run.first + i));
        squares += mass * mass;
    }
    float cells = 1, per_area = per_spacing * per_spacing;
    for (int axis = 0; axis < HW_MIN(run.mesh->dimensions, 3); axis++)
        cells *= (float)(nodes[axis] - (int)run.order + 1);
    return v_sum(squares) / cells * per_area * per_area;
}

/* A clump is the particles in one Morton cell of under half a spacing, which the mesh cannot resolve. */
typedef struct clump {
    uint32_t cell_bits[3];
    float mass; /* of the last particle's, so far */
} clump;

HW_INLINE bool in_one_clump(const clump *self, const hw_sorted *sorted, size_t one, size_t other) {
    uint32_t differing = 0;
    for (int axis = 0; axis < 3; axis++)
        differing |= (sorted->axes[axis][one] ^ sorted->axes[axis][other]) & self->cell_bits[axis];
    return differing == 0;
}

/* A large clump may have begun in an earlier run. Its particles there are taken to be like this run's first.
 */
static clump clump_before(hw_spline_run run) {
    clump found = {{0}, 0};
    for (int axis = 0; axis < 3; axis++)
        found.cell_bits[axis] = ~(UINT32_MAX >> hw_bit_length(2 * (uint64_t)run.mesh->size[axis] - 1));
    size_t earlier = 0;
    for (size_t more = (size_t)1 << 31; more > 0; more /= 2)
        if (earlier + more <= run.first &&
            in_one_clump(&found, run.sorted, run.first - earlier - more, run.first))
            earlier += more;
    found.mass = (float)earlier * run.sorted->mass[run.first];
    return found;
}

/* Sets what each particle adds to the square of its clump's mass. */
HW_INLINE void square_clumps(clump *self, const hw_sorted *sorted, size_t first, size_t count,
                             float *squares) {
    for (size_t i = 0; i < count; i++)
        squares[i] = in_one_clump(self, sorted, first + i, first + i - (first + i > 0));
    float so_far = self->mass;
    for (size_t i = 0; i < count; i++) {
        float mass = sorted->mass[first + i];
        so_far = so_far * squares[i] + mass;
        squares[i] = mass * (2 * so_far - mass);
    }
    self->mass = so_far;
}

typedef struct surveyor {
    hw_gradient_survey sums;
    clump clump;
    float per_spacing, shot_noise2;
} surveyor;

/* `found` has the gradient and the sum of the second differences at each particle, and room for whole
 * vectors. */
HW_INLINE void survey_batch(surveyor *self, const hw_sorted *sorted, size_t first, size_t count,
                            const float *found) {
    HW_ALIGNED float squares[BATCH];
    square_clumps(&self->clump, sorted, first, count, squares);
    vfloat clumping = {0}, shot_noise = {0}, mass = {0};
    for (size_t i = 0; i < count; i += HW_LANES) {
        const vquad at = v_load_records(found + 4 * i, 4 * sizeof *found);
        const vint within = v_within(i, count);
        vfloat density = v_abs(at.field[3]) * self->per_spacing;
        /* Within a halo the true force is about this density at least, though the mesh's part of it may
         * vanish. */
        vfloat force2 = density * density + (self->shot_noise2 / MOST_SHOT_NOISE2 + 1e-30F);
        for (int axis = 0; axis < 3; axis++) force2 += at.field[axis] * at.field[axis];
        vfloat inverse = 1 / force2;
        clumping += v_keep(within, v_load(squares + i) * (density * inverse));
        shot_noise += v_keep(within, inverse);
        mass += v_keep(within, v_load(sorted->mass + first + i));
    }
    self->sums.clumping += v_sum(clumping) * self->per_spacing * self->per_spacing;
    self->sums.shot_noise += v_sum(shot_noise) * self->shot_noise2;
    self->sums.mass += v_sum(mass);
}

#endif
