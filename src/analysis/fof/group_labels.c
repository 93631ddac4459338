#include "analysis/fof/group_labels.h"

#include <stdbool.h>

static const uint32_t TOO_SMALL = UINT32_MAX;

typedef struct labelling {
    _Atomic uint32_t *parents;
    _Atomic uint32_t *of_root; /* how many other members it has, and then its label */
    uint32_t fewest;
    _Atomic uint32_t labels;
} labelling;

/* The paths are not halved here, since that could put a stale ancestor back in place of a root. */
static uint32_t root_of(const _Atomic uint32_t *parents, uint32_t member) {
    for (uint32_t parent; (parent = hw_parent_of(parents, member)) != member;) member = parent;
    return member;
}

/* Neighbours in Morton order mostly share a root, so each run of them is added at once. */
static void count_members(void *context, size_t first, size_t end) {
    const labelling *job = context;
    uint32_t last = 0, run = 0;
    for (uint32_t member = (uint32_t)first; member < end; member++) {
        uint32_t root = root_of(job->parents, member);
        if (root == member) continue;
        hw_set_parent(job->parents, member, root);
        if (root != last && run > 0) atomic_fetch_add(&job->of_root[last], run);
        run = root == last ? run + 1 : 1;
        last = root;
    }
    if (run > 0) atomic_fetch_add(&job->of_root[last], run);
}

static void label_roots(void *context, size_t first, size_t end) {
    labelling *job = context;
    for (uint32_t member = (uint32_t)first; member < end; member++) {
        uint32_t size = 1 + atomic_load_explicit(&job->of_root[member], memory_order_relaxed);
        bool is_large = size >= job->fewest && hw_parent_of(job->parents, member) == member;
        atomic_store_explicit(&job->of_root[member], is_large ? job->labels++ : TOO_SMALL,
                              memory_order_relaxed);
    }
}

static void label_members(void *context, size_t first, size_t end) {
    const labelling *job = context;
    for (uint32_t member = (uint32_t)first; member < end; member++)
        hw_set_parent(
            job->parents, member,
            atomic_load_explicit(&job->of_root[hw_parent_of(job->parents, member)], memory_order_relaxed));
}

size_t hw_label_groups(hw_workers *workers, _Atomic uint32_t *parents, size_t count, uint32_t fewest,
                       _Atomic uint32_t *spare) {
    labelling job = {parents, spare, .fewest = fewest};
    hw_parallel_fill(workers, (void *)spare, 0, count * sizeof *spare);
    hw_parallel_ranges(workers, count, count_members, &job);
    hw_parallel_ranges(workers, count, label_roots, &job);
    hw_parallel_ranges(workers, count, label_members, &job);
    return job.labels;
}
