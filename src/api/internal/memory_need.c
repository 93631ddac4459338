#include "api/internal/memory_need.h"

#include "analysis/power/power_spectrum.h"
#include "api/internal/gravity.h"
#include "api/world.h"
#include "game/rules/star_formation.h"
#include "particles/positions/precise.h"
#include "scene/layout/density_map.h"

static double stored_bytes(const hw_store *store) {
    double bytes = 0;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table *table = &store->tables[kind];
        for (hw_column_name name = 0; name < HW_COLUMN_COUNT; name++)
            if (HW_COLUMNS[name].role == HW_STATE && hw_table_stores(table, name))
                bytes += (double)table->count * (double)HW_COLUMNS[name].size;
    }
    return bytes;
}

static double deposit_bytes(hw_world *world, const hw_footprint *job) {
    hw_store *store = &world->store;
    double bytes = job->pixels > 0 ? hw_density_map_bytes(store) : 0;
    if (job->forces && world->law == HW_CLASSIC_LAW)
        bytes +=
            hw_deposit_bytes(world->solver->info.mesh, hw_store_total(store, HW_NOT_PULLING), store->workers);
    if (job->forces && hw_world_is_universe(world)) bytes += hw_star_formation_bytes(store);
    return bytes;
}

hw_status hw_world_footprint(hw_world *world, hw_footprint *job, hw_error *error) {
    /* Particles and meshes are divided evenly among the ranks. */
    double share = 1.0 / hw_rank_count(world->store.ranks);
    job->particles = share * (double)hw_store_total(&world->store, HW_ALL_KINDS);
    job->power_nodes *= share;
    job->stored_bytes = stored_bytes(&world->store);
    job->precise = hw_store_is_precise(&world->store);
    job->deposit_bytes = deposit_bytes(world, job);
    job->tree = job->forces && world->law == HW_EXACT_LAW;
    if (!job->tree) return HW_OK;
    HW_TRY(hw_world_configure_solver(world, error));
    job->solver_nodes = share;
    for (int axis = 0; axis < hw_world_dimensions(world); axis++)
        job->solver_nodes *= world->solver->info.mesh[axis];
    return HW_OK;
}

hw_status hw_world_check_memory(hw_world *world, hw_footprint job, hw_error *error) {
    HW_TRY(hw_world_footprint(world, &job, error));
    return hw_error_at(error, hw_memory_check(hw_footprint_bytes(job), error), "%.0f particles%s",
                       job.particles, world->store.ranks ? " on each rank" : "");
}

double hw_world_power_nodes(const hw_world *world, hw_power_def def) {
    return hw_power_mesh_nodes(&world->store.space,
                               hw_world_count(world, def.kinds ? def.kinds : HW_ALL_KINDS), def.mesh);
}

hw_status hw_world_free_solver_caches(hw_world *world, hw_error *error) {
    hw_world_def def = hw_world_describe(world).def;
    return hw_world_set_law(world, &def, error);
}

void hw_world_discard_solver_caches(hw_world *world) {
    if (world->solver->calls->discard) world->solver->calls->discard(world->solver);
}
