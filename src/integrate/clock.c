#include "integrate/clock.h"

#include <math.h>

#include "integrate/background.h"
#include "integrate/growth.h"

/* Over an interval of ln a this short, three-point Gauss-Legendre quadrature is good to a double's last few
 * digits. */
static const double LONGEST_INTERVAL = 0.05;
static const double GAUSS_OFFSET = 0.3872983346207417, GAUSS_WEIGHTS[] = {5.0 / 18, 8.0 / 18, 5.0 / 18};

/* Over a shorter interval of ln a, plain kicks follow the growing mode to within rounding, and differences of
 * the growth factor would lose their digits. */
static const double SHORTEST_GROWTH_INTERVAL = 1e-3;

hw_span hw_span_part(hw_span span, int first, int end, int parts) {
    double length = (span.to - span.from) / parts;
    return (hw_span){span.clock, span.from + first * length,
                     end == parts ? span.to : span.from + end * length};
}

static bool is_einstein_de_sitter(const hw_clock *clock) {
    return clock->cosmology.omega_matter == 1 && clock->cosmology.omega_lambda == 0 &&
           hw_is_lambda_cdm(clock->cosmology);
}

/* The integral of dt / a^power. A reversed span gives exactly its negative. */
static double integral(hw_span span, int power) {
    if (span.to < span.from) return -integral((hw_span){span.clock, span.to, span.from}, power);
    double length = log1p((span.to - span.from) / span.from), sum = 0;
    int intervals = 1 + (int)(length / LONGEST_INTERVAL);
    for (int interval = 0; interval < intervals; interval++) {
        for (int point = 0; point < 3; point++) {
            double a = span.from * exp(length * (interval + 0.5 + (point - 1) * GAUSS_OFFSET) / intervals);
            sum += GAUSS_WEIGHTS[point] /
                   ((power == 1 ? a : a * a) * hw_expansion_rate(span.clock->cosmology, a));
        }
    }
    return sum * length / intervals / span.clock->hubble_rate;
}

double hw_span_kick(hw_span span) {
    if (!span.clock->expanding) return span.to - span.from;
    if (!is_einstein_de_sitter(span.clock)) return integral(span, 1);
    return 2 * (sqrt(span.to) - sqrt(span.from)) / span.clock->hubble_rate;
}

double hw_span_drift(hw_span span) {
    if (!span.clock->expanding) return span.to - span.from;
    if (!is_einstein_de_sitter(span.clock)) return integral(span, 2);
    return 2 * (1 / sqrt(span.from) - 1 / sqrt(span.to)) / span.clock->hubble_rate;
}

hw_kicks hw_span_kicks(hw_span span) {
    return (hw_kicks){hw_span_kick(hw_span_part(span, 0, 1, 2)), hw_span_kick(hw_span_part(span, 1, 2, 2))};
}

/* A particle's displacement, stored velocity and acceleration in the growing mode. */
typedef struct growing_mode {
    double displacement, velocity, acceleration;
} growing_mode;

static growing_mode growing_mode_at(const hw_clock *clock, double a) {
    hw_growth growth = hw_growth_at(clock->cosmology, a);
    double today = clock->hubble_rate, rate = today * hw_expansion_rate(clock->cosmology, a);
    return (growing_mode){growth.factor, a * a * rate * growth.rate * growth.factor,
                          1.5 * clock->cosmology.omega_matter * today * today * growth.factor};
}

hw_kicks hw_span_growing_mode_kicks(hw_span span) {
    if (span.to < span.from * (1 + SHORTEST_GROWTH_INTERVAL)) return hw_span_kicks(span);
    growing_mode start = growing_mode_at(span.clock, span.from), end = growing_mode_at(span.clock, span.to);
    double mean_velocity = (end.displacement - start.displacement) / hw_span_drift(span);
    return (hw_kicks){(mean_velocity - start.velocity) / start.acceleration,
                      (end.velocity - mean_velocity) / end.acceleration};
}

double hw_clock_hubble_rate(const hw_clock *clock, const hw_space *space) {
    if (!clock->expanding || !hw_units_are_known(space->units) || clock->cosmology.omega_matter <= 0)
        return 0;
    return hw_hubble_rate(space, clock->cosmology) * hw_expansion_rate(clock->cosmology, clock->now);
}
