/* Tiles of space that hold a few thousand bodies each: the leaves of a quadtree or octree that is built from
 * a sample of the bodies. They only decide which bodies are searched together. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_OWNERS_TILES_H
#define HW_ANALYSIS_GALAXY_INDEX_OWNERS_TILES_H

#include "particles/store.h"

/* A cell's link is its tile, or if it is split the complement of where its children's links start. A child's
 * place among its siblings has a bit for each axis. */
typedef struct hw_body_tiles {
    size_t count;
    int32_t *links;
    uint32_t top_across; /* a power of two */
    int32_t *top;        /* the link that covers each cell of a grid with that many across, x fastest */
} hw_body_tiles;

/* For that many bodies: the most tiles that there can be, and the words of memory that they need. */
size_t hw_body_tiles_most(size_t bodies);
size_t hw_body_tiles_words(size_t bodies);

hw_body_tiles hw_body_tiles_make(const hw_store *store, hw_kinds bodies, uint32_t *memory);

#endif
