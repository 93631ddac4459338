/* The block that a volume is shown in, whose middle is the origin and whose longest side is the unit. */
#ifndef HW_SCENE_VOLUME_FRAME_H
#define HW_SCENE_VOLUME_FRAME_H

#include "particles/store.h"

typedef struct hw_volume_frame {
    double centre[3], side;
    float size[3];
    double box[3]; /* the world's sides; 0 where there is none */
    bool periodic;
} hw_volume_frame;

hw_volume_frame hw_volume_frame_of(const hw_store *store);

/* To the nearest image, unless the side is 0. */
static inline double hw_nearest_offset(double offset, double side) {
    return side > 0 ? offset - side * rint(offset / side) : offset;
}

/* A stray may be any distance away, and must still have a place that a float can square. */
static inline float hw_volume_frame_place(const hw_volume_frame *frame, int axis, double coordinate) {
    const double farthest = 1e6;
    double place = hw_nearest_offset(coordinate - frame->centre[axis], frame->box[axis]) / frame->side;
    return (float)(place < -farthest ? -farthest : place > farthest ? farthest : place);
}

/* Between two places in the frame. */
static inline double hw_volume_frame_offset(const hw_volume_frame *frame, int axis, double from, double to) {
    return hw_nearest_offset(to - from, frame->periodic ? frame->size[axis] : 0);
}

#endif
