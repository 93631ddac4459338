/* Asking for the mass function of the halos, subhalos or galaxies that were last found. */
#include <stddef.h>

#include "analysis/fof/defaults.h"
#include "analysis/mass_function.h"
#include "api/internal/exporting.h"
#include "api/world.h"
#include "particles/extent.h"

static void free_bins(void *bins) {
    hw_buffer_free(bins);
}

static const hw_attachment_type MASS_BINS = {sizeof(hw_buffer), free_bins};

/* A cut-out says nothing of the rest of its box. A game's field is all there is, however empty. */
static double sampled_volume(const hw_store *store) {
    return store->space.physical ? hw_store_extent(store, HW_ALL_KINDS).volume
                                 : hw_space_volume(&store->space);
}

/* Where each mass is in the two kinds of record. No mass comes first in one, so 0 means that it has none. */
#define IN_BOTH(field)                                                                                       \
    { #field, offsetof(hw_halo, field), offsetof(hw_subhalo, field) }
#define IN_HALOS(field)                                                                                      \
    { #field, offsetof(hw_halo, field), 0 }
static const struct {
    const char *name;
    size_t in_halo, in_subhalo;
} MASSES[] = {[HW_TOTAL_MASS] = IN_BOTH(mass),
              [HW_DARK_MASS] = IN_BOTH(dark_mass),
              [HW_GAS_MASS] = IN_BOTH(gas_mass),
              [HW_STAR_MASS] = IN_BOTH(star_mass),
              [HW_BLACK_HOLE_MASS] = IN_BOTH(black_hole_mass),
              [HW_STAR_MASS_30KPC] = {"star_mass_30kpc", 0, offsetof(hw_subhalo, star_mass_30kpc)},
              [HW_M200C] = IN_HALOS(m200c),
              [HW_M200M] = IN_HALOS(m200m),
              [HW_M500C] = IN_HALOS(m500c),
              [HW_MVIR] = IN_HALOS(mvir)};

const char *hw_mass_definition_name(hw_mass_definition mass) {
    return (unsigned)mass < HW_COUNT_OF(MASSES) ? MASSES[mass].name : NULL;
}

/* The rows that were last found, as far as a mass function needs to know them. */
typedef struct records {
    const char *noun, *finder;
    bool found;
    const void *rows;
    size_t count, size, mass_at, members_at;
    int min_members;
} records;

static records records_for(const hw_world *world, hw_mass_function_def *def) {
    const hw_subhalos subhalos = def->subhalos ? *def->subhalos : hw_world_subhalos(world);
    if (def->mass == HW_DEFAULT_MASS)
        def->mass = def->of_subhalos && subhalos.galaxies > 0 ? HW_STAR_MASS : HW_TOTAL_MASS;
    if (def->of_subhalos)
        return (records){"subhalos",
                         "hw_subhalos_find",
                         subhalos.def.min_bound > 0,
                         subhalos.rows,
                         subhalos.count,
                         sizeof(hw_subhalo),
                         MASSES[def->mass].in_subhalo,
                         offsetof(hw_subhalo, members),
                         HW_MAX(subhalos.def.min_bound, subhalos.def.halos.min_members)};
    const hw_halos halos = hw_world_halos(world);
    if (def->of_halos)
        return (records){"halos",
                         "hw_halos_find",
                         halos.def.bodies != 0,
                         halos.rows,
                         halos.count,
                         sizeof(hw_halo),
                         MASSES[def->mass].in_halo,
                         offsetof(hw_halo, members),
                         halos.def.min_members};
    const hw_catalogue galaxies = hw_index_catalogue(world);
    return (records){"the index's galaxies",
                     "hw_index_refresh",
                     galaxies.def.bodies != 0,
                     galaxies.rows,
                     galaxies.count,
                     sizeof(hw_galaxy),
                     def->mass == HW_TOTAL_MASS ? offsetof(hw_galaxy, galaxy_mass) : 0,
                     offsetof(hw_galaxy, bodies),
                     1};
}

static hw_kinds kinds_counted_in(hw_mass_definition mass) {
    switch (mass) {
    case HW_DARK_MASS: return HW_KIND_BIT(HW_DARK);
    case HW_GAS_MASS: return HW_KIND_BIT(HW_GAS) | HW_KIND_BIT(HW_DIFFUSE);
    case HW_STAR_MASS:
    case HW_STAR_MASS_30KPC: return HW_KIND_BIT(HW_STAR);
    case HW_BLACK_HOLE_MASS: return HW_PULLING;
    default: return HW_ALL_KINDS;
    }
}

/* The mass of every particle of those kinds, or 0 if they differ. */
static double shared_particle_mass(const hw_store *store, hw_kinds kinds) {
    double extremes[2] = {-INFINITY, -INFINITY}; /* the greatest, and the negative of the least */
    HW_FOR_KINDS(kind, kinds) {
        const hw_table *table = &store->tables[kind];
        for (size_t slot = 0; slot < hw_table_values(table, HW_MASS); slot++) {
            extremes[0] = HW_MAX(extremes[0], hw_table_mass(table, slot));
            extremes[1] = HW_MAX(extremes[1], -hw_table_mass(table, slot));
        }
    }
    hw_ranks_maxima(store->ranks, extremes, 2);
    return extremes[0] == -extremes[1] ? extremes[0] : 0;
}

static hw_status take_sample(hw_world *world, const records *from, hw_mass_function_def def,
                             hw_mass_sample *sample, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&world->query, from->count, sizeof(hw_mass_object), error));
    hw_mass_object *objects = world->query.data;
    size_t known = 0;
    for (size_t i = 0; i < from->count; i++) {
        const char *row = (const char *)from->rows + i * from->size;
        memcpy(&objects[known].mass, row + from->mass_at, sizeof objects->mass);
        memcpy(&objects[known].members, row + from->members_at, sizeof objects->members);
        known += !isnan(objects[known].mass);
    }
    if (known == 0 && from->count > 0)
        return HW_FAIL(error, HW_BAD_INPUT, "%s is not known for any of the %s, so it has no mass function",
                       MASSES[def.mass].name, from->noun);
    *sample = (hw_mass_sample){objects, known, .min_members = from->min_members};
    if (def.mass != HW_TOTAL_MASS)
        sample->particle_mass = shared_particle_mass(&world->store, kinds_counted_in(def.mass));
    return HW_OK;
}

hw_status hw_mass_function_find(hw_world *world, const hw_mass_function_def *def, hw_mass_function *function,
                                hw_error *error) {
    hw_mass_function_def asked = def ? *def : (hw_mass_function_def){0};
    if (asked.of_halos && asked.of_subhalos)
        return HW_FAIL(error, HW_BAD_USAGE, "a mass function is of halos or of subhalos, not both");
    if ((unsigned)asked.mass >= HW_COUNT_OF(MASSES))
        return HW_FAIL(error, HW_BAD_USAGE, "%d is no definition of mass", (int)asked.mass);
    const records from = records_for(world, &asked);
    if (!from.found)
        return HW_FAIL(error, HW_BAD_USAGE, "there is nothing to count yet: call %s first", from.finder);
    if (from.mass_at == 0)
        return HW_FAIL(error, HW_BAD_USAGE, "%s have no %s", from.noun, MASSES[asked.mass].name);
    HW_TRY(hw_volume_check(asked.volume, error));
    hw_mass_sample sample;
    HW_TRY(take_sample(world, &from, asked, &sample, error));
    *function = (hw_mass_function){.volume = asked.volume > 0 ? asked.volume : sampled_volume(&world->store),
                                   .mass = asked.mass};
    hw_buffer *bins = hw_world_attach(world, &MASS_BINS, error);
    if (!bins) return HW_NO_MEMORY;
    return hw_mass_function_fill(function, bins, sample, error);
}
