#include "analysis/subhalos/phase_space/peaks.h"

#include "analysis/subhalos/phase_space/neighbour_kernels.h"
#include "base/maths.h"
#include "base/sort.h"

enum { LEAVES_PER_TASK = 32 };

static const uint32_t NONE = UINT32_MAX;

/* What drains to one local maximum. */
typedef struct basin {
    uint32_t region;  /* union-find over the basins that touch at the present density */
    uint32_t owner;   /* union-find over the basins that were merged */
    uint32_t points;  /* of a region */
    float spread;     /* at a region's highest peak */
    bool significant; /* a region that has once met another and kept its own peak */
    uint32_t peak;
} basin;

typedef struct watershed {
    const hw_kd_tree *tree;
    const hw_neighbour_kernels *kernels;
    hw_neighbours *neighbours;
    float *spreads; /* which go as the density to the power -1/3 */
    hw_keyed *order;
    uint32_t *basin_of;
    basin *basins;
    size_t basin_count;
    hw_significance least;
} watershed;

static void find_neighbours(void *context, size_t task, int worker) {
    (void)worker;
    const watershed *self = context;
    size_t end = HW_MIN(hw_kd_root(self->tree).end, (task + 1) * LEAVES_PER_TASK);
    for (size_t leaf = task * LEAVES_PER_TASK; leaf < end; leaf++)
        self->kernels->find(self->tree, leaf, self->neighbours);
}

/* The neighbours get a third of the weight. That lowers the noise, and with it the number of false peaks. */
static void smooth_spreads(void *context, size_t chunk, int worker) {
    (void)worker;
    const watershed *self = context;
    for (size_t i = chunk * HW_CHUNK; i < HW_MIN(self->tree->points.count, (chunk + 1) * HW_CHUNK); i++) {
        const hw_neighbours *own = &self->neighbours[i];
        float sum = own->spread * (2 * HW_NEIGHBOURS);
        for (int rank = 0; rank < HW_NEIGHBOURS; rank++) sum += self->neighbours[own->of[rank]].spread;
        self->spreads[i] = sum;
        self->order[i] = (hw_keyed){hw_float_key(sum) >> 8, (uint32_t)i};
        self->basin_of[i] = NONE;
    }
}

static uint32_t region_of(basin *basins, uint32_t at) {
    while (basins[at].region != at) at = basins[at].region = basins[basins[at].region].region;
    return at;
}

static uint32_t owner_of(basin *basins, uint32_t at) {
    while (basins[at].owner != at) at = basins[at].owner = basins[basins[at].owner].owner;
    return at;
}

static bool stands_out(const watershed *self, const basin *region, float saddle) {
    return region->significant ||
           (region->points >= self->least.points && saddle > self->least.contrast * region->spread);
}

static void meet(const watershed *self, uint32_t one, uint32_t other, float saddle) {
    basin *basins = self->basins;
    uint32_t touching[2] = {one, other}, regions[2] = {region_of(basins, one), region_of(basins, other)};
    if (regions[0] == regions[1]) return;
    bool stands[2];
    for (int side = 0; side < 2; side++) stands[side] = stands_out(self, &basins[regions[side]], saddle);
    int kept = stands[0] != stands[1] ? stands[1] : basins[regions[1]].spread < basins[regions[0]].spread;
    basin *winner = &basins[regions[kept]], *loser = &basins[regions[!kept]];
    if (stands[!kept])
        winner->significant = true;
    else
        basins[owner_of(basins, touching[!kept])].owner = owner_of(basins, touching[kept]);
    loser->region = regions[kept];
    winner->points += loser->points;
}

static void flood(watershed *self) {
    for (size_t rank = 0; rank < self->tree->points.count; rank++) {
        uint32_t point = self->order[rank].value, own = NONE;
        for (int i = 0; i < HW_NEIGHBOURS; i++) {
            uint32_t other = self->basin_of[self->neighbours[point].of[i]];
            if (own == NONE) own = other;
            if (other != NONE && other != own) meet(self, own, other, self->spreads[point]);
        }
        if (own == NONE) {
            own = (uint32_t)self->basin_count++;
            self->basins[own] = (basin){own, own, .spread = self->spreads[point]};
        }
        self->basin_of[point] = own = owner_of(self->basins, own);
        self->basins[region_of(self->basins, own)].points++;
    }
}

/* Gives each basin that kept its peak a number, and counts its points in `points`. */
static size_t number_peaks(const watershed *self) {
    basin *basins = self->basins;
    for (size_t i = 0; i < self->basin_count; i++) basins[i].points = 0;
    for (size_t i = 0; i < self->tree->points.count; i++)
        basins[self->basin_of[i] = owner_of(basins, self->basin_of[i])].points++;
    size_t largest = 0, count = 1;
    for (size_t i = 0; i < self->basin_count; i++)
        if (basins[i].points > basins[largest].points) largest = i;
    for (size_t i = 0; i < self->basin_count; i++)
        basins[i].peak = i != largest && basins[i].points >= self->least.points ? (uint32_t)count++ : 0;
    return count;
}

/* More points give a steadier centre, and fewer keep it on the peak. */
static uint32_t core_size(uint32_t points) {
    return HW_MIN(points, (uint32_t)(2 * sqrtf((float)points)));
}

static void describe_peaks(const watershed *self, hw_peaks *peaks) {
    float *const *fields = self->tree->points.fields;
    memset(peaks->of, 0, peaks->count * sizeof *peaks->of);
    for (size_t rank = 0; rank < self->tree->points.count; rank++) {
        uint32_t point = self->order[rank].value;
        const basin *own = &self->basins[self->basin_of[point]];
        hw_peak *peak = &peaks->of[peaks->peak_of[point] = own->peak];
        if (own->points < self->least.points) continue;
        if (peak->points++ == 0) peak->densest = point;
        for (int axis = 0; axis < HW_PHASE_AXES && peak->points <= core_size(own->points); axis++)
            peak->centre[axis] += (fields[axis][point] - peak->centre[axis]) / (float)peak->points;
    }
}

hw_status hw_peaks_find(hw_peaks *peaks, const hw_kd_tree *tree, hw_significance least, hw_compute compute,
                        hw_error *error) {
    size_t count = tree->points.count;
    void *order;
    HW_TRY(hw_buffer_reserve(&peaks->neighbours, count, sizeof(hw_neighbours), error));
    HW_TRY(hw_buffer_reserve(&peaks->spreads, count, sizeof(float), error));
    HW_TRY(hw_buffer_reserve(&peaks->labels, count, sizeof(uint32_t), error));
    HW_TRY(hw_buffer_reserve(&peaks->basins, count, sizeof(basin), error));
    HW_TRY(hw_scratch_borrow(compute.scratch, 2 * (uint64_t)count * sizeof(hw_keyed), &order, error));
    peaks->peak_of = peaks->labels.data;
    watershed self = {tree,
                      hw_neighbour_kernels_for(compute.isa),
                      peaks->neighbours.data,
                      peaks->spreads.data,
                      order,
                      peaks->peak_of,
                      peaks->basins.data,
                      .least = least};
    hw_parallel_for(compute.workers, hw_divide_up(hw_kd_root(tree).end, LEAVES_PER_TASK), find_neighbours,
                    &self);
    hw_parallel_for(compute.workers, hw_divide_up(count, HW_CHUNK), smooth_spreads, &self);
    hw_sort_keyed(self.order, count);
    flood(&self);
    peaks->count = number_peaks(&self);
    HW_TRY(hw_buffer_reserve(&peaks->peaks, peaks->count, sizeof(hw_peak), error));
    peaks->of = peaks->peaks.data;
    describe_peaks(&self, peaks);
    return HW_OK;
}

void hw_peaks_free(hw_peaks *peaks) {
    hw_buffer *buffers[] = {&peaks->peaks, &peaks->labels, &peaks->neighbours, &peaks->spreads,
                            &peaks->basins};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
}
