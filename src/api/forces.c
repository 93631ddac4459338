/* Asking for accelerations, and for the wells near a point. */
#include "api/points.h"
#include "particles/positions/precise.h"
#include "particles/rows.h"
#include "solver/classic/classic.h"

/* Makes test particles of the points, in the world's buffer for queries. They are massless and unsoftened, so
 * each source's own softening counts. */
static hw_status place_points(hw_world *world, const double *points, size_t count, hw_particle_arrays *arrays,
                              hw_error *error) {
    const hw_space *space = &world->store.space;
    size_t dimensions = (size_t)HW_MIN(space->dimensions, 3), padded = hw_round_up(count, HW_MOST_LANES);
    HW_TRY(hw_store_check_room(count, error));
    HW_TRY(hw_buffer_reserve(&world->query, padded,
                             dimensions * (sizeof(double) + sizeof(uint32_t) + sizeof(float)), error));
    double *precise = world->query.data;
    uint32_t *positions = (uint32_t *)(precise + dimensions * padded);
    hw_point point = {{0}};
    for (size_t i = 0; i < padded; i++) {
        hw_status status = i < count ? hw_space_place(space, points + dimensions * i, &point, error) : HW_OK;
        if (status != HW_OK) return hw_error_at(error, status, "point %zu", i);
        for (size_t axis = 0; axis < dimensions; axis++) {
            positions[axis * padded + i] = point.at[axis];
            precise[axis * padded + i] =
                i < count ? hw_space_wrap(space, (int)axis, points[dimensions * i + axis]) : 0;
        }
    }
    *arrays = hw_test_particles(count);
    for (size_t axis = 0; axis < dimensions; axis++) {
        if (hw_store_is_precise(&world->store)) arrays->precise[axis] = precise + axis * padded;
        arrays->position[axis] = positions + axis * padded;
        arrays->acceleration[axis] = (float *)positions + (dimensions + axis) * padded;
    }
    return HW_OK;
}

hw_status hw_world_accelerate_points(hw_world *world, const hw_particle_set *sources, hw_kind kind,
                                     const double *points, size_t count, double *accelerations,
                                     hw_error *error) {
    hw_particle_set targets = {0};
    const hw_particle_arrays *results = &targets.of[kind];
    HW_TRY(place_points(world, points, count, &targets.of[kind], error));
    /* In the open the solver's unit follows the points, so the particles' own results lose their meaning. */
    if (world->store.space.open) world->stepper.moves = 0;
    HW_TRY(world->solver->calls->accelerate(world->solver, &(hw_force_request){sources, .targets = &targets},
                                            error));
    double unit = hw_solver_acceleration_unit(world->solver);
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3 && results->acceleration[axis]; axis++)
            *accelerations++ = results->acceleration[axis][i] * unit;
    return HW_OK;
}

hw_status hw_world_acceleration_at(hw_world *world, const double *points, size_t count, double *accelerations,
                                   hw_error *error) {
    hw_particle_set sources = hw_store_arrays(&world->store, HW_ALL_KINDS);
    return hw_world_accelerate_points(world, &sources, HW_STAR, points, count, accelerations, error);
}

typedef struct copy_job {
    double unit;
    double *accelerations;
} copy_job;

static void copy_chunk(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    const copy_job *job = context;
    const uint32_t *rows = HW_AT(uint32_t, chunk.table, HW_ROW, chunk.first);
    size_t dimensions = (size_t)chunk.table->dimensions;
    for (size_t axis = 0; axis < dimensions; axis++) {
        const float *column = HW_AT(float, chunk.table, HW_AX + axis, chunk.first);
        for (size_t i = 0; i < chunk.count; i++)
            job->accelerations[rows[i] * dimensions + axis] = column[i] * job->unit;
    }
}

hw_status hw_world_accelerations(hw_world *world, double *accelerations, uint64_t capacity, hw_error *error) {
    HW_TRY(hw_stepper_distribute(&world->stepper, false, error));
    HW_TRY(hw_world_need_room(world, capacity, error));
    HW_TRY(hw_rows_close_gaps(&world->store, error));
    HW_TRY(hw_stepper_accelerate_all(&world->stepper, error));
    hw_store_for_chunks(&world->store, HW_ALL_KINDS, 0, copy_chunk,
                        &(copy_job){hw_solver_acceleration_unit(world->solver), accelerations});
    return HW_OK;
}

hw_status hw_world_wells_near(hw_world *world, const double point[2], int blocks, hw_ids *wells,
                              hw_error *error) {
    HW_TRY(hw_world_need_law(world, HW_CLASSIC_LAW, "a query by blocks", error));
    if (blocks < 0) return HW_FAIL(error, HW_BAD_INPUT, "blocks is %d, and cannot be negative", blocks);
    hw_point centre;
    HW_TRY(hw_space_place(&world->store.space, point, &centre, error));
    hw_particle_set particles = hw_store_arrays(&world->store, HW_PULLING);
    return hw_wells_near(hw_classic_wells(world->solver), &world->store.space, &particles,
                         world->store.workers, hw_classic_blocks(world->solver), centre, blocks,
                         &world->query, wells, error);
}
