#include "scene/picture/glow.h"

#include "base/maths.h"

enum { WIDEST = 160 };            /* pixels from a splat's middle to its edge */
static const float SIGMAS = 3;    /* in that distance */
static const float SHARP = 0.55F; /* the sigma of the finest point, in pixels */

/* A sparse galaxy's stars are brighter by this for each mean spacing between them, so that a dwarf shows. */
static const float SPARSE_GAIN = 4;

/* A splat's sigma, in its star's spacings; and its light in a close-up, which must not burn out the heart. */
static const float SPLAT_WIDTH = 1.35F, CLOSE_UP_LIGHT = 0.4F, OVERVIEW_LIGHT = 2;

/* A point's sigma, as a part of its splat's and at most in pixels; and its light, as a part of the splat's
 * and at most in mean surface brightnesses over a square of that sigma. */
static const float POINT_WIDTH = 0.08F, WIDEST_POINT = 2.2F, POINT_LIGHT = 0.3F, BRIGHTEST_POINT = 250;

/* A splat's pixels along one axis, as far as they are in the view, and the part of its light in each. */
typedef struct profile {
    int count;
    int pixels[2 * WIDEST + 2];
    float weights[2 * WIDEST + 2];
} profile;

static inline void add_pixel(profile *made, const hw_view *view, int axis, int pixel, float weight) {
    bool inside = pixel >= 0 && pixel < view->size[axis];
    if (!inside && !view->whole) return;
    made->pixels[made->count] = inside ? pixel : hw_wrap_cell(pixel, view->size[axis]);
    made->weights[made->count++] = weight;
}

/* Returns false if it lies outside the view. */
static inline bool make_profile(profile *made, const hw_view *view, const hw_space *space, int axis,
                                float position, float sigma) {
    float reach = SIGMAS * sigma;
    double middle = hw_view_place(view, space, axis, position, reach) - 0.5;
    if (middle - reach >= view->size[axis]) return false;
    made->count = 0;
    if (sigma <= SHARP) {
        /* Most stars of an overview are narrower than a pixel, and are shared between the nearest two. */
        int before = (int)(middle + WIDEST) - WIDEST;
        add_pixel(made, view, axis, before, (float)(before + 1 - middle));
        add_pixel(made, view, axis, before + 1, (float)(middle - before));
        return true;
    }
    /* The bell (1 - x^2)^4 is close to a Gaussian, and falls to nothing at its edge. */
    const float per_reach = 1 / reach, per_area = per_reach * (315 / 256.F);
    for (int pixel = (int)ceil(middle - reach); pixel <= middle + reach; pixel++) {
        float x = (float)(pixel - middle) * per_reach, square = (1 - x * x) * (1 - x * x);
        add_pixel(made, view, axis, pixel, square * square * per_area);
    }
    return true;
}

/* Whoever overflows a shared sum sets it to the most, as does anyone who adds to it after that. */
static inline void add_light(uint32_t *sum, uint32_t more, bool shared) {
    if (!shared)
        *sum = hw_glow_sum(*sum, more);
    else if (hw_glow_sum(__atomic_fetch_add(sum, more, __ATOMIC_RELAXED), more) == UINT32_MAX)
        __atomic_store_n(sum, UINT32_MAX, __ATOMIC_RELAXED);
}

/* `light` is summed over the splat's pixels. */
static void splat(hw_glow glow, const hw_view *view, const hw_space *space, const hw_sprite *sprite,
                  float sigma, float light) {
    profile across, up;
    if (!make_profile(&across, view, space, 0, sprite->position[0], sigma) ||
        !make_profile(&up, view, space, 1, sprite->position[1], sigma))
        return;
    const float color[3] = {sprite->color[0], sprite->color[1], sprite->color[2]};
    for (int j = 0; j < up.count; j++) {
        uint32_t *row = glow.rgb + 3 * (size_t)up.pixels[j] * (size_t)view->size[0];
        float row_light = HW_MIN(light * up.weights[j] * (HW_GLOW_UNIT / 255.F), 0x1p22F);
        for (int i = 0; i < across.count; i++) {
            uint32_t *pixel = row + 3 * (size_t)across.pixels[i];
            float share = row_light * across.weights[i];
            for (int channel = 0; channel < 3; channel++)
                add_light(pixel + channel, (uint32_t)(int32_t)(share * color[channel]), glow.shared);
        }
    }
}

float hw_closeness(const hw_layout *layout, const hw_view *view) {
    const float halfway = 90; /* mean spacings across the view */
    float width = (float)(view->pixel[0] * view->size[0]) / (halfway * layout->map.mean_spacing);
    return view->whole ? 0 : 1 / (1 + width * width * width * width);
}

void hw_glow_add(hw_glow glow, const hw_view *view, const hw_layout *layout, const hw_sprite *sprite,
                 uint64_t id) {
    const hw_space *space = &layout->store->space;
    float mean_spacing = layout->map.mean_spacing, room = mean_spacing / (float)view->pixel[0];
    float light = room * room * (1 + SPARSE_GAIN * sprite->spacing / mean_spacing) *
                  (OVERVIEW_LIGHT + (CLOSE_UP_LIGHT - OVERVIEW_LIGHT) * hw_closeness(layout, view));
    float sigma = SPLAT_WIDTH * sprite->spacing / (float)view->pixel[0],
          drawn = HW_MIN(sigma, WIDEST / SIGMAS);
    /* A splat that is cut short loses light too, or it would grow ever brighter in a zoom. */
    splat(glow, view, space, sprite, drawn, sigma > drawn ? light * drawn * drawn / (sigma * sigma) : light);
    if (sigma < 2 * SHARP) return;
    /* A few bright stars among many faint ones. */
    float rank = (float)(hw_scramble(~id) >> 48) * 0x1p-16F,
          luminosity = 0.15F + 2 * rank * rank * rank * rank,
          width = HW_MIN(SHARP + POINT_WIDTH * sigma, WIDEST_POINT);
    splat(glow, view, space, sprite, width,
          luminosity * HW_MIN(POINT_LIGHT * light, BRIGHTEST_POINT * width * width));
}
