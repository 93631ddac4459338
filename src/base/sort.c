#include "base/sort.h"

#include <stdbool.h>

#include "base/maths.h"

enum { MOST_DIGIT_BITS = 11, SPARE_BITS = 4, FEW = 32 };

static void sort_by_insertion(hw_keyed *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        hw_keyed item = items[i];
        size_t to = i;
        for (; to > 0 && items[to - 1].key > item.key; to--) items[to] = items[to - 1];
        items[to] = item;
    }
}

size_t hw_counts_to_starts(uint32_t *counts, size_t parts, size_t keys) {
    uint32_t start = 0;
    for (size_t key = 0; key < keys; key++) {
        for (size_t part = 0; part < parts; part++) {
            uint32_t count = counts[part * keys + key];
            counts[part * keys + key] = start;
            start += count;
        }
    }
    return start;
}

/* The keys are taken in blocks, which are a cache line wide or more. */
enum { MOST_BLOCKS = 256, KEYS_TOGETHER = 16, COUNTS_PER_BLOCK = 4096 };

typedef struct prefix_sum {
    uint32_t *counts;
    size_t parts, keys, keys_per_block;
    uint32_t starts[MOST_BLOCKS];
} prefix_sum;

static void total_block(void *context, size_t block, int worker) {
    (void)worker;
    prefix_sum *job = context;
    size_t first = block * job->keys_per_block, end = HW_MIN(first + job->keys_per_block, job->keys);
    uint32_t total = 0;
    for (size_t part = 0; part < job->parts; part++)
        for (size_t key = first; key < end; key++) total += job->counts[part * job->keys + key];
    job->starts[block] = total;
}

static void scan_block(void *context, size_t block, int worker) {
    (void)worker;
    const prefix_sum *job = context;
    size_t first = block * job->keys_per_block, end = HW_MIN(first + job->keys_per_block, job->keys);
    for (uint32_t start = job->starts[block]; first < end; first += KEYS_TOGETHER) {
        /* Going down one key's column at a time would fetch each cache line sixteen times. */
        uint32_t next[KEYS_TOGETHER] = {0}, *counts = job->counts + first;
        size_t width = HW_MIN(end - first, KEYS_TOGETHER);
        for (size_t part = 0; part < job->parts; part++)
            for (size_t key = 0; key < width; key++) next[key] += counts[part * job->keys + key];
        uint32_t total = (uint32_t)hw_counts_to_starts(next, 1, width);
        for (size_t part = 0; part < job->parts; part++, counts += job->keys) {
            for (size_t key = 0; key < width; key++) {
                uint32_t count = counts[key];
                counts[key] = start + next[key];
                next[key] += count;
            }
        }
        start += total;
    }
}

size_t hw_parallel_counts_to_starts(hw_workers *workers, uint32_t *counts, size_t parts, size_t keys) {
    size_t blocks = HW_MIN(parts * keys / COUNTS_PER_BLOCK, MOST_BLOCKS);
    if (parts < 4 || blocks < 4) return hw_counts_to_starts(counts, parts, keys);
    prefix_sum job = {counts, parts, keys,
                      .keys_per_block = hw_round_up(hw_divide_up(keys, blocks), KEYS_TOGETHER)};
    blocks = hw_divide_up(keys, job.keys_per_block);
    hw_parallel_for(workers, blocks, total_block, &job);
    size_t total = hw_counts_to_starts(job.starts, 1, blocks);
    hw_parallel_for(workers, blocks, scan_block, &job);
    return total;
}

/* A part is one thread's run of the items. */
typedef struct label_sort {
    hw_labelled items;
    size_t parts;
    uint32_t *counters;
    uint32_t *sorted; /* NULL while counting */
} label_sort;

static void count_or_list(void *context, size_t part, int worker) {
    (void)worker;
    const label_sort job = *(const label_sort *)context;
    uint32_t *counters = job.counters + part * job.items.label_count;
    if (!job.sorted) memset(counters, 0, job.items.label_count * sizeof *counters);
    for (size_t i = hw_part_start(job.items.count, part, job.parts),
                end = hw_part_start(job.items.count, part + 1, job.parts);
         i < end; i++) {
        if (job.items.labels[i] < 0) continue;
        uint32_t at = counters[job.items.labels[i]]++;
        if (job.sorted) job.sorted[at] = job.items.values ? job.items.values[i] : (uint32_t)i;
    }
}

hw_status hw_sort_by_label(hw_workers *workers, hw_labelled items, hw_buffer *sorted, hw_buffer *ends,
                           hw_error *error) {
    /* The counters are never many more than the items. */
    size_t parts = 1 + items.count / HW_MAX(items.label_count, COUNTS_PER_BLOCK);
    label_sort job = {items, .parts = HW_MIN(parts, (size_t)hw_workers_count(workers))};
    HW_TRY(hw_buffer_reserve(ends, (uint64_t)job.parts * items.label_count, sizeof(uint32_t), error));
    job.counters = ends->data;
    hw_parallel_for(workers, job.parts, count_or_list, &job);
    size_t total = hw_parallel_counts_to_starts(workers, job.counters, job.parts, items.label_count);
    HW_TRY(hw_buffer_reserve(sorted, total, sizeof(uint32_t), error));
    job.sorted = sorted->data;
    hw_parallel_for(workers, job.parts, count_or_list, &job);
    memmove(job.counters, job.counters + (job.parts - 1) * items.label_count,
            items.label_count * sizeof *job.counters);
    return HW_OK;
}

/* It is not inlined, so that the recursion below does not stack up its counters. */
static __attribute__((noinline)) void sort_by_digit(const hw_keyed *from, hw_keyed *to, size_t count,
                                                    int shift, size_t digits) {
    uint32_t next[1 << MOST_DIGIT_BITS];
    memset(next, 0, digits * sizeof *next);
    for (size_t i = 0; i < count; i++) next[(from[i].key >> shift) & (digits - 1)]++;
    hw_counts_to_starts(next, 1, digits);
    for (size_t i = 0; i < count; i++) to[next[(from[i].key >> shift) & (digits - 1)]++] = from[i];
}

/* Sorts by enough of the leading bits to tell most items apart, and then each run that they leave tied. */
void hw_sort_keyed_with(hw_keyed *items, hw_keyed *spare, size_t count) {
    if (count <= FEW) {
        sort_by_insertion(items, count);
        return;
    }
    uint64_t varying = 0;
    bool in_order = true;
    for (size_t i = 1; i < count; i++) {
        varying |= items[i].key ^ items[0].key;
        in_order &= items[i].key >= items[i - 1].key;
    }
    if (in_order) return;
    int widest = HW_MIN(hw_bit_length(count), MOST_DIGIT_BITS), length = hw_bit_length(varying),
        passes = (HW_MIN(hw_bit_length(count) + SPARE_BITS, length) + widest - 1) / widest,
        bits = HW_MIN((length + passes - 1) / passes, widest), left_out = HW_MAX(length - passes * bits, 0);
    size_t digits = (size_t)1 << bits;
    hw_keyed *from = items, *to = spare;
    for (int shift = left_out; shift < length; shift += bits) {
        if (((varying >> shift) & (digits - 1)) == 0) continue;
        sort_by_digit(from, to, count, shift, digits);
        hw_keyed *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items) memcpy(items, from, count * sizeof *items);
    for (size_t first = 0, end = 1; left_out > 0 && end <= count; end++) {
        if (end < count && (items[end].key ^ items[first].key) >> left_out == 0) continue;
        if (end - first > 1) hw_sort_keyed_with(items + first, spare, end - first);
        first = end;
    }
}

void hw_sort_keyed(hw_keyed *items, size_t count) {
    hw_sort_keyed_with(items, items + count, count);
}

/* A sample sort: evenly ranked keys of a sample divide the items into buckets, which are then sorted apart. A
 * part is one thread's run of the items. */
enum {
    MOST_SORT_PARTS = 64,
    MOST_BUCKETS = 128,
    SAMPLES_PER_BUCKET = 4,
    FEWEST_IN_BUCKET = 256,
    FEWEST_BUCKETS = 16
};

typedef struct sample_sort {
    hw_keyed *items;
    size_t count, parts, buckets;
    const uint64_t *least_keys; /* for each bucket */
    uint32_t *counters;         /* for each part and bucket */
    bool moving;
} sample_sort;

static void count_or_deal(void *context, size_t part, int worker) {
    (void)worker;
    const sample_sort job = *(const sample_sort *)context;
    uint32_t *counters = job.counters + part * job.buckets;
    if (!job.moving) memset(counters, 0, job.buckets * sizeof *counters);
    for (size_t i = hw_part_start(job.count, part, job.parts),
                end = hw_part_start(job.count, part + 1, job.parts);
         i < end; i++) {
        size_t bucket = 0;
        for (size_t step = job.buckets / 2; step > 0; step /= 2)
            bucket += step & -(size_t)(job.items[i].key >= job.least_keys[bucket + step]);
        uint32_t at = counters[bucket]++;
        if (job.moving) job.items[job.count + at] = job.items[i];
    }
}

static void sort_bucket(void *context, size_t bucket, int worker) {
    (void)worker;
    const sample_sort *job = context;
    const uint32_t *ends = job->counters + (job->parts - 1) * job->buckets;
    size_t first = bucket ? ends[bucket - 1] : 0, count = ends[bucket] - first;
    hw_keyed *dealt = job->items + job->count + first;
    hw_sort_keyed_with(memcpy(job->items + first, dealt, count * sizeof *dealt), dealt, count);
}

/* It is not inlined, so that one thread needs no stack for the counters. */
static __attribute__((noinline)) void sort_by_buckets(hw_workers *workers, hw_keyed *items, size_t count,
                                                      size_t buckets) {
    uint64_t least_keys[MOST_BUCKETS];
    uint32_t counters[MOST_SORT_PARTS * MOST_BUCKETS];
    size_t parts = HW_MIN(HW_MIN((size_t)hw_workers_count(workers), buckets), MOST_SORT_PARTS),
           sample_count = buckets * SAMPLES_PER_BUCKET;
    hw_keyed *samples = items + count;
    for (size_t i = 0; i < sample_count; i++) samples[i] = items[hw_part_start(count, i, sample_count)];
    hw_sort_keyed(samples, sample_count);
    for (size_t bucket = 0; bucket < buckets; bucket++)
        least_keys[bucket] = samples[bucket * SAMPLES_PER_BUCKET].key;

    sample_sort job = {items, count, parts, buckets, least_keys, .counters = counters};
    hw_parallel_for(workers, parts, count_or_deal, &job);
    hw_counts_to_starts(counters, parts, buckets);
    job.moving = true;
    hw_parallel_for(workers, parts, count_or_deal, &job);
    hw_parallel_for(workers, buckets, sort_bucket, &job);
}

void hw_parallel_sort_keyed(hw_workers *workers, hw_keyed *items, size_t count) {
    size_t buckets = HW_MIN(((size_t)1 << hw_bit_length(count / FEWEST_IN_BUCKET)) / 2, MOST_BUCKETS);
    /* Dealing the items about doubles the work. */
    if (buckets < FEWEST_BUCKETS || hw_workers_count(workers) <= 2)
        hw_sort_keyed(items, count);
    else
        sort_by_buckets(workers, items, count, buckets);
}

const uint64_t *hw_sort_to_keys(hw_keyed *items, size_t count) {
    hw_sort_keyed(items, count);
    uint64_t *keys = (uint64_t *)items;
    for (size_t i = 0; i < count; i++) memmove(&keys[i], &items[i].key, sizeof *keys);
    return keys;
}
