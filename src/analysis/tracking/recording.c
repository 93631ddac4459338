/* What a moment leaves in the history: its nodes, the last moment's descendants, and the new sources. */
#include "analysis/properties/overdensity.h"
#include "analysis/tracking/stages.h"
#include "base/maths.h"

/* A source is at most this many times its subhalo's bound particles, or debris would swamp the unbinding. */
enum { MOST_SOURCE_PER_BOUND = 3 };

static const double MOST_SATELLITE_SHARE = 0.4;

typedef struct recording {
    hw_tracking *tracking;
    hw_buffer claims; /* bool, for each particle in the order of adding: whether a source has it */
    hw_buffer live, sources, starts, descendants;
    hw_buffer seeds, m200c; /* for each central */
} recording;

/* Moves the members from `first` on that no source has yet to the front of them, and returns where they end.
 */
static size_t claim(const recording *job, hw_place *places, size_t first, size_t end) {
    const hw_tracking *tracking = job->tracking;
    bool *claimed = job->claims.data;
    size_t kept = first;
    for (size_t i = first; i < end; i++) {
        bool *own = &claimed[hw_row_at(tracking->store, places[i])];
        if (!*own) places[kept++] = places[i];
        *own = true;
    }
    return kept;
}

/* A particle that shares its id with another, which the id would find in its place, cannot be followed. */
static void drop_repeats(const hw_tracking *tracking, hw_members *members) {
    size_t kept = 0;
    for (size_t i = 0; i < members->count; i++) {
        hw_place place = members->places[i];
        if (!tracking->is_repeat[hw_row_at(tracking->store, place)]) members->places[kept++] = place;
    }
    members->count = kept;
}

/* Two cores in a major merger share one envelope, which either could bind. If the satellite could win all
 * that back, the two would take turns as the central. So it may grow to only a part of what the two have. */
static size_t most_source(const hw_subhalo *own, const hw_subhalo *central) {
    uint64_t most = MOST_SOURCE_PER_BOUND * own->members;
    if (own == central) return (size_t)most;
    uint64_t share = (uint64_t)(MOST_SATELLITE_SHARE * (double)(own->members + central->members));
    return (size_t)HW_MAX(own->members, HW_MIN(most, share));
}

/* Cuts the members of a halo's subhalos down to their sources. Each keeps its most bound particles. For the
 * others the lighter subhalos come first, so that a satellite can win back what it has lost to its host. */
static void choose_sources(void *context, size_t central, int worker) {
    (void)worker;
    const recording *job = context;
    const hw_tracking *tracking = job->tracking;
    if (!tracking->rows[central].central) return;
    size_t end = central;
    do {
        const hw_track_candidate *own = &tracking->candidates[tracking->candidate_of[end]];
        claim(job, own->members.places, 0, HW_MIN(own->bound.count, HW_CORE_SIZE));
    } while (++end < tracking->row_count && !tracking->rows[end].central);
    for (size_t row = end; row-- > central;) {
        hw_track_candidate *own = &tracking->candidates[tracking->candidate_of[row]];
        own->members.count =
            claim(job, own->members.places, HW_MIN(own->bound.count, HW_CORE_SIZE),
                  HW_MIN(own->members.count, most_source(&tracking->rows[row], &tracking->rows[central])));
        if (tracking->is_repeat) drop_repeats(tracking, &own->members);
    }
}

static void write_source(void *context, size_t row, int worker) {
    (void)worker;
    const recording *job = context;
    const hw_tracking *tracking = job->tracking;
    const hw_track_candidate *own = &tracking->candidates[tracking->candidate_of[row]];
    hw_members source = own->members;
    uint64_t *ids = (uint64_t *)job->sources.data + ((const size_t *)job->starts.data)[row];
    for (size_t i = 0; i < source.count; i++) ids[i] = hw_id_at(tracking->store, source.places[i]);
    ((hw_live_track *)job->live.data)[own->whole_row].source_count = (uint32_t)source.count;
}

static hw_status make_sources(recording *job, size_t *total, hw_error *error) {
    const hw_tracking *tracking = job->tracking;
    size_t particles = hw_store_count(tracking->store, HW_ALL_KINDS), rows = tracking->row_count;
    HW_TRY(hw_buffer_reserve(&job->claims, particles, sizeof(bool), error));
    HW_TRY(hw_buffer_reserve(&job->starts, rows, sizeof(size_t), error));
    HW_TRY(hw_buffer_reserve(&job->live, tracking->whole_count, sizeof(hw_live_track), error));
    for (size_t row = 0; row < tracking->whole_count; row++) {
        const hw_subhalo *own = &tracking->whole_rows[row];
        ((hw_live_track *)job->live.data)[row] =
            (hw_live_track){own->peak_mass, own->peak_vmax, own->birth, .parent = own->parent};
    }
    hw_parallel_fill(tracking->store->workers, job->claims.data, 0, particles * sizeof(bool));
    hw_parallel_for(tracking->store->workers, rows, choose_sources, job);
    for (size_t row = 0; row < rows; row++) {
        ((size_t *)job->starts.data)[row] = *total;
        *total += tracking->candidates[tracking->candidate_of[row]].members.count;
    }
    HW_TRY(hw_buffer_reserve(&job->sources, *total, sizeof(uint64_t), error));
    hw_parallel_for(tracking->store->workers, rows, write_source, job);
    return HW_OK;
}

static hw_status measure_spheres(recording *job, hw_error *error) {
    const hw_tracking *tracking = job->tracking;
    HW_TRY(hw_buffer_reserve(&job->seeds, tracking->whole_count, sizeof(hw_sphere_seed), error));
    HW_TRY(hw_buffer_reserve(&job->m200c, tracking->whole_count, sizeof(double), error));
    hw_sphere_seed *seeds = job->seeds.data;
    size_t count = 0;
    for (size_t row = 0; row < tracking->whole_count; row++) {
        const hw_subhalo *own = &tracking->whole_rows[row];
        if (!own->central) continue;
        seeds[count++] = (hw_sphere_seed){{own->position[0], own->position[1], own->position[2]},
                                          own->mass,
                                          tracking->halos->def.bodies,
                                          own->halo == HW_NOBODY ? own->members
                                                                 : tracking->halos->rows[own->halo].members};
    }
    return hw_overdensity_masses(tracking->spheres, tracking->originals, tracking->density_200c, seeds, count,
                                 job->m200c.data, error);
}

static hw_merger_node node_of(const hw_tracking *tracking, size_t row) {
    const hw_subhalo *from = &tracking->whole_rows[row];
    hw_merger_node node = {
        .mass = from->mass,
        .halo_mass = from->central && from->halo != HW_NOBODY ? tracking->halos->rows[from->halo].mass : 0,
        .most_bound_id = from->most_bound_id,
        .vmax = (float)from->vmax,
        .rmax = (float)from->rmax,
        .half_mass_radius = (float)from->half_mass_radius,
        .velocity_dispersion = (float)from->velocity_dispersion,
        .members = (uint32_t)from->members,
        .track = from->track,
        .moment = (int32_t)tracking->history->moment_count,
        .row = (int32_t)row,
        .halo = from->halo,
        .descendant = HW_NOBODY,
    };
    for (int axis = 0; axis < 3; axis++) {
        node.position[axis] = from->position[axis];
        node.velocity[axis] = (float)from->velocity[axis];
        node.angular_momentum[axis] = (float)from->angular_momentum[axis];
    }
    return node;
}

/* A track that has ended, by sinking or by disruption, descends to the subhalo that has most of its core.
 * Each value is 1 more than the row, so that the ranks without the track add nothing. */
static hw_status find_descendants(recording *job, hw_error *error) {
    const hw_tracking *tracking = job->tracking;
    size_t count = tracking->history->live_count;
    HW_TRY(hw_buffer_reserve(&job->descendants, count, sizeof(uint64_t), error));
    uint64_t *descendants = job->descendants.data;
    for (size_t i = 0; i < count; i++) {
        const hw_track_candidate *own = &tracking->candidates[i];
        int64_t row = own->row != HW_NOBODY
                          ? own->whole_row
                          : hw_core_vote(tracking->store, own->source, tracking->bound_to, true);
        descendants[i] = (uint64_t)(row + 1);
    }
    hw_ranks_reduce(tracking->ranks, descendants, count, HW_SUM);
    return hw_ranks_status(tracking->ranks, error);
}

static void add_nodes(const recording *job, hw_history *history) {
    hw_tracking *tracking = job->tracking;
    const uint64_t *descendants = job->descendants.data;
    const double *m200c = job->m200c.data;
    hw_merger_node *last = hw_history_last_nodes(history), *next = last + history->live_count;
    for (size_t i = 0; i < history->live_count; i++) last[i].descendant = (int32_t)descendants[i] - 1;
    for (size_t row = 0; row < tracking->whole_count; row++) {
        hw_subhalo *own = &tracking->whole_rows[row];
        if (own->track == HW_NOBODY) own->track = (int32_t)history->track_count++;
        next[row] = node_of(tracking, row);
        /* This turns a mass that is not a number into 0. */
        if (own->central) next[row].m200c = fmax(*m200c++, 0);
    }
    history->node_count += tracking->whole_count;
    history->live_count = tracking->whole_count;
    tracking->moment.subhalos = tracking->whole_count;
    ((hw_moment *)history->moments.data)[history->moment_count++] = tracking->moment;
    hw_history_trim(history);
}

static void swap_buffers(hw_buffer *one, hw_buffer *other) {
    hw_buffer spare = *one;
    *one = *other;
    *other = spare;
}

static hw_status record(recording *job, hw_history *history, hw_error *error) {
    uint64_t nodes = (uint64_t)history->node_count + job->tracking->whole_count;
    if (nodes > INT32_MAX)
        return HW_FAIL(error, HW_UNSUPPORTED, "merger trees can have at most %d nodes", INT32_MAX);
    size_t total = 0;
    HW_TRY(measure_spheres(job, error));
    HW_TRY(make_sources(job, &total, error));
    HW_TRY(hw_buffer_grow(&history->nodes, nodes, history->node_count, sizeof(hw_merger_node), error));
    HW_TRY(hw_buffer_grow(&history->moments, history->moment_count + 1, history->moment_count,
                          sizeof(hw_moment), error));
    /* This is the last call that can fail, and it does so on every rank or on none. */
    HW_TRY(find_descendants(job, error));
    add_nodes(job, history);
    swap_buffers(&history->live, &job->live);
    swap_buffers(&history->sources, &job->sources);
    history->source_total = total;
    return HW_OK;
}

hw_status hw_tracking_record(hw_tracking *tracking, hw_history *history, hw_error *error) {
    recording job = {.tracking = tracking};
    hw_status status = record(&job, history, error);
    hw_buffer *buffers[] = {&job.claims,      &job.live,  &job.sources, &job.starts,
                            &job.descendants, &job.seeds, &job.m200c};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
    return status;
}
