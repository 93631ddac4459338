#include "api/world.h"
#include "base/random.h"
#include "base/ranks/wide_sum.h"
#include "base/sort.h"
#include "core/checks.h"
#include "mesh/transform.h"
#include "scene/picture/smoothing.h"
#include "solver/classic/classic.h"

/* The known answers that come with Random123. */
TEST(philox_gives_its_published_vectors) {
    const uint32_t zeros[] = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
    const uint32_t ones[] = {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd};
    const uint32_t digits_of_pi[] = {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1};
    const hw_random got[] = {hw_random_draw(0, 0, 0), hw_random_draw(UINT64_MAX, UINT64_MAX, UINT64_MAX),
                             hw_random_draw(0x299f31d0a4093822, 0x0370734413198a2e, 0x85a308d3243f6a88)};
    assert_memory_equal(got[0].word, zeros, sizeof zeros);
    assert_memory_equal(got[1].word, ones, sizeof ones);
    assert_memory_equal(got[2].word, digits_of_pi, sizeof digits_of_pi);
}

/* Keys repeat, and many share their leading bits. The larger cases are shared among the threads. */
TEST(sorting_orders_keys_and_keeps_equal_ones_in_turn) {
    rng random = {1};
    hw_error error;
    hw_workers *workers;
    assert_int_equal(hw_workers_create(5, &workers, &error), HW_OK);
    for (size_t count = 0; count < 40000; count = 2 * count + 1) {
        hw_keyed *items = zeroed_array(2 * count + 1, sizeof *items);
        uint64_t sum = 0;
        for (size_t i = 0; i < count; i++) {
            uint64_t key = scramble_bits(rng_below(&random, 200));
            items[i] = (hw_keyed){key >> 12 * rng_below(&random, 6), (uint32_t)i};
            sum += items[i].key * i;
        }
        hw_parallel_sort_keyed(workers, items, count);
        for (size_t i = 0; i < count; i++) sum -= items[i].key * items[i].value;
        assert_int_equal(sum, 0);
        for (size_t i = 1; i < count; i++)
            assert_true(items[i - 1].key < items[i].key ||
                        (items[i - 1].key == items[i].key && items[i - 1].value < items[i].value));
        free(items);
    }
    hw_workers_destroy(workers);
}

/* The larger cases have enough counters for the prefix sum to be shared too. */
TEST(sorting_by_label_lists_each_labels_items_in_turn) {
    enum { COUNT = 100003 };
    rng random = {2};
    hw_error error;
    hw_workers *workers;
    assert_int_equal(hw_workers_create(7, &workers, &error), HW_OK);
    int32_t *labels = zeroed_array(COUNT, sizeof *labels);
    for (size_t label_count = 0; label_count < COUNT; label_count = 7 * label_count + 2) {
        size_t labelled = 0, at = 0;
        for (size_t i = 0; i < COUNT; i++) {
            labels[i] = (int32_t)rng_below(&random, label_count + 1) - 1;
            labelled += labels[i] >= 0;
        }
        hw_buffer sorted = {0}, ends = {0};
        hw_labelled items = {COUNT, labels, .label_count = label_count};
        assert_int_equal(hw_sort_by_label(workers, items, &sorted, &ends, &error), HW_OK);
        const uint32_t *order = sorted.data;
        for (size_t label = 0; label < label_count; label++) {
            for (size_t first = at; at < ((const uint32_t *)ends.data)[label]; at++) {
                assert_int_equal(labels[order[at]], label);
                assert_true(at == first || order[at - 1] < order[at]);
            }
        }
        assert_int_equal(at, labelled);
        hw_buffer_free(&sorted);
        hw_buffer_free(&ends);
    }
    free(labels);
    hw_workers_destroy(workers);
}

static hw_workers *two_workers(void) {
    hw_workers *workers = NULL;
    assert_ok(hw_workers_create(2, &workers, &last_error));
    return workers;
}

TEST(a_transform_equals_the_plain_sum_in_a_volume) {
    enum { X = 5, Y = 18, Z = 3, NODES = X * Y * Z };
    hw_complex values[NODES], spectrum[NODES];
    rng random = {2};
    for (int i = 0; i < NODES; i++)
        spectrum[i] = values[i] = (hw_complex){(float)rng_normal(&random), (float)rng_normal(&random)};
    hw_workers *workers = two_workers();
    hw_transform transform;
    assert_ok(hw_transform_init(&transform, 3, (int[]){X, Y, Z}, workers, &last_error));
    hw_transform_run(&transform, spectrum, HW_FORWARD);
    for (int k = 0; k < NODES; k++) {
        vector sum = {0, 0};
        for (int i = 0; i < NODES; i++) {
            int along[3] = {(k % X) * (i % X), (k / X % Y) * (i / X % Y), (k / (X * Y)) * (i / (X * Y))};
            double angle = -2 * PI * ((double)along[0] / X + (double)along[1] / Y + (double)along[2] / Z);
            sum.x += values[i].re * cos(angle) - values[i].im * sin(angle);
            sum.y += values[i].re * sin(angle) + values[i].im * cos(angle);
        }
        assert_vector_within(((vector){spectrum[k].re, spectrum[k].im}), sum, 1e-4);
    }
    hw_transform_free(&transform);
    hw_workers_destroy(workers);
}

TEST(a_desktop_gets_the_larger_mesh_only_with_four_cores_and_eight_gigabytes) {
    assert_int_equal(hw_desktop_mesh_cap(4, 8e9), 256);
    assert_int_equal(hw_desktop_mesh_cap(3, 64e9), 128);
    assert_int_equal(hw_desktop_mesh_cap(16, 6e9), 128);
}

TEST(smoothing_spreads_a_lone_particle_across_the_wrap_and_keeps_a_crowd_sharp) {
    enum { SIDE = 100, MIDDLE = 50 * SIDE + 50 };
    static float map[SIDE * SIDE];
    map[0] = 1;
    map[MIDDLE] = 10000;
    hw_workers *workers = two_workers();
    assert_ok(hw_smooth_adaptively(map, (int[]){SIDE, SIDE}, (hw_smoothing){.layers = 1, .wraps = true},
                                   workers, &last_error));
    /* Its light is all there, and under a quarter is within the narrowest blur's 3 x 3 pixels. */
    double near = 0, all = 0;
    for (int y = -20; y <= 20; y++) {
        for (int x = -20; x <= 20; x++) {
            float light = map[(y + SIDE) % SIDE * SIDE + (x + SIDE) % SIDE];
            all += light;
            near += abs(x) <= 1 && abs(y) <= 1 ? light : 0;
        }
    }
    assert_within(all, 1, 0.02);
    assert_true(near < 0.25 && map[5] > 0);
    assert_relative(map[SIDE - 5], map[5], 1e-5);
    /* The narrowest blur, (1 2 1) / 4 each way, leaves a quarter in place. */
    assert_relative(map[MIDDLE], 2500, 1e-3);
    hw_workers_destroy(workers);
}

TEST(smoothing_leaves_no_seam_inside_the_edges_of_a_close_up) {
    enum { COLUMNS = 400, ROWS = 30 };
    static float map[COLUMNS * ROWS];
    for (size_t i = 0; i < COUNT_OF(map); i++) map[i] = 0.01F;
    hw_workers *workers = two_workers();
    assert_ok(hw_smooth_adaptively(map, (int[]){COLUMNS, ROWS}, (hw_smoothing){.layers = 1, .widest = 1e4},
                                   workers, &last_error));
    for (size_t i = 0; i < COUNT_OF(map); i++) assert_relative(map[i], 0.01, 1e-5);
    hw_workers_destroy(workers);
}

TEST(the_neighbourhood_of_three_blocks_is_listed_once_for_all_queries) {
    sample field = sample_field(64, 64, 1);
    for (int well = 0; well < 9; well++) sample_add(&field, HW_WELL, 7 * well + 0.5, 9.5, 1);
    hw_world *world = sample_world(&field);
    hw_ids found;
    assert_ok(hw_world_wells_near(world, (double[]){7, 9}, 3, &found, &last_error));
    assert_int_equal(found.count, 1);
    const hw_bins *lists = &hw_classic_wells(world->solver)->by_neighbourhood;
    assert_non_null(lists->starts.data);
    assert_int_equal(((uint32_t *)lists->starts.data)[64 * 64], 9 * 7 * 7);
    /* Emptied lists show whether the next query reads them or makes them again. */
    memset(lists->starts.data, 0, (64 * 64 + 1) * sizeof(uint32_t));
    assert_ok(hw_world_wells_near(world, (double[]){14, 9}, 3, &found, &last_error));
    assert_int_equal(found.count, 0);
    hw_world_destroy(world);
    sample_free(&field);
}

/* As the ranks would add them. */
static double wide_total(const int64_t *terms, size_t count) {
    hw_wide_sum total = {0};
    for (size_t i = 0; i < count; i++) {
        total.high += hw_wide_sum_of(terms[i]).high;
        total.low += hw_wide_sum_of(terms[i]).low;
    }
    return hw_wide_sum_value(total);
}

TEST(a_wide_sum_passes_64_bits_and_is_rounded_once) {
    assert_true(wide_total((int64_t[]){INT64_MAX, INT64_MAX, INT64_MAX, 3}, 4) == 3 * 0x1p63);
    assert_true(wide_total((int64_t[]){INT64_MIN, INT64_MIN, -4096}, 3) == -0x1p64 - 4096);
    assert_true(wide_total((int64_t[]){INT64_MAX, -5, -INT64_MAX}, 3) == -5);
    /* Each 512 is half a double's step here, and would be lost if it were added as one. */
    assert_true(wide_total((int64_t[]){(int64_t)1 << 62, 512, 512}, 3) == 0x1p62 + 1024);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(philox_gives_its_published_vectors),
        cmocka_unit_test(a_wide_sum_passes_64_bits_and_is_rounded_once),
        cmocka_unit_test(smoothing_leaves_no_seam_inside_the_edges_of_a_close_up),
        cmocka_unit_test(the_neighbourhood_of_three_blocks_is_listed_once_for_all_queries),
        cmocka_unit_test(sorting_orders_keys_and_keeps_equal_ones_in_turn),
        cmocka_unit_test(sorting_by_label_lists_each_labels_items_in_turn),
        cmocka_unit_test(a_transform_equals_the_plain_sum_in_a_volume),
        cmocka_unit_test(a_desktop_gets_the_larger_mesh_only_with_four_cores_and_eight_gigabytes),
        cmocka_unit_test(smoothing_spreads_a_lone_particle_across_the_wrap_and_keeps_a_crowd_sharp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
