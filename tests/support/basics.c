#include "support/basics.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void *zeroed_array(size_t count, size_t size) {
    void *array = calloc(count ? count : 1, size);
    if (!array) abort();
    return array;
}

void require_ok(hw_status status, const hw_error *error) {
    if (status == HW_OK) return;
    fprintf(stderr, "setting up a test failed: %s\n", error->message);
    abort();
}

bool is_pulling_well(hw_kind kind) {
    return kind == HW_WELL || kind == HW_STELLAR_WELL || kind == HW_DATA_WELL;
}

bool can_own_bodies(hw_kind kind) {
    return kind == HW_SITE || kind == HW_WELL;
}

int compare_ids(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

double distance_squared(const double from[3], const double to[3], const double size[3]) {
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        double offset = nearest_offset(from[axis], to[axis], size[axis]);
        sum += offset * offset;
    }
    return sum;
}
