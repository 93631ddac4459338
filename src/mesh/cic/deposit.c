#include "mesh/cic/deposit.h"

#include <math.h>
#include <string.h>

#include "base/maths.h"
#include "base/ranks/ranks.h"
#include "mesh/parallel_rows.h"

/* One share must be exact in a double, and all of them together must fit an int64. */
enum { SHARE_BITS = 50, SUM_BITS = 62, LARGEST_EXPONENT = 900 };

/* A mass up to 2 to this power times the typical one still goes into the 32-bit sums. */
enum { TYPICAL_HEADROOM = 3 };

enum { MOST_COLUMNS = 4096 };

/* Each worker that deposits has its own copy of the mesh, which is worth merging if it gets a particle for
 * each node. Sorted particles touch a small part of a copy, and only that part is merged. So there may be
 * SPARE_COPIES times as many copies, while they have at most MOST_SPARE_NODES in all. */
enum { SPARE_COPIES = 16, MOST_SPARE_NODES = 1 << 23, FEWEST_COPIES_TO_TRACK = 3 };

static size_t node_count(const hw_deposit *deposit) {
    return (size_t)deposit->sums.size[0] * (size_t)deposit->sums.size[1];
}

static int copy_count(uint64_t nodes, uint64_t particles, const hw_workers *workers) {
    uint64_t with_spare = HW_MIN(1 + SPARE_COPIES * particles / nodes, MOST_SPARE_NODES / nodes);
    return (int)HW_MIN((uint64_t)hw_workers_count(workers), HW_MAX(1 + particles / nodes, with_spare));
}

double hw_deposit_bytes(const int size[2], uint64_t particles, const hw_workers *workers) {
    const hw_cic_sums sums = {0};
    uint64_t nodes = (uint64_t)size[0] * (uint64_t)size[1];
    return (double)nodes * copy_count(nodes, particles, workers) *
           (sizeof *sums.corners + sizeof *sums.nodes);
}

static hw_status make_copies(hw_deposit *deposit, hw_error *error) {
    size_t nodes = node_count(deposit) * (size_t)deposit->team;
    deposit->cleared = 0;
    HW_TRY(hw_buffer_reserve(&deposit->corners, nodes, sizeof *deposit->sums.corners, error));
    HW_TRY(hw_buffer_reserve(&deposit->nodes, nodes, sizeof *deposit->sums.nodes, error));
    size_t rows = (size_t)deposit->sums.size[1] * (size_t)deposit->team;
    HW_TRY(hw_buffer_reserve(&deposit->used_rows, rows, sizeof(bool), error));
    HW_TRY(hw_buffer_reserve(&deposit->used_columns, rows, sizeof(hw_columns), error));
    memset(deposit->used_columns.data, 0, rows * sizeof(hw_columns));
    deposit->sums.used_rows = memset(deposit->used_rows.data, 0, rows * sizeof(bool));
    deposit->sums.corners = deposit->corners.data;
    deposit->sums.nodes = deposit->nodes.data;
    hw_parallel_fill(deposit->compute.workers, deposit->sums.corners, 0,
                     nodes * sizeof *deposit->sums.corners);
    hw_parallel_fill(deposit->compute.workers, deposit->sums.nodes, 0, nodes * sizeof *deposit->sums.nodes);
    deposit->cleared = deposit->team;
    return HW_OK;
}

hw_status hw_deposit_begin(hw_deposit *deposit, hw_compute compute, const int size[2], hw_mass_bounds masses,
                           hw_error *error) {
    HW_ASSERT(size[0] <= MOST_COLUMNS);
    deposit->compute = compute;
    memcpy(deposit->sums.size, size, sizeof deposit->sums.size);
    int share_bits, sum_bits;
    frexp(masses.heaviest, &share_bits);
    frexp(masses.total, &sum_bits);
    int exponent = HW_MIN(HW_MIN(SHARE_BITS - share_bits, SUM_BITS - sum_bits), LARGEST_EXPONENT);
    deposit->sums.scale = ldexp(1, exponent);
    deposit->sums.corner_shift =
        HW_MAX(exponent + masses.typical_exponent + TYPICAL_HEADROOM - HW_CORNER_BITS, 0);
    if (masses.heaviest == 0) deposit->sums.corner_shift = 0;

    deposit->team = copy_count(node_count(deposit), masses.count, compute.workers);
    if (deposit->team > deposit->cleared) HW_TRY(make_copies(deposit, error));
    deposit->sums.used_columns = deposit->team >= FEWEST_COPIES_TO_TRACK ? deposit->used_columns.data : NULL;
    for (size_t i = 0; HW_DEBUG && i < node_count(deposit) * (size_t)deposit->team; i++)
        HW_ASSERT(deposit->sums.nodes[i] == 0 &&
                  memcmp(deposit->sums.corners[i], (uint32_t[4]){0}, sizeof(uint32_t[4])) == 0);
    return HW_OK;
}

static hw_cic_sums copy_of(const hw_deposit *deposit, int worker) {
    hw_cic_sums sums = deposit->sums;
    sums.corners += (size_t)worker * node_count(deposit);
    sums.nodes += (size_t)worker * node_count(deposit);
    sums.used_rows += (size_t)worker * (size_t)sums.size[1];
    if (sums.used_columns) sums.used_columns += (size_t)worker * (size_t)sums.size[1];
    return sums;
}

void hw_deposit_chunk(const hw_deposit *deposit, const hw_particle_set *particles, hw_slots slots,
                      int worker) {
    HW_ASSERT(worker < deposit->team);
    hw_cic_kernels_for(deposit->compute.isa)
        ->deposit(copy_of(deposit, worker), &particles->of[slots.kind], slots);
}

typedef struct deposit_job {
    const hw_deposit *deposit;
    const hw_particle_set *particles;
} deposit_job;

static void deposit_chunk(void *context, hw_slots slots, int worker) {
    const deposit_job *job = context;
    hw_deposit_chunk(job->deposit, job->particles, slots, worker);
}

void hw_deposit_all(const hw_deposit *deposit, const hw_particle_set *particles, hw_kinds kinds) {
    hw_for_chunks(deposit->compute.workers, deposit->team, hw_set_counts(particles, kinds), deposit_chunk,
                  &(deposit_job){deposit, particles});
}

/* Adds one row of every worker's sums to `totals`, and clears them. */
static void collect_row(const hw_deposit *deposit, size_t row, int64_t *totals) {
    for (int copy = 0; copy < deposit->team; copy++) {
        hw_cic_sums sums = copy_of(deposit, copy);
        hw_columns used =
            sums.used_columns ? sums.used_columns[row] : (hw_columns){0, (uint16_t)sums.size[0]};
        if (used.end == 0) continue;
        hw_cic_kernels_for(deposit->compute.isa)->collect_row(sums, row, used, totals);
        if (sums.used_columns) sums.used_columns[row].end = 0;
    }
}

static int64_t *kept_row(const hw_deposit *deposit, size_t row) {
    return (int64_t *)deposit->kept.data + row * (size_t)deposit->sums.size[0];
}

static void keep_row(void *context, size_t row) {
    const hw_deposit *deposit = context;
    collect_row(deposit, row,
                memset(kept_row(deposit, row), 0, (size_t)deposit->sums.size[0] * sizeof(int64_t)));
}

hw_status hw_deposit_keep(hw_deposit *deposit, const hw_particle_set *particles, hw_kinds kinds,
                          hw_error *error) {
    deposit->has_kept = false;
    if (hw_set_count(particles, kinds) == 0) return HW_OK;
    HW_TRY(hw_buffer_reserve(&deposit->kept, node_count(deposit), sizeof(int64_t), error));
    hw_deposit_all(deposit, particles, kinds);
    hw_for_rows(deposit->compute.workers, deposit->sums.size, keep_row, deposit);
    deposit->has_kept = true;
    return HW_OK;
}

hw_status hw_deposit_add_ranks(hw_deposit *deposit, hw_error *error) {
    hw_ranks *ranks = deposit->compute.ranks;
    if (!ranks) return HW_OK;
    HW_TRY(hw_buffer_reserve(&deposit->kept, node_count(deposit), sizeof(int64_t), error));
    hw_for_rows(deposit->compute.workers, deposit->sums.size, keep_row, deposit);
    hw_ranks_reduce(ranks, deposit->kept.data, node_count(deposit), HW_SUM);
    deposit->has_kept = true;
    return hw_ranks_status(ranks, error);
}

typedef struct merge_job {
    const hw_deposit *deposit;
    float *mass;
    double factor;
} merge_job;

static void merge_row(void *context, size_t row) {
    const merge_job *job = context;
    const hw_deposit *deposit = job->deposit;
    size_t columns = (size_t)deposit->sums.size[0];
    int64_t totals[MOST_COLUMNS];
    if (deposit->has_kept)
        memcpy(totals, kept_row(deposit, row), columns * sizeof *totals);
    else
        memset(totals, 0, columns * sizeof *totals);
    collect_row(deposit, row, totals);
    hw_cic_kernels_for(deposit->compute.isa)
        ->scale_row(totals, columns, job->factor, job->mass + row * columns);
}

void hw_deposit_end(hw_deposit *deposit, float *mass, double unit) {
    hw_for_rows(deposit->compute.workers, deposit->sums.size, merge_row,
                &(merge_job){deposit, mass, 1 / (deposit->sums.scale * unit)});
}

void hw_deposit_free(hw_deposit *deposit) {
    hw_buffer_free(&deposit->corners);
    hw_buffer_free(&deposit->nodes);
    hw_buffer_free(&deposit->used_rows);
    hw_buffer_free(&deposit->used_columns);
    hw_buffer_free(&deposit->kept);
    *deposit = (hw_deposit){0};
}
