/* The tree walk of the fast multipole method (FMM), for one branch of the targets.
 *
 * Going down the targets' tree, each cell takes the source cells that are far enough into its local expansion
 * (M2L), and hands the rest on to its children, as in Dehnen's dual tree walk. A leaf takes what is left as
 * particles (P2P), or as pseudo-particles where the source is small but the leaf is not, or lies within its
 * softening. SWIFT's theory notes, "Multipole acceptance criterion", describe the method and opening criteria
 * of this kind. */
#ifndef HW_SOLVER_FMM_TREE_WALK_KERNELS_H
#define HW_SOLVER_FMM_TREE_WALK_KERNELS_H

#include "solver/fmm/expansion_kernels.h"
#include "solver/fmm/pair_kernels.h"

/* However far a cell is, the split force changes over this part of the cut-off. */
#define HW_CUTOFF_SCALE 0.5F

/* A source may stand in for its particles where its estimated error is under `relative` of its own force, or
 * under `absolute` of a force that stands for the target's whole one. */
typedef struct hw_tolerance {
    float relative, absolute;
} hw_tolerance;

typedef struct hw_tree_walk {
    const hw_cell_tree *sources, *targets;
    const hw_particle_set *results; /* that the targets came from */
    hw_isa isa;
    const hw_pair_split *split; /* NULL without a cut-off, and then so is the next */
    const hw_mesh_derivatives *mesh;
    double mesh_self_phi; /* what the mesh gives a unit mass of its own negative potential */
    hw_tolerance expansions, pseudo_particles;
    /* A group of targets whose estimated error is over this part of its accelerations is walked again, with
     * tolerances that are set by those. It may be infinite. */
    float accuracy;
    float widest_group;   /* a half diagonal that keeps a group to one image of each source */
    float per_separation; /* and one, over its least softening or separation, that keeps its floats precise
                             enough */
    float max_softening;  /* of any source */
    hw_detail detail;
    bool omega2_from_acceleration; /* see hw_solver_is_smooth */
    bool adding; /* to the targets' accelerations and potentials, rather than setting them */
} hw_tree_walk;

typedef struct hw_walk_sums {
    double energy, mass, mass_squares;
    float max_omega2; /* of those that can move */
    uint64_t work;    /* in about the time of one pair */
} hw_walk_sums;

enum { HW_LIST_LEVELS = 4, HW_CANDIDATE_POOL = 1 << 15 };

/* One worker's space. */
typedef struct hw_walk_space {
    hw_source_list lists[HW_LIST_LEVELS];
    hw_pair_targets targets;
    float given[3][HW_GROUP_SIZE]; /* the accelerations that the targets' sums are added to */
    hw_far_list far;
    uint32_t waiting[(HW_MAX_TREE_DEPTH + 4) * HW_MOST_LANES]; /* source cells that are yet to be judged */
    uint32_t candidates[HW_CANDIDATE_POOL]; /* that each cell on the way down has handed on */
} hw_walk_space;

typedef struct hw_tree_walk_kernels {
    /* The space's first candidates are the roots of the sources' trees that can be in range. */
    hw_walk_sums (*walk_branch)(const hw_tree_walk *walk, uint32_t node, size_t roots, hw_walk_space *space);
} hw_tree_walk_kernels;

HW_DECLARE_KERNELS(hw_tree_walk_kernels)

#endif
