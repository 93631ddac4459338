/* A halo that no track is in is searched as a single snapshot's is. Most are small and give one subhalo, but
 * a series that starts late thereby begins with all the satellites that its halos already have. */
#include "analysis/subhalos/search.h"
#include "analysis/tracking/stages.h"

typedef struct new_halo {
    int32_t halo;
    size_t count;
    hw_found_subhalo *subhalos;
} new_halo;

typedef struct searching {
    hw_tracking *tracking;
    new_halo *halos;
    size_t count;
} searching;

static size_t size_of_halo(void *context, size_t number) {
    const searching *job = context;
    return job->tracking->halo_members.of[job->halos[number].halo].count;
}

static hw_status search_halo(void *context, size_t number, hw_workspace *workspace, hw_error *error) {
    const searching *job = context;
    new_halo *own = &job->halos[number];
    hw_found_subhalos found;
    HW_TRY(hw_halo_search(workspace, job->tracking->binding, job->tracking->halo_members.of[own->halo],
                          &found, error));
    if (found.count == 0) return HW_OK;
    own->subhalos = hw_allocate_zeroed(found.count * sizeof *own->subhalos);
    if (!own->subhalos) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    memcpy(own->subhalos, found.subhalos, found.count * sizeof *own->subhalos);
    own->count = found.count;
    return HW_OK;
}

static hw_status add_candidates(hw_tracking *tracking, const new_halo *halo, hw_error *error) {
    HW_TRY(hw_buffer_grow(&tracking->memory.candidates, tracking->count + halo->count, tracking->count,
                          sizeof(hw_track_candidate), error));
    tracking->candidates = tracking->memory.candidates.data;
    int32_t central = (int32_t)tracking->count;
    for (size_t i = 0; i < halo->count; i++) {
        const hw_found_subhalo *found = &halo->subhalos[i];
        tracking->candidates[tracking->count++] = (hw_track_candidate){
            .halo = halo->halo,
            .parent = found->parent == HW_NOBODY ? HW_NOBODY : central + found->parent,
            .members = found->bound,
            .bound = {found->bound.count, found->centre},
        };
    }
    return HW_OK;
}

hw_status hw_tracking_find_births(hw_tracking *tracking, hw_error *error) {
    hw_buffer halos = {0};
    HW_TRY(hw_buffer_reserve(&halos, tracking->halos->count, sizeof(new_halo), error));
    searching job = {tracking, halos.data, 0};
    for (size_t halo = 0; halo < tracking->halos->count; halo++)
        if (tracking->central_of[halo] == HW_NOBODY && tracking->halo_members.of[halo].count > 0)
            job.halos[job.count++] = (new_halo){.halo = (int32_t)halo};
    hw_status status = hw_for_groups(hw_store_compute(tracking->store),
                                     (hw_group_tasks){job.count, size_of_halo, search_halo, &job}, error);
    for (size_t i = 0; i < job.count; i++) {
        if (status == HW_OK) status = add_candidates(tracking, &job.halos[i], error);
        hw_free(job.halos[i].subhalos);
    }
    hw_buffer_free(&halos);
    return status;
}
