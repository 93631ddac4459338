#include "io/snapshot/own/reader.h"

#include <stdlib.h>

#include "api/archive/digest.h"
#include "api/internal/running.h"
#include "base/maths.h"
#include "io/duplicate_ids.h"
#include "io/notes.h"
#include "io/snapshot/own/format_1.h"
#include "io/snapshot/own/header.h"
#include "io/snapshot/own/particles.h"
#include "io/snapshot/own/records.h"
#include "io/snapshot/settings.h"

static const char FORMAT_NAME[] = "Halowell snapshot";

/* A coordinate that is this many sides away has no digits left for its place in the box. */
static const double ABSURD_DISTANCE = 1e15;

typedef struct own_file {
    hw_loading *loading;
    hw_h5 h5;
    int version; /* 0 if /Halowell was deleted */
    hw_state state;
    hw_header_edits header_edits;
    bool expanded; /* when it was written */
    hw_unit_scales scales;
    hw_own_type types[HW_MOST_GADGET_TYPES];
    hw_world *whole_step; /* format 1's State, or NULL */
} own_file;

bool hw_is_own_snapshot(const char *path) {
    hw_h5 h5;
    hw_h5_open(&h5, path, false);
    bool is_own = !h5.failed && hw_h5_has(&h5, "", HW_OWN_GROUP);
    for (int type = 0; type < HW_GADGET_TYPES && !h5.failed && !is_own; type++) {
        for (hw_field field = HW_FIELD_ROW; field < HW_FIELD_COUNT; field++) {
            const char *dataset = hw_field_layout_of(field, false).dataset;
            is_own |= dataset && hw_h5_has(&h5, HW_GADGET_GROUPS[type], dataset);
        }
    }
    hw_h5_close(&h5);
    return is_own;
}

static hw_status read_version(own_file *self, hw_error *error) {
    if (!hw_h5_has(&self->h5, "", HW_OWN_GROUP)) return HW_OK;
    double version = hw_h5_number(&self->h5, HW_OWN_GROUP, "FormatVersion", 0);
    if (version == 0)
        return HW_FAIL(error, HW_BAD_INPUT, "it is damaged: /%s has no FormatVersion", HW_OWN_GROUP);
    if (!(version >= 1 && version <= HW_FORMAT_VERSION))
        return HW_FAIL(error, HW_UNSUPPORTED,
                       "the snapshot has format version %g, and this Halowell reads versions 1 to %d",
                       version, HW_FORMAT_VERSION);
    self->version = (int)version;
    return HW_OK;
}

/* As it was written. Format 1 has the same attributes but fewer, and leaves the clock to /Header. */
static hw_status read_state(own_file *self, hw_error *error) {
    hw_h5 *h5 = &self->h5;
    if (self->version == 1) {
        HW_TRY(hw_format_1_check_attributes(h5, error));
        HW_TRY(hw_format_1_read_state(h5, self->loading->job->threads, &self->whole_step, error));
    }
    if (self->whole_step) {
        self->loading->ranks = NULL; /* the State is a saved world, and is read as one */
        self->state = hw_world_state(self->whole_step);
        /* Between steps the Redshift differs from the State's too, so it cannot be told to have been edited.
         */
        if (hw_h5_number(h5, "Header", "Time", 0) != self->state.clock.now) self->state.clock.now = NAN;
        return HW_OK;
    }
    hw_archive archive = hw_group_archive(&(hw_record_group){h5, .name = HW_OWN_GROUP});
    HW_TRY(hw_archive_get_state(&archive, &self->state, error));
    if (self->version >= 2) return HW_OK;
    self->state.clock.now = NAN;
    self->state.clock.expanding = hw_h5_number(h5, "Header", "ComovingIntegrationOn", 0) != 0;
    self->state.def.physical |= self->version == 0;
    if (self->state.def.accuracy != 0) self->state.def.law = HW_EXACT_LAW;
    return HW_OK;
}

static hw_status open_file(own_file *self, const char *path, hw_error *error) {
    hw_h5 *h5 = &self->h5;
    HW_TRY(hw_h5_open_to_read(h5, path, error));
    HW_TRY(hw_h5_check_metadata(h5, error));
    HW_TRY(read_version(self, error));
    HW_TRY(read_state(self, error));
    self->expanded = self->state.clock.expanding;
    hw_unit_scales *scales = &self->scales;
    *scales = (hw_unit_scales){1, 1, 1};
    hw_h5_get(h5, HW_OWN_GROUP, "Scales", HW_FLOAT64, scales, HW_DOUBLES_IN(hw_unit_scales));
    if (!(scales->length > 0 && scales->mass > 0 && scales->velocity > 0))
        return HW_FAIL(error, HW_BAD_INPUT, "it is damaged: its Scales are not all positive");
    if (hw_h5_number(h5, "Header", "NumFilesPerSnapshot", 1) > 1)
        return HW_FAIL(
            error, HW_BAD_INPUT,
            "its NumFilesPerSnapshot is over 1, but Halowell's snapshots are one file; join the parts "
            "with virtual datasets");
    HW_TRY(hw_own_header_apply(h5, *scales, &self->state, &self->header_edits, error));
    for (int type = 0; type < HW_MOST_GADGET_TYPES; type++)
        HW_TRY(hw_own_type_open(&self->types[type], h5, type, self->state.clock.expanding, error));
    return HW_OK;
}

static hw_status read_particles(own_file *self, hw_error *error) {
    hw_status status = hw_own_read_particles(self->loading, self->types, self->scales, error);
    if (self->version != 1) return status;
    /* Without checksums, an impossible value is the only sign of scrambled bytes. */
    const hw_input_bounds *bounds = &self->loading->bounds;
    for (int axis = 0; axis < 3 && status == HW_OK; axis++) {
        double farthest = fmax(bounds->high[axis], -bounds->low[axis]);
        if (farthest > ABSURD_DISTANCE * self->state.def.size[0])
            status = HW_FAIL(error, HW_BAD_INPUT, "a coordinate is %g from the origin", farthest);
    }
    return status == HW_BAD_INPUT ? hw_error_at(error, status, "it is damaged, or was edited") : status;
}

static hw_status resolve_duplicates(const hw_loading *loading, hw_error *error) {
    return hw_resolve_duplicate_ids(loading->world, HW_ALL_KINDS, loading->job->input, loading->report,
                                    error);
}

/* For every command but a run that goes on. The job's options apply as they do to any snapshot. */
static hw_status read_as_snapshot(own_file *self, hw_error *error) {
    const hw_state *state = &self->state;
    hw_differences differences;
    if (self->whole_step)
        HW_TRY(hw_format_1_compare(self->types, self->whole_step, self->scales, &differences, error));
    hw_world_destroy(self->whole_step);
    self->whole_step = NULL;
    hw_snapshot_header header = hw_snapshot_header_of_ours(FORMAT_NAME, state);
    uint64_t counts[HW_MOST_GADGET_TYPES];
    for (int type = 0; type < HW_MOST_GADGET_TYPES; type++) counts[type] = self->types[type].count;
    hw_reading_rules rules = {0};
    HW_TRY(hw_snapshot_begin(self->loading, header, counts, &rules, error));
    hw_world_retire_ids(self->loading->world, state);
    HW_TRY(hw_world_keep_softening(self->loading->world, state, error));
    /* A world that is held still has no scale factor of its own to find the peculiar velocities by. */
    if (!hw_world_state(self->loading->world).clock.expanding) self->scales.velocity /= rules.to_peculiar;
    HW_TRY(read_particles(self, error));
    HW_TRY(hw_snapshot_check_box(self->loading, &header, error));
    return resolve_duplicates(self->loading, error);
}

/* Makes the loading's world from the datasets, with the run's settings but not yet its events. */
static hw_status read_as_run(own_file *self, hw_error *error) {
    hw_loading *loading = self->loading;
    HW_TRY(hw_world_from_state(&self->state, loading->job->threads, &loading->world, error));
    return read_particles(self, error);
}

/* Edited particles must pass the checks that a new run's do, and their energy is a new baseline. */
static hw_status accept_edits(own_file *self, hw_saved_run *saved, hw_error *error) {
    hw_loading *loading = self->loading;
    const hw_clock *clock = &self->state.clock;
    saved->baseline = (hw_energy_baseline){0};
    HW_TRY(hw_loading_check_box(loading, error));
    HW_TRY(resolve_duplicates(loading, error));
    if (hw_world_is_cosmos(loading->world))
        HW_TRY(hw_error_at(error, hw_cosmos_begin(loading->world, clock->cosmology, clock->now, error),
                           "as edited"));
    if (saved->edited)
        hw_note(loading->report,
                "%s has been edited, so the run starts from its particles as they are at %s = %g",
                loading->job->input, clock->expanding ? "a" : "time", clock->now);
    return HW_OK;
}

static hw_status resume(own_file *self, hw_saved_run *saved, hw_error *error) {
    hw_loading *loading = self->loading;
    hw_record_group group = {&self->h5, .name = HW_OWN_GROUP};
    hw_archive archive = hw_group_archive(&group);
    uint64_t written = 0, found = 0;
    HW_TRY(read_as_run(self, error));
    HW_TRY(hw_archive_get_lists(&archive, loading->world, error));
    HW_TRY(hw_particles_digest(loading->world, HW_UNSCALED, &found, error));
    hw_h5_get(&self->h5, HW_OWN_GROUP, "Digest", HW_UINT64, &written, 1);
    saved->edited = found + hw_state_digest(&self->state) != written;
    if (saved->edited) return accept_edits(self, saved, error);
    if (!hw_h5_has(&self->h5, "", HW_WHOLE_STEP_GROUP)) return HW_OK;
    hw_world_destroy(loading->world);
    archive.ranks = loading->ranks;
    group.name = HW_WHOLE_STEP_GROUP;
    return hw_archive_get_world(&archive, loading->job->threads, &loading->world, error);
}

/* Format 1 has the datasets' moment only in /Header, where it may have been edited. */
static bool is_between_steps(const own_file *self, const hw_saved_run *saved) {
    double moment = self->state.clock.now;
    if (!self->header_edits.time || moment < hw_world_state(self->whole_step).clock.now) return false;
    if (self->state.clock.expanding)
        return moment <= 1 && hw_h5_number(&self->h5, "Header", "Redshift", NAN) == 1 / moment - 1;
    return saved->next_moment > 0 && saved->moments[saved->next_moment - 1] == moment;
}

/* Takes a copy on to the datasets' moment, as the run that wrote them did. */
static hw_status compare_between_steps(own_file *self, hw_differences *differences, hw_error *error) {
    hw_state saved = hw_world_state(self->whole_step);
    double moment = self->state.clock.now;
    hw_world *copy;
    HW_TRY(hw_world_copy(self->whole_step, &copy, error));
    hw_status status = HW_OK;
    if (hw_world_is_cosmos(copy))
        status = hw_cosmos_advance(copy, moment, error);
    else if (saved.def.law == HW_EXACT_LAW && !saved.clock.expanding)
        status = hw_world_step(copy, moment - saved.clock.now, error);
    else
        hw_world_shift(copy, moment);
    if (status == HW_OK) status = hw_format_1_compare(self->types, copy, self->scales, differences, error);
    hw_world_destroy(copy);
    return status;
}

static hw_status resume_format_1(own_file *self, hw_saved_run *saved, hw_error *error) {
    hw_differences differences;
    bool between_steps = is_between_steps(self, saved);
    HW_TRY(between_steps
               ? compare_between_steps(self, &differences, error)
               : hw_format_1_compare(self->types, self->whole_step, self->scales, &differences, error));
    /* Between steps the motion also differs if this version, or this processor, steps in another way. The
     * datasets are right to start from either way. */
    saved->edited = differences.in_others || self->header_edits.others ||
                    (!between_steps && (differences.in_motion || self->header_edits.time));
    if (!saved->edited && !differences.in_motion) {
        self->loading->world = self->whole_step;
        self->whole_step = NULL;
        return HW_OK;
    }
    HW_TRY(read_as_run(self, error));
    HW_TRY(hw_world_set_events(self->loading->world, hw_universe_events(self->whole_step), error));
    return accept_edits(self, saved, error);
}

static hw_status check_resuming_options(const hw_job *job, const hw_state *state, hw_error *error) {
    if (job->sides > 0 || job->units || (job->open && !state->def.open))
        return HW_FAIL(
            error, HW_BAD_USAGE,
            "a saved run keeps its own size and units; leave out --field, --box, --open and --units");
    if (job->star_types || hw_has_cosmology_options(job))
        return HW_FAIL(error, HW_BAD_USAGE,
                       "a saved run keeps its own kinds and cosmology; leave out --star-types, --omega-m, "
                       "--omega-lambda, --hubble and the other options for a background");
    return HW_OK;
}

static hw_status read_file(own_file *self, const char *path, hw_saved_run *saved, bool *resumed,
                           hw_error *error) {
    HW_TRY(open_file(self, path, error));
    bool has_run = self->version == 1 ? self->whole_step != NULL : hw_saved_run_exists(&self->h5);
    /* With expansion switched on or off it is another run. */
    if (!saved || !has_run || self->state.clock.expanding != self->expanded)
        return read_as_snapshot(self, error);
    *resumed = true;
    self->loading->format = FORMAT_NAME;
    self->loading->has_box = !self->state.def.open;
    HW_TRY(check_resuming_options(self->loading->job, &self->state, error));
    HW_TRY(hw_saved_run_read(&self->h5, saved, error));
    return self->version == 1 ? resume_format_1(self, saved, error) : resume(self, saved, error);
}

hw_status hw_own_snapshot_read(hw_loading *loading, const char *path, hw_saved_run *saved, bool *resumed,
                               hw_error *error) {
    own_file *self = calloc(1, sizeof *self);
    if (!self) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    self->loading = loading;
    hw_status status = read_file(self, path, saved, resumed, error);
    hw_world_destroy(self->whole_step);
    hw_h5_close(&self->h5);
    free(self);
    return status;
}
