/* How much room some particles fill, and their mass. Each call is collective. */
#ifndef HW_PARTICLES_EXTENT_H
#define HW_PARTICLES_EXTENT_H

#include "halowell/measures.h"
#include "particles/store.h"

/* In an open store it is that of their bulk, which leaves out strays. */
hw_extent hw_store_extent(const hw_store *store, hw_kinds kinds);

/* The block that a picture shows by default, with a margin. In a box, a side that is not cut short is the
 * box's own. A close-up of an open world is of the block between the quartiles, whose centre tails do not
 * move. */
hw_extent hw_store_frame(const hw_store *store, hw_kinds kinds, bool close_up);

/* Summed in whole numbers, so that the order of the particles changes no bit. */
typedef struct hw_mass_sums {
    double total, squares;
} hw_mass_sums;

hw_mass_sums hw_store_masses(const hw_store *store, hw_kinds kinds);

#endif
