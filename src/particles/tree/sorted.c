#include "particles/tree/sorted.h"

#include <math.h>

#include "base/maths.h"
#include "base/sort.h"
#include "particles/tree/morton_sort_kernels.h"

enum { ARRAYS = 6, FINE_ARRAYS = 3, PREFETCH_AHEAD = 16, MEMBERS_PER_PART = 4096, MEMBERS_PER_FILL = 1024 };

/* A tile gets all the threads if it has this many particles, and would otherwise hold the others up. */
enum { FEWEST_IN_CROWD = 8192, MOST_CROWDS = 64 };

/* A counting sort into tiles, and then a sort of each tile. A part is one thread's run of the particles. */
typedef struct gathering {
    hw_sorted *sorted;
    const hw_sorted_def *def;
    hw_isa isa;
    size_t parts, tile_count;
    uint32_t *counters;
    hw_member *members;
    bool moving;
    hw_sorting_team team;
    atomic_bool has_crowds;
} gathering;

/* Particles that follow each other are often in one tile, so its counter is kept at hand. */
typedef struct tile_cursor {
    uint32_t tile_bits[3];
    hw_point within;
    uint32_t *counter, next;
} tile_cursor;

static inline void count_or_move(const gathering *job, const hw_sorted *sorted, uint32_t *counters,
                                 tile_cursor *cursor, hw_point point, hw_place place) {
    uint32_t leaves = 0;
    for (int axis = 0; axis < 3; axis++)
        leaves |= (point.at[axis] ^ cursor->within.at[axis]) & cursor->tile_bits[axis];
    if (leaves || !cursor->counter) {
        uint32_t tile = hw_tile_of(&sorted->keys, point) - sorted->own.first;
        HW_ASSERT(tile < job->tile_count);
        cursor->within = point;
        cursor->counter = counters + tile;
        cursor->next = *cursor->counter;
    }
    if (job->moving) job->members[cursor->next] = (hw_member){point, place};
    *cursor->counter = ++cursor->next;
}

static inline hw_point point_of(const hw_lattice_frame *frame, const hw_particle_arrays *arrays,
                                size_t slot) {
    return frame && !frame->on_lattice ? hw_frame_locate(frame, arrays, slot, &(hw_point){{0}})
                                       : hw_arrays_point(arrays, slot);
}

static void pass_over_part(void *context, size_t part, int worker) {
    (void)worker;
    const gathering job = *(const gathering *)context;
    const hw_sorted sorted = *job.sorted;
    const hw_particle_set *set = job.def->particles;
    const hw_lattice_frame *frame = job.def->frame;
    uint32_t *counters = job.counters + part * job.tile_count;
    tile_cursor cursor = {0};
    for (int axis = 0; axis < 3; axis++)
        cursor.tile_bits[axis] = ~(UINT32_MAX >> sorted.keys.tiling.bits[axis]);
    if (!job.moving) memset(counters, 0, job.tile_count * sizeof *counters);
    for (size_t i = hw_part_start(sorted.count, part, job.parts),
                end = set->subset ? hw_part_start(sorted.count, part + 1, job.parts) : 0;
         i < end; i++) {
        hw_place place = set->subset[i];
        count_or_move(&job, &sorted, counters, &cursor,
                      point_of(frame, hw_set_arrays(set, place), hw_place_slot(place)), place);
    }
    HW_FOR_KINDS(kind, set->subset ? 0 : HW_ALL_KINDS) {
        const hw_particle_arrays arrays = set->of[kind];
        for (size_t slot = hw_part_start(arrays.count, part, job.parts),
                    end = hw_part_start(arrays.count, part + 1, job.parts);
             slot < end; slot++)
            count_or_move(&job, &sorted, counters, &cursor, point_of(frame, &arrays, slot),
                          hw_place_of(kind, slot));
    }
}

static size_t tile_start(const gathering *job, size_t tile) {
    return tile ? job->sorted->tile_ends[tile - 1] : 0;
}

/* The arrays are not filled yet, so they serve as the spare. */
static hw_member *spare_from(const gathering *job, size_t first) {
    return (hw_member *)job->sorted->arrays.data + first;
}

static void sort_tile(void *context, size_t tile, int worker) {
    (void)worker;
    gathering *job = context;
    size_t first = tile_start(job, tile), count = tile_start(job, tile + 1) - first;
    if (count > job->team.most_alone)
        job->has_crowds = true;
    else
        hw_morton_sort_kernels_for(job->isa)->sort(job->members + first, spare_from(job, first), count,
                                                   job->sorted->aspect, job->def);
}

static void sort_tiles(gathering *job, hw_workers *workers) {
    size_t total = job->sorted->count, share = total / HW_MIN(2 * job->parts, MOST_CROWDS);
    job->team = (hw_sorting_team){workers, job->parts > 1 ? HW_MAX(share, FEWEST_IN_CROWD) : total,
                                  job->parts, (uint32_t *)(job->members + total)};
    hw_parallel_for_some(workers, (int)job->parts, job->tile_count, sort_tile, job);
    for (size_t tile = 0; job->has_crowds && tile < job->tile_count; tile++) {
        size_t first = tile_start(job, tile), count = tile_start(job, tile + 1) - first;
        if (count > job->team.most_alone)
            hw_morton_sort_kernels_for(job->isa)->sort_crowd(job->members + first, spare_from(job, first),
                                                             count, job->sorted->aspect, job->def,
                                                             &job->team);
    }
}

static void fill_arrays(void *context, size_t task, int worker) {
    (void)worker;
    const gathering *job = context;
    const hw_sorted sorted = *job->sorted;
    const hw_sorted_def def = *job->def;
    for (size_t i = task * MEMBERS_PER_FILL; i < HW_MIN(sorted.count, (task + 1) * MEMBERS_PER_FILL); i++) {
        hw_member member = job->members[i];
        /* The particles may be in any order in their own arrays. */
        hw_place later = job->members[HW_MIN(i + PREFETCH_AHEAD, sorted.count - 1)].place;
        for (int axis = 0; def.frame && axis < sorted.aspect.dimensions; axis++)
            __builtin_prefetch(hw_set_arrays(def.particles, later)->precise[axis] + hw_place_slot(later));
        for (int axis = 0; axis < 3; axis++) sorted.axes[axis][i] = member.point.at[axis];
        sorted.places[i] = member.place;
        const hw_particle_arrays *from = hw_set_arrays(def.particles, member.place);
        hw_point fine;
        if (def.frame) hw_frame_locate(def.frame, from, hw_place_slot(member.place), &fine);
        for (int axis = 0; def.frame && axis < 3; axis++) sorted.fine[axis][i] = fine.at[axis];
        double softening = HW_VALUE_AT(from->softening, hw_place_slot(member.place));
        sorted.mass[i] = (float)(HW_VALUE_AT(from->mass, hw_place_slot(member.place)) * def.per_mass);
        sorted.softening[i] =
            (float)((softening < 0 ? def.default_softenings[hw_place_kind(member.place)] : softening) *
                    def.per_softening);
    }
}

static void point_to_arrays(hw_sorted *sorted, bool has_fine) {
    uint32_t *arrays = sorted->arrays.data;
    for (size_t axis = 0; axis < 3; axis++) {
        sorted->axes[axis] = arrays + axis * sorted->room;
        sorted->fine[axis] = has_fine ? arrays + (ARRAYS + axis) * sorted->room : NULL;
    }
    sorted->places = arrays + 3 * sorted->room;
    sorted->mass = (float *)arrays + 4 * sorted->room;
    sorted->softening = (float *)arrays + 5 * sorted->room;
}

/* A little over, so that the arrays do not share cache sets. */
static size_t room_for(size_t count) {
    return hw_round_up(count, HW_MOST_LANES) + 5 * HW_MOST_LANES;
}

static hw_status lay_out(gathering *job, hw_tiling tiling, hw_error *error) {
    hw_sorted *sorted = job->sorted;
    const hw_lattice_frame *frame = job->def->frame;
    sorted->room = room_for(sorted->count + sorted->ghost_room);
    HW_TRY(hw_buffer_reserve(&sorted->arrays, sorted->room,
                             (ARRAYS + (frame ? FINE_ARRAYS : 0)) * sizeof(uint32_t), error));
    point_to_arrays(sorted, frame);
    memcpy(sorted->step, frame ? frame->step : job->def->space->step, sizeof sorted->step);
    HW_TRY(hw_buffer_reserve(&sorted->tiles,
                             (uint64_t)job->parts * job->tile_count + hw_tile_key_count(tiling),
                             sizeof(uint32_t), error));
    job->counters = sorted->tiles.data;
    sorted->tile_ends = job->counters + (job->parts - 1) * job->tile_count;
    sorted->keys = hw_tile_keys_make(tiling, job->counters + job->parts * job->tile_count);
    return HW_OK;
}

hw_status hw_sorted_reserve_ghosts(hw_sorted *sorted, size_t ghosts, hw_error *error) {
    size_t old_room = sorted->room, arrays = ARRAYS + (sorted->fine[0] ? FINE_ARRAYS : 0);
    if (room_for(sorted->count + ghosts) <= old_room) return HW_OK;
    size_t room = room_for(sorted->count + ghosts + ghosts / 8);
    HW_TRY(hw_buffer_grow(&sorted->arrays, room, old_room, arrays * sizeof(uint32_t), error));
    uint32_t *words = sorted->arrays.data;
    for (size_t array = arrays - 1; array > 0; array--)
        memmove(words + array * room, words + array * old_room, sorted->count * sizeof *words);
    sorted->room = room;
    sorted->ghost_room = ghosts + ghosts / 8;
    point_to_arrays(sorted, sorted->fine[0]);
    return HW_OK;
}

hw_status hw_sorted_gather(hw_sorted *sorted, const hw_sorted_def *def, hw_compute compute, hw_error *error) {
    const hw_particle_set *set = def->particles;
    sorted->count = set->subset ? set->subset_count : hw_set_count(set, HW_ALL_KINDS);
    sorted->aspect = hw_aspect_of(def->space);
    hw_tiling tiling =
        def->domains ? def->domains->keys.tiling : hw_tiling_at(sorted->aspect, def->tile_level);
    sorted->own = def->domains ? def->domains->own : (hw_tile_range){0, hw_tile_count(tiling)};
    gathering job = {sorted, def, compute.isa, .tile_count = sorted->own.end - sorted->own.first};
    job.parts = HW_MIN((size_t)hw_workers_count(compute.workers), 1 + sorted->count / MEMBERS_PER_PART);
    void *scratch;
    HW_TRY(lay_out(&job, tiling, error));
    size_t for_crowds = job.parts > 1 ? job.parts * HW_MORTON_SORT_BUCKETS * sizeof(uint32_t) : 0;
    HW_TRY(hw_scratch_borrow(compute.scratch, (uint64_t)sorted->count * sizeof(hw_member) + for_crowds,
                             &scratch, error));
    job.members = scratch;

    hw_parallel_for(compute.workers, job.parts, pass_over_part, &job);
    hw_parallel_counts_to_starts(compute.workers, job.counters, job.parts, job.tile_count);
    job.moving = true;
    hw_parallel_for(compute.workers, job.parts, pass_over_part, &job);
    sort_tiles(&job, compute.workers);
    hw_parallel_for(compute.workers, hw_divide_up(sorted->count, MEMBERS_PER_FILL), fill_arrays, &job);
    return HW_OK;
}

void hw_sorted_scale_softenings(const hw_sorted *sorted, float factor, hw_workers *workers) {
    hw_parallel_scale(workers, sorted->softening, factor, sorted->count);
}

void hw_sorted_free(hw_sorted *sorted) {
    hw_buffer_free(&sorted->arrays);
    hw_buffer_free(&sorted->tiles);
}

size_t hw_sorted_partition(const hw_sorted *sorted, size_t first, size_t count, float limit,
                           uint32_t *spare) {
    uint32_t *targets = spare + count, below = 0;
    for (size_t i = 0; i < count; i++) below += sorted->softening[first + i] < limit;
    for (uint32_t i = 0, low = 0, high = below; i < count; i++) {
        bool is_low = sorted->softening[first + i] < limit;
        targets[i] = is_low ? low : high;
        low += is_low;
        high += !is_low;
    }
    void *const arrays[] = {sorted->axes[0],   sorted->axes[1], sorted->axes[2], sorted->places, sorted->mass,
                            sorted->softening, sorted->fine[0], sorted->fine[1], sorted->fine[2]};
    for (size_t array = 0; array < HW_COUNT_OF(arrays) && arrays[array]; array++) {
        uint32_t *run = (uint32_t *)arrays[array] + first;
        for (size_t i = 0; i < count; i++) memcpy(&spare[targets[i]], run + i, sizeof *spare);
        memcpy(run, spare, count * sizeof *spare);
    }
    return first + below;
}

/* Returns 0 if the first and last have the same coordinates in these arrays. */
static size_t divide_by(uint32_t *const axes[3], hw_aspect aspect, size_t first, size_t count) {
    const uint32_t *along = NULL;
    uint32_t bit = 0;
    for (int axis = 0, level = INT32_MAX; axis < HW_MIN(aspect.dimensions, 3); axis++) {
        uint32_t differing = axes[axis][first] ^ axes[axis][first + count - 1];
        if (!differing || __builtin_clz(differing) + aspect.first_level[axis] > level) continue;
        level = __builtin_clz(differing) + aspect.first_level[axis];
        along = axes[axis];
        bit = 1U << (31 - __builtin_clz(differing));
    }
    if (!along) return 0;
    /* A binary search for the last particle without the bit. */
    for (; count > 1; count -= count / 2) first += along[first + count / 2] & bit ? 0 : count / 2;
    return first + 1;
}

size_t hw_sorted_divide(const hw_sorted *sorted, size_t first, size_t count) {
    size_t middle = divide_by(sorted->axes, sorted->aspect, first, count);
    if (middle == 0 && sorted->fine[0]) middle = divide_by(sorted->fine, sorted->aspect, first, count);
    /* A run that has been split by softening is out of Morton order, so the search can fail. */
    return middle > first && middle < first + count ? middle : first + count / 2;
}
