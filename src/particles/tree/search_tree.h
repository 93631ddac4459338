/* A tree of bounding boxes over runs of points. Any order gives right answers; Morton order gives them fast.
 */
#ifndef HW_PARTICLES_TREE_SEARCH_TREE_H
#define HW_PARTICLES_TREE_SEARCH_TREE_H

#include "base/memory.h"
#include "particles/space.h"

enum { HW_SEARCH_TREE_MOST_LEVELS = 16 };

typedef struct hw_search_tree {
    const uint32_t *axes[3]; /* the points, which the tree does not own */
    size_t count;
    hw_buffer boxes;
    int levels;
    size_t level_start[HW_SEARCH_TREE_MOST_LEVELS + 1]; /* in `boxes`, leaves first */
} hw_search_tree;

hw_status hw_search_tree_build(hw_search_tree *tree, const hw_space *space, const uint32_t *const axes[3],
                               size_t count, hw_error *error);
void hw_search_tree_free(hw_search_tree *tree);

typedef void hw_search_tree_visitor(void *context, size_t point, double distance2);

/* Visits exactly the points whose squared distance from the centre is at most radius2, in their order.
 * Returns how many points it has tested. */
size_t hw_search_tree_visit(const hw_search_tree *tree, const hw_space *space, hw_point centre,
                            double radius2, hw_search_tree_visitor *visit, void *context);

/* The same for a search for nearest neighbours: nearer boxes come first, and the visitor may lower *radius2.
 */
size_t hw_search_tree_approach(const hw_search_tree *tree, const hw_space *space, hw_point centre,
                               const double *radius2, hw_search_tree_visitor *visit, void *context);

#endif
