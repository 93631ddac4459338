/* Gathering the particles of every kind that are within a radius of one of them, through a tree. */
#ifndef HW_ANALYSIS_PROPERTIES_SPHERE_SEARCH_H
#define HW_ANALYSIS_PROPERTIES_SPHERE_SEARCH_H

#include "analysis/properties/radial_profile.h"
#include "analysis/subhalos/binding.h"
#include "analysis/subhalos/workspace.h"
#include "particles/tree/tree.h"

/* All zero is empty. */
typedef struct hw_sphere_search {
    hw_store *store;
    hw_particle_set particles;
    hw_tree tree;
    double widest; /* the greatest radius that may be asked for */
} hw_sphere_search;

/* For radii up to `widest`, or in a box up to half its shortest side if that is less. It lasts until a
 * particle moves. A caller that has a tree of the store as it stands may hand that over in `search`, and it
 * is used if it has every particle. */
hw_status hw_sphere_search_build(hw_sphere_search *search, hw_store *store, double widest, hw_error *error);
void hw_sphere_search_free(hw_sphere_search *search);

typedef struct hw_sphere {
    hw_members members;        /* in an order that does not depend on their slots */
    hw_radial_profile profile; /* in the same order, and not yet accumulated */
    /* Among ranks, the radius out to which the search has every particle; and a wider one that was refused.
     */
    double whole_within, refused;
    hw_workers *workers; /* its workspace's */
    hw_buffer places, spare_places, leaves;
} hw_sphere;

/* A workspace's own sphere. NULL if memory runs out. */
hw_sphere *hw_workspace_sphere(hw_workspace *workspace, hw_error *error);

/* Any number of threads may gather at once, each into its own sphere. A radius beyond `whole_within` is
 * refused with HW_CANCELLED. */
hw_status hw_sphere_gather(hw_sphere *sphere, const hw_sphere_search *search, hw_place centre, double radius,
                           hw_error *error);

/* Leaves only the sphere's members: the particles within the radius of a position, and perhaps a few that are
 * a rounding further. */
hw_status hw_sphere_near(hw_sphere *sphere, const hw_sphere_search *search, const double position[3],
                         double radius, hw_error *error);

#endif
