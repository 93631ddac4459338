#include "jobs/run/catalogues.h"

#include "io/results/halo_writer.h"
#include "io/trees/writer.h"

hw_status hw_check_catalogue_names(hw_run_folder *folder, hw_catalogue_files names, hw_error *error) {
    HW_TRY(hw_run_folder_check_name(folder, names.halos.text, error));
    return hw_run_folder_check_name(folder, names.subhalos.text, error);
}

hw_status hw_publish_catalogues(hw_context *context, hw_run_folder *folder, hw_catalogue_files names,
                                const hw_subhalos *subhalos, hw_error *error) {
    hw_halos_def linking = subhalos ? subhalos->def.halos : (hw_halos_def){0};
    linking.groups_only = false;
    hw_output output;
    HW_TRY(hw_run_folder_create(folder, &output, names.halos.text, error));
    hw_status status = hw_context_halos(context, &linking, &output, error);
    HW_TRY(hw_run_folder_publish(folder, &output, status, error));
    if (!subhalos) return HW_OK;
    context->report->halos.def = linking;
    HW_TRY(hw_run_folder_create(folder, &output, names.subhalos.text, error));
    hw_context_report_subhalos(context, *subhalos);
    status = hw_write_subhalos(&output, context->loading.world, subhalos, true, error);
    return hw_run_folder_publish(folder, &output, status, error);
}

hw_status hw_publish_trees(hw_context *context, hw_run_folder *folder, hw_tracker *tracker, hw_error *error) {
    hw_output output;
    hw_merger_trees trees;
    hw_context_compute(context);
    HW_TRY(hw_context_pause(context, hw_tracker_trees(tracker, &trees, error)));
    hw_tracker_info info = hw_tracker_describe(tracker);
    context->report->has_trees = true;
    context->report->trees =
        (hw_tree_counts){info.moment_count, info.tracks, trees.tree_count, trees.node_count};
    HW_TRY(hw_run_folder_create(folder, &output, HW_MERGER_TREES, error));
    return hw_run_folder_publish(folder, &output, hw_write_trees(&output, info, trees, error), error);
}
