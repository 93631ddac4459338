/* Writing a table a row at a time. Cells are numbers and fixed words, so none needs quoting. */
#ifndef HW_IO_RESULTS_ROW_WRITER_H
#define HW_IO_RESULTS_ROW_WRITER_H

#include "api/internal/exporting.h"
#include "api/internal/properties.h"
#include "base/maths.h"
#include "io/output.h"
#include "io/text/numbers.h"

enum { HW_MOST_CELLS = 32, HW_LONGEST_ROW = HW_MOST_CELLS * (HW_LONGEST_NUMBER + 1) };

typedef struct hw_rows hw_rows;
struct hw_rows {
    const char *header[3]; /* the part in the middle is for volumes only */
    /* Writes each cell and a comma after it, and returns the end. Nothing written leaves the row out. */
    char *(*row)(const hw_rows *self, size_t row, char *to);
    hw_world *world;
    const void *values;
    size_t count;
    const hw_place *places;
    int dimensions; /* the writer sets this */
};

/* As ECSV if the output's name ends in .ecsv. Both do nothing for an unwanted output. */
hw_status hw_write_rows(hw_output *output, hw_rows rows, hw_progress progress, hw_error *error);

/* With a row and a place for each of the world's particles, in the order of adding. It is collective:
 * each rank prints its own particles, by their own rows, and only the root's output is written. */
hw_status hw_write_by_particle(hw_output *output, hw_rows rows, hw_progress progress, hw_error *error);

static inline uint64_t hw_rows_id(const hw_rows *self, size_t row) {
    return hw_world_id_at(self->world, self->places[row]);
}

static inline char *hw_put_gap(char *to) {
    *to = ',';
    return to + 1;
}

static inline char *hw_put_double(char *to, double value) {
    return hw_put_gap(hw_write_double(to, value));
}

static inline char *hw_put_float(char *to, double value) {
    return hw_put_gap(hw_write_float(to, (float)value));
}

static inline char *hw_put_whole(char *to, uint64_t value) {
    return hw_put_gap(hw_write_whole(to, value));
}

static inline char *hw_put_word(char *to, const char *word) {
    return hw_put_gap(stpcpy(to, word));
}

#endif
