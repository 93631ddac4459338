/* The particles of one kind, as an array for each column. */
#ifndef HW_PARTICLES_TABLE_H
#define HW_PARTICLES_TABLE_H

#include "base/memory.h"
#include "base/simd/isa.h"
#include "particles/space.h"

typedef enum hw_column_name {
    HW_X, /* uint32: a fraction of the side */
    HW_Y,
    HW_Z,
    HW_PRECISE_X, /* double: the true coordinate, in a precise store. The three above are then a view of it */
    HW_PRECISE_Y,
    HW_PRECISE_Z,
    HW_VX, /* float: dx/dt, or a^2 dx/dt where space expands */
    HW_VY,
    HW_VZ,
    HW_MASS,      /* double */
    HW_SOFTENING, /* float */
    HW_PINNED,    /* uint32: 0 or 1 */
    HW_FEEDING,   /* float */
    HW_FLAGS,     /* uint32: the rules that it is exempt from, and HW_KINEMATIC_FLAG */
    HW_USER_DATA, /* uint64 */
    HW_COMPONENT, /* uint32: an hw_component */
    HW_ID_SHIFT,  /* uint64: the id less the row, so that ids in sequence are one shared value */
    HW_ROW,       /* uint32: the place in the order of adding, over all kinds */
    HW_ROW_SHIFT, /* uint64: the global row, which counts over all ranks, less the row */
    HW_OWNER,     /* int32: the catalogue row that a body is a member of, or a well's own row */
    HW_AX,        /* float: the acceleration at the last force evaluation */
    HW_AY,
    HW_AZ,
    HW_OMEGA2, /* float: the squared angular frequency of an orbit in the short-range force */
    HW_COLUMN_COUNT
} hw_column_name;

enum { HW_KINEMATIC_FLAG = 1 << 16 };

static inline uint32_t hw_flags_of(hw_rule_set exempt, bool kinematic) {
    return exempt | (kinematic ? HW_KINEMATIC_FLAG : 0);
}

/* The part of a galaxy model that a body was read as, numbered as GADGET's types. Only snapshots use it. */
typedef enum hw_component { HW_NO_COMPONENT, HW_DISC_COMPONENT = 2, HW_BULGE_COMPONENT } hw_component;

typedef enum hw_column_role {
    HW_STATE,   /* saved, and moved with its particle */
    HW_LABEL,   /* moved with its particle */
    HW_DERIVED, /* worked out again after any edit or sort */
} hw_column_role;

typedef struct hw_column_type {
    size_t size;
    hw_column_role role;
    int dimensions; /* the only number of dimensions in which it exists, or 0 */
    bool shareable; /* not stored while every particle has the same value */
    bool optional;  /* absent until hw_table_unshare adds it */
} hw_column_type;

extern const hw_column_type HW_COLUMNS[HW_COLUMN_COUNT];

typedef struct hw_column {
    hw_buffer values;
    /* Slot i is at [i & mask]. While the mask is 0 the values are a vector's worth of the shared one. */
    size_t mask;
} hw_column;

typedef struct hw_table {
    hw_column columns[HW_COLUMN_COUNT];
    int dimensions;
    size_t count;
    size_t capacity;
    size_t unsorted;        /* particles added or moved by hand since the last sort */
    double sorted_disorder; /* what the last sort left */
    double disorder_debt;   /* disorder above that, summed over the steps since */
} hw_table;

hw_status hw_table_init(hw_table *table, int dimensions, hw_error *error);
void hw_table_free(hw_table *table);
hw_status hw_table_reserve(hw_table *table, size_t capacity, hw_error *error);

/* Makes room for a shared column's values, for a caller that will set its mask and write them all. */
hw_status hw_table_reserve_column(hw_table *table, hw_column_name name, hw_error *error);

/* Gives a shared column a value for each particle. */
hw_status hw_table_unshare(hw_table *table, hw_column_name name, hw_error *error);

/* Takes an optional column away, and gives its memory back. */
hw_status hw_table_drop(hw_table *table, hw_column_name name, hw_error *error);

/* Makes a column that is still shared hold this value. */
void hw_table_share(hw_table *table, hw_column_name name, const void *value);

/* Readies a shareable column to take this value in any slot, so that writing it cannot fail. */
hw_status hw_table_admit(hw_table *table, hw_column_name name, const void *value, hw_error *error);

/* Moves the last particle into the slot. */
void hw_table_remove(hw_table *table, size_t slot);

static inline bool hw_table_stores(const hw_table *table, hw_column_name name) {
    return table->columns[name].mask != 0;
}

/* How many values of a column there are to look at: one, if it is shared. */
static inline size_t hw_table_values(const hw_table *table, hw_column_name name) {
    return hw_table_stores(table, name) || table->count == 0 ? table->count : 1;
}

/* The address of a slot's value. A column that the table does not have reads as 0. */
static inline void *hw_table_at(const hw_table *table, hw_column_name name, size_t slot, size_t size) {
    return (char *)table->columns[name].values.data + (slot & table->columns[name].mask) * size;
}
#define HW_AT(type, table, name, slot) ((type *)hw_table_at(table, name, slot, sizeof(type)))

static inline hw_point hw_table_point(const hw_table *table, size_t slot) {
    return (hw_point){{*HW_AT(uint32_t, table, HW_X, slot), *HW_AT(uint32_t, table, HW_Y, slot),
                       *HW_AT(uint32_t, table, HW_Z, slot)}};
}

static inline bool hw_table_is_precise(const hw_table *table) {
    return hw_table_stores(table, HW_PRECISE_X);
}

/* As precisely as the table has it. A sheet's z is 0. */
static inline double hw_table_coordinate(const hw_table *table, const hw_space *space, int axis,
                                         size_t slot) {
    return hw_table_is_precise(table) ? *HW_AT(double, table, HW_PRECISE_X + axis, slot)
                                      : *HW_AT(uint32_t, table, HW_X + axis, slot) * space->step[axis];
}

/* Stores a finite coordinate, wrapped if there is a box. An open space's lattice is left as it is. */
static inline void hw_table_put_coordinate(const hw_table *table, const hw_space *space, int axis,
                                           size_t slot, double at) {
    if (hw_table_is_precise(table))
        at = *HW_AT(double, table, HW_PRECISE_X + axis, slot) = hw_space_wrap(space, axis, at);
    if (!space->open) *HW_AT(uint32_t, table, HW_X + axis, slot) = hw_space_coordinate(space, axis, at);
}

static inline double hw_table_mass(const hw_table *table, size_t slot) {
    return *HW_AT(double, table, HW_MASS, slot);
}

static inline uint32_t hw_table_row(const hw_table *table, size_t slot) {
    return *HW_AT(uint32_t, table, HW_ROW, slot);
}

static inline uint64_t hw_table_id(const hw_table *table, size_t slot) {
    return *HW_AT(uint64_t, table, HW_ID_SHIFT, slot) + hw_table_row(table, slot);
}

static inline uint64_t hw_table_global_row(const hw_table *table, size_t slot) {
    return *HW_AT(uint64_t, table, HW_ROW_SHIFT, slot) + hw_table_row(table, slot);
}

/* Keeps the id, whose shift must be stored; and likewise the global row, if its shift is. */
static inline void hw_table_set_row(const hw_table *table, size_t slot, uint32_t row) {
    uint64_t change = (uint64_t)hw_table_row(table, slot) - row;
    *HW_AT(uint64_t, table, HW_ID_SHIFT, slot) += change;
    if (hw_table_stores(table, HW_ROW_SHIFT)) *HW_AT(uint64_t, table, HW_ROW_SHIFT, slot) += change;
    *HW_AT(uint32_t, table, HW_ROW, slot) = row;
}

static inline bool hw_table_is_kinematic(const hw_table *table, size_t slot) {
    return (*HW_AT(uint32_t, table, HW_FLAGS, slot) & HW_KINEMATIC_FLAG) != 0;
}

/* Whether forces change its velocity: it is neither pinned nor kinematic. */
static inline bool hw_table_is_dynamic(const hw_table *table, size_t slot) {
    return !*HW_AT(uint32_t, table, HW_PINNED, slot) && !hw_table_is_kinematic(table, slot);
}

static inline bool hw_table_all_pinned(const hw_table *table) {
    return !hw_table_stores(table, HW_PINNED) && *HW_AT(uint32_t, table, HW_PINNED, 0);
}

#endif
