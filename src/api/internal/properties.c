#include "api/internal/properties.h"

#include "api/world.h"

int hw_world_dimensions(const hw_world *world) {
    return world->store.space.dimensions;
}

size_t hw_world_count(const hw_world *world, hw_kinds kinds) {
    return (size_t)hw_store_total(&world->store, kinds);
}

hw_law hw_world_law(const hw_world *world) {
    return world->law;
}

double hw_world_now(const hw_world *world) {
    return world->clock.now;
}

uint64_t hw_world_steps(const hw_world *world) {
    return world->clock.steps;
}

bool hw_world_expands(const hw_world *world) {
    return world->clock.expanding;
}

double hw_world_scale_factor(const hw_world *world) {
    return hw_clock_scale_factor(&world->clock);
}

bool hw_world_is_cosmos(const hw_world *world) {
    return world->store.space.physical && world->clock.expanding && world->clock.hubble_rate > 0;
}

hw_workers *hw_world_workers(const hw_world *world) {
    return world->store.workers;
}

bool hw_world_is_precise(const hw_world *world) {
    return hw_store_is_precise(&world->store);
}
