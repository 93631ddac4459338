#include "analysis/galaxy_index/types.h"

#include <math.h>
#include <string.h>

#include "analysis/galaxy_index/basins/member_kernels.h"
#include "base/maths.h"
#include "base/ranks/wide_sum.h"

static const double FAST_ROTATOR_SPIN = 0.1;

/* The values that chi-squared exceeds once in a hundred, with one degree of freedom and with two. */
static const double CHI2_ONE = 6.635, CHI2_TWO = 9.210;

/* Offsets and velocities are rounded to integers no larger than this, so that their sums are the same in any
 * order. */
static const float RESOLUTION = 0x1p16F;

static const float LEAST_SPEED = 1e-30F;

enum { GALAXIES_PER_TASK = 512, GALAXIES_PER_MESSAGE = 64 };

typedef struct type_job {
    const hw_candidates *candidates;
    hw_store *store;
    hw_kinds bodies;
    size_t parts;
    size_t galaxies; /* the unowned bodies count as the first; then each row that holds bodies */
    uint32_t *rows;  /* each galaxy's row of the catalogue */
    hw_frame *frames;
    hw_summing summing;
    hw_moments *sums; /* for each part and galaxy */
} type_job;

const char *hw_galaxy_type_name(hw_galaxy_type type) {
    static const char *const names[] = {"", "disc", "elliptical", "dwarf"};
    return (unsigned)type < HW_COUNT_OF(names) ? names[type] : NULL;
}

/* Random velocities about their mean are a random direction in n = dimensions * (bodies - 1) dimensions, and
 * the spin is its projection on the rigid rotations. In a sheet there is one of those, so spin^2 follows
 * Beta(1/2, (n - 1) / 2). In a volume the likeliest shape to seem to turn is a rod, which has two, and
 * follows Beta(1, (n - 2) / 2). The formula is the second's 99th percentile, and close to the first's. Bodies
 * count once whatever their mass, so unequal masses change nothing. */
double hw_least_disc_spin(uint64_t bodies, int dimensions) {
    if (bodies < 2) return 1;
    double n = dimensions * (double)(bodies - 1);
    double by_chance = sqrt(-expm1(dimensions == 2 ? -CHI2_ONE / (n - 1.5) : -CHI2_TWO / (n - 2)));
    return fmax(by_chance, FAST_ROTATOR_SPIN);
}

static void set_frames(void *context, size_t first, size_t end) {
    const type_job *job = context;
    const hw_candidates *candidates = job->candidates;
    for (size_t row = first; row < end; row++) {
        uint32_t galaxy = job->summing.galaxy_of[row + 1];
        if (galaxy == 0 || ((const int32_t *)candidates->holders.data)[row] != (int32_t)row) continue;
        float max_speed = ((const float *)candidates->max_speeds.data)[row];
        job->rows[galaxy] = (uint32_t)row;
        job->frames[galaxy] = (hw_frame){((const hw_point *)candidates->points.data)[row],
                                         RESOLUTION / HW_MAX(max_speed, LEAST_SPEED)};
    }
}

static size_t sums_per_part(const type_job *job) {
    return job->galaxies + hw_divide_up(HW_APART, sizeof(hw_moments));
}

static hw_moments *sums_of(const type_job *job, size_t part) {
    return job->sums + part * sums_per_part(job);
}

static void sum_part(void *context, size_t part, int worker) {
    (void)worker;
    const type_job *job = context;
    size_t chunks = hw_store_chunk_count(job->store, job->bodies);
    hw_moments *sums = memset(sums_of(job, part), 0, job->galaxies * sizeof *sums);
    for (size_t number = hw_part_start(chunks, part, job->parts);
         number < hw_part_start(chunks, part + 1, job->parts); number++)
        hw_member_kernels_for(job->store->isa)
            ->sum(hw_store_chunk(job->store, job->bodies, number), job->summing, sums);
}

enum { SUMS = sizeof(hw_moments) / sizeof(int64_t) };

/* As hw_moments, but with room for the bodies of every rank. */
typedef union wide_moments {
    struct {
        hw_wide_sum offset2, velocity2;
        struct {
            hw_wide_sum offset, velocity, angular_momentum;
        } axes[3];
    } named;
    hw_wide_sum each[SUMS];
} wide_moments;

static void add_parts(const type_job *job, size_t galaxy, wide_moments *total) {
    int64_t sums[SUMS] = {0}, part[SUMS];
    for (size_t i = 0; i < job->parts; i++) {
        memcpy(part, &sums_of(job, i)[galaxy], sizeof part);
        for (size_t sum = 0; sum < SUMS; sum++) sums[sum] += part[sum];
    }
    for (size_t sum = 0; sum < SUMS; sum++) total->each[sum] = hw_wide_sum_of(sums[sum]);
}

/* The denominator is the most angular momentum that the bodies' offsets and velocities could give, by the
 * Cauchy-Schwarz inequality. */
static double spin_of(const type_job *job, const wide_moments *total, double count) {
    double offset2 = hw_wide_sum_value(total->named.offset2),
           velocity2 = hw_wide_sum_value(total->named.velocity2), offset[3], velocity[3], angular_momentum[3];
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = hw_wide_sum_value(total->named.axes[axis].offset);
        velocity[axis] = hw_wide_sum_value(total->named.axes[axis].velocity);
        offset2 -= offset[axis] * offset[axis] / count;
        velocity2 -= velocity[axis] * velocity[axis] / count;
    }
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        angular_momentum[axis] = hw_wide_sum_value(total->named.axes[next].angular_momentum) -
                                 (offset[next] * velocity[last] - offset[last] * velocity[next]) / count;
    }
    double net = job->store->space.dimensions == 2
                     ? angular_momentum[2]
                     : hypot(hypot(angular_momentum[0], angular_momentum[1]), angular_momentum[2]);
    return offset2 > count && velocity2 > count ? net / sqrt(offset2 * velocity2) : 0;
}

static bool is_disc(const hw_galaxy *row, int dimensions) {
    float spin = fabsf(row->spin);
    return spin >= FAST_ROTATOR_SPIN && spin >= hw_least_disc_spin(row->bodies, dimensions);
}

static void classify(const type_job *job, size_t galaxy, const wide_moments *total) {
    hw_galaxy *row = (hw_galaxy *)job->candidates->rows.data + job->rows[galaxy];
    row->spin = (float)spin_of(job, total, (double)row->bodies);
    if (row->status == HW_DWARF)
        row->type = HW_DWARF_TYPE;
    else
        row->type = is_disc(row, job->store->space.dimensions) ? HW_DISC : HW_ELLIPTICAL;
}

static void classify_some(void *context, size_t task, int worker) {
    (void)worker;
    const type_job *job = context;
    size_t end = HW_MIN(job->galaxies, 1 + (task + 1) * GALAXIES_PER_TASK);
    for (size_t first = 1 + task * GALAXIES_PER_TASK; first < end; first += GALAXIES_PER_MESSAGE) {
        wide_moments totals[GALAXIES_PER_MESSAGE];
        size_t count = HW_MIN(end - first, (size_t)GALAXIES_PER_MESSAGE);
        for (size_t i = 0; i < count; i++) add_parts(job, first + i, &totals[i]);
        hw_ranks_reduce(job->store->ranks, (uint64_t *)totals, count * SUMS * HW_WIDE_SUM_WORDS, HW_SUM);
        for (size_t i = 0; i < count; i++) classify(job, first + i, &totals[i]);
    }
}

hw_status hw_types_find(hw_candidates *candidates, hw_store *store, hw_index_def def, hw_error *error) {
    type_job job = {candidates, store, def.bodies, .galaxies = candidates->galaxies + 1};
    job.parts = HW_MIN((size_t)hw_workers_count(store->workers),
                       1 + hw_store_count(store, def.bodies) / HW_MAX(4 * job.galaxies, HW_CHUNK));
    void *scratch;
    HW_TRY(hw_store_scratch(store,
                            (uint64_t)sums_per_part(&job) * job.parts * sizeof(hw_moments) +
                                (uint64_t)job.galaxies * (sizeof(hw_frame) + sizeof(uint32_t)),
                            &scratch, error));
    job.frames = scratch;
    job.sums = (hw_moments *)(job.frames + job.galaxies);
    job.rows = (uint32_t *)sums_of(&job, job.parts);
    job.summing = (hw_summing){job.frames, .galaxy_of = candidates->galaxy_of.data};
    job.frames[0] = (hw_frame){0};
    hw_parallel_ranges(store->workers, candidates->count, set_frames, &job);
    /* A satellite's bodies can be two reaches from their host. */
    double furthest = fmax(fmin(2 * def.reach, hw_space_longest_side(&store->space)),
                           hw_space_longest_side(&store->space) * 0x1p-32);
    for (int axis = 0; axis < 3; axis++)
        job.summing.per_step[axis] = (float)(RESOLUTION * store->space.step[axis] / furthest);
    hw_parallel_for(store->workers, job.parts, sum_part, &job);
    /* Only the calling thread may talk to other ranks. */
    hw_parallel_for_some(store->workers, store->ranks ? 1 : hw_workers_count(store->workers),
                         hw_divide_up(job.galaxies - 1, GALAXIES_PER_TASK), classify_some, &job);
    return hw_ranks_status(store->ranks, error);
}
