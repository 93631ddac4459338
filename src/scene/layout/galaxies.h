/* Where each galaxy is drawn, how large, and which way it faces; and the tail behind each satellite. */
#ifndef HW_SCENE_LAYOUT_GALAXIES_H
#define HW_SCENE_LAYOUT_GALAXIES_H

#include "analysis/galaxy_index/index.h"
#include "particles/tree/search_tree.h"
#include "scene/layout/density_map.h"

/* How the stars of one row of the catalogue are drawn. */
typedef struct hw_placement {
    hw_point centre;      /* where its well is now */
    float radius;         /* 0: it has no shape */
    float full_radius;    /* that it would have with no neighbour */
    float capture_radius; /* its stars within this are drawn in the shape */
    float capture_share;  /* and so is this part of the others */
    float stars;          /* how many it holds or, for a satellite, about how many it handed over */
    float spacing;        /* its radius over the root of that count */
    float axes[2][3][3];  /* the rotation and scale of a still shape, and of a disc */
    float disc_share;     /* of its stars */
    float tint[3];        /* its colour by galaxy */
    hw_galaxy_type type;
    uint32_t first_stream, stream_count;
    float stream_share; /* of its stars */
    float tail[2];      /* from a satellite to the end of its tidal tail; 0 if it has none */
    float tail_reach;   /* its stars within this of it are drawn in the tail */
} hw_placement;

/* All zero is empty. */
typedef struct hw_galaxy_layout {
    const hw_space *space;
    const hw_catalogue *catalogue;
    float growth;
    /* With no diffuse matter the stars are all that shows the web, so few are moved far from their places. */
    bool stars_show_web;
    hw_buffer placements;  /* one for each row of the catalogue */
    hw_buffer shaped_rows; /* uint32: the rows that have shapes, in Hilbert order, then their x and y */
    size_t shaped_count;
    hw_search_tree tree; /* over those */
} hw_galaxy_layout;

enum { HW_GALAXIES_PER_TASK = 64 };

typedef struct hw_animation {
    double time;  /* that discs turn and streams flow by; a universe's life lasts 1 */
    float growth; /* from 0 to 1: how much of its full size a galaxy has */
} hw_animation;

hw_status hw_galaxies_place(hw_galaxy_layout *galaxies, const hw_store *store, const hw_index *index,
                            const hw_density_map *map, hw_animation animation, hw_error *error);
void hw_galaxy_layout_free(hw_galaxy_layout *galaxies);

static inline hw_placement *hw_placement_of(const hw_galaxy_layout *galaxies, size_t row) {
    return (hw_placement *)galaxies->placements.data + row;
}

#endif
