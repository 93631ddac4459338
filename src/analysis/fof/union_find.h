/* Disjoint sets that many threads can join at once, without locks: union by compare-and-swap, and find with
 * path halving. A parent never comes after its child, so a set's root is its first member whatever the order
 * of the unions. */
#ifndef HW_ANALYSIS_FOF_UNION_FIND_H
#define HW_ANALYSIS_FOF_UNION_FIND_H

#include <stdatomic.h>
#include <stdint.h>

static inline uint32_t hw_parent_of(const _Atomic uint32_t *parents, uint32_t member) {
    return atomic_load_explicit(&parents[member], memory_order_relaxed);
}

static inline void hw_set_parent(_Atomic uint32_t *parents, uint32_t member, uint32_t parent) {
    atomic_store_explicit(&parents[member], parent, memory_order_relaxed);
}

/* A member that is not a root never becomes one, so any ancestor is a right parent, even if it is stale. */
static inline uint32_t hw_find_root(_Atomic uint32_t *parents, uint32_t member) {
    for (;;) {
        uint32_t parent = hw_parent_of(parents, member), grandparent = hw_parent_of(parents, parent);
        if (parent == grandparent) return parent;
        hw_set_parent(parents, member, grandparent);
        member = grandparent;
    }
}

static inline void hw_unite(_Atomic uint32_t *parents, uint32_t one, uint32_t other) {
    for (;;) {
        one = hw_find_root(parents, one);
        other = hw_find_root(parents, other);
        uint32_t first = one < other ? one : other, last = one < other ? other : one;
        if (first == last || atomic_compare_exchange_weak_explicit(
                                 &parents[last], &last, first, memory_order_relaxed, memory_order_relaxed))
            return;
    }
}

#endif
