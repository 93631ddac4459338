/* Cold streams: from a larger galaxy's nearest neighbours, bent toward the ridge of the density between them.
 */
#ifndef HW_SCENE_LAYOUT_STREAMS_H
#define HW_SCENE_LAYOUT_STREAMS_H

#include "halowell/scene.h"
#include "scene/layout/density_map.h"
#include "scene/layout/galaxies.h"

/* The part of a stream's path that stars flow along. */
typedef struct hw_stream_flow {
    float start, end; /* from 0 at the neighbour's well to 1 at the galaxy's */
    float length;
} hw_stream_flow;

/* All zero is empty. */
typedef struct hw_streams {
    hw_buffer paths; /* hw_cold_stream */
    hw_buffer flows; /* hw_stream_flow */
    size_t count;
} hw_streams;

/* Also tells each galaxy's placement which streams are its own. */
hw_status hw_streams_route(hw_streams *streams, hw_galaxy_layout *galaxies, const hw_density_map *map,
                           hw_workers *workers, hw_error *error);
void hw_streams_free(hw_streams *streams);

#endif
