#include "integrate/growth.h"

#include <math.h>

#include "base/quadrature.h"
#include "integrate/background.h"

enum { GAUSS_POINTS = 48, RUNGE_KUTTA_STEPS = 1024 };

static const double MATTER_SECOND_RATIO = 3.0 / 7;

/* ---- Lambda-CDM, where the growing mode has a closed form ---- */

/* The usual fits to the second order, as powers of Omega_m(a). */
static const double SECOND_RATIO_POWER = -1.0 / 143, SECOND_RATE_POWER = 6.0 / 11;

/* The integral of da / (a E)^3 from 0, taken over sqrt(a), in which it is smooth. D is E times this. */
static double growth_integral(hw_cosmology cosmology, double a) {
    double sum = 0;
    for (int i = 0; i < GAUSS_POINTS; i++) {
        double root, weight;
        hw_gauss_point(GAUSS_POINTS, i, &root, &weight);
        double earlier = a * root * root;
        sum += weight * 2 * a * root * pow(earlier / hw_friedmann(cosmology, earlier), 1.5);
    }
    return sum;
}

static hw_growth lambda_cdm_growth(hw_cosmology cosmology, double a) {
    double integral = growth_integral(cosmology, a), e = hw_expansion_rate(cosmology, a);
    double e_slope =
        -(1.5 * cosmology.omega_matter + hw_omega_curvature(cosmology) * a) / hw_friedmann(cosmology, a);
    double omega = cosmology.omega_matter / (a * a * a * e * e);
    return (hw_growth){.factor = e * integral / growth_integral(cosmology, 1),
                       .rate = a / (pow(a * e, 3) * integral) + e_slope,
                       .second_ratio = MATTER_SECOND_RATIO * pow(omega, SECOND_RATIO_POWER),
                       .second_rate = 2 * pow(omega, SECOND_RATE_POWER)};
}

/* ---- Any other background, by integrating the growth equations ---- */

/* Each order's growth factor, the second without its minus sign, and its momentum a^2 E dD / d ln a. */
typedef struct modes {
    double d1, p1, d2, p2;
} modes;

/* The derivatives by ln a. */
static modes derivatives(hw_cosmology cosmology, double a, modes at) {
    double e = hw_expansion_rate(cosmology, a);
    double drift = 1 / (a * a * e), kick = 1.5 * cosmology.omega_matter / (a * e);
    return (modes){drift * at.p1, kick * at.d1, drift * at.p2, kick * (at.d2 + at.d1 * at.d1)};
}

static modes advanced(modes from, double step, modes slope) {
    return (modes){from.d1 + step * slope.d1, from.p1 + step * slope.p1, from.d2 + step * slope.d2,
                   from.p2 + step * slope.p2};
}

/* Among matter and radiation alone the growing mode is Meszaros's, D = a + 2/3 a_eq, whose rate is
 * 3 Omega_m(a) / (2 + Omega_m(a)). It is the one solution that stays finite at a = 0. */
static modes primordial_modes(hw_cosmology cosmology) {
    const double a = HW_PRIMORDIAL_SCALE_FACTOR;
    double omega = cosmology.omega_matter / hw_friedmann(cosmology, a);
    double momentum = a * a * hw_expansion_rate(cosmology, a) * 3 * omega / (2 + omega);
    return (modes){1, momentum, MATTER_SECOND_RATIO, 2 * MATTER_SECOND_RATIO * momentum};
}

/* By the classical fourth-order Runge-Kutta method. */
static modes modes_at(hw_cosmology cosmology, double end) {
    double step = log(end / HW_PRIMORDIAL_SCALE_FACTOR) / RUNGE_KUTTA_STEPS, half = exp(step / 2);
    modes at = primordial_modes(cosmology);
    for (int i = 0; i < RUNGE_KUTTA_STEPS; i++) {
        double a = HW_PRIMORDIAL_SCALE_FACTOR * exp(i * step);
        modes k1 = derivatives(cosmology, a, at);
        modes k2 = derivatives(cosmology, a * half, advanced(at, step / 2, k1));
        modes k3 = derivatives(cosmology, a * half, advanced(at, step / 2, k2));
        modes k4 = derivatives(cosmology, a * half * half, advanced(at, step, k3));
        at = advanced(advanced(advanced(advanced(at, step / 6, k1), step / 3, k2), step / 3, k3), step / 6,
                      k4);
    }
    return at;
}

hw_growth hw_growth_at(hw_cosmology cosmology, double a) {
    if (hw_is_lambda_cdm(cosmology)) return lambda_cdm_growth(cosmology, a);
    modes at = modes_at(cosmology, a), slope = derivatives(cosmology, a, at);
    return (hw_growth){.factor = at.d1 / modes_at(cosmology, 1).d1,
                       .rate = slope.d1 / at.d1,
                       .second_ratio = at.d2 / (at.d1 * at.d1),
                       .second_rate = slope.d2 / at.d2};
}
