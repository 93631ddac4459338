/* Draws a star of a galaxy, stream or tail as a Gaussian splat as wide as its spacing, and a sharp point. */
#ifndef HW_SCENE_PICTURE_GLOW_H
#define HW_SCENE_PICTURE_GLOW_H

#include "scene/layout/layout.h"
#include "scene/picture/view.h"

/* Light is summed in whole numbers that saturate, so that the order of the stars does not show. This much is
 * the surface brightness of white bodies at the mean density. */
enum { HW_GLOW_UNIT = 1 << 14 };

static inline bool hw_sprite_glows(const hw_sprite *sprite) {
    return sprite->role == HW_IN_GALAXY || sprite->role == HW_IN_STREAM || sprite->role == HW_IN_TAIL;
}

static inline uint32_t hw_glow_sum(uint32_t light, uint32_t more) {
    return light + more < light ? UINT32_MAX : light + more;
}

/* From 0 in a view of the whole web to 1 in one that is close enough to show single stars. */
float hw_closeness(const hw_layout *layout, const hw_view *view);

typedef struct hw_glow {
    uint32_t *rgb; /* three values for each pixel */
    bool shared;   /* other threads add to them too */
} hw_glow;

void hw_glow_add(hw_glow glow, const hw_view *view, const hw_layout *layout, const hw_sprite *sprite,
                 uint64_t id);

#endif
