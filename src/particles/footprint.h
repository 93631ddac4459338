/* The peak memory that a job needs, from the sizes of its parts. The system grants more memory than it has,
 * and kills the process that touches it, so a job that cannot fit must be refused before it starts. */
#ifndef HW_PARTICLES_FOOTPRINT_H
#define HW_PARTICLES_FOOTPRINT_H

#include <stdbool.h>

#include "base/memory.h"

/* What a job holds, and what it does one after another. A field is 0 for what the job does not do. */
typedef struct hw_footprint {
    double particles;
    double
        stored_bytes; /* of the columns that hold the particles' state; 0 for the least that they could be */
    double result_bytes; /* that the job itself keeps throughout */

    bool forces;          /* under either law */
    bool precise;         /* the positions are doubles */
    bool tree;            /* of the exact law */
    double solver_nodes;  /* of the exact law's mesh */
    double deposit_bytes; /* of the threads' own copies of two-dimensional meshes */
    bool stepped_copy;    /* of the world, for an output between two steps */

    bool initial_conditions, halos, subhalos, index;
    bool tracking;       /* of subhalos, between a run's steps or through snapshots */
    double largest_halo; /* its particles of every kind, once the search for subhalos knows them */
    double power_nodes;  /* of the power spectrum's mesh */
    double pixels;
} hw_footprint;

double hw_footprint_bytes(hw_footprint job);

/* Where only the count is known yet: refuses it if even the least that it needs for this use would not fit.
 */
typedef enum hw_footprint_use {
    HW_FOR_STORING,
    HW_FOR_EXACT_FORCES,
    HW_FOR_COSMOLOGICAL_RUN
} hw_footprint_use;
hw_status hw_footprint_check(uint64_t count, hw_footprint_use use, hw_error *error);

#endif
