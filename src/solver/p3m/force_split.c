#include "solver/p3m/force_split.h"

#include <math.h>
#include <string.h>

#include "base/quadrature.h"
#include "halowell/world.h"

/* For cut-offs of so many mesh spacings: the polynomial and differences that make Hockney and Eastwood's
 * error integral least under quintic splines. tools/force_split.py finds them. */
typedef struct design {
    double spacings;
    double polynomial[HW_SPLIT_DEGREE];
    double difference[HW_STENCIL_RADIUS - 1];
} design;

static const design DESIGNS[] = {
    {2.5, {1.16411, 2.01471, -0.65375, 1.23959}, {-0.34170, 0.10783, -0.01971}},
    {3.0, {1.33299, 1.91049, 0.00890, 1.54887}, {-0.32376, 0.09392, -0.01546}},
    {3.5, {1.39746, 1.96184, 0.24529, 1.96083}, {-0.30959, 0.08365, -0.01258}},
    {4.0, {1.43663, 1.92248, 0.64342, 2.01232}, {-0.29930, 0.07658, -0.01073}},
    {4.5, {1.45938, 1.90884, 0.91236, 2.13307}, {-0.29251, 0.07210, -0.00961}},
    {5.0, {1.47223, 1.89790, 1.12159, 2.17742}, {-0.28762, 0.06895, -0.00884}},
    {6.0, {1.48618, 1.88580, 1.42169, 2.25485}, {-0.28170, 0.06520, -0.00796}},
    {7.0, {1.49252, 1.88011, 1.61865, 2.29938}, {-0.28235, 0.06538, -0.00795}},
    {8.0, {1.49560, 1.87734, 1.74872, 2.32469}, {-0.28285, 0.06548, -0.00792}},
};

/* The mesh's error falls as this power of the spacings in the cut-off. */
static const double MESH_ERROR_POWER = 5.7;

/* Initial conditions are near a lattice, whose own modes alias if the cut-off has fewer spacings than an
 * error of 0.001 needs. So only accuracies coarser than the default get fewer. */
static const double LATTICE_ERROR_POWER = 8;

/* What gives an error of 0.001, with a margin, on the worst of the sets in docs/exact-law.md. By dimensions.
 */
static const double SPACINGS[] = {[2] = 4.0, [3] = 3.75};

/* The mesh that costs about as much as the pairs do in a cosmic web. By dimensions. */
static const double NODES_PER_PARTICLE[] = {[2] = 4, [3] = 3.7};

/* A mesh this small costs next to nothing, so small sets get the most accurate design. They need it, since
 * the errors of a few particles do not average out. */
static const double FEW_NODES = 24 * 24 * 24;

/* As a part of the shortest side. Under a half, so that only the nearest image is in reach. */
static const double LONGEST_CUTOFF = 0.4;

/* The next size that is quick to transform, and whose halvings end at a tile that fills its buffer well. */
static int quick_size(double least) {
    static const int tiles[] = {16, 20, 24, 25};
    if (least <= tiles[0]) return 4 * (int)ceil(least / 4);
    for (int times = 1;; times *= 2)
        for (size_t i = 0; i < HW_COUNT_OF(tiles); i++)
            if (tiles[i] * times >= least && tiles[i] * times % 2 == 0) return tiles[i] * times;
}

static void take_design(hw_split *split, double spacings) {
    size_t above = 1;
    while (above + 1 < HW_COUNT_OF(DESIGNS) && DESIGNS[above].spacings < spacings) above++;
    const design *low = &DESIGNS[above - 1], *high = &DESIGNS[above];
    double part = fmin((spacings - low->spacings) / (high->spacings - low->spacings), 1);
    split->polynomial[0] = split->difference[0] = 1;
    for (int i = 0; i < HW_SPLIT_DEGREE; i++)
        split->polynomial[i + 1] = low->polynomial[i] + part * (high->polynomial[i] - low->polynomial[i]);
    for (int i = 0; i < HW_STENCIL_RADIUS - 1; i++)
        split->difference[i + 1] = low->difference[i] + part * (high->difference[i] - low->difference[i]);
}

static double volume_of(const hw_space *space, double unit) {
    double volume = 1;
    for (int axis = 0; axis < space->dimensions; axis++) volume *= space->size[axis] / unit;
    return volume;
}

/* Returns the widest spacing that the sizes come to. */
static hw_status size_mesh(hw_split *split, const hw_space *space, int rank_count, double *spacing,
                           hw_error *error) {
    hw_status status = hw_memory_check(volume_of(space, *spacing) * sizeof(float) / rank_count, error);
    double widest = 0;
    for (int axis = 0; axis < space->dimensions && status == HW_OK; axis++) {
        split->mesh[axis] = quick_size(space->size[axis] / *spacing);
        widest = fmax(widest, space->size[axis] / split->mesh[axis]);
    }
    *spacing = widest;
    return hw_error_at(error, status, "the exact law's mesh, for a box this thin or full");
}

hw_status hw_split_choose(hw_split *split, const hw_space *space, uint64_t count, int rank_count,
                          double softening, double accuracy, hw_error *error) {
    int dimensions = space->dimensions;
    double shortest = hw_space_shortest_side(space), softened = HW_SPLINE_RADIUS * softening,
           tightening = 0.001 / accuracy;
    if (softened > shortest / 2)
        return HW_FAIL(
            error, HW_BAD_INPUT,
            "a softening of %g reaches past half the shortest side; the exact law needs at most %g",
            softening, shortest / 2 / HW_SPLINE_RADIUS);
    *split = (hw_split){.mesh = {1, 1, 1}};

    double most_spacings = DESIGNS[HW_COUNT_OF(DESIGNS) - 1].spacings;
    double spacings = SPACINGS[dimensions] * pow(fmax(tightening, 1), 1 / MESH_ERROR_POWER) *
                      pow(fmin(HW_DEFAULT_ACCURACY / accuracy, 1), 1 / LATTICE_ERROR_POWER);
    double nodes = NODES_PER_PARTICLE[dimensions] * pow(spacings / SPACINGS[dimensions], dimensions / 2.0) *
                   (double)HW_MAX(count, 1);
    double cutoff = spacings * shortest * pow(volume_of(space, shortest) / nodes, 1.0 / dimensions);
    cutoff = fmax(fmin(cutoff, LONGEST_CUTOFF * shortest), softened);
    spacings =
        fmax(spacings, fmin(pow(FEW_NODES / volume_of(space, cutoff), 1.0 / dimensions), most_spacings));
    double spacing = cutoff / spacings;
    HW_TRY(size_mesh(split, space, rank_count, &spacing, error));
    split->cutoff = fmax(spacings * spacing, softened);
    take_design(split, split->cutoff / spacing);
    return HW_OK;
}

enum { QUADRATURE_POINTS = 48, SPECTRUM_SAMPLES = 512 };
static const double HIGHEST_ALIAS = 1.2; /* that counts, over the mesh's highest wave */

/* Gauss and Legendre's points over the cut-off, weighted by the part of the force that pairs carry there. */
typedef struct quadrature {
    double radius[QUADRATURE_POINTS], weight[QUADRATURE_POINTS];
} quadrature;

static quadrature weigh_pairs(const hw_split *split) {
    quadrature result;
    for (int i = 0; i < QUADRATURE_POINTS; i++) {
        hw_gauss_point(QUADRATURE_POINTS, i, &result.radius[i], &result.weight[i]);
        double r = result.radius[i], polynomial = 0;
        for (int power = HW_SPLIT_DEGREE; power >= 0; power--)
            polynomial = polynomial * (1 - r * r) + split->polynomial[power];
        result.weight[i] *= 1 - r * r * r * polynomial;
    }
    return result;
}

/* The share of the whole force's spectrum that is the mesh's, by k. */
typedef struct spectrum {
    int dimensions;
    double samples_per_k;
    double share[SPECTRUM_SAMPLES + 1];
} spectrum;

static double strength(const void *context, double k) {
    const spectrum *self = context;
    double place = k * self->samples_per_k;
    if (place >= SPECTRUM_SAMPLES - 1) return 0;
    /* A cubic through four samples. The kinks of straight lines would show as a ghost of each mass, far off.
     */
    int first = HW_MAX((int)place - 1, 0);
    const double *at = self->share + first, t = place - first;
    double share = (t - 2) * (t - 3) * (3 * t * at[1] - (t - 1) * at[0]) / 6 +
                   t * (t - 1) * ((t - 2) * at[3] - 3 * (t - 3) * at[2]) / 6;
    return self->dimensions == 2 ? 2 * M_PI * share : 4 * M_PI * share / k;
}

hw_status hw_split_make_mesh(const hw_split *split, hw_long_range *pm, const hw_space *space,
                             hw_compute compute, hw_error *error) {
    spectrum mesh_part = {.dimensions = space->dimensions, .share = {1}};
    hw_long_range_def def = {space, .force = {strength, &mesh_part, 0}};
    double highest2 = 0;
    for (int axis = 0; axis < 3; axis++) {
        def.size[axis] = split->mesh[axis];
        def.sides[axis] = space->size[axis] / split->cutoff;
        if (axis < space->dimensions) highest2 += pow(M_PI * def.size[axis] / def.sides[axis], 2);
    }
    memcpy(def.difference, split->difference, sizeof def.difference);
    mesh_part.samples_per_k = SPECTRUM_SAMPLES / (HIGHEST_ALIAS * sqrt(highest2));
    quadrature pairs = weigh_pairs(split);
    for (int sample = 1; sample <= SPECTRUM_SAMPLES; sample++) {
        mesh_part.share[sample] = 1;
        for (int i = 0; i < QUADRATURE_POINTS; i++) {
            double x = sample / mesh_part.samples_per_k * pairs.radius[i];
            mesh_part.share[sample] -=
                pairs.weight[i] * (space->dimensions == 2 ? j1(x) : sin(x) / x - cos(x)) / pairs.radius[i];
        }
    }
    return hw_long_range_init(pm, &def, compute, error);
}

hw_potential_offsets hw_split_offsets(const hw_split *split, const hw_space *space) {
    double pair_integral = 0;
    quadrature pairs = weigh_pairs(split);
    for (int i = 0; i < QUADRATURE_POINTS; i++)
        pair_integral += pairs.weight[i] * (space->dimensions == 2 ? M_PI : 4 * M_PI / 3 * pairs.radius[i]);
    return (hw_potential_offsets){hw_mesh_self_phi(split->polynomial),
                                  pair_integral / volume_of(space, split->cutoff)};
}
