/* What the tests of the tracker share. */
#ifndef TESTS_SUBHALOS_TRACKED_H
#define TESTS_SUBHALOS_TRACKED_H

#include "halowell/tracks.h"
#include "subhalos/mock_halos.h"

/* The caller destroys it. */
hw_tracker *tracker_of(hw_subhalos_def def);

/* Records the world, and checks that no particle is in two subhalos and that the hierarchy is in order. */
hw_subhalos track(hw_tracker *tracker, hw_world *world);

/* The row of a track, or NULL if it has ended. */
const hw_subhalo *row_of_track(const hw_subhalos *subhalos, int32_t track);

/* Checks every link and the order of the nodes, against what the header promises. */
hw_merger_trees checked_trees(hw_tracker *tracker);

saved_world save_tracker(const hw_tracker *tracker);
void assert_same_trackers(const hw_tracker *one, const hw_tracker *other);

#endif
