#include "particles/domains/copies.h"

#include "base/maths.h"
#include "base/ranks/route.h"
#include "halowell/index.h"
#include "particles/positions/precise.h"
#include "particles/rows.h"

/* Copies travel in rounds, so that the messages never take much memory beside the stores. */
enum { FEWEST_IN_ROUND = 1 << 14, MOST_ROUNDS = 16 };

/* The precise coordinates are left off where there are none. */
typedef struct record {
    uint64_t id, global_row;
    uint64_t origin; /* the original's rank, and below that its row there */
    double mass;
    uint32_t position[3];
    float velocity[3], softening;
    hw_kind kind;
    double precise[3];
} record;

/* Analyses do not read this column, so it holds each copy's origin. */
static const hw_column_name ORIGIN = HW_USER_DATA;

static size_t record_size(const hw_store *store) {
    return hw_store_is_precise(store) ? sizeof(record) : offsetof(record, precise);
}

static void pack(const hw_store *store, hw_place place, record *to) {
    const hw_table *table = &store->tables[hw_place_kind(place)];
    size_t slot = hw_place_slot(place);
    to->id = hw_table_id(table, slot);
    to->global_row = hw_table_global_row(table, slot);
    to->origin = (uint64_t)hw_rank(store->ranks) << 32 | hw_table_row(table, slot);
    to->mass = hw_table_mass(table, slot);
    to->softening = *HW_AT(float, table, HW_SOFTENING, slot);
    to->kind = hw_place_kind(place);
    for (int axis = 0; axis < 3; axis++) {
        to->position[axis] = *HW_AT(uint32_t, table, HW_X + axis, slot);
        to->velocity[axis] = *HW_AT(float, table, HW_VX + axis, slot);
        if (hw_table_is_precise(table)) to->precise[axis] = *HW_AT(double, table, HW_PRECISE_X + axis, slot);
    }
}

static hw_status unpack(hw_store *store, const record *from, hw_error *error) {
    hw_table *table = &store->tables[from->kind];
    HW_TRY(hw_table_admit(table, HW_MASS, &from->mass, error));
    HW_TRY(hw_table_admit(table, HW_SOFTENING, &from->softening, error));
    size_t slot = table->count++;
    uint32_t row = *HW_AT(uint32_t, table, HW_ROW, slot) = (uint32_t)store->next_row++;
    *HW_AT(uint64_t, table, HW_ID_SHIFT, slot) = from->id - row;
    *HW_AT(uint64_t, table, HW_ROW_SHIFT, slot) = from->global_row - row;
    *HW_AT(uint64_t, table, ORIGIN, slot) = from->origin;
    *HW_AT(double, table, HW_MASS, slot) = from->mass;
    *HW_AT(float, table, HW_SOFTENING, slot) = from->softening;
    for (int axis = 0; axis < table->dimensions; axis++) {
        *HW_AT(uint32_t, table, HW_X + axis, slot) = from->position[axis];
        *HW_AT(float, table, HW_VX + axis, slot) = from->velocity[axis];
        if (hw_table_is_precise(table))
            *HW_AT(double, table, HW_PRECISE_X + axis, slot) = from->precise[axis];
    }
    return HW_OK;
}

typedef struct fetching {
    hw_copies *copies;
    const hw_copy_order *orders;
    size_t count;
    hw_buffer records, destinations, counts;
    hw_route route;
} fetching;

/* Learns how many of each kind are coming, so that no column has to grow. */
static hw_status make_room(fetching *self, hw_error *error) {
    hw_ranks *ranks = self->copies->originals->ranks;
    size_t rank_count = (size_t)hw_rank_count(ranks), words = rank_count * HW_KIND_COUNT;
    HW_TRY(hw_buffer_reserve(&self->counts, 2 * words + rank_count, sizeof(uint64_t), error));
    uint64_t *going = memset(self->counts.data, 0, words * sizeof *going), *coming = going + words,
             *ones = coming + words, of_kind[HW_KIND_COUNT] = {0}, total = 0;
    for (size_t rank = 0; rank < rank_count; rank++) ones[rank] = 1;
    for (const hw_copy_order *order = self->orders; order < self->orders + self->count; order++)
        going[(size_t)order->rank * HW_KIND_COUNT + hw_place_kind(order->place)]++;
    HW_TRY(hw_ranks_swap(ranks, going, ones, coming, ones, sizeof of_kind, error));
    for (size_t i = 0; i < words; i++) {
        of_kind[i % HW_KIND_COUNT] += coming[i];
        total += coming[i];
    }
    HW_TRY(hw_store_check_room(total, error));
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_column_name own_values[] = {HW_ID_SHIFT, HW_ROW_SHIFT, ORIGIN};
        hw_table *table = &self->copies->own.tables[kind];
        for (size_t i = 0; i < HW_COUNT_OF(own_values); i++)
            HW_TRY(hw_table_unshare(table, own_values[i], error));
        HW_TRY(hw_table_reserve(table, (size_t)of_kind[kind], error));
    }
    return HW_OK;
}

static hw_status fetch(fetching *self, hw_error *error) {
    const hw_store *originals = self->copies->originals;
    hw_store *own = &self->copies->own;
    *own = (hw_store){originals->space, originals->workers, originals->isa,
                      .edits = 1,       .moves = 1,         .rows_out_of_order = true};
    HW_FOR_KINDS(kind, HW_ALL_KINDS) HW_TRY(hw_table_init(&own->tables[kind], own->space.dimensions, error));
    HW_TRY(hw_store_set_precise(own, hw_store_is_precise(originals), error));
    HW_TRY(make_room(self, error));
    size_t size = record_size(originals), done = 0;
    size_t most = HW_MIN(self->count, HW_MAX(self->count / MOST_ROUNDS, (size_t)FEWEST_IN_ROUND));
    HW_TRY(hw_buffer_reserve(&self->records, most + 1, size, error));
    HW_TRY(hw_buffer_reserve(&self->destinations, most, sizeof(int32_t), error));
    do {
        size_t count = HW_MIN(self->count - done, most);
        for (size_t i = 0; i < count; i++, done++) {
            pack(originals, self->orders[done].place, (record *)((char *)self->records.data + i * size));
            ((int32_t *)self->destinations.data)[i] = self->orders[done].rank;
        }
        HW_TRY(hw_route_send(&self->route, originals->ranks, self->records.data, self->destinations.data,
                             count, size, error));
        for (size_t i = 0; i < self->route.received.count; i++)
            HW_TRY(unpack(own, (const record *)((const char *)self->route.received.items + i * size), error));
    } while (hw_ranks_any(originals->ranks, done < self->count));
    return hw_ranks_status(originals->ranks, error);
}

void hw_store_free_scratch(hw_store *store) {
    hw_buffer_free(&store->scratch.buffer);
    store->scratch.loans++;
}

hw_status hw_copies_fetch(hw_copies *copies, hw_store *store, const hw_copy_order *orders, size_t count,
                          hw_error *error) {
    hw_copies_free(copies);
    copies->originals = store;
    copies->store = store->ranks ? &copies->own : store;
    if (!store->ranks) return HW_OK;
    fetching self = {copies, orders, .count = count};
    hw_status status = fetch(&self, error);
    hw_buffer *buffers[] = {&self.records, &self.destinations, &self.counts};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
    hw_route_free(&self.route);
    if (status == HW_OK) status = hw_rows_close_gaps(&copies->own, error);
    hw_store_free_scratch(&copies->own);
    return status;
}

hw_status hw_copies_fetch_rows(hw_copies *copies, hw_store *store, const int32_t *rank_of, hw_error *error) {
    hw_kinds kinds = store->ranks ? HW_ALL_KINDS : 0;
    hw_buffer buffer = {0};
    HW_TRY(hw_buffer_reserve(&buffer, hw_store_count(store, kinds), sizeof(hw_copy_order), error));
    hw_copy_order *orders = buffer.data;
    size_t count = 0;
    HW_FOR_KINDS(kind, kinds) {
        for (size_t slot = 0; slot < store->tables[kind].count; slot++) {
            int32_t rank = rank_of[hw_table_row(&store->tables[kind], slot)];
            if (rank != HW_NOBODY) orders[count++] = (hw_copy_order){hw_place_of(kind, slot), rank};
        }
    }
    hw_status status = hw_copies_fetch(copies, store, orders, count, error);
    hw_buffer_free(&buffer);
    return status;
}

/* What a copy sends to its original. */
typedef struct message {
    uint32_t row;
    int32_t value;
} message;

typedef struct mail {
    hw_buffer messages, destinations, replies;
    hw_route route;
} mail;

/* A message from each copy, in the order of their rows. `values` may be NULL. */
static hw_status write_home(mail *self, const hw_copies *copies, const int32_t *values, hw_error *error) {
    size_t count = hw_store_count(&copies->own, HW_ALL_KINDS);
    HW_TRY(hw_buffer_reserve(&self->messages, count, sizeof(message), error));
    HW_TRY(hw_buffer_reserve(&self->destinations, count, sizeof(int32_t), error));
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table *table = &copies->own.tables[kind];
        for (size_t slot = 0; slot < table->count; slot++) {
            uint64_t origin = *HW_AT(uint64_t, table, ORIGIN, slot);
            uint32_t row = hw_table_row(table, slot);
            ((message *)self->messages.data)[row] = (message){(uint32_t)origin, values ? values[row] : 0};
            ((int32_t *)self->destinations.data)[row] = (int32_t)(origin >> 32);
        }
    }
    return hw_route_send(&self->route, copies->originals->ranks, self->messages.data, self->destinations.data,
                         count, sizeof(message), error);
}

static hw_status close_mail(mail *self, hw_status status) {
    hw_buffer *buffers[] = {&self->messages, &self->destinations, &self->replies};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
    hw_route_free(&self->route);
    return status;
}

static hw_status keep_values(const hw_store *store, const void *from, size_t size, void *to) {
    size_t count = hw_store_count(store, HW_ALL_KINDS);
    if (to != from && count > 0) hw_parallel_copy(store->workers, to, from, count * size);
    return HW_OK;
}

hw_status hw_copies_inherit(const hw_copies *copies, const void *of_originals, size_t size, void *of_copies,
                            hw_error *error) {
    hw_ranks *ranks = copies->originals->ranks;
    if (!ranks) return keep_values(copies->store, of_originals, size, of_copies);
    mail self = {0};
    hw_status status = write_home(&self, copies, NULL, error);
    const hw_received *asked = &self.route.received;
    if (status == HW_OK) status = hw_buffer_reserve(&self.replies, asked->count, size, error);
    for (size_t i = 0; status == HW_OK && i < asked->count; i++)
        memcpy((char *)self.replies.data + i * size,
               (const char *)of_originals + ((const message *)asked->items)[i].row * size, size);
    if (status == HW_OK)
        status = hw_route_reply(&self.route, ranks, self.replies.data, size, of_copies, error);
    return close_mail(&self, status);
}

hw_status hw_copies_answer(const hw_copies *copies, const int32_t *of_copies, int32_t *of_originals,
                           hw_error *error) {
    if (!copies->originals->ranks)
        return keep_values(copies->store, of_copies, sizeof *of_copies, of_originals);
    mail self = {0};
    hw_status status = write_home(&self, copies, of_copies, error);
    const message *answers = self.route.received.items;
    for (size_t i = 0; status == HW_OK && i < self.route.received.count; i++)
        of_originals[answers[i].row] = answers[i].value;
    return close_mail(&self, status);
}

void hw_copies_free(hw_copies *copies) {
    if (copies->store == &copies->own) {
        copies->own.workers = NULL; /* they are the originals' */
        hw_store_free(&copies->own);
    }
    *copies = (hw_copies){0};
}

/* Each goes to the next rank in turn that has no more than the mean so far. */
hw_status hw_deal_groups(const uint64_t *sizes, size_t stride, size_t count, int rank_count, int32_t *rank_of,
                         hw_error *error) {
    uint64_t *loads = hw_allocate_zeroed((size_t)rank_count * sizeof *loads), dealt = 0;
    if (!loads) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    int rank = 0;
    for (size_t group = 0; group < count; group++) {
        uint64_t size = *(const uint64_t *)((const char *)sizes + group * stride);
        while (loads[rank] > dealt / (uint64_t)rank_count) rank = (rank + 1) % rank_count;
        rank_of[group] = rank;
        loads[rank] += size;
        dealt += size;
    }
    hw_free(loads);
    return HW_OK;
}
