/* A call's critical path, or span: its time on a machine with a core for every task. That is all its serial
 * time, and the longest task of each parallel loop. Work over span bounds the speed-up on any machine
 * (Brent's theorem). While it is being measured the tasks run in turn on one thread, so it needs no such
 * machine. */
#ifndef BENCH_CRITICAL_PATH_H
#define BENCH_CRITICAL_PATH_H

#include <stdio.h>

void critical_path_start(void);

/* Returns the processor seconds on the path since the start. `profile` gets a line for each kind of loop: its
 * task's address for addr2line, its runs, its tasks, and the seconds of its work, of its longest tasks, and
 * of the serial code just before it. The serial code after the last loop has the address 0. */
double critical_path_stop(FILE *profile);

#endif
