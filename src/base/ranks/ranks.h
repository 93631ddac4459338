/* The processes, or ranks, that share one job, and the collective operations among them. NULL stands for one
 * process alone, and every call accepts it, so one code path serves one rank and many.
 *
 * Every rank must make the same collective calls in the same order. The exception is failure: a rank that
 * fails just returns its status, up to hw_ranks_agree or hw_ranks_finish. Each collective call starts with a
 * handshake, in which the other ranks learn of that. From then on their calls communicate nothing, and return
 * the same failure if they return a status, so that they too come to that point. */
#ifndef HW_BASE_RANKS_RANKS_H
#define HW_BASE_RANKS_RANKS_H

#include <stdbool.h>

#include "base/memory.h"

typedef enum hw_reduction { HW_SUM, HW_MAXIMUM } hw_reduction;

/* How bytes get from rank to rank. The command line has the one on MPI. */
typedef struct hw_transport {
    int rank, count;
    int on_this_machine; /* the ranks that share its memory, this one included */
    void (*reduce)(uint64_t *values, size_t count, hw_reduction reduction); /* in place, on every rank */
    void (*broadcast)(void *data, size_t bytes, int from);
    void (*transpose)(const uint64_t *to_each, uint64_t *from_each); /* one value between each pair */
    /* The counts are of items, for each rank, and the ranks' runs lie one after another. */
    void (*exchange)(const void *sent, const uint64_t *to_each, void *received, const uint64_t *from_each,
                     size_t item_size);
} hw_transport;

typedef struct hw_ranks {
    hw_transport transport;
    hw_error failure; /* that this rank has learnt of; its status is HW_OK until then */
    bool ended;       /* the failure cannot be recovered from */
} hw_ranks;

/* Those that the program's jobs run on. Only the program sets them, before any job. */
hw_ranks *hw_all_ranks(void);
void hw_set_all_ranks(hw_ranks *ranks);

static inline int hw_rank(const hw_ranks *ranks) {
    return ranks ? ranks->transport.rank : 0;
}

static inline int hw_rank_count(const hw_ranks *ranks) {
    return ranks ? ranks->transport.count : 1;
}

/* The root, rank 0, does what only one may do, such as printing and naming files. */
static inline bool hw_is_root(const hw_ranks *ranks) {
    return hw_rank(ranks) == 0;
}

/* Where a rank's block starts, when `count` items are dealt out in nearly equal blocks. */
uint64_t hw_block_start(uint64_t count, int rank, int rank_count);

/* The rank whose block holds that item. */
int hw_block_owner(uint64_t count, uint64_t item, int rank_count);

/* ---- Failure ---- */

/* The failure that this rank has learnt of, or HW_OK. It communicates nothing. Call it after reductions,
 * before anything depends on their agreeing. */
hw_status hw_ranks_status(const hw_ranks *ranks, hw_error *error);

/* Ends a stretch of work, which must not hold another such stretch. Every rank gets the failure of the lowest
 * rank that failed in it, and may then go on. */
hw_status hw_ranks_agree(hw_ranks *ranks, hw_status status, hw_error *error);

/* The same at the end of the job, which ranks that are anywhere else in it cannot go on from. */
hw_status hw_ranks_finish(hw_ranks *ranks, hw_status status, hw_error *error);

/* Returns when every rank has come this far, or one has failed. */
hw_status hw_ranks_wait(hw_ranks *ranks, hw_error *error);

/* ---- Reductions. After a failure they leave this rank's own values. ---- */

void hw_ranks_reduce(hw_ranks *ranks, uint64_t *values, size_t count, hw_reduction reduction);
uint64_t hw_ranks_total(hw_ranks *ranks, uint64_t value);
bool hw_ranks_any(hw_ranks *ranks, bool value);

/* A total that may not fit in 64 bits. Its rounding does not depend on how it was split. */
double hw_ranks_wide_total(hw_ranks *ranks, uint64_t value);

/* The total of the lower ranks' values. */
uint64_t hw_ranks_total_before(hw_ranks *ranks, uint64_t value);

/* In place. None may be NaN. */
void hw_ranks_maxima(hw_ranks *ranks, double *values, size_t count);

static inline double hw_ranks_maximum(hw_ranks *ranks, double value) {
    hw_ranks_maxima(ranks, &value, 1);
    return value;
}

static inline double hw_ranks_minimum(hw_ranks *ranks, double value) {
    return -hw_ranks_maximum(ranks, -value);
}

/* ---- Moving data. Arrays of counts have an entry for each rank. ---- */

hw_status hw_ranks_broadcast(hw_ranks *ranks, void *data, size_t bytes, int from, hw_error *error);

/* For counts that both ends know. The ranks' runs lie one after another, in `sent` and in `received`. */
hw_status hw_ranks_swap(hw_ranks *ranks, const void *sent, const uint64_t *to_each, void *received,
                        const uint64_t *from_each, size_t item_size, hw_error *error);

/* What a rank has received, in the order of the senders. All zero is empty. */
typedef struct hw_received {
    void *items;
    size_t count;
    uint64_t *from_each;
    hw_buffer buffer, counts;
} hw_received;

/* For counts that only the sender knows. */
hw_status hw_ranks_exchange(hw_ranks *ranks, const void *sent, const uint64_t *to_each, size_t item_size,
                            hw_received *received, hw_error *error);

enum { HW_EVERY_RANK = -1 };

/* Brings every rank's items to one rank, or to HW_EVERY_RANK. */
hw_status hw_ranks_gather(hw_ranks *ranks, const void *own, size_t count, size_t item_size, int to,
                          hw_received *received, hw_error *error);

void hw_received_free(hw_received *received);

#endif
