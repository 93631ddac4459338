/* Following subhalos through time by their particles, and their merger trees. A tracker is shown one world
 * after another: the moments of a run, or the snapshots of a series. It knows particles by their ids, so
 * their order may differ, and they may come and go. Use a tracker from one thread at a time. */
#ifndef HALOWELL_TRACKS_H
#define HALOWELL_TRACKS_H

#include "halowell/subhalos.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hw_tracker hw_tracker;

/* The definition is as for hw_subhalos_find. It holds for every moment, and is checked at each. */
HW_API hw_status hw_tracker_create(const hw_subhalos_def *def, hw_tracker **tracker, hw_error *error);
HW_API void hw_tracker_destroy(hw_tracker *tracker);

/* Follows the subhalos to this world, on its threads, and records it as the next moment. The world must have
 * the last one's box and units, and may not be earlier. If the call fails, the history is as it was. The
 * tracker owns the catalogue's arrays until its next update or preview. With NULL for `subhalos` it keeps
 * none, which saves memory. Subhalos that are in no halo come last, each as a central. */
HW_API hw_status hw_tracker_update(hw_tracker *tracker, hw_world *world, hw_subhalos *subhalos,
                                   hw_error *error);

/* The catalogue that an update would give, but nothing is recorded, so that an output between two moments
 * changes no later result. A subhalo that no moment has had yet has the track HW_NOBODY. */
HW_API hw_status hw_tracker_preview(hw_tracker *tracker, hw_world *world, hw_subhalos *subhalos,
                                    hw_error *error);

typedef struct hw_moment {
    double a, time;    /* as in hw_world_info */
    uint64_t subhalos; /* in its catalogue */
} hw_moment;

typedef struct hw_tracker_info {
    const hw_moment *moments; /* earliest first; the tracker owns them until its next update */
    size_t moment_count;
    uint64_t tracks; /* that were ever begun; their ids run from 0 */
    uint64_t nodes;  /* the subhalos of all the moments */

    /* Of the worlds that it has recorded; all 0 before the first. */
    double size[3]; /* all 0 for an open world */
    hw_units units;
    hw_cosmology cosmology;
    bool expanding;
} hw_tracker_info;

HW_API hw_tracker_info hw_tracker_describe(const hw_tracker *tracker);

/* ---- Merger trees ---- */

/* A subhalo at one moment. Its measures are those of its hw_subhalo. */
typedef struct hw_merger_node {
    double position[3];
    double mass;
    double halo_mass; /* of its friends-of-friends halo, for a central that has one; else 0 */
    double m200c;     /* about a central, where the units and the cosmology give one; else 0 */
    uint64_t most_bound_id;
    float velocity[3];
    float angular_momentum[3]; /* for a unit of mass */
    float vmax, rmax, half_mass_radius, velocity_dispersion;
    uint32_t members;
    int32_t track;
    int32_t moment;
    int32_t row;  /* in that moment's catalogue */
    int32_t halo; /* the row of its friends-of-friends halo at that moment, or HW_NOBODY */

    /* Each link is an index among the nodes of the same tree, or HW_NOBODY. A descendant is at the next
     * moment. A node's progenitors are its main one, which is on its own track if that began earlier, and
     * then the chain of next_progenitor, by falling mass. The subhalos of one halo are chained likewise, from
     * its central. */
    int32_t descendant, main_progenitor, next_progenitor;
    int32_t central, next_in_halo;
} hw_merger_node;

/* All the nodes that are joined by descent or by sharing a halo, as in GADGET-4. */
typedef struct hw_merger_tree {
    uint64_t first, count; /* its run of the nodes: the latest moment first, and each moment's by row */
} hw_merger_tree;

typedef struct hw_merger_trees {
    const hw_merger_tree *trees; /* in the order of their first nodes: the latest first, and then by row */
    size_t tree_count;
    const hw_merger_node *nodes;
    size_t node_count;
} hw_merger_trees;

/* The history so far. The tracker owns the arrays until this call or an update is next made. */
HW_API hw_status hw_tracker_trees(hw_tracker *tracker, hw_merger_trees *trees, hw_error *error);

/* ---- Saving ---- */

/* Sets *size to the bytes needed, and writes them unless `bytes` is NULL. They hold the definition too. */
HW_API hw_status hw_tracker_save(const hw_tracker *tracker, void *bytes, size_t capacity, size_t *size,
                                 hw_error *error);

/* Makes a tracker that goes on bit for bit as the saved one would. Damaged bytes are refused. */
HW_API hw_status hw_tracker_restore(const void *bytes, size_t size, hw_tracker **tracker, hw_error *error);

#ifdef __cplusplus
}
#endif
#endif
