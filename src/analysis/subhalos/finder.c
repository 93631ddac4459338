#include "analysis/subhalos/finder.h"

#include "analysis/properties/subhalo.h"
#include "analysis/subhalos/halo_members.h"
#include "analysis/subhalos/search.h"
#include "base/maths.h"
#include "particles/domains/copies.h"

typedef struct halo_result {
    hw_buffer subhalos;
    size_t count;
} halo_result;

typedef struct numbered {
    hw_found_subhalo found;
    int32_t row; /* in the catalogue */
} numbered;

typedef struct finding {
    hw_copies copies;   /* in which this rank's halos are whole */
    hw_binding binding; /* of those */
    hw_buffer homes, destinations, own_rows, firsts;
    size_t count; /* of this rank's subhalos */
    hw_received everyones;
    hw_halo_members members;
    halo_result *results; /* for each halo */
    hw_buffer all;        /* numbered, for each of those */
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
    if (self->members.of[halo].count == 0) return HW_OK;
    HW_TRY(hw_halo_search(workspace, &self->binding, self->members.of[halo], &found, error));
    if (found.count == 0) return HW_OK;
    HW_TRY(hw_buffer_reserve(&result->subhalos, found.count, sizeof *found.subhalos, error));
    memcpy(result->subhalos.data, found.subhalos, found.count * sizeof *found.subhalos);
    result->count = found.count;
    return HW_OK;
}

/* Leaves `subhalo_of` with each of the store's rows' halo. */
static hw_status fetch_halos(finding *self, hw_subhalo_finder *finder, hw_store *store, const hw_halos *halos,
                             hw_error *error) {
    size_t particles = hw_store_count(store, HW_ALL_KINDS), sent = store->ranks ? particles : 0;
    HW_TRY(hw_buffer_reserve(&finder->subhalo_of, particles + 1, sizeof(int32_t), error));
    HW_TRY(hw_buffer_reserve(&self->homes, halos->count, sizeof(int32_t), error));
    HW_TRY(hw_buffer_reserve(&self->destinations, sent, sizeof(int32_t), error));
    int32_t *halo_of = finder->subhalo_of.data, *homes = self->homes.data,
            *destinations = self->destinations.data;
    HW_TRY(hw_halo_labels(store, halos, halo_of, error));
    if (halos->count > 0)
        HW_TRY(hw_deal_groups(&halos->rows->members, sizeof(hw_halo), halos->count,
                              hw_rank_count(store->ranks), homes, error));
    for (size_t row = 0; row < sent; row++)
        destinations[row] = halo_of[row] == HW_NOBODY ? HW_NOBODY : homes[halo_of[row]];
    HW_TRY(hw_copies_fetch_rows(&self->copies, store, destinations, error));
    hw_store *whole = self->copies.store;
    self->binding.store = whole;
    self->binding.particles = hw_store_arrays(whole, HW_ALL_KINDS);
    HW_TRY(hw_halo_members_begin(&self->members, whole, halos->count, error));
    HW_TRY(hw_copies_inherit(&self->copies, halo_of, sizeof *halo_of, self->members.halo_of, error));
    return hw_halo_members_list(&self->members, whole, halos->count, error);
}

/* Rows go halo by halo, whichever rank searched each. */
static hw_status number_subhalos(finding *self, hw_ranks *ranks, size_t halos, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&self->firsts, halos + 1, sizeof(uint64_t), error));
    uint64_t *firsts = self->firsts.data;
    firsts[0] = 0;
    for (size_t halo = 0; halo < halos; halo++) self->count += firsts[halo + 1] = self->results[halo].count;
    hw_ranks_reduce(ranks, firsts, halos + 1, HW_SUM);
    HW_TRY(hw_ranks_status(ranks, error));
    for (size_t halo = 0; halo < halos; halo++) firsts[halo + 1] += firsts[halo];
    if (firsts[halos] > INT32_MAX)
        return HW_FAIL(error, HW_NO_MEMORY, "a catalogue holds at most %d subhalos", INT32_MAX);
    HW_TRY(hw_buffer_reserve(&self->all, self->count, sizeof(numbered), error));
    HW_TRY(hw_buffer_reserve(&self->own_rows, self->count, sizeof(hw_subhalo), error));
    numbered *next = self->all.data;
    hw_subhalo *row = self->rows = self->own_rows.data;
    for (size_t halo = 0; halo < halos; halo++) {
        const hw_found_subhalo *found = self->results[halo].subhalos.data;
        int32_t central = (int32_t)firsts[halo];
        for (size_t i = 0; i < self->results[halo].count; i++) {
            *next++ = (numbered){found[i], central + (int32_t)i};
            *row++ = (hw_subhalo){.halo = (int32_t)halo,
                                  .parent = i == 0 ? HW_NOBODY : central + found[i].parent,
                                  .central = i == 0,
                                  .track = HW_NOBODY};
        }
    }
    return HW_OK;
}

static size_t subhalo_size(void *context, size_t subhalo) {
    return ((const numbered *)((const finding *)context)->all.data)[subhalo].found.bound.count;
}

typedef struct labelling {
    const finding *finding;
    const numbered *subhalo;
} labelling;

static void label_members(void *context, size_t first, size_t end) {
    const labelling *job = context;
    const hw_place *places = job->subhalo->found.bound.places;
    for (const hw_place *at = places + first; at < places + end; at++)
        job->finding
            ->subhalo_of[hw_set_arrays(&job->finding->binding.particles, *at)->row[hw_place_slot(*at)]] =
            job->subhalo->row;
}

static hw_status measure_subhalo(void *context, size_t subhalo, hw_workspace *workspace, hw_error *error) {
    const finding *self = context;
    numbered own = ((const numbered *)self->all.data)[subhalo];
    hw_parallel_ranges(hw_workspace_compute(workspace).workers, own.found.bound.count, label_members,
                       &(labelling){self, &own});
    return hw_subhalo_measure(workspace, &self->binding, own.found.bound, own.found.centre,
                              &self->rows[subhalo], error);
}

/* A halo's subhalos come together and in order, from one rank. */
static hw_status share_rows(finding *self, hw_subhalo_finder *finder, hw_ranks *ranks, hw_error *error) {
    HW_TRY(hw_ranks_gather(ranks, self->rows, self->count, sizeof(hw_subhalo), HW_EVERY_RANK,
                           &self->everyones, error));
    hw_subhalos *subhalos = &finder->subhalos;
    HW_TRY(hw_buffer_reserve(&finder->rows, self->everyones.count, sizeof(hw_subhalo), error));
    *subhalos = (hw_subhalos){finder->rows.data, self->everyones.count, finder->subhalo_of.data,
                              .def = subhalos->def};
    const hw_subhalo *received = self->everyones.items;
    for (const hw_subhalo *row = received; row < received + subhalos->count; row++) {
        ((hw_subhalo *)finder->rows.data)[((uint64_t *)self->firsts.data)[row->halo]++] = *row;
        subhalos->satellites += !row->central;
        subhalos->members += row->members;
    }
    return HW_OK;
}

static hw_status find(finding *self, hw_subhalo_finder *finder, hw_store *store, const hw_halos *halos,
                      hw_error *error) {
    HW_TRY(fetch_halos(self, finder, store, halos, error));
    hw_compute compute = hw_store_compute(self->copies.store);
    HW_TRY(hw_for_groups(compute, (hw_group_tasks){halos->count, halo_size, search_halo, self}, error));
    HW_TRY(number_subhalos(self, store->ranks, halos->count, error));
    /* The members are listed, so their labels are free to take their subhalos. */
    self->subhalo_of = self->members.halo_of;
    _Static_assert(HW_NOBODY == -1, "every bit is set");
    hw_parallel_fill(compute.workers, self->subhalo_of, UINT8_MAX,
                     hw_store_count(self->copies.store, HW_ALL_KINDS) * sizeof(int32_t));
    HW_TRY(hw_for_groups(compute, (hw_group_tasks){self->count, subhalo_size, measure_subhalo, self}, error));
    HW_TRY(hw_copies_answer(&self->copies, self->subhalo_of, finder->subhalo_of.data, error));
    return share_rows(self, finder, store->ranks, error);
}

hw_status hw_subhalo_finder_run(hw_subhalo_finder *finder, hw_store *store, const hw_binding *binding,
                                const hw_halos *halos, hw_error *error) {
    finding self = {.binding = *binding,
                    .results = hw_allocate_zeroed((halos->count + 1) * sizeof(halo_result))};
    if (!self.results) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    hw_status status = find(&self, finder, store, halos, error);
    for (size_t halo = 0; halo < halos->count; halo++) hw_buffer_free(&self.results[halo].subhalos);
    hw_free(self.results);
    hw_buffer *buffers[] = {&self.all, &self.homes, &self.destinations, &self.own_rows, &self.firsts};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
    hw_received_free(&self.everyones);
    hw_halo_members_free(&self.members);
    hw_copies_free(&self.copies);
    return status;
}

void hw_subhalo_finder_free(hw_subhalo_finder *finder) {
    hw_buffer_free(&finder->rows);
    hw_buffer_free(&finder->subhalo_of);
}
