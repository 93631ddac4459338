/* Friends-of-friends halos, against a brute force. */
#include "core/isas.h"
#include "cosmology/cosmoses.h"

static double apart2(const sample *set, size_t i, size_t j) {
    return distance_squared(set->particles[i].position, set->particles[j].position, set->def.size);
}

/* For each dark particle, the first of its group. */
static size_t *group_by_brute_force(const sample *set, double length) {
    size_t *groups = zeroed_array(set->count, sizeof *groups),
           *waiting = zeroed_array(set->count, sizeof *waiting);
    for (size_t i = 0; i < set->count; i++) groups[i] = SIZE_MAX;
    for (size_t first = 0; first < set->count; first++) {
        if (groups[first] != SIZE_MAX || set->particles[first].kind != HW_DARK) continue;
        groups[first] = waiting[0] = first;
        for (size_t left = 1; left > 0;) {
            size_t i = waiting[--left];
            for (size_t j = first; j < set->count; j++) {
                if (groups[j] != SIZE_MAX || set->particles[j].kind != HW_DARK ||
                    apart2(set, i, j) > length * length)
                    continue;
                groups[j] = first;
                waiting[left++] = j;
            }
        }
    }
    free(waiting);
    return groups;
}

static size_t fellows_within(const sample *set, const size_t *groups, size_t member, double radius2) {
    size_t count = 0;
    for (size_t i = 0; i < set->count; i++)
        count += groups[i] == groups[member] && apart2(set, member, i) < radius2;
    return count;
}

static int compare_doubles(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static void assert_halo(const sample *set, const size_t *groups, size_t first, const hw_halo *halo) {
    double mass = 0, momentum = 0, *distances = zeroed_array(set->count, sizeof *distances);
    size_t count = 0;
    for (size_t i = first; i < set->count; i++) {
        if (groups[i] != first) continue;
        mass += set->particles[i].mass;
        momentum += set->particles[i].mass * set->particles[i].velocity[0];
        distances[count++] = distance_squared(halo->position, set->particles[i].position, set->def.size);
    }
    assert_int_equal(halo->members, count);
    assert_relative(halo->mass, mass, 1e-12);
    assert_within(halo->velocity[0], momentum / mass, 1e-9);
    qsort(distances, count, sizeof *distances, compare_doubles);
    assert_exactly(distances[0], 0);
    size_t neighbours = count / 2 < 32 ? count / 2 : 32;
    for (size_t i = first; i < set->count; i++)
        if (groups[i] == first)
            assert_true(fellows_within(set, groups, i, distances[neighbours] * (1 - 1e-5)) <= neighbours);
    free(distances);
}

static void assert_halos(const sample *source, hw_halos_def def) {
    hw_world *world = sample_world(source);
    sample set = sample_from_world(world);
    hw_halos halos = halos_of(world, def);
    size_t *groups = group_by_brute_force(&set, halos.def.link_length),
           *sizes = zeroed_array(set.count, sizeof *sizes), count = 0;
    for (size_t i = 0; i < set.count; i++)
        if (groups[i] != SIZE_MAX) sizes[groups[i]]++;
    for (size_t i = 0; i < set.count; i++) {
        bool in_halo = groups[i] != SIZE_MAX && sizes[groups[i]] >= (size_t)def.min_members;
        assert_int_equal(halos.halo_of[i] != HW_NOBODY, in_halo);
        if (in_halo) assert_int_equal(halos.halo_of[i], halos.halo_of[groups[i]]);
        if (in_halo && groups[i] == i) assert_halo(&set, groups, i, &halos.rows[halos.halo_of[i]]);
        count += in_halo && groups[i] == i;
    }
    assert_int_equal(halos.count, count);
    for (size_t row = 1; row < count; row++) assert_true(halos.rows[row].mass <= halos.rows[row - 1].mass);
    for (int isa = 0; isa < ISA_COUNT; isa++) {
        hw_world *other = sample_world_on_isa(source, isa);
        if (other) assert_memory_equal(halos_of(other, def).rows, halos.rows, count * sizeof *halos.rows);
        hw_world_destroy(other);
    }
    free(groups);
    free(sizes);
    sample_free(&set);
    hw_world_destroy(world);
}

TEST(random_clumps_give_the_brute_forces_halos) {
    for (uint64_t seed = 0; seed < 24; seed++) {
        rng random = {seed};
        sample set = sample_box(16, seed % 2 ? 16 : 5.3, seed % 3 ? 11 : 0);
        size_t count = seed == 1 ? 4500 : (size_t)rng_log_uniform(&random, 2, 1200);
        while (set.count < count) {
            const double centre[3] = {rng_below(&random, 3) ? rng_uniform(&random, 0, 16) : 0,
                                      rng_uniform(&random, 0, 5), 0};
            double spread = rng_below(&random, 8) ? rng_log_uniform(&random, 1e-3, 4) : 0;
            for (size_t left = 1 + rng_below(&random, 1 + count / 8); left > 0; left--)
                sample_add_around(&set, &random, set.count % 7 == 6 ? HW_STAR : HW_DARK,
                                  rng_uniform(&random, 1, 2), centre, spread)
                    ->velocity[0] = rng_normal(&random);
        }
        assert_halos(&set, (hw_halos_def){.link = rng_log_uniform(&random, 0.02, 1),
                                          .min_members = 1 + (int)rng_below(&random, 20)});
        sample_free(&set);
    }
}

TEST(a_link_of_exactly_the_length_joins_and_one_a_step_longer_does_not) {
    sample set = sample_box(64, 64, 64);
    for (int i = 0; i < 80; i++)
        sample_add(&set, HW_DARK, 60 + 0.25 * i + (i >= 50 ? 64 * 0x1p-32 : 0), 1, 1);
    hw_world *world = sample_world(&set);
    hw_halos halos = halos_of(world, (hw_halos_def){.link_length = 0.25, .min_members = 30});
    assert_int_equal(halos.count, 2);
    assert_int_equal(halos.rows[0].members, 50);
    assert_int_equal(halos_of(world, (hw_halos_def){.link_length = 1e-300}).count, 0);
    assert_int_equal(halos_of(world, (hw_halos_def){.link_length = 1e300}).members, 80);
    assert_int_equal(halos_of(world, (hw_halos_def){.bodies = HW_KIND_BIT(HW_GAS)}).count, 0);
    assert_refused(hw_halos_find(world, &(hw_halos_def){.link = NAN}, &halos, &last_error));
    hw_world_destroy(world);
    sample_free(&set);
}

/* A cube of 10^3 particles, 9 spacings wide, across the box's corner. All but the first 100 have a mass of 1.
 */
static double link_in_cube(double side, double unit_cm, double first_mass) {
    sample set = sample_box(side, side, side);
    if (unit_cm > 0) set.def.units = (hw_units){unit_cm, 1, 1, 0};
    for (int i = 0; i < 1000; i++) {
        int at[3] = {i % 10, i / 10 % 10, i / 100};
        sample_add(&set, HW_DARK, at[0] - 4, at[1] - 4, i < 100 ? first_mass : 1)->position[2] = at[2] - 4;
    }
    hw_world *world = sample_world(&set);
    double length = halos_of(world, (hw_halos_def){0}).def.link_length;
    hw_world_destroy(world);
    sample_free(&set);
    return length;
}

TEST(the_mean_spacing_is_that_of_the_volume_that_is_filled) {
    assert_relative(link_in_cube(10, 0, 1), 0.2, 1e-6);
    assert_relative(link_in_cube(1000, 0, 1), 0.2 * 0.9, 1e-6);
    assert_relative(link_in_cube(1000, MEGAPARSEC_CM, 1), 0.2 * 0.9, 1e-6);
    /* Nine kiloparsecs count as a megaparsec. */
    assert_relative(link_in_cube(1e5, MEGAPARSEC_CM / 1000, 1), 0.2 * 100, 1e-6);
    /* A zoom, whose mass is that of 8,000 fine particles. */
    assert_relative(link_in_cube(10, MEGAPARSEC_CM, 71), 0.1, 1e-6);
    /* One with 100 fine particles and 900 coarse, whose mass is that of 27,000 fine ones. */
    assert_relative(link_in_cube(10, MEGAPARSEC_CM, 9 / 269.0), 0.2 / 3, 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_clumps_give_the_brute_forces_halos),
        cmocka_unit_test(a_link_of_exactly_the_length_joins_and_one_a_step_longer_does_not),
        cmocka_unit_test(the_mean_spacing_is_that_of_the_volume_that_is_filled)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
