#include "api/archive/state.h"

#include <float.h>

#include "api/universe.h"
#include "base/maths.h"
#include "game/start.h"
#include "integrate/background.h"

#define AT(member) offsetof(hw_state, member)

const hw_saved_value HW_SAVED_VALUES[] = {
    {"Size", HW_FLOAT64, 3, AT(def.size), HW_SAVED_ALWAYS},
    {"Physical", HW_UINT8, 1, AT(def.physical), HW_SAVED_ALWAYS},
    {"Open", HW_UINT8, 1, AT(def.open), HW_SAVED_UNLESS_ZERO},
    {"Precise", HW_UINT8, 1, AT(precise), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {"Units", HW_FLOAT64, 4, AT(def.units), HW_SAVED_ALWAYS},
    {"Time", HW_FLOAT64, 1, AT(clock.now), HW_SAVED_ALWAYS},
    {"Expanding", HW_UINT8, 1, AT(clock.expanding), HW_SAVED_ALWAYS},
    {"Hubble", HW_FLOAT64, 1, AT(clock.cosmology.hubble), HW_SAVED_ALWAYS},
    {"OmegaMatter", HW_FLOAT64, 1, AT(clock.cosmology.omega_matter), HW_SAVED_UNLESS_ZERO},
    {"OmegaLambda", HW_FLOAT64, 1, AT(clock.cosmology.omega_lambda), HW_SAVED_UNLESS_ZERO},
    {"OmegaRadiation", HW_FLOAT64, 1, AT(clock.cosmology.omega_radiation), HW_SAVED_UNLESS_ZERO},
    {"OmegaNeutrinos", HW_FLOAT64, 1, AT(clock.cosmology.omega_neutrinos), HW_SAVED_UNLESS_ZERO},
    {"NeutrinoMass", HW_FLOAT64, 1, AT(clock.cosmology.neutrino_mass), HW_SAVED_UNLESS_ZERO},
    {"OnePlusW0", HW_FLOAT64, 1, AT(clock.cosmology.one_plus_w0), HW_SAVED_UNLESS_ZERO},
    {"Wa", HW_FLOAT64, 1, AT(clock.cosmology.wa), HW_SAVED_UNLESS_ZERO},
    {"HasUsedIds", HW_UINT8, 1, AT(has_used_ids), HW_SAVED_ALWAYS},
    {"HighestId", HW_UINT64, 1, AT(highest_id), HW_SAVED_ALWAYS},
    {"Law", HW_INT32, 1, AT(def.law), HW_SAVED_FOR_RUNS},
    {"Block", HW_INT32, 1, AT(def.block), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {"Accuracy", HW_FLOAT64, 1, AT(def.accuracy), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {"SofteningSettled", HW_UINT8, 1, AT(softening.settled), HW_SAVED_UNLESS_ZERO},
    {"DefaultSoftening", HW_FLOAT64, 1, AT(softening.length), HW_SAVED_UNLESS_ZERO},
    {"DarkSoftening", HW_FLOAT64, 1, AT(softening.dark_length), HW_SAVED_UNLESS_ZERO},
    {"MaxSubsteps", HW_INT32, 1, AT(def.max_substeps), HW_SAVED_FOR_RUNS},
    {"Steps", HW_UINT64, 1, AT(clock.steps), HW_SAVED_FOR_RUNS},
    {"HubbleRate", HW_FLOAT64, 1, AT(clock.hubble_rate), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {"Level", HW_INT32, 1, AT(origin.level), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {"Seed", HW_UINT64, 1, AT(origin.seed), HW_SAVED_FOR_RUNS},
    {"Lifetime", HW_FLOAT64, 1, AT(origin.lifetime), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {"Ticks", HW_INT32, 1, AT(schedule.ticks), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {"DriftedFrom", HW_FLOAT64, 1, AT(clock.drifted_from), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {"Endless", HW_UINT8, 1, AT(origin.endless), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {"Overtime", HW_FLOAT64, 1, AT(clock.overtime), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {"HasRules", HW_UINT8, 1, AT(schedule.has_rules), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {"Rates", HW_FLOAT64, HW_RULE_COUNT, AT(schedule.rules), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {"TickSeconds", HW_FLOAT64, 1, AT(schedule.rules.tick_seconds), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {"RulesSeed", HW_UINT64, 1, AT(schedule.rules.seed), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {"SteadyTicks", HW_UINT64, 1, AT(schedule.steady_ticks), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {"SinceTick", HW_FLOAT64, 1, AT(schedule.since_tick), HW_SAVED_FOR_RUNS | HW_SAVED_UNLESS_ZERO},
    {0}};
_Static_assert(offsetof(hw_rules_def, tick_seconds) == HW_RULE_COUNT * sizeof(double),
               "the rates must come first");
_Static_assert(sizeof(hw_cosmology) == 8 * sizeof(double), "each field of a cosmology needs a row above");
_Static_assert(sizeof(hw_units) == 4 * sizeof(double) && sizeof(hw_law) == sizeof(int32_t),
               "the rows above must have their fields' sizes");

bool hw_saved_value_is_zero(const hw_saved_value *value, const hw_state *state) {
    const char *bytes = (const char *)state + value->offset;
    for (size_t i = 0; i < value->count * hw_number_size(value->type); i++)
        if (bytes[i]) return false;
    return true;
}

static bool has_used_ids(const hw_world *world) {
    const hw_store *store = &world->store;
    return store->has_retired_ids || store->next_row > 0 || store->highest_id > 0 ||
           hw_store_total(store, HW_ALL_KINDS) > 0;
}

hw_state hw_world_state(const hw_world *world) {
    const hw_game *game = hw_world_game(world);
    return (hw_state){hw_world_describe(world).def,
                      world->clock,
                      game->origin,
                      game->life.schedule,
                      has_used_ids(world),
                      world->store.highest_id,
                      world->solver->softening.settled ? world->solver->softening : (hw_default_softening){0},
                      .precise = hw_store_is_precise(&world->store)};
}

void hw_world_retire_ids(hw_world *world, const hw_state *state) {
    world->store.has_retired_ids |= state->has_used_ids;
    world->store.highest_id = HW_MAX(world->store.highest_id, state->highest_id);
}

uint64_t hw_world_next_id(const hw_world *world) {
    return has_used_ids(world) ? world->store.highest_id + 1 : 0;
}

void hw_state_set_time(hw_state *state, double now) {
    if (now != state->clock.now) state->clock.drifted_from = 0;
    state->clock.now = now;
    if (state->origin.level > 0 && now >= 0 && now <= 1) state->schedule.ticks = hw_life_tick_at(now);
}

static hw_status check_time(const hw_clock *clock, double earliest, double latest, hw_error *error) {
    if (clock->now >= earliest && clock->now <= latest) return HW_OK;
    return HW_FAIL(error, HW_BAD_INPUT, "its %s is %g; it must be from %g to %g",
                   clock->expanding ? "scale factor" : "time", clock->now, earliest, latest);
}

static hw_status check_universe(const hw_state *state, hw_error *error) {
    const hw_clock *clock = &state->clock;
    if (!clock->expanding || state->def.physical || state->precise || state->def.size[2] != 0 ||
        clock->cosmology.omega_matter != 1 || clock->cosmology.omega_lambda != 0)
        return HW_FAIL(error, HW_BAD_INPUT,
                       "a game's universe must be a sheet that expands with Omega_m = 1");
    if (state->origin.level < 0 || !isnormal((float)clock->hubble_rate) || clock->hubble_rate < 0 ||
        !(state->origin.lifetime > 0) || state->schedule.ticks < 0 || state->schedule.ticks > HW_LIFE_TICKS ||
        !(clock->drifted_from == 0 ||
          (clock->drifted_from >= HW_FIRST_SCALE_FACTOR && clock->drifted_from <= clock->now)))
        return HW_FAIL(error, HW_BAD_INPUT, "its universe's clock is impossible");
    return check_time(clock, HW_FIRST_SCALE_FACTOR, 1, error);
}

static hw_status check_clock(const hw_state *state, hw_error *error) {
    const hw_clock *clock = &state->clock;
    if (state->origin.level != 0) return check_universe(state, error);
    if (!clock->expanding) return check_time(clock, -DBL_MAX, DBL_MAX, error);
    /* It was read from a snapshot, and has not begun to step. */
    if (clock->hubble_rate == 0) return check_time(clock, FLT_MIN, FLT_MAX, error);
    if (!state->def.physical || state->def.open || state->def.size[2] == 0 ||
        !hw_units_are_known(state->def.units) || !isnormal(clock->hubble_rate) || clock->hubble_rate < 0)
        return HW_FAIL(error, HW_BAD_INPUT,
                       "a cosmology needs a periodic volume with all three of its units");
    HW_TRY(hw_cosmology_check(clock->cosmology, error));
    return check_time(clock, HW_EARLIEST_SCALE_FACTOR, 1, error);
}

static hw_status restore_game(hw_world *world, const hw_state *state, hw_error *error) {
    hw_origin origin = state->origin;
    const hw_schedule *schedule = &state->schedule;
    if (!(schedule->since_tick >= 0 && isfinite(schedule->since_tick + state->clock.overtime)))
        return HW_FAIL(error, HW_BAD_INPUT, "its time of play is impossible");
    if (origin.level == 0 && origin.seed == 0 && origin.lifetime == 0 && schedule->ticks == 0 &&
        !schedule->has_rules)
        return HW_OK;
    hw_game *game = hw_world_attach_game(world, error);
    if (!game) return HW_NO_MEMORY;
    game->origin = origin;
    game->life.schedule = *schedule;
    return schedule->has_rules ? hw_world_set_rules(world, &schedule->rules, error) : HW_OK;
}

static hw_status check_softening(const hw_state *state, hw_error *error) {
    if (!(state->softening.length >= 0 && state->softening.dark_length >= 0 &&
          state->softening.length + state->softening.dark_length <= FLT_MAX))
        return HW_FAIL(error, HW_BAD_INPUT, "its default softening is impossible");
    return HW_OK;
}

hw_status hw_world_keep_softening(hw_world *world, const hw_state *state, hw_error *error) {
    const hw_space *space = &world->store.space;
    if (!state->softening.settled || !space->physical || world->clock.expanding) return HW_OK;
    for (int axis = 0; axis < 3; axis++)
        if (!space->open && (state->def.open || space->size[axis] != state->def.size[axis])) return HW_OK;
    HW_TRY(check_softening(state, error));
    world->solver->softening = state->softening;
    return HW_OK;
}

hw_status hw_world_from_state(const hw_state *state, int threads, hw_world **world, hw_error *error) {
    hw_world_def def = state->def;
    def.threads = threads;
    def.lattice_only = !state->precise;
    *world = NULL;
    HW_TRY(check_clock(state, error));
    HW_TRY(check_softening(state, error));
    HW_TRY(hw_world_create(&def, world, error));
    (*world)->solver->softening = state->softening;
    (*world)->clock = state->clock;
    hw_world_retire_ids(*world, state);
    hw_world_clock_changed(*world);
    return hw_world_keep_if(restore_game(*world, state, error), world);
}

hw_status hw_world_set_events(hw_world *world, hw_events events, hw_error *error) {
    for (size_t i = 0; i < events.count; i++)
        if (events.rows[i].kind >= HW_EVENT_KIND_COUNT)
            return HW_FAIL(error, HW_BAD_INPUT, "the saved world is damaged: an event is of no kind");
    if (events.count == 0 && hw_universe_events(world).count == 0) return HW_OK;
    hw_game *game = hw_world_attach_game(world, error);
    if (!game) return HW_NO_MEMORY;
    HW_TRY(hw_buffer_reserve(&game->life.events, events.count, sizeof(hw_event), error));
    if (events.count > 0) memcpy(game->life.events.data, events.rows, events.count * sizeof(hw_event));
    game->life.event_count = events.count;
    return HW_OK;
}
