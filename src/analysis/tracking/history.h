/* All that a tracker remembers from one moment to the next. */
#ifndef HW_ANALYSIS_TRACKING_HISTORY_H
#define HW_ANALYSIS_TRACKING_HISTORY_H

#include "base/ranks/ranks.h"
#include "halowell/tracks.h"

/* What is kept of a subhalo of the last moment, beside its node. */
typedef struct hw_live_track {
    double peak_mass, peak_vmax, birth;
    int32_t parent; /* an earlier row of that moment, or HW_NOBODY */
    /* How many ids its source has. The source is the particles that it may keep: its bound ones by rising
     * energy, and then some that it has lost and may win back. No particle is in two sources. */
    uint32_t source_count;
} hw_live_track;

/* All zero is empty. */
typedef struct hw_history {
    hw_buffer moments; /* hw_moment */
    /* hw_merger_node: each moment's in turn, by row. Their only link is the descendant, as a row of the next
     * moment. */
    hw_buffer nodes;
    hw_buffer live;    /* hw_live_track, for each row of the last moment */
    hw_buffer sources; /* uint64: the ids of each live track's source in turn */
    size_t moment_count, node_count, live_count, source_total;
    size_t track_count; /* that were ever begun */
    /* Among ranks each source is on one of them, and has a count of 0 on the others. Only the root keeps the
     * nodes of earlier moments than the last. */
    hw_ranks *ranks;
} hw_history;

/* The nodes of the last moment. */
static inline hw_merger_node *hw_history_last_nodes(const hw_history *history) {
    return history->nodes.data
               ? (hw_merger_node *)history->nodes.data + history->node_count - history->live_count
               : NULL;
}

/* Collective. Gives each rank its part of the root's history, unless it is shared among those ranks already.
 */
hw_status hw_history_share(hw_history *history, hw_ranks *ranks, hw_error *error);

/* Unless this is the root, drops the nodes of earlier moments than the last. */
void hw_history_trim(hw_history *history);

/* Of all the moments, whether or not this rank keeps them. */
uint64_t hw_history_node_total(const hw_history *history);

/* For a history that came from outside: whether its counts agree, and every link and row is in range. */
bool hw_history_is_sound(const hw_history *history);

void hw_history_free(hw_history *history);

#endif
