/* Checks of a caller's coordinates, and notes on results. */
#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

#include "analysis/properties/coverage.h"
#include "analysis/properties/overdensity.h"
#include "api/analyses/subhalos.h"
#include "api/internal/exporting.h"
#include "api/world.h"
#include "base/maths.h"
#include "particles/edit/box_fit.h"

hw_status hw_world_check_fit(const hw_world *world, const double *bodies, size_t body_count,
                             const double *wells, size_t well_count, hw_error *error) {
    const hw_space *space = &world->store.space;
    if (!space->physical) return HW_OK;
    hw_input_bounds of_bodies = {0}, of_wells = {0};
    hw_input_bounds_add(&of_bodies, bodies, body_count, (size_t)space->dimensions);
    hw_input_bounds_add(&of_wells, wells, well_count, (size_t)space->dimensions);
    HW_TRY(hw_error_at(error, hw_box_check_fit(space, &of_bodies, error), "the array of particles"));
    return hw_error_at(error, hw_wells_check_fit(&world->store, &of_bodies, &of_wells, error),
                       "the array of wells");
}

hw_status hw_world_check_gravity(hw_world *world, const hw_halos_def *def, hw_error *error) {
    /* Halos in equilibrium have about this Vmax for their one-dimensional dispersion. */
    const double vmax_per_dispersion = 1.6, tolerance = 10;
    if (!world->store.space.physical || hw_units_are_known(world->store.space.units)) return HW_OK;
    hw_halos_def measured = def ? *def : (hw_halos_def){0};
    HW_TRY(hw_world_subhalo_linking(world, &measured, error));
    measured.groups_only = false;
    hw_halos halos;
    HW_TRY(hw_halos_find(world, &measured, &halos, error));
    if (halos.count == 0 || !(halos.rows->vmax > 0)) return HW_OK;
    double suited = pow(vmax_per_dispersion * halos.rows->velocity_dispersion / halos.rows->vmax, 2);
    if (suited <= tolerance && suited >= 1 / tolerance) return HW_OK;
    return HW_FAIL(error, HW_BAD_USAGE,
                   "it states no units, and its speeds suit a G of about %.1g, not 1; give --units, such as "
                   "kpc,Msun,km/s, or none for G = 1",
                   suited);
}

__attribute__((format(printf, 2, 3))) static void add(hw_notes *notes, const char *format, ...) {
    assert(notes->count < HW_COUNT_OF(notes->lines));
    hw_note_line *line = &notes->lines[notes->count++];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text, sizeof line->text, format, arguments);
    va_end(arguments);
}

static bool is_cut_out(const hw_world *world, hw_kinds kinds) {
    return hw_world_extent(world, kinds).part < 1;
}

hw_notes hw_index_notes(const hw_world *world, const hw_index_def *def) {
    hw_notes notes = {0};
    const hw_space *space = &world->store.space;
    if (!space->physical || (def && def->reach != 0)) return notes;
    if (hw_kinds_have(hw_index_catalogue(world).def.bodies, HW_DARK))
        add(&notes, "on dark matter at the default reach these are basins, several times as heavy as a "
                    "finder's halos");
    else if (space->units.length_cm == 0 && !space->open)
        add(&notes, "with no length unit the reach is set by the box, so a centre can take the stars of "
                    "distant galaxies that have none; --units or --reach bounds it");
    return notes;
}

/* Without expansion nobody expects overdensities, so their absence needs no note. */
static void note_missing_spheres(hw_notes *notes, const hw_world *world, const hw_halos *found) {
    const hw_space *space = &world->store.space;
    if (found->count == 0 || found->def.groups_only || !world->clock.expanding || !space->physical ||
        space->dimensions != 3)
        return;
    hw_densities densities = hw_densities_at(space, &world->clock);
    hw_coverage coverage = hw_coverage_of(&world->store, densities.mean);
    if (densities.mean == 0)
        add(notes, "m200c and the other overdensities are nan, for want of %s",
            !hw_units_are_known(space->units)         ? "units; give --units"
            : world->clock.cosmology.omega_matter > 0 ? "h; give --hubble"
                                                      : "a cosmology; give --omega-m and --omega-lambda");
    else if (coverage.lacks_dark_matter)
        add(notes, "m200c and the other overdensities are nan, since the dark matter is missing");
    else if (coverage.is_cut_out && found->with_m200c < found->count)
        add(notes,
            "m200c is nan for %llu of the %zu halos, whose spheres reach beyond the cut-out or take in a far "
            "larger neighbour",
            (unsigned long long)(found->count - found->with_m200c), found->count);
    else if (coverage.is_cut_out && coverage.block.part == 1 && !space->open)
        add(notes, "the box holds less matter than its cosmology has, and m200c counts only what it holds");
}

hw_notes hw_halos_notes(const hw_world *world, const hw_halos_def *def) {
    hw_notes notes = {0};
    const hw_halos found = hw_world_halos(world);
    if (!(def && (def->volume != 0 || def->link_length != 0)) && is_cut_out(world, HW_ALL_KINDS))
        add(&notes,
            "this is a cut-out, so its mean spacing is taken over a volume of %.4g; --volume or "
            "--link-length gives another",
            found.def.volume);
    if (found.count == 0)
        add(&notes, "no group has %d members; a lower --min-members or a longer --link finds more",
            found.def.min_members);
    note_missing_spheres(&notes, world, &found);
    return notes;
}

hw_notes hw_subhalos_notes(const hw_world *world, const hw_subhalos_def *def) {
    hw_notes notes = hw_halos_notes(world, def ? &def->halos : NULL);
    const hw_subhalos found = hw_world_subhalos(world);
    bool has_units = hw_units_are_known(world->store.space.units), lacks_aperture = false;
    for (size_t i = 0; i < found.count; i++) lacks_aperture |= isnan(found.rows[i].star_mass_30kpc);
    if (found.def.unseen_mass == HW_UNSEEN_MASS_ALLOWED && !(def && def->unseen_mass))
        add(&notes,
            "there is no dark matter, so each galaxy is taken to be bound by as much as its speeds imply");
    if (found.count == 0 && hw_world_halos(world).count > 0)
        add(&notes, "no halo has %d bound particles%s", found.def.min_bound,
            has_units ? "" : " with G = 1; --units gives the true G");
    else if (lacks_aperture && has_units)
        add(&notes, "star_mass_30kpc is nan, since lengths are per h and h is not stated; give --hubble");
    return notes;
}

hw_notes hw_mass_function_notes(const hw_world *world, const hw_mass_function_def *def) {
    hw_notes notes = {0};
    hw_extent filled = hw_world_extent(world, HW_ALL_KINDS);
    if (!(def && def->volume != 0) && world->store.space.physical && filled.part < 1)
        add(&notes,
            "this is a cut-out, so its mass function is over the volume that it spans, %.4g; --volume gives "
            "another",
            filled.volume);
    return notes;
}

hw_notes hw_motion_notes(const hw_world *world) {
    hw_notes notes = {0};
    hw_world_info info = hw_world_describe(world);
    if (!info.def.physical) return notes;
    if (info.counts[HW_GAS] > 0) add(&notes, "the gas moves without pressure, under gravity alone");
    return notes;
}
