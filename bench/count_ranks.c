/* Counts the work and the messages of one cosmological step among MPI ranks, for bench/ranks.sh. The box is a
 * snapshot repeated along each axis. It measures processor time, so the ranks may outnumber the cores.
 *
 * Usage: count_ranks SNAPSHOT COPIES_ACROSS */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "api/internal/properties.h"
#include "api/internal/running.h"
#include "api/internal/sharing.h"
#include "halowell/halowell.h"
#include "halowell/jobs.h"
#include "ranks/launch.h"

/* The scale factor at the start. It must leave room for two steps before 1. */
static const double START = 0.9;

static hw_transport real;
static double resumed; /* this rank's processor time when it last came back from a collective call */

static struct {
    double critical_seconds; /* the sum, over the stretches between calls, of the slowest rank's time */
    double bytes;            /* likewise, of the most that any rank sent or received */
    double reductions, exchanges;
} counted;

static double processor_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void end_stretch(uint64_t bytes) {
    uint64_t most[2] = {(uint64_t)(1e9 * (processor_seconds() - resumed)), bytes};
    if (real.reduce) real.reduce(most, 2, HW_MAXIMUM);
    counted.critical_seconds += 1e-9 * (double)most[0];
    counted.bytes += (double)most[1];
}

static void reduce(uint64_t *values, size_t count, hw_reduction reduction) {
    end_stretch(2 * count * sizeof *values);
    counted.reductions++;
    real.reduce(values, count, reduction);
    resumed = processor_seconds();
}

static void transpose(const uint64_t *to_each, uint64_t *from_each) {
    end_stretch(0);
    counted.exchanges++;
    real.transpose(to_each, from_each);
    resumed = processor_seconds();
}

/* What a rank sends to itself never reaches the network. */
static void exchange(const void *sent, const uint64_t *to_each, void *received, const uint64_t *from_each,
                     size_t item_size) {
    uint64_t out = 0, in = 0;
    for (int rank = 0; rank < real.count; rank++) {
        if (rank == real.rank) continue;
        out += to_each[rank];
        in += from_each[rank];
    }
    end_stretch((out > in ? out : in) * item_size);
    counted.exchanges++;
    real.exchange(sent, to_each, received, from_each, item_size);
    resumed = processor_seconds();
}

static hw_status add_copies(hw_world *world, hw_world *original, int across, const hw_ranks *ranks,
                            hw_error *error) {
    hw_world_info info = hw_world_describe(original);
    size_t count = (size_t)info.count;
    hw_buffer room = {0};
    HW_TRY(hw_buffer_reserve(&room, count, 10 * sizeof(double) + 3 * sizeof(float), error));
    double *positions = room.data, *moved = positions + 3 * count, *velocities = moved + 3 * count,
           *masses = velocities + 3 * count;
    hw_arrays arrays = {count, .velocities = (float *)(masses + count), .masses = masses,
                        .exact_positions = positions};
    hw_status status = hw_world_read(original, &arrays, error);
    hw_batch batch = {count, hw_particle_defaults(HW_DARK), .positions = moved, .velocities = velocities,
                      .masses = masses};
    batch.model.softening = info.softening;
    for (int copy = hw_rank(ranks); status == HW_OK && copy < across * across * across;
         copy += hw_rank_count(ranks)) {
        const int corner[3] = {copy % across, copy / across % across, copy / across / across};
        for (size_t i = 0; i < 3 * count; i++) {
            moved[i] = positions[i] + corner[i % 3] * info.def.size[0];
            velocities[i] = arrays.velocities[i];
        }
        status = hw_world_add_arrays(world, &batch, &(uint64_t){0}, error);
    }
    hw_buffer_free(&room);
    return status;
}

static hw_status make_world(const char *snapshot, int across, hw_ranks *ranks, hw_world **world,
                            hw_error *error) {
    hw_world *original;
    HW_TRY(hw_job_load(&(hw_job){snapshot, .threads = 1}, &original, &(hw_report){0}, error));
    hw_world_info info = hw_world_describe(original);
    for (int axis = 0; axis < 3; axis++) info.def.size[axis] *= across;
    info.def.lattice_only = true;
    hw_status status = hw_world_create(&info.def, world, error);
    if (status == HW_OK) status = add_copies(*world, original, across, ranks, error);
    hw_world_destroy(original);
    HW_TRY(status);
    HW_TRY(hw_world_join(*world, ranks, false, error));
    HW_TRY(hw_cosmos_begin(*world, info.cosmology, START, error));
    return hw_world_prepare_step(*world, error);
}

int main(int argc, char **argv) {
    if (argc != 3) return fputs("Usage: count_ranks SNAPSHOT COPIES_ACROSS\n", stderr), EXIT_FAILURE;
    hw_ranks *ranks = launch_ranks();
    hw_world *world = NULL;
    hw_error error;
    hw_status status = make_world(argv[1], (int)strtol(argv[2], NULL, 10), ranks, &world, &error);
    /* This first step balances the domains and grows the buffers. */
    if (status == HW_OK) status = hw_cosmos_advance(world, 1, &error);
    if (status == HW_OK && hw_world_scale_factor(world) >= 1)
        status = HW_FAIL(&error, HW_BAD_USAGE, "the run ended before the step that was to be counted");
    if (ranks) {
        real = ranks->transport;
        ranks->transport.reduce = reduce;
        ranks->transport.transpose = transpose;
        ranks->transport.exchange = exchange;
    }
    resumed = processor_seconds();
    if (status == HW_OK) status = hw_cosmos_advance(world, 1, &error);
    status = hw_ranks_finish(ranks, status, &error);
    if (!ranks) end_stretch(0);
    if (hw_is_root(ranks) && status != HW_OK) fprintf(stderr, "%s\n", error.message);
    if (hw_is_root(ranks) && status == HW_OK)
        printf("{\"seconds\": %g, \"bytes\": %g, \"reductions\": %g, \"exchanges\": %g, \"mesh\": %d}\n",
               counted.critical_seconds, counted.bytes, counted.reductions, counted.exchanges,
               hw_world_describe(world).mesh[0]);
    hw_world_destroy(world);
    end_ranks();
    return status != HW_OK;
}
