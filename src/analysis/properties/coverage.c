#include "analysis/properties/coverage.h"

#include "particles/extent.h"

/* A whole box has the mean density, or four fifths of it if its baryons were left out. */
static const double LEAST_OF_WHOLE_BOX = 0.75;

/* The outermost particles fall a little short of the surface at which they were cut. */
static const double SURFACE_MARGIN = 0.03;

static double offset_from_block(const hw_coverage *coverage, const hw_space *space, int axis, double at) {
    double offset = fabs(at - coverage->block.centre[axis]);
    return space->open ? offset : fmin(offset, space->size[axis] - offset);
}

static bool is_cut_along(const hw_coverage *coverage, const hw_space *space, int axis) {
    return space->open || coverage->block.size[axis] < space->size[axis];
}

static double ball_radius(const hw_coverage *coverage, const hw_store *store) {
    const hw_space *space = &store->space;
    for (int axis = 0; axis < 3; axis++)
        if (!is_cut_along(coverage, space, axis)) return INFINITY;
    double farthest2 = 0;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table *table = &store->tables[kind];
        for (size_t slot = 0; slot < table->count; slot++) {
            double distance2 = 0;
            for (int axis = 0; axis < 3; axis++) {
                double offset =
                    offset_from_block(coverage, space, axis, hw_table_coordinate(table, space, axis, slot));
                distance2 += offset * offset;
            }
            if (distance2 > farthest2) farthest2 = distance2;
        }
    }
    return sqrt(hw_ranks_maximum(store->ranks, farthest2));
}

hw_coverage hw_coverage_of(const hw_store *store, double mean_density) {
    const hw_space *space = &store->space;
    if (mean_density == 0 || (!space->open && hw_store_masses(store, HW_ALL_KINDS).total >=
                                                  LEAST_OF_WHOLE_BOX * mean_density * hw_space_volume(space)))
        return (hw_coverage){0};
    hw_coverage coverage = {true, hw_store_total(store, HW_KIND_BIT(HW_DARK)) == 0,
                            .block = hw_store_extent(store, HW_ALL_KINDS)};
    coverage.ball = ball_radius(&coverage, store);
    return coverage;
}

bool hw_coverage_holds(const hw_coverage *coverage, const hw_space *space, const double centre[3],
                       double radius) {
    if (!coverage->is_cut_out) return true;
    double needed = radius * (1 - SURFACE_MARGIN), distance2 = 0;
    for (int axis = 0; axis < 3; axis++) {
        double offset = offset_from_block(coverage, space, axis, centre[axis]);
        if (is_cut_along(coverage, space, axis) && offset + needed > coverage->block.size[axis] / 2)
            return false;
        distance2 += offset * offset;
    }
    return sqrt(distance2) + needed <= coverage->ball;
}
