/* What a caller has asked of single particles, beyond their own fields. Few have any, so it is a list. */
#ifndef HW_GAME_MOTION_CONTROLS_H
#define HW_GAME_MOTION_CONTROLS_H

#include <stdbool.h>

#include "base/memory.h"

enum {
    HW_HAS_TARGET = 1,
    HW_IS_CARRIER = 2,
    HW_IS_PASSENGER = 4,
    /* These two are for a universe's sites and wells, whose velocity and softening its rules would replace.
     */
    HW_KEEPS_VELOCITY = 8,
    HW_KEEPS_SOFTENING = 16,
    HW_ALL_CONTROLS = 31
};

/* Every field is 8 bytes wide, for saving. */
typedef struct hw_control {
    uint64_t id;
    uint64_t flags;
    double target[3];
    double seconds;     /* that are left to reach the target; negative once it has been reached */
    double velocity[3]; /* a carrier's, as the store keeps it, when its passengers last followed it */
    uint64_t carrier;   /* a passenger's */
} hw_control;

/* In rising order of id. All zero is an empty list. */
typedef struct hw_controls {
    hw_buffer rows;
    size_t count;
    hw_buffer new_ids; /* hw_keyed: of the particles that are about to get rows */
    size_t new_count;
} hw_controls;

#define HW_FOR_CONTROLS(control, controls)                                                                   \
    for (hw_control * (control) = (controls)->count ? (controls)->rows.data : NULL;                          \
         (control) && (control) < (hw_control *)(controls)->rows.data + (controls)->count; (control)++)

/* NULL if the particle has none. */
hw_control *hw_controls_find(const hw_controls *controls, uint64_t id);

bool hw_controls_have(const hw_controls *controls, uint64_t id, unsigned flag);

hw_status hw_controls_reserve(hw_controls *controls, size_t more, hw_error *error);

/* Rows are made for a whole batch at once, in reserved room, so that each moves the others only once. Name
 * each particle with the first of these, and then call the second. Any that has a row already keeps it. */
void hw_controls_expect(hw_controls *controls, uint64_t id);
void hw_controls_make_rows(hw_controls *controls);

/* Sets flags of a particle that has a row. */
hw_control *hw_controls_set(hw_controls *controls, uint64_t id, unsigned flags);

/* Call hw_controls_tidy after the last of these. */
void hw_controls_clear(hw_controls *controls, uint64_t id, unsigned flags);

/* Drops the passengers that have no carrier, and then the rows that have no flags. */
void hw_controls_tidy(hw_controls *controls);

void hw_controls_free(hw_controls *controls);

/* Refuses saved rows that no calls could have made. */
hw_status hw_controls_check(const hw_control *rows, size_t count, hw_error *error);

#endif
