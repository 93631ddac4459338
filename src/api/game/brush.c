/* Painting particles along a stroke, and setting them on circular orbits. */
#include "api/analyses/search.h"
#include "api/archive/state.h"
#include "api/points.h"
#include "api/universe.h"
#include "base/maths.h"
#include "base/random.h"
#include "particles/edit/edits.h"

/* A particle circles one of this many nearest sites and wells. */
enum { NEAREST_WELLS = 8 };

hw_brush hw_brush_defaults(void) {
    return (hw_brush){.radius = 2, .count = 100, .kind = HW_STAR, .mass = 1};
}

static hw_status check(const hw_world *world, const hw_brush *brush, hw_error *error) {
    double point[3];
    if (world->store.space.dimensions != 2)
        return HW_FAIL(error, HW_UNSUPPORTED, "a brush paints on a sheet, and this world is a volume");
    HW_TRY(hw_world_read_point(world, brush->from, "the stroke's start", point, error));
    HW_TRY(hw_world_read_point(world, brush->to, "the stroke's end", point, error));
    if (!(brush->radius >= 0 && isfinite(brush->radius)))
        return HW_FAIL(error, HW_BAD_INPUT, "the radius is %g; it must be 0 or more", brush->radius);
    if (!(brush->orbit_within >= 0))
        return HW_FAIL(error, HW_BAD_INPUT, "orbit_within is %g; it must be 0 or more", brush->orbit_within);
    return hw_store_check_room(brush->count, error);
}

/* The density across the brush is 1 - (r / radius)^2, drawn by inverting its cumulative distribution. The
 * draw is keyed on the particle's id, so that no two dabs are alike. */
static void scatter(const hw_brush *brush, uint64_t id, double position[2]) {
    hw_random draw = hw_random_draw(id, 0, 0);
    double along = hw_random_uniform(draw.word[0]), angle = 2 * M_PI * hw_random_uniform(draw.word[1]);
    double radius = brush->radius * sqrt(1 - sqrt(hw_random_uniform(draw.word[2])));
    position[0] = brush->from[0] + along * (brush->to[0] - brush->from[0]) + radius * cos(angle);
    position[1] = brush->from[1] + along * (brush->to[1] - brush->from[1]) + radius * sin(angle);
}

/* The site or well that pulls hardest on the point, of those within that distance. Its mass is 0 if there is
 * none. */
static hw_status find_centre(hw_world *world, const double point[2], double within, hw_particle *centre,
                             hw_error *error) {
    hw_neighbour nearest[NEAREST_WELLS];
    size_t count;
    double strongest = 0;
    *centre = (hw_particle){0};
    HW_TRY(hw_world_nearest(world, point, HW_CANDIDATES, NEAREST_WELLS, nearest, &count, error));
    for (size_t i = 0; i < count && nearest[i].distance <= within; i++) {
        hw_particle well;
        HW_TRY(hw_world_get(world, &nearest[i].id, 1, &well, error));
        double pull = well.mass / (nearest[i].distance * nearest[i].distance);
        if (!(pull > strongest)) continue;
        strongest = pull;
        *centre = well;
    }
    return HW_OK;
}

/* Replaces the acceleration at a point with the velocity of an anticlockwise circle round the centre. In
 * comoving lengths the peculiar speed of that circle is sqrt(g r / a). */
static void circle(const hw_world *world, const hw_particle *centre, const double point[2],
                   double vector[2]) {
    const hw_space *space = &world->store.space;
    double offset[2];
    for (int axis = 0; axis < 2; axis++) {
        offset[axis] = point[axis] - centre->position[axis];
        if (!space->open) offset[axis] = remainder(offset[axis], space->size[axis]);
    }
    double inward = -(vector[0] * offset[0] + vector[1] * offset[1]) * hw_space_gravity(space);
    double omega = centre->mass > 0 && inward > 0
                       ? sqrt(inward / hw_world_scale_factor(world)) / hypot(offset[0], offset[1])
                       : 0;
    vector[0] = centre->velocity[0] - omega * offset[1];
    vector[1] = centre->velocity[1] + omega * offset[0];
}

static hw_status paint(hw_world *world, const hw_brush *brush, double *positions, uint64_t *first_id,
                       hw_error *error) {
    hw_batch batch = {brush->count, hw_particle_defaults(brush->kind), .positions = positions};
    batch.model.mass = brush->mass;
    for (size_t i = 0; i < brush->count; i++) scatter(brush, hw_world_next_id(world) + i, positions + 2 * i);
    if (brush->orbit_within > 0 && brush->count > 0 && hw_store_count(&world->store, HW_CANDIDATES) > 0) {
        double *vectors = positions + 2 * brush->count;
        HW_TRY(hw_world_acceleration_at(world, positions, brush->count, vectors, error));
        for (size_t i = 0; i < brush->count; i++) {
            hw_particle centre;
            HW_TRY(find_centre(world, positions + 2 * i, brush->orbit_within, &centre, error));
            circle(world, &centre, positions + 2 * i, vectors + 2 * i);
        }
        batch.velocities = vectors;
    }
    return hw_world_add_arrays(world, &batch, first_id, error);
}

hw_status hw_world_paint(hw_world *world, const hw_brush *brush, uint64_t *first_id, hw_error *error) {
    hw_buffer vectors = {0};
    HW_TRY(check(world, brush, error));
    HW_TRY(hw_buffer_reserve(&vectors, brush->count, 2 * sizeof(double[2]), error));
    hw_status status = paint(world, brush, vectors.data, first_id, error);
    hw_buffer_free(&vectors);
    return status;
}
