#include "mesh/pencils.h"

#include "base/maths.h"

/* Dividing y as well as z takes more transposes, so it has to make the largest pencil this much smaller. */
static const double COST_OF_DIVIDING_Y = 1.5;

static uint64_t grains_along(const hw_pencils *pencils, int axis) {
    return (uint64_t)(pencils->size[axis] / pencils->grain[axis]);
}

static void choose_grid(hw_pencils *pencils, int rank_count) {
    double least = INFINITY;
    for (int wide = 1; wide <= HW_MIN(rank_count, (int)grains_along(pencils, 1)); wide++) {
        int deep = HW_MIN(rank_count / wide, pencils->size[2]);
        double cost = ceil((double)grains_along(pencils, 1) / wide) * ceil((double)pencils->size[2] / deep) *
                      (wide > 1 ? COST_OF_DIVIDING_Y : 1);
        if (cost >= least) continue;
        least = cost;
        pencils->grid[1] = wide;
        pencils->grid[2] = deep;
    }
}

hw_pencils hw_pencils_of(const int size[3], int rows_together, hw_ranks *ranks) {
    hw_pencils pencils = {ranks, {size[0], size[1], size[2]}, {1, rows_together, 1}, .grid = {1, 1, 1}};
    choose_grid(&pencils, hw_rank_count(ranks));
    if (hw_rank(ranks) >= pencils.grid[1] * pencils.grid[2]) return pencils;
    pencils.place[1] = hw_rank(ranks) % pencils.grid[1];
    pencils.place[2] = hw_rank(ranks) / pencils.grid[1];
    for (int axis = 0; axis < 3; axis++) {
        pencils.first[axis] = hw_pencil_start(&pencils, axis, pencils.place[axis]);
        pencils.count[axis] = hw_pencil_start(&pencils, axis, pencils.place[axis] + 1) - pencils.first[axis];
    }
    return pencils;
}

int hw_pencil_start(const hw_pencils *pencils, int axis, int place) {
    return pencils->grain[axis] *
           (int)hw_block_start(grains_along(pencils, axis), place, pencils->grid[axis]);
}

int hw_pencil_place(const hw_pencils *pencils, int axis, int node) {
    return hw_block_owner(grains_along(pencils, axis), (uint64_t)(node / pencils->grain[axis]),
                          pencils->grid[axis]);
}
