#include "analysis/subhalos/halo_members.h"

#include "analysis/fof/linking.h"
#include "base/maths.h"
#include "particles/rows.h"

typedef struct attaching {
    hw_store *store;
    hw_tree tree; /* of the halos' linked members, in units of the linking length */
    int32_t *halo_of;
} attaching;

typedef struct nearest {
    hw_bounds point;
    float distance2;
    size_t index;
} nearest;

/* A member within half the linking length is linked to the nearest one, so the search can end there. */
static const float NEAR_ENOUGH2 = 0.24F;

static void approach(const hw_tree *tree, const hw_tree_node *node, nearest *best) {
    if (node->children == 0) {
        for (size_t i = node->first; i < node->first + node->count; i++) {
            hw_point at = hw_sorted_point(&tree->sorted, i);
            hw_bounds member = {{at.at[0], at.at[1], at.at[2]}, {0}};
            float distance2 = hw_bounds_gap2(best->point, member, tree->step, 1);
            if (distance2 < best->distance2) *best = (nearest){best->point, distance2, i};
        }
        return;
    }
    const hw_tree_node *children = (const hw_tree_node *)tree->nodes.data + node->children;
    float gaps[2];
    for (int i = 0; i < 2; i++) gaps[i] = hw_bounds_gap2(best->point, children[i].bounds, tree->step, 1);
    for (int i = 0, nearer = gaps[1] < gaps[0]; i < 2; i++)
        if (gaps[i ^ nearer] < best->distance2 && best->distance2 > NEAR_ENOUGH2)
            approach(tree, &children[i ^ nearer], best);
}

static void attach_chunk(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    const attaching *job = context;
    for (size_t slot = chunk.first; slot < chunk.first + chunk.count; slot++) {
        hw_point at = hw_table_point(chunk.table, slot);
        nearest best = {{{at.at[0], at.at[1], at.at[2]}, {0}}, 1, SIZE_MAX};
        approach(&job->tree, job->tree.nodes.data, &best);
        if (best.index == SIZE_MAX) continue;
        hw_place place = job->tree.sorted.places[best.index];
        job->halo_of[hw_table_row(chunk.table, slot)] =
            job->halo_of[hw_table_row(&job->store->tables[hw_place_kind(place)], hw_place_slot(place))];
    }
}

static hw_status attach(attaching *job, const hw_halo_members *linked, hw_kinds kinds, double length,
                        hw_error *error) {
    hw_store *store = job->store;
    hw_particle_set particles = hw_store_arrays(store, HW_ALL_KINDS);
    particles.subset = linked->places.data;
    particles.subset_count = linked->total;
    HW_TRY(hw_neighbour_tree_build(&job->tree, store, &particles, &length, error));
    hw_store_for_chunks(store, kinds, 0, attach_chunk, job);
    return HW_OK;
}

/* A counting sort by halo. */
static hw_status list_members(hw_halo_members *members, hw_store *store, size_t halos, hw_error *error) {
    size_t particles = hw_store_count(store, HW_ALL_KINDS);
    memset(members->of, 0, halos * sizeof *members->of);
    members->total = 0;
    for (size_t row = 0; row < particles; row++) {
        if (members->halo_of[row] == HW_NOBODY) continue;
        members->of[members->halo_of[row]].count++;
        members->total++;
    }
    HW_TRY(hw_buffer_reserve(&members->places, members->total, sizeof(hw_place), error));
    hw_place *next = members->places.data;
    for (hw_members *halo = members->of; halo < members->of + halos; halo++) {
        halo->places = next;
        next += halo->count;
        halo->count = 0;
    }
    const hw_place *places;
    HW_TRY(hw_rows_places(store, &places, error));
    for (size_t row = 0; row < particles; row++) {
        if (members->halo_of[row] == HW_NOBODY) continue;
        hw_members *halo = &members->of[members->halo_of[row]];
        halo->places[halo->count++] = places[row];
    }
    return HW_OK;
}

hw_status hw_halo_members_collect(hw_halo_members *members, hw_store *store, const hw_halos *halos,
                                  hw_error *error) {
    size_t particles = hw_store_count(store, HW_ALL_KINDS);
    HW_TRY(hw_buffer_reserve(&members->runs, halos->count + 1, sizeof(hw_members), error));
    HW_TRY(hw_buffer_reserve(&members->halos, particles + 1, sizeof(int32_t), error));
    members->of = members->runs.data;
    members->halo_of = members->halos.data;
    for (size_t row = 0; row < particles; row++) members->halo_of[row] = halos->halo_of[row];
    HW_TRY(list_members(members, store, halos->count, error));

    /* Sites only mark mass that is there already. */
    hw_kinds unlinked = HW_ALL_KINDS & ~halos->def.bodies & ~HW_KIND_BIT(HW_SITE);
    if (members->total == 0 || hw_store_count(store, unlinked) == 0) return HW_OK;
    attaching job = {store, .halo_of = members->halo_of};
    hw_status status = attach(&job, members, unlinked, halos->def.link_length, error);
    hw_tree_free(&job.tree);
    return status == HW_OK ? list_members(members, store, halos->count, error) : status;
}

void hw_halo_members_free(hw_halo_members *members) {
    hw_buffer_free(&members->runs);
    hw_buffer_free(&members->places);
    hw_buffer_free(&members->halos);
}
