/* The real-to-complex FFT of a mesh, and its inverse, in place. Each rank holds one pencil of the mesh. */
#ifndef HW_MESH_REAL_MESH_H
#define HW_MESH_REAL_MESH_H

#include "base/scratch.h"
#include "mesh/transform.h"

typedef struct hw_real_mesh {
    int dimensions;
    int size[3];  /* x and y are even; a sheet's z is 1 */
    size_t pitch; /* floats between rows, which is room for size[0] / 2 + 1 complex numbers */
    hw_buffer values;
    hw_transform spectrum; /* over those, along the other axes */
    hw_transform rows;     /* along x */
} hw_real_mesh;

/* Free it whether or not this succeeds. */
hw_status hw_real_mesh_init(hw_real_mesh *mesh, int dimensions, const int size[3], hw_compute compute,
                            hw_error *error);
void hw_real_mesh_free(hw_real_mesh *mesh);
void hw_real_mesh_clear(const hw_real_mesh *mesh);

/* Along x they count complex numbers. */
static inline const hw_pencils *hw_real_mesh_pencils(const hw_real_mesh *mesh) {
    return &mesh->spectrum.pencils;
}

/* The row must be in this rank's pencil. */
static inline float *hw_real_mesh_row(const hw_real_mesh *mesh, int y, int z) {
    const hw_pencils *own = hw_real_mesh_pencils(mesh);
    size_t row = (size_t)(z - own->first[2]) * (size_t)own->count[1] + (size_t)(y - own->first[1]);
    return (float *)mesh->values.data + row * mesh->pitch;
}

/* Leaves the half spectrum in the rows, as complex numbers. */
void hw_real_mesh_forward(const hw_real_mesh *mesh);

/* The filter gets the lines along the last axis, numbered with x fastest. Nothing is divided by the node
 * count. */
void hw_real_mesh_convolve(const hw_real_mesh *mesh, hw_line_filter filter);

#endif
