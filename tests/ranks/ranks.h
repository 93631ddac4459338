/* Starting the MPI build of the program on one machine, over shared memory, with any count of cores. */
#ifndef TESTS_RANKS_RANKS_H
#define TESTS_RANKS_RANKS_H

#include "files/shell.h"

/* --quiet leaves only the program's own messages. The time limit ends ranks that wait for each other.
 * Two mpiruns that share a temporary folder can remove it under each other. */
#define MPIRUN                                                                                               \
    "timeout 300 mpirun --quiet --oversubscribe --bind-to none $(test $(id -u) = 0 && echo "                 \
    "--allow-run-as-root) "                                                                                  \
    "--mca pml ob1 --mca btl self,vader --mca mpi_yield_when_idle 1 --mca oob_tcp_if_include lo "            \
    "--mca odls_base_sigkill_timeout 0 --mca orte_tmpdir_base \"$TEST_ROOT\""

/* In place of `halowell`, as in ON_RANKS("3") " halos in.hdf5". In a format, the count may be "%d". */
#define ON_RANKS(count) MPIRUN " -n " count " halowell-mpi"

#endif
