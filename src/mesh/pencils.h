/* The pencil decomposition of a mesh: the ranks form a grid over y and z, and each holds whole rows along x.
 * While there are planes enough, the grid is one rank wide and the pencils are slabs. */
#ifndef HW_MESH_PENCILS_H
#define HW_MESH_PENCILS_H

#include "base/ranks/ranks.h"

typedef struct hw_pencils {
    hw_ranks *ranks;
    int size[3];            /* of the whole mesh */
    int grain[3];           /* pencils start at multiples of this */
    int grid[3];            /* ranks along each axis; any that are left over hold nothing */
    int place[3];           /* this rank's in the grid */
    int first[3], count[3]; /* this rank's nodes */
} hw_pencils;

/* Rows that are neighbours along y stay together in groups of `rows_together`, which divides size[1]. */
hw_pencils hw_pencils_of(const int size[3], int rows_together, hw_ranks *ranks);

/* Along one axis: the first node of a place in the grid, and the place that holds a node. */
int hw_pencil_start(const hw_pencils *pencils, int axis, int place);
int hw_pencil_place(const hw_pencils *pencils, int axis, int node);

static inline int hw_pencil_rank(const hw_pencils *pencils, const int place[3]) {
    return place[1] + pencils->grid[1] * place[2];
}

static inline bool hw_pencil_has(const hw_pencils *pencils, int axis, int node) {
    return (unsigned)(node - pencils->first[axis]) < (unsigned)pencils->count[axis];
}

static inline size_t hw_pencil_rows(const hw_pencils *pencils) {
    return (size_t)pencils->count[1] * (size_t)pencils->count[2];
}

#endif
