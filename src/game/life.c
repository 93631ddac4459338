#include "game/life.h"

#include <math.h>

#include "game/rules/accretion.h"
#include "game/rules/dynamical_friction.h"
#include "game/rules/star_formation.h"

/* In one tick a site or well can be born and change its activity, or merge. */
enum { EVENTS_PER_BLACK_HOLE = 2 };

static const struct {
    uint64_t tick;
    hw_event_kind kind;
} MILESTONES[] = {{HW_LIFE_TICKS / 2, HW_HALF_GROWN},
                  {HW_LIFE_TICKS * 9 / 10, HW_WEB_STANDS},
                  {HW_LIFE_TICKS, HW_RETURNED_TO_SOURCE}};

const char *hw_event_name(hw_event_kind kind) {
    static const char *const names[HW_EVENT_KIND_COUNT] = {
        "birth",  "quiet",      "seyfert",    "quasar",           "stellar_well",
        "merger", "half_grown", "web_stands", "return_to_source", "eaten"};
    return (unsigned)kind < HW_EVENT_KIND_COUNT ? names[kind] : NULL;
}

static hw_status grow_black_holes(const hw_tick *tick, hw_error *error) {
    hw_black_holes holes;
    HW_TRY(hw_black_holes_read(tick, &holes, error));
    size_t events_before = *tick->event_count, most_events = EVENTS_PER_BLACK_HOLE * holes.count;
    HW_TRY(hw_tick_reserve_events(tick, most_events, error));
    hw_black_holes_seed(tick, holes);
    hw_black_holes_merge(tick, holes);
    hw_accretion accretion;
    hw_status status = hw_accretion_plan(&accretion, tick, holes, error);
    if (status == HW_OK) status = hw_tick_reserve_events(tick, holes.count + accretion.stars.count, error);
    if (status != HW_OK) {
        *tick->event_count = events_before;
        return status;
    }
    hw_accretion_apply(&accretion);
    hw_black_holes_write(tick, holes);
    return HW_OK;
}

static hw_status settle_galaxies(const hw_tick *tick, hw_error *error) {
    hw_black_holes holes;
    HW_TRY(hw_black_holes_read(tick, &holes, error));
    HW_TRY(hw_disperse_smallest_galaxies(tick, error));
    hw_apply_dynamical_friction(tick, holes);
    hw_black_holes_write(tick, holes);
    return HW_OK;
}

static hw_status mark_milestones(const hw_tick *tick, hw_error *error) {
    HW_TRY(hw_tick_reserve_events(tick, 1, error));
    for (size_t i = 0; i < HW_COUNT_OF(MILESTONES); i++)
        if (MILESTONES[i].tick == tick->number) hw_tick_record(tick, MILESTONES[i].kind, NULL, NULL);
    return HW_OK;
}

static bool forms_stars(const hw_rules_def *rules) {
    return rules->star_formation > 0;
}

static bool grows_black_holes(const hw_rules_def *rules) {
    return rules->birth > 0 || rules->merging > 0 || rules->feeding > 0 || rules->collapse > 0;
}

static bool settles_galaxies(const hw_rules_def *rules) {
    return rules->star_formation > 0 || rules->sinking > 0;
}

/* A stage that fails has changed no particle and recorded no event. The first two change who owns what, so
 * the third has a refresh of its own: its rules then hold for the galaxies and satellites that a caller will
 * find. */
static const struct {
    hw_status (*apply)(const hw_tick *tick, hw_error *error);
    bool (*is_on)(const hw_rules_def *rules);
    bool refreshes_index;
} STAGES[] = {{hw_form_stars, forms_stars, true},
              {grow_black_holes, grows_black_holes, false},
              {settle_galaxies, settles_galaxies, true}};

static void set_time(hw_tick *tick, const hw_schedule *schedule, hw_play_time time) {
    if (hw_schedule_is_expanding(schedule, time.origin)) {
        tick->number = (uint64_t)schedule->ticks + 1;
        tick->a = (double)tick->number / HW_LIFE_TICKS;
        tick->drift = hw_span_drift((hw_span){time.clock, tick->a, tick->a + 1.0 / HW_LIFE_TICKS});
        return;
    }
    tick->number = schedule->steady_ticks + (tick->in_universe ? HW_LIFE_TICKS + 1 : 0);
    tick->a = 1;
    tick->time = hw_clock_time(time.clock);
    /* A step has at most one tick, so ticks that are shorter than a step come a step apart. */
    double seconds = fmax(hw_schedule_interval(schedule, time.origin), schedule->since_tick);
    tick->drift = seconds * hw_play_speed(time);
}

static void forget_the_removed(hw_life *life, size_t first_event) {
    const hw_event *events = life->events.data;
    for (size_t i = first_event; i < life->event_count; i++)
        if (events[i].kind == HW_MERGED || events[i].kind == HW_STAR_EATEN)
            hw_controls_clear(&life->controls, events[i].other, HW_ALL_CONTROLS);
    hw_controls_tidy(&life->controls);
}

hw_status hw_life_tick(hw_life *life, hw_store *store, hw_index *index, hw_play_time time, hw_error *error) {
    hw_tick tick = {.store = store,
                    .index = index,
                    .memory = &life->memory,
                    .events = &life->events,
                    .event_count = &life->event_count,
                    .controls = &life->controls,
                    .rules = hw_schedule_rules(&life->schedule, time.origin),
                    .in_universe = time.origin.level > 0};
    tick.seed = time.origin.seed + tick.rules.seed;
    set_time(&tick, &life->schedule, time);
    for (bool has_index = false; life->stages_done < HW_COUNT_OF(STAGES); life->stages_done++) {
        if (!STAGES[life->stages_done].is_on(&tick.rules)) continue;
        if (STAGES[life->stages_done].refreshes_index || !has_index)
            HW_TRY(hw_index_build(index, store, (hw_index_def){0}, error));
        has_index = true;
        size_t first_event = life->event_count;
        HW_TRY(STAGES[life->stages_done].apply(&tick, error));
        forget_the_removed(life, first_event);
    }
    if (hw_schedule_is_expanding(&life->schedule, time.origin)) HW_TRY(mark_milestones(&tick, error));
    hw_schedule_count_tick(&life->schedule, time.origin);
    life->stages_done = 0;
    return HW_OK;
}

void hw_life_free(hw_life *life) {
    hw_buffer_free(&life->events);
    hw_controls_free(&life->controls);
    hw_tick_memory_free(&life->memory);
}
