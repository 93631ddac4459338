#include "io/load.h"

#include <errno.h>
#include <unistd.h>

#include "api/internal/sharing.h"
#include "io/output.h"
#include "io/saved_world.h"
#include "io/snapshot/own/reader.h"
#include "io/snapshot/reader.h"
#include "io/table/reader.h"

const hw_snapshot_file_calls *hw_snapshot_calls_for(const char *path) {
    if (hw_file_size(path) == 0) return NULL;
    if (hw_is_gadget_binary(path)) return &HW_BINARY_FILE;
    return hw_h5_is_hdf5(path) ? &HW_HDF5_FILE : NULL;
}

bool hw_is_snapshot(const char *path) {
    return hw_snapshot_calls_for(path) != NULL || hw_is_saved_world(path);
}

static hw_status read_table(hw_loading *loading, hw_error *error) {
    const hw_job *job = loading->job;
    if (loading->ranks &&
        (hw_is_dash(job->input) || (hw_file_size(job->input) == 0 && access(job->input, R_OK) == 0)))
        return HW_FAIL(
            error, HW_UNSUPPORTED,
            "every MPI rank must read it, so it must be a file with particles in it, and not a pipe");
    FILE *file = hw_is_dash(job->input) ? fdopen(dup(STDIN_FILENO), "rb") : fopen(job->input, "rb");
    if (!file) return HW_FAIL(error, HW_IO_FAILED, "cannot read: %s", strerror(errno));
    hw_status status =
        job->star_types ? HW_FAIL(error, HW_BAD_USAGE, "--star-types is for snapshots, and this is not one")
                        : hw_table_read(loading, file, hw_file_size(job->input), error);
    fclose(file);
    bool is_named_hdf5 = hw_path_ends_in(job->input, ".hdf5") || hw_path_ends_in(job->input, ".h5");
    return status == HW_BAD_INPUT && is_named_hdf5
               ? hw_error_at(error, status, "it is damaged at its start, or is not HDF5; read as a table")
               : status;
}

static hw_status read_any(hw_loading *loading, hw_saved_run *saved, bool *resumed, hw_error *error) {
    hw_series_find(&loading->series, loading->job->input);
    const char *path = loading->series.given;
    const hw_snapshot_file_calls *calls = hw_snapshot_calls_for(path);
    if (!calls && !hw_is_saved_world(path)) return read_table(loading, error);
    if (loading->job->columns)
        return HW_FAIL(error, HW_BAD_USAGE, "--columns is for tables, and this is a snapshot");
    if (!calls) {
        loading->ranks = NULL;
        HW_TRY(hw_saved_world_read(loading, path, error));
        /* Any other world needs no more than a snapshot's particles do to start a run. */
        *resumed = saved && hw_world_is_universe(loading->world);
        return HW_OK;
    }
    return calls == &HW_HDF5_FILE && hw_is_own_snapshot(path)
               ? hw_own_snapshot_read(loading, path, saved, resumed, error)
               : hw_snapshot_read(loading, calls, error);
}

hw_status hw_load_run(hw_loading *loading, hw_saved_run *saved, bool *resumed, hw_error *error) {
    const char *input = loading->job->input;
    *resumed = false;
    if (!input) return HW_FAIL(error, HW_BAD_USAGE, "give a FILE to read");
    hw_ranks *ranks = loading->ranks = hw_all_ranks();
    hw_status status = read_any(loading, saved, resumed, error);
    /* A saved world is one string of bytes, which one process wrote. Each rank restores it, and keeps its
     * part. */
    if (status == HW_OK && !loading->ranks) status = hw_world_divide(loading->world, ranks, error);
    return hw_error_at(error, status, "%s", hw_is_dash(input) ? "standard input" : input);
}

hw_status hw_load_file(hw_loading *loading, hw_error *error) {
    return hw_load_run(loading, NULL, &(bool){false}, error);
}
