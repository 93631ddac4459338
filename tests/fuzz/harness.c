#include "fuzz/harness.h"

#include <math.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

void require(bool holds, const char *condition, const char *file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

bool succeeded(hw_status status, const hw_error *error) {
    if (status != HW_OK) REQUIRE(*error->message && !strchr(error->message, '\n'));
    return status == HW_OK;
}

const char *as_file(int slot, const void *bytes, size_t size) {
    static int files[2];
    static char paths[2][HW_NAME_SIZE];
    if (!*paths[slot]) {
        files[slot] = memfd_create("input", 0);
        snprintf(paths[slot], sizeof paths[slot], "/proc/self/fd/%d", files[slot]);
    }
    REQUIRE(ftruncate(files[slot], 0) == 0 && pwrite(files[slot], bytes, size, 0) == (ssize_t)size);
    return paths[slot];
}

char *as_text(const uint8_t *bytes, size_t size) {
    char *text = calloc(size + 1, 1);
    REQUIRE(text != NULL);
    return memcpy(text, bytes, size);
}

void try_loading(const hw_job *job) {
    static hw_report report;
    hw_error error = {0};
    hw_world *world = NULL;
    if (succeeded(hw_job_load(job, &world, &report, &error), &error)) check_world(world);
    hw_world_destroy(world);
}

static void check_particles(hw_world *world) {
    enum { MOST = 64 };
    hw_particle particles[MOST];
    hw_world_info info = hw_world_describe(world);
    size_t count = info.count < MOST ? info.count : MOST;
    REQUIRE(hw_world_list(world, 0, count, particles, NULL) == HW_OK);
    for (const hw_particle *each = particles; each < particles + count; each++) {
        REQUIRE(isfinite(each->mass) && each->mass >= 0 && isfinite(each->softening));
        for (int axis = 0; axis < info.dimensions; axis++) {
            double at = each->position[axis];
            REQUIRE(isfinite(at) && isfinite(each->velocity[axis]));
            REQUIRE(info.def.open || (at >= 0 && at <= info.def.size[axis]));
        }
    }
}

void check_world(hw_world *world) {
    static unsigned char saved[1 << 20];
    check_particles(world);
    size_t size;
    if (hw_world_save(world, saved, sizeof saved, &size, NULL) != HW_OK) return;
    hw_world *restored = NULL;
    hw_error error = {0};
    require(hw_world_restore(saved, size, 1, &restored, &error) == HW_OK, error.message, __FILE__, __LINE__);
    REQUIRE(hw_world_describe(restored).count == hw_world_describe(world).count);
    hw_world_destroy(restored);
}
