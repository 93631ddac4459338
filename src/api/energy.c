/* Energy, momentum and potentials. */
#include "api/world.h"
#include "base/ranks/exact_sum.h"
#include "particles/rows.h"

/* One worker's. They are exact, so that neither the order of the particles nor their ranks change a bit. */
typedef struct motion_sums {
    hw_exact_sum kinetic, momentum[3];
    char apart[HW_APART];
} motion_sums;

static void sum_chunk(void *context, hw_chunk chunk, int worker) {
    motion_sums *sums = (motion_sums *)context + worker;
    const hw_table *table = chunk.table;
    for (size_t slot = chunk.first; slot < chunk.first + chunk.count; slot++) {
        double mass = *HW_AT(uint32_t, table, HW_PINNED, slot) ? 0 : hw_table_mass(table, slot), speed2 = 0;
        for (int axis = 0; axis < 3; axis++) {
            double velocity = *HW_AT(float, table, HW_VX + axis, slot);
            hw_exact_sum_add(&sums->momentum[axis], mass * velocity);
            speed2 += velocity * velocity;
        }
        hw_exact_sum_add(&sums->kinetic, mass * speed2 / 2);
    }
}

static hw_status sum_motion(hw_store *store, hw_energy *total, hw_error *error) {
    size_t team = (size_t)hw_workers_count(store->workers);
    void *scratch;
    HW_TRY(hw_store_scratch(store, team * sizeof(motion_sums), &scratch, error));
    motion_sums *sums = memset(scratch, 0, team * sizeof *sums);
    hw_store_for_chunks(store, HW_ALL_KINDS, 0, sum_chunk, sums);
    for (size_t worker = 1; worker < team; worker++) {
        hw_exact_sum_merge(&sums->kinetic, &sums[worker].kinetic);
        for (int axis = 0; axis < 3; axis++)
            hw_exact_sum_merge(&sums->momentum[axis], &sums[worker].momentum[axis]);
    }
    total->kinetic = hw_exact_sum_total(&sums->kinetic, store->ranks);
    for (int axis = 0; axis < 3; axis++)
        total->momentum[axis] = hw_exact_sum_total(&sums->momentum[axis], store->ranks);
    return HW_OK;
}

hw_status hw_world_energy(hw_world *world, hw_energy *energy, hw_error *error) {
    const hw_solver_info *solved = &world->solver->info;
    HW_TRY(hw_world_need_law(world, HW_EXACT_LAW, "energy", error));
    HW_TRY(hw_stepper_prepare(&world->stepper, HW_WITH_ENERGY, error));
    hw_energy sums;
    HW_TRY(sum_motion(&world->store, &sums, error));
    double a = hw_world_scale_factor(world);
    *energy = (hw_energy){sums.kinetic / (a * a),
                          hw_space_gravity(&world->store.space) * solved->potential_energy *
                              solved->mass_unit * solved->mass_unit / (solved->length_unit * a),
                          {sums.momentum[0] / a, sums.momentum[1] / a, sums.momentum[2] / a}};
    return hw_ranks_status(world->store.ranks, error);
}

hw_status hw_world_potentials(hw_world *world, double *potentials, uint64_t capacity, hw_error *error) {
    hw_store *store = &world->store;
    hw_solver *solver = world->solver;
    HW_TRY(hw_world_need_law(world, HW_EXACT_LAW, "a potential", error));
    HW_TRY(hw_stepper_distribute(&world->stepper, false, error));
    HW_TRY(hw_world_need_room(world, capacity, error));
    HW_TRY(hw_rows_close_gaps(store, error));
    HW_TRY(hw_buffer_reserve(&world->query, store->next_row + (size_t)HW_KIND_COUNT * HW_MOST_LANES,
                             sizeof(float), error));
    hw_particle_set sources = hw_store_arrays(store, HW_ALL_KINDS);
    float *room = world->query.data;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        sources.of[kind].potential = room;
        room += hw_round_up(sources.of[kind].count, HW_MOST_LANES);
    }
    world->stepper.moves = 0; /* its accelerations are overwritten */
    HW_TRY(solver->calls->accelerate(solver, &(hw_force_request){&sources, .detail = HW_WITH_ENERGY}, error));
    double unit = solver->info.mass_unit / solver->info.length_unit;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_particle_arrays *arrays = &sources.of[kind];
        for (size_t slot = 0; slot < arrays->count; slot++)
            potentials[arrays->row[slot]] = arrays->potential[slot] * unit;
    }
    return HW_OK;
}
