#include "solver/classic/direct_kernels.h"

#include "solver/classic/direct_lanes.h"

enum { GROUP_SIZE = HW_TARGET_GROUP };

/* The lists for a group of targets. They are looked up ahead, so that no branch has to wait for them. */
typedef struct looked_up {
    HW_ALIGNED uint32_t cell[GROUP_SIZE];
    int32_t first[GROUP_SIZE], end[GROUP_SIZE];
    int32_t longest[GROUP_SIZE / HW_LANES]; /* for each vector, as longest_list gives it */
} looked_up;

HW_INLINE void look_up(looked_up *lists, const hw_bins *bins, const uint32_t *x, const uint32_t *y,
                       size_t count) {
    const hw_bins own = *bins;
    for (size_t i = 0; i < count; i += HW_LANES)
        v_store_bits(lists->cell + i, list_cell_of(&own, v_load_bits(x + i), v_load_bits(y + i)));
    for (size_t i = 0; i < count; i += HW_LANES) {
        vquad bounds = v_gather_quads(bins->starts.data, sizeof(int32_t), lists->cell + i);
        v_store(lists->first + i, bounds.field[0]);
        v_store(lists->end + i, bounds.field[1]);
        lists->longest[i / HW_LANES] = longest_list((vint)bounds.field[0], (vint)bounds.field[1]);
    }
}

/* For at most a group. Each lane goes by its own block's list. */
HW_INLINE void add_by_lists(const hw_direct_sum *sum, const hw_targets *targets, size_t first, size_t count) {
    looked_up lists;
    look_up(&lists, sum->bins, targets->x + first, targets->y + first, count);
    for (size_t i = 0; i < count; i += HW_LANES) {
        target_lanes target = target_at(targets, first + i);
        add_listed_wells(&target, sum, sum->bins->items.data, (vint)v_load(lists.first + i),
                         (vint)v_load(lists.end + i), lists.longest[i / HW_LANES]);
        store_results(targets, first + i, target);
    }
}

/* Every target meets the same wells: those in `numbers`, or all of them if that is NULL. Several vectors go
 * at once, to hide the latency of the square root and the division. */
enum { MOST_AT_ONCE = HW_LANES == 8 ? 2 : 4 };
HW_INLINE void add_to_all(const hw_direct_sum *sum, const hw_targets *targets, size_t first, size_t count,
                          const uint32_t *numbers, size_t wells, size_t at_once) {
    for (size_t i = first; i < first + count; i += at_once * HW_LANES) {
        target_lanes each[MOST_AT_ONCE];
        for (size_t k = 0; k < at_once; k++) each[k] = target_at(targets, i + k * HW_LANES);
        for (size_t well = 0; well < wells; well++) {
            vquad source = v_all_quads(&sum->sources[numbers ? numbers[well] : well]);
#pragma GCC unroll 4
            for (size_t k = 0; k < at_once; k++) add_well(&each[k], sum, source, v_all_ints(-1));
        }
        for (size_t k = 0; k < at_once; k++) store_results(targets, i + k * HW_LANES, each[k]);
    }
}

/* The least and greatest offsets of some targets from the batch's first, on each axis. */
typedef struct extent {
    int32_t low[2], high[2];
} extent;

static const extent NOWHERE = {{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}};

HW_INLINE bool is_nowhere(extent within) {
    return within.low[0] > within.high[0];
}

HW_INLINE extent extent_of(const hw_targets *targets, size_t first, size_t count) {
    const uint32_t *axes[2] = {targets->x, targets->y};
    extent found;
    for (int axis = 0; axis < 2; axis++) {
        int32_t low = INT32_MAX, high = INT32_MIN;
        for (size_t i = first; i < first + count; i++) {
            int32_t offset = (int32_t)(axes[axis][i] - axes[axis][0]);
            low = HW_MIN(offset, low);
            high = HW_MAX(offset, high);
        }
        found.low[axis] = low;
        found.high[axis] = high;
    }
    return found;
}

HW_INLINE extent union_of(const extent *extents, size_t count) {
    extent all = NOWHERE;
    for (size_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            all.low[axis] = HW_MIN(extents[i].low[axis], all.low[axis]);
            all.high[axis] = HW_MAX(extents[i].high[axis], all.high[axis]);
        }
    }
    return all;
}

/* It is a little larger than rounding could make it. */
HW_INLINE hw_rectangle rectangle_of(const hw_direct_sum *sum, const hw_targets *targets, extent within) {
    const uint32_t origin[2] = {targets->x[0], targets->y[0]};
    hw_rectangle around;
    for (int axis = 0; axis < 2; axis++) {
        uint32_t half = ((uint32_t)within.high[axis] - (uint32_t)within.low[axis]) / 2;
        around.centre[axis] = origin[axis] + (uint32_t)within.low[axis] + half;
        around.half[axis] = ((float)(int32_t)half * 1.002F + 2) * sum->step[axis];
    }
    return around;
}

/* Wells whose fade reaches a rectangle, in order. */
enum { MOST_NEARBY = 1024 };
typedef struct nearby {
    HW_ALIGNED uint32_t numbers[MOST_NEARBY + HW_LANES], x[MOST_NEARBY + HW_LANES], y[MOST_NEARBY + HW_LANES];
    size_t count;
} nearby;

HW_INLINE void add_nearby(nearby *found, vuint numbers, vuint x, vuint y, vchoice choice) {
    if (!choice) return;
    v_store_chosen(found->numbers + found->count, numbers, choice);
    v_store_chosen(found->x + found->count, x, choice);
    v_store_chosen(found->y + found->count, y, choice);
    found->count += v_chosen_count(choice);
}

/* Among the vector of wells that starts at `first`. */
HW_INLINE vchoice choose_reaching(const hw_direct_sum *sum, hw_rectangle around, const nearby *wells,
                                  size_t first) {
    vfloat gap2 = gap2_to(sum, around, v_load_bits(wells->x + first), v_load_bits(wells->y + first));
    return v_choose_below(gap2 * (sum->fade * sum->fade), v_all(1.001F), wells->count - first);
}

/* Whole numbers are quick to compare, and the corners that they let in are weeded out later. False if there
 * are too many. */
HW_INLINE bool find_nearby(nearby *found, const hw_direct_sum *sum, hw_rectangle around) {
    uint32_t low[2];
    int32_t limit[2];
    for (int axis = 0; axis < 2; axis++) {
        double reach = (around.half[axis] + 1.001 / sum->fade) / sum->step[axis];
        uint32_t half = (uint32_t)HW_MIN(reach + 1, INT32_MAX);
        /* The offset of half the lattice turns an unsigned comparison into a signed one. */
        low[axis] = around.centre[axis] - half + (1U << 31);
        limit[axis] = half < INT32_MAX ? (int32_t)(2 * half + (1U << 31)) : INT32_MAX;
    }
    found->count = 0;
    for (size_t i = 0; i < sum->count; i += HW_LANES) {
        vuint x = v_load_bits(sum->position[0] + i), y = v_load_bits(sum->position[1] + i);
        vint outside = ((vint)(x - low[0]) > limit[0]) | ((vint)(y - low[1]) > limit[1]);
        if (!v_any(~outside)) continue;
        add_nearby(found, (vuint)(v_lanes() + (int32_t)i), x, y,
                   v_choose_below(v_all(0), v_keep(~outside, v_all(1)), sum->count - i));
        if (found->count >= MOST_NEARBY) return false;
    }
    return true;
}

/* Bodies in Morton order form compact groups, and it is quicker for a whole group to meet every well that
 * reaches any of them than for each lane to fetch its own. */
enum { GROUPS_TOGETHER = 8, FEW_WELLS = 8 };
enum { WELLS_PER_TARGET = 16 };      /* that can be looked through in the time that a group saves */
static const float WIDEST_GROUP = 2; /* half its width and height together, in the fade's lengths */

HW_INLINE void add_to_group(const hw_direct_sum *sum, const hw_targets *targets, size_t first,
                            hw_rectangle around, const nearby *wells) {
    uint32_t numbers[MOST_NEARBY + HW_LANES];
    size_t reaching = 0,
           most = (around.half[0] + around.half[1]) * sum->fade < WIDEST_GROUP ? MOST_NEARBY : FEW_WELLS;
    for (size_t i = 0; i < wells->count && reaching <= most; i += HW_LANES) {
        vchoice choice = choose_reaching(sum, around, wells, i);
        if (HW_LANES < 8 && !choice) continue;
        v_store_chosen(numbers + reaching, v_load_bits(wells->numbers + i), choice);
        reaching += v_chosen_count(choice);
    }
    if (reaching > most) {
        add_by_lists(sum, targets, first, GROUP_SIZE);
    } else if (reaching == 0) {
        for (size_t i = 0; targets->omega2 && i < GROUP_SIZE; i += HW_LANES)
            v_store(targets->omega2 + first + i, v_all(0));
    } else if (targets->omega2) {
        add_to_all(sum, targets, first, GROUP_SIZE, numbers, reaching, MOST_AT_ONCE);
    } else {
        /* The same again, but here the compiler knows that omega2 is not wanted. */
        hw_targets forces_only = *targets;
        forces_only.omega2 = NULL;
        add_to_all(sum, &forces_only, first, GROUP_SIZE, numbers, reaching, MOST_AT_ONCE);
    }
}

/* The wells are narrowed down for a few groups together, and then for each. */
HW_INLINE void add_by_groups(const hw_direct_sum *sum, const hw_targets *targets, size_t count,
                             const extent *groups, const nearby *wells) {
    for (size_t first = 0; first < count; first += GROUPS_TOGETHER) {
        size_t end = HW_MIN(count, first + GROUPS_TOGETHER);
        extent together = union_of(groups + first, end - first);
        if (is_nowhere(together)) continue;
        hw_rectangle around = rectangle_of(sum, targets, together);
        nearby closer;
        closer.count = 0;
        for (size_t i = 0; i < wells->count; i += HW_LANES)
            add_nearby(&closer, v_load_bits(wells->numbers + i), v_load_bits(wells->x + i),
                       v_load_bits(wells->y + i), choose_reaching(sum, around, wells, i));
        for (size_t group = first; group < end; group++)
            if (!is_nowhere(groups[group]))
                add_to_group(sum, targets, group * GROUP_SIZE, rectangle_of(sum, targets, groups[group]),
                             &closer);
    }
}

static void add_direct_sum(hw_direct_sum given, hw_targets given_targets, hw_target_groups left_out) {
    /* Local copies, which the compiler can keep in registers. */
    const hw_direct_sum sum = given;
    const hw_targets targets = given_targets;
    if (!sum.bins) {
        add_to_all(&sum, &targets, 0, targets.count, NULL, sum.count, 1);
        return;
    }
    nearby wells;
    extent groups[HW_CHUNK / GROUP_SIZE];
    size_t count = targets.count / GROUP_SIZE;
    if (count * GROUP_SIZE * WELLS_PER_TARGET < sum.count) count = 0;
    for (size_t i = 0; i < count; i++)
        groups[i] = left_out >> i & 1 ? NOWHERE : extent_of(&targets, i * GROUP_SIZE, GROUP_SIZE);
    extent all = union_of(groups, count);
    if (is_nowhere(all) || !find_nearby(&wells, &sum, rectangle_of(&sum, &targets, all))) count = 0;
    add_by_groups(&sum, &targets, count, groups, &wells);
    for (size_t first = count * GROUP_SIZE; first < targets.count; first += GROUP_SIZE)
        if (!(left_out >> first / GROUP_SIZE & 1))
            add_by_lists(&sum, &targets, first, HW_MIN(targets.count - first, GROUP_SIZE));
}

HW_DEFINE_KERNELS(hw_direct_kernels) = {add_direct_sum};
