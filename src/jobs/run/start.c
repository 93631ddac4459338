#include "jobs/run/start.h"

#include "api/internal/running.h"
#include "cosmology/linear_spectrum.h"
#include "io/notes.h"
#include "io/spectrum/reader.h"
#include "io/text/names.h"

typedef struct option {
    bool given;
    const char *name;
} option;

static hw_status refuse_any(const option *options, size_t count, const char *reason, hw_error *error) {
    for (size_t i = 0; i < count; i++)
        if (options[i].given)
            return HW_FAIL(error, HW_BAD_USAGE, "%s does not apply: %s", options[i].name, reason);
    return HW_OK;
}

static hw_status refuse_lcdm_options(const hw_lcdm_options *lcdm, hw_error *error) {
    const option options[] = {{lcdm->particles, "--particles"},  {lcdm->spectrum, "--spectrum"},
                              {lcdm->omega_baryon, "--omega-b"}, {lcdm->sigma8 != 0, "--sigma8"},
                              {lcdm->spectral_index, "--ns"},    {lcdm->start_redshift, "--z-start"},
                              {lcdm->fixed, "--fixed"},          {lcdm->paired, "--paired"}};
    return refuse_any(options, HW_COUNT_OF(options), "it is for --preset lcdm", error);
}

static hw_status make_universe(hw_context *context, const hw_run_job *run, bool phone, hw_error *error) {
    const hw_job *job = context->job;
    if (hw_all_ranks())
        return HW_FAIL(error, HW_UNSUPPORTED,
                       "only a periodic volume can be shared among MPI ranks, and a game's universe is a "
                       "sheet; give --preset lcdm, or run it as one process");
    HW_TRY(refuse_lcdm_options(&run->lcdm, error));
    if ((job->sides > 0 && job->physical) || job->units)
        return HW_FAIL(
            error, HW_BAD_USAGE,
            "a game's universe is in cells, which --field sets; --box and --units go with --from FILE");
    if (job->sides > 2)
        return HW_FAIL(error, HW_BAD_USAGE, "a game's universe is a sheet; give --field one side or two");
    if (job->star_types || hw_has_cosmology_options(job))
        return HW_FAIL(error, HW_BAD_USAGE,
                       "--star-types and the options of a cosmology, such as --omega-m and --hubble, do not "
                       "apply to a game's universe");
    hw_preset preset = phone ? HW_PRESET_PHONE : HW_PRESET_DESKTOP;
    hw_universe_def def = job->sides > 0
                              ? hw_universe_field_defaults(preset, job->size[0], job->size[job->sides - 1])
                              : hw_universe_defaults(preset);
    def.world.threads = job->threads;
    if (run->level) def.level = *run->level;
    if (run->stars) def.stars = *run->stars;
    if (run->seed) def.seed = *run->seed;
    hw_context_compute(context);
    return hw_context_pause(context, hw_universe_create(&def, &context->loading.world, error));
}

static hw_status check_cosmos_options(const hw_job *job, const hw_run_job *run, hw_error *error) {
    const option others[] = {{run->level, "--level"},
                             {run->stars, "--stars"},
                             {job->sides > 0 && !job->physical, "--field"},
                             {job->units, "--units"},
                             {job->star_types, "--star-types"}};
    HW_TRY(refuse_any(others, HW_COUNT_OF(others), "--preset lcdm makes dark matter in a --box of Mpc/h",
                      error));
    const option shapes[] = {{run->lcdm.omega_baryon, "--omega-b"}, {run->lcdm.spectral_index, "--ns"}};
    if (run->lcdm.spectrum)
        HW_TRY(refuse_any(shapes, HW_COUNT_OF(shapes), "--spectrum gives the shape", error));
    if (run->lcdm.start_redshift && !(*run->lcdm.start_redshift >= 0))
        return HW_FAIL(error, HW_BAD_USAGE, "--z-start is %g; it must be from 0 up",
                       *run->lcdm.start_redshift);
    bool is_cube =
        job->sides <= 1 || (job->sides == 3 && job->size[0] == job->size[1] && job->size[0] == job->size[2]);
    return is_cube ? HW_OK : HW_FAIL(error, HW_BAD_USAGE, "--preset lcdm makes a cube; give --box one side");
}

static hw_cosmos_def define_cosmos(const hw_job *job, const hw_run_job *run) {
    const hw_lcdm_options *lcdm = &run->lcdm;
    hw_cosmos_def def = hw_cosmos_defaults();
    if (job->sides > 0) def.box = job->size[0];
    if (lcdm->particles) def.particles = lcdm->particles;
    def.cosmology = hw_cosmology_from_options(&job->cosmology);
    if (lcdm->omega_baryon) def.omega_baryon = *lcdm->omega_baryon;
    if (lcdm->spectral_index) def.spectral_index = *lcdm->spectral_index;
    if (lcdm->start_redshift) def.start_redshift = *lcdm->start_redshift;
    if (run->seed) def.seed = *run->seed;
    def.sigma8 = lcdm->sigma8;
    def.fixed = lcdm->fixed;
    def.paired = lcdm->paired;
    def.threads = job->threads;
    return def;
}

/* Tells where the run's value of a parameter does not come from its spectrum. */
static void note_parameter(hw_context *context, const char *path, const char *name, const char *flag,
                           bool given, double stated, double used) {
    if (stated == 0 && !given)
        hw_note(context->report, "%s does not state its %s, so the run has Planck's, %g; %s gives another",
                path, name, used, flag);
    if (stated != 0 && fabs(used / stated - 1) > 0.01)
        hw_note(context->report, "%s is for %s = %g, but %s makes the run's %g", path, name, stated, flag,
                used);
}

static hw_status read_spectrum(hw_context *context, const char *path, hw_spectrum_table *table,
                               hw_cosmos_def *def, hw_error *error) {
    const hw_cosmology_options *given = &context->job->cosmology;
    HW_TRY(hw_spectrum_read(table, path, given, error));
    if (table->redshift != 0 && def->sigma8 == 0)
        return HW_FAIL(error, HW_BAD_INPUT,
                       "it is at z = %g; give a spectrum at z = 0, or --sigma8 to scale it", table->redshift);
    note_parameter(context, path, "Omega_m", "--omega-m", given->omega_matter, table->stated.omega_matter,
                   table->cosmology.omega_matter);
    if (table->stated.hubble > 0)
        note_parameter(context, path, "h", "--hubble", given->hubble, table->stated.hubble,
                       table->cosmology.hubble);
    def->cosmology = table->cosmology;
    def->spectrum = table->rows.data;
    def->spectrum_count = table->count;
    return HW_OK;
}

static hw_status make_cosmos(hw_context *context, const hw_run_job *run, hw_spectrum_table *table,
                             hw_error *error) {
    const char *path = run->lcdm.spectrum;
    HW_TRY(check_cosmos_options(context->job, run, error));
    hw_cosmos_def def = define_cosmos(context->job, run);
    if (path) HW_TRY(hw_error_at(error, read_spectrum(context, path, table, &def, error), "%s", path));
    hw_spectrum spectrum;
    hw_context_compute(context);
    HW_TRY(hw_spectrum_init(&spectrum, &def, error));
    context->report->sigma8 = hw_spectrum_sigma8(&spectrum);
    HW_TRY(hw_context_pause(context, hw_cosmos_create(&def, &context->loading.world, error)));
    context->report->start_redshift = 1 / hw_world_now(context->loading.world) - 1;
    return HW_OK;
}

static hw_status set_expanding(hw_world *world, hw_error *error) {
    hw_world_info info = hw_world_describe(world);
    if (!info.def.physical)
        return HW_FAIL(
            error, HW_BAD_USAGE,
            "it has no saved run, and a field has no cosmology; give --time T, or --dt T --steps N");
    hw_status status = hw_cosmos_begin(world, info.cosmology, info.a, error);
    if (status != HW_BAD_INPUT || !error) return status;
    hw_error cause = *error;
    return HW_FAIL(
        error, status,
        "%.800s. --units, --box and --omega-m override its header; --time T runs it without expansion",
        cause.message);
}

static hw_status load_start(hw_context *context, const hw_run_job *run, hw_saved_run *saved, bool *resumed,
                            hw_error *error) {
    const char *input = context->job->input;
    if (run->preset || run->level || run->stars || run->seed)
        return HW_FAIL(
            error, HW_BAD_USAGE,
            "--preset, --level, --stars and --seed make a new universe, so they do not go with --from");
    HW_TRY(refuse_lcdm_options(&run->lcdm, error));
    context->loading.intent = run->time != 0 || run->dt != 0 ? HW_TO_HOLD_STILL : HW_TO_RUN;
    HW_TRY(hw_load_run(&context->loading, saved, resumed, error));
    hw_world *world = context->loading.world;
    if (*resumed && hw_world_law(world) == HW_CLASSIC_LAW && run->gravity.block &&
        run->gravity.block != hw_world_describe(world).def.block)
        return HW_FAIL(error, HW_BAD_USAGE,
                       "%s: its run has a block of %d, which is part of its world; leave out --block", input,
                       hw_world_describe(world).def.block);
    if (run->gravity.softening) saved->baseline = (hw_energy_baseline){0};
    if (!hw_world_expands(world))
        hw_world_set_time(world, HW_MAX(hw_world_now(world), 0), hw_world_steps(world));
    if (hw_world_expands(world) && !*resumed)
        HW_TRY(hw_error_at(error, set_expanding(world, error), "%s", input));
    return HW_OK;
}

hw_status hw_run_start(hw_context *context, const hw_run_job *run, hw_saved_run *saved, bool *resumed,
                       hw_error *error) {
    if (context->job->world)
        return HW_FAIL(error, HW_BAD_USAGE, "a run starts from a file or a preset; step a world instead");
    if (context->job->input) return load_start(context, run, saved, resumed, error);
    context->loading.has_box = true;
    if (context->job->open)
        return HW_FAIL(error, HW_BAD_USAGE, "a preset is periodic; --open goes with --from FILE");
    if (context->job->columns) return HW_FAIL(error, HW_BAD_USAGE, "--columns applies only to --from TABLE");
    enum { DESKTOP, PHONE, LCDM };
    int preset;
    HW_TRY(hw_choose("--preset", run->preset, (const char *[]){"desktop", "phone", "lcdm", NULL}, &preset,
                     error));
    if (preset != LCDM) return hw_blame_options(make_universe(context, run, preset == PHONE, error), error);
    hw_spectrum_table table = {0};
    hw_status status = make_cosmos(context, run, &table, error);
    hw_buffer_free(&table.rows);
    return run->lcdm.spectrum ? status : hw_blame_options(status, error);
}
