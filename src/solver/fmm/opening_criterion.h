/* For the tree walk: which source cells may stand in for their particles, a vector of them at a time. */
#ifndef HW_SOLVER_FMM_OPENING_CRITERION_H
#define HW_SOLVER_FMM_OPENING_CRITERION_H

#include "base/simd/gather.h"
#include "solver/fmm/offsets.h"
#include "solver/fmm/tree_walk_kernels.h"

/* An expansion converges only while the two radii are under the distance. This much of it leaves a margin. */
static const float WIDEST_ANGLE = 0.85F;

/* An angle that is all the target's errs more than one that two cells share. So a source counts as at least
 * this part of the target's size, which matters where one small source gives most of the force, as a star
 * does. */
static const float SMALLEST_SOURCE = 0.2F;

/* The split force stops at the cut-off, with a kink, and an expansion does not. Across it, errors grow as if
 * from this distance, and the kink adds to them. */
static const float ACROSS_CUTOFF_SCALE = 0.5F;

/* However near a cell is, the force is smooth over the first part of the softening, and strongest at the
 * second. */
static const float SOFTENING_SCALE = 0.2F, SOFTENING_PEAK = 0.45F;

/* In and round the softening the force is weak and its spline has knots, so errors are this many times as
 * large. */
static const float SOFTENED_ERROR = 3;

/* For pseudo-particles a cell counts as large as a ball of its size is, and never much smaller than it really
 * is. */
static const float RADIUS_PER_SIZE = 1.2F, LEAST_PER_RADIUS = 0.8F;

/* Past this relative error a pseudo-particle could land among the targets. */
static const float WORST_PSEUDO_ERROR = 0.24F;

/* Gives unsoftened particles on one point a scale, so that they too are taken together. */
static const float LEAST_SOFTENING = 1e-12F;

/* With no more particles than this, a cell's own cost little more than its 8 pseudo-particles. */
enum { FEW_PARTICLES = 16 };

/* Some targets: a cell, or a part of one. */
typedef struct target_cell {
    uint32_t centre[3];
    float half[3], offset[3], radius; /* as in hw_cell */
    float coherence; /* how much more than at random its sources' errors add up, going by its shape */
    float size;      /* the radius times the stretch */
    bool expands;    /* whether it has a local expansion */
    float min_softening, max_softening;
    /* The parts of a source's own force that its error may be, and the errors that are allowed whatever that
     * is. */
    float expansion_part, pseudo_part, expansion_error, pseudo_error;
} target_cell;

/* A vector of source cells, as seen from a target. */
typedef struct source_cells {
    vuint number, link, count;
    vfloat apart[3];      /* between the centres of mass */
    vfloat box_distance2; /* from the target's box to the source's centre of mass */
    vfloat distance, inverse;
    vfloat radius, size, mass, min_softening, max_softening;
    vint in_range;
} source_cells;

HW_INLINE source_cells look_at(const hw_tree_walk *walk, const target_cell *target, const uint32_t *numbers,
                               size_t count) {
    const hw_cell *cells = walk->sources->cells.data;
    const vquad box = v_gather_quads(cells->centre, sizeof *cells, numbers),
                half = v_gather_quads(cells->half, sizeof *cells, numbers),
                sphere = v_gather_quads(cells->offset, sizeof *cells, numbers),
                rest = v_gather_quads(&cells->mass, sizeof *cells, numbers);
    source_cells seen = {v_load_bits(numbers),           (vuint)box.field[3],           (vuint)rest.field[3],
                         .radius = sphere.field[3],      .size = rest.field[1],         .mass = rest.field[0],
                         .min_softening = rest.field[2], .max_softening = half.field[3]};
    vfloat gap2 = {0}, distance2 = {0};
    for (int axis = 0; axis < 3; axis++) {
        vfloat centres =
            v_separation((vuint)box.field[axis], (vuint)v_all_ints((int32_t)target->centre[axis]),
                         walk->sources->tree.step[axis]);
        vfloat gap = v_max(v_abs(centres) - half.field[axis] - target->half[axis], v_all(0));
        vfloat beyond = v_max(v_abs(centres + sphere.field[axis]) - target->half[axis], v_all(0));
        seen.apart[axis] = centres + (sphere.field[axis] - target->offset[axis]);
        gap2 = v_fma(gap, gap, gap2);
        seen.box_distance2 = v_fma(beyond, beyond, seen.box_distance2);
        distance2 = v_fma(seen.apart[axis], seen.apart[axis], distance2);
    }
    seen.distance = v_sqrt(distance2);
    seen.inverse = 1 / v_max(seen.distance, v_all(HW_LEAST_RADIUS));
    seen.in_range = v_within(0, count) & (gap2 < (walk->mesh ? 1 : INFINITY));
    return seen;
}

/* The sources that pass a criterion, and the estimated error of each. */
typedef struct verdict {
    vint passes;
    vfloat error;
} verdict;

/* An expansion is off by about the source's force times the angle that the two cells span, to the power of
 * its order. It is of the unsoftened force, so the cells must lie further apart than any softening. */
HW_INLINE verdict judge_expansions(const hw_tree_walk *walk, const target_cell *target,
                                   const source_cells *seen) {
    vfloat radii = seen->radius + target->radius, inverse = seen->inverse;
    if (walk->mesh)
        inverse =
            v_select(seen->distance + radii > 1, v_max(inverse, v_all(1 / ACROSS_CUTOFF_SCALE)), inverse);
    vfloat sizes = v_max(seen->size, v_all(SMALLEST_SOURCE * target->size)) + target->size;
    vfloat angle = sizes * inverse, part = angle;
    for (int order = 1; order < HW_ORDER; order++) part *= angle;
    if (walk->mesh) {
        vfloat across = v_max(radii - v_abs(1 - seen->distance), v_all(0));
        part += across * across * across / (radii * radii + HW_LEAST_RADIUS);
    }
    vfloat error = part * (seen->mass * seen->inverse * seen->inverse);
    vint apart = (radii * inverse < WIDEST_ANGLE) &
                 (seen->distance - radii >= v_max(seen->max_softening, v_all(target->max_softening)));
    return (verdict){seen->in_range & apart &
                         ((part < target->expansion_part) | (error < target->expansion_error)),
                     error};
}

/* Pseudo-particles are off by about size^3 / scale^2, where the force changes over `scale`. Within the
 * softening that is no longer the distance, but the force itself still grows with the distance. */
HW_INLINE verdict judge_pseudo_particles(const hw_tree_walk *walk, const target_cell *target,
                                         const source_cells *seen) {
    vfloat distance = v_max(v_sqrt(seen->box_distance2), seen->distance - target->radius);
    vfloat softening = v_max(seen->min_softening, v_all(HW_MAX(target->min_softening, LEAST_SOFTENING)));
    /* A cell whose softenings are uneven has no pseudo-particles for targets that could feel the difference.
     */
    vint can = (seen->size < INFINITY) & ((seen->count == 0) | (seen->count > FEW_PARTICLES)) &
               ((softening >= seen->max_softening) | (distance - seen->radius >= seen->max_softening));
    vfloat near = walk->mesh ? v_min(distance, v_all(HW_CUTOFF_SCALE)) : distance;
    vfloat size = v_max(seen->size * RADIUS_PER_SIZE, seen->radius * LEAST_PER_RADIUS);
    vfloat angle = size / v_max(near, SOFTENING_SCALE * softening);
    vfloat part = angle * angle * (size / v_max(near, seen->radius));
    part = v_select(near < 1.4F * softening, SOFTENED_ERROR * part, part);
    vfloat inverse = 1 / v_max(distance, SOFTENING_PEAK * softening);
    vfloat error = part * (seen->mass * inverse * inverse) * (v_max(distance, seen->radius) * inverse);
    return (verdict){
        can & ((part < target->pseudo_part) | ((error < target->pseudo_error) & (part < WORST_PSEUDO_ERROR))),
        error};
}

#endif
