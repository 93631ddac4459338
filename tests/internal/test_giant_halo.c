/* The parts of the halo finders that only a large group reaches, against brute forces. */
#include "analysis/fof/densest_kernels.h"
#include "analysis/subhalos/phase_space/assignment.h"
#include "analysis/subhalos/phase_space/bidding_kernels.h"
#include "api/world.h"
#include "core/checks.h"

enum { MEMBERS = 8300, ROOM = MEMBERS + HW_MOST_LANES, WANTED = 33 };

static hw_compute new_compute(hw_scratch *scratch) {
    hw_compute compute = {.scratch = scratch};
    assert_ok(hw_workers_create(3, &compute.workers, &last_error));
    assert_ok(hw_isa_choose(&compute.isa, &last_error));
    return compute;
}

static void free_compute(hw_compute compute) {
    hw_workers_destroy(compute.workers);
    hw_buffer_free(&compute.scratch->buffer);
}

/* The coordinates are small enough for every squared distance within the clump to be exact in a float. */
static size_t count_nearer(hw_points points, size_t member, float distance2) {
    size_t count = 0;
    for (size_t i = 0; i < points.count; i++) {
        float sum = 0;
        for (int axis = 0; axis < 3; axis++) {
            float apart = (float)(int32_t)(points.axes[axis][i] - points.axes[axis][member]);
            sum += apart * apart;
        }
        count += sum < distance2;
    }
    return count;
}

/* Every other member is in a clump, so no run is tight and the first try has thousands of neighbours. The
 * spare points follow the members with no gap, as they do for a group's core. */
TEST(the_densest_of_many_members_is_found_in_any_order) {
    uint32_t *memory = calloc((size_t)9 * ROOM, sizeof *memory);
    rng random = {1};
    hw_compute compute = new_compute(&(hw_scratch){0});
    hw_group_points group = {.members.count = MEMBERS, .step = {1, 1, 1}, compute};
    for (size_t axis = 0; axis < 3; axis++) {
        group.members.axes[axis] = memory + 3 * axis * ROOM;
        group.spare.axes[axis] = group.members.axes[axis] + MEMBERS;
        for (size_t i = 0; i < MEMBERS; i++)
            group.members.axes[axis][i] = (uint32_t)(1e6 + rng_normal(&random) * (i % 2 ? 200 : 1e5));
    }
    size_t densest;
    assert_ok(hw_densest_kernels_for(compute.isa)->find(&group, &densest, &last_error));
    float radius2 = 0; /* to the last of its wanted neighbours */
    for (int bit = 20; bit >= 0; bit--)
        if (count_nearer(group.members, densest, radius2 + (float)(1 << bit)) < WANTED)
            radius2 += (float)(1 << bit);
    for (size_t member = 1; member < MEMBERS; member += 2)
        assert_true(count_nearer(group.members, member, radius2) < WANTED);
    free_compute(compute);
    free(memory);
}

/* The cusp is crowded at several levels, and its very centre is one point. */
TEST(threads_sort_a_crowded_tile_as_one_does) {
    sample box = sample_box(1, 1, 1);
    rng random = {3};
    for (int i = 0; i < 60000; i++)
        sample_add_around(&box, &random, HW_DARK, rng_uniform(&random, 1, 2), (double[]){0.3, 0.3, 0.3},
                          i % 3 ? rng_log_uniform(&random, 1e-9, 0.1) : 0);
    hw_sorted sorted[2] = {0};
    for (int i = 0; i < 2; i++) {
        box.def.threads = i == 0 ? 1 : 5;
        hw_world *world = sample_world(&box);
        hw_particle_set set = hw_store_arrays(&world->store, HW_ALL_KINDS);
        hw_sorted_def def = {&world->store.space, &set, .tile_level = 2};
        assert_ok(hw_sorted_gather(&sorted[i], &def, hw_store_compute(&world->store), &last_error));
        hw_world_destroy(world);
    }
    assert_memory_equal(sorted[0].places, sorted[1].places, box.count * sizeof(hw_place));
    for (int i = 0; i < 2; i++) hw_sorted_free(&sorted[i]);
    sample_free(&box);
}

static double along(hw_linear line, double part) {
    return line.start + part * line.change;
}

/* Minus infinity if the point is not bound to a satellite. */
static double bid_of(const hw_spherical_model *model, bool is_host, const hw_sample *points, size_t point) {
    double squares[2] = {0};
    for (int axis = 0; axis < HW_PHASE_AXES; axis++)
        squares[axis / 3] += pow(points->fields[axis][point] - model->centre[axis], 2);
    int exponent;
    double mantissa = frexp(squares[0], &exponent);
    double shell = fmax(exponent + 2 * mantissa - 2.5 - model->first_exponent, 0);
    int inner = (int)fmin(shell, HW_SHELLS - 2);
    const hw_model_segment *segment = &model->segments[inner];
    double across = fmin(shell - inner, 1);
    if (!is_host && (squares[0] > model->reach2 || squares[1] >= along(segment->escape2, across)))
        return -INFINITY;
    return along(segment->log_density, shell - inner) - along(segment->falloff, across) * squares[1] +
           along(segment->log_shares[hw_sample_species(points, point)], across);
}

/* In a cold cloud every model binds the points of many others. */
TEST(pruning_loses_no_winning_bid) {
    enum { POINTS = 5001 };
    hw_compute compute = new_compute(&(hw_scratch){0});
    hw_sample cloud = {0};
    hw_kd_tree tree = {0};
    hw_peaks peaks = {0};
    hw_assignment assignment = {0};
    rng random = {2};
    assert_ok(hw_sample_reserve(&cloud, POINTS, &last_error));
    for (size_t i = 0; i < POINTS; i++) {
        for (int axis = 0; axis < HW_PHASE_AXES; axis++)
            cloud.fields[axis][i] = (float)(rng_normal(&random) * (axis < 3 ? 1 : 0.01));
        cloud.fields[HW_SAMPLE_MASS][i] = 1;
        cloud.fields[HW_SAMPLE_SOFTENING][i] = 0.01F;
        cloud.fields[HW_SAMPLE_SPECIES][i] = i % 5 ? HW_DARK_SPECIES : HW_GAS_SPECIES;
    }
    assert_ok(hw_kd_tree_build(&tree, &cloud, 1, compute, &last_error));
    assert_ok(hw_peaks_find(&peaks, &tree, (hw_significance){6, 1.2F}, compute, &last_error));
    assert_ok(hw_assign_members(&assignment, &tree, &peaks, 6, 1, compute, &last_error));
    const hw_bidder *bidders = assignment.bidders.data;
    size_t outbid = 0, rivals = 0;
    for (size_t point = 0; point < POINTS; point++) {
        uint32_t winner = peaks.peak_of[point];
        double best = bid_of(&bidders[winner].model, winner == 0, &tree.points, point);
        for (size_t other = 0; other < peaks.count; other++) {
            double bid = bidders[other].active
                             ? bid_of(&bidders[other].model, other == 0, &tree.points, point)
                             : -INFINITY;
            rivals += isfinite(bid);
            outbid += bid > best + 1e-3;
        }
    }
    assert_true(rivals > (size_t)5 * POINTS);
    assert_int_equal(outbid, 0);
    hw_assignment_free(&assignment);
    hw_peaks_free(&peaks);
    hw_kd_tree_free(&tree);
    hw_buffer_free(&cloud.buffer);
    free_compute(compute);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_densest_of_many_members_is_found_in_any_order),
        cmocka_unit_test(threads_sort_a_crowded_tile_as_one_does),
        cmocka_unit_test(pruning_loses_no_winning_bid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
