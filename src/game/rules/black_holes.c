/* Wells are seeded in galaxies above a threshold of mass, and merge once they are within a few softenings, as
 * in the galaxy simulations that Wurster and Thacker (2013) compare. */
#include "game/rules/black_holes.h"

#include <math.h>

#include "analysis/galaxy_index/tree/range_kernels.h"
#include "base/random_streams.h"
#include "particles/edit/edits.h"

/* The mass of stars that a galaxy needs for its site to become a well. */
static const double SEEDING_MASS = 40;

/* The mass whose sphere of influence is the usual softening, and the largest softening in cells. */
static const double UNIT_WELL = 100, MAX_SOFTENING = 3;

/* In the host's softenings. Two wells that orbited any closer would feel the P³M switch. */
static const double WELLS_MERGE_WITHIN = 1.5, SITES_MERGE_WITHIN = 0.5;

/* A site is the centre of a halo, which tides take many ticks to strip. This is its chance in each. */
static const double SITE_MERGER_CHANCE = 0.02;

/* The least ratio of the two masses in a major merger, which starts an episode of accretion. */
static const double MAJOR_MERGER = 1.0 / 3;

double hw_well_softening(double mass, const hw_space *space) {
    double most = fmin(MAX_SOFTENING, hw_space_shortest_side(space) / 16);
    return fmax(fmin(HW_DRAWN_SOFTENING * sqrt(mass / UNIT_WELL), most), HW_DRAWN_SOFTENING);
}

hw_status hw_black_holes_read(const hw_tick *tick, hw_black_holes *holes, hw_error *error) {
    hw_store *store = tick->store;
    const hw_catalogue *catalogue = &tick->index->catalogue;
    HW_TRY(hw_buffer_reserve(&tick->memory->black_holes, catalogue->count, sizeof(hw_black_hole), error));
    HW_FOR_KINDS(kind, HW_CANDIDATES) HW_TRY(hw_store_make_room(store, kind, catalogue->count, error));
    *holes =
        (hw_black_holes){tick->memory->black_holes.data, tick->index->candidates.order, catalogue->count};
    HW_FOR_KINDS(kind, HW_CANDIDATES) {
        const hw_table *table = &store->tables[kind];
        for (size_t slot = 0; slot < table->count; slot++) {
            int32_t row = *HW_AT(int32_t, table, HW_OWNER, slot);
            const hw_galaxy *galaxy = &catalogue->rows[row];
            holes->rows[row] =
                (hw_black_hole){hw_store_particle(store, hw_place_of(kind, slot), 1), galaxy,
                                galaxy->host == HW_NOBODY ? NULL : &holes->rows[galaxy->host],
                                .row = hw_table_row(table, slot),
                                .anchored = tick->in_universe &&
                                            !hw_controls_have(tick->controls, galaxy->id, HW_KEEPS_VELOCITY)};
        }
    }
    return HW_OK;
}

void hw_black_holes_write(const hw_tick *tick, hw_black_holes holes) {
    hw_store_remove_kinds(tick->store, HW_CANDIDATES);
    for (size_t i = 0; i < holes.count; i++)
        if (!holes.rows[i].merged)
            hw_store_put_back(tick->store, &holes.rows[i].particle, holes.rows[i].row, (int32_t)i);
}

void hw_black_hole_absorb(hw_black_hole *hole, const hw_particle *other) {
    hw_particle *own = &hole->particle;
    own->mass += other->mass;
    for (int axis = 0; axis < 2 && own->mass > 0 && !own->pinned && !own->kinematic; axis++)
        own->velocity[axis] += (other->velocity[axis] - own->velocity[axis]) * other->mass / own->mass;
}

double hw_black_hole_offset(const hw_black_hole *from, const hw_black_hole *to, const hw_space *space,
                            double offset[2]) {
    for (int axis = 0; axis < 2; axis++)
        offset[axis] =
            remainder(to->particle.position[axis] - from->particle.position[axis], space->size[axis]);
    return hypot(offset[0], offset[1]);
}

void hw_black_holes_seed(const hw_tick *tick, hw_black_holes holes) {
    for (size_t rank = 0; rank < holes.count; rank++) {
        hw_black_hole *hole = hw_black_hole_ranked(holes, rank);
        if (hole->particle.kind != HW_SITE || hole->galaxy->galaxy_mass * tick->rules.birth < SEEDING_MASS ||
            hw_is_exempt(&hole->particle, HW_RULE_BIRTH))
            continue;
        hole->particle.kind = HW_WELL;
        hw_tick_record(tick, HW_WELL_BORN, &hole->particle, NULL);
    }
}

static bool takes_mergers(const hw_black_hole *hole) {
    return hole->particle.kind == HW_WELL && !hole->merged && !hw_is_exempt(&hole->particle, HW_RULE_MERGING);
}

static bool is_ready_to_merge(const hw_tick *tick, const hw_black_hole *satellite, const hw_black_hole *host,
                              uint64_t salt) {
    const hw_space *space = &tick->store->space;
    double offset[2], rate = tick->rules.merging;
    double softenings =
        hw_black_hole_offset(satellite, host, space, offset) / hw_well_softening(host->particle.mass, space);
    if (satellite->particle.kind == HW_WELL) return softenings < WELLS_MERGE_WITHIN * rate;
    return softenings < SITES_MERGE_WITHIN * rate &&
           hw_key_fraction(hw_random_key(salt, satellite->particle.id)) < SITE_MERGER_CHANCE * rate;
}

typedef struct partner_search {
    const hw_tick *tick;
    hw_black_hole *rows;
    const hw_black_hole *well;
    hw_black_hole *best;
} partner_search;

static bool outweighs(const hw_black_hole *one, const hw_black_hole *other) {
    double mass = one->particle.mass, others = other->particle.mass;
    return mass > others || (mass == others && one->particle.id < other->particle.id);
}

static void try_partners(void *context, const uint32_t *places, size_t count) {
    partner_search *search = context;
    const uint32_t *curve_rows = search->tick->index->candidates.tree.rows.data;
    for (size_t i = 0; i < count; i++) {
        hw_black_hole *other = &search->rows[curve_rows[places[i]]];
        if (takes_mergers(other) && outweighs(other, search->best ? search->best : search->well) &&
            is_ready_to_merge(search->tick, search->well, other, 0))
            search->best = other;
    }
}

/* A caller's well may have no galaxy, and so no host. It joins the heaviest well that is close enough. */
static hw_black_hole *find_partner(const hw_tick *tick, hw_black_holes holes, const hw_black_hole *well) {
    const hw_candidates *candidates = &tick->index->candidates;
    const hw_point *wells = candidates->points;
    double reach = WELLS_MERGE_WITHIN * MAX_SOFTENING * tick->rules.merging;
    partner_search search = {tick, holes.rows, well, NULL};
    hw_range_kernels_for(tick->store->isa)
        ->visit(&candidates->tree, wells[well - holes.rows], reach, try_partners, &search);
    return search.best;
}

void hw_black_holes_merge(const hw_tick *tick, hw_black_holes holes) {
    uint64_t salt = hw_tick_salt(tick, HW_STREAM_MERGERS);
    for (size_t rank = 0; tick->rules.merging > 0 && rank < holes.count; rank++) {
        hw_black_hole *satellite = hw_black_hole_ranked(holes, rank), *host = satellite->host;
        if (!hw_yields_to(&satellite->particle, HW_RULE_MERGING)) continue;
        if (!satellite->anchored && satellite->particle.kind == HW_WELL)
            host = find_partner(tick, holes, satellite);
        if (!host || !takes_mergers(host) || !is_ready_to_merge(tick, satellite, host, salt)) continue;
        host->had_merger = true;
        host->in_episode |= satellite->particle.mass >= MAJOR_MERGER * host->particle.mass;
        hw_black_hole_absorb(host, &satellite->particle);
        satellite->merged = true;
        hw_tick_record(tick, HW_MERGED, &host->particle, &satellite->particle);
    }
}
