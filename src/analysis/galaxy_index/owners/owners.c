#include "analysis/galaxy_index/owners/owners.h"

#include "analysis/galaxy_index/owners/tile_kernels.h"

/* Testing each body against this many candidates takes less time than sorting it. */
enum { FEW_CANDIDATES = 16 };

_Static_assert((int)HW_CHUNK <= (int)HW_LARGEST_BATCH, "a chunk must fit in a batch");

/* A part is a run of chunks with its own count of each tile's bodies. */
typedef struct owner_job {
    const hw_candidates *candidates;
    hw_store *store;
    hw_kinds bodies;
    hw_body_tiles tiles;
    size_t chunks, parts;
    size_t counters_each; /* with padding, so that no two parts share a cache line */
    uint32_t *counters;
    uint32_t *positions;
    int32_t *owners;         /* in the positions' order */
    hw_search_hints *hints;  /* for each worker */
    hw_point_batch *batches; /* likewise */
    bool *is_tiled;          /* for each chunk: whether it is sorted by tile, or searched as it is */
    bool moving;
} owner_job;

static void count_or_move(void *context, size_t part, int worker) {
    (void)worker;
    const owner_job *job = context;
    const hw_tile_kernels *kernels = hw_tile_kernels_for(job->store->isa);
    uint32_t *counters = job->counters + part * job->counters_each;
    if (!job->moving) memset(counters, 0, job->counters_each * sizeof *counters);
    for (size_t number = hw_part_start(job->chunks, part, job->parts);
         number < hw_part_start(job->chunks, part + 1, job->parts); number++) {
        hw_chunk chunk = hw_store_chunk(job->store, job->bodies, number);
        if (!job->moving)
            job->is_tiled[number] = kernels->count(chunk, &job->tiles, counters);
        else if (job->is_tiled[number])
            kernels->move(chunk, counters, job->positions);
    }
}

static void search_batch(const owner_job *job, size_t count, int32_t *owners, int worker) {
    hw_search_hints hints = job->hints[worker]; /* a copy, since the next worker's shares its cache line */
    hw_owner_kernels_for(job->store->isa)
        ->search(job->candidates, &job->store->space, &job->batches[worker], count, &hints, owners);
    job->hints[worker] = hints;
}

static void search_tile(void *context, size_t tile, int worker) {
    const owner_job *job = context;
    const uint32_t *ends = job->counters + (job->parts - 1) * job->counters_each;
    size_t start = tile ? ends[tile - 1] : 0, count = ends[tile] - start,
           batches = hw_divide_up(count, HW_LARGEST_BATCH);
    for (size_t i = 0; i < batches; i++) {
        size_t first = hw_part_start(count, i, batches), some = hw_part_start(count, i + 1, batches) - first;
        hw_tile_kernels_for(job->store->isa)
            ->load(&job->batches[worker], job->positions, job->store->space.dimensions, start + first, some);
        search_batch(job, some, job->owners, worker);
    }
}

/* Its bodies are likely to be in order, so taking them a run at a time saves most of the halving. */
static void search_chunk(const owner_job *job, hw_chunk chunk, int worker) {
    enum { SHORTEST_RUN = 512 };
    hw_point_batch *batch = &job->batches[worker];
    for (size_t first = chunk.first, end = first + chunk.count, count; first < end; first += count) {
        count = HW_MIN(end - first, HW_MAX(job->hints[worker].group_size, SHORTEST_RUN));
        for (int axis = 0; axis < chunk.table->dimensions; axis++)
            memcpy(batch->fields[axis], HW_AT(uint32_t, chunk.table, HW_X + axis, first),
                   count * sizeof(uint32_t));
        for (uint32_t i = 0; i < (uint32_t)count; i++) batch->fields[HW_DESTINATION][i] = i;
        search_batch(job, count, HW_AT(int32_t, chunk.table, HW_OWNER, first), worker);
    }
}

static void fetch_or_search(void *context, hw_chunk chunk, int worker) {
    const owner_job *job = context;
    if (!job->is_tiled[chunk.number]) {
        search_chunk(job, chunk, worker);
        return;
    }
    const int32_t *restrict sorted = job->owners;
    int32_t *restrict owners = HW_AT(int32_t, chunk.table, HW_OWNER, chunk.first);
    for (size_t i = 0; i < chunk.count; i++) owners[i] = sorted[owners[i]];
}

static size_t counters_for(size_t tiles) {
    return tiles + HW_APART / sizeof(uint32_t);
}

static void search_by_tile(owner_job *job, uint32_t *tile_memory) {
    hw_workers *workers = job->store->workers;
    job->tiles = hw_body_tiles_make(job->store, job->bodies, tile_memory);
    job->counters_each = counters_for(job->tiles.count);
    hw_parallel_for(workers, job->parts, count_or_move, job);
    size_t sorted = hw_parallel_counts_to_starts(workers, job->counters, job->parts, job->counters_each);
    if (sorted == 0) return;
    job->moving = true;
    hw_parallel_for(workers, job->parts, count_or_move, job);
    hw_parallel_for_some(workers, (int)job->parts, job->tiles.count, search_tile, job);
}

hw_status hw_owners_find(const hw_candidates *candidates, hw_store *store, hw_kinds bodies, hw_error *error) {
    owner_job job = {candidates, store, bodies, .chunks = hw_store_chunk_count(store, bodies)};
    size_t count = hw_store_count(store, bodies);
    job.parts = HW_MIN((size_t)hw_workers_count(store->workers), 1 + count / HW_CHUNK);
    size_t counter_words = job.parts * counters_for(hw_body_tiles_most(count)), room = count + HW_MOST_LANES;
    HW_FOR_KINDS(kind, bodies) HW_TRY(hw_table_reserve_column(&store->tables[kind], HW_OWNER, error));
    /* A sheet takes as much as a volume, since its members are gathered next and may need that. */
    uint64_t words = counter_words + hw_body_tiles_words(count) + hw_divide_up(job.chunks, sizeof(uint32_t)) +
                     4 * (uint64_t)room;
    void *scratch;
    HW_TRY(hw_store_scratch(store,
                            job.parts * (sizeof *job.hints + sizeof *job.batches) + words * sizeof(uint32_t),
                            &scratch, error));
    job.batches = scratch;
    job.hints = memset(job.batches + job.parts, 0, job.parts * sizeof *job.hints);
    job.counters = (uint32_t *)(job.hints + job.parts);
    uint32_t *tile_memory = job.counters + counter_words;
    job.is_tiled = memset(tile_memory + hw_body_tiles_words(count), false, job.chunks);
    job.owners = (int32_t *)job.is_tiled + hw_divide_up(job.chunks, sizeof(uint32_t));
    job.positions = (uint32_t *)job.owners + room;

    HW_FOR_KINDS(kind, bodies) store->tables[kind].columns[HW_OWNER].mask = SIZE_MAX;
    if (candidates->count > FEW_CANDIDATES && count > HW_LARGEST_BATCH) search_by_tile(&job, tile_memory);
    hw_store_for_chunks(store, bodies, (int)job.parts, fetch_or_search, &job);
    return HW_OK;
}
