/* What is drawn of physical data: places, local spacings, colours, marks and taps. */
#include "core/checks.h"
#include "halowell/halowell.h"

static hw_volume build(hw_world *world, hw_volume_coloring coloring) {
    hw_volume volume;
    assert_ok(hw_volume_build(world, coloring, &volume, &last_error));
    return volume;
}

static hw_volume_marks find_marks(hw_world *world) {
    hw_volume_marks marks;
    assert_ok(hw_volume_find_marks(world, true, &marks, &last_error));
    return marks;
}

static hw_world *world_and_free(sample *source) {
    hw_world *world = sample_world(source);
    sample_free(source);
    return world;
}

static hw_world *small_cosmos(void) {
    hw_cosmos_def def = hw_cosmos_defaults();
    def.particles = 16;
    def.box = 400;
    hw_world *world;
    assert_ok(hw_cosmos_create(&def, &world, &last_error));
    return world;
}

TEST(a_young_box_has_its_lattices_spacing_and_the_age_of_flat_lambda_cdm) {
    hw_world *world = small_cosmos();
    hw_volume volume = build(world, HW_VOLUME_BY_DENSITY);
    assert_true(volume.periodic && volume.side == 400 && volume.sprite_count == 4096);
    for (size_t row = 0; row < volume.sprite_count; row++) {
        assert_relative(volume.sprites[row].spacing, 1.0 / 16, 0.1);
        assert_relative(volume.sprites[row].share, 1.0 / 4096, 1e-6);
        for (int axis = 0; axis < 3; axis++)
            assert_within(volume.centre[axis] + volume.side * volume.sprites[row].position[axis],
                          particle_of(world, row + 1).position[axis], 1e-4);
    }
    hw_world_info info = hw_world_describe(world);
    double lambda = info.cosmology.omega_lambda, hubble_time = 977.792 / (100 * info.cosmology.hubble);
    assert_relative(
        volume.age,
        2 * hubble_time / (3 * sqrt(lambda)) * asinh(sqrt(lambda / (1 - lambda) * pow(info.a, 3))), 1e-5);
    hw_world_destroy(world);
}

/* Of radius 1. */
static void add_plummer_sphere(sample *target, rng *random, const double centre[3], int count) {
    for (int i = 0; i < count; i++) {
        hw_particle *star = sample_add_around(target, random, HW_STAR, 1, (double[3]){0}, 0);
        double radius = 1 / sqrt(pow(0.999 * (i + 0.5) / count, -2.0 / 3) - 1), way[3], length2 = 0;
        for (int axis = 0; axis < 3; axis++) length2 += pow(way[axis] = rng_normal(random), 2);
        for (int axis = 0; axis < 3; axis++)
            star->position[axis] = centre[axis] + radius * way[axis] / sqrt(length2);
    }
}

TEST(spacings_follow_a_plummer_spheres_density_in_the_open_despite_a_stray) {
    enum { COUNT = 8000, SHELLS = 8 };
    const double centre[3] = {-300, 5e4, 7};
    sample cluster = sample_box(1, 1, 1);
    add_plummer_sphere(&cluster, &(rng){1}, centre, COUNT);
    sample_add(&cluster, HW_STAR, 1e9, 0, 1);
    cluster.def = hw_open_defaults(3);
    hw_world *world = sample_world(&cluster);
    hw_volume volume = build(world, HW_VOLUME_BY_DENSITY);
    assert_true(!volume.periodic && volume.side < 100 && volume.age == 0);
    for (int shell = 0; shell < SHELLS; shell++) {
        double logs = 0;
        for (int row = shell * COUNT / SHELLS; row < (shell + 1) * COUNT / SHELLS; row++) {
            double radius2 =
                distance_squared(cluster.particles[row].position, centre, (double[]){1e12, 1e12, 1e12});
            double density = 3 * COUNT / (4 * PI) * pow(1 + radius2, -2.5);
            logs += log(volume.side * volume.sprites[row].spacing * cbrt(density));
        }
        assert_within(exp(logs / COUNT * SHELLS), 1, 0.2);
    }
    /* Half of a Plummer sphere's mass is within 1.305. */
    for (int axis = 0; axis < 3; axis++)
        assert_within(volume.centre[axis] + volume.side * volume.focus[axis], centre[axis], 0.3);
    assert_within(volume.side * volume.focus_radius / 1.305, 2.2, 0.3);
    sample_free(&cluster);
    hw_world_destroy(world);
}

TEST(a_cut_out_across_the_boxs_corner_is_framed_in_one_piece) {
    sample box = sample_box(1000, 1000, 1000);
    rng random = {2};
    for (int i = 0; i < 600; i++)
        sample_add_around(&box, &random, i % 2 ? HW_GAS : HW_STAR, 1, (double[3]){0}, 1);
    hw_world *world = world_and_free(&box);
    hw_volume volume = build(world, HW_VOLUME_BY_KIND);
    assert_true(!volume.periodic && volume.side < 10);
    for (const hw_volume_sprite *sprite = volume.sprites; sprite < volume.sprites + 600; sprite++) {
        for (int axis = 0; axis < 3; axis++) assert_within(sprite->position[axis], 0, 0.5);
        assert_int_equal(sprite->kind, (sprite - volume.sprites) % 2 ? HW_GAS : HW_STAR);
        assert_memory_equal(sprite->color, volume.key.of_kinds[sprite->kind], 3);
    }
    assert_memory_not_equal(volume.key.of_kinds[HW_GAS], volume.key.of_kinds[HW_STAR], 3);
    hw_world_destroy(world);
}

TEST(the_ends_of_the_key_are_the_colours_of_the_slowest_and_the_fastest) {
    sample box = sample_box(1, 1, 1);
    rng random = {3};
    for (int i = 0; i < 300; i++)
        sample_add_anywhere(&box, &random, HW_DARK, 1)->velocity[0] = 1000 + 70 * (i % 3 - 1);
    hw_world *world = world_and_free(&box);
    hw_volume volume = build(world, HW_VOLUME_BY_SPEED);
    assert_exactly(volume.key.high, 70);
    for (int row = 0; row < 3; row++)
        assert_memory_equal(volume.sprites[row].color,
                            volume.key.ramp[row == 1 ? 0 : HW_VOLUME_KEY_COLORS - 1], 3);
    hw_world_destroy(world);
}

enum { HOST = 1500, SATELLITE = 150, NEIGHBOUR = 100, FIELD = 500 };

/* A halo on the box's face with a fast satellite in it, and a small halo far behind them. */
static hw_world *host_with_satellite(void) {
    sample box = sample_box(100, 100, 100);
    rng random = {4};
    const struct {
        int count;
        double centre[3], spread, speed;
    } clumps[] = {
        {HOST, {0, 50, 50}, 1, 0}, {SATELLITE, {1.5, 50, 50}, 0.08, 15}, {NEIGHBOUR, {6, 80, 50}, 0.2, 0}};
    for (size_t at = 0; at < COUNT_OF(clumps); at++) {
        for (int i = 0; i < clumps[at].count; i++) {
            hw_particle *one =
                sample_add_around(&box, &random, HW_DARK, 1, clumps[at].centre, clumps[at].spread);
            for (int axis = 0; axis < 3; axis++) one->velocity[axis] = 5 * rng_normal(&random);
            one->velocity[1] += clumps[at].speed;
            one->softening = 0.01;
        }
    }
    for (int i = 0; i < FIELD; i++) sample_add_anywhere(&box, &random, HW_DARK, 1);
    return world_and_free(&box);
}

/* From along -y, with the view wrapped round the host, at a point that is so far to its side. */
static int32_t tap_beside_host(const hw_world *world, double offset, double resolved, double farthest) {
    const hw_volume_tap tap = {.centre = {0.5, 0, 0},
                               .eye = {offset / 100, -1, 0},
                               .direction = {0, 1, 0},
                               .farthest = farthest,
                               .finger = 0.005,
                               .resolved = resolved};
    return hw_volume_pick(world, &tap);
}

TEST(a_tap_picks_a_halo_and_only_from_close_by_its_satellite) {
    hw_world *world = host_with_satellite();
    assert_int_equal(tap_beside_host(world, 0, 0, 9), HW_NOBODY);
    hw_volume_marks marks = find_marks(world);
    assert_int_equal(marks.count, 3);
    assert_true(marks.rows[0].satellites == 1 && marks.rows[1].host == 0 && marks.rows[2].halo == 1);
    assert_true(marks.subhalos.rows[marks.rows[0].subhalo].central);
    /* A Gaussian's rms radius is the root of 3 times its spread. */
    assert_relative(100 * marks.rows[0].radius, 1.6 * sqrt(3), 0.15);
    assert_int_equal(tap_beside_host(world, -2, 0, 9), 0);
    assert_int_equal(tap_beside_host(world, 1.6, 0, 9), 1);
    assert_int_equal(tap_beside_host(world, 1.6, 0.1, 9), 0);
    assert_int_equal(tap_beside_host(world, 6.5, 0, 9), 2);
    assert_int_equal(tap_beside_host(world, 6.5, 0, 1.2), HW_NOBODY);
    assert_int_equal(tap_beside_host(world, -6.5, 0, 9), HW_NOBODY);
    hw_world_destroy(world);
}

TEST(sprites_belong_to_marks_until_the_particles_change) {
    hw_world *world = host_with_satellite();
    hw_volume_marks marks = find_marks(world);
    hw_volume volume = build(world, HW_VOLUME_BY_HALO);
    size_t in_satellite = 0;
    for (size_t row = 0; row < volume.sprite_count; row++) {
        int32_t mark = volume.sprites[row].mark;
        assert_int_equal(mark == HW_NOBODY ? HW_NOBODY : marks.rows[mark].halo, marks.halos.halo_of[row]);
        in_satellite += mark == 1 && row >= HOST && row < HOST + SATELLITE;
    }
    assert_true(in_satellite > 0.8 * SATELLITE);
    assert_ok(hw_world_remove(world, &(uint64_t){0}, 1, &last_error));
    assert_int_equal(build(world, HW_VOLUME_BY_HALO).sprites[0].mark, HW_NOBODY);
    assert_int_equal(tap_beside_host(world, 0, 0, 9), HW_NOBODY);
    hw_world_destroy(world);
}

TEST(nothing_one_particle_or_many_on_one_point_still_give_numbers) {
    const hw_world_def spaces[] = {hw_box_defaults(5, 5, 5), hw_box_defaults(5, 3, 0), hw_open_defaults(3),
                                   hw_open_defaults(2)};
    const int counts[] = {0, 1, 2000};
    for (size_t at = 0; at < COUNT_OF(spaces) * COUNT_OF(counts); at++) {
        sample pile = {.def = spaces[at / COUNT_OF(counts)]};
        for (int i = 0; i < counts[at % COUNT_OF(counts)]; i++)
            sample_add(&pile, i == 1 ? HW_WELL : HW_STAR, 1, 2, i % 2);
        hw_world *world = world_and_free(&pile);
        find_marks(world);
        for (hw_volume_coloring coloring = 0; hw_volume_coloring_name(coloring); coloring++) {
            hw_volume volume = build(world, coloring);
            assert_true(volume.side > 0 && volume.focus_radius > 0 && volume.key.high > volume.key.low);
            for (const hw_volume_sprite *each = volume.sprites; each < volume.sprites + volume.sprite_count;
                 each++)
                assert_true(isfinite(each->position[0] + each->position[2] + each->spacing + each->share));
        }
        hw_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_young_box_has_its_lattices_spacing_and_the_age_of_flat_lambda_cdm),
        cmocka_unit_test(spacings_follow_a_plummer_spheres_density_in_the_open_despite_a_stray),
        cmocka_unit_test(a_cut_out_across_the_boxs_corner_is_framed_in_one_piece),
        cmocka_unit_test(the_ends_of_the_key_are_the_colours_of_the_slowest_and_the_fastest),
        cmocka_unit_test(a_tap_picks_a_halo_and_only_from_close_by_its_satellite),
        cmocka_unit_test(sprites_belong_to_marks_until_the_particles_change),
        cmocka_unit_test(nothing_one_particle_or_many_on_one_point_still_give_numbers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
