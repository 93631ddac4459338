/* Particle-particle (P2P) sums: a few targets against a list of sources, with cubic spline softening. */
#ifndef HW_SOLVER_FMM_PAIR_KERNELS_H
#define HW_SOLVER_FMM_PAIR_KERNELS_H

#include "solver/fmm/cells.h"
#include "solver/solver.h"

enum { HW_GROUP_SIZE = 128 }; /* the most targets that share an interaction list */

/* Sources near some targets: floats' bits, with positions about the same origin as the targets'. */
enum { HW_LIST_MASS = 3, HW_LIST_SOFTENING = 4, HW_LIST_FIELDS = 5, HW_LIST_LENGTH = 2048 };
typedef struct hw_source_list {
    _Alignas(64) uint32_t fields[HW_LIST_FIELDS][HW_LIST_LENGTH + 3 * HW_MOST_LANES];
    size_t count;
} hw_source_list;

typedef struct hw_pair_sums {
    _Alignas(64) float acceleration[3][HW_GROUP_SIZE];
    float strongest[HW_GROUP_SIZE]; /* the greatest of (both masses) / r^3 */
    float tide[HW_GROUP_SIZE];      /* the sum of (the source's) / r^3 */
    float phi[HW_GROUP_SIZE]; /* the negative potential, of the sources that are not on the target's own point
                               */
    float coincident[HW_GROUP_SIZE]; /* the mass of those that are, the target included */
} hw_pair_sums;

/* What is added to a pair's force over r because a mesh carries part of it, and to its negative potential
 * less that force times r^2. They are polynomials in r^2, lowest power first. */
typedef struct hw_pair_split {
    float force[HW_SPLIT_DEGREE + 2], phi[HW_SPLIT_DEGREE + 2];
} hw_pair_split;

typedef struct hw_pair_targets {
    _Alignas(64) float position[3][HW_GROUP_SIZE + HW_MOST_LANES];
    const float *mass, *softening;
    int dimensions;
    bool tides;                 /* whether `strongest` and `tide` are wanted */
    bool potentials;            /* likewise `phi` and `coincident` */
    bool mixed;                 /* whether any source could be softer than a target */
    const hw_pair_split *split; /* NULL without a cut-off */
    hw_pair_sums sums;
} hw_pair_targets;

typedef struct hw_pair_kernels {
    /* Adds to those targets' sums. It writes past the list's end. */
    void (*add)(hw_source_list *list, hw_pair_targets *targets, size_t first, size_t count);
} hw_pair_kernels;

HW_DECLARE_KERNELS(hw_pair_kernels)

/* Open worlds choose their unit of length so that no particle is this far from another. */
#define HW_BEYOND_ALL 0x1p24F

#endif
