/* Named arrays of numbers, and where they are kept. */
#ifndef HW_API_ARCHIVE_RECORDS_H
#define HW_API_ARCHIVE_RECORDS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"
#include "base/number_types.h"

enum { HW_RECORD_NAME_SIZE = 39 };

typedef struct hw_record {
    char name[HW_RECORD_NAME_SIZE];
    hw_number_type type;
    uint64_t count;
    bool is_value;  /* one of HW_SAVED_VALUES, and not a column of particles or events */
    uint64_t first; /* with the next, the part of it that is being put or got */
    size_t part;    /* 0: all */
} hw_record;

/* Where records are kept. A writer has `put`, and a reader the other two. */
typedef struct hw_archive {
    void *context;
    void (*put)(void *context, const hw_record *record, const void *values);
    bool only_measures; /* `put` does not look at the values */
    /* How many numbers the archive has under the record's name: 0 if it has none. */
    uint64_t (*count)(void *context, const hw_record *record);
    /* Of a record that has that count. */
    hw_status (*get)(void *context, const hw_record *record, void *values, hw_error *error);
    /* For a writer that takes a long column in parts: how many values each has. */
    size_t (*part_size)(uint64_t count);
    /* Collective, for such a writer: puts that many parts from the record's `first` on, which the ranks hold
     * in turn. */
    hw_status (*put_parts)(void *context, const hw_record *record, int parts, const void *values,
                           hw_error *error);
    /* For a reader that can get parts: the ranks that each take a block of the particles. */
    struct hw_ranks *ranks;
} hw_archive;

/* Refuses an archive that has another count under the record's name. */
hw_status hw_archive_get(const hw_archive *archive, hw_record record, void *values, hw_error *error);

#endif
