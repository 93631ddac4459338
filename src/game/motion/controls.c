#include "game/motion/controls.h"

#include <math.h>

#include "base/sort.h"

/* The first row whose id is not lower. */
static size_t lower_bound(const hw_controls *controls, uint64_t id) {
    const hw_control *rows = controls->rows.data;
    size_t low = 0, high = controls->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (rows[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

hw_control *hw_controls_find(const hw_controls *controls, uint64_t id) {
    hw_control *rows = controls->rows.data;
    size_t row = lower_bound(controls, id);
    return row < controls->count && rows[row].id == id ? &rows[row] : NULL;
}

bool hw_controls_have(const hw_controls *controls, uint64_t id, unsigned flag) {
    const hw_control *control = hw_controls_find(controls, id);
    return control && control->flags & flag;
}

hw_status hw_controls_reserve(hw_controls *controls, size_t more, hw_error *error) {
    HW_TRY(hw_buffer_reserve(&controls->new_ids, more, 2 * sizeof(hw_keyed), error));
    return hw_buffer_grow(&controls->rows, (uint64_t)controls->count + more, controls->count,
                          sizeof(hw_control), error);
}

void hw_controls_expect(hw_controls *controls, uint64_t id) {
    if (!hw_controls_find(controls, id)) ((hw_keyed *)controls->new_ids.data)[controls->new_count++].key = id;
}

void hw_controls_make_rows(hw_controls *controls) {
    hw_keyed *ids = controls->new_ids.data;
    size_t count = 0, old = controls->count;
    hw_sort_keyed(ids, controls->new_count);
    for (size_t i = 0; i < controls->new_count; i++)
        if (count == 0 || ids[i].key != ids[count - 1].key) ids[count++].key = ids[i].key;
    controls->new_count = 0;
    controls->count += count;
    /* A merge from the highest id down. */
    hw_control *rows = controls->rows.data;
    for (size_t to = controls->count; count > 0;)
        rows[--to] = old > 0 && rows[old - 1].id > ids[count - 1].key ? rows[--old]
                                                                      : (hw_control){.id = ids[--count].key};
}

hw_control *hw_controls_set(hw_controls *controls, uint64_t id, unsigned flags) {
    hw_control *control = (hw_control *)controls->rows.data + lower_bound(controls, id);
    HW_ASSERT(control->id == id);
    control->flags |= flags;
    return control;
}

void hw_controls_clear(hw_controls *controls, uint64_t id, unsigned flags) {
    hw_control *control = hw_controls_find(controls, id);
    if (control) control->flags &= ~(uint64_t)flags;
}

void hw_controls_tidy(hw_controls *controls) {
    HW_FOR_CONTROLS(control, controls)
    if (control->flags & HW_IS_PASSENGER && !hw_controls_have(controls, control->carrier, HW_IS_CARRIER))
        control->flags &= ~(uint64_t)HW_IS_PASSENGER;
    size_t kept = 0;
    HW_FOR_CONTROLS(control, controls)
    if (control->flags) ((hw_control *)controls->rows.data)[kept++] = *control;
    controls->count = kept;
}

void hw_controls_free(hw_controls *controls) {
    hw_buffer_free(&controls->rows);
    hw_buffer_free(&controls->new_ids);
}

hw_status hw_controls_check(const hw_control *rows, size_t count, hw_error *error) {
    for (size_t i = 0; i < count; i++) {
        bool is_sound = rows[i].flags <= HW_ALL_CONTROLS && isfinite(rows[i].seconds) &&
                        (i == 0 || rows[i].id > rows[i - 1].id);
        for (int axis = 0; axis < 3; axis++)
            is_sound &= isfinite(rows[i].target[axis]) && isfinite((float)rows[i].velocity[axis]);
        if (!is_sound)
            return HW_FAIL(error, HW_BAD_INPUT, "the saved world is damaged: control %zu is impossible", i);
    }
    return HW_OK;
}
