#include "jobs/run/folder/manifest.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/maths.h"
#include "io/output.h"
#include "io/text/numbers.h"
#include "jobs/run/energy_log.h"

#define MANIFEST_FILE HW_RUN_PREFIX "manifest"
#define HEADER "name run size crc32 steps last_step end\n"

enum { NAME, RUN, SIZE, CHECKSUM, STEPS, LAST_STEP, END, FIELDS };
enum { LONGEST_LINE = FIELDS * (HW_LONGEST_NUMBER + 1) + 1, BLOCK_BYTES = 1 << 16 };

static hw_status append(hw_manifest *manifest, hw_manifest_entry entry, hw_error *error) {
    HW_TRY(hw_buffer_grow(&manifest->entries, manifest->count + 1, manifest->count, sizeof entry, error));
    *hw_manifest_at(manifest, manifest->count++) = entry;
    return HW_OK;
}

/* A line that a power cut left incomplete has no file yet, so it is skipped. */
static bool parse_entry(char *line, hw_manifest_entry *entry) {
    const char *fields[FIELDS];
    uint64_t wholes[END] = {0};
    if (!strchr(line, '\n')) return false;
    for (int i = 0; i < FIELDS; i++) {
        fields[i] = strsep(&line, " \n");
        if (!fields[i]) return false;
        if (i > NAME && i < END && !hw_parse_whole(fields[i], strlen(fields[i]), &wholes[i])) return false;
    }
    *entry = (hw_manifest_entry){.run = (unsigned)wholes[RUN],
                                 .size = wholes[SIZE],
                                 .checksum = (uint32_t)wholes[CHECKSUM],
                                 .steps = wholes[STEPS],
                                 .end.step = wholes[LAST_STEP]};
    return !strchr(fields[NAME], '/') &&
           snprintf(entry->name.text, HW_NAME_SIZE, "%s", fields[NAME]) < HW_NAME_SIZE &&
           hw_parse_double(fields[END], strlen(fields[END]), &entry->end.moment);
}

static void write_entry(FILE *file, const hw_manifest_entry *entry) {
    char end[HW_LONGEST_NUMBER + 1];
    *hw_write_double(end, entry->end.moment) = '\0';
    fprintf(file, "%s %u %" PRIu64 " %" PRIu32 " %" PRIu64 " %" PRIu64 " %s\n", entry->name.text, entry->run,
            entry->size, entry->checksum, entry->steps, entry->end.step, end);
}

hw_status hw_manifest_read(hw_manifest *manifest, bool *found, hw_error *error) {
    hw_path path = hw_path_in(manifest->folder, MANIFEST_FILE);
    FILE *file = fopen(path.text, "re");
    *found = file != NULL;
    if (!file) return errno == ENOENT ? HW_OK : hw_file_failure(path.text, "read", error);
    char line[LONGEST_LINE];
    hw_status status =
        fgets(line, sizeof line, file) && strcmp(line, HEADER) == 0
            ? HW_OK
            : HW_FAIL(error, HW_BAD_INPUT,
                      "%s is not a run's list of its files; move it, or give another --out", path.text);
    for (hw_manifest_entry entry; status == HW_OK && !ferror(file) && fgets(line, sizeof line, file);)
        if (parse_entry(line, &entry)) status = append(manifest, entry, error);
    fclose(file);
    return status;
}

static hw_status save(hw_manifest *manifest, hw_error *error) {
    hw_output output;
    HW_TRY(hw_output_create(&output, hw_path_in(manifest->folder, MANIFEST_FILE).text, HW_RUN_PREFIX, error));
    fputs(HEADER, output.file);
    for (size_t i = 0; i < manifest->count; i++) write_entry(output.file, hw_manifest_at(manifest, i));
    HW_TRY(hw_outputs_close(&output, 1, HW_OK, error));
    manifest->is_saved = true;
    return HW_OK;
}

hw_status hw_manifest_commit(hw_manifest *manifest, hw_error *error) {
    hw_path path = hw_path_in(manifest->folder, MANIFEST_FILE);
    if (!manifest->is_saved || access(path.text, F_OK) != 0) return save(manifest, error);
    FILE *file = fopen(path.text, "ae");
    if (!file) return hw_file_failure(path.text, "write", error);
    write_entry(file, hw_manifest_at(manifest, manifest->count - 1));
    hw_status status = hw_sync_file(file) ? HW_OK : hw_file_failure(path.text, "write", error);
    fclose(file);
    return status;
}

/* Of the next `size` bytes. False if there are fewer. */
static bool checksum_of(FILE *file, uint64_t size, uint32_t *checksum) {
    unsigned char block[BLOCK_BYTES];
    uLong sum = 0;
    while (size > 0) {
        size_t wanted = (size_t)HW_MIN(size, (uint64_t)sizeof block);
        if (fread(block, 1, wanted, file) != wanted) return false;
        sum = crc32(sum, block, (uInt)wanted);
        size -= wanted;
    }
    *checksum = (uint32_t)sum;
    return true;
}

static struct timespec modified_at(const struct stat *file) {
#ifdef __APPLE__
    return file->st_mtimespec;
#else
    return file->st_mtim;
#endif
}

static void remember(hw_manifest_entry *entry, const struct stat *file) {
    entry->inode = file->st_ino;
    entry->modified = modified_at(file);
}

hw_status hw_manifest_add(hw_manifest *manifest, hw_manifest_entry entry, const char *path, hw_error *error) {
    struct stat about;
    FILE *file = fopen(path, "rbe");
    if (!file) return hw_file_failure(path, "read", error);
    bool is_read =
        fstat(fileno(file), &about) == 0 && checksum_of(file, (uint64_t)about.st_size, &entry.checksum);
    fclose(file);
    if (!is_read) return hw_file_failure(path, "read", error);
    entry.size = (uint64_t)about.st_size;
    remember(&entry, &about);
    return append(manifest, entry, error);
}

bool hw_manifest_entry_matches(hw_manifest_entry *entry, const char *path) {
    struct stat about;
    if (lstat(path, &about) != 0 || !S_ISREG(about.st_mode)) return false;
    bool same_size = (uint64_t)about.st_size == entry->size;
    bool may_grow = entry->end.moment != 0 && strcmp(entry->name.text, HW_RUN_LOG) == 0;
    if (!same_size && !may_grow) return false;
    struct timespec modified = modified_at(&about);
    if (same_size && about.st_ino == entry->inode && modified.tv_sec == entry->modified.tv_sec &&
        modified.tv_nsec == entry->modified.tv_nsec)
        return true;
    FILE *file = fopen(path, "rbe");
    if (!file) return false;
    uint32_t checksum;
    bool matches = checksum_of(file, entry->size, &checksum) && checksum == entry->checksum &&
                   (same_size || hw_energy_log_has_only_rows(file));
    fclose(file);
    if (matches && same_size) remember(entry, &about);
    return matches;
}

static int by_name(const void *one, const void *other) {
    return strcmp(((const hw_manifest_entry *)one)->name.text, ((const hw_manifest_entry *)other)->name.text);
}

hw_status hw_manifest_settle(hw_manifest *manifest, unsigned run, hw_error *error) {
    hw_manifest_entry *entries = manifest->entries.data;
    size_t kept = 0;
    for (size_t i = 0; i < manifest->count; i++) {
        hw_manifest_entry entry = entries[i];
        if (entry.run != run && !hw_is_backup_name(entry.name.text)) continue;
        if (strcmp(entry.name.text, HW_CHECKPOINT) == 0) continue;
        size_t place = 0;
        while (place < kept && by_name(&entries[place], &entry) != 0) place++;
        if (place == kept) kept++;
        entries[place] = (hw_manifest_entry){entry.name, 1, entry.size, entry.checksum, .steps = entry.steps};
    }
    manifest->count = kept;
    /* So that a run that was stopped on the way leaves the same list as one that was not. */
    qsort(entries, kept, sizeof *entries, by_name);
    return save(manifest, error);
}

hw_status hw_manifest_drop(hw_manifest *manifest, unsigned run, hw_error *error) {
    hw_manifest_entry *entries = manifest->entries.data;
    size_t kept = 0;
    for (size_t i = 0; i < manifest->count; i++)
        if (entries[i].run != run) entries[kept++] = entries[i];
    manifest->count = kept;
    if (kept > 0) return save(manifest, error);
    unlink(hw_path_in(manifest->folder, MANIFEST_FILE).text);
    return HW_OK;
}
