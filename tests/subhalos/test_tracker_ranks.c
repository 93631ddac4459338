/* A tracker that is shared among ranks gives the same catalogues and the same saved bytes as one alone. */
#include "api/internal/sharing.h"
#include "api/world.h"
#include "internal/thread_ranks.h"
#include "subhalos/tracked.h"

enum { MOMENTS = 5, HALOS = 6 };

static const hw_subhalos_def DEF = {{.link_length = 1, .min_members = 50}, .softening = 0.03};

/* Two satellites fall into a host across the box's corner, and one of them sinks. Of three far halos two are
 * twins, which shrink until they have no halo, and tie in mass. */
static sample halos_at(int moment) {
    const double path[MOMENTS] = {30, 3, 1.5, 0, 0};
    const mock_halo halos[HALOS] = {
        {1200, .scale = 0.7, .star_share = 0.1},
        {300, 0.2, {path[moment]}, {0, 15 * path[moment]}, 0.2},
        {150, 0.1, {-2, moment ? 1 : 30}, {60}, 0.2},
        {60, 0.05, {50, 50, 50}, {0}, 0},
        {60, 0.05, {20, 80, 50}, {0}, 0},
        {200, 0.2, {50, 20, 75}, {0}, 0.1},
    };
    sample set = sample_box(100, 100, 100);
    set.def.threads = 1;
    set.def.lattice_only = true;
    for (size_t i = 0; i < HALOS; i++) {
        size_t first = set.count;
        add_mock_halo(&set, &(rng){halos[i].count}, halos[i]);
        for (size_t row = first; row < set.count; row++) set.particles[row].id = 1000000 * i + row - first;
        if (halos[i].count == 60 && moment > 1) set.count -= 15;
    }
    return set;
}

/* Half the baryons are gas, and some have a new id every time. */
static sample scene_at(int moment) {
    sample set = halos_at(moment);
    for (size_t i = 0; i < set.count; i++) {
        hw_particle *own = &set.particles[i];

        if (own->kind == HW_DARK) continue;
        if (i % 2) own->kind = HW_GAS;
        if (i % 5 == 0) own->id += 10000 * (uint64_t)(moment + 1);
    }
    sample_scramble_ids(&set);
    sample_shuffle(&set, &(rng){(uint64_t)moment});
    return set;
}

typedef struct series {
    sample scenes[MOMENTS];
    int first, end;
    saved_world saved; /* before the first moment, and then after the last */
    int32_t *labels;   /* of the last moment, by global row */
    hw_subhalo rows[HALOS];
    size_t row_count;
} series;

/* Some stars take the id of the particle that was added before them, as only a snapshot's can. */
static hw_world *shared_world(const sample *scene, hw_ranks *ranks) {
    hw_error error;
    size_t first = (size_t)hw_block_start(scene->count, hw_rank(ranks), hw_rank_count(ranks));
    size_t end = (size_t)hw_block_start(scene->count, hw_rank(ranks) + 1, hw_rank_count(ranks));
    hw_world *world =
        sample_world(&(sample){scene->def, .particles = scene->particles + first, .count = end - first});
    require_ok(hw_table_unshare(&world->store.tables[HW_STAR], HW_ID_SHIFT, &error), &error);
    const hw_table *stars = &world->store.tables[HW_STAR];
    for (size_t slot = 0; slot < stars->count; slot++) {
        size_t row = hw_table_row(stars, slot);
        if ((first + row) % 3 == 1)
            *HW_AT(uint64_t, stars, HW_ID_SHIFT, slot) = scene->particles[first + row - 1].id - row;
    }
    require_ok(hw_world_join(world, ranks, false, &error), &error);
    return world;
}

static void keep_catalogue(series *job, hw_world *world, const hw_subhalos *found) {
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table *table = &world->store.tables[kind];
        for (size_t slot = 0; slot < table->count; slot++)
            job->labels[hw_table_global_row(table, slot)] = found->subhalo_of[hw_table_row(table, slot)];
    }
    hw_ranks *ranks = hw_world_ranks(world);
    if (hw_rank(ranks) != hw_rank_count(ranks) - 1) return;
    job->row_count = found->count;
    memcpy(job->rows, found->rows, HW_MIN(found->count, HALOS) * sizeof *found->rows);
}

static void follow_series(hw_ranks *ranks, void *context) {
    series *job = context;
    hw_tracker *tracker;
    hw_error error;
    require_ok(hw_tracker_restore(job->saved.bytes, job->saved.size, &tracker, &error), &error);
    for (int moment = job->first; moment < job->end; moment++) {
        hw_world *world = shared_world(&job->scenes[moment], ranks);
        hw_subhalos found;
        require_ok(hw_tracker_preview(tracker, world, &found, &error), &error);
        require_ok(hw_tracker_update(tracker, world, &found, &error), &error);
        if (moment + 1 == job->end) keep_catalogue(job, world, &found);
        hw_world_destroy(world);
    }
    saved_world saved;
    require_ok(hw_tracker_save(tracker, NULL, 0, &saved.size, &error), &error);
    saved.bytes = zeroed_array(saved.size + 1, 1);
    require_ok(hw_tracker_save(tracker, saved.bytes, saved.size, &saved.size, &error), &error);
    free(hw_is_root(ranks) ? job->saved.bytes : saved.bytes);
    if (hw_is_root(ranks)) job->saved = saved;
    hw_tracker_destroy(tracker);
}

/* It stops before the moment `stop`, and goes on with another count of ranks. */
static series follow_on(int before, int stop, int after) {
    hw_tracker *fresh = tracker_of(DEF);
    series job = {.end = stop, .saved = save_tracker(fresh)};
    for (int moment = 0; moment < MOMENTS; moment++) job.scenes[moment] = scene_at(moment);
    job.labels = zeroed_array(job.scenes[0].count, sizeof *job.labels);
    run_on_ranks(before, follow_series, &job);
    job.first = stop;
    job.end = MOMENTS;
    run_on_ranks(after, follow_series, &job);
    for (int moment = 0; moment < MOMENTS; moment++) sample_free(&job.scenes[moment]);
    hw_tracker_destroy(fresh);
    return job;
}

TEST(any_count_of_ranks_gives_the_same_bits_even_if_it_changes_half_way) {
    const int counts[][3] = {{2, 1, 3}, {5, 2, 1}, {1, 3, 8}, {13, 4, 2}};
    series alone = follow_on(1, 2, 1);
    sample last = scene_at(MOMENTS - 1);
    assert_int_equal(alone.row_count, HALOS - 1);
    assert_true(!alone.rows[1].central && alone.rows[1].gas_mass > 0);
    assert_true(alone.rows[3].halo == HW_NOBODY && alone.rows[3].mass == alone.rows[4].mass);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        series shared = follow_on(counts[i][0], counts[i][1], counts[i][2]);
        assert_int_equal(shared.row_count, alone.row_count);
        for (size_t row = 0; row < alone.row_count; row++) {
            assert_int_equal(shared.rows[row].track, alone.rows[row].track);
            assert_int_equal(shared.rows[row].parent, alone.rows[row].parent);
            assert_exactly(shared.rows[row].star_mass, alone.rows[row].star_mass);
        }
        assert_true(memcmp(shared.labels, alone.labels, last.count * sizeof *alone.labels) == 0);
        assert_int_equal(shared.saved.size, alone.saved.size);
        assert_true(memcmp(shared.saved.bytes, alone.saved.bytes, alone.saved.size) == 0);
        free(shared.labels);
        free(shared.saved.bytes);
    }
    free(alone.labels);
    free(alone.saved.bytes);
    sample_free(&last);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_count_of_ranks_gives_the_same_bits_even_if_it_changes_half_way)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
