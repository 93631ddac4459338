#include "scene/layout/layout.h"

#include "base/maths.h"
#include "particles/positions/lattice_view.h"
#include "scene/shapes.h"

/* The counted bodies if there are any, else the stars and gas, else all bodies, else everything. Diffuse
 * matter is drawn with the stars, since it shows the web between them. */
static hw_kinds choose_bodies(const hw_store *store, const hw_index *index) {
    hw_kinds counted = index->catalogue.def.bodies, diffuse = HW_KIND_BIT(HW_DIFFUSE);
    const hw_kinds choices[] = {hw_kinds_have(counted, HW_STAR) ? counted | diffuse : counted,
                                HW_KIND_BIT(HW_STAR) | HW_KIND_BIT(HW_GAS) | diffuse, HW_BODIES};
    for (size_t i = 0; i < HW_COUNT_OF(choices); i++)
        if (hw_store_total(store, choices[i]) > 0) return choices[i];
    return HW_ALL_KINDS;
}

hw_status hw_layout_build(hw_layout *layout, hw_store *store, const hw_index *index, hw_kinds bodies,
                          hw_animation animation, hw_error *error) {
    layout->store = store;
    layout->index = index;
    layout->bodies = bodies ? bodies : choose_bodies(store, index);
    layout->animation = animation;
    layout->marks.count = layout->streams.count = 0;
    if (!layout->shapes.data) HW_TRY(hw_shapes_make(&layout->shapes, error));
    /* Pictures of an open world read true positions. Its view serves only the density map. */
    HW_TRY(hw_lattice_view_fit(store, hw_index_range(index->catalogue.def), error));
    HW_TRY(hw_density_map_build(&layout->map, store, layout->bodies, error));
    HW_TRY(hw_galaxies_place(&layout->galaxies, store, index, &layout->map, animation, error));
    HW_TRY(hw_marks_place(&layout->marks, store, index, &layout->galaxies, error));
    return hw_streams_route(&layout->streams, &layout->galaxies, &layout->map, store->workers, error);
}

void hw_layout_free(hw_layout *layout) {
    hw_buffer_free(&layout->shapes);
    hw_density_map_free(&layout->map);
    hw_galaxy_layout_free(&layout->galaxies);
    hw_buffer_free(&layout->marks.list);
    hw_buffer_free(&layout->marks.order);
    hw_streams_free(&layout->streams);
}
