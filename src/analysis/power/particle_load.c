#include "analysis/power/particle_load.h"

#include "base/maths.h"
#include "particles/extent.h"
#include "particles/ids.h"

/* A load may lack its baryons, which are a sixth of the matter. A subsample lacks more. */
static const double LEAST_MATTER_FRACTION = 0.7;

/* Particles have one mass if their effective count is at least this part of their count. */
static const double EQUAL_MASSES = 0.99;

/* Ids that span more than 4096^3 encode a starting place, so gaps between them imply no missing particles. */
static const uint64_t WIDEST_NUMBERING = (uint64_t)1 << 36;

/* A pattern in the ids counts if its coherence, from 0 to 1, is at least this, and this many times chance's.
 */
static const double LEAST_COHERENCE = 0.25, CHANCE_DEVIATIONS = 3.5;

/* The most particles that a coherence is taken from. They cover whole planes of most lattices. */
enum { LARGEST_SAMPLE = 1 << 16 };

/* A run of ids that is this part of them all lies in one part of the box, if they were given out in any
 * spatial order. */
enum { RUNS_OF_IDS = 16 };

/* The particles of one kind on all the ranks, and the range of their ids. */
typedef struct numbering {
    hw_store *store;
    hw_kind kind;
    uint64_t count, lowest, span;
    uint64_t stride; /* 0 unless the ids could be evenly spaced, as they are where gas takes every other */
} numbering;

static numbering numbering_of(hw_store *store, hw_kind kind) {
    hw_id_range own = hw_ids_range(store, HW_KIND_BIT(kind));
    uint64_t extremes[2] = {~own.lowest,
                            own.highest}; /* the lowest id is inverted, so that both are maxima */
    hw_ranks_reduce(store->ranks, extremes, 2, HW_MAXIMUM);
    uint64_t count = hw_store_total(store, HW_KIND_BIT(kind)), lowest = ~extremes[0],
             span = extremes[1] - lowest, gaps = HW_MAX(count, 2) - 1;
    return (numbering){store, kind, count, lowest, span, span % gaps == 0 ? span / gaps : 0};
}

/* Whether that many points fill the box with a cubic lattice. It sets the points along each axis. */
static bool fits_lattice(const hw_space *space, double count, uint64_t across[3]) {
    double spacing = pow(hw_space_volume(space) / count, 1.0 / space->dimensions), product = 1;
    for (int axis = 0; axis < space->dimensions; axis++) {
        double points = fmin(round(space->size[axis] / spacing), count);
        across[axis] = (uint64_t)points;
        product *= points;
    }
    return product == count;
}

/* Simple, body-centred and face-centred lattices have 1, 2 and 4 points to a cell. Glasses copy their counts.
 */
static bool has_lattice_count(const hw_space *space, uint64_t count) {
    uint64_t across[3];
    for (int per_cell = 1; per_cell <= 4; per_cell *= 2)
        if (fits_lattice(space, (double)count / per_cell, across)) return true;
    return false;
}

/* The particles from the `first`-lowest id on. */
typedef struct id_run {
    numbering ids;
    uint64_t first, count;
} id_run;

typedef struct phasor {
    double re, im;
} phasor;

/* Sines and cosines are summed in fixed point, so that their order changes no bit. */
static const double PHASE_UNIT = 0x1p-40;

typedef struct phase_sum {
    id_run run;
    int axis;
    uint64_t across;
    _Atomic uint64_t re, im;
} phase_sum;

static void add_phases(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    phase_sum *sum = context;
    id_run run = sum->run;
    int64_t re = 0, im = 0;
    for (size_t slot = chunk.first; slot < chunk.first + chunk.count; slot++) {
        uint64_t offset = hw_table_id(chunk.table, slot) - run.ids.lowest - run.first * run.ids.stride;
        if (offset > (run.count - 1) * run.ids.stride) continue;
        double start = (double)(offset / run.ids.stride % sum->across) / (double)sum->across;
        double phase = 2 * M_PI * (*HW_AT(uint32_t, chunk.table, HW_X + sum->axis, slot) * 0x1p-32 - start);
        re += llrint(cos(phase) / PHASE_UNIT);
        im += llrint(sin(phase) / PHASE_UNIT);
    }
    sum->re += (uint64_t)re;
    sum->im += (uint64_t)im;
}

/* The mean of exp(2 pi i (x - q) / side) along an axis, where q is the point that a particle's id would have
 * on rows of `across` points. With rows of 1, q is 0. */
static phasor mean_phase(id_run run, int axis, uint64_t across) {
    phase_sum sum = {run, axis, .across = across};
    hw_store_for_chunks(run.ids.store, HW_KIND_BIT(run.ids.kind), 0, add_phases, &sum);
    uint64_t totals[2] = {sum.re, sum.im};
    hw_ranks_reduce(run.ids.store->ranks, totals, 2, HW_SUM);
    double scale = PHASE_UNIT / (double)run.count;
    return (phasor){(double)(int64_t)totals[0] * scale, (double)(int64_t)totals[1] * scale};
}

static bool is_significant(double coherence, uint64_t count) {
    return coherence > fmax(LEAST_COHERENCE, CHANCE_DEVIATIONS / sqrt((double)count));
}

/* Whether the ids count along the rows of a lattice, from whose points the particles have been displaced. */
static bool is_in_lattice_order(const hw_space *space, numbering ids) {
    uint64_t across[3] = {0};
    if (ids.stride == 0 || !fits_lattice(space, (double)ids.count, across)) return false;
    id_run run = {ids, 0, HW_MIN(ids.count, LARGEST_SAMPLE)};
    for (int axis = 0; axis < space->dimensions; axis++) {
        phasor mean = mean_phase(run, axis, across[axis]);
        if (across[axis] > 1 && is_significant(hypot(mean.re, mean.im), run.count)) return true;
    }
    return false;
}

/* Whether the lowest ids and the middle ones lie in different parts of the box, as in a tiled glass. */
static bool is_in_spatial_order(const hw_space *space, numbering ids) {
    uint64_t count = HW_MIN(ids.count / RUNS_OF_IDS, LARGEST_SAMPLE);
    for (int axis = 0; axis < space->dimensions && ids.stride > 0 && count > 0; axis++) {
        phasor low = mean_phase((id_run){ids, 0, count}, axis, 1);
        phasor middle = mean_phase((id_run){ids, ids.count / 2, count}, axis, 1);
        if (is_significant(hypot(low.re - middle.re, low.im - middle.im) / M_SQRT2, count)) return true;
    }
    return false;
}

/* As many equal particles as would have the same shot noise. */
static double effective_count(hw_store *store, hw_kind kind) {
    hw_mass_sums masses = hw_store_masses(store, HW_KIND_BIT(kind));
    return masses.total > 0 ? masses.total / masses.squares * masses.total : 0;
}

static bool is_whole_load(hw_store *store, hw_kind kind, hw_load_hints hints) {
    double effective = effective_count(store, kind);
    if (effective == 0) return false;
    numbering ids = numbering_of(store, kind);
    if (kind == HW_STAR) return is_in_lattice_order(&store->space, ids);
    bool has_all_matter = hints.matter_fraction >= LEAST_MATTER_FRACTION;
    bool is_zoom = effective < EQUAL_MASSES * (double)ids.count;
    if (is_zoom && has_all_matter) return true;
    bool could_be_whole = !is_zoom && (has_all_matter || hints.matter_fraction == 0) &&
                          (ids.stride > 0 || ids.span > WIDEST_NUMBERING) &&
                          has_lattice_count(&store->space, ids.count);
    if (could_be_whole && hints.cosmological) return true;
    /* Ids from 0 may be only the numbers of the rows, which a sorted subsample would have in spatial order
     * too. */
    if (could_be_whole && ids.lowest > 0 && is_in_spatial_order(&store->space, ids)) return true;
    return is_in_lattice_order(&store->space, ids);
}

/* The kind whose particles show what the load was. Gas turns into stars, so the dark matter answers for it.
 */
static hw_kind leading_kind(hw_store *store, hw_kinds kinds) {
    if (hw_store_total(store, kinds & (HW_KIND_BIT(HW_DARK) | HW_KIND_BIT(HW_GAS))) == 0) return HW_STAR;
    return hw_store_total(store, HW_KIND_BIT(HW_DARK)) > 0 ? HW_DARK : HW_GAS;
}

hw_particle_load hw_particle_load_of(hw_store *store, hw_kinds kinds, hw_load_hints hints) {
    hw_kind kind = leading_kind(store, kinds);
    bool whole = (kind != HW_STAR || hw_kinds_have(kinds, HW_STAR)) && is_whole_load(store, kind, hints);
    double count = whole ? effective_count(store, kind) : (double)hw_store_total(store, kinds);
    return (hw_particle_load){
        whole, M_PI * pow(count / hw_space_volume(&store->space), 1.0 / store->space.dimensions)};
}
