/* The names of the files in a run's folder. */
#ifndef HW_JOBS_RUN_FOLDER_NAMES_H
#define HW_JOBS_RUN_FOLDER_NAMES_H

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "halowell/jobs.h"

#define HW_FINAL_SNAPSHOT "final.hdf5"
#define HW_FINAL_PICTURE "final.png"
#define HW_FINAL_CATALOGUE "galaxies.csv"
#define HW_FINAL_HALOS "halos.csv"
#define HW_FINAL_SUBHALOS "subhalos.csv"
#define HW_MERGER_TREES "trees.hdf5"
#define HW_FINAL_POWER "power.csv"
#define HW_RUN_LOG "log.csv"
#define HW_RUN_EVENTS "events.csv"
#define HW_CHECKPOINT "resume.hdf5"

/* Whatever the program keeps for itself in a run's folder has a name that starts with this. */
#define HW_RUN_PREFIX ".halowell-run-"

typedef struct hw_file_name {
    char text[HW_NAME_SIZE];
} hw_file_name;

static inline hw_file_name hw_frame_name(size_t number) {
    hw_file_name name;
    snprintf(name.text, sizeof name.text, "frame_%04zu.png", number);
    return name;
}

static inline hw_file_name hw_snapshot_name(size_t number) {
    hw_file_name name;
    snprintf(name.text, sizeof name.text, "snapshot_%03u.hdf5", (unsigned)number);
    return name;
}

typedef struct hw_catalogue_files {
    hw_file_name halos, subhalos;
} hw_catalogue_files;

#define HW_FINAL_CATALOGUES ((hw_catalogue_files){{HW_FINAL_HALOS}, {HW_FINAL_SUBHALOS}})

/* Those of the snapshot with that number. */
static inline hw_catalogue_files hw_catalogue_names(size_t number) {
    hw_catalogue_files names;
    snprintf(names.halos.text, sizeof names.halos.text, "halos_%03u.csv", (unsigned)number);
    snprintf(names.subhalos.text, sizeof names.subhalos.text, "subhalos_%03u.csv", (unsigned)number);
    return names;
}

/* What final.hdf5 is kept as when a run goes on from it. No run removes one. */
static inline hw_file_name hw_backup_name(uint64_t steps) {
    hw_file_name name;
    snprintf(name.text, sizeof name.text, "step_%" PRIu64 ".hdf5", steps);
    return name;
}

static inline bool hw_is_backup_name(const char *name) {
    return strncmp(name, "step_", strlen("step_")) == 0;
}

typedef struct hw_path {
    char text[HW_PATH_SIZE];
} hw_path;

static inline hw_path hw_path_in(const char *folder, const char *name) {
    hw_path path;
    snprintf(path.text, sizeof path.text, "%.*s%s%.*s", HW_PATH_SIZE * 3 / 4, folder,
             folder[strlen(folder) - 1] == '/' ? "" : "/", HW_PATH_SIZE / 8, name);
    return path;
}

#endif
