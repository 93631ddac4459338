/* A world's state apart from its particles and events, and the one list of the values by which saved worlds
 * and snapshots hold it. To save one more value, give it a place in hw_state and a row in HW_SAVED_VALUES. */
#ifndef HW_API_ARCHIVE_STATE_H
#define HW_API_ARCHIVE_STATE_H

#include "base/number_types.h"
#include "game/schedule.h"
#include "halowell/halowell.h"
#include "integrate/clock.h"
#include "solver/softening.h"

typedef struct hw_state {
    hw_world_def def;
    hw_clock clock;
    hw_origin origin;
    hw_schedule schedule;
    bool has_used_ids;
    uint64_t highest_id;            /* of any particle that the world has ever had */
    hw_default_softening softening; /* only if it is settled */
    bool precise;                   /* its positions are doubles */
} hw_state;

/* A value that is absent is 0, so 0 must mean what a world meant before the value existed. */
typedef struct hw_saved_value {
    const char *name;
    hw_number_type type; /* HW_UINT8 is for a bool */
    size_t count;
    size_t offset;                                                                      /* in an hw_state */
    enum { HW_SAVED_ALWAYS = 0, HW_SAVED_UNLESS_ZERO = 1, HW_SAVED_FOR_RUNS = 2 } when; /* as bits */
} hw_saved_value;

/* It ends with a row that has no name. */
extern const hw_saved_value HW_SAVED_VALUES[];

bool hw_saved_value_is_zero(const hw_saved_value *value, const hw_state *state);

hw_state hw_world_state(const hw_world *world);

/* Checks the state, and makes a world with it that has no particles yet. */
hw_status hw_world_from_state(const hw_state *state, int threads, hw_world **world, hw_error *error);

/* Keeps a world from handing out the ids that the state's world has used. */
void hw_world_retire_ids(hw_world *world, const hw_state *state);

/* Gives a new world the default softening that the state's world had settled. In another box, which that
 * might not fit, or under expansion, the new world chooses its own. */
hw_status hw_world_keep_softening(hw_world *world, const hw_state *state, hw_error *error);

/* The first of the ids that a world has never used. It wraps to 0 once the highest possible one is. */
uint64_t hw_world_next_id(const hw_world *world);

/* Sets the clock to another reading than it had. A universe skips the events in between. */
void hw_state_set_time(hw_state *state, double now);

/* Checks the events, and makes them the world's history. */
hw_status hw_world_set_events(hw_world *world, hw_events events, hw_error *error);

#endif
