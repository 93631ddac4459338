#include "analysis/subhalos/halo_members.h"

#include "analysis/fof/linking.h"
#include "base/maths.h"
#include "base/sort.h"
#include "particles/domains/borders.h"
#include "particles/rows.h"

typedef struct attaching {
    hw_store *store;
    hw_tree tree; /* of the halos' linked members, in units of the linking length */
    int32_t *halo_of;
    hw_border border;
    const int32_t *halo_of_ghost;
    hw_buffer places, labels;
} attaching;

typedef struct nearest {
    hw_bounds point;
    float distance2;
    int32_t halo;
} nearest;

/* A member within half the linking length is linked to the nearest one, so the search can end there. */
static const float NEAR_ENOUGH2 = 0.24F;

static int32_t halo_at(const attaching *job, hw_place place) {
    hw_kind kind = hw_place_kind(place);
    return kind == HW_GHOST ? job->halo_of_ghost[hw_place_slot(place)]
                            : job->halo_of[hw_table_row(&job->store->tables[kind], hw_place_slot(place))];
}

/* A tie goes to the earlier halo, and nodes are taken a little wide, so that the tree's shape decides
 * nothing. */
static void approach(const attaching *job, const hw_tree_node *node, nearest *best) {
    const hw_tree *tree = &job->tree;
    if (node->children == 0) {
        for (size_t i = node->first; i < node->first + node->count; i++) {
            hw_point at = hw_sorted_point(&tree->sorted, i);
            hw_bounds member = {{at.at[0], at.at[1], at.at[2]}, {0}};
            float distance2 = hw_bounds_gap2(best->point, member, tree->step, 1);
            if (distance2 > best->distance2) continue;
            int32_t halo = halo_at(job, tree->sorted.places[i]);
            if (distance2 < best->distance2 || halo < best->halo)
                *best = (nearest){best->point, distance2, halo};
        }
        return;
    }
    const hw_tree_node *children = (const hw_tree_node *)tree->nodes.data + node->children;
    float gaps[2];
    for (int i = 0; i < 2; i++)
        gaps[i] = hw_bounds_gap2(best->point, children[i].bounds, tree->step, 1.00001F);
    for (int i = 0, nearer = gaps[1] < gaps[0]; i < 2; i++)
        if (gaps[i ^ nearer] <= best->distance2 && best->distance2 > NEAR_ENOUGH2)
            approach(job, &children[i ^ nearer], best);
}

static void attach_chunk(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    const attaching *job = context;
    for (size_t slot = chunk.first; slot < chunk.first + chunk.count; slot++) {
        hw_point at = hw_table_point(chunk.table, slot);
        nearest best = {{{at.at[0], at.at[1], at.at[2]}, {0}}, 1, HW_NOBODY};
        approach(job, job->tree.nodes.data, &best);
        job->halo_of[hw_table_row(chunk.table, slot)] = best.halo;
    }
}

static hw_status fetch_ghosts(attaching *job, const hw_particle_set *members, double length,
                              hw_error *error) {
    hw_border *border = &job->border;
    HW_TRY(hw_border_fetch(border, job->store, members, length, error));
    HW_TRY(hw_buffer_reserve(&job->labels, border->sent_count, sizeof(int32_t), error));
    for (size_t i = 0; i < border->sent_count; i++)
        ((int32_t *)job->labels.data)[i] = halo_at(job, border->sent[i]);
    const void *received;
    HW_TRY(hw_border_pass(border, job->labels.data, sizeof(int32_t), &received, error));
    job->halo_of_ghost = received;
    return HW_OK;
}

static hw_status attach(attaching *job, const hw_halos *halos, hw_kinds kinds, hw_error *error) {
    hw_store *store = job->store;
    double length = halos->def.link_length;
    size_t count = 0;
    HW_TRY(hw_buffer_reserve(&job->places, hw_store_count(store, halos->def.bodies) + 1, sizeof(hw_place),
                             error));
    HW_FOR_KINDS(kind, halos->def.bodies) {
        for (size_t slot = 0; slot < store->tables[kind].count; slot++)
            if (halo_at(job, hw_place_of(kind, slot)) != HW_NOBODY)
                ((hw_place *)job->places.data)[count++] = hw_place_of(kind, slot);
    }
    hw_particle_set members = hw_store_arrays(store, HW_ALL_KINDS);
    members.subset = job->places.data;
    members.subset_count = count;
    HW_TRY(fetch_ghosts(job, &members, length, error));
    members.of[HW_GHOST] = job->border.ghosts;
    members.subset_count += job->border.ghosts.count;
    HW_TRY(hw_buffer_grow(&job->places, members.subset_count, count, sizeof(hw_place), error));
    for (size_t i = count; i < members.subset_count; i++)
        ((hw_place *)job->places.data)[i] = hw_place_of(HW_GHOST, i - count);
    members.subset = job->places.data;
    if (members.subset_count == 0) return HW_OK;
    HW_TRY(hw_neighbour_tree_build(&job->tree, store, &members, &length, error));
    hw_store_for_chunks(store, kinds, 0, attach_chunk, job);
    return HW_OK;
}

hw_status hw_halo_labels(hw_store *store, const hw_halos *halos, int32_t *halo_of, hw_error *error) {
    hw_parallel_copy(store->workers, halo_of, halos->halo_of,
                     hw_store_count(store, HW_ALL_KINDS) * sizeof *halo_of);
    /* Sites only mark mass that is there already. */
    hw_kinds unlinked = HW_ALL_KINDS & ~halos->def.bodies & ~HW_KIND_BIT(HW_SITE);
    if (halos->count == 0 || hw_store_total(store, unlinked) == 0) return HW_OK;
    attaching job = {store, .halo_of = halo_of};
    hw_status status = attach(&job, halos, unlinked, error);
    hw_tree_free(&job.tree);
    hw_border_free(&job.border);
    hw_buffer_free(&job.places);
    hw_buffer_free(&job.labels);
    return status;
}

hw_status hw_halo_members_begin(hw_halo_members *members, const hw_store *store, size_t halo_count,
                                hw_error *error) {
    HW_TRY(hw_buffer_reserve(&members->runs, halo_count + 1, sizeof(hw_members), error));
    HW_TRY(
        hw_buffer_reserve(&members->halos, hw_store_count(store, HW_ALL_KINDS) + 1, sizeof(int32_t), error));
    members->of = members->runs.data;
    members->halo_of = members->halos.data;
    return HW_OK;
}

hw_status hw_halo_members_list(hw_halo_members *members, hw_store *store, size_t halo_count,
                               hw_error *error) {
    hw_labelled rows = {hw_store_count(store, HW_ALL_KINDS), members->halo_of, .label_count = halo_count};
    HW_TRY(hw_rows_places(store, &rows.values, error));
    HW_TRY(hw_sort_by_label(store->workers, rows, &members->places, &members->ends, error));
    const uint32_t *ends = members->ends.data;
    members->total = 0;
    for (size_t halo = 0; halo < halo_count; members->total = ends[halo++])
        members->of[halo] = (hw_members){.places = (hw_place *)members->places.data + members->total,
                                         .count = ends[halo] - members->total};
    return HW_OK;
}

hw_status hw_halo_members_collect(hw_halo_members *members, hw_store *store, const hw_halos *halos,
                                  hw_error *error) {
    HW_TRY(hw_halo_members_begin(members, store, halos->count, error));
    HW_TRY(hw_halo_labels(store, halos, members->halo_of, error));
    return hw_halo_members_list(members, store, halos->count, error);
}

void hw_halo_members_free(hw_halo_members *members) {
    hw_buffer_free(&members->runs);
    hw_buffer_free(&members->places);
    hw_buffer_free(&members->ends);
    hw_buffer_free(&members->halos);
}
