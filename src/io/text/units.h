/* A world's units, to and from their names. */
#ifndef HW_IO_TEXT_UNITS_H
#define HW_IO_TEXT_UNITS_H

#include "base/error.h"
#include "halowell/jobs.h"
#include "particles/constants.h"

#define HW_GADGET_UNITS ((hw_units){HW_KILOPARSEC_CM, HW_GADGET_MASS_G, HW_KILOMETRE_CM, 1})

/* Whether two sizes in cgs are one unit. Codes differ in the last digits of the parsec and the Sun's mass. */
bool hw_same_unit(double cgs, double other);

/* The same, for length, mass and velocity together. */
bool hw_units_agree(hw_units one, hw_units other);

/* As hw_world_unit. `hubble` is 0 if it is not known. */
hw_unit hw_units_product(hw_units units, double hubble, int length, int mass, int velocity);

/* Names the units of length, mass and velocity. A name is empty if that unit is not known. */
void hw_units_name(const hw_world_def *def, char names[3][HW_NAME_SIZE]);

#endif
