/* The index equals the brute force where the bodies and wells crowd into one galaxy. These worlds have bodies
 * enough to be sorted into tiles. Each recipe is a test of its own. */
#include "core/isas.h"
#include "support/index/index_compare.h"
#include "support/index/index_worlds.h"

#define SHEET                                                                                                \
    { 256, 256 }
#define VOLUME {256, 256, 256}, .physical = true
#define SOME .bodies = 6300, .wells = 600

static const index_recipe recipes[] = {
    {"a galaxy in a sheet", SHEET, SOME, .crowd = 1},
    {"a galaxy in a volume", VOLUME, SOME, .crowd = 1},
    {"across the wrap", {90, 256, 141}, SOME, LAYOUT_CORNER, .physical = true, .crowd = 0.5},
    {"equal wells, far narrower than a cell", SHEET, SOME, .well_masses = {3, 3}, .crowd = 1e-4},
    {"so narrow that doubles tie", SHEET, SOME, .well_masses = {3, 3}, .index = {.cell = 1024},
     .crowd = 1e-5},
    {"a few steps of the lattice wide", VOLUME, SOME, .well_masses = {1, 1}, .index = {.cell = 1e-7},
     .crowd = 1e-6},
    {"nearly equal wells", SHEET, SOME, .well_masses = {9, 9.00001}, .crowd = 0.01},
    {"well masses 1e8 apart", VOLUME, SOME, .well_masses = {1, 1e8}, .crowd = 2},
    {"well masses 1e90 apart", SHEET, SOME, .well_masses = {1, 1e90}, .index = {.reach = 0.3}, .crowd = 1},
    {"one basin that threads share", SHEET, .bodies = 9000, .wells = 1, .crowd = 3},
    {"equal bodies in a few large basins", SHEET, .bodies = 30000, .wells = 3, .body_masses = {1, 1},
     .crowd = 3},
    {"many bodies that nobody owns", SHEET, .bodies = 9000, .wells = 40, LAYOUT_EVEN, .index = {.reach = 3}},
    {"wells in a core", SHEET, SOME, .crowd = 8, .core = 0.02},
    {"equal wells in a core", VOLUME, SOME, .well_masses = {1, 1}, .crowd = 8, .core = 0.02},
    {"every well on one point", SHEET, SOME, LAYOUT_STACKED, .well_masses = {5, 5 + 1e-11}, .crowd = 2},
    {"hosts that are equal to within rounding", SHEET, SOME, .well_masses = {1, 1},
     .body_masses = {1, 1 + 1e-10}, .crowd = 3},
    {"wells enough to share among threads", VOLUME, .bodies = 2000, .wells = 4200, .body_masses = {1, 1},
     .crowd = 4},
};

static void equals_the_brute_force(void **state) {
    sample world = index_world(*state, 1);
    world.def.threads = 3;
    assert_index_on_every_isa(&world);
    sample_free(&world);
}

/* A step sorts the store, and its bodies are then searched where they lie. Those that are added are not. */
TEST(a_store_that_is_partly_in_order_equals_the_brute_force) {
    sample field = index_world(&(index_recipe){.size = SHEET, .bodies = 15000, .wells = 300, .crowd = 5}, 2);
    field.def.max_substeps = 1;
    hw_world *world = sample_world(&field);
    assert_ok(hw_world_step(world, 1e-6, &last_error));
    rng random = {3};
    for (int i = 0; i < 4000; i++) {
        hw_particle star = hw_particle_defaults(HW_STAR);
        star.id = (uint64_t)i + 1;
        for (int axis = 0; axis < 2; axis++) star.position[axis] = rng_uniform(&random, 0, 256);
        assert_ok(hw_world_add(world, &star, 1, &last_error));
    }
    assert_int_equal(refreshed_index_mismatches(world, NULL), 0);
    hw_world_destroy(world);
    sample_free(&field);
}

int main(void) {
    struct CMUnitTest tests[COUNT_OF(recipes) + 1] = {
        cmocka_unit_test(a_store_that_is_partly_in_order_equals_the_brute_force)};
    for (size_t recipe = 0; recipe < COUNT_OF(recipes); recipe++)
        tests[recipe + 1] = (struct CMUnitTest){.name = recipes[recipe].name,
                                                .test_func = equals_the_brute_force,
                                                .initial_state = (void *)&recipes[recipe]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
