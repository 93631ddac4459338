#include "integrate/clock.h"

#include <math.h>

#include "integrate/background.h"

/* Over an interval of ln a this short, three-point Gauss-Legendre quadrature is good to a double's last few
 * digits. */
static const double LONGEST_INTERVAL = 0.05;
static const double GAUSS_OFFSET = 0.3872983346207417, GAUSS_WEIGHTS[] = {5.0 / 18, 8.0 / 18, 5.0 / 18};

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

double hw_clock_hubble_rate(const hw_clock *clock, const hw_space *space) {
    if (!clock->expanding || !hw_units_are_known(space->units) || clock->cosmology.omega_matter <= 0)
        return 0;
    return hw_hubble_rate(space, clock->cosmology) * hw_expansion_rate(clock->cosmology, clock->now);
}
