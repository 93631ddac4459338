/* A copy of some particles in physical phase space, as floats. Positions and velocities are relative to one
 * of them, and the velocities include the Hubble flow. The units are the copy's own, chosen so that G is 1
 * and everything fits in floats. */
#ifndef HW_ANALYSIS_SUBHALOS_SAMPLE_H
#define HW_ANALYSIS_SUBHALOS_SAMPLE_H

#include "analysis/subhalos/binding.h"

/* Black holes go with the stars, among which they move. */
typedef enum hw_species { HW_DARK_SPECIES, HW_GAS_SPECIES, HW_STELLAR_SPECIES, HW_SPECIES_COUNT } hw_species;

enum {
    HW_SAMPLE_VELOCITY = 3,
    HW_PHASE_AXES = 6,
    HW_SAMPLE_MASS = 6,
    HW_SAMPLE_SOFTENING,
    HW_SAMPLE_SPECIES, /* an hw_species */
    HW_SAMPLE_FIELDS
};

/* All zero is empty. */
typedef struct hw_sample {
    size_t count;
    float *fields[HW_SAMPLE_FIELDS]; /* x, y and z, and then those above; each has room for whole vectors */
    hw_buffer buffer;
} hw_sample;

static inline hw_species hw_sample_species(const hw_sample *sample, size_t index) {
    return (hw_species)(int)sample->fields[HW_SAMPLE_SPECIES][index];
}

/* There must be at least one member. */
hw_status hw_sample_gather(hw_sample *sample, const hw_binding *binding, hw_members members,
                           hw_workers *workers, hw_error *error);

/* Makes room for that many particles, and keeps none. */
hw_status hw_sample_reserve(hw_sample *sample, size_t count, hw_error *error);

#endif
