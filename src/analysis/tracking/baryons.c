/* A satellite can only lose dark matter, but it can gain gas, and stars form in it with ids that no source
 * has. Each such particle is offered to the subhalo that holds it most deeply, in a model of the potentials
 * that is fitted to the last moment's mass and Vmax. Unbinding then decides whether it stays. */
#include "analysis/tracking/stages.h"
#include "particles/tree/subset_search.h"

/* How far a satellite reaches, in half-mass radii. */
static const double REACH = 4;

/* The potential at the centre of an NFW halo, over its Vmax squared. */
static const double CENTRAL_DEPTH = 4.6;

typedef struct offering {
    hw_tracking *tracking;
    hw_subset_search search; /* over the particles that may be offered */
    hw_buffer loose, choices, has_satellites;
    int32_t *taker_of; /* for each of those, in the search's order: a satellite, or HW_NOBODY */
    float *best_hold;
} offering;

/* The binding energy as a part of the central depth, over Vmax. The last factor favours the smaller subhalo,
 * whose phase-space density is the greater. It is not positive for a particle that is unbound. */
static float hold_on(const hw_tracking *tracking, int32_t candidate, hw_place place) {
    const hw_binding *binding = tracking->binding;
    const hw_merger_node *last = &hw_history_last_nodes(tracking->history)[candidate];
    const hw_core *core = &tracking->candidates[candidate].core;
    double apart[3], distance2 = 0, speed2 = 0, vmax = last->vmax;
    hw_set_separation(&binding->particles, &binding->store->space, core->origin, place, apart);
    for (int axis = 0; axis < 3; axis++) {
        double speed = hw_peculiar_velocity(binding, place, axis) - core->velocity[axis];
        distance2 += (apart[axis] - core->offset[axis]) * (apart[axis] - core->offset[axis]);
        speed2 += speed * speed;
    }
    double depth = 1 / (binding->a * sqrt(distance2) / (binding->gravity * last->mass) +
                        1 / (CENTRAL_DEPTH * vmax * vmax));
    return (float)((depth - speed2 / 2) / (vmax * vmax * vmax));
}

typedef struct bid {
    const offering *job;
    int32_t satellite;
} bid;

static void bid_for(void *context, size_t point, double distance2) {
    (void)distance2;
    const bid *own = context;
    const offering *job = own->job;
    const hw_tracking *tracking = job->tracking;
    hw_place place = job->search.sorted.places[point];
    int32_t halo = tracking->candidates[own->satellite].halo;
    if (tracking->halo_members.halo_of[hw_row_at(tracking->store, place)] != halo) return;
    float hold = hold_on(tracking, own->satellite, place);
    if (!(hold > job->best_hold[point]) || hold <= hold_on(tracking, tracking->central_of[halo], place))
        return;
    job->best_hold[point] = hold;
    job->taker_of[point] = own->satellite;
}

/* The baryons of the halos with satellites that are in no source, and the gas of their centrals. */
static hw_status list_loose(offering *job, hw_particle_set *loose, hw_error *error) {
    const hw_tracking *tracking = job->tracking;
    HW_TRY(hw_buffer_reserve(&job->has_satellites, tracking->halos->count, sizeof(bool), error));
    HW_TRY(hw_buffer_reserve(&job->loose, tracking->halo_members.total, sizeof(hw_place), error));
    bool *has_satellites = memset(job->has_satellites.data, 0, tracking->halos->count * sizeof(bool));
    for (size_t i = 0; i < tracking->count; i++) {
        const hw_track_candidate *own = &tracking->candidates[i];
        if (own->parent != HW_NOBODY) has_satellites[own->halo] = true;
        hw_tracking_label(tracking, own->source, (int32_t)i);
    }
    hw_place *places = job->loose.data;
    for (size_t halo = 0; halo < tracking->halos->count; halo++) {
        hw_members members = tracking->halo_members.of[halo];
        for (size_t i = 0; has_satellites[halo] && i < members.count; i++) {
            hw_place place = members.places[i];
            if (hw_place_kind(place) == HW_DARK) continue;
            int32_t source = tracking->bound_to[hw_row_at(tracking->store, place)];
            if (source == HW_NOBODY || (hw_is_gas(place) && source == tracking->central_of[halo]))
                places[loose->subset_count++] = place;
        }
    }
    loose->subset = places;
    for (size_t i = 0; i < tracking->count; i++)
        hw_tracking_label(tracking, tracking->candidates[i].source, HW_NOBODY);
    return HW_OK;
}

static void choose_takers(const offering *job) {
    const hw_tracking *tracking = job->tracking;
    const hw_merger_node *last = hw_history_last_nodes(tracking->history);
    for (size_t i = 0; i < job->search.sorted.count; i++) {
        job->taker_of[i] = HW_NOBODY;
        job->best_hold[i] = 0;
    }
    for (size_t i = 0; i < tracking->count; i++) {
        const hw_track_candidate *own = &tracking->candidates[i];
        if (own->parent == HW_NOBODY) continue;
        double reach = REACH * last[i].half_mass_radius;
        hw_search_tree_visit(&job->search.tree, &tracking->store->space,
                             hw_core_point(tracking->binding, &own->core), reach * reach, bid_for,
                             &(bid){job, (int32_t)i});
    }
}

/* Each satellite's offer becomes its source, followed by what it has taken. */
static hw_status extend_offers(const offering *job, hw_error *error) {
    hw_tracking *tracking = job->tracking;
    const hw_sorted *loose = &job->search.sorted;
    HW_TRY(hw_buffer_reserve(&tracking->memory.offers, hw_store_count(tracking->store, HW_ALL_KINDS),
                             sizeof(hw_place), error));
    for (size_t i = 0; i < loose->count; i++)
        if (job->taker_of[i] != HW_NOBODY) tracking->candidates[job->taker_of[i]].offered.count++;
    hw_place *next = tracking->memory.offers.data;
    for (hw_track_candidate *own = tracking->candidates; own < tracking->candidates + tracking->count;
         own++) {
        if (own->offered.count == own->source.count) continue;
        own->offered.places = memcpy(next, own->source.places, own->source.count * sizeof *next);
        next += own->offered.count;
        own->offered.count = own->source.count;
    }
    for (size_t i = 0; i < loose->count; i++) {
        if (job->taker_of[i] == HW_NOBODY) continue;
        hw_members *offered = &tracking->candidates[job->taker_of[i]].offered;
        offered->places[offered->count++] = loose->places[i];
    }
    return HW_OK;
}

static hw_status offer(offering *job, hw_error *error) {
    hw_store *store = job->tracking->store;
    hw_particle_set loose = job->tracking->binding->particles;
    HW_TRY(list_loose(job, &loose, error));
    if (loose.subset_count == 0) return HW_OK;
    HW_TRY(hw_subset_search_build(&job->search, &store->space, &loose, hw_store_compute(store), error));
    HW_TRY(hw_buffer_reserve(&job->choices, loose.subset_count, sizeof(int32_t) + sizeof(float), error));
    job->taker_of = job->choices.data;
    job->best_hold = (float *)job->choices.data + loose.subset_count;
    choose_takers(job);
    return extend_offers(job, error);
}

hw_status hw_tracking_offer_baryons(hw_tracking *tracking, hw_error *error) {
    if (hw_store_count(tracking->store, HW_ALL_KINDS & ~HW_KIND_BIT(HW_DARK)) == 0) return HW_OK;
    offering job = {.tracking = tracking};
    hw_status status = offer(&job, error);
    hw_subset_search_free(&job.search);
    hw_buffer_free(&job.loose);
    hw_buffer_free(&job.choices);
    hw_buffer_free(&job.has_satellites);
    return status;
}
