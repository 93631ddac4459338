#include "particles/tree/morton_sort_kernels.h"

#include "base/maths.h"
#include "base/simd/simd.h"
#include "base/sort.h"

enum { FEW_BITS = 6, FEW = 1 << FEW_BITS, MOST_DIGIT_BITS = 9, PER_BUCKET_BITS = 4, NO_LEVEL = 64 };
enum { FEWEST_IN_PART = 4096 };

typedef struct sorter {
    hw_aspect aspect;
    const hw_sorted_def *def;
    enum { BY_LATTICE, BY_FINE, BY_SOFTENING_AND_MASS, BY_GLOBAL_ROW } stage;
} sorter;

static void sort_members(const sorter *self, hw_member *members, hw_member *spare, size_t count);

/* The first level at which they are not all in the point's cell. */
static int parting_level(const sorter *self, const hw_member *members, size_t count, hw_point point) {
    hw_point differing = {{0}};
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) differing.at[axis] |= members[i].point.at[axis] ^ point.at[axis];
    int level = NO_LEVEL;
    for (int axis = 0; axis < 3; axis++)
        if (differing.at[axis])
            level = HW_MIN(level, __builtin_clz(differing.at[axis]) + self->aspect.first_level[axis]);
    return level;
}

HW_INLINE void find_keys_in(const sorter *self, const hw_member *members, size_t count, int level,
                            uint32_t *restrict keys, int dimensions) {
    int up[3], down[3];
    uint32_t kept[3];
    for (int axis = 0; axis < 3; axis++) {
        int passed = level - self->aspect.first_level[axis];
        up[axis] = HW_MIN(HW_MAX(passed, 0), 31);
        down[axis] = HW_MAX(-passed, 0);
        kept[axis] = passed < 32 ? UINT32_MAX : 0;
    }
    for (size_t i = 0; i < count; i++) {
        hw_point point;
        for (int axis = 0; axis < 3; axis++)
            point.at[axis] = (members[i].point.at[axis] << up[axis] >> down[axis]) & kept[axis];
        keys[i] = hw_morton_key(point, dimensions);
    }
}

/* Morton keys that start at the level. */
static void find_keys(const sorter *self, const hw_member *members, size_t count, int level, uint32_t *keys) {
    if (self->aspect.dimensions == 2)
        find_keys_in(self, members, count, level, keys, 2);
    else
        find_keys_in(self, members, count, level, keys, 3);
}

/* A rank sort, which has no branches: each particle goes after as many as have a lower key. */
static void sort_few(const sorter *self, hw_member *members, hw_member *spare, size_t count, int level) {
    uint32_t keys[FEW] = {0}, sorted[FEW];
    int32_t ranks[FEW];
    find_keys(self, members, count, level, keys);
    for (uint32_t i = 0; i < FEW; i++) keys[i] = keys[i] / FEW * FEW + i;
    for (size_t first = 0; first < count; first += HW_LANES) {
        vint own = (vint)v_load(keys + first), rank = {0};
        for (size_t i = 0; i < count; i++) rank -= (int32_t)keys[i] < own;
        v_store_bits(ranks + first, (vuint)rank);
    }
    for (size_t i = 0; i < count; i++) {
        spare[ranks[i]] = members[i];
        sorted[ranks[i]] = keys[i] / FEW;
    }
    memcpy(members, spare, count * sizeof *members);
    for (size_t first = 0, end = 1; end <= count; end++) {
        if (end < count && sorted[end] == sorted[first]) continue;
        if (end - first > 1) sort_members(self, members + first, spare + first, end - first);
        first = end;
    }
}

/* Counts the members by the leading bits of their keys or, given `to`, moves them. */
HW_INLINE void count_or_move(const sorter *self, const hw_member *members, size_t count, int level, int bits,
                             uint32_t *next, hw_member *to) {
    uint32_t keys[FEW];
    int shift = HW_MORTON_BITS - bits;
    if (!to) memset(next, 0, sizeof *next << bits);
    for (size_t first = 0; first < count; first += FEW) {
        size_t run = HW_MIN(count - first, FEW);
        find_keys(self, members + first, run, level, keys);
        if (to)
            for (size_t i = 0; i < run; i++) to[next[keys[i] >> shift]++] = members[first + i];
        else
            for (size_t i = 0; i < run; i++) next[keys[i] >> shift]++;
    }
}

static void sort_many(const sorter *self, hw_member *members, hw_member *spare, size_t count, int level) {
    int bits = HW_MIN(hw_bit_length(count) - PER_BUCKET_BITS, MOST_DIGIT_BITS);
    uint32_t next[1 << MOST_DIGIT_BITS];
    count_or_move(self, members, count, level, bits, next, NULL);
    hw_counts_to_starts(next, 1, (size_t)1 << bits);
    count_or_move(self, members, count, level, bits, next, spare);
    memcpy(members, spare, count * sizeof *members);
    /* Neighbouring buckets that are small together are sorted together. */
    size_t first = 0, end = 0;
    for (size_t bucket = 0; bucket < (size_t)1 << bits; end = next[bucket++]) {
        if (next[bucket] - first <= FEW / 2) continue;
        sort_members(self, members + first, spare + first, end - first);
        first = end;
    }
    sort_members(self, members + first, spare + first, end - first);
}

/* What decides between particles that tie at the stage before. Arrays without rows are left as they come. */
static hw_point tie_key(const sorter *next, hw_place place) {
    const hw_particle_arrays *from = hw_set_arrays(next->def->particles, place);
    size_t slot = hw_place_slot(place);
    hw_point key = {{0}};
    uint64_t wide = 0;
    if (next->stage == BY_FINE) {
        hw_frame_locate(next->def->frame, from, slot, &key);
        return key;
    }
    if (next->stage == BY_SOFTENING_AND_MASS) {
        wide = hw_key_of(HW_VALUE_AT(from->mass, slot));
        memcpy(&key.at[2], &HW_VALUE_AT(from->softening, slot), sizeof(float));
    } else if (from->row && from->row_shift.values) {
        wide = HW_VALUE_AT(from->row_shift, slot) + from->row[slot];
    }
    return (hw_point){{(uint32_t)wide, (uint32_t)(wide >> 32), key.at[2]}};
}

/* The next key stands in for the point, so that the same code sorts by it. */
static void sort_ties(const sorter *self, hw_member *members, hw_member *spare, size_t count) {
    hw_point shared = members[0].point;
    sorter next = {{3, {31, 31, 0}}, self->def, self->stage + 1};
    if (next.stage == BY_FINE && self->def->frame)
        next.aspect = self->aspect;
    else if (next.stage == BY_FINE)
        next.stage = BY_SOFTENING_AND_MASS;
    for (size_t i = 0; i < count; i++) members[i].point = tie_key(&next, members[i].place);
    sort_members(&next, members, spare, count);
    for (size_t i = 0; i < count; i++) members[i].point = shared;
}

static void sort_members(const sorter *self, hw_member *members, hw_member *spare, size_t count) {
    if (count < 2) return;
    int level = parting_level(self, members, count, members[0].point);
    if (level != NO_LEVEL)
        (count <= FEW ? sort_few : sort_many)(self, members, spare, count, level);
    else if (self->stage != BY_GLOBAL_ROW)
        sort_ties(self, members, spare, count);
}

static void sort(hw_member *members, hw_member *spare, size_t count, hw_aspect aspect,
                 const hw_sorted_def *def) {
    sort_members(&(sorter){aspect, def, BY_LATTICE}, members, spare, count);
}

/* One digit of sort_many, on all the threads. */
typedef struct crowd {
    sorter sorter;
    hw_member *members, *spare;
    size_t count, parts;
    const hw_sorting_team *team;
    int level;
    bool moving;
    uint32_t starts[HW_MORTON_SORT_BUCKETS + 1];
} crowd;
_Static_assert(HW_MORTON_SORT_BUCKETS == 1 << MOST_DIGIT_BITS, "a crowd is sorted by whole digits");

static hw_totals find_parting_level(void *context, size_t first, size_t end) {
    const crowd *job = context;
    return (hw_totals){
        .greatest = {-parting_level(&job->sorter, job->members + first, end - first, job->members->point)}};
}

static void pass_over_part(void *context, size_t part, int worker) {
    (void)worker;
    const crowd *job = context;
    size_t first = hw_part_start(job->count, part, job->parts);
    count_or_move(&job->sorter, job->members + first, hw_part_start(job->count, part + 1, job->parts) - first,
                  job->level, MOST_DIGIT_BITS, job->team->counters + part * HW_MORTON_SORT_BUCKETS,
                  job->moving ? job->spare : NULL);
}

static void sort_small_bucket(void *context, size_t bucket, int worker) {
    (void)worker;
    const crowd *job = context;
    size_t first = job->starts[bucket], count = job->starts[bucket + 1] - first;
    if (count <= job->team->most_alone)
        sort_members(&job->sorter, job->members + first, job->spare + first, count);
}

static void sort_crowd(hw_member *members, hw_member *spare, size_t count, hw_aspect aspect,
                       const hw_sorted_def *def, const hw_sorting_team *team) {
    crowd job = {{aspect, def, BY_LATTICE},
                 members,
                 spare,
                 count,
                 HW_MIN(count / FEWEST_IN_PART + 1, team->most_parts),
                 .team = team};
    job.level = -(int)hw_parallel_reduce(team->workers, count, find_parting_level, &job).greatest[0];
    if (job.level == NO_LEVEL) {
        sort_ties(&job.sorter, members, spare, count);
        return;
    }
    hw_parallel_for(team->workers, job.parts, pass_over_part, &job);
    hw_parallel_counts_to_starts(team->workers, team->counters, job.parts, HW_MORTON_SORT_BUCKETS);
    memcpy(job.starts, team->counters, HW_MORTON_SORT_BUCKETS * sizeof *job.starts);
    job.starts[HW_MORTON_SORT_BUCKETS] = (uint32_t)count;
    job.moving = true;
    hw_parallel_for(team->workers, job.parts, pass_over_part, &job);
    hw_parallel_copy(team->workers, members, spare, count * sizeof *members);
    hw_parallel_for(team->workers, HW_MORTON_SORT_BUCKETS, sort_small_bucket, &job);
    for (const uint32_t *start = job.starts; start < job.starts + HW_MORTON_SORT_BUCKETS; start++)
        if (start[1] - start[0] > team->most_alone)
            sort_crowd(members + *start, spare + *start, start[1] - start[0], aspect, def, team);
}

HW_DEFINE_KERNELS(hw_morton_sort_kernels) = {sort, sort_crowd};
