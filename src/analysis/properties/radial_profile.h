/* The mass within each radius of a centre, particle by particle, and what is read from it. The particles are
 * put in order by a most-significant-digit radix sort on the bits of their radii, which rise as the logarithm
 * does. So a halo's particles spread evenly over the buckets, and one or two passes sort them. */
#ifndef HW_ANALYSIS_PROPERTIES_RADIAL_PROFILE_H
#define HW_ANALYSIS_PROPERTIES_RADIAL_PROFILE_H

#include "base/memory.h"
#include "base/workers.h"

/* One particle. */
typedef struct hw_shell {
    double radius;
    double mass; /* its own; once the profile is accumulated, that of all the shells up to and with it */
} hw_shell;

/* All zero is empty. */
typedef struct hw_radial_profile {
    hw_shell *shells;
    size_t count;
    hw_buffer memory, spare, counts;
} hw_radial_profile;

/* Makes room for that many shells, which the caller then fills in any order. It may lower the count. */
hw_status hw_radial_profile_begin(hw_radial_profile *profile, size_t count, hw_error *error);

/* Sorts the shells and sums their masses outward. Shells of one radius keep their order. */
void hw_radial_profile_accumulate(hw_radial_profile *profile, hw_workers *workers);

void hw_radial_profile_free(hw_radial_profile *profile);

/* The rest are for an accumulated profile. */

double hw_mass_within(const hw_radial_profile *profile, double radius);

typedef struct hw_rotation_peak {
    double vmax, rmax;
} hw_rotation_peak;

/* The greatest circular velocity sqrt(G M / r). As in SUBFIND it is unsoftened, and passes
 * over the six innermost particles, whose radii are mostly chance. */
hw_rotation_peak hw_rotation_peak_of(const hw_radial_profile *profile, double gravity, hw_workers *workers);

/* Midway between the two particles that straddle half the mass; 0 without mass. */
double hw_half_mass_radius(const hw_radial_profile *profile);

#endif
