#include "integrate/background.h"

#include "base/maths.h"
#include "base/quadrature.h"
#include "particles/constants.h"

static const double LEAST_OMEGA = 1e-3, MOST_OMEGA = 10;
static const double LEAST_HUBBLE = 0.1, MOST_HUBBLE = 2;
static const double MOST_W = 5, MOST_NEUTRINO_EV = 1e3;

/* The neutrinos' temperature today, kT, and the sum of their masses for Omega_nu h^2 = 1. */
static const double NEUTRINO_TEMPERATURE_EV = 1.6819e-4, NEUTRINO_EV_PER_OMEGA = 93.14;

/* Gaussian quadrature for the Fermi-Dirac distribution of momenta, x^2 / (e^x + 1) with x = p / kT. It gives
 * the mean energy to 2e-4 at any mass. */
static const struct {
    double momentum, weight;
} FERMI_DIRAC[] = {{0.963950927, 0.175773111}, {2.531135615, 0.502187127},  {4.854159371, 0.279056932},
                   {8.127863304, 0.041478623}, {12.67655233, 0.0014972312}, {19.33645650, 6.974541e-6}};

/* How many scale factors, even in the logarithm, are searched for a halt in the expansion. */
enum { HALT_SAMPLES = 2048 };

static bool has_cosmological_constant(hw_cosmology cosmology) {
    return cosmology.one_plus_w0 == 0 && cosmology.wa == 0;
}

bool hw_is_lambda_cdm(hw_cosmology cosmology) {
    return cosmology.omega_radiation == 0 && cosmology.omega_neutrinos == 0 &&
           has_cosmological_constant(cosmology);
}

double hw_omega_curvature(hw_cosmology cosmology) {
    return 1 - cosmology.omega_matter - cosmology.omega_lambda - cosmology.omega_radiation -
           cosmology.omega_neutrinos;
}

double hw_neutrino_mass_sum(hw_cosmology cosmology) {
    return NEUTRINO_EV_PER_OMEGA * cosmology.omega_neutrinos * cosmology.hubble * cosmology.hubble;
}

double hw_neutrino_mass(hw_cosmology cosmology) {
    return cosmology.neutrino_mass > 0 ? cosmology.neutrino_mass : hw_neutrino_mass_sum(cosmology);
}

/* A neutrino's mean energy, for a mass in the same unit: kT. */
static double mean_energy(double mass) {
    double sum = 0;
    for (size_t i = 0; i < HW_COUNT_OF(FERMI_DIRAC); i++)
        sum += FERMI_DIRAC[i].weight * sqrt(FERMI_DIRAC[i].momentum * FERMI_DIRAC[i].momentum + mass * mass);
    return sum;
}

/* The neutrinos' density times a^4. It is constant while they are relativistic, and then grows as a. */
static double neutrino_term(hw_cosmology cosmology, double a) {
    if (cosmology.omega_neutrinos == 0) return 0;
    double mass = hw_neutrino_mass(cosmology) / NEUTRINO_TEMPERATURE_EV;
    return cosmology.omega_neutrinos * mean_energy(a * mass) / mean_energy(mass);
}

static double dark_energy_density(hw_cosmology cosmology, double a) {
    if (has_cosmological_constant(cosmology)) return cosmology.omega_lambda;
    return cosmology.omega_lambda *
           exp(-3 * ((cosmology.one_plus_w0 + cosmology.wa) * log(a) + cosmology.wa * (1 - a)));
}

double hw_friedmann(hw_cosmology cosmology, double a) {
    return cosmology.omega_matter +
           (hw_omega_curvature(cosmology) + dark_energy_density(cosmology, a) * a * a) * a +
           (cosmology.omega_radiation + neutrino_term(cosmology, a)) / a;
}

double hw_expansion_rate(hw_cosmology cosmology, double a) {
    return sqrt(hw_friedmann(cosmology, a) / (a * a * a));
}

/* The integral of da / (a H), taken over the root of a, in which it is smooth at the Big Bang. */
double hw_age_in_gigayears(hw_cosmology cosmology, double a) {
    const int points = 48;
    const double hubble_time = 9.777922; /* 1 / (100 km/s/Mpc) */
    double sum = 0;
    for (int i = 0; i < points; i++) {
        double place, weight;
        hw_gauss_point(points, i, &place, &weight);
        sum += weight * 2 * place * place / sqrt(hw_friedmann(cosmology, a * place * place));
    }
    return sum * a * sqrt(a) * hubble_time / cosmology.hubble;
}

double hw_hubble_rate(const hw_space *space, hw_cosmology cosmology) {
    const double per_second = 100 * HW_KILOMETRE_CM / HW_MEGAPARSEC_CM;
    /* Where lengths are per h so is the unit of time, and h cancels. */
    return per_second * space->units.length_cm / space->units.velocity_cm_s *
           (space->units.hubble > 0 ? 1 : cosmology.hubble);
}

double hw_critical_density(const hw_space *space, hw_cosmology cosmology) {
    double rate = hw_hubble_rate(space, cosmology);
    return 3 * rate * rate / (8 * M_PI * hw_space_gravity(space));
}

hw_status hw_hubble_check(double hubble, hw_error *error) {
    if (hubble >= LEAST_HUBBLE && hubble <= MOST_HUBBLE) return HW_OK;
    return HW_FAIL(error, HW_BAD_INPUT, "h is %g; it is H0 over 100 km/s/Mpc, and must be from %g to %g",
                   hubble, LEAST_HUBBLE, MOST_HUBBLE);
}

static hw_status check_ranges(hw_cosmology cosmology, hw_error *error) {
    const struct {
        const char *name;
        double value, least, most;
    } parameters[] = {{"Omega_m", cosmology.omega_matter, LEAST_OMEGA, MOST_OMEGA},
                      {"Omega_Lambda", cosmology.omega_lambda, -MOST_OMEGA, MOST_OMEGA},
                      {"Omega_r", cosmology.omega_radiation, 0, 1},
                      {"Omega_nu", cosmology.omega_neutrinos, 0, 1},
                      {"w0", cosmology.one_plus_w0 - 1, -MOST_W, MOST_W},
                      {"wa", cosmology.wa, -MOST_W, MOST_W},
                      {"the neutrino mass in eV", cosmology.neutrino_mass, 0, MOST_NEUTRINO_EV}};
    for (size_t i = 0; i < HW_COUNT_OF(parameters); i++)
        if (!(parameters[i].value >= parameters[i].least && parameters[i].value <= parameters[i].most))
            return HW_FAIL(error, HW_BAD_INPUT, "%s is %g; it must be from %g to %g", parameters[i].name,
                           parameters[i].value, parameters[i].least, parameters[i].most);
    return hw_hubble_check(cosmology.hubble, error);
}

hw_status hw_cosmology_check(hw_cosmology cosmology, hw_error *error) {
    HW_TRY(check_ranges(cosmology, error));
    /* Without a negative term the expansion can never halt. */
    if (hw_omega_curvature(cosmology) >= 0 && cosmology.omega_lambda >= 0) return HW_OK;
    for (int i = 1; i <= HALT_SAMPLES; i++) {
        double a = pow(HW_PRIMORDIAL_SCALE_FACTOR, (double)i / HALT_SAMPLES);
        if (!(hw_friedmann(cosmology, a) >= LEAST_OMEGA))
            return HW_FAIL(
                error, HW_BAD_INPUT,
                "a universe with Omega_m %g and Omega_Lambda %g had no Big Bang: followed back, its "
                "expansion halts at a = %.2g",
                cosmology.omega_matter, cosmology.omega_lambda, a);
    }
    return HW_OK;
}
