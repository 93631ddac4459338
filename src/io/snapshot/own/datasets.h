/* The datasets of one GADGET type in a Halowell snapshot, as they are after any edits. */
#ifndef HW_IO_SNAPSHOT_OWN_DATASETS_H
#define HW_IO_SNAPSHOT_OWN_DATASETS_H

#include "api/archive/fields.h"
#include "io/snapshot/gadget.h"

/* Room for a chunk of every field. All zero is none. */
typedef struct hw_batch_space {
    hw_buffer fields[HW_FIELD_COUNT];
} hw_batch_space;

/* Points the batch's fields at room for that many particles. */
hw_status hw_batch_space_reserve(hw_batch_space *space, size_t count, hw_field_batch *batch, hw_error *error);
void hw_batch_space_free(hw_batch_space *space);

typedef struct hw_own_type {
    hw_h5 *h5;
    int type;
    uint64_t count;
    size_t batch_rows; /* the count that is quickest to read at a time */
    bool single_velocities;
    /* A field has a dataset, or one value for every particle, or neither if it is absent. */
    hw_dataset datasets[HW_FIELD_COUNT];
    bool is_constant[HW_FIELD_COUNT];
    uint64_t constants[HW_FIELD_COUNT];
    double edited_mass;  /* the MassTable's entry if that was edited, and so replaces the Masses; else 0 */
    double written_mass; /* its entry when it was written */
} hw_own_type;

hw_status hw_own_type_open(hw_own_type *self, hw_h5 *h5, int type, bool expanding, hw_error *error);

static inline bool hw_own_type_has(const hw_own_type *self, hw_field field) {
    return self->datasets[field].id > 0 || self->is_constant[field];
}

/* Its first HalowellRow, or UINT64_MAX if it has none. */
hw_status hw_own_type_first_row(const hw_own_type *self, hw_batch_space *space, uint64_t *row,
                                hw_error *error);

/* The batch of particles that starts at `first` and does not pass `end`, but for its scales. */
hw_status hw_own_type_read(const hw_own_type *self, uint64_t first, uint64_t end, hw_batch_space *space,
                           hw_field_batch *batch, hw_error *error);

#endif
