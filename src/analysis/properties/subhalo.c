#include "analysis/properties/subhalo.h"

#include "analysis/mass_function.h"
#include "analysis/properties/moments.h"
#include "particles/constants.h"

static const double APERTURE_CM = 30 * HW_KILOPARSEC_CM;

typedef struct profiles {
    hw_radial_profile all, stars;
} profiles;

static void free_profiles(void *state) {
    profiles *self = state;
    hw_radial_profile_free(&self->all);
    hw_radial_profile_free(&self->stars);
}

static const hw_workspace_state PROFILES = {sizeof(profiles), free_profiles};

/* In the store's comoving lengths; not a number if their unit is unknown. */
static double aperture_radius(const hw_binding *binding) {
    hw_units units = binding->store->space.units;
    if (!(units.length_cm > 0)) return NAN;
    return APERTURE_CM / units.length_cm * (units.hubble > 0 ? units.hubble : 1) / binding->a;
}

/* The profile of all the members must still be in their order. */
static hw_status select_stars(profiles *self, hw_members bound, hw_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < bound.count; i++) count += hw_place_kind(bound.places[i]) == HW_STAR;
    HW_TRY(hw_radial_profile_begin(&self->stars, count, error));
    hw_shell *next = self->stars.shells;
    for (size_t i = 0; i < bound.count; i++)
        if (hw_place_kind(bound.places[i]) == HW_STAR) *next++ = self->all.shells[i];
    return HW_OK;
}

static hw_status measure_galaxy(profiles *self, const hw_binding *binding, hw_members bound,
                                hw_workers *workers, hw_subhalo *row, hw_error *error) {
    row->star_half_mass_radius = row->star_mass_30kpc = 0;
    if (!(row->star_mass > 0)) return HW_OK;
    HW_TRY(select_stars(self, bound, error));
    hw_radial_profile_accumulate(&self->stars, workers);
    row->star_half_mass_radius = hw_half_mass_radius(&self->stars);
    double aperture = aperture_radius(binding);
    /* The two masses are summed in different orders, and a part must not round to more than the whole. */
    row->star_mass_30kpc = isnan(aperture) ? NAN
                           : self->stars.shells[self->stars.count - 1].radius <= aperture
                               ? row->star_mass
                               : hw_mass_within(&self->stars, aperture);
    return HW_OK;
}

hw_status hw_subhalo_measure(hw_workspace *workspace, const hw_binding *binding, hw_members bound,
                             hw_place centre, hw_subhalo *row, hw_error *error) {
    profiles *self = hw_workspace_get(workspace, &PROFILES, error);
    if (!self) return HW_NO_MEMORY;
    hw_workers *workers = hw_workspace_compute(workspace).workers;
    HW_TRY(hw_radial_profile_begin(&self->all, bound.count, error));
    hw_moments moments = hw_moments_of(binding, bound, centre, workers, self->all.shells);

    const hw_table *tables = binding->store->tables;
    for (int axis = 0; axis < 3; axis++) {
        row->position[axis] = hw_table_coordinate(&tables[hw_place_kind(centre)], &binding->store->space,
                                                  axis, hw_place_slot(centre));
        row->velocity[axis] = moments.velocity[axis];
        row->angular_momentum[axis] = moments.angular_momentum[axis];
    }
    row->members = bound.count;
    row->most_bound_id = hw_table_id(&tables[hw_place_kind(bound.places[0])], hw_place_slot(bound.places[0]));
    row->mass = moments.mass;
    row->dark_mass = moments.dark_mass;
    row->gas_mass = moments.gas_mass;
    row->star_mass = moments.star_mass;
    row->black_hole_mass = moments.black_hole_mass;
    row->velocity_dispersion = moments.velocity_dispersion;
    HW_TRY(measure_galaxy(self, binding, bound, workers, row, error));

    hw_radial_profile_accumulate(&self->all, workers);
    hw_rotation_peak peak = hw_rotation_peak_of(&self->all, binding->gravity / binding->a, workers);
    row->vmax = peak.vmax;
    row->rmax = peak.rmax;
    row->half_mass_radius = hw_half_mass_radius(&self->all);
    return HW_OK;
}

void hw_subhalos_finish(hw_subhalos *subhalos, hw_subhalo *rows, const hw_space *space,
                        hw_cosmology cosmology) {
    /* Units that are per h hold 1 in its place until it is known. */
    bool lacks_hubble = space->units.hubble == 1 && cosmology.hubble == 0;
    double sum = 0, squares = 0;
    for (const hw_subhalo *row = rows; row < rows + subhalos->count; row++) {
        sum += row->star_mass;
        squares += row->star_mass * row->star_mass;
    }
    subhalos->knee = hw_knee_of(sum, squares);
    subhalos->dwarf_line = hw_dwarf_line_of(subhalos->knee);
    subhalos->galaxies = subhalos->dwarfs = 0;
    for (hw_subhalo *row = rows; row < rows + subhalos->count; row++) {
        row->dwarf = row->star_mass > 0 && row->star_mass < subhalos->dwarf_line;
        subhalos->galaxies += row->star_mass > 0;
        subhalos->dwarfs += row->dwarf;
        if (lacks_hubble && row->star_mass > 0) row->star_mass_30kpc = NAN;
    }
}
