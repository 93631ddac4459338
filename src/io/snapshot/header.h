/* What a snapshot says about its world, apart from the particles. */
#ifndef HW_IO_SNAPSHOT_HEADER_H
#define HW_IO_SNAPSHOT_HEADER_H

#include "api/archive/state.h"
#include "base/maths.h"
#include "halowell/halowell.h"
#include "integrate/clock.h"
#include "io/snapshot/attributes/units.h"
#include "io/snapshot/gadget.h"

typedef struct hw_snapshot_header {
    const char *format;
    hw_world_def def; /* its size is all 0 if there is no box */
    int dimensions;
    bool ours, is_binary;
    bool is_swift;          /* which stores peculiar velocities as they are, and has types of its own */
    bool by_gadget4;        /* known only of a binary file */
    bool units_are_assumed; /* those of `def` were deduced, and are not stated */
    hw_clock clock;
    double redshift;    /* as it is stated, or NaN */
    double stated_side; /* BoxSize, before any stretching of the box */
    double gravity;     /* G in its own units; 0 if it leaves that to them */
    double files;
    double totals[HW_MOST_GADGET_TYPES];     /* that it claims, over all its files */
    double own_counts[HW_MOST_GADGET_TYPES]; /* likewise, in this file */
    double masses[HW_MOST_GADGET_TYPES];
    double softenings[HW_MOST_GADGET_TYPES]; /* HW_AUTO_SOFTENING where none is stated */
    double softening_dataset_ratio;          /* see hw_softening_dataset_ratio */

    /* Evidence for what each type is. The scan gathers it over all the files. */
    bool has_subgrid_data[HW_MOST_GADGET_TYPES]; /* such as a star's birth time or a black hole's own mass */
    double mean_masses[HW_MOST_GADGET_TYPES];    /* of a sample */
    uint64_t neutrinos;                          /* particles, which are not read */
} hw_snapshot_header;

/* One that states nothing. */
hw_snapshot_header hw_snapshot_header_blank(const char *format);

/* That of a world which Halowell saved with this state. */
hw_snapshot_header hw_snapshot_header_of_ours(const char *format, const hw_state *state);

hw_status hw_snapshot_header_read(const hw_h5 *h5, hw_snapshot_header *header, hw_error *error);

#endif
