/* All that the core asks of the operating system. A port to another one changes platform.c alone. */
#ifndef HW_BASE_PLATFORM_PLATFORM_H
#define HW_BASE_PLATFORM_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The cores and the bytes of memory that this process may use: the machine's, or its container's. */
int hw_core_count(void);
double hw_memory_size(void);

/* For one of so many processes of a job on this machine, which has that many cores to itself. It lowers the
 * two above to its share. Call it before any thread starts. Windows has none. */
void hw_share_machine(int processes, double cores);

/* NULL if the variable is missing or empty. */
const char *hw_environment_variable(const char *name);

/* NULL if there is no memory. */
void *hw_system_allocate(size_t bytes, size_t alignment);
void hw_system_free(void *block);

/* Gives a block's pages back to the system, where it can. The block stays usable, and what it held is lost.
 */
void hw_system_discard(void *block);

/* It must stay where it is until it has been joined. */
typedef struct hw_thread {
    void (*run)(void *argument);
    void *argument;
    uintptr_t handle;
} hw_thread;

/* False if the system refuses. */
bool hw_thread_start(hw_thread *thread);
void hw_thread_join(hw_thread *thread);
void hw_thread_yield(void);

/* A mutex and a condition variable. */
typedef struct hw_monitor {
    _Alignas(16) unsigned char storage[128];
} hw_monitor;

void hw_monitor_init(hw_monitor *monitor);
void hw_monitor_destroy(hw_monitor *monitor);
void hw_monitor_lock(hw_monitor *monitor);
void hw_monitor_unlock(hw_monitor *monitor);
void hw_monitor_wait(hw_monitor *monitor);
void hw_monitor_wake_all(hw_monitor *monitor);

/* One lock for the whole process. A fork waits for it, so that the child does not inherit it locked. */
void hw_process_lock(void);
void hw_process_unlock(void);

/* A number that is different in a child of fork(), once it has been asked for in the parent. */
unsigned hw_fork_count(void);

#endif
