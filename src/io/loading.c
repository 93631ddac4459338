#include "io/loading.h"

#include "api/internal/importing.h"
#include "api/internal/sharing.h"
#include "integrate/background.h"
#include "io/notes.h"
#include "io/text/units.h"

/* The box of a file that states none. It is wide, since wrapping positions takes time. */
static const double PLACEHOLDER_SIDE = 1e9;

static hw_status apply_size(const hw_job *job, hw_world_def *def, int dimensions, hw_error *error) {
    const char *option = job->physical ? "--box" : "--field";
    if (job->sides != 1 && job->sides != dimensions)
        return HW_FAIL(error, HW_BAD_INPUT, "%s has %d sides, but the file is a %s", option, job->sides,
                       dimensions == 3 ? "volume: it has z" : "sheet: it has no z");
    def->physical = job->physical;
    for (int axis = 0; axis < dimensions; axis++) {
        def->size[axis] = job->size[job->sides == 1 ? 0 : axis];
        if (def->size[axis] == 0)
            return HW_FAIL(error, HW_BAD_INPUT, "a side of %s is 0; it must be positive", option);
    }
    return HW_OK;
}

void hw_override_background(const hw_job *job, hw_cosmology *cosmology) {
    const hw_cosmology_options *given = &job->cosmology;
    if (given->omega_matter) cosmology->omega_matter = *given->omega_matter;
    if (given->w0) cosmology->one_plus_w0 = 1 + *given->w0;
    if (given->wa) cosmology->wa = *given->wa;
    /* The dark energy makes room for these two, so that a flat universe stays flat. */
    cosmology->omega_lambda +=
        (given->omega_radiation ? cosmology->omega_radiation - *given->omega_radiation : 0) +
        (given->omega_neutrinos ? cosmology->omega_neutrinos - *given->omega_neutrinos : 0);
    if (given->omega_lambda) cosmology->omega_lambda = *given->omega_lambda;
    if (given->omega_radiation) cosmology->omega_radiation = *given->omega_radiation;
    if (given->omega_neutrinos) {
        cosmology->omega_neutrinos = *given->omega_neutrinos;
        cosmology->neutrino_mass = 0;
    }
}

static hw_status apply_cosmology(const hw_job *job, hw_units *units, hw_clock *clock, hw_error *error) {
    if (job->cosmology.hubble && units->length_cm == 0 && !clock->expanding)
        return HW_FAIL(error, HW_BAD_USAGE, "--hubble means nothing without --units");
    if (job->cosmology.hubble) clock->cosmology.hubble = *job->cosmology.hubble;
    if (units->hubble > 0 && clock->cosmology.hubble > 0) units->hubble = clock->cosmology.hubble;
    hw_cosmology cosmology = clock->cosmology;
    if (!isfinite(cosmology.omega_matter + cosmology.omega_lambda + cosmology.hubble) || cosmology.hubble < 0)
        return HW_FAIL(error, HW_BAD_INPUT,
                       "its cosmology is impossible: Omega_m %g, Omega_Lambda %g and h %g",
                       cosmology.omega_matter, cosmology.omega_lambda, cosmology.hubble);
    if (!isfinite(cosmology.omega_radiation + cosmology.omega_neutrinos + cosmology.neutrino_mass +
                  cosmology.one_plus_w0 + cosmology.wa))
        return HW_FAIL(error, HW_BAD_INPUT,
                       "its cosmology is impossible: Omega_r %g, Omega_nu %g of %g eV, w0 %g and wa %g",
                       cosmology.omega_radiation, cosmology.omega_neutrinos, cosmology.neutrino_mass,
                       cosmology.one_plus_w0 - 1, cosmology.wa);
    return job->cosmology.hubble ? hw_blame_options(hw_hubble_check(cosmology.hubble, error), error) : HW_OK;
}

static hw_status choose_space(hw_loading *loading, hw_world_def *def, int dimensions, hw_error *error) {
    const hw_job *job = loading->job;
    if (job->open && job->sides > 0)
        return HW_FAIL(error, HW_BAD_USAGE, "give --open or %s, not both",
                       job->physical ? "--box" : "--field");
    if (job->open && def->size[0] != 0 && !def->physical)
        return HW_FAIL(error, HW_BAD_USAGE, "it is a game's field, which is periodic; leave out --open");
    def->open = job->open || (def->open && job->sides == 0);
    loading->has_box = !def->open && (job->sides > 0 || def->size[0] != 0);
    if (job->sides > 0) return apply_size(job, def, dimensions, error);
    if (loading->has_box) return HW_OK;
    if (!def->open && !loading->box_optional)
        return HW_FAIL(
            error, HW_BAD_USAGE,
            "it states no box: give --open for an isolated system, --box SIDE for a periodic one in "
            "physical units, or --field WIDTHxHEIGHT for cells");
    def->physical |= def->open;
    for (int axis = 0; axis < 3; axis++) def->size[axis] = axis < dimensions ? PLACEHOLDER_SIDE : 0;
    return HW_OK;
}

hw_status hw_loading_begin(hw_loading *loading, hw_world_def stated, hw_clock clock, int dimensions,
                           hw_error *error) {
    const hw_job *job = loading->job;
    hw_world_def def = stated;
    def.threads = job->threads;
    def.lattice_only = loading->only_analyses || clock.expanding;
    HW_TRY(choose_space(loading, &def, dimensions, error));
    if (job->units && !def.physical)
        return HW_FAIL(error, HW_BAD_USAGE,
                       "--units needs --box or --open: a field is in cells and drawn mass");
    if (!def.physical && hw_has_cosmology_options(job))
        return HW_FAIL(error, HW_BAD_USAGE,
                       "--omega-m, --hubble and the other options of a cosmology do not apply to a field, "
                       "which is in cells");
    if (job->units) HW_TRY(hw_units_parse(job->units, &def.units, error));
    HW_TRY(apply_cosmology(job, &def.units, &clock, error));
    HW_TRY(hw_world_create(&def, &loading->world, error));
    hw_world_set_stated_clock(loading->world, clock);
    return HW_OK;
}

hw_row_block hw_loading_block(const hw_loading *loading, uint64_t rows) {
    int rank = hw_rank(loading->ranks), count = hw_rank_count(loading->ranks);
    return (hw_row_block){hw_block_start(rows, rank, count), hw_block_start(rows, rank + 1, count)};
}

hw_row_block hw_block_within(hw_row_block block, uint64_t start, uint64_t count) {
    return (hw_row_block){HW_MIN(HW_MAX(block.first, start) - start, count),
                          HW_MIN(HW_MAX(block.end, start) - start, count)};
}

hw_status hw_loading_check_count(const hw_loading *loading, uint64_t count, hw_error *error) {
    hw_status status = hw_world_check_count(hw_block_start(count, 1, hw_rank_count(loading->ranks)), error);
    return loading->ranks ? hw_error_at(error, status, "on each of %d ranks", hw_rank_count(loading->ranks))
                          : status;
}

static void join_bounds(hw_input_bounds *bounds, hw_ranks *ranks) {
    double extremes[2][3];
    for (int axis = 0; axis < 3; axis++) {
        extremes[0][axis] = bounds->count > 0 ? -bounds->low[axis] : -INFINITY;
        extremes[1][axis] = bounds->count > 0 ? bounds->high[axis] : -INFINITY;
    }
    hw_ranks_maxima(ranks, extremes[0], sizeof extremes / sizeof(double));
    bounds->count = hw_ranks_total(ranks, bounds->count);
    for (int axis = 0; axis < 3 && bounds->count > 0; axis++) {
        bounds->low[axis] = -extremes[0][axis];
        bounds->high[axis] = extremes[1][axis];
    }
}

hw_status hw_loading_join(hw_loading *loading, uint64_t *keys, hw_error *error) {
    join_bounds(&loading->bounds, loading->ranks);
    return keys ? hw_world_join_in_order(loading->world, loading->ranks, keys, error)
                : hw_world_join(loading->world, loading->ranks, false, error);
}

hw_status hw_suggest_wrap(hw_status status, const char *remedy, hw_error *error) {
    if (status == HW_OK || !error) return status;
    hw_error cause = *error;
    return HW_FAIL(error, status, "%s; %s, or give --wrap to take them as they are", cause.message, remedy);
}

hw_status hw_loading_check_box(const hw_loading *loading, hw_error *error) {
    if (!loading->has_box || loading->job->wrap) return HW_OK;
    if (!loading->box_optional || loading->job->sides > 0)
        return hw_suggest_wrap(hw_world_check_box_fit(loading->world, &loading->bounds, error),
                               "give a --box that holds them, in their unit, or --open", error);
    hw_error misfit;
    if (hw_world_check_box_fit(loading->world, &loading->bounds, &misfit) != HW_OK)
        hw_note(loading->report, "%s: %s, so other commands need --box or --wrap", loading->job->input,
                misfit.message);
    return HW_OK;
}
