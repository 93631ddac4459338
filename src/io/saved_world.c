#include "io/saved_world.h"

#include <errno.h>

#include "api/archive/state.h"
#include "api/internal/importing.h"
#include "io/snapshot/settings.h"

static const char FORMAT_NAME[] = "Halowell saved world", MAGIC[] = "HALOWELL";

enum { BATCH = 256 };

bool hw_is_saved_world(const char *path) {
    char start[sizeof MAGIC] = "";
    FILE *file = hw_file_size(path) > 0 ? fopen(path, "rb") : NULL;
    if (!file) return false;
    size_t read = fread(start, 1, sizeof start - 1, file);
    fclose(file);
    return (read == sizeof start - 1 && strcmp(start, MAGIC) == 0) ||
           hw_path_ends_in(path, HW_SAVED_WORLD_EXTENSION);
}

static hw_status restore(const char *path, int threads, hw_buffer *bytes, hw_world **world, hw_error *error) {
    size_t size = (size_t)hw_file_size(path);
    HW_TRY(hw_buffer_reserve(bytes, size, 1, error));
    FILE *file = fopen(path, "rb");
    if (!file) return HW_FAIL(error, HW_IO_FAILED, "cannot read: %s", strerror(errno));
    size = fread(bytes->data, 1, size, file);
    int failure = ferror(file) ? errno : 0;
    fclose(file);
    if (failure) return HW_FAIL(error, HW_IO_FAILED, "cannot read: %s", strerror(failure));
    return hw_world_restore(bytes->data, size, threads, world, error);
}

/* Notes their bounds, and adds them to the loading's world if that is another. */
static hw_status pass_particles(hw_loading *loading, hw_world *saved, hw_error *error) {
    size_t total = hw_world_count(saved, HW_ALL_KINDS);
    for (size_t first = 0; first < total; first += BATCH) {
        hw_particle particles[BATCH];
        size_t count = HW_MIN(total - first, BATCH);
        HW_TRY(hw_world_list(saved, first, count, particles, error));
        for (size_t i = 0; i < count; i++) hw_input_bounds_add(&loading->bounds, particles[i].position, 1, 3);
        if (loading->world != saved)
            HW_TRY(hw_world_add_checked(loading->world, particles, count, &(size_t){0}, error));
    }
    return HW_OK;
}

static hw_status read_as_snapshot(hw_loading *loading, hw_world *saved, hw_error *error) {
    hw_state state = hw_world_state(saved);
    hw_snapshot_header header = hw_snapshot_header_of_ours(FORMAT_NAME, &state);
    const uint64_t no_types[HW_MOST_GADGET_TYPES] = {0};
    HW_TRY(hw_snapshot_begin(loading, header, no_types, &(hw_reading_rules){0}, error));
    hw_world_retire_ids(loading->world, &state);
    HW_TRY(pass_particles(loading, saved, error));
    return hw_snapshot_check_box(loading, &header, error);
}

static bool is_overridden(const hw_loading *loading, const hw_world *saved) {
    const hw_job *job = loading->job;
    return job->sides > 0 || job->units || job->star_types || hw_has_cosmology_options(job) ||
           (job->open && !hw_world_describe(saved).def.open) ||
           (loading->intent == HW_TO_HOLD_STILL && hw_world_expands(saved));
}

hw_status hw_saved_world_read(hw_loading *loading, const char *path, hw_error *error) {
    hw_buffer bytes = {0};
    hw_world *saved = NULL;
    hw_status status = restore(path, loading->job->threads, &bytes, &saved, error);
    hw_buffer_free(&bytes);
    HW_TRY(status);
    if (is_overridden(loading, saved)) {
        status = read_as_snapshot(loading, saved, error);
        hw_world_destroy(saved);
        return status;
    }
    loading->world = saved;
    loading->format = FORMAT_NAME;
    loading->has_box = !hw_world_describe(saved).def.open;
    return pass_particles(loading, saved, error);
}

hw_status hw_saved_world_write(hw_output *output, hw_world *world, hw_error *error) {
    hw_buffer bytes = {0};
    size_t size;
    HW_TRY(hw_world_save(world, NULL, 0, &size, error));
    HW_TRY(hw_buffer_reserve(&bytes, size, 1, error));
    hw_status status = hw_world_save(world, bytes.data, size, &size, error);
    if (status == HW_OK && fwrite(bytes.data, 1, size, output->file) != size)
        status = hw_output_failure(output, error);
    hw_buffer_free(&bytes);
    return status;
}
