/* A world's time, and the leapfrog's kick and drift factors over an interval of it, in comoving coordinates.
 * They are those of Quinn et al. (1997), as "Time-integration operators" in SWIFT's theory notes gives them.
 */
#ifndef HW_INTEGRATE_CLOCK_H
#define HW_INTEGRATE_CLOCK_H

#include "halowell/world.h"
#include "particles/space.h"

typedef struct hw_clock {
    bool expanding;
    double now; /* the scale factor where space expands, else the time */
    uint64_t steps;
    double hubble_rate; /* H at a = 1; 0 in a snapshot that was only read */
    hw_cosmology cosmology;
    double drifted_from; /* in a universe that has stopped between two steps, the end of the last; else 0 */
    double overtime;     /* in an endless universe, the seconds of play since a = 1 */
} hw_clock;

static inline double hw_clock_scale_factor(const hw_clock *clock) {
    return clock->expanding ? clock->now : 1;
}

/* The time for which space has not been expanding. */
static inline double hw_clock_time(const hw_clock *clock) {
    return clock->expanding ? clock->overtime : clock->now;
}

/* H at the clock's reading, in the space's units. 0 without expansion, or without the units and cosmology
 * that it needs. */
double hw_clock_hubble_rate(const hw_clock *clock, const hw_space *space);

/* The interval between two readings of a clock. */
typedef struct hw_span {
    const hw_clock *clock;
    double from, to;
} hw_span;

/* The interval from part `first` to part `end` of `parts` equal ones. */
hw_span hw_span_part(hw_span span, int first, int end, int parts);

/* The kick factor, the integral of dt / a. Times an acceleration, it is the change in a stored velocity. */
double hw_span_kick(hw_span span);

/* The drift factor, the integral of dt / a^2. Times a stored velocity, it is the change in position. */
double hw_span_drift(hw_span span);

/* The kick factors before and after the drift of one leapfrog step. */
typedef struct hw_kicks {
    double opening, closing;
} hw_kicks;

/* The plain leapfrog's: the kick factors of the span's two halves. */
hw_kicks hw_span_kicks(hw_span span);

/* Under a cosmology: the kicks with which a step of any length follows the growing mode of linear theory
 * exactly, as in FastPM (fastpm/libfastpm/factors.c). Unlike there, the drift factor is the plain one, so
 * that the sub-steps' drifts add up to it. Over a short span they tend to the plain kicks. */
hw_kicks hw_span_growing_mode_kicks(hw_span span);

#endif
