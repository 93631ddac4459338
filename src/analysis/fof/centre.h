/* A group's centre is its densest member, unless that is in a satellite. The core of the main body is found
 * by the shrinking-sphere method: a sphere is moved to the mean position of the members in it and shrunk, in
 * turn. If the densest member is outside that core, and the core's own densest member has clearly more of the
 * group round it, then that one is the centre. Every member counts alike, whatever its mass. */
#ifndef HW_ANALYSIS_FOF_CENTRE_H
#define HW_ANALYSIS_FOF_CENTRE_H

#include "analysis/fof/densest_kernels.h"

/* Gives an index among the members. */
hw_status hw_group_centre(const hw_group_points *group, size_t *centre, hw_error *error);

#endif
