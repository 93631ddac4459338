/* A tracker as bytes: a header, the moments, the nodes, the live tracks, the sources' ids and a checksum. */
#include "analysis/tracking/tracker.h"
#include "api/archive/bytes.h"

static const hw_preamble PREAMBLE = {{'H', 'W', 'T', 'R', 'A', 'C', 'K', 'S'}, 1};

/* The links that come after the descendant are not part of a history. */
enum { NODE_BYTES = offsetof(hw_merger_node, main_progenitor) };

typedef struct header {
    hw_preamble preamble;
    uint32_t id_bytes; /* each id is saved in this many, as its distance from the lowest */
    uint64_t lowest_id;
    uint64_t moments, nodes, live, ids, tracks;
    hw_series series;
    double link, link_length, volume, softening;
    int32_t min_members, min_bound;
    uint32_t bodies, unseen_mass;
} header;
_Static_assert(sizeof(header) == 240 && sizeof(hw_moment) == 24 && NODE_BYTES == 120 &&
                   sizeof(hw_live_track) == 32,
               "another layout needs another version");

/* Of all but the checksum. It is a double, so that no header can make it overflow. */
static double checked_size(const header *head) {
    double size = sizeof *head + (double)head->moments * sizeof(hw_moment) +
                  (double)head->nodes * NODE_BYTES + (double)head->live * sizeof(hw_live_track) +
                  (double)head->ids * head->id_bytes;
    return ceil(size / sizeof(uint64_t)) * sizeof(uint64_t);
}

static header header_of(const hw_tracker *tracker) {
    const hw_history *history = &tracker->history;
    const uint64_t *ids = history->sources.data;
    uint64_t lowest = UINT64_MAX, highest = 0;
    for (size_t i = 0; i < history->source_total; i++) {
        lowest = HW_MIN(lowest, ids[i]);
        highest = HW_MAX(highest, ids[i]);
    }
    uint64_t range[2] = {~lowest, highest}, total = hw_ranks_total(history->ranks, history->source_total);
    hw_ranks_reduce(history->ranks, range, 2, HW_MAXIMUM);
    lowest = total > 0 ? ~range[0] : 0;
    highest = range[1];
    hw_halos_def linking = tracker->def.halos;
    return (header){
        .preamble = PREAMBLE,
        .id_bytes = (uint32_t)hw_divide_up((size_t)hw_bit_length((highest - lowest) | 1), 8),
        .lowest_id = lowest,
        .moments = history->moment_count,
        .nodes = hw_history_node_total(history),
        .live = history->live_count,
        .ids = total,
        .tracks = history->track_count,
        .series = tracker->series,
        .link = linking.link,
        .link_length = linking.link_length,
        .volume = linking.volume,
        .softening = tracker->def.softening,
        .min_members = linking.min_members,
        .min_bound = tracker->def.min_bound,
        .bodies = linking.bodies,
        .unseen_mass = tracker->def.unseen_mass,
    };
}

/* Writes the first `bytes` of each item, and returns where they end. */
static unsigned char *put(unsigned char *to, const void *items, size_t count, size_t item_size,
                          size_t bytes) {
    for (size_t i = 0; i < count; i++) memcpy(to + i * bytes, (const char *)items + i * item_size, bytes);
    return to + count * bytes;
}

/* The sources of all the ranks, on the root. */
typedef struct sources {
    hw_buffer packed, owners; /* for each live track: the rank that has its source, above its count */
    hw_received received;
} sources;

static hw_status gather_sources(sources *all, const hw_history *history, const header *head,
                                hw_error *error) {
    const hw_live_track *live = history->live.data;
    const uint64_t *ids = history->sources.data;
    HW_TRY(hw_buffer_reserve(&all->owners, history->live_count, sizeof(uint64_t), error));
    HW_TRY(hw_buffer_reserve(&all->packed, history->source_total + sizeof *ids, head->id_bytes, error));
    uint64_t *owners = all->owners.data;
    for (size_t row = 0; row < history->live_count; row++)
        owners[row] =
            live[row].source_count > 0 ? (uint64_t)hw_rank(history->ranks) << 32 | live[row].source_count : 0;
    hw_ranks_reduce(history->ranks, owners, history->live_count, HW_SUM);
    /* Each id is written whole, and the next then overwrites its high bytes. */
    for (size_t i = 0; i < history->source_total; i++)
        memcpy((char *)all->packed.data + i * head->id_bytes, &(uint64_t){ids[i] - head->lowest_id},
               sizeof *ids);
    return hw_ranks_gather(history->ranks, all->packed.data, history->source_total, head->id_bytes, 0,
                           &all->received, error);
}

static void write_all(const hw_history *history, const header *head, const sources *all,
                      unsigned char *bytes) {
    const uint64_t *owners = all->owners.data;
    size_t checked = (size_t)checked_size(head);
    unsigned char *at = put(bytes, head, 1, sizeof *head, sizeof *head);
    at = put(at, history->moments.data, history->moment_count, sizeof(hw_moment), sizeof(hw_moment));
    at = put(at, history->nodes.data, history->node_count, sizeof(hw_merger_node), NODE_BYTES);
    for (size_t row = 0; row < history->live_count; row++) {
        hw_live_track live = ((const hw_live_track *)history->live.data)[row];
        live.source_count = (uint32_t)owners[row];
        at = put(at, &live, 1, sizeof live, sizeof live);
    }
    /* The count from each rank becomes where its next source starts. */
    uint64_t *next = all->received.from_each, start = 0;
    for (int rank = 0; rank < hw_rank_count(history->ranks); rank++) {
        start += next[rank];
        next[rank] = start - next[rank];
    }
    for (size_t row = 0; row < history->live_count; row++) {
        size_t count = (uint32_t)owners[row], rank = (size_t)(owners[row] >> 32),
               size = count * head->id_bytes;
        at = put(at, (const char *)all->received.items + next[rank] * head->id_bytes, 1, size, size);
        next[rank] += count;
    }
    memset(at, 0, (size_t)(bytes + checked - at));
    memcpy(bytes + checked, &(uint64_t){hw_checksum_words(bytes, checked, 0)}, sizeof(uint64_t));
}

/* Once the tracker is shared among ranks this is collective. The bytes are those that it would give alone.
 * Only the root gets them, and the others a size of 0; but all or none must pass NULL. */
hw_status hw_tracker_save(const hw_tracker *tracker, void *bytes, size_t capacity, size_t *size,
                          hw_error *error) {
    const hw_history *history = &tracker->history;
    header head = header_of(tracker);
    *size = hw_is_root(history->ranks) ? (size_t)checked_size(&head) + sizeof(uint64_t) : 0;
    if (!bytes) return hw_ranks_status(history->ranks, error);
    if (capacity < *size)
        return HW_FAIL(error, HW_BAD_INPUT, "the capacity is %zu bytes, and the tracker needs %zu", capacity,
                       *size);
    sources all = {0};
    hw_status status = gather_sources(&all, history, &head, error);
    hw_buffer_free(&all.packed);
    if (status == HW_OK && *size > 0) write_all(history, &head, &all, bytes);
    hw_buffer_free(&all.owners);
    hw_received_free(&all.received);
    return status;
}

static hw_status damaged(const char *how, hw_error *error) {
    return HW_FAIL(error, HW_BAD_INPUT, "the saved tracker is damaged: %s", how);
}

static hw_status read_header(const unsigned char *bytes, size_t size, header *head, hw_error *error) {
    uint64_t checksum;
    if (size < sizeof *head + sizeof checksum) return damaged("it is cut short", error);
    memcpy(head, bytes, sizeof *head);
    if (memcmp(head->preamble.magic, PREAMBLE.magic, sizeof PREAMBLE.magic) != 0)
        return HW_FAIL(error, HW_BAD_INPUT, "the bytes are not a saved tracker");
    if (head->preamble.version != PREAMBLE.version)
        return HW_FAIL(error, HW_UNSUPPORTED,
                       "the saved tracker has format %u, and this Halowell reads format %u",
                       (unsigned)head->preamble.version, (unsigned)PREAMBLE.version);
    if (checked_size(head) + sizeof checksum > (double)size) return damaged("it is cut short", error);
    size_t checked = (size_t)checked_size(head);
    memcpy(&checksum, bytes + checked, sizeof checksum);
    if (checksum != hw_checksum_words(bytes, checked, 0)) return damaged("its checksum is wrong", error);
    if (head->id_bytes < 1 || head->id_bytes > sizeof(uint64_t) || head->tracks > head->nodes)
        return damaged("its header is impossible", error);
    return HW_OK;
}

/* The reverse of `put`. The rest of each item is 0. */
static hw_status get(const unsigned char **from, hw_buffer *items, size_t count, size_t item_size,
                     size_t bytes, hw_error *error) {
    HW_TRY(hw_buffer_reserve(items, count, item_size, error));
    char *to = memset(items->data, 0, count * item_size);
    for (size_t i = 0; i < count; i++, *from += bytes) memcpy(to + i * item_size, *from, bytes);
    return HW_OK;
}

static hw_status read_history(const unsigned char *at, const header *head, hw_history *history,
                              hw_error *error) {
    *history = (hw_history){.moment_count = (size_t)head->moments,
                            .node_count = (size_t)head->nodes,
                            .live_count = (size_t)head->live,
                            .source_total = (size_t)head->ids,
                            .track_count = (size_t)head->tracks};
    HW_TRY(get(&at, &history->moments, history->moment_count, sizeof(hw_moment), sizeof(hw_moment), error));
    HW_TRY(get(&at, &history->nodes, history->node_count, sizeof(hw_merger_node), NODE_BYTES, error));
    HW_TRY(
        get(&at, &history->live, history->live_count, sizeof(hw_live_track), sizeof(hw_live_track), error));
    HW_TRY(get(&at, &history->sources, history->source_total, sizeof(uint64_t), head->id_bytes, error));
    uint64_t *ids = history->sources.data;
    for (size_t i = 0; i < history->source_total; i++) ids[i] += head->lowest_id;
    return hw_history_is_sound(history) ? HW_OK : damaged("its links do not fit its subhalos", error);
}

hw_status hw_tracker_restore(const void *bytes, size_t size, hw_tracker **tracker, hw_error *error) {
    header head;
    *tracker = NULL;
    HW_TRY(read_header(bytes, size, &head, error));
    hw_halos_def linking = {.bodies = (hw_kinds)head.bodies,
                            .link = head.link,
                            .link_length = head.link_length,
                            .volume = head.volume,
                            .min_members = head.min_members};
    HW_TRY(
        hw_tracker_create(&(hw_subhalos_def){linking, .softening = head.softening,
                                             .min_bound = head.min_bound, (hw_unseen_mass)head.unseen_mass},
                          tracker, error));
    (*tracker)->series = head.series;
    hw_status status =
        read_history((const unsigned char *)bytes + sizeof head, &head, &(*tracker)->history, error);
    if (status == HW_OK) return HW_OK;
    hw_tracker_destroy(*tracker);
    *tracker = NULL;
    return status;
}
