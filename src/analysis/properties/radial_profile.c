#include "analysis/properties/radial_profile.h"

#include <stdbool.h>

#include "base/maths.h"
#include "base/sort.h"

enum { BUCKET_BITS = 11, BUCKETS = 1 << BUCKET_BITS, FEW = 24, SHELLS_PER_TASK = 1 << 13 };
enum { INNERMOST_SKIPPED = 6 };

hw_status hw_radial_profile_begin(hw_radial_profile *profile, size_t count, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&profile->memory, count, sizeof(hw_shell), error));
    HW_TRY(hw_buffer_reserve(&profile->spare, count, sizeof(hw_shell), error));
    HW_TRY(hw_buffer_reserve(&profile->counts, hw_divide_up(count, SHELLS_PER_TASK),
                             BUCKETS * sizeof(uint32_t), error));
    profile->shells = profile->memory.data;
    profile->count = count;
    return HW_OK;
}

void hw_radial_profile_free(hw_radial_profile *profile) {
    hw_buffer *buffers[] = {&profile->memory, &profile->spare, &profile->counts};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
}

/* ---- Sorting ---- */

/* Equal ranges of keys. There are none if the radii are all the same. */
typedef struct buckets {
    uint64_t lowest;
    int shift;
    size_t count;
} buckets;

/* The greatest radius, minus the least that is not 0, and whether any is 0. */
static hw_totals survey_radii(void *context, size_t first, size_t end) {
    const hw_shell *shells = context;
    uint64_t below_lowest = hw_key_of(INFINITY) - 1, highest = 0;
    bool has_zero = false;
    for (size_t i = first; i < end; i++) {
        uint64_t key = hw_key_of(shells[i].radius);
        below_lowest = HW_MIN(below_lowest, key - 1);
        highest = HW_MAX(highest, key);
        has_zero |= key == 0;
    }
    return (hw_totals){.greatest = {hw_double_of(highest), -hw_double_of(below_lowest + 1), has_zero}};
}

/* A radius of 0 is far below the others in the logarithm, so it has the first bucket to itself. */
static buckets buckets_for(hw_totals radii, size_t count) {
    uint64_t highest = hw_key_of(radii.greatest[0]), lowest = hw_key_of(-radii.greatest[1]);
    if (highest == 0 || (highest == lowest && radii.greatest[2] == 0)) return (buckets){0};
    uint64_t most = HW_MIN(2 * (uint64_t)count, BUCKETS - 1);
    int shift = hw_bit_length((highest - lowest) / most);
    return (buckets){lowest, shift, (size_t)((highest - lowest) >> shift) + 2};
}

static inline size_t bucket_of(buckets range, hw_shell shell) {
    uint64_t key = hw_key_of(shell.radius);
    return key == 0 ? 0 : 1 + (size_t)((key - range.lowest) >> range.shift);
}

static void count_buckets(buckets range, const hw_shell *shells, size_t count, uint32_t *counts) {
    memset(counts, 0, range.count * sizeof *counts);
    for (size_t i = 0; i < count; i++) counts[bucket_of(range, shells[i])]++;
}

static void fill_buckets(buckets range, const hw_shell *from, size_t count, uint32_t *next, hw_shell *to) {
    for (size_t i = 0; i < count; i++) to[next[bucket_of(range, from[i])]++] = from[i];
}

/* `from` may be `to`. */
static void sort_by_insertion(const hw_shell *from, size_t count, hw_shell *to) {
    for (size_t i = 0; i < count; i++) {
        hw_shell shell = from[i];
        size_t at = i;
        for (; at > 0 && to[at - 1].radius > shell.radius; at--) to[at] = to[at - 1];
        to[at] = shell;
    }
}

/* Sorts the full buckets in turn, and leaves the others to one insertion sort of the whole. */
static void sort_shells(hw_shell *shells, size_t count, hw_shell *spare) {
    if (count <= FEW) {
        sort_by_insertion(shells, count, shells);
        return;
    }
    buckets range = buckets_for(survey_radii(shells, 0, count), count);
    if (range.count == 0) return;
    uint32_t ends[BUCKETS];
    count_buckets(range, shells, count, ends);
    hw_counts_to_starts(ends, 1, range.count);
    fill_buckets(range, shells, count, ends, spare);
    for (size_t bucket = 0, first = 0; bucket < range.count; first = ends[bucket++])
        if (ends[bucket] - first > FEW) sort_shells(spare + first, ends[bucket] - first, shells + first);
    sort_by_insertion(spare, count, shells);
}

typedef struct sort_job {
    hw_shell *shells, *spare;
    size_t count, parts;
    buckets range;
    uint32_t *counts; /* for each part and bucket */
} sort_job;

static size_t part_size(const sort_job *job, size_t part) {
    return HW_MIN(job->count - part * SHELLS_PER_TASK, SHELLS_PER_TASK);
}

static void count_part(void *context, size_t part, int worker) {
    (void)worker;
    const sort_job *job = context;
    count_buckets(job->range, job->shells + part * SHELLS_PER_TASK, part_size(job, part),
                  job->counts + part * job->range.count);
}

static void distribute_part(void *context, size_t part, int worker) {
    (void)worker;
    const sort_job *job = context;
    fill_buckets(job->range, job->shells + part * SHELLS_PER_TASK, part_size(job, part),
                 job->counts + part * job->range.count, job->spare);
}

static void sort_bucket(void *context, size_t bucket, int worker) {
    (void)worker;
    const sort_job *job = context;
    const uint32_t *ends = job->counts + (job->parts - 1) * job->range.count;
    size_t first = bucket > 0 ? ends[bucket - 1] : 0, count = ends[bucket] - first;
    sort_shells(job->spare + first, count, job->shells + first);
    memcpy(job->shells + first, job->spare + first, count * sizeof(hw_shell));
}

static void sort_in_parallel(sort_job *job, hw_workers *workers) {
    job->range = buckets_for(hw_parallel_reduce(workers, job->count, survey_radii, job->shells), job->count);
    if (job->range.count == 0) return;
    hw_parallel_for(workers, job->parts, count_part, job);
    hw_parallel_counts_to_starts(workers, job->counts, job->parts, job->range.count);
    hw_parallel_for(workers, job->parts, distribute_part, job);
    hw_parallel_for(workers, job->range.count, sort_bucket, job);
}

void hw_radial_profile_accumulate(hw_radial_profile *profile, hw_workers *workers) {
    hw_shell *shells = profile->shells;
    sort_job job = {shells, profile->spare.data, profile->count,
                    hw_divide_up(profile->count, SHELLS_PER_TASK), .counts = profile->counts.data};
    if (job.parts > 1)
        sort_in_parallel(&job, workers);
    else
        sort_shells(shells, job.count, job.spare);
    double mass = 0;
    for (size_t i = 0; i < job.count; i++) shells[i].mass = mass += shells[i].mass;
}

/* ---- Reading ---- */

/* How many shells are within both limits. */
static size_t count_within(const hw_radial_profile *profile, hw_shell limits) {
    size_t low = 0, high = profile->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (profile->shells[middle].radius > limits.radius || profile->shells[middle].mass > limits.mass)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

double hw_mass_within(const hw_radial_profile *profile, double radius) {
    size_t count = count_within(profile, (hw_shell){radius, INFINITY});
    return count > 0 ? profile->shells[count - 1].mass : 0;
}

/* Gives the greatest M / r. */
static hw_totals find_peak(void *context, size_t first, size_t end) {
    const hw_shell *shells = context;
    hw_shell peak = {.radius = 1};
    size_t where = first;
    for (size_t i = first; i < end; i++) {
        hw_shell shell = shells[i];
        if (!(shell.mass * peak.radius > peak.mass * shell.radius && shell.radius > 0)) continue;
        peak = shell;
        where = i;
    }
    return (hw_totals){.greatest = {peak.mass / peak.radius}, .where = where};
}

hw_rotation_peak hw_rotation_peak_of(const hw_radial_profile *profile, double gravity, hw_workers *workers) {
    if (profile->count == 0) return (hw_rotation_peak){0};
    size_t first = HW_MIN(INNERMOST_SKIPPED, profile->count - 1);
    hw_totals found = hw_parallel_reduce(workers, profile->count - first, find_peak, profile->shells + first);
    hw_shell peak = profile->shells[first + found.where];
    return found.greatest[0] > 0 ? (hw_rotation_peak){sqrt(gravity * peak.mass / peak.radius), peak.radius}
                                 : (hw_rotation_peak){0};
}

double hw_half_mass_radius(const hw_radial_profile *profile) {
    /* Sums of equal masses that are exactly half, but for rounding, count as half. */
    const double rounding = 1e-9;
    const hw_shell *shells = profile->shells;
    if (profile->count == 0 || !(shells[profile->count - 1].mass > 0)) return 0;
    double half = shells[profile->count - 1].mass / 2 * (1 + rounding);
    size_t inside = count_within(profile, (hw_shell){INFINITY, half});
    return (shells[inside > 0 ? inside - 1 : 0].radius + shells[inside].radius) / 2;
}
