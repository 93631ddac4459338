#include "solver/classic/crowd_kernels.h"

#include "solver/classic/direct_lanes.h"

enum { ORDER = HW_CROWD_ORDER, NODES = ORDER * ORDER, RUN = HW_TARGET_GROUP, WELLS_AT_ONCE = 256 };

/* The roots of the fourth Chebyshev polynomial, cos(3 pi / 8) and cos(pi / 8). */
static const float INNER = 0.38268343F, OUTER = 0.92387953F;

static float node_at(int i) {
    return (i < 2 ? -1.0F : 1.0F) * (i == 1 || i == 2 ? INNER : OUTER);
}

/* Horner's rule on both axes. */
HW_INLINE hw_pull evaluate(const hw_local_expansion *expansion, float x, float y) {
    HW_ALIGNED hw_pull along[ORDER];
    for (size_t i = 0; i < ORDER * sizeof(hw_pull) / sizeof(float); i += HW_LANES) {
        vfloat sum = v_load((const float *)expansion->terms[ORDER - 1] + i);
        for (int power = ORDER - 2; power >= 0; power--)
            sum = sum * y + v_load((const float *)expansion->terms[power] + i);
        v_store((float *)along + i, sum);
    }
    return ((along[3] * x + along[2]) * x + along[1]) * x + along[0];
}

/* Turns the values at the four nodes into the terms of the cubic through them, by its even and odd parts. */
HW_INLINE void fit_cubic(hw_pull *values, size_t stride) {
    const float apart = 1 / (OUTER * OUTER - INNER * INNER);
    hw_pull even_inner = (values[2 * stride] + values[stride]) * 0.5F,
            even_outer = (values[3 * stride] + values[0]) * 0.5F,
            odd_inner = (values[2 * stride] - values[stride]) * (0.5F / INNER),
            odd_outer = (values[3 * stride] - values[0]) * (0.5F / OUTER);
    values[2 * stride] = (even_outer - even_inner) * apart;
    values[3 * stride] = (odd_outer - odd_inner) * apart;
    values[0] = even_inner - values[2 * stride] * (INNER * INNER);
    values[stride] = odd_inner - values[3 * stride] * (INNER * INNER);
}

static void place_nodes(target_lanes *nodes, const hw_direct_sum *sum, hw_rectangle bounds) {
    uint32_t at[2][NODES];
    for (int axis = 0; axis < 2; axis++) {
        float half = bounds.half[axis] / sum->step[axis];
        uint32_t along[ORDER];
        for (int i = 0; i < ORDER; i++)
            along[i] = bounds.centre[axis] + (uint32_t)(int32_t)(node_at(i) * half);
        for (int i = 0; i < NODES; i++) at[axis][i] = along[axis ? i / ORDER : i % ORDER];
    }
    for (size_t i = 0; i < NODES; i += HW_LANES)
        nodes[i / HW_LANES] = target_at(&(hw_targets){.x = at[0], .y = at[1]}, i);
}

static void fit_expansion(hw_crowd_trees trees, uint32_t number, const target_lanes *nodes) {
    const hw_crowd_cell *cell = &trees.cells[number];
    const float centre[2] = {(float)(cell->place[0] % 2) - 0.5F, (float)(cell->place[1] % 2) - 0.5F};
    HW_ALIGNED hw_pull own[NODES], values[NODES];
    for (size_t i = 0; i < NODES; i += HW_LANES) {
        const target_lanes *some = &nodes[i / HW_LANES];
        v_store_quads(own + i, (vquad){{some->ax, some->ay, some->omega2, v_all(0)}});
    }
#pragma GCC unroll 16
    for (int i = 0; i < NODES; i++)
        values[i] = own[v_quad_place((size_t)i)] + evaluate(&trees.expansions[cell->parent],
                                                            centre[0] + node_at(i % ORDER) / 2,
                                                            centre[1] + node_at(i / ORDER) / 2);
    for (size_t i = 0; i < ORDER; i++) fit_cubic(values + i * ORDER, 1);
    for (size_t i = 0; i < ORDER; i++) fit_cubic(values + i, ORDER);
    memcpy(&trees.expansions[number], values, sizeof values);
}

static void fill_cell(hw_crowd_trees trees, hw_direct_sum given, uint32_t number, hw_rectangle bounds,
                      float near, const uint32_t *wells, size_t count) {
    const hw_direct_sum sum = given;
    const float reach = 1 / sum.fade;
    uint32_t *kept = trees.items + trees.cells[number].first;
    size_t kept_count = 0;
    target_lanes nodes[NODES / HW_LANES];
    place_nodes(nodes, &sum, bounds);
    near = HW_MIN(near, reach);
    for (size_t first = 0; first < count; first += WELLS_AT_ONCE) {
        uint32_t distant[WELLS_AT_ONCE + HW_LANES];
        size_t distant_count = 0;
        for (size_t i = first; i < HW_MIN(count, first + WELLS_AT_ONCE); i += HW_LANES) {
            HW_ALIGNED uint32_t places[HW_LANES];
            vuint numbers = v_load_bits(wells + i) & (vuint)v_within(i, count);
            v_spill(places, numbers);
            vquad well = v_gather_quads(trees.sources, sizeof(hw_source), places);
            vfloat gap2 = gap2_to(&sum, bounds, (vuint)well.field[0], (vuint)well.field[1]);
            vchoice pulling = v_choose_below(v_all(0), well.field[2], count - i),
                    is_near = pulling & v_choose_below(gap2, v_all(near * near), HW_LANES),
                    is_distant = pulling & v_choose_below(gap2, v_all(reach * reach), HW_LANES) & ~is_near;
            v_store_chosen(kept + kept_count, numbers, is_near);
            v_store_chosen(distant + distant_count, numbers, is_distant);
            kept_count += v_chosen_count(is_near);
            distant_count += v_chosen_count(is_distant);
        }
        for (size_t i = 0; i < distant_count; i++) {
            vquad well = v_all_quads(&trees.sources[distant[i]]);
#pragma GCC unroll 4
            for (size_t k = 0; k < NODES / HW_LANES; k++) add_well(&nodes[k], &sum, well, v_all_ints(-1));
        }
    }
    trees.cells[number].count = (uint32_t)kept_count;
    fit_expansion(trees, number, nodes);
}

/* Where a run of targets are: in which cells, and how far across them as fractions of 2^32. */
typedef struct located {
    HW_ALIGNED uint32_t list_cell[RUN], cell[RUN], across[2][RUN];
    hw_pull distant[RUN]; /* from their leaves' expansions */
} located;

/* Returns whether any of them is in a tree. */
HW_INLINE bool find_roots(located *run, const hw_crowd_trees *trees, const hw_bins *bins,
                          const hw_targets *targets, size_t first, size_t count) {
    for (size_t i = 0; i < count; i += HW_LANES) {
        target_lanes target = target_at(targets, first + i);
        v_store_bits(run->list_cell + i, list_cell_of(bins, target.x, target.y));
        v_store_bits(run->across[0] + i, target.x * (uint32_t)bins->size[0]);
        v_store_bits(run->across[1] + i, target.y * (uint32_t)bins->size[1]);
    }
    uint32_t any = 0;
    for (size_t i = 0; i < count; i++) any |= run->cell[i] = trees->roots[run->list_cell[i]];
    for (size_t i = count; i % HW_LANES; i++)
        run->list_cell[i] = run->list_cell[0], run->cell[i] = run->cell[0];
    return any;
}

/* The whole run goes down a level at a time, so that no load waits for another. */
HW_INLINE void find_leaves(located *run, const hw_crowd_trees *trees, size_t count) {
    for (vint went_down = v_all_ints(-1); v_any(went_down);) {
        went_down = v_all_ints(0);
        for (size_t i = 0; i < count; i += HW_LANES) {
            vint children = (vint)v_gather_quads(trees->cells, sizeof *trees->cells, run->cell + i).field[2];
            vint goes = children != 0;
            vuint x = v_load_bits(run->across[0] + i), y = v_load_bits(run->across[1] + i);
            v_store_bits(run->cell + i,
                         (vuint)v_select_ints(goes, children + (vint)((x >> 31) + 2 * (y >> 31)),
                                              (vint)v_load(run->cell + i)));
            v_store_bits(run->across[0] + i, x + (x & (vuint)goes));
            v_store_bits(run->across[1] + i, y + (y & (vuint)goes));
            went_down |= goes;
        }
    }
}

HW_INLINE void evaluate_leaves(located *run, const hw_crowd_trees *trees, size_t count) {
    HW_ALIGNED float within[2][RUN];
    for (size_t i = 0; i < count; i += HW_LANES)
        for (int axis = 0; axis < 2; axis++)
            v_store(within[axis] + i, v_float((vint)v_load(run->across[axis] + i) ^ INT32_MIN) * 0x1p-31F);
    for (size_t i = 0; i < hw_round_up(count, HW_LANES); i++)
        run->distant[i] = evaluate(&trees->expansions[run->cell[i]], within[0][i], within[1][i]);
}

/* For the vector that starts at the run's place i. A target that is in no tree gets nothing from cell 0, and
 * then the same bits from its Verlet list as it would if there were no trees. */
HW_INLINE void find_pull(target_lanes *target, const located *run, size_t i, const hw_crowd_trees *trees,
                         const hw_direct_sum *sum) {
    hw_direct_sum merged = *sum;
    merged.sources = trees->sources;
    vquad distant = v_load_records(run->distant + i, sizeof *run->distant),
          leaf = v_gather_quads(trees->cells, sizeof *trees->cells, run->cell + i);
    target->ax = distant.field[0];
    target->ay = distant.field[1];
    target->omega2 = v_max(distant.field[2], v_all(0));
    vint start = (vint)leaf.field[0], end = start + (vint)leaf.field[1];
    add_listed_wells(target, &merged, trees->items, start, end, longest_list(start, end));
    vint outside = v_load_bits(run->cell + i) == 0;
    if (!v_any(outside)) return;
    vquad list = v_gather_quads(sum->bins->starts.data, sizeof(int32_t), run->list_cell + i);
    start = (vint)list.field[0] & outside;
    end = (vint)list.field[1] & outside;
    add_listed_wells(target, sum, sum->bins->items.data, start, end, longest_list(start, end));
}

static hw_target_groups add(hw_crowd_trees given_trees, hw_direct_sum given_sum, hw_targets given_targets) {
    /* Local copies, which the compiler can keep in registers. */
    const hw_crowd_trees trees = given_trees;
    const hw_direct_sum sum = given_sum;
    const hw_targets targets = given_targets;
    located run;
    hw_target_groups done = 0;
    target_lanes last = {0};
    bool has_last = false;
    for (size_t first = 0; first < targets.count; first += RUN) {
        size_t count = HW_MIN(targets.count - first, RUN);
        if (!find_roots(&run, &trees, sum.bins, &targets, first, count)) continue;
        done |= (hw_target_groups)1 << first / RUN;
        find_leaves(&run, &trees, count);
        evaluate_leaves(&run, &trees, count);
        for (size_t i = 0; i < count; i += HW_LANES) {
            /* No splitting thins the wells round one point, so targets that are piled on it share a result.
             */
            target_lanes target = target_at(&targets, first + i);
            if (!has_last || v_any((target.x != last.x) | (target.y != last.y))) {
                find_pull(&target, &run, i, &trees, &sum);
                last = target;
                has_last = true;
            }
            store_results(&targets, first + i, last);
        }
    }
    return done;
}

HW_DEFINE_KERNELS(hw_crowd_kernels) = {fill_cell, add};
