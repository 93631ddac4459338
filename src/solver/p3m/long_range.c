/* The influence function is Hockney and Eastwood's optimum for a potential that is differenced: sum(D . k U^2
 * K) / (D^2 sum(U^2)^2), over a wave and its aliases, for the difference D, the window U and the reference
 * potential K. Only the nearest alias on each axis has any K left. Without it the force would break off at
 * the mesh's highest wave, and ring across the box. */
#include "solver/p3m/long_range.h"

#include <math.h>

#include "base/ranks/exact_sum.h"
#include "mesh/parallel_rows.h"

static const float SLIGHT_SHARE = 1e-3F;

/* What one axis gives to k^2, D . k and D^2, and its factor of the rest. */
typedef struct wave {
    float k2, along, difference2;
    float factor;
    float alias_k2, alias_along,
        alias_share; /* what its alias changes the first two by, and its share of the window */
} wave;

static size_t half_of(const hw_real_mesh *mesh, int axis) {
    return (size_t)mesh->size[axis] / 2 + 1;
}

static wave *waves_of(const hw_long_range *pm, int axis) {
    wave *waves = pm->influence.waves.data;
    for (int before = 0; before < axis; before++) waves += half_of(&pm->spline.mesh, before);
    return waves;
}

static wave wave_at(const hw_long_range *pm, const hw_long_range_def *def, int axis, int number) {
    if (number == 0) return (wave){.factor = (float)(1 / def->sides[axis])};
    int size = pm->spline.mesh.size[axis];
    double half_phase = M_PI * number / size, k = 2 * M_PI * number / def->sides[axis], difference = 0,
           window_sum = hw_spline_aliased_window(def->order, half_phase);
    for (int apart = 1; apart <= HW_STENCIL_RADIUS && 2 * number < size; apart++)
        difference += 2 * pm->influence.differences.weight[axis][apart - 1] * sin(2 * half_phase * apart);
    double window = pow(sin(half_phase) / half_phase, 2 * def->order);
    double alias_k = k * (1 - M_PI / half_phase);
    return (wave){.k2 = (float)(k * k),
                  .along = (float)(k * difference),
                  .difference2 = (float)(difference * difference),
                  .factor = (float)(window / (window_sum * window_sum * def->sides[axis])),
                  .alias_k2 = (float)(alias_k * alias_k - k * k),
                  .alias_along = (float)((alias_k - k) * difference),
                  .alias_share = (float)pow(k / alias_k, 2 * def->order)};
}

static wave combine(wave a, wave b) {
    return (wave){a.k2 + b.k2, a.along + b.along, a.difference2 + b.difference2,
                  .factor = a.factor * b.factor};
}

/* For a line of the octant, what the axes across it give. */
static wave across_line(const hw_long_range *pm, size_t line) {
    wave x = waves_of(pm, 0)[line % half_of(&pm->spline.mesh, 0)];
    return pm->spline.mesh.dimensions == 2 ? x
                                           : combine(x, waves_of(pm, 1)[line / half_of(&pm->spline.mesh, 0)]);
}

/* The line of the octant that a line of the half spectrum mirrors. */
static size_t fold(const hw_real_mesh *mesh, size_t line) {
    size_t columns = half_of(mesh, 0), row = line / columns;
    return line % columns + columns * HW_MIN(row, (size_t)mesh->size[1] - row);
}

static hw_line_range fold_range(const hw_real_mesh *mesh, hw_line_range lines) {
    size_t first = SIZE_MAX, end = 0;
    for (size_t line = lines.first; line < lines.first + lines.count; line++) {
        first = HW_MIN(first, fold(mesh, line));
        end = HW_MAX(end, fold(mesh, line) + 1);
    }
    return lines.count ? (hw_line_range){first, end - first} : lines;
}

static float *influence_along(const hw_long_range *pm, size_t octant_line) {
    const hw_real_mesh *mesh = &pm->spline.mesh;
    return (float *)pm->influence.values.data +
           (octant_line - pm->octant_lines.first) * half_of(mesh, mesh->dimensions - 1);
}

typedef struct fill_job {
    const hw_long_range *pm;
    hw_reference_force force;
} fill_job;

static double reference_along(const fill_job *job, float k2, float along) {
    float k = sqrtf(k2);
    return job->force.strength(job->force.context, k) * along / k;
}

static void fill_line(void *context, size_t task) {
    const fill_job *job = context;
    const hw_long_range *pm = job->pm;
    int last = pm->spline.mesh.dimensions - 1;
    size_t line = pm->octant_lines.first + task, length = half_of(&pm->spline.mesh, last),
           columns = half_of(&pm->spline.mesh, 0);
    const wave across = across_line(pm, line),
               *axes[3] = {waves_of(pm, 0) + line % columns, waves_of(pm, 1) + line / columns};
    float *influence = influence_along(pm, line);
    for (size_t i = 0; i < length; i++) {
        axes[last] = waves_of(pm, last) + i;
        wave whole = combine(across, *axes[last]);
        influence[i] = 0;
        if (whole.difference2 == 0) continue;
        double sum = reference_along(job, whole.k2, whole.along);
        for (int axis = 0; axis <= HW_MIN(last, 2); axis++)
            if (axes[axis]->alias_share > SLIGHT_SHARE)
                sum += axes[axis]->alias_share * reference_along(job, whole.k2 + axes[axis]->alias_k2,
                                                                 whole.along + axes[axis]->alias_along);
        influence[i] = (float)(sum * whole.factor / whole.difference2);
    }
}

void hw_long_range_define(hw_long_range *pm, const hw_long_range_def *def) {
    const hw_real_mesh *mesh = &pm->spline.mesh;
    hw_influence *influence = &pm->influence;
    double slope = 0, widest_spacing = 0;
    for (int k = 1; k <= HW_STENCIL_RADIUS; k++) slope += 2 * k * def->difference[k - 1];
    pm->spline.order = influence->order = def->order;
    influence->finest_spacing = INFINITY;
    for (int axis = 0; axis < mesh->dimensions; axis++) {
        double spacing = def->sides[axis] / mesh->size[axis];
        influence->finest_spacing = fmin(influence->finest_spacing, spacing);
        widest_spacing = fmax(widest_spacing, spacing);
        for (int k = 0; k < HW_STENCIL_RADIUS; k++)
            influence->differences.weight[axis][k] = (float)(def->difference[k] / slope / spacing);
        for (int number = 0; number <= mesh->size[axis] / 2; number++)
            waves_of(pm, axis)[number] = wave_at(pm, def, axis, number);
    }
    influence->differences.per_spacing = (float)(1 / widest_spacing);
    hw_for_rows(mesh->rows.workers,
                (int[]){(int)half_of(mesh, mesh->dimensions - 1), (int)pm->octant_lines.count}, fill_line,
                &(fill_job){pm, def->force});
}

void hw_long_range_swap(hw_long_range *pm) {
    hw_influence present = pm->influence;
    pm->influence = pm->spare;
    pm->spare = present;
    pm->spline.order = pm->influence.order;
}

static void filter(void *pm, size_t line, hw_complex *values) {
    const hw_long_range *self = pm;
    size_t length = (size_t)self->spline.mesh.size[self->spline.mesh.dimensions - 1];
    const float *restrict influence = influence_along(self, fold(&self->spline.mesh, line));
    for (size_t i = 0; i < length / 2; i++)
        values[i] = (hw_complex){values[i].re * influence[i], values[i].im * influence[i]};
    for (size_t i = length / 2; i < length; i++)
        values[i] = (hw_complex){values[i].re * influence[length - i], values[i].im * influence[length - i]};
}

/* The energy has no difference in it, so that part of the influence is taken back out. */
static void filter_with_energy(void *pm, size_t line, hw_complex *values) {
    const hw_long_range *self = pm;
    int last = self->spline.mesh.dimensions - 1;
    size_t length = (size_t)self->spline.mesh.size[last], column = line % half_of(&self->spline.mesh, 0);
    const float *influence = influence_along(self, fold(&self->spline.mesh, line));
    const wave across = across_line(self, fold(&self->spline.mesh, line)), *along = waves_of(self, last);
    double sum = 0;
    for (size_t i = 0; i <= length / 2; i++) {
        wave whole = combine(across, along[i]);
        hw_complex mirror = i == 0 || 2 * i == length ? (hw_complex){0, 0} : values[length - i];
        float power = values[i].re * values[i].re + values[i].im * values[i].im + mirror.re * mirror.re +
                      mirror.im * mirror.im;
        if (whole.along != 0) sum += power * influence[i] * whole.difference2 / whole.along;
    }
    bool is_own_mirror = column == 0 || 2 * column == (size_t)self->spline.mesh.size[0];
    ((double *)self->energies.data)[line - self->lines.first] = is_own_mirror ? -sum / 2 : -sum;
    filter(pm, line, values);
}

/* Likewise for the potential itself. */
static void filter_for_potential(void *pm, size_t line, hw_complex *values) {
    const hw_long_range *self = pm;
    const hw_real_mesh *mesh = &self->spline.mesh;
    size_t length = (size_t)mesh->size[mesh->dimensions - 1];
    const wave across = across_line(self, fold(mesh, line)), *along = waves_of(self, mesh->dimensions - 1);
    filter(pm, line, values);
    for (size_t i = 0; i < length; i++) {
        wave whole = combine(across, along[HW_MIN(i, length - i)]);
        float factor = whole.along != 0 ? whole.difference2 / whole.along : 0;
        values[i] = (hw_complex){values[i].re * factor, values[i].im * factor};
    }
}

static hw_status reserve_influence(const hw_long_range *pm, hw_influence *influence, hw_error *error) {
    const hw_real_mesh *mesh = &pm->spline.mesh;
    HW_TRY(hw_buffer_reserve(&influence->waves, half_of(mesh, 0) + half_of(mesh, 1) + half_of(mesh, 2),
                             sizeof(wave), error));
    return hw_buffer_reserve(&influence->values,
                             (uint64_t)pm->octant_lines.count * half_of(mesh, mesh->dimensions - 1),
                             sizeof(float), error);
}

hw_status hw_long_range_init(hw_long_range *pm, const hw_space *space, const int size[3], hw_compute compute,
                             hw_error *error) {
    *pm = (hw_long_range){0};
    HW_TRY(hw_spline_mesh_init(&pm->spline, space, size, compute, error));
    pm->lines = hw_transform_filtered_lines(&pm->spline.mesh.spectrum);
    pm->octant_lines = fold_range(&pm->spline.mesh, pm->lines);
    HW_TRY(reserve_influence(pm, &pm->influence, error));
    HW_TRY(reserve_influence(pm, &pm->spare, error));
    return hw_buffer_reserve(&pm->energies, pm->lines.count, sizeof(double), error);
}

void hw_long_range_free(hw_long_range *pm) {
    hw_spline_mesh_free(&pm->spline);
    hw_buffer *buffers[] = {&pm->influence.waves, &pm->influence.values, &pm->spare.waves, &pm->spare.values,
                            &pm->energies};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
}

static hw_ranks *ranks_of(const hw_long_range *pm) {
    return hw_real_mesh_pencils(&pm->spline.mesh)->ranks;
}

hw_status hw_long_range_solve(hw_long_range *pm, const hw_sorted *sources, double *energy, hw_error *error) {
    HW_TRY(hw_spline_mesh_deposit(&pm->spline, sources, error));
    hw_real_mesh_convolve(&pm->spline.mesh, (hw_line_filter){energy ? filter_with_energy : filter, pm});
    if (energy) {
        hw_exact_sum sum = {0};
        for (size_t line = 0; line < pm->lines.count; line++)
            hw_exact_sum_add(&sum, ((const double *)pm->energies.data)[line]);
        *energy = hw_exact_sum_total(&sum, ranks_of(pm));
    }
    return hw_ranks_status(ranks_of(pm), error);
}

hw_status hw_long_range_potentials(hw_long_range *pm, const hw_sorted *sources,
                                   const hw_particle_set *results, hw_potential_offsets offsets,
                                   hw_error *error) {
    HW_TRY(hw_spline_mesh_deposit(&pm->spline, sources, error));
    hw_real_mesh_convolve(&pm->spline.mesh, (hw_line_filter){filter_for_potential, pm});
    HW_TRY(hw_spline_mesh_values(&pm->spline, sources, results, error));
    hw_exact_sum masses = {0};
    for (size_t i = 0; i < sources->count; i++) hw_exact_sum_add(&masses, sources->mass[i]);
    double mass = hw_exact_sum_total(&masses, ranks_of(pm));
    for (size_t i = 0; i < sources->count; i++) {
        float *potential =
            hw_set_arrays(results, sources->places[i])->potential + hw_place_slot(sources->places[i]);
        *potential =
            (float)(sources->mass[i] * offsets.per_own_mass + mass * offsets.per_total_mass - *potential);
    }
    return hw_ranks_status(ranks_of(pm), error);
}

hw_status hw_long_range_accelerate(hw_long_range *pm, const hw_sorted *targets,
                                   const hw_particle_set *results, hw_gradient_survey *survey,
                                   hw_error *error) {
    const hw_influence *influence = &pm->influence;
    HW_TRY(hw_spline_mesh_gradient(&pm->spline, &influence->differences, targets, results, survey, error));
    survey->steepest /= (float)(influence->finest_spacing * influence->finest_spacing);
    return HW_OK;
}
