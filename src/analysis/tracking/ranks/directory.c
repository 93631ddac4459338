#include "analysis/tracking/ranks/directory.h"

#include "analysis/tracking/id_index.h"
#include "base/maths.h"
#include "base/ranks/route.h"
#include "base/sort.h"

/* Each round takes a part of the ids, so that the messages are small beside the store. */
enum { ROUNDS = 8 };

static const uint64_t IS_SOURCE = (uint64_t)1 << 63, IS_UNLINKED = (uint64_t)1 << 62;

/* Of the particles that share an id, the one with the lowest word is the one that it finds. */
typedef struct notice {
    uint64_t id;
    uint64_t word; /* IS_SOURCE, a row and a position; or a particle's global row, perhaps with IS_UNLINKED */
} notice;

typedef struct directory {
    const hw_history *history;
    hw_store *store;
    hw_kinds linked;
    size_t count;
    uint64_t linked_repeats;
    hw_buffer notices, destinations, rows, order, replies, answers;
    hw_route route;
} directory;

/* `row` is the particle's on this rank. */
static hw_status post(directory *self, int round, notice item, uint32_t row, hw_error *error) {
    uint64_t hash = hw_scramble(item.id) >> 32;
    if (hash % ROUNDS != (uint64_t)round) return HW_OK;
    size_t count = self->count++;
    HW_TRY(hw_buffer_grow(&self->notices, count + 1, count, sizeof item, error));
    HW_TRY(hw_buffer_grow(&self->destinations, count + 1, count, sizeof(int32_t), error));
    HW_TRY(hw_buffer_grow(&self->rows, count + 1, count, sizeof row, error));
    ((notice *)self->notices.data)[count] = item;
    ((int32_t *)self->destinations.data)[count] =
        (int32_t)(hash * (uint64_t)hw_rank_count(self->store->ranks) >> 32);
    ((uint32_t *)self->rows.data)[count] = row;
    return HW_OK;
}

static hw_status post_particles(directory *self, int round, hw_error *error) {
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table *table = &self->store->tables[kind];
        uint64_t flag = hw_kinds_have(self->linked, kind) ? 0 : IS_UNLINKED;
        for (size_t slot = 0; slot < table->count; slot++)
            HW_TRY(post(self, round,
                        (notice){hw_table_id(table, slot), flag | hw_table_global_row(table, slot)},
                        hw_table_row(table, slot), error));
    }
    return HW_OK;
}

static hw_status post_sources(directory *self, int round, hw_error *error) {
    const hw_live_track *live = self->history->live.data;
    const uint64_t *id = self->history->sources.data;
    for (uint64_t row = 0; row < self->history->live_count; row++)
        for (uint32_t position = 0; position < live[row].source_count; position++)
            HW_TRY(post(self, round, (notice){*id++, IS_SOURCE | row << 32 | position}, 0, error));
    return HW_OK;
}

/* For the notices of one id. */
static void match(directory *self, const hw_keyed *run, size_t count) {
    const notice *notices = self->route.received.items;
    hw_source_entry *replies = self->replies.data, entry = {HW_NOBODY, 0};
    uint32_t winner = run->value;
    size_t linked = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t word = notices[run[i].value].word;
        if (word & IS_SOURCE) entry = (hw_source_entry){(int32_t)((word - IS_SOURCE) >> 32), (uint32_t)word};
        if (word < notices[winner].word) winner = run[i].value;
        linked += word < IS_UNLINKED;
        replies[run[i].value] = (hw_source_entry){HW_REPEAT, 0};
    }
    replies[winner] = entry;
    self->linked_repeats += linked - (linked > 0);
}

static hw_status match_all(directory *self, hw_error *error) {
    const notice *notices = self->route.received.items;
    size_t count = self->route.received.count;
    HW_TRY(hw_buffer_reserve(&self->order, count, 2 * sizeof(hw_keyed), error));
    HW_TRY(hw_buffer_reserve(&self->replies, count, sizeof(hw_source_entry), error));
    hw_keyed *order = self->order.data;
    for (size_t i = 0; i < count; i++) order[i] = (hw_keyed){notices[i].id, (uint32_t)i};
    hw_sort_keyed(order, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].key == order[first].key) end++;
        match(self, order + first, end - first);
    }
    return HW_OK;
}

static hw_status run_round(directory *self, int round, hw_source_entry *entries, hw_error *error) {
    hw_ranks *ranks = self->store->ranks;
    self->count = 0;
    HW_TRY(post_particles(self, round, error));
    size_t particles = self->count;
    HW_TRY(post_sources(self, round, error));
    HW_TRY(hw_route_send(&self->route, ranks, self->notices.data, self->destinations.data, self->count,
                         sizeof(notice), error));
    HW_TRY(match_all(self, error));
    HW_TRY(hw_buffer_reserve(&self->answers, self->count, sizeof *entries, error));
    HW_TRY(
        hw_route_reply(&self->route, ranks, self->replies.data, sizeof *entries, self->answers.data, error));
    const uint32_t *rows = self->rows.data;
    for (size_t i = 0; i < particles; i++)
        entries[rows[i]] = ((const hw_source_entry *)self->answers.data)[i];
    return HW_OK;
}

hw_status hw_find_source_entries(const hw_history *history, hw_store *store, hw_kinds linked,
                                 hw_source_entry *entries, hw_error *error) {
    directory self = {history, store, .linked = linked};
    hw_status status = HW_OK;
    for (int round = 0; round < ROUNDS && status == HW_OK; round++)
        status = run_round(&self, round, entries, error);
    hw_buffer *buffers[] = {&self.notices, &self.destinations, &self.rows,
                            &self.order,   &self.replies,      &self.answers};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
    hw_route_free(&self.route);
    HW_TRY(status);
    uint64_t repeats = hw_ranks_total(store->ranks, self.linked_repeats);
    HW_TRY(hw_ranks_status(store->ranks, error));
    return hw_check_repeated_ids(repeats, hw_store_total(store, linked), error);
}
