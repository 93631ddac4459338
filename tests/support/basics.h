/* Small tools that every test needs. */
#ifndef TESTS_SUPPORT_BASICS_H
#define TESTS_SUPPORT_BASICS_H

#include <math.h>

#include "halowell/world.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PI 3.14159265358979323846
#define MEGAPARSEC_CM 3.0856775814913673e24

/* Zeroed, and never NULL: a test that runs out of memory stops. */
void *zeroed_array(size_t count, size_t size);

/* Stops the program if a call that only sets a test up has failed. */
void require_ok(hw_status status, const hw_error *error);

bool is_pulling_well(hw_kind kind);
bool can_own_bodies(hw_kind kind);

/* For qsort, on ids. */
int compare_ids(const void *left, const void *right);

/* The offset to the nearest periodic image. An axis with no side has no offset. The brute-force sums
 * spend most of their time here, so it is inline, and the choice of image is not a branch. */
static inline double nearest_offset(double from, double to, double side) {
    if (side == 0) return 0;
    double offset = to - from;
    if (fabs(offset) > side) offset = fmod(offset, side);
    const double shifts[] = {side, 0, -side};
    return offset + shifts[(offset >= -side / 2) + (offset > side / 2)];
}

/* Between three-axis points, of which the last is ignored in a sheet. */
double distance_squared(const double from[3], const double to[3], const double size[3]);

#endif
