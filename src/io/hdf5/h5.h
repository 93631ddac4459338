/* A thin layer over HDF5: files, attributes, and runs of a dataset's rows. Each call takes the library's lock
 * and releases it again, so any thread may open a file at any time. Files that are written here have
 * checksums on their metadata and on their datasets. */
#ifndef HW_IO_HDF5_H5_H
#define HW_IO_HDF5_H5_H

#include <hdf5.h>
#include <stdbool.h>

#include "base/memory.h"
#include "base/number_types.h"

/* For a struct of doubles that is stored as one attribute. */
#define HW_DOUBLES_IN(type) (sizeof(type) / sizeof(double))

/* An open file. After any call on it fails, `failed` stays set, so a caller can check once after many. */
typedef struct hw_h5 {
    hid_t file;
    bool failed;
    int cause;         /* errno at the first failure */
    bool bad_checksum; /* that failure was a chunk that does not match its checksum */
    hw_buffer chunk;   /* one chunk as it is stored */
    bool is_stand_in;  /* it is in memory, and keeps no rows */
    bool is_created;   /* rather than opened to be read */
} hw_h5;

/* hw_h5_close is needed even if these fail. Creating a file with no path gives a stand-in, so that a rank
 * that writes nothing can make the same calls as the one that does. */
void hw_h5_open(hw_h5 *h5, const char *path, bool create);
hw_status hw_h5_open_to_read(hw_h5 *h5, const char *path, hw_error *error);
void hw_h5_close(hw_h5 *h5);

bool hw_h5_is_hdf5(const char *path);
bool hw_h5_has(const hw_h5 *h5, const char *group, const char *name);

/* Refuses a file in which a group, a dataset's header or an attribute cannot be read. The other calls would
 * take such a one for absent. */
hw_status hw_h5_check_metadata(const hw_h5 *h5, hw_error *error);

/* Reads up to `capacity` values. Returns how many the attribute has: 0 if there is none. */
size_t hw_h5_get(const hw_h5 *h5, const char *group, const char *name, hw_number_type type, void *values,
                 size_t capacity);
double hw_h5_number(const hw_h5 *h5, const char *group, const char *name, double absent);

void hw_h5_add_group(hw_h5 *h5, const char *group);

/* A count of 0 makes a scalar. */
void hw_h5_put(hw_h5 *h5, const char *group, const char *name, hw_number_type type, const void *values,
               size_t count);
void hw_h5_put_number(hw_h5 *h5, const char *group, const char *name, double value);
void hw_h5_put_whole(hw_h5 *h5, const char *group, const char *name, uint64_t value);

/* A dataset of one or two dimensions. All zero is one that is not there. It closes with its file. */
typedef struct hw_dataset {
    hid_t id;
    uint64_t rows;
    uint64_t width;
    size_t value_size; /* in bytes, as it is stored */
    bool is_signed_integer;
    hw_number_type type; /* likewise; 0 for a type that is none of those */
    size_t chunk_rows;   /* 0 unless hw_h5_add_dataset made it. Whole chunks are quickest to read and write */
} hw_dataset;

enum { HW_H5_MOST_CHUNK_ROWS = 32768, HW_H5_SPARE_ROWS = 4 /* hold a chunk's checksum */ };

hw_dataset hw_h5_dataset(hw_h5 *h5, const char *group, const char *name);

/* Refuses one whose values are not all there, which HDF5 would read as zeros. */
hw_status hw_h5_check_stored(const hw_h5 *h5, hw_dataset dataset, hw_error *error);

/* For a read that failed: an optional filter that no chunk used does no harm. */
hw_status hw_h5_check_filters(hw_dataset dataset, hw_error *error);

size_t hw_h5_chunk_rows(uint64_t rows);

/* Its chunk_rows are hw_h5_chunk_rows(rows). */
hw_dataset hw_h5_add_dataset(hw_h5 *h5, const char *group, const char *name, hw_number_type type,
                             uint64_t rows, uint64_t width);
void hw_h5_read(hw_h5 *h5, hw_dataset dataset, uint64_t first, size_t rows, hw_number_type type,
                void *values);
/* The same, but free to overwrite the rest of the buffer. With HW_H5_SPARE_ROWS to spare, that saves a copy.
 */
void hw_h5_read_into(hw_h5 *h5, hw_dataset dataset, uint64_t first, size_t rows, hw_number_type type,
                     const hw_buffer *buffer);
void hw_h5_write(hw_h5 *h5, hw_dataset dataset, uint64_t first, size_t rows, hw_number_type type,
                 const void *values);

#endif
