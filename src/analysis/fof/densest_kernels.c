/* Branch and bound: a member can beat the best so far only if it has k neighbours within the best radius. The
 * members are bisected into runs, each run keeps only the neighbours within that radius of its bounding box,
 * and a run with too few is skipped whole. A large group is cut into blocks, whose boxes give each thread the
 * neighbours of its own runs. */
#include "analysis/fof/densest_kernels.h"

#include "analysis/box_gap.h"
#include "base/maths.h"
#include "particles/tree/run_bounds.h"

enum { NEIGHBOURS = 32, SHORTEST_RUN = 12 };
enum { SMALLEST_BLOCK = 512, MOST_BLOCKS = 4096, BLOCKS_PER_TASK = 8, FEWEST_TASKS = 2 };

typedef struct search {
    hw_points members;
    hw_lengths step;
    size_t wanted; /* neighbours, and the member itself */
    size_t best;
    float radius2;
} search;

static void try_member(search *self, size_t member, hw_points neighbours) {
    hw_bounds at = hw_bounds_at(self->members.axes, member);
    size_t within = 0;
    for (size_t i = 0; i < neighbours.count; i += HW_LANES)
        within += v_chosen_count(v_choose_below(v_gap2(neighbours.axes, i, at, self->step),
                                                v_all(self->radius2), neighbours.count - i));
    if (within < self->wanted) return;
    float nearest[NEIGHBOURS + 1];
    for (size_t i = 0; i < HW_COUNT_OF(nearest); i++) nearest[i] = self->radius2;
    for (size_t i = 0; i < neighbours.count; i += HW_LANES) {
        vfloat distance2 = v_gap2(neighbours.axes, i, at, self->step);
        for (vchoice near = v_choose_below(distance2, v_all(self->radius2), neighbours.count - i); near;
             near &= near - 1) {
            float own = distance2[__builtin_ctz(near)];
            /* An insertion that takes no branch. */
            for (size_t place = NEIGHBOURS; place > 0; place--)
                nearest[place] = HW_MAX(nearest[place - 1], HW_MIN(nearest[place], own));
            nearest[0] = HW_MIN(nearest[0], own);
        }
    }
    self->best = member;
    self->radius2 = nearest[self->wanted - 1];
}

static hw_bounds bounds_of(const search *self, size_t first, size_t count) {
    return hw_bounds_of_run(self->members.axes, first, count, self->step);
}

/* Appends to `near`. */
static hw_points prune(const search *self, hw_bounds box, float radius2, hw_points neighbours,
                       hw_points near) {
    for (size_t i = 0; i < neighbours.count; i += HW_LANES) {
        vchoice choice =
            v_choose_below(v_gap2(neighbours.axes, i, box, self->step), v_all(radius2), neighbours.count - i);
        for (int axis = 0; axis < 3; axis++)
            v_store_chosen(near.axes[axis] + near.count, v_load_bits(neighbours.axes[axis] + i), choice);
        near.count += v_chosen_count(choice);
    }
    return near;
}

static void try_run(search *self, size_t first, size_t count, hw_points neighbours, hw_points spare) {
    if (self->radius2 == 0) return;
    hw_points near = prune(self, bounds_of(self, first, count), HW_WIDER * self->radius2, neighbours,
                           hw_points_from(spare, 0, 0));
    if (near.count < self->wanted) return;
    if (count <= SHORTEST_RUN) {
        for (size_t member = first; member < first + count; member++) try_member(self, member, near);
        return;
    }
    /* Keep the pruned list only if it has shrunk by a third, so that the nested lists form a geometric series
     * that fits in the spare points. */
    if (near.count * (HW_SPARE_PER_MEMBER + 1) <= neighbours.count * HW_SPARE_PER_MEMBER) {
        neighbours = near;
        spare = hw_points_from(spare, near.count, 0);
    }
    try_run(self, first, count / 2, neighbours, spare);
    try_run(self, first + count / 2, count - count / 2, neighbours, spare);
}

/* The runs that are tried start a quarter of their length apart. */
static hw_totals find_tightest_run(void *context, size_t first, size_t end) {
    const search *self = context;
    size_t stride = hw_divide_up(self->wanted, 4);
    hw_totals tightest = {.greatest = {-INFINITY}};
    for (first = hw_round_up(first, stride); first < end && first + self->wanted <= self->members.count;
         first += stride) {
        double tightness = -hw_bounds_size2(bounds_of(self, first, self->wanted));
        if (tightness > tightest.greatest[0]) tightest.where = first;
        tightest.greatest[0] = HW_MAX(tightest.greatest[0], tightness);
    }
    return tightest;
}

typedef struct block_search {
    search start;
    hw_points spare;
    size_t block, blocks;
    hw_bounds *boxes; /* for each block */
    search *results;  /* for each task */
} block_search;

static hw_points block_at(const block_search *job, size_t number) {
    hw_points members = job->start.members;
    return hw_points_from(members, number * job->block,
                          HW_MIN(job->block, members.count - number * job->block));
}

static void bound_block(void *context, size_t number, int worker) {
    (void)worker;
    const block_search *job = context;
    job->boxes[number] = bounds_of(&job->start, number * job->block, block_at(job, number).count);
}

/* Each task has the spare points of its own members. It leaves a vector's worth free at each end, since other
 * tasks read whole vectors from the last members, which may lie just before, and its own stores run over. */
static hw_points spare_of(const block_search *job, size_t task) {
    size_t share = job->block * BLOCKS_PER_TASK * HW_SPARE_PER_MEMBER;
    return hw_points_from(job->spare, task * share + HW_MOST_LANES, share - (size_t)2 * HW_MOST_LANES);
}

/* Returns false if it has stopped, since more would leave too few spare points for their search. */
static bool gather_near(const block_search *job, const search *self, hw_bounds box, float radius2,
                        hw_points spare, hw_points *near) {
    *near = hw_points_from(spare, 0, 0);
    for (size_t number = 0; number < job->blocks; number++) {
        if (hw_bounds_gap2(box, job->boxes[number], self->step, 1.0001F) > 1.0001F * radius2) continue;
        if ((near->count + job->block) * (HW_SPARE_PER_MEMBER + 1) > spare.count) return false;
        *near = prune(self, box, radius2, block_at(job, number), *near);
    }
    return true;
}

/* Where its neighbours are too many to hold, some of them are enough to shrink the radius. */
static void try_member_in_blocks(const block_search *job, search *self, size_t member, hw_points spare) {
    for (bool is_whole = false; !is_whole;) {
        hw_points near;
        is_whole =
            gather_near(job, self, hw_bounds_at(self->members.axes, member), self->radius2, spare, &near);
        try_member(self, member, near);
    }
}

static void try_run_in_blocks(const block_search *job, search *self, size_t first, size_t count,
                              hw_points spare) {
    hw_points near;
    if (self->radius2 == 0) return;
    if (count == 1) {
        try_member_in_blocks(job, self, first, spare);
    } else if (gather_near(job, self, bounds_of(self, first, count), HW_WIDER * self->radius2, spare,
                           &near)) {
        try_run(self, first, count, near, hw_points_from(spare, near.count, 0));
    } else {
        try_run_in_blocks(job, self, first, count / 2, spare);
        try_run_in_blocks(job, self, first + count / 2, count - count / 2, spare);
    }
}

/* The last task takes the odd blocks too. */
static size_t task_count(const block_search *job) {
    return job->start.members.count / (job->block * BLOCKS_PER_TASK);
}

static void try_blocks(void *context, size_t task, int worker) {
    (void)worker;
    const block_search *job = context;
    search self = job->start;
    size_t end = task + 1 < task_count(job) ? (task + 1) * BLOCKS_PER_TASK : job->blocks;
    for (size_t number = task * BLOCKS_PER_TASK; number < end; number++)
        try_run_in_blocks(job, &self, number * job->block, block_at(job, number).count, spare_of(job, task));
    job->results[task] = self;
}

static hw_status search_blocks(block_search *job, hw_compute compute, hw_error *error) {
    size_t tasks = task_count(job);
    void *scratch;
    job->blocks = hw_divide_up(job->start.members.count, job->block);
    HW_TRY(hw_scratch_borrow(compute.scratch, job->blocks * sizeof(hw_bounds) + tasks * sizeof(search),
                             &scratch, error));
    job->boxes = scratch;
    job->results = (search *)(job->boxes + job->blocks);
    hw_parallel_for(compute.workers, job->blocks, bound_block, job);
    try_member_in_blocks(job, &job->start, job->start.best, spare_of(job, 0));
    hw_parallel_for(compute.workers, tasks, try_blocks, job);
    for (size_t task = 0; task < tasks; task++)
        if (job->results[task].radius2 < job->start.radius2) job->start = job->results[task];
    return HW_OK;
}

static hw_status find(const hw_group_points *group, size_t *densest, hw_error *error) {
    hw_points members = group->members;
    block_search job = {
        {members, group->step, HW_MIN(members.count / 2, NEIGHBOURS) + 1, .radius2 = INFINITY},
        group->spare,
        .block = HW_MAX(members.count / MOST_BLOCKS, SMALLEST_BLOCK)};
    search *self = &job.start;
    /* The middle of the tightest run of that many is a good first try. */
    size_t start = hw_parallel_reduce(group->compute.workers, members.count, find_tightest_run, self).where;
    try_member(self, start + self->wanted / 2, hw_points_from(members, start, self->wanted));
    if (task_count(&job) >= FEWEST_TASKS) {
        HW_TRY(search_blocks(&job, group->compute, error));
    } else {
        try_member(self, self->best, members);
        try_run(self, 0, members.count, members, group->spare);
    }
    *densest = self->best;
    return HW_OK;
}

HW_DEFINE_KERNELS(hw_densest_kernels) = {find};
