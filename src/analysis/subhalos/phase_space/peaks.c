#include "analysis/subhalos/phase_space/peaks.h"

#include "analysis/fof/union_find.h"
#include "analysis/subhalos/phase_space/neighbour_kernels.h"
#include "base/maths.h"
#include "base/sort.h"

enum { LEAVES_PER_TASK = 4 };

/* The flood goes in stages, each of some tasks of consecutive ranks. */
enum { RANKS_PER_TASK = 256, STAGES = 64, MOST_TASKS = 1024 };

/* What drains to one local maximum. */
typedef struct basin {
    uint32_t points;  /* of a region; the count may stop once it is enough for a peak */
    float spread;     /* at a region's highest peak */
    bool significant; /* a region that has once met another and kept its own peak */
    uint32_t peak;
} basin;

/* A point of one basin that has a denser neighbour in another. If the two are the same, it is only counted.
 */
typedef struct contact {
    uint32_t basins[2];
    float spread;
} contact;

/* What one task of a stage leaves for the flood. */
typedef struct contact_list {
    size_t count;
    contact of[RANKS_PER_TASK * HW_NEIGHBOURS];
} contact_list;

typedef struct watershed {
    hw_peaks *peaks;
    const hw_kd_tree *tree;
    hw_significance least;
    hw_compute compute;
    hw_neighbours *neighbours;
    float *spreads; /* which go as the density to the power -1/3 */
    hw_keyed *keyed;
    uint32_t *order;          /* the points by rank, densest first */
    int32_t *labels;          /* for each rank */
    _Atomic uint32_t *uphill; /* for each point: its nearest denser neighbour, or itself */
    uint32_t *basin_of;
    size_t basin_count;
    basin *basins;
    /* Two union-find forests: of the basins that touch at the present density, and of those that were merged.
     */
    _Atomic uint32_t *regions, *owners;
    size_t first_rank; /* of the stage */
    contact_list *contacts;
} watershed;

static void find_neighbours(void *context, size_t task, int worker) {
    (void)worker;
    const watershed *self = context;
    size_t end = HW_MIN(hw_kd_root(self->tree).end, (task + 1) * LEAVES_PER_TASK);
    for (size_t leaf = task * LEAVES_PER_TASK; leaf < end; leaf++)
        hw_neighbour_kernels_for(self->compute.isa)->find(self->tree, leaf, self->neighbours);
}

static uint32_t key_of(const watershed *self, size_t point) {
    return hw_float_key(self->spreads[point]) >> 8;
}

static bool is_denser(const watershed *self, uint32_t one, uint32_t other) {
    return ((uint64_t)key_of(self, one) << 32 | one) < ((uint64_t)key_of(self, other) << 32 | other);
}

/* The neighbours get a third of the weight. That lowers the noise, and with it the number of false peaks. */
static void smooth_spreads(void *context, size_t first, size_t end) {
    const watershed *self = context;
    for (size_t i = first; i < end; i++) {
        const hw_neighbours *own = &self->neighbours[i];
        float sum = own->spread * (2 * HW_NEIGHBOURS);
        for (int rank = 0; rank < HW_NEIGHBOURS; rank++) sum += self->neighbours[own->of[rank]].spread;
        self->spreads[i] = sum;
        self->keyed[i] = (hw_keyed){key_of(self, i), (uint32_t)i};
    }
}

/* Particles on one point of phase space find neighbours only in their own leaf, but they are one peak. */
static bool continues_last_leaf(const watershed *self, uint32_t point) {
    if (point == 0 || point % HW_KD_LEAF != 0) return false;
    for (int axis = 0; axis < HW_PHASE_AXES; axis++)
        if (self->tree->points.fields[axis][point] != self->tree->points.fields[axis][point - 1])
            return false;
    return is_denser(self, point - 1, point);
}

static void point_uphill(void *context, size_t first, size_t end) {
    const watershed *self = context;
    for (uint32_t point = (uint32_t)first; point < end; point++) {
        uint32_t next = point - continues_last_leaf(self, point);
        for (int i = HW_NEIGHBOURS; i-- > 0;) {
            uint32_t other = self->neighbours[point].of[i];
            next = is_denser(self, other, point) ? other : next;
        }
        hw_set_parent(self->uphill, point, next);
    }
}

static void mark_maxima(void *context, size_t first, size_t end) {
    const watershed *self = context;
    for (size_t rank = first; rank < end; rank++) {
        uint32_t point = self->order[rank] = self->keyed[rank].value;
        self->labels[rank] = hw_parent_of(self->uphill, point) == point ? 0 : -1;
    }
}

static void start_basins(void *context, size_t first, size_t end) {
    const watershed *self = context;
    for (uint32_t number = (uint32_t)first; number < end; number++) {
        uint32_t point = ((const uint32_t *)self->peaks->members.data)[number];
        self->basin_of[point] = number;
        self->basins[number] = (basin){.spread = self->spreads[point]};
        hw_set_parent(self->regions, number, number);
        hw_set_parent(self->owners, number, number);
    }
}

static void drain_points(void *context, size_t first, size_t end) {
    const watershed *self = context;
    for (uint32_t point = (uint32_t)first; point < end; point++) {
        uint32_t maximum = hw_find_root(self->uphill, point);
        if (maximum != point) self->basin_of[point] = self->basin_of[maximum];
    }
}

/* Lists the points of each label in `members`, densest first. */
static hw_status sort_by_labels(const watershed *self, size_t label_count, hw_error *error) {
    return hw_sort_by_label(self->compute.workers,
                            (hw_labelled){self->tree->points.count, self->labels, self->order, label_count},
                            &self->peaks->members, &self->peaks->ends, error);
}

/* They are numbered by the density of their maxima. */
static hw_status find_basins(watershed *self, hw_error *error) {
    hw_workers *workers = self->compute.workers;
    size_t count = self->tree->points.count;
    hw_parallel_ranges(workers, count, point_uphill, self);
    hw_parallel_ranges(workers, count, mark_maxima, self);
    HW_TRY(sort_by_labels(self, 1, error));
    self->basin_count = *(const uint32_t *)self->peaks->ends.data;
    HW_TRY(hw_buffer_reserve(&self->peaks->basins, self->basin_count, sizeof(basin) + 2 * sizeof(uint32_t),
                             error));
    self->basins = self->peaks->basins.data;
    self->regions = (void *)(self->basins + self->basin_count);
    self->owners = self->regions + self->basin_count;
    hw_parallel_ranges(workers, self->basin_count, start_basins, self);
    hw_parallel_ranges(workers, count, drain_points, self);
    return HW_OK;
}

/* Nearly every point only touches basins that its own had joined before the stage, and so changes nothing. */
static void list_contacts(void *context, size_t task, int worker) {
    (void)worker;
    enum { FETCHED_AHEAD = 8 };
    const watershed *self = context;
    contact *next = self->contacts[task].of;
    size_t first = self->first_rank + task * RANKS_PER_TASK,
           end = HW_MIN(first + RANKS_PER_TASK, self->tree->points.count);
    for (size_t rank = first; rank < end; rank++) {
        if (rank + FETCHED_AHEAD < end)
            __builtin_prefetch(&self->neighbours[self->order[rank + FETCHED_AHEAD]]);
        uint32_t point = self->order[rank], own = self->basin_of[point],
                 region = hw_find_root(self->regions, own);
        for (int i = 0; i < HW_NEIGHBOURS; i++) {
            uint32_t neighbour = self->neighbours[point].of[i], other = self->basin_of[neighbour];
            if (hw_find_root(self->regions, other) != region && is_denser(self, neighbour, point))
                *next++ = (contact){{own, other}, self->spreads[point]};
        }
        if (self->basins[region].points < self->least.points) *next++ = (contact){.basins = {own, own}};
    }
    self->contacts[task].count = (size_t)(next - self->contacts[task].of);
}

static bool stands_out(const watershed *self, const basin *region, float saddle) {
    return region->significant ||
           (region->points >= self->least.points && saddle > self->least.contrast * region->spread);
}

static void meet(const watershed *self, contact saddle) {
    basin *basins = self->basins;
    uint32_t regions[2];
    for (int side = 0; side < 2; side++) regions[side] = hw_find_root(self->regions, saddle.basins[side]);
    basins[regions[0]].points += saddle.basins[0] == saddle.basins[1];
    if (regions[0] == regions[1]) return;
    bool stands[2];
    for (int side = 0; side < 2; side++)
        stands[side] = stands_out(self, &basins[regions[side]], saddle.spread);
    int kept = stands[0] != stands[1] ? stands[1] : basins[regions[1]].spread < basins[regions[0]].spread;
    basin *winner = &basins[regions[kept]];
    if (stands[!kept])
        winner->significant = true;
    else
        hw_set_parent(self->owners, hw_find_root(self->owners, saddle.basins[!kept]),
                      hw_find_root(self->owners, saddle.basins[kept]));
    hw_set_parent(self->regions, regions[!kept], regions[kept]);
    winner->points += basins[regions[!kept]].points;
}

static size_t tasks_per_stage(size_t count) {
    return HW_MIN(hw_divide_up(count, (size_t)STAGES * RANKS_PER_TASK), MOST_TASKS);
}

static void flood(watershed *self) {
    size_t count = self->tree->points.count, most_tasks = tasks_per_stage(count);
    for (; self->first_rank < count; self->first_rank += most_tasks * RANKS_PER_TASK) {
        size_t tasks = HW_MIN(most_tasks, hw_divide_up(count - self->first_rank, RANKS_PER_TASK));
        hw_parallel_for(self->compute.workers, tasks, list_contacts, self);
        for (const contact_list *list = self->contacts; list < self->contacts + tasks; list++)
            for (size_t i = 0; i < list->count; i++) meet(self, list->of[i]);
    }
}

static void label_by_owner(void *context, size_t first, size_t end) {
    const watershed *self = context;
    for (size_t rank = first; rank < end; rank++)
        self->labels[rank] = (int32_t)hw_find_root(self->owners, self->basin_of[self->order[rank]]);
}

/* Gives each basin that kept its peak a number, and counts all its points in `points`. */
static size_t number_peaks(const watershed *self) {
    basin *basins = self->basins;
    const uint32_t *ends = self->peaks->ends.data;
    size_t largest = 0, count = 1;
    for (size_t i = 0; i < self->basin_count; i++) {
        basins[i].points = ends[i] - (i > 0 ? ends[i - 1] : 0);
        if (basins[i].points > basins[largest].points) largest = i;
    }
    for (size_t i = 0; i < self->basin_count; i++)
        basins[i].peak = i != largest && basins[i].points >= self->least.points ? (uint32_t)count++ : 0;
    return count;
}

/* More points give a steadier centre, and fewer keep it on the peak. */
static uint32_t core_size(uint32_t points) {
    return HW_MIN(points, (uint32_t)(2 * sqrtf((float)points)));
}

static void describe_peaks(void *context, size_t first, size_t end) {
    const watershed *self = context;
    float *const *fields = self->tree->points.fields;
    for (size_t number = first; number < end; number++) {
        const basin *own = &self->basins[number];
        if (own->points < self->least.points) continue;
        const uint32_t *points = (const uint32_t *)self->peaks->members.data +
                                 ((const uint32_t *)self->peaks->ends.data)[number] - own->points;
        hw_peak peak = {.densest = points[0]};
        for (uint32_t i = 0, core = core_size(own->points); i < core; i++)
            for (int axis = 0; axis < HW_PHASE_AXES; axis++)
                peak.centre[axis] += (fields[axis][points[i]] - peak.centre[axis]) / (float)(i + 1);
        self->peaks->of[own->peak] = peak;
    }
}

static void label_by_peak(void *context, size_t first, size_t end) {
    const watershed *self = context;
    for (size_t point = first; point < end; point++)
        self->peaks->peak_of[point] = self->basins[hw_find_root(self->owners, self->basin_of[point])].peak;
}

static hw_status list_peaks(watershed *self, hw_error *error) {
    hw_peaks *peaks = self->peaks;
    hw_parallel_ranges(self->compute.workers, self->tree->points.count, label_by_owner, self);
    HW_TRY(sort_by_labels(self, self->basin_count, error));
    peaks->count = number_peaks(self);
    HW_TRY(hw_buffer_reserve(&peaks->peaks, peaks->count, sizeof(hw_peak), error));
    peaks->of = memset(peaks->peaks.data, 0, sizeof(hw_peak));
    hw_parallel_ranges(self->compute.workers, self->basin_count, describe_peaks, self);
    hw_parallel_ranges(self->compute.workers, self->tree->points.count, label_by_peak, self);
    return HW_OK;
}

hw_status hw_peaks_find(hw_peaks *peaks, const hw_kd_tree *tree, hw_significance least, hw_compute compute,
                        hw_error *error) {
    size_t count = tree->points.count;
    void *scratch;
    HW_TRY(hw_buffer_reserve(&peaks->neighbours, count, sizeof(hw_neighbours), error));
    HW_TRY(hw_buffer_reserve(&peaks->spreads, count, sizeof(float), error));
    HW_TRY(hw_buffer_reserve(&peaks->labels, count + HW_KD_LEAF, sizeof(uint32_t), error));
    HW_TRY(hw_buffer_reserve(&peaks->contacts, tasks_per_stage(count), sizeof(contact_list), error));
    HW_TRY(hw_scratch_borrow(compute.scratch, 2 * (uint64_t)count * sizeof(hw_keyed), &scratch, error));
    peaks->peak_of = peaks->labels.data;
    /* These arrays take over the sort's working space. */
    uint32_t *words = (uint32_t *)((hw_keyed *)scratch + count);
    watershed self = {peaks,
                      tree,
                      least,
                      compute,
                      peaks->neighbours.data,
                      peaks->spreads.data,
                      scratch,
                      .order = words,
                      .labels = (int32_t *)(words + count),
                      .uphill = (void *)(words + 2 * count),
                      .basin_of = peaks->peak_of,
                      .contacts = peaks->contacts.data};
    hw_parallel_for(compute.workers, hw_divide_up(hw_kd_root(tree).end, LEAVES_PER_TASK), find_neighbours,
                    &self);
    hw_parallel_ranges(compute.workers, count, smooth_spreads, &self);
    hw_parallel_sort_keyed(compute.workers, self.keyed, count);
    HW_TRY(find_basins(&self, error));
    flood(&self);
    return list_peaks(&self, error);
}

void hw_peaks_free(hw_peaks *peaks) {
    hw_buffer *buffers[] = {&peaks->peaks,  &peaks->labels,  &peaks->neighbours, &peaks->spreads,
                            &peaks->basins, &peaks->members, &peaks->ends,       &peaks->contacts};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
}
