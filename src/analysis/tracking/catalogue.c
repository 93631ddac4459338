/* The rows of a moment's catalogue. */
#include "analysis/properties/subhalo.h"
#include "analysis/tracking/stages.h"
#include "base/sort.h"

/* A satellite that is more than this many half-mass radii from its parent has left it. */
static const double PARENT_REACH = 6;

typedef struct listing {
    hw_tracking *tracking;
    hw_subhalo *measured; /* for each candidate */
    hw_buffer subhalos, order;
} listing;

static size_t size_of_candidate(void *context, size_t candidate) {
    return ((const listing *)context)->tracking->candidates[candidate].bound.count;
}

static hw_status measure(void *context, size_t candidate, hw_workspace *workspace, hw_error *error) {
    const listing *job = context;
    const hw_track_candidate *own = &job->tracking->candidates[candidate];
    job->measured[candidate] = (hw_subhalo){.halo = own->halo};
    if (own->bound.count == 0) return HW_OK;
    return hw_subhalo_measure(workspace, job->tracking->binding, hw_candidate_bound(own), own->bound.centre,
                              &job->measured[candidate], error);
}

/* By halo, with those that have none last, and then by falling mass. So a halo's heaviest is its central. */
static void order_rows(const listing *job) {
    hw_tracking *tracking = job->tracking;
    hw_keyed *order = job->order.data;
    size_t count = 0;
    for (size_t i = 0; i < tracking->count; i++) {
        tracking->candidates[i].row = HW_NOBODY;
        if (tracking->candidates[i].bound.count > 0)
            order[count++] = (hw_keyed){~hw_key_of(job->measured[i].mass), (uint32_t)i};
    }
    hw_sort_keyed(order, count);
    for (size_t i = 0; i < count; i++) order[i].key = (uint32_t)tracking->candidates[order[i].value].halo;
    hw_sort_keyed(order, count);
    for (size_t row = 0; row < count; row++) {
        tracking->candidate_of[row] = (int32_t)order[row].value;
        tracking->candidates[order[row].value].row = (int32_t)row;
        memcpy(&tracking->rows[row], &job->measured[order[row].value], sizeof(hw_subhalo));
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

static void finish_row(void *context, size_t row, int worker) {
    (void)worker;
    const hw_tracking *tracking = context;
    const hw_history *history = tracking->history;
    size_t candidate = (size_t)tracking->candidate_of[row];
    hw_subhalo *subhalo = &tracking->rows[row];
    hw_tracking_label(tracking, hw_candidate_bound(&tracking->candidates[candidate]), (int32_t)row);
    bool is_newborn = candidate >= history->live_count;
    hw_live_track past = {.birth =
                              tracking->binding->hubble != 0 ? tracking->moment.a : tracking->moment.time};
    if (!is_newborn) past = ((const hw_live_track *)history->live.data)[candidate];
    subhalo->track = is_newborn ? HW_NOBODY : hw_history_last_nodes(history)[candidate].track;
    subhalo->peak_mass = fmax(past.peak_mass, subhalo->mass);
    subhalo->peak_vmax = fmax(past.peak_vmax, subhalo->vmax);
    subhalo->birth = past.birth;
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
    hw_parallel_for(tracking->store->workers, tracking->row_count, finish_row, tracking);
    return HW_OK;
}

hw_status hw_tracking_make_catalogue(hw_tracking *tracking, hw_error *error) {
    listing job = {.tracking = tracking};
    hw_status status = list(&job, error);
    hw_buffer_free(&job.subhalos);
    hw_buffer_free(&job.order);
    return status;
}
