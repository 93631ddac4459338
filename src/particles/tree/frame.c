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

typedef struct bounding {
    const hw_particle_set *set;
    hw_kind kind; /* unless the set has a subset */
    int dimensions;
} bounding;

/* Their highest coordinates, and then their lowest negated. */
static hw_totals bound_particles(void *context, size_t first, size_t end) {
    const bounding *job = context;
    const hw_particle_set *set = job->set;
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = first; i < end; i++) {
        hw_place place = set->subset ? set->subset[i] : hw_place_of(job->kind, i);
        for (int axis = 0; axis < 3 && axis < job->dimensions; axis++) {
            double at = hw_set_arrays(set, place)->precise[axis][hw_place_slot(place)];
            low[axis] = HW_MIN(low[axis], at);
            high[axis] = HW_MAX(high[axis], at);
        }
    }
    return (hw_totals){.greatest = {high[0], high[1], high[2], -low[0], -low[1], -low[2]}};
}

static void widen(range ranges[3], bounding job, size_t count, hw_workers *workers) {
    hw_totals found = hw_parallel_reduce(workers, count, bound_particles, &job);
    for (int axis = 0; axis < 3; axis++)
        ranges[axis] = (range){HW_MIN(ranges[axis].low, -found.greatest[3 + axis]),
                               HW_MAX(ranges[axis].high, found.greatest[axis])};
}

static void widen_by_set(range ranges[3], const hw_particle_set *set, int dimensions, hw_workers *workers) {
    if (set->subset) widen(ranges, (bounding){set, .dimensions = dimensions}, set->subset_count, workers);
    HW_FOR_KINDS(kind, set->subset ? 0 : HW_ALL_KINDS)
    widen(ranges, (bounding){set, kind, dimensions}, set->of[kind].count, workers);
}

hw_lattice_frame hw_frame_round(const hw_space *space, const hw_particle_set *one,
                                const hw_particle_set *other, hw_workers *workers) {
    hw_lattice_frame frame = {.on_lattice = !space->open};
    int dimensions = HW_MIN(space->dimensions, 3);
    range ranges[3] = {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}, {INFINITY, -INFINITY}};
    if (space->open) widen_by_set(ranges, one, dimensions, workers);
    if (space->open && other) widen_by_set(ranges, other, dimensions, workers);
    double width = 0, furthest = 0;
    for (int axis = 0; axis < dimensions && space->open; axis++) {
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
