/* The marks of a volume's halos and satellites, and which of them a tap means. */
#ifndef HW_SCENE_VOLUME_MARKS_H
#define HW_SCENE_VOLUME_MARKS_H

#include "halowell/volume.h"
#include "scene/volume/frame.h"

/* All zero is empty. */
typedef struct hw_volume_mark_list {
    hw_buffer rows;
    size_t count;
    hw_buffer mark_of; /* int32, for each particle by row */
    hw_volume_frame frame;
    uint64_t moves; /* the store's, when they were found */
} hw_volume_mark_list;

/* From halos and subhalos that have just been found in the store. */
hw_status hw_volume_marks_build(hw_volume_mark_list *list, hw_store *store, const hw_halos *halos,
                                const hw_subhalos *subhalos, hw_error *error);

int32_t hw_volume_marks_pick(const hw_volume_mark_list *list, const hw_volume_tap *tap);

#endif
