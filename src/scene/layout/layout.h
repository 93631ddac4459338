/* A scene apart from its sprites: the density map, the galaxies' placements, the marks and the streams. */
#ifndef HW_SCENE_LAYOUT_LAYOUT_H
#define HW_SCENE_LAYOUT_LAYOUT_H

#include "scene/layout/marks.h"
#include "scene/layout/streams.h"

/* All zero is empty. */
typedef struct hw_layout {
    hw_store *store;
    const hw_index *index;
    hw_kinds bodies; /* that are drawn */
    hw_animation animation;
    hw_buffer shapes;
    hw_density_map map;
    hw_galaxy_layout galaxies;
    hw_marks marks;
    hw_streams streams;
} hw_layout;

/* Collective. With 0 for `bodies`, it draws the counted ones and the diffuse matter. */
hw_status hw_layout_build(hw_layout *layout, hw_store *store, const hw_index *index, hw_kinds bodies,
                          hw_animation animation, hw_error *error);
void hw_layout_free(hw_layout *layout);

/* Whether the web is a backdrop to galaxies that are drawn in their shapes, or soon will be. Otherwise it is
 * data, and takes the whole density palette. */
static inline bool hw_layout_has_backdrop(const hw_layout *layout) {
    const hw_store *store = layout->store;
    return layout->galaxies.shaped_count > 0 ||
           (!store->space.physical && hw_kinds_have(layout->bodies, HW_STAR) &&
            hw_store_total(store, layout->bodies & HW_KIND_BIT(HW_DIFFUSE)) > 0);
}

#endif
