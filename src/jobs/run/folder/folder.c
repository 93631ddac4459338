#include "jobs/run/folder/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/maths.h"
#include "base/ranks/ranks.h"
#include "io/notes.h"
#include "jobs/run/folder/recognise.h"

/* Newest first. */
#define FOR_ENTRIES(entry, folder)                                                                           \
    for (hw_manifest_entry * (entry) = previous_entry(folder, NULL); (entry);                                \
         (entry) = previous_entry(folder, entry))

static hw_manifest_entry *previous_entry(const hw_run_folder *folder, hw_manifest_entry *entry) {
    const hw_manifest *manifest = &folder->manifest;
    if (manifest->count == 0 || entry == hw_manifest_at(manifest, 0)) return NULL;
    return entry ? entry - 1 : hw_manifest_at(manifest, manifest->count - 1);
}

static bool keeps_folder(void) {
    return hw_is_root(hw_all_ranks());
}

static bool is_named(const hw_manifest_entry *entry, const char *name) {
    return strcmp(entry->name.text, name) == 0;
}

static bool exists(const char *path) {
    struct stat about;
    return lstat(path, &about) == 0;
}

static const char *name_of(const char *path) {
    return strrchr(path, '/') + 1;
}

static hw_path staging_folder(const hw_run_folder *folder, unsigned run) {
    char name[HW_NAME_SIZE];
    snprintf(name, sizeof name, "halowell-run-%u", run);
    return hw_path_in(folder->path, name);
}

static hw_path staged_path(const hw_run_folder *folder, unsigned run, const char *name) {
    return hw_path_in(staging_folder(folder, run).text, name);
}

/* The newest entry that the file matches, or NULL if it is somebody else's or absent. */
static hw_manifest_entry *entry_for(const hw_run_folder *folder, const char *path) {
    if (!exists(path)) return NULL;
    FOR_ENTRIES(entry, folder) {
        if (is_named(entry, name_of(path)) && hw_manifest_entry_matches(entry, path)) return entry;
    }
    return NULL;
}

static bool is_foreign(const hw_run_folder *folder, const char *path) {
    return exists(path) && !entry_for(folder, path);
}

/* Whether an entry's file is still there, in the folder or in its run's staging folder. Sets *path to it. */
static bool locate(const hw_run_folder *folder, hw_manifest_entry *entry, hw_path *path) {
    *path = staged_path(folder, entry->run, entry->name.text);
    if (hw_manifest_entry_matches(entry, path->text)) return true;
    *path = hw_path_in(folder->path, entry->name.text);
    return hw_manifest_entry_matches(entry, path->text);
}

/* ---- Before the run ---- */

/* A folder without a manifest is from a version that ran on one machine, so the root reads it alone. */
static hw_status recognise_alone(hw_run_folder *folder, int threads, hw_error *error) {
    hw_ranks *ranks = hw_all_ranks();
    if (ranks) hw_set_all_ranks(NULL);
    hw_status status = hw_recognise_results(&folder->manifest, threads, error);
    if (ranks) hw_set_all_ranks(ranks);
    return status;
}

static hw_status take_folder(hw_run_folder *folder, int threads, hw_error *error) {
    bool has_manifest;
    HW_TRY(hw_folder_lock_take(&folder->lock, folder->path, error));
    HW_TRY(hw_manifest_read(&folder->manifest, &has_manifest, error));
    if (!has_manifest) HW_TRY(recognise_alone(folder, threads, error));
    FOR_ENTRIES(entry, folder) folder->run = HW_MAX(folder->run, entry->run);
    do folder->run++;
    while (exists(staging_folder(folder, folder->run).text));
    return HW_OK;
}

hw_status hw_run_folder_open(hw_run_folder *folder, const char *path, int threads, hw_report *report,
                             hw_error *error) {
    *folder = (hw_run_folder){path, report, .manifest.folder = path};
    if (keeps_folder()) HW_TRY(take_folder(folder, threads, error));
    return hw_ranks_wait(hw_all_ranks(), error);
}

void hw_run_folder_close(hw_run_folder *folder) {
    hw_folder_lock_release(&folder->lock);
    hw_buffer_free(&folder->manifest.entries);
}

bool hw_run_folder_has_saved_run(const hw_run_folder *folder) {
    hw_path path;
    FOR_ENTRIES(entry, folder) {
        if (hw_path_ends_in(entry->name.text, ".hdf5") && !is_named(entry, HW_MERGER_TREES) &&
            locate(folder, entry, &path))
            return true;
    }
    return false;
}

static bool is_input(const hw_run_folder *folder, hw_manifest_entry *entry, const char *input) {
    hw_path path = staged_path(folder, entry->run, entry->name.text);
    if (!hw_same_file(path.text, input)) path = hw_path_in(folder->path, entry->name.text);
    return hw_same_file(path.text, input) && hw_manifest_entry_matches(entry, path.text);
}

hw_status hw_run_folder_find_input(hw_run_folder *folder, const char *input, bool is_saved_run,
                                   hw_error *error) {
    FOR_ENTRIES(entry, folder) {
        if (hw_is_backup_name(entry->name.text) || !is_input(folder, entry, input)) continue;
        if (!is_saved_run)
            return HW_FAIL(error, HW_BAD_INPUT,
                           "%s: the run could replace this, its input; give another --out", input);
        if (entry->run == HW_STALE_RUN)
            return HW_FAIL(error, HW_BAD_INPUT,
                           "%s is older than the finished %s, which it would replace; go on from that, or "
                           "give another --out",
                           input, hw_path_in(folder->path, HW_FINAL_SNAPSHOT).text);
        folder->is_continued = true;
        folder->input = *entry;
        folder->run = entry->run;
        break;
    }
    folder->is_continued = hw_ranks_any(hw_all_ranks(), folder->is_continued);
    return hw_ranks_broadcast(hw_all_ranks(), &folder->input.end, sizeof folder->input.end, 0, error);
}

hw_status hw_run_folder_check_name(hw_run_folder *folder, const char *name, hw_error *error) {
    if (!keeps_folder()) return HW_OK;
    const hw_path paths[] = {hw_path_in(folder->path, name), staged_path(folder, folder->run, name)};
    for (size_t i = 0; i < HW_COUNT_OF(paths); i++) {
        const char *path = paths[i].text;
        if (is_foreign(folder, path))
            return HW_FAIL(error, HW_BAD_INPUT,
                           "%s is in the way: it is not a result of the run in that folder, or has changed "
                           "since; move it, or give another --out",
                           path);
        if (exists(path) && access(path, W_OK) != 0) return hw_file_failure(path, "write", error);
    }
    return HW_OK;
}

/* What a run that was killed before it saved anything leaves. It is no reason to refuse or stage another. */
static bool is_unfinished_log(const hw_manifest_entry *entry) {
    return is_named(entry, HW_RUN_LOG) && entry->end.moment != 0;
}

/* Whether this run would replace that result, other than by going on from it. */
static bool is_at_risk(const hw_run_folder *folder, const hw_manifest_entry *entry) {
    const hw_manifest_entry *input = &folder->input;
    if (hw_is_backup_name(entry->name.text) || is_unfinished_log(entry)) return false;
    if (!folder->is_continued) return true;
    /* An earlier run is one that --overwrite has already given up. A later one counts once it is saved. */
    if (entry->run != input->run)
        return entry->run > input->run && hw_path_ends_in(entry->name.text, ".hdf5");
    if (is_named(input, HW_CHECKPOINT)) return false;
    if (is_named(entry, HW_CHECKPOINT)) return entry->steps > input->steps;
    return is_named(entry, HW_FINAL_SNAPSHOT) && !is_named(input, HW_FINAL_SNAPSHOT);
}

static hw_status refuse_to_replace(const hw_run_folder *folder, hw_error *error) {
    hw_path path;
    FOR_ENTRIES(entry, folder) {
        if (!is_at_risk(folder, entry) || !locate(folder, entry, &path)) continue;
        if (entry_for(folder, hw_path_in(folder->path, HW_CHECKPOINT).text) && entry->end.moment != 0)
            return HW_FAIL(error, HW_BAD_INPUT,
                           "%s holds an unfinished run; go on with --from %s, or give another --out, or "
                           "--overwrite",
                           folder->path, hw_path_in(folder->path, HW_CHECKPOINT).text);
        return HW_FAIL(error, HW_BAD_INPUT,
                       "%s already holds a run's results, such as %s; give another --out, or --overwrite",
                       folder->path, entry->name.text);
    }
    return HW_OK;
}

/* Results are staged while another run's are in their place, and stay so once they have been. */
static bool needs_staging(const hw_run_folder *folder) {
    FOR_ENTRIES(entry, folder) {
        const char *name = entry->name.text;
        if (hw_is_backup_name(name) || is_named(entry, HW_CHECKPOINT)) continue;
        if (entry->run == folder->run && exists(staged_path(folder, entry->run, name).text)) return true;
    }
    FOR_ENTRIES(entry, folder) {
        const char *name = entry->name.text;
        if (hw_is_backup_name(name) || is_named(entry, HW_CHECKPOINT) || is_unfinished_log(entry) ||
            entry->run == folder->run)
            continue;
        if (hw_manifest_entry_matches(entry, hw_path_in(folder->path, name).text) &&
            !exists(staged_path(folder, entry->run, name).text))
            return true;
    }
    return false;
}

static hw_status add_entry(hw_run_folder *folder, const char *name, const char *path, hw_error *error) {
    hw_manifest_entry entry = {.run = folder->run, .steps = folder->steps, .end = folder->end};
    snprintf(entry.name.text, sizeof entry.name.text, "%.*s", HW_NAME_SIZE - 1, name);
    HW_TRY(hw_manifest_add(&folder->manifest, entry, path, error));
    return hw_manifest_commit(&folder->manifest, error);
}

static bool needs_backup(hw_run_folder *folder, hw_path *backup) {
    *backup = hw_path_in(folder->path, hw_backup_name(folder->steps).text);
    return is_named(&folder->input, HW_FINAL_SNAPSHOT) &&
           !hw_manifest_entry_matches(&folder->input, backup->text);
}

hw_status hw_run_folder_check_results(hw_run_folder *folder, bool overwrite, hw_error *error) {
    hw_path backup;
    if (needs_backup(folder, &backup)) {
        HW_TRY(hw_run_folder_check_name(folder, name_of(backup.text), error));
        if (exists(backup.text) && !overwrite)
            return HW_FAIL(error, HW_BAD_INPUT,
                           "%s holds another state after as many steps, so %s cannot be kept there; move it, "
                           "or give --overwrite",
                           backup.text, HW_FINAL_SNAPSHOT);
    }
    return overwrite ? HW_OK : refuse_to_replace(folder, error);
}

hw_status hw_run_folder_begin(hw_run_folder *folder, const char *input, hw_error *error) {
    hw_path backup;
    folder->is_staged = needs_staging(folder);
    if (!needs_backup(folder, &backup)) return HW_OK;
    if (entry_for(folder, backup.text)) unlink(backup.text);
    HW_TRY(add_entry(folder, name_of(backup.text), input, error));
    return linkat(AT_FDCWD, input, AT_FDCWD, backup.text, AT_SYMLINK_FOLLOW) == 0 &&
                   hw_sync_folder_of(backup.text)
               ? HW_OK
               : hw_file_failure(backup.text, "keep the earlier " HW_FINAL_SNAPSHOT " there", error);
}

/* ---- During the run ---- */

bool hw_run_folder_find(const hw_run_folder *folder, const char *name, hw_path *path) {
    FOR_ENTRIES(entry, folder) {
        if (entry->run == folder->run && is_named(entry, name) && locate(folder, entry, path)) return true;
    }
    return false;
}

hw_status hw_run_folder_create(const hw_run_folder *folder, hw_output *output, const char *name,
                               hw_error *error) {
    return hw_output_create(output, hw_path_in(folder->path, name).text, HW_RUN_PREFIX, error);
}

/* Sets *path to a place for that file in a run's staging folder, which it makes. */
static hw_status make_room(const hw_run_folder *folder, unsigned run, const char *name, hw_path *path,
                           hw_error *error) {
    hw_path staging = staging_folder(folder, run);
    if (mkdir(staging.text, ACCESSPERMS) == 0 ? !hw_sync_folder_of(staging.text) : errno != EEXIST)
        return hw_file_failure(staging.text, "make the folder", error);
    *path = hw_path_in(staging.text, name);
    errno = EEXIST;
    return is_foreign(folder, path->text) ? hw_file_failure(path->text, "write", error) : HW_OK;
}

static hw_status move(const char *from, const char *to, hw_error *error) {
    return rename(from, to) == 0 ? HW_OK : hw_file_failure(to, "write", error);
}

static void note_diverted(const hw_run_folder *folder, const char *name) {
    hw_note(folder->report,
            "%s was put there or changed during the run, and is left alone; the run's own is %s",
            hw_path_in(folder->path, name).text, staged_path(folder, folder->run, name).text);
}

static hw_status choose_target(hw_run_folder *folder, const char *name, hw_path *target, hw_error *error) {
    *target = hw_path_in(folder->path, name);
    if (folder->is_staged && strcmp(name, HW_CHECKPOINT) != 0)
        return make_room(folder, folder->run, name, target, error);
    if (is_foreign(folder, target->text)) {
        note_diverted(folder, name);
        return make_room(folder, folder->run, name, target, error);
    }
    /* Another run's checkpoint may be all that there is of that run. */
    const hw_manifest_entry *held = entry_for(folder, target->text);
    if (!held || held->run == folder->run) return HW_OK;
    hw_path aside;
    HW_TRY(make_room(folder, held->run, name, &aside, error));
    HW_TRY(move(target->text, aside.text, error));
    return hw_sync_folder_of(aside.text) ? HW_OK : hw_file_failure(aside.text, "write", error);
}

static hw_status prepare_to_publish(hw_run_folder *folder, hw_output *output, hw_error *error) {
    hw_path target;
    if (fflush(output->file) != 0 || ferror(output->file)) return hw_output_failure(output, error);
    HW_TRY(choose_target(folder, name_of(output->name), &target, error));
    memcpy(output->target, target.text, sizeof output->target);
    return add_entry(folder, name_of(output->name), output->temporary, error);
}

hw_status hw_run_folder_publish(hw_run_folder *folder, hw_output *output, hw_status status, hw_error *error) {
    if (status == HW_OK) status = hw_ranks_wait(hw_all_ranks(), error);
    if (status == HW_OK && keeps_folder()) status = prepare_to_publish(folder, output, error);
    return hw_outputs_close(output, 1, status, error);
}

hw_status hw_run_folder_refresh(hw_run_folder *folder, const char *path, hw_error *error) {
    return entry_for(folder, path) ? add_entry(folder, name_of(path), path, error) : HW_OK;
}

/* ---- After the run ---- */

static hw_status move_into_place(hw_run_folder *folder, hw_error *error) {
    FOR_ENTRIES(entry, folder) {
        const char *name = entry->name.text;
        hw_path from = staged_path(folder, folder->run, name), to = hw_path_in(folder->path, name);
        if (entry->run != folder->run || is_named(entry, HW_CHECKPOINT) ||
            !hw_manifest_entry_matches(entry, from.text))
            continue;
        if (is_foreign(folder, to.text))
            note_diverted(folder, name);
        else
            HW_TRY(move(from.text, to.text, error));
    }
    return HW_OK;
}

static bool is_current(const hw_run_folder *folder, const char *path) {
    FOR_ENTRIES(entry, folder) {
        if (entry->run == folder->run && is_named(entry, name_of(path)) &&
            hw_manifest_entry_matches(entry, path))
            return true;
    }
    return false;
}

static hw_status remove_replaced(hw_run_folder *folder, hw_error *error) {
    FOR_ENTRIES(entry, folder) {
        const char *name = entry->name.text;
        bool is_checkpoint = is_named(entry, HW_CHECKPOINT);
        if (hw_is_backup_name(name) || (entry->run == folder->run && !is_checkpoint)) continue;
        const hw_path staged = staged_path(folder, entry->run, name), placed = hw_path_in(folder->path, name);
        if (hw_manifest_entry_matches(entry, staged.text) && unlink(staged.text) != 0)
            return hw_file_failure(staged.text, "remove it", error);
        if ((is_checkpoint || !is_current(folder, placed.text)) &&
            hw_manifest_entry_matches(entry, placed.text) && unlink(placed.text) != 0)
            return hw_file_failure(placed.text, "remove it", error);
    }
    /* Only an empty one goes. */
    FOR_ENTRIES(entry, folder) rmdir(staging_folder(folder, entry->run).text);
    return HW_OK;
}

hw_status hw_run_folder_finish(hw_run_folder *folder, hw_error *error) {
    hw_path final = hw_path_in(folder->path, HW_FINAL_SNAPSHOT);
    HW_TRY(hw_ranks_wait(hw_all_ranks(), error));
    if (!keeps_folder()) return HW_OK;
    HW_TRY(move_into_place(folder, error));
    if (!hw_sync_folder_of(final.text)) return hw_file_failure(final.text, "write", error);
    HW_TRY(remove_replaced(folder, error));
    return hw_manifest_settle(&folder->manifest, folder->run, error);
}

void hw_run_folder_abandon(hw_run_folder *folder) {
    if (!keeps_folder()) return;
    FOR_ENTRIES(entry, folder) {
        hw_path staged = staged_path(folder, folder->run, entry->name.text);
        if (entry->run == folder->run && hw_manifest_entry_matches(entry, staged.text)) unlink(staged.text);
    }
    rmdir(staging_folder(folder, folder->run).text);
    hw_manifest_drop(&folder->manifest, folder->run, NULL);
}
