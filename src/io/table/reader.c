#include "io/table/reader.h"

#include <errno.h>
#include <inttypes.h>

#include "api/internal/importing.h"
#include "api/internal/sharing.h"
#include "io/notes.h"
#include "io/progress.h"
#include "io/table/conversion.h"
#include "io/table/rows.h"

/* Only parsing can tell where a row begins, so every rank parses the whole table. They keep runs of its rows
 * by turns. */
enum { RUN_ROWS = 256 };

enum { BLOCK_BYTES = 1 << 20, SLICES = 16 };

/* Whole lines of a block, which a thread parses speculatively. The result is kept only if the slice began at
 * the start of a row, not inside a quoted cell, and has nothing to report. */
typedef struct slice {
    const char *text;
    size_t length;
    hw_row_parser parser; /* whose rows and lines count from 1 and 0 */
    bool is_usable;       /* it ends a row, and has nothing to report */
    char apart[HW_APART];
} slice;

typedef struct reader {
    hw_loading *loading;
    hw_row_format format;
    hw_row_parser parser;
    slice slices[SLICES];
    hw_error *error;
    char block[BLOCK_BYTES + 1];
} reader;

/* Moves a parser's rows into the world. To name a repeated id's place, `end` gives the number of the row
 * after them, and the line that the parser counts from. */
static hw_status add_rows(reader *self, hw_row_parser *from, hw_row_place end) {
    const hw_ranks *ranks = self->loading->ranks;
    const hw_particle *particles = from->particles.data;
    size_t count = from->count;
    from->count = 0;
    if (hw_is_root(ranks)) hw_input_bounds_join(&self->loading->bounds, &from->bounds);
    from->bounds = (hw_input_bounds){0};
    for (size_t first = 0, length; first < count; first += length) {
        uint64_t row = end.row - 1 - count + first;
        length = ranks ? HW_MIN(count - first, (size_t)(RUN_ROWS - row % RUN_ROWS)) : count;
        if (row / RUN_ROWS % (uint64_t)hw_rank_count(ranks) != (uint64_t)hw_rank(ranks)) continue;
        size_t repeat = length;
        hw_status status =
            hw_world_add_checked(self->loading->world, particles + first, length, &repeat, self->error);
        if (repeat < length)
            return hw_fail_at_row(
                self->error, status,
                (hw_row_place){row + 1 + repeat, end.line + ((uint64_t *)from->lines.data)[first + repeat]});
        HW_TRY(status);
    }
    return HW_OK;
}

/* Each rank has refused repeats among its own ids, but has not seen the others'. */
static hw_status join_runs(hw_loading *loading, hw_error *error) {
    if (!loading->ranks) return HW_OK;
    size_t count = hw_world_own_count(loading->world);
    hw_buffer buffer = {0};
    HW_TRY(hw_buffer_reserve(&buffer, count + 1, sizeof(uint64_t), error));
    uint64_t *rows = buffer.data, rank_count = (uint64_t)hw_rank_count(loading->ranks), repeats = 0;
    for (size_t i = 0; i < count; i++)
        rows[i] = (i / RUN_ROWS * rank_count + (uint64_t)hw_rank(loading->ranks)) * RUN_ROWS + i % RUN_ROWS;
    hw_status status = hw_loading_join(loading, rows, error);
    hw_buffer_free(&buffer);
    HW_TRY(status);
    HW_TRY(hw_world_count_duplicates(loading->world, &repeats, error));
    return repeats == 0 ? HW_OK
                        : HW_FAIL(error, HW_BAD_INPUT,
                                  "it has ids that are already in use by earlier rows: %" PRIu64, repeats);
}

/* Adds the main parser's rows, or passes on its failure. */
static hw_status add_parsed(reader *self) {
    const hw_error *failure = &self->parser.error;
    if (failure->status != HW_OK) return HW_FAIL(self->error, failure->status, "%s", failure->message);
    return add_rows(self, &self->parser, (hw_row_place){self->parser.seen.at.row, 0});
}

static void parse_slice(void *context, size_t number, int worker) {
    (void)worker;
    reader *self = context;
    slice *own = &self->slices[number];
    hw_decimal_marks marks = self->parser.seen.marks;
    hw_row_parser_start(&own->parser, &self->format, (hw_rows_seen){{1, 0}, .marks = marks});
    own->is_usable = hw_row_parser_feed(&own->parser, own->text, own->length) &&
                     own->parser.seen.hidden_rows == 0 &&
                     memcmp(&marks, &own->parser.seen.marks, sizeof marks) == 0;
}

static hw_status take_slice(reader *self, hw_row_parser *from) {
    hw_row_place *at = &self->parser.seen.at, start = *at;
    for (size_t i = 0; !hw_header_has(&self->format.header, HW_FIELD_ID) && i < from->count; i++)
        ((hw_particle *)from->particles.data)[i].id += start.row - 1;
    *at = (hw_row_place){start.row + from->count, start.line + from->seen.at.line};
    self->parser.last_end = from->last_end; /* the block may end between a CR and its LF */
    return add_rows(self, from, (hw_row_place){at->row, start.line});
}

static const char *past_line(const char *text, const char *end) {
    const char *feed = memchr(text, '\n', (size_t)(end - text));
    return feed ? feed + 1 : end;
}

/* Threads parse the block in slices. From the first that cannot be kept, the main parser does the rest. */
static hw_status parse_block(reader *self, const char *text, const char *end) {
    const char *next = past_line(text, end);
    bool at_row_start = hw_row_parser_feed(&self->parser, text, (size_t)(next - text));
    HW_TRY(add_parsed(self));
    size_t count = at_row_start && end - next > BLOCK_BYTES / 2 ? SLICES : 0;
    const char *at = next,
               *last = end - (end - next) / SLICES / SLICES; /* leaves room for an unfinished line */
    for (size_t i = 0; i < count; i++) {
        const char *stop = past_line(HW_MAX(at, next + (last - next) * (ptrdiff_t)(i + 1) / SLICES), end);
        self->slices[i].text = at;
        self->slices[i].length = (size_t)(stop - at);
        at = stop;
    }
    hw_parallel_for(hw_world_workers(self->loading->world), count, parse_slice, self);
    for (slice *own = self->slices; own < self->slices + count && own->is_usable; own++) {
        HW_TRY(take_slice(self, &own->parser));
        next += own->length;
    }
    hw_row_parser_feed(&self->parser, next, (size_t)(end - next));
    return add_parsed(self);
}

static hw_status read_block(reader *self, FILE *file, size_t *size) {
    *size = fread(self->block, 1, BLOCK_BYTES, file);
    self->block[*size] = '\0';
    if (!ferror(file)) return HW_OK;
    int cause = errno;
    if (cause == EINTR) HW_TRY(hw_progress_tell(self->loading->job->progress, "reading", 0, self->error));
    return HW_FAIL(self->error, HW_IO_FAILED, "cannot read: %s", strerror(cause));
}

static hw_status refuse_long_line(reader *self, uint64_t line) {
    return HW_FAIL(self->error, HW_BAD_INPUT,
                   "line %" PRIu64 " is over the limit of %d bytes, or opens a quote that is never closed",
                   line, BLOCK_BYTES);
}

static hw_status read_rows(reader *self, FILE *file, size_t size, double file_size) {
    const hw_rows_seen *seen = &self->parser.seen;
    double done = 0;
    for (size_t from = self->format.header.end; size > 0; from = 0) {
        uint64_t line = seen->at.line;
        for (size_t i = from; self->format.header.delimiter == ' ' && i < size; i++)
            self->block[i] = (char)(self->block[i] == '\t' ? ' ' : self->block[i]);
        HW_TRY(parse_block(self, self->block + from, self->block + size));
        if (size == BLOCK_BYTES && seen->at.line == line) return refuse_long_line(self, line);
        done += (double)size;
        HW_TRY(hw_progress_tell(self->loading->job->progress, "reading", file_size > 0 ? done / file_size : 0,
                                self->error));
        HW_TRY(read_block(self, file, &size));
    }
    hw_row_parser_finish(&self->parser);
    HW_TRY(add_parsed(self));
    if (!hw_decimal_marks_are_ambiguous(seen->marks, self->format.header.delimiter)) return HW_OK;
    hw_error_set(self->error, HW_BAD_INPUT,
                 "numbers such as %s are ambiguous here, since the %s could mark decimals or thousands; save "
                 "the table without thousands separators, or with another count of decimals than three",
                 seen->marks.comma ? "1,500" : "1.500", seen->marks.comma ? "comma" : "point");
    return hw_fail_at_row(self->error, HW_BAD_INPUT, seen->first_mark);
}

/* Tells of columns and lines that were rightly skipped, but that the user may have expected to be read. */
static void note_unread(const reader *self) {
    const hw_table_header *header = &self->format.header;
    hw_report *report = self->loading->report;
    const char *input = self->loading->job->input;
    if (*header->ignored && !hw_header_has(header, HW_FIELD_MASS))
        hw_note(report, "%.200s has no mass column, so every mass is 1; it has %s, not read (see --columns)",
                input, header->ignored);
    for (hw_field_name field = 0; field < HW_FIELD_IGNORED; field++)
        if (field != HW_FIELD_MASS && *header->lookalikes[field] && !hw_header_has(header, field))
            hw_note(report, "%.200s has no column %s; if %s is that, give --columns %s=%s", input,
                    HW_FIELD_NAMES[field], header->lookalikes[field], HW_FIELD_NAMES[field],
                    header->lookalikes[field]);
    if (header->replaced_line)
        hw_note(report,
                "%.200s has no number up to line %" PRIu64 ", so that is taken as a header, and not read",
                input, header->replaced_line);
    if (self->parser.seen.hidden_rows)
        hw_note(report,
                "%.200s has rows that start with #, which are skipped: %" PRIu64 ", from line %" PRIu64,
                input, self->parser.seen.hidden_rows, self->parser.seen.first_hidden);
}

static hw_status read_all(reader *self, FILE *file, double file_size) {
    hw_loading *loading = self->loading;
    size_t size;
    hw_column_choice choice;
    HW_TRY(hw_error_at(self->error, hw_column_choice_parse(&choice, loading->job->columns, self->error),
                       "--columns"));
    HW_TRY(read_block(self, file, &size));
    if (strcspn(self->block, "\r\n") == BLOCK_BYTES) return refuse_long_line(self, 1);
    hw_table_header *header = &self->format.header;
    hw_stated_units stated;
    HW_TRY(hw_table_header_find(header, &choice, self->block, size, self->error));
    HW_TRY(hw_stated_units_find(&stated, header, &choice, self->block, self->error));
    HW_TRY(hw_table_make_world(loading, &stated, &self->format, self->error));
    self->format.default_kind = loading->default_kind;
    hw_row_parser_start(&self->parser, &self->format, (hw_rows_seen){.at = {1, self->format.header.line}});
    hw_status status = read_rows(self, file, size, file_size);
    note_unread(self);
    HW_TRY(status);
    HW_TRY(join_runs(loading, self->error));
    return hw_loading_check_box(loading, self->error);
}

hw_status hw_table_read(hw_loading *loading, FILE *file, double size, hw_error *error) {
    reader *self = calloc(1, sizeof *self);
    if (!self) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    self->loading = loading;
    self->error = error;
    loading->format = "table";
    hw_status status = read_all(self, file, size);
    hw_row_parser_free(&self->parser);
    for (size_t i = 0; i < SLICES; i++) hw_row_parser_free(&self->slices[i].parser);
    free(self);
    return status;
}
