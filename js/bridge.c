#include "bridge.h"

#include <stdlib.h>

#include "base/error.h"
#include "halowell/jobs.h"
#include "io/results/catalogue_csv.h"
#include "io/results/row_writer.h"
#include "solver/classic/blocks.h"

/* Sprites go to a graphics card as they are, so their layout is part of the package's API. */
_Static_assert(sizeof(hw_sprite) == 20 && offsetof(hw_sprite, color) == 16 && offsetof(hw_sprite, role) == 19,
               "js/src/types/common.ts describes a sprite");

_Static_assert(sizeof(hw_volume_sprite) == 28 && offsetof(hw_volume_sprite, color) == 24,
               "js/src/types/volume.ts describes a volume's sprite");

hw_status hw_js_parse_units(const char *text, hw_units *units, hw_error *error) {
    return hw_units_parse(text, units, error);
}

int hw_js_desktop_mesh_cap(int cores, double memory) {
    return hw_desktop_mesh_cap(cores, memory);
}

hw_status hw_js_catalogue_csv(const hw_world *world, char **text, hw_error *error) {
    size_t rows = hw_index_catalogue(world).count;
    char *end = *text = calloc(rows + 1, HW_LONGEST_ROW);
    if (!end) return HW_FAIL(error, HW_NO_MEMORY, "out of memory for the catalogue's text");
    end = hw_put_catalogue_header(end, world);
    end[-1] = '\n';
    for (size_t row = 0; row < rows; row++) {
        end = hw_put_catalogue_row(end, world, row);
        end[-1] = '\n';
    }
    return HW_OK;
}
