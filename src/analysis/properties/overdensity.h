/* Spherical-overdensity masses: the sphere about a centre whose mean density is a multiple of the critical or
 * the mean density of the universe. As in SOAP (SWIFTSIM/SOAP), it ends at the first particle from the centre
 * at which the mean density is below that, and particles of every kind count, bound or not. */
#ifndef HW_ANALYSIS_PROPERTIES_OVERDENSITY_H
#define HW_ANALYSIS_PROPERTIES_OVERDENSITY_H

#include "analysis/properties/sphere_tasks.h"
#include "integrate/clock.h"

typedef enum hw_overdensity {
    HW_200_CRITICAL,
    HW_200_MEAN,
    HW_500_CRITICAL,
    HW_VIRIAL,
    HW_OVERDENSITIES
} hw_overdensity;

/* In the space's comoving units. Each is 0 where the cosmology or the units do not give it. */
typedef struct hw_densities {
    double mean;
    double of[HW_OVERDENSITIES];
} hw_densities;

/* Without expansion the critical density is today's, and there is no mean density. */
hw_densities hw_densities_at(const hw_space *space, const hw_clock *clock);

/* Of the sphere that has that mass and mean density. */
static inline double hw_radius_at_density(double mass, double density) {
    return cbrt(3 * mass / (4 * M_PI * density));
}

/* Collective. A radius beyond any crossing of that density, whatever the centre. */
double hw_widest_sphere(const hw_store *store, double density);

/* The shells inside the first crossing of a density, in an accumulated profile that is whole out to
 * `searched`. 0 if the density is still above it there. */
size_t hw_first_crossing(const hw_radial_profile *profile, double searched, double density);

/* Where a sphere is centred, and the group of particles that it is expected to be about as heavy as. */
typedef struct hw_sphere_seed {
    double centre[3]; /* the position of a particle */
    double mass;
    hw_kinds kinds; /* of the group's members */
    uint64_t members;
} hw_sphere_seed;

hw_sphere_start hw_sphere_start_of(const hw_sphere_seed *seed, double density);

/* Gathers ever wider spheres until the profile, which it accumulates, crosses the density. It gives up at the
 * search's widest radius, or once the sphere holds over 100 particles of the group's kinds for each member:
 * such a sphere belongs to a larger neighbour. `searched` is the last radius. */
hw_status hw_sphere_grow(hw_workspace *workspace, const hw_sphere_search *search, hw_place centre,
                         hw_sphere_seed seed, double density, double *searched, hw_error *error);

/* Collective, with all the seeds on every rank: the mass at one density about each, or not a number where
 * there is none. It builds the search, which the caller frees. */
hw_status hw_overdensity_masses(hw_sphere_search *search, hw_store *store, double density,
                                const hw_sphere_seed *seeds, size_t count, double *masses, hw_error *error);

#endif
