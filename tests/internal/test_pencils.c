/* What is worked out on a mesh has the same bits however the mesh is cut into pencils. */
#include "analysis/power/power_spectrum.h"
#include "api/internal/sharing.h"
#include "api/world.h"
#include "core/checks.h"
#include "cosmology/initial_conditions_2lpt.h"
#include "internal/thread_ranks.h"
#include "mesh/pencils.h"
#include "particles/domains/migration.h"
#include "solver/p3m/force_split.h"
#include "support/digest.h"
#include "support/gravity_sets.h"

static _Thread_local hw_error rank_error;
#define REQUIRE(call) require_ok(call, &rank_error)

/* Of some columns of 4-byte values, with each particle's id and global row, in any order. */
static uint64_t columns_digest(const hw_store *store, hw_column_name first, hw_column_name second) {
    const hw_table *table = &store->tables[HW_DARK];
    uint64_t digest = 0;
    for (size_t slot = 0; slot < table->count; slot++) {
        uint64_t words[8] = {hw_table_id(table, slot), hw_table_global_row(table, slot)};
        for (int axis = 0; axis < 3; axis++) {
            words[2 + axis] = *HW_AT(uint32_t, table, first + axis, slot);
            words[5 + axis] = *HW_AT(uint32_t, table, second + axis, slot);
        }
        digest += bytes_digest(words, sizeof words);
    }
    return hw_ranks_total(store->ranks, digest);
}

static uint64_t spectrum_digest(hw_world *world, int mesh, hw_shot_noise *shot_noise) {
    hw_power power;
    REQUIRE(hw_power_measure(world, &(hw_power_def){.mesh = mesh}, &power, &rank_error));
    *shot_noise = power.def.shot_noise;
    return bytes_digest(power.rows, power.count * sizeof *power.rows);
}

enum { LATTICE = 5, SPECTRUM_MESH = 10 };

typedef struct start {
    uint64_t particles, spectrum;
    hw_shot_noise shot_noise;
} start;

static void make_start(hw_ranks *ranks, void *result) {
    hw_cosmos_def def = hw_cosmos_defaults();
    def.particles = LATTICE;
    hw_world_def box = hw_box_defaults(def.box, def.box, def.box);
    box.units = (hw_units){MEGAPARSEC_CM, 1.989e43, 1e5, def.cosmology.hubble};
    box.threads = 1;
    box.lattice_only = true;
    hw_spectrum spectrum;
    hw_world *world;
    REQUIRE(hw_spectrum_init(&spectrum, &def, &rank_error));
    REQUIRE(hw_world_create(&box, &world, &rank_error));
    REQUIRE(hw_initial_conditions_2lpt(&world->store, &spectrum, 0.1, ranks, &rank_error));
    REQUIRE(hw_world_join(world, ranks, true, &rank_error));
    start found = {.particles = columns_digest(&world->store, HW_X, HW_VX)};
    found.spectrum = spectrum_digest(world, SPECTRUM_MESH, &found.shot_noise);
    if (hw_is_root(ranks)) *(start *)result = found;
    hw_world_destroy(world);
}

static hw_pencils pencils_on(int count, const int size[3], int rows_together, int rank) {
    return hw_pencils_of(size, rows_together, &(hw_ranks){.transport = {.rank = rank, .count = count}});
}

TEST(initial_conditions_and_their_spectrum_are_the_same_on_any_grid_of_ranks) {
    assert_true(pencils_on(11, (int[]){LATTICE, LATTICE, LATTICE}, 1, 0).grid[1] > 1);
    assert_true(pencils_on(29, (int[]){SPECTRUM_MESH, SPECTRUM_MESH, SPECTRUM_MESH}, 2, 0).grid[1] > 1);
    start alone, shared;
    run_on_ranks(1, make_start, &alone);
    /* This world has no cosmology, so only the order of the ids shows that it is a whole load. */
    assert_int_equal(alone.shot_noise, HW_NOISE_KEPT);
    const int counts[] = {3, 11, 29};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        run_on_ranks(counts[i], make_start, &shared);
        assert_int_equal(shared.particles, alone.particles);
        assert_int_equal(shared.spectrum, alone.spectrum);
        assert_int_equal(shared.shot_noise, alone.shot_noise);
    }
}

typedef struct mesh_forces {
    const sample *source;
    int mesh[3];
    uint64_t accelerations, potentials;
    double energy;
    hw_gradient_survey survey;
} mesh_forces;

static hw_world *own_part_of(const sample *source, hw_ranks *ranks) {
    size_t first = (size_t)hw_block_start(source->count, hw_rank(ranks), hw_rank_count(ranks)),
           end = (size_t)hw_block_start(source->count, hw_rank(ranks) + 1, hw_rank_count(ranks));
    hw_world *world;
    REQUIRE(hw_world_create(&source->def, &world, &rank_error));
    REQUIRE(hw_world_add(world, source->particles + first, end - first, &rank_error));
    REQUIRE(hw_world_join(world, ranks, false, &rank_error));
    return world;
}

/* The accelerations go where the velocities were. */
static void solve(mesh_forces *found, hw_store *store, hw_long_range *pm, const hw_domains *domains) {
    const hw_table *table = &store->tables[HW_DARK];
    hw_particle_set set = hw_store_arrays(store, HW_ALL_KINDS);
    float *potentials = set.of[HW_DARK].potential = zeroed_array(table->count + 1, sizeof(float));
    for (int axis = 0; axis < 3; axis++)
        set.of[HW_DARK].acceleration[axis] = HW_AT(float, table, HW_VX + axis, 0);
    hw_sorted sorted = {0};
    hw_sorted_def order = {&store->space, &set, .per_mass = 1.0 / (double)found->source->count,
                           .domains = domains};
    REQUIRE(hw_sorted_gather(&sorted, &order, hw_store_compute(store), &rank_error));
    REQUIRE(hw_long_range_solve(pm, &sorted, &found->energy, &rank_error));
    REQUIRE(hw_long_range_accelerate(pm, &sorted, &set, &found->survey, &rank_error));
    found->accelerations = columns_digest(store, HW_X, HW_VX);
    REQUIRE(hw_long_range_potentials(pm, &sorted, &set, (hw_potential_offsets){1, 1e-3}, &rank_error));
    for (size_t slot = 0; slot < table->count; slot++) *HW_AT(float, table, HW_VX, slot) = potentials[slot];
    found->potentials = columns_digest(store, HW_X, HW_VX);
    hw_sorted_free(&sorted);
    free(potentials);
}

static void find_mesh_forces(hw_ranks *ranks, void *result) {
    mesh_forces found = *(mesh_forces *)result;
    hw_world *world = own_part_of(found.source, ranks);
    hw_store *store = &world->store;
    hw_mesh_plan plan;
    hw_long_range pm;
    hw_domains domains = {0};
    hw_mesh_needs needs = {found.source->count, hw_rank_count(ranks), .accuracy = HW_DEFAULT_ACCURACY};
    REQUIRE(hw_mesh_plan_make(&plan, &store->space, needs, &rank_error));
    memcpy(found.mesh, plan.mesh, sizeof found.mesh);
    REQUIRE(hw_long_range_init(&pm, &store->space, plan.mesh, hw_store_compute(store), &rank_error));
    hw_split split = hw_split_choose(&plan, (hw_gradient_survey){0});
    hw_split_define_mesh(&split, &pm, &store->space);
    hw_particle_set set = hw_store_arrays(store, HW_ALL_KINDS);
    hw_tiling tiling = hw_tiling_at(hw_aspect_of(&store->space), pm.spline.tile_level);
    REQUIRE(hw_domains_by_count(&domains, &set, tiling, &rank_error));
    REQUIRE(hw_store_distribute(store, &domains, &rank_error));
    solve(&found, store, &pm, &domains);
    if (hw_is_root(ranks)) *(mesh_forces *)result = found;
    hw_long_range_free(&pm);
    hw_buffer_free(&domains.buffer);
    hw_world_destroy(world);
}

/* The box is so thin that a tile's block wraps round it, and wide enough to take several rounds. The halo
 * lies across a corner, and gives its tiles more than one run. */
TEST(the_long_range_force_is_the_same_on_any_grid_of_ranks) {
    sample source = sample_box(16, 13, 1);
    source.def.threads = 2;
    rng random = {18};
    add_random(&source, &random, 3000);
    add_hernquist_halo(&source, &random, 3 * HW_SPLINE_RUN, (double[]){0.1, 12.9, 0.5}, 0.05);
    mesh_forces alone = {.source = &source};
    run_on_ranks(1, find_mesh_forces, &alone);
    assert_true(alone.energy < 0 && alone.survey.steepest > 0 && alone.survey.clumping > 0);
    assert_true(pencils_on(32, alone.mesh, 2, 0).grid[1] > 1);
    const int counts[] = {2, 5, 32};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        mesh_forces shared = {.source = &source};
        run_on_ranks(counts[i], find_mesh_forces, &shared);
        assert_int_equal(shared.accelerations, alone.accelerations);
        assert_int_equal(shared.potentials, alone.potentials);
        assert_exactly(shared.energy, alone.energy);
        assert_memory_equal(&shared.survey, &alone.survey, sizeof alone.survey);
    }
    sample_free(&source);
}

TEST(pencils_share_a_mesh_of_over_2_to_the_32_nodes_evenly) {
    const int size[3] = {6400, 6400, 6400}, counts[] = {257, 6400, 32768};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        hw_pencils first = pencils_on(counts[i], size, 2, 0);
        uint64_t nodes = (uint64_t)size[0] * (uint64_t)size[1] * (uint64_t)size[2];
        assert_true(hw_pencil_rows(&first) * (uint64_t)size[0] < 3 * nodes / 2 / (uint64_t)counts[i]);
        hw_pencils last = pencils_on(counts[i], size, 2, first.grid[1] * first.grid[2] - 1);
        for (int axis = 1; axis < 3; axis++) {
            assert_int_equal(last.first[axis] + last.count[axis], size[axis]);
            assert_int_equal(hw_pencil_place(&first, axis, last.first[axis]), last.place[axis]);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(initial_conditions_and_their_spectrum_are_the_same_on_any_grid_of_ranks),
        cmocka_unit_test(the_long_range_force_is_the_same_on_any_grid_of_ranks),
        cmocka_unit_test(pencils_share_a_mesh_of_over_2_to_the_32_nodes_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
