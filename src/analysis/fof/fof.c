#include "analysis/fof/fof.h"

#include "analysis/fof/densest_kernels.h"
#include "analysis/fof/linking.h"
#include "base/maths.h"
#include "base/sort.h"
#include "particles/constants.h"
#include "particles/extent.h"
#include "particles/positions/lattice_view.h"
#include "particles/rows.h"

static const double DEFAULT_LINK = 0.2, CUT_OUTS_PER_SIDE = 32;
enum { DEFAULT_MIN_MEMBERS = 32 };

static const uint32_t TOO_SMALL = UINT32_MAX;

/* A group that is large enough to be a halo, and its run of the points and places. */
typedef struct group {
    uint32_t first, count;
    int32_t row;
    hw_halo_centre centre;
    double position[3], velocity[3], mass;
} group;

typedef struct fof_job {
    hw_store *store;
    double a;
    hw_fof_forest forest;
    hw_buffer groups, members, order;
    hw_points points, spare;
    hw_place *places;
    int32_t *halo_of;
    hw_fof_extras *extras; /* NULL unless they are wanted */
} fof_job;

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

/* The mass that over half of them have, by Boyer and Moore's vote; or 0. */
static double majority_mass(const hw_table *table) {
    double mass = 0;
    size_t lead = 0, count = 0;
    for (size_t slot = 0; slot < table->count; slot++) {
        if (lead == 0) mass = hw_table_mass(table, slot);
        lead = hw_table_mass(table, slot) == mass ? lead + 1 : lead - 1;
    }
    for (size_t slot = 0; slot < table->count; slot++) count += hw_table_mass(table, slot) == mass;
    return 2 * count > table->count ? mass : 0;
}

/* The lightest mass, if enough share it to make a halo and every other is several times as great; or 0. */
static double finest_level_mass(const hw_table *table) {
    const double least_refinement = 4;
    double lightest = INFINITY;
    for (size_t slot = 0; slot < table->count; slot++)
        lightest = HW_MIN(lightest, hw_table_mass(table, slot));
    size_t count = 0;
    for (size_t slot = 0; slot < table->count; slot++) {
        double mass = hw_table_mass(table, slot);
        if (mass > lightest && mass < least_refinement * lightest) return 0;
        count += mass == lightest;
    }
    return count >= DEFAULT_MIN_MEMBERS ? lightest : 0;
}

/* A zoom's dark matter is coarse outside, so its spacing is the one that the fine would have everywhere. */
static double effective_count(const hw_store *store, hw_kinds bodies) {
    const hw_table *dark = &store->tables[HW_DARK];
    bool could_be_zoom = bodies == HW_KIND_BIT(HW_DARK) && hw_units_are_known(store->space.units) &&
                         hw_table_stores(dark, HW_MASS);
    double fine = could_be_zoom ? finest_level_mass(dark) : 0;
    if (could_be_zoom && fine == 0) fine = majority_mass(dark);
    return fmax(
        fine > 0 ? hw_store_masses(store, bodies).total / fine : (double)hw_store_count(store, bodies), 1);
}

/* Strays are outside an open world's extent, so they do not count toward its mean spacing. */
static double count_in_bulk(const hw_store *store, hw_kinds bodies) {
    return fmax((double)hw_store_bulk_within(store, bodies, hw_store_bulk(store, HW_ALL_KINDS)).count, 1);
}

static hw_status resolve_defaults(hw_halos_def *def, const hw_store *store, hw_error *error) {
    if (def->bodies & ~(hw_kinds)HW_BODIES)
        return HW_FAIL(error, HW_BAD_INPUT, "only star, gas and dark can be linked into halos");
    if (!(def->link >= 0 && def->link_length >= 0 && isfinite(def->link + def->link_length)) ||
        def->min_members < 0)
        return HW_FAIL(error, HW_BAD_INPUT, "the link, its length and the fewest members must be positive");
    HW_TRY(hw_volume_check(def->volume, error));
    if (!def->bodies) def->bodies = HW_KIND_BIT(store->tables[HW_DARK].count > 0 ? HW_DARK : HW_STAR);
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
    return HW_OK;
}

static hw_status reserve_members(fof_job *self, size_t members, size_t groups, hw_error *error) {
    uint64_t own = members + HW_MOST_LANES,
             spare = (uint64_t)members * HW_SPARE_PER_MEMBER + (uint64_t)(groups + 1) * HW_MOST_LANES;
    HW_TRY(hw_buffer_reserve(&self->members, members + 3 * (own + spare), sizeof(uint32_t), error));
    self->places = self->members.data;
    for (size_t axis = 0; axis < 3; axis++) {
        self->points.axes[axis] = self->places + members + axis * (size_t)(own + spare);
        self->spare.axes[axis] = self->points.axes[axis] + own;
    }
    return HW_OK;
}

/* Lists the members of each group that is large enough side by side, by their indices among the sorted
 * particles. */
static hw_status collect_groups(fof_job *self, hw_halos *halos, hw_error *error) {
    const hw_sorted *sorted = &self->forest.tree.sorted;
    uint32_t *roots = self->forest.parents.data, fewest = (uint32_t)halos->def.min_members;
    void *scratch;
    HW_TRY(hw_store_scratch(self->store, (uint64_t)sorted->count * sizeof(uint32_t), &scratch, error));
    uint32_t *next = scratch;
    /* A parent comes before its children, so one pass finds every root. */
    for (size_t i = 0; i < sorted->count; i++) {
        next[i] = 0;
        roots[i] = roots[roots[i]];
        halos->count += ++next[roots[i]] == fewest;
    }
    HW_TRY(hw_buffer_reserve(&self->groups, halos->count, sizeof(group), error));
    group *groups = self->groups.data;
    for (size_t i = 0; i < sorted->count; i++) {
        uint32_t size = next[i];
        next[i] = size >= fewest ? (uint32_t)halos->members : TOO_SMALL;
        if (size < fewest) continue;
        *groups++ = (group){.first = next[i], .count = size};
        halos->members += size;
    }
    HW_TRY(reserve_members(self, (size_t)halos->members, halos->count, error));
    for (size_t i = 0; i < sorted->count; i++)
        if (next[roots[i]] != TOO_SMALL) self->places[next[roots[i]]++] = (uint32_t)i;
    return HW_OK;
}

/* A pass of its own, since measuring a group reads whole vectors, which run on into the next group. */
static void fetch_members(void *context, size_t task, int worker) {
    (void)worker;
    const fof_job *self = context;
    const group *own = (const group *)self->groups.data + task;
    const hw_sorted *sorted = &self->forest.tree.sorted;
    for (size_t i = own->first; i < own->first + own->count; i++) {
        for (int axis = 0; axis < 3; axis++) self->points.axes[axis][i] = sorted->axes[axis][self->places[i]];
        self->places[i] = sorted->places[self->places[i]];
    }
}

static double farthest_member(const fof_job *self, const group *own) {
    hw_particle_set particles = hw_store_arrays(self->store, HW_ALL_KINDS);
    double farthest = 0;
    for (const hw_place *at = self->places + own->first, *end = at + own->count; at < end; at++) {
        double distance = hw_set_distance(&particles, &self->store->space, own->centre.place, *at);
        farthest = HW_MAX(farthest, distance);
    }
    return farthest;
}

static void measure_group(void *context, size_t task, int worker) {
    (void)worker;
    const fof_job *self = context;
    group *own = (group *)self->groups.data + task;
    double momentum[3] = {0};
    for (size_t i = own->first; i < own->first + own->count; i++) {
        const hw_table *table = &self->store->tables[hw_place_kind(self->places[i])];
        size_t slot = hw_place_slot(self->places[i]);
        double mass = hw_table_mass(table, slot);
        own->mass += mass;
        for (int axis = 0; axis < 3; axis++)
            momentum[axis] += mass * *HW_AT(float, table, HW_VX + axis, slot);
    }
    const hw_space *space = &self->store->space;
    hw_points members = hw_points_from(self->points, own->first, own->count);
    size_t centre =
        hw_densest_kernels_for(self->store->isa)
            ->find(members,
                   hw_points_from(self->spare,
                                  (size_t)own->first * HW_SPARE_PER_MEMBER + task * HW_MOST_LANES, 0),
                   self->forest.tree.step);
    hw_place densest = self->places[own->first + centre];
    for (int axis = 0; axis < 3; axis++) {
        own->position[axis] = hw_table_coordinate(&self->store->tables[hw_place_kind(densest)], space, axis,
                                                  hw_place_slot(densest));
        own->velocity[axis] = own->mass > 0 ? momentum[axis] / own->mass / self->a : 0;
    }
    own->centre.place = densest;
    if (self->extras) own->centre.farthest = farthest_member(self, own);
}

static void clear_chunk(void *context, size_t number, int worker) {
    (void)worker;
    const fof_job *self = context;
    size_t end = HW_MIN(hw_store_count(self->store, HW_ALL_KINDS), (number + 1) * HW_CHUNK);
    for (size_t i = number * HW_CHUNK; i < end; i++) self->halo_of[i] = HW_NOBODY;
}

static void mark_members(void *context, size_t task, int worker) {
    (void)worker;
    const fof_job *self = context;
    const group *own = (const group *)self->groups.data + task;
    for (const hw_place *at = self->places + own->first, *end = at + own->count; at < end; at++)
        self->halo_of[hw_table_row(&self->store->tables[hw_place_kind(*at)], hw_place_slot(*at))] = own->row;
}

static hw_status rank_by_mass(fof_job *self, hw_fof *found, hw_error *error) {
    hw_halos *halos = &found->halos;
    size_t particles = hw_store_count(self->store, HW_ALL_KINDS);
    HW_TRY(hw_buffer_reserve(&self->order, halos->count, 2 * sizeof(hw_keyed), error));
    HW_TRY(hw_buffer_reserve(&found->rows, halos->count, sizeof(hw_halo), error));
    HW_TRY(hw_buffer_reserve(&found->halo_of, particles, sizeof(int32_t), error));
    if (self->extras)
        HW_TRY(hw_buffer_reserve(&self->extras->centres, halos->count, sizeof(hw_halo_centre), error));
    group *groups = self->groups.data;
    hw_keyed *order = self->order.data;
    hw_halo *rows = found->rows.data;
    halos->halo_of = self->halo_of = found->halo_of.data;
    for (size_t i = 0; i < halos->count; i++) order[i] = (hw_keyed){~hw_key_of(groups[i].mass), (uint32_t)i};
    hw_sort_keyed(order, halos->count);
    for (size_t row = 0; row < halos->count; row++) {
        group *own = &groups[order[row].value];
        own->row = (int32_t)row;
        rows[row] = (hw_halo){.mass = own->mass, .members = own->count};
        memcpy(rows[row].position, own->position, sizeof own->position);
        memcpy(rows[row].velocity, own->velocity, sizeof own->velocity);
        if (self->extras) ((hw_halo_centre *)self->extras->centres.data)[row] = own->centre;
    }
    hw_parallel_for(self->store->workers, hw_divide_up(particles, HW_CHUNK), clear_chunk, self);
    hw_parallel_for(self->store->workers, halos->count, mark_members, self);
    halos->rows = rows;

    halos->heaviest = halos->count > 0 ? rows[0].mass : 0;
    return HW_OK;
}

static hw_status find(fof_job *self, hw_fof *fof, hw_halos_def def, hw_error *error) {
    HW_TRY(resolve_defaults(&def, self->store, error));
    HW_TRY(hw_rows_close_gaps(self->store, error));
    fof->halos = (hw_halos){.def = def, .bodies = hw_store_count(self->store, def.bodies)};
    HW_TRY(hw_lattice_view_fit(self->store, def.link_length, error));
    HW_TRY(hw_fof_link(&self->forest, self->store, def.bodies, def.link_length, error));
    HW_TRY(collect_groups(self, &fof->halos, error));
    hw_parallel_for(self->store->workers, fof->halos.count, fetch_members, self);
    hw_parallel_for(self->store->workers, fof->halos.count, measure_group, self);
    return rank_by_mass(self, fof, error);
}

hw_status hw_fof_find_keeping(hw_fof *fof, hw_store *store, hw_halos_def def, double a, hw_fof_extras *kept,
                              hw_error *error) {
    fof_job self = {store, .a = a, .extras = kept};
    hw_status status = find(&self, fof, def, error);
    if (kept) {
        kept->tree = self.forest.tree;
        self.forest.tree = (hw_tree){0};
    }
    hw_fof_forest_free(&self.forest);
    hw_buffer *buffers[] = {&self.groups, &self.members, &self.order};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
    return status;
}

hw_status hw_fof_find(hw_fof *fof, hw_store *store, hw_halos_def def, double a, hw_error *error) {
    return hw_fof_find_keeping(fof, store, def, a, NULL, error);
}

void hw_fof_free(hw_fof *fof) {
    hw_buffer_free(&fof->rows);
    hw_buffer_free(&fof->halo_of);
}
