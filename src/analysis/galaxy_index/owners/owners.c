#include "analysis/galaxy_index/owners/owners.h"

#include "analysis/galaxy_index/owners/tile_kernels.h"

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
        if (job->moving)
            kernels->move(chunk, counters, job->positions);
        else
            kernels->count(chunk, &job->tiles, counters);
    }
}

static void search_tile(void *context, size_t tile, int worker) {
    const owner_job *job = context;
    const uint32_t *ends = job->counters + (job->parts - 1) * job->counters_each;
    size_t start = tile ? ends[tile - 1] : 0, count = ends[tile] - start,
           batches = hw_divide_up(count, HW_LARGEST_BATCH);
    const hw_space *space = &job->store->space;
    hw_point_batch *batch = &job->batches[worker];
    hw_search_hints hints = job->hints[worker];
    for (size_t i = 0; i < batches; i++) {
        size_t first = hw_part_start(count, i, batches), some = hw_part_start(count, i + 1, batches) - first;
        hw_tile_kernels_for(job->store->isa)
            ->load(batch, job->positions, space->dimensions, start + first, some);
        hw_owner_kernels_for(job->store->isa)
            ->search(job->candidates, space, batch, some, &hints, job->owners);
    }
    job->hints[worker] = hints;
}

static void fetch_owners(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    const int32_t *restrict sorted = ((const owner_job *)context)->owners;
    int32_t *restrict owners = HW_AT(int32_t, chunk.table, HW_OWNER, chunk.first);
    for (size_t i = 0; i < chunk.count; i++) owners[i] = sorted[owners[i]];
}

static size_t counters_for(size_t tiles) {
    return tiles + HW_APART / sizeof(uint32_t);
}

hw_status hw_owners_find(const hw_candidates *candidates, hw_store *store, hw_kinds bodies, hw_error *error) {
    owner_job job = {candidates, store, bodies, .chunks = hw_store_chunk_count(store, bodies)};
    size_t count = hw_store_count(store, bodies), dimensions = (size_t)store->space.dimensions;
    job.parts = HW_MIN((size_t)hw_workers_count(store->workers), 1 + count / HW_CHUNK);
    size_t counter_words = job.parts * counters_for(hw_body_tiles_most(count));
    HW_FOR_KINDS(kind, bodies) HW_TRY(hw_table_reserve_column(&store->tables[kind], HW_OWNER, error));
    void *scratch;
    /* The members are gathered next, and should find room enough. */
    HW_TRY(hw_store_scratch(
        store,
        job.parts * (sizeof *job.hints + sizeof *job.batches) +
            (4 * ((uint64_t)count + HW_MOST_LANES) + counter_words + hw_body_tiles_words(count)) *
                sizeof(uint32_t),
        &scratch, error));
    job.batches = scratch;
    job.hints = memset(job.batches + job.parts, 0, job.parts * sizeof *job.hints);
    job.counters = (uint32_t *)(job.hints + job.parts);
    job.tiles = hw_body_tiles_make(store, bodies, job.counters + counter_words);
    job.counters_each = counters_for(job.tiles.count);
    job.owners = (int32_t *)job.counters + counter_words + hw_body_tiles_words(count);
    job.positions = (uint32_t *)job.owners + count;
    memset(job.positions + dimensions * count, 0, dimensions * HW_MOST_LANES * sizeof *job.positions);

    HW_FOR_KINDS(kind, bodies) store->tables[kind].columns[HW_OWNER].mask = SIZE_MAX;
    hw_parallel_for(store->workers, job.parts, count_or_move, &job);
    hw_parallel_counts_to_starts(store->workers, job.counters, job.parts, job.counters_each);
    job.moving = true;
    hw_parallel_for(store->workers, job.parts, count_or_move, &job);
    hw_parallel_for_some(store->workers, (int)job.parts, job.tiles.count, search_tile, &job);
    hw_store_for_chunks(store, bodies, (int)job.parts, fetch_owners, &job);
    return HW_OK;
}
