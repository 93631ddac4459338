/* The mass function: the number of halos or galaxies for each unit of volume and dex of mass. */
#ifndef HW_ANALYSIS_MASS_FUNCTION_H
#define HW_ANALYSIS_MASS_FUNCTION_H

#include "base/memory.h"
#include "halowell/measures.h"

/* The knee M* of a Schechter function, from the sums of the galaxies' masses and of their squares. With a
 * slope of -1.2 the mass-weighted mean is 0.8 M*. */
static inline double hw_knee_of(double sum, double squares) {
    return sum > 0 ? 1.25 * squares / sum : 0;
}

/* A lighter galaxy is a dwarf. */
static inline double hw_dwarf_line_of(double knee) {
    return knee / 50;
}

/* A halo or a galaxy. */
typedef struct hw_mass_object {
    double mass;
    uint64_t members;
} hw_mass_object;

/* A catalogue that lists every object of at least `min_members` particles. Those without mass are ignored. */
typedef struct hw_mass_sample {
    const hw_mass_object *objects;
    size_t count;
    int min_members;
    /* Where the masses are not those of the members: the mass of every particle that they count, if that is
     * the same for all. Otherwise 0. */
    double particle_mass;
} hw_mass_sample;

/* Fills a function whose volume is already set. Its rows are kept in `bins`. */
hw_status hw_mass_function_fill(hw_mass_function *function, hw_buffer *bins, hw_mass_sample sample,
                                hw_error *error);

#endif
