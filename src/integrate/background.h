/* The Friedmann equation, for matter, radiation, curvature, massive neutrinos that stay smooth, and dark
 * energy with the equation of state w(a) = w0 + wa (1 - a). The terms are those of SWIFT's src/cosmology.c.
 */
#ifndef HW_INTEGRATE_BACKGROUND_H
#define HW_INTEGRATE_BACKGROUND_H

#include "halowell/world.h"
#include "particles/space.h"

/* The scale factor that stands for the Big Bang: the expansion is checked from here, and growth starts here.
 */
#define HW_PRIMORDIAL_SCALE_FACTOR 1e-8

hw_status hw_hubble_check(double hubble, hw_error *error);

/* Refuses parameters out of range, and a universe that does not expand all the way from a = 0 to 1. */
hw_status hw_cosmology_check(hw_cosmology cosmology, hw_error *error);

/* Whether it has only matter, a cosmological constant and curvature. */
bool hw_is_lambda_cdm(hw_cosmology cosmology);

/* Omega_k: what the other densities lack of 1. */
double hw_omega_curvature(hw_cosmology cosmology);

/* The mass of one neutrino in eV, with the default settled. */
double hw_neutrino_mass(hw_cosmology cosmology);

/* The sum of the neutrinos' masses in eV, which their density today implies. */
double hw_neutrino_mass_sum(hw_cosmology cosmology);

/* a^3 H^2 / H0^2, which is Omega_m while matter dominates. */
double hw_friedmann(hw_cosmology cosmology, double a);

/* E(a) = H / H0. */
double hw_expansion_rate(hw_cosmology cosmology, double a);

/* The time since the Big Bang. */
double hw_age_in_gigayears(hw_cosmology cosmology, double a);

/* H0 in the space's units, which must be known. */
double hw_hubble_rate(const hw_space *space, hw_cosmology cosmology);

/* The critical density today, in the space's units. */
double hw_critical_density(const hw_space *space, hw_cosmology cosmology);

#endif
