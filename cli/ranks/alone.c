/* The build without MPI. */
#include "launch.h"

hw_ranks *launch_ranks(void) {
    return NULL;
}

void end_ranks(void) {}
