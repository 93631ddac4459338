#include "analysis/fof/whole_groups.h"

#include "analysis/fof/linking.h"
#include "particles/domains/borders.h"
#include "particles/domains/migration.h"
#include "particles/rows.h"

/* The part of a group that one rank has linked. */
typedef struct fragment {
    uint64_t label; /* a rank, and below that a fragment there. The group's fragments end with the same one */
    uint32_t members; /* that are no ghosts; in the fragment that the label names, in the end the group's */
    int32_t home;     /* the rank that gets the group, or HW_NOBODY */
} fragment;

typedef struct report {
    uint32_t fragment, members;
} report;

typedef struct joining {
    hw_store *store;
    const hw_halos_def *def;
    hw_border border;
    fragment *fragments;
    size_t count;
    int32_t *of_row, *of_ghost; /* the fragment of each, or HW_NOBODY for a kind that is not linked */
    hw_buffer fragment_memory, numbers, messages, destinations, homes;
    hw_route route;
} joining;

static uint64_t own_label(const joining *self, size_t number) {
    return (uint64_t)hw_rank(self->store->ranks) << 32 | number;
}

static int32_t *fragment_at(const joining *self, hw_place place) {
    hw_kind kind = hw_place_kind(place);
    return kind == HW_GHOST ? &self->of_ghost[hw_place_slot(place)]
                            : &self->of_row[hw_table_row(&self->store->tables[kind], hw_place_slot(place))];
}

static hw_status number_fragments(joining *self, const hw_fof_forest *forest, hw_error *error) {
    const hw_sorted *sorted = &forest->tree.sorted;
    uint32_t *parents = forest->parents.data;
    size_t rows = hw_store_count(self->store, HW_ALL_KINDS);
    HW_TRY(hw_buffer_reserve(&self->numbers, rows + self->border.ghosts.count + 1, sizeof(int32_t), error));
    self->of_row = self->numbers.data;
    self->of_ghost = self->of_row + rows;
    for (size_t row = 0; row < rows; row++) self->of_row[row] = HW_NOBODY;
    /* A parent comes before its children, so its entry is its fragment's number by the time they ask. */
    for (size_t i = 0; i < sorted->count; i++) {
        parents[i] = parents[i] == i ? (uint32_t)self->count++ : parents[parents[i]];
        *fragment_at(self, sorted->places[i]) = (int32_t)parents[i];
    }
    return HW_OK;
}

static hw_status link_fragments(joining *self, hw_error *error) {
    hw_particle_set linked = hw_store_arrays(self->store, self->def->bodies);
    HW_TRY(hw_border_fetch(&self->border, self->store, &linked, self->def->link_length, error));
    linked.of[HW_GHOST] = self->border.ghosts;
    hw_fof_forest forest = {0};
    hw_status status = hw_fof_link(&forest, self->store, &linked, self->def->link_length, error);
    if (status == HW_OK) status = number_fragments(self, &forest, error);
    hw_fof_forest_free(&forest);
    HW_TRY(status);
    HW_TRY(hw_buffer_reserve(&self->fragment_memory, self->count, sizeof(fragment), error));
    self->fragments = self->fragment_memory.data;
    for (size_t i = 0; i < self->count; i++)
        self->fragments[i] = (fragment){own_label(self, i), 0, HW_NOBODY};
    for (const int32_t *number = self->of_row; number < self->of_ghost; number++)
        if (*number != HW_NOBODY) self->fragments[*number].members++;
    return HW_OK;
}

static hw_status propagate_labels(joining *self, hw_error *error) {
    hw_border *border = &self->border;
    HW_TRY(hw_buffer_reserve(&self->messages, border->sent_count, sizeof(uint64_t), error));
    uint64_t *labels = self->messages.data;
    bool changed;
    do {
        for (size_t i = 0; i < border->sent_count; i++)
            labels[i] = self->fragments[*fragment_at(self, border->sent[i])].label;
        const void *received;
        HW_TRY(hw_border_pass(border, labels, sizeof *labels, &received, error));
        changed = false;
        for (size_t i = 0; i < border->ghosts.count; i++) {
            uint64_t theirs = ((const uint64_t *)received)[i],
                     *ours = &self->fragments[self->of_ghost[i]].label;
            changed |= theirs < *ours;
            *ours = HW_MIN(*ours, theirs);
        }
    } while (hw_ranks_any(border->ranks, changed));
    return hw_ranks_status(border->ranks, error);
}

static bool heads_group(const joining *self, size_t number) {
    return self->fragments[number].label == own_label(self, number);
}

/* Each other fragment reports its members to the one that heads its group. */
static hw_status count_groups(joining *self, hw_error *error) {
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) count += !heads_group(self, i);
    HW_TRY(hw_buffer_reserve(&self->messages, count, sizeof(report), error));
    HW_TRY(hw_buffer_reserve(&self->destinations, count, sizeof(int32_t), error));
    for (size_t i = 0, next = 0; i < self->count; i++) {
        if (heads_group(self, i)) continue;
        ((report *)self->messages.data)[next] =
            (report){(uint32_t)self->fragments[i].label, self->fragments[i].members};
        ((int32_t *)self->destinations.data)[next++] = (int32_t)(self->fragments[i].label >> 32);
    }
    HW_TRY(hw_route_send(&self->route, self->store->ranks, self->messages.data, self->destinations.data,
                         count, sizeof(report), error));
    const report *reports = self->route.received.items;
    for (const report *own = reports; own < reports + self->route.received.count; own++) {
        /* A group that overflowed this could not be held by one rank either, and is refused later. */
        uint32_t *members = &self->fragments[own->fragment].members;
        *members = (uint32_t)HW_MIN((uint64_t)*members + own->members, UINT32_MAX);
    }
    return HW_OK;
}

static bool heads_halo(const joining *self, size_t number) {
    return heads_group(self, number) && self->fragments[number].members >= (uint32_t)self->def->min_members;
}

/* The groups are cut into equal blocks in the order of their heads' ranks, so that most stay where they are.
 */
static hw_status choose_homes(joining *self, hw_error *error) {
    hw_ranks *ranks = self->store->ranks;
    uint64_t own = 0;
    for (size_t i = 0; i < self->count; i++) own += heads_halo(self, i) ? self->fragments[i].members : 0;
    uint64_t before = hw_ranks_total_before(ranks, own), total = hw_ranks_total(ranks, own);
    HW_TRY(hw_ranks_status(ranks, error));
    for (size_t i = 0; i < self->count; i++) {
        if (!heads_halo(self, i)) continue;
        self->fragments[i].home =
            hw_block_owner(total, before + self->fragments[i].members / 2, hw_rank_count(ranks));
        before += self->fragments[i].members;
    }
    const hw_received *reports = &self->route.received;
    HW_TRY(hw_buffer_reserve(&self->homes, reports->count, sizeof(int32_t), error));
    int32_t *homes = self->homes.data, *answers = self->destinations.data;
    for (size_t i = 0; i < reports->count; i++)
        homes[i] = self->fragments[((const report *)reports->items)[i].fragment].home;
    HW_TRY(hw_route_reply(&self->route, ranks, homes, sizeof *homes, answers, error));
    for (size_t i = 0; i < self->count; i++)
        if (!heads_group(self, i)) self->fragments[i].home = *answers++;
    return HW_OK;
}

/* Leaves each row's home in place of its fragment. */
static hw_status find_homes(joining *self, hw_error *error) {
    HW_TRY(hw_store_distribute(self->store, NULL, error));
    HW_TRY(hw_rows_close_gaps(self->store, error));
    hw_store_free_scratch(self->store);
    HW_TRY(link_fragments(self, error));
    hw_store_free_scratch(self->store);
    HW_TRY(propagate_labels(self, error));
    HW_TRY(count_groups(self, error));
    HW_TRY(choose_homes(self, error));
    for (int32_t *number = self->of_row; number < self->of_ghost; number++)
        if (*number != HW_NOBODY) *number = self->fragments[*number].home;
    return HW_OK;
}

hw_status hw_whole_groups_fetch(hw_copies *copies, hw_store *store, const hw_halos_def *def,
                                hw_error *error) {
    joining self = {store, .def = def};
    hw_status status = store->ranks ? find_homes(&self, error) : hw_rows_close_gaps(store, error);
    hw_border_free(&self.border);
    hw_route_free(&self.route);
    hw_buffer *buffers[] = {&self.fragment_memory, &self.messages, &self.destinations, &self.homes};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
    if (status == HW_OK) status = hw_copies_fetch_rows(copies, store, self.of_row, error);
    hw_buffer_free(&self.numbers);
    return status;
}
