#include "io/snapshot/own/saved_run.h"

#include <math.h>

#include "api/internal/properties.h"
#include "base/ranks/ranks.h"
#include "io/snapshot/own/records.h"

enum {
    BASELINE_ENTRIES = HW_DOUBLES_IN(hw_energy_baseline),
    FRAME_SERIES_ENTRIES = HW_DOUBLES_IN(hw_frame_series)
};

void hw_saved_run_write(hw_h5 *h5, const hw_saved_run *saved, const hw_world *world) {
    if (hw_world_describe(world).def.law == HW_EXACT_LAW)
        hw_h5_put(h5, HW_OWN_GROUP, "EnergyLedger", HW_FLOAT64, &saved->baseline, BASELINE_ENTRIES);
    if (!hw_world_is_universe(world)) {
        hw_h5_put_number(h5, HW_OWN_GROUP, "Dt", saved->dt);
        hw_h5_put_number(h5, HW_OWN_GROUP, "EndTime", saved->end_time);
        hw_h5_put_whole(h5, HW_OWN_GROUP, "LastStep", saved->last_step);
    }
    if (saved->frames.count > 0)
        hw_h5_put(h5, HW_OWN_GROUP, "Film", HW_FLOAT64, &saved->frames, FRAME_SERIES_ENTRIES);
    if (saved->moment_count > 0) {
        hw_h5_put(h5, HW_OWN_GROUP, "Snapshots", HW_FLOAT64, saved->moments, saved->moment_count);
        hw_h5_put_whole(h5, HW_OWN_GROUP, "NextSnapshot", saved->next_moment);
    }
    if (hw_world_is_cosmos(world))
        hw_h5_put(h5, HW_OWN_GROUP, "TrackingMoments", HW_INT32, &saved->tracking_moments, 0);
    if (saved->track_bytes > 0)
        hw_h5_write(h5, hw_h5_add_dataset(h5, HW_OWN_GROUP, "Tracks", HW_UINT8, saved->track_bytes, 1), 0,
                    saved->track_bytes, HW_UINT8, saved->tracks.data);
}

static hw_status read_tracks(hw_h5 *h5, hw_saved_run *saved, hw_error *error) {
    hw_dataset dataset = hw_h5_dataset(h5, HW_OWN_GROUP, "Tracks");
    if (dataset.id == 0) return HW_OK;
    if (dataset.id < 0 || dataset.width != 1) return HW_FAIL(error, HW_BAD_INPUT, "it is damaged");
    HW_TRY(hw_h5_check_stored(h5, dataset, error));
    saved->track_bytes = (size_t)dataset.rows;
    /* They grow with the whole box, so the root alone reads them, and deals them out. */
    if (!hw_is_root(hw_all_ranks())) return HW_OK;
    HW_TRY(hw_buffer_reserve(&saved->tracks, dataset.rows, 1, error));
    return hw_own_read_rows(h5, dataset, 0, saved->track_bytes, HW_UINT8, &saved->tracks, error);
}

hw_status hw_saved_run_read(hw_h5 *h5, hw_saved_run *saved, hw_error *error) {
    uint64_t next_moment = 0;
    *saved = (hw_saved_run){.dt = hw_h5_number(h5, HW_OWN_GROUP, "Dt", 0),
                            .end_time = hw_h5_number(h5, HW_OWN_GROUP, "EndTime", 0)};
    hw_h5_get(h5, HW_OWN_GROUP, "LastStep", HW_UINT64, &saved->last_step, 1);
    hw_h5_get(h5, HW_OWN_GROUP, "NextSnapshot", HW_UINT64, &next_moment, 1);
    saved->moment_count =
        hw_h5_get(h5, HW_OWN_GROUP, "Snapshots", HW_FLOAT64, saved->moments, HW_MOST_SNAPSHOTS);
    hw_h5_get(h5, HW_OWN_GROUP, "EnergyLedger", HW_FLOAT64, &saved->baseline, BASELINE_ENTRIES);
    hw_h5_get(h5, HW_OWN_GROUP, "Film", HW_FLOAT64, &saved->frames, FRAME_SERIES_ENTRIES);
    saved->has_tracking_moments =
        hw_h5_get(h5, HW_OWN_GROUP, "TrackingMoments", HW_INT32, &saved->tracking_moments, 1) > 0;
    const hw_frame_series *frames = &saved->frames;
    bool frames_are_sound = frames->next >= 0 && frames->count <= HW_MOST_FRAMES && frames->coloring >= 0 &&
                            frames->coloring <= HW_BY_GALAXY && isfinite(frames->to - frames->from);
    if (!frames_are_sound || saved->moment_count > HW_MOST_SNAPSHOTS || next_moment > HW_MOST_SNAPSHOTS ||
        !(saved->dt >= 0 && saved->end_time >= 0) || !isfinite(saved->end_time) ||
        saved->tracking_moments < 0)
        return HW_FAIL(error, HW_BAD_INPUT, "its saved run is damaged");
    saved->next_moment = (size_t)next_moment;
    return hw_error_at(error, read_tracks(h5, saved, error), "%s/Tracks", HW_OWN_GROUP);
}

/* By format 1's saved world, or format 2's digest. */
bool hw_saved_run_exists(const hw_h5 *h5) {
    return hw_h5_has(h5, HW_OWN_GROUP, "State") ||
           hw_h5_get(h5, HW_OWN_GROUP, "Digest", HW_UINT64, &(uint64_t){0}, 1);
}
