#include "api/internal/sharing.h"

#include "analysis/tracking/tracker.h"
#include "api/internal/gravity.h"
#include "api/world.h"
#include "particles/domains/gathering.h"
#include "particles/domains/migration.h"
#include "particles/domains/ordering.h"
#include "particles/edit/duplicate_ids.h"
#include "particles/edit/edits.h"
#include "particles/rows.h"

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

hw_status hw_world_join_in_order(hw_world *world, hw_ranks *ranks, uint64_t *keys, hw_error *error) {
    HW_TRY(hw_keys_to_rows(keys, hw_world_own_count(world), ranks, error));
    HW_TRY(hw_store_set_rows(&world->store, keys, ranks != NULL, error));
    return hw_world_join(world, ranks, true, error);
}

hw_status hw_world_count_duplicates(const hw_world *world, uint64_t *count, hw_error *error) {
    return hw_store_count_duplicates(&world->store, HW_ALL_KINDS, count, error);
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

hw_status hw_tracker_share(hw_tracker *tracker, hw_ranks *ranks, hw_error *error) {
    HW_TRY(hw_ranks_broadcast(ranks, &tracker->def, sizeof tracker->def, 0, error));
    HW_TRY(hw_ranks_broadcast(ranks, &tracker->series, sizeof tracker->series, 0, error));
    return hw_history_share(&tracker->history, ranks, error);
}

hw_ranks *hw_world_ranks(const hw_world *world) {
    return world->store.ranks;
}

size_t hw_world_own_count(const hw_world *world) {
    return hw_store_count(&world->store, HW_ALL_KINDS);
}

size_t hw_world_rows_before(const hw_world *world, const hw_place *places, uint64_t global_row) {
    return hw_rows_before(&world->store, places, global_row);
}

uint64_t hw_world_global_row_at(const hw_world *world, hw_place place) {
    return hw_global_row_at(&world->store, place);
}

hw_status hw_world_sample(hw_world *world, size_t count, hw_particle *particles, hw_error *error) {
    hw_store *store = &world->store;
    const hw_place *places;
    HW_TRY(hw_rows_places(store, &places, error));
    hw_gathering_begin(store, particles, count * sizeof *particles);
    for (size_t i = 0; i < count; i++) {
        hw_place place;
        if (hw_rows_find(store, places, i * hw_store_total(store, HW_ALL_KINDS) / count, &place))
            particles[i] = hw_store_particle(store, place, hw_world_scale_factor(world));
    }
    hw_gathering_end(store, particles, count * sizeof *particles);
    return hw_ranks_status(store->ranks, error);
}
