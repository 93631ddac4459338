#include "jobs/trees/sequence.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/load.h"
#include "io/output.h"
#include "io/progress.h"
#include "io/snapshot/scan.h"

/* Headers state these in single precision, or to a few digits. */
static const double SAME_TIME = 1e-7, SAME_BOX = 1e-5, SAME_COSMOLOGY = 1e-3;

typedef struct scanner {
    hw_loading loading;
    hw_scan scan;
    hw_gadget_batch batch;
    hw_report unread; /* its notes come again when the snapshot is loaded */
} scanner;

static bool differ(double one, double other, double tolerance) {
    return fabs(one - other) > tolerance * fmax(fabs(one), fabs(other));
}

static hw_status scan_snapshot(scanner *self, const char *path, hw_sequence_entry *entry, hw_error *error) {
    hw_job job = {.input = path};
    self->loading = (hw_loading){.job = &job, .report = &self->unread};
    hw_series *series = &self->loading.series;
    hw_series_find(series, path);
    if (access(series->given, R_OK) != 0) return hw_file_failure(path, "read", error);
    self->scan = (hw_scan){.calls = hw_snapshot_calls_for(series->given), .scratch = &self->batch};
    if (!self->scan.calls)
        return HW_FAIL(
            error, HW_BAD_INPUT,
            "%s is not a snapshot file, so it states no time; `halowell trees` takes HDF5 and GADGET "
            "binary snapshots",
            path);
    HW_TRY(hw_error_at(error, hw_snapshot_scan(&self->scan, &self->loading, error), "%s", path));
    if (self->scan.lacks[HW_PROPERTY_IDS])
        return HW_FAIL(error, HW_BAD_INPUT, "%s lacks ParticleIDs, without which subhalos cannot be followed",
                       path);
    if (!isfinite(self->scan.header.clock.now))
        return HW_FAIL(error, HW_BAD_INPUT, "%s: its header's time is %g", path, self->scan.header.clock.now);
    *entry = (hw_sequence_entry){*series, self->scan.header};
    return HW_OK;
}

/* By its name alone, which saves scanning a snapshot once for each of its files. */
static bool is_part_of(const hw_series *series, const char *path) {
    char own[HW_PATH_SIZE];
    if (series->count <= 1 || strncmp(path, series->given, series->digits) != 0) return false;
    long number = strtol(path + series->digits, NULL, 10);
    return number >= 0 && number < series->count &&
           strcmp(hw_series_path(series, (int)number, own), path) == 0;
}

static hw_status check_same_simulation(const hw_sequence_entry *one, const hw_sequence_entry *other,
                                       hw_error *error) {
    const hw_snapshot_header *first = &one->header, *second = &other->header;
    if (first->clock.expanding != second->clock.expanding)
        return HW_FAIL(error, HW_BAD_INPUT, "%s and %s are not of one simulation: only one of them expands",
                       one->series.given, other->series.given);
    const hw_cosmology *cosmologies[] = {&first->clock.cosmology, &second->clock.cosmology};
    const struct {
        const char *name;
        double values[2], tolerance;
    } facts[] = {{"box", {first->def.size[0], second->def.size[0]}, SAME_BOX},
                 {"box", {first->def.size[1], second->def.size[1]}, SAME_BOX},
                 {"box", {first->def.size[2], second->def.size[2]}, SAME_BOX},
                 {"Omega_m", {cosmologies[0]->omega_matter, cosmologies[1]->omega_matter}, SAME_COSMOLOGY},
                 {"h", {cosmologies[0]->hubble, cosmologies[1]->hubble}, SAME_COSMOLOGY}};
    for (size_t i = 0; i < HW_COUNT_OF(facts); i++) {
        const double *values = facts[i].values;
        if (values[0] > 0 && values[1] > 0 && differ(values[0], values[1], facts[i].tolerance))
            return HW_FAIL(error, HW_BAD_INPUT, "%s and %s are not of one simulation: their %s is %g and %g",
                           one->series.given, other->series.given, facts[i].name, values[0], values[1]);
    }
    return HW_OK;
}

static hw_status insert(hw_sequence *sequence, const hw_sequence_entry *entry, hw_error *error) {
    double time = entry->header.clock.now;
    size_t place = 0;
    for (size_t i = 0; i < sequence->count; i++) {
        const hw_sequence_entry *held = hw_sequence_at(sequence, i);
        place += held->header.clock.now < time;
        HW_TRY(check_same_simulation(held, entry, error));
        if (differ(held->header.clock.now, time, SAME_TIME)) continue;
        if (hw_series_has(&held->series, entry->series.given)) return HW_OK;
        return HW_FAIL(error, HW_BAD_INPUT, "%s and %s are both at %s = %g; leave one of them out",
                       held->series.given, entry->series.given, entry->header.clock.expanding ? "a" : "time",
                       time);
    }
    HW_TRY(hw_buffer_grow(&sequence->entries, sequence->count + 1, sequence->count, sizeof *entry, error));
    hw_sequence_entry *slot = hw_sequence_at(sequence, place);
    memmove(slot + 1, slot, (sequence->count++ - place) * sizeof *entry);
    *slot = *entry;
    return HW_OK;
}

static hw_status add_all(scanner *self, hw_sequence *sequence, const char *const *paths, size_t count,
                         hw_progress progress, hw_error *error) {
    hw_sequence_entry entry = {0};
    for (size_t i = 0; i < count; i++) {
        if (is_part_of(&entry.series, paths[i])) continue;
        HW_TRY(hw_progress_tell(progress, "ordering", (double)i / (double)count, error));
        HW_TRY(scan_snapshot(self, paths[i], &entry, error));
        HW_TRY(insert(sequence, &entry, error));
    }
    return HW_OK;
}

hw_status hw_sequence_find(hw_sequence *sequence, const char *const *paths, size_t count,
                           hw_progress progress, hw_error *error) {
    scanner *self = calloc(1, sizeof *self);
    if (!self) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    hw_status status = add_all(self, sequence, paths, count, progress, error);
    free(self);
    return status;
}
