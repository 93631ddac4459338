/* For Windows, and then for POSIX systems and Emscripten. */
#include "base/platform/platform.h"

#include <stdlib.h>

#include "base/maths.h"
#include "base/seconds.h"

const char *hw_environment_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <malloc.h>
#include <process.h>
#include <windows.h>

int hw_core_count(void) {
    DWORD_PTR allowed = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    /* The mask is empty for a process whose threads lie in several processor groups. */
    return allowed ? __builtin_popcountll(allowed) : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

double hw_memory_size(void) {
    MEMORYSTATUSEX status = {.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    return (double)HW_MIN(status.ullTotalPhys, status.ullTotalVirtual);
}

double hw_seconds(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

void *hw_system_allocate(size_t bytes, size_t alignment) {
    return _aligned_malloc(bytes, alignment);
}

void hw_system_discard(void *block) {
    (void)block;
}

void hw_system_free(void *block) {
    _aligned_free(block);
}

static unsigned __stdcall run_thread(void *argument) {
    const hw_thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool hw_thread_start(hw_thread *thread) {
    thread->handle = _beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    return thread->handle != 0;
}

void hw_thread_join(hw_thread *thread) {
    WaitForSingleObject((HANDLE)thread->handle, INFINITE);
    CloseHandle((HANDLE)thread->handle);
}

void hw_thread_yield(void) {
    SwitchToThread();
}

typedef struct system_monitor {
    SRWLOCK lock;
    CONDITION_VARIABLE condition;
} system_monitor;

void hw_monitor_init(hw_monitor *monitor) {
    *(system_monitor *)monitor = (system_monitor){SRWLOCK_INIT, CONDITION_VARIABLE_INIT};
}

void hw_monitor_destroy(hw_monitor *monitor) {
    (void)monitor;
}

void hw_monitor_lock(hw_monitor *monitor) {
    AcquireSRWLockExclusive(&((system_monitor *)monitor)->lock);
}

void hw_monitor_unlock(hw_monitor *monitor) {
    ReleaseSRWLockExclusive(&((system_monitor *)monitor)->lock);
}

void hw_monitor_wait(hw_monitor *monitor) {
    system_monitor *own = (system_monitor *)monitor;
    SleepConditionVariableSRW(&own->condition, &own->lock, INFINITE, 0);
}

void hw_monitor_wake_all(hw_monitor *monitor) {
    WakeAllConditionVariable(&((system_monitor *)monitor)->condition);
}

static SRWLOCK process_lock = SRWLOCK_INIT;

void hw_process_lock(void) {
    AcquireSRWLockExclusive(&process_lock);
}

void hw_process_unlock(void) {
    ReleaseSRWLockExclusive(&process_lock);
}

unsigned hw_fork_count(void) {
    return 0;
}

#else
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "base/platform/cgroup.h"

#if defined(__linux__) && !defined(__EMSCRIPTEN__)
#define ON_LINUX
#include <malloc.h>
#endif

static hw_cgroup_limits limits = {INFINITY, INFINITY};
static atomic_uint forks;
static pthread_mutex_t process_lock = PTHREAD_MUTEX_INITIALIZER;

static void take_process_lock(void) {
    pthread_mutex_lock(&process_lock);
}

static void enter_child(void) {
    forks++;
    hw_process_unlock();
}

static void meet_process(void) {
#ifdef ON_LINUX
    limits = hw_cgroup_read("/proc/self/cgroup", "/sys/fs/cgroup");
#endif
#ifndef __EMSCRIPTEN__
    limits.bytes = fmin((double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE), limits.bytes);
#endif
    pthread_atfork(take_process_lock, hw_process_unlock, enter_child);
}

static void meet_process_once(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, meet_process);
}

static int allowed_cores(void) {
#ifdef ON_LINUX
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    return (int)HW_MAX(sysconf(_SC_NPROCESSORS_ONLN), 1);
}

int hw_core_count(void) {
    meet_process_once();
    return (int)fmin(allowed_cores(), fmax(ceil(limits.cores), 1));
}

void hw_share_machine(int processes, double cores) {
    meet_process_once();
    limits = (hw_cgroup_limits){.bytes = limits.bytes / processes,
                                .cores = floor(fmin(limits.cores / processes, cores))};
}

double hw_memory_size(void) {
#ifdef __EMSCRIPTEN__
    return (double)INT32_MAX;
#else
    meet_process_once();
    return limits.bytes;
#endif
}

double hw_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

enum { HUGE_PAGE = 2 << 20 };

/* Large blocks get huge pages, since first touches of small ones would take longer than most passes over
 * them. */
void *hw_system_allocate(size_t bytes, size_t alignment) {
#ifdef ON_LINUX
    if (bytes >= HUGE_PAGE) alignment = HUGE_PAGE;
#endif
    void *block = NULL;
    bytes = hw_round_up(bytes, alignment);
    if (posix_memalign(&block, alignment, bytes) != 0) return NULL;
#ifdef ON_LINUX
    if (alignment == HUGE_PAGE) madvise(block, bytes, MADV_HUGEPAGE);
#endif
    return block;
}

#ifdef ON_LINUX
static void advise_if_huge(void *block, int advice) {
    if ((uintptr_t)block % HUGE_PAGE == 0)
        madvise(block, malloc_usable_size(block) / HUGE_PAGE * HUGE_PAGE, advice);
}
#endif

void hw_system_discard(void *block) {
#ifdef ON_LINUX
    advise_if_huge(block, MADV_DONTNEED);
#else
    (void)block;
#endif
}

/* glibc keeps the pages of freed blocks of up to 32 MB, and they would add to the peak of a job's next part.
 * It also puts small blocks in their place, each of which would bring a whole huge page back. */
void hw_system_free(void *block) {
    hw_system_discard(block);
#ifdef ON_LINUX
    advise_if_huge(block, MADV_NOHUGEPAGE);
#endif
    free(block);
}

static void *run_thread(void *argument) {
    const hw_thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

_Static_assert(sizeof(pthread_t) <= sizeof(uintptr_t), "a thread's handle must fit");

bool hw_thread_start(hw_thread *thread) {
    return pthread_create((pthread_t *)&thread->handle, NULL, run_thread, thread) == 0;
}

void hw_thread_join(hw_thread *thread) {
    pthread_join(*(pthread_t *)&thread->handle, NULL);
}

void hw_thread_yield(void) {
    sched_yield();
}

typedef struct system_monitor {
    pthread_mutex_t lock;
    pthread_cond_t condition;
} system_monitor;

void hw_monitor_init(hw_monitor *monitor) {
    pthread_mutex_init(&((system_monitor *)monitor)->lock, NULL);
    pthread_cond_init(&((system_monitor *)monitor)->condition, NULL);
}

void hw_monitor_destroy(hw_monitor *monitor) {
    pthread_cond_destroy(&((system_monitor *)monitor)->condition);
    pthread_mutex_destroy(&((system_monitor *)monitor)->lock);
}

void hw_monitor_lock(hw_monitor *monitor) {
    pthread_mutex_lock(&((system_monitor *)monitor)->lock);
}

void hw_monitor_unlock(hw_monitor *monitor) {
    pthread_mutex_unlock(&((system_monitor *)monitor)->lock);
}

void hw_monitor_wait(hw_monitor *monitor) {
    system_monitor *own = (system_monitor *)monitor;
    pthread_cond_wait(&own->condition, &own->lock);
}

void hw_monitor_wake_all(hw_monitor *monitor) {
    pthread_cond_broadcast(&((system_monitor *)monitor)->condition);
}

void hw_process_lock(void) {
    meet_process_once();
    take_process_lock();
}

void hw_process_unlock(void) {
    pthread_mutex_unlock(&process_lock);
}

unsigned hw_fork_count(void) {
    meet_process_once();
    return forks;
}
#endif

_Static_assert(sizeof(system_monitor) <= sizeof(hw_monitor), "a monitor's storage must hold the system's");
