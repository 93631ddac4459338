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

typedef struct widening {
    const hw_particle_set *set;
    hw_kind kind; /* unless the set has a subset */
    int dimensions;
    _Atomic double negative_low[3], high[3];
} widening;

static void raise_to(_Atomic double *greatest, double value) {
    double seen = atomic_load(greatest);
    while (value > seen && !atomic_compare_exchange_weak(greatest, &seen, value)) {
    }
}

static void widen_by_range(void *context, size_t first, size_t end) {
    widening *job = context;
    const hw_particle_set *set = job->set;
    range found[3] = {{INFINITY, -INFINITY}, {INFINITY, -INFINITY}, {INFINITY, -INFINITY}};
    for (size_t i = first; i < end; i++) {
        hw_place place = set->subset ? set->subset[i] : hw_place_of(job->kind, i);
        for (int axis = 0; axis < 3 && axis < job->dimensions; axis++) {
            double at = hw_set_arrays(set, place)->precise[axis][hw_place_slot(place)];
            found[axis] = (range){HW_MIN(found[axis].low, at), HW_MAX(found[axis].high, at)};
        }
    }
    for (int axis = 0; axis < 3; axis++) {
        raise_to(&job->negative_low[axis], -found[axis].low);
        raise_to(&job->high[axis], found[axis].high);
    }
}

static void widen(widening *job, const hw_particle_set *set, hw_workers *workers) {
    job->set = set;
    if (set->subset) hw_parallel_ranges(workers, set->subset_count, widen_by_range, job);
    HW_FOR_KINDS(kind, set->subset ? 0 : HW_ALL_KINDS) {
        job->kind = kind;
        hw_parallel_ranges(workers, set->of[kind].count, widen_by_range, job);
    }
}

hw_lattice_frame hw_frame_round(const hw_space *space, const hw_particle_set *one,
                                const hw_particle_set *other, hw_workers *workers) {
    hw_lattice_frame frame = {.on_lattice = !space->open};
    int dimensions = HW_MIN(space->dimensions, 3);
    widening all = {.dimensions = dimensions,
                    .negative_low = {-INFINITY, -INFINITY, -INFINITY},
                    .high = {-INFINITY, -INFINITY, -INFINITY}};
    if (space->open) widen(&all, one, workers);
    if (space->open && other) widen(&all, other, workers);
    range ranges[3];
    double width = 0, furthest = 0;
    for (int axis = 0; axis < dimensions && space->open; axis++) {
        ranges[axis] = (range){-all.negative_low[axis], all.high[axis]};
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
