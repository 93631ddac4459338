#include "analysis/tracking/tracker.h"

#include "analysis/tracking/stages.h"
#include "base/maths.h"

static hw_status clear_labels(hw_buffer *labels, const hw_store *store, hw_error *error) {
    size_t particles = hw_store_count(store, HW_ALL_KINDS);
    HW_TRY(hw_buffer_reserve(labels, particles, sizeof(int32_t), error));
    hw_parallel_fill(store->workers, labels->data, HW_NOBODY, particles * sizeof(int32_t));
    return HW_OK;
}

static hw_status find_sources(hw_tracking *tracking, hw_error *error) {
    size_t count = tracking->history->live_count;
    HW_TRY(hw_buffer_reserve(&tracking->memory.candidates, count, sizeof(hw_track_candidate), error));
    tracking->candidates = tracking->memory.candidates.data;
    tracking->count = count;
    for (size_t i = 0; i < count; i++)
        tracking->candidates[i] = (hw_track_candidate){.halo = HW_NOBODY, .first_donor = HW_NOBODY};
    HW_TRY(tracking->ranks ? hw_tracking_gather_sources(tracking, error)
                           : hw_tracking_locate_sources(tracking, error));
    tracking->binding->store = tracking->store;
    tracking->binding->particles = hw_store_arrays(tracking->store, HW_ALL_KINDS);
    return HW_OK;
}

static hw_status find_subhalos(hw_tracking *tracking, hw_error *error) {
    if (tracking->halos->count == 0 && tracking->history->live_count == 0) return HW_OK;
    HW_TRY(find_sources(tracking, error));
    HW_TRY(clear_labels(&tracking->memory.bound_to, tracking->store, error));
    tracking->bound_to = tracking->memory.bound_to.data;
    HW_TRY(hw_tracking_choose_hierarchy(tracking, error));
    HW_TRY(hw_tracking_offer_baryons(tracking, error));
    HW_TRY(hw_tracking_strip(tracking, error));
    HW_TRY(hw_tracking_find_births(tracking, error));
    return hw_tracking_make_catalogue(tracking, error);
}

/* Labels that are of the world's own store are used where they are. */
static hw_status label_originals(hw_tracking *tracking, hw_error *error) {
    if (tracking->bound_to && tracking->store == tracking->originals) {
        tracking->memory.subhalo_of = tracking->memory.bound_to;
        tracking->memory.bound_to = (hw_buffer){0};
        return HW_OK;
    }
    HW_TRY(clear_labels(&tracking->memory.subhalo_of, tracking->originals, error));
    return tracking->bound_to ? hw_copies_answer(&tracking->copies, tracking->bound_to,
                                                 tracking->memory.subhalo_of.data, error)
                              : HW_OK;
}

static void hand_over(hw_tracking *tracking, hw_tracker *tracker, hw_subhalos *subhalos) {
    tracker->rows = tracking->memory.whole_rows;
    tracker->subhalo_of = tracking->memory.subhalo_of;
    tracking->memory.whole_rows = tracking->memory.subhalo_of = (hw_buffer){0};
    *subhalos =
        (hw_subhalos){tracking->whole_rows, tracking->whole_count, .subhalo_of = tracker->subhalo_of.data};
    for (size_t row = 0; row < subhalos->count; row++) {
        subhalos->satellites += !subhalos->rows[row].central;
        subhalos->members += subhalos->rows[row].members;
    }
}

static void free_tracking(hw_tracking *tracking) {
    for (size_t i = 0; i < tracking->count; i++) hw_free(tracking->candidates[i].block);
    hw_halo_members_free(&tracking->halo_members);
    hw_copies_free(&tracking->copies);
    hw_buffer *buffers[] = {&tracking->memory.candidates,   &tracking->memory.centrals,
                            &tracking->memory.sources,      &tracking->memory.offers,
                            &tracking->memory.bound_to,     &tracking->memory.rows,
                            &tracking->memory.candidate_of, &tracking->memory.whole_rows,
                            &tracking->memory.repeats,      &tracking->memory.subhalo_of};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
}

hw_status hw_tracker_follow(hw_tracker *tracker, hw_tracked_world world, bool record, hw_subhalos *subhalos,
                            hw_error *error) {
    hw_ranks *ranks = world.store->ranks;
    if (tracker->history.ranks && !ranks)
        return HW_FAIL(error, HW_UNSUPPORTED,
                       "a tracker that is shared among ranks needs a world that is too");
    HW_TRY(hw_history_share(&tracker->history, ranks, error));
    hw_binding binding = *world.binding;
    hw_tracking tracking = {
        .history = &tracker->history,
        .ranks = ranks,
        .originals = world.store,
        .store = world.store,
        .binding = &binding,
        .halos = world.halos,
        .moment = world.moment,
        .now = world.now,
        .density_200c = world.density_200c,
        .spheres = world.spheres,
    };
    hw_buffer_free(&tracker->rows);
    hw_buffer_free(&tracker->subhalo_of);
    if (record) hw_forest_free(&tracker->forest);
    hw_status status = find_subhalos(&tracking, error);
    if (status == HW_OK && subhalos) status = label_originals(&tracking, error);
    if (status == HW_OK && record) status = hw_tracking_record(&tracking, &tracker->history, error);
    if (status == HW_OK && subhalos) hand_over(&tracking, tracker, subhalos);
    free_tracking(&tracking);
    return status;
}
