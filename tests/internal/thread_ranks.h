/* Ranks that are threads of the test's own process, so that dozens of them start at once and need no MPI. */
#ifndef TESTS_INTERNAL_THREAD_RANKS_H
#define TESTS_INTERNAL_THREAD_RANKS_H

#include "base/ranks/ranks.h"

enum { MOST_THREAD_RANKS = 32 };

/* It may not use cmocka's assertions, which work only on the main thread. */
typedef void rank_job(hw_ranks *ranks, void *context);

/* Returns when every rank has done the job. One rank alone is given NULL. */
void run_on_ranks(int count, rank_job *job, void *context);

#endif
