/* An archive's records in an HDF5 group: its values as attributes, and its columns as datasets. */
#ifndef HW_IO_SNAPSHOT_OWN_RECORDS_H
#define HW_IO_SNAPSHOT_OWN_RECORDS_H

#include "api/archive/archive.h"
#include "io/snapshot/own/shared_file.h"

#define HW_OWN_GROUP "Halowell"

/* The world that a run goes on from, where the particles' datasets do not give it exactly. */
#define HW_WHOLE_STEP_GROUP HW_OWN_GROUP "/WholeStep"

typedef struct hw_record_group {
    hw_h5 *h5;
    const char *name;
    hw_shared_file *file; /* for writing: the one whose h5 that is */
    hw_dataset column;    /* that is being written in parts */
} hw_record_group;

/* It lasts as long as the group does. A failure to write is the file's to report. */
hw_archive hw_group_archive(hw_record_group *group);

/* hw_h5_read_into, with the reason for a failure. */
hw_status hw_own_read_rows(hw_h5 *h5, hw_dataset dataset, uint64_t first, size_t rows, hw_number_type type,
                           const hw_buffer *buffer, hw_error *error);

#endif
