/* A task for each of many spheres, whose radii are not known beforehand. Among ranks, each runs on the rank
 * that owns its centre, on copies of the particles round it. One that turns out to need a wider sphere than
 * was copied is run again in another round. */
#ifndef HW_ANALYSIS_PROPERTIES_SPHERE_TASKS_H
#define HW_ANALYSIS_PROPERTIES_SPHERE_TASKS_H

#include "analysis/properties/sphere_search.h"

typedef struct hw_sphere_start {
    const double *centre; /* the position of a particle */
    double radius;        /* that the task will ask for first */
    size_t size;          /* about how many particles it will hold */
} hw_sphere_start;

typedef struct hw_sphere_tasks {
    size_t count;
    hw_sphere_start (*start)(void *context, size_t task);
    /* It gathers into the workspace's sphere, and passes on any failure of that. It writes only its result.
     */
    hw_status (*run)(void *context, size_t task, const hw_sphere_search *search, hw_place centre,
                     hw_workspace *workspace, hw_error *error);
    void *context;
    void *results; /* one for each task */
    size_t result_size;
} hw_sphere_tasks;

/* Collective. Every rank gives all the tasks, and gets all the results. The search is of the store, whose
 * particles are in their domains. */
hw_status hw_for_spheres(const hw_sphere_search *search, hw_sphere_tasks tasks, hw_error *error);

#endif
