/* The tracker on simulations: a satellite that tides strip, and a cosmological volume. */
#include "cosmology/cosmoses.h"
#include "subhalos/tracked.h"

static const double SOFTENING = 0.05;

/* Removes the unbound by direct summation, the worst first, and returns how many are left. */
static size_t count_self_bound(hw_particle *particles, size_t count) {
    double *energies = zeroed_array(count, sizeof *energies);
    for (size_t before = 0; count != before && count > 0;) {
        double frame[3] = {0}, highest = 0;
        for (size_t i = 0; i < count; i++)
            for (int axis = 0; axis < 3; axis++) frame[axis] += particles[i].velocity[axis] / (double)count;
        const double no_images[3] = {INFINITY, INFINITY, INFINITY};
        for (size_t i = 0; i < count; i++) {
            energies[i] = distance_squared(particles[i].velocity, frame, no_images) / 2;
            for (size_t j = 0; j < count; j++) {
                const double *from = particles[i].position, *to = particles[j].position;
                double x = to[0] - from[0], y = to[1] - from[1], z = to[2] - from[2];
                if (j != i) energies[i] -= 1 / sqrt(x * x + y * y + z * z + SOFTENING * SOFTENING);
            }
            highest = fmax(highest, energies[i]);
        }
        before = count;
        count = 0;
        for (size_t i = 0; i < before; i++)
            if (energies[i] <= highest / 2) particles[count++] = particles[i];
    }
    free(energies);
    return count;
}

TEST(through_pericentre_a_satellite_is_one_track_with_its_self_bound_mass) {
    const mock_halo host = {4000, .scale = 1}, satellite = {300, 0.25, {14}, {-30, 5}, 0};
    sample set = {.def = hw_open_defaults(3)};
    add_mock_halo(&set, &(rng){1}, host);
    add_mock_halo(&set, &(rng){2}, satellite);
    for (size_t i = 0; i < set.count; i++) set.particles[i].softening = SOFTENING;
    hw_world *world = sample_world(&set);
    hw_tracker *tracker = tracker_of((hw_subhalos_def){.halos = {.link_length = 0.8}});
    double nearest = INFINITY, distance = 0, mass = 0;
    for (int moment = 0; moment < 14; moment++) {
        if (moment > 0) assert_ok(hw_world_run(world, 0.04, &last_error));
        hw_subhalos found = track(tracker, world);
        const hw_subhalo *own = row_of_track(&found, 1);
        assert_non_null(own);
        assert_ok(hw_world_list(world, host.count, satellite.count, set.particles, &last_error));
        mass = (double)count_self_bound(set.particles, satellite.count);
        assert_relative(own->mass, mass, 0.2);
        distance = sqrt(distance_squared(own->position, found.rows[0].position,
                                         (double[]){INFINITY, INFINITY, INFINITY}));
        nearest = fmin(nearest, distance);
    }
    assert_true(nearest < 2 * host.scale && distance > 3 * nearest && mass < 0.8 * (double)satellite.count);
    hw_tracker_destroy(tracker);
    hw_world_destroy(world);
    sample_free(&set);
}

static void check_branches(const hw_merger_trees *trees) {
    size_t large = 0, unborn = 0, jumps = 0;
    for (size_t tree = 0; tree < trees->tree_count; tree++) {
        const hw_merger_node *nodes = trees->nodes + trees->trees[tree].first;
        for (const hw_merger_node *node = nodes; node < nodes + trees->trees[tree].count; node++) {
            if (node->members < 100) continue;
            large++;
            unborn += node->main_progenitor == HW_NOBODY;
            if (node->main_progenitor != HW_NOBODY)
                jumps += fabs(log2(node->mass / nodes[node->main_progenitor].mass)) >= 1;
        }
    }
    assert_true(large > 100);
    assert_true(unborn < 0.001 * (double)large);
    assert_true(jumps < 0.01 * (double)large);
}

/* Every central of 50 particles or more that one snapshot gives is tracked, with much the same Vmax. */
static void check_against_one_snapshot(hw_world *world, const hw_subhalos *tracked) {
    hw_subhalos alone = subhalos_of(world, (hw_subhalos_def){0});
    size_t compared = 0;
    for (const hw_subhalo *own = alone.rows; own < alone.rows + alone.count; own++) {
        if (!own->central || own->members < 50) continue;
        /* A new cosmos has its ids in order, from 1. */
        int32_t row = tracked->subhalo_of[own->most_bound_id - 1];
        assert_int_not_equal(row, HW_NOBODY);
        assert_int_equal(tracked->rows[row].halo, own->halo);
        assert_relative(tracked->rows[row].vmax, own->vmax, 0.2);
        compared++;
    }
    assert_true(compared >= 10);
}

static int compare_doubles(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* Today, by sorting all the particles, which have one mass. The critical density is in 1e10 h^2 Msun / Mpc^3.
 */
static void check_m200c(hw_world *world, const hw_merger_node *node) {
    const double critical = 27.7537;
    sample set = sample_from_world(world);
    double *radii = zeroed_array(set.count, sizeof *radii), mass = set.particles[0].mass;
    for (size_t i = 0; i < set.count; i++)
        radii[i] = sqrt(distance_squared(node->position, set.particles[i].position, set.def.size));
    qsort(radii, set.count, sizeof *radii, compare_doubles);
    size_t inside = 1;
    while ((double)(inside + 1) * mass >= 200 * critical * 4 * PI / 3 * pow(radii[inside], 3)) inside++;
    assert_within(node->m200c, (double)inside * mass, 1.5 * mass);
    free(radii);
    sample_free(&set);
}

TEST(a_cosmological_run_has_unbroken_and_smooth_branches) {
    hw_cosmos_def def = hw_cosmos_defaults();
    def.particles = 24;
    def.box = 24;
    def.accuracy = HW_COARSEST_ACCURACY;
    hw_world *world = cosmos_of(&def);
    hw_tracker *tracker = tracker_of((hw_subhalos_def){0});
    hw_subhalos found = {0};
    for (int moment = 0; moment < 64; moment++) {
        expand_until(world, pow(10, (moment - 63) / 63.0));
        found = track(tracker, world);
    }
    hw_merger_trees trees = checked_trees(tracker);
    check_branches(&trees);
    check_m200c(world, &trees.nodes[0]);
    check_against_one_snapshot(world, &found);
    assert_true(found.satellites > 0 && found.rows[0].birth < 0.5);
    hw_tracker_destroy(tracker);
    hw_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(through_pericentre_a_satellite_is_one_track_with_its_self_bound_mass),
        cmocka_unit_test(a_cosmological_run_has_unbroken_and_smooth_branches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
