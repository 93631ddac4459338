#include "jobs/run/results.h"

#include <math.h>

#include "api/internal/drawing.h"
#include "api/internal/gravity.h"
#include "api/internal/memory_need.h"
#include "base/ranks/ranks.h"
#include "io/notes.h"
#include "io/results/table_writer.h"
#include "io/snapshot/own/writer.h"
#include "jobs/run/catalogues.h"

/* Without sub-steps, finding the energy would make a step a fifth slower, so only some steps are logged. */
enum { PLAIN_STEPS_PER_ROW = 10 };

static hw_status create(hw_run_state *self, const char *name, hw_error *error) {
    return hw_run_folder_create(&self->folder, &self->output, name, error);
}

static hw_status publish(hw_run_state *self, hw_status status, hw_error *error) {
    self->folder.steps = hw_world_steps(hw_run_world(self));
    return hw_run_folder_publish(&self->folder, &self->output, status, error);
}

/* ---- The energy log ---- */

bool hw_run_is_logged(const hw_run_state *self, uint64_t step, bool is_final) {
    const hw_world *world = hw_run_world(self);
    bool plain = hw_world_describe(world).def.max_substeps == 1 && !hw_world_expands(world);
    return hw_world_law(world) == HW_EXACT_LAW && (!plain || is_final || step % PLAIN_STEPS_PER_ROW == 0);
}

hw_status hw_run_log_energy(hw_run_state *self, hw_error *error) {
    hw_world *world = hw_run_world(self);
    hw_energy energy;
    hw_context_compute(&self->context);
    HW_TRY(hw_context_pause(&self->context, hw_world_energy(world, &energy, error)));
    /* Energy that the game's events add or remove is not an error of the integration. */
    self->log.baseline->first += hw_world_scale_factor(world) * hw_world_take_event_energy(world);
    return hw_energy_log_add(&self->log, hw_world_steps(world), hw_world_now(world), energy)
               ? HW_OK
               : hw_file_failure(self->log_path.text, "write", error);
}

/* Rows past the step that the run goes on from are dropped, since it is about to write them again. */
static hw_status write_log_so_far(hw_run_state *self, hw_error *error) {
    const hw_world *world = hw_run_world(self);
    hw_path earlier;
    bool continues = hw_run_folder_find(&self->folder, HW_RUN_LOG, &earlier);
    hw_energy_log_begin(&self->log, continues ? earlier.text : NULL, hw_world_steps(world));
    continues = hw_ranks_any(hw_all_ranks(), continues);
    bool has_row = !continues || self->log.baseline->is_set == 0 ||
                   hw_run_is_logged(self, hw_world_steps(world), hw_schedule_is_over(&self->schedule, world));
    return has_row ? hw_run_log_energy(self, error) : HW_OK;
}

hw_status hw_run_begin_log(hw_run_state *self, hw_error *error) {
    const hw_world *world = hw_run_world(self);
    HW_TRY(create(self, HW_RUN_LOG, error));
    self->log_path = hw_path_in(self->folder.path, HW_RUN_LOG);
    self->log = (hw_energy_log){self->output.file, &self->schedule.saved.baseline, hw_world_expands(world),
                                .dimensions = hw_world_describe(world).dimensions};
    hw_status status = write_log_so_far(self, error);
    self->log.file = NULL;
    HW_TRY(publish(self, status, error));
    memcpy(self->log_path.text, self->output.target, sizeof self->log_path.text);
    self->log.file = fopen(self->output.is_stand_in ? "/dev/null" : self->log_path.text, "ae");
    return self->log.file ? HW_OK : hw_file_failure(self->log_path.text, "write", error);
}

static hw_status sync_log(const hw_run_state *self, hw_error *error) {
    return !self->log.file || !hw_is_root(hw_all_ranks()) || hw_sync_file(self->log.file)
               ? HW_OK
               : hw_file_failure(self->log_path.text, "write", error);
}

/* After the last row. */
static hw_status list_log(hw_run_state *self, hw_error *error) {
    return self->log.file ? hw_run_folder_refresh(&self->folder, self->log_path.text, error) : HW_OK;
}

static hw_status judge_energy(const hw_run_state *self, hw_error *error) {
    if (!self->log.file || !hw_is_root(hw_all_ranks())) return HW_OK;
    self->context.report->has_energy = true;
    self->context.report->energy_error = self->log.error;
    if (!hw_energy_log_is_far_off(&self->log)) return HW_OK;
    const char *remedy = self->schedule.saved.dt > 0
                             ? "a shorter --dt, or with --time alone and no --max-substeps"
                         : self->run->gravity.max_substeps ? "no --max-substeps"
                                                           : "a larger --softening, or a finer --accuracy";
    return HW_FAIL(error, HW_BAD_INPUT,
                   "the energy is off by %.0f%%, since the steps did not resolve the orbits, so the results "
                   "in %s are kept "
                   "but cannot be trusted; run again with %s",
                   100 * fabs(self->log.error), self->folder.path, remedy);
}

/* ---- Snapshots and pictures ---- */

/* The exact law's whole steps are long beside its orbits, so a drift alone would smear them. */
static hw_status look_ahead(hw_run_state *self, double moment, hw_error *error) {
    hw_world *world = hw_run_world(self);
    if (self->ahead || moment == hw_world_now(world) || hw_world_law(world) != HW_EXACT_LAW ||
        hw_world_is_universe(world))
        return HW_OK;
    HW_TRY(hw_world_copy(world, &self->ahead, error));
    HW_TRY(hw_schedule_take(self->ahead, (hw_run_step){.dt = moment - hw_world_now(world), .to = moment},
                            error));
    hw_world_set_time(self->ahead, hw_world_now(self->ahead), hw_world_steps(world));
    return HW_OK;
}

static void drop_ahead(hw_run_state *self) {
    hw_world_destroy(self->ahead);
    self->ahead = NULL;
}

/* A snapshot is never cancelled, and the log reaches the disk first: a stopped run goes on from the two. */
hw_status hw_run_save_snapshot(hw_run_state *self, const char *name, double moment, hw_error *error) {
    hw_world *world = hw_run_world(self);
    hw_context_compute(&self->context);
    HW_TRY(hw_context_pause(&self->context, look_ahead(self, moment, error)));
    hw_world_discard_solver_caches(self->ahead ? self->ahead : world);
    HW_TRY(hw_tracking_save(&self->tracking, error));
    HW_TRY(sync_log(self, error));
    HW_TRY(create(self, name, error));
    hw_snapshot snapshot = {self->ahead ? self->ahead : world, moment, world, .run = &self->schedule.saved,
                            .potential = self->context.job->potential};
    return publish(self, hw_write_snapshot(&self->output, snapshot, error), error);
}

static hw_status save_checkpoint_to_stop(hw_run_state *self, hw_error *error) {
    drop_ahead(self);
    HW_TRY(hw_run_save_snapshot(self, HW_CHECKPOINT, hw_world_now(hw_run_world(self)), error));
    memcpy(self->context.report->resume_path, self->output.target, HW_PATH_SIZE);
    return list_log(self, error);
}

hw_status hw_run_check_tracking(hw_run_state *self, hw_status status, hw_error *error) {
    status = hw_ranks_agree(hw_all_ranks(), status, error);
    if (status == HW_OK) return HW_OK;
    save_checkpoint_to_stop(self, NULL);
    return hw_error_at(error, status, "following the subhalos, which --moments 0 turns off, failed at a = %g",
                       hw_world_now(hw_run_world(self)));
}

static hw_status find_subhalos_at(hw_run_state *self, double moment, hw_subhalos *subhalos, hw_error *error) {
    hw_world *world = hw_run_world(self);
    HW_TRY(hw_tracking_visit_step(&self->tracking, world, error));
    HW_TRY(look_ahead(self, moment, error));
    return hw_tracking_catalogue(&self->tracking, self->ahead ? self->ahead : world, subhalos, error);
}

static hw_status write_catalogues_at(hw_run_state *self, size_t number, double moment, hw_error *error) {
    hw_context *context = &self->context;
    hw_world *world = hw_run_world(self);
    hw_subhalos subhalos;
    hw_context_compute(context);
    HW_TRY(hw_run_check_tracking(
        self, hw_context_pause(context, find_subhalos_at(self, moment, &subhalos, error)), error));
    self->folder.steps = hw_world_steps(world);
    if (self->ahead) context->loading.world = self->ahead;
    hw_status status =
        hw_publish_catalogues(context, &self->folder, hw_catalogue_names(number), &subhalos, error);
    context->loading.world = world;
    return status;
}

hw_status hw_run_save_due_snapshots(hw_run_state *self, hw_run_step step, hw_error *error) {
    for (double moment; hw_schedule_snapshot_due(&self->schedule, hw_run_world(self), step, &moment);) {
        /* The catalogues come first, since a run that goes on from this snapshot would not write them. */
        if (self->tracking.tracker)
            HW_TRY(write_catalogues_at(self, self->schedule.saved.next_moment, moment, error));
        HW_TRY(hw_run_save_snapshot(self, hw_snapshot_name(self->schedule.saved.next_moment++).text, moment,
                                    error));
        drop_ahead(self);
    }
    return HW_OK;
}

static hw_status draw(hw_run_state *self, const char *name, hw_error *error) {
    hw_drawing drawing = {.coloring = (hw_coloring)self->schedule.saved.frames.coloring};
    if (hw_has_candidates(hw_run_world(self))) HW_TRY(hw_context_index(&self->context, NULL, error));
    HW_TRY(create(self, name, error));
    return publish(self, hw_context_draw(&self->context, &self->output, &drawing, error), error);
}

/* The world is left as it was, but for its index. Only a drift on the lattice can be undone exactly, so a
 * precise world is shown by a copy that has stepped to the moment. */
static hw_status draw_at(hw_run_state *self, const char *name, double moment, hw_error *error) {
    hw_world *world = hw_run_world(self);
    double whole_step = hw_world_now(world);
    if (hw_world_is_precise(world)) HW_TRY(look_ahead(self, moment, error));
    if (self->ahead)
        self->context.loading.world = self->ahead;
    else
        hw_world_shift(world, moment);
    hw_status status = draw(self, name, error);
    self->context.loading.world = world;
    drop_ahead(self);
    hw_world_shift(world, whole_step);
    return status;
}

hw_status hw_run_draw_due_frames(hw_run_state *self, hw_run_step step, hw_error *error) {
    for (double moment; hw_schedule_frame_due(&self->schedule, hw_run_world(self), step, &moment);)
        HW_TRY(draw_at(self, hw_frame_name((size_t)self->schedule.saved.frames.next++).text, moment, error));
    return HW_OK;
}

/* ---- The end ---- */

static hw_status write_catalogues_and_trees(hw_run_state *self, hw_error *error) {
    hw_context *context = &self->context;
    hw_run_tracking *tracking = &self->tracking;
    hw_subhalos subhalos;
    if (!tracking->tracker)
        return hw_publish_catalogues(context, &self->folder, HW_FINAL_CATALOGUES, NULL, error);
    hw_context_compute(context);
    HW_TRY(hw_context_pause(context,
                            hw_tracking_last_catalogue(tracking, hw_run_world(self), &subhalos, error)));
    HW_TRY(hw_publish_catalogues(context, &self->folder, HW_FINAL_CATALOGUES, &subhalos, error));
    HW_TRY(hw_publish_trees(context, &self->folder, tracking->tracker, error));
    /* To make room for the power spectrum. */
    hw_tracking_end(tracking, &self->schedule.saved);
    return HW_OK;
}

static hw_status write_tables_and_picture(hw_run_state *self, double moment, hw_error *error) {
    hw_context *context = &self->context;
    hw_world *world = hw_run_world(self);
    if (hw_world_is_cosmos(world)) {
        HW_TRY(hw_world_free_solver_caches(world, error));
        HW_TRY(write_catalogues_and_trees(self, error));
        HW_TRY(create(self, HW_FINAL_POWER, error));
        HW_TRY(publish(self, hw_context_power(context, NULL, &self->output, error), error));
    }
    /* For the report, since the mesh may have been freed to make room. */
    HW_TRY(hw_world_configure_solver(world, error));
    if (hw_world_is_universe(world)) {
        HW_TRY(create(self, HW_RUN_EVENTS, error));
        HW_TRY(publish(self, hw_write_events(&self->output, world, error), error));
    }
    HW_TRY(draw_at(self, HW_FINAL_PICTURE, moment, error));
    hw_world_set_time(world, moment, hw_world_steps(world)); /* for the report */
    if (!context->report->has_index) return HW_OK;
    HW_TRY(create(self, HW_FINAL_CATALOGUE, error));
    return publish(self, hw_write_catalogue(&self->output, world, (hw_progress){0}, error), error);
}

static void note_what_is_pending(const hw_run_state *self) {
    const hw_saved_run *saved = &self->schedule.saved;
    if (saved->next_moment < saved->moment_count)
        hw_note(self->context.report,
                "%zu of the run's snapshots, from %g on, come after this stop; going on from %s writes them",
                saved->moment_count - saved->next_moment, saved->moments[saved->next_moment],
                HW_FINAL_SNAPSHOT);
    if (saved->frames.next < saved->frames.count)
        hw_note(self->context.report,
                "%g of the run's frames come after this stop; going on from %s draws them",
                saved->frames.count - saved->frames.next, HW_FINAL_SNAPSHOT);
}

static void note_earlier_trees(const hw_run_state *self) {
    hw_path path;
    if (!self->context.report->has_trees && hw_run_folder_find(&self->folder, HW_MERGER_TREES, &path))
        hw_note(self->context.report,
                "%s and %s are from an earlier stop, since the run went on without tracking",
                HW_FINAL_SUBHALOS, HW_MERGER_TREES);
}

hw_status hw_run_finish(hw_run_state *self, double moment, hw_error *error) {
    /* First, so that hours of stepping are not lost with a picture that does not fit in memory. */
    HW_TRY(hw_run_save_snapshot(self, HW_FINAL_SNAPSHOT, moment, error));
    HW_TRY(list_log(self, error));
    hw_context_compute(&self->context);
    HW_TRY(
        hw_context_pause(&self->context, hw_tracking_visit_step(&self->tracking, hw_run_world(self), error)));
    if (self->ahead) {
        hw_world_destroy(hw_run_world(self));
        self->context.loading.world = self->ahead;
        self->ahead = NULL;
    }
    HW_TRY(write_tables_and_picture(self, moment, error));
    note_earlier_trees(self);
    HW_TRY(hw_run_folder_finish(&self->folder, error));
    note_what_is_pending(self);
    return judge_energy(self, error);
}

hw_status hw_run_stop_early(hw_run_state *self, hw_error *error) {
    const hw_world *world = hw_run_world(self);
    HW_TRY(save_checkpoint_to_stop(self, error));
    return HW_FAIL(error, HW_CANCELLED, "stopped and saved at %s = %g",
                   hw_world_expands(world) ? "a" : "time", hw_world_now(world));
}

hw_status hw_run_check_names(hw_run_state *self, hw_error *error) {
    const hw_world *world = hw_run_world(self);
    const hw_saved_run *saved = &self->schedule.saved;
    bool is_universe = hw_world_is_universe(world), is_cosmos = hw_world_is_cosmos(world);
    bool is_tracked = self->tracking.tracker != NULL;
    const char *const names[] = {HW_FINAL_SNAPSHOT,
                                 HW_FINAL_PICTURE,
                                 HW_CHECKPOINT,
                                 is_universe || hw_has_candidates(world) ? HW_FINAL_CATALOGUE : NULL,
                                 is_universe ? HW_RUN_EVENTS : NULL,
                                 is_cosmos ? HW_FINAL_HALOS : NULL,
                                 is_cosmos ? HW_FINAL_POWER : NULL,
                                 is_tracked ? HW_FINAL_SUBHALOS : NULL,
                                 is_tracked ? HW_MERGER_TREES : NULL,
                                 hw_world_law(world) == HW_EXACT_LAW ? HW_RUN_LOG : NULL};
    for (size_t i = 0; i < HW_COUNT_OF(names); i++)
        if (names[i]) HW_TRY(hw_run_folder_check_name(&self->folder, names[i], error));
    for (size_t i = saved->next_moment; i < saved->moment_count; i++) {
        HW_TRY(hw_run_folder_check_name(&self->folder, hw_snapshot_name(i).text, error));
        if (is_tracked) HW_TRY(hw_check_catalogue_names(&self->folder, hw_catalogue_names(i), error));
    }
    for (size_t i = (size_t)saved->frames.next; i < (size_t)saved->frames.count; i++)
        HW_TRY(hw_run_folder_check_name(&self->folder, hw_frame_name(i).text, error));
    return HW_OK;
}

hw_status hw_run_check_memory(hw_run_state *self, hw_error *error) {
    const hw_world *world = hw_run_world(self);
    const hw_saved_run *saved = &self->schedule.saved;
    bool is_cosmos = hw_world_is_cosmos(world), is_universe = hw_world_is_universe(world);
    bool stops_between_steps =
        saved->next_moment < saved->moment_count || (is_cosmos && self->schedule.end < 1);
    hw_footprint run = {.forces = true,
                        .stepped_copy =
                            stops_between_steps && hw_world_law(world) == HW_EXACT_LAW && !is_universe,
                        .halos = is_cosmos,
                        .index = is_universe || hw_has_candidates(world),
                        .power_nodes = is_cosmos ? hw_world_power_nodes(world, (hw_power_def){0}) : 0,
                        .pixels = HW_DEFAULT_PICTURE_SIZE * HW_DEFAULT_PICTURE_SIZE};
    HW_TRY(hw_context_check_memory(&self->context, run, error));
    run.tracking = self->tracking.tracker != NULL;
    return hw_error_at(error, hw_context_check_memory(&self->context, run, error),
                       "the run fits in memory only with --moments 0, which follows no subhalos");
}
