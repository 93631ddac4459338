/* The tracker, on halos that are moved by hand from one moment to the next, so that every answer is known. */
#include "api/archive/bytes.h"
#include "api/world.h"
#include "subhalos/tracked.h"

static const double SIDE = 200;
static const hw_subhalos_def DEF = {{.link_length = 1.2}, .softening = 0.03};

/* Their Vmax are 30, 22 and 19. Since tracks are numbered by mass, these are the tracks 0, 1 and 2. */
static const mock_halo HOST = {3000, .scale = 1}, MIDDLE = {500, .scale = 0.3}, SMALL = {120, .scale = 0.1};

/* The host is in the corner of the box, so it lies across every face. */
static mock_halo at(mock_halo halo, double x, double speed_along_y) {
    halo.position[0] = x;
    halo.velocity[1] = speed_along_y;
    return halo;
}

/* A halo has the same particles wherever it is put. */
static sample scene_of(const mock_halo *halos, size_t count) {
    sample set = sample_box(SIDE, SIDE, SIDE);
    for (size_t i = 0; i < count; i++) add_mock_halo(&set, &(rng){i + 1}, halos[i]);
    return set;
}
#define SCENE(...) scene_of((mock_halo[]){__VA_ARGS__}, COUNT_OF(((mock_halo[]){__VA_ARGS__})))

/* Frees the scene. */
static hw_subhalos show(hw_tracker *tracker, sample scene) {
    hw_world *world = sample_world(&scene);
    hw_subhalos found = track(tracker, world);
    hw_world_destroy(world);
    sample_free(&scene);
    return found;
}

static const hw_merger_node *node_of(const hw_merger_trees *trees, int32_t track, int32_t moment) {
    for (size_t i = 0; i < trees->node_count; i++)
        if (trees->nodes[i].track == track && trees->nodes[i].moment == moment) return &trees->nodes[i];
    return NULL;
}

static void follow_through_host(bool open, bool scrambled) {
    const double path[] = {40, 5, 0, -2, -40};
    hw_tracker *tracker = tracker_of(DEF);
    for (size_t moment = 0; moment < COUNT_OF(path); moment++) {
        sample scene = SCENE(HOST, at(MIDDLE, path[moment], 120));
        if (open) scene.def = hw_open_defaults(3);
        for (size_t i = 0; i < scene.count; i++) scene.particles[i].user_data = i >= HOST.count;
        if (scrambled) sample_scramble_ids(&scene);
        sample_shuffle(&scene, &(rng){moment});
        hw_subhalos found = show(tracker, sample_copy(&scene));
        assert_int_equal(found.count, 2);
        assert_int_equal(found.rows[1].track, 1);
        assert_int_equal(found.rows[1].central, fabs(path[moment]) > 20);
        assert_relative(found.rows[0].mass, (double)HOST.count, 0.1);
        assert_relative(found.rows[1].mass, (double)MIDDLE.count, 0.05);
        for (size_t i = 0; i < scene.count; i++)
            assert_true(found.subhalo_of[i] != 1 || scene.particles[i].user_data);
        sample_free(&scene);
    }
    /* They once shared a halo, which puts them in one tree. */
    hw_merger_trees trees = checked_trees(tracker);
    assert_int_equal(trees.tree_count, 1);
    assert_int_equal(hw_tracker_describe(tracker).tracks, 2);
    hw_tracker_destroy(tracker);
}

TEST(a_satellite_keeps_its_particles_through_its_host_and_out_again) {
    follow_through_host(false, false);
    follow_through_host(false, true);
    follow_through_host(true, true);
}

TEST(a_satellite_that_comes_to_rest_at_the_centre_merges) {
    hw_tracker *tracker = tracker_of(DEF);
    assert_int_equal(show(tracker, SCENE(HOST, at(MIDDLE, 40, 0))).count, 2);
    assert_int_equal(show(tracker, SCENE(HOST, at(MIDDLE, 3, 0))).satellites, 1);
    hw_subhalos found = show(tracker, SCENE(HOST, MIDDLE));
    assert_int_equal(found.count, 1);
    assert_int_equal(found.rows[0].track, 0);
    assert_int_equal(subhalo_holding(&found, HOST.count, MIDDLE.count), 0);
    hw_merger_trees trees = checked_trees(tracker);
    const hw_merger_node *main = &trees.nodes[trees.nodes[0].main_progenitor];
    assert_ptr_equal(main, node_of(&trees, 0, 1));
    assert_ptr_equal(&trees.nodes[main->next_progenitor], node_of(&trees, 1, 1));
    hw_tracker_destroy(tracker);
}

TEST(satellites_that_fell_in_apart_can_merge) {
    hw_tracker *tracker = tracker_of(DEF);
    show(tracker, SCENE(HOST, at(MIDDLE, 40, 0), at(SMALL, -40, 0)));
    hw_subhalos found = show(tracker, SCENE(HOST, at(MIDDLE, 4, 60), at(SMALL, -4, 60)));
    assert_int_equal(found.satellites, 2);
    assert_int_equal(found.rows[2].parent, 0);
    found = show(tracker, SCENE(HOST, at(MIDDLE, 4, 60), at(SMALL, 4, 60)));
    assert_int_equal(found.satellites, 1);
    assert_int_equal(found.rows[1].track, 1);
    assert_relative(found.rows[1].mass, (double)(MIDDLE.count + SMALL.count), 0.05);
    hw_merger_trees trees = checked_trees(tracker);
    assert_ptr_equal(&trees.nodes[node_of(&trees, 2, 1)->descendant], node_of(&trees, 1, 2));
    hw_tracker_destroy(tracker);
}

TEST(a_satellite_keeps_the_parent_that_it_fell_in_with_until_they_part) {
    hw_tracker *tracker = tracker_of(DEF);
    show(tracker, SCENE(HOST, at(MIDDLE, 40, 0), at(SMALL, 60, 0)));
    assert_int_equal(show(tracker, SCENE(HOST, at(MIDDLE, 40, 0), at(SMALL, 41, 20))).rows[2].parent, 1);
    hw_subhalos found = show(tracker, SCENE(HOST, at(MIDDLE, 4, 60), at(SMALL, 5, 80)));
    assert_int_equal(found.rows[1].parent, 0);
    assert_int_equal(found.rows[2].parent, 1);
    assert_int_equal(show(tracker, SCENE(HOST, at(MIDDLE, 4, 60), at(SMALL, -4, 80))).rows[2].parent, 0);
    hw_tracker_destroy(tracker);
}

/* Scatters those particles through the middle of the box. */
static sample scattering(sample scene, size_t first, size_t count) {
    rng random = {9};
    for (size_t i = first; i < first + count; i++)
        for (int axis = 0; axis < 3; axis++)
            scene.particles[i].position[axis] = rng_uniform(&random, 50, 150);
    return scene;
}

TEST(a_subhalo_outlives_its_halo_and_remembers_its_peak) {
    hw_subhalos_def def = DEF;
    def.halos.min_members = 450;
    hw_tracker *tracker = tracker_of(def);
    hw_subhalo born = show(tracker, SCENE(HOST, at(MIDDLE, 40, 0))).rows[1];
    hw_subhalo left = show(tracker, scattering(SCENE(HOST, at(MIDDLE, 30, 0)), HOST.count, 100)).rows[1];
    assert_true(left.track == born.track && left.central && left.halo == HW_NOBODY);
    assert_relative(left.mass, 400, 0.2);
    assert_exactly(left.peak_mass, born.mass);
    assert_exactly(left.peak_vmax, born.vmax);
    sample scene = scattering(SCENE(HOST, MIDDLE), HOST.count, MIDDLE.count);
    assert_int_equal(show(tracker, scene).count, 1);
    hw_merger_trees trees = checked_trees(tracker);
    assert_int_equal(trees.tree_count, 2);
    assert_int_equal(node_of(&trees, 1, 1)->descendant, HW_NOBODY);
    hw_tracker_destroy(tracker);
}

TEST(a_disrupted_satellite_descends_to_the_host_that_has_its_debris) {
    hw_tracker *tracker = tracker_of(DEF);
    show(tracker, SCENE(HOST, at(SMALL, 40, 0)));
    sample scene = SCENE(HOST, SMALL), debris = SCENE(SMALL, HOST);
    for (size_t i = HOST.count; i < scene.count; i++) {
        memcpy(scene.particles[i].position, debris.particles[i].position, sizeof(double[3]));
        memcpy(scene.particles[i].velocity, debris.particles[i].velocity, sizeof(double[3]));
    }
    assert_int_equal(show(tracker, scene).count, 1);
    hw_merger_trees trees = checked_trees(tracker);
    assert_ptr_equal(&trees.nodes[node_of(&trees, 1, 0)->descendant], node_of(&trees, 0, 1));
    sample_free(&debris);
    hw_tracker_destroy(tracker);
}

TEST(the_central_of_a_major_merger_does_not_swap) {
    const mock_halo twin = {2900, .scale = 1};
    const double path[] = {40, 8, 2, -1, -4, 1};
    hw_tracker *tracker = tracker_of(DEF);
    for (size_t moment = 0; moment < COUNT_OF(path); moment++) {
        hw_subhalos found = show(tracker, SCENE(HOST, at(twin, path[moment], moment % 2 ? 50 : -50)));
        assert_int_equal(found.count, 2);
        assert_int_equal(found.rows[0].track, 0);
        assert_relative(found.rows[0].mass, (double)HOST.count, 0.1);
        assert_relative(found.rows[1].mass, (double)twin.count, 0.1);
    }
    hw_tracker_destroy(tracker);
}

TEST(a_series_that_starts_late_begins_with_the_satellites_of_one_snapshot) {
    sample scene = SCENE(HOST, at(MIDDLE, 4, 60), at(SMALL, -3, -50));
    hw_world *world = sample_world(&scene);
    hw_tracker *tracker = tracker_of(DEF);
    hw_subhalos found = track(tracker, world), alone = subhalos_of(world, DEF);
    assert_int_equal(found.satellites, 2);
    assert_memory_equal(found.subhalo_of, alone.subhalo_of, scene.count * sizeof(int32_t));
    found = show(tracker, SCENE(HOST, at(MIDDLE, 0.3, 120), at(SMALL, -0.5, -120)));
    for (size_t row = 1; row < 3; row++) {
        assert_int_equal(found.rows[row].track, row);
        assert_relative(found.rows[row].mass, alone.rows[row].mass, 0.03);
    }
    hw_tracker_destroy(tracker);
    hw_world_destroy(world);
    sample_free(&scene);
}

/* The satellite's baryons are gas at first. Later a third of that is gone, a third is stars with the same
 * ids, and a third is stars with new ones. */
TEST(gas_and_stars_may_come_and_go) {
    mock_halo host = HOST, satellite = MIDDLE;
    host.star_share = satellite.star_share = 0.1;
    hw_tracker *tracker = tracker_of(DEF);
    sample early = SCENE(host, at(satellite, 40, 0));
    for (size_t i = host.count; i < early.count; i++)
        if (early.particles[i].kind == HW_STAR) early.particles[i].kind = HW_GAS;
    hw_subhalos found = show(tracker, early);
    double host_stars = found.rows[0].star_mass, gas = found.rows[1].gas_mass;
    assert_true(gas > 40);

    for (int moment = 1; moment < 3; moment++) {
        sample all = SCENE(host, at(satellite, 1.5 / moment, 70)), late = sample_box(SIDE, SIDE, SIDE);
        double stars = 0;
        for (size_t i = 0; i < all.count; i++) {
            hw_particle particle = all.particles[i];
            bool was_gas = i >= host.count && particle.kind == HW_STAR;
            if (was_gas && i % 3 == 0) continue;
            if (was_gas && i % 3 == 1) particle.id += 100000;
            stars += was_gas;
            sample_append(&late, particle);
        }
        found = show(tracker, late);
        assert_relative(found.rows[1].star_mass, stars, 0.03);
        assert_exactly(found.rows[1].gas_mass, 0);
        assert_relative(found.rows[0].star_mass, host_stars, 0.01);
        sample_free(&all);
    }
    hw_tracker_destroy(tracker);
}

/* Only a snapshot can give a world such ids, so they are written into its store. */
static hw_world *world_with_repeated_ids(sample scene, hw_kind kind, size_t every) {
    sample_scramble_ids(&scene);
    hw_world *world = sample_world(&scene);
    const hw_table *table = &world->store.tables[kind];
    for (size_t slot = 0; slot < table->count; slot++) {
        size_t row = hw_table_row(table, slot);
        if (row % every == 0) *HW_AT(uint64_t, table, HW_ID_SHIFT, slot) = scene.particles[row / 2].id - row;
    }
    sample_free(&scene);
    return world;
}

TEST(stars_may_repeat_ids_but_the_linked_particles_may_not) {
    mock_halo satellite = MIDDLE;
    satellite.star_share = 0.1;
    hw_tracker *tracker = tracker_of(DEF);
    for (int moment = 0; moment < 3; moment++) {
        hw_world *world =
            world_with_repeated_ids(SCENE(HOST, at(satellite, moment ? 2 : 40, 70)), HW_STAR, 1);
        hw_subhalos found = track(tracker, world);
        double stars = (double)hw_world_describe(world).counts[HW_STAR];
        assert_int_equal(found.rows[1].track, 1);
        assert_relative(found.rows[1].star_mass, stars, 0.03);
        assert_true(found.rows[1].dark_mass <= (double)satellite.count - stars);
        hw_world_destroy(world);
    }
    hw_world *world = world_with_repeated_ids(SCENE(HOST), HW_DARK, 2);
    assert_refused(hw_tracker_update(tracker, world, NULL, &last_error));
    assert_non_null(strstr(last_error.message, "repeat"));
    hw_world_destroy(world);
    hw_tracker_destroy(tracker);
}

/* The host is large enough for its unbinding to be shared among the threads. */
TEST(threads_previews_and_restoring_change_no_bit) {
    const mock_halo giant = {9000, 1.3, .star_share = 0.05};
    const double path[] = {40, 4, 1, 0};
    hw_tracker *plain = tracker_of(DEF), *busy = tracker_of(DEF);
    for (size_t moment = 0; moment < COUNT_OF(path); moment++) {
        sample scene =
            SCENE(giant, at(MIDDLE, path[moment], 20 * path[moment]), at(SMALL, -path[moment], 90));
        sample_scramble_ids(&scene);
        scene.def.threads = 1;
        hw_subhalos found = show(plain, sample_copy(&scene)), preview;
        scene.def.threads = 2 + (int)moment;
        hw_world *world = sample_world(&scene);
        assert_ok(hw_tracker_preview(busy, world, &preview, &last_error));
        assert_memory_equal(preview.subhalo_of, found.subhalo_of, scene.count * sizeof(int32_t));
        assert_int_equal(preview.rows[0].track, moment == 0 ? HW_NOBODY : 0);
        assert_ok(hw_tracker_update(busy, world, NULL, &last_error));
        saved_world saved = save_tracker(busy);
        hw_tracker_destroy(busy);
        assert_ok(hw_tracker_restore(saved.bytes, saved.size, &busy, &last_error));
        assert_same_trackers(plain, busy);
        free(saved.bytes);
        hw_world_destroy(world);
        sample_free(&scene);
    }
    hw_tracker_destroy(plain);
    hw_tracker_destroy(busy);
}

/* With its checksum mended, any change to a word must be refused or leave a tracker that still works. */
static void damage_each_word(saved_world saved, size_t words, hw_world *world) {
    size_t checked = saved.size - sizeof(uint64_t), refused = 0;
    unsigned char *bytes = zeroed_array(saved.size, 1);
    for (size_t word = 0; word < words; word++) {
        hw_tracker *tracker;
        memcpy(bytes, saved.bytes, saved.size);
        bytes[4 * word] ^= 0x14;
        assert_refused(hw_tracker_restore(bytes, saved.size, &tracker, &last_error));
        assert_null(tracker);
        memcpy(bytes + checked, &(uint64_t){hw_checksum_words(bytes, checked, 0)}, sizeof(uint64_t));
        refused += hw_tracker_restore(bytes, saved.size, &tracker, NULL) != HW_OK;
        if (tracker && hw_tracker_update(tracker, world, NULL, NULL) == HW_OK)
            assert_ok(hw_tracker_trees(tracker, &(hw_merger_trees){0}, &last_error));
        hw_tracker_destroy(tracker);
    }
    assert_true(refused > 20);
    free(bytes);
}

TEST(damaged_bytes_are_refused) {
    hw_tracker *tracker = tracker_of(DEF), *restored;
    show(tracker, SCENE(SMALL, at(SMALL, 40, 0)));
    sample scene = SCENE(SMALL, at(SMALL, 1, 50));
    scene.def.threads = 1;
    hw_world *world = sample_world(&scene);
    track(tracker, world);
    saved_world saved = save_tracker(tracker);
    assert_refused(hw_tracker_save(tracker, saved.bytes, saved.size - 1, &saved.size, &last_error));
    for (size_t size = 0; size < saved.size; size += 7)
        assert_refused(hw_tracker_restore(saved.bytes, size, &restored, &last_error));
    damage_each_word(saved, saved.size / 4 - 2, world);
    free(saved.bytes);
    hw_world_destroy(world);
    sample_free(&scene);
    hw_tracker_destroy(tracker);
}

static void assert_world_refused(hw_tracker *tracker, sample scene, const char *cause) {
    hw_world *world = sample_world(&scene);
    saved_world before = save_tracker(tracker);
    assert_refused(hw_tracker_update(tracker, world, NULL, &last_error));
    assert_non_null(strstr(last_error.message, cause));
    saved_world after = save_tracker(tracker);
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.bytes, before.bytes, before.size);
    free(before.bytes);
    free(after.bytes);
    hw_world_destroy(world);
    sample_free(&scene);
}

TEST(a_world_of_another_series_or_an_earlier_time_is_refused) {
    hw_tracker *tracker = tracker_of(DEF);
    assert_int_equal(checked_trees(tracker).tree_count, 0);
    assert_int_equal(show(tracker, sample_box(SIDE, SIDE, SIDE)).count, 0);
    sample scene = SCENE(SMALL);
    hw_world *world = sample_world(&scene);
    assert_ok(hw_world_run(world, 0.001, &last_error));
    assert_exactly(track(tracker, world).rows[0].birth, 0.001);
    assert_world_refused(tracker, sample_copy(&scene), "before the last moment");
    assert_world_refused(tracker, sample_box(SIDE, SIDE, 2 * SIDE), "box");
    scene.def.units = (hw_units){MEGAPARSEC_CM, 2e43, 1e5, 0};
    assert_world_refused(tracker, scene, "units");
    hw_world_destroy(world);
    hw_tracker_destroy(tracker);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_satellite_keeps_its_particles_through_its_host_and_out_again),
        cmocka_unit_test(a_satellite_that_comes_to_rest_at_the_centre_merges),
        cmocka_unit_test(satellites_that_fell_in_apart_can_merge),
        cmocka_unit_test(a_satellite_keeps_the_parent_that_it_fell_in_with_until_they_part),
        cmocka_unit_test(a_subhalo_outlives_its_halo_and_remembers_its_peak),
        cmocka_unit_test(a_disrupted_satellite_descends_to_the_host_that_has_its_debris),
        cmocka_unit_test(the_central_of_a_major_merger_does_not_swap),
        cmocka_unit_test(a_series_that_starts_late_begins_with_the_satellites_of_one_snapshot),
        cmocka_unit_test(gas_and_stars_may_come_and_go),
        cmocka_unit_test(stars_may_repeat_ids_but_the_linked_particles_may_not),
        cmocka_unit_test(threads_previews_and_restoring_change_no_bit),
        cmocka_unit_test(damaged_bytes_are_refused),
        cmocka_unit_test(a_world_of_another_series_or_an_earlier_time_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
