#include "particles/arrays.h"

#include "base/maths.h"
#include "base/sort.h"

/* Waking other threads costs more than a pass over fewer particles than this. */
enum { FEWEST_TO_SHARE = 2048 };

enum { SMALLEST_PART = 256, PARTS_PER_WORKER = 8 };

hw_particle_arrays hw_test_particles(size_t count) {
    static const double no_mass;
    static const float no_softening;
    static const uint32_t not_pinned;
    return (hw_particle_arrays){count, .mass.values = &no_mass, .softening.values = &no_softening,
                                .pinned.values = &not_pinned};
}

size_t hw_set_count(const hw_particle_set *set, hw_kinds kinds) {
    size_t count = 0;
    HW_FOR_KINDS(kind, kinds) count += set->of[kind].count;
    return count;
}

uint64_t hw_set_total(const hw_particle_set *set, hw_kinds kinds) {
    uint64_t total = 0;
    HW_FOR_KINDS(kind, kinds) total += set->ranks ? set->of[kind].total : set->of[kind].count;
    return total;
}

hw_mass_bounds hw_set_mass_bounds(const hw_particle_set *set, hw_kinds kinds) {
    enum { MANTISSA_BITS = 52, EXPONENT_BIAS = 1023 };
    enum { EXPONENTS, MASSIVE, SUMS };
    uint64_t sums[SUMS] = {0};
    double heaviest[HW_KIND_COUNT] = {0};
    HW_FOR_KINDS(kind, kinds) {
        const hw_particle_arrays *arrays = &set->of[kind];
        uint64_t times = arrays->mass.mask ? 1 : arrays->count;
        for (size_t i = 0, end = HW_DISTINCT_VALUES(arrays, mass); i < end; i++) {
            double mass = arrays->mass.values[i];
            heaviest[kind] = HW_MAX(heaviest[kind], mass);
            sums[EXPONENTS] += times * (hw_key_of(mass) >> MANTISSA_BITS);
            sums[MASSIVE] += mass > 0 ? times : 0;
        }
    }
    hw_ranks_reduce(set->ranks, sums, SUMS, HW_SUM);
    hw_ranks_maxima(set->ranks, heaviest, HW_KIND_COUNT);
    hw_mass_bounds bounds = {.count = hw_set_total(set, kinds)};
    HW_FOR_KINDS(kind, kinds) {
        bounds.heaviest = fmax(bounds.heaviest, heaviest[kind]);
        bounds.total += heaviest[kind] * (double)hw_set_total(set, HW_KIND_BIT(kind));
    }
    if (sums[MASSIVE] > 0) bounds.typical_exponent = (int)(sums[EXPONENTS] / sums[MASSIVE]) - EXPONENT_BIAS;
    return bounds;
}

hw_kind_counts hw_set_counts(const hw_particle_set *set, hw_kinds kinds) {
    hw_kind_counts counts = {{0}};
    HW_FOR_KINDS(kind, kinds) counts.of[kind] = set->of[kind].count;
    return counts;
}

size_t hw_chunk_count(const hw_kind_counts *counts) {
    size_t count = 0;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) count += hw_divide_up(counts->of[kind], HW_CHUNK);
    return count;
}

hw_slots hw_chunk_slots(const hw_kind_counts *counts, size_t number) {
    size_t first = number * HW_CHUNK;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        size_t count = counts->of[kind];
        if (first < count) return (hw_slots){kind, first, HW_MIN(count - first, HW_CHUNK), number};
        first -= hw_round_up(count, HW_CHUNK);
    }
    return (hw_slots){.number = number};
}

typedef struct chunk_job {
    hw_kind_counts counts;
    hw_slots_task *task;
    void *context;
    size_t parts; /* of each chunk */
} chunk_job;

static void visit_chunk(void *context, size_t number, int worker) {
    const chunk_job *job = context;
    hw_slots slots = hw_chunk_slots(&job->counts, number / job->parts);
    size_t size = HW_CHUNK / job->parts, skipped = number % job->parts * size;
    if (skipped >= slots.count) return;
    slots.first += skipped;
    slots.count = HW_MIN(slots.count - skipped, size);
    job->task(job->context, slots, worker);
}

static size_t total_of(const hw_kind_counts *counts) {
    size_t particles = 0;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) particles += counts->of[kind];
    return particles;
}

void hw_for_chunks(hw_workers *workers, int team, hw_kind_counts counts, hw_slots_task *task, void *context) {
    if (team == 0) team = hw_workers_count(workers);
    hw_parallel_for_some(workers, total_of(&counts) < FEWEST_TO_SHARE ? 1 : team, hw_chunk_count(&counts),
                         visit_chunk, &(chunk_job){counts, task, context, 1});
}

void hw_for_chunk_parts(hw_workers *workers, hw_kind_counts counts, hw_slots_task *task, void *context) {
    size_t team = total_of(&counts) <= 2 * SMALLEST_PART ? 1 : (size_t)hw_workers_count(workers);
    size_t chunks = hw_chunk_count(&counts), parts = 1;
    while (chunks * parts < PARTS_PER_WORKER * (team - 1) && HW_CHUNK / parts > SMALLEST_PART) parts *= 2;
    hw_parallel_for_some(workers, (int)team, chunks * parts, visit_chunk,
                         &(chunk_job){counts, task, context, parts});
}
