#include "analysis/subhalos/finder.h"

#include "analysis/properties/subhalo.h"
#include "analysis/subhalos/halo_members.h"
#include "analysis/subhalos/search.h"

typedef struct halo_result {
    hw_buffer subhalos;
    size_t count;
} halo_result;

typedef struct finding {
    const hw_binding *binding;
    hw_halo_members members;
    halo_result *results; /* for each halo */
    hw_buffer all;        /* hw_found_subhalo, for each row */
    hw_subhalo *rows;
    int32_t *subhalo_of;
} finding;

static size_t halo_size(void *context, size_t halo) {
    return ((const finding *)context)->members.of[halo].count;
}

static hw_status search_halo(void *context, size_t halo, hw_workspace *workspace, hw_error *error) {
    const finding *self = context;
    halo_result *result = &self->results[halo];
    hw_found_subhalos found;
    HW_TRY(hw_halo_search(workspace, self->binding, self->members.of[halo], &found, error));
    if (found.count == 0) return HW_OK;
    HW_TRY(hw_buffer_reserve(&result->subhalos, found.count, sizeof *found.subhalos, error));
    memcpy(result->subhalos.data, found.subhalos, found.count * sizeof *found.subhalos);
    result->count = found.count;
    return HW_OK;
}

static hw_status number_subhalos(finding *self, hw_subhalo_finder *finder, size_t halos, hw_error *error) {
    hw_subhalos *subhalos = &finder->subhalos;
    *subhalos = (hw_subhalos){.def = subhalos->def};
    for (size_t halo = 0; halo < halos; halo++) subhalos->count += self->results[halo].count;
    HW_TRY(hw_buffer_reserve(&self->all, subhalos->count, sizeof(hw_found_subhalo), error));
    HW_TRY(hw_buffer_reserve(&finder->rows, subhalos->count, sizeof(hw_subhalo), error));
    subhalos->rows = self->rows = finder->rows.data;
    hw_found_subhalo *all = self->all.data;
    for (size_t halo = 0, row = 0; halo < halos; halo++) {
        const hw_found_subhalo *found = self->results[halo].subhalos.data;
        for (size_t i = 0, central = row; i < self->results[halo].count; i++, row++) {
            all[row] = found[i];
            self->rows[row] = (hw_subhalo){.halo = (int32_t)halo,
                                           .parent = i == 0 ? HW_NOBODY : (int32_t)central + found[i].parent,
                                           .central = i == 0,
                                           .track = HW_NOBODY};
            subhalos->satellites += i > 0;
            subhalos->members += found[i].bound.count;
        }
    }
    return HW_OK;
}

static size_t subhalo_size(void *context, size_t row) {
    return ((const hw_found_subhalo *)((const finding *)context)->all.data)[row].bound.count;
}

static hw_status measure_subhalo(void *context, size_t row, hw_workspace *workspace, hw_error *error) {
    const finding *self = context;
    hw_found_subhalo found = ((const hw_found_subhalo *)self->all.data)[row];
    for (const hw_place *at = found.bound.places, *end = at + found.bound.count; at < end; at++)
        self->subhalo_of[hw_set_arrays(&self->binding->particles, *at)->row[hw_place_slot(*at)]] =
            (int32_t)row;
    return hw_subhalo_measure(workspace, self->binding, found.bound, found.centre, &self->rows[row], error);
}

static hw_status find(finding *self, hw_subhalo_finder *finder, hw_store *store, const hw_halos *halos,
                      hw_error *error) {
    hw_compute compute = hw_store_compute(store);
    HW_TRY(hw_halo_members_collect(&self->members, store, halos, error));
    HW_TRY(hw_for_groups(compute, (hw_group_tasks){halos->count, halo_size, search_halo, self}, error));
    HW_TRY(number_subhalos(self, finder, halos->count, error));
    size_t particles = hw_store_count(store, HW_ALL_KINDS);
    HW_TRY(hw_buffer_reserve(&finder->subhalo_of, particles, sizeof(int32_t), error));
    finder->subhalos.subhalo_of = self->subhalo_of = finder->subhalo_of.data;
    for (size_t row = 0; row < particles; row++) self->subhalo_of[row] = HW_NOBODY;
    return hw_for_groups(
        compute, (hw_group_tasks){finder->subhalos.count, subhalo_size, measure_subhalo, self}, error);
}

hw_status hw_subhalo_finder_run(hw_subhalo_finder *finder, hw_store *store, const hw_binding *binding,
                                const hw_halos *halos, hw_error *error) {
    finding self = {binding, .results = hw_allocate_zeroed((halos->count + 1) * sizeof(halo_result))};
    if (!self.results) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    hw_status status = find(&self, finder, store, halos, error);
    for (size_t halo = 0; halo < halos->count; halo++) hw_buffer_free(&self.results[halo].subhalos);
    hw_free(self.results);
    hw_buffer_free(&self.all);
    hw_halo_members_free(&self.members);
    return status;
}

void hw_subhalo_finder_free(hw_subhalo_finder *finder) {
    hw_buffer_free(&finder->rows);
    hw_buffer_free(&finder->subhalo_of);
}
