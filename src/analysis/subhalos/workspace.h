/* Sharing groups of very different sizes among threads. Small groups run side by side, each on one thread.
 * Large ones run in turn, each on all the threads. */
#ifndef HW_ANALYSIS_SUBHALOS_WORKSPACE_H
#define HW_ANALYSIS_SUBHALOS_WORKSPACE_H

#include "particles/store.h"

/* The threads and the memory for the work on one group. */
typedef struct hw_workspace hw_workspace;

hw_compute hw_workspace_compute(hw_workspace *workspace);

/* A user of workspaces defines one of these, whose address is the key to its state in each. */
typedef struct hw_workspace_state {
    size_t size;
    void (*free)(void *state); /* frees what the state holds, but not the state itself */
} hw_workspace_state;

/* That state, which is all zero at first and is kept from group to group. NULL if memory runs out. */
void *hw_workspace_get(hw_workspace *workspace, const hw_workspace_state *type, hw_error *error);

typedef struct hw_group_tasks {
    size_t count;
    size_t (*size)(void *context, size_t group); /* in particles; no task may change it */
    hw_status (*run)(void *context, size_t group, hw_workspace *workspace, hw_error *error);
    void *context;
} hw_group_tasks;

/* Runs a task for each group, in any order. */
hw_status hw_for_groups(hw_compute compute, hw_group_tasks tasks, hw_error *error);

/* The same from inside a task, on its workspace's threads. The inner tasks may get that very workspace. */
hw_status hw_for_subgroups(hw_workspace *workspace, hw_group_tasks tasks, hw_error *error);

#endif
