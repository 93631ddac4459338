/* A packed R-tree over the sites and wells: runs of eight along the Hilbert curve make the leaves, and runs
 * of eight nodes make the level above. Each entry has the greatest mass below it as well as its bounding box,
 * so that a search can bound the attraction of everything there. */
#ifndef HW_ANALYSIS_GALAXY_INDEX_TREE_CANDIDATE_TREE_H
#define HW_ANALYSIS_GALAXY_INDEX_TREE_CANDIDATE_TREE_H

#include "base/scratch.h"
#include "base/sort.h"
#include "halowell/index.h"
#include "particles/space.h"

enum { HW_NODE_ENTRIES = 8, HW_MOST_NODE_LEVELS = 11 };

/* A pass over the candidates is short beside one over the bodies, so its tasks are small. */
enum { HW_ROWS_PER_TASK = 512 };

/* The mass of a spare entry, and of a candidate that another on the same point always beats. */
#define HW_NEVER_OWNS (-1.0)

/* A leaf's entries are candidates, and another node's are its children. */
typedef struct hw_candidate_node {
    uint32_t centre[3][HW_NODE_ENTRIES];
    union {
        float half[3][HW_NODE_ENTRIES]; /* in steps of the lattice, rounded up; -infinity for a spare entry */
        uint32_t rows[HW_NODE_ENTRIES]; /* of the catalogue, in a leaf */
    };
    double mass[HW_NODE_ENTRIES]; /* a candidate's is at least the floor */
} hw_candidate_node;

/* Entry e of a level's node n has the number 8 n + e. That is its child's number in the level below, or in a
 * leaf the candidate's place along the curve. All zero is empty. */
typedef struct hw_candidate_tree {
    size_t count;
    int top;                                        /* the root's level */
    hw_candidate_node *levels[HW_MOST_NODE_LEVELS]; /* leaves first */
    hw_buffer nodes;
    hw_buffer rows; /* uint32: the row at each place */

    /* Searches work in floats, with the longest side as the unit of length. */
    int dimensions;
    double unit;
    float step[3];
} hw_candidate_tree;

/* Squared distances in floats are within this factor of the true ones. */
#define HW_DISTANCE_SLACK 1.00001F

/* A half-width in floats is taken as this many times as wide, which covers its rounding. */
#define HW_HALF_SLACK 1.000001F

typedef struct hw_tree_source {
    const hw_space *space;
    size_t count;
    const hw_galaxy *rows;
    const hw_point *points; /* for each row */
    double floor;
    hw_keyed *order; /* working space, for three times the count */
} hw_tree_source;

hw_status hw_candidate_tree_build(hw_candidate_tree *tree, hw_tree_source source, hw_compute compute,
                                  hw_error *error);
void hw_candidate_tree_free(hw_candidate_tree *tree);

static inline hw_point hw_entry_centre(const hw_candidate_node *node, size_t entry) {
    return (hw_point){{node->centre[0][entry], node->centre[1][entry], node->centre[2][entry]}};
}

static inline hw_point hw_candidate_tree_point(const hw_candidate_tree *tree, size_t place) {
    return hw_entry_centre(&tree->levels[0][place / HW_NODE_ENTRIES], place % HW_NODE_ENTRIES);
}

#endif
