/* What the tests of the exact law share. */
#ifndef TESTS_CORE_EXACT_CHECKS_H
#define TESTS_CORE_EXACT_CHECKS_H

#include "core/checks.h"
#include "support/force_errors.h"
#include "support/gravity_sets.h"

enum { ACCURACY_COUNT = 4 };
extern const double accuracies[ACCURACY_COUNT];

#define assert_accurate(found, accuracy) check_accurate(found, accuracy, __FILE__, __LINE__)
void check_accurate(hw_force_error found, double accuracy, const char *file, int line);

/* Prints every figure before it fails, and frees both. */
void assert_meets_every_accuracy(sample *set, true_forces truth);

/* Between three-axis vectors. */
double length_3(const double value[3]);
double distance_3(const double one[3], const double other[3]);

hw_energy energy_of(hw_world *world);
hw_energy sample_energy(const sample *source);

/* Two particles on a Kepler orbit in the x-y plane, in a world that is far wider than it. */
typedef struct binary {
    double masses[2];
    double axis; /* semi-major */
    double eccentricity;
    double gravity; /* G */
    bool pinned;    /* the first of them */
} binary;

double period_of(binary pair);

/* Unsoftened, furthest apart, and with the second to the +x of the first. They get the next two ids. */
void add_binary(sample *target, binary pair, const double centre[3]);

typedef struct orbit {
    double energy_error; /* of the two alone, relative to the binary's as it was made */
    double eccentricity;
    double angle; /* of the second from the first */
} orbit;

/* Of the particles with ids 0 and 1. */
orbit orbit_now(hw_world *world, binary pair);

#endif
