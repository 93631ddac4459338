/* Brings each halo to one rank, with the sources of the tracks that are in it. To the later stages every
 * other track then looks as if its particles were gone, and every other halo as if it were empty. */
#include "analysis/tracking/ranks/directory.h"
#include "analysis/tracking/stages.h"
#include "base/maths.h"
#include "base/ranks/route.h"
#include "base/sort.h"

/* A particle of a source, and the halo that it is in. The key sorts by track, with its gas last, and then by
 * position in the source. */
typedef struct ballot {
    uint64_t key;
    int64_t halo;
} ballot;

enum { GAS_BIT = 32, TRACK_SHIFT = 33 };

typedef struct gathering {
    hw_tracking *tracking;
    hw_store *originals;
    size_t count;             /* of the originals */
    int32_t *halo_of;         /* for each of them */
    hw_source_entry *entries; /* likewise */
    uint64_t *hosts;          /* for each track: 1 more than its halo */
    hw_route route;
    struct {
        hw_buffer halo_of, entries, hosts, order, ballots, destinations, halo_ranks, copied_entries;
    } memory;
} gathering;

static int32_t rank_of_track(const gathering *self, uint64_t track) {
    return (int32_t)(track % (uint64_t)hw_rank_count(self->tracking->ranks));
}

/* A track's core is among the particles that come first in its source on each rank. */
static hw_status send_ballots(gathering *self, hw_error *error) {
    size_t count = 0, sent = 0;
    for (size_t row = 0; row < self->count; row++) count += self->entries[row].row >= 0;
    size_t most = HW_MIN(count, HW_CORE_SIZE * self->tracking->count);
    HW_TRY(hw_buffer_reserve(&self->memory.order, count, 2 * sizeof(hw_keyed), error));
    HW_TRY(hw_buffer_reserve(&self->memory.ballots, most, sizeof(ballot), error));
    HW_TRY(hw_buffer_reserve(&self->memory.destinations, most, sizeof(int32_t), error));
    hw_keyed *order = self->memory.order.data, *next = order;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table *table = &self->originals->tables[kind];
        uint64_t gas = (uint64_t)hw_is_gas(hw_place_of(kind, 0)) << GAS_BIT;
        for (size_t slot = 0; slot < table->count; slot++) {
            uint32_t row = hw_table_row(table, slot);
            hw_source_entry entry = self->entries[row];
            if (entry.row >= 0)
                *next++ = (hw_keyed){(uint64_t)entry.row << TRACK_SHIFT | gas | entry.position, row};
        }
    }
    hw_sort_keyed(order, count);
    ballot *ballots = self->memory.ballots.data;
    int32_t *destinations = self->memory.destinations.data;
    for (size_t i = 0; i < count; i++) {
        uint64_t track = order[i].key >> TRACK_SHIFT;
        if (i >= HW_CORE_SIZE && order[i - HW_CORE_SIZE].key >> TRACK_SHIFT == track) continue;
        ballots[sent] = (ballot){order[i].key, self->halo_of[order[i].value]};
        destinations[sent++] = rank_of_track(self, track);
    }
    return hw_route_send(&self->route, self->tracking->ranks, ballots, destinations, sent, sizeof(ballot),
                         error);
}

static hw_status elect_hosts(gathering *self, hw_error *error) {
    size_t tracks = self->tracking->count;
    HW_TRY(send_ballots(self, error));
    const ballot *ballots = self->route.received.items;
    size_t count = self->route.received.count;
    HW_TRY(hw_buffer_reserve(&self->memory.order, count, 2 * sizeof(hw_keyed), error));
    HW_TRY(hw_buffer_reserve(&self->memory.hosts, tracks, sizeof *self->hosts, error));
    self->hosts = memset(self->memory.hosts.data, 0, tracks * sizeof *self->hosts);
    hw_keyed *order = self->memory.order.data;
    for (size_t i = 0; i < count; i++) order[i] = (hw_keyed){ballots[i].key, (uint32_t)i};
    hw_sort_keyed(order, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        int32_t choices[HW_CORE_SIZE];
        size_t voters = 0;
        uint64_t track = order[first].key >> TRACK_SHIFT;
        for (; end < count && order[end].key >> TRACK_SHIFT == track; end++)
            if (voters < HW_CORE_SIZE && order[end].key >> GAS_BIT == order[first].key >> GAS_BIT)
                choices[voters++] = (int32_t)ballots[order[end].value].halo;
        self->hosts[track] = (uint64_t)((int64_t)hw_weighted_vote(choices, voters, false) + 1);
    }
    hw_route_free(&self->route);
    hw_buffer_free(&self->memory.order);
    hw_ranks_reduce(self->tracking->ranks, self->hosts, tracks, HW_SUM);
    return hw_ranks_status(self->tracking->ranks, error);
}

static int32_t host_of(const gathering *self, int32_t track) {
    return (int32_t)self->hosts[track] - 1;
}

/* A particle goes with its halo, or if it has none with its track. It leaves a source that is elsewhere. */
static hw_status fetch_particles(gathering *self, hw_error *error) {
    hw_tracking *tracking = self->tracking;
    const hw_halos *halos = tracking->halos;
    HW_TRY(hw_buffer_reserve(&self->memory.halo_ranks, halos->count, sizeof(int32_t), error));
    HW_TRY(hw_buffer_reserve(&self->memory.destinations, self->count, sizeof(int32_t), error));
    int32_t *halo_ranks = self->memory.halo_ranks.data, *destinations = self->memory.destinations.data;
    if (halos->count > 0)
        HW_TRY(hw_deal_groups(&halos->rows->members, sizeof(hw_halo), halos->count,
                              hw_rank_count(tracking->ranks), halo_ranks, error));
    for (size_t row = 0; row < self->count; row++) {
        int32_t halo = self->halo_of[row], *track = &self->entries[row].row;
        if (*track >= 0 && halo != HW_NOBODY && halo != host_of(self, *track)) *track = HW_NOBODY;
        if (*track >= 0) halo = host_of(self, *track);
        destinations[row] = halo != HW_NOBODY ? halo_ranks[halo]
                            : *track >= 0     ? rank_of_track(self, (uint64_t)*track)
                                              : HW_NOBODY;
    }
    HW_TRY(hw_copies_fetch_rows(&tracking->copies, self->originals, destinations, error));
    tracking->store = tracking->copies.store;
    HW_TRY(hw_halo_members_begin(&tracking->halo_members, tracking->store, halos->count, error));
    HW_TRY(hw_copies_inherit(&tracking->copies, self->halo_of, sizeof *self->halo_of,
                             tracking->halo_members.halo_of, error));
    HW_TRY(hw_buffer_reserve(&self->memory.copied_entries, hw_store_count(tracking->store, HW_ALL_KINDS),
                             sizeof *self->entries, error));
    HW_TRY(hw_copies_inherit(&tracking->copies, self->entries, sizeof *self->entries,
                             self->memory.copied_entries.data, error));
    return hw_halo_members_list(&tracking->halo_members, tracking->store, halos->count, error);
}

static hw_status list_sources(gathering *self, hw_error *error) {
    hw_tracking *tracking = self->tracking;
    const hw_source_entry *entries = self->memory.copied_entries.data;
    size_t copies = hw_store_count(tracking->store, HW_ALL_KINDS), count = 0;
    HW_TRY(hw_buffer_reserve(&self->memory.order, copies, 2 * sizeof(hw_keyed), error));
    HW_TRY(hw_buffer_reserve(&tracking->memory.repeats, copies, sizeof(bool), error));
    hw_keyed *order = self->memory.order.data;
    tracking->is_repeat = tracking->memory.repeats.data;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table *table = &tracking->store->tables[kind];
        for (size_t slot = 0; slot < table->count; slot++) {
            uint32_t row = hw_table_row(table, slot);
            tracking->is_repeat[row] = entries[row].row == HW_REPEAT;
            if (entries[row].row >= 0)
                order[count++] = (hw_keyed){(uint64_t)entries[row].row << TRACK_SHIFT | entries[row].position,
                                            hw_place_of(kind, slot)};
        }
    }
    hw_sort_keyed(order, count);
    HW_TRY(hw_buffer_reserve(&tracking->memory.sources, count, sizeof(hw_place), error));
    hw_place *places = tracking->memory.sources.data;
    for (size_t i = 0; i < count; i++) {
        int32_t track = (int32_t)(order[i].key >> TRACK_SHIFT);
        hw_track_candidate *own = &tracking->candidates[track];
        places[i] = order[i].value;
        if (own->source.count++ == 0) own->source.places = places + i;
        own->halo = host_of(self, track);
    }
    return HW_OK;
}

static hw_status gather(gathering *self, hw_error *error) {
    const hw_tracking *tracking = self->tracking;
    HW_TRY(hw_buffer_reserve(&self->memory.halo_of, self->count, sizeof *self->halo_of, error));
    HW_TRY(hw_buffer_reserve(&self->memory.entries, self->count, sizeof *self->entries, error));
    self->halo_of = self->memory.halo_of.data;
    self->entries = self->memory.entries.data;
    HW_TRY(hw_halo_labels(self->originals, tracking->halos, self->halo_of, error));
    HW_TRY(hw_find_source_entries(tracking->history, self->originals, tracking->halos->def.bodies,
                                  self->entries, error));
    HW_TRY(elect_hosts(self, error));
    HW_TRY(fetch_particles(self, error));
    return list_sources(self, error);
}

hw_status hw_tracking_gather_sources(hw_tracking *tracking, hw_error *error) {
    gathering self = {tracking, tracking->originals,
                      .count = hw_store_count(tracking->originals, HW_ALL_KINDS)};
    hw_status status = gather(&self, error);
    hw_route_free(&self.route);
    hw_buffer *buffers[] = {&self.memory.halo_of,    &self.memory.entries,       &self.memory.hosts,
                            &self.memory.order,      &self.memory.ballots,       &self.memory.destinations,
                            &self.memory.halo_ranks, &self.memory.copied_entries};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
    return status;
}
