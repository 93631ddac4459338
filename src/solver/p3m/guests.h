/* Within a step, some particles of a subset drift out of their rank's domain. So for each force evaluation,
 * copies of those go to the ranks that own their tiles, and the results come back. */
#ifndef HW_SOLVER_P3M_GUESTS_H
#define HW_SOLVER_P3M_GUESTS_H

#include "base/ranks/route.h"
#include "base/workers.h"
#include "particles/domains/domains.h"

/* All zero is empty. */
typedef struct hw_guests {
    hw_particle_set set; /* copies of the particles that are in this rank's domain, as a subset */
    hw_route route;
    hw_buffer by_fate, ends; /* the subset's places: those that stay, and then those that leave */
    hw_buffer records, destinations, arrays;
} hw_guests;

/* Both are collective. The second sets the subset's accelerations and omega2 from those of its copies. */
hw_status hw_guests_send(hw_guests *guests, const hw_particle_set *subset, const hw_domains *domains,
                         hw_workers *workers, hw_error *error);
hw_status hw_guests_return(hw_guests *guests, const hw_particle_set *subset, hw_workers *workers,
                           hw_error *error);

void hw_guests_free(hw_guests *guests);

#endif
