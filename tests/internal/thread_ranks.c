#include "internal/thread_ranks.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "support/basics.h"

/* What each rank shows the others during a collective call. */
static struct {
    const void *data;
    const uint64_t *to_each;
} posted[MOST_THREAD_RANKS];

static int rank_count;
static _Thread_local int own_rank;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t all_here = PTHREAD_COND_INITIALIZER;
static int waiting;
static uint64_t passed;

static void barrier(void) {
    pthread_mutex_lock(&lock);
    uint64_t before = passed;
    if (++waiting == rank_count) {
        waiting = 0;
        passed++;
        pthread_cond_broadcast(&all_here);
    }
    while (passed == before) pthread_cond_wait(&all_here, &lock);
    pthread_mutex_unlock(&lock);
}

static void post(const void *data, const uint64_t *to_each) {
    posted[own_rank].data = data;
    posted[own_rank].to_each = to_each;
    barrier();
}

static void reduce(uint64_t *values, size_t count, hw_reduction reduction) {
    uint64_t *results = zeroed_array(count, sizeof *results);
    post(values, NULL);
    for (int rank = 0; rank < rank_count; rank++) {
        const uint64_t *theirs = posted[rank].data;
        for (size_t i = 0; i < count; i++)
            if (reduction == HW_SUM)
                results[i] += theirs[i];
            else if (theirs[i] > results[i])
                results[i] = theirs[i];
    }
    barrier();
    memcpy(values, results, count * sizeof *results);
    free(results);
}

static void broadcast(void *data, size_t bytes, int from) {
    post(data, NULL);
    if (own_rank != from && bytes > 0) memcpy(data, posted[from].data, bytes);
    barrier();
}

static void transpose(const uint64_t *to_each, uint64_t *from_each) {
    post(NULL, to_each);
    for (int rank = 0; rank < rank_count; rank++) from_each[rank] = posted[rank].to_each[own_rank];
    barrier();
}

static void exchange(const void *sent, const uint64_t *to_each, void *received, const uint64_t *from_each,
                     size_t item_size) {
    post(sent, to_each);
    size_t done = 0;
    for (int rank = 0; rank < rank_count; rank++) {
        size_t skipped = 0, bytes = (size_t)from_each[rank] * item_size;
        /* MPI would hang or fail if the two ends of a message disagreed. */
        if (posted[rank].to_each[own_rank] != from_each[rank]) abort();
        for (int before = 0; before < own_rank; before++)
            skipped += (size_t)posted[rank].to_each[before] * item_size;
        if (bytes > 0) memcpy((char *)received + done, (const char *)posted[rank].data + skipped, bytes);
        done += bytes;
    }
    barrier();
}

typedef struct rank_thread {
    hw_ranks ranks;
    rank_job *job;
    void *context;
    pthread_t thread;
} rank_thread;

static void *run_rank(void *argument) {
    rank_thread *self = argument;
    own_rank = hw_rank(&self->ranks);
    self->job(rank_count > 1 ? &self->ranks : NULL, self->context);
    return NULL;
}

void run_on_ranks(int count, rank_job *job, void *context) {
    rank_thread threads[MOST_THREAD_RANKS];
    if (count > MOST_THREAD_RANKS) abort();
    rank_count = count;
    for (int rank = 0; rank < count; rank++) {
        hw_transport transport = {rank, count, count, reduce, broadcast, transpose, exchange};
        threads[rank] = (rank_thread){{.transport = transport}, job, .context = context};
        if (pthread_create(&threads[rank].thread, NULL, run_rank, &threads[rank]) != 0) abort();
    }
    for (int rank = 0; rank < count; rank++) pthread_join(threads[rank].thread, NULL);
}
