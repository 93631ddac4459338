/* What the life's rules work on in one tick. */
#ifndef HW_GAME_RULES_TICK_H
#define HW_GAME_RULES_TICK_H

#include "analysis/galaxy_index/index.h"
#include "base/maths.h"
#include "base/sort.h"
#include "game/motion/controls.h"
#include "halowell/game.h"
#include "mesh/cic/deposit.h"

/* Memory that is kept from tick to tick, so that a steady frame allocates nothing. It holds no state. */
typedef struct hw_tick_memory {
    hw_buffer black_holes, picked, nodes, halos;
    hw_deposit deposit;
} hw_tick_memory;

void hw_tick_memory_free(hw_tick_memory *memory);

typedef struct hw_tick {
    hw_store *store;
    const hw_index *index; /* with the default options, and refreshed in this tick */
    hw_tick_memory *memory;
    hw_buffer *events;
    size_t *event_count;
    const hw_controls *controls;
    hw_rules_def rules;
    bool in_universe;
    uint64_t number;
    double a;
    double time;  /* for events */
    double drift; /* how far a stored velocity of 1 carries a particle before the next tick */
    uint64_t seed;
} hw_tick;

static inline bool hw_is_exempt(const hw_particle *particle, hw_rule rule) {
    return (particle->exempt & HW_RULE_BIT(rule)) != 0;
}

/* Whether a rule may change a particle's velocity or remove it. */
static inline bool hw_yields_to(const hw_particle *particle, hw_rule rule) {
    return !particle->pinned && !particle->kinematic && !hw_is_exempt(particle, rule);
}

/* The same for a body in its table, whose kind the rule may also change. */
static inline bool hw_slot_yields_to(const hw_table *table, size_t slot, hw_rule rule) {
    return hw_table_is_dynamic(table, slot) && !(*HW_AT(uint32_t, table, HW_FLAGS, slot) & HW_RULE_BIT(rule));
}

/* Makes room for that many more events, so that recording them cannot fail. */
hw_status hw_tick_reserve_events(const hw_tick *tick, size_t more, hw_error *error);

/* `subject` is the site or well that it happened to. It and `other` may be NULL. */
void hw_tick_record(const hw_tick *tick, hw_event_kind kind, const hw_particle *subject,
                    const hw_particle *other);

/* A random word for this tick and one stream of base/random_streams.h. */
uint64_t hw_tick_salt(const hw_tick *tick, uint64_t stream);

/* A particle's random key. For one salt no two ids share a key, so sorting by it leaves no ties. */
static inline uint64_t hw_random_key(uint64_t salt, uint64_t id) {
    return hw_scramble(hw_scramble(id) ^ salt);
}

/* A random key as a number from 0 to 1. */
static inline double hw_key_fraction(uint64_t key) {
    return (double)(key >> 11) * 0x1p-53;
}

/* Slots of one table that a rule has picked. Workers add to it at once, so it is sorted before it is used. */
typedef struct hw_picked {
    hw_keyed *items; /* each value is a slot */
    atomic_size_t count;
} hw_picked;

/* Starts an empty list that has room for every particle of the kind. It ends any earlier list. */
hw_status hw_tick_begin_picking(const hw_tick *tick, hw_kind kind, hw_picked *picked, hw_error *error);

static inline void hw_pick(hw_picked *picked, uint64_t key, size_t slot) {
    picked->items[atomic_fetch_add(&picked->count, 1)] = (hw_keyed){key, (uint32_t)slot};
}

/* Takes the picked particles out of the store. */
void hw_tick_remove_picked(const hw_tick *tick, hw_kind kind, hw_picked *picked);

/* Gives the picked particles another kind, all or none. They keep their ids and rows, and have no owner. */
hw_status hw_tick_convert_picked(const hw_tick *tick, hw_kind from, hw_kind to, hw_picked *picked,
                                 hw_error *error);

#endif
