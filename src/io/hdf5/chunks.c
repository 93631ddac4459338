/* HDF5 has no call that allocates a filtered chunk without writing it: early allocation sends a fill value
 * through the filters. So files are created with a copy of its POSIX driver, which can skip one write and
 * note where that would have gone. */
#include "io/hdf5/chunks.h"

#include <errno.h>
#include <string.h>

#include "base/maths.h"
#include "io/hdf5/fletcher32.h"
#include "io/hdf5/library.h"

/* The library's lock guards these. */
static H5FD_class_t posix_driver;
static hid_t skipping_driver;
static const void *bytes_to_skip;
static haddr_t skipped_offset;

/* HDF5 crashes when it closes a dataset whose cached chunk it could not write. So it is never told. */
static herr_t hide_failure(herr_t result) {
    if (result < 0) hw_h5_note_failed_write();
    return 0;
}

static herr_t write_or_skip(H5FD_t *file, H5FD_mem_t kind, hid_t transfer, haddr_t offset, size_t size,
                            const void *bytes) {
    if (bytes != bytes_to_skip)
        return hide_failure(posix_driver.write(file, kind, transfer, offset, size, bytes));
    skipped_offset = offset;
    return 0;
}

static herr_t truncate_file(H5FD_t *file, hid_t transfer, hbool_t closing) {
    return hide_failure(posix_driver.truncate(file, transfer, closing));
}

/* Only an open file shows its driver's functions. */
static hid_t register_driver(hid_t access) {
    H5Pset_fapl_sec2(access);
    H5FD_t *file = H5FDopen("/dev/null", H5F_ACC_RDONLY, access, HADDR_UNDEF);
    if (!file) return H5I_INVALID_HID;
    H5FD_class_t driver = posix_driver = *file->cls;
    H5FDclose(file);
    driver.write = write_or_skip;
    driver.truncate = truncate_file;
    driver.terminate = NULL;
    return H5FDregister(&driver);
}

herr_t hw_h5_allow_allocating(hid_t access) {
    if (skipping_driver <= 0) skipping_driver = register_driver(access);
    return H5Pset_driver(access, skipping_driver, NULL);
}

static bool reserve_chunk(hw_h5 *h5, size_t size) {
    if (hw_buffer_reserve(&h5->chunk, size + HW_H5_CHECKSUM_SIZE, 1, NULL) != HW_OK) hw_h5_checked(h5, -1);
    return !h5->failed;
}

uint32_t hw_h5_pack_chunk(hw_h5 *h5, hw_dataset dataset, size_t rows, hw_number_type type,
                          const void *values) {
    size_t count = rows * (size_t)dataset.width, used = count * dataset.value_size,
           size = hw_h5_chunk_size(dataset);
    if (!reserve_chunk(h5, HW_MAX(size, count * hw_number_size(type)))) return 0;
    char *chunk = memcpy(h5->chunk.data, values, count * hw_number_size(type));
    if (type != dataset.type) {
        hw_h5_enter();
        hw_h5_checked(h5, H5Tconvert(hw_h5_native_type(type), hw_h5_native_type(dataset.type), count, chunk,
                                     NULL, H5P_DEFAULT));
        hw_h5_leave();
    }
    memset(chunk + used, 0, size - used);
    uint32_t checksum = hw_fletcher32(chunk, size);
    memcpy(chunk + size, &checksum, HW_H5_CHECKSUM_SIZE);
    return checksum;
}

void hw_h5_write_chunk(hw_h5 *h5, hw_dataset dataset, uint64_t first) {
    hw_h5_enter();
    errno = 0;
    hw_h5_checked(h5, H5Dwrite_chunk(dataset.id, H5P_DEFAULT, HW_H5_SKIPPED_DEFLATE, (hsize_t[]){first, 0},
                                     hw_h5_chunk_size(dataset) + HW_H5_CHECKSUM_SIZE, h5->chunk.data));
    hw_h5_leave();
}

uint64_t hw_h5_allocate_chunk(hw_h5 *h5, hw_dataset dataset, uint64_t first) {
    if (!reserve_chunk(h5, hw_h5_chunk_size(dataset))) return 0;
    hw_h5_enter();
    bytes_to_skip = h5->chunk.data;
    skipped_offset = 0;
    hw_h5_write_chunk(h5, dataset, first);
    bytes_to_skip = NULL;
    uint64_t offset = skipped_offset;
    hw_h5_leave();
    if (offset == 0) hw_h5_checked(h5, -1);
    return offset;
}
