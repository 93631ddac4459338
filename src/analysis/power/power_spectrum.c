#include "analysis/power/power_spectrum.h"

#include "base/ranks/exact_sum.h"
#include "mesh/spline/spline_mesh.h"
#include "particles/domains/migration.h"
#include "particles/extent.h"

/* Bins stop at this fraction of the mesh's Nyquist wave number, where aliases add under 1% to the power. */
static const double NYQUIST_FRACTION = 0.8;

/* The default mesh has a whole number of nodes for each mean spacing, so that a particle lattice's own
 * harmonics alias onto k = 0, which no bin holds. */
enum { FEWEST_PER_SPACING = 2, MOST_PER_SPACING = 4, FEWEST_ACROSS = 8, SMALLEST_DEFAULT = 32 };
static const double CHEAP_NODES = 320.0 * 320 * 320;

/* Sums over a shell's modes, which are the same in any order. */
typedef struct shell {
    uint64_t modes;
    hw_exact_sum k, power;
} shell;

typedef struct estimator {
    hw_store *store;
    hw_spline_mesh grid;
    hw_domains domains; /* of the mesh's tiles */
    hw_sorted sorted;
    hw_buffer work;
    double *k2[3], *inverse_window[3]; /* by node on each axis, with k in fundamental modes */
    size_t bins;
    double highest_k; /* the last bin's k, in fundamental modes */
    shell *shells;    /* a row of them for each worker */
} estimator;

/* Sites only mark mass that is there already, unless they are all there is, as in a table of halos. */
static hw_kinds default_kinds(const hw_store *store) {
    const hw_kinds sites = HW_KIND_BIT(HW_SITE), others = HW_ALL_KINDS & ~sites;
    return hw_store_total(store, others) > 0 ? others : sites;
}

static int default_mesh(const hw_space *space, uint64_t count) {
    double cubes = hw_space_volume(space) / pow(hw_space_longest_side(space), space->dimensions);
    double across = round(pow((double)count / cubes, 1.0 / space->dimensions));
    int times = MOST_PER_SPACING;
    while (times > FEWEST_PER_SPACING &&
           ((double)count * pow(times, space->dimensions) > CHEAP_NODES || fmod(times * across, 2) != 0))
        times--;
    return (int)fmin(fmax(times * across, SMALLEST_DEFAULT), HW_MAX_MESH);
}

double hw_power_mesh_nodes(const hw_space *space, uint64_t count, int mesh) {
    double across = mesh ? mesh : default_mesh(space, count);
    return hw_space_volume(space) * pow(across / hw_space_longest_side(space), space->dimensions);
}

static hw_status make_mesh(estimator *self, int across, hw_error *error) {
    const hw_space *space = &self->store->space;
    int size[3] = {1, 1, 1};
    double longest = hw_space_longest_side(space);
    self->highest_k = INFINITY;
    for (int axis = 0; axis < space->dimensions; axis++) {
        size[axis] = HW_MAX(2 * (int)lround(across / 2.0 * space->size[axis] / longest), FEWEST_ACROSS);
        self->highest_k =
            fmin(self->highest_k, NYQUIST_FRACTION * size[axis] / 2 * longest / space->size[axis]);
    }
    self->bins = (size_t)(self->highest_k - 0.5) + 1;
    HW_TRY(hw_spline_mesh_init(&self->grid, space, size, hw_store_compute(self->store), error));
    size_t shells = self->bins * (size_t)hw_workers_count(self->store->workers),
           waves = (size_t)size[0] + (size_t)size[1] + (size_t)size[2];
    HW_TRY(hw_buffer_reserve(&self->work, shells * sizeof(shell) + 2 * waves * sizeof(double), 1, error));
    self->shells = self->work.data;
    hw_parallel_fill(self->store->workers, self->shells, 0, shells * sizeof(shell));
    double *next = (double *)(self->shells + shells);
    for (int axis = 0; axis < 3; next += 2 * size[axis++]) {
        self->k2[axis] = next;
        self->inverse_window[axis] = next + size[axis];
        for (int node = 0; node < size[axis]; node++) {
            int wave = hw_wave_number(node, size[axis]);
            self->k2[axis][node] = wave ? pow(wave * longest / space->size[axis], 2) : 0;
            self->inverse_window[axis][node] =
                wave ? 1 / hw_spline_aliased_window(self->grid.order, M_PI * wave / size[axis]) : 1;
        }
    }
    return HW_OK;
}

/* The rows that mirror one in y or z have the same values of k, so it counts their modes too. */
static int rows_counted_by(const hw_real_mesh *mesh, int y, int z) {
    if (hw_wave_number(y, mesh->size[1]) < 0 || hw_wave_number(z, mesh->size[2]) < 0) return 0;
    return (y == 0 ? 1 : 2) * (z == 0 ? 1 : 2);
}

/* A row is always on one rank, so its modes in one shell can be summed in order, which is quicker. */
static void sum_row(const estimator *self, int y, int z, shell *shells) {
    const hw_real_mesh *mesh = &self->grid.mesh;
    const hw_complex *row = (const hw_complex *)hw_real_mesh_row(mesh, y, z);
    double transverse_k2 = self->k2[1][y] + self->k2[2][z], k = sqrt(transverse_k2),
           window = self->inverse_window[1][y] * self->inverse_window[2][z];
    int rows = rows_counted_by(mesh, y, z);
    for (int x = 0; x < mesh->size[0] / 2 && k + 0.5 < (double)self->bins;) {
        double nearest = k + 0.5;
        int bin = (int)nearest, modes = 0;
        double k_sum = 0, power = 0;
        do {
            int copies = x == 0 ? 1 : 2; /* a real transform stores only one of k and -k */
            modes += copies;
            k_sum += copies * k;
            power += copies * self->inverse_window[0][x] *
                     ((double)row[x].re * row[x].re + (double)row[x].im * row[x].im);
            k = sqrt(transverse_k2 + self->k2[0][++x]);
        } while (x < mesh->size[0] / 2 && k + 0.5 < bin + 1);
        shells[bin].modes += (uint64_t)(rows * modes);
        if (rows > 0) hw_exact_sum_add(&shells[bin].k, rows * k_sum);
        hw_exact_sum_add(&shells[bin].power, window * power);
    }
}

static void sum_plane(void *context, size_t task, int worker) {
    const estimator *self = context;
    const hw_pencils *own = hw_real_mesh_pencils(&self->grid.mesh);
    for (int z = own->first[2]; z < own->first[2] + own->count[2]; z++)
        sum_row(self, own->first[1] + (int)task, z, self->shells + (size_t)worker * self->bins);
}

/* Adds the other workers' sums to the first's. */
static void merge_shell(void *context, size_t bin, int worker) {
    (void)worker;
    const estimator *self = context;
    shell *sum = &self->shells[bin];
    for (size_t other = 1; other < (size_t)hw_workers_count(self->store->workers); other++) {
        const shell *part = &self->shells[other * self->bins + bin];
        sum->modes += part->modes;
        hw_exact_sum_merge(&sum->k, &part->k);
        hw_exact_sum_merge(&sum->power, &part->power);
    }
}

/* Sets the row to a shell's sums over every rank, with k in fundamental modes. */
static void total_shell(const estimator *self, size_t bin, hw_power_bin *row) {
    const shell *sum = &self->shells[bin];
    row->modes = hw_ranks_total(self->store->ranks, sum->modes);
    row->k = hw_exact_sum_total(&sum->k, self->store->ranks);
    row->raw_power = hw_exact_sum_total(&sum->power, self->store->ranks);
}

static void average_shells(hw_power *power, hw_power_bin *rows, const estimator *self) {
    const hw_space *space = &self->store->space;
    for (size_t bin = 1; bin < self->bins; bin++) {
        /* The padding is cleared too, so that equal spectra are equal byte for byte. */
        hw_power_bin *row = memset(&rows[power->count++], 0, sizeof *row);
        total_shell(self, bin, row);
        row->k *= 2 * M_PI / hw_space_longest_side(space) / (double)row->modes;
        row->raw_power *= hw_space_volume(space) / (double)row->modes;
        row->power = row->raw_power - (power->def.shot_noise == HW_NOISE_SUBTRACTED ? power->shot_noise : 0);
        row->past_nyquist = row->k > power->nyquist_k;
    }
    power->rows = rows;
    power->lowest_k = rows[0].k;
    power->highest_k = rows[power->count - 1].k;
}

hw_status hw_power_check_mesh(int mesh, hw_error *error) {
    return mesh >= FEWEST_ACROSS && mesh <= HW_MAX_MESH && mesh % 2 == 0
               ? HW_OK
               : HW_FAIL(error, HW_BAD_INPUT, "the mesh is %d; it must be an even number from %d to %d", mesh,
                         FEWEST_ACROSS, HW_MAX_MESH);
}

/* Each tile's particles are brought to one rank, so that its sums are those of one rank alone. */
static hw_status deposit(estimator *self, hw_kinds kinds, double mass, hw_error *error) {
    hw_store *store = self->store;
    hw_particle_set particles = hw_store_arrays(store, HW_ALL_KINDS);
    hw_tiling tiling = hw_tiling_at(hw_aspect_of(&store->space), self->grid.tile_level);
    HW_TRY(hw_domains_by_count(&self->domains, &particles, tiling, error));
    if (store->ranks) HW_TRY(hw_store_distribute(store, &self->domains, error));
    particles = hw_store_arrays(store, kinds);
    hw_sorted_def order = {&store->space, &particles, .per_mass = 1 / mass, .domains = &self->domains};
    HW_TRY(hw_sorted_gather(&self->sorted, &order, hw_store_compute(store), error));
    hw_scratch_discard(&store->scratch);
    return hw_spline_mesh_deposit(&self->grid, &self->sorted, error);
}

static hw_status measure(estimator *self, hw_power *power, hw_buffer *bins, hw_load_hints hints,
                         hw_error *error) {
    hw_store *store = self->store;
    hw_power_def *def = &power->def;
    if (!def->kinds) def->kinds = default_kinds(store);
    uint64_t count = hw_store_total(store, def->kinds);
    hw_mass_sums masses = hw_store_masses(store, def->kinds);
    HW_TRY(hw_ranks_status(store->ranks, error));
    if (masses.total == 0) return HW_FAIL(error, HW_BAD_INPUT, "the kinds that are counted have no mass");
    if (def->mesh == 0) def->mesh = default_mesh(&store->space, count);
    HW_TRY(hw_power_check_mesh(def->mesh, error));
    if ((unsigned)def->shot_noise > HW_NOISE_KEPT)
        return HW_FAIL(error, HW_BAD_INPUT, "%d is not a way to treat shot noise", (int)def->shot_noise);
    power->shot_noise = hw_space_volume(&store->space) * (masses.squares / masses.total / masses.total);
    hw_particle_load load = hw_particle_load_of(store, def->kinds, hints);
    power->nyquist_k = load.nyquist;
    if (def->shot_noise == HW_NOISE_IF_PRESENT)
        def->shot_noise = load.whole ? HW_NOISE_KEPT : HW_NOISE_SUBTRACTED;

    HW_TRY(hw_error_at(error, make_mesh(self, def->mesh, error), "a mesh of %d", def->mesh));
    HW_TRY(hw_buffer_reserve(bins, self->bins, sizeof(hw_power_bin), error));
    HW_TRY(deposit(self, def->kinds, masses.total, error));
    hw_real_mesh_forward(&self->grid.mesh);
    hw_parallel_for(store->workers, (size_t)hw_real_mesh_pencils(&self->grid.mesh)->count[1], sum_plane,
                    self);
    hw_parallel_for(store->workers, self->bins, merge_shell, self);
    average_shells(power, bins->data, self);
    return hw_ranks_status(store->ranks, error);
}

hw_status hw_power_fill(hw_power *power, hw_buffer *bins, hw_store *store, hw_load_hints hints,
                        hw_error *error) {
    estimator self = {.store = store};
    hw_status status = measure(&self, power, bins, hints, error);
    hw_spline_mesh_free(&self.grid);
    hw_buffer_free(&self.domains.buffer);
    hw_sorted_free(&self.sorted);
    hw_buffer_free(&self.work);
    return status;
}
