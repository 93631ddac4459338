#include "solver/p3m/force_split.h"

#include <math.h>
#include <string.h>

#include "base/quadrature.h"

/* For cut-offs of so many mesh spacings: the root of Hockney and Eastwood's error integral Q, and the
 * polynomial and differences that make it least. tools/force_split.py finds them. */
typedef struct design {
    double spacings, error;
    double polynomial[HW_SPLIT_DEGREE];
    double difference[HW_STENCIL_RADIUS - 1];
} design;

static const design CUBIC_DESIGNS[] = {
    {2.0, 3.57e-3, {0.42052, 3.75930, -4.52066, 2.63084}, {-0.35718, 0.12069, -0.02394}},
    {2.5, 1.42e-3, {0.97650, 2.32177, -1.55240, 1.37085}, {-0.33193, 0.10015, -0.01731}},
    {3.0, 6.32e-4, {1.22038, 1.88296, -0.34865, 1.00542}, {-0.31627, 0.08836, -0.01385}},
    {3.5, 3.17e-4, {1.33738, 1.75264, 0.31301, 0.90747}, {-0.30477, 0.08023, -0.01164}},
    {4.0, 1.72e-4, {1.39484, 1.73489, 0.62416, 0.95189}, {-0.29783, 0.07549, -0.01041}},
};

static const design QUINTIC_DESIGNS[] = {
    {2.5, 7.61e-4, {1.16411, 2.01471, -0.65375, 1.23959}, {-0.34170, 0.10783, -0.01971}},
    {3.0, 2.74e-4, {1.33299, 1.91049, 0.00890, 1.54887}, {-0.32376, 0.09392, -0.01546}},
    {3.5, 1.12e-4, {1.39746, 1.96184, 0.24529, 1.96083}, {-0.30959, 0.08365, -0.01258}},
    {4.0, 5.32e-5, {1.43663, 1.92248, 0.64342, 2.01232}, {-0.29930, 0.07658, -0.01073}},
    {4.5, 2.70e-5, {1.45938, 1.90884, 0.91236, 2.13307}, {-0.29251, 0.07210, -0.00961}},
    {5.0, 1.49e-5, {1.47223, 1.89790, 1.12159, 2.17742}, {-0.28762, 0.06895, -0.00884}},
    {6.0, 5.15e-6, {1.48618, 1.88580, 1.42169, 2.25485}, {-0.28170, 0.06520, -0.00796}},
    {7.0, 2.28e-6, {1.49252, 1.88011, 1.61865, 2.29938}, {-0.28235, 0.06538, -0.00795}},
    {8.0, 9.48e-7, {1.49560, 1.87734, 1.74872, 2.32469}, {-0.28285, 0.06548, -0.00792}},
};

static const double FEWEST_SPACINGS = 2.25, MOST_SPACINGS = 8;

/* Cut-offs go up by this many spacings, so that a run seldom needs a new influence function. */
static const double SPACINGS_STEP = 0.125;

/* Past this many spacings, the pairs that cubic splines need cost more than quintic splines do. */
static const double LONGEST_CUBIC = 3.25;

/* The particles' sensitivity is their rms error over the root of Q. Its square is estimated from a survey,
 * with these factors. docs/exact-law.md has the sets that they were fitted on. */
static const double SMOOTH_SENSITIVITY2 = 3, PER_CLUMPING = 14;

/* The factor for shot noise, by dimensions, is a lattice's, whose own modes alias. Shot noise under
 * LATTICE_SHOT_NOISE comes from a clustered set instead, so it counts for less. */
static const double PER_SHOT_NOISE[] = {[2] = 120, [3] = 2200}, LATTICE_SHOT_NOISE = 0.01;

/* The error of quintic splines falls so steeply with the cut-off that a margin costs little. */
static const double QUINTIC_MARGIN = 1.5;

/* The least sensitivity that is allowed for. It is that of a smooth wall or filament about a spacing thick,
 * along which the forces cancel; a survey cannot tell one from a cosmic web, which has half as much. */
static const double LEAST_SENSITIVITY = 2.4;

/* Likewise for small sets, since the errors of a few particles do not average out. */
static const double FEW_SENSITIVITY = 20;
enum { FEW_PARTICLES = 2000 };

/* Softening weakens the whole force, but not the mesh's error. So the sensitivity grows by this factor for
 * each spacing in the softening's radius, up to the second number of them. */
static const double PER_SOFTENED_SPACING = 1.5, MOST_SOFTENED_SPACINGS = 2.5;

/* The mesh is sized for a cut-off of this many spacings at an accuracy of 0.001, and for more at finer ones,
 * since its error falls as that power of them. By dimensions. */
static const double SPACINGS[] = {[2] = 4.0, [3] = 3.75}, MESH_ERROR_POWER = 5.7;

/* Initial conditions need this many times those spacings. A thin box gets a finer mesh, to have room for
 * them. */
static const double LATTICE_ROOM = 1.7;

/* Where the mesh's force sets the length of the steps, the cut-off keeps this share of those spacings. A
 * shorter one would divide the steps, and the mesh's errors add up over a run. */
static const double LONG_STEPS_SHARE = 0.8;

/* A larger mesh would save little time, and take more memory. By dimensions. */
static const double NODES_PER_PARTICLE[] = {[2] = 4, [3] = 3.7};

/* A mesh this small costs next to nothing, so small sets get the most accurate design. */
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

static design design_at(hw_spline_order order, double spacings) {
    const design *rows = order == HW_CUBIC ? CUBIC_DESIGNS : QUINTIC_DESIGNS;
    size_t count = order == HW_CUBIC ? HW_COUNT_OF(CUBIC_DESIGNS) : HW_COUNT_OF(QUINTIC_DESIGNS), above = 1;
    while (above + 1 < count && rows[above].spacings < spacings) above++;
    design result = rows[above - 1], high = rows[above];
    double part = fmin((spacings - result.spacings) / (high.spacings - result.spacings), 1);
    result.error *= pow(high.error / result.error, part);
    for (int i = 0; i < HW_SPLIT_DEGREE; i++)
        result.polynomial[i] += part * (high.polynomial[i] - result.polynomial[i]);
    for (int i = 0; i < HW_STENCIL_RADIUS - 1; i++)
        result.difference[i] += part * (high.difference[i] - result.difference[i]);
    return result;
}

static double volume_of(const hw_space *space, double unit) {
    double volume = 1;
    for (int axis = 0; axis < space->dimensions; axis++) volume *= space->size[axis] / unit;
    return volume;
}

/* Also sets the spacing to the widest that the sizes come to. */
static hw_status size_mesh(hw_mesh_plan *plan, const hw_space *space, int rank_count, double spacing,
                           hw_error *error) {
    hw_status status = hw_memory_check(volume_of(space, spacing) * sizeof(float) / rank_count, error);
    for (int axis = 0; axis < space->dimensions && status == HW_OK; axis++) {
        plan->mesh[axis] = quick_size(space->size[axis] / spacing);
        plan->spacing = fmax(plan->spacing, space->size[axis] / plan->mesh[axis]);
    }
    return hw_error_at(error, status, "the exact law's mesh, for a box this thin or full");
}

hw_status hw_mesh_plan_make(hw_mesh_plan *plan, const hw_space *space, hw_mesh_needs needs, hw_error *error) {
    int dimensions = space->dimensions;
    double shortest = hw_space_shortest_side(space), softened = HW_SPLINE_RADIUS * needs.softening;
    if (softened > shortest / 2)
        return HW_FAIL(
            error, HW_BAD_INPUT,
            "a softening of %g reaches past half the shortest side; the exact law needs at most %g",
            needs.softening, shortest / 2 / HW_SPLINE_RADIUS);
    *plan = (hw_mesh_plan){needs, dimensions, .mesh = {1, 1, 1}};

    double for_accuracy = SPACINGS[dimensions] * pow(0.001 / needs.accuracy, 1 / MESH_ERROR_POWER);
    double usual = fmax(for_accuracy, SPACINGS[dimensions]);
    double nodes = NODES_PER_PARTICLE[dimensions] * pow(usual / SPACINGS[dimensions], dimensions / 2.0) *
                   (double)HW_MAX(needs.count, 1);
    double usual_spacing = shortest * pow(volume_of(space, shortest) / nodes, 1.0 / dimensions);
    double longest = LONGEST_CUTOFF * shortest, cutoff = fmax(fmin(usual * usual_spacing, longest), softened);
    double free_spacings = fmin(pow(FEW_NODES / volume_of(space, cutoff), 1.0 / dimensions), MOST_SPACINGS);
    double spacings = fmax(usual, free_spacings);
    double spacing = fmin(cutoff / spacings, longest / fmin(LATTICE_ROOM * for_accuracy, MOST_SPACINGS));
    HW_TRY(size_mesh(plan, space, needs.rank_count, spacing, error));
    plan->most_spacings = fmax(fmin(longest / plan->spacing, MOST_SPACINGS), spacings);

    /* A survey underrates the error on a mesh that is much finer than the particles, as a thin box's is. The
     * cut-off then keeps its usual length, at which the pairs cost no more than usual. */
    double fewest = FEWEST_SPACINGS * fmax(usual_spacing / spacing, 1);
    if (needs.long_steps) fewest = fmax(fewest, LONG_STEPS_SHARE * usual);
    if (free_spacings > usual) fewest = spacings;
    plan->least_spacings = fmax(fmin(fewest, plan->most_spacings), softened / plan->spacing);
    return HW_OK;
}

static double allowed_error(const hw_mesh_plan *plan, hw_gradient_survey survey) {
    double lattice = survey.shot_noise * survey.shot_noise / (survey.shot_noise + LATTICE_SHOT_NOISE);
    double sensitivity2 =
        SMOOTH_SENSITIVITY2 + PER_CLUMPING * survey.clumping + PER_SHOT_NOISE[plan->dimensions] * lattice;
    double softened_spacings =
        fmin(HW_SPLINE_RADIUS * plan->needs.softening / plan->spacing, MOST_SOFTENED_SPACINGS);
    double sensitivity =
        fmax(sqrt(sensitivity2), plan->needs.count < FEW_PARTICLES ? FEW_SENSITIVITY : LEAST_SENSITIVITY);
    return plan->needs.accuracy / (sensitivity * hypot(1, PER_SOFTENED_SPACING * softened_spacings));
}

/* The fewest spacings that bring the design's error down to `allowed`, or else the most that the plan has
 * room for. */
static double spacings_for(const hw_mesh_plan *plan, hw_spline_order order, double allowed) {
    double spacings =
        fmax(plan->least_spacings, (order == HW_CUBIC ? CUBIC_DESIGNS : QUINTIC_DESIGNS)->spacings);
    while (spacings + SPACINGS_STEP <= plan->most_spacings && design_at(order, spacings).error > allowed)
        spacings += SPACINGS_STEP;
    return spacings;
}

hw_split hw_split_choose(const hw_mesh_plan *plan, hw_gradient_survey survey) {
    hw_split split = {.order = HW_CUBIC, .polynomial = {1}, .difference = {1}};
    double allowed = allowed_error(plan, survey), spacings = spacings_for(plan, HW_CUBIC, allowed);
    double longest = fmin(fmax(LONGEST_CUBIC, plan->least_spacings),
                          CUBIC_DESIGNS[HW_COUNT_OF(CUBIC_DESIGNS) - 1].spacings);
    if (spacings > longest || design_at(HW_CUBIC, spacings).error > allowed) {
        split.order = HW_QUINTIC;
        spacings = spacings_for(plan, HW_QUINTIC, allowed / QUINTIC_MARGIN);
    }
    split.cutoff = fmax(spacings * plan->spacing, HW_SPLINE_RADIUS * plan->needs.softening);
    design chosen = design_at(split.order, spacings);
    split.error = chosen.error;
    memcpy(split.polynomial + 1, chosen.polynomial, sizeof chosen.polynomial);
    memcpy(split.difference + 1, chosen.difference, sizeof chosen.difference);
    return split;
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

void hw_split_define_mesh(const hw_split *split, hw_long_range *pm, const hw_space *space) {
    spectrum mesh_part = {.dimensions = space->dimensions, .share = {1}};
    hw_long_range_def def = {split->order, .force = {strength, &mesh_part, 0}};
    double highest2 = 0;
    for (int axis = 0; axis < 3; axis++) {
        def.sides[axis] = space->size[axis] / split->cutoff;
        if (axis < space->dimensions) highest2 += pow(M_PI * pm->spline.mesh.size[axis] / def.sides[axis], 2);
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
    hw_long_range_define(pm, &def);
}

hw_potential_offsets hw_split_offsets(const hw_split *split, const hw_space *space) {
    double pair_integral = 0;
    quadrature pairs = weigh_pairs(split);
    for (int i = 0; i < QUADRATURE_POINTS; i++)
        pair_integral += pairs.weight[i] * (space->dimensions == 2 ? M_PI : 4 * M_PI / 3 * pairs.radius[i]);
    return (hw_potential_offsets){hw_mesh_self_phi(split->polynomial),
                                  pair_integral / volume_of(space, split->cutoff)};
}
