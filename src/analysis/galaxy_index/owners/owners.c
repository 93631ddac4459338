#include "analysis/galaxy_index/owners/owners.h"

#include "analysis/galaxy_index/owners/member_kernels.h"
#include "analysis/galaxy_index/owners/owner_kernels.h"
#include "base/maths.h"
#include "base/sort.h"

/* The most bodies that are searched as one batch. More would not fit in the cache, and fewer would leave each
 * region too few to fill its vectors. */
enum { LARGEST_BATCH = 1 << 18 };

/* A part is a run of chunks with its own count of each basin's members. */
typedef struct owner_job {
    const hw_candidates *candidates;
    const hw_candidate_lists *lists;
    hw_store *store;
    hw_kinds bodies;
    size_t chunks, parts, batch, work_each;
    size_t basins; /* with padding, so that no two parts share a cache line */
    uint32_t *work;
    uint32_t *counters, *speeds;
    hw_members members;
} owner_job;

static size_t first_chunk(const owner_job *job, size_t part) {
    return hw_part_start(job->chunks, part, job->parts);
}

static void decide_near_ties(const owner_job *job, const hw_table *table, size_t first, size_t count) {
    int32_t *owners = HW_AT(int32_t, table, HW_OWNER, first);
    int32_t unsure = 0;
    for (size_t i = 0; i < count; i++) unsure += owners[i] == HW_UNSURE;
    for (size_t i = 0; unsure > 0; i++) {
        if (owners[i] != HW_UNSURE) continue;
        hw_point body = hw_table_point(table, first + i);
        hw_list list = hw_candidate_lists_find(job->lists, body);
        owners[i] = hw_candidates_decide(job->candidates, &job->store->space, body,
                                         (const uint32_t *)job->lists->items.data + list.first, list.count);
        unsure--;
    }
}

static void search_batch(void *context, size_t number, int worker) {
    enum { RUN = 256 }; /* most runs have no near tie */
    const owner_job *job = context;
    HW_FOR_KINDS(kind, job->bodies) {
        const hw_table *table = &job->store->tables[kind];
        size_t batches = hw_divide_up(table->count, job->batch), first = number * job->batch;
        if (number >= batches) {
            number -= batches;
            continue;
        }
        size_t count = HW_MIN(table->count - first, job->batch);
        hw_owner_kernels_for(job->store->isa)
            ->search((hw_search){job->candidates, job->lists, table, first, count,
                                 job->work + (size_t)worker * job->work_each});
        for (size_t i = 0; i < count; i += RUN)
            decide_near_ties(job, table, first + i, HW_MIN(count - i, RUN));
        return;
    }
}

static void count_part(void *context, size_t part, int worker) {
    (void)worker;
    const owner_job *job = context;
    hw_tally tally = {memset(job->counters + part * job->basins, 0, job->basins * sizeof(uint32_t)),
                      memset(job->speeds + part * job->basins, 0, job->basins * sizeof(uint32_t))};
    for (size_t number = first_chunk(job, part); number < first_chunk(job, part + 1); number++)
        hw_member_kernels_for(job->store->isa)->count(hw_store_chunk(job->store, job->bodies, number), tally);
}

static void gather_part(void *context, size_t part, int worker) {
    (void)worker;
    const owner_job *job = context;
    for (size_t number = first_chunk(job, part); number < first_chunk(job, part + 1); number++)
        hw_member_kernels_for(job->store->isa)
            ->gather(hw_store_chunk(job->store, job->bodies, number), &job->store->space,
                     job->candidates->attractors.data, job->members, job->counters + part * job->basins);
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

static void merge_max_speeds(const owner_job *job) {
    uint32_t *max_speeds =
        memset(job->candidates->max_speeds.data, 0, job->candidates->count * sizeof *max_speeds);
    for (size_t part = 0; part < job->parts; part++)
        for (size_t row = 0; row < job->candidates->count; row++)
            max_speeds[row] = HW_MAX(max_speeds[row], job->speeds[part * job->basins + row + 1]);
    add_ranks_speeds(job->store->ranks, max_speeds, job->candidates->count);
}

/* Looks at the values, not at how they are stored, which depends on past edits. With no bodies the mass is
 * -1. */
static bool own_have_one_mass(const hw_store *store, hw_kinds bodies, double *mass) {
    *mass = -1;
    HW_FOR_KINDS(kind, bodies) {
        const hw_table *table = &store->tables[kind];
        for (size_t slot = 0; slot < hw_table_values(table, HW_MASS); slot++) {
            if (*mass < 0) *mass = hw_table_mass(table, slot);
            if (hw_table_mass(table, slot) != *mass) return false;
        }
    }
    return true;
}

static bool have_one_mass(const hw_store *store, hw_kinds bodies, double *mass) {
    double own;
    bool are_equal = own_have_one_mass(store, bodies, &own);
    *mass = fmax(hw_ranks_maximum(store->ranks, own), 0);
    return !hw_ranks_any(store->ranks, !are_equal || (own >= 0 && own != *mass));
}

hw_status hw_owners_find(hw_members *members, const hw_candidates *candidates, hw_candidate_lists *lists,
                         hw_store *store, hw_kinds bodies, hw_error *error) {
    owner_job job = {candidates,
                     lists,
                     store,
                     bodies,
                     .chunks = hw_store_chunk_count(store, bodies),
                     .basins = candidates->count + 1 + HW_APART / sizeof(uint32_t)};
    size_t count = hw_store_count(store, bodies);
    size_t workers = (size_t)hw_workers_count(store->workers), batches = 0;
    job.parts = HW_MIN(workers, 1 + count / HW_MAX(job.basins, HW_CHUNK));
    job.batch = hw_round_up(count / hw_round_up(1 + count / LARGEST_BATCH, workers) + 1, HW_CHUNK);
    HW_FOR_KINDS(kind, bodies) batches += hw_divide_up(store->tables[kind].count, job.batch);
    HW_TRY(hw_candidate_lists_build(lists, candidates, store, bodies, job.batch, error));

    job.work_each = hw_search_work(lists, store->space.dimensions, job.batch);
    int threads = (int)HW_MIN(workers, batches);
    size_t arrays = have_one_mass(store, bodies, &job.members.mass) ? 1 : 2;
    HW_FOR_KINDS(kind, bodies) HW_TRY(hw_table_reserve_column(&store->tables[kind], HW_OWNER, error));
    void *scratch;
    HW_TRY(hw_store_scratch(store,
                            HW_MAX((uint64_t)arrays * count * sizeof(double) +
                                       (uint64_t)job.parts * job.basins * 2 * sizeof(uint32_t),
                                   (uint64_t)threads * job.work_each * sizeof(uint32_t)),
                            &scratch, error));
    job.work = scratch;
    job.members.distances = scratch;
    if (arrays == 2) job.members.masses = (double *)scratch + count;
    job.counters = (uint32_t *)(job.members.distances + arrays * count);
    job.speeds = job.counters + job.parts * job.basins;
    job.members.ends = job.counters + (job.parts - 1) * job.basins;

    HW_FOR_KINDS(kind, bodies) store->tables[kind].columns[HW_OWNER].mask = SIZE_MAX;
    hw_parallel_for_some(store->workers, threads, batches, search_batch, &job);
    hw_parallel_for(store->workers, job.parts, count_part, &job);
    merge_max_speeds(&job);
    hw_counts_to_starts(job.counters, job.parts, job.basins);
    hw_parallel_for(store->workers, job.parts, gather_part, &job);
    *members = job.members;
    return HW_OK;
}
