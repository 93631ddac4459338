/* The part of a snapshot that only `run --from` takes: how the run is to go on. */
#ifndef HW_IO_SNAPSHOT_OWN_SAVED_RUN_H
#define HW_IO_SNAPSHOT_OWN_SAVED_RUN_H

#include "base/maths.h"
#include "halowell/halowell.h"
#include "io/hdf5/h5.h"

enum { HW_MOST_SNAPSHOTS = 1000, HW_MOST_FRAMES = 10000 };

/* What a run's energy is measured against. All zero before its first step. */
typedef struct hw_energy_baseline {
    double is_set;  /* 1 or 0 */
    double first;   /* a (K + W) at the start */
    double cooling; /* the integral of K da since then */
} hw_energy_baseline;

/* A series of pictures at even moments. Doubles, so that it is saved as one attribute. */
typedef struct hw_frame_series {
    double count, next; /* `next` is the first that is not yet written */
    double from, to;
    double coloring;
} hw_frame_series;

/* A run's time step, end and outputs. Where space expands the timeline is fixed, so the first three are 0. */
typedef struct hw_saved_run {
    double dt;       /* 0: the engine picks each step */
    double end_time; /* 0: the run ends by its count of steps */
    uint64_t last_step;
    hw_energy_baseline baseline;
    hw_frame_series frames;
    size_t moment_count;
    size_t next_moment; /* the first whose snapshot is not yet written */
    double moments[HW_MOST_SNAPSHOTS];
    bool has_tracking_moments; /* a snapshot from before there was tracking does not */
    int tracking_moments;      /* 0: no subhalos are followed */
    hw_buffer tracks;          /* from hw_tracker_save. Whoever reads a saved run frees this */
    size_t track_bytes;
    bool edited; /* the snapshot that this was read from has been edited since the run wrote it */
} hw_saved_run;

void hw_saved_run_write(hw_h5 *h5, const hw_saved_run *saved, const hw_world *world);
hw_status hw_saved_run_read(hw_h5 *h5, hw_saved_run *saved, hw_error *error);

bool hw_saved_run_exists(const hw_h5 *h5);

#endif
