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

enum { FEWEST_IN_PART = 2048, MOST_PARTS = 256 };

/* At a shell's middle. */
typedef struct shell_values {
    float log_density, falloff, escape2, log_shares[HW_SPECIES_COUNT];
} shell_values;

typedef struct shell_sums {
    double count, count_of[HW_SPECIES_COUNT], mass, speed2, radius2, velocity[3];
} shell_sums;

typedef struct member_sums {
    shell_sums shells[HW_SHELLS];
    double softening;
} member_sums;

/* log2, exact at each power of two and linear between them. */
static float rough_log2(float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (float)(bits - (127 << 23)) * 0x1p-23F;
}

static float shell_coordinate(const hw_spherical_model *model, float radius2) {
    return rough_log2(radius2) - (float)model->first_exponent;
}

static inline hw_phase_offset offset_from(const hw_spherical_model *model, const hw_kd_tree *tree,
                                          size_t point) {
    float squares[2] = {0};
    for (int axis = 0; axis < HW_PHASE_AXES; axis++) {
        float apart = tree->points.fields[axis][point] - model->centre[axis];
        squares[axis / 3] += apart * apart;
    }
    return (hw_phase_offset){squares[0], squares[1]};
}

float hw_spherical_model_mean_density(const hw_spherical_model *model, float radius2) {
    float at = shell_coordinate(model, radius2) - 1;
    at = HW_MIN(HW_MAX(at, 0), HW_SHELLS - 1);
    int inner = HW_MIN((int)at, HW_SHELLS - 2);
    float mass =
        model->masses[inner] + (at - (float)inner) * (model->masses[inner + 1] - model->masses[inner]);
    return mass / powf(fmaxf(radius2, LEAST_SQUARE), 1.5F);
}

static float furthest_member2(const hw_spherical_model *model, hw_model_members members) {
    float furthest2 = LEAST_SQUARE;
    for (size_t i = 0; i < members.count; i++) {
        float radius2 = offset_from(model, members.tree, members.points[i]).radius2;
        furthest2 = HW_MAX(furthest2, radius2);
    }
    return furthest2;
}

static void lay_out_shells(hw_spherical_model *model, float furthest2) {
    model->reach2 = GROWTH2 * furthest2;
    model->first_exponent = ilogbf(furthest2) + 3 - HW_SHELLS;
}

static void sum_shells(const hw_spherical_model *model, hw_model_members members, member_sums *sums) {
    const hw_kd_tree *tree = members.tree;
    float *const *fields = tree->points.fields;
    double softening = 0;
    memset(sums, 0, sizeof *sums);
    for (const uint32_t *point = members.points; point < members.points + members.count; point++) {
        hw_phase_offset offset = offset_from(model, tree, *point);
        int number = (int)shell_coordinate(model, offset.radius2);
        shell_sums *shell = &sums->shells[HW_MIN(HW_MAX(number, 0), HW_SHELLS - 1)];
        shell->count++;
        shell->count_of[hw_sample_species(&tree->points, *point)]++;
        shell->mass += fields[HW_SAMPLE_MASS][*point];
        shell->speed2 += offset.speed2;
        shell->radius2 += offset.radius2;
        for (int axis = 0; axis < 3; axis++)
            shell->velocity[axis] += fields[HW_SAMPLE_VELOCITY + axis][*point];
        softening += fields[HW_SAMPLE_SOFTENING][*point];
    }
    sums->softening = softening;
}

static shell_sums added(shell_sums sum, const shell_sums *more) {
    sum.count += more->count;
    for (int which = 0; which < HW_SPECIES_COUNT; which++) sum.count_of[which] += more->count_of[which];
    sum.mass += more->mass;
    sum.speed2 += more->speed2;
    sum.radius2 += more->radius2;
    for (int axis = 0; axis < 3; axis++) sum.velocity[axis] += more->velocity[axis];
    return sum;
}

static int shells_holding(const shell_sums *within, double count) {
    int shells = 1;
    while (shells < HW_SHELLS && within[shells].count < count) shells++;
    return shells;
}

static void fit_densities(const hw_spherical_model *model, const shell_sums *within, shell_values *shells) {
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
        shells[i].log_density = log_density - log_gaussian_norm - 1.5F * log2f(dispersion2);
        shells[i].falloff = (float)M_LOG2E / (2 * dispersion2);
        for (int which = 0; which < HW_SPECIES_COUNT; which++) {
            double own = within[end].count_of[which] - within[first].count_of[which];
            shells[i].log_shares[which] = rough_log2((float)(fmax(own, COUNT_OF_ABSENT) / count));
        }
    }
    for (int i = 0; i < core - 1; i++) shells[i] = shells[core - 1];
}

/* Returns the mean squared escape speed of the members in the first `inner` shells. */
static double fit_escape_speeds(const hw_spherical_model *model, const shell_sums *within, double softening,
                                double time, int inner, shell_values *shells) {
    double outer_phi = 0, radius2 = ldexp(M_SQRT2, model->first_exponent + HW_SHELLS - 1), sum = 0;
    for (int i = HW_SHELLS - 1; i >= 0; i--, radius2 /= 2) {
        double per_radius = 1 / sqrt(radius2 + softening * softening);
        double escape2 = 2 * time * time * (within[i + 1].mass * per_radius + outer_phi);
        shells[i].escape2 = (float)escape2;
        outer_phi += (within[i + 1].mass - within[i].mass) * per_radius;
        if (i < inner) sum += escape2 * (within[i + 1].count - within[i].count);
    }
    return sum / within[inner].count;
}

static hw_linear between(float start, float end) {
    return (hw_linear){start, end - start};
}

static void join_shells(hw_spherical_model *model, const shell_values *shells) {
    float most = -INFINITY, least = INFINITY;
    for (int i = HW_SHELLS - 2; i >= 0; i--) {
        const shell_values *a = &shells[i], *b = &shells[i + 1];
        hw_linear density = between(a->log_density, b->log_density),
                  falloff = between(a->falloff, b->falloff);
        /* The density goes on past the last shell as far as the reach, which is less than one more. */
        float end = density.start + density.change * (i == HW_SHELLS - 2 ? 2.F : 1.F);
        most = HW_MAX(most, HW_MAX(density.start, end));
        least = HW_MIN(least, HW_MIN(falloff.start, falloff.start + falloff.change));
        model->segments[i] =
            (hw_model_segment){between(a->escape2, b->escape2), most, least, density, .falloff = falloff};
        for (int which = 0; which < HW_SPECIES_COUNT; which++)
            model->segments[i].log_shares[which] = between(a->log_shares[which], b->log_shares[which]);
    }
}

static void fit_to_sums(hw_spherical_model *model, hw_model_members members, const member_sums *sums) {
    size_t count = members.count;
    shell_sums within[HW_SHELLS + 1]; /* entry i sums the first i shells */
    within[0] = (shell_sums){0};
    for (int i = 0; i < HW_SHELLS; i++) within[i + 1] = added(within[i], &sums->shells[i]);
    int inner = shells_holding(within, fmin((double)count / 2, CORE_PER_ROOT * sqrt((double)count)));
    const shell_sums *core = &within[inner];
    model->mass = (float)within[HW_SHELLS].mass;
    model->core_radius2 = (float)(core->radius2 / core->count);
    model->core_speed2 = (float)(core->speed2 / core->count);
    model->core_dark_share = (float)(core->count_of[HW_DARK_SPECIES] / core->count);
    model->dark_share = (float)(within[HW_SHELLS].count_of[HW_DARK_SPECIES] / (double)count);
    for (int i = 0; i < HW_SHELLS; i++) model->masses[i] = (float)within[i + 1].mass;
    model->core_density = hw_spherical_model_mean_density(model, model->core_radius2);
    shell_values shells[HW_SHELLS];
    fit_densities(model, within, shells);
    double escape2 =
        fit_escape_speeds(model, within, sums->softening / (double)count, members.tree->time, inner, shells);
    for (int i = 0; members.most_deepening > 1 && i < HW_SHELLS; i++)
        shells[i].escape2 += (float)hw_unseen_escape2(model->core_speed2, escape2, members.most_deepening);
    join_shells(model, shells);
    for (int axis = 0; axis < 3; axis++)
        model->centre[HW_SAMPLE_VELOCITY + axis] = (float)(core->velocity[axis] / core->count);
}

void hw_spherical_model_fit(hw_spherical_model *model, hw_model_members members) {
    member_sums sums;
    lay_out_shells(model, furthest_member2(model, members));
    sum_shells(model, members, &sums);
    fit_to_sums(model, members, &sums);
}

typedef struct fitting {
    const hw_spherical_model *model;
    hw_model_members members;
    size_t parts;
    member_sums *sums; /* for each part */
    _Atomic float furthest2;
} fitting;

static hw_model_members part_of(const fitting *job, size_t part) {
    hw_model_members own = job->members;
    size_t first = hw_part_start(own.count, part, job->parts);
    own.points += first;
    own.count = hw_part_start(own.count, part + 1, job->parts) - first;
    return own;
}

static void find_furthest(void *context, size_t part, int worker) {
    (void)worker;
    fitting *job = context;
    hw_raise_to(&job->furthest2, furthest_member2(job->model, part_of(job, part)));
}

static void sum_part(void *context, size_t part, int worker) {
    (void)worker;
    const fitting *job = context;
    sum_shells(job->model, part_of(job, part), &job->sums[part]);
}

hw_status hw_spherical_model_fit_in_parts(hw_spherical_model *model, hw_model_members members,
                                          hw_workers *workers, hw_buffer *parts, hw_error *error) {
    fitting job = {model, members, .parts = HW_MIN(members.count / FEWEST_IN_PART + 1, MOST_PARTS)};
    HW_TRY(hw_buffer_reserve(parts, job.parts, sizeof(member_sums), error));
    member_sums *sums = job.sums = parts->data;
    hw_parallel_for(workers, job.parts, find_furthest, &job);
    lay_out_shells(model, job.furthest2);
    hw_parallel_for(workers, job.parts, sum_part, &job);
    for (size_t part = 1; part < job.parts; part++) {
        for (int i = 0; i < HW_SHELLS; i++) sums->shells[i] = added(sums->shells[i], &sums[part].shells[i]);
        sums->softening += sums[part].softening;
    }
    fit_to_sums(model, members, sums);
    return HW_OK;
}
