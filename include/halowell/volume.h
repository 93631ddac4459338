/* What to draw of physical data in 3-D: a soft sprite for each particle, where it really is, and a mark for
 * each halo and satellite subhalo. It suits a periodic box, a cut-out of one, an open world and a sheet
 * alike. Places are measured from the middle of the frame, with its longest side as 1. docs/scene.md has the
 * rules. */
#ifndef HALOWELL_VOLUME_H
#define HALOWELL_VOLUME_H

#include "halowell/subhalos.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum hw_volume_coloring {
    HW_VOLUME_BY_DENSITY,
    HW_VOLUME_BY_SPEED,
    HW_VOLUME_BY_HALO,
    HW_VOLUME_BY_KIND
} hw_volume_coloring;

/* "density", "speed", "halo" or "kind"; NULL for any other value. */
HW_API const char *hw_volume_coloring_name(hw_volume_coloring coloring);

typedef struct hw_volume_sprite {
    float position[3];
    float spacing; /* between it and its neighbours of the same kind; 0 for a site or well */
    float share;   /* of its kind's mass */
    int32_t mark;  /* the smallest that it is a member of, or HW_NOBODY */
    uint8_t color[3];
    uint8_t kind; /* an hw_kind */
} hw_volume_sprite;

enum { HW_VOLUME_KEY_COLORS = 9 };

/* What the colours mean. Densities are over the mean of the particle's kind in the frame, and run evenly in
 * the logarithm. Speeds are in the world's unit, from the particles' mean velocity, and run evenly from 0. */
typedef struct hw_volume_key {
    double low, high;
    uint8_t ramp[HW_VOLUME_KEY_COLORS][3]; /* from low to high */
    uint8_t of_kinds[HW_KIND_COUNT][3];
} hw_volume_key;

typedef struct hw_volume {
    const hw_volume_sprite *sprites; /* in the order of adding. The world owns them until the next build */
    size_t sprite_count;
    double centre[3]; /* of the frame, in the world's lengths */
    double side;      /* its longest, likewise */
    float size[3];    /* all its sides; a sheet's last is 0 */
    bool periodic;    /* the frame is the whole box, so that a view may wrap it round any point */
    float focus[3];   /* the middle of the particles, such as a zoom's fine region; 0 if they fill the box */
    float focus_radius; /* of a sphere round that which holds most of them */
    hw_volume_key key;
    double age; /* of the universe, in billions of years; 0 without a cosmology */
} hw_volume;

/* Sprites are members of marks only if no particle has moved since hw_volume_find_marks. */
HW_API hw_status hw_volume_build(hw_world *world, hw_volume_coloring coloring, hw_volume *volume,
                                 hw_error *error);

typedef struct hw_volume_mark {
    float position[3];
    float radius;       /* about as far as its members reach */
    int32_t halo;       /* a row of the halos */
    int32_t subhalo;    /* a row of the subhalos: a satellite's own, a halo's central, or HW_NOBODY */
    int32_t host;       /* a satellite's halo's mark; HW_NOBODY for a halo */
    int32_t satellites; /* how many of the marks after a halo's are its satellites' */
} hw_volume_mark;

typedef struct hw_volume_marks {
    const hw_volume_mark *rows; /* halo by halo, heaviest first. The world owns them until the next search */
    size_t count;
    hw_halos halos;
    hw_subhalos subhalos; /* all zero unless they were asked for */
} hw_volume_marks;

/* Finds the halos, and the subhalos if they are wanted, with the default settings. A sheet has no subhalos.
 */
HW_API hw_status hw_volume_find_marks(hw_world *world, bool with_subhalos, hw_volume_marks *marks,
                                      hw_error *error);

/* A tap, as a line of sight. Angles are in radians. */
typedef struct hw_volume_tap {
    double centre[3];         /* the place that the view is wrapped round */
    double eye[3];            /* from that centre */
    double direction[3];      /* a unit vector */
    double nearest, farthest; /* the distances along it between which matter is shown */
    double finger;            /* the angle by which it may be off */
    double resolved;          /* the angle that a halo's radius must span for its satellites to be picked */
} hw_volume_tap;

/* The mark that a tap means, or HW_NOBODY. */
HW_API int32_t hw_volume_pick(const hw_world *world, const hw_volume_tap *tap);

#ifdef __cplusplus
}
#endif
#endif
