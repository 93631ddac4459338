#include "particles/tree/frame.h"

#include <math.h>

bool hw_set_is_precise(const hw_particle_set *set) {
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        if (set->of[kind].count > 0) return set->of[kind].precise[0] != NULL;
    }
    return set->of[0].precise[0] != NULL;
}

typedef struct range {
    double low, high;
} range;

static range widened(range so_far, const hw_particle_set *set, int axis) {
    for (size_t i = 0; set->subset && i < set->subset_count; i++) {
        double at = hw_set_arrays(set, set->subset[i])->precise[axis][hw_place_slot(set->subset[i])];
        so_far = (range){HW_MIN(so_far.low, at), HW_MAX(so_far.high, at)};
    }
    HW_FOR_KINDS(kind, set->subset ? 0 : HW_ALL_KINDS) {
        const double *at = set->of[kind].precise[axis];
        for (size_t i = 0; i < set->of[kind].count; i++)
            so_far = (range){HW_MIN(so_far.low, at[i]), HW_MAX(so_far.high, at[i])};
    }
    return so_far;
}

hw_lattice_frame hw_frame_round(const hw_space *space, const hw_particle_set *one,
                                const hw_particle_set *other) {
    hw_lattice_frame frame = {.on_lattice = !space->open};
    int dimensions = HW_MIN(space->dimensions, 3);
    range ranges[3];
    double width = 0, furthest = 0;
    for (int axis = 0; axis < dimensions && space->open; axis++) {
        range all = widened((range){INFINITY, -INFINITY}, one, axis);
        ranges[axis] = other ? widened(all, other, axis) : all;
        if (ranges[axis].low > ranges[axis].high) ranges[axis] = (range){0, 0};
        width = fmax(width, ranges[axis].high - ranges[axis].low);
        furthest = fmax(furthest, fabs(ranges[axis].low));
    }
    /* One point has no width to go by. Otherwise this keeps the count of steps from 0 within 64 bits. */
    width = width > 0 ? fmax(width, furthest * 0x1p-30) : (furthest > 0 ? furthest : 1) * 0x1p30;
    for (int axis = 0; axis < dimensions; axis++) {
        /* A little over the width, so that rounding down to the lattice cannot take it past half. */
        frame.step[axis] =
            !space->open ? space->step[axis] : ldexp(1, (isnormal(width) ? ilogb(1.001 * width) : 0) - 30);
        frame.per_step[axis] = 1 / frame.step[axis];
        if (space->open)
            frame.shift[axis] = 0 - (uint32_t)(int64_t)floor(ranges[axis].low * frame.per_step[axis]);
    }
    return frame;
}
