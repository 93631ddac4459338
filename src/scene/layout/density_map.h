/* The surface density of the drawn bodies, seen from above, by cloud-in-cell assignment. */
#ifndef HW_SCENE_LAYOUT_DENSITY_MAP_H
#define HW_SCENE_LAYOUT_DENSITY_MAP_H

#include "mesh/cic/deposit.h"
#include "particles/store.h"

/* All zero is empty. */
typedef struct hw_density_map {
    int size[2];
    double sides[2];
    hw_buffer nodes; /* float: the density over its mean */
    double mean_mass, mean_density;
    float mean_spacing;
    hw_deposit deposit;
} hw_density_map;

hw_status hw_density_map_build(hw_density_map *map, hw_store *store, hw_kinds bodies, hw_error *error);
void hw_density_map_free(hw_density_map *map);

/* The memory of its deposit, if every particle is drawn. */
double hw_density_map_bytes(const hw_store *store);

/* Interpolates at any x and y. */
float hw_density_map_at(const hw_density_map *map, double x, double y);

#endif
