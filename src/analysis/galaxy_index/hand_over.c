#include "analysis/galaxy_index/hand_over.h"

#include "analysis/mass_function.h"

/* What the sums need of a row. They are in the order of halo mass, so that the sums run along one array. */
typedef struct holding {
    double mass;
    uint64_t bodies;
    uint32_t holder; /* its rank */
    uint32_t galaxy;
} holding;

typedef struct hand_over_job {
    const hw_catalogue *catalogue;
    const hw_candidates *candidates;
    holding *holdings;
    atomic_size_t counts[HW_EMPTY + 1]; /* of each status */
} hand_over_job;

static void list_holdings(void *context, size_t first, size_t end) {
    const hand_over_job *job = context;
    const hw_candidates *candidates = job->candidates;
    const uint32_t *ranks = candidates->mass_ranks;
    int32_t *holders = candidates->holders;
    _Atomic float *max_speeds = (_Atomic float *)candidates->max_speeds;
    for (size_t i = first; i < end; i++) {
        hw_galaxy *row = candidates->rows + i;
        row->host = holders[i];
        if (row->host == HW_NOBODY || job->catalogue->def.keep_satellites) holders[i] = (int32_t)i;
        job->holdings[ranks[i]] = (holding){row->own_mass, row->bodies, .holder = ranks[holders[i]]};
        hw_raise_to(&max_speeds[holders[i]], max_speeds[i]);
    }
}

/* Sums run heaviest first, so that the order of the rows changes no bit. */
static void add_up(hw_catalogue *catalogue, hw_candidates *candidates, holding *holdings) {
    double total = catalogue->total_mass, sum = 0, squares = 0;
    for (size_t rank = 0; rank < catalogue->count; rank++) {
        holding own = holdings[rank];
        total += own.mass;
        holdings[rank].mass = 0;
        holdings[rank].bodies = 0;
        holdings[own.holder].mass += own.mass;
        holdings[own.holder].bodies += own.bodies;
    }
    uint32_t galaxies = 0;
    for (holding *held = holdings; held < holdings + catalogue->count; held++) {
        sum += held->mass;
        squares += held->mass * held->mass;
        galaxies += held->bodies > 0;
        held->galaxy = galaxies & -(uint32_t)(held->bodies > 0);
    }
    candidates->galaxies = galaxies;
    catalogue->total_mass = total;
    catalogue->knee = hw_knee_of(sum, squares);
    catalogue->dwarf_line = hw_dwarf_line_of(catalogue->knee);
}

static hw_standing standing_of(const hw_galaxy *row, double dwarf_line) {
    if (row->host != HW_NOBODY) return HW_SATELLITE;
    if (row->bodies == 0) return HW_EMPTY;
    return row->galaxy_mass < dwarf_line ? HW_DWARF : HW_GALAXY;
}

static void classify(void *context, size_t first, size_t end) {
    hand_over_job *job = context;
    const hw_candidates *candidates = job->candidates;
    size_t counts[HW_COUNT_OF(job->counts)] = {0};
    for (size_t i = first; i < end; i++) {
        hw_galaxy *row = candidates->rows + i;
        const holding *held = &job->holdings[candidates->mass_ranks[i]];
        row->galaxy_mass = held->mass;
        row->bodies = held->bodies;
        row->status = standing_of(row, job->catalogue->dwarf_line);
        counts[row->status]++;
        candidates->galaxy_of[i + 1] = job->holdings[held->holder].galaxy;
    }
    for (size_t status = 0; status < HW_COUNT_OF(counts); status++) job->counts[status] += counts[status];
}

hw_status hw_hand_over(hw_catalogue *catalogue, hw_candidates *candidates, hw_store *store, hw_error *error) {
    void *scratch;
    HW_TRY(hw_store_scratch(store, (uint64_t)candidates->count * sizeof(holding), &scratch, error));
    hand_over_job job = {catalogue, candidates, .holdings = scratch};
    hw_parallel_ranges_of(store->workers, candidates->count, HW_ROWS_PER_TASK, list_holdings, &job);
    add_up(catalogue, candidates, job.holdings);
    candidates->galaxy_of[0] = 0;
    hw_parallel_ranges_of(store->workers, candidates->count, HW_ROWS_PER_TASK, classify, &job);
    catalogue->galaxies = job.counts[HW_GALAXY] + job.counts[HW_DWARF];
    catalogue->dwarfs = job.counts[HW_DWARF];
    catalogue->satellites = job.counts[HW_SATELLITE];
    catalogue->empty = job.counts[HW_EMPTY];
    return HW_OK;
}
