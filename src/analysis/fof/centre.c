#include "analysis/fof/centre.h"

#include "base/maths.h"

/* The sphere shrinks over a sample, so that its cost is bounded. The core is one part in CORE_PARTS of the
 * group, and the inner region one in INNER_PARTS, which is more than a satellite's core holds. */
enum { MOST_SAMPLED = 2048, CORE_PARTS = 32, INNER_PARTS = 8, FEWEST_IN_CORE = 32 };

/* The factor on the squared radius at each step, and how many times as many members are clearly more. */
static const double SHRINKING = 0.8, CLEARLY_MORE = 1.1;

typedef struct sphere {
    hw_point centre;
    double radius2;
} sphere;

typedef struct main_body {
    sphere core;
    double inner_radius2;
} main_body;

static hw_point point_at(hw_points points, size_t i) {
    return (hw_point){{points.axes[0][i], points.axes[1][i], points.axes[2][i]}};
}

static void append(hw_points *points, hw_point point) {
    for (int axis = 0; axis < 3; axis++) points->axes[axis][points->count] = point.at[axis];
    points->count++;
}

static inline double distance2(hw_point from, hw_point to, hw_lengths step) {
    double x = (int32_t)(to.at[0] - from.at[0]) * (double)step[0],
           y = (int32_t)(to.at[1] - from.at[1]) * (double)step[1],
           z = (int32_t)(to.at[2] - from.at[2]) * (double)step[2];
    return x * x + y * y + z * z;
}

static bool holds(sphere ball, hw_point point, hw_lengths step) {
    return distance2(ball.centre, point, step) < ball.radius2;
}

/* Offsets are taken from a point nearby, so that a group may lie across the box's edge. */
static hw_point mean_position(hw_points points, hw_point near) {
    for (int axis = 0; axis < 3; axis++) {
        int64_t sum = 0;
        for (size_t i = 0; i < points.count; i++) sum += (int32_t)(points.axes[axis][i] - near.at[axis]);
        near.at[axis] += (uint32_t)(int64_t)((double)sum / (double)points.count);
    }
    return near;
}

/* Drops the points that are outside the sphere, and returns the squared distance of the farthest that stays.
 */
static double keep_within(hw_points *points, sphere ball, hw_lengths step) {
    hw_points kept = hw_points_from(*points, 0, 0);
    double farthest2 = 0;
    for (size_t i = 0; i < points->count; i++) {
        hw_point point = point_at(*points, i);
        double own = distance2(ball.centre, point, step);
        if (own >= ball.radius2) continue;
        farthest2 = HW_MAX(farthest2, own);
        append(&kept, point);
    }
    *points = kept;
    return farthest2;
}

/* The members are in Morton order, so evenly spaced ones are a fair sample. */
static main_body find_main_body(hw_points members, hw_point start, hw_points sample, hw_lengths step) {
    size_t stride = hw_divide_up(members.count, MOST_SAMPLED);
    for (size_t i = 0; i < members.count; i += stride) append(&sample, point_at(members, i));
    size_t in_core = HW_MAX(sample.count / CORE_PARTS, (size_t)FEWEST_IN_CORE),
           in_inner = sample.count / INNER_PARTS;
    main_body body = {{start, INFINITY}, INFINITY};
    for (double radius2 = INFINITY;;) {
        sphere next = {mean_position(sample, body.core.centre), radius2};
        radius2 = SHRINKING * keep_within(&sample, next, step);
        if (sample.count < in_core) return body;
        body.core = next;
        if (sample.count >= in_inner) body.inner_radius2 = next.radius2;
    }
}

static double count_round(hw_points members, size_t member, double radius2, hw_lengths step) {
    sphere ball = {point_at(members, member), radius2};
    size_t count = 0;
    for (size_t i = 0; i < members.count; i++) count += holds(ball, point_at(members, i), step);
    return (double)count;
}

static size_t nth_within(hw_points members, size_t n, sphere ball, hw_lengths step) {
    for (size_t i = 0;; i++)
        if (holds(ball, point_at(members, i), step) && n-- == 0) return i;
}

size_t hw_group_centre(const hw_densest_kernels *densest, hw_points members, hw_points spare,
                       hw_lengths step) {
    size_t of_all = densest->find(members, spare, step);
    if (members.count < (size_t)2 * FEWEST_IN_CORE) return of_all;
    main_body body = find_main_body(members, point_at(members, of_all), spare, step);
    sphere core = body.core;
    if (holds(core, point_at(members, of_all), step)) return of_all;
    hw_points inside = spare;
    for (size_t i = 0; i < members.count; i++)
        if (holds(core, point_at(members, i), step)) append(&inside, point_at(members, i));
    /* So large a core would leave its search too few spare points. It happens where most members coincide. */
    if (inside.count * (HW_SPARE_PER_MEMBER + 1) > members.count * HW_SPARE_PER_MEMBER) return of_all;
    size_t of_core =
        nth_within(members, densest->find(inside, hw_points_from(spare, inside.count, 0), step), core, step);
    double round_core = count_round(members, of_core, body.inner_radius2, step),
           round_densest = count_round(members, of_all, body.inner_radius2, step);
    return round_core > CLEARLY_MORE * round_densest ? of_core : of_all;
}
