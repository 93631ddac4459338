#include "analysis/properties/halo.h"

#include "analysis/properties/coverage.h"
#include "analysis/properties/moments.h"
#include "analysis/properties/overdensity.h"

static const double LEAST_CONCENTRATION = 1, MOST_CONCENTRATION = 1000;

/* Fewer particles than this within R200c say nothing of a profile. */
enum { FEWEST_FOR_PROFILE = 10 };

typedef struct halos_job {
    hw_halo *rows;
    const double *group_radii;
    hw_kinds linked;
    hw_binding binding; /* without its particles */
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
        if (!hw_coverage_holds(&job->coverage, &job->search.store->space, row->position, radius)) continue;
        *fields[which][0] = mass;
        *fields[which][1] = radius;
        if (which == HW_200_CRITICAL) within_r200c = inside;
    }
    return within_r200c;
}

/* One halo, and the search that has the particles round it. */
typedef struct halo_task {
    hw_halo *row;
    const hw_sphere_search *search;
    hw_place centre;
    hw_binding binding;
    hw_sphere *sphere;
    hw_workers *workers;
} halo_task;

/* From the sphere's members. Returns the size of their specific angular momentum. */
static double read_moments(const halo_task *task) {
    hw_halo *row = task->row;
    hw_moments moments =
        hw_moments_of(&task->binding, task->sphere->members, task->centre, task->workers, NULL);
    row->velocity_dispersion = moments.velocity_dispersion;
    row->dark_mass = moments.dark_mass;
    row->gas_mass = moments.gas_mass;
    row->star_mass = moments.star_mass;
    row->black_hole_mass = moments.black_hole_mass;
    const double *j = moments.angular_momentum;
    return sqrt(j[0] * j[0] + j[1] * j[1] + j[2] * j[2]);
}

static void read_peak(const halo_task *task) {
    hw_rotation_peak peak =
        hw_rotation_peak_of(&task->sphere->profile, task->binding.gravity / task->binding.a, task->workers);
    task->row->vmax = peak.vmax;
    task->row->rmax = peak.rmax;
}

/* The sphere's profile has been cut short at R200c. */
static hw_status measure_within_r200c(const halo_task *task, hw_error *error) {
    hw_halo *row = task->row;
    const hw_radial_profile *profile = &task->sphere->profile;
    read_peak(task);
    row->concentration = concentration_of(profile, row->r200c);
    HW_TRY(hw_sphere_gather(task->sphere, task->search, task->centre,
                            profile->shells[profile->count - 1].radius, error));
    row->spin =
        read_moments(task) / sqrt(2 * task->binding.gravity * row->m200c * row->r200c * task->binding.a);
    return HW_OK;
}

static hw_status measure_within(const halo_task *task, double radius, hw_error *error) {
    HW_TRY(hw_sphere_gather(task->sphere, task->search, task->centre, fmin(radius, task->search->widest),
                            error));
    read_moments(task);
    hw_radial_profile_accumulate(&task->sphere->profile, task->workers);
    read_peak(task);
    return HW_OK;
}

static bool has_overdensities(const halos_job *job, const hw_halo *row) {
    return job->lowest_density > 0 && row->mass > 0;
}

static hw_sphere_seed seed_of(const halos_job *job, const hw_halo *row) {
    return (hw_sphere_seed){.mass = row->mass, job->linked, row->members};
}

static hw_sphere_start start_halo(void *context, size_t halo) {
    const halos_job *job = context;
    const hw_halo *row = &job->rows[halo];
    hw_sphere_seed seed = seed_of(job, row);
    double radius = has_overdensities(job, row) ? hw_sphere_start_of(&seed, job->lowest_density).radius
                                                : job->group_radii[halo];
    return (hw_sphere_start){row->position, radius, (size_t)row->members};
}

static hw_status measure_halo(void *context, size_t halo, const hw_sphere_search *search, hw_place centre,
                              hw_workspace *workspace, hw_error *error) {
    const halos_job *job = context;
    halo_task task = {&job->rows[halo],
                      search,
                      centre,
                      job->binding,
                      hw_workspace_sphere(workspace, error),
                      hw_workspace_compute(workspace).workers};
    task.binding.store = search->store;
    task.binding.particles = search->particles;
    hw_radial_profile *profile = &task.sphere->profile;
    if (has_overdensities(job, task.row)) {
        double searched;
        HW_TRY(hw_sphere_grow(workspace, search, centre, seed_of(job, task.row), job->lowest_density,
                              &searched, error));
        profile->count = read_overdensities(job, profile, searched, task.row);
        if (profile->count >= FEWEST_FOR_PROFILE) return measure_within_r200c(&task, error);
    }
    return measure_within(&task, job->group_radii[halo], error);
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
    for (size_t halo = 0; halo < halos->count; halo++) widest = fmax(widest, job->group_radii[halo]);
    HW_TRY(hw_sphere_search_build(&job->search, store, widest, error));
    job->binding = (hw_binding){.a = hw_clock_scale_factor(clock),
                                .hubble = hw_clock_hubble_rate(clock, &store->space),
                                .gravity = hw_space_gravity(&store->space)};
    return hw_for_spheres(
        &job->search,
        (hw_sphere_tasks){halos->count, start_halo, measure_halo, job, job->rows, sizeof(hw_halo)}, error);
}

hw_status hw_halos_find_and_measure(hw_fof *fof, hw_store *store, hw_halos_def def, const hw_clock *clock,
                                    hw_error *error) {
    hw_halos *halos = &fof->halos;
    bool has_spheres = !def.groups_only && store->space.dimensions == 3;
    hw_fof_extras extras = {0};
    hw_status status =
        hw_fof_find(fof, store, def, hw_clock_scale_factor(clock), has_spheres ? &extras : NULL, error);
    halos_job job = {fof->rows.data, extras.radii.data, halos->def.bodies, .search.tree = extras.tree};
    size_t count = status == HW_OK ? halos->count : 0;
    for (size_t halo = 0; halo < count; halo++) clear_properties(&job.rows[halo]);
    if (has_spheres && count > 0) status = measure_halos(&job, halos, store, clock, error);
    for (size_t halo = 0; halo < count; halo++) halos->with_m200c += !isnan(job.rows[halo].m200c);
    hw_sphere_search_free(&job.search);
    hw_buffer_free(&extras.radii);
    return status;
}
