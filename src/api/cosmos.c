/* Making volumes expand under a cosmology, and moving them along its timeline. */
#include "api/internal/importing.h"
#include "api/internal/running.h"
#include "api/internal/sharing.h"
#include "api/world.h"
#include "cosmology/initial_conditions_2lpt.h"
#include "integrate/background.h"
#include "integrate/growth.h"
#include "particles/constants.h"
#include "particles/extent.h"
#include "particles/footprint.h"

/* Above the most, squared wave numbers would not fit in 32 bits. */
enum { FEWEST_ACROSS = 4, MOST_ACROSS = 1 << 15 };

static const double SMALLEST_BOX = 1e-3, LARGEST_BOX = 1e6; /* Mpc/h */

/* Codes that count massive neutrinos in Omega_m leave them out of the particles, which then lack up to this
 * part of it. A run treats the missing part as smooth matter. */
static const double DENSITY_TOLERANCE = 0.02;

/* Modes near a particle lattice's Nyquist wave number grow too slowly until the lattice breaks up. So the
 * best start is the latest at which 2LPT is still accurate, judged by the rms density contrast. */
static const double LATEST_START = 24, MOST_STARTING_SIGMA = 0.15;

/* Before halos can form, this many steps are taken as one, since the kicks follow linear growth exactly. */
static const double EARLY_STRIDE = 4;

/* With particles of at least this mass, in Msun, the first halos form after HW_LATE_EPOCH. Lighter particles
 * resolve a higher density contrast, so that scale factor falls roughly as this power of their mass. Should
 * halos form earlier still, the time-step criterion divides the steps. */
static const double LATE_FORMING_MASS = 1e10, FORMATION_POWER = 0.08;

hw_cosmos_def hw_cosmos_defaults(void) {
    return (hw_cosmos_def){.box = 100,
                           .particles = 64,
                           .cosmology = {.omega_matter = 0.3153, .omega_lambda = 0.6847, .hubble = 0.6736},
                           .omega_baryon = 0.0493,
                           .spectral_index = 0.9649,
                           .start_redshift = HW_AUTO_START,
                           .seed = 1};
}

static hw_status check_scale_factor(double a, hw_error *error) {
    return a >= HW_EARLIEST_SCALE_FACTOR && a <= 1
               ? HW_OK
               : HW_FAIL(error, HW_BAD_INPUT, "the scale factor is %g (z = %g); it must be from %g to 1", a,
                         1 / a - 1, HW_EARLIEST_SCALE_FACTOR);
}

static void start_clock(hw_world *world, hw_cosmology cosmology, double a) {
    world->clock = (hw_clock){true, a, world->clock.steps, hw_hubble_rate(&world->store.space, cosmology),
                              .cosmology = cosmology};
    hw_world_clock_changed(world);
}

static double automatic_start(const hw_spectrum *spectrum) {
    const hw_cosmos_def *def = spectrum->def;
    double sigma = hw_spectrum_sigma(spectrum, 2 * M_PI / def->box, M_PI * def->particles / def->box, 0) *
                   hw_growth_at(def->cosmology, 1 / (1 + LATEST_START)).factor;
    return ceil((1 + LATEST_START) * fmax(sigma / MOST_STARTING_SIGMA, 1)) - 1;
}

hw_status hw_cosmos_create(const hw_cosmos_def *def, hw_world **world, hw_error *error) {
    hw_ranks *ranks = hw_all_ranks();
    const double rank_count = hw_rank_count(ranks);
    const int most_across = HW_MIN((int)cbrt(HW_MAX_PARTICLES * rank_count), MOST_ACROSS);
    hw_spectrum spectrum;
    *world = NULL;
    HW_TRY(hw_spectrum_init(&spectrum, def, error));
    if (!(def->box >= SMALLEST_BOX && def->box <= LARGEST_BOX))
        return HW_FAIL(error, HW_BAD_INPUT, "the box is %g Mpc/h; it must be from %g to %g", def->box,
                       SMALLEST_BOX, LARGEST_BOX);
    if (def->particles < FEWEST_ACROSS || def->particles > most_across)
        return HW_FAIL(error, HW_BAD_INPUT, "particles is %d; it is the count across a side, from %d to %d",
                       def->particles, FEWEST_ACROSS, most_across);
    HW_TRY(hw_error_at(
        error,
        hw_footprint_check((uint64_t)(pow(def->particles, 3) / rank_count), HW_FOR_COSMOLOGICAL_RUN, error),
        "%d^3 particles", def->particles));
    double a =
        1 / (1 + (def->start_redshift == HW_AUTO_START ? automatic_start(&spectrum) : def->start_redshift));
    HW_TRY(check_scale_factor(a, error));
    hw_world_def box = hw_box_defaults(def->box, def->box, def->box);
    box.units = (hw_units){HW_MEGAPARSEC_CM, HW_GADGET_MASS_G, HW_KILOMETRE_CM, def->cosmology.hubble};
    box.accuracy = def->accuracy;
    box.threads = def->threads;
    box.lattice_only = true;
    HW_TRY(hw_world_create(&box, world, error));
    start_clock(*world, def->cosmology, a);
    HW_TRY(hw_world_keep_if(hw_initial_conditions_2lpt(&(*world)->store, &spectrum, a, ranks, error), world));
    return hw_world_keep_if(hw_world_join(*world, ranks, true, error), world);
}

hw_status hw_cosmos_linear_power(const hw_cosmos_def *def, double a, const double *k, size_t count,
                                 double *power, hw_error *error) {
    hw_spectrum spectrum;
    HW_TRY(hw_spectrum_init(&spectrum, def, error));
    HW_TRY(check_scale_factor(a, error));
    double growth = hw_growth_at(def->cosmology, a).factor;
    for (size_t i = 0; i < count; i++) {
        HW_TRY(hw_spectrum_check_range(&spectrum, k[i], k[i], error));
        power[i] = growth * growth * hw_spectrum_at(&spectrum, k[i]);
    }
    return HW_OK;
}

double hw_world_omega_matter(const hw_world *world, hw_cosmology cosmology) {
    const hw_space *space = &world->store.space;
    return hw_store_masses(&world->store, HW_ALL_KINDS).total / hw_space_volume(space) /
           hw_critical_density(space, cosmology);
}

/* Why the particles' density might be `ratio` times the one that was stated. */
static const char *likely_cause(double ratio, const hw_world *world, hw_cosmology cosmology) {
    const double thousand_cubed = 1e9, hubble = cosmology.hubble;
    double neutrinos = cosmology.omega_neutrinos / cosmology.omega_matter;
    if (fabs(ratio + neutrinos - 1) <= DENSITY_TOLERANCE)
        return "Omega_m must leave out the neutrinos, which Omega_nu counts";
    if (fabs(ratio - neutrinos - 1) <= DENSITY_TOLERANCE)
        return "the particles hold the neutrinos' mass too, which Omega_nu counts again";
    if (fabs(log(ratio / thousand_cubed)) < 1)
        return "the length unit is wrong, and 1,000 times too short, as kpc is for Mpc";
    if (fabs(log(ratio * thousand_cubed)) < 1)
        return "the length unit is wrong, and 1,000 times too long, as Mpc is for kpc";
    bool per_h = world->store.space.units.hubble > 0;
    if (fabs(ratio * pow(hubble, per_h ? -2 : 2) - 1) <= DENSITY_TOLERANCE)
        return per_h ? "its length and mass units are not per h" : "its length and mass units are per h";
    return hw_store_extent(&world->store, HW_ALL_KINDS).part < 1
               ? "it is a cut-out, or the box or the length unit is wrong"
               : "the length unit, the mass unit or the box is wrong, or particles are missing";
}

/* A cosmological box has a softening of thousands of lattice steps, and saves the memory of precise
 * positions. A deep zoom has not. */
static bool needs_precision(const hw_store *store) {
    const double fewest_steps = 4096;
    bool needs = false;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table *table = &store->tables[kind];
        for (size_t slot = 0; slot < hw_table_values(table, HW_SOFTENING); slot++) {
            float softening = *HW_AT(float, table, HW_SOFTENING, slot);
            if (softening >= 0 && softening < fewest_steps * store->space.step[0]) needs = true;
        }
    }
    return hw_ranks_any(store->ranks, needs);
}

hw_status hw_cosmos_begin(hw_world *world, hw_cosmology cosmology, double a, hw_error *error) {
    hw_store *store = &world->store;
    if (store->space.open)
        return HW_FAIL(error, HW_BAD_USAGE, "a cosmology needs a periodic box, and this world is open");
    if (store->space.dimensions != 3 || !hw_units_are_known(store->space.units))
        return HW_FAIL(error, HW_BAD_USAGE, "a cosmology needs a volume with all three of its units");
    HW_TRY(hw_cosmology_check(cosmology, error));
    HW_TRY(check_scale_factor(a, error));
    double found = hw_world_omega_matter(world, cosmology), ratio = found / cosmology.omega_matter;
    if (!(fabs(ratio - 1) <= DENSITY_TOLERANCE))
        return HW_FAIL(error, HW_BAD_INPUT, "its mass density gives Omega_m = %.4g, not %g: %s", found,
                       cosmology.omega_matter, likely_cause(ratio, world, cosmology));
    HW_TRY(hw_store_set_precise(store, needs_precision(store), error));
    double gain = a / hw_world_scale_factor(world);
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        for (int axis = 0; axis < 3; axis++) {
            float *velocities = HW_AT(float, &store->tables[kind], HW_VX + axis, 0);
            for (size_t i = 0; i < store->tables[kind].count; i++)
                velocities[i] = (float)(velocities[i] * gain);
        }
    }
    start_clock(world, cosmology, a);
    return HW_OK;
}

hw_status hw_world_set_epoch(hw_world *world, hw_cosmology cosmology, double a, hw_error *error) {
    hw_space *space = &world->store.space;
    if (space->dimensions != 3 || !hw_units_are_known(space->units))
        return HW_FAIL(error, HW_BAD_USAGE, "a cosmology needs a volume with all three of its units");
    if (hw_world_count(world, HW_ALL_KINDS) > 0 || world->clock.expanding)
        return HW_FAIL(error, HW_BAD_USAGE, "only a new, empty world can be given an epoch");
    HW_TRY(a == 0 ? hw_hubble_check(cosmology.hubble, error) : hw_cosmology_check(cosmology, error));
    if (a != 0) HW_TRY(check_scale_factor(a, error));
    if (space->units.hubble > 0) space->units.hubble = cosmology.hubble;
    world->clock = a == 0 ? (hw_clock){.cosmology.hubble = cosmology.hubble}
                          : (hw_clock){true, a, .cosmology = cosmology};
    hw_world_clock_changed(world);
    return HW_OK;
}

static double earliest_halo_formation(const hw_store *store) {
    hw_particle_set all = hw_store_arrays(store, HW_ALL_KINDS);
    double mass =
        ldexp(store->space.units.mass_g / HW_SUN_G, hw_set_mass_bounds(&all, HW_ALL_KINDS).typical_exponent);
    return HW_LATE_EPOCH * pow(fmin(mass / LATE_FORMING_MASS, 1), FORMATION_POWER);
}

/* The first scale factor past `a` that is a whole number of strides from HW_LATE_EPOCH. */
static double next_on_timeline(const hw_world *world, double a, double stride) {
    const double rounding = 1e-6;
    double steps = ceil(HW_LATE_STEPS * sqrt(fmax(HW_DEFAULT_ACCURACY / hw_world_accuracy(world), 1)));
    double taken = steps * (1 - log(a) / log(HW_LATE_EPOCH)),
           next = (floor(taken / stride + rounding) + 1) * stride;
    return fmin(pow(HW_LATE_EPOCH, 1 - next / steps), 1);
}

double hw_cosmos_next(const hw_world *world, double a) {
    double far = next_on_timeline(world, a, EARLY_STRIDE);
    /* The first test only saves a pass over the masses. */
    return far <= HW_LATE_EPOCH && far <= earliest_halo_formation(&world->store)
               ? far
               : next_on_timeline(world, a, 1);
}

hw_status hw_cosmos_advance(hw_world *world, double until, hw_error *error) {
    if (!hw_world_is_cosmos(world))
        return HW_FAIL(error, HW_BAD_USAGE, "this world has no cosmology: call hw_cosmos_begin first");
    HW_TRY(check_scale_factor(until, error));
    if (needs_precision(&world->store)) HW_TRY(hw_store_set_precise(&world->store, true, error));
    double now = world->clock.now, to = fmin(hw_cosmos_next(world, now), until);
    return to > now ? hw_world_step_over(world, (hw_span){&world->clock, now, to}, to, error) : HW_OK;
}
