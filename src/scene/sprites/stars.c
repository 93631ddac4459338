#include "scene/sprites/stars.h"

#include <math.h>

#include "base/maths.h"
#include "scene/colors.h"
#include "scene/shapes.h"

/* Within this part of the capture radius a star is wholly in its galaxy's shape. From there out it slides to
 * its own place, so that it does not jump. */
static const float SETTLED = 0.85F;

static const double STREAM_SPEED = 3;    /* lengths in a unit of the animation's time */
static const float STREAM_WIDTH = 0.11F; /* of its galaxy's radius */

/* In a tail's lengths: the gap that keeps the satellite clear for a tap, the half width at its end, and how
 * far that end curls to the side. */
static const float TAIL_GAP = 0.08F, TAIL_WIDTH = 0.17F, TAIL_CURL = 0.3F;
static const float LEAST_IN_TAIL = 0.6F; /* of a satellite's stars, however few its host has */

static const uint32_t STREAM_COLOR = 0xA08A3C, TAIL_COLOR = 0x8C64FF; /* packed: cyan and rose */
static const float TINT = 0.85F;

/* A star's random bits, keyed by its id so that it keeps its place from frame to frame. Bytes 0 and 1 pick a
 * point, 2 to 4 scatter it, 5 picks a shape or a stream, and 6 and 7 pick its role. */
typedef uint64_t star_bits;

/* From 0 to 1. */
static float fraction_at(star_bits bits, int byte) {
    return (float)(int32_t)(bits >> 8 * byte & 0xFFFF) * 0x1p-16F;
}

/* From -1 to 1. */
static float scatter_of(star_bits bits, int axis) {
    return (float)(int32_t)(bits >> 8 * (2 + axis) & 0xFF) * (2 / 255.F) - 1;
}

/* Where and how a star is drawn. */
typedef struct star_look {
    float offset[3]; /* from a well */
    float spacing, glow;
    uint32_t color; /* by density */
    hw_role role;
} star_look;

static star_look in_shape(const hw_layout *layout, const hw_placement *galaxy, star_bits bits) {
    bool in_disc = (float)(int32_t)(bits >> 40 & 0xFF) * 0x1p-8F < galaxy->disc_share;
    hw_galaxy_type still = galaxy->type == HW_DWARF_TYPE ? HW_DWARF_TYPE : HW_ELLIPTICAL;
    const hw_shape_point *point =
        hw_shape_of(&layout->shapes, in_disc ? HW_DISC : still) + bits % HW_SHAPE_POINTS;
    star_look look = {{0}, point->spacing * galaxy->spacing, point->glow, point->color, HW_IN_GALAXY};
    float turn = (float)(1 - 2 * (int)(bits / HW_SHAPE_POINTS & (still == HW_ELLIPTICAL)));
    for (int along = 0; along < 3; along++) {
        float at = turn * point->at[along] + HW_SHAPE_JITTER * scatter_of(bits, along);
        for (int axis = 0; axis < 3; axis++) look.offset[axis] += at * galaxy->axes[in_disc][along][axis];
    }
    return look;
}

/* Stars crowd toward the galaxy, so that a close-up has plenty of them. */
static star_look in_stream(const hw_layout *layout, const hw_placement *galaxy, star_bits bits) {
    size_t number = galaxy->first_stream + (uint32_t)(bits >> 40 & 0xFF) % galaxy->stream_count;
    const float(*points)[3] = ((const hw_cold_stream *)layout->streams.paths.data)[number].points;
    const hw_stream_flow *flow = (const hw_stream_flow *)layout->streams.flows.data + number;
    double flowed = fraction_at(bits, 0) + STREAM_SPEED * layout->animation.time;
    float left = (float)(1 - (flowed - floor(flowed))), width = STREAM_WIDTH * galaxy->radius;
    float along =
        (flow->end - (flow->end - flow->start) * left * (0.4F + 0.6F * left)) * (HW_STREAM_POINTS - 1);
    int before = HW_MIN((int)along, HW_STREAM_POINTS - 2);
    float gap = flow->length * (float)galaxy->stream_count / (galaxy->stars * galaxy->stream_share + 1);
    star_look look = {
        .spacing = 0.3F * width + gap * (0.4F + 1.2F * left), .color = STREAM_COLOR, .role = HW_IN_STREAM};
    for (int axis = 0; axis < 3; axis++) {
        float from = points[before][axis], scatter = scatter_of(bits, axis);
        look.offset[axis] = from + (points[before + 1][axis] - from) * (along - (float)before) -
                            points[HW_STREAM_POINTS - 1][axis] + width * scatter * fabsf(scatter);
    }
    return look;
}

static star_look in_tail(const hw_placement *satellite, star_bits bits) {
    float part = fraction_at(bits, 0), along = TAIL_GAP + part * (0.4F + 0.6F * part);
    float aside = along * (TAIL_CURL * along + TAIL_WIDTH * scatter_of(bits, 0));
    const float *tail = satellite->tail;
    return (star_look){{along * tail[0] - aside * tail[1], along * tail[1] + aside * tail[0], 0},
                       .spacing = satellite->spacing * (0.2F + 0.6F * along),
                       .color = TAIL_COLOR,
                       .role = HW_IN_TAIL};
}

/* A star that is on its way keeps the web's colour. */
static void slide(star_look *look, const float own_offset[2], float own_spacing, float part) {
    for (int axis = 0; axis < 3; axis++)
        look->offset[axis] = part * look->offset[axis] + (axis < 2 ? (1 - part) * own_offset[axis] : 0);
    look->spacing = part * look->spacing + (1 - part) * own_spacing;
    look->glow = 0;
    look->role = HW_IN_WEB;
}

/* From a well to a point. Returns its length. */
static float offset_from(const hw_layout *layout, const hw_placement *well, hw_point point, float offset[2]) {
    for (int axis = 0; axis < 2; axis++)
        offset[axis] = (float)(int32_t)(point.at[axis] - well->centre.at[axis]) *
                       (float)layout->galaxies.space->step[axis];
    return sqrtf(offset[0] * offset[0] + offset[1] * offset[1]);
}

/* Returns the placement that the look's offset is from, or NULL if the star stays where it is. */
static const hw_placement *choose_look(const hw_layout *layout, const hw_placement *galaxy,
                                       const hw_placement *member_of, hw_point point, star_bits bits,
                                       float own_spacing, star_look *look) {
    float offset[2], chance = fraction_at(bits, 6);
    if (chance < galaxy->stream_share) {
        *look = in_stream(layout, galaxy, bits);
        return galaxy;
    }
    if (member_of->tail_reach > 0 && 1 - chance > HW_MIN(galaxy->capture_share, 1 - LEAST_IN_TAIL) &&
        offset_from(layout, member_of, point, offset) < member_of->tail_reach) {
        *look = in_tail(member_of, bits);
        return member_of;
    }
    float distance = offset_from(layout, galaxy, point, offset);
    bool captured = 1 - chance <= galaxy->capture_share || distance <= SETTLED * galaxy->capture_radius;
    if (!captured && distance >= galaxy->capture_radius) return NULL;
    *look = in_shape(layout, galaxy, bits);
    if (!captured) slide(look, offset, own_spacing, (1 - distance / galaxy->capture_radius) / (1 - SETTLED));
    return galaxy;
}

static uint32_t tint_of(const hw_placement *galaxy, float glow) {
    float color[3];
    for (int channel = 0; channel < 3; channel++)
        color[channel] = TINT * galaxy->tint[channel] * (1 - glow) + glow;
    return hw_color_pack(color);
}

static void set_color(hw_sprite *sprite, uint32_t color) {
    for (int channel = 0; channel < 3; channel++) sprite->color[channel] = (uint8_t)(color >> 8 * channel);
}

void hw_place_stars(const hw_layout *layout, hw_coloring coloring, hw_chunk chunk, const uint32_t *places,
                    hw_sprite *sprites, int32_t *holders) {
    /* Copies, which the stores below cannot alias. */
    const hw_layout own = *layout;
    const hw_table table = *chunk.table;
    const hw_space space = layout->store->space;
    const int32_t *holder_of = layout->index->candidates.holders;
    const float per_length[2] = {(float)(1 / space.step[0]), (float)(1 / space.step[1])};
    for (size_t i = 0, slot = chunk.first; i < chunk.count; i++, slot++) {
        int32_t member_of = *HW_AT(int32_t, &table, HW_OWNER, slot),
                holder = member_of == HW_NOBODY ? HW_NOBODY : holder_of[member_of];
        if (holders) holders[i] = holder;
        if (holder == HW_NOBODY) continue;
        const hw_placement *galaxy = hw_placement_of(&own.galaxies, (size_t)holder), *origin = NULL;
        hw_sprite *sprite = sprites + (places ? places[i] : i);
        star_look look = {.role = HW_IN_WEB};
        if (galaxy->capture_radius > 0) {
            star_bits bits = hw_scramble(hw_table_id(&table, slot) + 1);
            origin = choose_look(&own, galaxy, hw_placement_of(&own.galaxies, (size_t)member_of),
                                 hw_table_point(&table, slot), bits ^ bits >> 32, sprite->spacing, &look);
        }
        if (coloring == HW_BY_GALAXY) set_color(sprite, tint_of(galaxy, look.glow));
        if (coloring == HW_BY_DENSITY && look.role != HW_IN_WEB) set_color(sprite, look.color);
        if (!origin) continue;
        for (int axis = 0; axis < 2; axis++)
            sprite->position[axis] = hw_space_float(
                &space, axis,
                origin->centre.at[axis] + (uint32_t)(int64_t)(look.offset[axis] * per_length[axis]));
        sprite->position[2] = look.offset[2];
        sprite->spacing = look.spacing;
        sprite->role = (uint8_t)look.role;
    }
}
