#include "scene/layout/marks.h"

#include <math.h>

#include "analysis/galaxy_index/activity.h"
#include "particles/domains/gathering.h"
#include "particles/positions/bulk.h"

/* In a field, the usual mark of a well of unit mass. It grows as the cube root, and up to a part of the
 * reach. */
static const double UNIT_MARK = 0.06, LARGEST_MARK = 0.08;
static const float HEART_SIZE = 1 / 3.F;

/* The cube root of a mass, in units of the index's mass floor, and at least 1. */
static double bulk_of(const hw_index *index, double mass) {
    return cbrt(fmax(index->catalogue.count ? mass / index->candidates.floor : mass, 1));
}

static hw_mark mark_of(const hw_store *store, const hw_index *index, const hw_galaxy_layout *galaxies,
                       double side, hw_kind kind, size_t slot) {
    const hw_table *table = &store->tables[kind];
    const hw_catalogue *catalogue = &index->catalogue;
    const hw_space *space = &store->space;
    hw_mark mark = {.id = hw_table_id(table, slot),
                    .kind = kind,
                    .row = hw_kinds_have(HW_CANDIDATES, kind) && catalogue->count
                               ? *HW_AT(int32_t, table, HW_OWNER, slot)
                               : HW_NOBODY,
                    .bulk = (float)bulk_of(index, hw_table_mass(table, slot)),
                    .activity = hw_activity_of(kind, *HW_AT(float, table, HW_FEEDING, slot)),
                    .axis = {0, 0, 1}};
    for (int axis = 0; axis < 3; axis++)
        mark.position[axis] = space->open ? (float)hw_table_coordinate(table, space, axis, slot)
                                          : hw_space_float(space, axis, hw_table_point(table, slot).at[axis]);
    double cell = space->physical ? side / 1024 : 1;
    mark.usual_size = (float)fmin(UNIT_MARK * cell * mark.bulk, LARGEST_MARK * fmax(side / 16, 3 * cell));

    bool is_heart = mark.row != HW_NOBODY && catalogue->rows[mark.row].bodies > 0,
         is_dark = mark.row != HW_NOBODY && !is_heart;
    if (is_heart) {
        const hw_placement *galaxy = hw_placement_of(galaxies, (size_t)mark.row);
        mark.galaxy_radius = galaxy->radius;
        for (int axis = 0; axis < 3 && galaxy->radius > 0; axis++)
            mark.axis[axis] = galaxy->axes[0][2][axis] / galaxy->radius;
    }
    if (kind == HW_SITE) return mark;
    mark.size = is_heart && mark.activity == HW_QUIET ? HEART_SIZE * mark.usual_size : mark.usual_size;
    mark.ring = !is_dark;
    return mark;
}

/* Where marks overlap, their order shows. A volume may be shared among ranks, so its marks cannot go by slot.
 */
static hw_status choose_order(hw_buffer *order, const hw_store *store, hw_kind kind, hw_error *error) {
    size_t count = store->tables[kind].count;
    HW_TRY(hw_buffer_reserve(order, count, 2 * sizeof(hw_keyed), error));
    return hw_gathering_order(store, HW_KIND_BIT(kind), order->data, error);
}

typedef struct marking {
    const hw_store *store;
    const hw_index *index;
    const hw_galaxy_layout *galaxies;
    double side;
    hw_kind kind;
    const hw_keyed *order; /* NULL: they go by slot */
    hw_mark *list;         /* of this kind */
} marking;

static void make_marks(void *context, size_t first, size_t end) {
    const marking *job = context;
    for (size_t i = first; i < end; i++)
        job->list[job->order ? (size_t)job->order[i].key : i] =
            mark_of(job->store, job->index, job->galaxies, job->side, job->kind,
                    job->order ? hw_place_slot(job->order[i].value) : i);
}

hw_status hw_marks_place(hw_marks *marks, const hw_store *store, const hw_index *index,
                         const hw_galaxy_layout *galaxies, hw_error *error) {
    const hw_kinds wells = HW_CANDIDATES | HW_PULLING;
    size_t count = (size_t)hw_store_total(store, wells);
    HW_TRY(hw_buffer_reserve(&marks->list, count, sizeof(hw_mark), error));
    hw_bulk bulk = store->space.open ? hw_store_bulk(store, HW_ALL_KINDS) : (hw_bulk){0};
    double side = store->space.open ? hw_bulk_scale(&bulk) : hw_space_shortest_side(&store->space);
    bool by_slot = store->space.dimensions == 2;
    hw_mark *list = marks->list.data;
    hw_gathering_begin(store, list, count * sizeof *list);
    marks->count = 0;
    HW_FOR_KINDS(kind, wells) {
        if (!by_slot) HW_TRY(choose_order(&marks->order, store, kind, error));
        marking job = {
            store, index, galaxies, side, kind, by_slot ? NULL : marks->order.data, list + marks->count};
        hw_parallel_ranges_of(store->workers, store->tables[kind].count, HW_GALAXIES_PER_TASK, make_marks,
                              &job);
        marks->count += (size_t)hw_store_total(store, HW_KIND_BIT(kind));
    }
    hw_gathering_end(store, list, count * sizeof *list);
    return hw_ranks_status(store->ranks, error);
}
