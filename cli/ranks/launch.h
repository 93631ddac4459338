/* How the program finds the other ranks of its job. A build links either mpi.c or alone.c. */
#ifndef HALOWELL_CLI_RANKS_LAUNCH_H
#define HALOWELL_CLI_RANKS_LAUNCH_H

#include "base/ranks/ranks.h"

/* NULL if this process is the only one. */
hw_ranks *launch_ranks(void);
void end_ranks(void);

#endif
