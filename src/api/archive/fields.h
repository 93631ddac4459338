/* A world's particles as a snapshot's datasets hold them, going out and coming in a batch at a time. */
#ifndef HW_API_ARCHIVE_FIELDS_H
#define HW_API_ARCHIVE_FIELDS_H

#include "base/number_types.h"
#include "halowell/world.h"
#include "particles/table.h"

/* Past these come the store's columns, of which those with a dataset in HW_SAVED_COLUMNS are fields too. */
typedef enum hw_field {
    HW_FIELD_POSITION,
    HW_FIELD_VELOCITY, /* the peculiar velocity over the root of the scale factor, as in GADGET */
    HW_FIELD_ID,
    HW_FIELD_MASS,
    HW_FIELD_ROW, /* the place in the order of adding, over all kinds */
    HW_FIELD_KIND,
    HW_FIELD_FIRST_COLUMN,
    HW_FIELD_COUNT = HW_FIELD_FIRST_COLUMN + HW_COLUMN_COUNT
} hw_field;

typedef struct hw_field_layout {
    const char *dataset; /* NULL for a column that is no field */
    size_t width;
    hw_number_type type, dataset_type;
} hw_field_layout;

hw_field_layout hw_field_layout_of(hw_field field, bool single_velocities);

/* What a world's lengths, masses and velocities are multiplied by to give a snapshot's. */
typedef struct hw_unit_scales {
    double length, mass, velocity;
} hw_unit_scales;

#define HW_UNSCALED ((hw_unit_scales){1, 1, 1})

typedef struct hw_field_batch {
    size_t count;
    hw_component component; /* of all its particles */
    hw_unit_scales scales;
    bool single_velocities;       /* floats in place of doubles */
    void *values[HW_FIELD_COUNT]; /* NULL for a field that is left out */
} hw_field_batch;

/* The next three are collective, and are of the particles on every rank. */

/* Whether a field is a column's, and every particle of those kinds has its usual value. */
bool hw_world_field_is_usual(const hw_world *world, hw_kinds kinds, hw_field field);

/* The mass that every particle of those kinds has, or 0 if they differ. */
double hw_world_common_mass(const hw_world *world, hw_kinds kinds);

/* How many particles of those kinds belong to the component. */
uint64_t hw_world_component_count(const hw_world *world, hw_kinds kinds, hw_component component);

/* Fills the batch, which must have the fields up to the kind, with the particles of those kinds and its
 * component that come next from *next_row on. There must be enough of them on this rank. */
hw_status hw_world_export(hw_world *world, hw_kinds kinds, size_t *next_row, const hw_field_batch *batch,
                          hw_error *error);

/* Saves copying a table as it grows to that many particles. */
hw_status hw_world_reserve(hw_world *world, hw_kind kind, size_t count, hw_error *error);

/* Adds a batch that has at least positions, masses and kinds, and leaves those in the world's units. Its rows
 * are not looked at. Ids may repeat, and without any the particles get new ones. *refused is set to the
 * number of a particle that is refused. */
hw_status hw_world_import(hw_world *world, const hw_field_batch *batch, size_t *refused, hw_error *error);

/* After the last import or reordering: keeps one value of each column that is the same for a whole kind. */
void hw_world_share_constants(hw_world *world);

#endif
