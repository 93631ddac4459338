/* Searches agree with a brute force, as particles move and are edited. */
#include "game/play.h"

static bool is_of(hw_kinds kinds, const hw_particle *particle) {
    return kinds & HW_KIND_BIT(particle->kind);
}

static bool is_between(const double *low, const double *high, const double *at, const double *size) {
    for (int axis = 0; axis < 3 && size[axis] > 0; axis++) {
        bool any = false;
        for (int image = -3; image <= 3; image++)
            any |= at[axis] + image * size[axis] >= low[axis] && at[axis] + image * size[axis] <= high[axis];
        if (!any) return false;
    }
    return true;
}

/* Ids are rows here, so they rise. With `high`, it is a rectangle from the point. */
static size_t assert_found(const sample *all, hw_kinds kinds, hw_ids found, const double *point,
                           double radius, const double *high) {
    size_t count = 0;
    for (const hw_particle *particle = all->particles; particle < all->particles + all->count; particle++) {
        bool is_in = high ? is_between(point, high, particle->position, all->def.size)
                          : distance_squared(point, particle->position, all->def.size) <= radius * radius;
        if (!is_in || !is_of(kinds, particle)) continue;
        assert_true(count < found.count);
        assert_int_equal(found.ids[count++], particle->id);
    }
    assert_int_equal(count, found.count);
    return count;
}

static void assert_nearest(hw_world *world, const sample *all, hw_kinds kinds, const double *point,
                           size_t wanted) {
    hw_neighbour nearest[40];
    size_t count, there = 0, nearer = 0;
    assert_ok(hw_world_nearest(world, point, kinds, wanted, nearest, &count, &last_error));
    for (size_t i = 0; i < count; i++) {
        hw_particle particle = particle_of(world, nearest[i].id);
        assert_true(is_of(kinds, &particle) && (i == 0 || nearest[i].distance > nearest[i - 1].distance));
        assert_relative(nearest[i].distance, sqrt(distance_squared(point, particle.position, all->def.size)),
                        1e-9);
    }
    for (const hw_particle *particle = all->particles; particle < all->particles + all->count; particle++) {
        there += is_of(kinds, particle);
        nearer +=
            is_of(kinds, particle) && sqrt(distance_squared(point, particle->position, all->def.size)) <=
                                          nearest[count - 1].distance * (1 + 1e-12);
    }
    assert_int_equal(count, wanted < there ? wanted : there);
    assert_int_equal(nearer, count);
}

static size_t ask_at_random(hw_world *world, rng *random) {
    sample all = sample_from_world(world);
    size_t total = 0;
    for (int query = 0; query < 20; query++) {
        hw_kinds kinds = query % 2 ? HW_ALL_KINDS : 1 + (hw_kinds)rng_below(random, HW_ALL_KINDS);
        double point[3] = {0}, high[3] = {0}, radius = all.def.size[0] * rng_log_uniform(random, 0.005, 1);
        for (int axis = 0; axis < 3 && all.def.size[axis] > 0; axis++) {
            point[axis] = all.def.size[axis] * rng_uniform(random, -1, 2);
            high[axis] = point[axis] + all.def.size[axis] * rng_log_uniform(random, 0.02, 1.5);
        }
        hw_ids found;
        assert_ok(hw_world_within(world, point, radius, kinds, &found, &last_error));
        total += assert_found(&all, kinds, found, point, radius, NULL);
        assert_ok(hw_world_within_rectangle(world, point, high, kinds, &found, &last_error));
        total += assert_found(&all, kinds, found, point, 0, high);
        assert_nearest(world, &all, kinds, point, 1 + rng_below(random, 40));
    }
    sample_free(&all);
    return total;
}

TEST(searches_find_what_a_brute_force_does) {
    sample samples[] = {sample_field(96, 40, 2), sample_box(5, 3, 4)};
    for (size_t at = 0; at < COUNT_OF(samples); at++) {
        rng random = {at};
        for (hw_kind kind = HW_STAR; kind < HW_KIND_COUNT; kind++)
            for (int i = 0; i < (kind == HW_STAR && at == 0 ? 9000 : 25); i++)
                (i % 2 ? sample_add_anywhere(&samples[at], &random, kind, 0.01)
                       : sample_add_around(&samples[at], &random, kind, 0.01, (double[]){0.1, 0.2, 0.3}, 0.5))
                    ->velocity[0] = 20 * rng_normal(&random);
        hw_world *world = world_from(&samples[at]);
        for (uint64_t round = 0; round < 3; round++) {
            assert_true(ask_at_random(world, &random) > 100);
            if (round == 0) step_frames(world, 2);
            if (round == 1) assert_ok(hw_world_remove(world, (uint64_t[]){3, 30}, 2, &last_error));
        }
        hw_world_destroy(world);
    }
}

/* Wells are stored in no order, and a clump is finer than the order of stars, so the searches sort copies. */
TEST(many_searches_of_one_moment_stay_right) {
    sample field = sample_field(96, 40, 2);
    rng random = {3};
    for (int i = 0; i < 600; i++) {
        sample_add_anywhere(&field, &random, HW_SITE, 0.01);
        sample_add_around(&field, &random, HW_STAR, 0.01, (double[]){0.1, 0.2, 0}, 0.3);
    }
    hw_world *world = world_from(&field);
    for (int round = 0; round < 8; round++) {
        assert_true(ask_at_random(world, &random) > 100);
        if (round == 4) step_frames(world, 1);
    }
    hw_world_destroy(world);
}

TEST(edges_are_included_and_ties_go_to_the_lower_id) {
    sample field = sample_field(64, 64, 1);
    hw_world *world = world_from(&field);
    hw_neighbour nearest[3];
    size_t count = 9;
    assert_ok(hw_world_nearest(world, (double[]){1, 1}, HW_ALL_KINDS, 3, nearest, &count, &last_error));
    assert_int_equal(count, 0);
    add_particle(world, particle_at(9, HW_STAR, (vector){4, 5}, 1));
    add_particle(world, particle_at(7, HW_WELL, (vector){60, 1}, 1));
    hw_ids found;
    assert_ok(hw_world_within(world, (double[]){1, 1}, 5, HW_ALL_KINDS, &found, &last_error));
    assert_int_equal(found.count, 2);
    assert_ok(hw_world_within(world, (double[]){1, 1}, INFINITY, HW_KIND_BIT(HW_STAR), &found, &last_error));
    assert_int_equal(found.count, 1);
    assert_ok(hw_world_within_rectangle(world, (double[]){-4, 1}, (double[]){4, 5}, HW_ALL_KINDS, &found,
                                        &last_error));
    assert_int_equal(found.count, 2);
    assert_ok(hw_world_nearest(world, (double[]){1, 1}, HW_ALL_KINDS, 3, nearest, &count, &last_error));
    assert_true(count == 2 && nearest[0].id == 7 && nearest[1].id == 9 && nearest[1].distance == 5);

    assert_refused(hw_world_within(world, (double[]){NAN, 1}, 5, HW_ALL_KINDS, &found, &last_error));
    assert_refused(hw_world_within(world, (double[]){1, 1}, -1, HW_ALL_KINDS, &found, &last_error));
    assert_refused(hw_world_within(world, (double[]){1, 1}, 1, 0, &found, &last_error));
    assert_refused(hw_world_within_rectangle(world, (double[]){60, 1}, (double[]){4, 5}, HW_ALL_KINDS, &found,
                                             &last_error));
    hw_world_destroy(world);
}

/* Whole numbers are not on the lattice of a side that is no power of two. */
TEST(edges_are_included_in_a_field_of_any_size) {
    sample field = sample_field(96, 60, 1);
    for (int y = 0; y < 12; y++)
        for (int x = 0; x < 12; x++) sample_add(&field, HW_STAR, x, y, 0);
    hw_world *world = world_from(&field);
    hw_ids found;
    for (int at = 1; at < 9; at++) {
        const double low[] = {at, at}, high[] = {at + 2, at + 2};
        assert_ok(hw_world_within_rectangle(world, low, high, HW_ALL_KINDS, &found, &last_error));
        assert_int_equal(found.count, 9);
        assert_ok(hw_world_within(world, low, 1, HW_ALL_KINDS, &found, &last_error));
        assert_int_equal(found.count, 5);
    }
    assert_ok(hw_world_within_rectangle(world, (double[]){-1e308, 2}, (double[]){1e308, 3}, HW_ALL_KINDS,
                                        &found, &last_error));
    assert_int_equal(found.count, 24);
    hw_world_destroy(world);
}

TEST(an_open_world_is_searched_without_images) {
    hw_world_def def = hw_open_defaults(3);
    hw_world *world;
    assert_ok(hw_world_create(&def, &world, &last_error));
    const double places[] = {0, 0, 0, -3, 0, 4, 1e9, 0, 0, 0, 6, 0};
    const hw_batch batch = {4, hw_particle_defaults(HW_STAR), .positions = places};
    assert_ok(hw_world_add_arrays(world, &batch, &(uint64_t){0}, &last_error));
    hw_ids found;
    assert_ok(hw_world_within(world, places, 5, HW_ALL_KINDS, &found, &last_error));
    assert_true(found.count == 2 && found.ids[1] == 1);
    assert_ok(
        hw_world_within_rectangle(world, places, (double[]){2e9, 1, 1}, HW_ALL_KINDS, &found, &last_error));
    assert_true(found.count == 2 && found.ids[1] == 2);
    hw_neighbour nearest;
    assert_ok(
        hw_world_nearest(world, (double[]){9e8, 0, 0}, HW_ALL_KINDS, 1, &nearest, &(size_t){0}, &last_error));
    assert_true(nearest.id == 2 && nearest.distance == 1e8);
    hw_world_destroy(world);
}

/* Enough look-ups that they are answered by scanning at first, and by the map in the end. */
TEST(an_id_exists_from_when_it_is_added_until_it_is_removed) {
    sample field = sample_field(64, 64, 1);
    rng random = {1};
    for (int i = 0; i < 2000; i++) sample_add_anywhere(&field, &random, (hw_kind)(i % HW_KIND_COUNT), 0);
    sample_scramble_ids(&field);
    hw_world *world = sample_world(&field), *copy = restored_copy(world, 1);
    for (size_t row = 0; row < field.count; row++) {
        uint64_t id = field.particles[row].id;
        assert_true(hw_world_contains(copy, id));
        assert_false(hw_world_contains(copy, id ^ (uint64_t)1 << 40));
        assert_ok(hw_world_remove(copy, &id, 1, &last_error));
        assert_false(hw_world_contains(copy, id));
    }
    sample_free(&field);
    hw_world_destroy(world);
    hw_world_destroy(copy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_are_included_in_a_field_of_any_size),
        cmocka_unit_test(searches_find_what_a_brute_force_does),
        cmocka_unit_test(many_searches_of_one_moment_stay_right),
        cmocka_unit_test(edges_are_included_and_ties_go_to_the_lower_id),
        cmocka_unit_test(an_open_world_is_searched_without_images),
        cmocka_unit_test(an_id_exists_from_when_it_is_added_until_it_is_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
