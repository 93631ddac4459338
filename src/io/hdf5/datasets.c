/* Datasets, and the checksums on those that are written here.
 *
 * Each chunk ends with the checksum of HDF5's Fletcher-32 filter, which every HDF5 program verifies when it
 * reads and renews when it writes. That alone would pass a chunk that had been overwritten with zeros, since
 * their checksum is zero too. So a deflate filter of level 0 comes first, whose header is never zero. It is
 * slow, so chunks that are not all zero skip it here, and are copied straight to and from the file. A chunk
 * that skipped deflate and is all zero can then only be damaged. */
#include <errno.h>

#include "base/maths.h"
#include "io/hdf5/chunks.h"
#include "io/hdf5/fletcher32.h"
#include "io/hdf5/library.h"

/* So that a small dataset can be resized to a large one without a chunk for every row. */
enum { FEWEST_CHUNK_ROWS = 16 };

/* HDF5 clears its buffer for converting numbers at every read, and the default one is larger than most reads.
 */
enum { CONVERSION_BYTES = 1 << 18 };

static void describe_type(hw_dataset *dataset) {
    hid_t stored = H5Dget_type(dataset->id);
    dataset->value_size = H5Tget_size(stored);
    dataset->is_signed_integer = H5Tget_class(stored) == H5T_INTEGER && H5Tget_sign(stored) == H5T_SGN_2;
    for (hw_number_type type = HW_UINT8; type <= HW_FLOAT64; type++)
        if (H5Tequal(stored, hw_h5_native_type(type)) > 0) dataset->type = type;
    H5Tclose(stored);
}

static H5Z_filter_t filter_at(hid_t layout, unsigned number) {
    return H5Pget_filter2(layout, number, NULL, NULL, NULL, 0, NULL, NULL);
}

static size_t own_chunk_rows(hw_dataset dataset) {
    hid_t layout = H5Dget_create_plist(dataset.id);
    hsize_t shape[2] = {0, 1};
    bool is_own = dataset.type != 0 && H5Pget_nfilters(layout) == 2 &&
                  filter_at(layout, 0) == H5Z_FILTER_DEFLATE &&
                  filter_at(layout, 1) == H5Z_FILTER_FLETCHER32 && H5Pget_chunk(layout, 2, shape) > 0 &&
                  shape[0] <= HW_H5_MOST_CHUNK_ROWS && shape[1] == dataset.width;
    H5Pclose(layout);
    return is_own ? (size_t)shape[0] : 0;
}

hw_dataset hw_h5_dataset(hw_h5 *h5, const char *group, const char *name) {
    if (!hw_h5_has(h5, group, name)) return (hw_dataset){0};
    char path[HW_H5_PATH_SIZE];
    hw_h5_enter();
    hid_t id = hw_h5_checked(h5, H5Dopen2(h5->file, hw_h5_join(path, group, name), H5P_DEFAULT));
    hid_t space = H5Dget_space(id);
    hsize_t shape[H5S_MAX_RANK] = {0, 1};
    int rank = H5Sget_simple_extent_dims(space, shape, NULL);
    H5Sclose(space);
    hw_dataset dataset = {id, shape[0], .width = rank <= 2 ? shape[1] : 0};
    describe_type(&dataset);
    dataset.chunk_rows = own_chunk_rows(dataset);
    hw_h5_leave();
    return dataset;
}

/* The last chunk is stored whole, so even ones waste the least. */
size_t hw_h5_chunk_rows(uint64_t rows) {
    size_t chunks = HW_MAX(hw_divide_up(rows, HW_H5_MOST_CHUNK_ROWS), 1);
    return HW_MAX(hw_divide_up(rows, chunks), FEWEST_CHUNK_ROWS);
}

hw_dataset hw_h5_add_dataset(hw_h5 *h5, const char *group, const char *name, hw_number_type type,
                             uint64_t rows, uint64_t width) {
    size_t chunk_rows = hw_h5_chunk_rows(rows);
    int rank = width > 1 ? 2 : 1;
    char path[HW_H5_PATH_SIZE];
    hw_h5_enter();
    /* With no limit on the rows, h5py can resize it. */
    hid_t space = H5Screate_simple(rank, (hsize_t[]){rows, width}, (hsize_t[]){H5S_UNLIMITED, width}),
          creation = hw_h5_creation_list(H5P_DATASET_CREATE);
    H5Pset_chunk(creation, rank, (hsize_t[]){chunk_rows, width});
    hw_h5_checked(h5, H5Pset_deflate(creation, 0));
    H5Pset_fletcher32(creation);
    hid_t id = hw_h5_checked(h5, H5Dcreate2(h5->file, hw_h5_join(path, group, name), hw_h5_native_type(type),
                                            space, H5P_DEFAULT, creation, H5P_DEFAULT));
    hw_dataset dataset = {id, rows, width, .chunk_rows = chunk_rows};
    describe_type(&dataset);
    H5Pclose(creation);
    H5Sclose(space);
    hw_h5_leave();
    return dataset;
}

/* HDF5 would otherwise clamp a negative id, or cut a fractional one, without a word. */
static H5T_conv_ret_t refuse_loss(H5T_conv_except_t loss, hid_t from, hid_t to, void *source, void *target,
                                  void *context) {
    (void)loss, (void)from, (void)source, (void)target, (void)context;
    return H5Tget_class(to) == H5T_INTEGER ? H5T_CONV_ABORT : H5T_CONV_UNHANDLED;
}

/* A run of rows in memory, which is either read into or written from. */
typedef struct row_run {
    uint64_t first;
    size_t rows;
    hw_number_type type;
    char *into;
    const char *from;
    size_t room; /* the bytes at `into`, where more than the rows' own may be written */
} row_run;

static void transfer_through_filters(hw_h5 *h5, hw_dataset dataset, row_run run) {
    const hsize_t shape[2] = {run.rows, dataset.width};
    hid_t type = hw_h5_native_type(run.type), in_file = H5Dget_space(dataset.id),
          in_memory = H5Screate_simple(H5Sget_simple_extent_ndims(in_file), shape, NULL);
    H5Sselect_hyperslab(in_file, H5S_SELECT_SET, (hsize_t[]){run.first, 0}, NULL, shape, NULL);
    hid_t reading = H5Pcreate(H5P_DATASET_XFER);
    H5Pset_type_conv_cb(reading, refuse_loss, NULL);
    H5Pset_buffer(reading, CONVERSION_BYTES, NULL, NULL);
    errno = 0;
    hw_h5_checked(h5, run.into ? H5Dread(dataset.id, type, in_memory, in_file, reading, run.into)
                               : H5Dwrite(dataset.id, type, in_memory, in_file, H5P_DEFAULT, run.from));
    H5Pclose(reading);
    H5Sclose(in_memory);
    H5Sclose(in_file);
}

static size_t row_size(hw_dataset dataset) {
    return (size_t)dataset.width * dataset.value_size;
}

/* The next two take a run within one chunk, and return false to leave it to HDF5's filters. */

static bool write_chunk(hw_h5 *h5, hw_dataset dataset, row_run run) {
    bool is_whole = run.first % dataset.chunk_rows == 0 &&
                    run.rows == HW_MIN(dataset.chunk_rows, dataset.rows - run.first);
    if (!run.from || !is_whole || run.type != dataset.type) return false;
    if (hw_h5_pack_chunk(h5, dataset, run.rows, run.type, run.from) == 0) return false;
    hw_h5_write_chunk(h5, dataset, run.first);
    return true;
}

static bool read_chunk(hw_h5 *h5, hw_dataset dataset, row_run run) {
    size_t size = hw_h5_chunk_size(dataset), skipped = (size_t)(run.first % dataset.chunk_rows);
    hsize_t start[2] = {run.first - skipped, 0}, stored = 0;
    uint32_t mask = 0, checksum = 0;
    bool is_in_place = skipped == 0 && run.type == dataset.type && run.room >= size + HW_H5_CHECKSUM_SIZE;
    char *chunk = is_in_place ? run.into : h5->chunk.data;
    errno = 0;
    if (hw_h5_checked(h5, H5Dget_chunk_storage_size(dataset.id, start, &stored)) < 0) return true;
    if (stored != size + HW_H5_CHECKSUM_SIZE) return false;
    if (hw_h5_checked(h5, H5Dread_chunk(dataset.id, H5P_DEFAULT, start, &mask, chunk)) < 0) return true;
    if (mask != HW_H5_SKIPPED_DEFLATE) return false;
    memcpy(&checksum, chunk + size, HW_H5_CHECKSUM_SIZE);
    if (checksum == 0 || checksum != hw_fletcher32(chunk, size)) {
        h5->failed = h5->bad_checksum = true;
        return true;
    }
    if (run.type != dataset.type) return false;
    if (!is_in_place) memcpy(run.into, chunk + skipped * row_size(dataset), run.rows * row_size(dataset));
    return true;
}

static void transfer_by_chunks(hw_h5 *h5, hw_dataset dataset, row_run run) {
    if (hw_buffer_reserve(&h5->chunk, hw_h5_chunk_size(dataset) + HW_H5_CHECKSUM_SIZE, 1, NULL) != HW_OK)
        hw_h5_checked(h5, -1);
    size_t size_in_memory = (size_t)dataset.width * hw_number_size(run.type);
    for (size_t done = 0; done < run.rows && !h5->failed;) {
        row_run part = {run.first + done, .type = run.type,
                        .into = run.into ? run.into + done * size_in_memory : NULL,
                        .from = run.from ? run.from + done * size_in_memory : NULL,
                        .room = run.room ? run.room - done * size_in_memory : 0};
        part.rows = HW_MIN(run.rows - done, dataset.chunk_rows - (size_t)(part.first % dataset.chunk_rows));
        if (!(run.into ? read_chunk : write_chunk)(h5, dataset, part))
            transfer_through_filters(h5, dataset, part);
        done += part.rows;
    }
}

static void transfer(hw_h5 *h5, hw_dataset dataset, row_run run) {
    if (dataset.id <= 0 || run.rows == 0 || h5->failed || h5->is_stand_in) return;
    hw_h5_enter();
    (dataset.chunk_rows ? transfer_by_chunks : transfer_through_filters)(h5, dataset, run);
    hw_h5_leave();
}

void hw_h5_read(hw_h5 *h5, hw_dataset dataset, uint64_t first, size_t rows, hw_number_type type,
                void *values) {
    transfer(h5, dataset, (row_run){first, rows, type, .into = values});
}

void hw_h5_read_into(hw_h5 *h5, hw_dataset dataset, uint64_t first, size_t rows, hw_number_type type,
                     const hw_buffer *buffer) {
    transfer(h5, dataset, (row_run){first, rows, type, .into = buffer->data, .room = buffer->bytes});
}

void hw_h5_write(hw_h5 *h5, hw_dataset dataset, uint64_t first, size_t rows, hw_number_type type,
                 const void *values) {
    transfer(h5, dataset, (row_run){first, rows, type, .from = values});
}
