#include "io/snapshot/scan.h"

#include <inttypes.h>

#include "io/notes.h"

enum { MASS_SAMPLE = 1024 };

/* Neutrinos stream freely, so they are never linked or counted, and a run has them as a smooth background. */
static void set_neutrinos_aside(hw_snapshot_file *file) {
    if (!file->header.is_swift) return;
    file->header.neutrinos = file->counts[HW_SWIFT_NEUTRINOS];
    file->counts[HW_SWIFT_NEUTRINOS] = 0;
    file->header.totals[HW_SWIFT_NEUTRINOS] = file->header.own_counts[HW_SWIFT_NEUTRINOS] = 0;
}

hw_status hw_for_snapshot_files(const hw_snapshot_file_calls *calls, const hw_series *series,
                                hw_snapshot_file_task *task, void *context, hw_error *error) {
    for (int number = 0; number < series->count; number++) {
        char path[HW_PATH_SIZE];
        hw_snapshot_file file = {0};
        hw_status status = calls->open(&file, hw_series_path(series, number, path), error);
        if (status == HW_OK) set_neutrinos_aside(&file);
        if (status == HW_OK) status = task(context, &file, error);
        calls->close(&file);
        HW_TRY(series->count > 1 ? hw_error_at(error, status, "its part %s", path) : status);
    }
    return HW_OK;
}

static hw_status take_header(void *context, hw_snapshot_file *file, hw_error *error) {
    (void)error;
    hw_scan *scan = context;
    scan->header = file->header;
    scan->header.neutrinos = 0; /* until every file is counted */
    return HW_OK;
}

static bool differ(double one, double other) {
    return one != other && !(isnan(one) && isnan(other));
}

static hw_status sample_masses(hw_scan *scan, hw_snapshot_file *file, int type, hw_error *error) {
    const hw_stored_property *property = &file->properties[type][HW_PROPERTY_MASSES];
    double *mean = &scan->header.mean_masses[type];
    *mean = property->present ? 0 : file->header.masses[type];
    if (!property->present) return HW_OK;
    hw_gadget_batch *batch = scan->scratch;
    batch->first = 0;
    batch->count = (size_t)HW_MIN(file->counts[type], MASS_SAMPLE);
    HW_TRY(scan->calls->read(file, type, HW_PROPERTY_MASSES, batch, error));
    for (size_t i = 0; i < batch->count; i++) *mean += batch->masses[i] / (double)batch->count;
    return HW_OK;
}

/* Only a file that may have a zoom's coarse matter as type 4 or 5 needs them. */
static hw_status take_mean_masses(void *context, hw_snapshot_file *file, hw_error *error) {
    static const int types[] = {HW_GADGET_DARK, HW_GADGET_STARS, HW_GADGET_WELLS};
    hw_scan *scan = context;
    for (size_t i = 0; i < HW_COUNT_OF(types); i++)
        if (file->counts[types[i]] > 0 && scan->header.mean_masses[types[i]] == 0)
            HW_TRY(sample_masses(scan, file, types[i], error));
    return HW_OK;
}

static bool has_unexplained_type(const hw_scan *scan) {
    for (int type = HW_GADGET_STARS; type <= HW_GADGET_WELLS; type++)
        if (scan->counts[type] > 0 && !scan->header.has_subgrid_data[type])
            return scan->counts[HW_GADGET_DARK] > 0;
    return false;
}

static hw_status add_file(void *context, hw_snapshot_file *file, hw_error *error) {
    hw_scan *scan = context;
    const hw_snapshot_header *first = &scan->header, *own = &file->header;
    const char *differing = differ(own->clock.now, first->clock.now)       ? "time"
                            : differ(own->def.size[0], first->def.size[0]) ? "box"
                            : differ(own->files, first->files)             ? "count of files"
                                                                           : NULL;
    if (differing)
        return HW_FAIL(error, HW_BAD_INPUT, "it states another %s, so it belongs to another snapshot",
                       differing);
    scan->header.neutrinos += own->neutrinos;
    for (int type = 0; type < HW_MOST_GADGET_TYPES; type++) {
        if (file->counts[type] == 0) continue;
        scan->header.has_subgrid_data[type] |= own->has_subgrid_data[type];
        HW_TRY(hw_loading_check_count(scan->loading, file->counts[type], error));
        scan->counts[type] += file->counts[type];
        scan->count += file->counts[type];
        for (hw_property_name name = 0; name < HW_PROPERTY_COUNT; name++)
            scan->lacks[name] |= !file->properties[type][name].present;
        if (!file->properties[type][HW_PROPERTY_MASSES].present && own->masses[type] == 0)
            return HW_FAIL(error, HW_BAD_INPUT, "%s has no Masses, and no entry in the MassTable",
                           HW_GADGET_GROUPS[type]);
    }
    return HW_OK;
}

/* A count of 0 is often one that was never filled in. */
static bool count_agrees(double claimed, uint64_t count) {
    return claimed == 0 || claimed == (double)count;
}

/* A cut-out's header is often its parent's. In a series the totals are the only sign that it is whole, but
 * for a type such as TNG's tracers, which has no positions. */
static hw_status check_totals(const hw_scan *scan, const hw_loading *loading, hw_error *error) {
    for (int type = 0; type < HW_MOST_GADGET_TYPES; type++) {
        double claimed = scan->header.totals[type];
        if (loading->series.count == 1 && count_agrees(claimed, scan->counts[type]))
            claimed = scan->header.own_counts[type];
        if (count_agrees(claimed, scan->counts[type])) continue;
        if (loading->series.count > 1 && scan->counts[type] > 0)
            return HW_FAIL(
                error, HW_BAD_INPUT,
                "its header claims %.0f particles of type %d in all, but its %d files hold %" PRIu64, claimed,
                type, loading->series.count, scan->counts[type]);
        hw_note(loading->report, "%s: its header claims %.0f particles of type %d, but it holds %" PRIu64,
                loading->job->input, claimed, type, scan->counts[type]);
    }
    return HW_OK;
}

hw_status hw_snapshot_scan(hw_scan *scan, hw_loading *loading, hw_error *error) {
    scan->loading = loading;
    HW_TRY(hw_for_snapshot_files(scan->calls, &loading->series, take_header, scan, error));
    HW_TRY(hw_series_count(&loading->series, scan->header.files, error));
    HW_TRY(hw_for_snapshot_files(scan->calls, &loading->series, add_file, scan, error));
    if (scan->count == 0)
        return HW_FAIL(error, HW_BAD_INPUT,
                       scan->header.is_binary
                           ? "it holds no particles"
                           : "it has no PartType group with particles; a group catalogue is not a snapshot");
    HW_TRY(check_totals(scan, loading, error));
    if (has_unexplained_type(scan))
        HW_TRY(hw_for_snapshot_files(scan->calls, &loading->series, take_mean_masses, scan, error));
    return hw_loading_check_count(loading, scan->count, error);
}
