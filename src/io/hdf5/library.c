#include "io/hdf5/library.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t fork_handlers = PTHREAD_ONCE_INIT;
static _Thread_local int depth;

/* The host program's own error printer, kept while the lock is held. */
static H5E_auto2_t printer;
static void *printer_context;

static void take_lock(void) {
    pthread_mutex_lock(&lock);
}

static void release_lock(void) {
    pthread_mutex_unlock(&lock);
}

/* A fork waits for any call in progress. Otherwise the child would inherit a lock that no thread releases. */
static void register_fork_handlers(void) {
    pthread_atfork(take_lock, release_lock, release_lock);
}

void hw_h5_enter(void) {
    if (depth++ > 0) return;
    pthread_once(&fork_handlers, register_fork_handlers);
    take_lock();
    /* HDF5's clean-up at exit crashes on a file that a full disk kept from closing. */
    H5dont_atexit();
    H5Eget_auto2(H5E_DEFAULT, &printer, &printer_context);
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
}

void hw_h5_leave(void) {
    if (--depth > 0) return;
    H5Eset_auto2(H5E_DEFAULT, printer, printer_context);
    release_lock();
}

hid_t hw_h5_native_type(hw_number_type type) {
    switch (type) {
    case HW_UINT8: return H5T_NATIVE_UINT8;
    case HW_INT32: return H5T_NATIVE_INT32;
    case HW_UINT32: return H5T_NATIVE_UINT32;
    case HW_FLOAT32: return H5T_NATIVE_FLOAT;
    case HW_INT64: return H5T_NATIVE_INT64;
    case HW_UINT64: return H5T_NATIVE_UINT64;
    default: return H5T_NATIVE_DOUBLE;
    }
}

hid_t hw_h5_creation_list(hid_t list_class) {
    const unsigned most_attributes = 65535;
    hid_t list = H5Pcreate(list_class);
    H5Pset_obj_track_times(list, false);
    /* Attributes stay in their object's header, under its checksum. Large ones have none elsewhere. */
    H5Pset_attr_phase_change(list, most_attributes, most_attributes);
    return list;
}

static _Thread_local int failed_write; /* its errno, until the file that is being written has been told */

void hw_h5_note_failed_write(void) {
    if (!failed_write) failed_write = errno ? errno : EIO;
}

hid_t hw_h5_checked(hw_h5 *h5, hid_t result) {
    int cause = h5->is_created ? failed_write : 0;
    if (cause) failed_write = 0;
    if ((result < 0 || cause) && !h5->failed) {
        h5->failed = true;
        h5->cause = cause ? cause : errno;
    }
    return result;
}

const char *hw_h5_join(char path[HW_H5_PATH_SIZE], const char *group, const char *name) {
    snprintf(path, HW_H5_PATH_SIZE, "%s/%s", group, name);
    return path;
}
