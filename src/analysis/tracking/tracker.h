/* The history-based subhalo finder, by the method of HBT+ (Han et al. 2018) and HBT-HERONS (Forouhar Moreno
 * et al. 2025), as HBT-HERONS' manual describes it. A subhalo is born as a halo's central, when it is easy to
 * find. Once it falls into another halo, it is whatever stays bound of the particles that it brought. */
#ifndef HW_ANALYSIS_TRACKING_TRACKER_H
#define HW_ANALYSIS_TRACKING_TRACKER_H

#include "analysis/properties/sphere_search.h"
#include "analysis/tracking/merger_trees.h"

/* What the worlds of one series have in common. */
typedef struct hw_series {
    double size[3]; /* all 0 for an open world */
    hw_units units;
    hw_cosmology cosmology;
    uint64_t expanding; /* 0 or 1; this wide so that the struct has no padding, and can be saved whole */
} hw_series;

/* All zero but for the definition is a tracker that has seen nothing. */
struct hw_tracker {
    hw_subhalos_def def;
    hw_series series;
    hw_history history;
    hw_forest forest;
    hw_buffer rows, subhalo_of; /* of the last catalogue that was asked for */
};

/* A world as the tracker needs it. The halos and the binding are of the store as it stands. */
typedef struct hw_tracked_world {
    hw_store *store;
    const hw_halos *halos;
    const hw_binding *binding;
    hw_moment moment;
    double now;                /* the scale factor where space expands, else the time */
    double density_200c;       /* 0 if it is not known */
    hw_sphere_search *spheres; /* not yet built, but it may hold the tree that the halos were linked on */
} hw_tracked_world;

/* Among ranks this is collective, and every rank gets the whole catalogue.
 * It follows the subhalos to that world. Unless `subhalos` is NULL, it fills its arrays and their counts. */
hw_status hw_tracker_follow(hw_tracker *tracker, hw_tracked_world world, bool record, hw_subhalos *subhalos,
                            hw_error *error);

#endif
