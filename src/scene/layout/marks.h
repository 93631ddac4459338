/* The marks of the sites and wells. */
#ifndef HW_SCENE_LAYOUT_MARKS_H
#define HW_SCENE_LAYOUT_MARKS_H

#include "halowell/scene.h"
#include "scene/layout/galaxies.h"

/* All zero is empty. */
typedef struct hw_marks {
    hw_buffer list; /* hw_mark */
    size_t count;
    hw_buffer order; /* working space */
} hw_marks;

/* Collective: every rank gets all the marks. */
hw_status hw_marks_place(hw_marks *marks, const hw_store *store, const hw_index *index,
                         const hw_galaxy_layout *galaxies, hw_error *error);

#endif
