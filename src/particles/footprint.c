#include "particles/footprint.h"

#include <math.h>

/* Bytes that are resident, which is less than the buffers reserve. tests/files/test_footprint.c compares the
 * sums with measured peaks. */
static const double PROCESS = 26e6, PER_PIXEL = 36;
static const double PER_SOLVER_NODE =
    5; /* a float, and an eighth of one for each of two influence functions */
static const double PER_POWER_NODE = 4;
static const double PER_SEARCHED = 270;    /* particle of the halo in which subhalos are being sought */
static const double KEPT_BY_SOLVER = 30e6; /* while subhalos are tracked, in buffers too small to give back */

/* For each particle. */
static const double LEAST_STORED = 20;       /* a sheet's positions, velocities and rows */
static const double DERIVED = 16;            /* accelerations and omega2 */
static const double SCRATCH = 16;            /* which the parts share, and the store keeps */
static const double INITIAL_CONDITIONS = 24; /* three complex meshes */
static const double SORTED = 28;             /* the copy in Morton order that the trees and splines work on */
static const double FINE_POSITIONS = 12;     /* in that copy, where positions are doubles */
static const double TREE = 20;
static const double HALOS = 8;     /* beyond the sorted copy, and the scratch that linking gives back */
static const double SUBHALOS = 60; /* the halos' members, and the search of many small ones */
static const double TRACKS = 40;   /* their particles' ids and their history, and the saved copy of both */
static const double LABEL = 4;     /* a particle's halo or owner */

/* A mesh takes the place of the scratch space. */
static double beyond_scratch(double mesh_bytes, double count) {
    return fmax(mesh_bytes - count * SCRATCH, 0);
}

double hw_footprint_bytes(hw_footprint job) {
    double count = job.particles, stored = fmax(job.stored_bytes, LEAST_STORED * count);
    bool works = job.forces || job.halos || job.index || job.power_nodes > 0;
    double world = stored + count * (job.forces * DERIVED + works * SCRATCH +
                                     (job.halos + job.subhalos + job.index) * LABEL);

    /* Only one of these is held at a time. A copy of the world is made through its saved bytes, and its
     * solver and its scratch space take the place of the world's. */
    double solver = job.tree * count * (SORTED + job.precise * FINE_POSITIONS + TREE) +
                    beyond_scratch(job.solver_nodes * PER_SOLVER_NODE, count);
    double tracker = job.tracking * count * fmax(SORTED + HALOS, SUBHALOS);
    double stepping = fmax(solver, fmin(solver, KEPT_BY_SOLVER) + tracker) + job.tracking * count * TRACKS;
    double parts[] = {
        job.initial_conditions * count * INITIAL_CONDITIONS,
        job.stepped_copy ? world - count * SCRATCH + fmax(stored, stepping) : stepping,
        job.halos * count * (SORTED + HALOS),
        job.subhalos * count * SUBHALOS + job.largest_halo * PER_SEARCHED,
        job.power_nodes > 0 ? count * SORTED + beyond_scratch(job.power_nodes * PER_POWER_NODE, count) : 0,
        solver + job.pixels * PER_PIXEL};
    double largest = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) largest = fmax(largest, parts[i]);
    return PROCESS + world + job.result_bytes + job.deposit_bytes + largest;
}

hw_status hw_footprint_check(uint64_t count, hw_footprint_use use, hw_error *error) {
    bool exact = use != HW_FOR_STORING;
    hw_footprint least = {(double)count, .forces = exact, .tree = exact,
                          .initial_conditions = use == HW_FOR_COSMOLOGICAL_RUN};
    /* PROCESS is the program's own, and a library's caller may be smaller. */
    return hw_memory_check(hw_footprint_bytes(least) - PROCESS, error);
}
