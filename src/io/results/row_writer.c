#include "io/results/row_writer.h"

#include <stdlib.h>

#include "api/internal/sharing.h"
#include "base/maths.h"
#include "io/progress.h"
#include "io/results/ecsv.h"

enum {
    PAGE_ROWS = 1024,
    PAGE_BYTES = PAGE_ROWS * HW_LONGEST_ROW,
    MOST_PAGES = 32,
    ROUND_ROWS = MOST_PAGES * PAGE_ROWS
};

/* Of a row that one rank has printed: its number within the round, and its count of bytes. */
typedef struct row_label {
    uint16_t number, length;
} row_label;

/* The table is written in rounds. In each, threads print pages of this rank's rows, from `first` to `end`. */
typedef struct printing {
    hw_rows rows;
    hw_ranks *ranks; /* NULL unless the rows are shared among them */
    hw_output *output;
    size_t first, end;
    size_t page_lengths[MOST_PAGES];
    row_label labels[ROUND_ROWS];
    hw_received all_labels, all_text;
    uint32_t starts[ROUND_ROWS]; /* in all_text, by number */
    char text[];
} printing;

static void print_page(void *context, size_t page, int worker) {
    (void)worker;
    printing *self = context;
    char *start = self->text + page * PAGE_BYTES, *end = start;
    size_t first = self->first + page * PAGE_ROWS;
    for (size_t row = first; row < HW_MIN(self->end, first + PAGE_ROWS); row++) {
        char *row_end = self->rows.row(&self->rows, row, end);
        if (row_end > end) row_end[-1] = '\n';
        self->labels[row - self->first].length = (uint16_t)(row_end - end);
        end = row_end;
    }
    self->page_lengths[page] = (size_t)(end - start);
}

static hw_status put(const printing *self, const char *text, size_t length, hw_error *error) {
    return fwrite(text, 1, length, self->output->file) == length ? HW_OK
                                                                 : hw_output_failure(self->output, error);
}

/* The root takes every rank's rows of the round, and writes them in the order of their global rows. */
static hw_status put_through_root(printing *self, size_t pages, hw_error *error) {
    size_t length = 0;
    for (size_t page = 0; page < pages; length += self->page_lengths[page++])
        memmove(self->text + length, self->text + page * PAGE_BYTES, self->page_lengths[page]);
    for (size_t row = self->first; row < self->end; row++)
        self->labels[row - self->first].number =
            (uint16_t)(hw_world_global_row_at(self->rows.world, self->rows.places[row]) % ROUND_ROWS);
    HW_TRY(hw_ranks_gather(self->ranks, self->labels, self->end - self->first, sizeof(row_label), 0,
                           &self->all_labels, error));
    HW_TRY(hw_ranks_gather(self->ranks, self->text, length, 1, 0, &self->all_text, error));
    if (!hw_is_root(self->ranks)) return HW_OK;
    const row_label *labels = self->all_labels.items;
    memset(self->labels, 0, sizeof self->labels);
    for (size_t i = 0, start = 0; i < self->all_labels.count; start += labels[i++].length) {
        self->starts[labels[i].number] = (uint32_t)start;
        self->labels[labels[i].number] = labels[i];
    }
    for (size_t i = 0; i < ROUND_ROWS; i++)
        if (self->labels[i].length > 0)
            HW_TRY(put(self, (const char *)self->all_text.items + self->starts[i], self->labels[i].length,
                       error));
    return HW_OK;
}

static hw_status write_rounds(printing *self, uint64_t total, hw_progress progress, hw_error *error) {
    const hw_rows *rows = &self->rows;
    for (uint64_t done = 0; done < total; done += ROUND_ROWS, self->first = self->end) {
        self->end = self->ranks ? hw_world_rows_before(rows->world, rows->places, done + ROUND_ROWS)
                                : (size_t)HW_MIN(done + ROUND_ROWS, total);
        size_t pages = hw_divide_up(self->end - self->first, PAGE_ROWS);
        hw_parallel_for(hw_world_workers(rows->world), pages, print_page, self);
        if (self->ranks) HW_TRY(put_through_root(self, pages, error));
        for (size_t page = 0; page < pages && !self->ranks; page++)
            HW_TRY(put(self, self->text + page * PAGE_BYTES, self->page_lengths[page], error));
        HW_TRY(hw_progress_tell(progress, "writing", (double)done / (double)total, error));
    }
    return HW_OK;
}

static void write_header(hw_output *output, const hw_rows *rows) {
    char header[HW_LONGEST_ROW];
    snprintf(header, sizeof header, "%s%s%s", rows->header[0], rows->dimensions == 3 ? rows->header[1] : "",
             rows->header[2]);
    if (hw_path_ends_in(output->name, ".ecsv")) hw_ecsv_begin(output->file, header, rows->world);
    fprintf(output->file, "%s\n", header);
}

static hw_status write_table(hw_output *output, hw_rows rows, hw_ranks *ranks, hw_progress progress,
                             hw_error *error) {
    rows.dimensions = hw_world_dimensions(rows.world);
    if (hw_is_root(ranks)) write_header(output, &rows);
    size_t pages = HW_MIN(hw_divide_up(rows.count, PAGE_ROWS), MOST_PAGES);
    /* Not an hw_buffer: its huge pages would take memory for all the room that short rows leave unused. */
    printing *self = calloc(1, sizeof *self + pages * PAGE_BYTES + 1);
    if (!self) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    self->rows = rows;
    self->ranks = ranks;
    self->output = output;
    /* Removals may have left gaps in the global rows. */
    uint64_t end = ranks && rows.count > 0
                       ? hw_world_global_row_at(rows.world, rows.places[rows.count - 1]) + 1
                       : rows.count;
    hw_ranks_reduce(ranks, &end, 1, HW_MAXIMUM);
    hw_status status = write_rounds(self, end, progress, error);
    hw_received_free(&self->all_labels);
    hw_received_free(&self->all_text);
    free(self);
    return status == HW_OK ? hw_ranks_status(ranks, error) : status;
}

hw_status hw_write_rows(hw_output *output, hw_rows rows, hw_progress progress, hw_error *error) {
    return output->file ? write_table(output, rows, NULL, progress, error) : HW_OK;
}

hw_status hw_write_by_particle(hw_output *output, hw_rows rows, hw_progress progress, hw_error *error) {
    hw_ranks *ranks = hw_world_ranks(rows.world);
    if (!hw_ranks_any(ranks, output->file != NULL)) return hw_ranks_status(ranks, error);
    rows.count = hw_world_own_count(rows.world);
    HW_TRY(hw_world_places(rows.world, &rows.places, error));
    return write_table(output, rows, ranks, progress, error);
}
