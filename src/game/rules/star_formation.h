/* Diffuse matter lights as stars where it is dense, by a Schmidt law with a threshold (Schmidt 1959,
 * Kennicutt 1998). Supernovae limit a halo's stars by its mass (Dekel and Woo 2003), and keep the smallest
 * halos dark. */
#ifndef HW_GAME_RULES_STAR_FORMATION_H
#define HW_GAME_RULES_STAR_FORMATION_H

#include "game/rules/tick.h"

/* If either fails, no particle has changed. */

hw_status hw_form_stars(const hw_tick *tick, hw_error *error);

/* Returns the stars of a universe's smallest galaxies to the diffuse matter. */
hw_status hw_disperse_smallest_galaxies(const hw_tick *tick, hw_error *error);

/* The memory of the deposit that forming stars keeps. */
double hw_star_formation_bytes(hw_store *store);

#endif
