/* The direct pull on one vector of targets, for the kernels. */
#ifndef HW_SOLVER_CLASSIC_DIRECT_LANES_H
#define HW_SOLVER_CLASSIC_DIRECT_LANES_H

#include "base/simd/gather.h"
#include "base/simd/runs.h"
#include "solver/classic/direct_kernels.h"

/* Keeps an unsoftened near miss finite. */
static const float MAX_OMEGA2 = 1e30F;

typedef struct target_lanes {
    vuint x, y;
    vfloat ax, ay, omega2;
} target_lanes;

HW_INLINE target_lanes target_at(const hw_targets *targets, size_t i) {
    return (target_lanes){.x = v_load_bits(targets->x + i), .y = v_load_bits(targets->y + i)};
}

HW_INLINE void store_results(const hw_targets *targets, size_t i, target_lanes target) {
    v_store(targets->acceleration[0] + i, v_load(targets->acceleration[0] + i) + target.ax);
    v_store(targets->acceleration[1] + i, v_load(targets->acceleration[1] + i) + target.ay);
    if (targets->omega2) v_store(targets->omega2 + i, target.omega2);
}

/* A well beyond the fade adds exactly 0, so what else a list holds changes no bit. */
HW_INLINE void add_well(target_lanes *target, const hw_direct_sum *sum, vquad source, vint active) {
    vfloat dx = v_separation((vuint)source.field[0], target->x, sum->step[0]);
    vfloat dy = v_separation((vuint)source.field[1], target->y, sum->step[1]);
    vfloat distance2 = dx * dx + dy * dy;
    vfloat distance = v_sqrt(distance2);
    vfloat faded_mass = v_max(1 - distance * sum->fade, v_all(0)) * source.field[2];
    /* At a distance of 0 this is MAX_OMEGA2, which adds nothing to the acceleration. */
    vfloat omega2 =
        v_keep(active, v_min(faded_mass / ((distance2 + source.field[3]) * distance), v_all(MAX_OMEGA2)));
    target->ax += omega2 * dx;
    target->ay += omega2 * dy;
    target->omega2 += v_keep_where_positive(distance2, omega2);
}

/* The cell of the lists that each target is in. */
HW_INLINE vuint list_cell_of(const hw_bins *bins, vuint x, vuint y) {
    vfloat across;
    return (vuint)(v_cell_of(y, bins->size[1], &across) * bins->size[0] +
                   v_cell_of(x, bins->size[0], &across));
}

/* The length of the longest of the lanes' lists, negated if they all start at one place and are that long. */
HW_INLINE int32_t longest_list(vint first, vint end) {
    int32_t longest = (int32_t)v_greatest(v_float(end - first));
    return longest * (1 - 2 * !v_any((first != first[0]) | (end != end[0])));
}

/* Each lane meets the wells that items[first .. end - 1] number. */
HW_INLINE void add_listed_wells(target_lanes *target, const hw_direct_sum *sum, const uint32_t *items,
                                vint first, vint end, int32_t longest) {
    for (int32_t turn = 0; turn < -longest; turn++)
        add_well(target, sum, v_all_quads(&sum->sources[items[first[0] + turn]]), v_all_ints(-1));
    for (int32_t turn = 0; turn < longest; turn++) {
        vint at = first + turn, active = at < end;
        add_well(target, sum, v_gather_listed(sum->sources, items, at & active), active);
    }
}

/* The squared distance from each point to the rectangle. */
HW_INLINE vfloat gap2_to(const hw_direct_sum *sum, hw_rectangle around, vuint x, vuint y) {
    vfloat gap2 = {0};
    for (int axis = 0; axis < 2; axis++) {
        vfloat apart =
            v_separation(axis ? y : x, (vuint)v_all_ints((int32_t)around.centre[axis]), sum->step[axis]);
        vfloat gap = v_max(v_abs(apart) - around.half[axis], v_all(0));
        gap2 = axis ? gap2 + gap * gap : gap * gap;
    }
    return gap2;
}

#endif
