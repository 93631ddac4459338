#include "analysis/subhalos/workspace.h"

#include "base/maths.h"

/* A group gets all the threads if it has this many particles, and would otherwise hold the others up. */
enum { FEWEST_TO_SHARE = 8192, TURNS_PER_THREAD = 4 };

typedef struct kept_state {
    struct kept_state *next;
    const hw_workspace_state *type;
    void *state;
} kept_state;

struct hw_workspace {
    hw_workers *workers;
    hw_isa isa;
    hw_scratch scratch;
    kept_state *states;
    hw_status status;
    hw_error error;
    char apart[HW_APART];
};

hw_compute hw_workspace_compute(hw_workspace *workspace) {
    return (hw_compute){workspace->workers, workspace->isa, &workspace->scratch, .ranks = NULL};
}

void *hw_workspace_get(hw_workspace *workspace, const hw_workspace_state *type, hw_error *error) {
    for (const kept_state *kept = workspace->states; kept; kept = kept->next)
        if (kept->type == type) return kept->state;
    kept_state *kept = hw_allocate_zeroed(sizeof *kept);
    void *state = kept ? hw_allocate_zeroed(type->size) : NULL;
    if (!state) {
        hw_free(kept);
        hw_error_set(error, HW_NO_MEMORY, "out of memory");
        return NULL;
    }
    *kept = (kept_state){workspace->states, type, state};
    workspace->states = kept;
    return state;
}

static void empty(hw_workspace *workspace) {
    for (kept_state *kept = workspace->states, *next; kept; kept = next) {
        next = kept->next;
        kept->type->free(kept->state);
        hw_free(kept->state);
        hw_free(kept);
    }
    hw_buffer_free(&workspace->scratch.buffer);
}

typedef struct side_by_side {
    hw_group_tasks tasks;
    size_t largest; /* of the groups that get one thread */
    hw_workspace *workspaces;
} side_by_side;

/* Groups usually come largest first. The first worker starts on those, and the others join it when they have
 * done their own, so the threads are nearly level at the end. */
static void run_small_group(void *context, size_t group, int worker) {
    const side_by_side *job = context;
    hw_group_tasks tasks = job->tasks;
    hw_workspace *own = &job->workspaces[worker];
    if (own->status == HW_OK && tasks.size(tasks.context, group) <= job->largest)
        own->status = tasks.run(tasks.context, group, own, &own->error);
}

static void empty_workspace(void *context, size_t number, int worker) {
    (void)worker;
    empty(&((const side_by_side *)context)->workspaces[number]);
}

static hw_status run_side_by_side(const hw_workspace *shared, hw_group_tasks tasks, size_t largest,
                                  hw_error *error) {
    size_t team = HW_MIN((size_t)hw_workers_count(shared->workers), tasks.count);
    side_by_side job = {tasks, largest, .workspaces = hw_allocate_zeroed(team * sizeof(hw_workspace))};
    if (!job.workspaces) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    for (hw_workspace *own = job.workspaces; own < job.workspaces + team; own++) {
        own->isa = shared->isa;
        own->status = hw_workers_create(1, &own->workers, &own->error);
    }
    hw_parallel_for(shared->workers, tasks.count, run_small_group, &job);
    hw_parallel_for(shared->workers, team, empty_workspace, &job);
    hw_status status = HW_OK;
    for (hw_workspace *own = job.workspaces; own < job.workspaces + team; own++) {
        if (own->status != HW_OK) status = HW_FAIL(error, own->status, "%s", own->error.message);
        hw_workers_destroy(own->workers);
    }
    hw_free(job.workspaces);
    return status;
}

hw_status hw_for_subgroups(hw_workspace *workspace, hw_group_tasks tasks, hw_error *error) {
    size_t threads = (size_t)hw_workers_count(workspace->workers), total = 0, left = tasks.count;
    for (size_t group = 0; threads > 1 && group < tasks.count; group++)
        total += tasks.size(tasks.context, group);
    size_t largest = HW_MAX(total / (threads * TURNS_PER_THREAD), FEWEST_TO_SHARE);
    for (size_t group = 0; group < tasks.count; group++) {
        if (threads > 1 && tasks.size(tasks.context, group) <= largest) continue;
        HW_TRY(tasks.run(tasks.context, group, workspace, error));
        left--;
    }
    return left > 0 ? run_side_by_side(workspace, tasks, largest, error) : HW_OK;
}

hw_status hw_for_groups(hw_compute compute, hw_group_tasks tasks, hw_error *error) {
    hw_workspace workspace = {compute.workers, .isa = compute.isa};
    hw_status status = hw_for_subgroups(&workspace, tasks, error);
    empty(&workspace);
    return status;
}
