#include "analysis/search/search.h"

#include "base/maths.h"
#include "base/sort.h"
#include "particles/edit/morton_order.h"
#include "particles/positions/lattice_view.h"

/* Sorting a kind costs about as much as testing each of its particles this many times. */
enum { TESTS_PER_SORT = 16, FEWEST_TO_SORT = 256 };

void hw_search_free(hw_search *search) {
    HW_FOR_KINDS(kind, HW_ALL_KINDS) hw_subset_search_free(&search->of[kind].copy);
}

static bool has_trees(hw_search_scope scope) {
    return !scope.store->space.open || scope.view_range > 0;
}

static hw_status sort_if_worthwhile(hw_kind_search *own, hw_store *store, hw_kind kind, hw_error *error) {
    uint64_t count = store->tables[kind].count;
    if (own->is_sorted || count < FEWEST_TO_SORT || own->tested < TESTS_PER_SORT * count) return HW_OK;
    hw_particle_set set = hw_store_arrays(store, HW_KIND_BIT(kind));
    own->moves = 0; /* a failure leaves no tree */
    HW_TRY(hw_subset_search_build(&own->copy, &store->space, &set, hw_store_compute(store), error));
    own->moves = store->moves;
    own->is_sorted = true;
    return HW_OK;
}

static hw_place place_of_point(const hw_kind_search *own, hw_kind kind, size_t point) {
    return own->is_sorted ? own->copy.sorted.places[point] : hw_place_of(kind, point);
}

static hw_status prepare(hw_search_scope scope, hw_error *error) {
    hw_store *store = scope.store;
    hw_kinds stale = 0;
    if (scope.view_range > 0) HW_TRY(hw_lattice_view_fit(store, scope.view_range, error));
    HW_FOR_KINDS(kind, has_trees(scope) ? scope.kinds : 0)
    if (scope.search->of[kind].moves != store->moves || scope.search->of[kind].fits != store->view.fits)
        stale |= HW_KIND_BIT(kind);
    hw_morton_order_refresh(store, stale);
    HW_FOR_KINDS(kind, stale) {
        const hw_table *table = &store->tables[kind];
        const uint32_t *const axes[3] = {HW_AT(uint32_t, table, HW_X, 0), HW_AT(uint32_t, table, HW_Y, 0),
                                         HW_AT(uint32_t, table, HW_Z, 0)};
        hw_kind_search *own = &scope.search->of[kind];
        HW_TRY(hw_search_tree_build(&own->copy.tree, &store->space, axes, table->count, error));
        *own = (hw_kind_search){own->copy, .moves = store->moves, store->view.fits};
    }
    HW_FOR_KINDS(kind, has_trees(scope) ? scope.kinds : 0)
    HW_TRY(sort_if_worthwhile(&scope.search->of[kind], store, kind, error));
    /* Room for all of them, so that a growing cluster never makes a frame allocate. */
    return hw_buffer_reserve(scope.results, hw_store_count(store, scope.kinds), 2 * sizeof(hw_keyed), error);
}

/* Each key is an id, and each value a place. */
typedef struct gathering {
    const hw_store *store;
    const double *centre;
    double radius2;
    const double *low, *high; /* the corners of a rectangle that particles must also be in, or NULL */
    hw_kind kind;
    const hw_kind_search *of_kind;
    hw_keyed *items;
    size_t count;
} gathering;

static bool is_in_rectangle(const gathering *self, size_t slot) {
    const hw_space *space = &self->store->space;
    for (int axis = 0; axis < space->dimensions; axis++) {
        double at = hw_table_coordinate(&self->store->tables[self->kind], space, axis, slot);
        /* A particle that was put on an edge may have been rounded to just outside it. */
        double slack = space->open ? 0 : space->step[axis];
        double low = self->low[axis] - slack, high = self->high[axis] + slack;
        if (!space->open && high - low >= space->size[axis]) continue;
        /* Its first image from the low edge on. */
        if (!space->open) at += ceil((low - at) / space->size[axis]) * space->size[axis];
        if (at < low || at > high) return false;
    }
    return true;
}

static double distance2_to(const hw_store *store, hw_place place, const double point[3]) {
    const hw_table *table = &store->tables[hw_place_kind(place)];
    double sum = 0;
    for (int axis = 0; axis < HW_MIN(store->space.dimensions, 3); axis++) {
        double offset = hw_table_coordinate(table, &store->space, axis, hw_place_slot(place)) - point[axis];
        if (!store->space.open) offset = remainder(offset, store->space.size[axis]);
        sum += offset * offset;
    }
    return sum;
}

static void note(gathering *self, hw_place place, double distance2) {
    size_t slot = hw_place_slot(place);
    /* A view only narrows the search. */
    if (self->store->space.open) distance2 = distance2_to(self->store, place, self->centre);
    if (distance2 > self->radius2 || (self->low && !is_in_rectangle(self, slot))) return;
    self->items[self->count++] = (hw_keyed){hw_table_id(&self->store->tables[self->kind], slot), place};
}

static void note_point(void *context, size_t point, double distance2) {
    gathering *self = context;
    note(self, place_of_point(self->of_kind, self->kind, point), distance2);
}

static void gather(hw_search_scope scope, const double centre[3], double radius, gathering *self) {
    const hw_space *space = &scope.store->space;
    *self = (gathering){scope.store, centre,     radius * radius,
                        self->low,   self->high, .items = scope.results->data};
    hw_point point = {{0}};
    if (!space->open) {
        hw_space_place(space, centre, &point, NULL);
    } else if (has_trees(scope)) {
        point = hw_lattice_view_nearest(scope.store, centre);
        radius += 2 * space->step[0]; /* for the view's rounding */
    }
    HW_FOR_KINDS(kind, scope.kinds) {
        self->kind = kind;
        hw_kind_search *own = &scope.search->of[kind];
        self->of_kind = own;
        if (has_trees(scope))
            own->tested +=
                hw_search_tree_visit(&own->copy.tree, space, point, radius * radius, note_point, self);
        else
            for (size_t slot = 0; slot < scope.store->tables[kind].count; slot++)
                note(self, hw_place_of(kind, slot), 0);
    }
}

hw_status hw_search_within(hw_search_scope scope, const double centre[3], double radius, hw_ids *found,
                           hw_error *error) {
    gathering all = {0};
    HW_TRY(prepare(scope, error));
    gather(scope, centre, radius, &all);
    *found = (hw_ids){hw_sort_to_keys(all.items, all.count), all.count};
    return HW_OK;
}

/* The trees work on the lattice, so a search that is decided in doubles must reach a little further. */
static double with_margin(const hw_space *space, double radius) {
    const double rounding = 1e-9;
    return radius * (1 + rounding) + (space->open ? 0 : hw_space_longest_side(space) * rounding);
}

hw_status hw_search_rectangle(hw_search_scope scope, const double low[3], const double high[3], hw_ids *found,
                              hw_error *error) {
    gathering all = {.low = low, .high = high};
    double centre[3], radius = 0;
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = low[axis] / 2 + high[axis] / 2;
        radius = hypot(radius, high[axis] - centre[axis]);
    }
    HW_TRY(prepare(scope, error));
    gather(scope, centre, with_margin(&scope.store->space, radius), &all);
    *found = (hw_ids){hw_sort_to_keys(all.items, all.count), all.count};
    return HW_OK;
}

/* The nearest so far, in a binary heap with the furthest on top. Their distances are squared. */
typedef struct ranking {
    const hw_store *store;
    const double *centre;
    hw_neighbour *heap;
    size_t count;
    double radius2; /* on the lattice, beyond which no particle can be nearer than the top one */
    hw_kind kind;
    const hw_kind_search *of_kind;
} ranking;

static bool is_nearer(hw_neighbour one, hw_neighbour other) {
    return one.distance < other.distance || (one.distance == other.distance && one.id < other.id);
}

static void replace_top(hw_neighbour *heap, size_t count, hw_neighbour neighbour) {
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && is_nearer(heap[child], heap[child + 1]);
        if (!is_nearer(neighbour, heap[child])) break;
        heap[at] = heap[child];
    }
    heap[at] = neighbour;
}

static void rank(ranking *self, hw_place place) {
    hw_neighbour own = {hw_table_id(&self->store->tables[hw_place_kind(place)], hw_place_slot(place)),
                        distance2_to(self->store, place, self->centre)};
    if (!is_nearer(own, self->heap[0])) return;
    replace_top(self->heap, self->count, own);
    double radius = with_margin(&self->store->space, sqrt(self->heap[0].distance));
    self->radius2 = radius * radius;
}

static void rank_point(void *context, size_t point, double distance2) {
    (void)distance2;
    ranking *self = context;
    rank(self, place_of_point(self->of_kind, self->kind, point));
}

hw_status hw_search_nearest(hw_search_scope scope, const double point[3], size_t count, hw_neighbour *nearest,
                            hw_error *error) {
    const hw_space *space = &scope.store->space;
    ranking self = {scope.store, point, nearest, count, .radius2 = INFINITY};
    hw_point centre = {{0}};
    HW_TRY(prepare(scope, error));
    if (!space->open) HW_TRY(hw_space_place(space, point, &centre, error));
    for (size_t i = 0; i < count; i++) nearest[i] = (hw_neighbour){UINT64_MAX, INFINITY};
    HW_FOR_KINDS(kind, scope.kinds) {
        hw_kind_search *own = &scope.search->of[self.kind = kind];
        self.of_kind = own;
        if (space->open)
            for (size_t slot = 0; slot < scope.store->tables[kind].count; slot++)
                rank(&self, hw_place_of(kind, slot));
        else
            own->tested +=
                hw_search_tree_approach(&own->copy.tree, space, centre, &self.radius2, rank_point, &self);
    }
    while (count-- > 0) {
        hw_neighbour furthest = {nearest[0].id, sqrt(nearest[0].distance)};
        replace_top(nearest, count, nearest[count]);
        nearest[count] = furthest;
    }
    return HW_OK;
}
