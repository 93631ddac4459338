/* A dual tree walk, with union-find. Two nodes that are each known to be one group need only
 * one link between them, so a dense halo costs no more than a sparse one. Distances are in floats, and those
 * within rounding of the linking length are decided again in doubles. */
#include "analysis/fof/linking_kernels.h"

#include "analysis/box_gap.h"

/* Some of a leaf's members, as bits. */
typedef uint32_t member_mask;
_Static_assert(HW_LEAF_SIZE <= 32, "a leaf's members fit in a word");

/* Just under and just over the squared linking length, which is 1 in the tree's units, by more than rounding.
 */
static const float SURELY = 0.99999F, MAYBE = 1.00001F;

static const hw_tree_node *node_at(const hw_linking *job, uint32_t number) {
    return (const hw_tree_node *)job->tree->nodes.data + number;
}

HW_INLINE uint32_t take_first(member_mask *set) {
    uint32_t first = (uint32_t)__builtin_ctz(*set);
    *set &= *set - 1;
    return first;
}

/* The leaf's members that may be within a linking length of the box. `sure` gets those that certainly are. */
HW_INLINE member_mask near_box(const hw_linking *job, const hw_tree_node *leaf, hw_bounds box,
                               member_mask *sure) {
    member_mask maybe = *sure = 0;
    for (size_t i = 0; i < leaf->count; i += HW_LANES) {
        vfloat gap2 = v_gap2(job->tree->sorted.axes, leaf->first + i, box, job->tree->step);
        maybe |= v_choose_below(gap2, v_all(MAYBE), leaf->count - i) << i;
        *sure |= v_choose_below(gap2, v_all(SURELY), leaf->count - i) << i;
    }
    return maybe;
}

HW_INLINE member_mask friends_of(const hw_linking *job, uint32_t member, const hw_tree_node *leaf) {
    const hw_sorted *sorted = &job->tree->sorted;
    hw_point at = hw_sorted_point(sorted, member);
    member_mask friends, maybe = near_box(job, leaf, hw_bounds_at(sorted->axes, member), &friends);
    for (member_mask borderline = maybe & ~friends; borderline;) {
        uint32_t i = take_first(&borderline);
        if (hw_space_distance2(job->space, at, hw_sorted_point(sorted, leaf->first + i)) <= job->length2)
            friends |= 1U << i;
    }
    return friends;
}

/* Links a leaf's members by flood fill. Returns whether they form one group. */
static bool link_leaf(const hw_linking *job, const hw_tree_node *leaf) {
    int groups = 0;
    for (member_mask left = (member_mask)(((uint64_t)1 << leaf->count) - 1); left; groups++) {
        member_mask waiting = left & -left;
        uint32_t root = leaf->first + take_first(&left);
        while (waiting) {
            uint32_t member = leaf->first + take_first(&waiting);
            hw_set_parent(job->parents, member, root);
            if (!left) continue;
            /* Where few members have friends, this halves the pairs that are measured. */
            uint32_t done = (uint32_t)__builtin_ctz(left);
            const hw_tree_node rest = {.first = leaf->first + done, .count = leaf->count - done};
            member_mask found = (friends_of(job, member, &rest) << done) & left;
            waiting |= found;
            left &= ~found;
        }
    }
    return groups == 1;
}

static void link_leaves(const hw_linking *job, uint32_t one, uint32_t other) {
    const hw_tree_node *from = node_at(job, one), *to = node_at(job, other);
    member_mask sure;
    for (member_mask near = near_box(job, from, to->bounds, &sure); near;) {
        uint32_t member = from->first + take_first(&near);
        for (member_mask friends = friends_of(job, member, to); friends;) {
            hw_unite(job->parents, member, to->first + take_first(&friends));
            if (job->connected[other] && job->connected[one]) return;
            if (job->connected[other]) break;
        }
    }
}

static bool are_one_group(const hw_linking *job, uint32_t one, uint32_t other) {
    return job->connected[one] && job->connected[other] &&
           hw_find_root(job->parents, node_at(job, one)->first) ==
               hw_find_root(job->parents, node_at(job, other)->first);
}

static void link_between(const hw_linking *job, uint32_t one, uint32_t other) {
    const hw_tree_node *a = node_at(job, one), *b = node_at(job, other);
    if (hw_bounds_gap2(a->bounds, b->bounds, job->tree->step, HW_WIDER) >= MAYBE ||
        are_one_group(job, one, other))
        return;
    if (a->children && (!b->children || hw_bounds_size2(a->bounds) > hw_bounds_size2(b->bounds)))
        for (uint32_t child = 0; child < 2; child++) link_between(job, a->children + child, other);
    else if (b->children)
        for (uint32_t child = 0; child < 2; child++) link_between(job, one, b->children + child);
    else
        link_leaves(job, one, other);
}

static void link_within(const hw_linking *job, uint32_t number) {
    const hw_tree_node *node = node_at(job, number);
    if (!node->children) {
        job->connected[number] = link_leaf(job, node);
        return;
    }
    for (uint32_t child = 0; child < 2; child++) link_within(job, node->children + child);
    link_between(job, node->children, node->children + 1);
    job->connected[number] = are_one_group(job, node->children, node->children + 1);
}

/* On the way down from the root, what comes after the branch is each second child that is not taken. */
static void link_onward(const hw_linking *job, uint32_t branch) {
    for (uint32_t number = 0; number != branch;) {
        uint32_t second = node_at(job, number)->children + 1;
        number = node_at(job, branch)->first < node_at(job, second)->first ? second - 1 : second;
        if (number != second) link_between(job, branch, second);
    }
}

HW_DEFINE_KERNELS(hw_linking_kernels) = {link_within, link_onward};
