/* Counts and offsets above 2^32, without the particles: this process plays the last of very many ranks. */
#include "api/internal/exporting.h"
#include "api/internal/sharing.h"
#include "base/ranks/exact_sum.h"
#include "files/hdf5_files.h"
#include "halowell/jobs.h"

enum { RANKS = 1 << 20, EACH = 8200 };
static const uint64_t TOTAL = (uint64_t)RANKS * EACH;

/* Every other rank is like this one. A long list has a count of particles from each of them. */
static void reduce(uint64_t *values, size_t count, hw_reduction reduction) {
    for (size_t i = 0; i < count && reduction == HW_SUM; i++)
        values[i] = count > sizeof(hw_exact_sum) / sizeof *values ? EACH : values[i] * RANKS;
}

static hw_ranks ranks = {.transport = {.rank = RANKS - 1, RANKS, .on_this_machine = 1, reduce}};

TEST(blocks_and_totals) {
    const uint64_t count = (uint64_t)4096 * 4096 * 4096 + 5, each = (count - 5) / 65536;
    assert_int_equal(hw_block_start(count, 3, 65536), 3 * each + 3);
    assert_int_equal(hw_block_start(count, 65535, 65536), count - each);
    assert_int_equal(hw_block_owner(count, count - each, 65536), 65535);
    assert_int_equal(hw_block_owner(count, count - each - 1, 65536), 65534);
    assert_int_equal(hw_ranks_total(&ranks, EACH), TOTAL);
    assert_int_equal(hw_ranks_total_before(&ranks, EACH), TOTAL - EACH);
    assert_exactly(hw_ranks_wide_total(&ranks, (uint64_t)1 << 63), 0x1p83);
}

/* Only the last rank's rows are written, so the rest of the file is a hole that takes no room. */
static void write_last_rows(const char *path) {
    static uint8_t positions[EACH][3];
    for (size_t i = 0; i < EACH; i++) memcpy(positions[i], (uint8_t[]){i % 16, i / 16 % 16, i / 1024}, 3);
    hid_t file = foreign_header(path, 0), creation = H5Pcreate(H5P_DATASET_CREATE);
    put_numbers(file, "Header", "MassTable", (double[]){0, 1, 0, 0, 0, 0}, 6);
    H5Gclose(H5Gcreate2(file, "PartType1", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER);
    hid_t all = H5Screate_simple(2, (hsize_t[]){TOTAL, 3}, NULL),
          own = H5Screate_simple(2, (hsize_t[]){EACH, 3}, NULL);
    hid_t dataset =
        H5Dcreate2(file, "PartType1/Coordinates", H5T_NATIVE_UINT8, all, H5P_DEFAULT, creation, H5P_DEFAULT);
    H5Sselect_hyperslab(all, H5S_SELECT_SET, (hsize_t[]){TOTAL - EACH, 0}, NULL, (hsize_t[]){EACH, 3}, NULL);
    assert_true(H5Dwrite(dataset, H5T_NATIVE_UINT8, own, all, H5P_DEFAULT, positions) >= 0);
    H5Dclose(dataset);
    H5Sclose(own);
    H5Sclose(all);
    H5Pclose(creation);
    H5Fclose(file);
}

TEST(the_last_block_of_a_snapshot_of_8_billion) {
    static hw_report report;
    hw_world *world;
    write_last_rows("in.hdf5");
    hw_set_all_ranks(&ranks);
    assert_ok(hw_job_load(&(hw_job){"in.hdf5", .units = "none", .threads = 1}, &world, &report, &last_error));
    hw_set_all_ranks(NULL);
    assert_int_equal(hw_world_describe(world).count, TOTAL);
    assert_int_equal(hw_world_own_count(world), EACH);
    const hw_place *places;
    assert_ok(hw_world_places(world, &places, &last_error));
    for (size_t i = 0; i < EACH; i++) {
        hw_particle particle = hw_world_particle_at(world, places[i]);
        assert_int_equal(hw_world_global_row_at(world, places[i]), TOTAL - EACH + i);
        assert_int_equal(particle.id, TOTAL - EACH + i);
        assert_int_equal((size_t)(particle.position[0] + 16 * particle.position[1]), i % 256);
        assert_int_equal((size_t)particle.position[2], i / 1024);
    }
    assert_int_equal(hw_world_rows_before(world, places, TOTAL - 10), EACH - 10);
    assert_int_equal(hw_world_rows_before(world, places, (uint32_t)(TOTAL - 10)), 0);
    hw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(blocks_and_totals),
                                       IN_FOLDER(the_last_block_of_a_snapshot_of_8_billion)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
