/* Unbinding from the deepest satellites up. What a satellite loses is offered to its parent, and a central is
 * offered whatever in its halo no satellite binds. All the halos' subhalos of one depth are unbound together,
 * so a giant halo keeps every thread busy. Then any two subhalos of a halo whose cores overlap are merged,
 * whether or not one is the other's ancestor. */
#include "analysis/tracking/stages.h"
#include "base/sort.h"
#include "particles/tree/subset_search.h"

/* Cores that overlap have their most bound particles within this many of the wider one's radii. */
static const double OVERLAP_REACH = 4;

typedef struct stripping {
    hw_tracking *tracking;
    hw_keyed
        *batch; /* candidates that can be unbound side by side, each with its count of particles as key */
    size_t batch_count;
    bool *has_grown; /* by a merger in this round */
    bool *overlaps;  /* another, at the start of this round */
    hw_subset_search search;
    hw_buffer order, flags, origins;
} stripping;

static size_t most_members(const hw_tracking *tracking, int32_t candidate) {
    const hw_track_candidate *all = tracking->candidates, *own = &all[candidate];
    if (hw_candidate_is_central(tracking, candidate)) return tracking->halo_members.of[own->halo].count;
    size_t count = own->offered.count;
    for (int32_t donor = own->first_donor; donor != HW_NOBODY; donor = all[donor].next_donor)
        count += all[donor].given.count;
    return count;
}

static void append(hw_members *to, hw_members more) {
    if (more.count > 0) memcpy(to->places + to->count, more.places, more.count * sizeof(hw_place));
    to->count += more.count;
}

static void gather(const hw_tracking *tracking, int32_t candidate, hw_members *members) {
    const hw_track_candidate *all = tracking->candidates, *own = &all[candidate];
    if (hw_candidate_is_central(tracking, candidate)) {
        hw_members halo = tracking->halo_members.of[own->halo];
        for (size_t i = 0; i < halo.count; i++)
            if (tracking->bound_to[hw_row_at(tracking->store, halo.places[i])] == HW_NOBODY)
                members->places[members->count++] = halo.places[i];
        return;
    }
    append(members, own->offered);
    for (int32_t donor = own->first_donor; donor != HW_NOBODY; donor = all[donor].next_donor)
        append(members, all[donor].given);
}

static size_t size_in_batch(void *context, size_t number) {
    return (size_t)((const stripping *)context)->batch[number].key;
}

static hw_status unbind_one(void *context, size_t number, hw_workspace *workspace, hw_error *error) {
    const stripping *job = context;
    const hw_tracking *tracking = job->tracking;
    int32_t candidate = (int32_t)job->batch[number].value;
    hw_track_candidate *own = &tracking->candidates[candidate];
    size_t most = size_in_batch(context, number);
    if (most == 0) return HW_OK;
    hw_members members = {.places = hw_allocate_zeroed(most * sizeof(hw_place))};
    if (!members.places) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    gather(tracking, candidate, &members);
    hw_free(own->block);
    own->block = members.places;
    own->members = members;
    HW_TRY(hw_unbind(workspace, tracking->binding, members, &own->bound, error));
    own->given = (hw_members){members.places + own->bound.count, members.count - own->bound.count};
    hw_tracking_label(tracking, hw_candidate_bound(own), candidate);
    if (own->bound.count > 0) own->core = hw_core_of(tracking->binding, hw_candidate_bound(own));
    return HW_OK;
}

static hw_status unbind_batch(stripping *job, hw_error *error) {
    for (size_t i = 0; i < job->batch_count; i++)
        job->batch[i].key = most_members(job->tracking, (int32_t)job->batch[i].value);
    return hw_for_groups(hw_store_compute(job->tracking->store),
                         (hw_group_tasks){job->batch_count, size_in_batch, unbind_one, job}, error);
}

static void add_donor(hw_track_candidate *all, int32_t donor, int32_t receiver) {
    all[donor].next_donor = all[receiver].first_donor;
    all[receiver].first_donor = donor;
}

static hw_status unbind_by_depth(stripping *job, hw_error *error) {
    const hw_tracking *tracking = job->tracking;
    hw_track_candidate *all = tracking->candidates;
    hw_keyed *order = job->order.data;
    for (int32_t i = 0; i < (int32_t)tracking->count; i++) {
        order[i] = (hw_keyed){UINT64_MAX, (uint32_t)i};
        for (int32_t above = all[i].parent; above != HW_NOBODY; above = all[above].parent) order[i].key--;
        if (all[i].parent != HW_NOBODY) add_donor(all, i, all[i].parent);
    }
    hw_sort_keyed(order, tracking->count);
    for (size_t first = 0, end = 0; first < tracking->count; first = end) {
        while (end < tracking->count && order[end].key == order[first].key) end++;
        job->batch = order + first;
        job->batch_count = end - first;
        HW_TRY(unbind_batch(job, error));
    }
    return HW_OK;
}

typedef struct approach {
    stripping *job;
    int32_t candidate;
} approach;

/* A merger keeps the central's track, or else that of the one that was heavier. */
static bool outlasts(const hw_tracking *tracking, int32_t one, int32_t other) {
    const hw_merger_node *last = hw_history_last_nodes(tracking->history);
    if (hw_candidate_is_central(tracking, one) || hw_candidate_is_central(tracking, other))
        return hw_candidate_is_central(tracking, one);
    return last[one].mass != last[other].mass ? last[one].mass > last[other].mass : one < other;
}

/* The candidate whose core is at that point, if the two overlap, or else HW_NOBODY. */
static int32_t overlapping_at(const approach *from, size_t point) {
    const hw_tracking *tracking = from->job->tracking;
    const hw_track_candidate *all = tracking->candidates;
    int32_t one = from->candidate,
            other = tracking->bound_to[hw_row_at(tracking->store, from->job->search.sorted.places[point])];
    bool overlap = one != other && all[one].halo == all[other].halo && all[one].bound.count > 0 &&
                   all[other].bound.count > 0 &&
                   hw_cores_overlap(tracking->binding, &all[one].core, &all[other].core);
    return overlap ? other : HW_NOBODY;
}

static void note_if_overlapping(void *context, size_t point, double distance2) {
    (void)distance2;
    const approach *from = context;
    from->job->overlaps[from->candidate] |= overlapping_at(from, point) != HW_NOBODY;
}

static void merge_if_overlapping(void *context, size_t point, double distance2) {
    (void)distance2;
    const approach *from = context;
    stripping *job = from->job;
    const hw_tracking *tracking = job->tracking;
    hw_track_candidate *all = tracking->candidates;
    int32_t one = from->candidate, other = overlapping_at(from, point);
    if (other == HW_NOBODY) return;
    int32_t survivor = outlasts(tracking, one, other) ? one : other, sunk = survivor == one ? other : one;
    if (job->has_grown[sunk]) return; /* The next round sees its new core. */
    if (!job->has_grown[survivor]) {
        job->has_grown[survivor] = true;
        all[survivor].offered = hw_candidate_bound(&all[survivor]);
        all[survivor].first_donor = HW_NOBODY;
    }
    all[sunk].given = hw_candidate_bound(&all[sunk]);
    all[sunk].bound.count = 0;
    add_donor(all, sunk, survivor);
}

static bool can_merge(const hw_track_candidate *candidate) {
    return candidate->bound.count > 0 && candidate->halo != HW_NOBODY;
}

static void visit_neighbours(stripping *job, size_t candidate, void (*visit)(void *, size_t, double)) {
    const hw_tracking *tracking = job->tracking;
    const hw_track_candidate *own = &tracking->candidates[candidate];
    double reach = OVERLAP_REACH * own->core.radius;
    if (can_merge(own))
        hw_search_tree_visit(&job->search.tree, &tracking->store->space,
                             hw_core_point(tracking->binding, &own->core), reach * reach, visit,
                             &(approach){job, (int32_t)candidate});
}

static void look_for_overlap(void *context, size_t candidate, int worker) {
    (void)worker;
    ((stripping *)context)->overlaps[candidate] = false;
    visit_neighbours(context, candidate, note_if_overlapping);
}

static hw_status find_mergers(stripping *job, hw_error *error) {
    const hw_tracking *tracking = job->tracking;
    const hw_track_candidate *all = tracking->candidates;
    hw_store *store = tracking->store;
    hw_particle_set origins = tracking->binding->particles;
    hw_place *places = job->origins.data;
    origins.subset = places;
    for (size_t i = 0; i < tracking->count; i++) {
        job->has_grown[i] = false;
        if (can_merge(&all[i])) places[origins.subset_count++] = all[i].core.origin;
    }
    if (origins.subset_count == 0) return HW_OK;
    HW_TRY(hw_subset_search_build(&job->search, &store->space, &origins, hw_store_compute(store), error));
    /* The mergers depend on their order, so only the search for the few that are due is shared. */
    hw_parallel_for(store->workers, tracking->count, look_for_overlap, job);
    for (size_t i = 0; i < tracking->count; i++)
        if (job->overlaps[i]) visit_neighbours(job, i, merge_if_overlapping);
    return HW_OK;
}

/* Frees the particles of the satellites, or of the centrals, that have grown, and unbinds them afresh. */
static hw_status unbind_grown(stripping *job, bool centrals, size_t *count, hw_error *error) {
    const hw_tracking *tracking = job->tracking;
    const hw_track_candidate *all = tracking->candidates;
    job->batch = job->order.data;
    job->batch_count = 0;
    for (int32_t i = 0; i < (int32_t)tracking->count; i++) {
        if (!job->has_grown[i] || hw_candidate_is_central(tracking, i) != centrals) continue;
        job->batch[job->batch_count++].value = (uint32_t)i;
        hw_tracking_label(tracking, all[i].offered, HW_NOBODY);
        for (int32_t donor = all[i].first_donor; donor != HW_NOBODY; donor = all[donor].next_donor)
            hw_tracking_label(tracking, all[donor].given, HW_NOBODY);
    }
    *count += job->batch_count;
    return unbind_batch(job, error);
}

static hw_status strip(stripping *job, hw_error *error) {
    size_t count = job->tracking->count, grown = 0;
    HW_TRY(hw_buffer_reserve(&job->order, count, 2 * sizeof(hw_keyed), error));
    HW_TRY(hw_buffer_reserve(&job->flags, count, 2 * sizeof(bool), error));
    HW_TRY(hw_buffer_reserve(&job->origins, count, sizeof(hw_place), error));
    job->has_grown = job->flags.data;
    job->overlaps = job->has_grown + count;
    HW_TRY(unbind_by_depth(job, error));
    do {
        grown = 0;
        HW_TRY(find_mergers(job, error));
        HW_TRY(unbind_grown(job, false, &grown, error));
        HW_TRY(unbind_grown(job, true, &grown, error));
    } while (grown > 0);
    return HW_OK;
}

hw_status hw_tracking_strip(hw_tracking *tracking, hw_error *error) {
    stripping job = {.tracking = tracking};
    hw_status status = strip(&job, error);
    hw_subset_search_free(&job.search);
    hw_buffer_free(&job.order);
    hw_buffer_free(&job.flags);
    hw_buffer_free(&job.origins);
    return status;
}
