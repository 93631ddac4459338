/* Moving particles by hand: velocities, impulses, targets, passengers and offsets. The ids may be a query's
 * result, so nothing here uses the world's buffer for queries. */
#include <inttypes.h>

#include "api/analyses/search.h"
#include "api/points.h"
#include "api/universe.h"
#include "game/motion/steering.h"
#include "particles/edit/edits.h"
#include "particles/ids.h"

double hw_world_velocity_scale(const hw_world *world) {
    return hw_world_is_universe(world) ? hw_play_speed(hw_world_play_time(world)) * world->clock.now : 1;
}

typedef struct located {
    hw_table *table;
    size_t slot;
    hw_kind kind;
} located;

static located at_place(hw_world *world, hw_place place) {
    return (located){&world->store.tables[hw_place_kind(place)], hw_place_slot(place), hw_place_kind(place)};
}

static hw_status locate(hw_world *world, uint64_t id, located *particle, hw_error *error) {
    hw_place place;
    HW_TRY(hw_ids_locate(&world->store, id, &place, error));
    *particle = at_place(world, place);
    return HW_OK;
}

/* For an id that has been located before. */
static located find(hw_world *world, uint64_t id) {
    return at_place(world, hw_ids_find(&world->store, id));
}

static float *velocity_of(located particle, size_t axis) {
    return HW_AT(float, particle.table, HW_VX + axis, particle.slot);
}

static hw_status refuse_pinned(located particle, hw_error *error) {
    if (!*HW_AT(uint32_t, particle.table, HW_PINNED, particle.slot)) return HW_OK;
    return HW_FAIL(error, HW_BAD_INPUT, "id %" PRIu64 " is pinned, so it cannot move; unpin it first",
                   hw_table_id(particle.table, particle.slot));
}

/* The control that a particle needs, if any, for the rules to leave its velocity alone. */
static unsigned keeping_velocity(const hw_world *world, hw_kind kind) {
    return hw_world_is_universe(world) && hw_kinds_have(HW_CANDIDATES, kind) ? HW_KEEPS_VELOCITY : 0;
}

hw_status hw_world_get_velocities(hw_world *world, const uint64_t *ids, size_t count, double *velocities,
                                  hw_error *error) {
    HW_TRY(hw_world_need_seconds(world, error));
    double speed = hw_play_speed(hw_world_play_time(world));
    for (size_t i = 0; i < count; i++) {
        located particle;
        HW_TRY(locate(world, ids[i], &particle, error));
        for (size_t axis = 0; axis < (size_t)world->store.space.dimensions; axis++)
            *velocities++ = *velocity_of(particle, axis) * speed;
    }
    return HW_OK;
}

typedef struct push {
    enum { SET_VELOCITY, ADD_VELOCITY, APPLY_IMPULSE } how;
    const uint64_t *ids;
    size_t count;
    const double *vectors;
} push;

static bool yields(push batch, located particle) {
    return batch.how == SET_VELOCITY || hw_table_is_dynamic(particle.table, particle.slot);
}

/* What the particle's vector is divided by to give a stored velocity. */
static double divisor(const hw_world *world, push batch, located particle) {
    double speed = hw_play_speed(hw_world_play_time(world));
    return batch.how == APPLY_IMPULSE ? speed * hw_table_mass(particle.table, particle.slot) : speed;
}

static hw_status check_push(hw_world *world, push batch, size_t number, size_t *controls, hw_error *error) {
    static const char *const names[] = {"velocity", "change of velocity", "impulse"};
    size_t dimensions = (size_t)world->store.space.dimensions;
    uint64_t id = batch.ids[number];
    located particle;
    HW_TRY(locate(world, id, &particle, error));
    if (batch.how == SET_VELOCITY) HW_TRY(refuse_pinned(particle, error));
    double by = yields(batch, particle) ? divisor(world, batch, particle) : 1;
    if (by == 0)
        return HW_FAIL(error, HW_BAD_INPUT,
                       "id %" PRIu64 " has no mass to take an impulse; add to its velocity instead", id);
    for (const double *value = batch.vectors + number * dimensions, *end = value + dimensions; value < end;
         value++)
        if (!hw_velocity_is_sound(*value / by))
            return HW_FAIL(error, HW_BAD_INPUT, "the %s of id %" PRIu64 " has %g, which is %s",
                           names[batch.how], id, *value,
                           isfinite(*value) ? "too large" : "not a finite number");
    *controls += keeping_velocity(world, particle.kind) != 0;
    return HW_OK;
}

static hw_status apply(hw_world *world, push batch, hw_error *error) {
    size_t dimensions = (size_t)world->store.space.dimensions, more = 0;
    hw_controls *controls;
    HW_TRY(hw_world_need_seconds(world, error));
    for (size_t i = 0; i < batch.count; i++) HW_TRY(check_push(world, batch, i, &more, error));
    HW_TRY(hw_world_reserve_controls(world, more, &controls, error));
    for (size_t i = 0; more > 0 && i < batch.count; i++)
        if (keeping_velocity(world, find(world, batch.ids[i]).kind))
            hw_controls_expect(controls, batch.ids[i]);
    hw_controls_make_rows(controls);
    for (size_t i = 0; i < batch.count; i++) {
        located particle = find(world, batch.ids[i]);
        if (!yields(batch, particle)) continue;
        double by = divisor(world, batch, particle);
        for (size_t axis = 0; axis < dimensions; axis++) {
            double from = batch.how == SET_VELOCITY ? 0 : *velocity_of(particle, axis);
            *velocity_of(particle, axis) = (float)(from + batch.vectors[i * dimensions + axis] / by);
        }
        if (keeping_velocity(world, particle.kind))
            hw_controls_set(controls, batch.ids[i], HW_KEEPS_VELOCITY);
        hw_controls_clear(controls, batch.ids[i], HW_HAS_TARGET);
        hw_stepper_velocities_changed(&world->stepper, HW_KIND_BIT(particle.kind));
    }
    hw_controls_tidy(controls);
    return HW_OK;
}

hw_status hw_world_set_velocities(hw_world *world, const uint64_t *ids, size_t count,
                                  const double *velocities, hw_error *error) {
    return apply(world, (push){SET_VELOCITY, ids, count, velocities}, error);
}

hw_status hw_world_add_velocities(hw_world *world, const uint64_t *ids, size_t count, const double *changes,
                                  hw_error *error) {
    return apply(world, (push){ADD_VELOCITY, ids, count, changes}, error);
}

hw_status hw_world_apply_impulses(hw_world *world, const uint64_t *ids, size_t count, const double *impulses,
                                  hw_error *error) {
    return apply(world, (push){APPLY_IMPULSE, ids, count, impulses}, error);
}

/* Does all that can fail in making a particle kinematic. */
static hw_status prepare_to_hold(hw_world *world, uint64_t id, hw_error *error) {
    located particle;
    HW_TRY(locate(world, id, &particle, error));
    HW_TRY(refuse_pinned(particle, error));
    return hw_table_unshare(particle.table, HW_FLAGS, error);
}

static hw_control *hold(hw_world *world, hw_controls *controls, uint64_t id, unsigned flag) {
    located particle = find(world, id);
    *HW_AT(uint32_t, particle.table, HW_FLAGS, particle.slot) |= HW_KINEMATIC_FLAG;
    return hw_controls_set(controls, id, flag | keeping_velocity(world, particle.kind));
}

static hw_status check_target(const hw_world *world, const hw_target *target, hw_error *error) {
    hw_particle there = hw_particle_defaults(HW_STAR);
    memcpy(there.position, target->position, sizeof there.position);
    HW_TRY(hw_world_check_particle(world, &there, error));
    if (target->seconds >= 0 && isfinite(target->seconds)) return HW_OK;
    return HW_FAIL(error, HW_BAD_INPUT, "seconds is %g; it must be 0 or more", target->seconds);
}

hw_status hw_world_steer(hw_world *world, const hw_target *targets, size_t count, hw_error *error) {
    hw_controls *controls;
    HW_TRY(hw_world_need_seconds(world, error));
    for (size_t i = 0; i < count; i++) {
        HW_TRY(hw_error_at(error, check_target(world, &targets[i], error), "the target of id %" PRIu64,
                           targets[i].id));
        HW_TRY(prepare_to_hold(world, targets[i].id, error));
    }
    HW_TRY(hw_world_reserve_controls(world, count, &controls, error));
    for (size_t i = 0; i < count; i++) hw_controls_expect(controls, targets[i].id);
    hw_controls_make_rows(controls);
    for (size_t i = 0; i < count; i++) {
        hw_control *control = hold(world, controls, targets[i].id, HW_HAS_TARGET);
        memcpy(control->target, targets[i].position, sizeof control->target);
        control->seconds = targets[i].seconds;
    }
    return HW_OK;
}

hw_status hw_world_carry(hw_world *world, uint64_t carrier, const uint64_t *passengers, size_t count,
                         hw_error *error) {
    hw_controls *controls;
    hw_place place;
    HW_TRY(hw_world_need_seconds(world, error));
    HW_TRY(prepare_to_hold(world, carrier, error));
    for (size_t i = 0; i < count; i++) HW_TRY(hw_ids_locate(&world->store, passengers[i], &place, error));
    HW_TRY(hw_world_reserve_controls(world, count + 1, &controls, error));
    /* Passengers who change carriers before the next step would otherwise miss a throw. */
    hw_stepper_velocities_changed(&world->stepper, hw_steering_pass_on(controls, &world->store));
    hw_controls_clear(controls, carrier, HW_IS_CARRIER);
    hw_controls_tidy(controls);
    hw_controls_expect(controls, carrier);
    for (size_t i = 0; i < count; i++) hw_controls_expect(controls, passengers[i]);
    hw_controls_make_rows(controls);
    hw_control *control = hold(world, controls, carrier, HW_IS_CARRIER);
    for (size_t axis = 0; axis < 3; axis++)
        control->velocity[axis] = *velocity_of(find(world, carrier), axis);
    for (size_t i = 0; i < count; i++) {
        unsigned flags = HW_IS_PASSENGER | keeping_velocity(world, find(world, passengers[i]).kind);
        if (passengers[i] != carrier) hw_controls_set(controls, passengers[i], flags)->carrier = carrier;
    }
    return HW_OK;
}

hw_status hw_world_displace(hw_world *world, const uint64_t *ids, size_t count, const double *offset,
                            hw_error *error) {
    double by[3];
    hw_buffer batch = {0};
    HW_TRY(hw_world_read_point(world, offset, "the offset", by, error));
    HW_TRY(hw_buffer_reserve(&batch, count, sizeof(hw_particle), error));
    hw_particle *particles = batch.data;
    hw_status status = hw_world_get(world, ids, count, particles, error);
    for (size_t i = 0; i < count && status == HW_OK; i++)
        for (int axis = 0; axis < 3; axis++) particles[i].position[axis] += by[axis];
    if (status == HW_OK) status = hw_world_set(world, particles, count, error);
    hw_buffer_free(&batch);
    return status;
}
