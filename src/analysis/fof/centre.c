#include "analysis/fof/centre.h"

#include "base/maths.h"
#include "base/sort.h"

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

enum { FEWEST_IN_PART = 4096, MOST_PARTS = 256 };

/* The members in a sphere. They are counted in parts, so that threads can then list them in order. */
typedef struct selection {
    const hw_group_points *group;
    sphere ball;
    size_t parts;
    uint32_t starts[MOST_PARTS];
} selection;

static hw_points part_of(const selection *job, size_t part) {
    hw_points members = job->group->members;
    size_t first = hw_part_start(members.count, part, job->parts);
    return hw_points_from(members, first, hw_part_start(members.count, part + 1, job->parts) - first);
}

static void count_part(void *context, size_t part, int worker) {
    (void)worker;
    selection *job = context;
    hw_points own = part_of(job, part);
    uint32_t count = 0;
    for (size_t i = 0; i < own.count; i++) count += holds(job->ball, point_at(own, i), job->group->step);
    job->starts[part] = count;
}

static size_t select_within(selection *job, const hw_group_points *group, sphere ball) {
    job->group = group;
    job->ball = ball;
    job->parts = HW_MIN(group->members.count / FEWEST_IN_PART + 1, MOST_PARTS);
    hw_parallel_for(group->compute.workers, job->parts, count_part, job);
    return hw_counts_to_starts(job->starts, 1, job->parts);
}

static void copy_part_to_spare(void *context, size_t part, int worker) {
    (void)worker;
    const selection *job = context;
    hw_points own = part_of(job, part), inside = hw_points_from(job->group->spare, job->starts[part], 0);
    for (size_t i = 0; i < own.count; i++)
        if (holds(job->ball, point_at(own, i), job->group->step)) append(&inside, point_at(own, i));
}

static size_t nth_selected(const selection *job, size_t n) {
    hw_points members = job->group->members;
    size_t part = job->parts - 1;
    while (job->starts[part] > n) part--;
    n -= job->starts[part];
    for (size_t i = hw_part_start(members.count, part, job->parts);; i++)
        if (holds(job->ball, point_at(members, i), job->group->step) && n-- == 0) return i;
}

static double count_round(const hw_group_points *group, size_t member, double radius2) {
    selection job;
    return (double)select_within(&job, group, (sphere){point_at(group->members, member), radius2});
}

hw_status hw_group_centre(const hw_group_points *group, size_t *centre, hw_error *error) {
    const hw_densest_kernels *densest = hw_densest_kernels_for(group->compute.isa);
    hw_points members = group->members;
    HW_TRY(densest->find(group, centre, error));
    if (members.count < (size_t)2 * FEWEST_IN_CORE) return HW_OK;
    main_body body = find_main_body(members, point_at(members, *centre), group->spare, group->step);
    if (holds(body.core, point_at(members, *centre), group->step)) return HW_OK;
    selection inside;
    size_t count = select_within(&inside, group, body.core), of_core;
    /* So large a core would leave its search too few spare points. It happens where most members coincide. */
    if (count * (HW_SPARE_PER_MEMBER + 1) > members.count * HW_SPARE_PER_MEMBER) return HW_OK;
    hw_parallel_for(group->compute.workers, inside.parts, copy_part_to_spare, &inside);
    hw_group_points core = {hw_points_from(group->spare, 0, count), hw_points_from(group->spare, count, 0),
                            group->step, group->compute};
    HW_TRY(densest->find(&core, &of_core, error));
    of_core = nth_selected(&inside, of_core);
    if (count_round(group, of_core, body.inner_radius2) >
        CLEARLY_MORE * count_round(group, *centre, body.inner_radius2))
        *centre = of_core;
    return HW_OK;
}
