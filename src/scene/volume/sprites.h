/* A volume's particles as sprites, with their colours and the key to those. */
#ifndef HW_SCENE_VOLUME_SPRITES_H
#define HW_SCENE_VOLUME_SPRITES_H

#include "scene/volume/marks.h"

/* What a world keeps between builds. All zero is empty. */
typedef struct hw_volume_state {
    hw_volume_mark_list marks;
    hw_buffer sprites;
    hw_buffer spacings; /* float, for each particle by row */
    uint64_t moves;     /* the store's, when those were found */
} hw_volume_state;

/* Fills in all of the volume but its age. `a` is the scale factor. */
hw_status hw_volume_sprites_build(hw_volume_state *state, hw_store *store, hw_volume_coloring coloring,
                                  double a, hw_volume *volume, hw_error *error);

void hw_volume_state_free(hw_volume_state *state);

#endif
