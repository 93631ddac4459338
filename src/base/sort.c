#include "base/sort.h"

#include <stdbool.h>

#include "base/maths.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, FEW = 32 };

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

/* A least-significant-digit radix sort. A part is one thread's run of the items. */
typedef struct radix_sort {
    hw_keyed *from, *to;
    size_t count, parts;
    uint32_t *counts; /* for each part and digit */
    int shift;
    _Atomic uint64_t varying; /* the bits in which keys differ */
    atomic_bool out_of_order;
} radix_sort;

static void survey_keys(void *context, size_t part, int worker) {
    (void)worker;
    radix_sort *job = context;
    const hw_keyed *items = job->from;
    uint64_t varying = 0;
    bool in_order = true;
    for (size_t i = HW_MAX(hw_part_start(job->count, part, job->parts), 1),
                end = hw_part_start(job->count, part + 1, job->parts);
         i < end; i++) {
        varying |= items[i].key ^ items[0].key;
        in_order &= items[i].key >= items[i - 1].key;
    }
    job->varying |= varying;
    if (!in_order) atomic_store_explicit(&job->out_of_order, true, memory_order_relaxed);
}

static void count_digits(void *context, size_t part, int worker) {
    (void)worker;
    const radix_sort *job = context;
    uint32_t *counts = memset(job->counts + part * DIGITS, 0, DIGITS * sizeof *counts);
    int shift = job->shift;
    for (const hw_keyed *item = job->from + hw_part_start(job->count, part, job->parts),
                        *end = job->from + hw_part_start(job->count, part + 1, job->parts);
         item < end; item++)
        counts[(item->key >> shift) % DIGITS]++;
}

static void move_by_digit(void *context, size_t part, int worker) {
    (void)worker;
    const radix_sort *job = context;
    uint32_t *next = job->counts + part * DIGITS;
    hw_keyed *to = job->to;
    int shift = job->shift;
    for (const hw_keyed *item = job->from + hw_part_start(job->count, part, job->parts),
                        *end = job->from + hw_part_start(job->count, part + 1, job->parts);
         item < end; item++)
        to[next[(item->key >> shift) % DIGITS]++] = *item;
}

/* One part needs no workers. */
static void for_parts(hw_workers *workers, radix_sort *job, hw_task *task) {
    if (job->parts == 1)
        task(job, 0, 0);
    else
        hw_parallel_for(workers, job->parts, task, job);
}

static void sort_in_parts(hw_workers *workers, hw_keyed *items, size_t count, size_t parts,
                          uint32_t *counts) {
    radix_sort job = {items, items + count, count, parts, .counts = counts};
    for_parts(workers, &job, survey_keys);
    for (; job.out_of_order && job.shift < 64; job.shift += DIGIT_BITS) {
        if ((job.varying >> job.shift) % DIGITS == 0) continue;
        for_parts(workers, &job, count_digits);
        hw_parallel_counts_to_starts(workers, counts, parts, DIGITS);
        for_parts(workers, &job, move_by_digit);
        hw_keyed *sorted = job.to;
        job.to = job.from;
        job.from = sorted;
    }
    if (job.from == items) return;
    if (parts == 1)
        memcpy(items, job.from, count * sizeof *items);
    else
        hw_parallel_copy(workers, items, job.from, count * sizeof *items);
}

void hw_sort_keyed(hw_keyed *items, size_t count) {
    uint32_t counts[DIGITS];
    if (count <= FEW)
        sort_by_insertion(items, count);
    else
        sort_in_parts(NULL, items, count, 1, counts);
}

hw_status hw_parallel_sort_keyed(hw_workers *workers, hw_keyed *items, size_t count, hw_buffer *counts,
                                 hw_error *error) {
    size_t parts = HW_MIN(count / COUNTS_PER_BLOCK, (size_t)hw_workers_count(workers));
    if (parts < 2) {
        hw_sort_keyed(items, count);
        return HW_OK;
    }
    HW_TRY(hw_buffer_reserve(counts, parts, DIGITS * sizeof(uint32_t), error));
    sort_in_parts(workers, items, count, parts, counts->data);
    return HW_OK;
}

const uint64_t *hw_sort_to_keys(hw_keyed *items, size_t count) {
    hw_sort_keyed(items, count);
    uint64_t *keys = (uint64_t *)items;
    for (size_t i = 0; i < count; i++) memmove(&keys[i], &items[i].key, sizeof *keys);
    return keys;
}
