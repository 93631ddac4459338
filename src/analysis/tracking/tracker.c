#include "analysis/tracking/tracker.h"

#include "analysis/tracking/stages.h"
#include "base/maths.h"

static hw_status find_subhalos(hw_tracking *tracking, hw_error *error) {
    size_t particles = hw_store_count(tracking->store, HW_ALL_KINDS);
    HW_TRY(hw_buffer_reserve(&tracking->memory.bound_to, particles, sizeof(int32_t), error));
    tracking->bound_to = memset(tracking->memory.bound_to.data, HW_NOBODY, particles * sizeof(int32_t));
    if (tracking->halos->count == 0 && tracking->history->live_count == 0) return HW_OK;
    HW_TRY(hw_halo_members_collect(&tracking->halo_members, tracking->store, tracking->halos, error));
    HW_TRY(hw_id_index_build(&tracking->ids, tracking->store, tracking->halos->def.bodies, error));
    HW_TRY(hw_tracking_find_hosts(tracking, error));
    if (!tracking->ids.has_repeats) hw_buffer_free(&tracking->ids.places);
    HW_TRY(hw_tracking_offer_baryons(tracking, error));
    HW_TRY(hw_tracking_strip(tracking, error));
    HW_TRY(hw_tracking_find_births(tracking, error));
    return hw_tracking_make_catalogue(tracking, error);
}

static void hand_over(hw_tracking *tracking, hw_tracker *tracker, hw_subhalos *subhalos) {
    tracker->rows = tracking->memory.rows;
    tracker->subhalo_of = tracking->memory.bound_to;
    tracking->memory.rows = tracking->memory.bound_to = (hw_buffer){0};
    *subhalos = (hw_subhalos){tracking->rows, tracking->row_count, .subhalo_of = tracking->bound_to};
    for (size_t row = 0; row < tracking->row_count; row++) {
        subhalos->satellites += !tracking->rows[row].central;
        subhalos->members += tracking->rows[row].members;
    }
}

static void free_tracking(hw_tracking *tracking) {
    for (size_t i = 0; i < tracking->count; i++) hw_free(tracking->candidates[i].block);
    hw_halo_members_free(&tracking->halo_members);
    hw_buffer *buffers[] = {&tracking->ids.places,      &tracking->memory.candidates,
                            &tracking->memory.centrals, &tracking->memory.sources,
                            &tracking->memory.offers,   &tracking->memory.bound_to,
                            &tracking->memory.rows,     &tracking->memory.candidate_of};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
}

hw_status hw_tracker_follow(hw_tracker *tracker, hw_tracked_world world, bool record, hw_subhalos *subhalos,
                            hw_error *error) {
    hw_tracking tracking = {&tracker->history,
                            world.store,
                            world.binding,
                            world.halos,
                            .moment = world.moment,
                            .now = world.now,
                            .density_200c = world.density_200c,
                            .spheres = world.spheres};
    hw_buffer_free(&tracker->rows);
    hw_buffer_free(&tracker->subhalo_of);
    if (record) hw_forest_free(&tracker->forest);
    hw_status status = find_subhalos(&tracking, error);
    if (status == HW_OK && record) status = hw_tracking_record(&tracking, &tracker->history, error);
    if (status == HW_OK && subhalos) hand_over(&tracking, tracker, subhalos);
    free_tracking(&tracking);
    return status;
}
