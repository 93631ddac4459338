#include "analysis/properties/sphere_search.h"

#include "analysis/fof/linking.h"
#include "particles/positions/lattice_view.h"

hw_status hw_sphere_search_build(hw_sphere_search *search, hw_store *store, double widest, hw_error *error) {
    const hw_space *space = &store->space;
    search->store = store;
    HW_TRY(hw_lattice_view_fit(store, widest, error));
    search->widest = space->open ? widest : fmin(widest, hw_space_shortest_side(space) / 2);
    search->particles = hw_store_arrays(store, HW_ALL_KINDS);
    if (!space->open && search->tree.sorted.count == hw_store_count(store, HW_ALL_KINDS)) return HW_OK;
    return hw_neighbour_tree_build(&search->tree, store, &search->particles, &widest, error);
}

void hw_sphere_search_free(hw_sphere_search *search) {
    hw_tree_free(&search->tree);
}

static void free_sphere(void *state) {
    hw_sphere *sphere = state;
    hw_radial_profile_free(&sphere->profile);
    hw_buffer_free(&sphere->places);
    hw_buffer_free(&sphere->leaves);
}

hw_sphere *hw_workspace_sphere(hw_workspace *workspace, hw_error *error) {
    static const hw_workspace_state type = {sizeof(hw_sphere), free_sphere};
    return hw_workspace_get(workspace, &type, error);
}

typedef struct leaf_run {
    uint32_t first, count;
} leaf_run;

typedef struct query {
    const hw_sphere_search *search;
    hw_place centre;
    hw_point point;
    double radius;
    double reach; /* a little more, since the lattice and the tree's floats are rounded */
    size_t leaves, candidates;
} query;

static hw_status list_leaves(query *self, hw_buffer *leaves, hw_error *error) {
    const hw_tree *tree = &self->search->tree;
    const hw_tree_node *nodes = tree->nodes.data;
    const hw_bounds centre = hw_bounds_between(self->point, self->point, tree->step);
    /* The gap to a node is a difference of two floats, each as large as the node at most. */
    const float wider = 1.00001F, reach = (float)(self->reach / tree->sorted.step[0] * tree->step[0]);
    uint32_t pending[HW_MAX_TREE_DEPTH + 1];
    pending[0] = 0;
    for (size_t depth = tree->sorted.count > 0; depth > 0;) {
        const hw_tree_node *node = &nodes[pending[--depth]];
        if (hw_bounds_gap2(node->bounds, centre, tree->step, wider) > reach * reach) continue;
        if (node->children) {
            pending[depth++] = node->children + 1;
            pending[depth++] = node->children;
            continue;
        }
        if ((self->leaves + 1) * sizeof(leaf_run) > leaves->bytes)
            HW_TRY(hw_buffer_grow(leaves, 2 * self->leaves + HW_LEAF_SIZE, self->leaves, sizeof(leaf_run),
                                  error));
        ((leaf_run *)leaves->data)[self->leaves++] = (leaf_run){node->first, node->count};
        self->candidates += node->count;
    }
    return HW_OK;
}

/* Leaves each shell with its squared distance on the lattice. Writing every candidate, and keeping only those
 * within reach, spares a branch that could not be predicted. */
static size_t keep_within_reach(const query *self, hw_sphere *sphere) {
    const hw_sorted *sorted = &self->search->tree.sorted;
    const hw_space space = self->search->store->space;
    const leaf_run *leaves = sphere->leaves.data;
    double reach2 = self->reach * self->reach;
    size_t kept = 0;
    for (const leaf_run *leaf = leaves; leaf < leaves + self->leaves; leaf++) {
        for (size_t i = leaf->first, end = i + leaf->count; i < end; i++) {
            double distance2 = hw_space_distance2(&space, hw_sorted_point(sorted, i), self->point);
            sphere->members.places[kept] = sorted->places[i];
            sphere->profile.shells[kept].radius = distance2;
            kept += distance2 <= reach2;
        }
    }
    return kept;
}

static size_t keep_within_radius(const query *self, hw_sphere *sphere, size_t count) {
    const hw_particle_set *particles = &self->search->particles;
    bool precise = hw_set_arrays(particles, self->centre)->precise[0] != NULL;
    hw_shell *shells = sphere->profile.shells;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        hw_place place = sphere->members.places[i];
        double distance = precise
                              ? hw_set_distance(particles, &self->search->store->space, self->centre, place)
                              : sqrt(shells[i].radius);
        sphere->members.places[kept] = place;
        shells[kept] =
            (hw_shell){distance, HW_VALUE_AT(hw_set_arrays(particles, place)->mass, hw_place_slot(place))};
        kept += distance <= self->radius;
    }
    return kept;
}

static hw_status gather_within_reach(query *self, hw_sphere *sphere, hw_error *error) {
    const double *step = self->search->store->space.step;
    self->reach = self->radius * 1.00001 + 2 * (step[0] + step[1] + step[2]);
    HW_TRY(list_leaves(self, &sphere->leaves, error));
    HW_TRY(hw_buffer_reserve(&sphere->places, self->candidates, sizeof(hw_place), error));
    HW_TRY(hw_radial_profile_begin(&sphere->profile, self->candidates, error));
    sphere->members.places = sphere->places.data;
    sphere->members.count = keep_within_reach(self, sphere);
    return HW_OK;
}

hw_status hw_sphere_gather(hw_sphere *sphere, const hw_sphere_search *search, hw_place centre, double radius,
                           hw_error *error) {
    if (radius > sphere->whole_within) {
        sphere->refused = radius;
        return HW_CANCELLED;
    }
    query self = {search, centre,
                  hw_arrays_point(hw_set_arrays(&search->particles, centre), hw_place_slot(centre)),
                  .radius = radius};
    HW_TRY(gather_within_reach(&self, sphere, error));
    sphere->members.count = sphere->profile.count = keep_within_radius(&self, sphere, sphere->members.count);
    return HW_OK;
}

hw_status hw_sphere_near(hw_sphere *sphere, const hw_sphere_search *search, const double position[3],
                         double radius, hw_error *error) {
    query self = {search, .radius = radius};
    if (search->store->space.open)
        self.point = hw_lattice_view_nearest(search->store, position);
    else
        HW_TRY(hw_space_place(&search->store->space, position, &self.point, error));
    return gather_within_reach(&self, sphere, error);
}
