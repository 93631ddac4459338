#include "analysis/galaxy_index/basins/basin_radii.h"

#include <math.h>
#include <string.h>

#include "base/maths.h"
#include "base/ranks/wide_sum.h"
#include "base/sort.h"

static const double MASS_WITHIN_RADIUS = 0.9;
enum { NEAR_END = 4, BUCKET_BITS = 6, LIMB_BITS = 31, LARGEST_EXPONENT = 900 };

/* Ranks measure many basins at once, so as to send few messages. */
enum { BASINS_PER_TASK = 8, BASINS_PER_MESSAGE = 128 };

/* A basin that has more than two slices' worth of the members is measured a slice to a task. */
enum { SLICES = 128, MOST_LARGE = SLICES / 2, MOST_SLICES = SLICES + MOST_LARGE, SMALLEST_SLICE = 2048 };

/* The search for a basin's radius: the least key at which the running weight reaches `wanted`. This rank's
 * members are held as their distances' bits and whole-number weights. Without masses each weighs 1. */
typedef struct selection {
    hw_galaxy *row; /* NULL for the unowned bodies */
    uint64_t *keys;
    double *masses;
    size_t count;
    double to_weight;
    uint64_t wanted, least, greatest;
} selection;

/* These three are reduced over the ranks or slices as arrays of words. */

/* The mass is in fixed point, in two limbs that together reach 62 bits below the heaviest member's. */
typedef struct mass_sums {
    uint64_t count;
    hw_wide_sum high, low;
} mass_sums;

typedef struct key_range {
    uint64_t inverse_least, greatest;
} key_range;

typedef struct histogram {
    uint64_t weights[1 << BUCKET_BITS], total;
} histogram;

/* Basins that are measured together, or with `workers` their slices. Each array has an entry for each. */
typedef struct batch {
    hw_ranks *ranks;
    hw_workers *workers;
    selection *selections;
    uint64_t *heaviest;
    mass_sums *sums;
    key_range *ranges;
    histogram *histograms;
} batch;

typedef struct basin_job {
    hw_galaxy *rows;
    size_t basins;
    hw_members members;
    double unowned;
    size_t slice; /* its length */
    uint32_t large[MOST_LARGE];
    atomic_size_t large_count;
} basin_job;

/* The steps are inlined by force, so that one process's batches of one basin cost nothing. */
#define STEP static inline __attribute__((always_inline))

/* Gives each slice of a basin the result for them all. */
static void reduce_slices(const selection *slices, size_t count, uint64_t *values, size_t words,
                          hw_reduction reduction) {
    for (size_t first = 0, end; first < count; first = end) {
        uint64_t *restrict total = values + first * words;
        for (end = first + 1; end < count && slices[end].row == slices[first].row; end++) {
            const uint64_t *restrict own = values + end * words;
            for (size_t i = 0; i < words; i++)
                total[i] = reduction == HW_SUM ? total[i] + own[i] : HW_MAX(total[i], own[i]);
        }
        for (size_t i = 1; i < end - first; i++) memcpy(total + i * words, total, words * sizeof *total);
    }
}

STEP void reduce(batch some, size_t count, void *values, size_t bytes_each, hw_reduction reduction) {
    size_t words = bytes_each / sizeof(uint64_t);
    if (some.ranks) hw_ranks_reduce(some.ranks, values, count * words, reduction);
    if (some.workers) reduce_slices(some.selections, count, values, words, reduction);
}

STEP selection members_of(const basin_job *job, size_t basin) {
    size_t first = basin ? job->members.ends[basin - 1] : 0;
    return (selection){basin ? &job->rows[basin - 1] : NULL, job->members.distances + first,
                       job->members.masses ? job->members.masses + first : NULL,
                       .count = job->members.ends[basin] - first};
}

STEP uint64_t heaviest_bits(const selection *members) {
    uint64_t bits = 0;
    for (size_t i = 0; members->masses && i < members->count; i++)
        bits = HW_MAX(bits, hw_key_of(members->masses[i]));
    return bits;
}

/* The power of two that brings the heaviest mass just under 2^LIMB_BITS. */
static double scale_for(uint64_t heaviest) {
    int exponent;
    frexp(hw_double_of(heaviest), &exponent);
    return ldexp(1, HW_MIN(LIMB_BITS - exponent, LARGEST_EXPONENT));
}

static const double PER_LIMB = (double)(1U << LIMB_BITS);

STEP mass_sums sum_masses(const selection *members, double scale) {
    const double to_limbs = scale * PER_LIMB;
    uint64_t high = 0, low = 0;
    for (size_t i = 0; members->masses && i < members->count; i++) {
        uint64_t whole = (uint64_t)(int64_t)(members->masses[i] * to_limbs);
        high += whole >> LIMB_BITS;
        low += whole & ((1U << LIMB_BITS) - 1);
    }
    return (mass_sums){members->count, hw_wide_sum_of((int64_t)high), hw_wide_sum_of((int64_t)low)};
}

/* Returns whether the basin has a radius to find. Its `to_weight` comes in as the scale of its sums. */
STEP bool set_mass(basin_job *job, selection *members, mass_sums sums) {
    double weight = (double)(int64_t)sums.count, mass = job->members.mass * weight;
    if (members->masses) {
        double scale = members->to_weight;
        mass = (hw_wide_sum_value(sums.high) + hw_wide_sum_value(sums.low) / PER_LIMB) / scale;
        /* Weights add up to nearly 2^62. */
        if (mass > 0) members->to_weight = ldexp(scale, 2 * LIMB_BITS - 1 - ilogb(fmax(mass * scale, 1)));
        weight = mass * members->to_weight;
    }
    hw_galaxy *row = members->row;
    if (!row) {
        job->unowned = mass;
        return false;
    }
    row->bodies = sums.count;
    row->own_mass = mass;
    row->halo_mass = row->well_mass + mass;
    if (mass == 0) return false;
    members->wanted = (uint64_t)ceil(MASS_WITHIN_RADIUS * (1 - HW_MASS_TOLERANCE) * weight);
    return true;
}

STEP key_range range_of(selection members) {
    uint64_t least = UINT64_MAX, greatest = 0;
    for (size_t i = 0; i < members.count; i++) {
        least = HW_MIN(least, members.keys[i]);
        greatest = HW_MAX(greatest, members.keys[i]);
    }
    return (key_range){~least, greatest};
}

STEP int bucket_shift(const selection *members) {
    return HW_MAX(hw_bit_length(members->greatest - members->least) - BUCKET_BITS, 0);
}

STEP void fill_histogram(selection members, histogram *filled) {
    int shift = bucket_shift(&members);
    uint64_t total = 0;
    memset(filled->weights, 0, sizeof filled->weights);
    for (size_t i = 0; i < members.count; i++) {
        uint64_t weight = members.masses ? (uint64_t)(int64_t)(members.masses[i] * members.to_weight) : 1;
        filled->weights[(members.keys[i] - members.least) >> shift] += weight;
        total += weight;
    }
    filled->total = total;
}

/* Keeps only the bucket that holds the answer. */
STEP selection narrow(selection members, const histogram *filled) {
    int shift = bucket_shift(&members);
    /* From the far end, where the answer usually is. */
    uint64_t bucket = (members.greatest - members.least) >> shift,
             before = filled->total - filled->weights[bucket];
    while (before >= members.wanted) before -= filled->weights[--bucket];
    members.wanted -= before;
    uint64_t from = members.least + (bucket << shift), width = (uint64_t)1 << shift;
    size_t kept = 0;
    for (size_t i = 0; i < members.count; i++) {
        uint64_t key = members.keys[i];
        members.keys[kept] = key;
        if (members.masses) members.masses[kept] = members.masses[i];
        kept += key - from < width;
    }
    members.count = kept;
    return members;
}

/* Where the answer is among the last few of equal weights, one pass that keeps those is quickest. */
STEP bool settle_near_end(const selection *members) {
    if (members->masses || members->count - members->wanted >= NEAR_END) return false;
    double greatest[NEAR_END] = {0};
    for (size_t i = 0; i < members->count; i++) {
        double distance2 = hw_double_of(members->keys[i]);
        for (size_t k = 0; k < NEAR_END; k++) {
            double lesser = HW_MIN(distance2, greatest[k]);
            greatest[k] = HW_MAX(distance2, greatest[k]);
            distance2 = lesser;
        }
    }
    members->row->halo_radius = sqrt(greatest[members->count - members->wanted]);
    return true;
}

/* The passes over one entry's members. */
typedef enum pass { FIND_HEAVIEST, SUM_MASSES, FIND_RANGE, FILL_HISTOGRAM, NARROW } pass;

STEP void pass_over(batch some, size_t i, pass which) {
    selection *members = &some.selections[i];
    switch (which) {
    case FIND_HEAVIEST: some.heaviest[i] = heaviest_bits(members); break;
    case SUM_MASSES:
        if (members->masses) members->to_weight = scale_for(some.heaviest[i]);
        some.sums[i] = sum_masses(members, members->to_weight);
        break;
    case FIND_RANGE: some.ranges[i] = range_of(*members); break;
    case FILL_HISTOGRAM: fill_histogram(*members, &some.histograms[i]); break;
    case NARROW: *members = narrow(*members, &some.histograms[i]); break;
    }
}

typedef struct slice_job {
    batch slices;
    pass which;
} slice_job;

static void pass_over_slice(void *context, size_t slice, int worker) {
    (void)worker;
    const slice_job *job = context;
    pass_over(job->slices, slice, job->which);
}

STEP void pass_over_all(batch some, size_t count, pass which) {
    if (some.workers)
        hw_parallel_for(some.workers, count, pass_over_slice, &(slice_job){some, which});
    else
        for (size_t i = 0; i < count; i++) pass_over(some, i, which);
}

/* Leaves in the batch the entries that have a radius to find, and returns their count. */
STEP size_t weigh(basin_job *job, batch some, size_t count) {
    pass_over_all(some, count, FIND_HEAVIEST);
    reduce(some, count, some.heaviest, sizeof *some.heaviest, HW_MAXIMUM);
    pass_over_all(some, count, SUM_MASSES);
    reduce(some, count, some.sums, sizeof *some.sums, HW_SUM);
    size_t open = 0;
    for (size_t i = 0; i < count; i++) {
        selection members = some.selections[i];
        if (set_mass(job, &members, some.sums[i])) some.selections[open++] = members;
    }
    return open;
}

/* A basin with one key left has its radius. Leaves the others in the batch, and returns their count. */
STEP size_t settle(batch some, size_t count) {
    pass_over_all(some, count, FIND_RANGE);
    reduce(some, count, some.ranges, sizeof *some.ranges, HW_MAXIMUM);
    size_t open = 0;
    for (size_t i = 0; i < count; i++) {
        selection members = some.selections[i];
        members.least = ~some.ranges[i].inverse_least;
        members.greatest = some.ranges[i].greatest;
        if (members.least < members.greatest)
            some.selections[open++] = members;
        else
            members.row->halo_radius = sqrt(hw_double_of(members.greatest));
    }
    return open;
}

/* The batch's selections come in with all their members. */
STEP void measure_batch(basin_job *job, batch some, size_t count) {
    bool is_whole = !some.ranks && !some.workers;
    size_t open = weigh(job, some, count);
    while (open > 0 && !(is_whole && settle_near_end(some.selections)) && (open = settle(some, open)) > 0) {
        pass_over_all(some, open, FILL_HISTOGRAM);
        reduce(some, open, some.histograms, sizeof *some.histograms, HW_SUM);
        pass_over_all(some, open, NARROW);
    }
}

static void measure_alone(void *context, size_t task, int worker) {
    (void)worker;
    basin_job *job = context;
    uint64_t heaviest;
    mass_sums sums;
    key_range range;
    histogram weights;
    size_t end = HW_MIN(job->basins, (task + 1) * BASINS_PER_TASK);
    for (size_t row = end; row < HW_MIN(job->basins - 1, end + BASINS_PER_TASK); row++)
        __builtin_prefetch(&job->rows[row].halo_mass, 1);
    for (size_t basin = task * BASINS_PER_TASK; basin < end; basin++) {
        selection members = members_of(job, basin);
        if (members.count / 2 > job->slice)
            job->large[job->large_count++] = (uint32_t)basin;
        else
            measure_batch(job, (batch){NULL, NULL, &members, &heaviest, &sums, &range, &weights}, 1);
    }
}

_Static_assert((int)BASINS_PER_MESSAGE <= (int)MOST_SLICES, "a message must fit in a batch");

/* Room for either ranks' basins or threads' slices. */
typedef struct batch_arrays {
    selection selections[MOST_SLICES];
    uint64_t heaviest[MOST_SLICES];
    mass_sums sums[MOST_SLICES];
    key_range ranges[MOST_SLICES];
    histogram histograms[MOST_SLICES];
} batch_arrays;

static void measure_together(basin_job *job, batch_arrays *arrays, size_t count, hw_ranks *ranks,
                             hw_workers *workers) {
    measure_batch(job,
                  (batch){ranks, workers, arrays->selections, arrays->heaviest, arrays->sums, arrays->ranges,
                          arrays->histograms},
                  count);
}

static void measure_among(basin_job *job, batch_arrays *arrays, hw_ranks *ranks) {
    for (size_t first = 0; first < job->basins; first += BASINS_PER_MESSAGE) {
        size_t count = HW_MIN(job->basins - first, (size_t)BASINS_PER_MESSAGE);
        for (size_t i = 0; i < count; i++) arrays->selections[i] = members_of(job, first + i);
        measure_together(job, arrays, count, ranks, NULL);
    }
}

static void measure_large(basin_job *job, batch_arrays *arrays, hw_workers *workers) {
    size_t count = 0;
    for (size_t i = 0; i < job->large_count; i++) {
        selection whole = members_of(job, job->large[i]);
        for (size_t first = 0; first < whole.count; first += job->slice)
            arrays->selections[count++] =
                (selection){whole.row, whole.keys + first, whole.masses ? whole.masses + first : NULL,
                            .count = HW_MIN(whole.count - first, job->slice)};
    }
    measure_together(job, arrays, count, NULL, workers);
}

hw_status hw_basins_measure(hw_candidates *candidates, hw_members members, const hw_store *store,
                            hw_buffer *work, double *unowned, hw_error *error) {
    basin_job job = {
        .rows = candidates->rows, .basins = candidates->count + 1, .members = members, .slice = SIZE_MAX};
    size_t count = members.ends[candidates->count];
    int threads = count < HW_CHUNK ? 1 : hw_workers_count(store->workers);
    if (store->ranks || threads > 1) HW_TRY(hw_buffer_reserve(work, 1, sizeof(batch_arrays), error));
    if (store->ranks) {
        measure_among(&job, work->data, store->ranks);
    } else {
        if (threads > 1) job.slice = HW_MAX(hw_divide_up(count, SLICES), SMALLEST_SLICE);
        hw_parallel_for_some(store->workers, threads, hw_divide_up(job.basins, BASINS_PER_TASK),
                             measure_alone, &job);
        if (job.large_count > 0) measure_large(&job, work->data, store->workers);
    }
    *unowned = job.unowned;
    return hw_ranks_status(store->ranks, error);
}
