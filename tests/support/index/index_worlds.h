/* Seeded random worlds that put the galaxy index in each of its hard cases. */
#ifndef TESTS_SUPPORT_INDEX_INDEX_WORLDS_H
#define TESTS_SUPPORT_INDEX_INDEX_WORLDS_H

#include "support/sample.h"

typedef enum index_layout {
    LAYOUT_CLUMPS,
    LAYOUT_EVEN,
    LAYOUT_CORNER,  /* one clump, cut by every edge */
    LAYOUT_LATTICE, /* whole positions and masses: exact ties, where the sides are powers of two */
    LAYOUT_STACKED  /* several wells on each of a few points */
} index_layout;

typedef struct index_recipe {
    const char *name;
    double size[3];
    size_t bodies; /* stars, gas and dark matter */
    size_t wells;  /* sites and wells */
    index_layout layout;
    bool physical;
    double length_cm;
    double well_masses[2]; /* the least and the most; zeros give 0.3 to 300, across the floor */
    double body_masses[2]; /* zeros give 0.1 to 10 */
    double massless_wells; /* the share of them */
    double massless_bodies;
    hw_index_def index;
    double crowd; /* if set, there is one clump, of this width */
    double core;  /* if set, every site and well is in a clump's middle, of this width */
} index_recipe;

extern const index_recipe index_recipes[];
extern const size_t index_recipe_count;

/* Rows are shuffled and ids scrambled. Heavy stellar and data wells stand by, to be ignored. */
sample index_world(const index_recipe *recipe, uint64_t seed);

#endif
