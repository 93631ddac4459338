/* Making, describing and destroying worlds. */
#include "api/internal/gravity.h"
#include "api/world.h"
#include "solver/classic/classic.h"
#include "solver/softening.h"

hw_world_def hw_field_defaults(double width, double height) {
    return (hw_world_def){.size = {width, height, 0}};
}

hw_world_def hw_box_defaults(double width, double height, double depth) {
    return (hw_world_def){.size = {width, height, depth}, .physical = true};
}

hw_world_def hw_open_defaults(int dimensions) {
    return (hw_world_def){.size = {1, 1, dimensions != 2}, .physical = true, .open = true};
}

hw_status hw_world_keep_if(hw_status status, hw_world **world) {
    if (status == HW_OK) return status;
    hw_world_destroy(*world);
    *world = NULL;
    return status;
}

hw_status hw_world_create(const hw_world_def *def, hw_world **world, hw_error *error) {
    *world = hw_allocate_zeroed(sizeof **world);
    if (!*world) return HW_FAIL(error, HW_NO_MEMORY, "out of memory");
    hw_status status = hw_store_init(&(*world)->store, def, error);
    if (status == HW_OK) status = hw_world_set_law(*world, def, error);
    return hw_world_keep_if(status, world);
}

typedef struct hw_attachment {
    struct hw_attachment *next;
    const hw_attachment_type *type;
    max_align_t state[];
} hw_attachment;

void *hw_world_attachment(const hw_world *world, const hw_attachment_type *type) {
    for (hw_attachment *each = world->attachments; each; each = each->next)
        if (each->type == type) return each->state;
    return NULL;
}

void *hw_world_attach(hw_world *world, const hw_attachment_type *type, hw_error *error) {
    void *state = hw_world_attachment(world, type);
    if (state) return state;
    hw_attachment *made = hw_allocate_zeroed(sizeof *made + type->size);
    if (!made) {
        (void)HW_FAIL(error, HW_NO_MEMORY, "out of memory");
        return NULL;
    }
    made->next = world->attachments;
    made->type = type;
    world->attachments = made;
    return made->state;
}

static void free_attachments(hw_world *world) {
    for (hw_attachment *each = world->attachments, *next; each; each = next) {
        next = each->next;
        each->type->free(each->state);
        hw_free(each);
    }
}

void hw_world_destroy(hw_world *world) {
    if (!world) return;
    hw_stepper_free(&world->stepper);
    hw_solver_destroy(world->solver);
    free_attachments(world);
    hw_store_free(&world->store);
    hw_buffer_free(&world->query);
    hw_free(world);
}

/* Among ranks the census stands for the particles, so that one rank can describe the world alone. */
static hw_particle_set softenings_of(const hw_store *store) {
    hw_particle_set set = hw_store_arrays(store, HW_ALL_KINDS);
    set.ranks = NULL;
    HW_FOR_KINDS(kind, store->ranks ? HW_ALL_KINDS : 0) {
        set.of[kind] = (hw_particle_arrays){store->census.counts[kind] > 0 ? 2 : 0,
                                            .softening = {store->census.softenings[kind], SIZE_MAX}};
    }
    return set;
}

hw_world_info hw_world_describe(const hw_world *world) {
    const hw_space *space = &world->store.space;
    hw_world_info info = {
        .def = {.size = {space->size[0], space->size[1], space->size[2]},
                .physical = space->physical,
                .units = space->units,
                .law = world->law,
                .accuracy = hw_world_accuracy(world),
                .max_substeps = world->stepper.substeps.max_substeps,
                .threads = hw_workers_count(world->store.workers),
                .open = space->open,
                .lattice_only = world->law == HW_EXACT_LAW && !hw_store_is_precise(&world->store)},
        .dimensions = space->dimensions,
        .count = hw_store_total(&world->store, HW_ALL_KINDS),
        .steps = world->clock.steps,
        .time = hw_clock_time(&world->clock),
        .a = hw_world_scale_factor(world),
        .simd = hw_isa_name(world->store.isa),
        .cosmology = world->clock.cosmology};
    if (space->open) memcpy(info.def.size, hw_open_defaults(space->dimensions).size, sizeof info.def.size);
    HW_FOR_KINDS(kind, HW_ALL_KINDS) info.counts[kind] = hw_store_total(&world->store, HW_KIND_BIT(kind));
    memcpy(info.mesh, world->solver->info.mesh, sizeof info.mesh);
    if (world->law == HW_CLASSIC_LAW) {
        info.def.block = hw_classic_blocks(world->solver).width;
    } else {
        hw_particle_set particles = softenings_of(&world->store);
        info.softening =
            hw_softening_range_of(&particles,
                                  hw_default_softening_known(world->solver->softening, space, info.count))
                .max;
        info.cutoff = space->open ? 0 : world->solver->info.cutoff;
    }
    return info;
}
