/* Scanning all of a snapshot's files before any particle is read, so that a bad one is refused at once.
 */
#ifndef HW_IO_SNAPSHOT_SCAN_H
#define HW_IO_SNAPSHOT_SCAN_H

#include "io/loading.h"
#include "io/snapshot/file.h"

typedef struct hw_scan {
    const hw_loading *loading;
    const hw_snapshot_file_calls *calls;
    hw_gadget_batch *scratch;
    hw_snapshot_header header;
    uint64_t counts[HW_MOST_GADGET_TYPES], count;
    bool lacks[HW_PROPERTY_COUNT]; /* whether any particle does */
} hw_scan;

/* For a scan that has only its calls and scratch. It also counts the loading's series. */
hw_status hw_snapshot_scan(hw_scan *scan, hw_loading *loading, hw_error *error);

typedef hw_status hw_snapshot_file_task(void *context, hw_snapshot_file *file, hw_error *error);

/* Opens each file in turn. Where there are several, a failure names its own. */
hw_status hw_for_snapshot_files(const hw_snapshot_file_calls *calls, const hw_series *series,
                                hw_snapshot_file_task *task, void *context, hw_error *error);

#endif
