/* Playing in a world: moving its particles, choosing its rules, and asking what is where. docs/games.md is
 * the manual.
 *
 * Every velocity here is in cells for each second of hw_world_step, in a universe too. In a physical world,
 * read "lengths" for cells and "units of time" for seconds. A point or a vector has x and y, and z in a
 * volume. A batch is applied whole or not at all. */
#ifndef HALOWELL_GAME_H
#define HALOWELL_GAME_H

#include "halowell/universe.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Velocities and impulses. A world with a cosmology has no seconds, so it refuses these. ---- */

/* The cells a second that a `velocity` of 1 in an hw_particle is worth. It is 1 outside a universe, and falls
 * as a universe expands. */
HW_API double hw_world_velocity_scale(const hw_world *world);

/* `velocities` has a vector for each id. */
HW_API hw_status hw_world_get_velocities(hw_world *world, const uint64_t *ids, size_t count,
                                         double *velocities, hw_error *error);

/* A kinematic particle keeps the velocity, and gives up its target. A pinned one is refused. */
HW_API hw_status hw_world_set_velocities(hw_world *world, const uint64_t *ids, size_t count,
                                         const double *velocities, hw_error *error);

/* Adds to each velocity, whatever the mass. Pinned and kinematic particles do not yield. */
HW_API hw_status hw_world_add_velocities(hw_world *world, const uint64_t *ids, size_t count,
                                         const double *changes, hw_error *error);

/* The same for impulses, in mass times cells a second. A massless particle is refused. */
HW_API hw_status hw_world_apply_impulses(hw_world *world, const uint64_t *ids, size_t count,
                                         const double *impulses, hw_error *error);

/* ---- Dragging ---- */

typedef struct hw_target {
    uint64_t id;
    double position[3]; /* in cells; the particle goes to its nearest image */
    double seconds;     /* until it arrives; 0: by the end of the next step */
} hw_target;

/* Makes each particle kinematic, and sends it straight to its target at a steady speed. It stops there. To
 * let it go, set `kinematic` to false: it keeps the velocity of its last step. A pinned particle is refused.
 */
HW_API hw_status hw_world_steer(hw_world *world, const hw_target *targets, size_t count, hw_error *error);

/* Makes the carrier kinematic, and gives its passengers every later change in its velocity, so that they
 * orbit it as if it were coasting. The list replaces any earlier one, and lasts until the carrier is let go.
 */
HW_API hw_status hw_world_carry(hw_world *world, uint64_t carrier, const uint64_t *passengers, size_t count,
                                hw_error *error);

/* Moves the particles by one offset at once, and leaves their velocities as they are. It drags while a game
 * is paused. */
HW_API hw_status hw_world_displace(hw_world *world, const uint64_t *ids, size_t count, const double *offset,
                                   hw_error *error);

/* ---- Painting ---- */

typedef struct hw_brush {
    double from[3], to[3]; /* the ends of the stroke, in cells; it may run past the sides */
    double radius;         /* in cells; the paint thins to nothing there */
    size_t count;          /* of particles to add */
    hw_kind kind;
    double mass; /* of each */
    /* A particle with a site or well within this many cells circles the one that pulls it hardest,
     * anticlockwise. Any other is at rest. */
    double orbit_within;
} hw_brush;

/* A dab at the origin, of radius 2, of 100 stars of mass 1 at rest. */
HW_API hw_brush hw_brush_defaults(void);

/* Scatters particles along a stroke on a sheet. Their ids follow the highest so far, from `first_id`. Orbits
 * cost up to one force evaluation. */
HW_API hw_status hw_world_paint(hw_world *world, const hw_brush *brush, uint64_t *first_id, hw_error *error);

/* ---- Rules ---- */

#define HW_GREATEST_RATE 1000.0

/* A rate of 1 gives the rule as docs/life.md has it, and 0 turns it off. */
typedef struct hw_rules_def {
    double star_formation; /* multiplies the chance of lighting, and the mass of stars that a halo may form */
    double birth;          /* divides the mass of galaxy at which a site becomes a well */
    double feeding;        /* the ticks out of 18 in which a well feeds; past 18 it also eats more in each */
    double sinking;        /* multiplies the friction on satellites */
    double merging;        /* multiplies the distance at which wells merge, and a site's chance of it */
    double collapse;       /* multiplies a star's chance of becoming a stellar well */
    /* The seconds between ticks where space is not expanding. 0: half a second in a field, and in an endless
     * universe as long as they were before. */
    double tick_seconds;
    uint64_t seed; /* of the rules' random choices; a universe adds its own */
} hw_rules_def;

/* Every rate is 1, as in a new universe. Any other world starts with every rate 0. */
HW_API hw_rules_def hw_rules_defaults(void);

HW_API hw_rules_def hw_world_rules(const hw_world *world);

/* It needs a sheet that is measured in cells, under either law. */
HW_API hw_status hw_world_set_rules(hw_world *world, const hw_rules_def *rules, hw_error *error);

/* Changes a universe's `endless`, before a = 1 or after it. */
HW_API hw_status hw_universe_set_endless(hw_world *world, bool endless, hw_error *error);
HW_API bool hw_universe_is_endless(const hw_world *world);

/* Empties the list of hw_universe_events, which in a long game would grow without end. */
HW_API void hw_world_clear_events(hw_world *world);

/* ---- Queries. They go by where particles are now, need no index, and change nothing that happens next. ----
 */

HW_API bool hw_world_contains(hw_world *world, uint64_t id);

/* The particles of those kinds that are at most `radius` cells from the centre. */
HW_API hw_status hw_world_within(hw_world *world, const double *centre, double radius, hw_kinds kinds,
                                 hw_ids *found, hw_error *error);

/* The same between two corners, edges included. The rectangle, or a volume's box, may reach past the sides.
 */
HW_API hw_status hw_world_within_rectangle(hw_world *world, const double *low, const double *high,
                                           hw_kinds kinds, hw_ids *found, hw_error *error);

typedef struct hw_neighbour {
    uint64_t id;
    double distance; /* in cells, to its nearest image */
} hw_neighbour;

/* The `capacity` nearest particles of those kinds, or all if there are fewer. The nearest comes first, and
 * ties go to the lower id. */
HW_API hw_status hw_world_nearest(hw_world *world, const double *point, hw_kinds kinds, size_t capacity,
                                  hw_neighbour *nearest, size_t *count, hw_error *error);

typedef struct hw_path_def {
    hw_kind kind;       /* of the body; the classic law has different rules for wells */
    double position[3]; /* where it starts, in cells */
    double velocity[3]; /* in cells a second */
    double interval;    /* the seconds between points */
    bool
        from_particle; /* throw the particle `id`, with its own kind and position, and without its own pull */
    uint64_t id;
} hw_path_def;

/* A star at rest at the origin, with a point every sixtieth of a second. */
HW_API hw_path_def hw_path_defaults(void);

/* Where a thrown body would be after each of `count` intervals, if all else stood still. The points run on
 * past the sides without wrapping, so that they can be joined up. */
HW_API hw_status hw_world_path(hw_world *world, const hw_path_def *def, size_t count, double *points,
                               hw_error *error);

#ifdef __cplusplus
}
#endif
#endif
