#include "analysis/galaxy_index/owners/tiles.h"

#include "base/maths.h"
#include "base/sort.h"

enum { BODIES_PER_SAMPLE = 384, SAMPLES_PER_TILE = 8, SAMPLES_PER_TASK = 128 };
enum { DEEPEST_LEVEL = 32, MOST_CHILDREN = 8, BODIES_PER_TOP_CELL = 16, MOST_TOP_BITS = 16 };

typedef struct tiler {
    hw_body_tiles tiles;
    int dimensions;
    const hw_table *sampled;
    hw_point *samples;
    size_t sample_count, link_count, most_tiles;
    int depth;
} tiler;

static int top_bits(size_t bodies) {
    return HW_MIN(hw_bit_length(bodies / BODIES_PER_TOP_CELL), MOST_TOP_BITS);
}

static size_t most_links(size_t bodies) {
    return (bodies / BODIES_PER_SAMPLE / (SAMPLES_PER_TILE + 1) * DEEPEST_LEVEL + 1) * MOST_CHILDREN;
}

size_t hw_body_tiles_most(size_t bodies) {
    return 1 + bodies / BODIES_PER_SAMPLE / 2;
}

size_t hw_body_tiles_words(size_t bodies) {
    return ((size_t)MOST_CHILDREN + ((size_t)1 << top_bits(bodies))) + most_links(bodies) +
           bodies / BODIES_PER_SAMPLE * 2 * (sizeof(hw_point) / sizeof(uint32_t));
}

/* Samples one body from each run, at a hashed offset, so that a particle lattice cannot alias with the
 * sampling. */
static void sample_some(void *context, size_t task, int worker) {
    (void)worker;
    const tiler *job = context;
    size_t end = HW_MIN(job->sampled->count / BODIES_PER_SAMPLE, (task + 1) * SAMPLES_PER_TASK);
    for (size_t run = task * SAMPLES_PER_TASK; run < end; run++)
        job->samples[job->sample_count + run] = hw_table_point(
            job->sampled, run * BODIES_PER_SAMPLE + (size_t)(hw_scramble(run) >> 32) % BODIES_PER_SAMPLE);
}

static size_t child_holding(hw_point point, int level) {
    int shift = 31 - level;
    return (point.at[0] >> shift & 1) | (point.at[1] >> shift & 1) << 1 | (point.at[2] >> shift & 1) << 2;
}

/* Returns the link of a cell that has too many samples for a tile. Children with few samples share tiles. */
static int32_t split(tiler *job, hw_point *samples, hw_point *spare, size_t count, int level) {
    uint32_t next[MOST_CHILDREN] = {0};
    for (size_t i = 0; i < count; i++) next[child_holding(samples[i], level)]++;
    hw_counts_to_starts(next, 1, MOST_CHILDREN);
    for (size_t i = 0; i < count; i++) spare[next[child_holding(samples[i], level)]++] = samples[i];

    size_t children = (size_t)1 << job->dimensions, first_link = job->link_count, in_tile = 0;
    job->link_count += children;
    job->depth = HW_MAX(job->depth, level + 1);
    int32_t tile = -1;
    for (size_t child = 0, first = 0; child < children; first = next[child++]) {
        size_t own = next[child] - first;
        if (own > SAMPLES_PER_TILE && level + 1 < DEEPEST_LEVEL) {
            job->tiles.links[first_link + child] = split(job, spare + first, samples + first, own, level + 1);
            continue;
        }
        if (tile < 0 || in_tile + own > SAMPLES_PER_TILE) {
            job->tiles.count += job->tiles.count < job->most_tiles;
            tile = (int32_t)job->tiles.count - 1;
            in_tile = 0;
        }
        in_tile += own;
        job->tiles.links[first_link + child] = tile;
    }
    return ~(int32_t)first_link;
}

/* Copies a cell's link over its cells of the top level, which start at that one. */
static void fill_top(const tiler *job, int32_t link, int level, size_t cell) {
    int top_level = job->tiles.top_level;
    size_t across = (size_t)1 << (top_level - level);
    if (link < 0 && level < top_level) {
        for (size_t child = 0; child < (size_t)1 << job->dimensions; child++) {
            size_t corner = (child >> 2 << top_level | (child >> 1 & 1)) << top_level | (child & 1);
            fill_top(job, job->tiles.links[(size_t)~link + child], level + 1, cell + corner * (across / 2));
        }
        return;
    }
    for (size_t z = 0; z < (job->dimensions == 3 ? across : 1); z++)
        for (size_t y = 0; y < across; y++)
            for (size_t x = 0; x < across; x++)
                job->tiles.top[cell + ((z << top_level | y) << top_level | x)] = link;
}

hw_body_tiles hw_body_tiles_make(const hw_store *store, hw_kinds bodies, uint32_t *memory) {
    size_t count = hw_store_count(store, bodies);
    tiler job = {.dimensions = store->space.dimensions, .most_tiles = hw_body_tiles_most(count)};
    job.tiles.top = (int32_t *)memory;
    job.tiles.links = job.tiles.top + MOST_CHILDREN + ((size_t)1 << top_bits(count));
    job.samples = (hw_point *)(job.tiles.links + most_links(count));
    HW_FOR_KINDS(kind, bodies) {
        job.sampled = &store->tables[kind];
        size_t samples = job.sampled->count / BODIES_PER_SAMPLE;
        hw_parallel_for(store->workers, hw_divide_up(samples, SAMPLES_PER_TASK), sample_some, &job);
        job.sample_count += samples;
    }
    int32_t root = split(&job, job.samples, job.samples + job.sample_count, job.sample_count, 0);
    job.tiles.top_level = HW_MAX(HW_MIN(top_bits(count) / job.dimensions, job.depth), 1);
    fill_top(&job, root, 0, 0);
    return job.tiles;
}
