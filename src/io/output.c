#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/ranks/ranks.h"

enum { NAMES_TO_TRY = 1000 };

hw_status hw_file_failure(const char *path, const char *action, hw_error *error) {
    return HW_FAIL(error, HW_IO_FAILED, "%s: cannot %s: %s", path, action,
                   errno ? strerror(errno) : "the system gave no reason");
}

hw_status hw_output_failure(const hw_output *output, hw_error *error) {
    return hw_file_failure(output->name, "write", error);
}

bool hw_path_ends_in(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static bool join(char *path, const char *folder, const char *name) {
    errno = ENAMETOOLONG;
    return snprintf(path, HW_PATH_SIZE, "%s/%s", folder, name) < HW_PATH_SIZE;
}

/* The full path, with links followed, of a file that need not exist in a folder that does. */
static bool resolve(const char *path, char *resolved) {
    char for_folder[HW_PATH_SIZE], for_name[HW_PATH_SIZE], folder[HW_PATH_SIZE];
    if (realpath(path, resolved)) return true;
    if (errno != ENOENT || !*path || path[strlen(path) - 1] == '/') return false;
    snprintf(for_folder, sizeof for_folder, "%s", path);
    snprintf(for_name, sizeof for_name, "%s", path);
    return realpath(dirname(for_folder), folder) && join(resolved, folder, basename(for_name));
}

static void create_temporary(hw_output *output, const char *prefix) {
    char copy[HW_PATH_SIZE], name[HW_NAME_SIZE * 2];
    const char *folder = dirname(memcpy(copy, output->target, sizeof copy));
    for (int attempt = 0; attempt < NAMES_TO_TRY; attempt++) {
        snprintf(name, sizeof name, "%s%ld-%d.tmp", prefix, (long)getpid(), attempt);
        if (join(output->temporary, folder, name)) output->file = fopen(output->temporary, "wbx");
        if (output->file || errno != EEXIST) return;
    }
}

bool hw_is_dash(const char *path) {
    return path && strcmp(path, "-") == 0;
}

bool hw_is_standard_output(const char *path) {
    struct stat named, standard;
    if (hw_is_dash(path)) return true;
    return path && strncmp(path, "/dev/", strlen("/dev/")) == 0 && stat(path, &named) == 0 &&
           fstat(STDOUT_FILENO, &standard) == 0 && named.st_dev == standard.st_dev &&
           named.st_ino == standard.st_ino;
}

const char *hw_output_path(const hw_output *output) {
    if (output->is_stand_in) return NULL;
    return *output->temporary ? output->temporary : output->name;
}

static hw_status open_stand_in(hw_output *output, hw_error *error) {
    output->is_stand_in = true;
    output->file = fopen("/dev/null", "wb");
    return output->file ? HW_OK : hw_output_failure(output, error);
}

hw_status hw_output_open(hw_output *output, const char *path, hw_error *error) {
    *output = (hw_output){0};
    if (!path) return HW_OK;
    snprintf(output->name, sizeof output->name, "%s", path);
    if (!hw_is_root(hw_all_ranks())) return open_stand_in(output, error);
    struct stat old;
    bool exists = stat(path, &old) == 0;
    /* The shell may have sent it to a file, which is then not ours to replace. */
    if (hw_is_standard_output(path))
        output->file = fdopen(dup(STDOUT_FILENO), "wb");
    else if (exists && !S_ISREG(old.st_mode))
        output->file = fopen(path, "wb");
    else if ((!exists || access(path, W_OK) == 0) && resolve(path, output->target))
        create_temporary(output, HW_TEMPORARY_PREFIX);
    if (!output->file) return hw_output_failure(output, error);
    if (exists && *output->temporary) fchmod(fileno(output->file), old.st_mode);
    return HW_OK;
}

hw_status hw_output_create(hw_output *output, const char *path, const char *prefix, hw_error *error) {
    *output = (hw_output){0};
    snprintf(output->name, sizeof output->name, "%s", path);
    snprintf(output->target, sizeof output->target, "%s", path);
    if (!hw_is_root(hw_all_ranks())) return open_stand_in(output, error);
    create_temporary(output, prefix);
    return output->file ? HW_OK : hw_output_failure(output, error);
}

bool hw_sync_folder_of(const char *path) {
    char copy[HW_PATH_SIZE];
    snprintf(copy, sizeof copy, "%s", path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* A folder that may be written but not read cannot be synced, and some file systems sync no folder. */
    if (folder < 0) return errno == EACCES;
    bool synced = fsync(folder) == 0 || errno == EINVAL;
    close(folder);
    return synced;
}

void hw_output_hasten(const hw_output *output) {
#ifdef __linux__
    sync_file_range(fileno(output->file), 0, 0, SYNC_FILE_RANGE_WRITE);
#else
    (void)output;
#endif
}

bool hw_sync_file(FILE *file) {
    return fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0;
}

/* A pipe or a device cannot be synced. */
static bool reaches_disk(const hw_output *output) {
    return *output->temporary ? hw_sync_file(output->file)
                              : fflush(output->file) == 0 && !ferror(output->file);
}

hw_status hw_outputs_close(hw_output *outputs, size_t count, hw_status status, hw_error *error) {
    for (hw_output *output = outputs; output < outputs + count && status == HW_OK; output++)
        if (output->file && !reaches_disk(output)) status = hw_output_failure(output, error);
    for (hw_output *output = outputs; output < outputs + count; output++) {
        if (!output->file) continue;
        if (fclose(output->file) != 0 && status == HW_OK) status = hw_output_failure(output, error);
        output->file = NULL;
        if (!*output->temporary) continue;
        if (status == HW_OK &&
            (rename(output->temporary, output->target) != 0 || !hw_sync_folder_of(output->target)))
            status = hw_output_failure(output, error);
        if (status != HW_OK) unlink(output->temporary);
    }
    return status;
}

bool hw_same_file(const char *one, const char *other) {
    if (!one || !other || hw_is_dash(one)) return false;
    if (hw_is_dash(other)) other = "/dev/stdin";
    struct stat a, b;
    if (stat(one, &a) == 0 && stat(other, &b) == 0)
        return S_ISREG(a.st_mode) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
    char first[HW_PATH_SIZE], second[HW_PATH_SIZE];
    return resolve(one, first) && resolve(other, second) && strcmp(first, second) == 0;
}
