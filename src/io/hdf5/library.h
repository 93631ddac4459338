/* Guarding the HDF5 library, which need not be thread-safe. Only this folder calls it. */
#ifndef HW_IO_HDF5_LIBRARY_H
#define HW_IO_HDF5_LIBRARY_H

#include "io/hdf5/h5.h"

/* Every use of HDF5, even of a constant such as H5P_FILE_ACCESS, goes between these two. They nest. In
 * between, the library's lock is held and it prints no errors, so no callback of the user's may run there. */
void hw_h5_enter(void);
void hw_h5_leave(void);

hid_t hw_h5_native_type(hw_number_type type);

/* A creation property list that leaves out timestamps, so that the same contents give the same bytes. */
hid_t hw_h5_creation_list(hid_t list_class);

/* Returns the result of an HDF5 call, and marks the file as failed if it is negative. */
hid_t hw_h5_checked(hw_h5 *h5, hid_t result);

enum { HW_H5_PATH_SIZE = 128 };
const char *hw_h5_join(char path[HW_H5_PATH_SIZE], const char *group, const char *name);

/* For a write that failed without HDF5 being told. The next check of a created file then fails. */
void hw_h5_note_failed_write(void);

#endif
