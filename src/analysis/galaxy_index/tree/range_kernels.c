/* The walk opens a batch of one level's nodes at a time, so that no branch depends on a single node. */
#include "analysis/galaxy_index/tree/range_kernels.h"

#include <float.h>

#include "analysis/galaxy_index/tree/node_vectors.h"
#include "base/maths.h"

enum { BATCH = 128 };

typedef struct range {
    const hw_candidate_tree *tree;
    hw_query_box box;
    float radius2;
    hw_range_visitor *visit;
    void *context;
} range;

HW_INLINE size_t open_node(const range *self, int level, uint32_t node, uint32_t *found, bool is_leaf) {
    size_t count = 0;
    for (size_t first = 0; first < HW_NODE_ENTRIES; first += HW_LANES) {
        vfloat gap2 =
            v_entry_gap2(&self->tree->levels[level][node], first, is_leaf, &self->box, self->tree->step, 3);
        count +=
            v_list_entries(found + count, node, first, v_choose_below(gap2, v_all(self->radius2), HW_LANES));
    }
    return count;
}

static void walk(const range *given, int level, const uint32_t *nodes, size_t node_count) {
    const range self = *given;
    uint32_t found[BATCH + HW_NODE_ENTRIES];
    for (size_t i = 0; i < node_count;) {
        size_t count = 0;
        for (; i < node_count && count < BATCH; i++)
            count += level == 0 ? open_node(&self, 0, nodes[i], found + count, true)
                                : open_node(&self, level, nodes[i], found + count, false);
        if (level > 0) {
            walk(given, level - 1, found, count);
            continue;
        }
        while (count > 0 && found[count - 1] >= self.tree->count) count--; /* the last leaf's spare entries */
        self.visit(self.context, found, count);
    }
}

static void visit_range(const hw_candidate_tree *tree, hw_point centre, double radius,
                        hw_range_visitor *visit, void *context) {
    double scaled = HW_MIN(radius / tree->unit, 1);
    range self = {
        tree, {.centre = centre}, (float)(scaled * scaled) * HW_DISTANCE_SLACK + FLT_MIN, visit, context};
    walk(&self, tree->top, &(uint32_t){0}, 1);
}

HW_DEFINE_KERNELS(hw_range_kernels) = {visit_range};
