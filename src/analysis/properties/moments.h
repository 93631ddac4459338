/* Mass-weighted sums over a group of particles, and the bulk motion, dispersion and angular momentum that
 * follow from them. */
#ifndef HW_ANALYSIS_PROPERTIES_MOMENTS_H
#define HW_ANALYSIS_PROPERTIES_MOMENTS_H

#include "analysis/properties/radial_profile.h"
#include "analysis/subhalos/binding.h"

typedef struct hw_moments {
    double mass;
    /* Diffuse matter counts as gas, and every kind of well as a black hole. */
    double dark_mass, gas_mass, star_mass, black_hole_mass;
    double velocity[3];         /* of the centre of mass; peculiar */
    double velocity_dispersion; /* in one dimension, about that velocity, with the Hubble flow */
    double angular_momentum[3]; /* for a unit of mass, about the centre of mass; in physical lengths */
} hw_moments;

/* Also writes each member's distance from the centre, and its mass, to `shells` unless that is NULL. The sums
 * are in the members' order, for any number of threads. */
hw_moments hw_moments_of(const hw_binding *binding, hw_members members, hw_place centre, hw_workers *workers,
                         hw_shell *shells);

#endif
