/* Measuring the exact law's error on a sample. */
#include "api/world.h"
#include "base/sort.h"
#include "particles/domains/gathering.h"
#include "particles/rows.h"
#include "solver/ewald.h"

/* Keeps a particle whose forces happen to cancel from deciding the figure. */
static const double FLOOR_PER_MEDIAN = 0.1;

typedef struct check {
    size_t count;
    hw_ewald_target *targets;
    double (*felt)[3], (*truths)[3];
    hw_keyed *ranked;
} check;

static double length_of(const double vector[3]) {
    return hypot(hypot(vector[0], vector[1]), vector[2]);
}

static double ranked_at(const check *sample, double part) {
    return hw_double_of(sample->ranked[(size_t)(part * (double)(sample->count - 1) + 0.5)].key);
}

static hw_force_error compare(const check *sample) {
    for (size_t i = 0; i < sample->count; i++)
        sample->ranked[i].key = hw_key_of(length_of(sample->truths[i]));
    hw_sort_keyed(sample->ranked, sample->count);
    double floor = FLOOR_PER_MEDIAN * ranked_at(sample, 0.5), squares = 0;
    for (size_t i = 0; i < sample->count; i++) {
        double off[3], size = fmax(length_of(sample->truths[i]), floor);
        for (int axis = 0; axis < 3; axis++) off[axis] = sample->felt[i][axis] - sample->truths[i][axis];
        double relative = size > 0 ? length_of(off) / size : 0;
        sample->ranked[i].key = hw_key_of(relative);
        squares += relative * relative;
    }
    hw_sort_keyed(sample->ranked, sample->count);
    return (hw_force_error){sample->count, sqrt(squares / (double)sample->count), ranked_at(sample, 0.99),
                            ranked_at(sample, 1)};
}

/* Stratified sampling: one particle from each equal range of rows, at a hashed offset so that a lattice
 * cannot alias with it. Every rank gets them all. */
static void draw(const hw_world *world, const hw_place *places, const check *sample) {
    const hw_store *store = &world->store;
    const hw_particle_set particles = hw_store_arrays(store, HW_ALL_KINDS);
    uint64_t total = hw_store_total(store, HW_ALL_KINDS);
    size_t bytes = sample->count * (sizeof *sample->targets + sizeof *sample->felt);
    hw_gathering_begin(store, sample->targets, bytes);
    for (size_t i = 0; i < sample->count; i++) {
        uint64_t first = total * i / sample->count, end = total * (i + 1) / sample->count;
        hw_place place;
        if (!hw_rows_find(store, places, first + (hw_scramble(i + 1) >> 32) % (end - first), &place))
            continue;
        sample->targets[i] = hw_ewald_target_at(&particles, world->solver->softening, place);
        sample->felt[i][2] = 0;
        for (int axis = 0; axis < HW_MIN(store->space.dimensions, 3); axis++)
            sample->felt[i][axis] =
                hw_set_arrays(&particles, place)->acceleration[axis][hw_place_slot(place)] *
                hw_solver_acceleration_unit(world->solver);
    }
    hw_gathering_end(store, sample->targets, bytes);
}

hw_status hw_world_check_forces(hw_world *world, size_t samples, hw_force_error *found, hw_error *error) {
    check sample = {.count = (size_t)HW_MIN(samples, hw_store_total(&world->store, HW_ALL_KINDS))};
    const hw_place *places;
    *found = (hw_force_error){0};
    HW_TRY(hw_world_need_law(world, HW_EXACT_LAW, "a check against the Ewald sum", error));
    HW_TRY(hw_stepper_distribute(&world->stepper, false, error));
    HW_TRY(hw_stepper_accelerate_all(&world->stepper, error));
    HW_TRY(hw_rows_places(&world->store, &places, error));
    HW_TRY(hw_buffer_reserve(&world->query, sample.count,
                             sizeof *sample.targets + sizeof *sample.felt + sizeof *sample.truths +
                                 2 * sizeof *sample.ranked,
                             error));
    if (sample.count == 0) return HW_OK;
    sample.targets = world->query.data;
    sample.felt = (double(*)[3])(sample.targets + sample.count);
    sample.truths = sample.felt + sample.count;
    sample.ranked = (hw_keyed *)(sample.truths + sample.count);
    draw(world, places, &sample);
    hw_particle_set particles = hw_store_arrays(&world->store, HW_ALL_KINDS);
    HW_TRY(hw_ewald_accelerations(&world->store.space, world->store.workers, &particles,
                                  world->solver->softening, sample.targets, sample.count, sample.truths,
                                  error));
    *found = compare(&sample);
    return HW_OK;
}
