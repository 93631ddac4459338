#include "solver/softening.h"

#include "base/maths.h"
#include "base/ranks/exact_sum.h"
#include "solver/dense_spacing.h"
#include "solver/solver.h"

static const double MEAN_SPACINGS_PER_SOFTENING = 40;

/* More would weaken the force in a dense centre, and less would let close pairs scatter each other. */
static const double SOFTENING_PER_DENSE_SPACING = 0.35;

/* So few bodies are planets or stars, not samples of smooth matter. */
enum { FEWEST_SOFTENED = 100 };

/* The part of the mass that the light particles of a crowd must hold, and how many times as heavy as the
 * other particles dark ones must be to get a softening of their own. */
static const double LEAST_CROWD_SHARE = 0.02, COARSE_MASS_RATIO = 4;

/* As a part of the shortest side. A spline that reached past half of it would be refused. */
static const double WIDEST_DEFAULT_SPLINE = 0.49;

static double within_box(const hw_space *space, double softening) {
    return space->open
               ? softening
               : fmin(softening, WIDEST_DEFAULT_SPLINE * hw_space_shortest_side(space) / HW_SPLINE_RADIUS);
}

static double from_mean_spacing(const hw_space *space, size_t count) {
    double spacing = pow((double)HW_MAX(count, 1), -1.0 / space->dimensions);
    for (int axis = 0; axis < space->dimensions; axis++)
        spacing *= pow(space->size[axis], 1.0 / space->dimensions);
    return spacing / MEAN_SPACINGS_PER_SOFTENING;
}

hw_default_softening hw_default_softening_known(hw_default_softening softening, const hw_space *space,
                                                size_t count) {
    if (space->physical && !softening.from_mean_spacing) return softening;
    softening.length =
        within_box(space, space->physical ? from_mean_spacing(space, count) : HW_DRAWN_SOFTENING);
    softening.dark_length = 0;
    return softening;
}

/* So that the length that is reported can be typed back in. */
static double to_two_figures(double value) {
    if (!(value > 0)) return 0;
    double exponent = floor(log10(value)) - 1, scale = pow(10, fabs(exponent));
    return exponent < 0 ? round(value * scale) / scale : round(value / scale) * scale;
}

static bool is_undecided(hw_default_softening softening, const hw_space *space) {
    return space->physical && !softening.from_mean_spacing && !softening.settled;
}

/* Of the particles that have mass. */
typedef struct mass_census {
    uint64_t count;
    double total, heaviest;
} mass_census;

static mass_census joined(mass_census one, mass_census other) {
    return (mass_census){one.count + other.count, one.total + other.total,
                         HW_MAX(one.heaviest, other.heaviest)};
}

/* It leaves out those that are heavier than the limit. */
static mass_census take_census(const hw_particle_set *particles, hw_kinds kinds, double limit) {
    mass_census census = {0};
    hw_exact_sum total = {0};
    HW_FOR_KINDS(kind, kinds) {
        const hw_particle_arrays *arrays = &particles->of[kind];
        size_t each = arrays->mass.mask ? 1 : arrays->count;
        for (size_t i = 0, end = HW_DISTINCT_VALUES(arrays, mass); i < end; i++) {
            double mass = arrays->mass.values[i], product = (double)each * mass;
            if (!(mass > 0 && mass <= limit)) continue;
            census.count += each;
            census.heaviest = HW_MAX(census.heaviest, mass);
            hw_exact_sum_add(&total, product);
            /* With its rounding error too, the product is the same however the particles are shared out. */
            if (each > 1) hw_exact_sum_add(&total, fma((double)each, mass, -product));
        }
    }
    census.count = hw_ranks_total(particles->ranks, census.count);
    census.total = hw_exact_sum_total(&total, particles->ranks);
    census.heaviest = hw_ranks_maximum(particles->ranks, census.heaviest);
    return census;
}

/* A sun with planets and any number of asteroids is not a crowd, since a few bodies hold nearly all the mass.
 */
static bool is_crowd(const hw_particle_set *particles, mass_census census) {
    double light = 2 * census.total / FEWEST_SOFTENED;
    return census.count >= FEWEST_SOFTENED &&
           (census.heaviest <= light ||
            take_census(particles, HW_ALL_KINDS, light).total > LEAST_CROWD_SHARE * census.total);
}

static double from_particles(const hw_space *space, const hw_particle_set *particles, mass_census census) {
    if (!is_crowd(particles, census)) return 0;
    return within_box(space, to_two_figures(SOFTENING_PER_DENSE_SPACING *
                                            hw_dense_spacing(space, particles, census.count)));
}

/* With the stars' softening, heavy halo particles would scatter the stars and heat a disc or a bulge. */
static bool is_coarse(mass_census dark, mass_census rest) {
    return rest.count >= FEWEST_SOFTENED &&
           dark.total * (double)rest.count > COARSE_MASS_RATIO * rest.total * (double)dark.count;
}

void hw_default_softening_update(hw_default_softening *softening, const hw_space *space,
                                 const hw_particle_set *particles) {
    *softening = hw_default_softening_known(*softening, space, hw_set_total(particles, HW_ALL_KINDS));
    if (!is_undecided(*softening, space)) return;
    mass_census dark = take_census(particles, HW_KIND_BIT(HW_DARK), INFINITY);
    mass_census rest = take_census(particles, HW_ALL_KINDS & ~HW_KIND_BIT(HW_DARK), INFINITY);
    softening->length = from_particles(space, particles, joined(dark, rest));
    softening->dark_length = 0;
    if (softening->length == 0 || !is_coarse(dark, rest)) return;
    hw_particle_set only_dark = *particles;
    HW_FOR_KINDS(kind, HW_ALL_KINDS & ~HW_KIND_BIT(HW_DARK)) only_dark.of[kind].count = 0;
    double wider = from_particles(space, &only_dark, dark);
    if (wider > softening->length) softening->dark_length = wider;
}

void hw_default_softening_settle(hw_default_softening *softening, const hw_space *space) {
    softening->settled |= is_undecided(*softening, space);
}

/* A world is described far more often than it is stepped, so this is written for the compiler to vectorise.
 * Floats that are not negative have the order of their bits, and the rest are negative as integers too. */
static hw_softening_range range_of_kind(const float *softenings, size_t count, double fallback) {
    uint32_t least = UINT32_MAX;
    int32_t greatest = -1, any_bits = 0;
    for (size_t i = 0; i < count; i++) {
        float softening = softenings[i] + 0.0F; /* turns -0 into 0 */
        int32_t bits;
        memcpy(&bits, &softening, sizeof bits);
        least = HW_MIN(least, (uint32_t)bits);
        greatest = HW_MAX(greatest, bits);
        any_bits |= bits;
    }
    float stated[2] = {INFINITY, 0};
    if (greatest >= 0) memcpy(stated, (uint32_t[]){least, (uint32_t)greatest}, sizeof stated);
    return any_bits < 0 ? (hw_softening_range){HW_MIN(stated[0], fallback), HW_MAX(stated[1], fallback)}
                        : (hw_softening_range){stated[0], stated[1]};
}

hw_softening_range hw_softening_range_of(const hw_particle_set *particles, hw_default_softening fallback) {
    hw_softening_range range = {INFINITY, 0};
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_particle_arrays *arrays = &particles->of[kind];
        hw_softening_range own =
            range_of_kind(arrays->softening.values, HW_DISTINCT_VALUES(arrays, softening),
                          hw_default_softening_for(fallback, kind));
        range = (hw_softening_range){HW_MIN(range.min, own.min), HW_MAX(range.max, own.max)};
    }
    double extremes[2] = {-range.min, range.max};
    hw_ranks_maxima(particles->ranks, extremes, 2);
    return (hw_softening_range){-extremes[0], extremes[1]};
}
