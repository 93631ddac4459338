/* Asking what to draw of a volume. */
#include "api/world.h"
#include "integrate/background.h"
#include "scene/volume/sprites.h"

static void free_state(void *state) {
    hw_volume_state_free(state);
}

static const hw_attachment_type VOLUME = {sizeof(hw_volume_state), free_state};

const char *hw_volume_coloring_name(hw_volume_coloring coloring) {
    static const char *const names[] = {"density", "speed", "halo", "kind"};
    return (unsigned)coloring < HW_COUNT_OF(names) ? names[coloring] : NULL;
}

hw_status hw_volume_build(hw_world *world, hw_volume_coloring coloring, hw_volume *volume, hw_error *error) {
    *volume = (hw_volume){0};
    if (!hw_volume_coloring_name(coloring))
        return HW_FAIL(error, HW_BAD_INPUT, "%d is not a colouring", (int)coloring);
    hw_volume_state *state = hw_world_attach(world, &VOLUME, error);
    if (!state) return HW_NO_MEMORY;
    const hw_clock *clock = &world->clock;
    HW_TRY(
        hw_volume_sprites_build(state, &world->store, coloring, hw_world_scale_factor(world), volume, error));
    if (clock->expanding && world->store.space.physical &&
        hw_cosmology_check(clock->cosmology, NULL) == HW_OK)
        volume->age = hw_age_in_gigayears(clock->cosmology, clock->now);
    return HW_OK;
}

hw_status hw_volume_find_marks(hw_world *world, bool with_subhalos, hw_volume_marks *marks, hw_error *error) {
    *marks = (hw_volume_marks){0};
    hw_volume_state *state = hw_world_attach(world, &VOLUME, error);
    if (!state) return HW_NO_MEMORY;
    if (with_subhalos && world->store.space.dimensions == 3)
        HW_TRY(hw_subhalos_find(world, NULL, &marks->subhalos, error));
    /* The halos must be linked as that search linked them, but it measures nothing in spheres. */
    hw_halos_def linking = marks->subhalos.def.halos;
    linking.groups_only = false;
    HW_TRY(hw_halos_find(world, &linking, &marks->halos, error));
    HW_TRY(hw_volume_marks_build(&state->marks, &world->store, &marks->halos, &marks->subhalos, error));
    marks->rows = state->marks.rows.data;
    marks->count = state->marks.count;
    return HW_OK;
}

int32_t hw_volume_pick(const hw_world *world, const hw_volume_tap *tap) {
    const hw_volume_state *state = hw_world_attachment(world, &VOLUME);
    return state && state->marks.moves == world->store.moves ? hw_volume_marks_pick(&state->marks, tap)
                                                             : HW_NOBODY;
}
