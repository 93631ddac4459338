#include "analysis/subhalos/hierarchy.h"

#include "base/maths.h"
#include "base/sort.h"
#include "halowell/index.h"

typedef struct node {
    hw_members run, next_run;
    hw_bound bound;
    uint32_t parent, depth;
    int32_t rank; /* among the subhalos, or HW_NOBODY */
} node;

typedef struct nesting {
    const hw_binding *binding;
    hw_workers *workers;
    hw_members members;
    hw_place *spare;
    node *nodes;
    size_t count;
    uint32_t depth; /* of the nodes that are being unbound */
} nesting;

static size_t size_at_depth(void *context, size_t number) {
    const nesting *self = context;
    return self->nodes[number].depth == self->depth ? self->nodes[number].run.count : 0;
}

static hw_status unbind_at_depth(void *context, size_t number, hw_workspace *workspace, hw_error *error) {
    const nesting *self = context;
    node *own = &self->nodes[number];
    return own->depth == self->depth ? hw_unbind(workspace, self->binding, own->run, &own->bound, error)
                                     : HW_OK;
}

static void append(const nesting *self, hw_members *to, const hw_place *places, size_t count) {
    hw_parallel_copy(self->workers, to->places + to->count, places, count * sizeof *places);
    to->count += count;
}

static size_t kept_count(const nesting *self, const node *own) {
    return own->depth == self->depth ? own->bound.count : own->run.count;
}

static void pass_unbound_to_parents(const nesting *self) {
    node *nodes = self->nodes, *end = nodes + self->count;
    for (node *own = nodes; own < end; own++) own->next_run.count = kept_count(self, own);
    for (node *own = nodes; own < end; own++)
        nodes[own->parent].next_run.count += own->run.count - kept_count(self, own);
    hw_place *next = self->members.places;
    for (node *own = nodes; own < end; own++) {
        size_t count = own->next_run.count;
        own->next_run = (hw_members){next, 0};
        next += count;
    }
    hw_parallel_copy(self->workers, self->spare, self->members.places,
                     self->members.count * sizeof *self->spare);
    for (node *own = nodes; own < end; own++) {
        const hw_place *old = self->spare + (own->run.places - self->members.places);
        size_t kept = kept_count(self, own);
        append(self, &own->next_run, old, kept);
        append(self, &nodes[own->parent].next_run, old + kept, own->run.count - kept);
    }
    for (node *own = nodes; own < end; own++) own->run = own->next_run;
}

typedef struct weighing {
    const hw_particle_set *particles;
    const hw_place *places;
} weighing;

static hw_totals sum_masses(void *context, size_t first, size_t end) {
    const weighing *job = context;
    double mass = 0;
    for (const hw_place *at = job->places + first; at < job->places + end; at++)
        mass += HW_VALUE_AT(hw_set_arrays(job->particles, *at)->mass, hw_place_slot(*at));
    return (hw_totals){.sums = {mass}};
}

static double bound_mass(const nesting *self, const node *own) {
    weighing job = {&self->binding->particles, own->run.places};
    return hw_parallel_reduce(self->workers, own->bound.count, sum_masses, &job).sums[0];
}

/* The nearest ancestor that is ranked already, and so is heavier; or else the central. */
static int32_t ranked_ancestor(const node *nodes, const node *own) {
    while (own != nodes) {
        own = &nodes[own->parent];
        if (own->rank != HW_NOBODY) return own->rank;
    }
    return 0;
}

static size_t rank_by_mass(const nesting *self, hw_keyed *order, hw_found_subhalo *found) {
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++)
        if (self->nodes[i].bound.count > 0)
            order[count++] = (hw_keyed){~hw_key_of(bound_mass(self, &self->nodes[i])), (uint32_t)i};
    hw_sort_keyed(order, count);
    hw_members packed = {self->spare, 0};
    for (size_t rank = 0; rank < count; rank++) {
        node *own = &self->nodes[order[rank].value];
        found[rank] = (hw_found_subhalo){{self->members.places + packed.count, own->bound.count},
                                         own->bound.centre,
                                         rank == 0 ? HW_NOBODY : ranked_ancestor(self->nodes, own)};
        own->rank = (int32_t)rank;
        append(self, &packed, own->run.places, own->bound.count);
    }
    const node *host = self->nodes;
    append(self, &packed, host->run.places + host->bound.count, host->run.count - host->bound.count);
    hw_parallel_copy(self->workers, self->members.places, packed.places,
                     packed.count * sizeof *packed.places);
    return count;
}

hw_status hw_hierarchy_unbind(hw_hierarchy *hierarchy, hw_workspace *workspace, const hw_binding *binding,
                              hw_members members, const hw_candidate *candidates, size_t count,
                              hw_found_subhalos *found, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&hierarchy->nodes, count, sizeof(node), error));
    HW_TRY(hw_buffer_reserve(&hierarchy->places, members.count + 1, sizeof(hw_place), error));
    HW_TRY(hw_buffer_reserve(&hierarchy->order, count, 2 * sizeof(hw_keyed), error));
    HW_TRY(hw_buffer_reserve(&hierarchy->found, count, sizeof(hw_found_subhalo), error));
    nesting self = {binding,
                    hw_workspace_compute(workspace).workers,
                    members,
                    hierarchy->places.data,
                    hierarchy->nodes.data,
                    .count = count};
    for (size_t i = 0; i < count; i++) {
        node *own = &self.nodes[i];
        *own = (node){{members.places + candidates[i].first, candidates[i].count},
                      .parent = candidates[i].parent,
                      .rank = HW_NOBODY};
        for (size_t above = i; above != 0; above = candidates[above].parent) own->depth++;
        self.depth = HW_MAX(self.depth, own->depth);
    }
    for (; self.depth > 0; self.depth--) {
        HW_TRY(hw_for_subgroups(workspace, (hw_group_tasks){count, size_at_depth, unbind_at_depth, &self},
                                error));
        pass_unbound_to_parents(&self);
    }
    HW_TRY(unbind_at_depth(&self, 0, workspace, error));
    *found = (hw_found_subhalos){hierarchy->found.data,
                                 rank_by_mass(&self, hierarchy->order.data, hierarchy->found.data)};
    return HW_OK;
}

void hw_hierarchy_free(hw_hierarchy *hierarchy) {
    hw_buffer *buffers[] = {&hierarchy->nodes, &hierarchy->places, &hierarchy->order, &hierarchy->found};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
}
