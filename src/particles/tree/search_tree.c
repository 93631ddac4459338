#include "particles/tree/search_tree.h"

#include "base/maths.h"

enum { LEAF_POINTS = 8, CHILDREN = 4 };

typedef struct box {
    hw_point low, high;
} box;

static const box EMPTY_BOX = {{{UINT32_MAX, UINT32_MAX, UINT32_MAX}}, {{0, 0, 0}}};

static hw_point point_at(const hw_search_tree *tree, const hw_space *space, size_t i) {
    return (hw_point){{tree->axes[0][i], tree->axes[1][i], space->dimensions == 3 ? tree->axes[2][i] : 0}};
}

static void widen(box *whole, box part) {
    for (int axis = 0; axis < 3; axis++) {
        whole->low.at[axis] = HW_MIN(whole->low.at[axis], part.low.at[axis]);
        whole->high.at[axis] = HW_MAX(whole->high.at[axis], part.high.at[axis]);
    }
}

static size_t level_size(const hw_search_tree *tree, int level) {
    return tree->level_start[level + 1] - tree->level_start[level];
}

hw_status hw_search_tree_build(hw_search_tree *tree, const hw_space *space, const uint32_t *const axes[3],
                               size_t count, hw_error *error) {
    *tree = (hw_search_tree){.axes = {axes[0], axes[1], axes[2]}, .count = count, .boxes = tree->boxes};
    for (size_t size = hw_divide_up(count, LEAF_POINTS);; size = hw_divide_up(size, CHILDREN)) {
        tree->level_start[tree->levels + 1] = tree->level_start[tree->levels] + size;
        tree->levels++;
        if (size <= CHILDREN) break;
    }
    HW_TRY(hw_buffer_reserve(&tree->boxes, tree->level_start[tree->levels], sizeof(box), error));
    box *boxes = tree->boxes.data;
    for (size_t leaf = 0; leaf < level_size(tree, 0); leaf++) {
        box whole = EMPTY_BOX;
        for (size_t i = leaf * LEAF_POINTS; i < HW_MIN(count, (leaf + 1) * LEAF_POINTS); i++)
            widen(&whole, (box){point_at(tree, space, i), point_at(tree, space, i)});
        boxes[leaf] = whole;
    }
    for (int level = 1; level < tree->levels; level++) {
        box *parents = boxes + tree->level_start[level];
        for (size_t i = 0; i < level_size(tree, level); i++) parents[i] = EMPTY_BOX;
        for (size_t i = 0; i < level_size(tree, level - 1); i++)
            widen(&parents[i / CHILDREN], boxes[tree->level_start[level - 1] + i]);
    }
    return HW_OK;
}

void hw_search_tree_free(hw_search_tree *tree) {
    hw_buffer_free(&tree->boxes);
}

typedef struct search {
    const hw_search_tree *tree;
    const hw_space *space;
    hw_point centre;
    const double *radius2;
    hw_search_tree_visitor *visit;
    void *context;
} search;

/* Rounds as a point's distance does, so no point in the box is nearer. */
static double distance2_to(const search *query, const box *bounds) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t at = query->centre.at[axis], low = bounds->low.at[axis], high = bounds->high.at[axis];
        uint32_t outside = HW_MIN(low - at, at - high);
        double gap = (outside & -(uint32_t)(at - low > high - low)) * query->space->step[axis];
        sum += gap * gap;
    }
    return sum;
}

static size_t search_leaf(const search *query, size_t leaf) {
    for (size_t i = leaf * LEAF_POINTS; i < HW_MIN(query->tree->count, (leaf + 1) * LEAF_POINTS); i++) {
        double distance2 =
            hw_space_distance2(query->space, point_at(query->tree, query->space, i), query->centre);
        if (distance2 <= *query->radius2) query->visit(query->context, i, distance2);
    }
    return LEAF_POINTS;
}

static size_t search_children(const search *query, int level, size_t parent, bool nearer_first) {
    const box *boxes = (const box *)query->tree->boxes.data + query->tree->level_start[level];
    size_t end = HW_MIN(level_size(query->tree, level), (parent + 1) * CHILDREN), count = 0, tested = 0;
    struct {
        size_t number;
        double distance2;
    } near[CHILDREN];
    for (size_t i = parent * CHILDREN; i < end; i++) {
        double distance2 = distance2_to(query, &boxes[i]);
        if (distance2 > *query->radius2) continue;
        size_t at = count++;
        for (; nearer_first && at > 0 && near[at - 1].distance2 > distance2; at--) near[at] = near[at - 1];
        near[at].number = i;
        near[at].distance2 = distance2;
    }
    for (size_t i = 0; i < count && near[i].distance2 <= *query->radius2; i++)
        tested += level == 0 ? search_leaf(query, near[i].number)
                             : search_children(query, level - 1, near[i].number, nearer_first);
    return tested;
}

size_t hw_search_tree_visit(const hw_search_tree *tree, const hw_space *space, hw_point centre,
                            double radius2, hw_search_tree_visitor *visit, void *context) {
    return search_children(&(search){tree, space, centre, &radius2, visit, context}, tree->levels - 1, 0,
                           false);
}

size_t hw_search_tree_approach(const hw_search_tree *tree, const hw_space *space, hw_point centre,
                               const double *radius2, hw_search_tree_visitor *visit, void *context) {
    return search_children(&(search){tree, space, centre, radius2, visit, context}, tree->levels - 1, 0,
                           true);
}
