/* The transport on MPI, and the only file that calls it. Only the main thread communicates. */
#include <mpi.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/maths.h"
#include "base/platform/platform.h"
#include "launch.h"

/* MPI counts in ints, so longer messages go in pieces. */
enum { PIECE_BYTES = 1 << 30 };

static hw_ranks ranks;
static MPI_Request *requests; /* two for each rank */

/* Some MPI libraries take the maximum of unsigned integers as if they were signed. So they go as signed
 * ones, with the top bit flipped to keep their order. */
static void reduce(uint64_t *values, size_t count, hw_reduction reduction) {
    const size_t piece = PIECE_BYTES / sizeof *values;
    const uint64_t flip = (uint64_t)(reduction == HW_MAXIMUM) << 63;
    for (size_t i = 0; i < count; i++) values[i] ^= flip;
    for (size_t first = 0; first < count; first += piece)
        MPI_Allreduce(MPI_IN_PLACE, values + first, (int)HW_MIN(count - first, piece),
                      flip ? MPI_INT64_T : MPI_UINT64_T, flip ? MPI_MAX : MPI_SUM, MPI_COMM_WORLD);
    for (size_t i = 0; i < count; i++) values[i] ^= flip;
}

static void broadcast(void *data, size_t bytes, int from) {
    for (size_t first = 0; first < bytes; first += PIECE_BYTES)
        MPI_Bcast((char *)data + first, (int)HW_MIN(bytes - first, (size_t)PIECE_BYTES), MPI_BYTE, from,
                  MPI_COMM_WORLD);
}

static void transpose(const uint64_t *to_each, uint64_t *from_each) {
    MPI_Alltoall(to_each, 1, MPI_UINT64_T, from_each, 1, MPI_UINT64_T, MPI_COMM_WORLD);
}

static int piece_of(size_t bytes, size_t done) {
    return bytes > done ? (int)HW_MIN(bytes - done, (size_t)PIECE_BYTES) : 0;
}

/* Only the pairs that have something to say exchange messages, so the cost follows a rank's neighbours. */
static void exchange(const void *sent, const uint64_t *to_each, void *received, const uint64_t *from_each,
                     size_t item_size) {
    for (size_t done = 0;; done += PIECE_BYTES) {
        int posted = 0;
        size_t out = done, in = done;
        for (int rank = 0; rank < ranks.transport.count; rank++) {
            size_t leaving = (size_t)to_each[rank] * item_size, coming = (size_t)from_each[rank] * item_size;
            if (coming > done)
                MPI_Irecv((char *)received + in, piece_of(coming, done), MPI_BYTE, rank, 0, MPI_COMM_WORLD,
                          &requests[posted++]);
            if (leaving > done)
                MPI_Isend((const char *)sent + out, piece_of(leaving, done), MPI_BYTE, rank, 0,
                          MPI_COMM_WORLD, &requests[posted++]);
            out += leaving;
            in += coming;
        }
        if (posted == 0) return;
        MPI_Waitall(posted, requests, MPI_STATUSES_IGNORE);
    }
}

/* A launcher may bind each rank to cores of its own, to a socket, or not at all. So each core is divided
 * among the ranks that may use it. */
static double own_cores(MPI_Comm machine) {
#ifdef __linux__
    const double rounding = 1e-6;
    cpu_set_t allowed;
    int users[CPU_SETSIZE];
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) memset(&allowed, UINT8_MAX, sizeof allowed);
    for (int core = 0; core < CPU_SETSIZE; core++) users[core] = CPU_ISSET(core, &allowed) != 0;
    MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, machine);
    double cores = rounding;
    for (int core = 0; core < CPU_SETSIZE; core++) cores += CPU_ISSET(core, &allowed) ? 1.0 / users[core] : 0;
    return cores;
#else
    (void)machine;
    return (double)hw_core_count() / ranks.transport.on_this_machine;
#endif
}

hw_ranks *launch_ranks(void) {
    hw_transport *transport = &ranks.transport;
    *transport = (hw_transport){
        .reduce = reduce, .broadcast = broadcast, .transpose = transpose, .exchange = exchange};
    int provided;
    MPI_Comm machine;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &transport->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &transport->count);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &transport->on_this_machine);
    if (transport->count > 1) hw_share_machine(transport->on_this_machine, own_cores(machine));
    MPI_Comm_free(&machine);
    requests = calloc(2 * (size_t)transport->count, sizeof(MPI_Request));
    if (!requests) MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    return transport->count > 1 ? &ranks : NULL;
}

void end_ranks(void) {
    free(requests);
    MPI_Finalize();
}
