#include "jobs/run/schedule.h"

#include <math.h>

static hw_status set_expanding(hw_schedule *schedule, const hw_run_job *run, hw_error *error) {
    if (run->time != 0 || run->dt != 0)
        return HW_FAIL(
            error, HW_BAD_USAGE,
            "a universe has its own timeline: stop it with --until or --steps, not --time or --dt");
    schedule->end = run->until != 0 ? run->until : 1;
    if (hw_moment_is_before(schedule->end, schedule->start) || !(schedule->end <= 1))
        return HW_FAIL(error, HW_BAD_USAGE, "--until is %g; it must be from %g, where the run starts, to 1",
                       schedule->end, schedule->start);
    return HW_OK;
}

static hw_status set_static(hw_schedule *schedule, const hw_world *world, const hw_run_job *run, bool resumed,
                            hw_error *error) {
    hw_saved_run *saved = &schedule->saved;
    if (run->until != 0)
        return HW_FAIL(error, HW_BAD_USAGE,
                       "--until is a scale factor, and this world does not expand; give --time T");
    if (!(run->time >= 0 && isfinite(run->time) && run->dt >= 0 && run->dt <= hw_world_longest_step(world)))
        return HW_FAIL(error, HW_BAD_USAGE, "--time and --dt must be positive, and --dt at most %g",
                       hw_world_longest_step(world));
    if (run->time > 0 || run->dt > 0) {
        if (run->time == 0 && !run->steps)
            return HW_FAIL(error, HW_BAD_USAGE, "--dt needs --steps N or --time T, to say when to stop");
        saved->dt = run->dt;
        saved->end_time = run->time > 0 ? schedule->start + run->time : 0;
    } else if (!resumed) {
        return HW_FAIL(error, HW_BAD_USAGE, "the file has no saved run: give --time T, or --dt T --steps N");
    }
    if (saved->end_time > 0)
        saved->last_step = 0;
    else if (run->steps)
        saved->last_step = schedule->last_step;
    else
        schedule->last_step = saved->last_step;
    schedule->end = saved->end_time > 0 ? saved->end_time : INFINITY;
    return HW_OK;
}

/* The reading of the clock at which the run stops. Where the engine picks the steps it cannot be known when
 * they will run out, so that is the end of the run's time. */
static double stopping_moment(const hw_schedule *schedule, const hw_world *world) {
    uint64_t steps = schedule->last_step - schedule->first_step;
    double by_steps =
        schedule->saved.dt > 0 ? schedule->start + schedule->saved.dt * (double)steps : INFINITY;
    if (hw_world_expands(world))
        for (by_steps = schedule->start; steps > 0 && by_steps < 1; steps--)
            by_steps = hw_world_next_scale_factor(world, by_steps);
    return fmin(schedule->end, by_steps);
}

static hw_status set_moments(hw_schedule *schedule, const hw_world *world, const hw_run_job *run,
                             hw_error *error) {
    hw_saved_run *saved = &schedule->saved;
    size_t count = run->snapshot_count + run->redshift_count;
    if (run->redshift_count > 0 && !hw_world_expands(world))
        return HW_FAIL(error, HW_BAD_USAGE,
                       "this world does not expand, so it has no --redshifts; give --snapshots as times");
    if (count > HW_MOST_SNAPSHOTS - saved->next_moment)
        return HW_FAIL(error, HW_BAD_USAGE, "a run can have at most %d --snapshots", HW_MOST_SNAPSHOTS);
    double last = stopping_moment(schedule, world);
    /* They are numbered on from those already written. */
    saved->moment_count = saved->next_moment;
    for (size_t i = 0; i < count; i++) {
        const double *redshift = i < run->snapshot_count ? NULL : &run->redshifts[i - run->snapshot_count];
        double moment = redshift ? 1 / (1 + *redshift) : run->snapshots[i];
        bool outside = isnan(moment) || hw_moment_is_before(moment, schedule->start) ||
                       hw_moment_is_before(last, moment);
        if (outside && redshift)
            return HW_FAIL(
                error, HW_BAD_USAGE,
                "--redshifts has %g; each must be from %g, where the run starts, to %g, where it stops",
                *redshift, 1 / schedule->start - 1, 1 / last - 1);
        if (outside)
            return HW_FAIL(
                error, HW_BAD_USAGE,
                "--snapshots has %g; each must be a %s from %g, where the run starts, to %g, where it stops",
                moment, hw_world_expands(world) ? "scale factor" : "time", schedule->start, last);
        size_t place = saved->moment_count++;
        for (; place > saved->next_moment && saved->moments[place - 1] > moment; place--)
            saved->moments[place] = saved->moments[place - 1];
        saved->moments[place] = moment;
    }
    return HW_OK;
}

/* In place, new frames are numbered on from those already there, as if they were the end of a longer series.
 */
static hw_status set_frames(hw_schedule *schedule, const hw_world *world, int count, hw_run_origin origin,
                            hw_error *error) {
    hw_frame_series *frames = &schedule->saved.frames;
    double first = origin == HW_RESUMED_IN_PLACE ? frames->next : 0, last = stopping_moment(schedule, world);
    if (count < 0 || first + count > HW_MOST_FRAMES)
        return HW_FAIL(error, HW_BAD_USAGE, "--frames is %d; it must be from 1 to %g", count,
                       HW_MOST_FRAMES - first);
    double interval = count > 1 ? (last - schedule->start) / (count - 1) : 0;
    *frames = (hw_frame_series){.count = first + count,
                                .next = first,
                                .from = schedule->start - first * interval,
                                .to = last,
                                .coloring = frames->coloring};
    return HW_OK;
}

hw_status hw_schedule_set(hw_schedule *schedule, const hw_world *world, const hw_run_job *run,
                          hw_run_origin origin, hw_error *error) {
    schedule->start = hw_world_now(world);
    schedule->first_step = hw_world_steps(world);
    schedule->last_step = run->steps && *run->steps < UINT64_MAX - schedule->first_step
                              ? schedule->first_step + *run->steps
                              : UINT64_MAX;
    HW_TRY(hw_world_expands(world) ? set_expanding(schedule, run, error)
                                   : set_static(schedule, world, run, origin != HW_NEW_RUN, error));
    if (run->frames != 0) HW_TRY(set_frames(schedule, world, run->frames, origin, error));
    return run->snapshot_count + run->redshift_count > 0 ? set_moments(schedule, world, run, error) : HW_OK;
}

bool hw_schedule_is_over(const hw_schedule *schedule, const hw_world *world) {
    return hw_world_steps(world) >= schedule->last_step ||
           !hw_moment_is_before(hw_world_now(world), schedule->end);
}

hw_status hw_schedule_next(const hw_schedule *schedule, hw_world *world, hw_run_step *step, hw_error *error) {
    double now = hw_world_now(world);
    *step = (hw_run_step){.is_last = true, .to = now};
    if (hw_schedule_is_over(schedule, world)) return HW_OK;
    if (hw_world_expands(world)) {
        double next = hw_world_next_scale_factor(world, now);
        *step = hw_moment_is_before(schedule->end, next) ? (hw_run_step){.is_last = true, .to = schedule->end}
                                                         : (hw_run_step){.to = next};
        return HW_OK;
    }
    hw_time_step planned;
    HW_TRY(hw_world_plan_step(world, schedule->saved.dt, schedule->end, &planned, error));
    *step = (hw_run_step){.dt = planned.dt, .to = planned.to};
    return HW_OK;
}

hw_status hw_schedule_take(hw_world *world, hw_run_step step, hw_error *error) {
    if (hw_world_is_cosmos(world)) return hw_cosmos_advance(world, step.to, error);
    HW_TRY(hw_world_expands(world) ? hw_universe_advance(world, error)
                                   : hw_world_step(world, step.dt, error));
    hw_world_set_time(world, step.to, hw_world_steps(world));
    return HW_OK;
}

static bool is_due(const hw_world *world, hw_run_step step, double *moment) {
    bool due = step.is_last ? !hw_moment_is_before(step.to, *moment) : hw_moment_is_before(*moment, step.to);
    if (!hw_moment_is_before(hw_world_now(world), *moment)) *moment = hw_world_now(world);
    return due;
}

bool hw_schedule_snapshot_due(const hw_schedule *schedule, const hw_world *world, hw_run_step step,
                              double *moment) {
    if (schedule->saved.next_moment >= schedule->saved.moment_count) return false;
    *moment = schedule->saved.moments[schedule->saved.next_moment];
    return is_due(world, step, moment);
}

bool hw_schedule_frame_due(const hw_schedule *schedule, const hw_world *world, hw_run_step step,
                           double *moment) {
    const hw_frame_series *frames = &schedule->saved.frames;
    *moment = frames->count > 1
                  ? frames->from + (frames->to - frames->from) * frames->next / (frames->count - 1)
                  : frames->to;
    return frames->next < frames->count && is_due(world, step, moment);
}

double hw_schedule_progress(const hw_schedule *schedule, uint64_t steps, double now) {
    double by_steps =
        (double)(steps - schedule->first_step) / (double)(schedule->last_step - schedule->first_step);
    return fmin(fmax(by_steps, (now - schedule->start) / (schedule->end - schedule->start)), 1);
}
