#include "analysis/subhalos/phase_space/spherical_model.h"

#include "base/maths.h"

/* A shell with fewer members than this borrows those of its neighbours. */
static const double FEWEST_AVERAGED = 8;

/* What a species counts as in a shell that has none of it. */
static const double COUNT_OF_ABSENT = 0.25;

/* How far a subhalo can grow in one round, as a ratio of squared radii. */
static const float GROWTH2 = 3;

/* The core is the inner half, or this times the root of the count if that is less. The outer members are
 * often the host's at first, and would blur it. */
static const double CORE_PER_ROOT = 4;

static const float LEAST_SQUARE = 1e-20F;

typedef struct shell_sums {
    double count, count_of[HW_SPECIES_COUNT], mass, speed2, radius2, velocity[3];
} shell_sums;

/* log2, exact at each power of two and linear between them. */
static float rough_log2(float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (float)(bits - (127 << 23)) * 0x1p-23F;
}

static float shell_coordinate(const hw_spherical_model *model, float radius2) {
    return rough_log2(radius2) - (float)model->first_exponent;
}

hw_shell hw_spherical_model_at(const hw_spherical_model *model, hw_species species, float radius2) {
    float at = shell_coordinate(model, radius2) - 0.5F;
    at = HW_MAX(at, 0);
    int inner = HW_MIN((int)at, HW_SHELLS - 2);
    hw_shell a = model->shells[inner], b = model->shells[inner + 1];
    float beyond = at - (float)inner, across = HW_MIN(beyond, 1);
    float inner_share = model->log_shares[inner][species],
          outer_share = model->log_shares[inner + 1][species];
    return (hw_shell){a.log_density + beyond * (b.log_density - a.log_density) +
                          (inner_share + across * (outer_share - inner_share)),
                      a.falloff + across * (b.falloff - a.falloff),
                      a.escape2 + across * (b.escape2 - a.escape2)};
}

float hw_spherical_model_mean_density(const hw_spherical_model *model, float radius2) {
    float at = shell_coordinate(model, radius2) - 1;
    at = HW_MIN(HW_MAX(at, 0), HW_SHELLS - 1);
    int inner = HW_MIN((int)at, HW_SHELLS - 2);
    float mass =
        model->masses[inner] + (at - (float)inner) * (model->masses[inner + 1] - model->masses[inner]);
    return mass / powf(fmaxf(radius2, LEAST_SQUARE), 1.5F);
}

/* Entry i sums the first i shells. Returns the mean softening. */
static double sum_shells(const hw_spherical_model *model, const hw_kd_tree *tree, const uint32_t *members,
                         size_t count, shell_sums within[HW_SHELLS + 1]) {
    float *const *fields = tree->points.fields;
    double softening = 0;
    memset(within, 0, (HW_SHELLS + 1) * sizeof *within);
    for (const uint32_t *point = members; point < members + count; point++) {
        hw_phase_offset offset = hw_offset_from(model, tree, *point);
        int number = (int)shell_coordinate(model, offset.radius2);
        shell_sums *shell = &within[1 + HW_MIN(HW_MAX(number, 0), HW_SHELLS - 1)];
        shell->count++;
        shell->count_of[hw_sample_species(&tree->points, *point)]++;
        shell->mass += fields[HW_SAMPLE_MASS][*point];
        shell->speed2 += offset.speed2;
        shell->radius2 += offset.radius2;
        for (int axis = 0; axis < 3; axis++)
            shell->velocity[axis] += fields[HW_SAMPLE_VELOCITY + axis][*point];
        softening += fields[HW_SAMPLE_SOFTENING][*point];
    }
    for (int i = 1; i <= HW_SHELLS; i++) {
        within[i].count += within[i - 1].count;
        for (int which = 0; which < HW_SPECIES_COUNT; which++)
            within[i].count_of[which] += within[i - 1].count_of[which];
        within[i].mass += within[i - 1].mass;
        within[i].speed2 += within[i - 1].speed2;
        within[i].radius2 += within[i - 1].radius2;
        for (int axis = 0; axis < 3; axis++) within[i].velocity[axis] += within[i - 1].velocity[axis];
    }
    return softening / (double)count;
}

static int shells_holding(const shell_sums *within, double count) {
    int shells = 1;
    while (shells < HW_SHELLS && within[shells].count < count) shells++;
    return shells;
}

static void fit_densities(hw_spherical_model *model, const shell_sums *within) {
    /* log2 of the volume of a shell whose middle radius is 1, of a unit ball, and of (2 pi)^1.5. */
    const float log_shell_volume = 2.187F, log_ball_volume = 2.067F, log_gaussian_norm = 3.977F;
    double fewest = fmin(FEWEST_AVERAGED, within[HW_SHELLS].count);
    int core = shells_holding(within, fewest);
    for (int i = core - 1; i < HW_SHELLS; i++) {
        int first = i < core ? 0 : i, end = i + 1;
        while (within[end].count - within[first].count < fewest) {
            first -= first > 0;
            end += end < HW_SHELLS;
        }
        double count = within[end].count - within[first].count;
        float dispersion2 =
            fmaxf((float)((within[end].speed2 - within[first].speed2) / (3 * count)), LEAST_SQUARE);
        /* The core is a uniform ball. Further out, the count is shared evenly among the shells. */
        float log_radius3 = 1.5F * (float)(model->first_exponent + i);
        float log_density =
            i < core ? log2f((float)count) - log_ball_volume - (log_radius3 + 1.5F)
                     : log2f((float)(count / (end - first))) - log_shell_volume - (log_radius3 + 0.75F);
        model->shells[i].log_density = log_density - log_gaussian_norm - 1.5F * log2f(dispersion2);
        model->shells[i].falloff = (float)M_LOG2E / (2 * dispersion2);
        for (int which = 0; which < HW_SPECIES_COUNT; which++) {
            double own = within[end].count_of[which] - within[first].count_of[which];
            model->log_shares[i][which] = rough_log2((float)(fmax(own, COUNT_OF_ABSENT) / count));
        }
    }
    for (int i = 0; i < core - 1; i++) {
        model->shells[i] = model->shells[core - 1];
        memcpy(model->log_shares[i], model->log_shares[core - 1], sizeof model->log_shares[i]);
    }
}

/* Returns the mean squared escape speed of the members in the first `inner` shells. */
static double fit_escape_speeds(hw_spherical_model *model, const shell_sums *within, double softening,
                                double time, int inner) {
    double outer_phi = 0, radius2 = ldexp(M_SQRT2, model->first_exponent + HW_SHELLS - 1), sum = 0;
    for (int i = HW_SHELLS - 1; i >= 0; i--, radius2 /= 2) {
        double per_radius = 1 / sqrt(radius2 + softening * softening);
        double escape2 = 2 * time * time * (within[i + 1].mass * per_radius + outer_phi);
        model->shells[i].escape2 = (float)escape2;
        outer_phi += (within[i + 1].mass - within[i].mass) * per_radius;
        if (i < inner) sum += escape2 * (within[i + 1].count - within[i].count);
    }
    return sum / within[inner].count;
}

void hw_spherical_model_fit(hw_spherical_model *model, const hw_kd_tree *tree, const uint32_t *members,
                            size_t count, double most_deepening) {
    float furthest2 = LEAST_SQUARE;
    for (size_t i = 0; i < count; i++) {
        float radius2 = hw_offset_from(model, tree, members[i]).radius2;
        furthest2 = HW_MAX(furthest2, radius2);
    }
    model->reach2 = GROWTH2 * furthest2;
    model->first_exponent = ilogbf(furthest2) + 3 - HW_SHELLS;
    shell_sums within[HW_SHELLS + 1];
    double softening = sum_shells(model, tree, members, count, within);
    int inner = shells_holding(within, fmin((double)count / 2, CORE_PER_ROOT * sqrt((double)count)));
    const shell_sums *core = &within[inner];
    model->mass = (float)within[HW_SHELLS].mass;
    model->core_radius2 = (float)(core->radius2 / core->count);
    model->core_speed2 = (float)(core->speed2 / core->count);
    model->core_dark_share = (float)(core->count_of[HW_DARK_SPECIES] / core->count);
    model->dark_share = (float)(within[HW_SHELLS].count_of[HW_DARK_SPECIES] / (double)count);
    for (int i = 0; i < HW_SHELLS; i++) model->masses[i] = (float)within[i + 1].mass;
    model->core_density = hw_spherical_model_mean_density(model, model->core_radius2);
    fit_densities(model, within);
    double escape2 = fit_escape_speeds(model, within, softening, tree->time, inner);
    for (int i = 0; most_deepening > 1 && i < HW_SHELLS; i++)
        model->shells[i].escape2 += (float)hw_unseen_escape2(model->core_speed2, escape2, most_deepening);
    for (int axis = 0; axis < 3; axis++)
        model->centre[HW_SAMPLE_VELOCITY + axis] = (float)(core->velocity[axis] / core->count);
}
