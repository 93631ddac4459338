#include "scene/layout/streams.h"

#include <math.h>

#include "base/maths.h"

enum { MOST_STREAMS = 3, SIDE_STEPS = 4, SMOOTHINGS = 3, LAST = HW_STREAM_POINTS - 1 };

/* In knees: the least galaxy with two streams, and with three. */
static const double LARGER = 0.5, LARGEST = 1;

/* A stream keeps to one side by this part of its length, so that two galaxies which feed each other have
 * streams that a tap can tell apart. */
static const double LANE = 0.04, WIDEST_LANE = 0.6; /* cells */

static const double WIDEST_BEND = 0.25;                            /* of a stream's length */
static const float STREAM_SHARE = 0.18F, WEB_STREAM_SHARE = 0.05F; /* of a grown galaxy's stars */
static const float INNER_END = 0.5F;                               /* in the galaxy's radii, from its heart */

typedef struct neighbours {
    const hw_galaxy_layout *galaxies;
    uint32_t own;
    size_t wanted, count;
    double radius2; /* of the last that is wanted, once there are that many */
    uint32_t rows[MOST_STREAMS + 1];
    double distances2[MOST_STREAMS + 1];
} neighbours;

static void keep_nearest(void *context, size_t other, double distance2) {
    neighbours *found = context;
    const hw_galaxy *rows = found->galaxies->catalogue->rows;
    uint32_t row = ((const uint32_t *)found->galaxies->shaped_rows.data)[other];
    if (row == found->own) return;
    size_t place = found->count;
    for (; place > 0; place--) {
        double ahead = found->distances2[place - 1];
        if (ahead < distance2 || (ahead == distance2 && rows[found->rows[place - 1]].id < rows[row].id))
            break;
        found->rows[place] = found->rows[place - 1];
        found->distances2[place] = ahead;
    }
    found->rows[place] = row;
    found->distances2[place] = distance2;
    found->count = HW_MIN(found->count + 1, found->wanted);
    if (found->count == found->wanted) found->radius2 = found->distances2[found->count - 1];
}

static neighbours find_neighbours(const hw_galaxy_layout *galaxies, uint32_t row, size_t wanted) {
    neighbours found = {galaxies, row, wanted, .radius2 = INFINITY};
    if (wanted > 0)
        hw_search_tree_approach(&galaxies->tree, galaxies->space, hw_placement_of(galaxies, row)->centre,
                                &found.radius2, keep_nearest, &found);
    return found;
}

/* How far to the side the density's crest lies, as a weighted mean so that it never jumps. */
static double find_ridge(const hw_density_map *map, const double at[2], const double side[2], double widest) {
    double weights = 0, sum = 0;
    for (int step = -SIDE_STEPS; step <= SIDE_STEPS; step++) {
        double bend = widest * step / SIDE_STEPS,
               density = hw_density_map_at(map, at[0] + bend * side[0], at[1] + bend * side[1]);
        double weight = density * density * density * density;
        weights += weight;
        sum += weight * bend;
    }
    return weights > 0 ? sum / weights : 0;
}

static void route_stream(const hw_galaxy_layout *galaxies, const hw_density_map *map,
                         hw_cold_stream *stream) {
    const hw_space *space = galaxies->space;
    hw_point from = hw_placement_of(galaxies, (size_t)stream->from)->centre,
             to = hw_placement_of(galaxies, (size_t)stream->to)->centre;
    double back[2], straight[HW_STREAM_POINTS][2], bends[HW_STREAM_POINTS] = {0};
    for (int axis = 0; axis < 2; axis++) {
        back[axis] = (int32_t)(from.at[axis] - to.at[axis]) * space->step[axis];
        for (int i = 0; i <= LAST; i++)
            straight[i][axis] = hw_space_float(space, axis, to.at[axis]) + back[axis] * (LAST - i) / LAST;
    }
    const double side[2] = {-back[1], back[0]}, lane = fmin(LANE, WIDEST_LANE / hypot(back[0], back[1]));
    for (int i = 1; i < LAST; i++)
        bends[i] = find_ridge(map, straight[i], side, WIDEST_BEND * sin(M_PI * i / LAST)) +
                   lane * sqrt(sin(M_PI * i / LAST));
    for (int pass = 0; pass < SMOOTHINGS; pass++) {
        double before = 0;
        for (int i = 1; i < LAST; i++) {
            double own = bends[i];
            bends[i] = (before + 2 * own + bends[i + 1]) / 4;
            before = own;
        }
    }
    for (int i = 0; i <= LAST; i++)
        for (int axis = 0; axis < 2; axis++)
            stream->points[i][axis] = (float)(straight[i][axis] + bends[i] * side[axis]);
}

/* Stars join at the neighbour's rim, so that they do not cover it, and end among the galaxy's own. */
static hw_stream_flow flow_along(const hw_galaxy_layout *galaxies, const hw_cold_stream *stream) {
    const hw_placement *from = hw_placement_of(galaxies, (size_t)stream->from),
                       *to = hw_placement_of(galaxies, (size_t)stream->to);
    float distance = (float)sqrt(hw_space_distance2(galaxies->space, from->centre, to->centre));
    if (distance == 0) return (hw_stream_flow){0};
    hw_stream_flow flow = {.start = from->radius / distance, .end = 1 - INNER_END * to->radius / distance};
    flow.length = (flow.end - flow.start) * distance;
    return flow;
}

/* Streams between galaxies that nearly touch have no room for stars. */
static float stream_share(const hw_galaxy_layout *galaxies, const hw_placement *galaxy, float mean_length) {
    float room = galaxy->radius > 0 ? mean_length / galaxy->radius - 1 : 0;
    return (galaxies->stars_show_web ? WEB_STREAM_SHARE : STREAM_SHARE) * galaxies->growth *
           HW_MIN(HW_MAX(room, 0), 1);
}

static bool has_streams(const hw_galaxy_layout *galaxies, size_t row) {
    return hw_placement_of(galaxies, row)->capture_radius != 0 &&
           !(galaxies->catalogue->rows[row].galaxy_mass < LARGER * galaxies->catalogue->knee);
}

typedef struct routing {
    const hw_streams *streams;
    const hw_galaxy_layout *galaxies;
    const hw_density_map *map;
} routing;

static void route_streams(void *context, size_t first, size_t end) {
    const routing *job = context;
    for (uint32_t row = (uint32_t)first; row < end; row++) {
        if (!has_streams(job->galaxies, row)) continue;
        hw_placement *galaxy = hw_placement_of(job->galaxies, row);
        neighbours found = find_neighbours(job->galaxies, row, galaxy->stream_count);
        float mean_length = 0;
        for (size_t i = 0; i < found.count; i++) {
            hw_cold_stream *stream = (hw_cold_stream *)job->streams->paths.data + galaxy->first_stream + i;
            hw_stream_flow *flow = (hw_stream_flow *)job->streams->flows.data + galaxy->first_stream + i;
            *stream = (hw_cold_stream){.from = (int32_t)found.rows[i], .to = (int32_t)row};
            route_stream(job->galaxies, job->map, stream);
            *flow = flow_along(job->galaxies, stream);
            mean_length += flow->length / (float)found.count;
        }
        galaxy->stream_share = stream_share(job->galaxies, galaxy, mean_length);
    }
}

hw_status hw_streams_route(hw_streams *streams, hw_galaxy_layout *galaxies, const hw_density_map *map,
                           hw_workers *workers, hw_error *error) {
    const hw_catalogue *catalogue = galaxies->catalogue;
    uint64_t most = MOST_STREAMS * (uint64_t)catalogue->count;
    HW_TRY(hw_buffer_reserve(&streams->paths, most, sizeof(hw_cold_stream), error));
    HW_TRY(hw_buffer_reserve(&streams->flows, most, sizeof(hw_stream_flow), error));
    streams->count = 0;
    for (size_t row = 0; row < catalogue->count; row++) {
        if (!has_streams(galaxies, row)) continue;
        hw_placement *galaxy = hw_placement_of(galaxies, row);
        size_t wanted =
            catalogue->rows[row].galaxy_mass < LARGEST * catalogue->knee ? MOST_STREAMS - 1 : MOST_STREAMS;
        galaxy->first_stream = (uint32_t)streams->count;
        streams->count += galaxy->stream_count = (uint32_t)HW_MIN(wanted, galaxies->shaped_count - 1);
    }
    hw_parallel_ranges_of(workers, catalogue->count, HW_GALAXIES_PER_TASK, route_streams,
                          &(routing){streams, galaxies, map});
    return HW_OK;
}

void hw_streams_free(hw_streams *streams) {
    hw_buffer_free(&streams->paths);
    hw_buffer_free(&streams->flows);
}
