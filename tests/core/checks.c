#include "core/checks.h"

#include "support/digest.h"

hw_error last_error;

void forget_last_error(void) {
    last_error.status = HW_OK;
    last_error.message[0] = '\0';
}

void check_refused(hw_status got, const char *file, int line) {
    const char *message = last_error.message;
    if (got != HW_OK && last_error.status == got && message[0] && !strchr(message, '\n')) return;
    print_error("expected a refusal with a one-line message, got status %d and \"%s\"\n", got, message);
    _fail(file, line);
}

void check_status(hw_status got, hw_status expected, const char *file, int line) {
    if (got != expected) {
        print_error("expected status %d, got %d and \"%s\"\n", expected, got, last_error.message);
        _fail(file, line);
    }
    if (expected != HW_OK) check_refused(got, file, line);
}

void check_within(double got, double expected, double margin, const char *what, const char *file, int line) {
    if (fabs(got - expected) <= margin) return;
    print_error("%s is %.17g, expected %.17g within %.3g\n", what, got, expected, margin);
    _fail(file, line);
}

void check_vector(vector got, vector expected, double margin, const char *what, const char *file, int line) {
    if (hypot(got.x - expected.x, got.y - expected.y) <= margin) return;
    print_error("%s is (%.9g, %.9g), expected (%.9g, %.9g) within %.3g\n", what, got.x, got.y, expected.x,
                expected.y, margin);
    _fail(file, line);
}

double length_of(vector value) {
    return hypot(value.x, value.y);
}

vector offset_between(const hw_particle *from, const hw_particle *to, const double size[3]) {
    return (vector){nearest_offset(from->position[0], to->position[0], size[0]),
                    nearest_offset(from->position[1], to->position[1], size[1])};
}

hw_particle particle_of(hw_world *world, uint64_t id) {
    hw_particle particle;
    assert_ok(hw_world_get(world, &id, 1, &particle, &last_error));
    return particle;
}

void step_frames(hw_world *world, int frames) {
    for (int frame = 0; frame < frames; frame++) assert_ok(hw_world_step(world, FRAME_SECONDS, &last_error));
}

vector *world_accelerations(hw_world *world) {
    size_t count = hw_world_describe(world).count;
    double *pairs = zeroed_array(2 * count, sizeof *pairs);
    assert_ok(hw_world_accelerations(world, pairs, count, &last_error));
    vector *accelerations = zeroed_array(count, sizeof *accelerations);
    for (size_t row = 0; row < count; row++)
        accelerations[row] = (vector){pairs[2 * row], pairs[2 * row + 1]};
    free(pairs);
    return accelerations;
}

vector *sample_accelerations(const sample *source) {
    hw_world *world = sample_world(source);
    vector *accelerations = world_accelerations(world);
    hw_world_destroy(world);
    return accelerations;
}

saved_world save_world(hw_world *world) {
    size_t needed = 0;
    assert_ok(hw_world_save(world, NULL, 0, &needed, &last_error));
    saved_world saved = {.bytes = zeroed_array(needed, 1)};
    assert_ok(hw_world_save(world, saved.bytes, needed, &saved.size, &last_error));
    assert_int_equal(saved.size, needed);
    return saved;
}

hw_world *restored_copy(hw_world *world, int threads) {
    saved_world saved = save_world(world);
    hw_world *copy = NULL;
    assert_ok(hw_world_restore(saved.bytes, saved.size, threads, &copy, &last_error));
    free(saved.bytes);
    return copy;
}

hw_world *world_on_threads(sample source, int threads) {
    source.def.threads = threads;
    hw_world *world = sample_world(&source);
    assert_int_equal(hw_world_describe(world).def.threads, threads);
    return world;
}

void assert_fresh_worlds_keep_up(const sample *start, int frames) {
    hw_world *running = sample_world(start);
    for (int frame = 0; frame < frames; frame++) {
        sample particles = sample_from_world(running);
        hw_world *fresh = sample_world(&particles);
        step_frames(running, 1);
        step_frames(fresh, 1);
        assert_int_equal(world_digest(running), world_digest(fresh));
        hw_world_destroy(fresh);
        sample_free(&particles);
    }
    hw_world_destroy(running);
}
