/* With delta the linear density contrast and phi its potential, the first-order source is delta and the
 * second-order one is (delta^2 - sum of phi_ij^2) / 2. Each order's displacement is the gradient field whose
 * divergence is minus its source, and the second is scaled by about 3/7. Derivatives are taken by FFT. */
#include "cosmology/initial_conditions_2lpt.h"

#include "base/random.h"
#include "base/random_streams.h"
#include "integrate/background.h"
#include "integrate/growth.h"
#include "mesh/parallel_rows.h"
#include "mesh/transform.h"
#include "particles/edit/batches.h"
#include "particles/edit/edits.h"

enum { WAVE_NUMBER_BITS = 21, DENSITY = -1 };

typedef struct lpt_job {
    hw_store *store;
    const hw_cosmos_def *def;
    double a;
    hw_ranks *ranks;
    int side;
    hw_transform transform;
    hw_buffer buffer;
    hw_complex *first, *second, *work; /* each order's source, and a mesh to transform */
    double *amplitudes;                /* indexed by the squared wave number, in fundamental modes */
    int axes[2];                       /* the derivative or component that the current pass takes */
    double second_ratio;
    double velocity_factors[2]; /* each order's stored velocity for a unit of displacement */
    atomic_bool too_far;        /* a displacement is longer than the box */
} lpt_job;

static void for_rows(lpt_job *self, hw_row_task *task) {
    hw_for_rows(self->store->workers, (int[]){self->side, (int)hw_pencil_rows(&self->transform.pencils)},
                task, self);
}

/* Where one of this rank's nodes is in the whole lattice. */
static void locate(const lpt_job *self, size_t node, int at[3]) {
    const hw_pencils *own = &self->transform.pencils;
    size_t row = node / (size_t)self->side;
    at[0] = (int)(node % (size_t)self->side);
    at[1] = own->first[1] + (int)(row % (size_t)own->count[1]);
    at[2] = own->first[2] + (int)(row / (size_t)own->count[1]);
}

/* Sets a node's integer wave vector. Returns its square, or 0 for a mode that is left out: k = 0, and those
 * on a Nyquist plane. */
static int wave_vector_of(const lpt_job *self, size_t node, int wave[3]) {
    int k2 = 0, at[3];
    locate(self, node, at);
    for (int axis = 0; axis < 3; axis++) {
        wave[axis] = hw_wave_number(at[axis], self->side);
        if (2 * wave[axis] == -self->side) return 0;
        k2 += wave[axis] * wave[axis];
    }
    return k2;
}

#define FOR_NODES(node, self, row)                                                                           \
    for (size_t node = (row) * (size_t)(self)->side; (node) < ((row) + 1) * (size_t)(self)->side; (node)++)

/* The random numbers are keyed on the wave vector, so that a seed gives the same modes at any resolution. The
 * mode -k gets the conjugate of k, which makes the field real. */
static void draw_modes(void *context, size_t row) {
    const lpt_job *self = context;
    FOR_NODES(node, self, row) {
        int wave[3] = {0}, k2 = wave_vector_of(self, node, wave);
        int64_t key = wave[0] + wave[1] * ((int64_t)1 << WAVE_NUMBER_BITS) +
                      wave[2] * ((int64_t)1 << 2 * WAVE_NUMBER_BITS);
        hw_random draw = hw_random_draw(self->def->seed, HW_STREAM_WAVES, (uint64_t)(key < 0 ? -key : key));
        double size = self->amplitudes[k2] * (self->def->paired ? -1 : 1) *
                      (self->def->fixed ? 1 : sqrt(-log(hw_random_uniform(draw.word[0]))));
        double phase = (key < 0 ? -2 : 2) * M_PI * hw_random_uniform(draw.word[1]);
        self->first[node] = (hw_complex){(float)(size * cos(phase)), (float)(size * sin(phase))};
        self->second[node] = (hw_complex){0, 0};
    }
}

/* The second derivative phi_ij along the two axes, or delta itself, in Fourier space. */
static void take_hessian(void *context, size_t row) {
    const lpt_job *self = context;
    FOR_NODES(node, self, row) {
        int wave[3] = {0}, k2 = wave_vector_of(self, node, wave);
        float factor = self->axes[0] == DENSITY
                           ? 1
                           : (float)(wave[self->axes[0]] * wave[self->axes[1]]) / (float)HW_MAX(k2, 1);
        self->work[node] = hw_complex_times(self->first[node], (hw_complex){factor, 0});
    }
}

static void add_square(void *context, size_t row) {
    const lpt_job *self = context;
    float weight = self->axes[0] != self->axes[1] ? -1 : self->axes[0] == DENSITY ? 0.5F : -0.5F;
    FOR_NODES(node, self, row) self->second[node].re += weight * self->work[node].re * self->work[node].re;
}

static void find_second_source(lpt_job *self) {
    static const int pairs[][2] = {{DENSITY, DENSITY}, {0, 0}, {1, 1}, {2, 2}, {0, 1}, {0, 2}, {1, 2}};
    for (size_t i = 0; i < HW_COUNT_OF(pairs); i++) {
        memcpy(self->axes, pairs[i], sizeof self->axes);
        for_rows(self, take_hessian);
        hw_transform_run(&self->transform, self->work, HW_BACKWARD);
        for_rows(self, add_square);
    }
    hw_transform_run(&self->transform, self->second, HW_FORWARD);
}

/* Both displacements are real fields, so one complex transform does both: the first order in its real part,
 * and the second in its imaginary part. */
static void take_displacement(void *context, size_t row) {
    const lpt_job *self = context;
    float second_scale = (float)(self->second_ratio / ((double)self->side * self->side * self->side));
    FOR_NODES(node, self, row) {
        int wave[3] = {0}, k2 = wave_vector_of(self, node, wave);
        hw_complex second = hw_complex_times(self->second[node], (hw_complex){0, second_scale});
        double along = k2 ? wave[self->axes[0]] * self->def->box / (2 * M_PI * k2) : 0;
        self->work[node] =
            hw_complex_times((hw_complex){self->first[node].re + second.re, self->first[node].im + second.im},
                             (hw_complex){0, (float)along});
    }
}

static void displace(void *context, size_t row) {
    lpt_job *self = context;
    const hw_table *table = &self->store->tables[HW_DARK];
    int axis = self->axes[0], at[3];
    size_t side = (size_t)self->side;
    if (!(hw_greatest_size((float *)(self->work + row * side), NULL, 2 * side) < self->def->box)) {
        self->too_far = true;
        return;
    }
    locate(self, row * side, at);
    double spacing = self->def->box / self->side;
    FOR_NODES(node, self, row) {
        hw_complex moved = self->work[node];
        hw_table_put_coordinate(table, &self->store->space, axis, node, at[axis] * spacing);
        at[0]++;
        *HW_AT(uint32_t, table, HW_X + axis, node) +=
            (uint32_t)llrint(((double)moved.re + moved.im) / self->store->space.step[axis]);
        *HW_AT(float, table, HW_VX + axis, node) =
            (float)(self->velocity_factors[0] * moved.re + self->velocity_factors[1] * moved.im);
    }
}

/* SWIFT refuses an id of 0. */
static uint64_t id_of(const lpt_job *self, size_t node) {
    int at[3];
    locate(self, node, at);
    uint64_t side = (uint64_t)self->side;
    return 1 + (uint64_t)at[0] + side * ((uint64_t)at[1] + side * (uint64_t)at[2]);
}

static void list_ids(void *context, size_t row) {
    const lpt_job *self = context;
    FOR_NODES(node, self, row)((uint64_t *)self->buffer.data)[node] = id_of(self, node);
}

/* `displace` sets their positions later. A rank's ids are consecutive unless it shares planes with others. */
static hw_status add_particles(lpt_job *self, hw_error *error) {
    const hw_cosmos_def *def = self->def;
    hw_packed packed = {{self->transform.nodes, .model = hw_particle_defaults(HW_DARK)}, .width = 3, .a = 1};
    if (packed.batch.count == 0) return HW_OK;
    packed.batch.model.id = id_of(self, 0);
    packed.batch.model.mass = def->cosmology.omega_matter *
                              hw_critical_density(&self->store->space, def->cosmology) *
                              pow(def->box / self->side, 3);
    if (self->transform.pencils.count[1] < self->side) {
        for_rows(self, list_ids);
        packed.batch.ids = self->buffer.data;
    }
    return hw_store_append_batch(self->store, &packed, &(size_t){0}, error);
}

/* A particle's global row is one less than its id. */
static hw_status number_rows(hw_table *table, hw_error *error) {
    if (hw_table_stores(table, HW_ID_SHIFT)) HW_TRY(hw_table_unshare(table, HW_ROW_SHIFT, error));
    for (size_t slot = 0; slot < hw_table_values(table, HW_ID_SHIFT); slot++) {
        uint64_t shift = *HW_AT(uint64_t, table, HW_ID_SHIFT, slot) - 1;
        if (hw_table_stores(table, HW_ROW_SHIFT))
            *HW_AT(uint64_t, table, HW_ROW_SHIFT, slot) = shift;
        else
            hw_table_share(table, HW_ROW_SHIFT, &shift);
    }
    return HW_OK;
}

static void set_growth(lpt_job *self, const hw_spectrum *spectrum, size_t k2_count) {
    const hw_cosmos_def *def = self->def;
    double a = self->a, rate = hw_expansion_rate(def->cosmology, a);
    double per_displacement = a * a * rate * hw_hubble_rate(&self->store->space, def->cosmology);
    hw_growth growth = hw_growth_at(def->cosmology, a);
    self->second_ratio = growth.second_ratio;
    self->velocity_factors[0] = per_displacement * growth.rate;
    self->velocity_factors[1] = per_displacement * growth.second_rate;
    self->amplitudes[0] = 0;
    for (size_t k2 = 1; k2 < k2_count; k2++)
        self->amplitudes[k2] =
            growth.factor *
            sqrt(hw_spectrum_at(spectrum, 2 * M_PI * sqrt((double)k2) / def->box) / pow(def->box, 3));
}

static hw_status fill(lpt_job *self, const hw_spectrum *spectrum, hw_error *error) {
    int side = self->side, highest = (side - 1) / 2;
    size_t k2_count = 3 * (size_t)highest * (size_t)highest + 1;
    double fundamental = 2 * M_PI / self->def->box;
    HW_TRY(hw_spectrum_check_range(spectrum, fundamental, fundamental * highest * sqrt(3), error));
    hw_pencils pencils = hw_pencils_of((int[]){side, side, side}, 1, self->ranks);
    HW_TRY(hw_transform_init_pencils(&self->transform, 3, pencils, self->store->workers, error));
    size_t nodes = self->transform.nodes;
    HW_TRY(hw_buffer_reserve(&self->buffer, 3 * (uint64_t)nodes + k2_count, sizeof(hw_complex), error));
    HW_TRY(add_particles(self, error));
    HW_TRY(number_rows(&self->store->tables[HW_DARK], error));
    self->first = self->buffer.data;
    self->second = self->first + nodes;
    self->work = self->second + nodes;
    self->amplitudes = (double *)(self->work + nodes);
    set_growth(self, spectrum, k2_count);
    for_rows(self, draw_modes);
    find_second_source(self);
    for (int axis = 0; axis < 3; axis++) {
        self->axes[0] = axis;
        for_rows(self, take_displacement);
        hw_transform_run(&self->transform, self->work, HW_BACKWARD);
        for_rows(self, displace);
        bool too_far = hw_ranks_any(self->ranks, self->too_far);
        HW_TRY(hw_ranks_status(self->ranks, error));
        if (too_far)
            return HW_FAIL(error, HW_BAD_INPUT,
                           "at z = %g the waves already carry particles across the box; start earlier",
                           1 / self->a - 1);
    }
    return HW_OK;
}

hw_status hw_initial_conditions_2lpt(hw_store *store, const hw_spectrum *spectrum, double a, hw_ranks *ranks,
                                     hw_error *error) {
    lpt_job self = {store, spectrum->def, a, ranks, .side = spectrum->def->particles};
    hw_status status = fill(&self, spectrum, error);
    hw_transform_free(&self.transform);
    hw_buffer_free(&self.buffer);
    return status;
}
