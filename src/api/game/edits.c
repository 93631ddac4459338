#include "api/game/edits.h"

#include "api/universe.h"
#include "particles/edit/batches.h"
#include "particles/edit/edits.h"
#include "particles/ids.h"

/* Which of the values that a universe's rules would replace the caller has chosen. */
static unsigned chosen(const hw_particle *particle, const hw_particle *before) {
    if (!hw_kinds_have(HW_CANDIDATES, particle->kind)) return 0;
    bool has_velocity =
        particle->velocity[0] != before->velocity[0] || particle->velocity[1] != before->velocity[1];
    bool has_softening = particle->softening != HW_AUTO_SOFTENING && particle->softening != before->softening;
    return (has_velocity ? HW_KEEPS_VELOCITY : 0) | (has_softening ? HW_KEEPS_SOFTENING : 0);
}

/* One that is only now becoming a site or well counts as new. */
static hw_particle as_it_is(hw_world *world, const hw_particle *particle) {
    hw_place place = HW_NOWHERE;
    if (hw_kinds_have(HW_CANDIDATES, particle->kind) && particle->id <= world->store.highest_id)
        place = hw_ids_look_up(&world->store, particle->id);
    return place != HW_NOWHERE && hw_kinds_have(HW_CANDIDATES, hw_place_kind(place))
               ? hw_store_particle(&world->store, place, world->clock.now)
               : hw_particle_defaults(particle->kind);
}

hw_status hw_game_before_edit(hw_world *world, const hw_particle *particles, size_t count, hw_error *error) {
    if (!hw_world_is_universe(world)) return HW_OK;
    hw_game *game = hw_world_attach_game(world, error);
    HW_TRY(hw_buffer_reserve(&game->scratch, count, sizeof(uint8_t), error));
    uint8_t *flags = game->scratch.data;
    size_t more = 0;
    for (size_t i = 0; i < count; i++) {
        hw_particle before = as_it_is(world, &particles[i]);
        flags[i] = (uint8_t)chosen(&particles[i], &before);
        more += flags[i] != 0;
    }
    return hw_controls_reserve(&game->life.controls, more, error);
}

void hw_game_after_edit(hw_world *world, const hw_particle *particles, size_t count) {
    hw_game *game = hw_world_find_game(world);
    if (!game) return;
    hw_controls *controls = &game->life.controls;
    const uint8_t *flags = game->origin.level > 0 ? game->scratch.data : NULL;
    for (size_t i = 0; flags && i < count; i++)
        if (flags[i]) hw_controls_expect(controls, particles[i].id);
    hw_controls_make_rows(controls);
    for (size_t i = 0; i < count; i++) {
        if (flags && flags[i]) hw_controls_set(controls, particles[i].id, flags[i]);
        hw_controls_clear(controls, particles[i].id,
                          (particles[i].kinematic ? 0 : HW_HAS_TARGET) |
                              (particles[i].softening == HW_AUTO_SOFTENING ? HW_KEEPS_SOFTENING : 0));
    }
    hw_controls_tidy(controls);
}

typedef enum batch_pass { COUNTING, EXPECTING, SETTING } batch_pass;

/* Returns how many of the batch's particles need a control. */
static size_t control_batch(const hw_world *world, const hw_batch *batch, batch_pass pass,
                            hw_controls *controls) {
    if (!hw_world_is_universe(world)) return 0;
    const hw_packed packed = {*batch, .width = 2};
    const hw_particle usual = hw_particle_defaults(HW_SITE);
    size_t count = 0;
    for (size_t i = 0; i < batch->count; i++) {
        unsigned kind = batch->kinds ? batch->kinds[i] : (unsigned)batch->model.kind;
        if (kind != HW_SITE && kind != HW_WELL) continue;
        hw_particle particle = hw_packed_particle(&packed, i);
        unsigned flags = chosen(&particle, &usual);
        if (flags && pass == EXPECTING) hw_controls_expect(controls, particle.id);
        if (flags && pass == SETTING) hw_controls_set(controls, particle.id, flags);
        count += flags != 0;
    }
    return count;
}

hw_status hw_game_before_batch(hw_world *world, const hw_batch *batch, hw_error *error) {
    size_t more = control_batch(world, batch, COUNTING, NULL);
    return more ? hw_world_reserve_controls(world, more, &(hw_controls *){0}, error) : HW_OK;
}

void hw_game_after_batch(hw_world *world, const hw_batch *batch) {
    hw_game *game = hw_world_find_game(world);
    if (!game || control_batch(world, batch, EXPECTING, &game->life.controls) == 0) return;
    hw_controls_make_rows(&game->life.controls);
    control_batch(world, batch, SETTING, &game->life.controls);
}

void hw_game_after_removal(hw_world *world, const uint64_t *ids, size_t count) {
    hw_game *game = hw_world_find_game(world);
    if (!game) return;
    for (size_t i = 0; i < count; i++) hw_controls_clear(&game->life.controls, ids[i], HW_ALL_CONTROLS);
    hw_controls_tidy(&game->life.controls);
}
