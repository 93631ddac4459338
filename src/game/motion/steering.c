#include "game/motion/steering.h"

#include <math.h>

#include "base/maths.h"
#include "particles/edit/edits.h"
#include "particles/ids.h"

static const double ARRIVED = -1;

void hw_steering_begin_frame(hw_controls *controls, double seconds) {
    HW_FOR_CONTROLS(control, controls)
    if (control->flags & HW_HAS_TARGET && control->seconds >= 0)
        control->seconds = fmax(control->seconds, seconds);
}

static float sound_velocity(double velocity) {
    return (float)fmax(fmin(velocity, HW_LARGEST_FLOAT), -HW_LARGEST_FLOAT);
}

hw_kinds hw_steering_rescale(hw_store *store, double factor) {
    hw_kinds changed = 0;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) {
        const hw_table table = store->tables[kind];
        if (!hw_table_stores(&table, HW_FLAGS) && !hw_table_is_kinematic(&table, 0)) continue;
        for (size_t slot = 0; slot < table.count; slot++) {
            if (!hw_table_is_kinematic(&table, slot)) continue;
            for (int axis = 0; axis < table.dimensions; axis++) {
                float *velocity = HW_AT(float, &table, HW_VX + axis, slot);
                *velocity = sound_velocity(*velocity * factor);
            }
            changed |= HW_KIND_BIT(kind);
        }
    }
    return changed;
}

static float *velocity_at(const hw_store *store, hw_place place, int axis) {
    return HW_AT(float, &store->tables[hw_place_kind(place)], HW_VX + axis, hw_place_slot(place));
}

static bool is_kinematic(const hw_store *store, hw_place place) {
    return place != HW_NOWHERE &&
           hw_table_is_kinematic(&store->tables[hw_place_kind(place)], hw_place_slot(place));
}

static hw_kinds aim(hw_control *control, hw_store *store, double seconds, double drift) {
    const hw_space *space = &store->space;
    hw_place place = hw_ids_look_up(store, control->id);
    if (control->seconds == ARRIVED || !is_kinematic(store, place))
        control->flags &= ~(uint64_t)HW_HAS_TARGET;
    if (!is_kinematic(store, place)) return 0;
    double part = control->seconds == ARRIVED ? 0 : seconds / fmax(control->seconds, seconds);
    for (int axis = 0; axis < space->dimensions; axis++) {
        double offset = control->target[axis] - hw_table_coordinate(&store->tables[hw_place_kind(place)],
                                                                    space, axis, hw_place_slot(place));
        if (!space->open) offset = remainder(offset, space->size[axis]);
        *velocity_at(store, place, axis) = sound_velocity(offset * part / drift + 0.0);
    }
    return HW_KIND_BIT(hw_place_kind(place));
}

static hw_kinds carry(const hw_controls *controls, hw_control *carrier, hw_store *store) {
    hw_place place = hw_ids_look_up(store, carrier->id);
    /* One that has been let go passes on the throw, and no more. */
    if (!is_kinematic(store, place)) carrier->flags &= ~(uint64_t)HW_IS_CARRIER;
    double change[3] = {0};
    for (int axis = 0; place != HW_NOWHERE && axis < HW_MIN(store->space.dimensions, 3); axis++) {
        change[axis] = *velocity_at(store, place, axis) - carrier->velocity[axis];
        carrier->velocity[axis] = *velocity_at(store, place, axis);
    }
    if (change[0] == 0 && change[1] == 0 && change[2] == 0) return 0;
    hw_kinds changed = 0;
    HW_FOR_CONTROLS(passenger, controls) {
        if (!(passenger->flags & HW_IS_PASSENGER) || passenger->carrier != carrier->id) continue;
        place = hw_ids_look_up(store, passenger->id);
        if (place == HW_NOWHERE ||
            !hw_table_is_dynamic(&store->tables[hw_place_kind(place)], hw_place_slot(place)))
            continue;
        for (int axis = 0; axis < HW_MIN(store->space.dimensions, 3); axis++)
            *velocity_at(store, place, axis) =
                sound_velocity(*velocity_at(store, place, axis) + change[axis]);
        changed |= HW_KIND_BIT(hw_place_kind(place));
    }
    return changed;
}

hw_kinds hw_steering_pass_on(hw_controls *controls, hw_store *store) {
    hw_kinds changed = 0;
    HW_FOR_CONTROLS(control, controls)
    if (control->flags & HW_IS_CARRIER) changed |= carry(controls, control, store);
    hw_controls_tidy(controls);
    return changed;
}

hw_kinds hw_steering_before_step(hw_controls *controls, hw_store *store, double seconds, double drift) {
    hw_kinds changed = 0;
    HW_FOR_CONTROLS(control, controls)
    if (control->flags & HW_HAS_TARGET && drift > 0) changed |= aim(control, store, seconds, drift);
    return changed | hw_steering_pass_on(controls, store);
}

void hw_steering_after_step(hw_controls *controls, double seconds) {
    const double rounding = 1e-6;
    HW_FOR_CONTROLS(control, controls)
    if (control->flags & HW_HAS_TARGET)
        control->seconds = control->seconds > seconds * (1 + rounding) ? control->seconds - seconds : ARRIVED;
}
