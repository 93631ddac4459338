#include "analysis/galaxy_index/basins/members.h"

#include "analysis/galaxy_index/basins/member_kernels.h"

/* A part is a run of chunks with its own count of each basin's members. */
typedef struct member_job {
    const hw_candidates *candidates;
    hw_store *store;
    hw_kinds bodies;
    size_t chunks, parts;
    size_t basins; /* with padding, so that no two parts share a cache line */
    uint32_t *counters, *speeds;
    hw_members members;
    atomic_bool masses_differ;
} member_job;

static size_t first_chunk(const member_job *job, size_t part) {
    return hw_part_start(job->chunks, part, job->parts);
}

static void count_part(void *context, size_t part, int worker) {
    (void)worker;
    const member_job *job = context;
    hw_tally tally = {memset(job->counters + part * job->basins, 0, job->basins * sizeof(uint32_t)),
                      memset(job->speeds + part * job->basins, 0, job->basins * sizeof(uint32_t))};
    for (size_t number = first_chunk(job, part); number < first_chunk(job, part + 1); number++)
        hw_member_kernels_for(job->store->isa)->count(hw_store_chunk(job->store, job->bodies, number), tally);
}

static void gather_part(void *context, size_t part, int worker) {
    (void)worker;
    const member_job *job = context;
    for (size_t number = first_chunk(job, part); number < first_chunk(job, part + 1); number++)
        hw_member_kernels_for(job->store->isa)
            ->gather(hw_store_chunk(job->store, job->bodies, number), &job->store->space,
                     job->candidates->points, job->members, job->counters + part * job->basins);
}

static void add_ranks_speeds(hw_ranks *ranks, uint32_t *max_speeds, size_t count) {
    enum { AT_ONCE = 1024 };
    for (size_t first = 0; ranks && first < count; first += AT_ONCE) {
        uint64_t words[AT_ONCE];
        size_t some = HW_MIN(count - first, (size_t)AT_ONCE);
        for (size_t i = 0; i < some; i++) words[i] = max_speeds[first + i];
        hw_ranks_reduce(ranks, words, some, HW_MAXIMUM);
        for (size_t i = 0; i < some; i++) max_speeds[first + i] = (uint32_t)words[i];
    }
}

static void merge_max_speeds(void *context, size_t task, int worker) {
    (void)worker;
    const member_job *job = context;
    size_t first = hw_part_start(job->candidates->count, task, job->parts),
           count = hw_part_start(job->candidates->count, task + 1, job->parts) - first;
    uint32_t *restrict max_speeds = (uint32_t *)job->candidates->max_speeds + first;
    memset(max_speeds, 0, count * sizeof *max_speeds);
    for (size_t part = 0; part < job->parts; part++) {
        const uint32_t *speeds = job->speeds + part * job->basins + first + 1;
        for (size_t i = 0; i < count; i++) max_speeds[i] = HW_MAX(max_speeds[i], speeds[i]);
    }
}

static void compare_masses(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    member_job *job = context;
    size_t count = hw_table_stores(chunk.table, HW_MASS) ? chunk.count : 1;
    const double *masses = HW_AT(double, chunk.table, HW_MASS, chunk.first), mass = job->members.mass;
    if (job->masses_differ) return;
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++) differing |= hw_key_of(masses[i]) ^ hw_key_of(mass);
    if (differing) job->masses_differ = true;
}

/* Looks at the values, not at how they are stored, which depends on past edits. Sets the members' mass. */
static bool have_one_mass(member_job *job) {
    hw_store *store = job->store;
    double heaviest = 0;
    HW_FOR_KINDS(kind, job->bodies) {
        if (store->tables[kind].count > 0) heaviest = fmax(heaviest, hw_table_mass(&store->tables[kind], 0));
    }
    job->members.mass = hw_ranks_maximum(store->ranks, heaviest);
    hw_store_for_chunks(store, job->bodies, (int)job->parts, compare_masses, job);
    return !hw_ranks_any(store->ranks, job->masses_differ);
}

hw_status hw_members_gather(hw_members *members, const hw_candidates *candidates, hw_store *store,
                            hw_kinds bodies, hw_error *error) {
    member_job job = {candidates, store, bodies, .chunks = hw_store_chunk_count(store, bodies),
                      .basins = candidates->count + 1 + HW_APART / sizeof(uint32_t)};
    size_t count = hw_store_count(store, bodies);
    job.parts = HW_MIN((size_t)hw_workers_count(store->workers), 1 + count / HW_MAX(job.basins, HW_CHUNK));
    size_t arrays = have_one_mass(&job) ? 1 : 2;
    void *scratch;
    HW_TRY(hw_store_scratch(store,
                            (uint64_t)arrays * count * sizeof(double) +
                                (uint64_t)job.parts * job.basins * 2 * sizeof(uint32_t),
                            &scratch, error));
    job.members.distances = scratch;
    if (arrays == 2) job.members.masses = (double *)scratch + count;
    job.counters = (uint32_t *)(job.members.distances + arrays * count);
    job.speeds = job.counters + job.parts * job.basins;
    job.members.ends = job.counters + (job.parts - 1) * job.basins;

    hw_parallel_for(store->workers, job.parts, count_part, &job);
    hw_parallel_for(store->workers, job.parts, merge_max_speeds, &job);
    add_ranks_speeds(store->ranks, (uint32_t *)candidates->max_speeds, candidates->count);
    hw_parallel_counts_to_starts(store->workers, job.counters, job.parts, job.basins);
    hw_parallel_for(store->workers, job.parts, gather_part, &job);
    *members = job.members;
    return HW_OK;
}
