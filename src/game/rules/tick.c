#include "game/rules/tick.h"

#include "base/random.h"
#include "particles/edit/edits.h"

void hw_tick_memory_free(hw_tick_memory *memory) {
    hw_buffer_free(&memory->black_holes);
    hw_buffer_free(&memory->picked);
    hw_buffer_free(&memory->nodes);
    hw_buffer_free(&memory->halos);
    hw_deposit_free(&memory->deposit);
}

hw_status hw_tick_reserve_events(const hw_tick *tick, size_t more, hw_error *error) {
    return hw_buffer_grow(tick->events, (uint64_t)*tick->event_count + more, *tick->event_count,
                          sizeof(hw_event), error);
}

void hw_tick_record(const hw_tick *tick, hw_event_kind kind, const hw_particle *subject,
                    const hw_particle *other) {
    hw_event *event = (hw_event *)tick->events->data + (*tick->event_count)++;
    *event = (hw_event){.a = tick->a, .kind = kind, .time = tick->time};
    if (other) {
        event->other = other->id;
        event->other_mass = other->mass;
        event->other_user_data = other->user_data;
    }
    if (!subject) return;
    event->id = subject->id;
    event->mass = subject->mass;
    memcpy(event->position, subject->position, sizeof event->position);
}

uint64_t hw_tick_salt(const hw_tick *tick, uint64_t stream) {
    hw_random draw = hw_random_draw(tick->seed, stream, tick->number);
    return (uint64_t)draw.word[0] << 32 | draw.word[1];
}

hw_status hw_tick_begin_picking(const hw_tick *tick, hw_kind kind, hw_picked *picked, hw_error *error) {
    /* Sorting needs as much again. */
    HW_TRY(hw_buffer_reserve(&tick->memory->picked, tick->store->tables[kind].count, 2 * sizeof(hw_keyed),
                             error));
    picked->items = tick->memory->picked.data;
    picked->count = 0;
    return HW_OK;
}

static void sort_by_slot(hw_picked *picked) {
    for (size_t i = 0; i < picked->count; i++) picked->items[i].key = picked->items[i].value;
    hw_sort_keyed(picked->items, picked->count);
}

/* From the last slot down, since each removal moves the table's last particle. */
static void remove_sorted(hw_store *store, hw_kind kind, const hw_picked *picked) {
    for (size_t i = picked->count; i-- > 0;)
        hw_store_take_out(store, hw_place_of(kind, picked->items[i].value));
}

void hw_tick_remove_picked(const hw_tick *tick, hw_kind kind, hw_picked *picked) {
    sort_by_slot(picked);
    remove_sorted(tick->store, kind, picked);
}

hw_status hw_tick_convert_picked(const hw_tick *tick, hw_kind from, hw_kind to, hw_picked *picked,
                                 hw_error *error) {
    hw_store *store = tick->store;
    if (picked->count == 0) return HW_OK;
    /* Room for them all, so that later ticks need no more. */
    HW_TRY(hw_store_make_room_like(store, to, from, store->tables[from].count, error));
    sort_by_slot(picked);
    for (size_t i = 0; i < picked->count; i++) {
        hw_particle particle = hw_store_particle(store, hw_place_of(from, picked->items[i].value), 1);
        particle.kind = to;
        hw_store_put_back(store, &particle, hw_table_row(&store->tables[from], picked->items[i].value),
                          HW_NOBODY);
    }
    remove_sorted(store, from, picked);
    return HW_OK;
}
