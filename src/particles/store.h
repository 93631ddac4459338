/* Every particle of a world: a table for each kind, and the threads and scratch that work on them. */
#ifndef HW_PARTICLES_STORE_H
#define HW_PARTICLES_STORE_H

#include "base/scratch.h"
#include "particles/arrays.h"
#include "particles/domains/domains.h"
#include "particles/table.h"

static inline bool hw_place_is_pinned(const hw_table *tables, hw_place place) {
    return *HW_AT(uint32_t, &tables[hw_place_kind(place)], HW_PINNED, hw_place_slot(place)) != 0;
}

/* A hash table from id to place. Worlds whose ids only rise and are never looked up do without it. */
typedef struct hw_id_map {
    hw_buffer places;
    int bits;         /* it has 2^bits entries; 0 when it is out of date */
    uint64_t scanned; /* slots that look-ups have gone through one by one since it was last built */
} hw_id_map;

/* What positions/lattice_view.c keeps of an open store's view. */
typedef struct hw_lattice_view {
    hw_buffer runs[3];
    size_t run_counts[3];
    double range;
    uint64_t moves; /* the store's, when it was fitted */
    uint64_t fits;  /* rises each time that it is */
} hw_lattice_view;

/* What is known of the particles on all the ranks, so that one rank can ask without the others. */
typedef struct hw_census {
    uint64_t counts[HW_KIND_COUNT];
    float softenings[HW_KIND_COUNT][2]; /* the least and the greatest that are stored */
} hw_census;

typedef struct hw_store {
    hw_space space;
    hw_workers *workers;
    hw_isa isa;
    hw_table tables[HW_KIND_COUNT];
    size_t next_row;      /* above the count while removals have left gaps in the rows */
    uint64_t highest_id;  /* of all that were ever added */
    bool has_retired_ids; /* so that id 0 is not handed out again when it was the only one */
    hw_id_map ids;
    hw_lattice_view view;
    hw_scratch scratch;
    /* The scratch holds each row's place if this is set, and its count of loans is still `places_loan`. */
    bool scratch_holds_places;
    uint64_t places_loan;
    /* Caches elsewhere compare these with what they were built from. Both start at 1. */
    uint64_t edits; /* rises when particles are added, removed or set */
    uint64_t moves; /* rises then too, and whenever particles move or change slots */

    /* Where the store is one rank's part of a larger one; see domains/migration.h. */
    hw_ranks *ranks;
    hw_census census;
    hw_domains domains;
    bool rows_out_of_order; /* migration has left them out of the global rows' order */
} hw_store;

struct hw_world_def;
hw_status hw_store_init(hw_store *store, const struct hw_world_def *def, hw_error *error);
void hw_store_free(hw_store *store);

/* On this rank, and on all of them. Neither is collective. */
size_t hw_store_count(const hw_store *store, hw_kinds kinds);
uint64_t hw_store_total(const hw_store *store, hw_kinds kinds);

/* Collective. Call it after particles are added or removed, or softenings change. */
void hw_store_take_census(hw_store *store);

/* Refuses a total of particles that is past the limit or could not fit in memory. */
hw_status hw_store_check_room(uint64_t count, hw_error *error);

/* Renames a volume's axes that many times: y becomes x, z becomes y, and x becomes z. */
void hw_store_turn(hw_store *store, int turns);

/* Working space that lasts until the next call that needs some. */
hw_status hw_store_scratch(hw_store *store, uint64_t bytes, void **scratch, hw_error *error);

static inline hw_compute hw_store_compute(hw_store *store) {
    return (hw_compute){store->workers, store->isa, &store->scratch, store->ranks};
}

/* The columns of those kinds, as arrays. They stay where they are until the next edit. */
hw_particle_set hw_store_arrays(const hw_store *store, hw_kinds kinds);

/* An hw_slots, with the table that it is in. */
typedef struct hw_chunk {
    hw_table *table;
    hw_kind kind;
    size_t first;
    size_t count;
    size_t number; /* among the chunks of the kinds that are being visited */
} hw_chunk;

static inline hw_chunk hw_store_chunk_at(hw_store *store, hw_slots slots) {
    return (hw_chunk){&store->tables[slots.kind], slots.kind, slots.first, slots.count, slots.number};
}

size_t hw_store_chunk_count(const hw_store *store, hw_kinds kinds);
hw_chunk hw_store_chunk(hw_store *store, hw_kinds kinds, size_t number);

typedef void hw_chunk_task(void *context, hw_chunk chunk, int worker);

/* Visits the chunks of those kinds in parallel, on at most `team` workers or, for 0, on all. */
void hw_store_for_chunks(hw_store *store, hw_kinds kinds, int team, hw_chunk_task *task, void *context);

#endif
