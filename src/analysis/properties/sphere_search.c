#include "analysis/properties/sphere_search.h"

#include "analysis/fof/linking.h"
#include "base/maths.h"
#include "base/sort.h"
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
    hw_buffer_free(&sphere->spare_places);
    hw_buffer_free(&sphere->leaves);
}

hw_sphere *hw_workspace_sphere(hw_workspace *workspace, hw_error *error) {
    static const hw_workspace_state type = {sizeof(hw_sphere), free_sphere};
    hw_sphere *sphere = hw_workspace_get(workspace, &type, error);
    if (sphere) sphere->workers = hw_workspace_compute(workspace).workers;
    return sphere;
}

enum { FEWEST_IN_PART = 4096, MOST_PARTS = 256 };

typedef struct leaf_run {
    uint32_t first, count;
    uint32_t before; /* how many candidates the earlier leaves have */
} leaf_run;

typedef struct query {
    const hw_sphere_search *search;
    hw_place centre;
    hw_point point;
    double radius;
    double reach;     /* a little more, since the lattice and the tree's floats are rounded */
    bool has_profile; /* or else only the members within reach are wanted */
    size_t leaves, candidates;
} query;

/* Where the candidates of some leaves are written. */
typedef struct finds {
    hw_place *places;
    hw_shell *shells;
} finds;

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
        ((leaf_run *)leaves->data)[self->leaves++] =
            (leaf_run){node->first, node->count, (uint32_t)self->candidates};
        self->candidates += node->count;
    }
    return HW_OK;
}

/* Leaves each shell with its squared distance on the lattice. Writing every candidate, and keeping only those
 * within reach, spares a branch that could not be predicted. */
static size_t keep_within_reach(const query *self, const leaf_run *leaves, size_t count, finds to) {
    const hw_sorted *sorted = &self->search->tree.sorted;
    const hw_space space = self->search->store->space;
    double reach2 = self->reach * self->reach;
    size_t kept = 0;
    for (const leaf_run *leaf = leaves; leaf < leaves + count; leaf++) {
        for (size_t i = leaf->first, end = i + leaf->count; i < end; i++) {
            double distance2 = hw_space_distance2(&space, hw_sorted_point(sorted, i), self->point);
            to.places[kept] = sorted->places[i];
            to.shells[kept].radius = distance2;
            kept += distance2 <= reach2;
        }
    }
    return kept;
}

static size_t keep_within_radius(const query *self, finds found, size_t count) {
    const hw_particle_set *particles = &self->search->particles;
    bool precise = hw_set_arrays(particles, self->centre)->precise[0] != NULL;
    hw_shell *shells = found.shells;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        hw_place place = found.places[i];
        double distance = precise
                              ? hw_set_distance(particles, &self->search->store->space, self->centre, place)
                              : sqrt(shells[i].radius);
        found.places[kept] = place;
        shells[kept] =
            (hw_shell){distance, HW_VALUE_AT(hw_set_arrays(particles, place)->mass, hw_place_slot(place))};
        kept += distance <= self->radius;
    }
    return kept;
}

static size_t keep(const query *self, const leaf_run *leaves, size_t count, finds to) {
    size_t kept = keep_within_reach(self, leaves, count, to);
    return self->has_profile ? keep_within_radius(self, to, kept) : kept;
}

/* Threads fill the spare arrays part by part, and then close the gaps. */
typedef struct shared_query {
    const query *query;
    hw_sphere *sphere;
    size_t parts;
    uint32_t starts[MOST_PARTS + 1];
} shared_query;

static const leaf_run *first_leaf(const shared_query *job, size_t part) {
    return (const leaf_run *)job->sphere->leaves.data + hw_part_start(job->query->leaves, part, job->parts);
}

static finds spare_finds(const shared_query *job, size_t part) {
    size_t before = first_leaf(job, part)->before;
    return (finds){(hw_place *)job->sphere->spare_places.data + before,
                   (hw_shell *)job->sphere->profile.spare.data + before};
}

static void keep_part(void *context, size_t part, int worker) {
    (void)worker;
    shared_query *job = context;
    const leaf_run *first = first_leaf(job, part);
    job->starts[part] = (uint32_t)keep(job->query, first, (size_t)(first_leaf(job, part + 1) - first),
                                       spare_finds(job, part));
}

static void pack_part(void *context, size_t part, int worker) {
    (void)worker;
    const shared_query *job = context;
    size_t start = job->starts[part], count = job->starts[part + 1] - start;
    finds from = spare_finds(job, part);
    memcpy(job->sphere->members.places + start, from.places, count * sizeof *from.places);
    memcpy(job->sphere->profile.shells + start, from.shells, count * sizeof *from.shells);
}

static hw_status keep_in_parts(const query *self, hw_sphere *sphere, size_t parts, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&sphere->spare_places, self->candidates, sizeof(hw_place), error));
    shared_query job = {self, sphere, .parts = parts};
    hw_parallel_for(sphere->workers, parts, keep_part, &job);
    sphere->members.count = hw_counts_to_starts(job.starts, 1, parts + 1);
    hw_parallel_for(sphere->workers, parts, pack_part, &job);
    return HW_OK;
}

static hw_status gather(query *self, hw_sphere *sphere, hw_error *error) {
    const double *step = self->search->store->space.step;
    self->reach = self->radius * 1.00001 + 2 * (step[0] + step[1] + step[2]);
    HW_TRY(list_leaves(self, &sphere->leaves, error));
    HW_TRY(hw_buffer_reserve(&sphere->places, self->candidates, sizeof(hw_place), error));
    HW_TRY(hw_radial_profile_begin(&sphere->profile, self->candidates, error));
    sphere->members.places = sphere->places.data;
    size_t parts = HW_MIN(self->candidates / FEWEST_IN_PART, MOST_PARTS);
    if (parts > 1 && hw_workers_count(sphere->workers) > 1) return keep_in_parts(self, sphere, parts, error);
    sphere->members.count = keep(self, sphere->leaves.data, self->leaves,
                                 (finds){sphere->members.places, sphere->profile.shells});
    return HW_OK;
}

hw_status hw_sphere_gather(hw_sphere *sphere, const hw_sphere_search *search, hw_place centre, double radius,
                           hw_error *error) {
    if (radius > sphere->whole_within) {
        sphere->refused = radius;
        return HW_CANCELLED;
    }
    query self = {search, centre,
                  hw_arrays_point(hw_set_arrays(&search->particles, centre), hw_place_slot(centre)), radius,
                  .has_profile = true};
    HW_TRY(gather(&self, sphere, error));
    sphere->profile.count = sphere->members.count;
    return HW_OK;
}

hw_status hw_sphere_near(hw_sphere *sphere, const hw_sphere_search *search, const double position[3],
                         double radius, hw_error *error) {
    query self = {search, .radius = radius};
    if (search->store->space.open)
        self.point = hw_lattice_view_nearest(search->store, position);
    else
        HW_TRY(hw_space_place(&search->store->space, position, &self.point, error));
    return gather(&self, sphere, error);
}
