#include "analysis/properties/halo.h"

#include "analysis/properties/coverage.h"
#include "analysis/properties/moments.h"
#include "analysis/properties/overdensity.h"

static const double LEAST_CONCENTRATION = 1, MOST_CONCENTRATION = 1000;

/* Fewer particles than this within R200c say nothing of a profile. */
enum { FEWEST_FOR_PROFILE = 10 };

typedef struct halos_job {
    hw_halo *rows;
    const hw_halo_centre *centres;
    hw_kinds linked;
    hw_binding binding;
    hw_densities densities;
    double lowest_density; /* 0 if there are none */
    hw_coverage coverage;
    hw_sphere_search search;
} halos_job;

static void clear_properties(hw_halo *row) {
    row->m200c = row->r200c = row->m200m = row->r200m = row->m500c = row->r500c = row->mvir = row->rvir = NAN;
    row->vmax = row->rmax = row->concentration = row->spin = row->velocity_dispersion = NAN;
    row->dark_mass = row->gas_mass = row->star_mass = row->black_hole_mass = NAN;
}

/* Over the profile's outer radius. It falls as the concentration rises. */
static double nfw_mean_radius(double c) {
    double logarithm = log1p(c), fraction = c / (1 + c);
    return (c - 2 * logarithm + fraction) / (c * (logarithm - fraction));
}

/* By the secant method in the logarithms, between which the relation is nearly straight. */
static double concentration_of(const hw_radial_profile *profile, double radius) {
    double moment = 0, mass = 0;
    for (size_t i = 0; i < profile->count; mass = profile->shells[i++].mass)
        moment += (profile->shells[i].mass - mass) * profile->shells[i].radius;
    double mean = moment / (mass * radius);
    if (mean >= nfw_mean_radius(LEAST_CONCENTRATION)) return LEAST_CONCENTRATION;
    if (mean <= nfw_mean_radius(MOST_CONCENTRATION)) return MOST_CONCENTRATION;
    double earlier = log(LEAST_CONCENTRATION),
           earlier_miss = log(nfw_mean_radius(LEAST_CONCENTRATION) / mean);
    double guess = log(MOST_CONCENTRATION);
    while (fabs(guess - earlier) > 1e-7) {
        double miss = log(nfw_mean_radius(exp(guess)) / mean);
        double next = guess - miss * (guess - earlier) / (miss - earlier_miss);
        earlier = guess;
        earlier_miss = miss;
        guess = next;
    }
    return exp(guess);
}

/* Returns how many shells are within R200c, or 0. */
static size_t read_overdensities(const halos_job *job, const hw_radial_profile *profile, double searched,
                                 hw_halo *row) {
    double *const fields[HW_OVERDENSITIES][2] = {[HW_200_CRITICAL] = {&row->m200c, &row->r200c},
                                                 [HW_200_MEAN] = {&row->m200m, &row->r200m},
                                                 [HW_500_CRITICAL] = {&row->m500c, &row->r500c},
                                                 [HW_VIRIAL] = {&row->mvir, &row->rvir}};
    size_t within_r200c = 0;
    for (hw_overdensity which = 0; which < HW_OVERDENSITIES; which++) {
        double density = job->densities.of[which];
        size_t inside = density > 0 ? hw_first_crossing(profile, searched, density) : 0;
        if (inside == 0) continue;
        double mass = profile->shells[inside - 1].mass, radius = hw_radius_at_density(mass, density);
        if (!hw_coverage_holds(&job->coverage, job->search.space, row->position, radius)) continue;
        *fields[which][0] = mass;
        *fields[which][1] = radius;
        if (which == HW_200_CRITICAL) within_r200c = inside;
    }
    return within_r200c;
}

/* From the sphere's members. Returns the size of their specific angular momentum. */
static double read_moments(const halos_job *job, size_t halo, const hw_sphere *sphere, hw_workers *workers) {
    hw_halo *row = &job->rows[halo];
    hw_moments moments =
        hw_moments_of(&job->binding, sphere->members, job->centres[halo].place, workers, NULL);
    row->velocity_dispersion = moments.velocity_dispersion;
    row->dark_mass = moments.dark_mass;
    row->gas_mass = moments.gas_mass;
    row->star_mass = moments.star_mass;
    row->black_hole_mass = moments.black_hole_mass;
    const double *j = moments.angular_momentum;
    return sqrt(j[0] * j[0] + j[1] * j[1] + j[2] * j[2]);
}

static void read_peak(const halos_job *job, const hw_radial_profile *profile, hw_halo *row) {
    hw_rotation_peak peak = hw_rotation_peak_of(profile, job->binding.gravity / job->binding.a);
    row->vmax = peak.vmax;
    row->rmax = peak.rmax;
}

/* The sphere's profile has been cut short at R200c. */
static hw_status measure_within_r200c(const halos_job *job, size_t halo, hw_sphere *sphere,
                                      hw_workers *workers, hw_error *error) {
    hw_halo *row = &job->rows[halo];
    read_peak(job, &sphere->profile, row);
    row->concentration = concentration_of(&sphere->profile, row->r200c);
    double outermost = sphere->profile.shells[sphere->profile.count - 1].radius;
    HW_TRY(hw_sphere_gather(sphere, &job->search, job->centres[halo].place, outermost, error));
    row->spin = read_moments(job, halo, sphere, workers) /
                sqrt(2 * job->binding.gravity * row->m200c * row->r200c * job->binding.a);
    return HW_OK;
}

static hw_status measure_within_group(const halos_job *job, size_t halo, hw_sphere *sphere,
                                      hw_workers *workers, hw_error *error) {
    double radius = fmin(job->centres[halo].farthest, job->search.widest);
    HW_TRY(hw_sphere_gather(sphere, &job->search, job->centres[halo].place, radius, error));
    read_moments(job, halo, sphere, workers);
    hw_radial_profile_accumulate(&sphere->profile, workers);
    read_peak(job, &sphere->profile, &job->rows[halo]);
    return HW_OK;
}

static size_t halo_size(void *context, size_t halo) {
    return (size_t)((const halos_job *)context)->rows[halo].members;
}

static hw_status measure_halo(void *context, size_t halo, hw_workspace *workspace, hw_error *error) {
    const halos_job *job = context;
    hw_halo *row = &job->rows[halo];
    hw_workers *workers = hw_workspace_compute(workspace).workers;
    hw_sphere *sphere = hw_workspace_sphere(workspace, error);
    if (!sphere) return HW_NO_MEMORY;
    size_t inside = 0;
    if (job->lowest_density > 0 && row->mass > 0) {
        hw_sphere_seed seed = {job->centres[halo].place, row->mass, job->linked, row->members};
        double searched;
        HW_TRY(hw_sphere_grow(workspace, &job->search, seed, job->lowest_density, &searched, error));
        inside = sphere->profile.count = read_overdensities(job, &sphere->profile, searched, row);
    }
    return (inside >= FEWEST_FOR_PROFILE ? measure_within_r200c : measure_within_group)(job, halo, sphere,
                                                                                        workers, error);
}

static double lowest_density(const hw_densities *densities) {
    double lowest = densities->of[HW_200_CRITICAL];
    for (hw_overdensity which = 0; which < HW_OVERDENSITIES; which++)
        if (densities->of[which] > 0) lowest = fmin(lowest, densities->of[which]);
    return lowest;
}

static hw_status measure_halos(halos_job *job, const hw_halos *halos, hw_store *store, const hw_clock *clock,
                               hw_error *error) {
    job->densities = hw_densities_at(&store->space, clock);
    job->coverage = hw_coverage_of(store, job->densities.mean);
    job->lowest_density = job->coverage.lacks_dark_matter ? 0 : lowest_density(&job->densities);
    double widest = fmax(hw_widest_sphere(store, job->lowest_density), halos->def.link_length);
    for (size_t halo = 0; halo < halos->count; halo++) widest = fmax(widest, job->centres[halo].farthest);
    HW_TRY(hw_sphere_search_build(&job->search, store, widest, error));
    job->binding =
        (hw_binding){store, job->search.particles, hw_clock_scale_factor(clock),
                     hw_clock_hubble_rate(clock, &store->space), .gravity = hw_space_gravity(&store->space)};
    return hw_for_groups(hw_store_compute(store),
                         (hw_group_tasks){halos->count, halo_size, measure_halo, job}, error);
}

hw_status hw_halos_find_and_measure(hw_fof *fof, hw_store *store, hw_halos_def def, const hw_clock *clock,
                                    hw_error *error) {
    hw_halos *halos = &fof->halos;
    bool has_spheres = !def.groups_only && store->space.dimensions == 3;
    hw_fof_extras extras = {0};
    hw_status status = hw_fof_find_keeping(fof, store, def, hw_clock_scale_factor(clock),
                                           has_spheres ? &extras : NULL, error);
    halos_job job = {fof->rows.data, extras.centres.data, halos->def.bodies, .search.tree = extras.tree};
    size_t count = status == HW_OK ? halos->count : 0;
    for (size_t halo = 0; halo < count; halo++) clear_properties(&job.rows[halo]);
    if (has_spheres && count > 0) status = measure_halos(&job, halos, store, clock, error);
    for (size_t halo = 0; halo < count; halo++) halos->with_m200c += !isnan(job.rows[halo].m200c);
    hw_sphere_search_free(&job.search);
    hw_buffer_free(&extras.centres);
    return status;
}
