/* Asking what to draw. */
#include "api/analyses/index.h"
#include "api/internal/drawing.h"
#include "api/universe.h"
#include "scene/scene.h"
#include "scene/sprites/picking.h"
#include "scene/words.h"

/* Galaxies reach their full size at this scale factor. */
static const double GROWN = 0.3;

/* Where space does not expand, the time in which a galaxy turns as far as it does in a universe's life. */
static const double TIME_PER_LIFE = 60;

static void free_scene(void *scene) {
    hw_scene_state_free(scene);
}

static const hw_attachment_type SCENE = {sizeof(hw_scene_state), free_scene};

void hw_world_cycle_axes(hw_world *world, int turns) {
    hw_store_turn(&world->store, turns);
}

hw_status hw_world_lay_out_scene(hw_world *world, hw_kinds bodies, hw_layout **layout, hw_error *error) {
    hw_scene_state *state = hw_world_attach(world, &SCENE, error);
    const hw_index *index = hw_world_attach_index(world, error); /* the layout keeps its address */
    if (!state || !index) return HW_NO_MEMORY;
    *layout = &state->layout;
    double a = hw_world_scale_factor(world);
    hw_animation animation = {world->clock.expanding ? a + world->clock.overtime / TIME_PER_LIFE
                                                     : world->clock.now / TIME_PER_LIFE,
                              (float)fmin(a / GROWN, 1)};
    state->sprites.star_count = 0;
    return hw_layout_build(*layout, &world->store, index, bodies, animation, error);
}

hw_status hw_scene_build(hw_world *world, hw_coloring coloring, hw_scene *scene, hw_error *error) {
    hw_layout *layout;
    if ((unsigned)coloring > HW_BY_GALAXY)
        return HW_FAIL(error, HW_BAD_INPUT, "%d is not a colouring", (int)coloring);
    if (world->store.space.open)
        return HW_FAIL(
            error, HW_UNSUPPORTED,
            "a scene is laid out in a box, and this world is open; draw its positions, or render it");
    HW_TRY(hw_world_lay_out_scene(world, 0, &layout, error));
    hw_sprite_list *list = &((hw_scene_state *)hw_world_attachment(world, &SCENE))->sprites;
    HW_TRY(hw_sprite_list_build(list, layout, coloring, error));
    *scene = (hw_scene){list->sprites.data,         list->count,
                        layout->marks.list.data,    layout->marks.count,
                        layout->streams.paths.data, layout->streams.count};
    return HW_OK;
}

const hw_mark *hw_scene_pick_along(const hw_world *world, const double point[2], const double slope[2],
                                   double finger) {
    const hw_scene_state *state = hw_world_attachment(world, &SCENE);
    if (!state) return NULL;
    return hw_pick_mark(&state->layout, &state->sprites,
                        (hw_tap){{point[0], point[1]}, {slope[0], slope[1]}, finger});
}

const hw_mark *hw_scene_pick(const hw_world *world, const double point[2], double finger) {
    return hw_scene_pick_along(world, point, (double[]){0, 0}, finger);
}

hw_banner hw_scene_banner(const hw_world *world, const hw_mark *pick) {
    return hw_banner_of(&hw_world_index(world)->catalogue, pick,
                        hw_world_game(world)->life.schedule.ticks == HW_LIFE_TICKS);
}

hw_words hw_scene_epoch(const hw_world *world) {
    return hw_epoch_of(hw_world_scale_factor(world), world->store.tables[HW_STAR].count);
}

const char *hw_scene_notice(const hw_world *world, size_t *cursor, bool quiet) {
    return quiet ? NULL : hw_notice_next(hw_universe_events(world), cursor);
}
