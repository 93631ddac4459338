/* Adding, changing and removing particles. */
#include <inttypes.h>

#include "api/archive/state.h"
#include "api/game/edits.h"
#include "api/internal/importing.h"
#include "api/points.h"
#include "api/universe.h"
#include "particles/edit/batches.h"
#include "particles/edit/edits.h"
#include "particles/edit/thinning.h"

static hw_status refuse(hw_status status, size_t number, uint64_t id, hw_error *error) {
    return hw_error_at(error, status, "particle %zu of the batch (id %" PRIu64 ")", number, id);
}

/* Dropping it would flatten a volume's particles without a word. */
static hw_status check_no_depth(const hw_world *world, const hw_particle *particle, hw_error *error) {
    bool in_position = particle->position[2] != 0;
    if (world->store.space.dimensions == 3 || (!in_position && particle->velocity[2] == 0)) return HW_OK;
    return HW_FAIL(error, HW_BAD_INPUT, "%s is %g, but this world is a sheet, which has only x and y",
                   in_position ? "z" : "vz", in_position ? particle->position[2] : particle->velocity[2]);
}

hw_status hw_world_check_particle(const hw_world *world, const hw_particle *particle, hw_error *error) {
    HW_TRY(hw_particle_check(particle, world->store.space.dimensions, error));
    return check_no_depth(world, particle, error);
}

static hw_status check_batch(const hw_world *world, const hw_particle *particles, size_t count,
                             hw_error *error) {
    for (size_t i = 0; i < count; i++) {
        hw_status status = hw_world_check_particle(world, &particles[i], error);
        if (status != HW_OK) return refuse(status, i, particles[i].id, error);
    }
    return HW_OK;
}

hw_status hw_world_add(hw_world *world, const hw_particle *particles, size_t count, hw_error *error) {
    HW_TRY(hw_store_check_room(count, error));
    HW_TRY(check_batch(world, particles, count, error));
    HW_TRY(hw_game_before_edit(world, particles, count, error));
    HW_TRY(hw_world_add_checked(world, particles, count, &(size_t){0}, error));
    hw_game_after_edit(world, particles, count);
    return HW_OK;
}

hw_status hw_world_add_arrays(hw_world *world, const hw_batch *batch, uint64_t *first_id, hw_error *error) {
    hw_store *store = &world->store;
    HW_TRY(hw_store_check_room(batch->count, error));
    HW_TRY(hw_error_at(error, check_no_depth(world, &batch->model, error), "the batch's model"));
    if (!batch->ids && batch->count > UINT64_MAX - store->highest_id)
        return HW_FAIL(error, HW_BAD_INPUT, "no ids are left above the highest; give the batch its own");
    hw_batch numbered = *batch;
    numbered.model.id = hw_world_next_id(world);
    *first_id = batch->ids && batch->count > 0 ? batch->ids[0] : numbered.model.id;
    size_t refused = batch->count;
    HW_TRY(hw_game_before_batch(world, &numbered, error));
    hw_status status = hw_store_add_batch(store, &numbered, hw_world_scale_factor(world), &refused, error);
    if (status == HW_OK) hw_game_after_batch(world, &numbered);
    if (refused == batch->count) return status;
    return refuse(status, refused, batch->ids ? batch->ids[refused] : *first_id + refused, error);
}

hw_status hw_world_set(hw_world *world, const hw_particle *particles, size_t count, hw_error *error) {
    HW_TRY(check_batch(world, particles, count, error));
    HW_TRY(hw_game_before_edit(world, particles, count, error));
    HW_TRY(hw_store_set(&world->store, particles, count, hw_world_scale_factor(world), error));
    hw_game_after_edit(world, particles, count);
    return HW_OK;
}

hw_status hw_world_remove(hw_world *world, const uint64_t *ids, size_t count, hw_error *error) {
    HW_TRY(hw_store_remove(&world->store, ids, count, error));
    hw_game_after_removal(world, ids, count);
    return HW_OK;
}

hw_status hw_world_thin(hw_world *world, uint64_t count, uint64_t seed, hw_error *error) {
    if (hw_world_find_game(world))
        return HW_FAIL(error, HW_BAD_USAGE,
                       "a game's rules and controls depend on its particles, so it cannot be thinned");
    return hw_store_thin(&world->store, count, seed, error);
}
