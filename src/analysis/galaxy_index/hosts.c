/* Heaviest first, each basin that is not a satellite bids for the lighter ones whose centres lie inside its
 * radius, and the heaviest bidder is the host. The basins are taken in batches, which search in parallel.
 * Only those that lie inside another of their own batch wait their turn to bid, so threads change nothing. */
#include "analysis/galaxy_index/hosts.h"

#include <math.h>

#include "analysis/galaxy_index/basins/basin_radii.h"
#include "analysis/galaxy_index/tree/range_kernels.h"

enum {
    FIRST_BATCH = 2,
    BATCH_GROWTH = 3,
    TASKS_PER_BATCH = 256,
    MATCHES_PER_BASIN = 6,
    FEWEST_FOR_THREADS = 2048
};
static const uint32_t NO_RANK = UINT32_MAX;

/* For each place in the tree. */
typedef struct basin {
    uint32_t rank;
    _Atomic uint32_t host; /* the rank of the heaviest bidder so far */
} basin;

typedef struct host_job {
    const hw_candidates *candidates;
    hw_store *store;
    const hw_galaxy *rows;
    hw_keyed *order;
    double *masses, *radii; /* for each row, since a pass over the rows themselves is slow */
    basin *basins;
    uint32_t *places;        /* for each rank */
    _Atomic uint32_t *hosts; /* for each rank: the host's, once near ties have gone to the lower id */

    size_t first, end, tasks; /* the batch's ranks */
    uint32_t *found;          /* for each rank; it may have found more than there was room for */
    uint32_t *matches;        /* `room` places for each rank of the batch */
    size_t room;
    _Atomic char *waits; /* for each rank */
} host_job;

typedef enum search_purpose { TO_LIST, TO_BID, TO_BREAK_TIES } search_purpose;

typedef struct host_search {
    const host_job *job;
    search_purpose purpose;
    uint32_t rank, first_lighter;
    hw_point centre;
    double radius;
} host_search;

static uint32_t peek(const _Atomic uint32_t *value) {
    return atomic_load_explicit(value, memory_order_relaxed);
}

static uint64_t id_ranked(const host_job *job, size_t rank) {
    return job->rows[job->order[rank].value].id;
}

static bool is_heavier(const host_job *job, size_t rank, size_t than) {
    double mass = hw_double_of(~job->order[rank].key);
    return mass - hw_double_of(~job->order[than].key) > HW_MASS_TOLERANCE * mass;
}

static uint32_t first_lighter_than(const host_job *job, size_t rank) {
    size_t low = rank + 1, high = job->candidates->count;
    for (size_t middle = low; low < high; middle = low + (high - low) / 2) {
        if (is_heavier(job, rank, middle))
            high = middle;
        else
            low = middle + 1;
    }
    return (uint32_t)low;
}

static void bid(basin *satellite, uint32_t rank) {
    uint32_t seen = peek(&satellite->host);
    while (rank < seen && !atomic_compare_exchange_weak(&satellite->host, &seen, rank)) {
    }
}

static void break_tie(const host_job *job, const basin *satellite, uint32_t rank) {
    if (is_heavier(job, peek(&satellite->host), rank)) return;
    _Atomic uint32_t *host = &job->hosts[satellite->rank];
    uint32_t seen = peek(host);
    while (id_ranked(job, rank) < id_ranked(job, seen) && !atomic_compare_exchange_weak(host, &seen, rank)) {
    }
}

static uint32_t *matches_of(const host_job *job, size_t rank) {
    return job->matches + (rank - job->first) * job->room;
}

static void consider(void *context, const uint32_t *places, size_t count) {
    const host_search self = *(const host_search *)context;
    const host_job *job = self.job;
    for (const uint32_t *place = places; place < places + count; place++) {
        basin *other = &job->basins[*place];
        if (other->rank < self.first_lighter ||
            (peek(&other->host) < self.rank && self.purpose != TO_BREAK_TIES))
            continue;
        hw_point point = hw_candidate_tree_point(&job->candidates->tree, *place);
        if (!(sqrt(hw_space_distance2(&job->store->space, point, self.centre)) < self.radius)) continue;
        if (self.purpose == TO_LIST) {
            if (other->rank < job->end)
                atomic_store_explicit(&job->waits[other->rank], true, memory_order_relaxed);
            if (job->found[self.rank]++ < job->room)
                matches_of(job, self.rank)[job->found[self.rank] - 1] = *place;
        } else if (self.purpose == TO_BID) {
            bid(other, self.rank);
        } else {
            break_tie(job, other, self.rank);
        }
    }
}

static void search(const host_job *job, size_t rank, search_purpose purpose) {
    const hw_candidate_tree *tree = &job->candidates->tree;
    double radius = job->radii[job->order[rank].value];
    if (radius == 0) return;
    host_search self = {job,
                        purpose,
                        (uint32_t)rank,
                        first_lighter_than(job, rank),
                        hw_candidate_tree_point(tree, job->places[rank]),
                        radius};
    if (self.first_lighter < tree->count)
        hw_range_kernels_for(job->store->isa)->visit(tree, self.centre, radius, consider, &self);
}

static bool is_satellite(const host_job *job, size_t rank) {
    return peek(&job->basins[job->places[rank]].host) != NO_RANK;
}

static size_t first_of_task(const host_job *job, size_t task) {
    return job->first + hw_part_start(job->end - job->first, task, job->tasks);
}

static void list_matches(void *context, size_t task, int worker) {
    (void)worker;
    const host_job *job = context;
    enum { AHEAD = 8 };
    for (size_t rank = first_of_task(job, task), end = first_of_task(job, task + 1); rank < end; rank++) {
        size_t later = HW_MIN(rank + AHEAD, end - 1), place = job->places[later];
        __builtin_prefetch(&job->radii[job->order[later].value]);
        __builtin_prefetch(&job->basins[place]);
        __builtin_prefetch(job->candidates->tree.levels[0][place / HW_NODE_ENTRIES].centre[0]);
        __builtin_prefetch(job->candidates->tree.levels[0][place / HW_NODE_ENTRIES].centre[2]);
        if (!is_satellite(job, rank)) search(job, rank, TO_LIST);
    }
}

static void bid_for_matches(const host_job *job, size_t rank) {
    if (job->found[rank] > job->room)
        search(job, rank, TO_BID);
    else
        for (size_t i = 0; i < job->found[rank]; i++)
            bid(&job->basins[matches_of(job, rank)[i]], (uint32_t)rank);
}

/* One that has nothing to bid for need not wait. */
static void bid_unless_waiting(void *context, size_t task, int worker) {
    (void)worker;
    const host_job *job = context;
    for (size_t rank = first_of_task(job, task), end = first_of_task(job, task + 1); rank < end; rank++) {
        if (job->found[rank] == 0)
            atomic_store_explicit(&job->waits[rank], false, memory_order_relaxed);
        else if (!job->waits[rank])
            bid_for_matches(job, rank);
    }
}

static void take_batch(host_job *job) {
    hw_workers *workers = job->store->workers;
    int threads = job->candidates->count < FEWEST_FOR_THREADS ? 1 : hw_workers_count(workers);
    job->tasks = HW_MIN(job->end - job->first, threads == 1 ? 1 : TASKS_PER_BATCH);
    job->room = MATCHES_PER_BASIN * job->candidates->count / HW_MAX(job->end - job->first, 1);
    hw_parallel_for_some(workers, threads, job->tasks, list_matches, job);
    hw_parallel_for_some(workers, threads, job->tasks, bid_unless_waiting, job);
    const char *waits = (const char *)job->waits, *next = waits + job->first;
    for (; (next = memchr(next, true, (size_t)(waits + job->end - next))); next++)
        if (!is_satellite(job, (size_t)(next - waits))) bid_for_matches(job, (size_t)(next - waits));
}

static void key_by_id(void *context, size_t first, size_t end) {
    const host_job *job = context;
    for (size_t i = first; i < end; i++) {
        job->order[i] = (hw_keyed){job->rows[i].id, (uint32_t)i};
        job->masses[i] = job->rows[i].halo_mass;
        job->radii[i] = job->rows[i].halo_radius;
    }
}

static void key_by_mass(void *context, size_t first, size_t end) {
    const host_job *job = context;
    for (size_t i = first; i < end; i++) job->order[i].key = ~hw_key_of(job->masses[job->order[i].value]);
}

static void set_ranks(void *context, size_t first, size_t end) {
    const host_job *job = context;
    for (size_t rank = first; rank < end; rank++) {
        job->candidates->mass_ranks[job->order[rank].value] = (uint32_t)rank;
        job->found[rank] = 0;
        atomic_init(&job->waits[rank], false);
    }
}

static void set_places(void *context, size_t first, size_t end) {
    const host_job *job = context;
    const uint32_t *curve_rows = job->candidates->tree.rows.data, *ranks = job->candidates->mass_ranks;
    for (size_t place = first; place < end; place++) {
        uint32_t rank = job->basins[place].rank = ranks[curve_rows[place]];
        atomic_init(&job->basins[place].host, NO_RANK);
        job->places[rank] = (uint32_t)place;
    }
}

static void note_heaviest_bidders(void *context, size_t first, size_t end) {
    const host_job *job = context;
    for (const basin *own = job->basins + first; own < job->basins + end; own++)
        atomic_init(&job->hosts[own->rank], peek(&own->host));
}

/* Equal masses are ranked by id already. A host that is lighter than another only by rounding may have the
 * lower id, and so searches again. */
static void break_near_ties(void *context, size_t first, size_t end) {
    const host_job *job = context;
    size_t equals_from = 0;
    for (size_t high = first; equals_from < high;) {
        size_t middle = equals_from + (high - equals_from) / 2;
        if (job->order[middle].key == job->order[first].key)
            high = middle;
        else
            equals_from = middle + 1;
    }
    for (size_t rank = first; rank < end; rank++) {
        if (job->order[rank].key != job->order[equals_from].key) equals_from = rank;
        if (equals_from > 0 && !is_heavier(job, equals_from - 1, rank) && !is_satellite(job, rank))
            search(job, rank, TO_BREAK_TIES);
    }
}

static void set_hosts(void *context, size_t first, size_t end) {
    const host_job *job = context;
    for (size_t row = first; row < end; row++) {
        uint32_t host = peek(&job->hosts[job->candidates->mass_ranks[row]]);
        job->candidates->holders[row] = host == NO_RANK ? HW_NOBODY : (int32_t)job->order[host].value;
    }
}

static void for_basins(host_job *job, hw_range_task *task) {
    hw_parallel_ranges_of(job->store->workers, job->candidates->count, 2 * HW_ROWS_PER_TASK, task, job);
}

hw_status hw_hosts_find(hw_candidates *candidates, hw_store *store, hw_error *error) {
    size_t count = candidates->count;
    void *scratch;
    HW_TRY(hw_store_scratch(store,
                            (uint64_t)count * (2 * sizeof(double) + sizeof(basin) +
                                               (3 + MATCHES_PER_BASIN) * sizeof(uint32_t) + 1),
                            &scratch, error));
    host_job job = {candidates, store, candidates->rows, candidates->order, .radii = scratch};
    job.masses = job.radii + count;
    job.basins = (basin *)(job.masses + count);
    job.places = (uint32_t *)(job.basins + count);
    job.hosts = (_Atomic uint32_t *)(job.places + count);
    job.found = job.places + 2 * count;
    job.matches = job.found + count;
    job.waits = (_Atomic char *)(job.matches + MATCHES_PER_BASIN * count);

    for_basins(&job, key_by_id);
    hw_parallel_sort_keyed(store->workers, job.order, count);
    for_basins(&job, key_by_mass);
    hw_parallel_sort_keyed(store->workers, job.order, count);
    for_basins(&job, set_ranks);
    for_basins(&job, set_places);
    /* Batches start small, since the heaviest basins find the most and are the likeliest to adopt each other.
     */
    for (; job.end < count; job.first = job.end) {
        job.end += HW_MIN(count - job.end, FIRST_BATCH + (BATCH_GROWTH - 1) * job.end);
        take_batch(&job);
    }
    for_basins(&job, note_heaviest_bidders);
    for_basins(&job, break_near_ties);
    for_basins(&job, set_hosts);
    return HW_OK;
}
