/* Reading whichever kind of file a job is given. Messages start with its name. */
#ifndef HW_IO_LOAD_H
#define HW_IO_LOAD_H

#include "io/loading.h"
#include "io/snapshot/own/saved_run.h"

/* How to read that snapshot file, by its contents; NULL if it is none. */
const struct hw_snapshot_file_calls *hw_snapshot_calls_for(const char *path);

/* Or a saved world, by its contents. A pipe can be read only once, so it is taken to be a table. */
bool hw_is_snapshot(const char *path);

hw_status hw_load_file(hw_loading *loading, hw_error *error);

/* The same, but a snapshot with a saved run gives the world that it goes on from and its saved run, and sets
 * *resumed. */
hw_status hw_load_run(hw_loading *loading, hw_saved_run *saved, bool *resumed, hw_error *error);

#endif
