/* Which halo each track is in, and the hierarchy within each halo. */
#include "analysis/tracking/stages.h"

/* A subhalo that had at least this part of the heaviest one's mass may become the central. */
static const double MAJOR_MASS_RATIO = 0.8;

typedef struct locating {
    const hw_tracking *tracking;
    hw_id_index ids;
} locating;

static void locate_source(void *context, size_t number, int worker) {
    (void)worker;
    const locating *job = context;
    const hw_tracking *tracking = job->tracking;
    const int32_t *halo_of = tracking->halo_members.halo_of;
    hw_track_candidate *own = &tracking->candidates[number];
    hw_place *places = own->source.places;
    const uint64_t *ids = (const uint64_t *)tracking->history->sources.data +
                          (places - (hw_place *)tracking->memory.sources.data);
    size_t found = 0, kept = 0;
    for (size_t i = 0; i < own->source.count; i++) {
        places[found] = hw_id_index_find(&job->ids, ids[i]);
        found += places[found] != HW_NOWHERE;
    }
    own->halo = hw_core_vote(tracking->store, (hw_members){places, found}, halo_of, false);
    /* A particle in another halo is that halo's, so that no two halos' subhalos can both have it. */
    for (size_t i = 0; i < found; i++) {
        int32_t halo = halo_of[hw_row_at(tracking->store, places[i])];
        if (halo == own->halo || halo == HW_NOBODY) places[kept++] = places[i];
    }
    own->source.count = kept;
}

static void mark_repeats(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    const locating *job = context;
    for (size_t slot = chunk.first; slot < chunk.first + chunk.count; slot++)
        job->tracking->is_repeat[hw_table_row(chunk.table, slot)] =
            hw_id_index_find(&job->ids, hw_table_id(chunk.table, slot)) != hw_place_of(chunk.kind, slot);
}

static hw_status locate(hw_tracking *tracking, locating *job, hw_error *error) {
    const hw_live_track *live = tracking->history->live.data;
    hw_store *store = tracking->store;
    HW_TRY(hw_halo_members_collect(&tracking->halo_members, store, tracking->halos, error));
    HW_TRY(hw_id_index_build(&job->ids, store, tracking->halos->def.bodies, error));
    HW_TRY(hw_buffer_reserve(&tracking->memory.sources, tracking->history->source_total, sizeof(hw_place),
                             error));
    hw_place *next = tracking->memory.sources.data;
    for (size_t i = 0; i < tracking->count; i++) {
        tracking->candidates[i].source = (hw_members){next, live[i].source_count};
        next += live[i].source_count;
    }
    hw_parallel_for(store->workers, tracking->count, locate_source, job);
    if (!job->ids.has_repeats) return HW_OK;
    HW_TRY(hw_buffer_reserve(&tracking->memory.repeats, hw_store_count(store, HW_ALL_KINDS), sizeof(bool),
                             error));
    tracking->is_repeat = tracking->memory.repeats.data;
    hw_store_for_chunks(store, HW_ALL_KINDS, 0, mark_repeats, job);
    return HW_OK;
}

hw_status hw_tracking_locate_sources(hw_tracking *tracking, hw_error *error) {
    locating job = {.tracking = tracking};
    hw_status status = locate(tracking, &job, error);
    hw_buffer_free(&job.ids.places);
    return status;
}

static void find_core(void *context, size_t number, int worker) {
    (void)worker;
    const hw_tracking *tracking = context;
    hw_track_candidate *own = &tracking->candidates[number];
    own->offered = own->source;
    if (own->source.count > 0) own->core = hw_core_of(tracking->binding, own->source);
}

static double speed2_in_halo(const hw_tracking *tracking, int32_t candidate) {
    const hw_track_candidate *own = &tracking->candidates[candidate];
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double speed = own->core.velocity[axis] - tracking->halos->rows[own->halo].velocity[axis];
        sum += speed * speed;
    }
    return sum;
}

/* The central is the heaviest of the last moment or, of several that were nearly as heavy, the slowest. It
 * then gains all the halo's loose particles, which keeps the choice from swapping back and forth. */
static void choose_centrals(const hw_tracking *tracking, int32_t *heaviest_of) {
    const hw_merger_node *last = hw_history_last_nodes(tracking->history);
    for (size_t halo = 0; halo < tracking->halos->count; halo++)
        tracking->central_of[halo] = heaviest_of[halo] = HW_NOBODY;
    for (int32_t i = 0; i < (int32_t)tracking->count; i++) {
        int32_t halo = tracking->candidates[i].halo;
        if (halo != HW_NOBODY &&
            (heaviest_of[halo] == HW_NOBODY || last[i].mass > last[heaviest_of[halo]].mass))
            tracking->central_of[halo] = heaviest_of[halo] = i;
    }
    for (int32_t i = 0; i < (int32_t)tracking->count; i++) {
        int32_t halo = tracking->candidates[i].halo;
        if (halo != HW_NOBODY && last[i].mass >= MAJOR_MASS_RATIO * last[heaviest_of[halo]].mass &&
            speed2_in_halo(tracking, i) < speed2_in_halo(tracking, tracking->central_of[halo]))
            tracking->central_of[halo] = i;
    }
}

/* A satellite's parent is the nearest of its ancestors that is still in its halo, or else the central. */
static int32_t choose_parent(const hw_tracking *tracking, int32_t candidate) {
    const hw_live_track *live = tracking->history->live.data;
    int32_t halo = tracking->candidates[candidate].halo, parent = live[candidate].parent;
    if (halo == HW_NOBODY || hw_candidate_is_central(tracking, candidate)) return HW_NOBODY;
    while (parent != HW_NOBODY && tracking->candidates[parent].halo != halo) parent = live[parent].parent;
    return parent != HW_NOBODY ? parent : tracking->central_of[halo];
}

hw_status hw_tracking_choose_hierarchy(hw_tracking *tracking, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&tracking->memory.centrals, tracking->halos->count, 2 * sizeof(int32_t), error));
    tracking->central_of = tracking->memory.centrals.data;
    hw_parallel_for(tracking->store->workers, tracking->count, find_core, tracking);
    choose_centrals(tracking, tracking->central_of + tracking->halos->count);
    for (int32_t i = 0; i < (int32_t)tracking->count; i++)
        tracking->candidates[i].parent = choose_parent(tracking, i);
    return HW_OK;
}
