#include "scene/sprites/sprites.h"

#include <math.h>

#include "particles/rows.h"
#include "scene/colors.h"
#include "scene/sprites/stars.h"

/* Densities over the mean: where the colours turn from linear to logarithmic, and where they end. */
static const float FAINT = 0.1F, DENSEST = 60;

/* By galaxy, the colour of what nobody owns. A web of diffuse matter fills the sky, so it has a little blue.
 */
static const float GREY[3] = {0.35F, 0.35F, 0.35F}, SLATE[3] = {0.16F, 0.19F, 0.38F};

/* With its speeds' low bits dropped, a chunk's sum fits in the lanes of a vector. */
enum { DROPPED_BITS = 11 };
_Static_assert(HW_CHUNK <= 2 << DROPPED_BITS, "a chunk's sum of 31-bit values must fit in 32 bits");

/* Sums of whole numbers, so that they are the same in any order. */
typedef struct speed_sums {
    _Atomic uint64_t bits, count;
} speed_sums;

static void sum_speeds(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    const float *vx = HW_AT(float, chunk.table, HW_VX, chunk.first),
                *vy = HW_AT(float, chunk.table, HW_VY, chunk.first);
    uint32_t sum = 0, count = 0;
    for (size_t i = 0; i < chunk.count; i++) {
        float speed = fabsf(vx[i]) + fabsf(vy[i]);
        uint32_t bits;
        memcpy(&bits, &speed, sizeof bits);
        sum += bits >> DROPPED_BITS;
        count += bits != 0;
    }
    ((speed_sums *)context)->bits += sum;
    ((speed_sums *)context)->count += count;
}

/* Nearly the geometric mean of the speeds that are not 0, since a float's bits rise as its logarithm. */
static float typical_speed(const hw_layout *layout) {
    speed_sums sums = {0};
    float speed = 0;
    hw_store_for_chunks(layout->store, layout->bodies, 0, sum_speeds, &sums);
    uint64_t bits = hw_ranks_total(layout->store->ranks, sums.bits),
             count = hw_ranks_total(layout->store->ranks, sums.count);
    if (count == 0) return 1;
    uint32_t mean = (uint32_t)((bits / count << DROPPED_BITS) + (bits % count << DROPPED_BITS) / count);
    memcpy(&speed, &mean, sizeof speed);
    return speed > 0 ? speed : 1;
}

void hw_sprite_style_init(hw_sprite_style *style, const hw_layout *layout, hw_coloring coloring) {
    const hw_density_map *map = &layout->map;
    *style = (hw_sprite_style){layout, coloring, {map->nodes.data, .size = {map->size[0], map->size[1]}}};
    for (int axis = 0; axis < 3; axis++)
        style->web.per_point[axis] = hw_space_float(&layout->store->space, axis, 1 << 8);
    if (coloring == HW_BY_MOTION) style->web.typical_speed = typical_speed(layout);
    void (*palette)(float, float[3]) = hw_layout_has_backdrop(layout) ? hw_color_of_web : hw_color_of_density;
    const float *unowned = hw_store_total(layout->store, HW_KIND_BIT(HW_DIFFUSE)) > 0 ? SLATE : GREY;
    const int per_doubling = 1 << (23 - HW_WEB_SHADE_SHIFT);
    for (int shade = 0; shade < HW_WEB_SHADES; shade++) {
        float raised =
            ldexpf(HW_WEB_DENSITY_FLOOR * (1 + ((float)(shade % per_doubling) + 0.5F) / (float)per_doubling),
                   shade / per_doubling);
        float color[3];
        palette(log1pf((raised - HW_WEB_DENSITY_FLOOR) / FAINT) / logf(DENSEST / FAINT), color);
        style->web.shades[shade] = (hw_web_shade){map->mean_spacing / sqrtf(raised),
                                                  hw_color_pack(coloring == HW_BY_GALAXY ? unowned : color)};
    }
}

static hw_kinds held_kinds(const hw_layout *layout) {
    return layout->index->catalogue.count ? layout->bodies & layout->index->catalogue.def.bodies : 0;
}

static void make_sprites(const hw_sprite_style *style, hw_chunk chunk, const uint32_t *places,
                         hw_sprite *sprites, int32_t *holders) {
    const hw_layout *layout = style->layout;
    hw_role role = chunk.kind == HW_DIFFUSE ? HW_UNLIT : HW_IN_WEB;
    hw_web_kernels_for(layout->store->isa)
        ->shade(&style->web, chunk, hw_kinds_have(layout->bodies, chunk.kind) ? role : HW_HIDDEN, places,
                sprites);
    if (hw_kinds_have(held_kinds(layout), chunk.kind))
        hw_place_stars(layout, style->coloring, chunk, places, sprites, holders);
}

void hw_sprites_of_chunk(const hw_sprite_style *style, hw_chunk chunk, hw_sprite *sprites) {
    make_sprites(style, chunk, NULL, sprites, NULL);
}

typedef struct list_job {
    hw_sprite_style style;
    const hw_sprite_list *list;
} list_job;

static void fill_chunk(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    const list_job *job = context;
    const hw_layout *layout = job->style.layout;
    const uint32_t *rows = HW_AT(uint32_t, chunk.table, HW_ROW, chunk.first);
    int32_t *holders = NULL;
    if (hw_kinds_have(held_kinds(layout), chunk.kind)) {
        hw_kinds earlier = held_kinds(layout) & (HW_KIND_BIT(chunk.kind) - 1);
        size_t first = hw_store_count(layout->store, earlier) + chunk.first;
        memcpy((uint32_t *)job->list->star_sprites.data + first, rows, chunk.count * sizeof *rows);
        holders = (int32_t *)job->list->star_holders.data + first;
    }
    make_sprites(&job->style, chunk, rows, job->list->sprites.data, holders);
}

hw_status hw_sprite_list_build(hw_sprite_list *list, const hw_layout *layout, hw_coloring coloring,
                               hw_error *error) {
    hw_store *store = layout->store;
    size_t count = hw_store_count(store, HW_ALL_KINDS), stars = hw_store_count(store, held_kinds(layout));
    /* Room for the stars that have yet to light, so that a universe's frames allocate nothing. */
    size_t most_stars = stars + store->tables[HW_DIFFUSE].count;
    list->count = list->star_count = 0;
    HW_TRY(hw_rows_close_gaps(store, error));
    HW_TRY(hw_buffer_reserve(&list->sprites, count, sizeof(hw_sprite), error));
    HW_TRY(hw_buffer_reserve(&list->star_sprites, most_stars, sizeof(uint32_t), error));
    HW_TRY(hw_buffer_reserve(&list->star_holders, most_stars, sizeof(int32_t), error));
    list_job job = {.list = list};
    hw_sprite_style_init(&job.style, layout, coloring);
    hw_store_for_chunks(store, HW_ALL_KINDS, 0, fill_chunk, &job);
    list->count = count;
    list->star_count = stars;
    return HW_OK;
}

void hw_sprite_list_free(hw_sprite_list *list) {
    hw_buffer_free(&list->sprites);
    hw_buffer_free(&list->star_sprites);
    hw_buffer_free(&list->star_holders);
}
