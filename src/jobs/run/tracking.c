#include "jobs/run/tracking.h"

#include <math.h>

#include "api/internal/importing.h"
#include "api/internal/running.h"
#include "api/internal/sharing.h"
#include "io/text/units.h"

/* The count of moments spans the time from HW_LATE_EPOCH to a = 1, evenly in log a, so by default every step
 * there ends on one. The same spacing goes on to earlier times, where a moment counts only once there are
 * subhalos. */
enum { DEFAULT_MOMENTS = HW_LATE_STEPS + 1 };

/* Until the first subhalo forms, it is looked for only at this many moments' spacing: every third one. */
enum { MOMENTS_WHILE_EMPTY = 22 };

/* A tracker copes with more repeated ids than this, so it will not refuse the run half way. */
static const double MOST_DUPLICATES_PER_DARK_PARTICLE = 0.01;

static hw_status settle_moments(hw_context *context, hw_saved_run *saved, const uint64_t *moments,
                                hw_error *error) {
    hw_world *world = context->loading.world;
    bool is_asked = moments && *moments != 0;
    if (is_asked && *moments == 1)
        return HW_FAIL(error, HW_BAD_USAGE, "--moments is 1; it must be from 2 up, or 0 for no tracking");
    if (is_asked && !hw_world_is_cosmos(world))
        return HW_FAIL(error, HW_BAD_USAGE,
                       "--moments applies only under a cosmology; for another run, save --snapshots and give "
                       "them to `halowell trees`");
    if (moments || !saved->has_tracking_moments)
        saved->tracking_moments = moments ? (int)HW_MIN(*moments, INT32_MAX) : DEFAULT_MOMENTS;
    if (!hw_world_is_cosmos(world)) saved->tracking_moments = 0;
    if (saved->tracking_moments == 0) return HW_OK;

    hw_duplicates duplicates;
    HW_TRY(hw_world_resolve_duplicates(world, HW_BODIES, &duplicates, error));
    double dark = (double)hw_world_count(world, HW_KIND_BIT(HW_DARK));
    if ((double)duplicates.bodies <= MOST_DUPLICATES_PER_DARK_PARTICLE * dark) return HW_OK;
    static const char cause[] = "subhalos are followed by their particles' ids, and many ids are duplicates";
    if (is_asked) return HW_FAIL(error, HW_BAD_INPUT, "--moments does not apply: %s", cause);
    hw_note(context->report, "the run has no subhalos.csv or trees.hdf5: %s", cause);
    saved->tracking_moments = 0;
    return HW_OK;
}

static void forget_saved_tracks(hw_saved_run *saved) {
    hw_buffer_free(&saved->tracks);
    saved->track_bytes = 0;
}

/* An edit of a snapshot's header can make it another box, or take it back in time. */
static bool follows_on(hw_tracker_info tracks, hw_world_info world) {
    if (tracks.moment_count == 0) return true;
    for (int axis = 0; axis < 3; axis++)
        if (tracks.size[axis] != world.def.size[axis]) return false;
    return tracks.moments[tracks.moment_count - 1].a < world.a &&
           hw_units_agree(tracks.units, world.def.units) && tracks.units.hubble == world.def.units.hubble;
}

static hw_status take_up_tracks(hw_run_tracking *tracking, hw_context *context, hw_error *error) {
    const hw_saved_run *saved = tracking->saved;
    const char *input = context->job->input;
    hw_ranks *ranks = hw_world_ranks(context->loading.world);
    hw_status status = hw_is_root(ranks) ? hw_tracker_restore(saved->tracks.data, saved->track_bytes,
                                                              &tracking->tracker, error)
                                         : hw_tracker_create(NULL, &tracking->tracker, error);
    HW_TRY(hw_error_at(error, status, "%s: its tracks, which --moments 0 does without", input));
    HW_TRY(hw_tracker_share(tracking->tracker, ranks, error));
    if (follows_on(hw_tracker_describe(tracking->tracker), hw_world_describe(context->loading.world)))
        return HW_OK;
    hw_note(
        context->report,
        "%s has another box, other units or an earlier time than its tracks, so the merger trees start here",
        input);
    hw_tracker_destroy(tracking->tracker);
    tracking->tracker = NULL;
    return HW_OK;
}

hw_status hw_tracking_begin(hw_run_tracking *tracking, hw_context *context, hw_saved_run *saved,
                            const uint64_t *moments, hw_error *error) {
    *tracking = (hw_run_tracking){.saved = saved};
    HW_TRY(settle_moments(context, saved, moments, error));
    if (saved->tracking_moments > 0 && saved->track_bytes > 0)
        HW_TRY(take_up_tracks(tracking, context, error));
    forget_saved_tracks(saved);
    return saved->tracking_moments > 0 && !tracking->tracker
               ? hw_tracker_create(NULL, &tracking->tracker, error)
               : HW_OK;
}

hw_status hw_tracking_save(hw_run_tracking *tracking, hw_error *error) {
    hw_saved_run *saved = tracking->saved;
    if (!tracking->tracker || tracking->is_saved) return HW_OK;
    size_t size;
    HW_TRY(hw_tracker_save(tracking->tracker, NULL, 0, &size, error));
    HW_TRY(hw_buffer_reserve(&saved->tracks, size, 1, error));
    HW_TRY(hw_tracker_save(tracking->tracker, saved->tracks.data, size, &saved->track_bytes, error));
    tracking->is_saved = true;
    return HW_OK;
}

/* How many whole intervals between moments there are from `a` to a = 1. */
static double intervals_left(double a, int moments) {
    const double rounding = 1e-6;
    return floor((moments - 1) * log(a) / log(HW_LATE_EPOCH) + rounding);
}

/* Each evenly spaced time falls to the last step that is not after it. */
static hw_status find_if_moment(hw_run_tracking *tracking, hw_world *world, bool *is_moment,
                                hw_error *error) {
    bool is_empty = hw_tracker_describe(tracking->tracker).moment_count == 0;
    int moments = tracking->saved->tracking_moments;
    if (is_empty) moments = HW_MIN(moments, MOMENTS_WHILE_EMPTY);
    double a = hw_world_now(world), next = hw_world_next_scale_factor(world, a);
    *is_moment = intervals_left(a, moments) > intervals_left(next, moments) || a == 1;
    if (!is_empty) return HW_OK;
    /* A run that starts late has its first moment at its start. */
    if (next > HW_LATE_EPOCH) {
        *is_moment = true;
    } else if (*is_moment) {
        hw_subhalos found;
        HW_TRY(hw_tracker_preview(tracking->tracker, world, &found, error));
        *is_moment = found.count > 0;
    }
    return HW_OK;
}

static hw_status visit(hw_run_tracking *tracking, hw_world *world, hw_subhalos *subhalos, hw_error *error) {
    bool is_moment;
    if (!tracking->tracker || tracking->is_visited) return HW_OK;
    HW_TRY(find_if_moment(tracking, world, &is_moment, error));
    if (is_moment) HW_TRY(hw_tracker_update(tracking->tracker, world, subhalos, error));
    tracking->is_visited = true;
    tracking->is_recorded = is_moment;
    return HW_OK;
}

hw_status hw_tracking_leave_step(hw_run_tracking *tracking, hw_world *world, hw_error *error) {
    forget_saved_tracks(tracking->saved);
    tracking->is_saved = false;
    HW_TRY(visit(tracking, world, NULL, error));
    tracking->is_visited = tracking->is_recorded = false;
    return HW_OK;
}

hw_status hw_tracking_visit_step(hw_run_tracking *tracking, hw_world *world, hw_error *error) {
    HW_TRY(hw_tracking_save(tracking, error));
    return visit(tracking, world, &tracking->subhalos, error);
}

static bool has_catalogue_of(const hw_run_tracking *tracking, const hw_world *shown) {
    hw_tracker_info info = hw_tracker_describe(tracking->tracker);
    return tracking->is_recorded && info.moments[info.moment_count - 1].a == hw_world_now(shown);
}

hw_status hw_tracking_catalogue(hw_run_tracking *tracking, hw_world *shown, hw_subhalos *subhalos,
                                hw_error *error) {
    *subhalos = tracking->subhalos;
    return has_catalogue_of(tracking, shown) ? HW_OK
                                             : hw_tracker_preview(tracking->tracker, shown, subhalos, error);
}

hw_status hw_tracking_last_catalogue(hw_run_tracking *tracking, hw_world *shown, hw_subhalos *subhalos,
                                     hw_error *error) {
    forget_saved_tracks(tracking->saved);
    *subhalos = tracking->subhalos;
    return has_catalogue_of(tracking, shown) ? HW_OK
                                             : hw_tracker_update(tracking->tracker, shown, subhalos, error);
}

void hw_tracking_end(hw_run_tracking *tracking, hw_saved_run *saved) {
    hw_tracker_destroy(tracking->tracker);
    tracking->tracker = NULL;
    forget_saved_tracks(saved);
}
