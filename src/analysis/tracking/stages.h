/* The stages that take a tracker's subhalos from its last moment to a new one, and what they share. */
#ifndef HW_ANALYSIS_TRACKING_STAGES_H
#define HW_ANALYSIS_TRACKING_STAGES_H

#include "analysis/properties/sphere_search.h"
#include "analysis/subhalos/halo_members.h"
#include "analysis/subhalos/unbinding.h"
#include "analysis/tracking/cores.h"
#include "analysis/tracking/history.h"
#include "analysis/tracking/id_index.h"
#include "particles/domains/copies.h"

/* A subhalo that may be in the new catalogue. Those of the last moment come first, in its order, and the
 * newborn follow. Each link is to another candidate, or is HW_NOBODY. */
typedef struct hw_track_candidate {
    int32_t halo;
    int32_t parent;                  /* which is offered the particles that it loses */
    int32_t first_donor, next_donor; /* the chain of those whose particles it is offered */
    int32_t row;                     /* among this rank's rows of the new catalogue */
    int32_t whole_row;               /* in the whole of it */
    hw_members source;               /* what is left of it in this world, outside other halos */
    hw_members offered;              /* its own part of what it is to be unbound from */
    hw_members members;              /* the bound by rising energy, and then the unbound */
    hw_members given;                /* the run of those that it is a donor of */
    hw_place *block;                 /* the memory of the members, where they have their own */
    hw_bound bound;
    hw_core core; /* of the source until it is unbound, and then of the bound members */
} hw_track_candidate;

typedef struct hw_tracking {
    const hw_history *history;
    hw_ranks *ranks;
    hw_store *originals; /* the world's */
    hw_store *store;     /* that the stages work in: the same or, among ranks, the copies' */
    hw_copies copies;
    hw_binding *binding; /* of that store */
    const hw_halos *halos;
    hw_moment moment;
    double now, density_200c;
    hw_sphere_search *spheres;
    hw_halo_members halo_members;
    /* For each particle in the order of adding: whether its id finds another in its place. NULL if none's
     * does. */
    bool *is_repeat;
    hw_track_candidate *candidates;
    size_t count;
    int32_t *central_of; /* for each halo: a candidate */
    /* For each particle in the order of adding: the candidate that it is bound to, and in the end the row. */
    int32_t *bound_to;
    hw_subhalo *rows; /* that were found on this rank, in the catalogue's order */
    size_t row_count;
    int32_t *candidate_of;  /* for each of those */
    hw_subhalo *whole_rows; /* of all the ranks */
    size_t whole_count;
    struct {
        hw_buffer candidates, centrals, sources, offers, bound_to, rows, candidate_of, whole_rows, repeats,
            subhalo_of;
    } memory;
} hw_tracking;

static inline bool hw_candidate_is_central(const hw_tracking *tracking, int32_t candidate) {
    int32_t halo = tracking->candidates[candidate].halo;
    return halo != HW_NOBODY && tracking->central_of[halo] == candidate;
}

static inline void hw_tracking_label(const hw_tracking *tracking, hw_members members, int32_t label) {
    for (size_t i = 0; i < members.count; i++)
        tracking->bound_to[hw_row_at(tracking->store, members.places[i])] = label;
}

static inline hw_members hw_candidate_bound(const hw_track_candidate *candidate) {
    return (hw_members){candidate->members.places, candidate->bound.count};
}

/* Each of these two lists the halos' members, and finds each track's source and halo. The first, in hosts.c,
 * is for a store that has every particle. The second, in ranks/gathering.c, is collective, and makes the
 * copies. */
hw_status hw_tracking_locate_sources(hw_tracking *tracking, hw_error *error);
hw_status hw_tracking_gather_sources(hw_tracking *tracking, hw_error *error);

/* hosts.c: chooses each halo's central, and each satellite's parent. */
hw_status hw_tracking_choose_hierarchy(hw_tracking *tracking, hw_error *error);

/* baryons.c: offers the satellites the gas and the new stars that lie in them. */
hw_status hw_tracking_offer_baryons(hw_tracking *tracking, hw_error *error);

/* stripping.c: unbinds every track, and merges those whose cores overlap. */
hw_status hw_tracking_strip(hw_tracking *tracking, hw_error *error);

/* births.c: searches each halo that has no track for new subhalos. */
hw_status hw_tracking_find_births(hw_tracking *tracking, hw_error *error);

/* catalogue.c: measures the candidates that are bound, and lists them as rows. The newborn have no track. It
 * is collective, as is the next. */
hw_status hw_tracking_make_catalogue(hw_tracking *tracking, hw_error *error);

/* recording.c: gives the newborn their tracks, and adds the moment to the history, whole or not at all. */
hw_status hw_tracking_record(hw_tracking *tracking, hw_history *history, hw_error *error);

#endif
