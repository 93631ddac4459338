#include "game/rules/star_formation.h"

#include <math.h>

#include "analysis/galaxy_index/owners/owner_kernels.h"
#include "base/random_streams.h"

/* No star forms below this density of diffuse matter, in mass per cell. A universe's mean starts at 4. */
static const double THRESHOLD = 8;

/* A particle's chance of lighting in one tick, at the threshold. */
static const double EFFICIENCY = 0.25;

/* Supernovae stop a halo's star formation at UNIT_GALAXY * a * (site mass / unit halo) ^ FEEDBACK_POWER. */
static const double UNIT_GALAXY = 15, FEEDBACK_POWER = 5.0 / 3;

/* The unit halo is this mass times (cells for each site) ^ CROWDING_POWER, or about 100 at level 25. It falls
 * as sites grow more and lighter, so that a higher level has more galaxies. */
static const double UNIT_HALO = 2.76, CROWDING_POWER = 2.0 / 3;

/* In a field, what a well lights does not depend on how many others the caller has added. */
static const double FIELD_UNIT_HALO = 100;

/* The least mass of stars that a halo can keep. Where stars are light it falls to a part of the knee, so that
 * a small universe has dwarfs too, but never to fewer stars than this. */
static const double LIGHTEST_GALAXY = 15, LIGHTEST_PER_KNEE = 1.0 / 200;

static double lightest_galaxy(const hw_tick *tick) {
    hw_particle_set diffuse = hw_store_arrays(tick->store, HW_KIND_BIT(HW_DIFFUSE));
    double star = hw_set_mass_bounds(&diffuse, HW_KIND_BIT(HW_DIFFUSE)).heaviest;
    return fmin(fmax(LIGHTEST_PER_KNEE * tick->index->catalogue.knee, LIGHTEST_GALAXY * star),
                LIGHTEST_GALAXY);
}

typedef struct formation {
    const hw_tick *tick;
    int size[2];
    double node_area;
    float *map;     /* each node's density over the threshold, and then its particles' chance of lighting */
    int32_t *halos; /* the catalogue row that owns each node; HW_NOBODY below the threshold */
    double *shares; /* for each row, the part of the Schmidt law's stars that feedback lets it form */
    hw_point_batch *batches; /* for each worker */
    uint64_t salt;
    hw_picked lit;
} formation;

/* Nodes are a cell apart. Heavy particles get a coarser mesh, or each would pass the threshold alone. */
static void choose_mesh(const hw_space *space, hw_mass_bounds masses, int size[2]) {
    double spacing = fmax(1, sqrt(masses.heaviest / 2));
    for (int axis = 0; axis < 2; axis++)
        size[axis] = (int)fmin(ceil(space->size[axis] / spacing), HW_MAX_MESH);
}

double hw_star_formation_bytes(hw_store *store) {
    hw_particle_set diffuse = hw_store_arrays(store, HW_KIND_BIT(HW_DIFFUSE));
    hw_mass_bounds masses = hw_set_mass_bounds(&diffuse, HW_KIND_BIT(HW_DIFFUSE));
    int size[2];
    choose_mesh(&store->space, masses, size);
    return hw_deposit_bytes(size, masses.count, store->workers);
}

static hw_status map_density(formation *job, hw_error *error) {
    hw_store *store = job->tick->store;
    hw_tick_memory *memory = job->tick->memory;
    hw_deposit *deposit = &memory->deposit;
    hw_particle_set diffuse = hw_store_arrays(store, HW_KIND_BIT(HW_DIFFUSE));
    hw_mass_bounds masses = hw_set_mass_bounds(&diffuse, HW_KIND_BIT(HW_DIFFUSE));
    choose_mesh(&store->space, masses, job->size);
    if (memcmp(job->size, deposit->sums.size, sizeof job->size) != 0) hw_deposit_free(deposit);
    size_t nodes = (size_t)job->size[0] * (size_t)job->size[1];
    HW_TRY(hw_buffer_reserve(&memory->nodes, nodes, sizeof *job->map + sizeof *job->halos, error));
    job->map = memory->nodes.data;
    job->halos = (int32_t *)(job->map + nodes);
    job->node_area = store->space.size[0] * store->space.size[1] / (double)nodes;
    HW_TRY(hw_deposit_begin(deposit, hw_store_compute(store), job->size, masses, error));
    hw_deposit_all(deposit, &diffuse, HW_KIND_BIT(HW_DIFFUSE));
    hw_deposit_end(deposit, job->map, THRESHOLD * job->node_area);
    return HW_OK;
}

static uint32_t node_position(size_t node, int nodes) {
    return (uint32_t)(((uint64_t)node << 32) / (uint64_t)nodes);
}

static void find_band_halos(void *context, size_t band, int worker) {
    const formation *job = context;
    const hw_store *store = job->tick->store;
    hw_point_batch *batch = &job->batches[worker];
    size_t columns = (size_t)job->size[0], count = 0,
           end = HW_MIN(columns * (size_t)job->size[1], (band + 1) * HW_LARGEST_BATCH);
    for (size_t node = band * HW_LARGEST_BATCH; node < end; node++) {
        job->halos[node] = HW_NOBODY;
        if (job->map[node] < 1) continue;
        batch->fields[0][count] = node_position(node % columns, job->size[0]);
        batch->fields[1][count] = node_position(node / columns, job->size[1]);
        batch->fields[HW_DESTINATION][count++] = (uint32_t)node;
    }
    hw_owner_kernels_for(store->isa)
        ->search(&job->tick->index->candidates, &store->space, batch, count, &(hw_search_hints){0},
                 job->halos);
}

static hw_status find_halos(formation *job, hw_error *error) {
    hw_store *store = job->tick->store;
    size_t bands = hw_divide_up((size_t)job->size[0] * (size_t)job->size[1], HW_LARGEST_BATCH),
           team = HW_MIN((size_t)hw_workers_count(store->workers), bands);
    void *scratch;
    HW_TRY(hw_store_scratch(store, (uint64_t)team * sizeof *job->batches, &scratch, error));
    job->batches = scratch;
    hw_parallel_for_some(store->workers, (int)team, bands, find_band_halos, job);
    return HW_OK;
}

/* Stars form at a rate that goes as the density to the power 1.5, so each particle's chance goes as its root.
 */
static float schmidt_chance(const hw_tick *tick, float density) {
    return fminf((float)(EFFICIENCY * tick->rules.star_formation) * sqrtf(density), 1);
}

/* The mass of stars that a halo may still form. */
static double allowance(const hw_tick *tick, const hw_galaxy *halo, double unit_halo, double lightest) {
    double most =
        tick->rules.star_formation * UNIT_GALAXY * tick->a * pow(halo->well_mass / unit_halo, FEEDBACK_POWER);
    return most < lightest ? 0 : fmax(most - halo->own_mass, 0);
}

static void map_chances(const formation *job) {
    const hw_catalogue *catalogue = &job->tick->index->catalogue;
    size_t nodes = (size_t)job->size[0] * (size_t)job->size[1];
    const double *sides = job->tick->store->space.size;
    double unit_halo = job->tick->in_universe
                           ? UNIT_HALO * pow(sides[0] * sides[1] / (double)catalogue->count, CROWDING_POWER)
                           : FIELD_UNIT_HALO;
    double lightest = lightest_galaxy(job->tick);
    double *shares = memset(job->shares, 0, catalogue->count * sizeof *shares);
    /* First, the mass that each halo would light with no feedback. */
    for (size_t node = 0; node < nodes; node++)
        if (job->halos[node] != HW_NOBODY)
            shares[job->halos[node]] +=
                schmidt_chance(job->tick, job->map[node]) * job->map[node] * THRESHOLD * job->node_area;
    for (size_t row = 0; row < catalogue->count; row++)
        if (shares[row] > 0)
            shares[row] =
                fmin(allowance(job->tick, &catalogue->rows[row], unit_halo, lightest) / shares[row], 1);
    for (size_t node = 0; node < nodes; node++)
        job->map[node] = job->halos[node] == HW_NOBODY
                             ? 0
                             : schmidt_chance(job->tick, job->map[node]) * (float)shares[job->halos[node]];
}

static void pick_lit(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    formation *job = context;
    const hw_table table = *chunk.table;
    const int columns = job->size[0], rows = job->size[1];
    const uint32_t half_column = (uint32_t)INT32_MAX / (uint32_t)columns,
                   half_row = (uint32_t)INT32_MAX / (uint32_t)rows;
    const uint32_t *x = HW_AT(uint32_t, &table, HW_X, 0), *y = HW_AT(uint32_t, &table, HW_Y, 0);
    const float *chances = job->map;
    for (size_t slot = chunk.first; slot < chunk.first + chunk.count; slot++) {
        float chance = chances[hw_cell_of(y[slot] + half_row, rows) * columns +
                               hw_cell_of(x[slot] + half_column, columns)];
        if (chance > 0 && hw_key_fraction(hw_random_key(job->salt, hw_table_id(&table, slot))) < chance &&
            hw_slot_yields_to(&table, slot, HW_RULE_STAR_FORMATION))
            hw_pick(&job->lit, 0, slot);
    }
}

hw_status hw_form_stars(const hw_tick *tick, hw_error *error) {
    if (tick->store->tables[HW_DIFFUSE].count == 0 || tick->index->catalogue.count == 0) return HW_OK;
    formation job = {tick, .salt = hw_tick_salt(tick, HW_STREAM_STAR_FORMATION)};
    HW_TRY(hw_buffer_reserve(&tick->memory->halos, tick->index->catalogue.count, sizeof *job.shares, error));
    job.shares = tick->memory->halos.data;
    HW_TRY(map_density(&job, error));
    HW_TRY(find_halos(&job, error));
    map_chances(&job);
    HW_TRY(hw_tick_begin_picking(tick, HW_DIFFUSE, &job.lit, error));
    hw_store_for_chunks(tick->store, HW_KIND_BIT(HW_DIFFUSE), 0, pick_lit, &job);
    return hw_tick_convert_picked(tick, HW_DIFFUSE, HW_STAR, &job.lit, error);
}

typedef struct dispersal {
    const hw_index *index;
    double lightest;
    hw_picked stars;
} dispersal;

static void pick_dispersed(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    dispersal *job = context;
    const hw_table table = *chunk.table;
    const hw_galaxy *galaxies = job->index->catalogue.rows;
    for (size_t slot = chunk.first; slot < chunk.first + chunk.count; slot++) {
        int32_t row = hw_index_holder(job->index, &table, HW_STAR, slot);
        if (row != HW_NOBODY && galaxies[row].galaxy_mass < job->lightest &&
            hw_slot_yields_to(&table, slot, HW_RULE_STAR_FORMATION))
            hw_pick(&job->stars, 0, slot);
    }
}

hw_status hw_disperse_smallest_galaxies(const hw_tick *tick, hw_error *error) {
    /* A world that forms no stars has no supernovae either. A field's small galaxies are the caller's own. */
    if (!tick->in_universe || tick->rules.star_formation == 0 || tick->store->tables[HW_DIFFUSE].count == 0)
        return HW_OK;
    dispersal job = {.index = tick->index, .lightest = lightest_galaxy(tick)};
    HW_TRY(hw_tick_begin_picking(tick, HW_STAR, &job.stars, error));
    hw_store_for_chunks(tick->store, HW_KIND_BIT(HW_STAR), 0, pick_dispersed, &job);
    return hw_tick_convert_picked(tick, HW_STAR, HW_DIFFUSE, &job.stars, error);
}
