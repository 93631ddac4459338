#include "api/internal/importing.h"

#include "api/world.h"
#include "base/maths.h"
#include "particles/domains/gathering.h"
#include "particles/edit/edits.h"

hw_status hw_world_check_count(uint64_t count, hw_error *error) {
    return hw_store_check_room(count, error);
}

hw_status hw_world_reserve_bodies(hw_world *world, const size_t counts[HW_KIND_COUNT], hw_error *error) {
    HW_FOR_KINDS(kind, HW_BODIES) HW_TRY(hw_table_reserve(&world->store.tables[kind], counts[kind], error));
    return HW_OK;
}

hw_status hw_world_append_packed(hw_world *world, const hw_packed *packed, size_t *refused, hw_error *error) {
    return hw_store_append_batch(&world->store, packed, refused, error);
}

hw_status hw_world_add_checked(hw_world *world, const hw_particle *particles, size_t count, size_t *repeat,
                               hw_error *error) {
    return hw_store_add(&world->store, particles, count, hw_world_scale_factor(world), repeat, error);
}

/* Gives the sites and wells that this rank has just added global rows beyond those of all other particles.
 * They are `own` of a list, from number `first` on. */
static hw_status put_candidates_last(hw_store *store, size_t first, size_t own, hw_error *error) {
    uint64_t end = 0;
    HW_FOR_KINDS(kind, HW_ALL_KINDS & ~(hw_kinds)HW_CANDIDATES) {
        for (size_t slot = 0; slot < store->tables[kind].count; slot++)
            end = HW_MAX(end, hw_table_global_row(&store->tables[kind], slot) + 1);
    }
    hw_ranks_reduce(store->ranks, &end, 1, HW_MAXIMUM);
    HW_FOR_KINDS(kind, HW_CANDIDATES) {
        hw_table *table = &store->tables[kind];
        HW_TRY(hw_table_unshare(table, HW_ROW_SHIFT, error));
        for (size_t slot = 0; slot < table->count; slot++)
            *HW_AT(uint64_t, table, HW_ROW_SHIFT, slot) = end + first - (store->next_row - own);
    }
    hw_ranks_reduce(store->ranks, &store->highest_id, 1, HW_MAXIMUM);
    hw_store_take_census(store);
    return hw_ranks_status(store->ranks, error);
}

hw_status hw_world_replace_candidates(hw_world *world, const hw_particle *candidates, size_t count,
                                      hw_error *error) {
    for (size_t i = 0; i < count; i++)
        HW_TRY(hw_particle_check(&candidates[i], world->store.space.dimensions, error));
    hw_store *store = &world->store;
    int rank = hw_rank(store->ranks), rank_count = hw_rank_count(store->ranks);
    size_t first = (size_t)hw_block_start(count, rank, rank_count),
           own = (size_t)hw_block_start(count, rank + 1, rank_count) - first;
    hw_store_remove_kinds(store, HW_CANDIDATES);
    HW_TRY(hw_store_append(store, candidates + first, own, hw_world_scale_factor(world), error));
    return store->ranks ? put_candidates_last(store, first, own, error) : HW_OK;
}

hw_status hw_world_gather_candidates(hw_world *world, hw_buffer *candidates, size_t *count, hw_error *error) {
    hw_store *store = &world->store;
    size_t own = hw_store_count(store, HW_CANDIDATES);
    *count = (size_t)hw_store_total(store, HW_CANDIDATES);
    void *scratch;
    HW_TRY(hw_buffer_reserve(candidates, *count, sizeof(hw_particle), error));
    HW_TRY(hw_store_scratch(store, 2 * (uint64_t)own * sizeof(hw_keyed), &scratch, error));
    hw_keyed *order = scratch;
    HW_TRY(hw_gathering_order(store, HW_CANDIDATES, order, error));
    hw_particle *all = candidates->data;
    hw_gathering_begin(store, all, *count * sizeof *all);
    for (size_t i = 0; i < own; i++)
        all[order[i].key] = hw_store_particle(store, order[i].value, hw_world_scale_factor(world));
    hw_gathering_end(store, all, *count * sizeof *all);
    return hw_ranks_status(store->ranks, error);
}

hw_status hw_world_check_box_fit(const hw_world *world, const hw_input_bounds *bounds, hw_error *error) {
    return hw_box_check_fit(&world->store.space, bounds, error);
}

hw_status hw_world_check_wells_fit(const hw_world *world, const hw_input_bounds *bodies,
                                   const hw_input_bounds *wells, hw_error *error) {
    return hw_wells_check_fit(&world->store, bodies, wells, error);
}

hw_status hw_world_resolve_duplicates(hw_world *world, hw_kinds kinds, hw_duplicates *found,
                                      hw_error *error) {
    return hw_store_resolve_duplicates(&world->store, kinds, found, error);
}

hw_clock hw_world_stated_clock(const hw_world *world) {
    return world->clock;
}

void hw_world_set_stated_clock(hw_world *world, hw_clock clock) {
    world->clock = clock;
    hw_world_clock_changed(world);
}

void hw_world_relabel_units(hw_world *world, hw_units units) {
    world->store.space.units = units;
}
