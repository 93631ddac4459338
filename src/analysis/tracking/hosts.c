/* Which halo each track is in, and the hierarchy within each halo. */
#include "analysis/tracking/stages.h"

/* A subhalo that had at least this part of the heaviest one's mass may become the central. */
static const double MAJOR_MASS_RATIO = 0.8;

static void locate_source(void *context, size_t number, int worker) {
    (void)worker;
    const hw_tracking *self = context;
    const int32_t *halo_of = self->halo_members.halo_of;
    hw_track_candidate *own = &self->candidates[number];
    hw_place *places = own->source.places;
    const uint64_t *ids =
        (const uint64_t *)self->history->sources.data + (places - (hw_place *)self->memory.sources.data);
    size_t found = 0, kept = 0;
    for (size_t i = 0; i < own->source.count; i++) {
        places[found] = hw_id_index_find(&self->ids, ids[i]);
        found += places[found] != HW_NOWHERE;
    }
    own->halo = hw_core_vote(self->store, (hw_members){places, found}, halo_of, false);
    /* A particle in another halo is that halo's, so that no two halos' subhalos can both have it. */
    for (size_t i = 0; i < found; i++) {
        int32_t halo = halo_of[hw_row_at(self->store, places[i])];
        if (halo == own->halo || halo == HW_NOBODY) places[kept++] = places[i];
    }
    own->offered = own->source = (hw_members){places, kept};
    if (kept > 0) own->core = hw_core_of(self->binding, own->source);
}

static double speed2_in_halo(const hw_tracking *self, int32_t candidate) {
    const hw_track_candidate *own = &self->candidates[candidate];
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double speed = own->core.velocity[axis] - self->halos->rows[own->halo].velocity[axis];
        sum += speed * speed;
    }
    return sum;
}

/* The central is the heaviest of the last moment or, of several that were nearly as heavy, the slowest. It
 * then gains all the halo's loose particles, which keeps the choice from swapping back and forth. */
static void choose_centrals(const hw_tracking *self, int32_t *heaviest_of) {
    const hw_merger_node *last = hw_history_last_nodes(self->history);
    for (size_t halo = 0; halo < self->halos->count; halo++)
        self->central_of[halo] = heaviest_of[halo] = HW_NOBODY;
    for (int32_t i = 0; i < (int32_t)self->count; i++) {
        int32_t halo = self->candidates[i].halo;
        if (halo != HW_NOBODY &&
            (heaviest_of[halo] == HW_NOBODY || last[i].mass > last[heaviest_of[halo]].mass))
            self->central_of[halo] = heaviest_of[halo] = i;
    }
    for (int32_t i = 0; i < (int32_t)self->count; i++) {
        int32_t halo = self->candidates[i].halo;
        if (halo != HW_NOBODY && last[i].mass >= MAJOR_MASS_RATIO * last[heaviest_of[halo]].mass &&
            speed2_in_halo(self, i) < speed2_in_halo(self, self->central_of[halo]))
            self->central_of[halo] = i;
    }
}

/* A satellite's parent is the nearest of its ancestors that is still in its halo, or else the central. */
static int32_t choose_parent(const hw_tracking *self, int32_t candidate) {
    const hw_live_track *live = self->history->live.data;
    int32_t halo = self->candidates[candidate].halo, parent = live[candidate].parent;
    if (halo == HW_NOBODY || hw_candidate_is_central(self, candidate)) return HW_NOBODY;
    while (parent != HW_NOBODY && self->candidates[parent].halo != halo) parent = live[parent].parent;
    return parent != HW_NOBODY ? parent : self->central_of[halo];
}

hw_status hw_tracking_find_hosts(hw_tracking *self, hw_error *error) {
    const hw_history *history = self->history;
    const hw_live_track *live = history->live.data;
    HW_TRY(
        hw_buffer_reserve(&self->memory.candidates, history->live_count, sizeof(hw_track_candidate), error));
    HW_TRY(hw_buffer_reserve(&self->memory.sources, history->source_total, sizeof(hw_place), error));
    HW_TRY(hw_buffer_reserve(&self->memory.centrals, self->halos->count, 2 * sizeof(int32_t), error));
    self->candidates = self->memory.candidates.data;
    self->central_of = self->memory.centrals.data;
    self->count = history->live_count;
    hw_place *next = self->memory.sources.data;
    for (size_t i = 0; i < self->count; i++) {
        self->candidates[i] =
            (hw_track_candidate){.first_donor = HW_NOBODY, .source = {next, live[i].source_count}};
        next += live[i].source_count;
    }
    hw_parallel_for(self->store->workers, self->count, locate_source, self);
    choose_centrals(self, self->central_of + self->halos->count);
    for (int32_t i = 0; i < (int32_t)self->count; i++) self->candidates[i].parent = choose_parent(self, i);
    return HW_OK;
}
