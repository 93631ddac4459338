#include "mesh/transpose.h"

#include "mesh/parallel_rows.h"

/* A round is small enough to stay in the workers' caches, unless its messages would be too short to be worth
 * their latency. */
enum { NODES_PER_WORKER = 1 << 15, NODES_PER_MESSAGE = 1 << 12, LINES_TOGETHER = 16 };

hw_status hw_transposer_init(hw_transposer *self, const hw_pencils *pencils, int axis, hw_workers *workers,
                             hw_error *error) {
    *self = (hw_transposer){*pencils, workers, axis, .lines = 1};
    size_t members = (size_t)pencils->grid[axis], length = (size_t)pencils->size[axis], most_lines = 1;
    for (int across = 0; across < 3; across++) {
        self->lines *= across == axis ? 1 : (size_t)pencils->count[across];
        most_lines *= across == axis ? 1 : (size_t)hw_pencil_start(pencils, across, 1);
    }
    self->share = hw_divide_up(self->lines, members);
    if (members == 1) return HW_OK;

    /* The ranks may have different counts of workers, but must agree on the rounds. */
    size_t team = (size_t)hw_ranks_maximum(pencils->ranks, hw_workers_count(workers));
    size_t nodes = HW_MAX(NODES_PER_WORKER * team, NODES_PER_MESSAGE * members),
           largest_share = hw_divide_up(most_lines, members);
    /* An odd multiple, so that a line's nodes do not share cache sets. */
    self->per_round = HW_MIN(LINES_TOGETHER * (nodes / length / LINES_TOGETHER | 1), largest_share);
    self->rounds = hw_divide_up(largest_share, self->per_round);
    HW_TRY(hw_buffer_reserve(&self->parts, members * self->per_round * (size_t)pencils->count[axis],
                             sizeof(hw_complex), error));
    HW_TRY(hw_buffer_reserve(&self->borrowed, self->per_round * length, sizeof(hw_complex), error));
    size_t counts = 2 * (size_t)hw_rank_count(pencils->ranks);
    HW_TRY(hw_buffer_reserve(&self->counts, counts, sizeof(uint64_t), error));
    memset(self->counts.data, 0, counts * sizeof(uint64_t));
    return hw_ranks_status(pencils->ranks, error);
}

void hw_transposer_free(hw_transposer *self) {
    hw_buffer_free(&self->parts);
    hw_buffer_free(&self->borrowed);
    hw_buffer_free(&self->counts);
}

/* At most `most` lines of a rank's share, after the first `done`. */
static hw_line_range part_of_share(const hw_transposer *self, size_t member, size_t done, size_t most) {
    size_t end = HW_MIN((member + 1) * self->share, self->lines),
           first = HW_MIN(member * self->share + done, end);
    return (hw_line_range){first, HW_MIN(end - first, most)};
}

hw_line_range hw_transposer_share(const hw_transposer *self) {
    return part_of_share(self, (size_t)self->pencils.place[self->axis], 0, self->share);
}

static hw_line_range lines_in_round(const hw_transposer *self, size_t member, size_t round) {
    return part_of_share(self, member, round * self->per_round, self->per_round);
}

typedef struct copy_job {
    const hw_transposer *self;
    hw_complex *mesh;
    size_t round;
    bool into_mesh;
} copy_job;

/* Copies one node of each of the lines that one rank borrows. */
static void copy_across_lines(void *context, size_t task) {
    const copy_job *job = context;
    const hw_transposer *self = job->self;
    const int *count = self->pencils.count;
    size_t length = (size_t)count[self->axis], member = task / length, node = task % length;
    size_t neighbours = (size_t)count[0] * (self->axis == 2 ? (size_t)count[1] : 1);
    hw_line_range lines = lines_in_round(self, member, job->round);
    /* Only the last share that has any lines can be short. */
    hw_complex *part = (hw_complex *)self->parts.data +
                       member * lines_in_round(self, 0, job->round).count * length + node * lines.count;
    for (size_t done = 0, run; done < lines.count; done += run) {
        size_t line = lines.first + done;
        hw_complex *own = job->mesh + (line / neighbours * length + node) * neighbours + line % neighbours;
        run = HW_MIN(lines.count - done, neighbours - line % neighbours);
        memcpy(job->into_mesh ? own : part + done, job->into_mesh ? part + done : own, run * sizeof *own);
    }
}

static void copy_parts(copy_job job) {
    const hw_transposer *self = job.self;
    int tasks = self->pencils.grid[self->axis] * self->pencils.count[self->axis];
    hw_for_rows(self->workers, (int[]){(int)self->per_round, tasks}, copy_across_lines, &job);
}

static bool swap(const hw_transposer *self, size_t round, bool giving_back) {
    const hw_pencils *pencils = &self->pencils;
    int axis = self->axis, place[3] = {0, pencils->place[1], pencils->place[2]};
    uint64_t *lent = self->counts.data, *borrowed = lent + hw_rank_count(pencils->ranks);
    uint64_t own_lines = lines_in_round(self, (size_t)place[axis], round).count;
    for (place[axis] = 0; place[axis] < pencils->grid[axis]; place[axis]++) {
        int rank = hw_pencil_rank(pencils, place);
        int nodes =
            hw_pencil_start(pencils, axis, place[axis] + 1) - hw_pencil_start(pencils, axis, place[axis]);
        lent[rank] = lines_in_round(self, (size_t)place[axis], round).count * (uint64_t)pencils->count[axis];
        borrowed[rank] = own_lines * (uint64_t)nodes;
    }
    void *parts = self->parts.data, *lines = self->borrowed.data;
    size_t size = sizeof(hw_complex);
    return (giving_back ? hw_ranks_swap(pencils->ranks, lines, borrowed, parts, lent, size, NULL)
                        : hw_ranks_swap(pencils->ranks, parts, lent, lines, borrowed, size, NULL)) == HW_OK;
}

hw_line_range hw_transposer_borrow(const hw_transposer *self, hw_complex *mesh, size_t round) {
    copy_parts((copy_job){self, mesh, round, false});
    return swap(self, round, false) ? lines_in_round(self, (size_t)self->pencils.place[self->axis], round)
                                    : (hw_line_range){0};
}

void hw_transposer_give_back(const hw_transposer *self, hw_complex *mesh, size_t round) {
    if (swap(self, round, true)) copy_parts((copy_job){self, mesh, round, true});
}
