/* A file that appears whole or not at all: it is written under a temporary name, and then renamed. */
#ifndef HW_IO_OUTPUT_H
#define HW_IO_OUTPUT_H

#include <stdio.h>

#include "base/error.h"
#include "halowell/jobs.h"

/* A temporary name is this, the process's id, a dash, a number and ".tmp". */
#define HW_TEMPORARY_PREFIX ".halowell-"

/* All zero is an output that is not wanted, which every call below accepts. */
typedef struct hw_output {
    char name[HW_PATH_SIZE];      /* as the user gave it */
    char target[HW_PATH_SIZE];    /* with links followed */
    char temporary[HW_PATH_SIZE]; /* empty for a pipe or device, which is written directly */
    FILE *file;
    bool is_stand_in; /* among MPI ranks only the root writes, and what the others write is discarded */
} hw_output;

/* The path by which another library can write it; NULL for a stand-in. */
const char *hw_output_path(const hw_output *output);

/* "-" stands for standard input or output. */
bool hw_is_dash(const char *path);

/* Whether the path, which may be NULL, is "-", /dev/stdout or another name for it there. */
bool hw_is_standard_output(const char *path);

/* In any case. The extension starts with its dot. */
bool hw_path_ends_in(const char *path, const char *extension);

/* A NULL path leaves it unwanted. */
hw_status hw_output_open(hw_output *output, const char *path, hw_error *error);

/* For a caller that decides for itself whether `path` may be replaced: nothing there is looked at or
 * followed. The temporary name starts with `prefix`. `target` may be changed before closing. */
hw_status hw_output_create(hw_output *output, const char *path, const char *prefix, hw_error *error);

/* Makes a rename, link or removal of that path survive a power cut. Sets errno if it fails. */
bool hw_sync_folder_of(const char *path);

/* Likewise for what has been written to a file. */
bool hw_sync_file(FILE *file);

/* Starts what has been written on its way to the disk, so that closing has less to wait for. */
void hw_output_hasten(const hw_output *output);

/* The failure that errno names: "PATH: cannot ACTION: CAUSE". An output's action is to write. */
hw_status hw_file_failure(const char *path, const char *action, hw_error *error);
hw_status hw_output_failure(const hw_output *output, hw_error *error);

/* If `status` is HW_OK, and all of them reach the disk, gives them their names. Otherwise removes them. */
hw_status hw_outputs_close(hw_output *outputs, size_t count, hw_status status, hw_error *error);

/* Whether an output is that other file. Either may be NULL or not exist yet. */
bool hw_same_file(const char *one, const char *other);

#endif
