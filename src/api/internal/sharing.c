#include "api/internal/sharing.h"

#include "api/internal/gravity.h"
#include "api/world.h"
#include "particles/domains/migration.h"

hw_status hw_world_join(hw_world *world, hw_ranks *ranks, bool has_rows, hw_error *error) {
    const hw_space *space = &world->store.space;
    if (!ranks) return HW_OK;
    if (space->open || space->dimensions != 3)
        return HW_FAIL(
            error, HW_UNSUPPORTED,
            "only a periodic volume can be shared among MPI ranks, and this is %s; run it as one process",
            space->open ? "an open world" : "a sheet");
    HW_TRY(hw_store_join(&world->store, ranks, has_rows, error));
    /* A solver learns of the ranks when it is made. */
    hw_world_def def = hw_world_describe(world).def;
    return hw_world_set_law(world, &def, error);
}

hw_status hw_world_divide(hw_world *world, hw_ranks *ranks, hw_error *error) {
    hw_store *store = &world->store;
    uint64_t count = hw_store_count(store, HW_ALL_KINDS);
    if (!ranks) return HW_OK;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        hw_table *table = &store->tables[kind];
        for (size_t slot = table->count; slot-- > 0;)
            if (hw_block_owner(count, hw_table_row(table, slot), hw_rank_count(ranks)) != hw_rank(ranks))
                hw_table_remove(table, slot);
    }
    store->ids.bits = 0;
    store->scratch_holds_places = false;
    return hw_world_join(world, ranks, false, error);
}

hw_status hw_world_distribute(hw_world *world, hw_error *error) {
    return hw_stepper_distribute(&world->stepper, false, error);
}

hw_ranks *hw_world_ranks(const hw_world *world) {
    return world->store.ranks;
}

size_t hw_world_own_count(const hw_world *world) {
    return hw_store_count(&world->store, HW_ALL_KINDS);
}
