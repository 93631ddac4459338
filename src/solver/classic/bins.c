#include "solver/classic/bins.h"

#include <math.h>
#include <string.h>

#include "base/maths.h"
#include "base/sort.h"

/* The cells of one axis that a well covers, each once, and the squared gap from the well to each. */
enum { WIDEST_SPAN = 16 };
typedef struct span {
    int count;
    size_t cell[WIDEST_SPAN];
    double gap2[WIDEST_SPAN];
} span;

static void find_span(span *covered, uint32_t position, int cells, int spread, double side) {
    double at = position * 0x1p-32 * cells, width = side / cells;
    int cell = hw_wrap_cell(hw_cell_of(position, cells) - spread, cells);
    covered->count = HW_MIN(HW_MIN(2 * spread + 1, cells), WIDEST_SPAN);
    for (int i = 0; i < covered->count; i++) {
        double to_centre = fabs(cell + 0.5 - at);
        double gap = HW_MAX(HW_MIN(to_centre, cells - to_centre) - 0.5, 0) * width;
        covered->cell[i] = (size_t)cell;
        covered->gap2[i] = gap * gap;
        cell = cell + 1 == cells ? 0 : cell + 1;
    }
}

/* Each task has a band of rows, and goes through all the wells in order for those that cover it. */
enum { MOST_BANDS = 128, FEWEST_TO_SHARE = 128 };
typedef struct binning {
    const hw_bins *bins;
    const hw_space *space;
    hw_bin_span cover;
    const hw_source *sources;
    size_t count, bands;
    uint32_t starts[MOST_BANDS]; /* of each band's items */
    uint32_t longest[MOST_BANDS];
} binning;

/* Filling advances each cell's start to the next cell's, so the starts are first stored one place along. */
typedef struct band {
    size_t first_row, rows, cells;
    uint32_t *next;
} band;

static band band_of(const binning *job, size_t number) {
    size_t columns = (size_t)job->bins->size[0], all = (size_t)job->bins->size[1];
    size_t first = hw_part_start(all, number, job->bands),
           rows = hw_part_start(all, number + 1, job->bands) - first;
    return (band){first, rows, rows * columns, (uint32_t *)job->bins->starts.data + 1 + first * columns};
}

/* Advances next[cell] for each cell of each well's span, and lists the well there if there are items. */
static void visit_covered_cells(const binning *job, band own, uint32_t *items) {
    const hw_bin_span cover = job->cover;
    const int size[2] = {job->bins->size[0], job->bins->size[1]};
    double radius2 = cover.radius > 0 ? cover.radius * cover.radius : INFINITY;
    const int lowest = hw_wrap_cell((int)own.first_row - cover.spread[1], size[1]);
    for (size_t well = 0; well < job->count; well++) {
        const uint32_t *position = job->sources[well].position;
        int above = hw_cell_of(position[1], size[1]) - lowest;
        if ((above < 0 ? above + size[1] : above) >= (int)own.rows + 2 * cover.spread[1]) continue;
        span spans[2];
        for (int axis = 0; axis < 2; axis++)
            find_span(&spans[axis], position[axis], size[axis], cover.spread[axis], job->space->size[axis]);
        for (int row = 0; row < spans[1].count; row++) {
            size_t own_row = spans[1].cell[row] - own.first_row;
            for (int column = 0; own_row < own.rows && column < spans[0].count; column++) {
                if (spans[0].gap2[column] + spans[1].gap2[row] > radius2) continue;
                uint32_t place = own.next[own_row * (size_t)size[0] + spans[0].cell[column]]++;
                if (items) items[place] = (uint32_t)well;
            }
        }
    }
}

static void count_band(void *context, size_t number, int worker) {
    (void)worker;
    binning *job = context;
    const band own = band_of(job, number);
    memset(own.next, 0, own.cells * sizeof *own.next);
    visit_covered_cells(job, own, NULL);
    uint32_t longest = 0;
    for (size_t cell = 0; cell < own.cells; cell++) longest = HW_MAX(longest, own.next[cell]);
    job->longest[number] = longest;
    job->starts[number] = (uint32_t)hw_counts_to_starts(own.next, 1, own.cells);
}

static void fill_band(void *context, size_t number, int worker) {
    (void)worker;
    const binning *job = context;
    const band own = band_of(job, number);
    const uint32_t start = job->starts[number];
    for (size_t cell = 0; start > 0 && cell < own.cells; cell++) own.next[cell] += start;
    visit_covered_cells(job, own, job->bins->items.data);
}

hw_status hw_bins_build(hw_bins *bins, const hw_space *space, const int size[2], hw_bin_span cover,
                        const hw_source *sources, size_t count, hw_workers *workers, hw_error *error) {
    uint64_t most_items = count;
    for (int axis = 0; axis < 2; axis++)
        most_items *= (uint64_t)HW_MIN(2 * cover.spread[axis] + 1, size[axis]);
    if (most_items > INT32_MAX)
        return HW_FAIL(error, HW_NO_MEMORY, "%zu pulling wells are too many to bin", count);
    size_t cells = (size_t)size[0] * (size_t)size[1];
    memcpy(bins->size, size, sizeof bins->size);
    HW_TRY(hw_buffer_reserve(&bins->starts, cells + 1, sizeof(uint32_t), error));
    HW_TRY(hw_buffer_reserve(&bins->items, most_items, sizeof(uint32_t), error));
    *(uint32_t *)bins->starts.data = 0;

    int bands = count < FEWEST_TO_SHARE ? 1 : HW_MIN(HW_MIN(hw_workers_count(workers), MOST_BANDS), size[1]);
    binning job = {bins, space, cover, sources, count, .bands = (size_t)bands};
    hw_parallel_for(workers, job.bands, count_band, &job);
    bins->longest = 0;
    for (size_t i = 0; i < job.bands; i++) bins->longest = HW_MAX(bins->longest, job.longest[i]);
    hw_counts_to_starts(job.starts, 1, job.bands);
    hw_parallel_for(workers, job.bands, fill_band, &job);
    return HW_OK;
}

void hw_bins_free(hw_bins *bins) {
    hw_buffer_free(&bins->starts);
    hw_buffer_free(&bins->items);
}
