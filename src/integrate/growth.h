/* The growth of small density perturbations in the matter, to first and second order. Radiation, neutrinos
 * and dark energy stay smooth, as they do in a run, and act only through the expansion. In Lambda-CDM it is a
 * quadrature. Otherwise the growth equations are integrated from the radiation era, as monofonIC's
 * cosmology_calculator.hh does for the first order. */
#ifndef HW_INTEGRATE_GROWTH_H
#define HW_INTEGRATE_GROWTH_H

#include "halowell/world.h"

typedef struct hw_growth {
    double factor;       /* the linear growth factor D, which is 1 at a = 1 */
    double rate;         /* f = d ln D / d ln a */
    double second_ratio; /* -D2 / D^2, which is 3/7 while matter dominates */
    double second_rate;  /* d ln D2 / d ln a */
} hw_growth;

hw_growth hw_growth_at(hw_cosmology cosmology, double a);

#endif
