#include "jobs/run/folder/recognise.h"

#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "io/load.h"
#include "io/output.h"
#include "jobs/run/energy_log.h"

enum { LONGEST_LINE = 1024 };

/* A run writes its tables and its picture straight after final.hdf5. A much later one is somebody's edit. */
enum { MOST_SECONDS_AFTER_FINAL = 3600 };

static const size_t ANY_ROWS = SIZE_MAX;

typedef struct evidence {
    hw_manifest *manifest;
    int threads;
    size_t frames;  /* the most that any saved run asks for */
    bool has_log;   /* whether any is under the exact law */
    bool has_final; /* if so, the next two are its own */
    uint64_t final_steps;
    time_t final_written;
} evidence;

static bool is_plain_file(const char *path, struct stat *about) {
    return lstat(path, about) == 0 && S_ISREG(about->st_mode);
}

static hw_status adopt(const evidence *self, const char *name, uint64_t steps, hw_error *error) {
    hw_manifest_entry entry = {.run = 1, .steps = steps};
    snprintf(entry.name.text, sizeof entry.name.text, "%.*s", HW_NAME_SIZE - 1, name);
    if (strcmp(name, HW_CHECKPOINT) == 0 && self->has_final && steps <= self->final_steps)
        entry.run = HW_STALE_RUN;
    return hw_manifest_add(self->manifest, entry, hw_path_in(self->manifest->folder, name).text, error);
}

static size_t count_commas(const char *line) {
    size_t count = 0;
    for (; *line; line++) count += *line == ',';
    return count;
}

/* That header, and then `rows` whole rows that start with a number and are as wide as the header. */
static bool is_table(const char *path, const char *header, size_t rows) {
    FILE *file = fopen(path, "re");
    if (!file) return false;
    char line[LONGEST_LINE];
    bool fits = fgets(line, sizeof line, file) && strcmp(line, header) == 0;
    size_t found = 0;
    for (; fits && fgets(line, sizeof line, file); found++)
        fits = *line >= '0' && *line <= '9' && count_commas(line) == count_commas(header) &&
               strchr(line, '\n') && !strpbrk(line, "\r\"#");
    fclose(file);
    return fits && (rows == ANY_ROWS || found == rows);
}

/* A PNG of 8-bit RGB, 1,024 pixels on its longer side, whose only other chunk before the pixels is sRGB. */
static bool is_picture(const char *path) {
    enum { WIDTH_AT = 16, HEIGHT_AT = 20, DEPTH_AT = 24, NEXT_CHUNK_AT = 33, PIXELS_AT = 50, SIDE = 1024 };
    static const char start[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR", depth[] = "\x08\x02\0\0\0",
                      next_chunk[] = "\0\0\0\1sRGB", end[] = "IEND\xae\x42\x60\x82";
    unsigned char head[PIXELS_AT + 4], tail[sizeof end - 1];
    FILE *file = fopen(path, "rbe");
    if (!file) return false;
    bool is_read = fread(head, sizeof head, 1, file) == 1 && fseek(file, -(long)sizeof tail, SEEK_END) == 0 &&
                   fread(tail, sizeof tail, 1, file) == 1;
    fclose(file);
    if (!is_read) return false;
    int width = head[WIDTH_AT + 2] << 8 | head[WIDTH_AT + 3];
    int height = head[HEIGHT_AT + 2] << 8 | head[HEIGHT_AT + 3];
    return memcmp(head, start, sizeof start - 1) == 0 && HW_MAX(width, height) == SIDE &&
           memcmp(head + DEPTH_AT, depth, sizeof depth - 1) == 0 &&
           memcmp(head + NEXT_CHUNK_AT, next_chunk, sizeof next_chunk - 1) == 0 &&
           memcmp(head + PIXELS_AT, "IDAT", 4) == 0 && memcmp(tail, end, sizeof tail) == 0;
}

/* A NULL header stands for a picture. */
static hw_status recognise_result(const evidence *self, const char *name, const char *header, size_t rows,
                                  hw_error *error) {
    hw_path path = hw_path_in(self->manifest->folder, name);
    struct stat about;
    bool fits = is_plain_file(path.text, &about) &&
                about.st_mtime <= self->final_written + MOST_SECONDS_AFTER_FINAL &&
                (header ? is_table(path.text, header, rows) : is_picture(path.text));
    return fits ? adopt(self, name, self->final_steps, error) : HW_OK;
}

/* The world of final.hdf5 says which tables came with it, and how long they are. */
static hw_status recognise_final_results(const evidence *self, hw_world *world, hw_error *error) {
#define GALAXY_COLUMNS                                                                                       \
    "well_mass,own_mass,halo_mass,halo_radius,host,galaxy_mass,bodies,status,label,type,activity\n"
    hw_world_info info = hw_world_describe(world);
    size_t candidates = (size_t)(info.counts[HW_SITE] + info.counts[HW_WELL]);
    HW_TRY(recognise_result(self, HW_FINAL_PICTURE, NULL, 0, error));
    if (candidates > 0)
        HW_TRY(recognise_result(self, HW_FINAL_CATALOGUE,
                                info.dimensions == 3 ? "id,kind,x,y,z," GALAXY_COLUMNS
                                                     : "id,kind,x,y," GALAXY_COLUMNS,
                                candidates, error));
    if (hw_world_is_universe(world))
        HW_TRY(recognise_result(self, HW_RUN_EVENTS, "a,event,id,label,x,y,mass,other,other_mass\n",
                                hw_universe_events(world).count, error));
    if (!hw_world_is_cosmos(world)) return HW_OK;
    HW_TRY(recognise_result(self, HW_FINAL_POWER, "k,power,raw_power,modes\n", ANY_ROWS, error));
    /* The halos are those of the particles as the file shows them, which can be between two steps. */
    hw_world *shown;
    hw_halos halos;
    hw_report *report = malloc(sizeof *report);
    hw_path path = hw_path_in(self->manifest->folder, HW_FINAL_SNAPSHOT);
    if (!report) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    hw_status status = hw_job_load(&(hw_job){path.text, .threads = self->threads}, &shown, report, error);
    free(report);
    if (status == HW_OK) status = hw_halos_find(shown, &(hw_halos_def){.groups_only = true}, &halos, error);
    hw_world_destroy(shown);
    HW_TRY(status);
    return recognise_result(self, HW_FINAL_HALOS, "id,kind,x,y,z,vx,vy,vz,mass,members\n", halos.count,
                            error);
}

/* Leaves *world NULL unless the file holds a whole saved run. */
static hw_status load_saved_run(const evidence *self, const char *path, hw_world **world, hw_saved_run *saved,
                                hw_error *error) {
    hw_h5 h5;
    hw_h5_open(&h5, path, false);
    bool resumed = !h5.failed && hw_saved_run_exists(&h5);
    hw_h5_close(&h5);
    if (!resumed) return HW_OK;
    hw_loading loading = {&(hw_job){path, .threads = self->threads}, .report = calloc(1, sizeof(hw_report))};
    if (!loading.report) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    hw_status status = hw_load_run(&loading, saved, &resumed, error);
    free(loading.report);
    hw_buffer_free(&saved->tracks);
    if (status == HW_OK && resumed && !saved->edited)
        *world = loading.world;
    else
        hw_world_destroy(loading.world);
    return status == HW_NO_MEMORY ? status : HW_OK;
}

static bool fits_name(const char *name, uint64_t steps, const hw_saved_run *saved) {
    return strcmp(name, HW_FINAL_SNAPSHOT) == 0 || strcmp(name, HW_CHECKPOINT) == 0 ||
           strcmp(name, hw_backup_name(steps).text) == 0 ||
           strcmp(name, hw_snapshot_name(saved->next_moment - 1).text) == 0;
}

static hw_status recognise_snapshot(evidence *self, const char *name, hw_error *error) {
    hw_path path = hw_path_in(self->manifest->folder, name);
    struct stat about;
    hw_world *world = NULL;
    hw_saved_run saved = {0};
    if (is_plain_file(path.text, &about)) HW_TRY(load_saved_run(self, path.text, &world, &saved, error));
    if (!world) return HW_OK;
    hw_world_info info = hw_world_describe(world);
    hw_status status = HW_OK;
    if (fits_name(name, info.steps, &saved)) {
        self->frames = HW_MAX(self->frames, (size_t)saved.frames.count);
        self->has_log |= info.def.law == HW_EXACT_LAW;
        status = adopt(self, name, info.steps, error);
    }
    if (status == HW_OK && strcmp(name, HW_FINAL_SNAPSHOT) == 0) {
        self->has_final = true;
        self->final_steps = info.steps;
        self->final_written = about.st_mtime;
        status = recognise_final_results(self, world, error);
    }
    hw_world_destroy(world);
    return status;
}

static hw_status recognise_numbered_snapshots(evidence *self, hw_error *error) {
    DIR *listing = opendir(self->manifest->folder);
    if (!listing) return hw_file_failure(self->manifest->folder, "use it as a folder", error);
    hw_status status = HW_OK;
    for (const struct dirent *entry = readdir(listing); entry && status == HW_OK; entry = readdir(listing))
        if (fnmatch("snapshot_[0-9][0-9][0-9].hdf5", entry->d_name, 0) == 0 ||
            fnmatch("step_[0-9]*.hdf5", entry->d_name, 0) == 0)
            status = recognise_snapshot(self, entry->d_name, error);
    closedir(listing);
    return status;
}

hw_status hw_recognise_results(hw_manifest *manifest, int threads, hw_error *error) {
    evidence self = {manifest, .threads = threads};
    HW_TRY(recognise_snapshot(&self, HW_FINAL_SNAPSHOT, error));
    HW_TRY(recognise_snapshot(&self, HW_CHECKPOINT, error));
    HW_TRY(recognise_numbered_snapshots(&self, error));
    struct stat about;
    for (size_t frame = 0; frame < self.frames; frame++) {
        hw_file_name name = hw_frame_name(frame);
        hw_path path = hw_path_in(manifest->folder, name.text);
        if (is_plain_file(path.text, &about) && is_picture(path.text))
            HW_TRY(adopt(&self, name.text, 0, error));
    }
    hw_path log = hw_path_in(manifest->folder, HW_RUN_LOG);
    return self.has_log && is_plain_file(log.text, &about) && hw_is_energy_log(log.text)
               ? adopt(&self, HW_RUN_LOG, 0, error)
               : HW_OK;
}
