#include "base/workers.h"

#include <stdatomic.h>
#include <stdbool.h>

#include "base/maths.h"
#include "base/memory.h"
#include "base/platform/platform.h"
#include "halowell/hooks.h"
#include "halowell/world.h"

/* Idle threads spin before they sleep: a step has a dozen short loops, and waking a thread takes longer than
 * some of them. */
enum { SPINS_BEFORE_SLEEP = 4000, SPINS_PER_YIELD = 256 };

/* Work stealing. Each worker starts on its own range of the tasks, whose data its cache still has from the
 * last loop, and then takes tasks from the others' ranges. */
typedef struct member {
    /* The limit on workers above bit 32 and the run's unclaimed tasks below, so one exchange checks both.
     * A job's other fields are read only after a claim, while the job cannot end. */
    _Atomic uint64_t offer;
    size_t end; /* of the run */
    hw_workers *pool;
    hw_thread thread;
    char apart[HW_APART];
} member;

struct hw_workers {
    _Atomic uint64_t call; /* the job's number above bit 32, and its limit on workers below */
    hw_task *task;
    void *context;
    hw_task_system host; /* all zero: the pool has its own threads */

    atomic_bool closing;
    atomic_int sleepers;
    hw_monitor wake;
    unsigned forks;
    int count;
    int started; /* the caller included */
    char apart[HW_APART];
    atomic_size_t unfinished;
    char further_apart[HW_APART];
    member members[];
};

static hw_task_system host_of_new_pools;

hw_status hw_set_task_system(const hw_task_system *tasks, hw_error *error) {
    if (tasks && (!tasks->enqueue || !tasks->finish))
        return HW_FAIL(error, HW_BAD_USAGE, "a task system needs both enqueue and finish");
    if (tasks && (tasks->worker_count < 1 || tasks->worker_count > HW_MAX_THREADS))
        return HW_FAIL(error, HW_BAD_USAGE, "a task system's worker_count must be from 1 to %d, and is %d",
                       HW_MAX_THREADS, tasks->worker_count);
    host_of_new_pools = tasks ? *tasks : (hw_task_system){0};
    return HW_OK;
}

/* A child process has none of its parent's other threads, and their locks may be held for ever. Each pool
 * records this count of forks, and starts new threads when it has changed. */
static void start_afresh(hw_workers *pool) {
    pool->forks = hw_fork_count();
    pool->started = 1;
    pool->sleepers = 0;
    hw_monitor_init(&pool->wake);
}

static void relax(unsigned spins) {
    if (spins % SPINS_PER_YIELD == 0) hw_thread_yield();
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
}

static bool run_one_task(hw_workers *pool, member *owner, int worker) {
    uint64_t offer = atomic_load(&owner->offer);
    do {
        if ((uint32_t)offer == 0 || (uint64_t)worker >= offer >> 32) return false;
    } while (!atomic_compare_exchange_weak(&owner->offer, &offer, offer - 1));
    pool->task(pool->context, owner->end - (uint32_t)offer, worker);
    return true;
}

static void run_tasks(hw_workers *pool, int worker, int team) {
    size_t done = 0;
    for (int turn = 0; turn < team; turn++)
        while (run_one_task(pool, &pool->members[(worker + turn) % team], worker)) done++;
    if (done > 0) atomic_fetch_sub(&pool->unfinished, done);
}

static bool is_called(uint64_t call, uint64_t answered, int worker) {
    return call != answered && (uint32_t)worker < (uint32_t)call;
}

static void sleep_until_called(hw_workers *pool, uint64_t answered, int worker) {
    hw_monitor_lock(&pool->wake);
    atomic_fetch_add(&pool->sleepers, 1);
    while (!pool->closing && !is_called(atomic_load(&pool->call), answered, worker))
        hw_monitor_wait(&pool->wake);
    atomic_fetch_sub(&pool->sleepers, 1);
    hw_monitor_unlock(&pool->wake);
}

static void serve(void *argument) {
    const member *self = argument;
    hw_workers *pool = self->pool;
    int worker = (int)(self - pool->members);
    uint64_t answered = 0;
    unsigned spins = 0;
    while (!pool->closing) {
        uint64_t call = atomic_load(&pool->call);
        if (is_called(call, answered, worker)) {
            answered = call;
            run_tasks(pool, worker, (int)(uint32_t)call);
            spins = 0;
        } else if (++spins < SPINS_BEFORE_SLEEP) {
            relax(spins);
        } else {
            sleep_until_called(pool, answered, worker);
            spins = 0;
        }
    }
}

static void wake_all(hw_workers *pool) {
    hw_monitor_lock(&pool->wake);
    hw_monitor_wake_all(&pool->wake);
    hw_monitor_unlock(&pool->wake);
}

/* Where the system refuses a thread, the others do its share. */
static void start_helpers(hw_workers *pool, int wanted) {
    for (; pool->started < wanted; pool->started++) {
        member *next = &pool->members[pool->started];
        next->pool = pool;
        next->thread = (hw_thread){.run = serve, .argument = next};
        if (!hw_thread_start(&next->thread)) return;
    }
}

hw_status hw_workers_create(int count, hw_workers **workers, hw_error *error) {
    if (count == 0) count = host_of_new_pools.enqueue ? host_of_new_pools.worker_count : hw_core_count();
    hw_workers *pool = hw_allocate_zeroed(sizeof *pool + (size_t)count * sizeof(member));
    if (!pool) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    pool->host = host_of_new_pools;
    pool->count = count;
    start_afresh(pool);
    *workers = pool;
    return HW_OK;
}

void hw_workers_destroy(hw_workers *workers) {
    if (!workers) return;
    if (workers->forks != hw_fork_count()) start_afresh(workers);
    workers->closing = true;
    wake_all(workers);
    for (int i = 1; i < workers->started; i++) hw_thread_join(&workers->members[i].thread);
    hw_monitor_destroy(&workers->wake);
    hw_free(workers);
}

int hw_workers_count(const hw_workers *workers) {
    return workers->count;
}

static void run_on_own_threads(hw_workers *pool, int team) {
    if (pool->forks != hw_fork_count()) start_afresh(pool);
    start_helpers(pool, team);
    if (atomic_load(&pool->sleepers) > 0) wake_all(pool);
    run_tasks(pool, 0, team);
    for (unsigned spins = 1; atomic_load(&pool->unfinished) > 0; spins++) relax(spins);
}

/* Each of the host's items is one worker, so it does not matter which threads run them, or how many at once.
 */
static void run_items(int start, int end, uint32_t thread, void *context) {
    (void)thread;
    hw_workers *pool = context;
    for (int worker = start; worker < end; worker++) run_tasks(pool, worker, (int)(uint32_t)pool->call);
}

static void run_on_host(hw_workers *pool, int team) {
    void *handle = pool->host.enqueue(run_items, team, 1, pool, pool->host.context);
    if (handle) pool->host.finish(handle, pool->host.context);
}

void hw_parallel_for_some(hw_workers *workers, int limit, size_t count, hw_task *task, void *context) {
    HW_ASSERT(atomic_load(&workers->unfinished) == 0);
    size_t team = HW_MIN((size_t)limit, count);
    if (team <= 1) {
        for (size_t i = 0; i < count; i++) task(context, i, 0);
        return;
    }
    workers->task = task;
    workers->context = context;
    atomic_store(&workers->unfinished, count);
    for (size_t i = 0; i < team; i++) {
        member *owner = &workers->members[i];
        owner->end = hw_part_start(count, i + 1, team);
        atomic_store(&owner->offer, (uint64_t)team << 32 | (owner->end - hw_part_start(count, i, team)));
    }
    atomic_store(&workers->call, ((workers->call >> 32) + 1) << 32 | team);
    (workers->host.enqueue ? run_on_host : run_on_own_threads)(workers, (int)team);
}
