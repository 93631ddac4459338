/* Whether an id names the same particle in one snapshot after another. Some converters number the particles
 * afresh in every file, and trees from such files would look whole and mean nothing. */
#ifndef HW_JOBS_TREES_LASTING_IDS_H
#define HW_JOBS_TREES_LASTING_IDS_H

#include "halowell/halowell.h"

enum { HW_SAMPLED_IDS = 1024 };

/* Particles of the snapshot before. All zero before the first. */
typedef struct hw_id_sample {
    hw_particle particles[HW_SAMPLED_IDS];
    size_t count;
} hw_id_sample;

/* Refuses a world whose ids do not follow on from the sample's. Then samples it. */
hw_status hw_check_lasting_ids(hw_id_sample *sample, hw_world *world, hw_error *error);

#endif
