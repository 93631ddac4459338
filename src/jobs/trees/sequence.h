/* The snapshots of one simulation, put in order of time from their headers alone. */
#ifndef HW_JOBS_TREES_SEQUENCE_H
#define HW_JOBS_TREES_SEQUENCE_H

#include "io/snapshot/header.h"
#include "io/snapshot/series.h"

typedef struct hw_sequence_entry {
    hw_series series;
    hw_snapshot_header header;
} hw_sequence_entry;

/* All zero is empty. */
typedef struct hw_sequence {
    hw_buffer entries; /* earliest first */
    size_t count;
} hw_sequence;

static inline hw_sequence_entry *hw_sequence_at(const hw_sequence *sequence, size_t index) {
    return (hw_sequence_entry *)sequence->entries.data + index;
}

/* A snapshot counts once, however many of its files the paths name. Refuses a file that is no snapshot or has
 * no ids, two snapshots of one time, and snapshots that differ in their box or their cosmology. */
hw_status hw_sequence_find(hw_sequence *sequence, const char *const *paths, size_t count,
                           hw_progress progress, hw_error *error);

#endif
