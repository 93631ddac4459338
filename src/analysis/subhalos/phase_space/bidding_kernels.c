#include "analysis/subhalos/phase_space/bidding_kernels.h"

#include "base/maths.h"
#include "base/simd/gather.h"
#include "base/simd/runs.h"

/* Satellites go down the tree this many at a time, so that their lists fit on the stack. */
enum { BATCH = 256 };

typedef struct bidder_list {
    uint32_t numbers[BATCH + HW_LANES];
    size_t count;
} bidder_list;

/* A model in each lane, and how far a point or a box is from it. */
typedef struct lanes {
    vuint numbers;
    vquad head[2]; /* the models' first eight fields */
    vfloat radius2, speed2;
    HW_ALIGNED uint32_t segments[HW_LANES]; /* where each one's is, in records of four floats */
    vfloat beyond, across;                  /* how far along it; the second stops at 1 */
} lanes;

enum { RECORD = 4 * sizeof(float) };
_Static_assert(offsetof(hw_bidder, model.segments) == 2 * RECORD && sizeof(hw_model_segment) == 4 * RECORD &&
                   sizeof(hw_bidder) % RECORD == 0,
               "the models are gathered by records");

HW_INLINE void load_models(const hw_bidding *job, vuint numbers, lanes *own) {
    HW_ALIGNED uint32_t listed[HW_LANES];
    v_spill(listed, own->numbers = numbers);
    for (size_t half = 0; half < 2; half++)
        own->head[half] =
            v_gather_quads((const char *)job->bidders + half * RECORD, sizeof(hw_bidder), listed);
}

HW_INLINE void load_model(const hw_bidding *job, uint32_t number, lanes *own) {
    own->numbers = (vuint)v_all_ints((int32_t)number);
    for (size_t half = 0; half < 2; half++)
        own->head[half] = v_all_quads((const char *)&job->bidders[number] + half * RECORD);
}

HW_INLINE vfloat centre_of(const lanes *own, int axis) {
    return own->head[axis / 4].field[axis % 4];
}

/* The logarithm is the model's own: exact at each power of two, and linear between them. */
HW_INLINE void locate(lanes *own, const vfloat at[HW_PHASE_AXES]) {
    vfloat squares[2] = {{0}};
#pragma GCC unroll 6
    for (int axis = 0; axis < HW_PHASE_AXES; axis++) {
        vfloat apart = at[axis] - centre_of(own, axis);
        squares[axis / 3] += apart * apart;
    }
    own->radius2 = squares[0];
    own->speed2 = squares[1];
    vfloat logarithm = v_float((vint)own->radius2 - (127 << 23)) * 0x1p-23F;
    vfloat shell = v_max(logarithm - v_float((vint)own->head[1].field[3]) - 0.5F, v_all(0));
    vint inner = __builtin_convertvector(v_min(shell, v_all(HW_SHELLS - 2)), vint);
    own->beyond = shell - v_float(inner);
    own->across = v_min(own->beyond, v_all(1));
    v_spill(own->segments, own->numbers * (uint32_t)(sizeof(hw_bidder) / RECORD) +
                               (vuint)inner * (uint32_t)(sizeof(hw_model_segment) / RECORD));
}

HW_INLINE void locate_points(const hw_bidding *job, size_t first, lanes *own) {
    vfloat at[HW_PHASE_AXES];
    for (int axis = 0; axis < HW_PHASE_AXES; axis++)
        at[axis] = v_load(job->tree->points.fields[axis] + first);
    locate(own, at);
}

HW_INLINE vquad segment_record(const hw_bidding *job, const lanes *own, size_t record) {
    return v_gather_quads((const char *)job->bidders->model.segments + record * RECORD, RECORD,
                          own->segments);
}

/* Whether the point is bound to the model, and may get a bid as high as the floor. */
HW_INLINE vint may_reach(const hw_bidding *job, const lanes *own, vfloat floor) {
    vquad bounds = segment_record(job, own, 0);
    return (own->radius2 <= own->head[1].field[2]) &
           (own->speed2 < bounds.field[0] + own->across * bounds.field[1]) &
           (bounds.field[2] - bounds.field[3] * own->speed2 >= floor);
}

HW_INLINE vfloat log_density_at(const hw_bidding *job, const lanes *own, size_t first) {
    vquad lines = segment_record(job, own, 1),
          shares[] = {segment_record(job, own, 2), segment_record(job, own, 3)};
    vfloat species = v_load(job->tree->points.fields[HW_SAMPLE_SPECIES] + first), share = {0};
    for (int which = 0; which < HW_SPECIES_COUNT; which++) {
        const vfloat *line = &shares[which / 2].field[which % 2 ? 2 : 0];
        share = v_select(species == (float)which, line[0] + own->across * line[1], share);
    }
    return lines.field[0] + own->beyond * lines.field[1] + share -
           (lines.field[2] + own->across * lines.field[3]) * own->speed2;
}

HW_INLINE vchoice chosen(vint mask, size_t count) {
    return v_choose_below(v_float(mask), v_all(0), count);
}

static void bid_for_parent(const hw_bidding *job, size_t point, hw_bid bid) {
    hw_bidder *inside = &job->bidders[job->peak_at[point]];
    hw_bid *best = &inside->parent;
    bool wins = bid.log_density > best->log_density ||
                (bid.log_density == best->log_density && bid.bidder > best->bidder);
    if (bid.bidder == 0 || (wins && inside->model.mass < job->bidders[bid.bidder].model.mass)) *best = bid;
    job->point_floors[point] = best->log_density;
}

/* `wins` is where the bids are the best so far, and `valid` where they count at all. */
HW_INLINE void record_bids(const hw_bidding *job, size_t first, vfloat bids, vuint numbers, vint wins,
                           vint valid) {
    vint at_peak = (vint)v_load(job->peak_at + first) != 0;
    v_store(job->best + first, v_select(wins, bids, v_load(job->best + first)));
    v_store(job->winners + first, v_select(wins, (vfloat)numbers, v_load(job->winners + first)));
    v_store(job->point_floors + first, v_select(wins & ~at_peak, bids, v_load(job->point_floors + first)));
    for (vchoice left = chosen(at_peak & valid, HW_LANES); left; left &= left - 1) {
        int lane = __builtin_ctz(left);
        bid_for_parent(job, first + (size_t)lane, (hw_bid){bids[lane], numbers[lane]});
    }
}

/* Those of the satellites in the lanes that are `wanted` bid for a vector of points. */
HW_INLINE void bid_for_points(const hw_bidding *job, size_t first, lanes *own, vint wanted) {
    locate_points(job, first, own);
    vint valid = wanted & may_reach(job, own, v_load(job->point_floors + first));
    if (!v_any(valid)) return;
    vfloat bids = log_density_at(job, own, first), best = v_load(job->best + first);
    vint wins = (bids > best) | ((bids == best) & ((vint)own->numbers > (vint)v_load(job->winners + first)));
    record_bids(job, first, bids, own->numbers, wins & valid, valid);
}

/* The host bids whether or not a point is bound to it. The last round's winners come next, since they are the
 * hardest to beat. */
static void open_leaf(const hw_bidding *job, hw_kd_node leaf) {
    for (size_t first = leaf.first * HW_KD_LEAF, end = hw_kd_points_end(job->tree, leaf); first < end;
         first += HW_LANES) {
        vint present = v_within(first, end), favourites = (vint)v_load(job->winners + first) & present;
        lanes own;
        load_model(job, 0, &own);
        locate_points(job, first, &own);
        record_bids(job, first, log_density_at(job, &own, first), own.numbers, v_all_ints(-1), present);
        if (!v_any(favourites != 0)) continue;
        load_models(job, (vuint)favourites, &own);
        bid_for_points(job, first, &own, favourites != 0);
    }
}

static void bid_in_leaf(const hw_bidding *job, hw_kd_node leaf, uint32_t number) {
    lanes own;
    load_model(job, number, &own);
    for (size_t first = leaf.first * HW_KD_LEAF, end = hw_kd_points_end(job->tree, leaf); first < end;
         first += HW_LANES)
        bid_for_points(job, first, &own,
                       v_within(first, end) & ((vint)v_load(job->winners + first) != (vint)own.numbers));
}

/* A leaf's from its points, and any other node's from its children. */
static void raise_floor(const hw_bidding *job, hw_kd_node node) {
    float least;
    if (hw_kd_is_leaf(node)) {
        vfloat lowest = v_all(INFINITY);
        for (size_t first = node.first * HW_KD_LEAF, end = hw_kd_points_end(job->tree, node); first < end;
             first += HW_LANES)
            lowest = v_min(v_select(v_within(first, end), v_load(job->point_floors + first), lowest), lowest);
        least = -v_greatest(-lowest);
    } else {
        least = HW_MIN(job->node_floors[hw_kd_child(node, false).number],
                       job->node_floors[hw_kd_child(node, true).number]);
    }
    job->node_floors[node.number] = least;
}

static void open_node(const hw_bidding *job, hw_kd_node node) {
    if (hw_kd_is_leaf(node))
        open_leaf(job, node);
    else
        for (int second = 0; second < 2; second++) open_node(job, hw_kd_child(node, second));
    raise_floor(job, node);
}

/* Adds those of a vector of satellites that may matter in the node. */
HW_INLINE void keep_rivals(const hw_bidding *job, hw_kd_node node, const uint32_t *numbers, size_t count,
                           bidder_list *kept) {
    lanes own;
    load_models(job, (vuint)v_keep(v_within(0, count), v_load(numbers)), &own);
    const hw_kd_box *box = hw_kd_box_of(job->tree, node);
    vfloat nearest[HW_PHASE_AXES];
#pragma GCC unroll 6
    for (int axis = 0; axis < HW_PHASE_AXES; axis++)
        nearest[axis] = v_min(v_max(centre_of(&own, axis), v_all(box->low[axis])), v_all(box->high[axis]));
    locate(&own, nearest);
    vchoice choice = chosen(may_reach(job, &own, v_all(job->node_floors[node.number])), count);
    v_store_chosen(kept->numbers + kept->count, own.numbers, choice);
    kept->count += v_chosen_count(choice);
}

static void bid_within(const hw_bidding *job, hw_kd_node node, const bidder_list *rivals) {
    if (hw_kd_is_leaf(node))
        for (size_t i = 0; i < rivals->count; i++) bid_in_leaf(job, node, rivals->numbers[i]);
    for (int second = 0; second < 2 && !hw_kd_is_leaf(node); second++) {
        hw_kd_node child = hw_kd_child(node, second);
        bidder_list kept;
        kept.count = 0;
        for (size_t i = 0; i < rivals->count; i += HW_LANES)
            keep_rivals(job, child, rivals->numbers + i, rivals->count - i, &kept);
        if (kept.count > 0) bid_within(job, child, &kept);
    }
    raise_floor(job, node);
}

static void run(const hw_bidding *job, hw_kd_node node) {
    open_node(job, node);
    for (size_t next = 0; next < job->satellite_count;) {
        bidder_list batch;
        for (batch.count = 0; next < job->satellite_count && batch.count + HW_LANES <= BATCH;
             next += HW_LANES)
            keep_rivals(job, node, job->satellites + next, job->satellite_count - next, &batch);
        bid_within(job, node, &batch);
    }
}

HW_DEFINE_KERNELS(hw_bidding_kernels) = {run};
