#include "scene/picture/tone_mapping.h"

#include "base/maths.h"
#include "mesh/parallel_rows.h"
#include "scene/colors.h"
#include "scene/picture/glow.h"

/* Levels are looked up by a float's leading bits, which rise nearly as its logarithm. */
enum { DROPPED_BITS = 18, BINS = 1 << (31 - DROPPED_BITS) };

/* Against the web's mean: where its scale turns from linear to logarithmic, and the least that ends it. */
static const double DARKEST = 0.55, LEAST_WHITE = 30;
static const double WHITE_PIXELS = 1e-3, BACKDROP_WHITE_PIXELS = 4e-3; /* the part that is past that end */

/* The same two for the galaxies' glow, against the world's mean. */
static const float DARKEST_GLOW = 3, WHITE_GLOW = 200;

/* Coloured by motion or galaxy, a backdrop whitens only this far, so that its knots do not pass for galaxies.
 */
static const float BACKDROP_WHITE = 0.12F;

/* What a backdrop loses of its level in a close-up, so that the galaxy stands out. */
static const double CLOSE_UP_DIMMING = 0.52;

typedef struct toning {
    const hw_light *light;
    size_t pixels;
    hw_image *image;
    bool backdrop;
    hw_workers *workers;
    size_t parts;
    _Atomic uint32_t counts[BINS];
    float levels[BINS];
} toning;

static uint32_t bin_of(float light) {
    uint32_t bits;
    memcpy(&bits, &light, sizeof bits);
    return (bits >> DROPPED_BITS) % BINS;
}

static double light_of(uint32_t bin) {
    float light;
    bin <<= DROPPED_BITS;
    memcpy(&light, &bin, sizeof light);
    return light;
}

static void count_part(void *context, size_t part, int worker) {
    (void)worker;
    toning *job = context;
    const float *web = job->light->web.data;
    uint32_t counts[BINS] = {0};
    for (size_t i = hw_part_start(job->pixels, part, job->parts),
                end = hw_part_start(job->pixels, part + 1, job->parts);
         i < end; i++)
        counts[bin_of(web[i])]++;
    for (size_t bin = 0; bin < BINS; bin++)
        if (counts[bin] > 0) job->counts[bin] += counts[bin];
}

/* The scale is set from a histogram of the picture. */
static hw_tone_scale choose_levels(toning *job, double least_mean, double white_pixels, double top) {
    const _Atomic uint32_t *counts = job->counts;
    double mean = 0;
    job->parts = HW_MIN(hw_divide_up(job->pixels, (size_t)2 * BINS), (size_t)hw_workers_count(job->workers));
    hw_parallel_for(job->workers, job->parts, count_part, job);
    for (uint32_t bin = 0; bin < BINS; bin++)
        mean += counts[bin] ? counts[bin] * light_of(bin) / (double)job->pixels : 0;
    uint32_t white = BINS - 1;
    for (size_t brighter = counts[white]; white > 0 && (double)brighter < white_pixels * (double)job->pixels;)
        brighter += counts[--white];
    mean = mean > 0 ? fmax(mean, least_mean) : 0;
    hw_tone_scale scale = {DARKEST * mean,
                           log1p(fmax(light_of(white), LEAST_WHITE * mean) / (DARKEST * mean))};
    for (uint32_t bin = 0; bin < BINS; bin++)
        if (counts[bin] > 0) job->levels[bin] = (float)(top * hw_tone_level(scale, light_of(bin)));
    return scale;
}

/* The bodies' mean colour, as bright as their light is, and whitening toward the top. */
static void tint(const toning *job, size_t pixel, float level, float color[3]) {
    const float gain = 2.3F, *web = job->light->web.data;
    float brightness = web[pixel] > 0 ? gain * level / web[pixel] : 0,
          white = level * level * level * (job->backdrop ? BACKDROP_WHITE : 1);
    hw_color_of_density(0, color);
    for (size_t channel = 0; channel < 3; channel++) {
        float own = color[channel] + brightness * web[(channel + 1) * job->pixels + pixel];
        color[channel] = HW_MIN(own, 1) * (1 - white) + white;
    }
}

/* The glow whitens at the top and deepens its hue at the bottom, where gold would otherwise turn brown. It is
 * blended as a screen over a web that it dims. */
static void add_glow(const uint32_t rgb[3], float color[3]) {
    const float gain = 1.55F, whitening_from = 0.5F, opacity = 1.1F;
    float strongest = (float)HW_MAX(HW_MAX(rgb[0], rgb[1]), rgb[2]);
    if (strongest == 0) return;
    float level =
        logf(1 + strongest * (1 / (HW_GLOW_UNIT * DARKEST_GLOW))) / logf(1 + WHITE_GLOW / DARKEST_GLOW);
    float brightness = HW_MIN(gain * level, 1), behind = 1 - HW_MIN(opacity * level, 1),
          white = HW_MIN(HW_MAX(level - whitening_from, 0) / (1 - whitening_from), 1);
    for (int channel = 0; channel < 3; channel++) {
        float hue = (float)rgb[channel] / strongest, own = brightness * hue * (hue + (1 - hue) * brightness);
        color[channel] = own + (1 - own) * HW_MAX(behind * color[channel], white * sqrtf(white));
    }
}

/* y runs up the picture. */
static void tone_row(void *context, size_t row) {
    const toning *job = context;
    const float *web = job->light->web.data;
    const uint32_t *glow = job->light->glow.data;
    size_t columns = (size_t)job->image->size[0];
    uint8_t *to = (uint8_t *)job->image->pixels.data + ((size_t)job->image->size[1] - 1 - row) * columns * 3;
    for (size_t pixel = row * columns; pixel < (row + 1) * columns; pixel++) {
        float color[3], level = job->levels[bin_of(web[pixel])];
        if (job->light->planes > 1)
            tint(job, pixel, level, color);
        else
            (job->backdrop ? hw_color_of_web : hw_color_of_density)(level, color);
        if (glow) add_glow(glow + 3 * pixel, color);
        for (int channel = 0; channel < 3; channel++) *to++ = (uint8_t)(255 * color[channel] + 0.5F);
    }
}

hw_tone_scale hw_tone_map(hw_image *image, const hw_light *light, const hw_layout *layout, hw_view view,
                          double lone) {
    toning job = {light, hw_view_pixels(&view), image, .backdrop = hw_layout_has_backdrop(layout),
                  layout->store->workers};
    hw_tone_scale scale;
    if (job.backdrop) {
        /* Its scale allows for the bodies that glow, which the histogram lacks. */
        double per_pixel = view.pixel[0] * view.pixel[1] / pow(layout->map.mean_spacing, 2);
        scale = choose_levels(&job, fmax(lone / 2, per_pixel), BACKDROP_WHITE_PIXELS,
                              1 - CLOSE_UP_DIMMING * hw_closeness(layout, &view));
    } else {
        scale = choose_levels(&job, lone / 2, WHITE_PIXELS, 1);
    }
    hw_for_rows(layout->store->workers, view.size, tone_row, &job);
    return scale;
}
