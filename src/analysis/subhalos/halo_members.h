/* The particles of every kind in each friends-of-friends halo. A particle of a kind that was not linked, such
 * as gas, a star or a black hole, joins the halo of the nearest linked particle within the linking length. */
#ifndef HW_ANALYSIS_SUBHALOS_HALO_MEMBERS_H
#define HW_ANALYSIS_SUBHALOS_HALO_MEMBERS_H

#include "analysis/subhalos/binding.h"
#include "halowell/measures.h"

/* All zero is empty. */
typedef struct hw_halo_members {
    hw_members *of;   /* for each halo; the members are in the order of adding */
    int32_t *halo_of; /* for each particle in the order of adding: its halo, or HW_NOBODY */
    size_t total;     /* of all the halos, whose runs lie one after another */
    hw_buffer runs, places, ends, halos;
} hw_halo_members;

/* Collective. Gives each of this rank's rows its halo, or HW_NOBODY. The halos must be of the store as it
 * stands. */
hw_status hw_halo_labels(hw_store *store, const hw_halos *halos, int32_t *halo_of, hw_error *error);

/* The first makes room. The caller then fills `halo_of`, and the second lists the members. */
hw_status hw_halo_members_begin(hw_halo_members *members, const hw_store *store, size_t halo_count,
                                hw_error *error);
hw_status hw_halo_members_list(hw_halo_members *members, hw_store *store, size_t halo_count, hw_error *error);

/* Collective: those three in turn, for this rank's own particles. */
hw_status hw_halo_members_collect(hw_halo_members *members, hw_store *store, const hw_halos *halos,
                                  hw_error *error);
void hw_halo_members_free(hw_halo_members *members);

#endif
