#include "particles/edit/box_fit.h"

#include "base/maths.h"
#include "particles/positions/bulk.h"

static const char AXES[] = "xyz";

/* Displaced particles and unwrapped halos stick out by less than this, in sides. A factor of h is more. */
static const double MARGIN = 0.25;

/* Wells that stay this close to the origin, as a fraction of the bodies' distance, are in too large a unit. A
 * few could lie there by chance, so they must be nearer. */
static const double SHRUNK = 0.01, SHRUNK_IF_FEW = 0.002;
enum { FEW_WELLS = 8 };

/* But a few are in their place if this share of the bodies is within this fraction of that distance of them,
 * as in a galaxy that is centred on 0. */
static const double CROWD_SHARE = 0.05, CROWD_RADIUS = 0.1;

void hw_input_bounds_join(hw_input_bounds *bounds, const hw_input_bounds *other) {
    for (int axis = 0; axis < 3 && other->count > 0; axis++) {
        bounds->low[axis] = bounds->count ? fmin(bounds->low[axis], other->low[axis]) : other->low[axis];
        bounds->high[axis] = bounds->count ? fmax(bounds->high[axis], other->high[axis]) : other->high[axis];
    }
    bounds->count += other->count;
}

void hw_input_bounds_add(hw_input_bounds *bounds, const double *positions, size_t count, size_t width) {
    /* A multiple of either width, so that each lane keeps to one axis and the loop is vectorised. */
    enum { LANES = 12 };
    if (count == 0) return;
    hw_input_bounds found = {.count = count};
    size_t values = count * width, done = 0;
    for (size_t axis = 0; axis < width; axis++) found.low[axis] = found.high[axis] = positions[axis];
    if (values >= LANES) {
        double low[LANES], high[LANES];
        for (size_t lane = 0; lane < LANES; lane++) low[lane] = high[lane] = positions[lane];
        for (; done + LANES <= values; done += LANES) {
#pragma GCC unroll 1
            for (size_t lane = 0; lane < LANES; lane++) {
                low[lane] = HW_MIN(low[lane], positions[done + lane]);
                high[lane] = HW_MAX(high[lane], positions[done + lane]);
            }
        }
        for (size_t lane = 0; lane < LANES; lane++) {
            found.low[lane % width] = HW_MIN(found.low[lane % width], low[lane]);
            found.high[lane % width] = HW_MAX(found.high[lane % width], high[lane]);
        }
    }
    for (; done < values; done++) {
        found.low[done % width] = HW_MIN(found.low[done % width], positions[done]);
        found.high[done % width] = HW_MAX(found.high[done % width], positions[done]);
    }
    hw_input_bounds_join(bounds, &found);
}

hw_status hw_box_check_fit(const hw_space *space, const hw_input_bounds *bounds, hw_error *error) {
    for (int axis = 0; axis < space->dimensions && space->physical && !space->open; axis++) {
        double span = bounds->high[axis] - bounds->low[axis];
        if (span > (1 + MARGIN) * space->size[axis])
            return HW_FAIL(error, HW_BAD_INPUT,
                           "its positions span %g in %c, from %g to %g, but the box is only %g wide", span,
                           AXES[axis], bounds->low[axis], bounds->high[axis], space->size[axis]);
    }
    return HW_OK;
}

/* The largest coordinate, without its sign. */
static double distance_from_origin(const hw_input_bounds *bounds, int dimensions) {
    double distance = 0;
    for (int axis = 0; axis < dimensions; axis++)
        distance = fmax(distance, fmax(-bounds->low[axis], bounds->high[axis]));
    return distance;
}

static double longest_span(const hw_input_bounds *bounds, int dimensions) {
    double span = 0;
    for (int axis = 0; axis < dimensions; axis++) span = fmax(span, bounds->high[axis] - bounds->low[axis]);
    return span;
}

typedef struct surroundings {
    uint64_t near;   /* the count of bodies within the radius */
    double farthest; /* the distance of the farthest body, by its nearest image */
} surroundings;

static double open_distance(const hw_table *table, size_t slot, const double *to) {
    double distance = 0;
    for (int axis = 0; axis < table->dimensions; axis++)
        distance = hypot(distance, *HW_AT(double, table, HW_PRECISE_X + axis, slot) - to[axis]);
    return distance;
}

static surroundings look_round(const hw_store *store, const double *centre, double radius) {
    surroundings found = {0};
    hw_point point = {{0}};
    for (int axis = 0; axis < store->space.dimensions; axis++)
        point.at[axis] = hw_space_coordinate(&store->space, axis, centre[axis]);
    HW_FOR_KINDS(kind, HW_BODIES) {
        for (size_t slot = 0; slot < store->tables[kind].count; slot++) {
            const hw_table *table = &store->tables[kind];
            double distance =
                store->space.open
                    ? open_distance(table, slot, centre)
                    : sqrt(hw_space_distance2(&store->space, hw_table_point(table, slot), point));
            found.near += distance <= radius;
            found.farthest = fmax(found.farthest, distance);
        }
    }
    found.near = hw_ranks_total(store->ranks, found.near);
    found.farthest = hw_ranks_maximum(store->ranks, found.farthest);
    return found;
}

static hw_status check_not_shrunk(const hw_store *store, const hw_input_bounds *bodies,
                                  const hw_input_bounds *wells, double side, hw_error *error) {
    int dimensions = store->space.dimensions;
    bool are_few = wells->count <= FEW_WELLS;
    double ratio = are_few ? SHRUNK_IF_FEW : SHRUNK, of_wells = distance_from_origin(wells, dimensions),
           of_bodies = distance_from_origin(bodies, dimensions);
    if (of_wells == 0 || of_wells >= ratio * fmax(of_bodies, side)) return HW_OK;
    /* Bodies that straddle the origin may be nearer to it than their coordinates say. */
    double farthest = look_round(store, wells->low, 0).farthest;
    if (store->space.open) farthest = fmin(farthest, of_bodies); /* without the strays */
    if (of_bodies <= (1 + MARGIN) * side) of_bodies = fmin(2 * farthest, of_bodies > 0 ? of_bodies : side);
    if (of_wells >= ratio * of_bodies || longest_span(wells, dimensions) >= 4 * ratio * farthest)
        return HW_OK;
    if (are_few && (double)look_round(store, wells->low, CROWD_RADIUS * farthest).near >=
                       CROWD_SHARE * (double)hw_store_total(store, HW_BODIES))
        return HW_OK;
    return HW_FAIL(error, HW_BAD_INPUT,
                   "its positions span only %g, all within %g of the origin, but the bodies reach %g",
                   longest_span(wells, dimensions), of_wells, of_bodies);
}

/* With no box, the bulk of the bodies is the measure. */
static hw_status check_open_wells(const hw_store *store, const hw_input_bounds *wells, hw_error *error) {
    hw_bulk bulk = hw_store_bulk(store, HW_BODIES);
    hw_input_bounds bodies = {.count = bulk.count};
    double side = hw_bulk_width(&bulk);
    if (bulk.count <= FEW_WELLS) return HW_OK;
    for (int axis = 0; axis < store->space.dimensions; axis++) {
        bodies.low[axis] = bulk.low[axis];
        bodies.high[axis] = bulk.high[axis];
        if (wells->low[axis] > bulk.high[axis] + side || wells->high[axis] < bulk.low[axis] - side)
            return HW_FAIL(error, HW_BAD_INPUT,
                           "its positions span %g to %g in %c, far from the bodies' %g to %g",
                           wells->low[axis], wells->high[axis], AXES[axis], bulk.low[axis], bulk.high[axis]);
    }
    return check_not_shrunk(store, &bodies, wells, side, error);
}

hw_status hw_wells_check_fit(const hw_store *store, const hw_input_bounds *bodies,
                             const hw_input_bounds *wells, hw_error *error) {
    const hw_space *space = &store->space;
    if (!space->physical || wells->count == 0) return HW_OK;
    if (space->open) return check_open_wells(store, wells, error);
    HW_TRY(hw_box_check_fit(space, wells, error));
    /* They may be wrapped into the box, or centred on 0, or share the bodies' offset. */
    for (int axis = 0; axis < space->dimensions; axis++) {
        double side = space->size[axis], low = wells->low[axis], high = wells->high[axis];
        bool in_box = low >= -(0.5 + MARGIN) * side && high <= (1 + MARGIN) * side;
        bool with_bodies = bodies->count > 0 && low >= bodies->high[axis] - (1 + MARGIN) * side &&
                           high <= bodies->low[axis] + (1 + MARGIN) * side;
        if (!in_box && !with_bodies)
            return HW_FAIL(error, HW_BAD_INPUT,
                           "its positions span %g to %g in %c, far from the bodies, whose box is %g wide",
                           low, high, AXES[axis], side);
    }
    return check_not_shrunk(store, bodies, wells, hw_space_longest_side(space), error);
}
