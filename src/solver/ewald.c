/* The real-space sum takes the force times a complementary error function, and the Fourier sum takes the
 * rest. */
#include "solver/ewald.h"

#include <complex.h>
#include <math.h>
#include <string.h>

#include "base/maths.h"
#include "base/ranks/exact_sum.h"
#include "solver/solver.h"

/* Both sums stop where their Gaussians have fallen to exp(-TRUNCATION^2), a part in 10^7. */
static const double TRUNCATION = 4;

typedef struct summing {
    const hw_space *space;
    const hw_particle_set *particles;
    hw_default_softening default_softening;
    double alpha;  /* of the split, as one over a length */
    int images[3]; /* each way, beyond the nearest */
    int most[3];   /* whole waves across each side */
    size_t row_length, rows;
    double complex *density; /* for y and z of either sign, and x from 0 */
    double complex *phases;  /* for each worker */
    double rounder; /* adding and taking away this rounds a mass so coarsely that sums of masses are exact */
    const hw_ewald_target *targets;
    hw_exact_sum (*real_space_sums)[3];
    double (*accelerations)[3];
} summing;

static double softening_of(const hw_particle_set *particles, hw_default_softening fallback, hw_kind kind,
                           size_t slot) {
    double softening = HW_VALUE_AT(particles->of[kind].softening, slot);
    return softening < 0 ? hw_default_softening_for(fallback, kind) : softening;
}

hw_ewald_target hw_ewald_target_at(const hw_particle_set *particles, hw_default_softening default_softening,
                                   hw_place place) {
    const hw_particle_arrays *arrays = hw_set_arrays(particles, place);
    size_t slot = hw_place_slot(place);
    hw_ewald_target target = {.softening =
                                  softening_of(particles, default_softening, hw_place_kind(place), slot),
                              hw_arrays_point(arrays, slot)};
    for (int axis = 0; axis < 3 && arrays->precise[axis]; axis++)
        target.precise[axis] = arrays->precise[axis][slot];
    return target;
}

/* The part of a softened mass that lies within q of its spline's radius. */
static double enclosed(double q) {
    if (q >= 1) return 1;
    double q3 = q * q * q;
    return q < 0.5 ? q3 * (32.0 / 3 + q * q * (32 * q - 38.4))
                   : q3 * (64.0 / 3 - 48 * q + 38.4 * q * q - 32.0 / 3 * q3) - 1.0 / 15;
}

/* Over the images that lie within the cut-off, from this axis on. */
static void add_images(const summing *job, double mass, double softening, double apart[3], int axis,
                       double distance2, double *acceleration) {
    const hw_space *space = job->space;
    double cutoff = TRUNCATION / job->alpha;
    if (distance2 > cutoff * cutoff) return;
    if (axis < HW_MIN(space->dimensions, 3)) {
        double nearest = apart[axis];
        for (int image = -job->images[axis]; image <= job->images[axis]; image++) {
            apart[axis] = nearest + image * space->size[axis];
            add_images(job, mass, softening, apart, axis + 1, distance2 + apart[axis] * apart[axis],
                       acceleration);
        }
        apart[axis] = nearest;
    } else if (distance2 > 0) {
        double distance = sqrt(distance2), x = job->alpha * distance;
        double share = enclosed(distance / softening) - erf(x) + M_2_SQRTPI * x * exp(-x * x);
        for (int along = 0; along < 3; along++)
            acceleration[along] += mass * share / (distance2 * distance) * apart[along];
    }
}

/* To a source's nearest image. */
static double offset_from(const hw_ewald_target *target, const hw_space *space,
                          const hw_particle_arrays *sources, size_t slot, int axis) {
    if (!sources->precise[axis])
        return (int32_t)(sources->position[axis][slot] - target->point.at[axis]) * space->step[axis];
    double offset = sources->precise[axis][slot] - target->precise[axis], side = space->size[axis];
    return !space->open && 2 * fabs(offset) > side ? offset - copysign(side, offset) : offset;
}

static void sum_real_space(void *context, size_t i, int worker) {
    (void)worker;
    const summing *job = context;
    const hw_ewald_target *target = &job->targets[i];
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_particle_arrays *arrays = &job->particles->of[kind];
        for (size_t slot = 0; slot < arrays->count; slot++) {
            double apart[3] = {0}, pull[3] = {0},
                   softening = softening_of(job->particles, job->default_softening, kind, slot);
            for (int axis = 0; axis < HW_MIN(job->space->dimensions, 3); axis++)
                apart[axis] = offset_from(target, job->space, arrays, slot, axis);
            add_images(job, HW_VALUE_AT(arrays->mass, slot),
                       HW_SPLINE_RADIUS * HW_MAX(target->softening, softening), apart, 0, 0, pull);
            for (int axis = 0; axis < 3; axis++)
                if (pull[axis] != 0) hw_exact_sum_add(&job->real_space_sums[i][axis], pull[axis]);
        }
    }
}

static double complex phase_factor(uint32_t position, int waves) {
    return cexp(-2 * M_PI * I * (double)(position * (uint32_t)waves) * 0x1p-32);
}

static int wave_of_row(const summing *job, size_t row, int axis) {
    size_t across = 2 * (size_t)job->most[1] + 1;
    return (int)(axis == 1 ? row % across : row / across) - job->most[axis];
}

/* Written out, since the library's product checks for infinities. */
static double complex times(double complex a, double complex b) {
    return __builtin_complex(creal(a) * creal(b) - cimag(a) * cimag(b),
                             creal(a) * cimag(b) + cimag(a) * creal(b));
}

/* One task takes all the waves that have one z. */
static void sum_density(void *context, size_t plane, int worker) {
    const summing *job = context;
    const double complex rounder = __builtin_complex(job->rounder, job->rounder);
    size_t across = 2 * (size_t)job->most[1] + 1;
    double complex *density = job->density + plane * across * job->row_length,
                   *along = job->phases + (size_t)worker * job->row_length;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_particle_arrays *arrays = &job->particles->of[kind];
        for (size_t slot = 0; slot < arrays->count; slot++) {
            hw_point point = hw_arrays_point(arrays, slot);
            double complex per_x = phase_factor(point.at[0], 1), per_y = phase_factor(point.at[1], 1);
            double complex factor =
                HW_VALUE_AT(arrays->mass, slot) * times(phase_factor(point.at[2], (int)plane - job->most[2]),
                                                        phase_factor(point.at[1], -job->most[1]));
            along[0] = 1;
            for (size_t x = 1; x < job->row_length; x++) along[x] = times(along[x - 1], per_x);
            for (size_t y = 0; y < across; y++, factor = times(factor, per_y))
                for (size_t x = 0; x < job->row_length; x++)
                    density[y * job->row_length + x] += times(factor, along[x]) + rounder - rounder;
        }
    }
}

static void add_fourier_sum(const summing *job, hw_point target, double *acceleration) {
    const hw_space *space = job->space;
    for (size_t i = 0; i < job->rows * job->row_length; i++) {
        const int waves[3] = {(int)(i % job->row_length), wave_of_row(job, i / job->row_length, 1),
                              wave_of_row(job, i / job->row_length, 2)};
        double k[3] = {0}, k2 = 0, volume = 1;
        uint32_t phase = 0;
        for (int axis = 0; axis < HW_MIN(space->dimensions, 3); axis++) {
            k[axis] = 2 * M_PI * waves[axis] / space->size[axis];
            k2 += k[axis] * k[axis];
            volume *= space->size[axis];
            phase += target.at[axis] * (uint32_t)waves[axis];
        }
        double x = sqrt(k2) / (2 * job->alpha);
        if (k2 == 0 || x > TRUNCATION) continue;
        double green = space->dimensions == 2 ? 2 * M_PI * erfc(x) / sqrt(k2) : 4 * M_PI * exp(-x * x) / k2;
        double size =
            (waves[0] ? 2 : 1) * green / volume * cimag(times(job->density[i], phase_factor(phase, -1)));
        for (int axis = 0; axis < 3; axis++) acceleration[axis] -= size * k[axis];
    }
}

static void sum_fourier(void *context, size_t i, int worker) {
    (void)worker;
    const summing *job = context;
    add_fourier_sum(job, job->targets[i].point, job->accelerations[i]);
}

/* The densities are whole multiples of the rounder's last bit, so the ranks add them as integers. */
static void total_density(const summing *job) {
    double *values = (double *)job->density, quantum = ldexp(1, ilogb(job->rounder) - 52);
    size_t count = 2 * job->rows * job->row_length;
    for (size_t i = 0; i < count; i++)
        memcpy(&values[i], &(int64_t){(int64_t)(values[i] / quantum)}, sizeof *values);
    hw_ranks_reduce(job->particles->ranks, (uint64_t *)values, count, HW_SUM);
    for (size_t i = 0; i < count; i++) {
        int64_t quanta;
        memcpy(&quanta, &values[i], sizeof quanta);
        values[i] = (double)quanta * quantum;
    }
}

static hw_status add_fourier_sums(summing *job, hw_workers *workers, size_t count, hw_error *error) {
    for (int axis = 0; axis < 3; axis++)
        job->most[axis] = (int)(TRUNCATION * job->alpha * job->space->size[axis] / M_PI);
    job->row_length = (size_t)job->most[0] + 1;
    job->rows = (2 * (size_t)job->most[1] + 1) * (2 * (size_t)job->most[2] + 1);
    double total = hw_set_mass_bounds(job->particles, HW_ALL_KINDS).total;
    job->rounder = ldexp(1.5, ilogb(fmax(total, 0x1p-900)) + 2);
    hw_buffer work = {0};
    HW_TRY(hw_buffer_reserve(&work,
                             ((uint64_t)job->rows + (uint64_t)hw_workers_count(workers)) * job->row_length,
                             sizeof(double complex), error));
    job->density = memset(work.data, 0, job->rows * job->row_length * sizeof(double complex));
    job->phases = job->density + job->rows * job->row_length;
    hw_parallel_for(workers, 2 * (size_t)job->most[2] + 1, sum_density, job);
    total_density(job);
    hw_parallel_for(workers, count, sum_fourier, job);
    hw_buffer_free(&work);
    return HW_OK;
}

hw_status hw_ewald_accelerations(const hw_space *space, hw_workers *workers, const hw_particle_set *particles,
                                 hw_default_softening default_softening, const hw_ewald_target *targets,
                                 size_t count, double (*accelerations)[3], hw_error *error) {
    summing job = {space, particles, default_softening, .targets = targets, .accelerations = accelerations};
    /* In the open alpha stays 0, and the real-space sum is the plain one. */
    if (!space->open) {
        /* Half the side of a cube of the same volume keeps the count of waves the same for any shape. */
        double cutoff = 0.5;
        for (int axis = 0; axis < HW_MIN(space->dimensions, 3); axis++)
            cutoff *= pow(space->size[axis], 1.0 / space->dimensions);
        job.alpha = TRUNCATION / cutoff;
        for (int axis = 0; axis < HW_MIN(space->dimensions, 3); axis++)
            job.images[axis] = (int)(cutoff / space->size[axis] + 0.499);
    }
    hw_buffer sums = {0};
    HW_TRY(hw_buffer_reserve(&sums, count, sizeof *job.real_space_sums, error));
    job.real_space_sums = memset(sums.data, 0, count * sizeof *job.real_space_sums);
    hw_parallel_for(workers, count, sum_real_space, &job);
    for (size_t i = 0; i < 3 * count; i++)
        accelerations[i / 3][i % 3] =
            hw_exact_sum_total(&job.real_space_sums[i / 3][i % 3], particles->ranks);
    hw_buffer_free(&sums);
    if (!space->open) HW_TRY(add_fourier_sums(&job, workers, count, error));
    return hw_ranks_status(particles->ranks, error);
}
