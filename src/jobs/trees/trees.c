/* The trees command: following subhalos through a simulation's snapshots, one in memory at a time. */
#include <stdlib.h>

#include "io/progress.h"
#include "jobs/run/catalogues.h"
#include "jobs/trees/lasting_ids.h"
#include "jobs/trees/sequence.h"

typedef struct trees_state {
    hw_context context;
    const hw_job *job;
    hw_job snapshot_job; /* the same, with the snapshot in hand as its input */
    hw_run_folder folder;
    hw_sequence sequence;
    size_t number; /* of the snapshot in hand */
    hw_id_sample sample;
    hw_tracker *tracker;
} trees_state;

/* Reading a snapshot is the first half of its share of the whole. */
static bool tell_of_reading(void *context, const char *stage, double done) {
    (void)stage;
    const trees_state *self = context;
    return hw_progress_tell(self->job->progress, "tracking",
                            ((double)self->number + done / 2) / (double)self->sequence.count, NULL) == HW_OK;
}

/* Whether a note, apart from the name of the file that it starts with, is among the first `count`. */
static bool is_repeated(const hw_report *report, size_t count, const char *note, const char *path) {
    if (strncmp(note, path, strlen(path)) == 0) note += strlen(path);
    for (size_t i = 0; i < count; i++)
        if (strstr(report->notes[i], note)) return true;
    return false;
}

/* What is true of every snapshot is said once. */
static void drop_repeated_notes(hw_report *report, size_t earlier, const char *path) {
    size_t kept = earlier;
    for (size_t i = earlier; i < report->note_count; i++)
        if (!is_repeated(report, earlier, report->notes[i], path))
            memmove(report->notes[kept++], report->notes[i], sizeof report->notes[i]);
    report->note_count = kept;
}

static hw_status load_snapshot(trees_state *self, hw_error *error) {
    hw_context *context = &self->context;
    const char *path = hw_sequence_at(&self->sequence, self->number)->series.given;
    size_t earlier_notes = context->report->note_count;
    hw_world_destroy(context->loading.world);
    self->snapshot_job.input = path;
    context->loading = (hw_loading){context->job, context->report, .default_kind = HW_STAR,
                                    .only_analyses = true, .intent = HW_TO_BIND};
    HW_TRY(hw_context_load(context, error));
    drop_repeated_notes(context->report, earlier_notes, path);
    return hw_context_check_memory(context, (hw_footprint){.halos = true, .tracking = true}, error);
}

static hw_status track_snapshot(trees_state *self, const hw_halos_def *linking, hw_error *error) {
    hw_context *context = &self->context;
    hw_subhalos subhalos;
    HW_TRY(load_snapshot(self, error));
    hw_context_compute(context);
    hw_status status = hw_context_check_gravity(context, linking, error);
    if (status == HW_OK) status = hw_tracker_update(self->tracker, context->loading.world, &subhalos, error);
    if (status == HW_OK) status = hw_check_lasting_ids(&self->sample, context->loading.world, error);
    HW_TRY(hw_error_at(error, hw_context_pause(context, status), "%s", context->job->input));
    HW_TRY(hw_publish_catalogues(context, &self->folder, hw_catalogue_names(self->number), &subhalos, error));
    if (self->number + 1 < self->sequence.count) return HW_OK;
    if (context->report->halos.bodies == 0) return hw_context_refuse_empty(context, "--bodies", error);
    hw_context_note(context, hw_halos_notes(context->loading.world, linking));
    HW_TRY(hw_publish_catalogues(context, &self->folder, HW_FINAL_CATALOGUES, &subhalos, error));
    return hw_publish_trees(context, &self->folder, self->tracker, error);
}

static hw_status open_folder(trees_state *self, const hw_trees_job *trees, hw_error *error) {
    hw_run_folder *folder = &self->folder;
    HW_TRY(hw_run_folder_open(folder, trees->folder, self->job->threads, self->context.report, error));
    /* Results replace all of a folder's earlier ones, and a run's snapshots could not be made again. */
    if (hw_run_folder_has_saved_run(folder))
        return HW_FAIL(error, HW_BAD_INPUT, "%s holds a run's results; give another --out", trees->folder);
    HW_TRY(hw_check_catalogue_names(folder, HW_FINAL_CATALOGUES, error));
    HW_TRY(hw_run_folder_check_name(folder, HW_MERGER_TREES, error));
    for (size_t number = 0; number < self->sequence.count; number++)
        HW_TRY(hw_check_catalogue_names(folder, hw_catalogue_names(number), error));
    HW_TRY(hw_run_folder_check_results(folder, trees->overwrite, error));
    HW_TRY(hw_run_folder_begin(folder, NULL, error));
    /* A job that fails half way then leaves nothing in the way of the next. */
    folder->is_staged = true;
    return HW_OK;
}

static hw_status follow_all(trees_state *self, const hw_trees_job *trees, hw_error *error) {
    if (self->job->input || self->job->world || trees->snapshot_count == 0)
        return HW_FAIL(error, HW_BAD_USAGE, "give the snapshots to follow, such as snapshot_*.hdf5");
    if (!trees->folder || !*trees->folder)
        return HW_FAIL(error, HW_BAD_USAGE, "give --out DIR, a folder for the results");
    HW_TRY(hw_check_linking(&trees->def.halos, NULL, error));
    HW_TRY(hw_blame_options(hw_tracker_create(&trees->def, &self->tracker, error), error));
    HW_TRY(hw_sequence_find(&self->sequence, trees->snapshots, trees->snapshot_count, self->job->progress,
                            error));
    HW_TRY(open_folder(self, trees, error));
    hw_status status = HW_OK;
    for (; self->number < self->sequence.count && status == HW_OK; self->number++)
        status = track_snapshot(self, &trees->def.halos, error);
    if (status == HW_OK) return hw_run_folder_finish(&self->folder, error);
    hw_run_folder_abandon(&self->folder);
    return status;
}

hw_status hw_job_trees(const hw_job *job, const hw_trees_job *trees, hw_report *report, hw_error *error) {
    trees_state *self = calloc(1, sizeof *self);
    if (!self) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    self->job = job;
    self->snapshot_job = *job;
    self->snapshot_job.world = NULL;
    self->snapshot_job.progress = (hw_progress){tell_of_reading, self};
    hw_context_begin(&self->context, &self->snapshot_job, report);
    hw_status status = follow_all(self, trees, error);
    hw_run_folder_close(&self->folder);
    hw_tracker_destroy(self->tracker);
    status = hw_context_end(&self->context, status, error);
    hw_buffer_free(&self->sequence.entries);
    free(self);
    return status;
}
