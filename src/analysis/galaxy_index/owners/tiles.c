#include "analysis/galaxy_index/owners/tiles.h"

#include "base/maths.h"
#include "base/sort.h"

enum { BODIES_PER_SAMPLE = 384, SAMPLES_PER_TILE = 8, SAMPLES_PER_TASK = 128, FEWEST_FOR_THREADS = 512 };
enum { DEEPEST_LEVEL = 32, MOST_CHILDREN = 8, BODIES_PER_TOP_CELL = 16, MOST_TOP_BITS = 16 };

typedef struct tiler {
    hw_body_tiles tiles;
    int dimensions, top_level;
    const hw_table *sampled;
    hw_point *samples;
    size_t sample_count, most_tiles;
    atomic_size_t link_count, tile_count;
    int32_t root; /* its link */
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

/* A cell of space, with its samples and as much room beside them. */
typedef struct cell {
    hw_point *samples, *spare;
    size_t count;
    int level;
    int32_t *link;
} cell;

/* Links a cell to its children, of which those with few samples share tiles. Lists the others in `full`, and
 * returns their count. */
static size_t split(tiler *job, cell parent, cell *full) {
    uint32_t next[MOST_CHILDREN] = {0};
    for (size_t i = 0; i < parent.count; i++) next[child_holding(parent.samples[i], parent.level)]++;
    hw_counts_to_starts(next, 1, MOST_CHILDREN);
    for (size_t i = 0; i < parent.count; i++)
        parent.spare[next[child_holding(parent.samples[i], parent.level)]++] = parent.samples[i];

    size_t children = (size_t)1 << job->dimensions, first_link = atomic_fetch_add(&job->link_count, children),
           in_tile = 0, full_count = 0;
    *parent.link = ~(int32_t)first_link;
    int32_t tile = -1, *links = job->tiles.links + first_link;
    for (size_t child = 0, first = 0; child < children; first = next[child++]) {
        size_t own = next[child] - first;
        if (own > SAMPLES_PER_TILE && parent.level + 1 < DEEPEST_LEVEL) {
            full[full_count++] =
                (cell){parent.spare + first, parent.samples + first, own, parent.level + 1, &links[child]};
            continue;
        }
        if (tile < 0 || in_tile + own > SAMPLES_PER_TILE) {
            tile = (int32_t)(atomic_fetch_add(&job->tile_count, 1) % job->most_tiles);
            in_tile = 0;
        }
        in_tile += own;
        links[child] = tile;
    }
    return full_count;
}

/* Returns the level of the deepest cell below it. */
static int split_down(tiler *job, cell parent) {
    cell full[MOST_CHILDREN];
    int depth = parent.level + 1;
    for (size_t i = 0, count = split(job, parent, full); i < count; i++) {
        int below = split_down(job, full[i]);
        depth = HW_MAX(depth, below);
    }
    return depth;
}

typedef struct branches {
    tiler *job;
    cell cells[MOST_CHILDREN];
    int depths[MOST_CHILDREN];
} branches;

static void split_branch(void *context, size_t branch, int worker) {
    (void)worker;
    branches *root = context;
    root->depths[branch] = split_down(root->job, root->cells[branch]);
}

/* Copies a child's link over its cells of the top level. Its parent's start at `first`. */
static void fill_top(const tiler *job, int32_t parent, size_t child, int level, size_t first) {
    int top_level = job->top_level;
    int32_t link = job->tiles.links[(size_t)~parent + child];
    size_t across = (size_t)1 << (top_level - level);
    first += ((child >> 2 << top_level | (child >> 1 & 1)) << top_level | (child & 1)) * across;
    if (link < 0 && level < top_level) {
        for (size_t next = 0; next < (size_t)1 << job->dimensions; next++)
            fill_top(job, link, next, level + 1, first);
        return;
    }
    for (size_t z = 0; z < (job->dimensions == 3 ? across : 1); z++)
        for (size_t y = 0; y < across; y++)
            for (size_t x = 0; x < across; x++)
                job->tiles.top[first + ((z << top_level | y) << top_level | x)] = link;
}

static void fill_branch(void *context, size_t child, int worker) {
    (void)worker;
    const tiler *job = context;
    fill_top(job, job->root, child, 1, 0);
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
    int threads = job.sample_count < FEWEST_FOR_THREADS ? 1 : hw_workers_count(store->workers), depth = 1;
    branches root = {.job = &job};
    size_t full =
        split(&job, (cell){job.samples, job.samples + job.sample_count, job.sample_count, 0, &job.root},
              root.cells);
    hw_parallel_for_some(store->workers, threads, full, split_branch, &root);
    for (size_t i = 0; i < full; i++) depth = HW_MAX(depth, root.depths[i]);
    job.tiles.count = HW_MIN(job.tile_count, job.most_tiles);
    job.top_level = HW_MAX(HW_MIN(top_bits(count) / job.dimensions, depth), 1);
    job.tiles.top_across = 1U << job.top_level;
    hw_parallel_for_some(store->workers, threads, (size_t)1 << job.dimensions, fill_branch, &job);
    return job.tiles;
}
