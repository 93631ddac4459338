/* Sums the light of a scene's sprites in each pixel. */
#ifndef HW_SCENE_PICTURE_ACCUMULATION_H
#define HW_SCENE_PICTURE_ACCUMULATION_H

#include "scene/picture/view.h"
#include "scene/sprites/sprites.h"

/* Rows run from the bottom up. All zero is empty. */
typedef struct hw_light {
    /* Floats: a plane of the bodies that are drawn where they are, in units of the mean mass. Unless the
     * colouring is by density, three more follow, of that times red, green and blue. */
    hw_buffer web;
    size_t planes;
    /* The other bodies, as in glow.h. It has no data if no galaxy has a shape. */
    hw_buffer glow;
} hw_light;

/* Collective. */
hw_status hw_light_accumulate(hw_light *light, const hw_layout *layout, hw_coloring coloring, hw_view view,
                              hw_error *error);
void hw_light_free(hw_light *light);

#endif
