/* Brings each friends-of-friends group whole to one rank. Each rank links its own particles together with the
 * ghosts round its domain, which gives fragments of groups. Fragments that share a particle then pass the
 * least of their labels to each other until none changes (connected components by label propagation). */
#ifndef HW_ANALYSIS_FOF_WHOLE_GROUPS_H
#define HW_ANALYSIS_FOF_WHOLE_GROUPS_H

#include "halowell/measures.h"
#include "particles/domains/copies.h"

/* Collective. The definition is settled. Of the groups that are large enough, each rank's copies hold some
 * whole and nothing of the others, so linking them gives those groups again. It may move the store's
 * particles between ranks. */
hw_status hw_whole_groups_fetch(hw_copies *copies, hw_store *store, const hw_halos_def *def, hw_error *error);

#endif
