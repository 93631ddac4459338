/* The map is blurred over doubling widths, by the à trous scheme. Each pixel takes its value from the
 * narrowest that cover enough particles. */
#include "scene/picture/smoothing.h"

#include <string.h>

#include "base/maths.h"
#include "mesh/parallel_rows.h"
#include "particles/space.h"

enum { NARROWEST_LAST_GAP = 4, PICTURE_PER_WIDEST_GAP = 48 };
static const float ENOUGH_PARTICLES = 24;

typedef struct blurring {
    const int *size;
    size_t pixels;
    hw_smoothing how;
    int gap; /* between taps, in pixels */
    bool last;
    float area; /* that the blurs so far cover */
    float *blurred, *half_blurred;
    float *unsettled; /* the weight that wider blurs still have to fill */
    float *result;
} blurring;

/* Where the map does not wrap it is mirrored. Darkness past the edge would leave a seam a gap's width inside.
 */
static int tap_at(const blurring *job, int at, int axis) {
    int size = job->size[axis];
    if (job->how.wraps) return hw_wrap_cell(at, size);
    int folded = hw_wrap_cell(at, 2 * size);
    return folded < size ? folded : 2 * size - 1 - folded;
}

static void mix(float *restrict to, const float *before, const float *at, const float *after, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] = 0.25F * before[i] + 0.25F * after[i] + 0.5F * at[i];
}

static void blur_along(void *context, size_t row) {
    const blurring *job = context;
    int columns = job->size[0], gap = job->gap;
    for (size_t layer = 0; layer < job->how.layers; layer++) {
        const float *from = job->blurred + layer * job->pixels + row * (size_t)columns;
        float *to = job->half_blurred + layer * job->pixels + row * (size_t)columns;
        for (int at = 0; at < columns;) {
            /* Between the margins neither tap crosses an edge. */
            int run = at == gap ? HW_MAX(columns - 2 * gap, 1) : 1;
            mix(to + at, from + tap_at(job, at - gap, 0), from + at, from + tap_at(job, at + gap, 0),
                (size_t)run);
            at += run;
        }
    }
}

static void blur_across(void *context, size_t row) {
    const blurring *job = context;
    size_t columns = (size_t)job->size[0], before = (size_t)tap_at(job, (int)row - job->gap, 1),
           after = (size_t)tap_at(job, (int)row + job->gap, 1);
    for (size_t layer = 0; layer < job->how.layers; layer++) {
        const float *from = job->half_blurred + layer * job->pixels;
        mix(job->blurred + layer * job->pixels + row * columns, from + before * columns, from + row * columns,
            from + after * columns, columns);
    }
}

static void settle(void *context, size_t row) {
    const blurring *job = context;
    size_t columns = (size_t)job->size[0];
    float *light = job->blurred + row * columns;
    float *restrict unsettled = job->unsettled + row * columns, *restrict share =
                                                                    job->half_blurred + row * columns;
    float per_enough = job->area / ENOUGH_PARTICLES,
          doubt = job->last ? 0 : 1 - (job->gap == 1 ? job->how.sharp : 0);
    for (size_t i = 0; i < columns && job->gap == 1; i++) unsettled[i] = 1;
    for (size_t i = 0; i < columns; i++) {
        float plenty = light[i] * per_enough, left = unsettled[i] * doubt / (1 + plenty * plenty);
        share[i] = unsettled[i] - left;
        unsettled[i] = job->how.conserves ? 1 : left;
    }
    for (size_t layer = 0; layer < job->how.layers; layer++) {
        float *restrict result = job->result + layer * job->pixels + row * columns;
        for (size_t i = 0; i < columns; i++) result[i] += share[i] * light[layer * job->pixels + i];
        for (size_t i = 0; i < columns && job->how.conserves; i++)
            light[layer * job->pixels + i] *= 1 - share[i];
    }
}

int hw_widest_gap(const int size[2], double widest) {
    int gap = NARROWEST_LAST_GAP;
    while (hw_blur_area(gap) < widest && 2 * gap * PICTURE_PER_WIDEST_GAP <= HW_MAX(size[0], size[1]))
        gap *= 2;
    return gap;
}

hw_status hw_smooth_adaptively(float *map, const int size[2], hw_smoothing how, hw_workers *workers,
                               hw_error *error) {
    size_t pixels = (size_t)size[0] * (size_t)size[1], values = pixels * how.layers;
    hw_buffer work = {0};
    HW_TRY(hw_buffer_reserve(&work, 2 * (uint64_t)values + pixels, sizeof(float), error));
    blurring job = {size, pixels, how, .blurred = work.data, .result = map};
    hw_parallel_copy(workers, job.blurred, map, values * sizeof *map);
    hw_parallel_fill(workers, map, 0, values * sizeof *map);
    job.half_blurred = job.blurred + values;
    job.unsettled = job.half_blurred + values;
    for (job.gap = 1; !job.last; job.gap *= 2) {
        job.area = hw_blur_area(job.gap);
        job.last = job.gap == hw_widest_gap(size, how.widest);
        /* Once leaves a lone particle square, so all but the narrowest blur twice. */
        for (int pass = job.gap == 1; pass < 2; pass++) {
            hw_for_rows(workers, size, blur_along, &job);
            hw_for_rows(workers, size, blur_across, &job);
        }
        hw_for_rows(workers, size, settle, &job);
    }
    hw_buffer_free(&work);
    return HW_OK;
}
