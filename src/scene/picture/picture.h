/* Drawing a scene from above: a volume is seen along z. */
#ifndef HW_SCENE_PICTURE_PICTURE_H
#define HW_SCENE_PICTURE_PICTURE_H

#include "scene/layout/layout.h"
#include "scene/picture/image.h"

enum { HW_DEFAULT_PICTURE_SIZE = 1024, HW_LARGEST_PICTURE_SIZE = 8192 };

typedef struct hw_camera {
    hw_coloring coloring;
    int size;             /* pixels along the longer side */
    const hw_mark *near;  /* NULL: the whole world, or the part of a volume that a cut-out fills */
    const double *centre; /* NULL: the middle of that */
    double zoom;          /* 0: none */
    double slab;          /* the depth to draw, round the centre; 0: all */
    double width;         /* of a square, in place of the one that would be chosen; 0: none */
    bool bare;            /* without the scale bar and colour bar of physical data */
    bool comoving;        /* lengths are labelled as such */
} hw_camera;

/* Collective, and only the root gets pixels. The caller frees image->pixels whether or not this succeeds. */
hw_status hw_picture_draw(hw_image *image, const hw_layout *layout, hw_camera camera, hw_error *error);

#endif
