/* With any range of a snapshot zeroed or scrambled, it gives the same world or is refused as damaged. */
#include <sys/stat.h>

#include "files/hdf5_files.h"
#include "io/load.h"
#include "support/digest.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

/* HDF5 1.10 leaks a block each time that it rejects a damaged object header. */
const char *
__lsan_default_suppressions(void) { /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
    return "leak:libhdf5";
}

typedef struct range {
    size_t start, length;
} range;

/* A hash of all that a command, or a run, takes from the file; 0 if it is refused as damaged. */
static uint64_t read_back(const char *path, bool to_run) {
    static hw_report report;
    static hw_saved_run saved;
    hw_loading loading = {&(hw_job){path, .threads = 1}, .report = &report,
                          .intent = to_run ? HW_TO_RUN : HW_TO_READ};
    memset(&saved, 0, sizeof saved);
    hw_status status = hw_load_run(&loading, to_run ? &saved : NULL, &(bool){false}, &last_error);
    uint64_t hash = 0;
    if (status == HW_OK) {
        saved_world world = save_world(loading.world);
        hash = bytes_digest(world.bytes, world.size) + bytes_digest(&saved, offsetof(hw_saved_run, tracks)) +
               bytes_digest(saved.tracks.data, saved.track_bytes) + saved.edited;
        free(world.bytes);
    } else {
        assert_contains(last_error.message, "damaged");
    }
    hw_buffer_free(&saved.tracks);
    hw_world_destroy(loading.world);
    return hash;
}

static size_t size_of(const char *path) {
    struct stat about;
    assert_int_equal(stat(path, &about), 0);
    return (size_t)about.st_size;
}

/* Writes bad.hdf5, with zeros in the range unless there is a generator. */
static void spoil(const char *path, range spoilt, rng *random) {
    size_t size = size_of(path);
    unsigned char *bytes = zeroed_array(size, 1);
    FILE *from = fopen(path, "rb"), *to = fopen("bad.hdf5", "wb");
    assert_int_equal(fread(bytes, 1, size, from), size);
    for (size_t at = spoilt.start; at < size && at < spoilt.start + spoilt.length; at++)
        bytes[at] = random ? (unsigned char)rng_below(random, 256) : 0;
    assert_int_equal(fwrite(bytes, 1, size, to), size);
    fclose(from);
    fclose(to);
    free(bytes);
}

static void assert_never_misread(const char *path, int tries) {
    const uint64_t intact[] = {read_back(path, false), read_back(path, true)};
    int refused = 0;
    rng random = {1};
    assert_true(intact[0] && intact[1]);
    for (int try = 0; try < tries; try++) {
        range spoilt = {rng_below(&random, size_of(path)),
                        1 + rng_below(&random, 2U << rng_below(&random, 13))};
        spoil(path, spoilt, try % 2 ? &random : NULL);
        for (int to_run = 0; to_run < 2; to_run++) {
            uint64_t found = read_back("bad.hdf5", to_run);
            if (found && found != intact[to_run])
                fail_msg("%s was misread with %zu bytes spoilt from %zu", path, spoilt.length, spoilt.start);
            refused += !found;
        }
    }
    assert_true(refused > tries / 2);
}

TEST(no_range_is_misread) {
    write_text("in.csv", EVERY_KIND);
    expect(0,
           "halowell run --from in.csv --field 64 --block 2 --dt 0.1 --steps 5 --snapshots 0.25 --out field");
    assert_never_misread("field/final.hdf5", 200);
    expect(0, "halowell run --preset lcdm --particles 8 --box 20 --until 0.05 --out box");
    assert_never_misread("box/final.hdf5", 200);
    expect(0, "halowell convert box/final.hdf5 --out converted.hdf5");
    assert_never_misread("converted.hdf5", 200);
    expect(0, "halowell run --from \"%s\"/format1/universe.hdf5 --steps 0 --out universe", TEST_DATA_FOLDER);
    assert_never_misread("universe/final.hdf5", 50);
}

/* Where a dataset's last chunk, or all of one that has none, lies in its file. */
static range place_of(const char *path, const char *name) {
    hid_t file = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT), dataset = H5Dopen2(file, name, H5P_DEFAULT),
          space = H5Dget_space(dataset);
    haddr_t start = H5Dget_offset(dataset);
    hsize_t size = H5Dget_storage_size(dataset), chunks = 0;
    if (start == HADDR_UNDEF) {
        H5Dget_num_chunks(dataset, space, &chunks);
        assert_true(H5Dget_chunk_info(dataset, space, chunks - 1, NULL, NULL, &start, &size) >= 0);
    }
    H5Sclose(space);
    H5Dclose(dataset);
    H5Fclose(file);
    return (range){start, size};
}

/* HDF5's own check passes it, since the Fletcher-32 of zeros is zero. */
TEST(a_chunk_that_is_zeroed_with_its_checksum_is_damage) {
    const char *names[] = {"PartType1/Coordinates", "PartType1/Velocities", "PartType1/ParticleIDs",
                           "PartType1/Masses"};
    expect(0, "halowell run --preset lcdm --particles 8 --box 20 --steps 0 --out box");
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        spoil("box/final.hdf5", place_of("box/final.hdf5", names[i]), NULL);
        expect_refusal(1, "halowell convert bad.hdf5 --out o.csv",
                       "it is damaged: rows 1 to 512 fail their checksum");
        assert_int_equal(read_back("bad.hdf5", true), 0);
        assert_contains(last_error.message, names[i]);
    }
    spoil("box/final.hdf5", (range){0, 512}, NULL);
    expect_refusal(1, "halowell run --from bad.hdf5 --out w", "damaged at its start");
}

TEST(a_run_of_format_1_shows_zeros_that_no_edit_would_leave) {
    const struct {
        const char *name;
        size_t offset;
    } cases[] = {{"PartType1/Coordinates", 48}, {"PartType1/ParticleIDs", 16}, {"PartType1/HalowellRow", 8},
                 {"PartType1/Velocities", 16},  {"PartType1/Masses", 20},      {"PartType1/Masses", 83},
                 {"Halowell/State", 400}};
    expect(0, "cp \"%s\"/format1/lcdm.hdf5 .", TEST_DATA_FOLDER);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        spoil("lcdm.hdf5", (range){place_of("lcdm.hdf5", cases[i].name).start + cases[i].offset, 96}, NULL);
        for (int to_run = 0; to_run < 2; to_run++) {
            assert_int_equal(read_back("bad.hdf5", to_run), 0);
            assert_contains(last_error.message, cases[i].name);
        }
    }
}

int main(void) {
#ifdef __SANITIZE_ADDRESS__
    __lsan_disable(); /* HDF5 itself leaks when it gives up on damaged metadata */
#endif
    const struct CMUnitTest tests[] = {IN_FOLDER(no_range_is_misread),
                                       IN_FOLDER(a_chunk_that_is_zeroed_with_its_checksum_is_damage),
                                       IN_FOLDER(a_run_of_format_1_shows_zeros_that_no_edit_would_leave)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
