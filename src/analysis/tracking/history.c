#include "analysis/tracking/history.h"

#include <string.h>

hw_status hw_history_share(hw_history *history, hw_ranks *ranks, hw_error *error) {
    if (history->ranks == ranks) return HW_OK;
    if (!hw_is_root(ranks) && history->node_count > 0) {
        /* A new buffer, since the old one would never give its memory back. */
        hw_buffer last = {0};
        HW_TRY(hw_buffer_reserve(&last, history->live_count, sizeof(hw_merger_node), error));
        memcpy(last.data, hw_history_last_nodes(history), history->live_count * sizeof(hw_merger_node));
        hw_buffer_free(&history->nodes);
        history->nodes = last;
        history->node_count = history->live_count;
    }
    history->ranks = ranks;
    hw_live_track *live = history->live.data;
    uint64_t *ids = history->sources.data;
    history->source_total = 0;
    for (size_t row = 0, first = 0; row < history->live_count; row++) {
        size_t count = live[row].source_count;
        if (row % (size_t)hw_rank_count(ranks) != (size_t)hw_rank(ranks)) live[row].source_count = 0;
        memmove(ids + history->source_total, ids + first, live[row].source_count * sizeof *ids);
        history->source_total += live[row].source_count;
        first += count;
    }
    return HW_OK;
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
