/* The rows of a moment's catalogue. */
#include "analysis/properties/subhalo.h"
#include "analysis/tracking/stages.h"
#include "base/sort.h"

/* A satellite that is more than this many half-mass radii from its parent has left it. */
static const double PARENT_REACH = 6;

typedef struct listing {
    hw_tracking *tracking;
    hw_subhalo *measured; /* for each candidate */
    hw_received found;    /* every rank's rows */
    hw_buffer subhalos, order, positions;
} listing;

static size_t size_of_candidate(void *context, size_t candidate) {
    return ((const listing *)context)->tracking->candidates[candidate].bound.count;
}

static void recall_past(const hw_tracking *tracking, size_t candidate, hw_subhalo *subhalo) {
    const hw_history *history = tracking->history;
    bool is_newborn = candidate >= history->live_count;
    hw_live_track past = {.birth = tracking->now};
    if (!is_newborn) past = ((const hw_live_track *)history->live.data)[candidate];
    subhalo->track = is_newborn ? HW_NOBODY : hw_history_last_nodes(history)[candidate].track;
    subhalo->peak_mass = fmax(past.peak_mass, subhalo->mass);
    subhalo->peak_vmax = fmax(past.peak_vmax, subhalo->vmax);
    subhalo->birth = past.birth;
}

static hw_status measure(void *context, size_t candidate, hw_workspace *workspace, hw_error *error) {
    const listing *job = context;
    const hw_track_candidate *own = &job->tracking->candidates[candidate];
    if (own->bound.count == 0) return HW_OK;
    hw_subhalo *subhalo = &job->measured[candidate];
    *subhalo = (hw_subhalo){.halo = own->halo};
    HW_TRY(hw_subhalo_measure(workspace, job->tracking->binding, hw_candidate_bound(own), own->bound.centre,
                              subhalo, error));
    recall_past(job->tracking, candidate, subhalo);
    return HW_OK;
}

/* Sorts indices of subhalos by halo, with those that have none last, and then by falling mass. So a halo's
 * heaviest is its central. Equals in one halo keep their order, and those in none go by track, so that it
 * does not matter which rank found them. */
static void sort_subhalos(const hw_subhalo *subhalos, hw_keyed *order, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const hw_subhalo *own = &subhalos[order[i].value];
        order[i].key = own->halo == HW_NOBODY ? (uint64_t)own->track : 0;
    }
    hw_sort_keyed(order, count);
    for (size_t i = 0; i < count; i++) order[i].key = ~hw_key_of(subhalos[order[i].value].mass);
    hw_sort_keyed(order, count);
    for (size_t i = 0; i < count; i++) order[i].key = (uint32_t)subhalos[order[i].value].halo;
    hw_sort_keyed(order, count);
}

static void order_rows(const listing *job) {
    hw_tracking *tracking = job->tracking;
    hw_keyed *order = job->order.data;
    size_t count = 0;
    for (size_t i = 0; i < tracking->count; i++) {
        tracking->candidates[i].row = HW_NOBODY;
        if (tracking->candidates[i].bound.count > 0) order[count++].value = (uint32_t)i;
    }
    sort_subhalos(job->measured, order, count);
    for (size_t row = 0; row < count; row++) {
        tracking->candidate_of[row] = (int32_t)order[row].value;
        tracking->candidates[order[row].value].row = (int32_t)row;
        tracking->rows[row] = job->measured[order[row].value];
    }
    tracking->row_count = count;
}

static bool is_inside(const hw_tracking *tracking, const hw_track_candidate *own,
                      const hw_track_candidate *other) {
    if (other->row == HW_NOBODY || other->row > own->row) return false;
    double apart[3], reach = PARENT_REACH * tracking->rows[other->row].half_mass_radius;
    hw_set_separation(&tracking->binding->particles, &tracking->store->space, own->bound.centre,
                      other->bound.centre, apart);
    return apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2] <= reach * reach;
}

/* A satellite's parent is its nearest ancestor that is still bound, heavier and round it, or else the
 * central. */
static void link_parents(const hw_tracking *tracking) {
    const hw_track_candidate *all = tracking->candidates;
    for (int32_t row = 0, central = 0; row < (int32_t)tracking->row_count; row++) {
        hw_subhalo *subhalo = &tracking->rows[row];
        const hw_track_candidate *own = &all[tracking->candidate_of[row]];
        subhalo->central = row == 0 || subhalo->halo == HW_NOBODY || subhalo->halo != subhalo[-1].halo;
        if (subhalo->central) central = row;
        int32_t above = own->parent;
        while (above != HW_NOBODY && !is_inside(tracking, own, &all[above])) above = all[above].parent;
        subhalo->parent = subhalo->central ? HW_NOBODY : above == HW_NOBODY ? central : all[above].row;
    }
}

static hw_status join_rows(listing *job, hw_error *error) {
    hw_tracking *tracking = job->tracking;
    HW_TRY(hw_ranks_gather(tracking->ranks, tracking->rows, tracking->row_count, sizeof(hw_subhalo),
                           HW_EVERY_RANK, &job->found, error));
    const hw_subhalo *found = job->found.items;
    size_t count = tracking->whole_count = job->found.count;
    HW_TRY(hw_buffer_reserve(&job->order, count, 2 * sizeof(hw_keyed), error));
    HW_TRY(hw_buffer_reserve(&job->positions, count, sizeof(int32_t), error));
    HW_TRY(hw_buffer_reserve(&tracking->memory.whole_rows, count, sizeof(hw_subhalo), error));
    tracking->whole_rows = tracking->memory.whole_rows.data;
    hw_keyed *order = job->order.data;
    int32_t *positions = job->positions.data;
    for (size_t i = 0; i < count; i++) order[i].value = (uint32_t)i;
    sort_subhalos(found, order, count);
    for (size_t row = 0; row < count; row++) positions[order[row].value] = (int32_t)row;
    for (int rank = 0; rank < hw_rank_count(tracking->ranks); rank++) {
        size_t rows = (size_t)job->found.from_each[rank];
        for (size_t row = 0; row < rows; row++) {
            hw_subhalo *whole = &tracking->whole_rows[positions[row]];
            *whole = found[row];
            if (whole->parent != HW_NOBODY) whole->parent = positions[whole->parent];
            if (rank == hw_rank(tracking->ranks))
                tracking->candidates[tracking->candidate_of[row]].whole_row = positions[row];
        }
        found += rows;
        positions += rows;
    }
    return HW_OK;
}

static void label_members(void *context, size_t row, int worker) {
    (void)worker;
    const hw_tracking *tracking = context;
    const hw_track_candidate *own = &tracking->candidates[tracking->candidate_of[row]];
    hw_tracking_label(tracking, hw_candidate_bound(own), own->whole_row);
}

static hw_status list(listing *job, hw_error *error) {
    hw_tracking *tracking = job->tracking;
    HW_TRY(hw_buffer_reserve(&job->subhalos, tracking->count, sizeof(hw_subhalo), error));
    HW_TRY(hw_buffer_reserve(&job->order, tracking->count, 2 * sizeof(hw_keyed), error));
    HW_TRY(hw_buffer_reserve(&tracking->memory.rows, tracking->count, sizeof(hw_subhalo), error));
    HW_TRY(hw_buffer_reserve(&tracking->memory.candidate_of, tracking->count, sizeof(int32_t), error));
    job->measured = job->subhalos.data;
    tracking->rows = tracking->memory.rows.data;
    tracking->candidate_of = tracking->memory.candidate_of.data;
    HW_TRY(hw_for_groups(hw_store_compute(tracking->store),
                         (hw_group_tasks){tracking->count, size_of_candidate, measure, job}, error));
    order_rows(job);
    link_parents(tracking);
    HW_TRY(join_rows(job, error));
    hw_parallel_for(tracking->store->workers, tracking->row_count, label_members, tracking);
    return HW_OK;
}

hw_status hw_tracking_make_catalogue(hw_tracking *tracking, hw_error *error) {
    listing job = {.tracking = tracking};
    hw_status status = list(&job, error);
    hw_buffer_free(&job.subhalos);
    hw_buffer_free(&job.order);
    hw_buffer_free(&job.positions);
    hw_received_free(&job.found);
    return status;
}
