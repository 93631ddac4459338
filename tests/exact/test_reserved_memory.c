/* The exact law reserves little more than it uses, and makes room when a tree needs more. */
#include "core/checks.h"
#include "halowell/halowell.h"

typedef struct tally {
    size_t held, peak;
} tally;

/* Each block follows a line that holds its size. */
enum { LINE = 64 };

static void *allocate(size_t bytes, size_t alignment, void *context) {
    tally *bytes_so_far = context;
    assert_true(alignment <= LINE);
    size_t *start = aligned_alloc(LINE, LINE + bytes);
    assert_non_null(start);
    bytes_so_far->held += *start = bytes;
    if (bytes_so_far->held > bytes_so_far->peak) bytes_so_far->peak = bytes_so_far->held;
    return (char *)start + LINE;
}

static void release(void *block, void *context) {
    size_t *start = (size_t *)((char *)block - LINE);
    ((tally *)context)->held -= *start;
    free(start);
}

TEST(a_step_of_a_box_reserves_under_220_bytes_a_particle) {
    tally bytes = {0};
    assert_ok(hw_set_allocator(&(hw_allocator){allocate, release, &bytes}, &last_error));
    hw_cosmos_def def = hw_cosmos_defaults();
    def.threads = 1;
    hw_world *world;
    assert_ok(hw_cosmos_create(&def, &world, &last_error));
    assert_ok(hw_cosmos_advance(world, 1, &last_error));
    hw_world_destroy(world);
    assert_ok(hw_set_allocator(NULL, &last_error));
    assert_in_range(bytes.peak / (64 * 64 * 64), 40, 220);
}

/* Each knot has a heap too large for a leaf, and a trail of particles that the tree peels off one at a time.
 * That takes five times the usual nodes. */
static sample knots(bool mixed_softenings) {
    sample box = sample_box(1, 1, 1);
    rng random = {5};
    for (int knot = 0; knot < 125; knot++) {
        const int cell[3] = {knot % 5, knot / 5 % 5, knot / 25};
        for (int i = 0; i < 33 + 20; i++) {
            hw_particle *one = sample_add(&box, HW_DARK, 0, 0, 1);
            for (int axis = 0; axis < 3; axis++)
                one->position[axis] = cell[axis] / 8.0 + rng_uniform(&random, 0, 1e-9);
            if (i >= 33) one->position[0] += ldexp(1.5, 28 - i);
            one->softening = mixed_softenings && i % 3 ? 4e-3 : 1e-3;
        }
    }
    return box;
}

TEST(a_lopsided_tree_gives_right_forces_with_the_same_bits_once_it_has_room) {
    for (int mixed = 0; mixed < 2; mixed++) {
        sample box = knots(mixed);
        size_t bytes = 3 * box.count * sizeof(double);
        double *first = zeroed_array(bytes, 1), *again = zeroed_array(bytes, 1);
        hw_world *world = sample_world(&box);
        assert_ok(hw_world_accelerations(world, first, box.count, &last_error));
        assert_ok(hw_world_set(world, box.particles, 1, &last_error));
        assert_ok(hw_world_accelerations(world, again, box.count, &last_error));
        assert_memory_equal(first, again, bytes);
        hw_force_error found;
        assert_ok(hw_world_check_forces(world, 40, &found, &last_error));
        assert_true(found.rms < HW_DEFAULT_ACCURACY);
        hw_world_destroy(world);
        free(first);
        free(again);
        sample_free(&box);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_of_a_box_reserves_under_220_bytes_a_particle),
        cmocka_unit_test(a_lopsided_tree_gives_right_forces_with_the_same_bits_once_it_has_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
