#include "scene/volume/frame.h"

#include "particles/extent.h"

hw_volume_frame hw_volume_frame_of(const hw_store *store) {
    const hw_space *space = &store->space;
    hw_extent block = hw_store_frame(store, HW_ALL_KINDS, false);
    hw_volume_frame frame = {.side = fmax(fmax(block.size[0], block.size[1]), block.size[2])};
    for (int axis = 0; axis < space->dimensions; axis++) {
        frame.centre[axis] = block.centre[axis];
        frame.box[axis] = space->open ? 0 : space->size[axis];
        frame.periodic |= block.size[axis] == frame.box[axis];
    }
    /* Matter that reaches right round the box along one axis needs the whole box to wrap in. */
    if (frame.periodic) frame.side = hw_space_longest_side(space);
    for (int axis = 0; axis < space->dimensions; axis++)
        frame.size[axis] = (float)((frame.periodic ? space->size[axis] : block.size[axis]) / frame.side);
    return frame;
}
