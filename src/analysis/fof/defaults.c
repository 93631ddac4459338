#include "analysis/fof/defaults.h"

#include "base/maths.h"
#include "base/sort.h"
#include "particles/constants.h"
#include "particles/extent.h"
#include "particles/positions/bulk.h"

static const double DEFAULT_LINK = 0.2, CUT_OUTS_PER_SIDE = 32;
enum { DEFAULT_MIN_MEMBERS = 32 };

hw_status hw_volume_check(double volume, hw_error *error) {
    return volume == 0 || (volume > 0 && isnormal(volume))
               ? HW_OK
               : HW_FAIL(error, HW_BAD_INPUT, "the volume is %g; it must be positive", volume);
}

/* The volume that the mean spacing is taken over. A cut-out of one galaxy's centre is nowhere much denser
 * than its own mean, and would have no halo. So where the length unit is known, each side counts as at least
 * a megaparsec or 1/32 of the box, whichever is less. */
static double filled_volume(const hw_store *store) {
    const hw_space *space = &store->space;
    hw_extent extent = hw_store_extent(store, HW_ALL_KINDS);
    if (space->open) return extent.volume;
    double least = space->units.length_cm > 0 ? HW_MEGAPARSEC_CM / space->units.length_cm : 0, volume = 1;
    for (int axis = 0; axis < space->dimensions; axis++)
        volume *= fmax(extent.size[axis], fmin(least, space->size[axis] / CUT_OUTS_PER_SIDE));
    return volume;
}

/* Of the particles on every rank, those whose mass is from `least` to under `beyond`. */
static uint64_t count_between(const hw_table *table, hw_ranks *ranks, double least, double beyond) {
    uint64_t count = 0, times = hw_table_stores(table, HW_MASS) ? 1 : table->count;
    for (size_t slot = 0; slot < hw_table_values(table, HW_MASS); slot++)
        count += hw_table_mass(table, slot) >= least && hw_table_mass(table, slot) < beyond ? times : 0;
    return hw_ranks_total(ranks, count);
}

static uint64_t count_of_mass(const hw_table *table, hw_ranks *ranks, double mass) {
    return count_between(table, ranks, mass, nextafter(mass, INFINITY));
}

/* The mass that over half of them have, or 0. Such a mass has the majority in each of its bits. */
static double majority_mass(const hw_table *table, hw_ranks *ranks, uint64_t total) {
    enum { BITS = 64 };
    uint64_t votes[BITS] = {0}, key = 0;
    /* Equal masses mostly come in runs, and each run votes once. */
    for (size_t first = 0, end = 0; first < table->count; first = end) {
        double mass = hw_table_mass(table, first);
        while (end < table->count && hw_table_mass(table, end) == mass) end++;
        for (int bit = 0; bit < BITS; bit++) votes[bit] += (hw_key_of(mass) >> bit & 1) * (end - first);
    }
    hw_ranks_reduce(ranks, votes, BITS, HW_SUM);
    for (int bit = 0; bit < BITS; bit++) key |= (uint64_t)(2 * votes[bit] > total) << bit;
    return 2 * count_of_mass(table, ranks, hw_double_of(key)) > total ? hw_double_of(key) : 0;
}

/* The mass of a zoom's fine particles: the lightest, if enough share it to make a halo and every other is
 * several times as great, or else the majority's. It is 0 where all are equal. */
static double fine_mass(const hw_store *store) {
    const double least_refinement = 4;
    const hw_table *dark = &store->tables[HW_DARK];
    uint64_t total = hw_store_total(store, HW_KIND_BIT(HW_DARK));
    double lightest = INFINITY;
    for (size_t slot = 0; slot < hw_table_values(dark, HW_MASS); slot++)
        lightest = HW_MIN(lightest, hw_table_mass(dark, slot));
    lightest = hw_ranks_minimum(store->ranks, lightest);
    uint64_t sharing = count_of_mass(dark, store->ranks, lightest);
    if (sharing == total) return 0;
    bool is_finest_level =
        sharing >= DEFAULT_MIN_MEMBERS &&
        count_between(dark, store->ranks, lightest, least_refinement * lightest) == sharing;
    return is_finest_level ? lightest : majority_mass(dark, store->ranks, total);
}

/* A zoom's dark matter is coarse outside, so its spacing is the one that the fine would have everywhere. */
static double effective_count(const hw_store *store, hw_kinds bodies) {
    bool could_be_zoom = bodies == HW_KIND_BIT(HW_DARK) && hw_units_are_known(store->space.units);
    double fine = could_be_zoom ? fine_mass(store) : 0;
    return fmax(
        fine > 0 ? hw_store_masses(store, bodies).total / fine : (double)hw_store_total(store, bodies), 1);
}

/* Strays are outside an open world's extent, so they do not count toward its mean spacing. */
static double count_in_bulk(const hw_store *store, hw_kinds bodies) {
    return fmax((double)hw_store_bulk_within(store, bodies, hw_store_bulk(store, HW_ALL_KINDS)).count, 1);
}

hw_status hw_halos_def_settle(hw_halos_def *def, const hw_store *store, hw_error *error) {
    if (def->bodies & ~(hw_kinds)HW_BODIES)
        return HW_FAIL(error, HW_BAD_INPUT, "only star, gas and dark can be linked into halos");
    if (!(def->link >= 0 && def->link_length >= 0 && isfinite(def->link + def->link_length)) ||
        def->min_members < 0)
        return HW_FAIL(error, HW_BAD_INPUT, "the link, its length and the fewest members must be positive");
    HW_TRY(hw_volume_check(def->volume, error));
    if (!def->bodies)
        def->bodies = HW_KIND_BIT(hw_store_total(store, HW_KIND_BIT(HW_DARK)) > 0 ? HW_DARK : HW_STAR);
    if (def->min_members == 0) def->min_members = DEFAULT_MIN_MEMBERS;
    double count = store->space.open && def->volume == 0 ? count_in_bulk(store, def->bodies)
                                                         : effective_count(store, def->bodies);
    if (def->volume == 0) def->volume = filled_volume(store);
    double spacing = pow(def->volume / count, 1.0 / store->space.dimensions);
    if (def->link_length > 0)
        def->link = def->link_length / spacing;
    else if (def->link == 0)
        def->link = DEFAULT_LINK;
    if (def->link_length == 0) def->link_length = def->link * spacing;
    return hw_ranks_status(store->ranks, error);
}
