/* What the readers of tables and snapshots share: making a world to put a file's particles in. */
#ifndef HW_IO_LOADING_H
#define HW_IO_LOADING_H

#include "api/internal/properties.h"
#include "base/maths.h"
#include "base/ranks/ranks.h"
#include "integrate/clock.h"
#include "io/snapshot/series.h"
#include "particles/edit/box_fit.h"

/* What is to be done with a snapshot of expanding space. */
typedef enum hw_intent {
    HW_TO_READ,
    HW_TO_BIND,      /* read for its binding energies, so it must have velocities and give G */
    HW_TO_RUN,       /* so it must state all that its cosmology needs */
    HW_TO_HOLD_STILL /* so it is taken as it stands, with its peculiar velocities */
} hw_intent;

typedef struct hw_loading {
    const hw_job *job;
    hw_report *report;    /* for notes */
    hw_kind default_kind; /* for a table with no kind column */
    bool box_optional;    /* a file with none then gets a placeholder, and its positions mean nothing */
    bool only_analyses;   /* so a box needs no precise positions */
    hw_intent intent;
    const struct hw_loading *bodies; /* for a table of wells: those whose units it is converted to */

    hw_ranks *ranks; /* that each read a part */
    hw_world *world; /* the caller destroys it, whether or not the reading succeeds */
    hw_series series;
    const char *format;
    bool has_box;
    bool assumed_units;     /* neither the snapshot nor the job gives them */
    hw_input_bounds bounds; /* of the positions as the file has them; its reader fills this in */
    hw_units table_units;   /* what a table's numbers were converted to, even in a world that has no units */
} hw_loading;

/* Those that describe an expansion history. h alone may only be there to convert units. */
static inline bool hw_has_background_options(const hw_job *job) {
    const hw_cosmology_options *given = &job->cosmology;
    return given->omega_matter || given->omega_lambda || given->omega_radiation || given->omega_neutrinos ||
           given->w0 || given->wa;
}

static inline bool hw_has_cosmology_options(const hw_job *job) {
    return hw_has_background_options(job) || job->cosmology.hubble;
}

/* Puts those that the job gives in place of what a file states. */
void hw_override_background(const hw_job *job, hw_cosmology *cosmology);

/* Makes the world from what the file says, whose size may be all 0, and what the job overrides. */
hw_status hw_loading_begin(hw_loading *loading, hw_world_def stated, hw_clock clock, int dimensions,
                           hw_error *error);

/* This rank's part of that many rows. */
typedef struct hw_row_block {
    uint64_t first, end;
} hw_row_block;

hw_row_block hw_loading_block(const hw_loading *loading, uint64_t rows);

/* The part of a block that lies in `count` rows from `start` on, counted from there. */
hw_row_block hw_block_within(hw_row_block block, uint64_t start, uint64_t count);

/* Refuses a total of particles of which a rank could not hold its part. */
hw_status hw_loading_check_count(const hw_loading *loading, uint64_t count, hw_error *error);

/* Collective: once each rank has read its part, joins their worlds and bounds. The keys are as for
 * hw_world_join_in_order, or NULL if the parts follow each other. */
hw_status hw_loading_join(hw_loading *loading, uint64_t *keys, hw_error *error);

/* Once the particles are in: refuses a physical box that their bounds contradict, unless the job wraps. A job
 * that only describes the file, and gave no box, gets a note instead. */
hw_status hw_loading_check_box(const hw_loading *loading, hw_error *error);

/* Ends the message of a check in box_fit.h with what the user can do about it. Returns its status. */
hw_status hw_suggest_wrap(hw_status status, const char *remedy, hw_error *error);

#endif
