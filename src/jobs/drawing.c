/* Pictures of a job's world. */
#include <strings.h>

#include "api/internal/drawing.h"
#include "io/results/picture.h"
#include "io/text/names.h"
#include "io/text/numbers.h"
#include "jobs/context.h"

hw_status hw_coloring_parse(const char *name, hw_coloring *coloring, hw_error *error) {
    static const char *const names[] = {
        [HW_BY_DENSITY] = "density", [HW_BY_MOTION] = "motion", [HW_BY_GALAXY] = "galaxy", NULL};
    int chosen;
    HW_TRY(hw_choose("--color", name, names, &chosen, error));
    *coloring = (hw_coloring)chosen;
    return HW_OK;
}

static bool is_larger(const hw_galaxy *galaxy, const hw_galaxy *than) {
    return galaxy->galaxy_mass > than->galaxy_mass ||
           (galaxy->galaxy_mass == than->galaxy_mass && galaxy->id < than->id);
}

/* "largest", an id, or a label, which ends in the id. */
static hw_status find_mark(const hw_world *world, const hw_layout *layout, const char *name,
                           const hw_mark **found, hw_error *error) {
    const hw_mark *marks = layout->marks.list.data;
    const hw_galaxy *rows = hw_index_catalogue(world).rows;
    const char *digits = strrchr(name, '-') ? strrchr(name, '-') + 1 : name;
    uint64_t id = 0;
    bool largest = strcmp(name, "largest") == 0;
    if (!largest && !hw_parse_whole(digits, strlen(digits), &id))
        return HW_FAIL(error, HW_BAD_USAGE,
                       "--galaxy is '%s'; it must be an id or label from the catalogue, or largest", name);
    for (const hw_mark *mark = marks; mark < marks + layout->marks.count; mark++) {
        if (mark->row == HW_NOBODY) continue;
        bool named = mark->id == id && (digits == name || strcasecmp(name, hw_label_of(id).text) == 0);
        if (largest ? !*found || is_larger(&rows[mark->row], &rows[(*found)->row]) : named) *found = mark;
    }
    return *found
               ? HW_OK
               : HW_FAIL(error, HW_BAD_INPUT, "--galaxy is %s, but the file has no such site or well", name);
}

static hw_status draw(hw_world *world, const hw_drawing *drawing, hw_image *image, hw_error *error) {
    hw_camera camera = {drawing->coloring,
                        drawing->size ? drawing->size : HW_DEFAULT_PICTURE_SIZE,
                        NULL,
                        drawing->centre,
                        drawing->zoom,
                        drawing->slab,
                        drawing->width,
                        drawing->bare,
                        .comoving = hw_world_scale_factor(world) != 1};
    hw_layout *layout;
    HW_TRY(hw_world_lay_out_scene(world, drawing->kinds, &layout, error));
    if (drawing->galaxy) HW_TRY(find_mark(world, layout, drawing->galaxy, &camera.near, error));
    return hw_picture_draw(image, layout, camera, error);
}

hw_status hw_context_draw(hw_context *context, hw_output *output, const hw_drawing *drawing,
                          hw_error *error) {
    hw_image image = {0};
    hw_context_compute(context);
    hw_status status = hw_context_pause(context, draw(context->loading.world, drawing, &image, error));
    if (status == HW_OK && image.pixels.data) status = hw_write_picture(output, &image, error);
    hw_buffer_free(&image.pixels);
    return status;
}
