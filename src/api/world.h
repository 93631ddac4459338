/* What a public hw_world is made of: its particles, its clock and its solver. Only src/api may include this.
 * The layers above use the headers in api/internal and api/archive. */
#ifndef HW_API_WORLD_H
#define HW_API_WORLD_H

#include "api/internal/properties.h"
#include "base/maths.h"
#include "integrate/stepper.h"
#include "particles/positions/precise.h"

struct hw_world {
    hw_store store;
    hw_clock clock;
    hw_law law;
    hw_solver *solver;
    hw_stepper stepper;
    hw_buffer query; /* what the last query returned, or worked in */
    struct hw_attachment *attachments;
};

/* An analysis, the game and the scene each attach their own state to a world, which owns it from then on.
 * Each defines one of these, whose address is the key to its state. */
typedef struct hw_attachment_type {
    size_t size;
    void (*free)(void *state); /* frees what the state holds, but not the state itself */
} hw_attachment_type;

/* The world's state of that type, or NULL if it has none. */
void *hw_world_attachment(const hw_world *world, const hw_attachment_type *type);

/* The same, but on first use it makes the state, all zero. It returns NULL if memory runs out, and sets the
 * error. */
void *hw_world_attach(hw_world *world, const hw_attachment_type *type, hw_error *error);

/* Ends the making of a world: unless `status` is HW_OK, destroys it and sets it to NULL. Returns `status`. */
hw_status hw_world_keep_if(hw_status status, hw_world **world);

/* Refuses a world that is under the other law. */
hw_status hw_world_need_law(const hw_world *world, hw_law law, const char *for_what, hw_error *error);

/* Refuses an array that has room for fewer than all the particles. */
hw_status hw_world_need_room(const hw_world *world, uint64_t capacity, hw_error *error);

/* Under the exact law: the accuracy that was asked for. */
double hw_world_accuracy(const hw_world *world);

/* Call after giving a world another kind of clock, since the time-step criterion depends on it. */
void hw_world_clock_changed(hw_world *world);

/* One whole step, after which the clock reads `end`. */
hw_status hw_world_step_over(hw_world *world, hw_span span, double end, hw_error *error);

#define HW_EARLIEST_SCALE_FACTOR 1e-4

/* The first scale factor on a cosmology's timeline that is past `a`. Among ranks it is collective. */
double hw_cosmos_next(const hw_world *world, double a);

#endif
