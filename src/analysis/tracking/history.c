#include "analysis/tracking/history.h"

#include <string.h>

/* Every rank gets the root's items from `first` on. */
static hw_status copy_from_root(hw_ranks *ranks, hw_buffer *items, size_t first, size_t count, size_t size,
                                hw_error *error) {
    if (!hw_is_root(ranks)) HW_TRY(hw_buffer_reserve(items, count, size, error));
    return hw_ranks_broadcast(ranks, (char *)items->data + (hw_is_root(ranks) ? first * size : 0),
                              count * size, 0, error);
}

/* A source goes to the rank whose block of all the ids it starts in, so each rank's are one run. */
static hw_status deal_sources(hw_history *history, uint64_t total, hw_received *received, hw_error *error) {
    hw_ranks *ranks = history->ranks;
    uint64_t *to_each = hw_allocate_zeroed((size_t)hw_rank_count(ranks) * sizeof *to_each), first = 0;
    if (!to_each) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    hw_live_track *live = history->live.data;
    for (size_t row = 0; row < history->live_count && first < total; row++) {
        int owner = hw_block_owner(total, first, hw_rank_count(ranks));
        first += live[row].source_count;
        if (hw_is_root(ranks)) to_each[owner] += live[row].source_count;
        if (owner != hw_rank(ranks)) live[row].source_count = 0;
    }
    hw_status status =
        hw_ranks_exchange(ranks, history->sources.data, to_each, sizeof(uint64_t), received, error);
    hw_free(to_each);
    return status;
}

hw_status hw_history_share(hw_history *history, hw_ranks *ranks, hw_error *error) {
    if (history->ranks == ranks) return HW_OK;
    history->ranks = ranks;
    enum { MOMENTS, LIVE, TRACKS, IDS, COUNTS };
    uint64_t counts[COUNTS] = {history->moment_count, history->live_count, history->track_count,
                               history->source_total};
    HW_TRY(hw_ranks_broadcast(ranks, counts, sizeof counts, 0, error));
    if (counts[MOMENTS] == 0) return HW_OK;
    history->moment_count = (size_t)counts[MOMENTS];
    history->live_count = (size_t)counts[LIVE];
    history->track_count = (size_t)counts[TRACKS];
    if (!hw_is_root(ranks)) history->node_count = history->live_count;
    HW_TRY(copy_from_root(ranks, &history->moments, 0, history->moment_count, sizeof(hw_moment), error));
    HW_TRY(copy_from_root(ranks, &history->nodes, history->node_count - history->live_count,
                          history->live_count, sizeof(hw_merger_node), error));
    HW_TRY(copy_from_root(ranks, &history->live, 0, history->live_count, sizeof(hw_live_track), error));
    hw_received own = {0};
    hw_status status = deal_sources(history, counts[IDS], &own, error);
    hw_buffer all = history->sources;
    history->sources = own.buffer;
    history->source_total = own.count;
    own.buffer = all;
    hw_received_free(&own);
    return status;
}

void hw_history_trim(hw_history *history) {
    if (hw_is_root(history->ranks) || history->node_count == history->live_count) return;
    memmove(history->nodes.data, hw_history_last_nodes(history),
            history->live_count * sizeof(hw_merger_node));
    history->node_count = history->live_count;
}

uint64_t hw_history_node_total(const hw_history *history) {
    const hw_moment *moments = history->moments.data;
    uint64_t total = 0;
    for (size_t moment = 0; moment < history->moment_count; moment++) total += moments[moment].subhalos;
    return total;
}

static bool is_row_or_nobody(int32_t row, uint64_t rows) {
    return row == HW_NOBODY || (row >= 0 && (uint64_t)row < rows);
}

static bool nodes_are_sound(const hw_history *history) {
    const hw_moment *moments = history->moments.data;
    const hw_merger_node *nodes = history->nodes.data;
    size_t first = 0;
    for (size_t moment = 0; moment < history->moment_count; moment++) {
        uint64_t rows = moments[moment].subhalos;
        uint64_t next_rows = moment + 1 < history->moment_count ? moments[moment + 1].subhalos : 0;
        if (rows > history->node_count - first) return false;
        for (size_t row = 0; row < rows; row++) {
            const hw_merger_node *node = &nodes[first + row];
            if (node->moment != (int32_t)moment || node->row != (int32_t)row || node->track == HW_NOBODY ||
                !is_row_or_nobody(node->track, history->track_count) ||
                !is_row_or_nobody(node->descendant, next_rows))
                return false;
        }
        first += (size_t)rows;
    }
    return first == history->node_count &&
           history->live_count ==
               (history->moment_count > 0 ? moments[history->moment_count - 1].subhalos : 0);
}

bool hw_history_is_sound(const hw_history *history) {
    if (history->node_count > INT32_MAX || history->track_count > history->node_count ||
        !nodes_are_sound(history))
        return false;
    const hw_live_track *live = history->live.data;
    uint64_t ids = 0;
    for (size_t row = 0; row < history->live_count; row++) {
        if (!is_row_or_nobody(live[row].parent, row)) return false;
        ids += live[row].source_count;
    }
    return ids == history->source_total;
}

void hw_history_free(hw_history *history) {
    hw_buffer_free(&history->moments);
    hw_buffer_free(&history->nodes);
    hw_buffer_free(&history->live);
    hw_buffer_free(&history->sources);
}
