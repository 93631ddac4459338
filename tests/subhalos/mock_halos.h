/* Halos in equilibrium, whose true members are known. */
#ifndef TESTS_SUBHALOS_MOCK_HALOS_H
#define TESTS_SUBHALOS_MOCK_HALOS_H

#include "core/checks.h"
#include "halowell/halowell.h"

/* Hernquist's sphere with isotropic velocities, out to ten scale radii, in units in which G is 1. */
typedef struct mock_halo {
    size_t count; /* of particles, each of mass 1 */
    double scale;
    double position[3], velocity[3];
    double star_share; /* roughly: the most bound particles are stars, and the rest are dark */
} mock_halo;

void add_mock_halo(sample *target, rng *random, mock_halo halo);

double mock_vmax(mock_halo halo);

hw_subhalos subhalos_of(hw_world *world, hw_subhalos_def def);

/* The row that holds most of those particles, or HW_NOBODY. */
int32_t subhalo_holding(const hw_subhalos *subhalos, size_t first, size_t count);

#endif
