#include "scene/picture/accumulation.h"

#include "base/maths.h"
#include "mesh/parallel_rows.h"
#include "scene/picture/glow.h"

/* Light is summed in whole numbers, so that the order of the bodies does not show. A mean body has
 * 2^UNIT_BITS, or less if the sum of them all, times a colour's 8 bits, could overflow. */
enum { UNIT_BITS = 20, TOTAL_BITS = 54 };

enum { PREFETCH_AHEAD = 8, WORKERS_TO_SHARE = 3 };

/* Each worker has its own copy of the buffers, as far as those are worth their memory. */
typedef struct accumulating {
    hw_view view;
    const hw_space *space;
    const hw_sprite_style *style;
    size_t copies, pixels, planes;
    bool shared;    /* several workers add to each copy */
    double unit;    /* the light of a mean body */
    uint64_t *sums; /* the planes of a pixel lie together */
    uint32_t *glow; /* or NULL */
    float *web;
} accumulating;

static inline void add(const accumulating *job, uint64_t *sum, uint64_t more) {
    if (job->shared)
        __atomic_fetch_add(sum, more, __ATOMIC_RELAXED);
    else
        *sum += more;
}

static void add_to_web(const accumulating *job, uint64_t *all_sums, const hw_sprite *sprite,
                       const hw_table *table, size_t slot, double light) {
    /* Physical data and volumes keep their positions whole, since a float would show its steps in a deep
     * zoom. */
    double position[3];
    for (int axis = 0; axis < 3; axis++)
        position[axis] = job->space->dimensions == 3 || job->space->physical
                             ? hw_table_coordinate(table, job->space, axis, slot)
                             : sprite->position[axis];
    if (!hw_view_holds(&job->view, job->space, position[2])) return;
    const int *size = job->view.size;
    int pixels[2][2];
    double shares[2][2];
    for (int axis = 0; axis < 2; axis++) {
        /* From the centre of the pixel before the first. */
        double at = hw_view_place(&job->view, job->space, axis, position[axis], 0.5) + 0.5;
        if (at >= size[axis] + 1) return;
        int after = (int)at;
        pixels[axis][0] = after > 0 ? after - 1 : size[axis] - 1;
        pixels[axis][1] = after < size[axis] ? after : 0;
        shares[axis][0] = after > 0 || job->view.whole ? 1 - (at - after) : 0;
        shares[axis][1] = after < size[axis] || job->view.whole ? at - after : 0;
    }
    for (int corner = 0; corner < 4; corner++) {
        uint64_t *sums =
            all_sums +
            ((size_t)pixels[1][corner >> 1] * (size_t)size[0] + (size_t)pixels[0][corner & 1]) * job->planes;
        uint64_t share = (uint64_t)(int64_t)(light * shares[0][corner & 1] * shares[1][corner >> 1]);
        add(job, sums, share);
        for (size_t plane = 1; plane < job->planes; plane++)
            add(job, sums + plane, share * sprite->color[plane - 1]);
    }
}

/* Bodies may come in any order, and the buffers are larger than the cache, so a later body's two rows of
 * pixels are fetched ahead. It is inlined by force, since a compiler may drop a call that only prefetches. */
static inline __attribute__((always_inline)) void prefetch_pixels(const accumulating *job,
                                                                  const uint64_t *sums, const uint32_t *glow,
                                                                  const hw_sprite *sprite) {
    const hw_view *view = &job->view;
    double x = (sprite->position[0] - view->corner[0]) / view->pixel[0],
           y = (sprite->position[1] - view->corner[1]) / view->pixel[1] - 0.5;
    if (!(x >= 0 && x < view->size[0] && y >= 0 && y < view->size[1] - 1)) return;
    for (int row = (int)y; row <= (int)y + 1; row++) {
        size_t pixel = (size_t)row * (size_t)view->size[0] + (size_t)(int)x;
        __builtin_prefetch(hw_sprite_glows(sprite) ? (const void *)(glow + 3 * pixel)
                                                   : sums + job->planes * pixel);
    }
}

/* A chunk at a time, since sprites for every body would take a third as much memory again. */
static void accumulate_chunk(void *context, hw_chunk chunk, int worker) {
    const accumulating job = *(const accumulating *)context;
    const hw_layout *layout = job.style->layout;
    size_t copy = (size_t)worker % job.copies;
    uint64_t *sums = job.sums + copy * job.pixels * job.planes;
    uint32_t *glow = job.glow ? job.glow + copy * 3 * job.pixels : NULL;
    /* A volume's density takes nothing from its sprites. */
    bool needs_sprites = job.space->dimensions == 2 || job.planes > 1;
    double mean_mass = layout->map.mean_mass;
    hw_sprite sprites[HW_CHUNK];
    if (needs_sprites) hw_sprites_of_chunk(job.style, chunk, sprites);
    for (size_t i = 0, slot = chunk.first; i < chunk.count; i++, slot++) {
        const hw_sprite *sprite = needs_sprites ? &sprites[i] : &(hw_sprite){0};
        if (needs_sprites && i + PREFETCH_AHEAD < chunk.count)
            prefetch_pixels(&job, sums, glow, &sprites[i + PREFETCH_AHEAD]);
        if (hw_sprite_glows(sprite))
            hw_glow_add((hw_glow){glow, job.shared}, &job.view, layout, sprite,
                        hw_table_id(chunk.table, slot));
        else
            add_to_web(&job, sums, sprite, chunk.table, slot,
                       mean_mass > 0 ? job.unit * hw_table_mass(chunk.table, slot) / mean_mass : job.unit);
    }
}

static void merge_row(void *context, size_t row) {
    const accumulating job = *(const accumulating *)context;
    size_t first = row * (size_t)job.view.size[0], end = first + (size_t)job.view.size[0];
    for (size_t plane = 0; plane < job.planes; plane++) {
        float *light = job.web + plane * job.pixels, per_sum = (float)(1 / job.unit / (plane ? 255 : 1));
        for (size_t pixel = first; pixel < end; pixel++) {
            uint64_t sum = 0;
            for (size_t copy = 0; copy < job.copies; copy++)
                sum += job.sums[(copy * job.pixels + pixel) * job.planes + plane];
            light[pixel] = (float)(int64_t)sum * per_sum;
        }
    }
    for (size_t copy = 1; copy < job.copies && job.glow; copy++)
        for (size_t i = 3 * first; i < 3 * end; i++)
            job.glow[i] = hw_glow_sum(job.glow[i], job.glow[copy * 3 * job.pixels + i]);
}

/* Leaves the sums of every rank's copies in the first copy. Only a sheet has a glow, and no sheet is shared.
 */
static void add_ranks(accumulating *job, hw_ranks *ranks) {
    size_t values = job->pixels * job->planes;
    for (; job->copies > 1; job->copies--)
        for (size_t i = 0; i < values; i++) job->sums[i] += job->sums[(job->copies - 1) * values + i];
    hw_ranks_reduce(ranks, job->sums, values, HW_SUM);
}

hw_status hw_light_accumulate(hw_light *light, const hw_layout *layout, hw_coloring coloring, hw_view view,
                              hw_error *error) {
    hw_store *store = layout->store;
    hw_sprite_style style;
    hw_sprite_style_init(&style, layout, coloring);
    light->planes = coloring == HW_BY_DENSITY ? 1 : 4;
    accumulating job = {view, &store->space, &style, .pixels = hw_view_pixels(&view),
                        .planes = light->planes};
    job.unit = ldexp(1, HW_MIN(UNIT_BITS, TOTAL_BITS - hw_bit_length(hw_store_total(store, layout->bodies))));
    size_t values = job.pixels * job.planes;
    /* Another copy pays only if it takes enough bodies, and so the copies cost at most 80 bytes a body. */
    job.copies = HW_MIN((size_t)hw_workers_count(store->workers),
                        1 + hw_store_count(store, layout->bodies) / (values / 4 + 1));
    void *scratch;
    HW_TRY(hw_buffer_reserve(&light->web, values, sizeof(float), error));
    if (layout->galaxies.shaped_count > 0)
        HW_TRY(
            hw_buffer_reserve(&light->glow, (uint64_t)job.pixels * job.copies, 3 * sizeof *job.glow, error));
    HW_TRY(hw_store_scratch(store, (uint64_t)values * job.copies * sizeof *job.sums, &scratch, error));
    job.sums = scratch;
    job.glow = light->glow.data;
    job.web = light->web.data;
    hw_parallel_fill(store->workers, job.sums, 0, values * job.copies * sizeof *job.sums);
    if (job.glow)
        hw_parallel_fill(store->workers, job.glow, 0, 3 * job.pixels * job.copies * sizeof *job.glow);
    /* Atomic sums are slower, so they need several times the workers to pay. */
    job.shared = (size_t)hw_workers_count(store->workers) >= WORKERS_TO_SHARE * job.copies;
    hw_store_for_chunks(store, layout->bodies, job.shared ? 0 : (int)job.copies, accumulate_chunk, &job);
    if (store->ranks) add_ranks(&job, store->ranks);
    hw_for_rows(store->workers, view.size, merge_row, &job);
    return hw_ranks_status(store->ranks, error);
}

void hw_light_free(hw_light *light) {
    hw_buffer_free(&light->web);
    hw_buffer_free(&light->glow);
}
