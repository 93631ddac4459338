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

/* Advances next[cell] for each cell of each well's span, and lists the well there if there are items. */
static void visit_covered_cells(const hw_bins *bins, const hw_space *space, hw_bin_span cover,
                                const hw_source *sources, size_t count, uint32_t *next, uint32_t *items) {
    double radius2 = cover.radius > 0 ? cover.radius * cover.radius : INFINITY;
    for (size_t well = 0; well < count; well++) {
        span spans[2];
        for (int axis = 0; axis < 2; axis++)
            find_span(&spans[axis], sources[well].position[axis], bins->size[axis], cover.spread[axis],
                      space->size[axis]);
        for (int row = 0; row < spans[1].count; row++) {
            for (int column = 0; column < spans[0].count; column++) {
                if (spans[0].gap2[column] + spans[1].gap2[row] > radius2) continue;
                uint32_t place = next[spans[1].cell[row] * (size_t)bins->size[0] + spans[0].cell[column]]++;
                if (items) items[place] = (uint32_t)well;
            }
        }
    }
}

hw_status hw_bins_build(hw_bins *bins, const hw_space *space, const int size[2], hw_bin_span cover,
                        const hw_source *sources, size_t count, hw_error *error) {
    uint64_t most_items = count;
    for (int axis = 0; axis < 2; axis++)
        most_items *= (uint64_t)HW_MIN(2 * cover.spread[axis] + 1, size[axis]);
    if (most_items > INT32_MAX)
        return HW_FAIL(error, HW_NO_MEMORY, "%zu pulling wells are too many to bin", count);
    size_t cells = (size_t)size[0] * (size_t)size[1];
    memcpy(bins->size, size, sizeof bins->size);
    HW_TRY(hw_buffer_reserve(&bins->starts, cells + 1, sizeof(uint32_t), error));
    HW_TRY(hw_buffer_reserve(&bins->items, most_items, sizeof(uint32_t), error));

    /* Filling advances each cell's start to the next cell's, so the starts are first stored one place along.
     */
    uint32_t *next = (uint32_t *)memset(bins->starts.data, 0, (cells + 1) * sizeof *next) + 1;
    visit_covered_cells(bins, space, cover, sources, count, next, NULL);
    uint32_t longest = 0;
    for (size_t cell = 0; cell < cells; cell++) longest = HW_MAX(longest, next[cell]);
    bins->longest = longest;
    hw_counts_to_starts(next, 1, cells);
    visit_covered_cells(bins, space, cover, sources, count, next, bins->items.data);
    return HW_OK;
}

void hw_bins_free(hw_bins *bins) {
    hw_buffer_free(&bins->starts);
    hw_buffer_free(&bins->items);
}
