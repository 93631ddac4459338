#include "analysis/galaxy_index/types.h"

#include <math.h>
#include <string.h>

#include "analysis/galaxy_index/basins/member_kernels.h"
#include "base/maths.h"
#include "base/ranks/wide_sum.h"

static const double FAST_ROTATOR_SPIN = 0.1;

/* The values that chi-squared exceeds once in a hundred, with one degree of freedom and with two. */
static const double CHI2_ONE = 6.635, CHI2_TWO = 9.210;

static const float LEAST_SPEED = 1e-30F;

enum { GALAXIES_PER_TASK = 64, FEWEST_FOR_THREADS = 512 };

typedef struct type_job {
    const hw_candidates *candidates;
    hw_store *store;
    hw_kinds bodies;
    size_t parts;
    size_t galaxies; /* the unowned bodies count as the first; then each row that holds bodies */
    uint32_t *rows;  /* each galaxy's row of the catalogue */
    hw_frame *frames;
    hw_summing summing;
    size_t moments;
    int64_t *sums; /* for each part, galaxy and moment. They are integers, and so the same in any order */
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
        if (galaxy == 0 || candidates->holders[row] != (int32_t)row) continue;
        float max_speed = candidates->max_speeds[row];
        job->rows[galaxy] = (uint32_t)row;
        job->frames[galaxy] =
            (hw_frame){candidates->points[row], HW_MOMENT_RESOLUTION / HW_MAX(max_speed, LEAST_SPEED)};
    }
}

/* With padding, so that no two parts share a cache line. */
static size_t sums_per_part(const type_job *job) {
    size_t apart = HW_APART / sizeof(int64_t);
    return hw_round_up(job->galaxies * job->moments, apart) + apart;
}

static int64_t *sums_of(const type_job *job, size_t part) {
    return job->sums + part * sums_per_part(job);
}

static void sum_part(void *context, size_t part, int worker) {
    (void)worker;
    const type_job *job = context;
    size_t chunks = hw_store_chunk_count(job->store, job->bodies);
    int64_t *sums = memset(sums_of(job, part), 0, job->galaxies * job->moments * sizeof *sums);
    for (size_t number = hw_part_start(chunks, part, job->parts);
         number < hw_part_start(chunks, part + 1, job->parts); number++)
        hw_member_kernels_for(job->store->isa)
            ->sum(hw_store_chunk(job->store, job->bodies, number), job->summing, sums);
}

/* Adds the other parts' sums for some galaxies to the first's. */
static void add_parts(void *context, size_t task, int worker) {
    (void)worker;
    const type_job *job = context;
    size_t first = hw_part_start(job->galaxies, task, job->parts) * job->moments,
           end = hw_part_start(job->galaxies, task + 1, job->parts) * job->moments;
    int64_t *restrict totals = job->sums;
    for (size_t part = 1; part < job->parts; part++) {
        const int64_t *restrict sums = sums_of(job, part);
        for (size_t i = first; i < end; i++) totals[i] += sums[i];
    }
}

/* The denominator is the most angular momentum that the bodies' offsets and velocities could give, by the
 * Cauchy-Schwarz inequality. */
static double spin_of(const double sums[HW_MOMENTS], double count, int dimensions) {
    const double offset[] = {sums[HW_OFFSET_X], sums[HW_OFFSET_Y], sums[HW_OFFSET_Z]},
                 velocity[] = {sums[HW_VELOCITY_X], sums[HW_VELOCITY_Y], sums[HW_VELOCITY_Z]};
    double angular_momentum[] = {sums[HW_ANGULAR_MOMENTUM_X], sums[HW_ANGULAR_MOMENTUM_Y],
                                 sums[HW_ANGULAR_MOMENTUM_Z]},
           offset2 = sums[HW_OFFSET2], velocity2 = sums[HW_VELOCITY2], size2 = 0, per_body = 1 / count;
    for (int axis = 0; axis < 3; axis++) {
        int next = (axis + 1) % 3, last = (axis + 2) % 3;
        offset2 -= offset[axis] * offset[axis] * per_body;
        velocity2 -= velocity[axis] * velocity[axis] * per_body;
        angular_momentum[axis] -= (offset[next] * velocity[last] - offset[last] * velocity[next]) * per_body;
        size2 += angular_momentum[axis] * angular_momentum[axis];
    }
    double net = dimensions == 2 ? angular_momentum[2] : sqrt(size2);
    return offset2 > count && velocity2 > count ? net / sqrt(offset2 * velocity2) : 0;
}

static bool is_disc(const hw_galaxy *row, int dimensions) {
    float spin = fabsf(row->spin);
    return spin >= FAST_ROTATOR_SPIN && spin >= hw_least_disc_spin(row->bodies, dimensions);
}

static void classify(const type_job *job, size_t galaxy, const hw_wide_sum *totals) {
    hw_galaxy *row = job->candidates->rows + job->rows[galaxy];
    int dimensions = job->store->space.dimensions;
    double sums[HW_MOMENTS] = {0};
    for (size_t i = 0; i < job->moments; i++) sums[i] = hw_wide_sum_value(totals[i]);
    row->spin = (float)spin_of(sums, (double)row->bodies, dimensions);
    if (row->status == HW_DWARF)
        row->type = HW_DWARF_TYPE;
    else
        row->type = is_disc(row, dimensions) ? HW_DISC : HW_ELLIPTICAL;
}

/* The sums are widened, to have room for the bodies of every rank. */
static void classify_some(void *context, size_t task, int worker) {
    (void)worker;
    const type_job *job = context;
    size_t first = 1 + task * GALAXIES_PER_TASK,
           count = HW_MIN(job->galaxies - first, (size_t)GALAXIES_PER_TASK);
    const hw_galaxy *rows = job->candidates->rows;
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&rows[job->rows[first + i]].status);
        __builtin_prefetch(&rows[job->rows[first + i]].spin, 1);
    }
    hw_wide_sum totals[GALAXIES_PER_TASK * HW_MOMENTS];
    for (size_t i = 0; i < count * job->moments; i++)
        totals[i] = hw_wide_sum_of(job->sums[first * job->moments + i]);
    hw_ranks_reduce(job->store->ranks, (uint64_t *)totals, count * job->moments * HW_WIDE_SUM_WORDS, HW_SUM);
    for (size_t i = 0; i < count; i++) classify(job, first + i, totals + i * job->moments);
}

hw_status hw_types_find(hw_candidates *candidates, hw_store *store, hw_index_def def, hw_error *error) {
    type_job job = {candidates, store, def.bodies, .galaxies = candidates->galaxies + 1,
                    .moments = hw_moment_count(store->space.dimensions)};
    job.parts = HW_MIN((size_t)hw_workers_count(store->workers),
                       1 + hw_store_count(store, def.bodies) / HW_MAX(4 * job.galaxies, HW_CHUNK));
    void *scratch;
    HW_TRY(hw_store_scratch(store,
                            (uint64_t)sums_per_part(&job) * job.parts * sizeof *job.sums +
                                (uint64_t)job.galaxies * (sizeof(hw_frame) + sizeof(uint32_t)),
                            &scratch, error));
    job.sums = scratch;
    job.frames = (hw_frame *)sums_of(&job, job.parts);
    job.rows = (uint32_t *)(job.frames + job.galaxies);
    job.summing = (hw_summing){job.frames, .galaxy_of = candidates->galaxy_of};
    job.frames[0] = (hw_frame){0};
    hw_parallel_ranges_of(store->workers, candidates->count, 2 * HW_ROWS_PER_TASK, set_frames, &job);
    /* A satellite's bodies can be two reaches from their host. */
    double furthest = fmax(fmin(2 * def.reach, hw_space_longest_side(&store->space)),
                           hw_space_longest_side(&store->space) * 0x1p-32);
    for (int axis = 0; axis < 3; axis++)
        job.summing.per_step[axis] = (float)(HW_MOMENT_RESOLUTION * store->space.step[axis] / furthest);
    hw_parallel_for(store->workers, job.parts, sum_part, &job);
    hw_parallel_for(store->workers, job.parts, add_parts, &job);
    /* Only the calling thread may talk to other ranks. */
    hw_parallel_for_some(store->workers,
                         store->ranks || job.galaxies < FEWEST_FOR_THREADS ? 1
                                                                           : hw_workers_count(store->workers),
                         hw_divide_up(job.galaxies - 1, GALAXIES_PER_TASK), classify_some, &job);
    return hw_ranks_status(store->ranks, error);
}
