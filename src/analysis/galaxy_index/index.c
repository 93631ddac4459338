#include "analysis/galaxy_index/index.h"

#include <math.h>

#include "analysis/galaxy_index/basins/basin_radii.h"
#include "analysis/galaxy_index/hand_over.h"
#include "analysis/galaxy_index/hosts.h"
#include "analysis/galaxy_index/owners/owners.h"
#include "analysis/galaxy_index/types.h"
#include "particles/constants.h"
#include "particles/positions/lattice_view.h"

static const double SHORTEST_REACH = 3; /* cells */
static const double REACHES_PER_SIDE = 16;
static const double PHYSICAL_CELLS_PER_SIDE = 65536;
static const double SMALLEST_LENGTH = 1e-60, LARGEST_LENGTH = 1e60; /* of an override */

const char *hw_standing_name(hw_standing standing) {
    static const char *const names[] = {"galaxy", "dwarf", "satellite", "empty"};
    return (unsigned)standing <= HW_EMPTY ? names[standing] : NULL;
}

static hw_status check_length(const char *name, double length, hw_error *error) {
    if (length == 0 || (length >= SMALLEST_LENGTH && length <= LARGEST_LENGTH)) return HW_OK;
    return HW_FAIL(error, HW_BAD_INPUT, "%s is %g; it must be from %g to %g", name, length, SMALLEST_LENGTH,
                   LARGEST_LENGTH);
}

/* What the default cell and reach are taken from. */
typedef struct default_lengths {
    double side, reach;
} default_lengths;

static default_lengths box_lengths(const hw_space *space) {
    double side = hw_space_shortest_side(space);
    return (default_lengths){side, side / REACHES_PER_SIDE};
}

/* An isolated system may be one galaxy from edge to edge, so a few wells reach half way to the next. */
static default_lengths open_lengths(const hw_store *store, const hw_bulk *bulk) {
    double side = hw_bulk_scale(bulk),
           wells = (double)hw_store_bulk_within(store, HW_CANDIDATES, *bulk).count;
    return (default_lengths){
        side, side / fmin(2 * pow(fmax(wells, 1), 1.0 / store->space.dimensions), REACHES_PER_SIDE)};
}

static hw_status resolve_defaults(hw_index_def *def, const hw_space *space, default_lengths lengths,
                                  hw_error *error) {
    if (def->bodies & ~(hw_kinds)HW_COUNTABLE)
        return HW_FAIL(error, HW_BAD_INPUT, "only star, gas and dark can be counted as bodies");
    HW_TRY(check_length("reach", def->reach, error));
    HW_TRY(check_length("cell", def->cell, error));
    if (!def->bodies) def->bodies = HW_KIND_BIT(HW_STAR) | (space->physical ? 0 : HW_KIND_BIT(HW_GAS));
    if (def->cell == 0) def->cell = space->physical ? lengths.side / PHYSICAL_CELLS_PER_SIDE : 1;
    if (def->reach == 0) {
        def->reach = fmax(SHORTEST_REACH * def->cell, lengths.reach);
        /* Further out, wells would take the stars of galaxies that have no well. */
        if (space->units.length_cm > 0 && !hw_kinds_have(def->bodies, HW_DARK))
            def->reach = fmin(def->reach, HW_MEGAPARSEC_CM / space->units.length_cm);
    }
    return HW_OK;
}

static hw_status build(hw_index *index, hw_store *store, hw_index_def def, hw_error *error) {
    hw_members members;
    HW_TRY(hw_candidates_collect(&index->candidates, store, def, error));
    HW_TRY(hw_owners_find(&index->candidates, store, def.bodies, error));
    HW_TRY(hw_members_gather(&members, &index->candidates, store, def.bodies, error));
    index->catalogue = (hw_catalogue){.rows = index->candidates.rows,
                                      .count = index->candidates.count,
                                      .def = def,
                                      .bodies = hw_store_total(store, def.bodies)};
    HW_TRY(hw_basins_measure(&index->candidates, members, store, &index->work, &index->catalogue.total_mass,
                             error));
    HW_TRY(hw_hosts_find(&index->candidates, store, error));
    HW_TRY(hw_hand_over(&index->catalogue, &index->candidates, store, error));
    return hw_types_find(&index->candidates, store, def, error);
}

hw_status hw_index_build(hw_index *index, hw_store *store, hw_index_def def, hw_error *error) {
    const hw_space *space = &store->space;
    hw_bulk bulk = space->open ? hw_store_bulk(store, HW_ALL_KINDS) : (hw_bulk){0};
    HW_TRY(
        resolve_defaults(&def, space, space->open ? open_lengths(store, &bulk) : box_lengths(space), error));
    if (space->open) HW_TRY(hw_lattice_view_fit_round(store, &bulk, hw_index_range(def), error));
    hw_status status = build(index, store, def, error);
    if (status != HW_OK) index->catalogue = (hw_catalogue){0};
    return status;
}

void hw_index_free(hw_index *index) {
    hw_candidates_free(&index->candidates);
    hw_buffer_free(&index->work);
}
