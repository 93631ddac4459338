/* The list, kept in a run's folder, of the files that runs have written there. A file is the program's own
 * only while its size and CRC-32 match an entry. An entry reaches the disk before its file gets its name, so
 * a kill at any moment leaves no result unlisted. */
#ifndef HW_JOBS_RUN_FOLDER_MANIFEST_H
#define HW_JOBS_RUN_FOLDER_MANIFEST_H

#include <time.h>

#include "base/memory.h"
#include "jobs/run/folder/names.h"

/* Where a run was asked to stop. */
typedef struct hw_run_end {
    double moment; /* a scale factor or a time; 0 once the run has finished */
    uint64_t step;
} hw_run_end;

/* The number of a checkpoint that its own run has overtaken. Runs count from 1. */
enum { HW_STALE_RUN = 0 };

typedef struct hw_manifest_entry {
    hw_file_name name;
    unsigned run; /* --overwrite starts a new number, and going on in place keeps it */
    uint64_t size;
    uint32_t checksum;
    uint64_t steps; /* that the run had taken */
    hw_run_end end;

    /* Of the last file that matched, to save reading it again. Not stored. */
    uint64_t inode;
    struct timespec modified;
} hw_manifest_entry;

/* All zero, with its folder, is empty. */
typedef struct hw_manifest {
    const char *folder;
    hw_buffer entries; /* oldest first; a name can have several */
    size_t count;
    bool is_saved; /* by this process, so that entries can be appended */
} hw_manifest;

static inline hw_manifest_entry *hw_manifest_at(const hw_manifest *manifest, size_t index) {
    return (hw_manifest_entry *)manifest->entries.data + index;
}

/* Sets *found to whether the folder has one. */
hw_status hw_manifest_read(hw_manifest *manifest, bool *found, hw_error *error);

/* Adds an entry for the file at `path`, whose size and checksum it fills in. In memory only. */
hw_status hw_manifest_add(hw_manifest *manifest, hw_manifest_entry entry, const char *path, hw_error *error);

/* Puts the last entry on the disk, and any before it that are not there yet. */
hw_status hw_manifest_commit(hw_manifest *manifest, hw_error *error);

/* Keeps only the backups and one run's latest entries, as those of a finished run number 1, and saves them.
 */
hw_status hw_manifest_settle(hw_manifest *manifest, unsigned run, hw_error *error);

/* Drops one run's entries and saves the rest. If there are none, it removes the list. */
hw_status hw_manifest_drop(hw_manifest *manifest, unsigned run, hw_error *error);

/* Whether the file is the one that the entry describes. An unfinished run's log may have gained rows. */
bool hw_manifest_entry_matches(hw_manifest_entry *entry, const char *path);

#endif
