/* Thinning keeps an exact count, every well, and the mass of each population. */
#include "core/checks.h"
#include "support/digest.h"

enum { FINE = 6000, COARSE = 300, STARS = 1000, WELLS = 5, TOTAL = FINE + COARSE + STARS + WELLS };

/* Dark matter of two masses, stars of many, and wells. Each particle's id is its row. */
static sample zoom(void) {
    sample box = sample_box(10, 10, 10);
    rng random = {7};
    for (int i = 0; i < FINE + COARSE; i++) sample_add_anywhere(&box, &random, HW_DARK, i < FINE ? 1 : 64);
    for (int i = 0; i < STARS; i++) sample_add_anywhere(&box, &random, HW_STAR, 0.01 + i * 1e-4);
    for (int i = 0; i < WELLS; i++) sample_add_anywhere(&box, &random, HW_WELL, 3);
    return box;
}

static hw_world *thinned(const sample *source, uint64_t count, uint64_t seed) {
    hw_world *world = sample_world(source);
    assert_ok(hw_world_thin(world, count, seed, &last_error));
    return world;
}

static double mass_of_ids(const sample *source, uint64_t first, uint64_t count) {
    double mass = 0;
    for (const hw_particle *each = source->particles; each < source->particles + source->count; each++)
        if (each->id >= first && each->id < first + count) mass += each->mass;
    return mass;
}

TEST(each_population_keeps_its_mass_and_the_survivors_their_places) {
    sample box = zoom();
    hw_world *whole = sample_world(&box);
    for (uint64_t count = 20; count < TOTAL; count *= 7) {
        hw_world *world = thinned(&box, count, 1);
        sample kept = sample_from_world(world);
        assert_int_equal(kept.count, count);
        assert_int_equal(hw_world_describe(world).counts[HW_WELL], WELLS);
        const uint64_t starts[] = {0, FINE, FINE + COARSE, TOTAL - WELLS, TOTAL};
        for (size_t i = 0; i + 1 < COUNT_OF(starts); i++)
            assert_relative(mass_of_ids(&kept, starts[i], starts[i + 1] - starts[i]),
                            mass_of_ids(&box, starts[i], starts[i + 1] - starts[i]), 1e-12);
        for (size_t i = 0; i < kept.count; i++) {
            assert_true(i == 0 || kept.particles[i].id > kept.particles[i - 1].id);
            assert_memory_equal(kept.particles[i].position, particle_of(whole, kept.particles[i].id).position,
                                sizeof kept.particles[i].position);
        }
        sample_free(&kept);
        hw_world_destroy(world);
    }
    hw_world_destroy(whole);
    sample_free(&box);
}

TEST(every_part_of_the_order_is_sampled_alike) {
    enum { PARTS = 6 };
    sample box = zoom();
    hw_world *world = thinned(&box, TOTAL / 4, 3);
    sample kept = sample_from_world(world);
    /* A quarter of 1,000 has a standard deviation of 14, and each weighs 4. */
    for (uint64_t part = 0; part < PARTS; part++)
        assert_within(mass_of_ids(&kept, part * (FINE / PARTS), FINE / PARTS), 1000, 4 * 4 * 14);
    sample_free(&kept);
    sample_free(&box);
    hw_world_destroy(world);
}

TEST(the_seed_alone_chooses_the_sample) {
    sample box = zoom();
    hw_world *worlds[] = {thinned(&box, 500, 1), thinned(&box, 500, 1), thinned(&box, 500, 2)};
    assert_true(world_digest(worlds[0]) == world_digest(worlds[1]));
    assert_true(world_digest(worlds[0]) != world_digest(worlds[2]));
    for (size_t i = 0; i < 3; i++) hw_world_destroy(worlds[i]);
    sample_free(&box);
}

TEST(a_count_that_is_too_large_or_too_small_changes_nothing) {
    sample box = zoom();
    hw_world *world = sample_world(&box);
    uint64_t before = world_digest(world);
    assert_ok(hw_world_thin(world, TOTAL, 1, &last_error));
    assert_fails_with(HW_BAD_INPUT, hw_world_thin(world, WELLS + 2, 1, &last_error));
    assert_true(world_digest(world) == before);
    hw_world_destroy(world);
    sample_free(&box);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_population_keeps_its_mass_and_the_survivors_their_places),
        cmocka_unit_test(every_part_of_the_order_is_sampled_alike),
        cmocka_unit_test(the_seed_alone_chooses_the_sample),
        cmocka_unit_test(a_count_that_is_too_large_or_too_small_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
