#include "analysis/surface_density.h"

#include <string.h>

#include "base/maths.h"
#include "particles/extent.h"

enum { DEFAULT_PIXELS = 256 };

/* The axes run across the map, up it, and along the line of sight. */
typedef struct projection {
    const hw_space *space;
    int axes[3], size[2];
    double centre[3], widths[3];
    bool wraps[2];
    /* Masses are summed as whole numbers of a unit, so that the order of the particles changes no bit. */
    double unit, per_sum;
    _Atomic uint64_t *sums, total;
} projection;

static hw_status check(const hw_space *space, hw_surface_def def, hw_error *error) {
    if (def.kinds & ~HW_ALL_KINDS)
        return HW_FAIL(error, HW_BAD_INPUT, "%#x is not a set of kinds", def.kinds);
    if (def.axis && !strchr("xyz", def.axis))
        return HW_FAIL(error, HW_BAD_INPUT, "the axis must be x, y or z");
    if (space->dimensions == 2 && ((def.axis && def.axis != 'z') || def.depth != 0))
        return HW_FAIL(error, HW_BAD_USAGE, "an axis and a depth are for volumes, and this is a sheet");
    if (def.pixels < 0 || def.pixels > HW_MOST_SURFACE_PIXELS)
        return HW_FAIL(error, HW_BAD_INPUT, "pixels is %d; it must be from 1 to %d", def.pixels,
                       HW_MOST_SURFACE_PIXELS);
    if (!(def.width == 0 || (def.width > 0 && isnormal(def.width * def.width))) || !(def.depth >= 0))
        return HW_FAIL(error, HW_BAD_INPUT,
                       "the width is %g and the depth %g; each must be a positive length", def.width,
                       def.depth);
    return def.center ? hw_space_place(space, def.center, &(hw_point){0}, error) : HW_OK;
}

static hw_status aim(projection *self, hw_store *store, hw_surface_def def, hw_error *error) {
    const hw_space *space = self->space = &store->space;
    hw_extent frame = hw_store_frame(store, def.kinds, def.width > 0);
    for (int i = 0; i < 3; i++) {
        int axis = self->axes[i] = (i + (def.axis ? def.axis - 'x' + 1 : 0)) % 3;
        self->centre[i] = def.center && axis < space->dimensions ? def.center[axis] : frame.centre[axis];
    }
    double sides[2], width = def.width;
    for (int i = 0; i < 2; i++) sides[i] = space->open ? INFINITY : space->size[self->axes[i]];
    if (width > fmin(sides[0], sides[1]))
        return HW_FAIL(error, HW_BAD_INPUT, "the width is %g, and the box is only %g wide", width,
                       fmin(sides[0], sides[1]));
    if (width == 0) width = fmax(frame.size[self->axes[0]], frame.size[self->axes[1]]);
    for (int i = 0; i < 2; i++) self->widths[i] = fmin(width, sides[i]);
    self->widths[2] = def.depth > 0 ? def.depth : INFINITY;
    for (int i = 0; i < 2; i++) {
        self->wraps[i] = self->widths[i] == sides[i];
        self->size[i] =
            (int)fmax(round((def.pixels ? def.pixels : DEFAULT_PIXELS) * self->widths[i] / width), 1);
    }
    return HW_OK;
}

/* Where a particle is, from 0 to 1 across the map and up it. Returns false if it is outside. */
static bool locate(const projection *self, const hw_table *table, size_t slot, double at[2]) {
    const hw_space *space = self->space;
    for (int i = 0; i < space->dimensions; i++) {
        int axis = self->axes[i];
        double offset = hw_table_coordinate(table, space, axis, slot) - self->centre[i];
        if (!space->open && 2 * fabs(offset) > space->size[axis])
            offset = remainder(offset, space->size[axis]);
        if (fabs(offset) > self->widths[i] / 2) return false;
        if (i < 2) at[i] = offset / self->widths[i] + 0.5;
    }
    return true;
}

static void deposit(const projection *self, const double at[2], uint64_t mass) {
    size_t pixels[2][2];
    double upper_share[2];
    for (int i = 0; i < 2; i++) {
        double from_centre = at[i] * self->size[i] - 0.5;
        int before = (int)floor(from_centre);
        upper_share[i] = from_centre - before;
        for (int side = 0; side < 2; side++)
            pixels[i][side] = (size_t)(self->wraps[i] ? hw_wrap_cell(before + side, self->size[i])
                                                      : HW_MIN(HW_MAX(before + side, 0), self->size[i] - 1));
    }
    uint64_t upper = HW_MIN((uint64_t)((double)mass * upper_share[1]), mass);
    for (int side = 0; side < 2; side++) {
        _Atomic uint64_t *row = self->sums + pixels[1][side] * (size_t)self->size[0];
        uint64_t in_row = side ? upper : mass - upper,
                 right = HW_MIN((uint64_t)((double)in_row * upper_share[0]), in_row);
        atomic_fetch_add_explicit(&row[pixels[0][0]], in_row - right, memory_order_relaxed);
        atomic_fetch_add_explicit(&row[pixels[0][1]], right, memory_order_relaxed);
    }
}

static void project_chunk(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    projection *self = context;
    uint64_t total = 0;
    for (size_t slot = chunk.first; slot < chunk.first + chunk.count; slot++) {
        double at[2] = {0};
        if (!locate(self, chunk.table, slot, at)) continue;
        uint64_t mass = (uint64_t)llrint(hw_table_mass(chunk.table, slot) / self->unit);
        deposit(self, at, mass);
        total += mass;
    }
    self->total += total;
}

/* Each pixel's density takes the place of its sum. */
static void convert_sums(void *context, size_t first, size_t end) {
    const projection *self = context;
    for (size_t i = first; i < end; i++)
        memcpy((void *)&self->sums[i], &(double){(double)self->sums[i] * self->per_sum}, sizeof(double));
}

hw_status hw_surface_density_fill(hw_surface_density *surface, hw_buffer *values, hw_store *store,
                                  hw_surface_def def, hw_error *error) {
    projection self = {0};
    *surface = (hw_surface_density){0};
    HW_TRY(check(&store->space, def, error));
    if (!def.kinds) def.kinds = HW_ALL_KINDS & ~HW_KIND_BIT(HW_SITE);
    HW_TRY(aim(&self, store, def, error));
    size_t pixels = (size_t)self.size[0] * (size_t)self.size[1];
    HW_TRY(hw_buffer_reserve(values, pixels, sizeof(double), error));

    hw_particle_set particles = hw_store_arrays(store, def.kinds);
    self.unit = fmax(hw_set_mass_bounds(&particles, def.kinds).total, 1e-200) * 0x1p-62;
    self.sums = values->data;
    hw_parallel_fill(store->workers, values->data, 0, pixels * sizeof *self.sums);
    hw_store_for_chunks(store, def.kinds, 0, project_chunk, &self);
    hw_ranks_reduce(store->ranks, values->data, pixels, HW_SUM);
    uint64_t total = hw_ranks_total(store->ranks, self.total);
    HW_TRY(hw_ranks_status(store->ranks, error));
    self.per_sum = self.unit / (self.widths[0] * self.widths[1] / (double)pixels);
    hw_parallel_ranges(store->workers, pixels, convert_sums, &self);

    *surface = (hw_surface_density){values->data,
                                    {self.size[0], self.size[1]},
                                    {self.axes[0], self.axes[1]},
                                    .mass = (double)total * self.unit};
    for (int i = 0; i < 2; i++) {
        surface->low[i] = self.centre[i] - self.widths[i] / 2;
        surface->high[i] = self.centre[i] + self.widths[i] / 2;
    }
    return HW_OK;
}
