#include "scene/picture/picture.h"

#include "particles/extent.h"
#include "scene/picture/bars.h"
#include "scene/picture/marks.h"
#include "scene/picture/smoothing.h"
#include "scene/picture/tone_mapping.h"

/* A close-up's width, in the radii of a galaxy's shape, with room for its streams, or in halo radii. */
static const double SHAPE_WIDTHS = 4, HALO_WIDTHS = 2.7;

/* Smoothing spreads a lone body over about this many times the room that each has. A part of its light stays
 * sharp. */
static const double WIDEST_BLUR = 32;
static const float SPARKLE = 0.08F;

static double close_up_width(const hw_layout *layout, const hw_mark *mark) {
    const hw_catalogue *catalogue = &layout->index->catalogue;
    if (mark->galaxy_radius > 0) return SHAPE_WIDTHS * mark->galaxy_radius;
    const hw_galaxy *galaxy = &catalogue->rows[mark->row];
    /* A satellite in a field is shown with the host that it is falling into. */
    if (galaxy->host != HW_NOBODY && layout->galaxies.shaped_count > 0) {
        const hw_placement *host = hw_placement_of(&layout->galaxies, (size_t)galaxy->host);
        hw_point satellite = hw_placement_of(&layout->galaxies, (size_t)mark->row)->centre;
        double distance = sqrt(hw_space_distance2(&layout->store->space, satellite, host->centre));
        if (host->radius > 0) return 2 * (distance + host->radius);
    }
    return galaxy->halo_radius > 0 ? HALO_WIDTHS * galaxy->halo_radius : catalogue->def.reach;
}

static hw_view choose_view(const hw_layout *layout, hw_camera camera) {
    const hw_space *space = &layout->store->space;
    const double endless[2] = {INFINITY, INFINITY}, *sides = space->open ? endless : space->size;
    hw_extent filled =
        hw_store_frame(layout->store, space->dimensions == 3 || space->open ? layout->bodies : 0, false);
    double centre[3], width = INFINITY; /* of a square */
    if (filled.size[0] < sides[0] && filled.size[1] < sides[1]) width = fmax(filled.size[0], filled.size[1]);
    if (space->open && (camera.width > 0 || camera.zoom > 1))
        filled = hw_store_frame(layout->store, layout->bodies, true);
    if (camera.near) width = close_up_width(layout, camera.near);
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = camera.centre ? camera.centre[axis] : filled.centre[axis];
    if (camera.near) hw_mark_place(layout, camera.near, centre);
    if (camera.width > 0) width = camera.width;
    hw_view view = {.whole = isinf(width) && camera.zoom <= 1, .middle = centre[2], .depth = camera.slab};
    double widths[2];
    for (int axis = 0; axis < 2; axis++)
        widths[axis] =
            (isinf(width) ? sides[axis] : fmin(width, fmin(sides[0], sides[1]))) / fmax(camera.zoom, 1);
    for (int axis = 0; axis < 2; axis++) {
        view.size[axis] = (int)fmax(round(camera.size * widths[axis] / fmax(widths[0], widths[1])), 1);
        view.corner[axis] = centre[axis] - widths[axis] / 2;
        view.pixel[axis] = widths[axis] / view.size[axis];
    }
    return view;
}

static hw_totals sum_light(void *context, size_t first, size_t end) {
    double sum = 0;
    for (size_t i = first; i < end; i++) sum += ((const float *)context)[i];
    return (hw_totals){.sums = {sum}};
}

static hw_status draw(hw_image *image, hw_light *light, const hw_layout *layout, hw_camera camera,
                      hw_view view, hw_error *error) {
    HW_TRY(hw_light_accumulate(light, layout, camera.coloring, view, error));
    if (!hw_is_root(layout->store->ranks)) return HW_OK;
    HW_TRY(hw_buffer_reserve(&image->pixels, hw_view_pixels(&view), 3, error));
    const hw_space *space = &layout->store->space;
    float *web = light->web.data;
    double bodies = hw_parallel_reduce(layout->store->workers, hw_view_pixels(&view), sum_light, web).sums[0];
    hw_smoothing smoothing = {.layers = light->planes,
                              .widest = WIDEST_BLUR * (double)hw_view_pixels(&view) / fmax(bodies, 1),
                              .sharp = SPARKLE,
                              .wraps = view.whole,
                              .conserves = space->dimensions == 3 || space->physical};
    HW_TRY(hw_smooth_adaptively(web, view.size, smoothing, layout->store->workers, error));
    hw_tone_scale tones =
        hw_tone_map(image, light, layout, view, 1 / hw_blur_area(hw_widest_gap(view.size, smoothing.widest)));
    hw_draw_marks(image, layout, view);
    /* Light is counted in mean bodies to a pixel. */
    tones.darkest *=
        camera.coloring == HW_BY_DENSITY ? layout->map.mean_mass / (view.pixel[0] * view.pixel[1]) : 0;
    if (space->physical && !camera.bare) hw_draw_bars(image, &view, space->units, camera.comoving, tones);
    return HW_OK;
}

hw_status hw_picture_draw(hw_image *image, const hw_layout *layout, hw_camera camera, hw_error *error) {
    *image = (hw_image){0};
    if (camera.size < 1 || camera.size > HW_LARGEST_PICTURE_SIZE)
        return HW_FAIL(error, HW_BAD_INPUT, "a picture's size is %d; it must be from 1 to %d pixels",
                       camera.size, HW_LARGEST_PICTURE_SIZE);
    hw_view view = choose_view(layout, camera);
    memcpy(image->size, view.size, sizeof view.size);
    hw_light light = {0};
    hw_status status = draw(image, &light, layout, camera, view, error);
    hw_light_free(&light);
    return status;
}
