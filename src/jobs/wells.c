#include "jobs/wells.h"

#include "api/internal/importing.h"
#include "io/catalogue/centres.h"
#include "io/duplicate_ids.h"
#include "io/notes.h"

/* Finders print a box or a moment to a few digits, and codes differ in those of the parsec. */
static const double ROUNDING = 1e-3;

typedef struct wells_file {
    const char *path, *columns;
    hw_series series;
    hw_centres centres;
    hw_input_bounds bounds;            /* before any wrapping */
    double length_factor, mass_factor; /* to the bodies' units */
} wells_file;

static bool states_units(const hw_centres *centres) {
    return centres->units.length_cm != 0 && centres->units.mass_g != 0;
}

static hw_status find_factors(const hw_world *world, wells_file *wells, hw_error *error) {
    hw_units from = wells->centres.units, to = hw_world_describe(world).def.units;
    wells->length_factor = wells->mass_factor = 1;
    /* A catalogue that states no units has its simulation's. */
    if (!states_units(&wells->centres)) return HW_OK;
    if (to.length_cm == 0 || to.mass_g == 0)
        return HW_FAIL(error, HW_BAD_USAGE,
                       "to convert its centres, say what the bodies are measured in, with --units");
    double hubble = hw_world_stated_clock(world).cosmology.hubble;
    if (!(hubble > 0)) hubble = wells->centres.hubble;
    int power = (to.hubble > 0) - (from.hubble > 0);
    if (power != 0 && !(hubble > 0))
        return HW_FAIL(error, HW_BAD_USAGE, "only one of the two files is in units per h; give --hubble H");
    wells->length_factor = from.length_cm / to.length_cm * pow(hubble, power);
    wells->mass_factor = from.mass_g / to.mass_g * pow(hubble, power);
    return HW_OK;
}

static void convert(wells_file *wells) {
    hw_particle *rows = wells->centres.rows.data;
    for (size_t i = 0; i < wells->centres.count; i++) {
        for (int axis = 0; axis < 3; axis++) rows[i].position[axis] *= wells->length_factor;
        rows[i].mass *= wells->mass_factor;
    }
    for (int axis = 0; axis < 3; axis++) {
        wells->centres.box[axis] *= wells->length_factor;
        wells->bounds.low[axis] *= wells->length_factor;
        wells->bounds.high[axis] *= wells->length_factor;
    }
}

static hw_status check_fit(const hw_context *context, const wells_file *wells, hw_error *error) {
    hw_world_info info = hw_world_describe(context->loading.world);
    bool box_is_given = context->job->sides > 0;
    if (!info.def.physical && box_is_given) return HW_OK;
    for (int axis = 0; axis < info.dimensions && !info.def.open; axis++) {
        double own = wells->centres.box[axis], side = info.def.size[axis], highest = wells->bounds.high[axis];
        if (own > 0 && !(fabs(own / side - 1) <= ROUNDING))
            return HW_FAIL(error, HW_BAD_INPUT,
                           "a side of its box is %g, in which its positions span %g, and the bodies' is %g",
                           own, highest - wells->bounds.low[axis], side);
        /* A finder wraps its centres into its snapshot's box. */
        if (wells->centres.format && !box_is_given && own == 0 && highest > (1 + ROUNDING) * side)
            return HW_FAIL(error, HW_BAD_INPUT,
                           "its centres reach to %g, and the bodies' box is only %g wide", highest, side);
    }
    return hw_world_check_wells_fit(context->loading.world, &context->loading.bounds, &wells->bounds, error);
}

static hw_status add_centres(hw_context *context, wells_file *wells, hw_error *error) {
    hw_world *world = context->loading.world;
    const hw_centres *centres = &wells->centres;
    if (centres->count == 0)
        return HW_FAIL(error, HW_BAD_INPUT,
                       centres->format ? "it lists no halos"
                                       : "--wells needs rows of kind site or well, and this has none");
    HW_TRY(find_factors(world, wells, error));
    convert(wells);
    if (!context->job->wrap)
        HW_TRY(hw_suggest_wrap(check_fit(context, wells, error),
                               "check that both files are in one unit and box", error));
    hw_clock clock = hw_world_stated_clock(world);
    if (clock.expanding && centres->a > 0 && fabs(centres->a / clock.now - 1) > ROUNDING)
        hw_note(context->report, "%s is at a = %g, but the bodies are at a = %g", wells->path, centres->a,
                clock.now);
    HW_TRY(hw_world_replace_candidates(world, centres->rows.data, centres->count, error));
    return hw_resolve_duplicate_ids(world, HW_CANDIDATES, wells->path, context->report, error);
}

static hw_status copy_candidates(hw_centres *centres, hw_world *from, hw_error *error) {
    hw_world_info info = hw_world_describe(from);
    hw_clock clock = hw_world_stated_clock(from);
    centres->hubble = clock.cosmology.hubble;
    centres->a = clock.expanding ? clock.now : 0;
    if (!info.def.open) memcpy(centres->box, info.def.size, sizeof centres->box);
    return hw_world_gather_candidates(from, &centres->rows, &centres->count, error);
}

/* Reads a table or a snapshot into the bodies' box, whose sides are divided by `length_factor` for it. */
static hw_status read_particles(hw_context *context, wells_file *wells, double length_factor,
                                hw_error *error) {
    hw_world_info bodies = hw_world_describe(context->loading.world);
    bool is_snapshot = hw_is_snapshot(wells->series.given);
    /* Their fit is judged later, against the bodies. */
    hw_job job = {.input = wells->path,
                  .columns = wells->columns,
                  .sides = bodies.dimensions,
                  .physical = bodies.def.physical,
                  .wrap = true,
                  .threads = 1,
                  .progress = context->job->progress,
                  .open = bodies.def.open};
    for (int axis = 0; axis < 3; axis++) job.size[axis] = bodies.def.size[axis] / length_factor;
    /* Where the bodies' box is their snapshot's, a snapshot of wells must state the same. */
    if (job.open || (context->job->sides == 0 && is_snapshot)) job.sides = 0;
    hw_loading loading = {&job, context->report, .default_kind = HW_SITE, .bodies = &context->loading};
    hw_status status = hw_load_file(&loading, error);
    if (status == HW_OK) status = copy_candidates(&wells->centres, loading.world, error);
    /* A table's reader has converted it already. */
    if (status == HW_OK && is_snapshot && !loading.assumed_units && bodies.def.units.length_cm > 0)
        wells->centres.units = hw_world_describe(loading.world).def.units;
    wells->series = loading.series;
    wells->bounds = loading.bounds;
    hw_world_destroy(loading.world);
    return status;
}

static hw_status read_table_or_snapshot(hw_context *context, wells_file *wells, hw_error *error) {
    HW_TRY(read_particles(context, wells, 1, error));
    HW_TRY(hw_error_at(error, find_factors(context->loading.world, wells, error), "%s", wells->path));
    /* --box is in the bodies' unit, and only now is it known what that is in the snapshot's. */
    if (context->job->sides == 0 || wells->length_factor == 1) return HW_OK;
    return read_particles(context, wells, wells->length_factor, error);
}

/* Leaves the centres without a format if the file is no finder's catalogue. */
static hw_status read_catalogue(wells_file *wells, hw_error *error) {
    hw_centres *centres = &wells->centres;
    const char *path = wells->series.given;
    if (hw_file_size(path) == 0) return HW_OK; /* a pipe can be read only once */
    HW_TRY(hw_h5_is_hdf5(path) ? hw_group_catalogue_read(centres, &wells->series, error)
                               : hw_halo_list_read(centres, path, error));
    const hw_particle *rows = centres->rows.data;
    for (size_t i = 0; i < centres->count; i++) hw_input_bounds_add(&wells->bounds, rows[i].position, 1, 3);
    return HW_OK;
}

static hw_status take_wells(hw_context *context, wells_file *wells, hw_error *error) {
    const hw_centres *centres = &wells->centres;
    hw_series_find(&wells->series, wells->path);
    if (!wells->columns) HW_TRY(hw_error_at(error, read_catalogue(wells, error), "%s", wells->path));
    if (centres->format)
        hw_note(context->report, "%s: %zu centres from the %s, %s", wells->path, centres->count,
                centres->format,
                states_units(centres) ? "converted to the bodies' units"
                                      : "taken to be in the bodies' units, since it states none");
    else
        HW_TRY(read_table_or_snapshot(context, wells, error));
    HW_TRY(hw_context_guard(context, &wells->series, error));
    return hw_error_at(error, add_centres(context, wells, error), "%s", wells->path);
}

hw_status hw_context_take_wells(hw_context *context, const char *path, const char *columns, hw_error *error) {
    wells_file wells = {path, .columns = columns};
    hw_status status = take_wells(context, &wells, error);
    hw_buffer_free(&wells.centres.rows);
    return status;
}
