/* The one list of what is saved of each particle. A new column of the store that has a row in
 * HW_SAVED_COLUMNS goes into saved worlds, snapshots and digests. */
#ifndef HW_API_ARCHIVE_COLUMNS_H
#define HW_API_ARCHIVE_COLUMNS_H

#include "api/world.h"
#include "base/number_types.h"

typedef struct hw_saved_column {
    const char *name; /* NULL for a column that is not saved */
    hw_number_type type;
    union {
        uint64_t bits;
        float single;
    } usual;             /* what every particle has where the column is absent */
    const char *dataset; /* in a snapshot, unless GADGET's own datasets hold it */
    hw_number_type dataset_type;
} hw_saved_column;

extern const hw_saved_column HW_SAVED_COLUMNS[HW_COLUMN_COUNT];

bool hw_column_is_saved(const hw_table *table, hw_column_name name);

/* The bytes of a slot's value, as a number. */
static inline uint64_t hw_column_bits(const hw_table *table, hw_column_name name, size_t slot) {
    return HW_COLUMNS[name].size == sizeof(uint64_t) ? *HW_AT(uint64_t, table, name, slot)
                                                     : *HW_AT(uint32_t, table, name, slot);
}

/* The same as it is saved: where the store is shared, a row is the global one, and an id's shift is from
 * that. */
static inline uint64_t hw_column_saved_bits(const hw_store *store, const hw_table *table, hw_column_name name,
                                            size_t slot) {
    uint64_t bits = hw_column_bits(table, name, slot);
    if (!store->ranks || (name != HW_ROW && name != HW_ID_SHIFT)) return bits;
    uint64_t shift = *HW_AT(uint64_t, table, HW_ROW_SHIFT, slot);
    return name == HW_ROW ? bits + shift : bits - shift;
}

typedef struct hw_column_survey {
    bool is_saved;    /* for any of the particles */
    bool is_constant; /* it is shareable, and they have one value in it or there are none */
    uint64_t bits;    /* that value, or the usual one */
} hw_column_survey;

/* Collective: of the particles of those kinds on every rank. */
hw_column_survey hw_survey_column(const hw_store *store, hw_kinds kinds, hw_column_name name);

/* Whether the column is shareable, and every particle of a table that is not empty has the same value. */
bool hw_column_is_constant(const hw_table *table, hw_column_name name);

/* Refuses particles that were put straight into `count` slots from `first` on, if one has a value that could
 * not have been added. *refused is then its place among them. */
hw_status hw_stored_particles_check(const hw_store *store, hw_kind kind, size_t first, size_t count,
                                    size_t *refused, hw_error *error);

/* Readies an empty table for `count` particles with the usual values, whose columns the caller then fills. */
hw_status hw_table_begin_restore(hw_table *table, uint64_t count, hw_error *error);

/* Once every table is filled: checks all that the rest of the library relies on. */
hw_status hw_store_end_restore(hw_store *store, hw_error *error);

#endif
