/* Each model bids its phase-space density for the points that are bound to it, and the highest bid wins. The
 * search is by branch and bound: a list of models goes down the tree, and a model is dropped at a node where
 * it can beat no bid. Every instruction set gives the bids of a brute force. */
#ifndef HW_ANALYSIS_SUBHALOS_PHASE_SPACE_BIDDING_KERNELS_H
#define HW_ANALYSIS_SUBHALOS_PHASE_SPACE_BIDDING_KERNELS_H

#include "analysis/subhalos/phase_space/spherical_model.h"

/* A tie goes to the later bidder. */
typedef struct hw_bid {
    float log_density;
    uint32_t bidder;
} hw_bid;

typedef struct hw_bidder {
    hw_spherical_model model;
    hw_bid parent; /* the best of the last bids for its densest point from heavier models */
    bool active;
} hw_bidder;

/* The arrays for points have room for whole leaves. */
typedef struct hw_bidding {
    const hw_kd_tree *tree;
    hw_bidder *bidders;         /* the host first, which bids for every point */
    const uint32_t *satellites; /* the other bidders that are active; there is room for whole vectors */
    size_t satellite_count;
    uint32_t *peak_at; /* for each point: the active satellite whose densest point it is, or 0 */
    uint32_t *winners; /* for each point: an active bidder that is likely to win, and then the winner */
    /* Working space. For each point, its best bid and the least that could still matter; and for each node,
     * the least of those. */
    float *best, *point_floors, *node_floors;
} hw_bidding;

typedef struct hw_bidding_kernels {
    /* Finds the winners of a node's points, and the parents of the satellites whose peaks are there. */
    void (*run)(const hw_bidding *bidding, hw_kd_node node);
} hw_bidding_kernels;

HW_DECLARE_KERNELS(hw_bidding_kernels)

#endif
