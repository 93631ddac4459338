/* The folder that a run leaves its results in. Two rules hold at every moment, even across a kill:
 *
 * - A file is replaced or removed only if the manifest shows that a run wrote it as it stands.
 * - The results that --overwrite replaces stay as they are until the new run has finished. Until then the
 *   new run's wait in a staging folder, halowell-run-N, and only its checkpoint is beside the old ones.
 *
 * Among MPI ranks all make these calls, but only the root touches the folder. To the others it is empty. */
#ifndef HW_JOBS_RUN_FOLDER_FOLDER_H
#define HW_JOBS_RUN_FOLDER_FOLDER_H

#include "io/output.h"
#include "jobs/run/folder/lock.h"
#include "jobs/run/folder/manifest.h"

typedef struct hw_run_folder {
    const char *path;
    hw_report *report; /* for notes */
    hw_folder_lock lock;
    hw_manifest manifest;
    unsigned run; /* this run's number in the manifest */
    bool is_staged;
    bool is_continued;       /* whether the run goes on from one of its own snapshots here */
    hw_manifest_entry input; /* that snapshot's */

    /* For the caller to keep up to date. They go into the entries of the files that it publishes. */
    uint64_t steps;
    hw_run_end end;
} hw_run_folder;

/* Makes and locks the folder, and finds out which of its files are a run's. */
hw_status hw_run_folder_open(hw_run_folder *folder, const char *path, int threads, hw_report *report,
                             hw_error *error);

/* Needed even if opening failed. */
void hw_run_folder_close(hw_run_folder *folder);

/* Whether a run's snapshot or checkpoint is there. */
bool hw_run_folder_has_saved_run(const hw_run_folder *folder);

/* The next four come in this order, and only the last changes anything. */

/* Settles whether the run goes on in place. `input` may be NULL; `is_saved_run` says what it holds. */
hw_status hw_run_folder_find_input(hw_run_folder *folder, const char *input, bool is_saved_run,
                                   hw_error *error);

/* For each file that the run would write: refuses it if somebody else's has that name. */
hw_status hw_run_folder_check_name(hw_run_folder *folder, const char *name, hw_error *error);

/* Refuses to replace results, unless `overwrite`. */
hw_status hw_run_folder_check_results(hw_run_folder *folder, bool overwrite, hw_error *error);

/* Keeps a backup of final.hdf5, if that is the input. */
hw_status hw_run_folder_begin(hw_run_folder *folder, const char *input, hw_error *error);

/* Whether this run has written a file of that name, before it was stopped. If so, sets *path to it. */
bool hw_run_folder_find(const hw_run_folder *folder, const char *name, hw_path *path);

hw_status hw_run_folder_create(const hw_run_folder *folder, hw_output *output, const char *name,
                               hw_error *error);

/* Closes an output. If `status` is HW_OK, lists it and gives it its name, which is then in output->target. */
hw_status hw_run_folder_publish(hw_run_folder *folder, hw_output *output, hw_status status, hw_error *error);

/* Brings the entry of a published file up to date, after the run has appended to it. */
hw_status hw_run_folder_refresh(hw_run_folder *folder, const char *path, hw_error *error);

/* Moves staged results into place, and removes the checkpoint and the results that they replace. */
hw_status hw_run_folder_finish(hw_run_folder *folder, hw_error *error);

/* For a job that cannot be resumed, and has failed: removes the results that it has staged. */
void hw_run_folder_abandon(hw_run_folder *folder);

#endif
