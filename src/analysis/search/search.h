/* Range and nearest-neighbour searches among particles where they are now, in a tree of bounding boxes for
 * each kind. A tree is built when it is first wanted after a move, over the particles in the order in which
 * they are stored. Where that order proves poor, as it does for wells and inside a dense clump, a sorted copy
 * takes over. */
#ifndef HW_ANALYSIS_SEARCH_SEARCH_H
#define HW_ANALYSIS_SEARCH_SEARCH_H

#include "halowell/game.h"
#include "particles/store.h"
#include "particles/tree/subset_search.h"

typedef struct hw_kind_search {
    hw_subset_search copy; /* whose tree is over the table itself, unless it is sorted */
    bool is_sorted;
    uint64_t moves, fits; /* of the store and of an open store's lattice view, when the tree was built */
    uint64_t tested;      /* points, since then */
} hw_kind_search;

/* All zero is ready for use. */
typedef struct hw_search {
    hw_kind_search of[HW_KIND_COUNT];
} hw_search;

void hw_search_free(hw_search *search);

/* Where to search, and the buffer that the results go into. Points given to the calls below must be finite.
 */
typedef struct hw_search_scope {
    hw_search *search;
    hw_store *store;
    hw_kinds kinds;
    hw_buffer *results;
    /* An open store has trees only on a lattice view, which repays its cost if many searches have one radius.
     * This is the view's range, at least twice that radius. With 0, every particle is tried. */
    double view_range;
} hw_search_scope;

hw_status hw_search_within(hw_search_scope scope, const double centre[3], double radius, hw_ids *found,
                           hw_error *error);
hw_status hw_search_rectangle(hw_search_scope scope, const double low[3], const double high[3], hw_ids *found,
                              hw_error *error);

/* The scope must hold at least `count` particles. */
hw_status hw_search_nearest(hw_search_scope scope, const double point[3], size_t count, hw_neighbour *nearest,
                            hw_error *error);

#endif
