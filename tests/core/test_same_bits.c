/* Threads, row order, saving and a history of edits change no bit of a result. */
#include "core/checks.h"
#include "support/busy_world.h"
#include "support/digest.h"

/* Enough stars for the work to be shared out, on each side of the switch. */
static const busy_recipe large_fields[] = {{256, 256, 2, 100000, 40}, {250, 190, 3, 100000, 300}};

/* A step this long carries most stars out of their blocks, so that any sorting has to be done again. */
static void stir(hw_world *world) {
    step_frames(world, 1);
    assert_ok(hw_world_step(world, 0.2, &last_error));
    step_frames(world, 1);
}

static void assert_same_bits(hw_world *world, hw_world *other) {
    assert_int_equal(world_digest(world), world_digest(other));
    assert_int_equal(index_digest(world), index_digest(other));
}

static void assert_same_saved_bytes(hw_world *world, hw_world *other) {
    saved_world saved = save_world(world), other_saved = save_world(other);
    assert_int_equal(saved.size, other_saved.size);
    assert_true(memcmp(saved.bytes, other_saved.bytes, saved.size) == 0);
    free(saved.bytes);
    free(other_saved.bytes);
}

/* For each large field: the plain run on one thread, which every other way of getting there must equal. */
typedef struct plain_run {
    sample start;
    hw_world *end;
} plain_run;

static plain_run runs[COUNT_OF(large_fields)];

static int make_plain_runs(void **state) {
    (void)state;
    for (size_t at = 0; at < COUNT_OF(runs); at++) {
        runs[at].start = busy_world(large_fields[at], at);
        runs[at].start.def.threads = 1;
        runs[at].start.def.max_substeps = 16;
        sample_scramble_ids(&runs[at].start);
        runs[at].end = sample_world(&runs[at].start);
        stir(runs[at].end);
    }
    return 0;
}

static int free_plain_runs(void **state) {
    (void)state;
    for (size_t at = 0; at < COUNT_OF(runs); at++) {
        sample_free(&runs[at].start);
        hw_world_destroy(runs[at].end);
    }
    return 0;
}

TEST(two_and_seven_threads_equal_one) {
    for (size_t at = 0; at < 2 * COUNT_OF(runs); at++) {
        const plain_run *run = &runs[at / 2];
        hw_world *world = world_on_threads(run->start, at % 2 ? 7 : 2);
        stir(world);
        assert_same_bits(world, run->end);
        assert_same_saved_bytes(world, run->end);
        hw_world_destroy(world);
    }
}

TEST(shuffled_rows_equal_plain_ones) {
    rng random = {3};
    for (size_t at = 0; at < COUNT_OF(runs); at++) {
        sample shuffled = sample_copy(&runs[at].start);
        sample_shuffle(&shuffled, &random);
        hw_world *world = world_on_threads(shuffled, 2);
        stir(world);
        assert_same_bits(world, runs[at].end);
        hw_world_destroy(world);
        sample_free(&shuffled);
    }
}

TEST(a_run_saved_and_restored_between_steps_equals_an_unbroken_one) {
    for (size_t at = 0; at < COUNT_OF(runs); at++) {
        hw_world *world = world_on_threads(runs[at].start, 2);
        for (int step = 0; step < 3; step++) {
            assert_ok(hw_world_step(world, step == 1 ? 0.2 : FRAME_SECONDS, &last_error));
            hw_world *restored = restored_copy(world, 1 + step);
            hw_world_destroy(world);
            world = restored;
        }
        assert_same_bits(world, runs[at].end);
        assert_same_saved_bytes(world, runs[at].end);
        hw_world_destroy(world);
    }
}

TEST(queries_between_steps_change_nothing) {
    hw_world *world = world_on_threads(runs[0].start, 2);
    for (int step = 0; step < 3; step++) {
        double point[2] = {10, 20}, acceleration[2];
        hw_ids found;
        assert_ok(hw_index_refresh(world, NULL, &last_error));
        assert_ok(hw_index_near(world, point, &found, &last_error));
        assert_ok(hw_world_wells_near(world, point, 3, &found, &last_error));
        assert_ok(hw_world_acceleration_at(world, point, 1, acceleration, &last_error));
        free(world_accelerations(world));
        assert_ok(hw_world_step(world, step == 1 ? 0.2 : FRAME_SECONDS, &last_error));
    }
    assert_same_bits(world, runs[0].end);
    hw_world_destroy(world);
}

/* Removes, changes and adds a batch each. The heaviest particle is among the removed and a far heavier one
 * comes and goes, so that a scale kept from the old masses would show. */
static void edit(hw_world *world, const sample *start, rng *random) {
    enum { BATCH = 3000 };
    uint64_t removed[BATCH];
    sample changed = {.def = start->def}, added = {.def = start->def};
    for (size_t at = 0; at < BATCH; at++) {
        removed[at] = start->particles[16 * at].id;
        hw_kind kind = at < 70 ? (hw_kind)(at % HW_KIND_COUNT) : HW_GAS;
        sample_add_anywhere(&changed, random, kind, rng_uniform(random, 0, 2))->id =
            start->particles[16 * at + 1].id;
        sample_add_anywhere(&added, random, kind, at ? 0.5 : 1e12)->id = rng_bits(random);
    }
    assert_ok(hw_world_remove(world, removed, BATCH, &last_error));
    assert_ok(hw_world_add(world, added.particles, BATCH, &last_error));
    free(world_accelerations(world));
    assert_ok(hw_world_remove(world, &added.particles[0].id, 1, &last_error));
    assert_ok(hw_world_set(world, changed.particles, BATCH, &last_error));
    sample_free(&changed);
    sample_free(&added);
}

TEST(an_edited_world_equals_a_fresh_one_with_the_same_particles) {
    rng random = {4};
    for (size_t at = 0; at < COUNT_OF(runs); at++) {
        hw_world *edited = world_on_threads(runs[at].start, 2);
        step_frames(edited, 2);
        assert_ok(hw_index_refresh(edited, NULL, &last_error));
        edit(edited, &runs[at].start, &random);
        sample particles = sample_from_world(edited);
        hw_world *fresh = sample_world(&particles);
        assert_same_bits(edited, fresh);
        step_frames(edited, 2);
        step_frames(fresh, 2);
        assert_same_bits(edited, fresh);
        hw_world_destroy(edited);
        hw_world_destroy(fresh);
        sample_free(&particles);
    }
}

TEST(a_world_made_afresh_before_every_step_equals_one_that_runs_on) {
    sample field = busy_world((busy_recipe){64, 64, 1, 3000, 20}, 5);
    assert_fresh_worlds_keep_up(&field, 40);
    sample_free(&field);
}

/* Without this, the tests above could pass with no close pass in them. */
TEST(the_plain_runs_do_take_substeps) {
    for (size_t at = 0; at < COUNT_OF(runs); at++) {
        sample unsplit = runs[at].start;
        unsplit.def.max_substeps = 1;
        hw_world *world = world_on_threads(unsplit, 2);
        stir(world);
        assert_int_not_equal(world_digest(world), world_digest(runs[at].end));
        hw_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_and_seven_threads_equal_one),
        cmocka_unit_test(shuffled_rows_equal_plain_ones),
        cmocka_unit_test(a_run_saved_and_restored_between_steps_equals_an_unbroken_one),
        cmocka_unit_test(queries_between_steps_change_nothing),
        cmocka_unit_test(an_edited_world_equals_a_fresh_one_with_the_same_particles),
        cmocka_unit_test(a_world_made_afresh_before_every_step_equals_one_that_runs_on),
        cmocka_unit_test(the_plain_runs_do_take_substeps),
    };
    return cmocka_run_group_tests(tests, make_plain_runs, free_plain_runs);
}
