/* Block time steps for the classic law. The span is cut into ticks, and each active body takes sub-steps of a
 * power of two of them. The pulling wells take theirs together, so that their kicks on each other stay equal
 * and opposite. It is the power-of-two hierarchy of time steps that the GADGET-4 manual describes.
 *
 * The long-range step's own two kicks already give the direct pull up to the middle of the span, and from
 * there on. So the first small kick starts from the middle and the last ends there, which takes those two
 * back out. */
#include <math.h>

#include "base/maths.h"
#include "integrate/kick_drift.h"
#include "integrate/substeps.h"
#include "solver/classic/classic.h"

static const double LONG_RANGE_ETA = 0.25, SHORT_RANGE_ETA = 0.05;

enum { BATCH = 1024, RUN = 64, FEWEST_TO_SHARE = 256 };

typedef struct active_body {
    uint16_t offset; /* in its chunk */
    uint16_t due;    /* the tick at which its sub-step ends */
    uint16_t length; /* of that sub-step, in ticks; 0 before the first */
} active_body;

typedef struct chunk_state {
    uint32_t count; /* of its active bodies */
    int due;        /* the earliest among them */
} chunk_state;

typedef enum stage { DRIFT_AND_KICK, DRIFT_AND_COUNT, KICK } stage;

typedef struct block_steps {
    hw_substeps *substeps;
    hw_particle_set particles;
    int ticks;
    int now;
    float omega2_limit;
    double *kick_to;  /* from the start to each half tick */
    double *drift_to; /* from the start to each tick */
    chunk_state *chunks;
    size_t chunk_count;
    uint32_t *due_chunks;
    size_t due_count, active_count; /* of those, and of the bodies in them */
    stage stage;
    active_body *active; /* HW_CHUNK places for each chunk */
    _Atomic float wells_omega2;
} block_steps;

/* An omega2 of at least this times the squared speed keeps a sub-step within a block, so it cannot miss a
 * well. */
static float omega2_per_speed2(const hw_substeps *self) {
    int width = hw_classic_blocks(self->solver).width;
    return (float)(SHORT_RANGE_ETA * SHORT_RANGE_ETA / width / width);
}

static float finish_omega2(const hw_substeps *self, hw_chunk chunk) {
    return hw_kick_drift_kernels_for(self->store->isa)
        ->finish_omega2(hw_chunk_phase(chunk), omega2_per_speed2(self));
}

/* What the sub-steps that start at one tick are chosen by. */
typedef struct choice {
    int longest;        /* that would end on a multiple of itself */
    int32_t limit_bits; /* the omega2 that a single tick allows */
} choice;

static int32_t bits_of(float value) {
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static choice choice_now(const block_steps *job) {
    return (choice){job->now == 0 ? job->ticks : job->now & -job->now,
                    bits_of(job->omega2_limit * (float)job->ticks * (float)job->ticks)};
}

/* The longest sub-step that is short enough for the omega2. Doubling it takes 2 from the exponent of the
 * limit, so the floats' bits give the answer without a loop. */
static int choose_length(choice from, float omega2) {
    int32_t doublings = HW_MAX(from.limit_bits - bits_of(omega2), 0) >> 24;
    return HW_MIN(1 << HW_MIN(doublings, 30), from.longest);
}

static double kick_between(const block_steps *job, int last_length, int next_length) {
    int from = job->now == 0 ? job->ticks : 2 * job->now - last_length;
    int to = job->now == job->ticks ? job->ticks : 2 * job->now + next_length;
    return job->kick_to[to] - job->kick_to[from];
}

static void choose_active(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    const block_steps *job = context;
    hw_phase_arrays phase = hw_chunk_phase(chunk);
    active_body *active = job->active + chunk.number * HW_CHUNK;
    uint32_t count = 0;
    const float limit = job->omega2_limit;
    /* Most runs have no active body. The first loop, which the compiler vectorises, finds that out quickly.
     */
    for (size_t first = 0; first < phase.count; first += RUN) {
        size_t end = HW_MIN(phase.count, first + RUN);
        int any = 0;
        for (size_t i = first; i < end; i++) any |= phase.omega2[i] > limit;
        for (size_t i = first; any && i < end; i++) {
            active[count] = (active_body){.offset = (uint16_t)i};
            count += phase.omega2[i] > limit;
        }
    }
    job->chunks[chunk.number] = (chunk_state){count, count ? 0 : INT32_MAX};
}

/* Some of a chunk's bodies that are due. They are copied side by side, so that vectors can work on them. */
typedef struct batch {
    size_t count;
    active_body *bodies[BATCH];
    uint32_t position[2][BATCH];
    float acceleration[2][BATCH], omega2[BATCH];
} batch;

static hw_targets targets_of(batch *due) {
    return (hw_targets){due->position[0],
                        due->position[1],
                        {due->acceleration[0], due->acceleration[1]},
                        due->omega2,
                        due->count};
}

static void copy_positions(batch *due, const hw_phase_arrays *all) {
    for (size_t i = 0; i < hw_round_up(due->count, HW_MOST_LANES); i++) {
        size_t offset = due->bodies[i]->offset;
        for (int axis = 0; axis < 2; axis++) due->position[axis][i] = all->position[axis][offset];
    }
}

static void drift_batch(const block_steps *job, const hw_phase_arrays *all, batch *due) {
    const double *drift_to_now = job->drift_to + job->now;
    float displacement[2][BATCH];
    for (size_t i = 0; i < hw_round_up(due->count, HW_MOST_LANES); i++) {
        active_body one = *due->bodies[i];
        float drift = (float)(*drift_to_now - *(drift_to_now - one.length));
        for (int axis = 0; axis < 2; axis++) {
            due->position[axis][i] = all->position[axis][one.offset];
            displacement[axis][i] = all->velocity[axis][one.offset] * drift;
        }
    }
    hw_phase_drift(job->substeps->store,
                   (hw_phase_arrays){.dimensions = 2,
                                     .position = {due->position[0], due->position[1]},
                                     .velocity = {displacement[0], displacement[1]},
                                     .count = due->count},
                   1, INFINITY);
    for (size_t i = 0; i < due->count; i++) {
        size_t offset = due->bodies[i]->offset;
        for (int axis = 0; axis < 2; axis++) all->position[axis][offset] = due->position[axis][i];
    }
}

/* At the start of the span the whole force is known, and taking the grid's part away is quicker than a sum.
 */
static void recall_short_range(const block_steps *job, const hw_phase_arrays *all, batch *due) {
    hw_classic_long_range(job->substeps->solver, targets_of(due));
    for (size_t i = 0; i < due->count; i++) {
        size_t offset = due->bodies[i]->offset;
        for (int axis = 0; axis < 2; axis++)
            due->acceleration[axis][i] = all->acceleration[axis][offset] - due->acceleration[axis][i];
        due->omega2[i] = all->omega2[offset];
    }
}

/* Ends these bodies' sub-steps and starts their next. */
static void kick_batch(const block_steps *job, hw_phase_arrays all, const batch *due) {
    const float per_speed2 = omega2_per_speed2(job->substeps);
    const choice from = choice_now(job);
    for (size_t i = 0; i < due->count; i++) {
        active_body one = *due->bodies[i];
        float vx = all.velocity[0][one.offset], vy = all.velocity[1][one.offset];
        int length = choose_length(from, HW_MAX(due->omega2[i], per_speed2 * (vx * vx + vy * vy)));
        bool is_kinematic = all.flags && all.flags[one.offset & all.flags_mask] & HW_KINEMATIC_FLAG;
        float kick = is_kinematic ? 0 : (float)kick_between(job, one.length, length);
        all.velocity[0][one.offset] = vx + due->acceleration[0][i] * kick;
        all.velocity[1][one.offset] = vy + due->acceleration[1][i] * kick;
        *due->bodies[i] = (active_body){one.offset, (uint16_t)(job->now + length), (uint16_t)length};
    }
}

static void step_batch(const block_steps *job, hw_chunk chunk, batch *due) {
    hw_solver *solver = job->substeps->solver;
    const hw_phase_arrays all = hw_chunk_phase(chunk);
    for (size_t i = due->count; i % HW_MOST_LANES; i++) due->bodies[i] = due->bodies[0];
    if (job->now == 0 || job->stage == KICK)
        copy_positions(due, &all);
    else
        drift_batch(job, &all, due);
    if (job->stage == DRIFT_AND_COUNT) {
        hw_classic_count_targets(solver, chunk.kind, targets_of(due));
        return;
    }
    if (job->now == 0)
        recall_short_range(job, &all, due);
    else
        hw_classic_short_range(solver, chunk.kind, targets_of(due));
    kick_batch(job, all, due);
}

static void step_chunk(void *context, size_t task, int worker) {
    (void)worker;
    const block_steps *job = context;
    hw_chunk chunk = hw_store_chunk(job->substeps->store, HW_BODIES, job->due_chunks[task]);
    chunk_state *state = &job->chunks[chunk.number];
    active_body *active = job->active + chunk.number * HW_CHUNK;
    batch due;
    for (size_t next = 0; next < state->count;) {
        size_t count = 0;
        for (; next < state->count && count < BATCH; next++) {
            due.bodies[count] = &active[next];
            count += active[next].due == job->now;
        }
        due.count = count;
        if (count > 0) step_batch(job, chunk, &due);
    }
    if (job->stage == DRIFT_AND_COUNT) return;
    int earliest = INT32_MAX;
    for (size_t i = 0; i < state->count; i++) earliest = HW_MIN(earliest, active[i].due);
    state->due = earliest;
}

static void find_due_chunks(block_steps *job) {
    job->due_count = job->active_count = 0;
    for (size_t chunk = 0; chunk < job->chunk_count; chunk++) {
        if (job->chunks[chunk].due != job->now) continue;
        job->due_chunks[job->due_count++] = (uint32_t)chunk;
        job->active_count += job->chunks[chunk].count;
    }
}

static void step_bodies(block_steps *job, stage part) {
    hw_workers *workers = job->substeps->store->workers;
    job->stage = part;
    hw_parallel_for_some(workers, job->active_count < FEWEST_TO_SHARE ? 1 : hw_workers_count(workers),
                         job->due_count, step_chunk, job);
}

static void count_wells(void *context, hw_slots slots, int worker) {
    (void)worker;
    const block_steps *job = context;
    hw_classic_count_unpinned(job->substeps->solver, &job->particles, slots);
}

static void for_wells(block_steps *job, hw_slots_task *task) {
    hw_for_chunk_parts(job->substeps->store->workers, hw_set_counts(&job->particles, HW_PULLING), task, job);
}

/* The solver must know where all the targets are before it can interpolate among crowds. Returns whether the
 * bodies have been drifted for that. The first tick has the crowds of the forces that the span starts with.
 */
static bool find_crowds(block_steps *job, bool with_wells) {
    hw_substeps *substeps = job->substeps;
    size_t most_targets = job->active_count + (with_wells ? hw_store_count(substeps->store, HW_PULLING) : 0);
    if (job->now == 0 || !hw_classic_begin_crowds(substeps->solver, most_targets)) return false;
    step_bodies(job, DRIFT_AND_COUNT);
    if (with_wells) for_wells(job, count_wells);
    hw_classic_build_crowds(substeps->solver);
    return true;
}

static void accelerate_wells(void *context, hw_slots slots, int worker) {
    (void)worker;
    block_steps *job = context;
    if (hw_arrays_all_pinned(&job->particles.of[slots.kind])) return;
    hw_classic_short_range(job->substeps->solver, slots.kind, hw_targets_at(&job->particles, slots));
    hw_raise_to(&job->wells_omega2,
                finish_omega2(job->substeps, hw_store_chunk_at(job->substeps->store, slots)));
}

/* Returns the length of the wells' next sub-step. */
static int step_wells(block_steps *job, int last_length) {
    job->wells_omega2 = 0;
    for_wells(job, accelerate_wells);
    int length = choose_length(choice_now(job), job->wells_omega2);
    hw_store_kick(job->substeps->store, HW_PULLING, kick_between(job, last_length, length));
    return length;
}

static hw_status reserve(hw_substeps *self, int ticks, hw_error *error) {
    hw_store *store = self->store;
    uint64_t per_chunk = sizeof(chunk_state) + sizeof(uint32_t) + HW_CHUNK * sizeof(active_body);
    void *scratch;
    return hw_store_scratch(
        store, (3 * (size_t)ticks + 2) * sizeof(double) + hw_store_chunk_count(store, HW_BODIES) * per_chunk,
        &scratch, error);
}

static hw_status lay_out(block_steps *job, hw_span span, hw_error *error) {
    size_t ticks = (size_t)job->ticks, chunk_count = job->chunk_count;
    HW_TRY(reserve(job->substeps, job->ticks, error));
    job->kick_to = job->substeps->store->scratch.buffer.data;
    job->drift_to = job->kick_to + 2 * ticks + 1;
    job->chunks = (chunk_state *)(job->drift_to + ticks + 1);
    job->due_chunks = (uint32_t *)(job->chunks + chunk_count);
    job->active = (active_body *)(job->due_chunks + chunk_count);
    for (int half = 0; half <= 2 * job->ticks; half++)
        job->kick_to[half] = hw_span_kick(hw_span_part(span, 0, half, 2 * job->ticks));
    for (int tick = 0; tick <= job->ticks; tick++)
        job->drift_to[tick] = hw_span_drift(hw_span_part(span, 0, tick, job->ticks));
    return HW_OK;
}

static hw_status run(hw_substeps *self, hw_span span, int ticks, float omega2_limit, hw_error *error) {
    block_steps job = {.substeps = self,
                       .particles = hw_store_arrays(self->store, HW_ALL_KINDS),
                       .ticks = ticks,
                       .omega2_limit = omega2_limit,
                       .chunk_count = hw_store_chunk_count(self->store, HW_BODIES)};
    HW_TRY(lay_out(&job, span, error));
    hw_store_for_chunks(self->store, HW_BODIES, 0, choose_active, &job);
    int wells_length = 0, wells_due = 0;
    for (;;) {
        find_due_chunks(&job);
        bool drifted = find_crowds(&job, job.now == wells_due);
        if (job.now == wells_due) {
            wells_length = step_wells(&job, wells_length);
            wells_due += wells_length;
        }
        step_bodies(&job, drifted ? KICK : DRIFT_AND_KICK);
        if (job.now == ticks) return HW_OK;
        HW_TRY(hw_substeps_tell(self, hw_span_part(span, 0, job.now, ticks).to, error));
        int next = wells_due;
        for (size_t chunk = 0; chunk < job.chunk_count; chunk++) next = HW_MIN(next, job.chunks[chunk].due);
        /* Back to the start of their sub-step first, which is exact, so that bodies' ticks add no rounding.
         */
        double step_start = job.drift_to[wells_due - wells_length];
        hw_store_drift(self->store, HW_PULLING, step_start - job.drift_to[job.now]);
        hw_store_drift(self->store, HW_PULLING, job.drift_to[next] - step_start);
        HW_TRY(hw_classic_update_wells(self->solver, &job.particles, error));
        job.now = next;
    }
}

/* It needs no fly-by criterion, since omega2 allows for speed. */
static hw_step_criterion criterion(const hw_substeps *self) {
    (void)self;
    return (hw_step_criterion){LONG_RANGE_ETA, SHORT_RANGE_ETA, .omega2_unit = 1, .fly_by = INFINITY,
                               .longest_drift = INFINITY};
}

const hw_substep_scheme HW_BLOCK_STEPS = {criterion, reserve, run, finish_omega2, HW_PULLING};
