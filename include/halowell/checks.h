/* What a front end should tell its user: data that does not fit its box, and notes on results. None of these
 * changes a world. Notes name options as the command line does. */
#ifndef HALOWELL_CHECKS_H
#define HALOWELL_CHECKS_H

#include "halowell/subhalos.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Adding wraps any position into the world. This refuses, with their span, coordinates that contradict a
 * physical box, or wells that are in another unit than the bodies. Each array holds x, y (and z in a volume)
 * for each particle, as they were added. */
HW_API hw_status hw_world_check_fit(const hw_world *world, const double *bodies, size_t body_count,
                                    const double *wells, size_t well_count, hw_error *error);

/* For data that states no units, and so has G = 1: refuses it if the speeds in its heaviest halo suit a G
 * that is over ten times greater or less, since what is bound would then be nonsense. It finds the halos to
 * see. */
HW_API hw_status hw_world_check_gravity(hw_world *world, const hw_halos_def *def, hw_error *error);

typedef struct hw_note_line {
    char text[256];
} hw_note_line;

typedef struct hw_notes {
    size_t count;
    hw_note_line lines[4];
} hw_notes;

/* On the result of the last such call, which was given `def`. */
HW_API hw_notes hw_index_notes(const hw_world *world, const hw_index_def *def);
HW_API hw_notes hw_halos_notes(const hw_world *world, const hw_halos_def *def);
HW_API hw_notes hw_subhalos_notes(const hw_world *world, const hw_subhalos_def *def);
HW_API hw_notes hw_mass_function_notes(const hw_world *world, const hw_mass_function_def *def);

/* On how the world's particles will move. Ask once, before its first step. */
HW_API hw_notes hw_motion_notes(const hw_world *world);

#ifdef __cplusplus
}
#endif
#endif
