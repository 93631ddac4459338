/* Gives each satellite's bodies to its host, and sets the knee and each row's status from what they then
 * hold.
 */
#ifndef HW_ANALYSIS_GALAXY_INDEX_HAND_OVER_H
#define HW_ANALYSIS_GALAXY_INDEX_HAND_OVER_H

#include "analysis/galaxy_index/candidates.h"

/* The candidates' holders come in as the rows' hosts, and the catalogue's total_mass as the unowned bodies'.
 * Also numbers the galaxies, and raises each holder's max_speed to that of all that it holds. */
hw_status hw_hand_over(hw_catalogue *catalogue, hw_candidates *candidates, hw_store *store, hw_error *error);

#endif
