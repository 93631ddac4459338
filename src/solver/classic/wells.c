#include "solver/classic/wells.h"

#include <math.h>

#include "base/maths.h"
#include "solver/classic/fade.h"

static const double SKIN = 0.375; /* blocks */
enum { MOST_LIST_CELLS = 512 };   /* a side: finer lists cost more to clear than they save */

static hw_status put_in_order(hw_wells *wells, const hw_particle_set *particles, hw_error *error) {
    wells->count = hw_set_count(particles, HW_PULLING);
    wells->anchored = false;
    HW_TRY(hw_buffer_reserve(&wells->order, 2 * (uint64_t)wells->count, sizeof(hw_keyed), error));
    HW_TRY(hw_buffer_reserve(&wells->sources, wells->count, sizeof(hw_source), error));
    HW_TRY(hw_buffer_reserve(&wells->anchors, wells->count, sizeof(hw_source), error));
    for (int axis = 0; axis < 2; axis++)
        HW_TRY(hw_buffer_reserve(&wells->position[axis], wells->count, sizeof(uint32_t), error));
    hw_keyed *next = wells->order.data;
    HW_FOR_KINDS(kind, HW_PULLING) {
        for (size_t slot = 0; slot < particles->of[kind].count; slot++)
            *next++ =
                (hw_keyed){HW_VALUE_AT(particles->of[kind].id_shift, slot) + particles->of[kind].row[slot],
                           hw_place_of(kind, slot)};
    }
    hw_sort_keyed(wells->order.data, wells->count);
    wells->edits = particles->edits;
    return HW_OK;
}

/* A pass over the wells, in runs. */
enum { RUN = 256, FEWEST_TO_SHARE = 1024 };
typedef struct pass {
    const hw_wells *wells;
    const hw_particle_set *particles;
    const hw_space *space;
    _Atomic float farthest2;
} pass;

static void for_runs(hw_workers *workers, hw_task *task, pass *job) {
    size_t count = job->wells->count;
    hw_parallel_for_some(workers, count < FEWEST_TO_SHARE ? 1 : hw_workers_count(workers),
                         hw_divide_up(count, RUN), task, job);
}

static void copy_run(void *context, size_t run, int worker) {
    (void)worker;
    const pass *job = context;
    const hw_wells *wells = job->wells;
    const hw_keyed *order = wells->order.data;
    hw_source *sources = wells->sources.data;
    for (size_t i = run * RUN; i < HW_MIN(wells->count, (run + 1) * RUN); i++) {
        const hw_particle_arrays *arrays = hw_set_arrays(job->particles, order[i].value);
        size_t slot = hw_place_slot(order[i].value);
        hw_point point = hw_arrays_point(arrays, slot);
        float softening = HW_VALUE_AT(arrays->softening, slot);
        if (softening < 0) softening = HW_DRAWN_SOFTENING;
        sources[i] = (hw_source){
            {point.at[0], point.at[1]}, (float)HW_VALUE_AT(arrays->mass, slot), softening * softening};
        for (int axis = 0; axis < 2; axis++) ((uint32_t *)wells->position[axis].data)[i] = point.at[axis];
    }
}

hw_status hw_wells_update(hw_wells *wells, const hw_particle_set *particles, hw_workers *workers,
                          hw_error *error) {
    if (wells->edits != particles->edits) HW_TRY(put_in_order(wells, particles, error));
    for_runs(workers, copy_run, &(pass){wells, .particles = particles});
    return HW_OK;
}

static hw_point point_of(hw_source source) {
    return (hw_point){{source.position[0], source.position[1], 0}};
}

static void measure_run(void *context, size_t run, int worker) {
    (void)worker;
    pass *job = context;
    const hw_source *sources = job->wells->sources.data, *anchors = job->wells->anchors.data;
    double farthest2 = 0;
    for (size_t i = run * RUN; i < HW_MIN(job->wells->count, (run + 1) * RUN); i++) {
        double distance2 = hw_space_distance2(job->space, point_of(sources[i]), point_of(anchors[i]));
        farthest2 = HW_MAX(distance2, farthest2);
    }
    hw_raise_to(&job->farthest2, (float)farthest2);
}

static bool all_within(const hw_wells *wells, const hw_space *space, double distance, hw_workers *workers) {
    pass job = {wells, .space = space};
    for_runs(workers, measure_run, &job);
    return job.farthest2 <= distance * distance;
}

hw_status hw_wells_update_lists(hw_wells *wells, const hw_space *space, hw_blocks blocks, hw_workers *workers,
                                hw_error *error) {
    /* A little of the skin is kept back for the kernel's rounding. */
    if (wells->anchored && all_within(wells, space, 0.99 * SKIN * blocks.width, workers)) return HW_OK;
    hw_bin_span cover = {.radius = (HW_FADE_BLOCKS + SKIN) * blocks.width};
    int size[2];
    for (int axis = 0; axis < 2; axis++) {
        size[axis] = HW_MIN(blocks.count[axis], MOST_LIST_CELLS);
        cover.spread[axis] = (int)fmin(ceil(cover.radius * size[axis] / space->size[axis]), size[axis]);
    }
    wells->anchored = false;
    HW_TRY(
        hw_bins_build(&wells->lists, space, size, cover, wells->sources.data, wells->count, workers, error));
    memcpy(wells->anchors.data, wells->sources.data, wells->count * sizeof(hw_source));
    wells->anchored = true;
    return HW_OK;
}

void hw_wells_free(hw_wells *wells) {
    hw_buffer_free(&wells->order);
    hw_buffer_free(&wells->sources);
    for (int axis = 0; axis < 2; axis++) hw_buffer_free(&wells->position[axis]);
    hw_buffer_free(&wells->anchors);
    hw_bins_free(&wells->lists);
    hw_bins_free(&wells->by_block);
    hw_bins_free(&wells->by_neighbourhood);
}
