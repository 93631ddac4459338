/* Tables of numbers, to and from the program. */
#ifndef TESTS_FILES_NUMBERS_H
#define TESTS_FILES_NUMBERS_H

#include "core/exact_checks.h"
#include "files/shell.h"

#define HALO_COLUMNS                                                                                         \
    "id,kind,x,y,z,vx,vy,vz,mass,members,m200c,r200c,m200m,r200m,m500c,r500c,mvir,rvir,vmax,rmax,"           \
    "concentration,spin,velocity_dispersion,dark_mass,gas_mass,star_mass,black_hole_mass"

#define SUBHALO_COLUMNS                                                                                      \
    "id,halo,parent,central,x,y,z,vx,vy,vz,mass,members,vmax,rmax,half_mass_radius,dark_mass,"               \
    "gas_mass,star_mass,black_hole_mass,star_half_mass_radius,star_mass_30kpc,dwarf,velocity_dispersion,"    \
    "jx,jy,jz,most_bound_id"
#define MASS_FUNCTION_COLUMNS "mass,mass_low,mass_high,count,number_density,error"

typedef struct numbers {
    size_t rows, columns;
    double *cells; /* row by row; a word or a gap is a NaN. The caller frees them */
    const char *header;
} numbers;

/* Fails the test unless the file has that header, and a cell for each name in every row. */
numbers read_numbers(const char *path, const char *header);

const double *row_of(const numbers *table, size_t row);

/* The cell in the column of that name. */
const double *cell_of(const numbers *table, size_t row, const char *name);

/* With ids, positions, velocities and masses, and softenings where the first particle names one. */
void write_sample(const char *path, const sample *source);

/* Adds the positions, velocities and masses of a volume's table or snapshot, as `convert` gives them. */
void read_volume(const char *path, sample *target);

#endif
