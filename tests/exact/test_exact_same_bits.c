/* Under the exact law too, threads, row order, saving, queries and a history of edits change no bit. */
#include "core/exact_checks.h"
#include "support/digest.h"

enum { RUNS = 2, STEPS = 3, COUNT = 12000 };

/* A volume and a field, on one thread. Every other way of getting there must equal them. */
static sample starts[RUNS];
static uint64_t ends[RUNS];

static void take_step(hw_world *world, int step) {
    assert_ok(hw_world_step(world, (step == 1 ? 2 : 1) * FRAME_SECONDS, &last_error));
}

/* Of the particles, their accelerations and their energy. */
static uint64_t digest_and_destroy(hw_world *world) {
    hw_energy energy = energy_of(world);
    sample stored = sample_from_world(world);
    double *felt = all_accelerations(world);
    int dimensions = dimensions_of(&stored);
    uint64_t digest = world_digest(world) + particle_digest(&(hw_particle){.mass = energy.potential});
    for (size_t row = 0; row < stored.count; row++) {
        memcpy(stored.particles[row].velocity, &felt[row * dimensions], dimensions * sizeof *felt);
        digest += particle_digest(&stored.particles[row]);
    }
    free(felt);
    sample_free(&stored);
    hw_world_destroy(world);
    return digest;
}

static uint64_t end_of(hw_world *world) {
    for (int step = 0; step < STEPS; step++) take_step(world, step);
    return digest_and_destroy(world);
}

static int make_plain_runs(void **state) {
    (void)state;
    starts[0] = sample_box(5, 3, 4);
    starts[1] = sample_exact_field(250, 190);
    starts[1].def.accuracy = 0.001;
    for (size_t at = 0; at < RUNS; at++) {
        rng random = {at};
        add_busy_mixture(&starts[at], &random, COUNT);
        /* Particles on one point can be told apart only by id. */
        for (size_t row = 0; row < 40; row++)
            memcpy(starts[at].particles[row].position, starts[at].particles[40].position, sizeof(double[3]));
        starts[at].def.max_substeps = 8;
        sample_scramble_ids(&starts[at]);
        ends[at] = end_of(world_on_threads(starts[at], 1));
    }
    return 0;
}

static int free_plain_runs(void **state) {
    (void)state;
    for (size_t at = 0; at < RUNS; at++) sample_free(&starts[at]);
    return 0;
}

TEST(two_and_seven_threads_equal_one) {
    for (size_t at = 0; at < RUNS; at++) {
        assert_int_equal(end_of(world_on_threads(starts[at], 2)), ends[at]);
        assert_int_equal(end_of(world_on_threads(starts[at], 7)), ends[at]);
    }
}

TEST(shuffled_rows_equal_plain_ones) {
    for (size_t at = 0; at < RUNS; at++) {
        sample shuffled = sample_copy(&starts[at]);
        sample_shuffle(&shuffled, &(rng){3});
        assert_int_equal(end_of(world_on_threads(shuffled, 2)), ends[at]);
        sample_free(&shuffled);
    }
}

TEST(a_run_saved_and_restored_between_steps_equals_an_unbroken_one) {
    for (size_t at = 0; at < RUNS; at++) {
        hw_world *world = world_on_threads(starts[at], 2);
        for (int step = 0; step < STEPS; step++) {
            take_step(world, step);
            hw_world *restored = restored_copy(world, 1 + step);
            hw_world_destroy(world);
            world = restored;
        }
        assert_int_equal(digest_and_destroy(world), ends[at]);
    }
}

static void ask(hw_world *world, int query) {
    double point[3] = {1, 2, 3}, acceleration[3];
    hw_force_error found;
    switch (query) {
    case 0: energy_of(world); break;
    case 1: assert_ok(hw_world_acceleration_at(world, point, 1, acceleration, &last_error)); break;
    case 2: free(all_accelerations(world)); break;
    case 3: assert_ok(hw_world_check_forces(world, 3, &found, &last_error)); break;
    default: assert_ok(hw_index_refresh(world, NULL, &last_error));
    }
}

TEST(asking_for_the_energy_between_steps_changes_nothing) {
    for (size_t at = 0; at < RUNS; at++) {
        hw_world *world = world_on_threads(starts[at], 2);
        for (int step = 0; step < STEPS; step++) {
            energy_of(world);
            take_step(world, step);
        }
        assert_int_equal(digest_and_destroy(world), ends[at]);
    }
}

/* A different query is the last before each step. */
TEST(other_queries_between_steps_change_nothing) {
    enum { QUERIES = 5 };
    for (int at = 0; at < RUNS; at++) {
        hw_world *world = world_on_threads(starts[at], 2);
        for (int step = 0; step < STEPS; step++) {
            for (int query = 0; query < QUERIES; query++) ask(world, (query + step + STEPS * at) % QUERIES);
            take_step(world, step);
        }
        assert_int_equal(digest_and_destroy(world), ends[at]);
    }
}

/* A fresh world would settle another default softening. */
static void state_softenings(sample *set) {
    for (size_t row = 0; row < set->count; row++)
        if (set->particles[row].softening < 0) set->particles[row].softening = set->def.size[1] / 500;
}

/* Half of the particles go, and a very heavy and very soft one comes and goes, so that a mesh, a scale or a
 * softening kept from before would show. */
static void edit(hw_world *world, const sample *start) {
    enum { BATCH = 500 };
    rng random = {4};
    uint64_t *removed = zeroed_array(COUNT / 2, sizeof *removed);
    for (size_t at = 0; at < COUNT / 2; at++) removed[at] = start->particles[2 * at].id;
    sample changed = {.def = start->def}, added = {.def = start->def};
    for (size_t at = 0; at < BATCH; at++) {
        hw_kind kind = (hw_kind)(at % HW_KIND_COUNT);
        sample_add_anywhere(&changed, &random, kind, start->particles[at].mass)->id =
            start->particles[2 * at + 1].id;
        sample_add_anywhere(&added, &random, kind, at ? start->particles[at].mass : 1e12)->id =
            rng_bits(&random);
    }
    state_softenings(&changed);
    state_softenings(&added);
    added.particles[0].softening = start->def.size[1] / 20;
    assert_ok(hw_world_add(world, added.particles, BATCH, &last_error));
    free(all_accelerations(world));
    assert_ok(hw_world_remove(world, removed, COUNT / 2, &last_error));
    assert_ok(hw_world_remove(world, &added.particles[0].id, 1, &last_error));
    free(all_accelerations(world));
    assert_ok(hw_world_set(world, changed.particles, BATCH, &last_error));
    free(removed);
    sample_free(&changed);
    sample_free(&added);
}

TEST(an_edited_world_equals_a_fresh_one_with_the_same_particles) {
    for (size_t at = 0; at < RUNS; at++) {
        sample start = sample_copy(&starts[at]);
        state_softenings(&start);
        hw_world *edited = world_on_threads(start, 2);
        take_step(edited, 0);
        edit(edited, &start);
        sample_free(&start);
        sample particles = sample_from_world(edited);
        assert_int_equal(end_of(edited), end_of(sample_world(&particles)));
        sample_free(&particles);
    }
}

TEST(a_world_made_afresh_before_every_step_equals_one_that_runs_on) {
    sample box = sample_box(5, 3, 4);
    add_busy_mixture(&box, &(rng){5}, 800);
    state_softenings(&box);
    assert_fresh_worlds_keep_up(&box, 20);
    sample_free(&box);
}

/* Without this, the tests above could pass with no close pass in them. */
TEST(the_plain_runs_do_take_substeps) {
    for (size_t at = 0; at < RUNS; at++) {
        sample unsplit = starts[at];
        unsplit.def.max_substeps = 1;
        assert_int_not_equal(end_of(world_on_threads(unsplit, 2)), ends[at]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_and_seven_threads_equal_one),
        cmocka_unit_test(shuffled_rows_equal_plain_ones),
        cmocka_unit_test(a_run_saved_and_restored_between_steps_equals_an_unbroken_one),
        cmocka_unit_test(asking_for_the_energy_between_steps_changes_nothing),
        cmocka_unit_test(other_queries_between_steps_change_nothing),
        cmocka_unit_test(an_edited_world_equals_a_fresh_one_with_the_same_particles),
        cmocka_unit_test(a_world_made_afresh_before_every_step_equals_one_that_runs_on),
        cmocka_unit_test(the_plain_runs_do_take_substeps),
    };
    return cmocka_run_group_tests(tests, make_plain_runs, free_plain_runs);
}
