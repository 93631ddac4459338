#include "scene/volume/sprites.h"

#include "base/maths.h"
#include "base/sort.h"
#include "particles/extent.h"
#include "particles/positions/lattice_view.h"
#include "particles/rows.h"
#include "scene/colors.h"
#include "scene/volume/spacings.h"

/* The key and the focus are taken from about this many particles. */
enum { SAMPLE = 1000 };

/* A whole box keeps one key as it forms, from its voids to the cores of its halos. */
static const double VOID_DENSITY = 0.1, CORE_DENSITY = 1e4;

/* Particles fill a box unless half of them are within this part of its side from their middle. Evenly spread,
 * half are within 0.49. */
static const float CONCENTRATED = 0.2F;
static const float FOCUS_PER_MEDIAN = 2.2F;

static const uint8_t KIND_COLORS[HW_KIND_COUNT][3] = {
    [HW_STAR] = {255, 200, 120},      [HW_GAS] = {70, 200, 215},     [HW_DARK] = {120, 90, 235},
    [HW_SITE] = {255, 255, 255},      [HW_WELL] = {255, 255, 255},   [HW_STELLAR_WELL] = {255, 255, 255},
    [HW_DATA_WELL] = {255, 255, 255}, [HW_DIFFUSE] = {110, 130, 190}};
static const float FIELD_COLOR[3] = {0.16F, 0.18F, 0.36F};

typedef struct painting {
    hw_store *store;
    hw_volume_frame frame;
    hw_volume_coloring coloring;
    double a;
    hw_volume *volume;
    hw_volume_sprite *sprites;
    const float *spacings;
    const int32_t *mark_of; /* NULL if the marks are out of date */
    double masses[HW_KIND_COUNT];
    float mean_velocity[3];
    const hw_place *places;
    size_t stride; /* between the rows of the sample */
} painting;

static hw_status find_spacings(hw_volume_state *state, hw_store *store, double side, hw_error *error) {
    if (state->moves == store->moves) return HW_OK;
    HW_TRY(hw_buffer_reserve(&state->spacings, hw_store_count(store, HW_ALL_KINDS), sizeof(float), error));
    HW_TRY(hw_lattice_view_fit(store, side, error));
    HW_FOR_KINDS(kind, HW_BODIES) HW_TRY(hw_local_spacings(store, kind, side, state->spacings.data, error));
    state->moves = store->moves;
    return HW_OK;
}

static void place_chunk(void *context, hw_chunk chunk, int worker) {
    (void)worker;
    const painting *job = context;
    double total = job->masses[chunk.kind];
    for (size_t slot = chunk.first; slot < chunk.first + chunk.count; slot++) {
        uint32_t row = hw_table_row(chunk.table, slot);
        hw_volume_sprite *sprite = &job->sprites[row];
        *sprite = (hw_volume_sprite){.spacing = hw_kinds_have(HW_BODIES, chunk.kind) ? job->spacings[row] : 0,
                                     .share = (float)(total > 0 ? hw_table_mass(chunk.table, slot) / total
                                                                : 1 / (double)chunk.table->count),
                                     .mark = job->mark_of ? job->mark_of[row] : HW_NOBODY,
                                     .kind = (uint8_t)chunk.kind};
        for (int axis = 0; axis < chunk.table->dimensions; axis++)
            sprite->position[axis] = hw_volume_frame_place(
                &job->frame, axis, hw_table_coordinate(chunk.table, &job->store->space, axis, slot));
    }
}

static float velocity_of(const painting *job, size_t row, int axis) {
    hw_place place = job->places[row];
    return *HW_AT(float, &job->store->tables[hw_place_kind(place)], HW_VX + axis, hw_place_slot(place));
}

typedef double measure(const painting *job, size_t row);

static double speed_of(const painting *job, size_t row) {
    double squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        double velocity = (double)velocity_of(job, row, axis) - job->mean_velocity[axis];
        squares += velocity * velocity;
    }
    return sqrt(squares) / job->a;
}

static double density_of(const painting *job, size_t row) {
    const hw_volume_sprite *sprite = &job->sprites[row];
    double density = sprite->share;
    for (int axis = 0; axis < job->store->space.dimensions && sprite->spacing > 0; axis++)
        density *= job->frame.size[axis] / sprite->spacing;
    return fmax(density, 1e-30);
}

static double distance_of(const painting *job, size_t row) {
    double squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        double offset = hw_volume_frame_offset(&job->frame, axis, job->volume->focus[axis],
                                               job->sprites[row].position[axis]);
        squares += offset * offset;
    }
    return sqrt(squares);
}

/* The value that this part of the sample is under. */
static double quantile(const painting *job, measure *value_of, double part) {
    hw_keyed keys[2 * SAMPLE];
    size_t count = 0;
    for (size_t row = 0; row < job->volume->sprite_count; row += job->stride)
        keys[count++] = (hw_keyed){.key = hw_key_of(value_of(job, row))};
    return count > 0 ? hw_double_of(hw_sort_to_keys(keys, count)[(size_t)(part * (double)count)]) : 1;
}

/* In a periodic frame the middle is the circular mean, and otherwise that of the places within the frame. */
static void find_means(painting *job) {
    size_t count = HW_MAX(hw_divide_up(job->volume->sprite_count, job->stride), 1);
    for (int axis = 0; axis < job->store->space.dimensions; axis++) {
        double size = job->frame.size[axis], per_length = 2 * M_PI / size;
        double velocity = 0, sum = 0, sines = 0, cosines = 0;
        for (size_t row = 0; row < job->volume->sprite_count; row += job->stride) {
            double place = job->sprites[row].position[axis];
            velocity += velocity_of(job, row, axis);
            sum += fmin(fmax(place, -size / 2), size / 2);
            sines += sin(place * per_length);
            cosines += cos(place * per_length);
        }
        job->mean_velocity[axis] = (float)(velocity / (double)count);
        job->volume->focus[axis] =
            (float)(job->frame.periodic ? atan2(sines, cosines) / per_length : sum / (double)count);
    }
}

/* Returns whether the particles fill a periodic box. */
static bool find_focus(const painting *job) {
    hw_volume *volume = job->volume;
    const float *size = job->frame.size;
    float median = (float)quantile(job, distance_of, 0.5);
    float whole = sqrtf(size[0] * size[0] + size[1] * size[1] + size[2] * size[2]) / 2;
    bool fills = job->frame.periodic && median > CONCENTRATED;
    volume->focus_radius = fills || median == 0 ? whole : fminf(FOCUS_PER_MEDIAN * median, whole);
    if (fills) memset(volume->focus, 0, sizeof volume->focus);
    return fills;
}

static void color_of_level(const painting *job, float level, float color[3]) {
    /* The palette starts in black, in which the lowest values would not show. */
    const float darkest = job->coloring == HW_VOLUME_BY_SPEED ? 0.25F : 0.1F;
    hw_color_of_density(darkest + (1 - darkest) * HW_MAX(level, 0), color);
}

static void put_color(uint8_t to[3], const float color[3]) {
    for (int channel = 0; channel < 3; channel++) to[channel] = (uint8_t)(255 * color[channel]);
}

static void make_key(const painting *job, bool fills_box) {
    hw_volume_key *key = &job->volume->key;
    *key = (hw_volume_key){.low = VOID_DENSITY, .high = CORE_DENSITY};
    if (job->coloring == HW_VOLUME_BY_SPEED) {
        double fast = fmax(quantile(job, speed_of, 0.99), 1e-30), decade = pow(10, floor(log10(fast)));
        *key = (hw_volume_key){.high = ceil(fast / decade) * decade};
    } else if (!fills_box) {
        key->low = pow(10, floor(log10(quantile(job, density_of, 0.02))));
        key->high = pow(10, floor(log10(quantile(job, density_of, 0.98))) + 1);
    }
    for (int stop = 0; stop < HW_VOLUME_KEY_COLORS; stop++) {
        float color[3];
        color_of_level(job, (float)stop / (HW_VOLUME_KEY_COLORS - 1), color);
        put_color(key->ramp[stop], color);
    }
    memcpy(key->of_kinds, KIND_COLORS, sizeof KIND_COLORS);
}

static void color_chunk(void *context, size_t task, int worker) {
    (void)worker;
    const painting *job = context;
    const hw_volume_key *key = &job->volume->key;
    float per_log = job->coloring == HW_VOLUME_BY_DENSITY ? 1 / logf((float)(key->high / key->low)) : 0;
    for (size_t row = task * HW_CHUNK; row < HW_MIN(job->volume->sprite_count, (task + 1) * HW_CHUNK);
         row++) {
        hw_volume_sprite *sprite = &job->sprites[row];
        float color[3];
        if (job->coloring == HW_VOLUME_BY_KIND || sprite->spacing == 0) {
            memcpy(sprite->color, KIND_COLORS[sprite->kind], sizeof sprite->color);
            continue;
        }
        if (job->coloring == HW_VOLUME_BY_DENSITY)
            color_of_level(job, logf((float)(density_of(job, row) / key->low)) * per_log, color);
        else if (job->coloring == HW_VOLUME_BY_SPEED)
            color_of_level(job, (float)(speed_of(job, row) / key->high), color);
        else if (sprite->mark != HW_NOBODY)
            hw_color_of_galaxy((uint64_t)sprite->mark, color);
        else
            memcpy(color, FIELD_COLOR, sizeof color);
        put_color(sprite->color, color);
    }
}

hw_status hw_volume_sprites_build(hw_volume_state *state, hw_store *store, hw_volume_coloring coloring,
                                  double a, hw_volume *volume, hw_error *error) {
    size_t count = hw_store_count(store, HW_ALL_KINDS);
    painting job = {store, hw_volume_frame_of(store), coloring, a, .volume = volume};
    HW_TRY(hw_rows_close_gaps(store, error));
    HW_TRY(find_spacings(state, store, job.frame.side, error));
    HW_TRY(hw_buffer_reserve(&state->sprites, count, sizeof(hw_volume_sprite), error));
    HW_TRY(hw_rows_places(store, &job.places, error));
    job.sprites = state->sprites.data;
    job.spacings = state->spacings.data;
    job.mark_of = state->marks.moves == store->moves ? state->marks.mark_of.data : NULL;
    /* An odd stride does not keep to one plane of a lattice. */
    job.stride = hw_divide_up(count, SAMPLE) | 1;
    HW_FOR_KINDS(kind, HW_ALL_KINDS) job.masses[kind] = hw_store_masses(store, HW_KIND_BIT(kind)).total;
    *volume = (hw_volume){job.sprites, count, .side = job.frame.side, .periodic = job.frame.periodic};
    memcpy(volume->centre, job.frame.centre, sizeof volume->centre);
    memcpy(volume->size, job.frame.size, sizeof volume->size);
    hw_store_for_chunks(store, HW_ALL_KINDS, 0, place_chunk, &job);
    find_means(&job);
    make_key(&job, find_focus(&job));
    hw_parallel_for(store->workers, hw_divide_up(count, HW_CHUNK), color_chunk, &job);
    return HW_OK;
}

void hw_volume_state_free(hw_volume_state *state) {
    hw_buffer *buffers[] = {&state->marks.rows, &state->marks.mark_of, &state->sprites, &state->spacings};
    for (size_t i = 0; i < HW_COUNT_OF(buffers); i++) hw_buffer_free(buffers[i]);
}
