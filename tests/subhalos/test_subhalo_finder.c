/* The subhalo finder, on mocks with known answers and against a brute force. */
#include "core/isas.h"
#include "subhalos/mock_halos.h"

static const double SIDE = 100, SOFTENING = 0.03, LINK = 1.2;

/* In Mpc, 1e10 solar masses and km/s. */
static const double GADGET_GRAVITY = 43.02;

/* In a corner of the box, so that it lies across every face. Its R200c would be about 5. */
static const mock_halo HOST = {8000, 1, .star_share = 0.05};

static const hw_subhalos_def DEF = {{.link_length = LINK}, .softening = SOFTENING};

static mock_halo satellite_at(double distance, double speed_over_vmax) {
    return (mock_halo){400, 0.15, {distance}, {0, speed_over_vmax * mock_vmax(HOST)}, 0.05};
}

static sample halos_in_box(uint64_t seed, const mock_halo *halos, size_t count) {
    sample set = sample_box(SIDE, SIDE, SIDE);
    rng random = {seed};
    for (size_t i = 0; i < count; i++) add_mock_halo(&set, &random, halos[i]);
    return set;
}

static double stars_among(const sample *set, size_t first) {
    double stars = 0;
    for (size_t i = first; i < set->count; i++) stars += set->particles[i].kind == HW_STAR;
    return stars;
}

TEST(a_satellite_keeps_its_mass_deep_inside_its_host) {
    const double distances[] = {0.5, 1.25, 2.5, 5};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        mock_halo satellite = satellite_at(distances[i], 1.6);
        sample set = halos_in_box(i + 1, (mock_halo[]){HOST, satellite}, 2);
        hw_world *world = sample_world(&set);
        hw_subhalos found = subhalos_of(world, DEF);
        assert_int_equal(subhalo_holding(&found, 0, HOST.count), 0);
        assert_int_equal(subhalo_holding(&found, HOST.count, satellite.count), 1);
        assert_true(found.rows[0].central && !found.rows[1].central);
        assert_int_equal(found.rows[1].parent, 0);
        assert_relative(found.rows[1].mass, (double)satellite.count, i == 0 ? 0.25 : 0.15);
        assert_relative(found.rows[1].vmax, mock_vmax(satellite), 0.1);
        assert_relative(found.rows[1].velocity[1], satellite.velocity[1], 0.05);
        assert_relative(found.rows[0].vmax, mock_vmax(HOST), 0.03);
        assert_relative(found.rows[1].star_mass, stars_among(&set, HOST.count), 0.15);
        hw_world_destroy(world);
        sample_free(&set);
    }
}

TEST(a_satellite_inside_the_central_galaxy_has_only_its_own_stars) {
    const struct {
        double star_share, distance, speed;
    } cases[] = {{0.2, 0.8, 0.8}, {0.2, 0.5, 0.8}, {0.3, 0.5, 1.3}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mock_halo host = HOST, satellite = satellite_at(cases[i].distance, cases[i].speed);
        host.star_share = satellite.star_share = cases[i].star_share;
        sample set = halos_in_box(i + 1, (mock_halo[]){host, satellite}, 2);
        hw_world *world = sample_world(&set);
        hw_subhalos found = subhalos_of(world, DEF);
        assert_int_equal(subhalo_holding(&found, HOST.count, satellite.count), 1);
        assert_relative(found.rows[1].star_mass, stars_among(&set, HOST.count), 0.1);
        hw_world_destroy(world);
        sample_free(&set);
    }
}

TEST(smooth_halos_have_no_false_subhalo) {
    mock_halo halos[25];
    for (size_t i = 0; i < COUNT_OF(halos); i++) {
        size_t count = i == 0 ? 12000 : 100 * i, row = i / 5;
        halos[i] = (mock_halo){count, 0.03 * cbrt((double)count), .position = {20.0 * (i % 5), 20.0 * row}};
    }
    sample set = halos_in_box(7, halos, COUNT_OF(halos));
    hw_world *world = sample_world(&set);
    hw_subhalos found = subhalos_of(world, DEF);
    assert_int_equal(found.count - found.satellites, COUNT_OF(halos));
    for (size_t row = 0; row < found.count; row++)
        assert_true(found.rows[row].central || found.rows[row].members <= 50);
    hw_world_destroy(world);
    sample_free(&set);
}

static sample nested_halos(void) {
    mock_halo middle = {1500, 0.35, {4}, {0, 60}, 0.05}, inner = {100, 0.06, {4, 0, 0.8}, {25, 60}, 0.05};
    return halos_in_box(3, (mock_halo[]){HOST, middle, inner, satellite_at(-2, -1)}, 4);
}

TEST(a_satellite_of_a_satellite_names_it_as_its_parent) {
    sample set = nested_halos();
    hw_world *world = sample_world(&set);
    hw_subhalos found = subhalos_of(world, DEF);
    assert_int_equal(subhalo_holding(&found, HOST.count, 1500), 1);
    assert_int_equal(subhalo_holding(&found, HOST.count + 1600, 400), 2);
    assert_int_equal(subhalo_holding(&found, HOST.count + 1500, 100), 3);
    const int32_t parents[] = {HW_NOBODY, 0, 0, 1};
    for (size_t row = 0; row < COUNT_OF(parents); row++)
        assert_int_equal(found.rows[row].parent, parents[row]);
    hw_world_destroy(world);
    sample_free(&set);
}

/* The kinetic energy over the depth of the potential that the subhalo's members make, without softening. */
static double energy_ratio(const sample *set, const hw_subhalos *found, int32_t row, size_t particle) {
    const hw_particle *own = &set->particles[particle];
    double depth = 0, kinetic = 0;
    for (size_t i = 0; i < set->count; i++)
        if (found->subhalo_of[i] == row && i != particle)
            depth += 1 / sqrt(distance_squared(own->position, set->particles[i].position, set->def.size));
    for (int axis = 0; axis < 3; axis++)
        kinetic += pow(own->velocity[axis] - found->rows[row].velocity[axis], 2) / 2;
    return kinetic / depth;
}

TEST(members_are_bound_by_brute_force_and_fast_intruders_are_not_members) {
    sample set = nested_halos();
    rng random = {11};
    size_t own = set.count;
    hw_world *undisturbed = sample_world(&set);
    double expected = (double)subhalos_of(undisturbed, DEF).members;
    hw_world_destroy(undisturbed);
    for (int i = 0; i < 1500; i++) {
        hw_particle *added = sample_add_around(&set, &random, HW_DARK, 1, HOST.position, 1.5);
        for (int axis = 0; axis < 3; axis++) added->velocity[axis] = 300 + 100 * rng_uniform(&random, -1, 1);
    }
    hw_world *world = sample_world(&set);
    hw_subhalos found = subhalos_of(world, DEF);
    uint64_t *counts = zeroed_array(found.count, sizeof *counts);
    for (size_t i = 0; i < set.count; i++) {
        int32_t row = found.subhalo_of[i];
        if (row == HW_NOBODY) continue;
        counts[row]++;
        assert_true(i < own);
        if (row > 0 || i % 16 == 0) assert_true(energy_ratio(&set, &found, row, i) < 1.01);
    }
    for (size_t row = 0; row < found.count; row++) assert_int_equal(counts[row], found.rows[row].members);
    assert_relative((double)found.members, expected, 0.01);
    free(counts);
    hw_world_destroy(world);
    sample_free(&set);
}

TEST(a_hot_cloud_has_no_subhalo_and_particles_on_one_point_are_one) {
    for (int on_one_point = 0; on_one_point < 2; on_one_point++) {
        sample set = sample_box(SIDE, SIDE, SIDE);
        rng random = {5};
        for (int i = 0; i < 3000; i++) {
            hw_particle *added =
                sample_add_around(&set, &random, HW_STAR, 1, HOST.position, on_one_point ? 0 : 1);
            for (int axis = 0; axis < 3 && !on_one_point; axis++)
                added->velocity[axis] = 150 * rng_normal(&random);
        }
        hw_world *world = sample_world(&set);
        hw_subhalos found = subhalos_of(world, DEF);
        assert_int_equal(found.count, on_one_point);
        assert_int_equal(found.members, on_one_point ? set.count : 0);
        hw_world_destroy(world);
        sample_free(&set);
    }
}

TEST(threads_change_no_bit) {
    sample set = nested_halos();
    rng random = {2};
    for (int i = 1; i < 5; i++)
        add_mock_halo(&set, &random, (mock_halo){700, 0.3, .position = {20.0 * i, 50}});
    hw_world *worlds[2];
    hw_subhalos found[2];
    for (int i = 0; i < 2; i++) {
        set.def.threads = i == 0 ? 1 : 3;
        found[i] = subhalos_of(worlds[i] = sample_world(&set), DEF);
    }
    assert_int_equal(found[0].count, found[1].count);
    assert_memory_equal(found[0].subhalo_of, found[1].subhalo_of, set.count * sizeof(int32_t));
    for (const hw_subhalo *a = found[0].rows, *b = found[1].rows; a < found[0].rows + found[0].count;
         a++, b++) {
        assert_memory_equal(a->position, b->position, sizeof a->position);
        assert_memory_equal(a->velocity, b->velocity, sizeof a->velocity);
        assert_exactly(a->vmax, b->vmax);
        assert_int_equal(a->most_bound_id, b->most_bound_id);
    }
    for (int i = 0; i < 2; i++) hw_world_destroy(worlds[i]);
    sample_free(&set);
}

TEST(every_instruction_set_finds_the_same_members_in_a_small_halo) {
    sample set = halos_in_box(4, (mock_halo[]){{450, 0.3, .star_share = 0}, {120, 0.1, {1}, {0, 25}, 0}}, 2);
    hw_world *scalar = sample_world_on_isa(&set, 0);
    hw_subhalos expected = subhalos_of(scalar, DEF);
    assert_int_equal(expected.satellites, 1);
    for (int isa = 1; isa < ISA_COUNT; isa++) {
        hw_world *world = sample_world_on_isa(&set, isa);
        if (!world) continue;
        assert_memory_equal(subhalos_of(world, DEF).subhalo_of, expected.subhalo_of,
                            set.count * sizeof(int32_t));
        hw_world_destroy(world);
    }
    hw_world_destroy(scalar);
    sample_free(&set);
}

TEST(an_isolated_system_is_searched_whole_by_default) {
    sample set = nested_halos();
    for (int open = 0; open < 2; open++) {
        if (open) set.def = hw_open_defaults(3);
        hw_world *world = sample_world(&set);
        hw_subhalos found = subhalos_of(world, (hw_subhalos_def){0});
        assert_int_equal(found.count - found.satellites, 1);
        assert_true(found.satellites >= 3);
        assert_relative(found.rows[0].mass, (double)HOST.count, 0.1);
        hw_world_destroy(world);
    }
    sample_free(&set);
}

TEST(galaxies_are_found_without_the_dark_matter_that_binds_them) {
    mock_halo halos[5];
    for (size_t i = 0; i < COUNT_OF(halos); i++)
        halos[i] = (mock_halo){200, 0.1, .position = {20.0 * i, 5.0 * i}};
    halos[4] = (mock_halo){100, 0.05, {0.6}, {0, 40}, 0};
    sample set = halos_in_box(9, halos, COUNT_OF(halos));
    for (size_t i = 0; i < set.count; i++) {
        set.particles[i].kind = HW_STAR;
        set.particles[i].mass = 0.02 / GADGET_GRAVITY;
    }
    set.def.units = (hw_units){MEGAPARSEC_CM, 1.989e43, 1e5, 0};
    hw_world *world = sample_world(&set);
    hw_subhalos found = subhalos_of(world, (hw_subhalos_def){0});
    assert_int_equal(found.def.unseen_mass, HW_UNSEEN_MASS_ALLOWED);
    assert_int_equal(found.count, COUNT_OF(halos));
    for (size_t i = 0; i < COUNT_OF(halos); i++) {
        int32_t row = subhalo_holding(&found, 200 * i, halos[i].count);
        assert_int_not_equal(row, HW_NOBODY);
        assert_relative((double)found.rows[row].members, (double)halos[i].count, 0.15);
    }
    assert_int_equal(subhalos_of(world, (hw_subhalos_def){.unseen_mass = HW_UNSEEN_MASS_NONE}).count, 0);
    hw_world_destroy(world);
    sample_free(&set);
}

TEST(a_galaxy_without_its_dark_matter_keeps_its_outer_stars) {
    const size_t stars = 1000;
    sample set = sample_box(SIDE, SIDE, SIDE);
    rng random = {12};
    for (size_t i = 0; i < stars; i++) {
        /* Circular orbits under a flat rotation curve, in kpc and km/s. */
        double radius = -3 * log(rng_uniform(&random, 0, 1) * rng_uniform(&random, 0, 1)),
               angle = rng_uniform(&random, 0, 2 * PI);
        hw_particle *star = sample_add(&set, HW_STAR, radius * cos(angle), radius * sin(angle), 0.0005);
        star->position[2] = 0.5 * rng_normal(&random);
        for (int axis = 0; axis < 3; axis++) star->velocity[axis] = 30 * rng_normal(&random);
        star->velocity[0] -= 200 * sin(angle);
        star->velocity[1] += 200 * cos(angle);
        /* A bulge, which binds itself. */
        star = sample_add_around(&set, &random, HW_STAR, 0.0005, (double[3]){0}, 1);
        for (int axis = 0; axis < 3; axis++) star->velocity[axis] = 60 * rng_normal(&random);
    }
    set.def = hw_open_defaults(3);
    set.def.units = (hw_units){MEGAPARSEC_CM / 1000, 1.989e43, 1e5, 0};
    hw_world *world = sample_world(&set);
    hw_subhalos found = subhalos_of(world, (hw_subhalos_def){.halos.link_length = 5});
    assert_int_equal(found.count, 1);
    assert_relative((double)found.members, (double)set.count, 0.05);
    hw_world_destroy(world);
    sample_free(&set);
}

TEST(a_cold_disc_is_not_broken_into_satellites) {
    sample set = halos_in_box(6, (mock_halo[]){{4000, 1, .star_share = 0}, satellite_at(3, 1)}, 2);
    rng random = {8};
    size_t first = set.count, stars = 4000;
    const double star_mass = 0.1, scale = 0.25;
    for (size_t i = 0; i < stars; i++) {
        double radius = -scale * log(rng_uniform(&random, 0, 1) * rng_uniform(&random, 0, 1)),
               angle = rng_uniform(&random, 0, 2 * PI);
        double inside = 4840 * pow(radius / (1 + radius), 2) +
                        star_mass * (double)stars * (1 - (1 + radius / scale) * exp(-radius / scale));
        hw_particle *star = sample_add(&set, HW_STAR, radius * cos(angle), radius * sin(angle), star_mass);
        star->position[2] = 0.01 * rng_normal(&random);
        for (int axis = 0; axis < 3; axis++) star->velocity[axis] = 1.5 * rng_normal(&random);
        star->velocity[0] -= sqrt(inside / radius) * sin(angle);
        star->velocity[1] += sqrt(inside / radius) * cos(angle);
    }
    hw_world *world = sample_world(&set);
    hw_subhalos found = subhalos_of(world, DEF);
    assert_int_equal(subhalo_holding(&found, 4000, first - 4000), 1);
    assert_relative(found.rows[0].star_mass, star_mass * (double)stars, 0.01);
    hw_world_destroy(world);
    sample_free(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_satellite_keeps_its_mass_deep_inside_its_host),
        cmocka_unit_test(a_satellite_inside_the_central_galaxy_has_only_its_own_stars),
        cmocka_unit_test(smooth_halos_have_no_false_subhalo),
        cmocka_unit_test(a_satellite_of_a_satellite_names_it_as_its_parent),
        cmocka_unit_test(members_are_bound_by_brute_force_and_fast_intruders_are_not_members),
        cmocka_unit_test(a_hot_cloud_has_no_subhalo_and_particles_on_one_point_are_one),
        cmocka_unit_test(a_cold_disc_is_not_broken_into_satellites),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(every_instruction_set_finds_the_same_members_in_a_small_halo),
        cmocka_unit_test(an_isolated_system_is_searched_whole_by_default),
        cmocka_unit_test(a_galaxy_without_its_dark_matter_keeps_its_outer_stars),
        cmocka_unit_test(galaxies_are_found_without_the_dark_matter_that_binds_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
