#include "analysis/properties/overdensity.h"

#include "integrate/background.h"
#include "particles/extent.h"

/* The first radius is this many times that at which the group's own mass has the density, and each later one
 * is between these multiples of the last. */
static const double FIRST_MARGIN = 1.05, LEAST_GROWTH = 1.25, MOST_GROWTH = 1.7;
enum { MOST_PER_MEMBER = 100 };

/* Over the critical density: Bryan and Norman's (1998) fits to spherical collapse, with and without a
 * cosmological constant. */
static double virial_overdensity(double omega_matter, bool has_dark_energy) {
    double x = omega_matter - 1;
    return 18 * M_PI * M_PI + (has_dark_energy ? 82 * x - 39 * x * x : 60 * x - 32 * x * x);
}

hw_densities hw_densities_at(const hw_space *space, const hw_clock *clock) {
    hw_cosmology cosmology = clock->cosmology;
    if (space->dimensions != 3 || !hw_units_are_known(space->units) ||
        (clock->expanding && !(cosmology.omega_matter > 0)))
        return (hw_densities){0};
    double today = hw_critical_density(space, cosmology);
    double critical = clock->expanding ? today * hw_friedmann(cosmology, clock->now) : today;
    if (!(critical > 0 && isfinite(critical))) return (hw_densities){0};
    hw_densities densities = {.of = {[HW_200_CRITICAL] = 200 * critical, [HW_500_CRITICAL] = 500 * critical}};
    if (!clock->expanding) return densities;
    densities.mean = today * cosmology.omega_matter;
    densities.of[HW_200_MEAN] = 200 * densities.mean;
    densities.of[HW_VIRIAL] =
        critical * fmax(virial_overdensity(densities.mean / critical, cosmology.omega_lambda != 0), 0);
    return densities;
}

size_t hw_first_crossing(const hw_radial_profile *profile, double searched, double density) {
    const hw_shell *shells = profile->shells;
    double per_cube = 4 * M_PI / 3 * density;
    for (size_t i = 1; i < profile->count; i++) {
        double radius = shells[i].radius;
        if (shells[i].mass < per_cube * radius * radius * radius && shells[i - 1].mass > 0) return i;
    }
    /* The next particle is unknown, so it is taken to be as heavy as the last and just beyond the search. */
    double mass = shells[profile->count - 1].mass;
    double next = 2 * mass - (profile->count > 1 ? shells[profile->count - 2].mass : 0);
    return next < per_cube * searched * searched * searched ? profile->count : 0;
}

static bool holds_larger_neighbour(const hw_sphere *sphere, hw_sphere_seed seed) {
    uint64_t alike = 0;
    for (size_t i = 0; i < sphere->members.count; i++)
        alike += hw_kinds_have(seed.kinds, hw_place_kind(sphere->members.places[i]));
    return alike > MOST_PER_MEMBER * seed.members;
}

hw_sphere_start hw_sphere_start_of(const hw_sphere_seed *seed, double density) {
    return (hw_sphere_start){seed->centre, FIRST_MARGIN * hw_radius_at_density(seed->mass, density),
                             (size_t)seed->members};
}

hw_status hw_sphere_grow(hw_workspace *workspace, const hw_sphere_search *search, hw_place centre,
                         hw_sphere_seed seed, double density, double *searched, hw_error *error) {
    hw_sphere *sphere = hw_workspace_sphere(workspace, error);
    if (!sphere) return HW_NO_MEMORY;
    for (double radius = hw_sphere_start_of(&seed, density).radius;;) {
        *searched = radius = fmin(radius, search->widest);
        HW_TRY(hw_sphere_gather(sphere, search, centre, radius, error));
        hw_radial_profile_accumulate(&sphere->profile, hw_workspace_compute(workspace).workers);
        if (radius == 0 || radius == search->widest ||
            hw_first_crossing(&sphere->profile, radius, density) > 0 || holds_larger_neighbour(sphere, seed))
            return HW_OK;
        /* The crossing cannot come before the mass so far has thinned to the density. */
        double mass = sphere->profile.shells[sphere->profile.count - 1].mass;
        radius = fmin(LEAST_GROWTH * fmax(radius, hw_radius_at_density(mass, density)), MOST_GROWTH * radius);
    }
}

typedef struct masses_job {
    double density;
    const hw_sphere_seed *seeds;
    double *masses;
} masses_job;

static hw_sphere_start start_seed(void *context, size_t seed) {
    const masses_job *job = context;
    return hw_sphere_start_of(&job->seeds[seed], job->density);
}

static hw_status find_mass(void *context, size_t seed, const hw_sphere_search *search, hw_place centre,
                           hw_workspace *workspace, hw_error *error) {
    const masses_job *job = context;
    double searched;
    HW_TRY(hw_sphere_grow(workspace, search, centre, job->seeds[seed], job->density, &searched, error));
    const hw_radial_profile *profile = &hw_workspace_sphere(workspace, error)->profile;
    size_t inside = hw_first_crossing(profile, searched, job->density);
    if (inside > 0) job->masses[seed] = profile->shells[inside - 1].mass;
    return HW_OK;
}

double hw_widest_sphere(const hw_store *store, double density) {
    return density > 0 ? hw_radius_at_density(2.5 * hw_store_masses(store, HW_ALL_KINDS).total, density) : 0;
}

hw_status hw_overdensity_masses(hw_sphere_search *search, hw_store *store, double density,
                                const hw_sphere_seed *seeds, size_t count, double *masses, hw_error *error) {
    for (size_t i = 0; i < count; i++) masses[i] = NAN;
    double widest = hw_widest_sphere(store, density);
    if (count == 0 || widest == 0) return HW_OK;
    HW_TRY(hw_sphere_search_build(search, store, widest, error));
    masses_job job = {density, seeds, .masses = masses};
    return hw_for_spheres(
        search, (hw_sphere_tasks){count, start_seed, find_mass, &job, masses, sizeof *masses}, error);
}
