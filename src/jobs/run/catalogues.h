/* The catalogues and merger trees that a run, or the trees command, leaves in its folder. */
#ifndef HW_JOBS_RUN_CATALOGUES_H
#define HW_JOBS_RUN_CATALOGUES_H

#include "jobs/measures.h"
#include "jobs/run/folder/folder.h"

/* Refuses them if somebody else's file has either name. */
hw_status hw_check_catalogue_names(hw_run_folder *folder, hw_catalogue_files names, hw_error *error);

/* Writes the halos of the context's world, and a tracker's catalogue of it unless that is NULL. The
 * halos are then linked as the tracker's were, so that its rows refer to them. */
hw_status hw_publish_catalogues(hw_context *context, hw_run_folder *folder, hw_catalogue_files names,
                                const hw_subhalos *subhalos, hw_error *error);

hw_status hw_publish_trees(hw_context *context, hw_run_folder *folder, hw_tracker *tracker, hw_error *error);

#endif
