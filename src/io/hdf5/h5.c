/* Files, groups and attributes. */
#include <errno.h>
#include <stdlib.h>

#include "base/maths.h"
#include "io/hdf5/chunks.h"
#include "io/hdf5/library.h"

enum { MOST_ATTRIBUTE_VALUES = 1 << 16, CHUNK_CACHE_BYTES = 64 << 20, CHUNK_CACHE_SLOTS = 4099 };

enum { STAND_IN_BYTES = 1 << 16 };

static hid_t create_file(const char *path, hid_t access) {
    /* The oldest file format in which all metadata has checksums, the indexes of chunks included. */
    H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
    /* A child that is forked meanwhile would keep the file locked for as long as it lived. */
    H5Pset_file_locking(access, false, true);
    hid_t creation = hw_h5_creation_list(H5P_FILE_CREATE),
          file = H5Fcreate(path, H5F_ACC_TRUNC, creation, access);
    H5Pclose(creation);
    return file;
}

void hw_h5_open(hw_h5 *h5, const char *path, bool create) {
    *h5 = (hw_h5){.is_stand_in = !path, .is_created = create};
    hw_h5_enter();
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fclose_degree(access, H5F_CLOSE_STRONG);
    /* Compressed chunks can be much larger than a batch, and would be unpacked again for each. */
    H5Pset_cache(access, 0, CHUNK_CACHE_SLOTS, CHUNK_CACHE_BYTES, 1);
    if (!path) {
        H5Pset_fapl_core(access, STAND_IN_BYTES, false);
        /* HDF5 would read a file that had the name, and none can have this one. */
        path = "/dev/null/stand-in";
    } else if (create) {
        hw_h5_checked(h5, hw_h5_allow_allocating(access));
    }
    errno = 0;
    h5->file = hw_h5_checked(h5, create ? create_file(path, access) : H5Fopen(path, H5F_ACC_RDONLY, access));
    H5Pclose(access);
    hw_h5_leave();
}

hw_status hw_h5_open_to_read(hw_h5 *h5, const char *path, hw_error *error) {
    hw_h5_open(h5, path, false);
    return h5->failed ? HW_FAIL(error, HW_BAD_INPUT,
                                "HDF5 cannot open it: it is cut short, damaged or still being written")
                      : HW_OK;
}

void hw_h5_close(hw_h5 *h5) {
    hw_h5_enter();
    if (h5->file > 0) hw_h5_checked(h5, H5Fclose(h5->file));
    hw_h5_leave();
    h5->file = H5I_INVALID_HID;
    hw_buffer_free(&h5->chunk);
}

bool hw_h5_is_hdf5(const char *path) {
    hw_h5_enter();
    bool is_hdf5 = H5Fis_hdf5(path) > 0;
    hw_h5_leave();
    return is_hdf5;
}

bool hw_h5_has(const hw_h5 *h5, const char *group, const char *name) {
    char path[HW_H5_PATH_SIZE];
    hw_h5_enter();
    bool exists = H5Lexists(h5->file, hw_h5_join(path, group, name), H5P_DEFAULT) > 0;
    hw_h5_leave();
    return exists;
}

static size_t read_attribute(hid_t attribute, hid_t type, void *values, size_t capacity) {
    hid_t space = H5Aget_space(attribute);
    hssize_t points = H5Sget_simple_extent_npoints(space);
    size_t count = points > 0 && points <= MOST_ATTRIBUTE_VALUES ? (size_t)points : 0;
    void *all = count ? calloc(count, H5Tget_size(type)) : NULL;
    if (all && H5Aread(attribute, type, all) >= 0)
        memcpy(values, all, HW_MIN(count, capacity) * H5Tget_size(type));
    else
        count = 0;
    free(all);
    H5Sclose(space);
    H5Aclose(attribute);
    return count;
}

size_t hw_h5_get(const hw_h5 *h5, const char *group, const char *name, hw_number_type type, void *values,
                 size_t capacity) {
    hw_h5_enter();
    hid_t attribute = H5Aopen_by_name(h5->file, group, name, H5P_DEFAULT, H5P_DEFAULT);
    size_t count = attribute < 0 ? 0 : read_attribute(attribute, hw_h5_native_type(type), values, capacity);
    hw_h5_leave();
    return count;
}

double hw_h5_number(const hw_h5 *h5, const char *group, const char *name, double absent) {
    hw_h5_get(h5, group, name, HW_FLOAT64, &absent, 1);
    return absent;
}

void hw_h5_add_group(hw_h5 *h5, const char *group) {
    hw_h5_enter();
    hid_t creation = hw_h5_creation_list(H5P_GROUP_CREATE),
          made = hw_h5_checked(h5, H5Gcreate2(h5->file, group, H5P_DEFAULT, creation, H5P_DEFAULT));
    hw_h5_checked(h5, H5Gclose(made));
    H5Pclose(creation);
    hw_h5_leave();
}

void hw_h5_put(hw_h5 *h5, const char *group, const char *name, hw_number_type type, const void *values,
               size_t count) {
    hw_h5_enter();
    hid_t native = hw_h5_native_type(type),
          space = count ? H5Screate_simple(1, &(hsize_t){count}, NULL) : H5Screate(H5S_SCALAR);
    hid_t attribute = hw_h5_checked(
        h5, H5Acreate_by_name(h5->file, group, name, native, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    hw_h5_checked(h5, H5Awrite(attribute, native, values));
    H5Aclose(attribute);
    H5Sclose(space);
    hw_h5_leave();
}

void hw_h5_put_number(hw_h5 *h5, const char *group, const char *name, double value) {
    hw_h5_put(h5, group, name, HW_FLOAT64, &value, 0);
}

void hw_h5_put_whole(hw_h5 *h5, const char *group, const char *name, uint64_t value) {
    hw_h5_put(h5, group, name, HW_UINT64, &value, 0);
}
