#include "game/rules/accretion.h"

#include <math.h>

#include "analysis/galaxy_index/activity.h"
#include "base/random_streams.h"
#include "particles/edit/edits.h"

/* Without mergers, a well has an episode in one tick of DUTY_CYCLE. The stride shares no factor with it, so
 * every rank has its turn. */
enum { DUTY_CYCLE = 18, TURN_STRIDE = 7 };

/* In an episode, the chance that a star within the well's softening strays close enough to be accreted. */
static const double CAPTURE = 0.5;

/* The most that a well can grow in a tick, as a part of its mass. */
static const double EDDINGTON_GROWTH = 0.015;

/* In each tick, the chance for each unit of a star's mass that it collapses, if it is within a well's
 * softening. */
static const double COLLAPSE = 1e-4;

/* A merger sets off a starburst in the nucleus, which makes a collapse this much likelier. */
static const double STARBURST = 15;

/* A caller's well counts even while it passes through a heavier galaxy. */
static bool is_central_well(const hw_black_hole *hole) {
    return hole->particle.kind == HW_WELL && !(hole->host && hole->anchored) && !hole->merged;
}

static bool can_feed(const hw_tick *tick, const hw_black_hole *hole) {
    return tick->rules.feeding > 0 && !hw_is_exempt(&hole->particle, HW_RULE_FEEDING);
}

/* A well that feeds in every tick can only feed faster by eating more. */
static double greatest_meal(const hw_tick *tick, const hw_black_hole *hole) {
    return EDDINGTON_GROWTH * fmax(tick->rules.feeding / DUTY_CYCLE, 1) * hole->particle.mass;
}

/* The central wells take turns in order of mass, so the active ones are a steady share, and of every size. */
static void start_episodes(const hw_tick *tick, hw_black_holes holes) {
    uint64_t turn = tick->seed + tick->number * TURN_STRIDE;
    /* It settles the last turn, where the rate is not a whole number. */
    double fraction = hw_key_fraction(hw_tick_salt(tick, HW_STREAM_ACCRETION));
    for (size_t rank = 0; rank < holes.count; rank++) {
        hw_black_hole *hole = hw_black_hole_ranked(holes, rank);
        if (is_central_well(hole))
            hole->in_episode |= (double)(turn++ % DUTY_CYCLE) < tick->rules.feeding - fraction;
        hole->in_episode &= can_feed(tick, hole);
    }
}

static bool collapses(const hw_tick *tick, const hw_black_hole *hole, const hw_table *stars, hw_keyed star) {
    double chance = COLLAPSE * hw_table_mass(stars, star.value) * (hole->had_merger ? STARBURST : 1) *
                    tick->rules.collapse;
    return hw_key_fraction(star.key) < fmin(chance, CAPTURE / 2) &&
           !hw_is_exempt(&hole->particle, HW_RULE_COLLAPSE) &&
           hw_slot_yields_to(stars, star.value, HW_RULE_COLLAPSE);
}

static void pick_stars(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    hw_accretion *plan = context;
    const hw_space *space = &plan->tick->store->space;
    const hw_point *wells = plan->tick->index->candidates.points;
    const hw_table table = *chunk.table;
    for (size_t slot = chunk.first; slot < chunk.first + chunk.count; slot++) {
        int32_t row = *HW_AT(int32_t, &table, HW_OWNER, slot);
        if (row == HW_NOBODY) continue;
        const hw_black_hole *hole = &plan->holes.rows[row];
        uint64_t key = hw_random_key(plan->salt, hw_table_id(&table, slot));
        if (!is_central_well(hole) || hw_key_fraction(key) >= CAPTURE) continue;
        bool collapsing = collapses(plan->tick, hole, &table, (hw_keyed){key, (uint32_t)slot});
        if (!collapsing && !(hole->in_episode && hw_slot_yields_to(&table, slot, HW_RULE_FEEDING))) continue;
        double reach = hw_well_softening(hole->particle.mass, space);
        if (hw_space_distance2(space, wells[row], hw_table_point(&table, slot)) > reach * reach) continue;
        hw_pick(&plan->stars, key, slot);
        plan->collapsing += collapsing;
    }
}

hw_status hw_accretion_plan(hw_accretion *plan, const hw_tick *tick, hw_black_holes holes, hw_error *error) {
    hw_store *store = tick->store;
    *plan = (hw_accretion){tick, holes, .salt = hw_tick_salt(tick, HW_STREAM_ACCRETION)};
    start_episodes(tick, holes);
    HW_TRY(hw_tick_begin_picking(tick, HW_STAR, &plan->stars, error));
    hw_store_for_chunks(store, HW_KIND_BIT(HW_STAR), 0, pick_stars, plan);
    hw_sort_keyed(plan->stars.items, plan->stars.count);
    return hw_store_make_room(store, HW_STELLAR_WELL, store->tables[HW_STELLAR_WELL].count + plan->collapsing,
                              error);
}

/* Returns whether the star is to leave its table. */
static bool collapse_or_accrete(const hw_accretion *plan, hw_keyed picked) {
    hw_store *store = plan->tick->store;
    const hw_table *stars = &store->tables[HW_STAR];
    hw_black_hole *hole = &plan->holes.rows[*HW_AT(int32_t, stars, HW_OWNER, picked.value)];
    hw_particle star = hw_store_particle(store, hw_place_of(HW_STAR, picked.value), 1);
    if (collapses(plan->tick, hole, stars, picked)) {
        star.kind = HW_STELLAR_WELL;
        if (star.softening == HW_AUTO_SOFTENING) star.softening = hw_well_softening(star.mass, &store->space);
        hw_store_put_back(store, &star, hw_table_row(stars, picked.value), HW_NOBODY);
        hw_tick_record(plan->tick, HW_STAR_COLLAPSED, &hole->particle, &star);
        return true;
    }
    if (hole->accreted >= greatest_meal(plan->tick, hole)) return false;
    hole->accreted += star.mass;
    hw_black_hole_absorb(hole, &star);
    hw_tick_record(plan->tick, HW_STAR_EATEN, &hole->particle, &star);
    return true;
}

static void update_activity(const hw_tick *tick, hw_black_hole *hole) {
    hw_particle *well = &hole->particle;
    hw_activity before = hw_activity_of(well->kind, well->feeding);
    double eddington_ratio =
        hole->accreted > 0 ? fmin(hole->accreted / (EDDINGTON_GROWTH * well->mass), 1) : 0;
    /* Half of the last value lingers, so that a quasar fades through a Seyfert. */
    well->feeding = (float)((well->feeding + eddington_ratio) / 2);
    hw_activity after = hw_activity_of(well->kind, well->feeding);
    if (after != before) hw_tick_record(tick, HW_WENT_QUIET + (int)after, well, NULL);
}

static void update_softening(const hw_tick *tick, hw_particle *well) {
    if (tick->in_universe && !hw_controls_have(tick->controls, well->id, HW_KEEPS_SOFTENING))
        well->softening = hw_well_softening(well->mass, &tick->store->space);
}

void hw_accretion_apply(hw_accretion *plan) {
    hw_picked *stars = &plan->stars;
    size_t gone = 0;
    for (size_t i = 0; i < stars->count; i++)
        if (collapse_or_accrete(plan, stars->items[i])) stars->items[gone++] = stars->items[i];
    stars->count = gone;
    hw_tick_remove_picked(plan->tick, HW_STAR, stars);
    for (size_t rank = 0; rank < plan->holes.count; rank++) {
        hw_black_hole *hole = hw_black_hole_ranked(plan->holes, rank);
        if (hole->particle.kind != HW_WELL || hole->merged) continue;
        if (can_feed(plan->tick, hole)) update_activity(plan->tick, hole);
        update_softening(plan->tick, &hole->particle);
    }
}
